// SPDX-License-Identifier: GPL-2.0
/* Which new tasks get a copy of an event, and in which state. */
#include <poll.h>

#include "lib/laws/cross.h"
#include "lib/perf/ring.h"
#include "lib/sys/traced_child.h"

enum { FLAGS, BIRTH, NEXT_BIRTH, PLACE };
enum { INHERIT, NO_INHERIT, THREADS_ONLY, SIGTRAP, STAT, DISABLED };
enum { FORK, THREAD, NO_HANDLERS };
enum { ALONE, PINNED, MEMBER };

static const struct axis flags = { "flags", {
	"inherit", "no_inherit", "inherit_thread", "sigtrap", "inherit_stat", "disabled",
} };
static const struct axis births = { "birth", { "fork", "thread", "clear_sighand" } };
static const struct axis next_births = { "next_birth", {
	"none", "fork", "thread", "clear_sighand",
} };
static const struct axis places = { "place", { "alone", "pinned", "member" } };

static pid_t (* const run_born[])(work_t *work, void *argument) = {
	[FORK] = run_in_child, [THREAD] = run_in_thread, [NO_HANDLERS] = run_without_handlers,
};

static bool passes_on(int flag, int birth)
{
	return flag != NO_INHERIT && flag != DISABLED &&
	       (flag != THREADS_ONLY || birth == THREAD) &&
	       (flag != SIGTRAP || birth != NO_HANDLERS);
}

/* The C library does not know of such a child, and could not start a thread in it. */
static bool is_possible(const struct combination *combination)
{
	return combination->value[BIRTH] != NO_HANDLERS || !combination->value[NEXT_BIRTH];
}

static void be_first_heir(void *combination)
{
	int next = ((const struct combination *)combination)->value[NEXT_BIRTH];

	take_new_name(NULL);
	if (next)
		run_born[next - 1](take_new_name, NULL);
}

/* It never overflows, so its sigtrap sends nothing. */
static struct event listener_with(int flag)
{
	struct event event = inherited(sideband_event(0));

	event.attr.inherit = flag != NO_INHERIT;
	event.attr.inherit_stat = flag == STAT;
	if (flag == THREADS_ONLY) {
		need_flag(ATTR_INHERIT_THREAD, "inherit_thread");
		event_set_flag(&event, ATTR_INHERIT_THREAD);
	} else if (flag == SIGTRAP) {
		need_flag(ATTR_SIGTRAP, "sigtrap");
		event_set_flag(&event, ATTR_SIGTRAP);
		event_set_flag(&event, ATTR_REMOVE_ON_EXEC);
	}
	return event;
}

static void check_heirs(const struct combination *combination)
{
	const uint8_t *is = combination->value;
	struct event leader = listener_with(is[FLAGS]), event = leader;
	bool first = passes_on(is[FLAGS], is[BIRTH]);
	bool second = first && is[NEXT_BIRTH] && passes_on(is[FLAGS], is[NEXT_BIRTH] - 1);
	struct record record;
	int heirs = 0;

	event_open(&leader);
	event.attr.comm = 1;
	event.attr.pinned = is[PLACE] == PINNED;
	event.leader = is[PLACE] == MEMBER ? &leader : NULL;
	event_open_ring(&event);
	event_enable(&leader);
	event_enable(&event);
	if (is[FLAGS] == DISABLED)
		event_disable(&event);
	run_born[is[BIRTH]](be_first_heir, (void *)combination);
	while (next_record_of(&event, PERF_RECORD_COMM, &record))
		heirs++;
	expect_equal("the new tasks that it has records of", first + second, heirs);
	event_close(&event);
	event_close(&leader);
}

static const struct cross heirs = {
	.axes = {
		[FLAGS] = &flags, [BIRTH] = &births, [NEXT_BIRTH] = &next_births, [PLACE] = &places,
	},
	.is_possible = is_possible,
	.check = check_heirs,
};

/* Each flag keeps an event from the tasks that it is about, and from no others. */
RULE(flags_choose_the_heirs)
{
	depend_on("base_comm_record");
	expect_in_combinations(&heirs, EACH_PAIR);
}

/* A child that was never born leaves no copy behind, for which the event would wait. */
RULE(failed_fork_leaves_no_heir)
{
	struct event event = inherited(software_event(PERF_COUNT_SW_DUMMY));

	depend_on("notify_poll_last_exit");
	event.pid = start_traced_child(fail_to_fork, NULL);
	event_start(&event);
	run_to_exit(event.pid);
	expect_equal("revents after the task's exit", POLLHUP, event_poll(&event, POLLIN));
}

TOPIC(NULL)
{
	add_case("law_counts", &flags_choose_the_heirs, "law_heirs");
	/* The kernel takes such a child's events apart on a path that little else runs. */
	cases_change_machine();
	add_case("law_counts", &failed_fork_leaves_no_heir, "law_heirs_unborn");
}
