// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/utsname.h>

#include "lib/harness/options.h"
#include "lib/harness/policy.h"
#include "lib/harness/program.h"
#include "lib/harness/run.h"
#include "lib/harness/supervise.h"
#include "lib/harness/tap.h"
#include "lib/sys/cpus.h"
#include "lib/sys/journal.h"
#include "lib/sys/privilege.h"

#define VERSION		"0.2"
#define STACK_KIB	128
#define EXIT_NOTHING_FAILED	4

const struct machine *machine;

/* A case that overran its stack would die of SIGSEGV, and that reads as a broken kernel. */
static void need_stack(void)
{
	struct rlimit stack;

	if (!getrlimit(RLIMIT_STACK, &stack) && stack.rlim_cur < STACK_KIB * 1024)
		errx(EXIT_USAGE, "the cases need %d KiB of stack, and have %d; raise ulimit -s",
		     STACK_KIB, (int)(stack.rlim_cur / 1024));
}

/* Every program selects among all areas' cases, so that they agree on what the run holds. */
static void select_cases(const char *area)
{
	for_each_case(test)
		test->selected = !options.nr_globs;
	for (size_t i = 0; i < options.nr_globs; i++) {
		bool matched = false;

		for_each_case(test) {
			if (!fnmatch(options.globs[i], test->name, 0)) {
				test->selected = true;
				matched |= !strcmp(test->area, area);
			}
		}
		/* Under run.sh, another program may have the match. */
		if (!matched && options.after < 0)
			errx(EXIT_USAGE, "no case matches '%s'; see --list", options.globs[i]);
	}
	select_for_requirements();
}

/* Ends in NULL. The most harmful cases come last, so that a crash loses the fewest results. */
static struct test_case **cases_to_report(const char *area, unsigned int *count)
{
	struct test_case **queue = calloc(nr_cases + 1, sizeof(*queue));

	if (!queue)
		err(1, "calloc");
	*count = 0;
	for (enum harm harm = HARM_NONE; harm <= HARM_CRASHES; harm++)
		for_each_case(test)
			if (test->selected && !strcmp(test->area, area) && test->harm == harm)
				queue[(*count)++] = test;
	return queue;
}

static void print_facts(void)
{
	const char *tree = getenv("PERF_PROBE_TREE");
	struct utsname system;

	uname(&system);
	tap_fact("version", VERSION);
	tap_fact("kernel", "%s", system.release);
	if (options.label && *options.label)
		tap_fact("label", "%s", options.label);
	if (tree && *tree)
		tap_fact("tree", "%s", tree);
	tap_fact("arch", "%s", system.machine);
	tap_fact("machine", "%s", getenv("PERF_PROBE_MACHINE") ?: "native");
	machine->print_facts();
	tap_fact("privilege", "%s", privilege_description());
	tap_fact("options", "%s", options.applied[0] ? options.applied : "none");
}

/* False if a fixture did not go cleanly. */
static bool report_cases(struct test_case **queue)
{
	for (; *queue; queue++) {
		if ((*queue)->rule)
			run_case(*queue);
		else
			judge_requirement(*queue);
		if (told_to_stop())
			break;
		tap_result(*queue);
	}
	return runs_finish();
}

static void start_running(const char *area)
{
	if (options.trace || options.reproduce)
		journal_open();
	pin_to_cpu(home_cpu());
	supervise_start();
	runs_start(area);
}

static void print_comment(const char *line)
{
	printf("// %s\n", line);
}

/* Any program will do for any case, since each holds every topic. */
static int reproduce(const char *name)
{
	struct test_case *test = find_case(name);
	const struct result *result;
	const char *obstacle;

	if (!test || !test->rule)
		errx(EXIT_USAGE, "no case is named '%s'; see ./run.sh --list", name);
	start_running(test->area);
	run_case(test);
	runs_finish();
	supervise_finish();
	result = test->result;
	if (!result->cause && (result->outcome == OUTCOME_PASS || result->outcome == OUTCOME_SKIP))
		errx(EXIT_NOTHING_FAILED, "%s does not fail here: %s%s%s", test->name,
		     word_names[result->word], result->reason[0] ? ", " : "", result->reason);
	obstacle = test->fixture ? "it needs the test module" :
		   machine->print_reproducer(result->reason);
	if (obstacle) {
		machine->print_trace(print_comment);
		print_comment(result->reason);
		fflush(stdout);
		if (result->cause)
			warnx("%s only trips over what %s finds", test->name, result->cause->name);
		errx(EXIT_FAILURE, "%s has no reproducer, since %s; that is its trace", test->name,
		     obstacle);
	}
	if (fflush(stdout))
		err(EXIT_USAGE, "cannot write to standard output");
	return 0;
}

int run_program(const char *area, const struct machine *hooks, int argc, char **argv)
{
	struct test_case **queue;
	unsigned int count;
	bool clean;

	machine = hooks;
	parse_options(argc, argv);
	need_stack();
	cpus_init();
	plan_cases();
	plan_requirements();
	if (options.reproduce)
		return reproduce(options.reproduce);
	select_cases(area);
	queue = cases_to_report(area, &count);
	if (options.list) {
		for (; *queue; queue++)
			puts((*queue)->name);
		return 0;
	}

	if (options.after < 0)
		tap_start(program_invocation_short_name, count);
	else
		tap_continue(options.after);
	if (options.after <= 0)
		print_facts();

	start_running(area);
	clean = report_cases(queue);
	if (!told_to_stop())
		report_stale_known_entries(area, options.after <= 0);
	supervise_finish();
	return clean ? tap_exit_status() : EXIT_FAILURE;
}
