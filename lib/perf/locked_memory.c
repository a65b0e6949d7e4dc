// SPDX-License-Identifier: GPL-2.0
#include "lib/perf/event.h"
#include "lib/perf/locked_memory.h"
#include "lib/sys/textfile.h"

long long pinned_kb(void)
{
	long long pinned = read_keyed_number("/proc/self/status", "VmPin");

	if (pinned < 0)
		skip_untested("/proc/self/status has no VmPin");
	return pinned;
}
