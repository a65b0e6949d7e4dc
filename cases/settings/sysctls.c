// SPDX-License-Identifier: GPL-2.0
/* What each sysctl and each PMU's setting in sysfs changes. */
#include <errno.h>
#include <stdio.h>
#include <time.h>

#include "lib/checks/overcommit.h"
#include "lib/perf/hold.h"
#include "lib/perf/ring.h"
#include "lib/perf/user_page.h"
#include "lib/sys/arch.h"
#include "lib/sys/privilege.h"
#include "lib/sys/setting.h"
#include "lib/sys/textfile.h"
#include "lib/sys/work.h"

#define SYSCTL(name)	"/proc/sys/kernel/perf_" name
#define LONG_TURN_MS	40

static void expect_allowed_up_to(const struct event *event, int level, int error)
{
	expect_open_errno(event, paranoid_level() <= level ? 0 : error);
}

static void open_each_kind(void *tracepoint)
{
	struct event plain = fault_event(0), event = plain;

	drop_capabilities();
	expect_open_errno(&plain, 0);
	event.attr.exclude_kernel = 0;
	expect_allowed_up_to(&event, 1, EACCES);
	event = fault_event(PERF_SAMPLE_PHYS_ADDR);
	expect_allowed_up_to(&event, 1, EACCES);
	event = cpu_wide(plain);
	expect_allowed_up_to(&event, 0, EACCES);
	event = plain;
	event.attr.namespaces = 1;
	expect_open_errno(&event, EACCES);
	expect_allowed_up_to(tracepoint, -1, EPERM);
}

static const struct level {
	const char *name;
	int level;
} levels[] = { { "minus_1", -1 }, { "0", 0 }, { "1", 1 }, { "2", 2 } };

/* Each level of perf_event_paranoid opens up the kinds of event that it names, and no more. */
EFFECT_RULE(level_decides_what_opens)
{
	const struct level *row = variant->row;
	struct event raw = rename_event(PERF_SAMPLE_RAW);

	raw.attr.exclude_kernel = 1;
	depend_on("sample_kernel_privilege");
	depend_on("sample_phys_addr_privilege");
	depend_on("probe_cpu_wide_privilege");
	depend_on("probe_namespaces_privilege");
	change_setting(SYSCTL("event_paranoid"), row->level);
	set_context("with no capability at perf_event_paranoid=%d", row->level);
	run_in_child(open_each_kind, &raw);
	effect_observed();
}

/* perf_event_max_stack bounds sample_max_stack, and stays as it is while callchains are in use. */
RULE(max_stack_can_be_lowered)
{
	struct event control = fault_event(PERF_SAMPLE_CALLCHAIN), event = control;
	int error;

	change_setting(SYSCTL("event_max_stack"), 2);
	control.attr.sample_max_stack = 2;
	event.attr.sample_max_stack = 3;
	expect_refusal(&control, &event, EOVERFLOW);
	event_open(&control);
	error = try_setting(SYSCTL("event_max_stack"), 3);
	expect(error == EBUSY, "changing it under an event: wanted EBUSY, got %s",
	       errno_name(error));
}

/* perf_event_max_sample_rate bounds a frequency, at the open and in IOC_PERIOD. */
RULE(sample_rate_bounds_frequency)
{
	struct event control = fault_event(0), event;
	uint64_t too_high = 1001;

	change_setting(SYSCTL("event_max_sample_rate"), too_high - 1);
	control.attr.freq = 1;
	control.attr.sample_freq = too_high - 1;
	event = control;
	event.attr.sample_freq = too_high;
	expect_refusal(&control, &event, EINVAL);
	event_open(&control);
	expect_ioctl(&control, PERIOD, &too_high, EINVAL);
}

static const char *file_of(const struct pmu *pmu, const char *name)
{
	static char path[sizeof(changed_setting->path)];

	snprintf(path, sizeof(path), "%s/%s", pmu->path, name);
	return path;
}

