// SPDX-License-Identifier: GPL-2.0
/* When nobody waits for them, PEBS may gather many records before it interrupts. */
#include <errno.h>
#include <inttypes.h>
#include <sys/param.h>

#include "lib/checks/delivery.h"
#include "lib/perf/ring.h"
#include "lib/perf/user_page.h"
#include "lib/sys/work.h"
#include "cases/precise/levels.h"

#define BURST_SPINS	32
#define ENOUGH_SAMPLES	8

static struct event batched_event(const struct variant *variant, uint64_t sample_type)
{
	struct event event = working_event(variant, sample_type);

	event.attr.wakeup_events = 0;
	return event;
}

static struct event pebs_event(const struct variant *variant, uint64_t sample_type)
{
	struct event event = batched_event(variant, sample_type);

	if (core_driver() != DRIVER_INTEL)
		skip_untested("only PEBS gathers records");
	return event;
}

static void burst(void)
{
	for (int i = 0; i < BURST_SPINS; i++)
		spin();
}

static void burst_elsewhere(void *unused __maybe_unused)
{
	for (int i = 0; i < BURST_SPINS; i++)
		spin_elsewhere();
}

/* Samples that the hardware may gather first still arrive, with the right fields. */
RULE(batch_is_delivered)
{
	expect_spin_sampled(batched_event(variant, BASIC_FIELDS));
}

/* One burst of work. True if it was sampled, and then within the window around it. */
static bool burst_is_stamped_in_time(struct event *event)
{
	struct recording recording = recording_start(event);
	struct record record;
	bool sampled = false;

	burst();
	/* Time for an interrupt to land. Records that wait for the stop below come too late. */
	burst_elsewhere(NULL);
	window_close(&recording.window);
	event_disable(event);
	while (next_record_of(event, PERF_RECORD_SAMPLE, &record)) {
		if (record.sample.tid != recording.tid || !is_in_spin(record.sample.ip))
			continue;
		expect_sample_id(&recording, &record);
		sampled = true;
	}
	return sampled;
}

/* Where the mmap page cannot convert the TSC, setup_pebs_time() gives a batch the drain's time. */
static bool converts_tsc(void)
{
	struct event event = software_event(PERF_COUNT_SW_DUMMY);

	event_open_ring(&event);
	return read_page_time(&event).cap_time;
}

/* A precise sample has the event's clock, and the time at which it was taken. */
RULE(level_keeps_clock)
{
	struct event base = batched_event(variant,
					  PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME);

	base.attr.wakeup_events = !converts_tsc();
	for (const struct clock *clock = clocks; clock < clocks + NR_CLOCKS; clock++) {
		struct event event = with_clock(base, clock);
		struct deadline deadline = deadline_start();

		if (!clock_is_accepted(clock))
			continue;
		if (!clock->nmi_safe) {
			expect_refusal(&base, &event, EINVAL);
			continue;
		}
		event_open_ring(&event);
		while (!burst_is_stamped_in_time(&event))
			if (deadline_passed(&deadline))
				fail_for_no_sample(&event);
		event_close(&event);
	}
}

/* Each sample of a batch is made from its own record, and so has a later time than the last. */
RULE(batch_is_in_order)
{
	struct event event = pebs_event(variant, PERF_SAMPLE_IP | PERF_SAMPLE_TIME);
	struct deadline deadline = deadline_start();
	struct record record;
	uint64_t last = 0;

	if (!converts_tsc())
		skip_untested("without a stable TSC, a batch has one time");
	event_open_ring(&event);
	for (int seen = 0, bursts = 1; seen < ENOUGH_SAMPLES; bursts *= 2) {
		if (deadline_passed(&deadline))
			fail_for_no_sample(&event);
		event_enable(&event);
		for (int i = 0; i < bursts; i++)
			burst();
		event_disable(&event);
		for (seen = 0; next_record_of(&event, PERF_RECORD_SAMPLE, &record); seen++) {
			expect(record.sample.ip, "a sample has the IP 0");
			expect_between("a sample's time", last + 1, UINT64_MAX, record.sample.time);
			last = record.sample.time;
		}
	}
}

/* On a whole CPU, a record belongs to the task that ran, not the one that drains the batch. */
RULE(batch_ends_at_switch)
{
	struct event event = cpu_wide(pebs_event(variant, PERF_SAMPLE_IP | PERF_SAMPLE_TID));
	struct deadline deadline = deadline_start();
	struct record record;
	int seen = 0;

	event_open_ring(&event);
	while (seen < ENOUGH_SAMPLES) {
		if (deadline_passed(&deadline))
			fail_for_no_sample(&event);
		event_enable(&event);
		run_in_child(burst_elsewhere, NULL);
		burst();
		event_disable(&event);
		while (next_record_of(&event, PERF_RECORD_SAMPLE, &record)) {
			if (!is_in_spin_elsewhere(record.sample.ip))
				continue;
			if (record.sample.tid == (uint32_t)this_tid())
				symptom_of("fix_batch_at_switch",
					   "%s: a sample of the child's code has the parent's tid",
					   event_describe(&event));
			seen++;
		}
	}
}

/* read() of a running event includes the periods that the hardware reloaded meanwhile. */
RULE(batch_is_counted)
{
	struct event event = pebs_event(variant, PERF_SAMPLE_IP);
	struct deadline deadline = deadline_start();
	struct record record;
	int64_t periods, count;

	event_open_ring(&event);
	for (int seen = 0, bursts = 1; seen < ENOUGH_SAMPLES; seen += MAX(periods, 0)) {
		if (deadline_passed(&deadline))
			fail_for_no_sample(&event);
		count = -event_count(&event);
		event_enable(&event);
		for (int i = 0; i < bursts; i++)
			burst();
		count += event_count(&event);
		event_disable(&event);

		/* Whole periods lie between the samples of spin(), all of which came before. */
		for (periods = -1; next_record_of(&event, PERF_RECORD_SAMPLE, &record);)
			periods += is_in_spin(record.sample.ip);
		expect(count >= periods * HARDWARE_PERIOD,
		       "%s: read() rose by %" PRId64 " over %" PRId64 " samples",
		       event_describe(&event), count, periods + 1);
		bursts += periods < 2;
	}
}

/* A sample that carries the count cannot wait in a batch: each has its own. */
RULE(count_is_not_batched)
{
	struct event event = pebs_event(variant, PERF_SAMPLE_READ);
	uint64_t before = 0;

	event_start(&event);
	for (int i = 0; i < ENOUGH_SAMPLES; i++) {
		uint64_t count = expect_sample_from_work(&event).sample.read.member[0].value;

		expect(!i || count != before, "%s: two samples carry the same count, %" PRIu64,
		       event_describe(&event), count);
		before = count;
	}
}

TOPIC(NULL)
{
	add_level_cases(&batch_is_delivered, 1, "batch");
	add_level_cases(&level_keeps_clock, 1, "clock");
	add_level_cases(&batch_is_in_order, 1, "batch_order");
	add_level_cases(&batch_ends_at_switch, 1, "batch_switch");
	add_level_cases(&batch_is_counted, 1, "batch_count");
	add_level_cases(&count_is_not_batched, 1, "batch_read");
}
