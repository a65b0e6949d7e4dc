// SPDX-License-Identifier: GPL-2.0
#include <unistd.h>

#include "lib/perf/event.h"
#include "lib/perf/locked_memory.h"
#include "lib/sys/cpus.h"
#include "lib/sys/textfile.h"

#define LARGEST_ALLOWANCE	(8 << 20)

size_t need_small_allowance(void)
{
	long long kb = -1, page = getpagesize(), bytes;

	read_number(&kb, MLOCK_KB);
	bytes = kb * 1024 / page * page * nr_online_cpus();
	if (!kb)
		skip_for_cause("perf_event_mlock_kb is 0");
	if (bytes <= 0 || bytes > LARGEST_ALLOWANCE)
		skip_for_cause("the allowance for rings is unknown, or above 8 MiB");
	return bytes;
}

long long pinned_kb(void)
{
	long long pinned = read_keyed_number("/proc/self/status", "VmPin");

	if (pinned < 0 && is_out_of_files())
		skip_for_cause("opening /proc/self/status gave EMFILE");
	if (pinned < 0)
		skip_untested("/proc/self/status has no VmPin");
	return pinned;
}
