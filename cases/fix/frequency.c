// SPDX-License-Identifier: GPL-2.0
/* Fixes of frequency mode, in which the kernel chooses the period. */
#include <errno.h>
#include <inttypes.h>
#include <sys/param.h>
#include <time.h>

#include "lib/perf/ring.h"
#include "lib/pmu/intel.h"
#include "lib/sys/kernel.h"
#include "lib/sys/setting.h"
#include "lib/sys/textfile.h"
#include "lib/sys/work.h"

/* The kernel never lowers perf_event_max_sample_rate below HZ by itself. */
#define LOWEST_HZ		100
/* No Intel core refuses a period of this length, and some refuse every shorter one. */
#define SAFE_PERIOD		128
/* A period that starts at 1 may have grown a little by the first sample. */
#define TINY_PERIOD		1000
/* The period moves by an eighth of its error. Rounded up, that never takes it below this. */
#define STUCK_PERIOD		14
#define RAISED_PERIOD		3
#define PACED_FREQUENCY		500
#define SLOW_SAMPLES		32

static const uint64_t low_frequencies[] = { 1, 2, 31, LOWEST_HZ };

static long long max_sample_rate(void)
{
	long long rate;

	need_facility(!read_number(&rate, SAMPLE_RATE),
		      "reading perf_event_max_sample_rate");
	return rate;
}

static struct event at_frequency(struct event event, uint64_t frequency)
{
	if ((uint64_t)max_sample_rate() < frequency)
		skip_untested("perf_event_max_sample_rate is below %" PRIu64, frequency);
	event.attr.freq = 1;
	event.attr.sample_freq = frequency;
	return event;
}

static bool has_shortest_period(struct event event)
{
	if (event_open_errno(&event))
		return false;
	event.attr.sample_period = 2;
	return event_open_errno(&event) == EINVAL;
}

/* The limit is on the oldest cores' plain events, and on the newest ones' most precise. */
static struct event event_with_shortest_period(void)
{
	struct event plain = cycles_sampling_event(need_intel(), 0);
	struct event event = plain;

	event_open(&plain);
	event.attr.config = PERF_COUNT_HW_INSTRUCTIONS;
	if (has_shortest_period(event))
		return event;
	if (has_shortest_period(at_level(event, MAX_PRECISE)))
		return at_level(event, MAX_PRECISE);
	expect_open_errno(&plain, 0);
	skip_untested("%s takes a period of any length", plain.pmu_name);
}

/* A frequency is not a period, so it opens though the same number would be too short for one. */
FIX(low_frequency_open, {
	.hash = "88ec7eedbbd2",
	.subject = "perf/x86: Fix low freqency setting issue",
	.repairs = { "c46e665f0377 perf/x86: Add INST_RETIRED.ALL workarounds" },
	.needs = {
		"1a97fea9db9e perf/x86: Fix non-sampling (counting) events on certain x86 platforms",
	},
	.release = "6.14",
	.symptom = "A frequency below the PMU's shortest period fails with EINVAL.",
})
{
	struct event base = event_with_shortest_period();

	for (size_t i = 0; i < ARRAY_SIZE(low_frequencies); i++) {
		struct event event = at_frequency(base, low_frequencies[i]);

		expect_fixed_answer(event_open_errno(&event) != EINVAL,
				    "an event at %" PRIu64 " Hz is refused with EINVAL",
				    low_frequencies[i]);
		expect_open_errno(&event, 0);
	}
}

