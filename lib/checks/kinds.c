// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "lib/checks/kinds.h"
#include "lib/perf/hold.h"
#include "lib/pmu/core_pmu.h"
#include "lib/pmu/probes.h"
#include "lib/sys/work.h"

#define USUAL_TRAITS	(HARMLESS_CPU_WIDE | ON_ANY_CPU | CAUSED_BY_EXEC | STAYS_ON_CPU)
#define CLOCK_TRAITS	(USUAL_TRAITS | FOLLOWS_TIME)

/* A page of its own: QEMU takes an unaligned write to a watched page for a hit. */
static long watched[4096 / sizeof(long)] __attribute__((aligned(4096)));

static const struct kind {
	const char *name;
	uint32_t type;
	uint64_t config;
	work_t *work;
	enum trait traits;
} kinds[] = {
	{ "faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS, touch_once, USUAL_TRAITS },
	{ "switches", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES, sleep_once,
	  HARMLESS_CPU_WIDE | ON_ANY_CPU | STAYS_ON_CPU },
	{ "migrations", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_MIGRATIONS, visit_other_cpu,
	  HARMLESS_CPU_WIDE },
	{ "cpu_clock", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK, spin_once, CLOCK_TRAITS },
	{ "task_clock", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK, spin_once, CLOCK_TRAITS },
	{ "breakpoint", PERF_TYPE_BREAKPOINT, 0, write_word,
	  ON_ANY_CPU | STAYS_ON_CPU | IS_EXACT },
	{ "tracepoint", PERF_TYPE_TRACEPOINT, 0, take_new_name, USUAL_TRAITS | IS_EXACT },
	{ "cycles", PERF_TYPE_HARDWARE, 0, spin_once,
	  HARMLESS_CPU_WIDE | CAUSED_BY_EXEC | STAYS_ON_CPU | FOLLOWS_TIME },
};

static enum trait traits_of(const struct kind *kind)
{
	return kind->traits | (kind->type == PERF_TYPE_HARDWARE ? 0 : IS_SOFTWARE);
}

void add_kind_cases(const char *feature, const struct rule *rule, enum trait traits,
		    const char *prefix)
{
	for (const struct kind *kind = kinds; kind < kinds + ARRAY_SIZE(kinds); kind++) {
		if (traits & ~traits_of(kind))
			continue;
		if (kind->type == PERF_TYPE_HARDWARE)
			add_core_pmu_cases(feature, rule, kind, "%s_%s", prefix, kind->name);
		else
			add_case_for(feature, rule, NULL, kind, "%s_%s", prefix, kind->name);
	}
}

struct variant kind_named(const char *name)
{
	const struct kind *kind = kinds;

	while (strcmp(kind->name, name))
		kind++;
	return (struct variant){ .row = kind };
}

bool kind_has(const struct variant *variant, enum trait trait)
{
	return traits_of(variant->row) & trait;
}

struct event sampler_of(const struct variant *variant, uint64_t sample_type)
{
	const struct kind *kind = variant->row;
	struct event event;

	switch (kind->type) {
	case PERF_TYPE_HARDWARE:
		need_sampling(variant->pmu);
		return cycles_sampling_event(variant->pmu, sample_type);
	case PERF_TYPE_BREAKPOINT:
		return breakpoint_event(watched, sample_type);
	case PERF_TYPE_TRACEPOINT:
		return rename_event(sample_type);
	}
	event = kind->work == spin_once ? timer_event(sample_type) : fault_event(sample_type);
	event.attr.config = kind->config;
	/* The scheduler's events happen in the kernel. */
	event.attr.exclude_kernel = kind->work == spin_once || kind->work == touch_once;
	return event;
}

struct event counter_of(const struct variant *variant)
{
	struct event event;

	if (variant->pmu) {
		need_counting(variant->pmu);
		return cycles_event(variant->pmu);
	}
	event = sampler_of(variant, 0);
	event.attr.sample_period = 0;
	return event;
}

void cause(const struct variant *variant)
{
	((const struct kind *)variant->row)->work(watched);
}

static void cause_variant(void *variant)
{
	cause(variant);
}

void expect_rise(const struct variant *variant, const struct event *event, const char *when)
{
	if (count_rises(event, cause_variant, (void *)variant))
		return;
	if (variant->pmu)
		skip_if_counters_held(event);
	fail("%s: it does not count %s", event_describe(event), when);
}

void expect_sample_in(const struct variant *variant, struct event *ring, const char *when)
{
	if (record_arrives(ring, PERF_RECORD_SAMPLE, cause_variant, (void *)variant))
		return;
	if (variant->pmu)
		skip_if_counters_held(ring);
	fail("%s: no sample arrives %s", event_describe(ring), when);
}
