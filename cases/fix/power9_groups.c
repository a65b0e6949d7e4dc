// SPDX-License-Identifier: GPL-2.0
/* Fixes of which raw events POWER9's driver lets run together. */
#include <errno.h>
#include <string.h>
#include <sys/auxv.h>

#include "lib/checks/smoke.h"
#include "lib/pmu/core_pmu.h"
#include "lib/pmu/counters.h"

/* The fields of a raw event, as arch/powerpc/perf/power9-pmu.c draws them. */
#define CACHE_SELECT(value)		((uint64_t)(value) << 20)
#define THRESHOLD_SELECT(value)		((uint64_t)(value) << 29)
#define THRESHOLD_CONTROL(value)	((uint64_t)(value) << 32)
#define THRESHOLD(exponent, mantissa)	((uint64_t)((exponent) << 7 | (mantissa)) << 40)
#define EVENT_BASED_BRANCH		BIT_ULL(63)

/* The first digit of each is the one counter that takes it. */
#define PM_CYC			0x1001e
#define PM_DATA_FROM_L2		0x1c042
#define PM_BR_2PATH		0x20036
#define PM_INST_DISP		0x200f2
#define PM_LD_MISS_L1		0x3e054
#define PM_MRK_INST_CMPL	0x401e0
#define PM_RUN_INST_CMPL_ALT	0x400fa
#define PM_RUN_INST_CMPL	0x500fa
#define PM_RUN_CYC		0x600f4

static bool platform_is_power9(unsigned long which)
{
	const char *name = (const char *)getauxval(which);

	return name && !strcmp(name, "power9");
}

static struct event power9_event(uint64_t config)
{
	const struct pmu *pmu;

	/* The two differ where a CPU poses as an older one. */
	if (!platform_is_power9(AT_PLATFORM) || !platform_is_power9(AT_BASE_PLATFORM))
		skip_untested("the fix is in POWER9's driver");
	pmu = need_usable_core_pmu();
	return as_raw(cycles_event(pmu), pmu, config);
}

/* Each of the two opens by itself. */
static int group_errno(uint64_t first, uint64_t second)
{
	struct event leader = power9_event(first), member = power9_event(second);

	set_context("with the events %#llx and %#llx", (unsigned long long)first,
		    (unsigned long long)second);
	expect_open_errno(&member, 0);
	event_open(&leader);
	member = as_sibling(member, &leader);
	return event_open_errno(&member);
}

/* An event that has a code for another counter too fits in a group with itself. */
FIX(power9_alternatives, {
	.hash = "0dcad700bb27",
	.subject = "powerpc/perf: Fix power9 event alternatives",
	.repairs = {
		"91e0bd1e6251 powerpc/perf: Add PM_LD_MISS_L1 and PM_BR_2PATH to power9 event list",
	},
	.release = "5.18",
	.symptom = "POWER9's PM_LD_MISS_L1 and PM_BR_2PATH do not move to their other counter.",
})
{
	static const uint64_t events[] = { PM_LD_MISS_L1, PM_BR_2PATH };

	expect_equal("the member's errno", 0, group_errno(PM_INST_DISP, PM_INST_DISP));
	for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
		int error = group_errno(events[i], events[i]);

		expect_fixed_answer(error != EINVAL, "the second gives EINVAL");
		expect_equal("the member's errno", 0, error);
	}
}

/* The two fixed counters have no cache selector, so they go with any. */
FIX(power9_fixed_counters, {
	.hash = "3b6c3adbb2fa",
	.subject = "powerpc/perf: Exclude pmc5/6 from the irrelevant PMU group constraints",
	.release = "5.10",
	.symptom = "POWER9's counters 5 and 6 cannot run beside an event with a cache selector.",
})
{
	static const uint64_t events[] = { PM_RUN_INST_CMPL, PM_RUN_CYC };

	for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
		int error;

		expect_equal("the member's errno", 0, group_errno(PM_DATA_FROM_L2, events[i]));
		error = group_errno(PM_DATA_FROM_L2 | CACHE_SELECT(2), events[i]);
		expect_fixed_answer(error != EINVAL, "the second gives EINVAL");
		expect_equal("the member's errno", 0, error);
	}
}

/* A threshold with an exponent needs one of its mantissa's two highest bits. */
FIX(power9_threshold, {
	.hash = "ab0cc6bbf0c8",
	.subject = "powerpc/perf: Fix the threshold compare group constraint for power9",
	.repairs = { "78a16d9fc120 powerpc/perf: Avoid FAB_*_MATCH checks for power9" },
	.release = "5.19",
	.symptom = "A POWER9 event with an invalid threshold opens, and fits in any group.",
})
{
	uint64_t config = PM_MRK_INST_CMPL | THRESHOLD_SELECT(1) | THRESHOLD_CONTROL(0x35);
	struct event control = power9_event(config | THRESHOLD(1, 0x27));
	struct event event = power9_event(config | THRESHOLD(1, 0x07));

	expect_open_errno(&control, 0);
	expect_fixed_answer(event_open_errno(&event), "an event with an invalid threshold opened");
	expect_open_errno(&event, EINVAL);
}

static bool gets_counter(uint64_t config)
{
	struct event event = counting(power9_event(config));
	bool runs;

	event.attr.pinned = 1;
	event.attr.exclusive = 1;
	event_open(&event);
	runs = !is_in_error(&event);
	event_close(&event);
	return runs;
}

/* An event with event-based branches gives the task the PMU, so it runs beside no other kind. */
FIX(power9_ebb_alone, {
	.hash = "10f8f96179ec",
	.subject = "powerpc/perf: Fix PMU constraint check for EBB events",
	.repairs = { "4df489991182 powerpc/perf: Add power8 EBB support" },
	.release = "5.13",
	.symptom = "On POWER, a task's EBB event runs beside a CPU's ordinary one.",
	.harm = HARM_CORRUPTS,
})
{
	struct event wide = counting(cpu_wide(power9_event(PM_RUN_INST_CMPL_ALT)));

	if (!gets_counter(PM_CYC | EVENT_BASED_BRANCH))
		skip_untested("another event keeps an EBB event off this CPU");
	wide.attr.pinned = 1;
	event_open(&wide);
	if (is_in_error(&wide) || !gets_counter(PM_CYC))
		skip_untested("no exclusive event runs beside a CPU's, which hides the bug");
	expect_fixed(!gets_counter(PM_CYC | EVENT_BASED_BRANCH),
		     "an EBB event runs beside an ordinary one");
}
