/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The parts of the ABI that are newer than the oldest headers we build with
 * (4.19). Enum values cannot be tested for, so macros shadow them; fields are
 * reached by offset.
 */
#ifndef PERF_PROBE_COMPAT_H
#define PERF_PROBE_COMPAT_H

#include <linux/perf_event.h>
#include <stdint.h>

#include "lib/catalog/compiler.h"

#define PERF_SAMPLE_AUX			BIT_ULL(20)
#define PERF_SAMPLE_CGROUP		BIT_ULL(21)
#define PERF_SAMPLE_DATA_PAGE_SIZE	BIT_ULL(22)
#define PERF_SAMPLE_CODE_PAGE_SIZE	BIT_ULL(23)
#define PERF_SAMPLE_WEIGHT_STRUCT	BIT_ULL(24)
#define PERF_SAMPLE_BRANCH_HW_INDEX	BIT_ULL(17)
#define PERF_SAMPLE_BRANCH_COUNTERS	BIT_ULL(19)
#define PERF_COUNT_SW_CGROUP_SWITCHES	11
#define PERF_CONTEXT_USER_DEFERRED	((uint64_t)-640)
#define PERF_FORMAT_LOST		BIT_ULL(4)
#define PERF_RECORD_KSYMBOL		17
#define PERF_RECORD_BPF_EVENT		18
#define PERF_RECORD_CGROUP		19
#define PERF_RECORD_TEXT_POKE		20
#define PERF_RECORD_AUX_OUTPUT_HW_ID	21
#define PERF_RECORD_CALLCHAIN_DEFERRED	22

#ifndef PERF_RECORD_MISC_MMAP_BUILD_ID
#define PERF_RECORD_MISC_MMAP_BUILD_ID	(1 << 14)
#endif
#ifndef PERF_PMU_TYPE_SHIFT
#define PERF_PMU_TYPE_SHIFT		32
#endif
#ifndef TRAP_PERF_FLAG_ASYNC
#define TRAP_PERF_FLAG_ASYNC		1
#endif
#ifndef TRAP_PERF
#define TRAP_PERF			6
#endif

/* Proposed in 2022 and never merged. */
#define CLOCK_PERF_HW_CLOCK		0x10000000
#define CLOCK_PERF_HW_CLOCK_NS		0x10000001

#define ATTR_FLAGS_OFFSET		40

/* Bits of the attr's flags word, in the order of declaration. */
enum attr_flag {
	ATTR_MMAP = 8,
	ATTR_COMM = 9,
	ATTR_TASK = 13,
	ATTR_PRECISE_IP = 15,	/* and the next */
	ATTR_MMAP_DATA = 17,
	ATTR_MMAP2 = 23,
	ATTR_COMM_EXEC = 24,
	ATTR_CONTEXT_SWITCH = 26,
	ATTR_WRITE_BACKWARD = 27,
	ATTR_NAMESPACES = 28,
	ATTR_KSYMBOL = 29,
	ATTR_BPF_EVENT = 30,
	ATTR_AUX_OUTPUT = 31,
	ATTR_CGROUP = 32,
	ATTR_TEXT_POKE = 33,
	ATTR_BUILD_ID = 34,
	ATTR_INHERIT_THREAD = 35,
	ATTR_REMOVE_ON_EXEC = 36,
	ATTR_SIGTRAP = 37,
	ATTR_NS_CLOCKID = 38,	/* only in the proposed clocks' second version */
	ATTR_DEFER_CALLCHAIN = 38,
	ATTR_DEFER_OUTPUT = 39,
};

/* The bits of aux_action, likewise. */
enum aux_action { AUX_START_PAUSED, AUX_PAUSE, AUX_RESUME, NR_AUX_ACTIONS };

/* What follows PERF_ATTR_SIZE_VER5. */
struct attr_tail {
	uint8_t ver5[PERF_ATTR_SIZE_VER5];
	uint32_t aux_sample_size;
	uint32_t aux_action;
	uint64_t sig_data;
	uint64_t config3;
	uint64_t config4;
};

/* In struct perf_event_mmap_page. */
#define PAGE_CAP_USER_TIME_SHORT	5
#define PAGE_TIME_CYCLES_OFFSET		80
#define PAGE_TIME_MASK_OFFSET		88

/* The mask of a one-bit field in a 64-bit word, by its place in the declaration. */
static inline uint64_t bitfield_mask(unsigned int place)
{
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
	return BIT_ULL(63 - place);
#else
	return BIT_ULL(place);
#endif
}

static inline uint32_t aux_action_mask(enum aux_action action)
{
	return bitfield_mask(action) | bitfield_mask(action) >> 32;
}

#endif
