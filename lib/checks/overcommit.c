// SPDX-License-Identifier: GPL-2.0
#include "lib/checks/overcommit.h"
#include "lib/sys/other_users.h"
#include "lib/sys/textfile.h"
#include "lib/sys/work.h"

/* So that ten turns fit before a deadline. The default is a tick. */
#define LONGEST_TURN_MS	100

struct event timed_cycles(const struct pmu *pmu)
{
	struct event event = cycles_event(pmu);

	need_counting(pmu);
	event.attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
	return event;
}

void overcommit_counters(struct overcommit *crowd, struct event event)
{
	struct event group = event;

	group.attr.pinned = 0;
	crowd->size = open_largest_group(&group) + 1;
	if (crowd->size > MAX_COUNTERS)
		skip_untested("%s has no limit on its counters", event.pmu_name);
	event.attr.disabled = 0;
	for (unsigned int i = 0; i < crowd->size; i++) {
		crowd->events[i] = event;
		event_open(&crowd->events[i]);
	}
}

unsigned int nr_free_counters(struct event event)
{
	static struct event copies[MAX_COUNTERS];
	unsigned int count = fill_counters(copies, MAX_COUNTERS, event);

	close_events(copies, count);
	return count;
}

void skip_if_programs_hold_counters(void)
{
	if (programs_may_hold_events())
		skip_untested("another program holds the counters, or may");
}

void skip_if_turns_are_long(const struct event *event)
{
	const struct pmu *pmu = pmu_find(event->pmu_name);
	long long interval = 0;

	read_number(&interval, "%s/perf_event_mux_interval_ms", pmu->path);
	if (interval > LONGEST_TURN_MS)
		skip_untested("perf_event_mux_interval_ms of %s is %lld, and a case waits a second",
			      pmu->name, interval);
}

bool gets_a_turn(const struct event *event)
{
	struct deadline deadline = deadline_start();

	while (!event_read(event).running) {
		if (deadline_passed(&deadline)) {
			skip_if_turns_are_long(event);
			return false;
		}
		spin();
	}
	return true;
}
