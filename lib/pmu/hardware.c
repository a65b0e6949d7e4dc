// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/harness/tap.h"
#include "lib/pmu/core_pmu.h"
#include "lib/pmu/counters.h"
#include "lib/pmu/hardware.h"
#include "lib/pmu/pmu_format.h"
#include "lib/sys/kernel.h"
#include "lib/sys/other_users.h"
#include "lib/sys/textfile.h"
#include "report/text.h"

/* The lines of /proc/cpuinfo that tell a CPU's model, on x86, Arm, POWER, RISC-V and s390. */
static const char * const model_keys[] = {
	"vendor_id", "cpu family", "model", "stepping", "model name", "CPU implementer",
	"CPU part", "CPU revision", "cpu", "mvendorid", "marchid", "mimpid",
};

static bool is_model_key(const char *key)
{
	for (size_t i = 0; i < ARRAY_SIZE(model_keys); i++)
		if (!strcmp(key, model_keys[i]))
			return true;
	return false;
}

/* Of the first CPU, whose lines end at a blank one. */
static void print_cpu(void)
{
	FILE *file = fopen("/proc/cpuinfo", "re");
	char *line = NULL, *model = NULL, key[32], value[128];
	size_t size = 0;

	while (file && getline(&line, &size, file) > 1) {
		if (sscanf(line, "%31[^\t:] : %127[^\n]", key, value) != 2)
			continue;
		while (key[1] && key[strlen(key) - 1] == ' ')
			key[strlen(key) - 1] = '\0';
		if (is_model_key(key))
			text_append(&model, ", ", "%s %s", key, value);
		else if (!strcmp(key, "microcode"))
			tap_fact("microcode", "%s", value);
	}
	if (model)
		tap_fact("cpu", "%s", model);
	if (file)
		fclose(file);
	free(line);
	free(model);
}

/* No fixed counter takes this event, so a group holds one for each general counter. */
static int largest_group(int cpu)
{
	struct event group[MAX_COUNTERS];
	int size;

	group[0] = as_checked_leader(new_event(PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES));
	group[0].cpu = cpu;
	if (find_exclude_flags(group) || event_try_open(group))
		return 0;
	size = fill_group(group);
	/* Not every driver checks that a group fits. */
	return size < MAX_COUNTERS ? size : 0;
}

/* 0 if that cannot be told. It asks in a child, which a seccomp filter may kill. */
static int count_counters(const struct pmu *pmu)
{
	struct cpus cpus = allowed_cpus;
	int status = 0;
	pid_t child;

	if (pmu_has_file(pmu, "", "cpus") && pmu_read_cpus(pmu, "cpus", &cpus))
		return 0;
	child = cpus_first(&cpus) < 0 ? -1 : fork();
	if (!child)
		_exit(largest_group(cpus_first(&cpus)));
	return child > 0 && waitpid(child, &status, 0) > 0 && WIFEXITED(status) ?
	       WEXITSTATUS(status) : 0;
}

static void print_core_pmu(const struct pmu *pmu)
{
	int counters = count_counters(pmu);
	char *text = text_copy(pmu->name), value[64];
	const char *name;

	if (counters)
		text_append(&text, " ", "counters=%d", counters);
	for_each_pmu_file(name, pmu, "caps")
		if (!read_text(value, sizeof(value), "%s/caps/%s", pmu->path, name))
			text_append(&text, " ", "caps/%s=%.*s", name, (int)strcspn(value, "\n "),
				    value);
	tap_fact("pmu", "%s", text);
	free(text);
}

void print_hardware_facts(void)
{
	const char *hypervisor = hypervisor_name() ?: "none";

	print_cpu();
	tap_fact("hypervisor", "%s", *hypervisor ? hypervisor : "unknown");
	tap_fact("watchdog", "%s", watchdog_is_on() ? "on" : "off");
	for_each_core_pmu(pmu)
		print_core_pmu(pmu);
}
