// SPDX-License-Identifier: GPL-2.0
/*
 * At a switch between two tasks whose events are copies of the same ones, the kernel swaps the
 * events and leaves them running. It must not once the two sets differ.
 */
#include <sched.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/checks/kinds.h"
#include "lib/perf/ring.h"
#include "lib/sys/traced_child.h"

#define NR_TASKS	3
#define ROUNDS		3
#define MOST_TRIES	16

/* Task 0 forks 1 and then 2. A set of tasks has a bit for each, which is also its hits a round. */
static const struct history {
	const char *text;
	int forks_before, target;
	bool inherit;
	uint64_t watched;
} histories[] = {
	{ "before both forks", 0, 0, true, 07 },
	{ "before both forks, without inherit", 0, 0, false, 01 },
	{ "between the forks", 1, 0, true, 05 },
	{ "after both forks", 2, 0, true, 01 },
	{ "on the first child, between the forks", 1, 1, true, 02 },
	{ "on the second child", 2, 2, true, 04 },
};

static const struct variant *source;
/* With inherit_stat the kernel swaps the counts back, pairing the two tasks' events by position. */
static enum { NO_STAT, STAT_IN_ORDER, STAT_OUT_OF_ORDER } stat_mode;
static int pipes[NR_TASKS][2];

/* Each task wakes the next and blocks, so the CPU goes straight from one to the other. */
static void take_turn(int task)
{
	char token = 0;

	if (task)
		need_call(read(pipes[task][0], &token, 1) == 1, "read");
	for (int hit = 0; hit < 1 << task; hit++)
		cause(source);
	need_call(write(pipes[(task + 1) % NR_TASKS][1], &token, 1) == 1, "write");
	if (!task)
		need_call(read(pipes[task][0], &token, 1) == 1, "read");
}

static void take_turns(void *task)
{
	for (int round = 0; round < ROUNDS; round++)
		take_turn((uintptr_t)task);
}

/* The event may by now be any task's, but it holds the count of that task alone. */
static void expect_count_of_one_task(struct event *event, uint64_t rounds)
{
	uint64_t count;

	expect_map_errno(event, 0, PROT_READ, MAP_SHARED, 0);
	count = event->page->offset;
	expect(count == rounds || count == 2 * rounds || count == 4 * rounds,
	       "the mmap page has the count %llu, which is no task's", (unsigned long long)count);
}

static void check_history(void *row)
{
	struct event common = counting(inherited(software_event(PERF_COUNT_SW_DUMMY)));
	struct event event = counting(counter_of(source));
	const struct history *history = row;
	pid_t tasks[NR_TASKS] = {};

	set_context("with an event that is opened %s%s", history->text,
		    stat_mode ? ", and inherit_stat" : "");
	/* A child gets its copies by CPU, then by PMU, and only then by age. */
	if (stat_mode == STAT_IN_ORDER) {
		common = inherited(counter_of(source));
		event = inherited(event);
	}
	common.attr.inherit_stat = !!stat_mode;
	event.attr.inherit_stat = !!stat_mode;
	event_open(&common);
	for (uintptr_t forks = 0; forks < NR_TASKS; forks++) {
		if (forks)
			tasks[forks] = start_child(take_turns, (void *)forks);
		if ((int)forks != history->forks_before)
			continue;
		event.pid = tasks[history->target];
		event.attr.inherit = history->inherit;
		event_open(&event);
	}
	for (int round = 1; round <= ROUNDS; round++) {
		take_turn(0);
		if (stat_mode == STAT_OUT_OF_ORDER && event_count(&common))
			symptom_of("count_stat_order", "a dummy event has another's count");
		expect_equal("the count", round * history->watched, event_count(&event));
		if (stat_mode == STAT_IN_ORDER && round == ROUNDS - 1)
			expect_count_of_one_task(&event, round);
	}
	for (int task = 1; task < NR_TASKS; task++)
		wait_for_child(tasks[task]);
	expect_equal("the count after their exit", ROUNDS * history->watched, event_count(&event));
}

