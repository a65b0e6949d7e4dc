// SPDX-License-Identifier: GPL-2.0
/* How far apart the samples of a clock or a hardware counter are. */
#include <inttypes.h>
#include <sys/param.h>
#include <time.h>

#include "lib/laws/trial.h"
#include "lib/perf/ring.h"
#include "lib/pmu/core_pmu.h"
#include "lib/sys/kernel.h"
#include "lib/sys/work.h"

/* An interrupt may come late, so each try has twice the period of the last, up to a point. */
#define MOST_DOUBLINGS	6
#define MOST_TRIES	24
#define TICKS		3
/* The kernel never lowers its highest sample rate below one a tick. */
#define LOW_FREQUENCY	20

/* With no system call in between, in which the sample would be dropped. */
static uint64_t count_at_next_sample(struct trial *trial)
{
	struct record record;

	if (!work_for_sample(trial->ring, &record)) {
		skip_if_others_compete(trial);
		fail("a second of work gave no sample");
	}
	return record.sample.read.member[0].value;
}

/* Has the interlude in the second half of a period. Gives its length, or 0 if it ended first. */
static uint64_t length_of_period(const struct combination *combination, uint64_t period)
{
	struct deadline deadline = deadline_start();
	uint64_t start, length = 0;
	struct trial trial;

	trial_describe(&trial, combination);
	trial.event.attr.sample_period = period;
	trial.event.attr.sample_type = PERF_SAMPLE_READ;
	trial_open(&trial);
	trial_start(&trial);
	law("work that is watched gives samples");
	start = count_at_next_sample(&trial);
	while (event_count(&trial.event) < start + period / 8 * 5 && !deadline_passed(&deadline))
		spin_for(0);
	trial_interlude(&trial);
	law("work that is watched gives samples");
	if (ring_is_empty(trial.ring) && event_count(&trial.event) < start + period)
		length = count_at_next_sample(&trial) - start;
	trial_close(&trial);
	return length;
}

static void check_period(const struct combination *given)
{
	struct combination combination = *given;
	unsigned int tries = 0, measured = 0;
	uint64_t period, length;

	combination.value[TARGET] = SELF;
	do {
		period = source.event.attr.sample_period << MIN(tries, MOST_DOUBLINGS);
		length = length_of_period(&combination, period);
		law("a period goes on where it was interrupted");
		measured += !!length;
		expect(measured < MOST_TRIES, "%u in a row were off; the last took %" PRIu64
		       " for %" PRIu64, measured, length, period);
		if (++tries - measured == MOST_TRIES)
			skip_untested("the machine is too slow to fit it into a period");
	} while (repeat_if(length < period / 2 || length > period / 2 * 3,
			   "the period ended early, or its interrupt came late"));
}

static bool is_possible(const struct combination *combination)
{
	return combination->value[INTERLUDE] < RESET && trial_is_possible(combination);
}

static const struct cross periods = {
	.axes = { [INTERLUDE] = &trial_axes[INTERLUDE] },
	.is_possible = is_possible,
	.check = check_period,
};

/* Whatever happens within a period, it is nearer to its length than to none or to two. */
EFFECT_RULE(period_is_kept)
{
	struct timespec resolution;

	prepare_source(variant, sampler_of(variant, 0));
	need_call(!clock_getres(CLOCK_MONOTONIC, &resolution), "clock_getres");
	if (source.is_clock && resolution.tv_nsec > 1)
		skip_untested("the kernel has no timers of high resolution");
	if (highest_sample_rate() * tick_ns() <= NS_PER_SECOND)
		skip_untested("perf_event_max_sample_rate is below two a tick, so all throttle");
	if (variant->pmu && core_driver() == DRIVER_OTHER)
		skip_untested("only the drivers of x86 and Arm are known to keep a period");
	expect_in_combinations(&periods, EACH_VALUE);
	effect_observed();
}

static uint64_t coarse_ns(void)
{
	struct timespec now;

	need_call(!clock_gettime(CLOCK_MONOTONIC_COARSE, &now), "clock_gettime");
	return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

/* The tick adjusts the period of an event that has a frequency, and not its neighbour's. */
RULE(period_is_kept_beside_frequency)
{
	struct event fixed = fault_event(0), adjusted = fixed;
	uint64_t samples = 0, last_tick;
	struct record record;

	adjusted.attr.freq = 1;
	event_open(&adjusted);
	event_enable(&adjusted);
	event_start(&fixed);
	for (int tick = 0; tick < TICKS; tick++) {
		for (last_tick = coarse_ns(); coarse_ns() == last_tick;) {
			touch_page();
			while (next_record_of(&fixed, PERF_RECORD_SAMPLE, &record))
				samples++;
		}
	}
	event_disable(&fixed);
	while (next_record_of(&fixed, PERF_RECORD_SAMPLE, &record))
		samples++;
	expect_equal("the samples, at a period of 1", event_count(&fixed), samples);
}

static void touch_and_count(void *unused __maybe_unused)
{
	touch_page();
	count_as_spin();
}

static uint64_t first_period(uint64_t at_open, uint64_t by_ioctl)
{
	struct event event = fault_event(PERF_SAMPLE_PERIOD);

	event.attr.freq = 1;
	event.attr.sample_freq = at_open;
	event_open_ring(&event);
	if (by_ioctl)
		expect_ioctl(&event, PERIOD, &by_ioctl, 0);
	event_enable(&event);
	return expect_sample_from(&event, touch_and_count, NULL).sample.period;
}

/* IOC_PERIOD gives an event that has a frequency a new one, and does not take that for a period. */
RULE(frequency_is_no_period)
{
	expect_equal("the first period after IOC_PERIOD", first_period(LOW_FREQUENCY, 0),
		     first_period(1, LOW_FREQUENCY));
}

TOPIC(NULL)
{
	add_case("law_samples", &frequency_is_no_period, "law_period_of_frequency");
	add_kind_cases("law_samples", &period_is_kept, FOLLOWS_TIME, "law_period");
	add_case("law_samples", &period_is_kept_beside_frequency, "law_period_beside_frequency");
}
