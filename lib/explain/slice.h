/* SPDX-License-Identifier: GPL-2.0 */
/* Which of a case's calls a reproducer needs, and whether it can make them. */
#ifndef PERF_PROBE_SLICE_H
#define PERF_PROBE_SLICE_H

#include "lib/explain/calls.h"

struct slice {
	const struct call *start;	/* the case's own entry */
	const struct call *culprit;	/* the call with the wrong errno, or NULL */
	const struct call *wrong;	/* what was wanted instead */
};

/* Of the first case among the calls; sets is_needed. Gives NULL, or why there is no reproducer. */
const char *slice_calls(const struct calls *calls, struct slice *slice);

#endif
