/* SPDX-License-Identifier: GPL-2.0 */
/* Performs a sequence, and holds the kernel against a small model of the ABI after each step. */
#ifndef PERF_PROBE_MODEL_H
#define PERF_PROBE_MODEL_H

#include "cases/sequence/steps.h"
#include "lib/perf/event.h"
#include "lib/sys/task.h"

/* A source that counts exactly 1 for each call of fire. The other events count page faults. */
struct probe {
	struct event event;
	int nr_events;		/* only so many of the first slots may take it */
	work_t *fire;
	int hits_in_exec;
	const char *refresh_fix;	/* the case for REFRESH after a limit was used up */
	const struct event *wider;	/* lends its pid and flags to some of the events */
};

struct disagreement {
	char text[160];		/* empty if there is none */
	const char *fix_case;	/* of a known bug that could explain it, or NULL */
};

/* Runs the sequence in a child, and gives the first. */
struct disagreement find_disagreement(const struct sequence *sequence, const struct probe *probe);

#endif
