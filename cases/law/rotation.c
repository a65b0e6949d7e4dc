// SPDX-License-Identifier: GPL-2.0
/* The kernel keeps events apart by their CPU and task, and must serve them as one queue. */
#include "lib/checks/overcommit.h"
#include "lib/checks/smoke.h"
#include "lib/laws/cross.h"
#include "lib/sys/kernel.h"
#include "lib/sys/work.h"

#define NR_RIVALS	2
/* Each has one turn in three at the least, and a stretch may begin and end inside another's. */
#define LEAST_SHARE	8

enum { TARGET, QUEUE };
enum { TASK_ON_CPU, TASK_ON_ANY_CPU, WHOLE_CPU };
enum { RIVALS_ALONE, BEHIND_TOO_LARGE };

static const struct axis targets = { "target", { "self_on_cpu", "self", "whole_cpu" } };
static const struct axis queues = { "queue", { "rivals_alone", "behind_too_large_group" } };

static const struct pmu *pmu;
static unsigned int nr_counters;

static void count_free_counters(const struct variant *variant)
{
	pmu = variant->pmu;
	nr_counters = nr_free_counters(timed_cycles(pmu));
	if (nr_counters < 2 || nr_counters == MAX_COUNTERS)
		skip_untested("%s has %s for cycles", pmu->name,
			      nr_counters < 2 ? "no second counter free" : "no limit on counters");
}

static struct event cycles_on(int target)
{
	struct event event = timed_cycles(pmu);

	if (target == TASK_ON_ANY_CPU) {
		event.cpu = -1;
		return kept_on_pmu(event, pmu);
	}
	return target == WHOLE_CPU ? cpu_wide(event) : event;
}

static void start_group(struct event *group, unsigned int size, struct event event)
{
	for (unsigned int i = 0; i < size; i++) {
		group[i] = i ? as_sibling(event, group) : event;
		event_open(&group[i]);
	}
	event_enable(group);
}

/* A read brings the times up to date, so none comes in between. */
static bool share_a_stretch(struct event (*rivals)[MAX_COUNTERS], uint64_t ns)
{
	struct read_values before[NR_RIVALS], after;
	bool is_shared = true;

	for (int i = 0; i < NR_RIVALS; i++)
		before[i] = event_read(rivals[i]);
	spin_for(ns);
	for (int i = 0; i < NR_RIVALS; i++) {
		after = event_read(rivals[i]);
		is_shared &= (after.running - before[i].running) * LEAST_SHARE >
			     after.enabled - before[i].enabled;
	}
	return is_shared;
}

static void check_turns(const struct combination *combination)
{
	static struct event too_large[MAX_COUNTERS], rivals[NR_RIVALS][MAX_COUNTERS];
	unsigned int in_the_way = combination->value[QUEUE] == BEHIND_TOO_LARGE ? nr_counters : 0;
	struct event event = cycles_on(combination->value[TARGET]), pinned = timed_cycles(pmu);
	unsigned int size = (nr_counters - 1) / 2 + 1;
	struct deadline deadline = deadline_start();

	pinned.attr.pinned = 1;
	start_group(&pinned, 1, pinned);
	if (in_the_way)
		start_group(too_large, in_the_way, event);
	for (int i = 0; i < NR_RIVALS; i++)
		start_group(rivals[i], size, event);
	for (uint64_t ns = 3 * tick_ns(); !share_a_stretch(rivals, ns); ns *= 2) {
		if (!deadline_passed(&deadline))
			continue;
		skip_if_programs_hold_counters();
		skip_if_turns_are_long(&event);
		if (in_the_way && !event_read(rivals[0]).running)
			symptom_of("fix_rotation_stalls", "no group behind it gets a turn");
		fail("by time_running, two groups of %u do not share %u counters", size,
		     nr_counters - 1);
	}
	for (int i = 0; i < NR_RIVALS; i++)
		close_events(rivals[i], size);
	close_events(too_large, in_the_way);
	event_close(&pinned);
}

static const struct cross turns = {
	.axes = { [TARGET] = &targets, [QUEUE] = &queues },
	.check = check_turns,
};

/* Two groups that do not fit together share the time, and time_running says so. */
RULE(rivals_share_the_time)
{
	/* POWER's driver refuses a group of as many as can run one by one. */
	if (core_driver() == DRIVER_OTHER)
		skip_untested("only the drivers of x86 and Arm are known to share counters so");
	depend_on("count_turns_%s", variant->pmu->name);
	count_free_counters(variant);
	expect_in_combinations(&turns, EVERY_COMBINATION);
}

/* The oldest pinned events keep their counters, whether or not they are bound to the CPU. */
RULE(age_decides_among_pinned)
{
	static struct event events[MAX_COUNTERS];

	count_free_counters(variant);
	for (unsigned int first = TASK_ON_CPU; first <= TASK_ON_ANY_CPU; first++) {
		for (unsigned int i = 0; i <= nr_counters; i++) {
			/* The oldest and the youngest are in one queue, the rest in the other. */
			events[i] = counting(cycles_on(i % nr_counters ? !first : first));
			events[i].attr.pinned = 1;
			event_open(&events[i]);
		}
		for (unsigned int i = 0; i <= nr_counters; i++) {
			bool fits = i < nr_counters;

			if (is_in_error(&events[i]) != fits)
				continue;
			skip_if_programs_hold_counters();
			fail("with %u counters, pinned event %u has %s", nr_counters, i + 1,
			     fits ? "lost its own" : "got one");
		}
		close_events(events, nr_counters + 1);
	}
}

TOPIC(NULL)
{
	add_core_pmu_cases("law_counters", &rivals_share_the_time, NULL, "law_turns");
	add_core_pmu_cases("law_counters", &age_decides_among_pinned, NULL, "law_seniority");
}
