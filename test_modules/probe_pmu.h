/* SPDX-License-Identifier: GPL-2.0 */
/* What the test module and the cases agree on. */
#ifndef PERF_PROBE_PROBE_PMU_H
#define PERF_PROBE_PROBE_PMU_H

#include <linux/types.h>

#define PROBE_MODULE		"probe_pmu"

#define PROBE_BIG		"probe_big"	/* even CPUs */
#define PROBE_LITTLE		"probe_little"	/* odd CPUs; takes every clock */
#define PROBE_PLAIN		"probe_plain"	/* no generic events, filters or samples */
#define PROBE_DEVICE		"probe_gpu_0000_03_00.0"
#define PROBE_TRACER		"probe_tracer"	/* an AUX area and an address filter */
#define PROBE_LONE_TRACER	"probe_lone_tracer"	/* the same, for one event at a time */

#define PROBE_BIG_PRECISE	3
#define PROBE_LITTLE_PRECISE	1

/* The event is the suite's: in bp_type for a tracer, and in aux_watermark for the others. */
#define PROBE_KEY		0x70726f62

/* Values of config that are more than a counter. */
#define PROBE_FORWARDED		0xf0	/* handed on to PROBE_PLAIN, as AMD's driver does to IBS */
#define PROBE_NO_COUNTER	0xf1	/* opens, but can never be scheduled */
#define PROBE_READS_CPU		0xf2	/* its count is the CPU that it runs on */

/* Values of config for PROBE_TRACER. */
enum probe_tracer_config {
	PROBE_IDLES,
	/*
	 * Whenever it leaves the CPU, it reports config2 bytes with the AUX flags in config1.
	 * Its count is the offset at which the core then wanted the next wakeup.
	 */
	PROBE_TRACES,
	PROBE_TRACES_CHILDREN,	/* the same, but only its inherited copies do */
	PROBE_SKIPS_AND_TRACES,	/* the same, after leaving out as many bytes */
	/* Its count is: */
	PROBE_READS_PAUSED,	/* 1 if the core has paused it */
	PROBE_READS_FILTER_ACTION,
	PROBE_READS_FILTER_START,
	PROBE_READS_FILTER_SIZE,
	PROBE_READS_STOPS,	/* how often the core has stopped it while it kept the CPU */
	PROBE_READS_MAPPINGS,	/* those that the core has announced and not withdrawn */
	PROBE_READS_FIRST_BLOCK, /* the pages in the first contiguous piece of its area */
};

/* A running counter advances by this whenever the core asks for it, and at no other time. */
#define PROBE_STEP(config)	((__u64)(__u16)(config) << 32 | 1)

/*
 * A sampling event then gives one sample too. Its address is config1, the other
 * values follow from that, and config2 holds the lengths.
 */
#define PROBE_SHAPE(raw_size, nr_branches)	((__u64)(raw_size) | (__u64)(nr_branches) << 8)
#define PROBE_RAW_SIZE(shape)			((__u8)(shape))
#define PROBE_NR_BRANCHES(shape)		((__u8)((shape) >> 8))
#define PROBE_MAX_BRANCHES			8
#define PROBE_NO_VALUES				0x10000	/* leave all to the core */

enum probe_value {
	PROBE_WEIGHT = 1,
	PROBE_DATA_SRC,
	PROBE_TRANSACTION,
	PROBE_HW_INDEX,
	PROBE_BRANCH_WORDS,	/* and onwards: from, to and flags of each branch */
};

static inline __u64 probe_value(__u64 address, unsigned int which)
{
	return address ^ which * 0x9e3779b97f4a7c15ULL;
}

/* What a tracer writes at that offset of its trace, or of a sample's AUX field. */
static inline __u8 probe_trace_byte(__u64 offset)
{
	return (__u32)offset % 251 + 1;
}

#define PROBE_HW_ID	0x1d5eedULL	/* of an event with aux_output */

static inline __u8 probe_raw_byte(unsigned int index)
{
	return index + 1;
}

#endif
