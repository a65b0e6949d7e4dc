// SPDX-License-Identifier: GPL-2.0
/* Groups of unlike events on a core PMU. */
#include <stdlib.h>

#include "lib/checks/overcommit.h"
#include "lib/checks/smoke.h"
#include "lib/pmu/quirks.h"
#include "lib/sys/other_users.h"
#include "lib/sys/work.h"

#define MEMBERS		4
#define NR_MIXES	12

static void fault_and_spin(void *unused __maybe_unused)
{
	touch_page();
	spin();
}

static void expect_all_count(const struct event *group, int size)
{
	for (int i = 0; i < size; i++) {
		uint64_t before = event_count(&group[i]);

		/* A fault counts at once, where a counter may take a while to move. */
		touch_page();
		if (event_count(&group[i]) > before ||
		    ((group[i].attr.type != PERF_TYPE_SOFTWARE || others_may_hold_events()) &&
		     count_rises(&group[i], fault_and_spin, NULL)))
			continue;
		for (int j = 0; j < size; j++)
			if (group[j].attr.type != PERF_TYPE_SOFTWARE)
				skip_if_counters_held(&group[j]);
		fail("of its first %d members, number %d does not count", size, i + 1);
	}
}

/*
 * Software events move to the core PMU when a hardware event joins them. Whatever joins a running
 * group, in any order, all members count. A stopped group stays so.
 */
RULE(group_takes_any_order)
{
	static const char * const orders[] = { "sshs", "shsh", "hssh", "sshh" };
	struct event hardware = counting(cycles_event(variant->pmu)), software = hardware;
	struct event probe = cycles_event(variant->pmu);

	need_counting(variant->pmu);
	skip_if_quirk(ASK_IDLE_COPY, 0);
	if (open_largest_group(&probe) < 3)
		skip_untested("%s may have no two counters free for cycles", variant->pmu->name);
	software.attr.type = PERF_TYPE_SOFTWARE;
	software.attr.config = PERF_COUNT_SW_PAGE_FAULTS;
	software.pmu_name = NULL;
	for (size_t i = 0; i < ARRAY_SIZE(orders); i++) {
		struct event group[MEMBERS];
		uint64_t stopped_at = 0;

		set_context("with software and hardware events in the order %s", orders[i]);
		for (int size = 0; size < MEMBERS; size++) {
			group[size] = orders[i][size] == 'h' ? hardware : software;
			group[size].leader = size ? group : NULL;
			if (size == MEMBERS - 1) {
				event_disable(group);
				stopped_at = event_count(group);
			}
			event_open(&group[size]);
			if (size < MEMBERS - 1)
				expect_all_count(group, size + 1);
		}
		fault_and_spin(NULL);
		expect_equal("the count of the stopped leader", stopped_at, event_count(group));
		event_enable(group);
		expect_all_count(group, MEMBERS);
		close_events(group, MEMBERS);
	}
}

static struct event any_generic_event(struct event event, unsigned short *state)
{
	event.attr.type = nrand48(state) % 3 ? PERF_TYPE_HW_CACHE : PERF_TYPE_HARDWARE;
	event.attr.config = nrand48(state) % PERF_COUNT_HW_MAX;
	if (event.attr.type == PERF_TYPE_HW_CACHE) {
		event.attr.config = nrand48(state) % PERF_COUNT_HW_CACHE_MAX;
		event.attr.config |= nrand48(state) % PERF_COUNT_HW_CACHE_OP_MAX << 8;
		event.attr.config |= nrand48(state) % PERF_COUNT_HW_CACHE_RESULT_MAX << 16;
	}
	return event;
}

/*
 * The driver checks a group against an empty PMU, so members stand in for the watchdog meanwhile.
 * It takes two: the first may get a fixed counter, where a raw watchdog needs a general one.
 */
static unsigned int open_mixed_group(struct event *group, struct event cycles, int seed)
{
	unsigned int size = 1, nr_stand_ins = 0, wanted = watchdog_is_on() ? 2 : 0;
	unsigned short state[3] = { 0, 0, seed };
	struct event stand_ins[2];
	int tries = 0;

	do {
		if (++tries == MAX_COUNTERS)
			return 0;
		group[0] = as_checked_leader(any_generic_event(cycles, state));
		group[0].attr.pinned = 1;
	} while (event_try_open(group));
	for (; nr_stand_ins < wanted; nr_stand_ins++) {
		stand_ins[nr_stand_ins] = as_sibling(cycles, group);
		if (event_try_open(&stand_ins[nr_stand_ins]))
			break;
	}
	for (; tries < MAX_COUNTERS && nr_stand_ins == wanted; tries++) {
		group[size] = any_generic_event(as_sibling(cycles, group), state);
		size += !event_try_open(&group[size]);
	}
	close_events(stand_ins, nr_stand_ins);
	return size;
}

static void expect_each_runs_alone(const struct event *group, unsigned int size)
{
	for (unsigned int i = 0; i < size; i++) {
		struct event alone = group[i], copy;

		alone.leader = NULL;
		if (!fill_counters(&copy, 1, alone)) {
			skip_if_counters_held(&copy);
			fail("%s: after its group, it gets no counter", event_describe(&copy));
		}
		event_close(&copy);
	}
}

/*
 * Events compete for counters and for the registers beside them. A group that the driver accepts
 * can run, and gives all of that back.
 */
RULE(accepted_group_can_run)
{
	struct event cycles = cycles_event(variant->pmu), group[MAX_COUNTERS];
	bool has_mixed = false;

	need_counting(variant->pmu);
	if (core_driver() == DRIVER_OTHER)
		skip_untested("only the drivers of x86 and Arm are known to check each group");
	for (int seed = 1; seed <= NR_MIXES; seed++) {
		unsigned int size = open_mixed_group(group, cycles, seed);
		bool runs;

		if (!size)
			continue;
		set_context("with mix %d, of %u generic events", seed, size);
		event_enable(group);
		runs = !is_in_error(group);
		close_events(group, size);
		expect_each_runs_alone(group, size);
		if (!runs) {
			skip_if_programs_hold_counters();
			skip_if_quirk(ASK_IDLE_GROUP, 0);
			fail("the group is accepted, and does not get its counters");
		}
		has_mixed |= size > 1;
	}
	if (!has_mixed)
		skip_untested("%s may have no two counters free for generic events",
			      variant->pmu->name);
}

TOPIC(NULL)
{
	add_core_pmu_cases("law_counters", &accepted_group_can_run, NULL, "law_accepted_group");
	add_core_pmu_cases("law_counters", &group_takes_any_order, NULL, "law_mixed_group");
}
