// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/sys/overlay.h"
#include "lib/sys/privilege.h"
#include "lib/sys/setup.h"
#include "lib/sys/textfile.h"

static void write_own(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY);

	need_facility(fd >= 0 && write(fd, text, strlen(text)) > 0, "setting up a user namespace");
	close(fd);
}

static void enter_user_namespace(void)
{
	char user[32], group[32];

	sprintf(user, "0 %u 1", geteuid());
	sprintf(group, "0 %u 1", getegid());
	need_facility(!unshare(CLONE_NEWUSER), "unshare(CLONE_NEWUSER)");
	write_own("/proc/self/setgroups", "deny");
	write_own("/proc/self/uid_map", user);
	write_own("/proc/self/gid_map", group);
}

void mount_own_tmp(void)
{
	if (!has_capability(CAP_SYS_ADMIN))
		enter_user_namespace();
	need_facility(!unshare(CLONE_NEWNS), "unshare(CLONE_NEWNS)");
	need_facility(!mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL), "making mounts private");
	need_facility(!mount("none", "/tmp", "tmpfs", 0, NULL), "mounting a tmpfs");
}

void mount_overlay(void)
{
	int fd;

	/* The mount would load the module, and it would stay. */
	if (!file_mentions("/proc/filesystems", "\toverlay\n"))
		skip_for_cause("the kernel has no overlayfs, or its module is not loaded");
	mount_own_tmp();
	need_facility(!mkdir("/tmp/layer", 0700) && !mkdir("/tmp/empty", 0700) &&
		      !mkdir("/tmp/merged", 0700), "mkdir");
	fd = creat(LAYER_FILE, 0700);
	need_facility(fd >= 0 && !ftruncate(fd, getpagesize()), "making a file");
	close(fd);
	need_facility(!mount("none", "/tmp/merged", "overlay", MS_RDONLY,
			     "lowerdir=/tmp/layer:/tmp/empty"), "mounting an overlay");
}

void *map_overlay_file(const char *path, int protection)
{
	int fd = open(path, O_RDONLY);
	void *address;

	need_facility(fd >= 0, "open");
	address = mmap(NULL, getpagesize(), protection, MAP_PRIVATE, fd, 0);
	need_call(address != MAP_FAILED, "mmap");
	close(fd);
	return address;
}
