// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/personality.h>
#include <sys/utsname.h>
#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>
#endif
#include <time.h>

#include "lib/sys/kernel.h"
#include "lib/sys/setup.h"
#include "lib/sys/textfile.h"

#define TAINT_OOPS_OR_WARNING	(BIT_ULL(7) | BIT_ULL(9))
#define CPUID_HYPERVISOR	0x40000000

#if defined(__x86_64__) || defined(__i386__)
const char *hypervisor_name(void)
{
	static unsigned int name[4];
	unsigned int eax, ebx, ecx, edx;

	if (!__get_cpuid(1, &eax, &ebx, &ecx, &edx) || !(ecx & BIT_ULL(31)))
		return NULL;
	__cpuid(CPUID_HYPERVISOR, eax, name[0], name[1], name[2]);
	return (const char *)name;
}
#else
/* No register tells, so this goes by whose firmware it is. */
const char *hypervisor_name(void)
{
	static const char * const vendors[] = {
		"QEMU", "Amazon EC2", "Google", "Microsoft", "VMware",
	};

	if (file_mentions("/proc/device-tree/compatible", "linux,dummy-virt"))
		return "QEMU";
	if (file_mentions("/sys/class/dmi/id/product_name", ".metal"))
		return NULL;
	for (size_t i = 0; i < ARRAY_SIZE(vendors); i++)
		if (file_mentions("/sys/class/dmi/id/sys_vendor", vendors[i]))
			return vendors[i];
	return NULL;
}
#endif

bool under_hypervisor(void)
{
	return hypervisor_name();
}

size_t kernel_word_size(void)
{
	struct utsname system;
	int persona;

	if (sizeof(long) == 8)
		return 8;
	/* Under linux32, uname() names a 32-bit machine. */
	persona = personality(PER_LINUX);
	need_call(persona >= 0, "personality");
	uname(&system);
	personality(persona);
	return strstr(system.machine, "64") || !strcmp(system.machine, "s390x") ? 8 : 4;
}

const char *missing_kernel_option(const char *options)
{
	const char *missing = getenv("PERF_PROBE_MISSING_CONFIG") ?: "";
	static char needed[64];
	int used;

	for (; sscanf(options, "%63s%n", needed, &used) == 1; options += used) {
		size_t length = strlen(needed);

		for (const char *at = missing; (at = strstr(at, needed)); at += length)
			if (at[length] <= ' ')
				return needed;
	}
	return NULL;
}

int count_kernel_symbols(const char *name)
{
	FILE *symbols = fopen("/proc/kallsyms", "r");
	char each[512];
	int found = 0;

	need_facility(symbols, "opening /proc/kallsyms");
	while (fscanf(symbols, "%*s %*s %511s%*[^\n]", each) == 1)
		found += !strcmp(each, name);
	fclose(symbols);
	return found;
}

/* The taint bits show only the first complaint since boot; the counters are newer (6.2). */
unsigned long kernel_complaints(void)
{
	long long tainted = 0, warnings = 0, oopses = 0;

	read_number(&tainted, "/proc/sys/kernel/tainted");
	if (tainted & TAINT_OOPS_OR_WARNING) {
		read_number(&warnings, "/sys/kernel/warn_count");
		read_number(&oopses, "/sys/kernel/oops_count");
	}
	return (tainted & TAINT_OOPS_OR_WARNING) + warnings + oopses;
}

bool cpu_has_flag(const char *flag)
{
	char inside[64], last[64];

	snprintf(inside, sizeof(inside), " %s ", flag);
	snprintf(last, sizeof(last), " %s\n", flag);
	return file_mentions("/proc/cpuinfo", inside) || file_mentions("/proc/cpuinfo", last);
}

long long interrupts_of(const char *text)
{
	FILE *file = fopen("/proc/interrupts", "re");
	long long total = -1, count;
	char *line = NULL, *at;
	size_t size = 0;
	int used;

	while (file && total < 0 && getline(&line, &size, file) > 0) {
		at = strchr(line, ':');
		if (!at || !strstr(line, text))
			continue;
		for (at++, total = 0; sscanf(at, "%lld%n", &count, &used) == 1; at += used)
			total += count;
	}
	if (file)
		fclose(file);
	free(line);
	return total;
}

long tick_ns(void)
{
	struct timespec tick;

	need_call(!clock_getres(CLOCK_MONOTONIC_COARSE, &tick), "clock_getres");
	return tick.tv_nsec;
}

long ticks_per_second(void)
{
	return NS_PER_SECOND / tick_ns();
}
