// SPDX-License-Identifier: GPL-2.0
/* Watching changes nothing: a program ends alike with a probe on its function and without. */
#include <setjmp.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/pmu/uprobe.h"

#define DEPTH	5

typedef long doing_t(long number);

static PROBED_LATER long call_and_add(doing_t *doing, long number)
{
	return doing(number) + 1;
}

static long probed(doing_t *doing, long number)
{
	long (*function)(doing_t *doing, long number) = call_and_add;

	/* The compiler can then neither inline the function nor call a clone. */
	asm("" : "+r"(function));
	return function(doing, number);
}

static long give_back(long number)
{
	return number;
}

static long recurse(long number)
{
	return number ? probed(recurse, number - 1) : 0;
}

static pid_t child = -1;

/* Both tasks return through the probed function. */
static long fork_inside(long number)
{
	child = fork();
	need_call(child >= 0, "fork");
	return number;
}

static void call_probed(void *result)
{
	*(long *)result = probed(give_back, *(long *)result);
}

static long start_thread(long number)
{
	run_in_thread(call_probed, &number);
	return number - 1;
}

static long number_in_handler;

static void handle_signal(int signal __maybe_unused)
{
	call_probed(&number_in_handler);
}

static long take_signal(long number)
{
	number_in_handler = number;
	signal(SIGUSR1, handle_signal);
	kill(getpid(), SIGUSR1);
	return __atomic_load_n(&number_in_handler, __ATOMIC_RELAXED) - 1;
}

static jmp_buf landing;

static long jump_out(long number __maybe_unused)
{
	longjmp(landing, 1);
}

static long skip_a_return(long number)
{
	if (!setjmp(landing))
		probed(jump_out, 0);
	return number;
}

static const struct doing {
	const char *name;
	doing_t *function;
	unsigned int nr_returns;	/* of the probed function, in the watched thread */
} doings[] = {
	{ "returns", give_back, 1 },
	{ "recurses", recurse, DEPTH + 1 },
	{ "forks", fork_inside, 1 },
	{ "starts a thread", start_thread, 1 },
	{ "takes a signal", take_signal, 2 },
	{ "leaves a frame by longjmp()", skip_a_return, 1 },
};

static void expect_same_end(const struct doing *doing)
{
	long result = probed(doing->function, DEPTH);
	int status = 0;

	if (!child)
		_exit(result != DEPTH + 1);
	expect_equal("its result", DEPTH + 1, result);
	if (child > 0)
		need_call(waitpid(child, &status, 0) == child, "waitpid");
	child = -1;
	expect(!status, "the child ended with wait status %#x", status);
}

/* Whatever a function does, a probe on its return leaves its result alone, and counts it. */
EFFECT_RULE(return_probe_changes_nothing)
{
	struct event event = uprobe_at(call_and_add, 0);
	uint64_t returns = 0;

	for (size_t i = 0; i < ARRAY_SIZE(doings); i++) {
		set_context("with no probe, a function that %s", doings[i].name);
		expect_same_end(&doings[i]);
	}
	depend_on("trace_uprobe_return");
	if (prctl(PR_GET_SECCOMP) > 0)
		skip_untested("a seccomp filter can change the end; see fix_uprobe_return_seccomp");
	event.attr.config = UPROBE_ON_RETURN;
	event.attr.sample_period = 0;
	event_open(&event);
	event_enable(&event);
	for (size_t i = 0; i < ARRAY_SIZE(doings); i++) {
		set_context("with a probe on the return of a function that %s", doings[i].name);
		expect_same_end(&doings[i]);
		returns += doings[i].nr_returns;
		expect_equal("the count", returns, event_count(&event));
	}
	effect_observed();
}

TOPIC(NULL)
{
	add_case("law_witnesses", &return_probe_changes_nothing, "law_unchanged_by_uretprobe");
}
