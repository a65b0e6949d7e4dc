// SPDX-License-Identifier: GPL-2.0
/* Fixes of the filters that IOC_SET_FILTER puts on a tracepoint. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/perf/hold.h"
#include "lib/sys/cpus.h"
#include "lib/sys/task.h"

/* An event takes one filter. This one stays open, since closing the last is slow. */
static struct event counter_on(const char *tracepoint)
{
	struct event event = tracepoint_event(tracepoint, 0);

	event.attr.sample_period = 0;
	hold_event(event);
	event_open(&event);
	return event;
}

static int filter_errno(struct event event, const char *filter)
{
	int error = open_with_filter(&event, filter);

	event_close(&event);
	return error;
}

/* How many of the hits that the work causes get through. */
static uint64_t hits_through(struct event event, const char *filter, work_t *work, void *argument)
{
	int error = open_with_filter(&event, filter);
	uint64_t hits;

	expect(!error, "SET_FILTER: wanted success, got %s", errno_name(error));
	event_enable(&event);
	work(argument);
	hits = event_count(&event);
	event_close(&event);
	return hits;
}

static void need_syntax(struct event event, const char *filter, const char *what)
{
	expect_equal("the errno of SET_FILTER", 0, filter_errno(event, "common_pid != 0"));
	if (filter_errno(event, filter) == EINVAL)
		skip_absent("a filter with %s is refused with EINVAL; a plain one is taken", what);
}

static void take_name(void *name)
{
	rename_self(name);
}

/* Every kind of pattern matches the string in a field of fixed size, not its padding. */
FIX(filter_suffix, {
	.hash = "b82178ad9e28",
	.subject = "tracing/filters: Fix MATCH_END_ONLY regex matching for fixed-size strings",
	.repairs = { "a3291c14ecf0 tracing/filters: Fix MATCH_END_ONLY filter matching" },
	.release = "7.4",
	.symptom = "A filter such as comm ~ \"*sh\" does not match a string of fixed size.",
	.options = "CONFIG_FTRACE",
})
{
	static const struct {
		const char *filter;
		bool matches, by_suffix;
	} rows[] = {
		{ "newcomm ~ \"renamed\"", true, false },
		{ "newcomm ~ \"ren*\"", true, false },
		{ "newcomm ~ \"*nam*\"", true, false },
		{ "newcomm ~ \"r?n*d\"", true, false },
		{ "newcomm ~ \"*nam\"", false, false },
		{ "newcomm ~ \"*med\"", true, true },
		{ "newcomm ~ \"*renamed\"", true, true },
		{ "COMM ~ \"*med\"", true, true },
	};
	struct event event = counter_on("task/task_rename");

	rename_self("renamed");
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		uint64_t hits = hits_through(event, rows[i].filter, take_name, "renamed");

		expect_fixed(hits || !rows[i].by_suffix, "the name \"renamed\" did not match");
		expect_equal("the hits that got through", rows[i].matches, hits);
	}
}

/* A filter that ends in an operator is refused. */
FIX(filter_incomplete, {
	.hash = "1fdc4164e488",
	.subject = "tracing: Reject incomplete event filter expressions",
	.repairs = { "80765597bc58 tracing: Rewrite filter logic to be simpler and faster" },
	.release = "7.4",
	.symptom = "SET_FILTER takes a filter that ends in && or ||.",
	.options = "CONFIG_FTRACE",
})
{
	/* One comparison only: with two, an unfixed kernel reads outside its program. */
	static const char * const filters[] = {
		"common_pid != 0 &&", "common_pid != 0 ||", "common_pid != 0 && !",
		"(common_pid != 0) || ",
	};
	struct event event = counter_on("task/task_rename");

	expect_equal("the errno of SET_FILTER", 0, filter_errno(event, "common_pid != 0"));
	for (size_t i = 0; i < ARRAY_SIZE(filters); i++) {
		int error = filter_errno(event, filters[i]);

		expect_fixed_answer(error, "SET_FILTER succeeded");
		expect_equal("the errno of SET_FILTER", EINVAL, error);
	}
}

static void change_directory(void *path)
{
	syscall(SYS_chdir, path);
}

static void change_to_root_then(void *path)
{
	char root[] = "/";

	change_directory(root);
	change_directory(path);
}

/* A filter can be told that a field points into user space. */
FIX(filter_ustring, {
	.hash = "f37c3bbc6359",
	.subject = "tracing: Add ustring operation to filtering string pointers",
	.repairs = {
		"77360f9bbc7e tracing: Add test for user space strings when filtering on string pointers",
	},
	.release = "5.17",
	.symptom = "SET_FILTER refuses a filter such as filename.ustring == \"/\".",
	.options = "CONFIG_FTRACE_SYSCALLS",
})
{
	static const char is_root[] = "filename.ustring == \"/\"";
	struct event event = counter_on("syscalls/sys_enter_chdir");

	expect_equal("the errno of SET_FILTER", 0, filter_errno(event, "common_pid != 0"));
	expect_fixed_answer(filter_errno(event, is_root) != EINVAL, "SET_FILTER gives EINVAL");
	expect_equal("the errno of SET_FILTER", 0, filter_errno(event, is_root));
}

