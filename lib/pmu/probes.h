/* SPDX-License-Identifier: GPL-2.0 */
/* Breakpoints and kprobes. Each gives a sample for each hit. */
#ifndef PERF_PROBE_PROBES_H
#define PERF_PROBE_PROBES_H

#include "lib/perf/event.h"
#include "lib/sys/task.h"

#if defined(__x86_64__)
#define SYSCALL_PREFIX	"__x64_"
#elif defined(__i386__)
#define SYSCALL_PREFIX	"__ia32_"
#elif defined(__aarch64__)
#define SYSCALL_PREFIX	"__arm64_"
#elif defined(__s390x__)
#define SYSCALL_PREFIX	"__s390x_"
#elif defined(__riscv)
#define SYSCALL_PREFIX	"__riscv_"
#else
#define SYSCALL_PREFIX	""
#endif

#define KERNEL_SYSCALL(name)	SYSCALL_PREFIX "sys_" name

/* More than any CPU has registers for. */
#define MAX_BREAKPOINTS	64

/* On writes to the word. Skips where there are no data breakpoints. */
struct event breakpoint_event(long *word, uint64_t sample_type);
/* Opens copies until one is ENOSPC, and closes them again. Gives how many opened. */
unsigned int free_breakpoint_slots(struct event event);

/* Another run's kprobe would change what this one sees, so the case keeps other runs out. */
void lock_kprobes(void);
/* On the function that getpgid() calls. Takes that lock. Skips where no kprobe can work. */
struct event kprobe_event(uint64_t sample_type);
work_t call_kprobed_function;
/* As event_open(), but skips if the kernel has no function of that name. */
void kprobe_open(struct event *event);

#endif
