// SPDX-License-Identifier: GPL-2.0
/* Which hits of a tracepoint an event counts. */
#include <errno.h>

#include "lib/checks/smoke.h"
#include "lib/perf/hold.h"
#include "lib/perf/ring.h"
#include "lib/sys/arch.h"

/* A filter lets through the hits that it matches, for counts and samples alike. */
EFFECT_RULE(filter_selects_hits)
{
	static const char * const names[] = { "wanted", "other", "wanted_not", "wanted" };
	struct event event = rename_event(0);

	event_open_ring(&event);
	expect_ioctl(&event, SET_FILTER, "newcomm == \"wanted\" && common_pid != 0", 0);
	event_enable(&event);
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		rename_self(names[i]);
	expect_equal("the count", 2, event_count(&event));
	if (event.page->data_head > 2 * sample_size(0))
		symptom_of("fix_sample_padded_for_raw", "two samples of %zu bytes take %llu",
			   sample_size(0), (unsigned long long)event.page->data_head);
	expect_equal("the bytes of samples", 2 * sample_size(0), event.page->data_head);
	effect_observed();
}

static void rename_twice(void *unused __maybe_unused)
{
	rename_self("wanted");
	rename_self("other");
}

/* A child's copy of the event has its parent's filter. */
RULE(filter_is_inherited)
{
	struct event event = inherited(counting(rename_event(0)));

	depend_on("trace_filter");
	event_open(&event);
	expect_ioctl(&event, SET_FILTER, "newcomm == \"wanted\"", 0);
	forbid_context_swap();
	run_in_child(rename_twice, NULL);
	expect_equal("the count", 1, event_count(&event));
}

/* A filter needs known fields, a tracepoint, and an event that has none yet. */
RULE(bad_filter_is_refused)
{
	struct event event = rename_event(0);
	struct event software = software_event(PERF_COUNT_SW_DUMMY);

	event_open(&event);
	event_open(&software);
	expect_ioctl(&event, SET_FILTER, "no_such_field == 1", EINVAL);
	expect_ioctl(&event, SET_FILTER, NULL, EFAULT);
	expect_ioctl(&event, SET_FILTER, "common_pid != 0", 0);
	expect_ioctl(&event, SET_FILTER, "common_pid != 0", EEXIST);
	expect_ioctl(&software, SET_FILTER, "common_pid != 0", EINVAL);
}

/* A tracepoint has an address in the kernel, so an event that leaves that out counts no hit. */
RULE(hits_are_in_the_kernel)
{
	struct event control = rename_event(PERF_SAMPLE_IP | PERF_SAMPLE_RAW);
	struct event event = counting(control);
	struct record record;

	event.attr.exclude_kernel = 1;
	event_start(&control);
	event_open(&event);
	rename_self("renamed");
	expect_equal("the count", 1, event_count(&control));
	if (ARCH_IS_RISCV && event_count(&event))
		symptom_of("fix_tracepoint_registers", "a hit passes for user mode");
	expect_equal("the count with exclude_kernel", 0, event_count(&event));
	record = expect_record(&control, PERF_RECORD_SAMPLE);
	expect(record.sample.ip, "the sample has the IP 0");
	expect_equal("the sample's mode", PERF_RECORD_MISC_KERNEL,
		     record.header.misc & PERF_RECORD_MISC_CPUMODE_MASK);
}

TOPIC(NULL)
{
	add_case("tracepoint_filter", &filter_selects_hits, "trace_filter");
	add_case("tracepoint_filter", &filter_is_inherited, "trace_filter_inherited");
	add_case("tracepoint_filter", &bad_filter_is_refused, "trace_filter_refused");
	add_case("tracepoints", &hits_are_in_the_kernel, "trace_exclude_kernel");
}
