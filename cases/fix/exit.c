// SPDX-License-Identifier: GPL-2.0
/* Fixes of what events see of a task's exit. */
#include <unistd.h>

#include "lib/perf/hold.h"
#include "lib/perf/ring.h"
#include "lib/sys/traced_child.h"

/* Hit when an address space is torn down: in an exec, and at the exit. */
#define TEARDOWN	"mmap/exit_mmap"
#define HELD_ELSEWHERE	"another task held the child's address space"

static struct event teardown_event(uint64_t sample_type)
{
	hold_event(tracepoint_event(TEARDOWN, 0));
	return tracepoint_event(TEARDOWN, sample_type);
}

static uint64_t teardowns_after_exec(void)
{
	struct event event = teardown_event(0);
	uint64_t at_exec;

	do {
		event.pid = start_traced_child(rename_and_exec, NULL);
		event_open(&event);
		event_enable(&event);
		run_to_exec(event.pid);
		at_exec = event_count(&event);
		run_to_exit(event.pid);
	} while (repeat_if(!at_exec, HELD_ELSEWHERE));
	return event_count(&event) - at_exec;
}

/* A task's events end before its address space does, since a sample may read from it. */
FIX(events_outlive_mm, {
	.hash = "4f6fc7821283",
	.subject = "perf: Fix sample vs do_exit()",
	.repairs = { "c5ebcedb566e perf: Add ability to attach user stack dump to sample" },
	.release = "6.16",
	.symptom = "A task's events still run while its address space is torn down.",
	.options = "CONFIG_FTRACE",
})
{
	expect_fixed(!teardowns_after_exec(),
		     "a task's event counted the teardown of its address space");
}

static bool next_sample_of(struct event *event, pid_t tid, struct record *record)
{
	while (next_record_of(event, PERF_RECORD_SAMPLE, record))
		if (record->sample.tid == (uint32_t)tid)
			return true;
	return false;
}

/* The teardown in an exec is the control, since the task has a new address space by then. */
static struct sample sample_without_address_space(uint64_t more_fields)
{
	struct event event = cpu_wide(teardown_event(PERF_SAMPLE_IP | PERF_SAMPLE_TID |
						     PERF_SAMPLE_REGS_USER | more_fields));
	struct record at_exec, at_exit;
	pid_t child;

	event.attr.sample_regs_user = 1;
	event.attr.sample_stack_user = more_fields ? 8 : 0;
	event.attr.exclude_callchain_kernel = 1;
	event_start(&event);
	do {
		child = run_in_child(rename_and_exec, NULL);
	} while (repeat_if(!next_sample_of(&event, child, &at_exec) ||
			   !next_sample_of(&event, child, &at_exit), HELD_ELSEWHERE));
	if (!at_exit.sample.ip)
		symptom_of("fix_tracepoint_registers", "a tracepoint's sample has the IP 0");
	expect(at_exec.sample.regs_user.extra, "a sample in an exec has no user registers");
	return at_exit.sample;
}

/*
 * A task that has lost its address space is no user task to a CPU-wide event. The
 * registers are asked for first: the callchain is what crashes an unfixed kernel.
 */
FIX(task_without_mm, {
	.hash = "76ed27608f7d",
	.subject = "perf: sched: Fix perf crash with new is_user_task() helper",
	.repairs = {
		"90942f9fac05 perf: Use current->flags & PF_KTHREAD|PF_USER_WORKER instead of current->mm == NULL",
	},
	.release = "6.19",
	.symptom =
		"A task that has lost its address space is sampled as a user task, with user registers.",
	.options = "CONFIG_FTRACE",
})
{
	struct sample sample = sample_without_address_space(0);

	expect_fixed(!sample.regs_user.extra,
		     "a sample of a task without an address space has user registers");
	sample = sample_without_address_space(PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_STACK_USER);
	expect_equal("the entries of its user callchain", 0, sample.callchain.count);
	expect_equal("the bytes of its user stack", 0, sample.stack.count);
}

static void start_grandchild(void *grandchild)
{
	*(pid_t *)grandchild = run_in_child(do_nothing, NULL);
}

static void expect_exit_record(struct event *event, uint32_t pid, uint32_t parent)
{
	const struct task_body *body = expect_record(event, PERF_RECORD_EXIT).body;

	expect_equal("the pid in an EXIT record", pid, body->pid);
	expect_fixed(body->ppid != pid, "an EXIT record names the task as its own parent");
	expect_equal("its ppid", parent, body->ppid);
	expect_equal("its ptid", parent, body->ptid);
}

/* An EXIT record names the task's parent, which need not be the event's owner. */
FIX(exit_parent, {
	.hash = "f3bed55e8509",
	.subject = "perf/core: fix parent pid/tid in task exit events",
	.repairs = {
		"94d5d1b2d891 perf_counter: Report the cloning task as parent on perf_counter_fork()",
	},
	.release = "5.7",
	.symptom = "An EXIT record names the task as its own parent.",
	.breaks = "task_records",
})
{
	struct event event = inherited(sideband_event(0));
	pid_t child, *grandchild = shared_alloc(sizeof(*grandchild));

	event.attr.task = 1;
	event_start(&event);
	child = run_in_child(start_grandchild, grandchild);
	expect_exit_record(&event, *grandchild, child);
	expect_exit_record(&event, child, getpid());
}
