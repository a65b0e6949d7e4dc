/* SPDX-License-Identifier: GPL-2.0 */
/* How many of a PMU's counters can hold an event, as the size of the largest group shows. */
#ifndef PERF_PROBE_COUNTERS_H
#define PERF_PROBE_COUNTERS_H

#include "lib/perf/event.h"

/* More than any core PMU has. */
#define MAX_COUNTERS	40

/* A disabled leader that the driver still counts when it checks whether the group fits. */
struct event as_checked_leader(struct event event);
/* Opens copies of the first, which is open, in its group until one is refused. Gives its size. */
unsigned int fill_group(struct event group[MAX_COUNTERS]);
/* Opens the leader too, and fails the case unless the refusal is EINVAL. */
unsigned int open_largest_group(struct event *leader);
/*
 * Opens and enables pinned copies of the event, until one gets no counter or there are so many.
 * Gives how many run; the one that does not is closed again.
 */
unsigned int fill_counters(struct event *copies, unsigned int most, struct event event);
void close_events(struct event *events, unsigned int count);
/* Whether it reads as empty, as a pinned event does that got no counter. */
bool is_in_error(const struct event *event);

#endif
