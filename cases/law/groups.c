// SPDX-License-Identifier: GPL-2.0
/* A group of software events moves to the core PMU when a hardware event joins it. */
#include "lib/checks/smoke.h"
#include "lib/pmu/core_pmu.h"
#include "lib/pmu/counters.h"
#include "lib/pmu/quirks.h"
#include "lib/sys/other_users.h"
#include "lib/sys/work.h"

#define MEMBERS	4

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

/* Whatever joins a running group, in any order, all members count. A stopped group stays so. */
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

TOPIC(NULL)
{
	add_core_pmu_cases("law_counters", &group_takes_any_order, NULL, "law_mixed_group");
}
