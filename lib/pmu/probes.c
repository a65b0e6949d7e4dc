// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <linux/hw_breakpoint.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "lib/pmu/core_pmu.h"
#include "lib/pmu/probes.h"
#include "lib/pmu/quirks.h"
#include "lib/sys/kernel.h"
#include "lib/sys/textfile.h"

struct event breakpoint_event(long *word, uint64_t sample_type)
{
	struct event event = fault_event(sample_type);
	int error;

	event.attr.type = PERF_TYPE_BREAKPOINT;
	event.attr.config = 0;
	event.attr.bp_type = HW_BREAKPOINT_W;
	event.attr.bp_addr = (uintptr_t)word;
	event.attr.bp_len = sizeof(*word);
	error = event_open_errno(&event);
	if (error) {
		need_pmu("breakpoint");
		skip_if_quirk(ASK_BREAKPOINT, error);
		event_open(&event);
	}
	skip_if_quirk(ASK_ENDLESS_BREAKPOINT, 0);
	return event;
}

unsigned int free_breakpoint_slots(struct event event)
{
	int fds[MAX_BREAKPOINTS];
	unsigned int count = 0;

	/* POWER lets breakpoints on the same bytes share a register. */
	for (; count < MAX_BREAKPOINTS && !event_try_open(&event); event.attr.bp_addr += 64)
		fds[count++] = event.fd;
	expect_open_errno(&event, ENOSPC);
	for (unsigned int i = 0; i < count; i++)
		close(fds[i]);
	return count;
}

void lock_kprobes(void)
{
	const struct pmu *pmu = pmu_find("kprobe");
	static bool locked;

	if (pmu && !locked)
		need_facility(!flock(open(pmu->path, O_RDONLY), LOCK_EX), "flock");
	locked = true;
}

struct event kprobe_event(uint64_t sample_type)
{
	struct event event = new_event(need_pmu("kprobe")->type, 0);
	long long kprobes = 1, ftrace = 1;

	read_number(&kprobes, "/sys/kernel/debug/kprobes/enabled");
	/* A kprobe on a function's first instruction may go through ftrace. */
	read_number(&ftrace, "/proc/sys/kernel/ftrace_enabled");
	if (!kprobes || !ftrace)
		skip_for_cause("%s switched off", kprobes ? "ftrace is" : "kprobes are");
	lock_kprobes();
	event.pmu_name = "kprobe";
	event.attr.config1 = (uintptr_t)KERNEL_SYSCALL("getpgid");
	event.attr.sample_period = 1;
	event.attr.sample_type = sample_type;
	return event;
}

void call_kprobed_function(void *unused __maybe_unused)
{
	getpgid(0);
}

void kprobe_open(struct event *event)
{
	const char *function = (const char *)(uintptr_t)event->attr.kprobe_func;
	int error = event_try_open(event);

	if (!error)
		return;
	skip_if_forbidden(event, error);
	skip_if_quirk(ASK_KPROBE, error);
	if (!count_kernel_symbols(function))
		skip_for_cause("the kernel has no function %s", function);
	fail("%s: at %s: wanted success, got %s", event_describe(event), function,
	     errno_name(error));
}
