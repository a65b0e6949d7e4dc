// SPDX-License-Identifier: GPL-2.0
/* Breakpoints on a whole CPU, which take its debug registers from every other program. */
#include <errno.h>
#include <stdlib.h>

#include "lib/checks/smoke.h"
#include "lib/pmu/counters.h"
#include "lib/pmu/probes.h"
#include "lib/sys/cpus.h"
#include "lib/sys/other_users.h"
#include "lib/sys/work.h"

#define NR_STEPS	400
#define NR_PLACES	12

enum { FIRST_TASK, SECOND_TASK, WHOLE_CPU, NR_OWNERS };
enum { FIRST_CPU, SECOND_CPU, ANY_CPU, NR_BINDINGS };

static long word;
static unsigned int taken[NR_OWNERS][NR_BINDINGS];

/* A CPU needs registers for its own breakpoints, and for those of any one task. */
static bool all_fit(unsigned int registers)
{
	for (int cpu = FIRST_CPU; cpu < ANY_CPU; cpu++)
		for (int task = FIRST_TASK; task < WHOLE_CPU; task++)
			if (taken[WHOLE_CPU][cpu] + taken[task][cpu] + taken[task][ANY_CPU] >
			    registers)
				return false;
	return true;
}

/* Opens and closes breakpoints at random. None is ever enabled. */
static void expect_exact_accounts(struct event breakpoint, unsigned int registers)
{
	const pid_t pids[NR_OWNERS] = { 0, start_child(sleep_for_ever, NULL), -1 };
	const int cpus[NR_BINDINGS] = { home_cpu(), second_cpu(), -1 };
	unsigned int *accounts[NR_PLACES] = {};
	unsigned short state[3] = { 1 };
	struct event events[NR_PLACES];

	for (int step = 0; step < NR_STEPS; step++) {
		int place = nrand48(state) % NR_PLACES, owner = nrand48(state) % NR_OWNERS;
		int cpu = nrand48(state) % (owner == WHOLE_CPU ? ANY_CPU : NR_BINDINGS);
		struct event *event = &events[place];

		if (accounts[place]) {
			event_close(event);
			--*accounts[place];
			accounts[place] = NULL;
			continue;
		}
		*event = breakpoint;
		/* POWER lets breakpoints on the same bytes share a register. */
		event->attr.bp_addr += 64 * place;
		event->pid = pids[owner];
		event->cpu = cpus[cpu];
		set_context("in step %d, with %u registers", step, registers);
		taken[owner][cpu]++;
		if (all_fit(registers)) {
			event_open(event);
			accounts[place] = &taken[owner][cpu];
		} else {
			expect_open_errno(event, ENOSPC);
			taken[owner][cpu]--;
		}
	}
	for (int place = 0; place < NR_PLACES; place++)
		if (accounts[place])
			event_close(&events[place]);
}

/* The kernel keeps other books for a task that has no breakpoint yet, or none on a single CPU. */
static void expect_cpu_fills_up(struct event breakpoint, unsigned int registers, int cpu, int other)
{
	struct event wide[MAX_BREAKPOINTS], elsewhere = breakpoint;

	elsewhere.cpu = other;
	for (unsigned int i = 0; i < registers; i++) {
		wide[i] = cpu_wide(breakpoint);
		wide[i].cpu = cpu;
		wide[i].attr.bp_addr -= 64 * (i + 1);
		event_open(&wide[i]);
		set_context("with %u of CPU %d's %u registers taken", i + 1, cpu, registers);
		expect_equal("a task's registers", registers - i - 1,
			     free_breakpoint_slots(breakpoint));
		expect_open_errno(&elsewhere, 0);
	}
	close_events(wide, registers);
}

/* A CPU's breakpoint takes a register from every task that may run there, and from no other. */
RULE(cpu_breakpoint_takes_a_slot)
{
	struct event breakpoint = breakpoint_event(&word, 0);
	struct event whole_cpu = counting(cpu_wide(breakpoint));
	unsigned int registers = free_breakpoint_slots(breakpoint);

	expect_open_errno(&whole_cpu, 0);
	if (programs_may_hold_events())
		skip_untested("other programs may hold debug registers");
	event_open(&whole_cpu);
	expect(count_rises(&whole_cpu, write_word, &word), "a CPU's breakpoint does not count");
	event_close(&whole_cpu);
	expect_exact_accounts(breakpoint, registers);
	expect_cpu_fills_up(breakpoint, registers, home_cpu(), second_cpu());
	expect_cpu_fills_up(breakpoint, registers, second_cpu(), home_cpu());
}

TOPIC(NULL)
{
	cases_change_machine();
	add_case("breakpoints", &cpu_breakpoint_takes_a_slot, "settings_cpu_breakpoint");
}