/* A user string is compared if it can be read, even if it is empty, and never if it cannot. */
FIX(filter_user_string, {
	.hash = "a8c5b0ed89a3",
	.subject = "tracing: Fix filter string testing",
	.repairs = {
		"77360f9bbc7e tracing: Add test for user space strings when filtering on string pointers",
	},
	.release = "6.15",
	.symptom = "A filter matches an unreadable string as the last one, and never an empty one.",
	.options = "CONFIG_FTRACE_SYSCALLS",
})
{
	static const char is_root[] = "filename.ustring == \"/\"";
	void *unreadable = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct event event = counter_on("syscalls/sys_enter_chdir");
	/* The filter takes no page fault, so the strings are on the stack. */
	char dot[] = ".", empty[] = "";
	uint64_t hits;

	need_call(unreadable != MAP_FAILED, "mmap");
	need_syntax(event, is_root, ".ustring");
	if (sizeof(long) == 4 && !hits_through(event, "common_pid != 0", change_directory, dot))
		skip_untested("the kernel does not trace a 32-bit task's system calls");
	expect_equal("the hits on \"/\" and \".\" that got through", 1,
		     hits_through(event, is_root, change_to_root_then, dot));

	hits = hits_through(event, is_root, change_to_root_then, unreadable);
	expect_fixed(hits != 2, "an unreadable string matched as the one before it");
	expect_equal("the hits on \"/\" and an unreadable string that got through", 1, hits);

	hits = hits_through(event, "filename.ustring == \"\"", change_directory, empty);
	expect_fixed(hits, "an empty string did not match");
	expect_equal("the hits that got through", 1, hits);
}

/* The signal is ignored, and its code is negative: no CPU has that number. */
static void send_ignored_signal(void *unused __maybe_unused)
{
	syscall(SYS_tgkill, getpid(), this_tid(), SIGWINCH);
}

static const char *code_against_cpus(const char *operator)
{
	static char filter[80];

	snprintf(filter, sizeof(filter), "sig == %d && code %s CPUS{%d,%d}", SIGWINCH, operator,
		 home_cpu(), second_cpu());
	return filter;
}

/* A number that is no CPU's differs from every set of CPUs, and is in none. */
FIX(filter_not_a_cpu, {
	.hash = "87e0a196153e",
	.subject = "tracing/filters: Handle out-of-range CPU for OP_NE in cpumask comparison",
	.release = "7.4",
	.symptom = "A filter with != CPUS{} drops a number that is no CPU's.",
	.options = "CONFIG_FTRACE",
})
{
	struct event event = counter_on("signal/signal_generate");
	uint64_t hits;

	need_syntax(event, code_against_cpus("!="), "CPUS{}");
	hits = hits_through(event, code_against_cpus("=="), send_ignored_signal, NULL);
	expect_equal("the hits that got through", 0, hits);
	hits = hits_through(event, code_against_cpus("&"), send_ignored_signal, NULL);
	expect_equal("the hits that got through", 0, hits);
	hits = hits_through(event, code_against_cpus("!="), send_ignored_signal, NULL);
	expect_fixed(hits, "a number that is no CPU's did not get through");
	expect_equal("the hits that got through", 1, hits);
}

/* A filter can compare with a negative number. */
FIX(filter_negative, {
	.hash = "6a072128d262",
	.subject = "tracing: Fix event filters and triggers to handle negative numbers",
	.release = "5.1",
	.symptom = "SET_FILTER refuses a filter such as ret == -1.",
	.options = "CONFIG_FTRACE",
})
{
	struct event event = counter_on("signal/signal_generate");
	char filter[48];

	snprintf(filter, sizeof(filter), "sig == %d && code == %d", SIGWINCH, SI_TKILL);
	expect_equal("the errno of SET_FILTER", 0, filter_errno(event, "code == 6"));
	expect_fixed_answer(filter_errno(event, filter) != EINVAL, "SET_FILTER gives EINVAL");
	expect_equal("the hits that got through", 1,
		     hits_through(event, filter, send_ignored_signal, NULL));
}

/* A filter knows the CPU of a hit by the name that no tracepoint's own field can hide. */
FIX(filter_common_cpu, {
	.hash = "b2380577d4fe",
	.subject = "tracing: Have filter accept \"common_cpu\" to be consistent",
	.release = "6.0",
	.symptom = "SET_FILTER refuses a filter on common_cpu.",
	.options = "CONFIG_FTRACE",
})
{
	struct event event = counter_on("task/task_rename");
	char here[32], elsewhere[32];

	snprintf(here, sizeof(here), "common_cpu == %d", home_cpu());
	snprintf(elsewhere, sizeof(elsewhere), "common_cpu != %d", home_cpu());
	expect_equal("the errno of SET_FILTER", 0, filter_errno(event, "common_pid != 0"));
	expect_fixed_answer(filter_errno(event, here) != EINVAL, "SET_FILTER gives EINVAL");
	expect_equal("the hits that got through", 1,
		     hits_through(event, here, take_new_name, NULL));
	expect_equal("the hits that got through", 0,
		     hits_through(event, elsewhere, take_new_name, NULL));
}

/* A filter follows no pointer blindly. One that cannot be read matches nothing. */
FIX(filter_bad_pointer, {
	.hash = "77360f9bbc7e",
	.subject = "tracing: Add test for user space strings when filtering on string pointers",
	.release = "5.17",
	.symptom = "A filter on a system call's string crashes the kernel at a bad pointer.",
	.options = "CONFIG_FTRACE_SYSCALLS",
	.harm = HARM_CRASHES,
})
{
	void *unreadable = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct event event = counter_on("syscalls/sys_enter_chdir");

	need_call(unreadable != MAP_FAILED, "mmap");
	if (sizeof(long) == 4 && !hits_through(event, "common_pid != 0", change_directory, NULL))
		skip_untested("the kernel does not trace a 32-bit task's system calls");
	/* Without a8c5b0ed89a3, it stands for the last string that a filter read. None was this. */
	expect_equal("the hits on a bad pointer that got through", 0,
		     hits_through(event, "filename == \"unread\"", change_directory, unreadable));
}
