// SPDX-License-Identifier: GPL-2.0
/* Fixes of when the driver empties the buffer in which PEBS gathers records. */
#include "lib/checks/switches.h"
#include "lib/perf/ring.h"
#include "lib/pmu/intel.h"
#include "lib/sys/other_users.h"
#include "lib/sys/work.h"

#define ROUNDS		3
#define BURST_SPINS	8
#define ENOUGH_SAMPLES	4
#define TOPDOWN_SLOTS	0x400

static void burst(void)
{
	for (int i = 0; i < BURST_SPINS; i++)
		spin();
}

static struct event batched(struct event event)
{
	event.attr.wakeup_events = 0;
	return event;
}

/* Empties the ring. True if it had a sample of a burst. */
static bool take_samples(struct event *event)
{
	struct record record;
	bool taken = false;

	while (next_record_of(event, PERF_RECORD_SAMPLE, &record))
		taken |= is_in_spin(record.sample.ip);
	return taken;
}

/* When the samples of one burst reached the ring. */
struct arrivals {
	bool during_burst, with_second_event, at_the_end;
	bool switched;
};

static struct arrivals enable_after_burst(struct event *first, const struct event *second)
{
	long switches = switches_so_far();
	struct arrivals arrivals;

	event_enable(first);
	burst();
	arrivals.during_burst = take_samples(first);
	event_enable(second);
	arrivals.with_second_event = take_samples(first);
	arrivals.switched = switches != switches_so_far();
	event_disable(second);
	event_disable(first);
	arrivals.at_the_end = take_samples(first);
	/* This skips if the pinned event got no counter. */
	event_read(first);
	return arrivals;
}

/* Gathered records are delivered before an event that needs larger ones starts. */
RULE(records_are_drained_before_they_grow)
{
	struct event second = adaptive_pebs_event(PERF_SAMPLE_IP), first = batched(second);
	struct deadline deadline = deadline_start();
	struct arrivals seen;

	if (has_architectural_pebs())
		skip_untested("this PEBS can mix records of different sizes");
	/* The second event would otherwise stop and restart the first, which drains too. */
	first.attr.pinned = 1;
	second.attr.sample_type |= PERF_SAMPLE_DATA_SRC;
	second.attr.sample_period = ENDLESS_PERIOD;
	event_open_ring(&first);
	event_open(&second);
	for (int round = 0; round < ROUNDS; round += seen.with_second_event) {
		if (deadline_passed(&deadline))
			fail_for_no_sample(&first);
		do {
			seen = enable_after_burst(&first, &second);
		} while (repeat_if_switched(seen.switched));
		if (seen.during_burst && others_may_hold_events())
			skip_untested("another program's events keep records from being gathered");
		expect(!seen.during_burst, "%s: records are not gathered", event_describe(&first));
		expect_fixed(seen.with_second_event || !seen.at_the_end,
			     "records stay in the buffer while their size changes");
	}
}

/* A sample may read a group of precise events, even the sample that stops its event. */
RULE(sample_reads_precise_group)
{
	const struct pmu *pmu = need_intel();
	struct event leader = batched(exact_pebs_event(pmu, PERF_SAMPLE_READ));
	struct event sibling;

	need_sampling(pmu);
	leader.attr.read_format = PERF_FORMAT_GROUP;
	sibling = as_sibling(leader, &leader);
	event_open_ring(&leader);
	event_open_ring(&sibling);
	for (int round = 0; round < ROUNDS; round++) {
		struct deadline deadline = deadline_start();
		struct record record;

		expect_ioctl(&leader, REFRESH, 1, 0);
		while (!next_record_of(&leader, PERF_RECORD_SAMPLE, &record)) {
			if (deadline_passed(&deadline))
				fail_for_no_sample(&leader);
			spin();
		}
		expect_equal("the number of counts in the sample", 2, record.sample.read.nr);
		event_disable(&leader);
		ring_discard(&leader);
	}
}

/* An E-core has no topdown counter, so an event with its encoding is read like any other. */
RULE(slots_encoding_is_read_from_its_counter)
{
	const struct pmu *pmu = need_intel_core(CORE_GRACEMONT);
	struct event event = as_raw(batched(exact_pebs_event(pmu, 0)), pmu, TOPDOWN_SLOTS);
	uint64_t before, running, stopped;
	int stale = 0;
	long switches;

	event.attr.sample_period = ENDLESS_PERIOD;
	event_open(&event);
	for (int round = 0; round < ROUNDS; round++) {
		do {
			before = event_count(&event);
			switches = switches_so_far();
			event_enable(&event);
			burst();
			running = event_count(&event);
			event_disable(&event);
		} while (repeat_if_switched(switches != switches_so_far()));
		stopped = event_count(&event);
		expect_between("the count while it ran", before, stopped, running);
		stale += running == before && stopped > before;
	}
	expect_fixed(stale < ROUNDS, "read() gives a stale count until the event is stopped");
}

static void disable(void *event)
{
	event_disable(event);
}

static void sample_across_switches(void *argument)
{
	struct event *event = argument;
	struct deadline deadline = deadline_start();
	struct record record;

	event_open_ring(event);
	for (int seen = 0; seen < ENOUGH_SAMPLES;) {
		pid_t child;

		if (deadline_passed(&deadline))
			fail_for_no_sample(event);
		event_enable(event);
		burst();
		child = run_in_child(disable, event);
		while (next_record_of(event, PERF_RECORD_SAMPLE, &record)) {
			if (!is_in_spin(record.sample.ip))
				continue;
			expect_fixed(record.sample.tid != (uint32_t)child,
				     "a sample of the parent's code has the child's tid");
			seen += record.sample.tid == (uint32_t)this_tid();
		}
	}
}

static void sample_with_software_event(void *argument)
{
	struct event own = software_event(PERF_COUNT_SW_DUMMY);

	event_open(&own);
	event_enable(&own);
	sample_across_switches(argument);
}

static struct event cpu_wide_batches(void)
{
	const struct pmu *pmu = need_intel();
	struct event event = batched(exact_pebs_event(pmu, PERF_SAMPLE_IP | PERF_SAMPLE_TID));

	need_sampling(pmu);
	return cpu_wide(event);
}

/* A whole CPU's records are delivered at a context switch, though neither task has an event. */
RULE(records_are_drained_at_switch)
{
	struct event event = cpu_wide_batches();

	/* This task has events by now, and its child has none. */
	run_in_child(sample_across_switches, &event);
}

/* They are delivered too if the task that leaves has events only on another PMU. */
RULE(records_are_drained_past_other_pmu)
{
	struct event event = cpu_wide_batches();

	depend_on("fix_batch_at_switch");
	run_in_child(sample_with_software_event, &event);
}

TOPIC(NULL)
{
	add_fix_case("9f3de72a0c37", &records_are_drained_before_they_grow, NULL);
	add_fix_case("f9bdf1f95339", &sample_reads_precise_group, NULL);
	add_fix_case("b0823d5fbacb", &slots_encoding_is_read_from_its_counter, NULL);
	add_fix_case("a5398bffc01f", &records_are_drained_at_switch, NULL);
	add_fix_case("3d8d74100954", &records_are_drained_past_other_pmu, NULL);
}
