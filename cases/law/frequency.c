// SPDX-License-Identifier: GPL-2.0
/* How the kernel fits an event's period to its frequency. */
#include "lib/checks/kinds.h"
#include "lib/perf/ring.h"
#include "lib/sys/kernel.h"
#include "lib/sys/work.h"

#define BURST	16

/* It starts at a period of 1, which any two hits in a second show to be too short. */
static struct event once_a_second(struct event event)
{
	/* Without RAW, a kernel that lacks b9c44b91476b pads a tracepoint's samples. */
	event.attr.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_PERIOD | PERF_SAMPLE_RAW;
	event.attr.freq = 1;
	event.attr.sample_freq = 1;
	return event;
}

/* How many samples in the ring have a period of 1, of that task's or else of all. */
static uint64_t samples_at_period_1(struct event *event, uint32_t tid)
{
	struct record record;
	uint64_t samples = 0;

	while (next_record_of(event, PERF_RECORD_SAMPLE, &record))
		samples += record.sample.period == 1 && (!tid || record.sample.tid == tid);
	return samples;
}

static void fault_in_burst(void *unused __maybe_unused)
{
	for (int i = 0; i < BURST; i++)
		touch_page();
}

/* Overflows that come too fast raise the period before any tick does. Children start from there. */
RULE(overflows_raise_the_period)
{
	struct event event = inherited(once_a_second(fault_event(0)));

	forbid_context_swap();
	event_start(&event);
	fault_in_burst(NULL);
	expect_between("the samples at a period of 1", 1, BURST - 1,
		       samples_at_period_1(&event, 0));
	expect_equal("a child's samples at a period of 1", 0,
		     samples_at_period_1(&event, run_in_child(fault_in_burst, NULL)));
}

/*
 * Hits that are more than two ticks apart leave the period to the tick. It raises that towards
 * the frequency that IOC_PERIOD gave last.
 */
RULE(ticks_raise_the_period)
{
	struct event event = once_a_second(sampler_of(variant, 0));
	uint64_t frequency = event.attr.sample_freq, hits = 0;
	struct deadline deadline = deadline_start();

	event.attr.sample_freq = UINT64_MAX;
	event_open_within_rate(&event);
	event_map(&event, 1);
	expect_ioctl(&event, PERIOD, &frequency, 0);
	event_enable(&event);
	do {
		expect(!deadline_passed(&deadline), "after a second of ticks, the period is 1");
		/* A new period takes effect as the event starts. */
		event_disable(&event);
		event_enable(&event);
		if (hits)
			spin_for(tick_ns() * 9 / 8);
		cause(variant);
		expect_equal("the count", ++hits, event_count(&event));
		spin_for(tick_ns() * 9 / 8);
	} while (samples_at_period_1(&event, 0));
}

TOPIC(NULL)
{
	add_case("law_samples", &overflows_raise_the_period, "law_frequency_overflows");
	add_kind_cases("law_samples", &ticks_raise_the_period, IS_EXACT, "law_frequency_ticks");
}