static void prepare_turns(const struct variant *variant)
{
	source = variant;
	/* With this policy, a task that is woken does not preempt its waker. */
	syscall(SYS_sched_setscheduler, 0, SCHED_BATCH, &(struct sched_param){});
	for (int task = 0; task < NR_TASKS; task++)
		need_call(!pipe(pipes[task]), "pipe");
	counter_of(variant);
}

/* Among related tasks that take turns on a CPU, an event counts only those that it is for. */
RULE(events_stay_with_their_tasks)
{
	prepare_turns(variant);
	for (size_t i = 0; i < ARRAY_SIZE(histories); i++)
		run_in_child(check_history, (void *)&histories[i]);
	stat_mode = STAT_IN_ORDER;
	run_in_child(check_history, (void *)histories);
}

/* With inherit_stat, each event keeps its own count, in whichever order they were opened. */
EFFECT_RULE(counts_stay_with_their_events)
{
	struct variant tracepoint = kind_named("tracepoint");

	depend_on("count_relatives_tracepoint");
	prepare_turns(&tracepoint);
	stat_mode = STAT_OUT_OF_ORDER;
	/* Other tasks may come between these, and then nothing is swapped. */
	for (int i = 0; i < MOST_TRIES; i++)
		run_in_child(check_history, (void *)histories);
	effect_observed();
}

/* With inherit, a sample has the count of its own task alone. */
RULE(samples_count_their_task)
{
	struct event event = inherited(sampler_of(variant, PERF_SAMPLE_TID | PERF_SAMPLE_READ));
	struct event control = event;
	uint32_t tasks[NR_TASKS] = { this_tid() };
	uint64_t hits[NR_TASKS] = {};
	struct record record;

	control.attr.sample_type = PERF_SAMPLE_TID;
	need_known(&control, &event, "PERF_SAMPLE_READ with inherit");
	prepare_turns(variant);
	event_start(&event);
	for (uintptr_t task = 1; task < NR_TASKS; task++)
		tasks[task] = start_child(take_turns, (void *)task);
	take_turns(NULL);
	while (next_record_of(&event, PERF_RECORD_SAMPLE, &record))
		for (int task = 0; task < NR_TASKS; task++)
			if (record.sample.tid == tasks[task])
				expect_equal("the count in a sample", ++hits[task],
					     record.sample.read.member[0].value);
	expect_equal("the samples of the last task", ROUNDS << (NR_TASKS - 1), hits[NR_TASKS - 1]);
}

static void exec_twice(void *unused __maybe_unused)
{
	const char *path = (const char *)getauxval(AT_EXECFN);

	execl(path, path, "--exec-again", NULL);
	need_facility(false, "execl");
}

/* Only the first exec enables an event. */
RULE(exec_enables_once)
{
	struct event event = fault_event(0);
	uint64_t stopped_at;

	depend_on("probe_enable_on_exec");
	run_in_child(exec_self, NULL);
	event.pid = start_traced_child(exec_twice, NULL);
	event.attr.enable_on_exec = 1;
	event_open(&event);
	run_to_exec(event.pid);
	event_disable(&event);
	stopped_at = event_count(&event);
	run_to_exit(event.pid);
	expect_equal("the count after a second exec", stopped_at, event_count(&event));
}

/* An exec that enables the child's copy of an event leaves the parent's disabled. */
RULE(exec_enables_only_its_task)
{
	struct event event = inherited(counter_of(variant));
	uint64_t after_exec;

	event.attr.enable_on_exec = 1;
	event_open(&event);
	run_to_exec(start_traced_child(exec_self, NULL));
	after_exec = event_count(&event);
	cause(variant);
	expect_equal("the count after the parent's work", after_exec, event_count(&event));
}

TOPIC(NULL)
{
	add_case("counting", &exec_enables_once, "count_second_exec");
	add_kind_cases("inherit", &exec_enables_only_its_task, IS_EXACT, "count_child_exec");
	add_case("inherit_stat_order", &counts_stay_with_their_events, "count_stat_order");
	add_kind_cases("sample_read_inherit", &samples_count_their_task, IS_EXACT,
		       "count_own_task");
	add_kind_cases("inherit", &events_stay_with_their_tasks, IS_EXACT, "count_relatives");
}
