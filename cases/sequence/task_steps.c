// SPDX-License-Identifier: GPL-2.0
/* The steps of the task and of its children, and which events must count their work. */
#include <unistd.h>

#include "cases/sequence/slots.h"
#include "lib/sys/cpus.h"
#include "lib/sys/work.h"

static const struct range one_hit = { 1, 1 };
/* Pipes to and from the living child. */
static int requests[2], replies[2];

static void work(void *unused __maybe_unused)
{
	touch_page();
	model.probe->fire(NULL);
}

void work_here(void)
{
	journal_statement("work(NULL);");
	work(NULL);
	for_each_slot(slot)
		if (is_on(slot) && runs_on(slot, model.cpu))
			expect_hits(slot, one_hit);
}

static bool follows_new_task(const struct slot *slot)
{
	return (slot->event.attr.inherit || slot->event.pid) && runs_on(slot, model.cpu);
}

static void expect_work_of_new_task(void)
{
	for_each_slot(slot) {
		if (!is_on(slot) || !follows_new_task(slot))
			continue;
		slot->has_had_children = true;
		expect_hits(slot, one_hit);
	}
}

static bool is_enabled_after_exec(const struct slot *slot)
{
	return slot->is_enabled || (slot->event.attr.enable_on_exec && slot->event.attr.inherit);
}

/* Only the child's copies are enabled. The new program cannot start without a page fault. */
static void exec_in_child(void)
{
	journal_statement("in_child(exec_self);");
	run_in_child(exec_self, NULL);
	for_each_slot(slot) {
		struct range hits = { model.probe->hits_in_exec, model.probe->hits_in_exec };

		slot->gains_time |= slot->event.attr.inherit;
		if (!follows_new_task(slot) || !is_enabled_after_exec(slot) ||
		    !is_enabled_after_exec(slot->leader))
			continue;
		slot->has_had_children = true;
		if (slot->event.attr.type == PERF_TYPE_SOFTWARE)
			hits = (struct range){ 1, UNBOUNDED };
		expect_hits(slot, hits);
	}
}

static void work_on_request(void *unused __maybe_unused)
{
	char byte = 0;

	/* Or the parent's close() would not end an event. */
	for_each_slot(slot)
		close(slot->event.fd);
	close(requests[1]);
	do {
		work(NULL);
	} while (write(replies[1], &byte, 1) == 1 && read(requests[0], &byte, 1) == 1);
}

static void start_living_child(void)
{
	need_call(!pipe(requests) && !pipe(replies), "pipe");
	model.child = start_child(work_on_request, NULL);
	model.child_cpu = model.cpu;
	close(requests[0]);
	close(replies[1]);
	for_each_slot(slot)
		slot->is_in_child = slot->event.attr.inherit;
}

static void work_in_living_child(void)
{
	char byte = 0;

	journal_statement("work_in_living_child();");
	if (model.child)
		need_call(write(requests[1], &byte, 1) == 1, "write");
	else
		start_living_child();
	need_call(read(replies[0], &byte, 1) == 1, "read");
	for_each_slot(slot)
		if (is_on(slot) && (slot->is_in_child || slot->event.pid) &&
		    runs_on(slot, model.child_cpu))
			expect_hits(slot, one_hit);
}

static void end_living_child(void)
{
	if (!model.child)
		return;
	journal_statement("end_living_child();");
	close(requests[1]);
	close(replies[0]);
	wait_for_child(model.child);
	model.child = 0;
	for_each_slot(slot) {
		slot->has_had_children |= slot->is_in_child;
		slot->is_in_child = false;
		slot->outgrew_child = false;
	}
}

static void switch_all(bool enable)
{
	switch_own_events(enable);
	for_each_slot(slot)
		slot->is_enabled = enable;
	let_groups_settle();
}

void step_of_task(enum action action)
{
	switch (action) {
	case STEP_MOVE:
		model.cpu = model.cpus[model.cpu == model.cpus[0]];
		return move_to_cpu(model.cpu);
	case STEP_FORK:
		journal_statement("in_child(work);");
		run_in_child(work, NULL);
		return expect_work_of_new_task();
	case STEP_THREAD:
		journal_statement("in_thread(work);");
		run_in_thread(work, NULL);
		return expect_work_of_new_task();
	case STEP_EXEC:
		return exec_in_child();
	case STEP_CHILD_WORKS:
		return work_in_living_child();
	case STEP_CHILD_EXITS:
		return end_living_child();
	default:
		return switch_all(action == STEP_PRCTL_ENABLE);
	}
}
