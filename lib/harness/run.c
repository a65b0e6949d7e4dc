// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "lib/catalog/require.h"
#include "lib/harness/known.h"
#include "lib/harness/machine.h"
#include "lib/harness/options.h"
#include "lib/harness/run.h"
#include "lib/harness/supervise.h"
#include "lib/harness/tap.h"
#include "lib/sys/kernel.h"

#define ANNOUNCE_US	200000

static const char *own_area, *obstacle;
static const struct fixture *fixture;
static bool fixtures_clean = true;

void runs_start(const char *area)
{
	own_area = area;
	obstacle = machine->prepare();
}

static void change_fixture(const struct fixture *next)
{
	if (fixture)
		fixtures_clean &= fixture->teardown();
	fixture = next;
	if (fixture)
		fixture->setup();
}

bool runs_finish(void)
{
	change_fixture(NULL);
	return fixtures_clean;
}

static const char *why_too_disruptive(const struct test_case *test)
{
	static const char * const reasons[] = {
		[HARM_CHANGES_MACHINE] = "it changes the machine's settings; give --disruptive",
		[HARM_CORRUPTS] = "without the fix it spoils other events; give --disruptive",
		[HARM_WARNS] = "without the fix the kernel warns; give --disruptive",
		[HARM_HANGS] = "without the fix a task hangs; give --disruptive",
		[HARM_CRASHES] = "without the fix the kernel crashes; give --disruptive",
	};

	if (test->harm == HARM_NONE || options.disruption == DISRUPT_ALWAYS)
		return NULL;
	if (options.disruption == DISRUPT_IF_CLAIMED &&
	    (test->harm == HARM_CHANGES_MACHINE || fix_is_expected(test->fix)))
		return NULL;
	return reasons[test->harm];
}

static void name_missing_option(const struct test_case *test)
{
	const char *options = test->fix ? test->fix->options : test->feature->options;
	const char *missing = missing_kernel_option(options ?: "");
	struct result *result = test->result;
	size_t used = strlen(result->reason);

	if (missing && result->word == WORD_UNTESTED && !result->cause)
		snprintf(result->reason + used, REASON_SIZE - used, "; %s is not set", missing);
}

/* Puts a verdict in a fix's words. */
static void judge_fix(const struct fix *fix, struct result *result, enum ending ending)
{
	if (ending == ENDED_WITH_WARNING && fix->harm >= HARM_CORRUPTS)
		result->word = WORD_MISSING;
	else if (ending == ENDED_BY_TIMEOUT && fix->harm == HARM_HANGS)
		result->word = WORD_MISSING;
	else if (result->word == WORD_ABSENT)
		result->word = WORD_UNTESTED;
	else if (result->outcome == OUTCOME_PASS)
		result->word = WORD_FIXED;

	if (result->word == WORD_UNTESTED)
		result->outcome = OUTCOME_SKIP;
	if (result->word == WORD_MISSING && !fix_is_expected(fix))
		result->outcome = OUTCOME_XFAIL;
}

static bool is_broken(const struct test_case *test)
{
	return state_of_word(test->result->word) == FEATURE_BROKEN;
}

/* Runs those that have not run, so a sound kernel pays only for what it lacks. */
static struct test_case *find_cause(const struct dependencies *dependencies)
{
	for (unsigned int i = 0; i < dependencies->count; i++) {
		struct test_case *needed = dependencies->cases[i];

		if (needed->is_being_judged)
			continue;
		run_case(needed);
		if (needed->result->cause)
			return needed->result->cause;
		if (is_broken(needed))
			return needed;
	}
	return NULL;
}

/* A refusal of everything looks like an absent feature, so that verdict is doubted too. */
static void blame_dependency(struct test_case *test, const struct dependencies *dependencies)
{
	struct result *result = test->result;
	struct test_case *cause;

	if (!is_broken(test) && result->word != WORD_ABSENT)
		return;
	cause = find_cause(dependencies);
	if (!cause)
		return;
	result->cause = cause;
	/* Where --only has left the cause out, one case must fail in its place. */
	if (!cause->selected && !cause->has_stand_in && cause->result->outcome == OUTCOME_FAIL &&
	    test->selected && !strcmp(test->area, own_area)) {
		cause->has_stand_in = true;
		set_result(result, OUTCOME_FAIL, WORD_BROKEN, "%s, which it depends on, fails: %s",
			   cause->name, cause->result->reason);
	} else if (cause->fix) {
		set_result(result, OUTCOME_SKIP, WORD_UNTESTED, "it relies on %s (%s); see %s",
			   cause->fix->hash, cause->fix->subject, cause->name);
	} else {
		set_result(result, OUTCOME_SKIP, WORD_UNTESTED, "%s is broken; see %s",
			   cause->feature->name, cause->name);
	}
}

static void follow_missing_fix(struct result *result, struct test_case *fix_case)
{
	size_t used = strlen(result->reason);

	if (!fix_case || result->outcome != OUTCOME_FAIL)
		return;
	run_case(fix_case);
	if (fix_case->result->word != WORD_MISSING)
		return;
	result->outcome = fix_case->result->outcome;
	snprintf(result->reason + used, REASON_SIZE - used, "; see %s", fix_case->name);
}

void excuse_if_known(struct test_case *test)
{
	const struct known *entry = known_find(test->name);
	struct result *result = test->result;

	if (entry && (result->outcome == OUTCOME_FAIL || result->outcome == OUTCOME_XFAIL)) {
		result->outcome = OUTCOME_XFAIL;
		result->known = entry->reason;
	}
}

/* A crash leaves no result, so the log must name the fix beforehand. */
static void announce(const struct fix *fix)
{
	tap_fact("next", "%s (%s) is missing if the log ends here", fix->hash, fix->subject);
	/* Nothing says when a pipe's reader has got the line out of the machine. */
	usleep(ANNOUNCE_US);
}

void run_case(struct test_case *test)
{
	const char *hindrance = obstacle ?: why_too_disruptive(test);
	struct dependencies dependencies = {};
	enum ending ending;

	if (test->result)
		return;
	test->result = new_result();
	if (hindrance) {
		set_result(test->result, OUTCOME_SKIP, WORD_UNTESTED, "%s", hindrance);
		return;
	}
	if (test->fixture && test->fixture != fixture)
		change_fixture(test->fixture);
	if (test->harm == HARM_CRASHES)
		announce(test->fix);
	test->is_being_judged = true;
	ending = supervise_case(test, &dependencies);
	machine->after_case(is_broken(test));
	/* A warning is a failure wherever it comes from. */
	if (ending != ENDED_WITH_WARNING)
		blame_dependency(test, &dependencies);
	if (ending == ENDED_BY_ITSELF)
		follow_missing_fix(test->result, dependencies.same_bug);
	test->is_being_judged = false;
	if (test->fix && !test->result->cause)
		judge_fix(test->fix, test->result, ending);
	name_missing_option(test);
	excuse_if_known(test);
}
