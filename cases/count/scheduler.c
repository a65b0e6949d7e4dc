// SPDX-License-Identifier: GPL-2.0
/* Events that depend on what the scheduler does: cgroup switches, the idle task, groups. */
#include <errno.h>
#include <sched.h>
#include <unistd.h>

#include "lib/checks/smoke.h"
#include "lib/checks/switches.h"
#include "lib/perf/cgroup_event.h"
#include "lib/perf/ring.h"
#include "lib/sys/work.h"

#define NR_SLEEPS		8
#define IDLE_PERIOD_NS		200000

static struct event kernel_counter(uint64_t config)
{
	return counting(new_event(PERF_TYPE_SOFTWARE, config));
}

/* A switch to another cgroup's task counts, and one to a task of the same cgroup does not. */
EFFECT_RULE(cgroup_switches_count)
{
	struct event all = kernel_counter(PERF_COUNT_SW_CONTEXT_SWITCHES);
	struct event event = kernel_counter(PERF_COUNT_SW_CGROUP_SWITCHES);
	struct deadline deadline = deadline_start();
	struct cgroup cgroup;

	join_new_cgroup(&cgroup);
	event_open(&all);
	if (event_open_errno(&event) == ENOENT)
		skip_absent("cgroup-switches is refused with ENOENT, and context-switches opens");
	event_open(&event);
	for (int i = 0; i < NR_SLEEPS; i++)
		sleep_once(NULL);
	expect(event_count(&event), "%d sleeps, and no switch out of the cgroup", NR_SLEEPS);
	event_close(&all);
	event_close(&event);
	/* In this order, a switch that comes between two calls can only add to the event. */
	event_open(&event);
	event_open(&all);
	for (;;) {
		uint64_t switches;

		run_in_child(do_nothing, NULL);
		switches = event_count(&all);
		if (event_count(&event) < switches)
			break;
		expect(!deadline_passed(&deadline), "switches within the cgroup count too");
		spin();
	}
	effect_observed();
}

static bool has_idle_sample(struct event *event)
{
	struct record record;

	while (next_record_of(event, PERF_RECORD_SAMPLE, &record))
		if (!record.sample.tid)
			return true;
	return false;
}

/* With exclude_idle, a CPU's clock does not sample the idle task. */
EFFECT_RULE(idle_task_can_be_excluded)
{
	struct event control = cpu_wide(timer_event(PERF_SAMPLE_TID)), event;
	int idle_sleeps = 0;

	if (!in_initial_pid_namespace())
		skip_untested("in a pid namespace, other tasks have the idle task's pid too");
	control.attr.exclude_kernel = 0;
	control.attr.sample_period = IDLE_PERIOD_NS;
	event = control;
	event.attr.exclude_idle = 1;
	event_start(&event);
	event_start(&control);
	for (int i = 0; i < NR_SLEEPS && idle_sleeps < 2; i++) {
		/* Ever longer, since a few milliseconds of other work would fill short ones. */
		usleep((3 * IDLE_PERIOD_NS / 1000) << i);
		idle_sleeps += has_idle_sample(&control);
		expect(!has_idle_sample(&event), "%s: it sampled the idle task",
		       event_describe(&event));
	}
	expect_sample_from_work(&event);
	if (idle_sleeps < 2)
		return caveat("the CPU was too busy to show it");
	effect_observed();
}

static void touch_often(void *unused __maybe_unused)
{
	for (int i = 0; i < NR_SLEEPS; i++) {
		touch_page();
		sched_yield();
	}
}

/* With inherit_stat, a switch between parent and child swaps their counts, and loses none. */
RULE(swapped_counts_add_up)
{
	struct event event = counting(fault_event(0)), control;
	uint64_t count;
	pid_t child;

	event.attr.inherit = 1;
	control = event;
	event.attr.inherit_stat = 1;
	event_open(&control);
	event_open(&event);
	child = start_child(touch_often, NULL);
	touch_often(NULL);
	wait_for_child(child);
	count = event_count(&event);
	expect_between("the count with inherit_stat", 2 * NR_SLEEPS, event_count(&control), count);
}

static bool late_sibling_runs(uint64_t config)
{
	struct event leader = counting(fault_event(0));
	struct event sibling = as_sibling(software_event(config), &leader);
	long switches;
	bool runs;

	do {
		event_open(&leader);
		switches = switches_so_far();
		event_open(&sibling);
		touch_page();
		spin();
		runs = event_count(&sibling);
		switches = switches_so_far() - switches;
		event_close(&sibling);
		event_close(&leader);
	} while (repeat_if_switched(switches));
	return runs;
}

/*
 * An event that joins a running group counts at once. Since 2d17cf1abcbe the kernel
 * reschedules the newcomer's PMU, though the group is on the leader's. A task's group
 * recovers at the next switch, and a CPU's never does.
 */
EFFECT_RULE(late_sibling_counts)
{
	expect(late_sibling_runs(PERF_COUNT_SW_PAGE_FAULTS),
	       "an event that joins a running group of its own PMU does not count");
	if (!late_sibling_runs(PERF_COUNT_SW_CPU_CLOCK))
		symptom_of("count_late_sibling",
			   "cpu-clock joins a running software group, and stays at 0");
	effect_observed();
}

/* An event that has used up its limit in the very switch that stopped it can be enabled again. */
RULE(limit_ends_in_switch)
{
	struct event event = new_event(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES);

	event.attr.sample_period = 1;
	event_open(&event);
	expect_ioctl(&event, REFRESH, 1, 0);
	sleep_once(NULL);
	sleep_once(NULL);
	expect_equal("the count at the limit", 1, event_count(&event));
	event_enable(&event);
	sleep_once(NULL);
	sleep_once(NULL);
	expect_between("the count after two more sleeps", 3, UINT64_MAX, event_count(&event));
}

TOPIC(NULL)
{
	add_case("refresh", &limit_ends_in_switch, "count_limit_in_switch");
	add_case("cgroup_switches", &cgroup_switches_count, "count_cgroup_switches");
	add_case("exclude_idle", &idle_task_can_be_excluded, "count_exclude_idle");
	add_case("inherit", &swapped_counts_add_up, "count_inherit_stat");
	add_case("late_sibling", &late_sibling_counts, "count_late_sibling");
}