/* IOC_PERIOD holds a period to the PMU's limit, and a frequency to the sysctl alone. */
FIX(low_frequency_ioctl, {
	.hash = "0d3984415054",
	.subject = "perf/core: Fix low freq setting via IOC_PERIOD",
	.repairs = { "81ec3f3c4c4d perf/x86: Add check_period PMU callback" },
	.release = "6.14",
	.symptom = "IOC_PERIOD refuses a frequency that is lower than the PMU's shortest period.",
})
{
	struct event by_period = event_with_shortest_period();
	struct event event = at_frequency(by_period, SAFE_PERIOD);
	uint64_t value;

	event_open(&event);
	for (size_t i = 0; i < ARRAY_SIZE(low_frequencies); i++) {
		int error;

		value = low_frequencies[i];
		error = event_ioctl(&event, PERF_EVENT_IOC_PERIOD, (uintptr_t)&value);
		expect_fixed_answer(error != EINVAL, "IOC_PERIOD refuses %" PRIu64 " Hz", value);
		expect_ioctl(&event, PERIOD, &value, 0);
	}
	value = UINT32_MAX;
	expect_ioctl(&event, PERIOD, &value, EINVAL);
	value = 2;
	event_open(&by_period);
	expect_ioctl(&by_period, PERIOD, &value, EINVAL);
}

/* Intel's driver guesses a first period for each event, and so avoids a storm of interrupts. */
FIX(first_period, {
	.hash = "a26b24b2e21f",
	.subject = "perf/x86/intel: Use better start period for frequency mode",
	.release = "6.14",
	.symptom = "A hardware event in frequency mode starts with a period of 1.",
})
{
	static const uint64_t configs[] = { PERF_COUNT_HW_CPU_CYCLES, PERF_COUNT_HW_INSTRUCTIONS };
	const struct pmu *pmu = need_intel();
	struct event base = cycles_sampling_event(pmu, PERF_SAMPLE_PERIOD);

	need_sampling(pmu);
	for (size_t i = 0; i < ARRAY_SIZE(configs); i++) {
		struct event event = at_frequency(base, LOWEST_HZ);
		uint64_t period;

		event.attr.config = configs[i];
		event_start(&event);
		period = expect_sample_from_work(&event).sample.period;
		expect_fixed(period >= TINY_PERIOD, "at %d Hz, the first period is %" PRIu64,
			     LOWEST_HZ, period);
		event_close(&event);
	}
}

static uint64_t now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * NS_PER_SECOND + time.tv_nsec;
}

/* Causes faults, at least this far apart, until one is sampled. Gives the sample's period. */
static uint64_t next_period(struct event *event, uint64_t gap)
{
	struct deadline deadline = deadline_start();
	struct record record;

	do {
		expect(!deadline_passed(&deadline), "a second of faults gave no sample");
		for (uint64_t end = now() + gap; now() < end;)
			spin();
		touch_page();
	} while (!next_record_of(event, PERF_RECORD_SAMPLE, &record));
	return record.sample.period;
}

/* The period follows the rate of events in both directions, even by the smallest step. */
FIX(period_stuck_high, {
	.hash = "62c0b1061593",
	.subject = "perf/core: Fix small negative period being ignored",
	.repairs = { "bd2b5b12849a perf_counter: More aggressive frequency adjustment" },
	.release = "6.12",
	.symptom = "In frequency mode, a period of 14 or less never falls.",
})
{
	uint64_t frequency = MIN(max_sample_rate(), PACED_FREQUENCY);
	struct event ring = fault_event(PERF_SAMPLE_PERIOD), event = at_frequency(ring, frequency);
	uint64_t interval = NS_PER_SECOND / frequency, highest = 0, period = 0;
	struct deadline deadline = deadline_start();

	/* A rehearsal takes this code's own faults, whose bursts would send the period soaring. */
	event_start(&ring);
	next_period(&ring, interval / 8);
	event_open(&event);
	expect_set_output(&event, &ring, 0);
	event_disable(&ring);
	ring_discard(&ring);
	event_enable(&event);
	while (highest < RAISED_PERIOD) {
		expect(!deadline_passed(&deadline), "the period does not rise with the rate");
		highest = next_period(&ring, interval / 8);
	}
	for (int i = 0; i < SLOW_SAMPLES; i++) {
		period = next_period(&ring, interval);
		if (period < MIN(highest, STUCK_PERIOD))
			return;
		highest = MAX(highest, period);
	}
	fix_missing("the period stays at %" PRIu64 ", though samples come too seldom", period);
}
