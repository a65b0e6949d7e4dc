/* SPDX-License-Identifier: GPL-2.0 */
/* Takes one sample of a known page fault, and holds each of its fields against what is known. */
#ifndef PERF_PROBE_FIELDS_H
#define PERF_PROBE_FIELDS_H

#include "lib/checks/recording.h"
#include "lib/sys/work.h"

#define NR_SAMPLE_BITS	25

struct fault_sample {
	struct recording recording;
	struct touch touch;
	struct record record;
	uint64_t count;			/* the event's, with this fault */
	uint64_t physical_address;	/* 0 if unknown */
};

/* fault_event(), with the masks and sizes that those fields need. */
struct event fields_event(uint64_t sample_type);
/* For a field that needs the page tables, on a kernel that cannot look. */
void skip_if_always_zero(uint64_t bit);
/* The fields that such an event may have on this kernel, with our privilege. */
uint64_t available_fields(void);

/* For an open event with a ring. The fault is the only one while the event is enabled. */
struct fault_sample sample_one_fault(struct event *event, struct touch (*touch)(void));
/* The chain of a sample in user mode starts in that code. */
void expect_user_callchain(const struct span *chain, bool (*is_in_code)(uint64_t ip));
/* For a fault that touch_page() caused. */
void expect_fields(const struct fault_sample *sample);
/* Opens a fields_event(), does both of the above, and closes it. */
void expect_sample_type(uint64_t sample_type);

#endif
