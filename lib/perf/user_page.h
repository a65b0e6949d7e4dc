/* SPDX-License-Identifier: GPL-2.0 */
/* The time fields of an event's mmap page. */
#ifndef PERF_PROBE_USER_PAGE_H
#define PERF_PROBE_USER_PAGE_H

#include "lib/perf/event.h"
#include "lib/sys/arch.h"

struct page_time {
	bool cap_time, cap_zero, cap_short;
	uint16_t shift;
	uint32_t mult;
	uint64_t offset, zero, cycles, mask;
};

/* One consistent reading. */
struct page_time read_page_time(const struct event *event);
/* The counter that the fields convert. Skips on an architecture whose counter we cannot read. */
uint64_t read_cycles(void);
uint64_t cycles_to_time(const struct page_time *time, uint64_t cycles);
/* One of x86's counters, by the page's index less 1. */
uint64_t rdpmc(uint32_t counter);
/* False if this task gets a signal for trying. */
bool rdpmc_works(void);

#endif
