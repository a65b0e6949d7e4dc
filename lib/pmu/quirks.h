/* SPDX-License-Identifier: GPL-2.0 */
/* The one place for what a sound driver may answer differently from the others. */
#ifndef PERF_PROBE_QUIRKS_H
#define PERF_PROBE_QUIRKS_H

#include <stdbool.h>

enum question {
	ASK_COUNT_CYCLES,
	ASK_SAMPLE_CYCLES,
	ASK_SILENT_OVERFLOW,	/* 0: sampling cycles opens, and gives no sample */
	ASK_SAMPLE_MODE,	/* 0: a sample in user code has another cpumode */
	ASK_IDLE_BRANCHES,	/* 0: branch instructions opens, and never counts */
	ASK_IDLE_COPY,		/* 0: a further copy of an event runs, and never counts */
	ASK_IDLE_GROUP,		/* 0: a group opens, and never gets its counters */
	ASK_FIXED_EVENT,	/* one that only a fixed counter takes */
	ASK_CACHE_EVENT,	/* any of them */
	ASK_IDLE_CACHE_EVENT,	/* L1D reads, which open and never count */
	ASK_FILTERED_EVENT,	/* 0: an event that is not architectural opens, and never counts */
	ASK_PRECISE_CYCLES,	/* or instructions, at a level that sysfs offers */
	ASK_PRECISE_2,		/* where sysfs offers it, and level 1 opens */
	ASK_SILENT_PRECISE_3,	/* 0: it opens, and gives no sample */
	ASK_EXACT_AT_LEVEL_1,	/* 0: a sample at precise_ip=1 has EXACT_IP */
	ASK_NO_REGISTERS,	/* 0: a precise sample has those of its interrupt */
	ASK_BRANCH_STACK,	/* on cycles, where sysfs offers one */
	ASK_BRANCH_HW_INDEX,
	ASK_BRANCH_FILTER,	/* any but ANY with USER */
	ASK_RARE_BRANCH_FILTER,	/* one that selects by neither type nor mode */
	ASK_EXTRA_FORMAT,	/* the file in_tx or any, for a listed event that uses it */
	ASK_OWN_EXTENDED_TYPE,
	ASK_UNKNOWN_TYPE,
	ASK_UNKNOWN_EVENT,
	ASK_BREAKPOINT,
	ASK_ENDLESS_BREAKPOINT,	/* 0: it opens, and the task never gets past a hit */
	ASK_EXECUTE_BREAKPOINT,
	ASK_KPROBE,		/* on a function's first instruction */
};

/* Why this machine's driver may answer that with this errno (0: opens), or NULL. */
const char *quirk_for(enum question question, int error);
void skip_if_quirk(enum question question, int error);

#endif
