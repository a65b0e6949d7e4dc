// SPDX-License-Identifier: GPL-2.0
/* Hardware counts, held against a loop of known length and against each other. */
#include <errno.h>
#include <inttypes.h>

#include "lib/checks/smoke.h"
#include "lib/pmu/core_pmu.h"
#include "lib/pmu/counters.h"
#include "lib/pmu/pmu_format.h"
#include "lib/pmu/quirks.h"
#include "lib/sys/kernel.h"
#include "lib/sys/known_code.h"
#include "lib/sys/work.h"

#define ROUNDS		1200
/* A control that counts this much is no fluke. */
#define ENOUGH		100
#define CONTROL_ROUNDS	20

static struct event pinned_event(const struct pmu *pmu, uint64_t config)
{
	struct event event = cycles_event(pmu);

	need_counting(pmu);
	if (under_hypervisor())
		set_context("hypervisor present");
	event.attr.pinned = 1;
	event.attr.config = config;
	return event;
}

static const struct known_count {
	const char *name;	/* as x86 lists it */
	uint64_t config, in_each_round;
} known_counts[] = {
	{ "instructions", PERF_COUNT_HW_INSTRUCTIONS, INSTRUCTIONS_PER_ROUND },
	{ "branch-instructions", PERF_COUNT_HW_BRANCH_INSTRUCTIONS, 1 },
};

/* A loop counts as what it is made of. The calls around it add far less than half as much. */
EFFECT_RULE(loop_is_counted)
{
	const struct known_count *row = variant->row;
	struct event event = pinned_event(variant->pmu, row->config);
	uint64_t known = ROUNDS * row->in_each_round;

	count_down(1);
	depend_on("hybrid_%s_%s", row->name, variant->pmu->name);
	if (event_open_errno(&event) && !pmu_has_event(variant->pmu, row->name))
		skip_untested("%s lists no %s event", variant->pmu->name, row->name);
	if (!event.attr.exclude_kernel)
		skip_untested("%s cannot leave out the kernel", variant->pmu->name);
	event_open(&event);
	event_disable(&event);
	event_enable(&event);
	count_down(ROUNDS);
	/* Not event_disable(), which a trace would make far longer. */
	ioctl(event.fd, PERF_EVENT_IOC_DISABLE, 0);
	expect_between(row->name, known, known + known / 2, event_count(&event));
	effect_observed();
}

static const struct generic_event {
	const char *name;
	uint64_t config;
} generic_events[] = {
	{ "cache-references", PERF_COUNT_HW_CACHE_REFERENCES },
	{ "cache-misses", PERF_COUNT_HW_CACHE_MISSES },
	{ "branch-misses", PERF_COUNT_HW_BRANCH_MISSES },
	{ "bus-cycles", PERF_COUNT_HW_BUS_CYCLES },
	{ "stalled-cycles-frontend", PERF_COUNT_HW_STALLED_CYCLES_FRONTEND },
	{ "stalled-cycles-backend", PERF_COUNT_HW_STALLED_CYCLES_BACKEND },
	{ "ref-cycles", PERF_COUNT_HW_REF_CPU_CYCLES },
};

static void work(void *unused __maybe_unused)
{
	touch_page();
	spin();
}

/* A generic event that sysfs lists opens, and counts if the encoding that sysfs gives does. */
RULE(generic_event_counts_as_listed)
{
	const struct generic_event *row = variant->row;
	struct event event = pinned_event(variant->pmu, row->config);
	struct event control = as_raw(counting(event), variant->pmu, 0);

	if (!pmu_has_event(variant->pmu, row->name))
		skip_untested("%s lists no %s event", variant->pmu->name, row->name);
	if (row->config == PERF_COUNT_HW_REF_CPU_CYCLES)
		skip_if_quirk(ASK_FIXED_EVENT, event_open_errno(&event));
	expect_open_errno(&event, 0);
	expect_no_problem(pmu_encode_event(variant->pmu, row->name, &control));
	/* Both see the same work, since only its first round may miss the caches. */
	event = counting(event);
	event_open(&event);
	event_open(&control);
	/* Reference cycles may have only one counter. */
	if (is_in_error(&control)) {
		event_disable(&event);
		event_enable(&control);
	}
	for (int i = 0; i < CONTROL_ROUNDS && event_count(&control) < ENOUGH; i++)
		work(NULL);
	if (event_count(&control) < ENOUGH)
		return caveat("the work causes too few of them to tell whether it counts");
	event_close(&control);
	event_enable(&event);
	expect(event_count(&event) || count_rises(&event, work, NULL),
	       "%s: it opens, but its count never rises", event_describe(&event));
}

