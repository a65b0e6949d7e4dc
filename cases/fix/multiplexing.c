// SPDX-License-Identifier: GPL-2.0
/* Fixes of how events take turns when the PMU cannot hold them all. */
#include <inttypes.h>

#include "lib/checks/crowd.h"
#include "lib/checks/switches.h"
#include "lib/perf/cgroup_event.h"
#include "lib/perf/ring.h"
#include "lib/sys/other_users.h"
#include "lib/sys/work.h"

#define SPINS_BETWEEN_READS	4

static void open_and_enable(struct event *event)
{
	event_open(event);
	event_enable(event);
}

static void __noreturn fail_for_no_turn(const struct event *event)
{
	if (others_may_hold_events())
		skip_untested("another program's events leave no turn for an exclusive one");
	fail("%s: it got no turn in a second of work", event_describe(event));
}

/* An exclusive event and a plain one take turns, whichever of them came first. */
RULE(exclusive_event_takes_turns)
{
	struct event base = timed_cycles(need_usable_core_pmu());

	depend_on("count_turns_%s", base.pmu_name);
	for (int exclusive_first = 0; exclusive_first <= 1; exclusive_first++) {
		struct event first = base, second = base;
		struct read_values times;

		first.attr.exclusive = exclusive_first;
		second.attr.exclusive = !exclusive_first;
		open_and_enable(&first);
		open_and_enable(&second);
		if (!gets_a_turn(&second)) {
			times = event_read(&first);
			expect_fixed(times.running < times.enabled,
				     "beside an exclusive event, counters are never rotated");
			fail_for_no_turn(&second);
		}
		event_close(&first);
		event_close(&second);
	}
}

/* A group that never fits does not keep the events behind it from their turn. */
RULE(rotation_passes_a_group_that_never_fits)
{
	struct event pinned = timed_cycles(need_usable_core_pmu()), group = pinned, behind = pinned;
	unsigned int size = open_largest_group(&group);

	depend_on("count_turns_%s", group.pmu_name);
	if (size == MAX_COUNTERS)
		skip_untested("%s has no limit on its counters", group.pmu_name);
	if (size == 1)
		skip_untested("%s has only one counter for cycles", group.pmu_name);
	pinned.attr.pinned = 1;
	open_and_enable(&pinned);
	event_read(&pinned);
	event_enable(&group);
	open_and_enable(&behind);
	if (gets_a_turn(&behind))
		return;
	skip_if_counters_held(&behind);
	fix_missing("an event behind a group that does not fit got no turn in a second of work");
}

/* Two reads, between which an event got its first turn. */
struct first_turn {
	struct read_values before, after;
	bool began_during_a_read, switched;
};

/* The kernel writes to the mmap page at each rotation, which shows one that a read overlaps. */
static struct first_turn watch_first_turn(struct event rival)
{
	struct deadline deadline = deadline_start();
	struct event event = rival;
	struct first_turn turn;
	uint32_t sequence;
	long switches;

	event.attr.exclusive = 1;
	open_and_enable(&rival);
	/* Reads move a cgroup's time only once a context switch has found an event on it. */
	sleep_once(NULL);
	event_open_ring(&event);
	switches = switches_so_far();
	event_enable(&event);
	do {
		if (deadline_passed(&deadline))
			fail_for_no_turn(&event);
		sequence = __atomic_load_n(&event.page->lock, __ATOMIC_ACQUIRE);
		turn.before = event_read(&event);
		turn.began_during_a_read = turn.before.running ||
			sequence != __atomic_load_n(&event.page->lock, __ATOMIC_ACQUIRE);
		for (int i = 0; i < SPINS_BETWEEN_READS; i++)
			spin();
		turn.after = event_read(&event);
	} while (!turn.after.running);
	turn.switched = switches != switches_so_far();
	if (!turn.before.running && sequence == event.page->lock)
		skip_untested("%s does not keep the mmap page up to date", event.pmu_name);
	event_close(&event);
	event_close(&rival);
	return turn;
}

/* A cgroup's event is charged running time from its rotation on, not from the last read. */
RULE(cgroup_time_follows_rotation)
{
	struct event event = timed_cycles(need_usable_core_pmu());
	struct first_turn turn;
	struct cgroup cgroup;
	uint64_t elapsed;

	depend_on("fix_exclusive_rotation");
	join_new_cgroup(&cgroup);
	event = on_cgroup(event, &cgroup);
	do {
		turn = watch_first_turn(event);
	} while (repeat_if_switched(turn.switched) ||
		 repeat_if(turn.began_during_a_read, "the rotation came during a read"));
	elapsed = turn.after.enabled - turn.before.enabled;
	expect_fixed(turn.after.running < elapsed,
		     "a cgroup's event waited for part of %" PRIu64 " ns, and ran for %" PRIu64,
		     elapsed, turn.after.running);
}

TOPIC(NULL)
{
	add_fix_case("2714c3962f30", &exclusive_event_takes_turns, NULL);
	add_fix_case("7fa343b7fdc4", &rotation_passes_a_group_that_never_fits, NULL);
	add_fix_case("e4c7c401c6b9", &cgroup_time_follows_rotation, NULL);
}
