/* SPDX-License-Identifier: GPL-2.0 */
/* Events on the CPUs' own PMUs, and the controls that a case about them stands on. */
#ifndef PERF_PROBE_CORE_PMU_H
#define PERF_PROBE_CORE_PMU_H

#include "lib/sys/cpus.h"
#include "lib/perf/event.h"
#include "lib/pmu/pmu.h"

/* An ordinary period: above every driver's minimum, and a multiple of what they round to. */
#define HARDWARE_PERIOD		0x80000
/* For an event that must be a sampling one, and never overflow. */
#define ENDLESS_PERIOD	BIT_ULL(40)

/* Adds NAME_PMU for each core PMU; with none, NAME alone, which skips. */
void __printf(4, 5) add_core_pmu_cases(const char *feature, const struct rule *rule,
				       const void *row, const char *name, ...);
void need_sysfs(void);
const struct pmu *need_pmu(const char *name);
void need_core_pmu(void);
/* Fails the case unless sysfs gives the PMU's type. */
void expect_pmu_type(const struct pmu *pmu);

/* The online CPUs that the PMU serves. Fails the case if its cpus file is malformed. */
struct cpus core_pmu_cpus(const struct pmu *pmu);
/* One of them that this task may run on, or -1. */
int core_pmu_usable_cpu(const struct pmu *pmu);
/* The first core PMU that has such a CPU, or a skip. */
const struct pmu *need_usable_core_pmu(void);
/* The name of a core PMU that has such a CPU, on a machine with several; else NULL. */
const char *name_if_hybrid(const struct pmu *pmu);
/* Goes to that CPU and returns it, or skips. */
int move_to_core_pmu(const struct pmu *pmu);

/*
 * Is this event supported? No one set of exclude flags suits every PMU, so this
 * leaves in the event the first that opens. Gives 0, or the errno for user mode.
 */
int find_exclude_flags(struct event *event);
/* The same event with a PMU's type in bits 63-32 of config. */
struct event with_extended_type(struct event event, uint32_t type);

/*
 * Cycles with no extended type, bound to one of the PMU's CPUs, which reaches it on
 * every kernel. These move the task to that CPU, and end the case if it does not open.
 */
struct event cycles_event(const struct pmu *pmu);
struct event cycles_sampling_event(const struct pmu *pmu, uint64_t sample_type);

/* Turns the event into one of the PMU's own type. */
struct event as_raw(struct event event, const struct pmu *pmu, uint64_t config);
/* Turns the event into the PMU's listed cycles event, under its own type. Skips if it has none. */
struct event as_native_cycles(struct event event, const struct pmu *pmu);
/* For cycles that will have no CPU to go by: plain ones may then reach another PMU. */
struct event kept_on_pmu(struct event cycles, const struct pmu *pmu);

/*
 * The controls, each tried once in a program. If one fails, so does hybrid_count_PMU
 * or precise_sample_0_PMU, and other cases skip and name that one.
 */
void need_counting(const struct pmu *pmu);
void need_sampling(const struct pmu *pmu);

#endif
