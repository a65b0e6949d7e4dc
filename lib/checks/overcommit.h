/* SPDX-License-Identifier: GPL-2.0 */
/* More events than a core PMU has counters. */
#ifndef PERF_PROBE_OVERCOMMIT_H
#define PERF_PROBE_OVERCOMMIT_H

#include "lib/pmu/core_pmu.h"
#include "lib/pmu/counters.h"

struct overcommit {
	struct event events[MAX_COUNTERS + 1];
	unsigned int size;
};

/* Cycles with both times, on a PMU that is known to count. */
struct event timed_cycles(const struct pmu *pmu);
/* Opens and enables one more copy of the event than can run at once. */
void overcommit_counters(struct overcommit *crowd, struct event event);
/* How many of its counters can take the event just now. MAX_COUNTERS if there is no limit. */
unsigned int nr_free_counters(struct event event);
/* Before a failure that another program's events could explain. */
void skip_if_programs_hold_counters(void);
/* Before one for a turn that has not come by a deadline. */
void skip_if_turns_are_long(const struct event *event);
/* Works until the event has run. False if a deadline passes first. */
bool gets_a_turn(const struct event *event);

#endif
