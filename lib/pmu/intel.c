// SPDX-License-Identifier: GPL-2.0
#include <string.h>
#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>
#endif

#include "lib/pmu/intel.h"
#include "lib/sys/textfile.h"

#define CPUID_ARCH_LBR			0x1c
#define HAS_BRANCH_TYPES		BIT_ULL(2)
#define CPUID_PERFMON_EXTENSIONS	0x23
#define HAS_COUNTER_SUBLEAF		BIT_ULL(1)
#define HAS_PEBS_SUBLEAF		BIT_ULL(4)

static const char * const core_names[] = {
	[CORE_HASWELL] = "Haswell",
	[CORE_ICE_LAKE] = "Ice Lake",
	[CORE_GOLDEN_COVE] = "Golden Cove",
	[CORE_GRACEMONT] = "Gracemont",
	[CORE_REDWOOD_COVE] = "Redwood Cove",
	[CORE_LION_COVE] = "Lion Cove",
};

static const struct model {
	const char *name;	/* as in caps/pmu_name */
	const char *pmu;
	enum intel_core core;
} models[] = {
	{ "haswell", "cpu", CORE_HASWELL },
	{ "icelake", "cpu", CORE_ICE_LAKE },
	{ "sapphire_rapids", "cpu", CORE_GOLDEN_COVE },
	{ "alderlake_hybrid", "cpu_core", CORE_GOLDEN_COVE },
	{ "alderlake_hybrid", "cpu_atom", CORE_GRACEMONT },
	{ "gracemont", "cpu", CORE_GRACEMONT },
	{ "meteorlake_hybrid", "cpu_core", CORE_REDWOOD_COVE },
	{ "lunarlake_hybrid", "cpu_core", CORE_LION_COVE },
	{ "arrowlake_hybrid", "cpu_core", CORE_LION_COVE },
};

const struct pmu *need_intel(void)
{
	const struct pmu *pmu = need_usable_core_pmu();

	if (core_driver() != DRIVER_INTEL)
		skip_for_cause("the core PMU is not Intel's");
	return pmu;
}

bool is_intel_core(const struct pmu *pmu, enum intel_core core)
{
	char name[64];

	if (read_text(name, sizeof(name), "%s/caps/pmu_name", pmu->path))
		return false;
	for (const struct model *model = models; model < models + ARRAY_SIZE(models); model++)
		if (!strcmp(model->name, name) && !strcmp(model->pmu, pmu->name))
			return model->core == core;
	return false;
}

const struct pmu *need_intel_core(enum intel_core core)
{
	need_intel();
	for_each_core_pmu(pmu)
		if (is_intel_core(pmu, core) && core_pmu_usable_cpu(pmu) >= 0)
			return pmu;
	skip_for_cause("this task may run on no %s core", core_names[core]);
}

const struct pmu *need_recent_intel_pmu(void)
{
	for_each_core_pmu(pmu)
		if (is_intel_core(pmu, CORE_REDWOOD_COVE) || is_intel_core(pmu, CORE_LION_COVE))
			return pmu;
	skip_for_cause("the machine has no Redwood Cove or Lion Cove core");
}

struct event adaptive_pebs_event(uint64_t sample_type)
{
	const struct pmu *pmu = need_intel();
	struct event event = exact_pebs_event(pmu, sample_type), vectors = with_xmm0(event);

	need_sampling(pmu);
	need_known(&event, &vectors, "XMM0, which adaptive PEBS would record,");
	return event;
}

bool has_adaptive_pebs(struct event precise)
{
	struct event vectors = with_xmm0(precise);
	bool has = core_driver() == DRIVER_INTEL && !event_open_errno(&vectors);

	expect_open_errno(&precise, 0);
	return has;
}

struct leaf {
	unsigned int eax, ebx, ecx, edx;
};

/* All 0 if the CPU has no such leaf. */
static struct leaf cpuid_leaf(unsigned int number __maybe_unused)
{
	struct leaf leaf = {};

#if defined(__x86_64__) || defined(__i386__)
	__get_cpuid_count(number, 0, &leaf.eax, &leaf.ebx, &leaf.ecx, &leaf.edx);
#endif
	return leaf;
}

bool has_architectural_pebs(void)
{
	return cpuid_leaf(CPUID_PERFMON_EXTENSIONS).eax & HAS_PEBS_SUBLEAF;
}

bool cpuid_lists_counters(void)
{
	return cpuid_leaf(CPUID_PERFMON_EXTENSIONS).eax & HAS_COUNTER_SUBLEAF;
}

bool lbrs_have_types(void)
{
	return cpuid_leaf(CPUID_ARCH_LBR).ecx & HAS_BRANCH_TYPES;
}
