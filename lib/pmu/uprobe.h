/* SPDX-License-Identifier: GPL-2.0 */
/* Uprobes, opened through their PMU. Closing one takes several RCU grace periods. */
#ifndef PERF_PROBE_UPROBE_H
#define PERF_PROBE_UPROBE_H

#include "lib/perf/event.h"
#include "lib/sys/task.h"

/* In attr.config: the probe is on the function's return. */
#define UPROBE_ON_RETURN	1
/* For an instruction that cannot be probed. No header for user space has it. */
#define KERNEL_ENOTSUPP		524

/* Defines a function whose first instruction is known. It takes nothing, and gives a word. */
#define ASM_FUNCTION(name, body) \
	uintptr_t name(void); \
	asm(".pushsection .text\n.p2align 4\n.globl " #name "\n.hidden " #name "\n" \
	    #name ": " body "\n.popsection")

/* From the linker: the offsets of the instructions that a case has marked for a probe. */
extern const uint32_t __start_probed_instructions[], __stop_probed_instructions[];

/*
 * For a function that runs before it is probed. When a 64K page is replaced, QEMU forgets only
 * the jumps into its first 4K, and goes on running the rest without the probe.
 */
#ifdef __powerpc64__
#define PROBED_LATER	__attribute__((aligned(65536)))
#else
#define PROBED_LATER
#endif

uint64_t offset_in_program(const void *address);

/* All skip unless sysfs lists the PMU. This one names no file, so it cannot open. */
struct event uprobe_without_file(void);
/* These give a sample for each hit. */
struct event uprobe_in_file(int fd, uint64_t offset, uint64_t sample_type);
struct event uprobe_at(const void *instruction, uint64_t sample_type);
/* On a function of this program, which the work calls once. */
struct event uprobe_event(uint64_t sample_type);
work_t call_uprobed_function;
/* Runs work that passes a uretprobe in a child, which some kernels kill under seccomp. */
void run_with_return_probe(work_t *work);

#endif
