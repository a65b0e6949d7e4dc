// SPDX-License-Identifier: GPL-2.0
/* Fixes of how many samples an event may take between two ticks, and of how it goes on. */
#include <limits.h>
#include <sys/param.h>

#include "lib/catalog/fix.h"
#include "lib/checks/smoke.h"
#include "lib/perf/ring.h"
#include "lib/pmu/core_pmu.h"
#include "lib/sys/arch.h"
#include "lib/sys/kernel.h"
#include "lib/sys/setting.h"
#include "lib/sys/work.h"

#define PERIOD_NS	100000
#define TICKS		4

struct throttlings {
	unsigned int count;
	/* The earliest sample to be throttled, counted from the last one that was. */
	unsigned int earliest;
	bool limit_fell;
};

/* Takes as many samples as that limit allows in a few ticks. */
static struct throttlings try_limit(unsigned int samples_per_tick)
{
	struct throttlings seen = { .earliest = UINT_MAX };
	uint64_t rate = samples_per_tick * ticks_per_second();
	struct event event = timer_event(0);
	struct deadline deadline = deadline_start();
	/* THROTTLE comes before the sample that causes it. */
	unsigned int next_sample = 1;
	struct record record;

	event.attr.sample_period = PERIOD_NS;
	event_open_ring(&event);
	change_setting(SAMPLE_RATE, rate);
	event_enable(&event);
	for (unsigned int samples = 0; samples < TICKS * samples_per_tick;) {
		if (!next_record(&event, &record)) {
			if (deadline_passed(&deadline))
				fail_for_no_sample(&event);
			spin();
		} else if (record.header.type == PERF_RECORD_THROTTLE) {
			seen.earliest = MIN(seen.earliest, next_sample);
			seen.count++;
			next_sample = 0;
		} else if (record.header.type == PERF_RECORD_SAMPLE) {
			next_sample++;
			samples++;
		}
	}
	event_close(&event);
	seen.limit_fell = highest_sample_rate() < rate;
	need_call(restore_setting(changed_setting), "writing " SAMPLE_RATE);
	return seen;
}

static struct throttlings sample_with_limit(unsigned int samples_per_tick)
{
	struct throttlings seen;

	do {
		seen = try_limit(samples_per_tick);
	} while (repeat_if(seen.limit_fell, "the kernel lowered its highest sample rate"));
	return seen;
}

/* The limit holds even if it is one sample, and no event is throttled short of it. */
FIX(throttled_late, {
	.hash = "f51972e6f8b9",
	.subject = "perf/core: Fix broken throttling when max_samples_per_tick=1",
	.repairs = { "e050e3f0a71b perf: Fix broken interrupt rate throttling" },
	.release = "6.16",
	.symptom = "With a limit of one sample for each tick, an event takes two.",
	.harm = HARM_CHANGES_MACHINE,
})
{
	struct throttlings seen = sample_with_limit(1);

	expect_fixed(seen.count == TICKS,
		     "with a limit of 1 for each tick, %u of %d samples were throttled", seen.count,
		     TICKS);
	seen = sample_with_limit(3);
	expect(seen.earliest >= 3, "with a limit of 3 for each tick, sample %u was throttled",
	       seen.earliest);
}

/* An event that only reaches the limit is left to run. */
FIX(throttled_early, {
	.hash = "15def34e2635",
	.subject = "perf/core: Fix hardlockup failure caused by perf throttle",
	.repairs = { "e050e3f0a71b perf: Fix broken interrupt rate throttling" },
	.release = "6.4",
	.symptom = "An event is throttled at the limit for a tick, not one sample after it.",
	.harm = HARM_CHANGES_MACHINE,
})
{
	struct throttlings seen = sample_with_limit(1);

	if (seen.count == TICKS)
		skip_untested("the kernel has f51972e6f8b9 (%s), which undid this fix",
			      commit_subject("f51972e6f8b9"));
	seen = sample_with_limit(2);
	if (!seen.count)
		skip_untested("the machine is too slow to take 3 samples in a tick");
	expect_fixed(seen.earliest > 2,
		     "with a limit of 2 for each tick, the second sample was throttled");
}

static void work_for_record(struct event *event, uint32_t type)
{
	expect(record_arrives(event, type, spin_once, NULL), "%s: no %s record arrives",
	       event_describe(event), record_type_name(type));
}

/*
 * The driver deals out all counters anew for an event that has never had one. The sampler then
 * moves to the one that its predecessor left, with a value that is far from any overflow.
 * False if it was no longer throttled by then.
 */
static bool move_while_throttled(struct event *sampler, const struct pmu *pmu)
{
	struct event newcomer = cycles_event(pmu), predecessor = counting(cpu_wide(newcomer));
	struct record record;
	bool in_time;

	predecessor.attr.pinned = 1;
	*sampler = cpu_wide(cycles_sampling_event(pmu, 0));
	sampler->attr.pinned = 1;
	event_open(&predecessor);
	event_open(&newcomer);
	event_start(sampler);
	event_count(sampler);
	event_close(&predecessor);
	ring_discard(sampler);
	work_for_record(sampler, PERF_RECORD_THROTTLE);
	event_enable(&newcomer);
	in_time = !next_record_of(sampler, PERF_RECORD_UNTHROTTLE, &record);
	if (in_time)
		work_for_record(sampler, PERF_RECORD_UNTHROTTLE);
	else
		event_close(sampler);
	event_close(&newcomer);
	return in_time;
}

/* An event that gets another counter while it is throttled goes on from where it was. */
FIX(throttled_and_moved, {
	.hash = "f1cac6ac62d2",
	.subject =
		"x86/perf: Make sure to program the counter value for stopped events on migration",
	.repairs = { "a4eaf7f14675 perf: Rework the PMU methods" },
	.release = "7.0",
	.symptom = "On x86, a throttled event that changes counters goes on from a stale value.",
	.harm = HARM_CHANGES_MACHINE,
})
{
	const struct pmu *pmu;
	struct record record;
	struct event sampler;
	bool in_time;

	if (!ARCH_IS_X86)
		skip_untested("the fix is in x86's driver");
	pmu = need_usable_core_pmu();
	need_sampling(pmu);
	change_setting(SAMPLE_RATE, ticks_per_second());
	do {
		in_time = move_while_throttled(&sampler, pmu);
	} while (repeat_if(!in_time, "the tick ended the throttling first"));
	expect_fixed(event_count(&sampler) < ENDLESS_PERIOD, "its count has jumped to %#llx",
		     (unsigned long long)event_count(&sampler));
	/* A stale value just past the overflow adds little to the count, and never overflows. */
	expect_fixed(work_for_sample(&sampler, &record), "it takes no more samples");
}
