// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <linux/capability.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "test_modules/probe_pmu.h"
#include "lib/harness/case.h"
#include "lib/sys/kernel.h"
#include "lib/sys/privilege.h"
#include "lib/pmu/module.h"
#include "lib/pmu/pmu.h"
#include "lib/harness/supervise.h"
#include "lib/harness/tap.h"

#define MODULE_FILE	PROBE_MODULE ".ko"
#define LOCK_SECONDS	30
#define UNLOAD_SECONDS	2
#define POLLS_PER_SECOND 100

static bool loaded;
static char obstacle[256], failure[256];
static int lock = -1;

static bool __printf(1, 2) cannot_load(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(obstacle, sizeof(obstacle), format, args);
	va_end(args);
	return false;
}

/* Only to tell a module that was built for another kernel from one that should load. */
static bool fits_this_kernel(const char *image, size_t size)
{
	const char *tag = memmem(image, size, "vermagic=", strlen("vermagic="));
	char magic[256] = "", release[sizeof(magic)];
	struct utsname system;

	if (tag)
		snprintf(magic, sizeof(magic), "%.*s", (int)(image + size - tag), tag);
	if (sscanf(magic, "vermagic=%s", release) != 1)
		return cannot_load(MODULE_FILE " is not a kernel module");
	uname(&system);
	if (strcmp(release, system.release))
		return cannot_load(MODULE_FILE " was built for %.64s, not for this kernel",
				   release);
	if (!strstr(magic, " mod_unload"))
		return cannot_load("this kernel could not unload the test module again");
	return true;
}

static bool map_image(void **image, size_t *size)
{
	char path[PATH_MAX + sizeof(MODULE_FILE)], program[PATH_MAX] = "";
	int fd;

	if (!realpath((const char *)getauxval(AT_EXECFN), program))
		return cannot_load("finding this program gave %s", errno_name(errno));
	snprintf(path, sizeof(path), "%s/" MODULE_FILE, dirname(program));
	fd = open(path, O_RDONLY);
	if (fd < 0 && errno == ENOENT)
		return cannot_load("no test module; it is built only when KDIR is given");
	if (fd < 0)
		return cannot_load("opening " MODULE_FILE " gave %s", errno_name(errno));
	*size = lseek(fd, 0, SEEK_END);
	*image = mmap(NULL, *size, PROT_READ, MAP_PRIVATE, fd, 0);
	close(fd);
	return *image != MAP_FAILED || cannot_load(MODULE_FILE " is not a kernel module");
}

static bool take_lock(void)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/bus/event_source", sysfs_root());
	lock = open(path, O_RDONLY | O_CLOEXEC);
	if (lock < 0)
		return cannot_load("opening %.128s gave %s", path, errno_name(errno));
	for (int polls = LOCK_SECONDS * POLLS_PER_SECOND; flock(lock, LOCK_EX | LOCK_NB); polls--) {
		if (!polls || told_to_stop())
			return cannot_load("another run is using the test module");
		usleep(1000000 / POLLS_PER_SECOND);
	}
	return true;
}

/* The kernel may free a dead task's last event a moment after the task has gone. */
static int remove_module(void)
{
	int polls = UNLOAD_SECONDS * POLLS_PER_SECOND;

	while (syscall(SYS_delete_module, PROBE_MODULE, O_NONBLOCK)) {
		if (errno != EAGAIN || !polls--)
			return errno;
		usleep(1000000 / POLLS_PER_SECOND);
	}
	return 0;
}

static bool insert_module(const void *image, size_t size)
{
	unsigned long complaints = kernel_complaints();
	int error;

	/* With the lock ours, one that is there was left by a run that was killed. */
	if (remove_module() == EAGAIN)
		return cannot_load("another program is using the test module");
	error = syscall(SYS_init_module, image, size, "") ? errno : 0;
	if (error == EPERM || error == EACCES || error == EKEYREJECTED || error == ENOKEY ||
	    error == ENOSYS)
		return cannot_load("this kernel's policy forbids the test module (%s)",
				   errno_name(error));
	if (error) {
		snprintf(failure, sizeof(failure), "loading it gave %s", errno_name(error));
		return cannot_load("the test module does not load; see core_module");
	}
	if (kernel_complaints() != complaints)
		snprintf(failure, sizeof(failure), "the kernel warned while loading it");
	return true;
}

static void module_load(void)
{
	void *image = NULL;
	size_t size = 0;

	obstacle[0] = '\0';
	if (map_image(&image, &size)) {
		if (!has_capability(CAP_SYS_MODULE))
			cannot_load("loading the test module needs root (CAP_SYS_MODULE)");
		else
			loaded = fits_this_kernel(image, size) && take_lock() &&
				 insert_module(image, size);
		munmap(image, size);
	}
	tap_fact("module", "%s%s", loaded ? "loaded" : "not loaded: ", obstacle);
}

static bool module_unload(void)
{
	unsigned long complaints = kernel_complaints();
	int error = loaded ? remove_module() : 0;
	bool warned = kernel_complaints() != complaints;
	bool is_listed = loaded && pmu_find(PROBE_PLAIN);

	if (error)
		tap_fact("notice", "unloading " PROBE_MODULE " gave %s; remove it with rmmod",
			 errno_name(error));
	else if (warned)
		tap_fact("notice",
			 "the kernel warned while unloading " PROBE_MODULE "; see its log");
	else if (is_listed)
		tap_fact("notice", "sysfs still lists the PMUs of " PROBE_MODULE);
	close(lock);
	lock = -1;
	loaded = false;
	return !error && !warned && !is_listed;
}

const struct fixture test_module = { module_load, module_unload };

void expect_module_loaded(void)
{
	expect(!failure[0], MODULE_FILE " was built for this kernel, but %s; see the kernel's log",
	       failure);
	need_module();
}

void need_module(void)
{
	if (!loaded)
		skip_for_cause("%s", obstacle);
}
