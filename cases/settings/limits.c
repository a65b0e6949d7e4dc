// SPDX-License-Identifier: GPL-2.0
/* The edges of perf's sysctls. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "lib/perf/ring.h"
#include "lib/pmu/core_pmu.h"
#include "lib/sys/kernel.h"
#include "lib/sys/setting.h"
#include "lib/sys/textfile.h"
#include "lib/sys/work.h"

#define SYSCTL(name)		"/proc/sys/kernel/perf_" name
#define TIME_PERCENT		SYSCTL("cpu_time_max_percent")
#define SAMPLES_PER_TICK	4

static const struct range {
	const char *name, *path;
	long long least, most;
} ranges[] = {
	{ "sample_rate", SAMPLE_RATE, 1, INT32_MAX },
	{ "time_percent", TIME_PERCENT, 0, 100 },
	{ "max_stack", SYSCTL("event_max_stack"), 0, 640 * 1024 },
	{ "max_contexts", SYSCTL("event_max_contexts_per_stack"), 0, 1000 },
};

static long long value_of(const char *path)
{
	long long value = -1;

	errno = -read_number(&value, "%s", path);
	need_call(!errno, path);
	return value;
}

/* A value beyond a sysctl's range is refused, and changes nothing. */
RULE(refused_value_changes_nothing)
{
	const struct range *range = variant->row;
	const long long beyond[] = { range->least - 1, range->most + 1, BIT_ULL(32) + 1 };
	struct event user = fault_event(PERF_SAMPLE_CALLCHAIN);
	long long before;

	/* It forbids a new depth of callchains, but neither a look nor this refusal. */
	event_open(&user);
	before = value_of(range->path);
	for (size_t i = 0; i < ARRAY_SIZE(beyond); i++) {
		set_context("after writing %lld to %s", beyond[i], range->path);
		expect_equal("the errno", EINVAL, try_setting(range->path, beyond[i]));
		expect_equal("the value", before, value_of(range->path));
	}
}

/* The runner sets only one file back. */
static int write_rate(long long rate)
{
	int fd = open(SAMPLE_RATE, O_WRONLY), error;
	char text[32];

	need_call(fd >= 0, "opening " SAMPLE_RATE);
	sprintf(text, "%lld", rate);
	error = write(fd, text, strlen(text)) < 0 ? errno : 0;
	close(fd);
	return error;
}

/* At either end of perf_cpu_time_max_percent the rate is fixed, and a write leaves it so. */
RULE(refused_rate_changes_nothing)
{
	for (int percent = 0; percent <= 100; percent += 100) {
		long long before, after;
		int error;

		change_setting(TIME_PERCENT, percent);
		before = value_of(SAMPLE_RATE);
		error = write_rate(before + 1);
		after = value_of(SAMPLE_RATE);
		if (after != before) {
			change_setting(TIME_PERCENT, 50);
			write_rate(before);
		}
		set_context("with perf_cpu_time_max_percent at %d", percent);
		expect_equal("the errno of a new rate", EINVAL, error);
		expect(after <= before, "the refused rate took effect");
	}
}

/* There, no interrupt lowers it either, though at 1% of the CPU's time any would. */
RULE(fixed_rate_is_not_lowered)
{
	struct event event = cycles_sampling_event(variant->pmu, 0);

	need_sampling(variant->pmu);
	for (int percent = 0; percent <= 100; percent += 100) {
		long long before;

		change_setting(TIME_PERCENT, 1);
		change_setting(TIME_PERCENT, percent);
		before = value_of(SAMPLE_RATE);
		event_start(&event);
		for (int i = 0; i < SAMPLES_PER_TICK; i++)
			expect_sample_from_work(&event);
		event_close(&event);
		set_context("with perf_cpu_time_max_percent at %d", percent);
		expect_equal("the rate", before, value_of(SAMPLE_RATE));
	}
}

/* An event that stays far below the highest rate is never throttled, however long it runs. */
RULE(slow_event_is_not_throttled)
{
	struct event event = timer_event(0);
	struct deadline deadline = deadline_start();
	unsigned int samples = 0;
	char tickless[8] = "";
	struct record record;
	long long rate;

	read_text(tickless, sizeof(tickless), "/sys/devices/system/cpu/nohz_full");
	if (tickless[0] && tickless[0] != '(')
		skip_untested("a CPU may have no tick, and the limit is for each tick");
	rate = SAMPLES_PER_TICK * ticks_per_second();
	event.attr.sample_period = tick_ns();
	change_setting(SAMPLE_RATE, rate);
	event_start(&event);
	while (samples < 2 * SAMPLES_PER_TICK) {
		if (deadline_passed(&deadline))
			fail_for_no_sample(&event);
		spin();
		if (!next_record(&event, &record))
			continue;
		if (value_of(SAMPLE_RATE) != rate)
			skip_untested("the kernel lowered its highest sample rate");
		expect(record.header.type != PERF_RECORD_THROTTLE,
		       "at one sample a tick, with %d allowed, sample %u was throttled",
		       SAMPLES_PER_TICK, samples + 1);
		samples++;
	}
}

/* The kernel lowers a rate that no interrupt is quick enough for. */
RULE(slow_interrupts_lower_rate)
{
	struct event event = cycles_sampling_event(variant->pmu, 0);
	struct deadline deadline = deadline_start();

	need_sampling(variant->pmu);
	if (core_driver() == DRIVER_OTHER)
		skip_untested("only the drivers of x86 and Arm are known to time their interrupts");
	/* These leave an interrupt 25 ns, and less than one. */
	for (long long rate = NS_PER_SECOND / 100; rate <= NS_PER_SECOND; rate *= 100) {
		change_setting(SAMPLE_RATE, rate);
		event_start(&event);
		while (value_of(SAMPLE_RATE) == rate) {
			expect(!deadline_passed(&deadline), "a second of interrupts left the rate");
			expect_sample_from_work(&event);
		}
		event_close(&event);
		expect_between("the new rate", 1, rate - 1, value_of(SAMPLE_RATE));
	}
}

TOPIC(NULL)
{
	cases_change_machine();
	add_row_cases("law_limits", &refused_value_changes_nothing, ranges, "settings_edges");
	add_case("law_limits", &refused_rate_changes_nothing, "settings_fixed_rate");
	add_core_pmu_cases("law_limits", &fixed_rate_is_not_lowered, NULL, "settings_kept_rate");
	add_case("law_limits", &slow_event_is_not_throttled, "settings_below_rate");
	add_core_pmu_cases("law_limits", &slow_interrupts_lower_rate, NULL,
			   "settings_lowered_rate");
}
