// SPDX-License-Identifier: GPL-2.0
/* Fixes of what a task that may use RDPMC sees. */
#include "lib/perf/ring.h"
#include "lib/perf/user_page.h"
#include "lib/pmu/core_pmu.h"
#include "lib/sys/arch.h"
#include "lib/sys/other_users.h"
#include "lib/sys/work.h"

/* A counter that no event has is cleared before such a task is switched in. */
FIX(dirty_counter, {
	.hash = "5471eea5d3bf",
	.subject = "perf/x86: Reset the dirty counter to prevent the leak for an RDPMC task",
	.release = "5.14",
	.symptom = "RDPMC of an idle counter shows what an earlier event left in it.",
})
{
	const struct pmu *pmu = need_usable_core_pmu();
	struct event permit = cycles_event(pmu), event = permit;
	uint32_t index;
	uint64_t left;

	if (!ARCH_IS_X86)
		skip_untested("only x86 has RDPMC");
	need_counting(pmu);
	event_open_ring(&permit);
	if (!permit.page->cap_user_rdpmc)
		skip_untested("the rdpmc file of %s is 0", pmu->name);
	event.attr.pinned = 1;
	event_start(&event);
	spin();
	/* This skips if the pinned event got no counter. */
	event_read(&event);
	index = event.page->index;
	expect(index, "an event has a counter, and its page's index is 0");
	event_close(&event);
	/* Only a switch from another address space counts. */
	run_in_child(do_nothing, NULL);
	left = rdpmc(index - 1);
	/* The watchdog ran beside the event, and so has another counter. */
	if (left && programs_may_hold_events())
		skip_untested("others may use the counters of %s", pmu->name);
	expect_fixed(!left, "the counter of a closed event is not 0");
}
