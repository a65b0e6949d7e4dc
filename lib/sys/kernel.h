/* SPDX-License-Identifier: GPL-2.0 */
/* How the running kernel was built, where it runs, and whether it has complained. */
#ifndef PERF_PROBE_KERNEL_H
#define PERF_PROBE_KERNEL_H

#include <stdbool.h>
#include <stddef.h>

#define NS_PER_SECOND	1000000000LL

/* NULL on bare metal. */
const char *hypervisor_name(void);
bool under_hypervisor(void);
/* The kernel's sizeof(long), which may be more than this program's. */
size_t kernel_word_size(void);
/* The time between two of its ticks. */
long tick_ns(void);
long ticks_per_second(void);
/* On all CPUs, in the line of /proc/interrupts that has the text. -1 if there is none. */
long long interrupts_of(const char *text);
/* As /proc/cpuinfo lists it: what the kernel takes the CPU to have. */
bool cpu_has_flag(const char *flag);
/* The first of these options that run.sh found unset in the kernel's config, or NULL. */
const char *missing_kernel_option(const char *options);
/* LTO, for one, changes the names. This is slow, so ask only after an unexpected answer. */
int count_kernel_symbols(const char *name);
/* Changes when the kernel warns or oopses. */
unsigned long kernel_complaints(void);

#endif