static const struct subset {
	struct generic_event part, whole;
	unsigned int slack;	/* the caches count theirs apart from the instructions, and late */
} subsets[] = {
	{ { "cache-misses", PERF_COUNT_HW_CACHE_MISSES },
	  { "cache-references", PERF_COUNT_HW_CACHE_REFERENCES }, 2 },
	{ { "branch-misses", PERF_COUNT_HW_BRANCH_MISSES },
	  { "branch-instructions", PERF_COUNT_HW_BRANCH_INSTRUCTIONS }, 1 },
};

/* A busy loop has no more misses than tries. */
RULE(misses_are_among_tries)
{
	const struct subset *row = variant->row;
	struct event whole = pinned_event(variant->pmu, row->whole.config);
	struct event part = pinned_event(variant->pmu, row->part.config);
	uint64_t misses, tries;
	struct event member, alone = whole;

	if (!pmu_has_event(variant->pmu, row->whole.name) ||
	    !pmu_has_event(variant->pmu, row->part.name))
		skip_untested("%s does not list both events", variant->pmu->name);
	event_open(&whole);
	member = as_sibling(part, &whole);
	member.attr.pinned = 0;
	event_open(&part);
	/* POWER9 has branches and their misses on the same one counter. */
	if (event_open_errno(&member) == EINVAL && open_largest_group(&alone) == 1)
		skip_untested("only one counter of %s takes %s", variant->pmu->name,
			      row->whole.name);
	expect_open_errno(&member, 0);
	event_enable(&whole);
	event_enable(&part);
	for (int i = 0; i < CONTROL_ROUNDS; i++)
		work(NULL);
	misses = event_count(&part);
	tries = event_count(&whole);
	/* A hypervisor may let only one of the two count. */
	expect(tries < ENOUGH || misses <= row->slack * tries,
	       "%" PRIu64 " %s, but only %" PRIu64 " %s", misses, row->part.name, tries,
	       row->whole.name);
}

/* With exclude_host, an event counts nothing of a task that runs no guest. */
EFFECT_RULE(host_can_be_excluded)
{
	struct event control = pinned_event(variant->pmu, PERF_COUNT_HW_CPU_CYCLES);
	struct event event = counting(control);

	/* AMD's counters ignore the bit while virtualization is off. */
	if (core_driver() != DRIVER_INTEL)
		skip_untested("only Intel's driver is known to act on exclude_host with no guest");
	event.attr.exclude_host = 1;
	event_open(&event);
	expect_counts(control, work, NULL);
	expect_equal("the count with exclude_host", 0, event_count(&event));
	effect_observed();
}

TOPIC(NULL)
{
	for (size_t i = 0; i < ARRAY_SIZE(known_counts); i++)
		add_core_pmu_cases("hardware_counts", &loop_is_counted, &known_counts[i],
				   "count_known_%s", known_counts[i].name);
	for (size_t i = 0; i < ARRAY_SIZE(generic_events); i++)
		add_core_pmu_cases("hardware_counts", &generic_event_counts_as_listed,
				   &generic_events[i], "count_%s", generic_events[i].name);
	for (size_t i = 0; i < ARRAY_SIZE(subsets); i++)
		add_core_pmu_cases("hardware_counts", &misses_are_among_tries, &subsets[i],
				   "count_share_of_%s", subsets[i].part.name);
	add_core_pmu_cases("exclude_host", &host_can_be_excluded, NULL, "count_exclude_host");
}
