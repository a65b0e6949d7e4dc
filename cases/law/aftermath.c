// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel finishes an overflow later, in an interrupt or on the way to user mode. It shuts out
 * that context's software events meanwhile, and must let them in again.
 */
#include <signal.h>

#include "lib/checks/signals.h"
#include "lib/checks/smoke.h"
#include "lib/perf/hold.h"
#include "lib/perf/ring.h"
#include "lib/sys/work.h"

static void expect_all_contexts_count(const char *after)
{
	struct event timer = timer_event(0);

	set_context("after %s", after);
	/* A CPU may have no tick. */
	event_open(&timer);
	event_enable(&timer);
	expect_counts(fault_event(0), touch_once, NULL);
	expect_counts(tracepoint_event("timer/hrtimer_expire_entry", 0), do_nothing, NULL);
	event_close(&timer);
}

/* Whatever an overflow has led to, the task's other events go on counting. */
RULE(overflow_leaves_others_counting)
{
	/* Before 5.18 the signal is forced through, and the handler's faults raise it again. */
	struct sigaction handler = { .sa_handler = take_no_notice, .sa_flags = SA_NODEFER };
	struct event event = fault_event(0);

	hold_event(tracepoint_event("timer/hrtimer_expire_entry", 0));
	expect_all_contexts_count("no overflow");
	event_open_ring(&event);
	signal_this_thread(&event, SIGIO);
	event_enable(&event);
	touch_page();
	expect(signal_comes(SIGIO), "a sample sent no SIGIO");
	event_close(&event);
	expect_all_contexts_count("a wakeup");

	event = fault_event(0);
	overflows_after_refreshes(event, touch_once, NULL);
	expect_all_contexts_count("the last overflow of a REFRESH");

	event_set_flag(&event, ATTR_REMOVE_ON_EXEC);
	event_set_flag(&event, ATTR_SIGTRAP);
	if (event_open_errno(&event))
		return caveat("sigtrap was not tried, since it is refused");
	sigaction(SIGTRAP, &handler, NULL);
	event_open(&event);
	event_enable(&event);
	touch_page();
	event_close(&event);
	expect_all_contexts_count("a SIGTRAP");
}

TOPIC(NULL)
{
	add_case("law_samples", &overflow_leaves_others_counting, "law_aftermath");
}
