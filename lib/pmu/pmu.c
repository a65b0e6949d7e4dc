// SPDX-License-Identifier: GPL-2.0
#include <dirent.h>
#include <err.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>
#endif

#include "lib/pmu/pmu.h"
#include "lib/sys/textfile.h"

#define DEVICES		"%s/bus/event_source/devices"

const char *sysfs_root(void)
{
	return getenv("PERF_PROBE_SYSFS") ?: "/sys";
}

static void load(struct pmu *pmu, const char *name)
{
	char cpus[PATH_MAX];
	long long type = -1;

	pmu->name = strdup(name);
	if (!pmu->name || asprintf(&pmu->path, DEVICES "/%s", sysfs_root(), name) < 0)
		err(1, "reading PMU %s", name);
	read_number(&type, "%s/type", pmu->path);
	pmu->has_type = type >= 0 && type <= UINT32_MAX;
	pmu->type = pmu->has_type ? type : UINT32_MAX;

	/* perf's own rule. */
	snprintf(cpus, sizeof(cpus), "%s/cpus", pmu->path);
	pmu->is_core = pmu->has_type &&
		       (!strcmp(name, "cpu") || !strcmp(name, "cpum_cf") || !access(cpus, F_OK));
}

static int is_listed(const struct dirent *entry)
{
	return entry->d_name[0] != '.' &&
	       strncmp(entry->d_name, TEST_PMU_PREFIX, strlen(TEST_PMU_PREFIX));
}

const struct pmu *pmu_list(size_t *count)
{
	static struct pmu *pmus;
	static int nr_pmus;

	if (!pmus) {
		struct dirent **entries = NULL;
		char path[PATH_MAX];

		snprintf(path, sizeof(path), DEVICES, sysfs_root());
		nr_pmus = scandir(path, &entries, is_listed, alphasort);
		if (nr_pmus < 0)
			nr_pmus = 0;
		pmus = calloc(nr_pmus + 1, sizeof(*pmus));
		if (!pmus)
			err(1, "reading %s", path);
		for (int i = 0; i < nr_pmus; i++) {
			load(&pmus[i], entries[i]->d_name);
			free(entries[i]);
		}
		free(entries);
	}
	*count = nr_pmus;
	return pmus;
}

const struct pmu *pmu_find(const char *name)
{
	struct pmu *pmu = malloc(sizeof(*pmu));

	if (!pmu)
		err(1, "reading PMU %s", name);
	load(pmu, name);
	if (pmu->has_type)
		return pmu;
	free(pmu->name);
	free(pmu->path);
	free(pmu);
	return NULL;
}

/* The length of "uncore_cha_" in "uncore_cha_12"; 0 if the name is not numbered. */
static size_t stem_length(const char *name)
{
	const char *number = strrchr(name, '_');

	if (!number || !number[1] || number[1 + strspn(number + 1, "0123456789")])
		return 0;
	return number + 1 - name;
}

static bool are_siblings(const struct pmu *a, const struct pmu *b)
{
	size_t stem = stem_length(a->name);

	return stem && stem == stem_length(b->name) && !strncmp(a->name, b->name, stem);
}

void pmu_summarise(char *text, size_t size)
{
	size_t count, used = 0;
	const struct pmu *pmus = pmu_list(&count);

	snprintf(text, size, "none");
	for (size_t i = 0; i < count && used < size; i++) {
		bool folded = i + 1 < count && are_siblings(&pmus[i], &pmus[i + 1]);

		if (i && are_siblings(&pmus[i - 1], &pmus[i]))
			continue;
		used += snprintf(text + used, size - used, "%s%.*s%s", i ? " " : "",
				 folded ? (int)stem_length(pmus[i].name) : NAME_MAX, pmus[i].name,
				 folded ? "*" : "");
	}
}

const struct pmu *next_pmu(const struct pmu *previous)
{
	size_t count;
	const struct pmu *pmus = pmu_list(&count), *pmu = previous ? previous + 1 : pmus;

	return pmu < pmus + count ? pmu : NULL;
}

const struct pmu *next_core_pmu(const struct pmu *pmu)
{
	do {
		pmu = next_pmu(pmu);
	} while (pmu && !pmu->is_core);
	return pmu;
}

const struct pmu *pmu_of_type(uint32_t type)
{
	for_each_pmu(pmu)
		if (pmu->has_type && pmu->type == type)
			return pmu;
	return NULL;
}

size_t nr_core_pmus(void)
{
	size_t count = 0;

	for_each_core_pmu(pmu)
		count++;
	return count;
}

static enum core_driver driver_of_this_cpu(void)
{
#if defined(__x86_64__) || defined(__i386__)
	unsigned int highest, vendor[3] = {};

	__get_cpuid(0, &highest, &vendor[0], &vendor[2], &vendor[1]);
	if (!memcmp(vendor, "GenuineIntel", sizeof(vendor)))
		return DRIVER_INTEL;
	if (!memcmp(vendor, "AuthenticAMD", sizeof(vendor)) ||
	    !memcmp(vendor, "HygonGenuine", sizeof(vendor)))
		return DRIVER_AMD;
	return DRIVER_OTHER_X86;
#elif defined(__aarch64__) || defined(__arm__)
	return DRIVER_ARM;
#else
	return DRIVER_OTHER;
#endif
}

enum core_driver core_driver(void)
{
	return next_core_pmu(NULL) ? driver_of_this_cpu() : DRIVER_NONE;
}

const char *core_driver_name(void)
{
	static const char * const names[] = {
		[DRIVER_NONE] = "none",
		[DRIVER_INTEL] = "intel",
		[DRIVER_AMD] = "amd",
		[DRIVER_OTHER_X86] = "other",
		[DRIVER_ARM] = "arm",
		[DRIVER_OTHER] = "other",
	};

	return names[core_driver()];
}
