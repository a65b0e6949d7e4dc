// SPDX-License-Identifier: GPL-2.0
/* What a task may watch, what its children leave behind, and the prctl()s for its own events. */
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/checks/smoke.h"
#include "lib/sys/privilege.h"
#include "lib/sys/cpus.h"
#include "lib/sys/textfile.h"
#include "lib/sys/work.h"

/* Far more than the few faults of the parent's own that a fork brings. */
#define NR_TOUCHES	256
#define NOBODY		65534

static struct event fault_counter(void)
{
	return counting(software_event(PERF_COUNT_SW_PAGE_FAULTS_MIN));
}

static void touch_often(void *unused __maybe_unused)
{
	for (int i = 0; i < NR_TOUCHES; i++)
		touch_page();
}

static bool is_counting(const struct event *event)
{
	uint64_t before = event_count(event);

	touch_page();
	return event_count(event) > before;
}

static void disable_own_events(void *unused __maybe_unused)
{
	switch_own_events(false);
}

/* The prctl()s stop and start every event that the calling task opened, and no other's. */
EFFECT_RULE(prctl_switches_own_events)
{
	struct event events[] = { fault_counter(), fault_counter() };

	event_open(&events[0]);
	event_open(&events[1]);
	run_in_child(disable_own_events, NULL);
	expect(is_counting(&events[0]), "a child's prctl() stopped its parent's event");
	disable_own_events(NULL);
	expect(!is_counting(&events[0]) && !is_counting(&events[1]),
	       "an event counts after PR_TASK_PERF_EVENTS_DISABLE");
	switch_own_events(true);
	expect(is_counting(&events[0]) && is_counting(&events[1]),
	       "an event does not count after PR_TASK_PERF_EVENTS_ENABLE");
	effect_observed();
}

static void touch_in_grandchild(void *unused __maybe_unused)
{
	run_in_child(touch_often, NULL);
}

/* The counts of a child, a grandchild and a thread stay in the total after they have exited. */
RULE(exited_tasks_stay_counted)
{
	struct event event = fault_counter(), own = fault_counter();
	uint64_t total;

	event.attr.inherit = 1;
	event_open(&own);
	event_open(&event);
	run_in_child(touch_often, NULL);
	run_in_child(touch_in_grandchild, NULL);
	run_in_thread(touch_often, NULL);
	total = event_count(&event);
	expect(total >= 3 * NR_TOUCHES, "%s: wanted at least %d faults, got %llu",
	       event_describe(&event), 3 * NR_TOUCHES, (unsigned long long)total);
	expect_between("the count of an event without inherit", 0, total - 3 * NR_TOUCHES,
		       event_count(&own));
}

/* The first number that no CPU can have. */
static int nr_possible_cpus(void)
{
	struct cpus possible;
	char list[256];

	if (read_text(list, sizeof(list), "/sys/devices/system/cpu/possible") ||
	    !cpus_parse(&possible, list))
		return INT_MAX;
	return cpus_last(&possible) + 1;
}

/* The pid of no task or of a zombie is ESRCH, and an event needs a task or a CPU. */
RULE(target_must_exist)
{
	struct event control = software_event(PERF_COUNT_SW_DUMMY), event = control;

	event.pid = INT_MAX;
	expect_refusal(&control, &event, ESRCH);
	event.pid = -1;
	expect_refusal(&control, &event, EINVAL);
	event.pid = 0;
	event.cpu = nr_possible_cpus();
	expect_open_errno(&event, EINVAL);
	event.cpu = -1;
	event.pid = start_child(do_nothing, NULL);
	need_call(!waitid(P_PID, event.pid, &(siginfo_t){}, WEXITED | WNOWAIT), "waitid");
	expect_open_errno(&event, ESRCH);
}

/* Without capabilities, a task may watch only those that it may trace. */
RULE(untraceable_task_is_refused)
{
	struct event control = software_event(PERF_COUNT_SW_DUMMY), event = control;

	drop_capabilities();
	need_call(!prctl(PR_SET_DUMPABLE, 1), "prctl(PR_SET_DUMPABLE)");
	control.pid = start_child(sleep_for_ever, NULL);
	need_call(!prctl(PR_SET_DUMPABLE, 0), "prctl(PR_SET_DUMPABLE)");
	event.pid = start_child(sleep_for_ever, NULL);
	expect_refusal(&control, &event, EACCES);
}

static void become_nobody(void *ready)
{
	need_facility(!setresuid(NOBODY, NOBODY, NOBODY), "setresuid");
	prctl(PR_SET_DUMPABLE, 1);
	/* The change of user has cleared this. */
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	for (close(*(int *)ready);; sleep_once(NULL))
		touch_page();
}

/* In a child, since a task without capabilities could not end the other user's. */
static void expect_refused_without_capabilities(void *event)
{
	struct event control = software_event(PERF_COUNT_SW_DUMMY);

	drop_capabilities();
	expect_refusal(&control, event, EACCES);
}

/* Another user's task is counted with privilege, and is EACCES without. */
RULE(other_users_task_needs_privilege)
{
	struct event event = fault_counter();
	int ready[2];
	char byte;

	if (!has_capability(CAP_SETUID) || !has_capability(CAP_SYS_PTRACE) || getuid() == NOBODY)
		skip_untested("it needs CAP_SETUID and CAP_SYS_PTRACE");
	need_call(!pipe(ready), "pipe");
	event.pid = start_child(become_nobody, &ready[1]);
	close(ready[1]);
	need_call(!read(ready[0], &byte, 1), "read");
	expect_counts(event, sleep_once, NULL);
	run_in_child(expect_refused_without_capabilities, &event);
}

/* At the limit on open files, an event is EMFILE. */
RULE(event_needs_a_descriptor)
{
	struct event event = software_event(PERF_COUNT_SW_DUMMY);

	expect_open_errno(&event, 0);
	need_call(!setrlimit(RLIMIT_NOFILE, &(struct rlimit){}), "setrlimit");
	expect_open_errno(&event, EMFILE);
}

TOPIC(NULL)
{
	add_case("counting", &event_needs_a_descriptor, "count_no_descriptor");
	add_case("other_task", &other_users_task_needs_privilege, "count_other_user");
	add_case("task_prctl", &prctl_switches_own_events, "count_prctl");
	add_case("inherit", &exited_tasks_stay_counted, "count_exited_tasks");
	add_case("other_task", &target_must_exist, "count_no_target");
	add_case("other_task", &untraceable_task_is_refused, "count_untraceable_task");
}
