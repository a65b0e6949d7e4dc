// SPDX-License-Identifier: GPL-2.0
/* The fields of the mmap page that turn the cycle counter into timestamps. */
#include <errno.h>

#include "lib/checks/clock.h"
#include "lib/perf/ring.h"
#include "lib/perf/user_page.h"

static struct page_time default_page_time(struct event *event)
{
	struct page_time time;

	event_open_ring(event);
	time = read_page_time(event);
	if (!time.cap_time)
		skip_untested("the scheduler's clock is not one that user space can read");
	/* Before 950b74ddefc4, its offset was not that of the scheduler's clock either. */
	if (ARCH_IS_ARM64 && !time.cap_zero)
		skip_absent("arm64 has cap_user_time without cap_user_time_zero, as before 5.9");
	return time;
}

static void expect_offset_since_update(struct event *event)
{
	struct window window = window_open(event);
	struct page_time time = default_page_time(event);
	uint64_t since_update;

	time.zero = time.offset;
	since_update = cycles_to_time(&time, read_cycles());
	window_close(&window);
	expect_between("time since the mmap page's update", 0,
		       window.after[ON_DEFAULT] - window.before[ON_DEFAULT], since_update);
}

/* time_zero, time_mult and time_shift turn the cycle counter into the default clock. */
EFFECT_RULE(page_converts_cycles)
{
	struct event event = software_event(PERF_COUNT_SW_DUMMY);
	struct page_time time = default_page_time(&event);
	struct window window = window_open(&event);
	uint64_t cycles = read_cycles();

	window_close(&window);
	expect(time.cap_zero, "the default clock has cap_user_time without cap_user_time_zero");
	expect_in_window(&window, "cycles converted by the mmap page",
			 cycles_to_time(&time, cycles));
	effect_observed();
}

/* time_offset makes the same conversion count from when the page was last written. */
RULE(page_offset_is_since_update)
{
	struct event event = software_event(PERF_COUNT_SW_DUMMY);

	expect_offset_since_update(&event);
}

/* On x86, another clock keeps the conversion of durations and withdraws that of timestamps. */
RULE(page_withdraws_time_zero)
{
	struct event control = software_event(PERF_COUNT_SW_DUMMY);
	struct page_time want = default_page_time(&control), got;

	if (!ARCH_IS_X86)
		skip_untested("only x86 fits the mmap page to the event's clock");
	for_each_posix_clock(clock) {
		struct event event = clocked(software_event(PERF_COUNT_SW_DUMMY), clock);

		set_context("the %s clock", clock->name);
		event_open_ring(&event);
		got = read_page_time(&event);
		event_close(&event);
		expect_equal("cap_user_time", 1, got.cap_time);
		expect_equal("cap_user_time_zero", 0, got.cap_zero);
		expect_equal("time_mult", want.mult, got.mult);
		expect_equal("time_shift", want.shift, got.shift);
		expect_offset_since_update(&event);
		event_close(&event);
	}
}

/* A proposed clock is refused like any unknown id, or else its page converts the TSC to it. */
RULE(proposed_clock_is_absent_or_complete)
{
	const struct clock *clock = variant->row;
	struct event control = clocked(software_event(PERF_COUNT_SW_DUMMY), &clocks[ON_MONOTONIC]);
	struct event event = with_clock(control, clock);
	struct event plain = software_event(PERF_COUNT_SW_DUMMY);
	struct page_time time, want = { .mult = 1 };

	if (!clock_is_accepted(clock)) {
		expect_refusal(&control, &event, EINVAL);
		pass_absent("this clockid is refused with EINVAL; the same attr opens without it");
	}
	event_open_ring(&event);
	time = read_page_time(&event);
	expect_equal("cap_user_time_zero", 1, time.cap_zero);
	if (clock == &clocks[ON_PERF_HW_NS])
		want = default_page_time(&plain);
	else
		expect_equal("cap_user_time", 0, time.cap_time);
	expect_equal("time_mult", want.mult, time.mult);
	expect_equal("time_shift", want.shift, time.shift);
	expect_equal("time_zero", want.zero, time.zero);
}

TOPIC(NULL)
{
	for (const struct clock *clock = &clocks[ON_PERF_HW]; clock < clocks + NR_CLOCKS; clock++)
		add_case_for(clock->feature, &proposed_clock_is_absent_or_complete, NULL, clock,
			     "clockid_proposed_%s", clock->name);
	add_case("user_page_time", &page_converts_cycles, "clockid_page_zero");
	add_case("user_page_time", &page_offset_is_since_update, "clockid_page_offset");
	add_case("user_page_time", &page_withdraws_time_zero, "clockid_page_other_clock");
}
