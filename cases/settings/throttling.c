// SPDX-License-Identifier: GPL-2.0
/* What holds for a throttled event, whatever happens to it before the tick lets it go on. */
#include "lib/laws/trial.h"
#include "lib/perf/ring.h"
#include "lib/pmu/core_pmu.h"
#include "lib/sys/kernel.h"
#include "lib/sys/setting.h"
#include "lib/sys/work.h"

/* The tick may come before the interlude, but hardly in each of so many. */
#define THROTTLINGS	4
#define MOST_SAMPLES	100

struct books {
	bool is_throttled;
	unsigned int samples_since;	/* the last THROTTLE */
};

/* Gives the type of the next record. */
static uint32_t work_for_record(struct trial *trial, struct books *books)
{
	struct deadline deadline = deadline_start();
	struct record record;

	law("a throttled event goes on");
	while (!next_record(trial->ring, &record)) {
		if (deadline_passed(&deadline)) {
			skip_if_others_compete(trial);
			fail("a second of work gave no record");
		}
		spin();
	}
	law("THROTTLE and UNTHROTTLE take turns");
	if (record.header.type == PERF_RECORD_THROTTLE) {
		expect(!books->is_throttled, "a throttled event was throttled again");
		*books = (struct books){ .is_throttled = true };
	} else if (record.header.type == PERF_RECORD_UNTHROTTLE) {
		expect(books->is_throttled, "an event was let go on that was not throttled");
		books->is_throttled = false;
	} else if (record.header.type == PERF_RECORD_SAMPLE) {
		/* THROTTLE comes before the sample that causes it. */
		expect(!books->samples_since++ || !books->is_throttled,
		       "a throttled event took a sample");
	} else {
		skip_untested("the ring has lost records");
	}
	return record.header.type;
}

static void check_throttling(const struct combination *combination)
{
	struct books books = {};
	struct trial trial;
	uint64_t period;

	trial_describe(&trial, combination);
	period = trial.event.attr.sample_period;
	trial_open(&trial);
	trial_start(&trial);
	for (int round = 0; round < THROTTLINGS; round++) {
		while (work_for_record(&trial, &books) != PERF_RECORD_THROTTLE)
			if (books.samples_since > MOST_SAMPLES)
				skip_untested("the machine is too slow to exceed the limit");
		if (trial.is[PACE] == PERIOD_BY_IOCTL)
			expect_ioctl(&trial.event, PERIOD, &period, 0);
		trial_interlude(&trial);
	}
	trial_close(&trial);
}

static bool is_possible(const struct combination *combination)
{
	const uint8_t *is = combination->value;

	if (is[PACE] != SHORTEST_PERIOD)
		return is[PACE] == PERIOD_BY_IOCTL && is[INTERLUDE] == NOTHING;
	return is[INTERLUDE] != MOVE && is[INTERLUDE] < RESET && trial_is_possible(combination);
}

static const struct cross throttlings = {
	.axes = { [INTERLUDE] = &trial_axes[INTERLUDE], [PACE] = &trial_axes[PACE] },
	.is_possible = is_possible,
	.check = check_throttling,
};

/* An event takes no sample between THROTTLE and UNTHROTTLE, and always gets the latter. */
RULE(throttled_event_pauses)
{
	prepare_source(variant, sampler_of(variant, 0));
	if (variant->pmu && core_driver() == DRIVER_OTHER)
		skip_untested("only the drivers of x86 and Arm are known to stop at once");
	change_setting(SAMPLE_RATE, ticks_per_second());
	expect_in_combinations(&throttlings, EVERY_COMBINATION);
}

TOPIC(NULL)
{
	cases_change_machine();
	add_kind_cases("law_samples", &throttled_event_pauses, FOLLOWS_TIME, "settings_throttled");
}
