/* SPDX-License-Identifier: GPL-2.0 */
/* What rings are charged: first to the user's allowance, and beyond that to the process. */
#ifndef PERF_PROBE_LOCKED_MEMORY_H
#define PERF_PROBE_LOCKED_MEMORY_H

/* The allowance, for each online CPU. */
#define MLOCK_KB	"/proc/sys/kernel/perf_event_mlock_kb"

/* What this process has been charged. */
long long pinned_kb(void);

#endif
