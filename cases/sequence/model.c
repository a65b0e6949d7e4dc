// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "cases/sequence/model.h"
#include "lib/sys/cpus.h"

struct model model;

struct slot *next_open(struct slot *slot)
{
	while (slot < model.slots + NR_SLOTS && !slot->is_open)
		slot++;
	return slot < model.slots + NR_SLOTS ? slot : NULL;
}

bool is_on(const struct slot *slot)
{
	return slot->is_enabled && slot->leader->is_enabled;
}

bool runs_on(const struct slot *slot, int cpu)
{
	return slot->event.cpu < 0 || slot->event.cpu == cpu;
}

static void add_range(struct range *range, struct range more)
{
	range->low += more.low;
	range->high += more.high;
}

void expect_hits(struct slot *slot, struct range hits)
{
	add_range(&slot->count, hits);
	if (!slot->output || !slot->event.attr.sample_period)
		return;
	add_range(&slot->nr_samples, hits);
	slot->output->is_due |= hits.low && slot->event.attr.wakeup_events;
}

void switch_out_and_in(void)
{
	journal_statement("usleep(1000);");
	sleep_once(NULL);
}

void restart_group(struct slot *leader)
{
	if (!leader->is_enabled)
		return;
	/* No context switch stops and starts the events of a CPU. */
	if (leader->event.pid) {
		event_disable(&leader->event);
		event_enable(&leader->event);
	} else {
		switch_out_and_in();
	}
}

void let_groups_settle(void)
{
	for_each_slot(leader) {
		bool has_sibling = false;

		for_each_slot(slot)
			has_sibling |= slot != leader && slot->leader == leader && is_on(slot);
		if (has_sibling)
			restart_group(leader);
	}
}

void agree(bool agrees, const struct slot *slot, const char *format, ...)
{
	char *text = model.disagreement->text;
	va_list args;
	int used;

	if (agrees)
		return;
	used = sprintf(text, "e%td: ", slot - model.slots);
	va_start(args, format);
	vsnprintf(text + used, sizeof(model.disagreement->text) - used, format, args);
	va_end(args);
	_exit(0);
}

void suspect(const char *fix_case)
{
	model.disagreement->fix_case = fix_case;
}

/* Before and after a step: while an event is on, time passes and stray hits may come. */
static void allow_for_running(void)
{
	for_each_slot(slot) {
		bool is_near_a_task = runs_on(slot, model.cpu) || slot->event.pid ||
				      (slot->is_in_child && runs_on(slot, model.child_cpu));

		slot->gains_time |= slot->leader->is_enabled;
		if (!slot->is_exact && is_on(slot) && is_near_a_task)
			expect_hits(slot, (struct range){ 0, UNBOUNDED });
	}
}

static void perform_step(const struct step *step)
{
	allow_for_running();
	if (step->action < FIRST_STEP_OF_TASK)
		step_on_event(&model.slots[step->slot], step);
	else
		step_of_task(step->action);
	allow_for_running();
	work_here();
	compare_with_kernel();
}

static void perform_sequence(void *opaque)
{
	const struct sequence *sequence = opaque;

	journal_restart(running_case_name());
	if (model.probe->wider && model.probe->wider->flags & PERF_FLAG_PID_CGROUP)
		journal_statement("cgroup = new_cgroup();");
	forbid_context_swap();
	for (size_t i = 0; i < sequence->nr_steps; i++)
		perform_step(&sequence->steps[i]);
	step_of_task(STEP_CHILD_EXITS);
}

struct disagreement find_disagreement(const struct sequence *sequence, const struct probe *probe)
{
	if (!model.disagreement) {
		model.disagreement = shared_alloc(sizeof(*model.disagreement));
		model.cpus[0] = home_cpu();
		model.cpus[1] = second_cpu();
		model.cpu = model.cpus[0];
	}
	*model.disagreement = (struct disagreement){};
	model.probe = probe;
	run_in_child(perform_sequence, (void *)sequence);
	return *model.disagreement;
}
