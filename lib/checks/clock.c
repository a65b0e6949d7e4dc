// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "lib/checks/clock.h"
#include "lib/perf/ring.h"
#include "lib/sys/kernel.h"
#include "lib/sys/textfile.h"
#include "lib/perf/user_page.h"
#include "lib/sys/work.h"

const struct clock clocks[NR_CLOCKS] = {
	[ON_DEFAULT] = { "default", "use_clockid", 0, true },
	[ON_MONOTONIC] = { "monotonic", "clock_monotonic", CLOCK_MONOTONIC, true },
	[ON_MONOTONIC_RAW] = { "monotonic_raw", "clock_monotonic_raw", CLOCK_MONOTONIC_RAW, true },
	[ON_REALTIME] = { "realtime", "clock_realtime", CLOCK_REALTIME, false },
	[ON_BOOTTIME] = { "boottime", "clock_boottime", CLOCK_BOOTTIME, false },
	[ON_TAI] = { "tai", "clock_tai", CLOCK_TAI, false },
	[ON_PERF_HW] = { "perf_hw", "clock_perf_hw", CLOCK_PERF_HW_CLOCK, true },
	[ON_PERF_HW_NS] = { "perf_hw_ns", "clock_perf_hw_ns", CLOCK_PERF_HW_CLOCK_NS, true },
};

/* Set up by a process's first window: a child has none of its parent's rings. */
static pid_t readers_pid;
static struct event default_reader, hw_ns_reader;
static int64_t namespace_offset[NR_CLOCKS];
static int step_alarm;

static bool is_proposed(const struct clock *clock)
{
	return clock >= &clocks[ON_PERF_HW];
}

static struct event with_id(struct event event, const struct clock *clock)
{
	event.attr.use_clockid = clock != &clocks[ON_DEFAULT];
	event.attr.clockid = clock->id;
	return event;
}

struct event with_clock(struct event event, const struct clock *clock)
{
	struct event plain = with_id(software_event(PERF_COUNT_SW_DUMMY), clock);
	struct event flagged = plain;

	/* One version of the proposal wants a flag too; upstream has since reused that bit. */
	event_set_flag(&flagged, ATTR_NS_CLOCKID);
	if (is_proposed(clock) && event_open_errno(&plain) && !event_open_errno(&flagged))
		event_set_flag(&event, ATTR_NS_CLOCKID);
	return with_id(event, clock);
}

bool clock_is_accepted(const struct clock *clock)
{
	struct event event = with_clock(software_event(PERF_COUNT_SW_DUMMY), clock);

	return !event_open_errno(&event);
}

void skip_unless_accepted(const struct clock *clock)
{
	if (!clock_is_accepted(clock))
		skip_for_cause("the kernel lacks %s; see clockid_sample_%s", clock->feature,
			       clock->name);
}

void need_clock(const struct clock *clock)
{
	struct event control = software_event(PERF_COUNT_SW_DUMMY);
	struct event event = with_clock(control, clock);

	if (clock_is_accepted(clock))
		return;
	/* One commit brought all five. */
	for_each_posix_clock(other)
		if (!is_proposed(clock) && clock_is_accepted(other))
			expect_open_errno(&event, 0);
	need_known(&control, &event, is_proposed(clock) ? "this clockid" : "use_clockid");
}

struct event clocked(struct event event, const struct clock *clock)
{
	need_clock(clock);
	return with_clock(event, clock);
}

static const struct clock *clock_of(const struct event *event)
{
	for_each_named_clock(clock)
		if (event->attr.use_clockid && event->attr.clockid == clock->id)
			return clock;
	return &clocks[ON_DEFAULT];
}

/* perf does not apply a time namespace's offsets, and clock_gettime() does. */
static int64_t read_namespace_offset(const char *offsets, const char *name)
{
	const char *line = strstr(offsets, name);
	long long seconds, nanoseconds;

	if (!line || sscanf(line, "%*s %lld %lld", &seconds, &nanoseconds) != 2)
		return 0;
	return seconds * NS_PER_SECOND + nanoseconds;
}

