// SPDX-License-Identifier: GPL-2.0
/* Who gets a counter when there are too few: events in turns, pinned ones, exclusive ones. */
#include "lib/checks/overcommit.h"
#include "lib/sys/work.h"

static void expect_turns(const struct overcommit *crowd)
{
	bool some_waited = false;

	for (const struct event *each = crowd->events; each < crowd->events + crowd->size; each++) {
		struct read_values values;

		if (!gets_a_turn(each)) {
			skip_if_counters_held(each);
			fail("%s: one of %u got no turn in a second of work", event_describe(each),
			     crowd->size);
		}
		values = event_read(each);
		some_waited |= values.running < values.enabled;
	}
	expect(some_waited, "%u events do not fit, yet none has time_running below time_enabled",
	       crowd->size);
}

/* Events that do not fit take turns, and time_running shows that they had to wait. */
EFFECT_RULE(events_take_turns)
{
	static struct overcommit crowd;

	overcommit_counters(&crowd, timed_cycles(variant->pmu));
	expect_turns(&crowd);
	set_context("after a fork");
	run_in_child(do_nothing, NULL);
	close_events(crowd.events, crowd.size);
	overcommit_counters(&crowd, timed_cycles(variant->pmu));
	expect_turns(&crowd);
	effect_observed();
}

/* So do the events of a whole CPU, which the kernel rotates apart from a task's. */
RULE(cpu_wide_events_take_turns)
{
	static struct overcommit crowd;

	overcommit_counters(&crowd, cpu_wide(timed_cycles(variant->pmu)));
	expect_turns(&crowd);
}

/* A pinned event keeps its counter meanwhile, though it came last. */
RULE(pinned_event_never_waits)
{
	struct event pinned = timed_cycles(variant->pmu);
	static struct overcommit crowd;
	struct read_values values;

	overcommit_counters(&crowd, pinned);
	if (crowd.size <= 2)
		skip_untested("%s has only one counter for cycles", variant->pmu->name);
	pinned.attr.pinned = 1;
	event_open(&pinned);
	event_enable(&pinned);
	expect_turns(&crowd);
	values = event_read(&pinned);
	expect_equal("time_running of the pinned event", values.enabled, values.running);
}

/* A pinned event that does not fit reads as empty, until it is enabled again with room for it. */
RULE(pinned_event_without_counter_fails)
{
	struct event pinned = timed_cycles(variant->pmu), *last;
	static struct overcommit crowd;

	pinned.attr.pinned = 1;
	overcommit_counters(&crowd, pinned);
	last = &crowd.events[crowd.size - 1];
	event_read(&crowd.events[0]);
	expect(is_in_error(last), "%u pinned events do not fit, yet the last can be read",
	       crowd.size);
	for (struct event *each = crowd.events; each < last; each++)
		event_close(each);
	expect(is_in_error(last), "it left its error state by itself");
	event_enable(last);
	expect(gets_a_turn(last), "enabled again with room for it, it does not run");
}

/* An exclusive event runs beside no other hardware event, where a plain one does. */
RULE(exclusive_event_runs_alone)
{
	struct event first = timed_cycles(variant->pmu), second;

	first.attr.pinned = 1;
	first.attr.disabled = 0;
	second = first;
	event_open(&first);
	event_open(&second);
	if (is_in_error(&second))
		skip_untested("%s has no second counter free for cycles", variant->pmu->name);
	event_close(&second);
	second.attr.exclusive = 1;
	event_open(&second);
	expect(is_in_error(&second), "%s: it runs beside another", event_describe(&second));
}

TOPIC(NULL)
{
	add_core_pmu_cases("multiplexing", &events_take_turns, NULL, "count_turns");
	add_core_pmu_cases("multiplexing", &cpu_wide_events_take_turns, NULL, "count_wide_turns");
	add_core_pmu_cases("multiplexing", &pinned_event_never_waits, NULL, "count_pinned");
	add_core_pmu_cases("multiplexing", &pinned_event_without_counter_fails, NULL,
			   "count_pinned_error");
	add_core_pmu_cases("multiplexing", &exclusive_event_runs_alone, NULL, "count_exclusive");
}
