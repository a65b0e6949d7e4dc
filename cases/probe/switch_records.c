// SPDX-License-Identifier: GPL-2.0
/* SWITCH and SWITCH_CPU_WIDE records. */
#include "lib/perf/ring.h"
#include "lib/checks/recording.h"
#include "lib/sys/work.h"

#define OUT		PERF_RECORD_MISC_SWITCH_OUT
#define PREEMPT		PERF_RECORD_MISC_SWITCH_OUT_PREEMPT
/* The id of a task that has been reaped. */
#define GONE		UINT32_MAX

static struct event switch_event(void)
{
	struct event event = sideband_event(SAMPLE_ID_FIELDS);

	need_flag(ATTR_CONTEXT_SWITCH, "context_switch");
	event.attr.context_switch = 1;
	return event;
}

static const struct cause {
	const char *name;
	work_t *work;
	uint16_t misc;
} causes[] = {
	{ "sleep", sleep_once, OUT },
	{ "preempt", be_preempted, OUT | PREEMPT },
};

/* A task goes out and comes in by turns, and going out says whether it could have run on. */
EFFECT_RULE(task_switches_alternate)
{
	const struct cause *cause = variant->row;
	struct event event = switch_event();
	bool running = true, seen = false;
	struct record record;
	struct recording recording;

	event_open_ring(&event);
	recording = record_work(&event, cause->work, NULL);
	while (next_record(&event, &record)) {
		expect_equal("the type of a task's switch record", PERF_RECORD_SWITCH,
			     record.header.type);
		expect_sample_id(&recording, &record);
		if (running)
			expect_equal("misc of a switch out", OUT, record.header.misc & ~PREEMPT);
		else
			expect_equal("misc of a switch in", 0, record.header.misc);
		seen |= record.header.misc == cause->misc;
		running = !running;
	}
	expect(seen, "%s: wanted a SWITCH record with misc %#x after a %s, got none",
	       event_describe(&event), cause->misc, cause->name);
	expect(running, "%s: the task went out and never came in", event_describe(&event));
	effect_observed();
}

struct side {
	struct tid_body self, other;
};

static bool is_same_task(struct tid_body one, struct tid_body other)
{
	return one.tid == GONE || other.tid == GONE || one.pid == GONE || other.pid == GONE ||
	       (one.pid == other.pid && one.tid == other.tid);
}

static void expect_same_task(const char *what, struct tid_body want, struct tid_body got)
{
	expect(is_same_task(want, got), "%s: wanted pid %u tid %u, got pid %u tid %u", what,
	       want.pid, want.tid, got.pid, got.tid);
}

/*
 * Some sandboxes' kernels write no record while their supervisor runs. The two
 * records on either side of such a gap are no pair: each names a third task.
 */
static bool is_gap(const struct side *out, const struct side *in)
{
	return !is_same_task(out->other, in->self) && !is_same_task(out->other, out->self) &&
	       !is_same_task(in->other, out->self) && !is_same_task(in->other, in->self);
}

/* Checks that one nap has a pair for going out and for coming in. True if a gap hid either. */
static bool nap_falls_in_gap(struct event *event)
{
	struct recording recording = record_work(event, sleep_once, NULL);
	bool left = false, came_back = false, has_gap = false;
	struct side out = {};
	struct record record;

	while (next_record_of(event, PERF_RECORD_SWITCH_CPU_WIDE, &record)) {
		struct side side = {
			.self = { record.sample.pid, record.sample.tid },
			.other = *(const struct tid_body *)record.body,
		};
		bool ours = side.self.tid == recording.tid;

		if (ours)
			expect_sample_id(&recording, &record);
		if (record.header.misc & OUT) {
			out = side;
		} else if (is_gap(&out, &side)) {
			has_gap = true;
		} else if (ours || out.self.tid == recording.tid) {
			expect_same_task("next_prev of a switch out", side.self, out.other);
			expect_same_task("next_prev of a switch in", out.self, side.other);
			left |= out.self.tid == recording.tid;
			came_back |= ours;
		}
	}
	expect((left && came_back) || has_gap,
	       "%s: wanted pairs of SWITCH_CPU_WIDE records for this task's going out and coming in",
	       event_describe(event));
	return !left || !came_back;
}

static void check_cpu_switches(void *unused __maybe_unused)
{
	struct event event = cpu_wide(switch_event());

	event_open_ring(&event);
	while (repeat_if(nap_falls_in_gap(&event), "the CPU's switch records had a gap"))
		;
}

/* On a CPU, each switch is a pair of records, and each of the two names the other task. */
EFFECT_RULE(cpu_switches_name_both_tasks)
{
	run_in_thread(check_cpu_switches, NULL);
	effect_observed();
}

/* A thread is gone before its last switch. It is then -1, since 0 is the idle task. */
RULE(dead_task_is_not_idle)
{
	struct event event = cpu_wide(sideband_event(PERF_SAMPLE_TID));
	struct deadline deadline = deadline_start();
	struct record record;

	depend_on("probe_switch_cpu_wide");
	need_flag(ATTR_CONTEXT_SWITCH, "context_switch");
	event.attr.context_switch = 1;
	event_start(&event);
	do {
		run_in_thread(do_nothing, NULL);
		while (next_record_of(&event, PERF_RECORD_SWITCH_CPU_WIDE, &record))
			if (record.sample.tid == GONE)
				return;
		spin();
	} while (!deadline_passed(&deadline));
	fail("many threads have ended, and no record has the TID -1");
}

TOPIC(NULL)
{
	add_case("context_switch", &dead_task_is_not_idle, "probe_switch_dead_task");
	add_row_cases("context_switch", &task_switches_alternate, causes, "probe_switch");
	add_case("context_switch", &cpu_switches_name_both_tasks, "probe_switch_cpu_wide");
}
