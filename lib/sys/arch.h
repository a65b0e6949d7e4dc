/* SPDX-License-Identifier: GPL-2.0 */
/* The architecture as a plain condition, so that the code for the others is compiled too. */
#ifndef PERF_PROBE_ARCH_H
#define PERF_PROBE_ARCH_H

#include <stdbool.h>

#ifdef __x86_64__
#define ARCH_IS_X86_64	true
#else
#define ARCH_IS_X86_64	false
#endif

#if defined(__x86_64__) || defined(__i386__)
#define ARCH_IS_X86	true
#else
#define ARCH_IS_X86	false
#endif

#ifdef __aarch64__
#define ARCH_IS_ARM64	true
#else
#define ARCH_IS_ARM64	false
#endif

#ifdef __riscv
#define ARCH_IS_RISCV	true
#else
#define ARCH_IS_RISCV	false
#endif

#endif
