// SPDX-License-Identifier: GPL-2.0
/* Fixes of which periods are refused. No event here is ever enabled. */
#include <errno.h>

#include "lib/pmu/intel.h"
#include "lib/pmu/pmu_format.h"

static int period_errno(const struct event *event, uint64_t period)
{
	int error = event_ioctl(event, PERF_EVENT_IOC_PERIOD, (uintptr_t)&period);

	skip_if_policy_forbids(error);
	return error;
}

/* IOC_PERIOD refuses a period that is negative to the drivers, as the open does. */
FIX(period_top_bit, {
	.hash = "913a90bc5a3a",
	.subject = "perf/ioctl: Add check for the sample_period value",
	.repairs = { "0819b2e30ccb perf: Limit perf_event_attr::sample_period to 63 bits" },
	.release = "5.2",
	.symptom = "IOC_PERIOD takes a period of 2^63 or more, which can hang a POWER machine.",
	.breaks = "law_limits",
})
{
	struct event event = fault_event(0);

	event_open(&event);
	expect_equal("the errno for a period of 2^63 - 1", 0, period_errno(&event, INT64_MAX));
	expect_fixed_answer(period_errno(&event, BIT_ULL(63)), "IOC_PERIOD takes 2^63");
	expect_equal("the errno for a period of 2^63", EINVAL, period_errno(&event, BIT_ULL(63)));
}

/* At a period of 1, Intel's driver hands this event to BTS. */
static struct event branches_event(const struct pmu *pmu)
{
	struct event event = cycles_sampling_event(pmu, 0);

	if (!pmu_has_event(pmu, "branch-instructions"))
		skip_untested("%s lists no branch-instructions event", pmu->name);
	event.attr.config = PERF_COUNT_HW_BRANCH_INSTRUCTIONS;
	return event;
}

/* An event that was not opened for BTS cannot be given the period that stands for it. */
FIX(bts_period, {
	.hash = "81ec3f3c4c4d",
	.subject = "perf/x86: Add check_period PMU callback",
	.release = "5.0",
	.symptom =
		"IOC_PERIOD can turn Intel's branches event into one for BTS, which then crashes.",
})
{
	const struct pmu *pmu = need_intel();
	struct event cycles = cycles_sampling_event(pmu, 0), branches = branches_event(pmu);

	event_open(&cycles);
	if (period_errno(&cycles, 1) == EINVAL && !period_errno(&cycles, HARDWARE_PERIOD))
		skip_untested("this core's shortest period is longer, for cycles too");
	event_open(&branches);
	expect_equal("the errno for a period of 2", 0, period_errno(&branches, 2));
	expect_fixed_answer(period_errno(&branches, 1), "IOC_PERIOD gives branches a period of 1");
	expect_equal("the errno for a period of 1", EINVAL, period_errno(&branches, 1));
}

/* BTS cannot trace the kernel, by whichever name the event is opened. */
FIX(raw_bts, {
	.hash = "67266c1080ad",
	.subject = "perf/x86/intel: Add generic branch tracing check to intel_pmu_has_bts()",
	.release = "4.20",
	.symptom = "Intel's raw branches event at a period of 1 escapes the checks for BTS.",
})
{
	const struct pmu *pmu = need_intel();
	struct event control = as_raw(branches_event(pmu), pmu, BRANCHES_RETIRED), event;
	struct event cycles = cycles_sampling_event(pmu, 0);

	expect_open_errno(&cycles, 0);
	cycles.attr.sample_period = 1;
	if (event_open_errno(&cycles) == EINVAL)
		skip_untested("this core's shortest period is longer, for cycles too");
	control.attr.exclude_kernel = 0;
	event = control;
	event.attr.sample_period = 1;
	expect_fixed_answer(event_open_errno(&event),
			    "the kernel's raw branches open at a period of 1");
	expect_refusal(&control, &event, EOPNOTSUPP);
}
