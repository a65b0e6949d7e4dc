/* SPDX-License-Identifier: GPL-2.0 */
/* What the harness needs from the layers above it. */
#ifndef PERF_PROBE_MACHINE_H
#define PERF_PROBE_MACHINE_H

#include <stdbool.h>

struct pmu;

struct machine {
	const char *(*driver)(void);
	void (*print_facts)(void);
	/* NULL, or the reason for which no case can run. */
	const char *(*prepare)(void);
	/* Twice for a case that lingers. */
	void (*after_case)(bool failed);
	/* Of the cases that ran since the last trace. The second gives NULL, or why it cannot. */
	void (*print_trace)(void (*print_line)(const char *line));
	const char *(*print_reproducer)(const char *symptom);
	/* The name of a core PMU on which a feature must work as well as on the others, or NULL. */
	const char *(*name_if_hybrid)(const struct pmu *pmu);
};

extern const struct machine *machine;

#endif
