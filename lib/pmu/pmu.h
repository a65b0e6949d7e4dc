/* SPDX-License-Identifier: GPL-2.0 */
/* The PMUs that sysfs lists. */
#ifndef PERF_PROBE_PMU_H
#define PERF_PROBE_PMU_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Another run may load and unload the test module at any time, so lists leave its PMUs out. */
#define TEST_PMU_PREFIX		"probe_"

struct pmu {
	char *name;
	char *path;
	uint32_t type;
	bool has_type;		/* false if the type file is missing or malformed */
	bool is_core;
};

enum core_driver {
	DRIVER_NONE,
	DRIVER_INTEL,
	DRIVER_AMD,
	DRIVER_OTHER_X86,
	DRIVER_ARM,
	DRIVER_OTHER,
};

/* "/sys", unless PERF_PROBE_SYSFS names a stand-in for the suite's own tests. */
const char *sysfs_root(void);

/* Sorted by name, and read once. */
const struct pmu *pmu_list(size_t *count);
/* Reads sysfs anew, test PMUs included. NULL if there is no such PMU or it has no type. */
const struct pmu *pmu_find(const char *name);
/* Among the listed ones; NULL if none has it. */
const struct pmu *pmu_of_type(uint32_t type);
/* Every name, with numbered siblings folded into one. */
void pmu_summarise(char *text, size_t size);

/* The PMU after this one, or the first after NULL. */
const struct pmu *next_pmu(const struct pmu *previous);
const struct pmu *next_core_pmu(const struct pmu *previous);

#define for_each_pmu(each) \
	for (const struct pmu *(each) = next_pmu(NULL); (each); (each) = next_pmu(each))
#define for_each_core_pmu(each) \
	for (const struct pmu *(each) = next_core_pmu(NULL); (each); (each) = next_core_pmu(each))

size_t nr_core_pmus(void);
enum core_driver core_driver(void);
const char *core_driver_name(void);

#endif
