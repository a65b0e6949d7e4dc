// SPDX-License-Identifier: GPL-2.0
/* The laws that only a tracer can be held to. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "lib/perf/aux_area.h"
#include "lib/perf/locked_memory.h"
#include "lib/perf/ring.h"
#include "lib/pmu/test_pmu.h"
#include "lib/sys/privilege.h"
#include "lib/sys/work.h"

/* Each is complete, so that it takes nothing from the next. */
static const char * const items[] = {
	"start 0x7000", "filter 0x7000/48", "filter 1/1@/proc/self/exe", "stop 1@/proc/self/exe",
	"filter 1/1@/no/such/file", "filter 1/1@/", "filter 0x7000/0",
};

static int errno_for(const struct event *event, const char *filter)
{
	return event_ioctl(event, PERF_EVENT_IOC_SET_FILTER, (uintptr_t)filter);
}

/* A list is refused as its first bad item is. A good one reaches the driver, which takes one. */
RULE(list_is_judged_by_its_items)
{
	struct event event = tracer_event(PROBE_IDLES);
	char list[128];

	depend_on("aux_filter_refused");
	event_open(&event);
	for (size_t i = 0; i < ARRAY_SIZE(items); i++) {
		for (size_t j = 0; j < ARRAY_SIZE(items); j++) {
			int error = errno_for(&event, items[i]) ?: errno_for(&event, items[j]);

			snprintf(list, sizeof(list), "%s,%s", items[i], items[j]);
			set_context("with the filter '%s'", list);
			if (error && !strchr(items[i], '@') && strchr(items[j], '@') &&
			    errno_for(&event, list) == EOPNOTSUPP)
				symptom_of("fix_filter_after_kernel", "its file is not looked up");
			expect_ioctl(&event, SET_FILTER, list, error ?: EOPNOTSUPP);
		}
	}
}

/* An exclusive tracer excludes only its own kind, whichever comes first. */
RULE(lone_tracer_stands_other_events)
{
	struct event lone = on_lone_tracer(tracer_event(PROBE_IDLES));
	struct event others[] = { fault_event(0), tracer_event(PROBE_IDLES) };

	for (size_t i = 0; i < ARRAY_SIZE(others); i++) {
		event_open(&others[i]);
		event_open(&lone);
		expect_open_errno(&others[i], 0);
		event_close(&lone);
	}
}

/* A sample that wants a trace has an empty one while its tracer has no ring, or no AUX area. */
RULE(sample_does_without_trace)
{
	struct event tracer = tracer_event(PROBE_IDLES);
	struct event sampler = as_sibling(fault_event(PERF_SAMPLE_AUX), &tracer);

	need_sample_type(PERF_SAMPLE_AUX);
	sampler.tail.aux_sample_size = sizeof(uint64_t);
	event_open(&tracer);
	event_open_ring(&sampler);
	event_enable(&tracer);
	for (int has_ring = 0; has_ring <= 1; has_ring++) {
		if (has_ring)
			event_map(&tracer, 1);
		ring_discard(&sampler);
		touch_page();
		expect_equal("the size of AUX", 0,
			     expect_record(&sampler, PERF_RECORD_SAMPLE).sample.aux.count);
	}
}

/* An AUX area is charged as a ring is, and given back. */
RULE(area_is_charged)
{
	struct event tracer = tracer_event(PROBE_IDLES);
	size_t allowance = need_small_allowance(), size = USUAL_AUX_SIZE;
	long long before;
	void *area;

	while (size <= allowance)
		size *= 2;
	charge_rings_to_spare_user();
	event_open(&tracer);
	event_map(&tracer, 1);
	before = pinned_kb();
	area = (void *)event_map_aux_of(&tracer, size, PROT_READ | PROT_WRITE);
	expect_between("VmPin in kB", (size - allowance) / 1024, size / 1024, pinned_kb() - before);
	munmap(area, size);
	expect_equal("VmPin after munmap()", before, pinned_kb());
}

TOPIC(&test_module)
{
	add_case("law_limits", &lone_tracer_stands_other_events, "law_lone_tracer");
	add_case("law_limits", &sample_does_without_trace, "law_aux_sample_unmapped");
	add_case("law_limits", &area_is_charged, "law_aux_locked_memory");
	add_case("law_limits", &list_is_judged_by_its_items, "law_filter_lists");
}
