// SPDX-License-Identifier: GPL-2.0
/* A precise sample names the instruction that caused the event, however late the interrupt is. */
#include <inttypes.h>

#include "lib/perf/ring.h"
#include "lib/pmu/branch_stack.h"
#include "lib/pmu/intel.h"
#include "lib/pmu/pmu_format.h"
#include "lib/sys/known_code.h"

#define NR_SAMPLES	8
/* Odd, so that the samples do not all fall on one branch. */
#define PERIOD		20011

/* Before adaptive PEBS, each generation has its own list of the events that can be precise. */
static struct event exact_event(const struct pmu *pmu, int level, uint64_t sample_type)
{
	struct event event = precise_event(pmu, level, sample_type);

	need_known_branches();
	if (!has_adaptive_pebs(event))
		skip_untested("%s has no adaptive PEBS", pmu->name);
	need_sampling(pmu);
	depend_on("precise_sample_%d_%s", level, pmu->name);
	event.attr.sample_period = PERIOD;
	return event;
}

/* Every sample of branch instructions is at a branch. */
RULE(sample_is_at_its_instruction)
{
	struct event event = exact_event(variant->pmu, *(const int *)variant->row, PERF_SAMPLE_IP);

	event.attr.config = PERF_COUNT_HW_BRANCH_INSTRUCTIONS;
	event_start(&event);
	for (int i = 0; i < NR_SAMPLES; i++) {
		struct record record = expect_sample_in_known_loop(&event, NULL);

		expect(site_at(record.sample.ip) < NR_SITES,
		       "%s: a sample is at %#" PRIx64 ", which is no branch",
		       event_describe(&event), record.sample.ip);
	}
}

/* A sample of a store has the address that was written. */
RULE(store_has_its_address)
{
	struct event event = exact_event(variant->pmu, 2, PERF_SAMPLE_IP | PERF_SAMPLE_ADDR);
	struct record record;
	long word;

	if (!pmu_has_event(variant->pmu, "mem-stores"))
		skip_untested("%s lists no mem-stores event", variant->pmu->name);
	event = as_raw(event, variant->pmu, 0);
	expect_no_problem(pmu_encode_event(variant->pmu, "mem-stores", &event));
	event_start(&event);
	do {
		record = expect_sample_in_known_loop(&event, &word);
	} while (repeat_if(record.sample.ip != address_of_store(),
			   "a sample was of a call's store"));
	expect_equal("ADDR", (uintptr_t)&word, record.sample.addr);
}

TOPIC(NULL)
{
	static const int requested = 2, required = 3;

	add_core_pmu_cases("precise_ip_2", &sample_is_at_its_instruction, &requested,
			   "precise_address_2");
	add_core_pmu_cases("precise_ip_3", &sample_is_at_its_instruction, &required,
			   "precise_address_3");
	add_core_pmu_cases("precise_ip_2", &store_has_its_address, NULL, "precise_store_address");
}
