// SPDX-License-Identifier: GPL-2.0
#include <errno.h>

#include "lib/pmu/counters.h"

struct event as_checked_leader(struct event event)
{
	/* Without this, Arm's validate_event() leaves a disabled event out. */
	event.attr.enable_on_exec = 1;
	return event;
}

unsigned int fill_group(struct event group[MAX_COUNTERS])
{
	unsigned int size = 1;

	for (; size < MAX_COUNTERS; size++) {
		group[size] = as_sibling(group[0], &group[0]);
		if (event_try_open(&group[size]))
			break;
	}
	return size;
}

unsigned int open_largest_group(struct event *leader)
{
	struct event group[MAX_COUNTERS];
	unsigned int size;

	*leader = as_checked_leader(*leader);
	event_open(leader);
	group[0] = *leader;
	size = fill_group(group);
	if (size < MAX_COUNTERS)
		expect_open_errno(&group[size], EINVAL);
	return size;
}

bool is_in_error(const struct event *event)
{
	uint64_t words[sizeof(struct read_values) / sizeof(uint64_t)];

	return event_read_bytes(event, words, sizeof(words)) == 0;
}

unsigned int fill_counters(struct event *copies, unsigned int most, struct event event)
{
	event.attr.pinned = 1;
	event.attr.disabled = 0;
	for (unsigned int i = 0; i < most; i++) {
		copies[i] = event;
		event_open(&copies[i]);
		if (is_in_error(&copies[i])) {
			event_close(&copies[i]);
			return i;
		}
	}
	return most;
}

void close_events(struct event *events, unsigned int count)
{
	while (count--)
		event_close(&events[count]);
}