static void prepare_readers(void)
{
	const struct itimerspec never = {};
	char offsets[256];

	readers_pid = getpid();
	hw_ns_reader.page = NULL;
	read_text(offsets, sizeof(offsets), "/proc/self/timens_offsets");
	namespace_offset[ON_MONOTONIC] = read_namespace_offset(offsets, "monotonic");
	namespace_offset[ON_MONOTONIC_RAW] = namespace_offset[ON_MONOTONIC];
	namespace_offset[ON_BOOTTIME] = read_namespace_offset(offsets, "boottime");

	step_alarm = timerfd_create(CLOCK_REALTIME, TFD_NONBLOCK);
	timerfd_settime(step_alarm, TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET, &never, NULL);

	default_reader = sideband_event(PERF_SAMPLE_TIME);
	default_reader.attr.comm = 1;
	event_open(&default_reader);
	event_map(&default_reader, 1);
	event_enable(&default_reader);
}

static uint64_t read_proposed_clock(const struct clock *clock)
{
	struct page_time time;

	if (clock == &clocks[ON_PERF_HW])
		return read_cycles();
	if (!hw_ns_reader.page) {
		hw_ns_reader = with_clock(software_event(PERF_COUNT_SW_DUMMY), clock);
		event_open_ring(&hw_ns_reader);
	}
	time = read_page_time(&hw_ns_reader);
	return cycles_to_time(&time, read_cycles());
}

static uint64_t read_posix_clock(const struct clock *clock)
{
	struct timespec now;

	need_facility(!clock_gettime(clock->id, &now), "clock_gettime");
	return now.tv_sec * NS_PER_SECOND + now.tv_nsec - namespace_offset[clock - clocks];
}

static void read_clocks(uint64_t *readings, const struct clock *wanted)
{
	/* No system call reads the default clock, but any record is stamped with it. */
	readings[ON_DEFAULT] = record_time_now(&default_reader);
	for_each_posix_clock(clock)
		readings[clock - clocks] = read_posix_clock(clock);
	if (is_proposed(wanted))
		readings[wanted - clocks] = read_proposed_clock(wanted);
}

struct window window_open(const struct event *event)
{
	struct window window = { .clock = clock_of(event) };

	if (readers_pid != getpid())
		prepare_readers();
	read_clocks(window.before, window.clock);
	return window;
}

void window_close(struct window *window)
{
	read_clocks(window->after, window->clock);
}

static bool is_within(const struct window *window, const struct clock *clock, uint64_t timestamp)
{
	return timestamp >= window->before[clock - clocks] &&
	       timestamp <= window->after[clock - clocks];
}

/* The alarm goes off just after a step, so one that is under way shows only in the readings. */
static bool wall_clock_stepped(const struct window *window)
{
	uint64_t expirations;

	if (window->after[window->clock - clocks] < window->before[window->clock - clocks])
		return true;
	return read(step_alarm, &expirations, sizeof(expirations)) < 0 && errno == ECANCELED;
}

bool is_in_window(const struct window *window, uint64_t timestamp)
{
	return is_within(window, window->clock, timestamp);
}

void expect_in_window(const struct window *window, const char *what, uint64_t timestamp)
{
	const struct clock *wanted = window->clock;
	const char *seems = "none";

	if (is_within(window, wanted, timestamp))
		return;
	if ((wanted == &clocks[ON_REALTIME] || wanted == &clocks[ON_TAI]) &&
	    wall_clock_stepped(window))
		skip_for_cause("the wall clock was stepped during the case");
	for (const struct clock *clock = &clocks[ON_TAI]; clock >= clocks; clock--)
		if (is_within(window, clock, timestamp))
			seems = clock->name;
	fail("%s: wanted %" PRIu64 " to %" PRIu64 " on the %s clock, got %" PRIu64 " (fits: %s)",
	     what, window->before[wanted - clocks], window->after[wanted - clocks], wanted->name,
	     timestamp, seems);
}

void note_similar_clocks(const struct window *window, uint64_t timestamp)
{
	char names[128] = "";

	for (const struct clock *clock = clocks; clock <= &clocks[ON_TAI]; clock++)
		if (clock != window->clock && is_within(window, clock, timestamp))
			sprintf(names + strlen(names), "%s%s", names[0] ? " or " : "", clock->name);
	if (names[0])
		caveat("could not tell it from %s", names);
}
