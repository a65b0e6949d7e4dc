// SPDX-License-Identifier: GPL-2.0
#include <sched.h>

#include "lib/pmu/core_pmu.h"
#include "lib/pmu/hotplug.h"
#include "lib/sys/setting.h"

/*
 * When a CPU comes back, intel_cpuc_prepare() resets the size of a PEBS record, and not the
 * groups that the driver takes to be active. An event with those same groups is then decoded
 * with the wrong size, and the kernel warns (6.12 and 7.3). So leave the CPU with none.
 */
static void forget_pebs_groups(int cpu)
{
	struct event event = software_event(PERF_COUNT_HW_CPU_CYCLES);
	int before = sched_getcpu();

	event.attr.type = PERF_TYPE_HARDWARE;
	event.attr.disabled = 0;
	event.attr.precise_ip = 2;
	event.attr.sample_period = ENDLESS_PERIOD;
	event.cpu = cpu;
	move_to_cpu(cpu);
	event_open_errno(&event);
	move_to_cpu(before);
}

void take_cpu_offline(int cpu)
{
	if (core_driver() == DRIVER_INTEL)
		forget_pebs_groups(cpu);
	set_cpu_online(cpu, false);
}
