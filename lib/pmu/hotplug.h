/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PROBE_HOTPLUG_H
#define PERF_PROBE_HOTPLUG_H

/* From another CPU. It comes back when the case ends, or with set_cpu_online(). */
void take_cpu_offline(int cpu);

#endif
