// SPDX-License-Identifier: GPL-2.0
/* Fixes of how events take turns when the PMU cannot hold them all. */
#include <inttypes.h>

#include "lib/checks/overcommit.h"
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

static void __noreturn fail_for_no_turn(const struct event *event, const struct event *rival)
{
	struct read_values times = event_read(rival);

	if (times.running >= times.enabled)
		symptom_of("fix_exclusive_rotation",
			   "beside an exclusive event, counters are never rotated");
	if (others_may_hold_events())
		skip_untested("another program's events leave no turn for an exclusive one");
	fail("%s: it got no turn in a second of work", event_describe(event));
}

/* An exclusive event and a plain one take turns, whichever of them came first. */
FIX(exclusive_rotation, {
	.hash = "2714c3962f30",
	.subject = "perf: Fix event multiplexing for exclusive groups",
	.repairs = { "9e6302056f80 perf: Use hrtimers for event multiplexing" },
	.release = "5.10",
	.symptom = "An exclusive event and a plain one do not take turns.",
})
{
	struct event base = timed_cycles(need_usable_core_pmu());

	depend_on("count_turns_%s", base.pmu_name);
	for (int exclusive_first = 0; exclusive_first <= 1; exclusive_first++) {
		struct event first = base, second = base;

		first.attr.exclusive = exclusive_first;
		second.attr.exclusive = !exclusive_first;
		open_and_enable(&first);
		open_and_enable(&second);
		if (!gets_a_turn(&second))
			fail_for_no_turn(&second, &first);
		event_close(&first);
		event_close(&second);
	}
}

/* A group that never fits does not keep the events behind it from their turn. */
FIX(rotation_stalls, {
	.hash = "7fa343b7fdc4",
	.subject = "perf/core: Fix corner case in perf_rotate_context()",
	.repairs = { "8d5bce0c37fa perf/core: Optimize perf_rotate_context() event scheduling" },
	.release = "5.4",
	.symptom = "Events behind a group that does not fit never get a turn.",
})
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
	bool rotated_during_a_read, switched, time_stands_still;
};

/* The kernel writes to the mmap page at each rotation, which shows one that a read overlaps. */
static uint32_t page_sequence(const struct event *event)
{
	return __atomic_load_n(&event->page->lock, __ATOMIC_ACQUIRE);
}

static struct first_turn watch_first_turn(struct event rival)
{
	struct deadline deadline = deadline_start();
	struct event event = rival;
	struct first_turn turn;
	uint32_t sequence;
	uint64_t enabled;
	long switches;

	event.attr.exclusive = 1;
	open_and_enable(&rival);
	/* Reads move a cgroup's time only once a context switch has found an event on it. */
	sleep_once(NULL);
	event_open_ring(&event);
	switches = switches_so_far();
	event_enable(&event);
	do {
		if (deadline_passed(&deadline)) {
			skip_if_turns_are_long(&event);
			fail_for_no_turn(&event, &rival);
		}
		sequence = page_sequence(&event);
		turn.before = event_read(&event);
		turn.rotated_during_a_read = turn.before.running ||
			sequence != page_sequence(&event);
		for (int i = 0; i < SPINS_BETWEEN_READS; i++)
			spin();
		turn.after = event_read(&event);
	} while (!turn.after.running);
	if (!turn.before.running && sequence == event.page->lock)
		skip_untested("%s does not keep the mmap page up to date", event.pmu_name);
	sequence = page_sequence(&event);
	enabled = event_read(&event).enabled;
	spin();
	turn.time_stands_still = event_read(&event).enabled == enabled;
	turn.rotated_during_a_read |= sequence != page_sequence(&event);
	turn.switched = switches != switches_so_far();
	event_close(&event);
	event_close(&rival);
	return turn;
}

/* A cgroup's event is charged running time from its rotation on, not from the last read. */
FIX(cgroup_rotation_time, {
	.hash = "e4c7c401c6b9",
	.subject = "perf: Update cgroup time when rotating multiplexed events",
	.repairs = { "bd2756811766 perf: Rewrite core context handling" },
	.release = "7.3",
	.symptom = "Multiplexed cgroup events get all of the running time or none of it.",
	.options = "CONFIG_CGROUP_PERF",
})
{
	struct event event = timed_cycles(need_usable_core_pmu());
	struct first_turn turn;
	struct cgroup cgroup;
	uint64_t elapsed;

	join_new_cgroup(&cgroup);
	event = on_cgroup(event, &cgroup);
	do {
		turn = watch_first_turn(event);
	} while (repeat_if_switched(turn.switched) ||
		 repeat_if(turn.rotated_during_a_read, "the rotation came during a read"));
	/* Before 6.2, a rotation stops it until the next, so the first read may be of the past. */
	if (turn.time_stands_still)
		skip_untested("after a rotation, reads do not move a cgroup's time");
	elapsed = turn.after.enabled - turn.before.enabled;
	expect_fixed(turn.after.running < elapsed,
		     "a cgroup's event waited for part of %" PRIu64 " ns, and ran for %" PRIu64,
		     elapsed, turn.after.running);
}
