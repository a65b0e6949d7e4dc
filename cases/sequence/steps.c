// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cases/sequence/steps.h"
#include "lib/sys/setup.h"

static const struct {
	const char *name;
	int weight;
} actions[NR_ACTIONS] = {
	[STEP_OPEN]		= { "open", 8 },
	[STEP_CLOSE]		= { "close", 6 },
	[STEP_ENABLE]		= { "ENABLE", 10 },
	[STEP_DISABLE]		= { "DISABLE", 5 },
	[STEP_RESET]		= { "RESET", 5 },
	[STEP_REFRESH]		= { "REFRESH", 10 },
	[STEP_PERIOD]		= { "PERIOD", 2 },
	[STEP_MAP]		= { "mmap", 10 },
	[STEP_UNMAP]		= { "munmap", 2 },
	[STEP_POLL]		= { "poll", 6 },
	[STEP_SET_OUTPUT]	= { "SET_OUTPUT", 8 },
	[STEP_PRCTL_ENABLE]	= { "prctl(ENABLE)", 3 },
	[STEP_PRCTL_DISABLE]	= { "prctl(DISABLE)", 2 },
	[STEP_MOVE]		= { "move to the other CPU", 4 },
	[STEP_FORK]		= { "work in a child", 1 },
	[STEP_THREAD]		= { "work in a thread", 1 },
	[STEP_EXEC]		= { "exec in a child", 1 },
	[STEP_CHILD_WORKS]	= { "work in a child that stays", 2 },
	[STEP_CHILD_EXITS]	= { "exit of that child", 1 },
};

/* POSIX fixes this generator, so a seed means the same under every libc. */
static int below(unsigned short state[3], int limit)
{
	return (nrand48(state) >> 8) % limit;
}

static enum action draw_action(unsigned short state[3])
{
	enum action action;
	int left = 0;

	for (action = 0; action < NR_ACTIONS; action++)
		left += actions[action].weight;
	left = below(state, left);
	for (action = 0; left >= actions[action].weight; action++)
		left -= actions[action].weight;
	return action;
}

/* Mostly one for which the step does something: a free one to open, and else an open one. */
static int draw_slot(unsigned short state[3], const bool is_open[NR_SLOTS], bool wants_open)
{
	int slot = below(state, NR_SLOTS);

	for (int i = 0; i < NR_SLOTS && is_open[slot] != wants_open; i++)
		slot = (slot + 1) % NR_SLOTS;
	return slot;
}

struct sequence draw_sequence(uint32_t seed, uint16_t stream)
{
	unsigned short state[3] = { seed, stream, seed >> 16 };
	struct sequence sequence = { .nr_steps = MAX_STEPS };
	bool is_open[NR_SLOTS] = {};

	for (int i = 0; i < MAX_STEPS; i++) {
		struct step *step = &sequence.steps[i];

		/* Most steps need an event, so a sequence starts by opening some. */
		step->action = i < NR_SLOTS / 2 ? STEP_OPEN : draw_action(state);
		step->slot = draw_slot(state, is_open, step->action != STEP_OPEN);
		step->other = draw_slot(state, is_open, true);
		step->grouped = below(state, 2);
		step->once = below(state, 4);
		step->is_probe = below(state, 4);
		step->is_wider = below(state, 3);
		step->disabled = !below(state, 3);
		step->inherit = !below(state, 3);
		step->enable_on_exec = below(state, 2);
		step->samples = below(state, 4);
		step->wakes = below(state, 2);
		step->reads_group = below(state, 2);
		step->cpu = below(state, 2) ? -1 : !below(state, 3);
		if (step->action <= STEP_CLOSE)
			is_open[step->slot] = step->action == STEP_OPEN;
	}
	return sequence;
}

struct sequence without_step(const struct sequence *sequence, size_t index)
{
	struct sequence shorter = *sequence;

	shorter.nr_steps--;
	memmove(&shorter.steps[index], &shorter.steps[index + 1],
		(shorter.nr_steps - index) * sizeof(struct step));
	return shorter;
}

static void describe_step(FILE *text, const struct step *step, bool has_wider)
{
	fputs(actions[step->action].name, text);
	if (step->action < FIRST_STEP_OF_TASK)
		fprintf(text, " e%d", step->slot);
	if (step->action == STEP_SET_OUTPUT)
		fprintf(text, " to e%d", step->other);
	if (step->action >= STEP_ENABLE && step->action <= STEP_RESET && step->grouped)
		fputs(" with FLAG_GROUP", text);
	if (step->action == STEP_REFRESH && step->once)
		fputs(" for one overflow", text);
	if (step->action != STEP_OPEN)
		return;
	fprintf(text, " (%s cpu=%d%s%s%s%s%s%s%s", step->is_probe ? "probe" : "faults", step->cpu,
		step->is_wider && has_wider ? " wider" : "", step->disabled ? " disabled" : "",
		step->inherit ? " inherit" : "", step->enable_on_exec ? " enable_on_exec" : "",
		step->samples ? " period=1" : "", step->wakes ? " wakeup_events=1" : "",
		step->reads_group ? " FORMAT_GROUP" : "");
	if (step->other != step->slot)
		fprintf(text, ", in the %s of e%d if any", step->grouped ? "group" : "ring",
			step->other);
	fputc(')', text);
}

char *describe_sequence(const struct sequence *sequence, bool has_wider)
{
	char *buffer;
	size_t size;
	FILE *text = open_memstream(&buffer, &size);

	need_call(text, "open_memstream");
	for (size_t i = 0; i < sequence->nr_steps; i++) {
		fputs(i ? "; " : "", text);
		describe_step(text, &sequence->steps[i], has_wider);
	}
	fclose(text);
	return buffer;
}