/* The time of the monotonic clock, in ms. */
static uint64_t now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000ULL + now.tv_nsec / 1000000;
}

static void await_rotation(const struct event *event)
{
	struct deadline deadline = deadline_start();
	uint32_t lock = event->page->lock;

	while (lock == __atomic_load_n(&event->page->lock, __ATOMIC_ACQUIRE)) {
		expect(!deadline_passed(&deadline), "no rotation in a second of work");
		spin();
	}
}

/* Events take turns no sooner than perf_event_mux_interval_ms says. */
EFFECT_RULE(turns_have_their_length)
{
	const char *path = file_of(variant->pmu, "perf_event_mux_interval_ms");
	struct event cycles = timed_cycles(variant->pmu), *last;
	static struct overcommit crowd;
	long long interval = 0;
	uint64_t length;
	long switches;

	/* Before 6.2, of the PMUs that share a context only the first has an interval. */
	if (!read_number(&interval, "%s", path) && !interval)
		skip_untested("the interval of %s is 0, which could not be set again",
			      variant->pmu->name);
	depend_on("count_turns_%s", variant->pmu->name);
	expect_equal("the errno for an interval of 0", EINVAL, try_setting(path, 0));
	expect_equal("the errno for one beyond an int", ERANGE, try_setting(path, BIT_ULL(32) + 1));
	change_setting(path, 1);
	change_setting(path, LONG_TURN_MS);
	overcommit_counters(&crowd, cycles);
	last = &crowd.events[crowd.size - 1];
	event_map(last, 1);
	/* The first turn may be cut short by a timer that was already set. */
	await_rotation(last);
	do {
		switches = switches_so_far();
		length = -now_ms();
		await_rotation(last);
		await_rotation(last);
		length += now_ms();
	} while (repeat_if(length < LONG_TURN_MS && switches_so_far() != switches,
			   "a context switch rewrote the page, as a rotation does"));
	expect(length >= LONG_TURN_MS, "two turns took under %d ms", LONG_TURN_MS);
	effect_observed();
}

/* By the PMU's rdpmc file, a task may use RDPMC never, while it maps an event, or always. */
RULE(rdpmc_can_be_forbidden)
{
	enum { NEVER, WHILE_MAPPED, ALWAYS };
	/* Each after each other. */
	static const int order[] = {
		NEVER, WHILE_MAPPED, ALWAYS, NEVER, ALWAYS, WHILE_MAPPED, NEVER, WHILE_MAPPED,
	};
	struct event event = timed_cycles(variant->pmu);

	if (!ARCH_IS_X86)
		skip_untested("the suite reads counters in user space only on x86");
	for (const int *allowed = order; allowed < order + ARRAY_SIZE(order); allowed++) {
		change_setting(file_of(variant->pmu, "rdpmc"), *allowed);
		event_start(&event);
		set_context("with %d in the rdpmc file", *allowed);
		expect_equal("cap_user_rdpmc", *allowed != NEVER, event.page->cap_user_rdpmc);
		expect(*allowed || !event.page->index, "the page names a counter");
		expect_equal("whether RDPMC works", *allowed != NEVER, rdpmc_works());
		event_unmap(&event);
		expect_equal("whether it works with no mapping", *allowed == ALWAYS, rdpmc_works());
		event_close(&event);
	}
}

TOPIC(NULL)
{
	cases_change_machine();
	add_row_cases("paranoid_levels", &level_decides_what_opens, levels, "settings_paranoid");
	add_case("sample_layout", &max_stack_can_be_lowered, "settings_max_stack");
	add_case("sampling", &sample_rate_bounds_frequency, "settings_max_sample_rate");
	add_core_pmu_cases("mux_interval", &turns_have_their_length, NULL, "settings_mux_interval");
	add_core_pmu_cases("user_rdpmc", &rdpmc_can_be_forbidden, NULL, "settings_rdpmc");
}
