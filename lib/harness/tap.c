// SPDX-License-Identifier: GPL-2.0
/* kselftest.h keeps its counters in statics, so no other file may include it. */
#include <ctype.h>
#include <string.h>

#include "kselftest.h"

#include "lib/catalog/require.h"
#include "lib/harness/machine.h"
#include "lib/harness/options.h"
#include "lib/harness/plan.h"
#include "lib/harness/tap.h"

#define LOG_FORMAT	1

static bool any_passed, any_failed;

static bool ends_in(const char *text, const char *end)
{
	size_t length = strlen(text);

	return length >= strlen(end) && !strcmp(text + length - strlen(end), end);
}

/* Text from users and from sysfs must not turn into a line, or a test, of its own. */
static void __printf(1, 2) diagnose(const char *format, ...)
{
	char line[2 * REASON_SIZE];
	va_list args;

	va_start(args, format);
	vsnprintf(line, sizeof(line), format, args);
	va_end(args);
	for (char *c = line; *c; c++)
		if (iscntrl((unsigned char)*c))
			*c = ' ';
	ksft_print_msg("%s%s\n", line, ends_in(line, ": OK") || ends_in(line, "fail") ? "." : "");
}

void tap_fact(const char *key, const char *format, ...)
{
	char value[2 * REASON_SIZE];
	va_list args;

	va_start(args, format);
	vsnprintf(value, sizeof(value), format, args);
	va_end(args);
	diagnose("perf_probe %s: %s", key, value);
	fflush(stdout);
}

void tap_start(const char *program, unsigned int nr_planned)
{
	ksft_print_header();
	tap_continue(0);
	ksft_set_plan(nr_planned);
	tap_fact("format", "%d", LOG_FORMAT);
	tap_fact("program", "%s", program);
}

void tap_continue(unsigned int nr_printed)
{
	static char buffer[BUFSIZ];

	/* A result and the lines that explain it go out in one write, or not at all. */
	fflush(stdout);
	setvbuf(stdout, buffer, _IOFBF, sizeof(buffer));
	while (nr_printed--)
		ksft_inc_pass_cnt();
}

static void print_result_line(const struct test_case *test)
{
	/* The framework's printers put a directive before the name, which parsers then lose. */
	switch (test->result->outcome) {
	case OUTCOME_PASS:
		any_passed = true;
		ksft_test_result_pass("%s\n", test->name);
		break;
	case OUTCOME_SKIP:
		ksft_inc_xskip_cnt();
		printf("ok %d %s # SKIP\n", (int)ksft_test_num(), test->name);
		break;
	case OUTCOME_XFAIL:
		ksft_inc_xfail_cnt();
		printf("ok %d %s # XFAIL\n", (int)ksft_test_num(), test->name);
		break;
	default:
		any_failed = true;
		ksft_test_result_fail("%s\n", test->name);
	}
}

static void print_commits(const char *key, const char *hashes)
{
	for_each_word(hash, hashes)
		diagnose("%s: %.*s %s", key, HASH_DIGITS, hash, commit_subject(hash) ?: "");
}

static void print_upstream(const struct test_case *test)
{
	const struct origin *origin;

	if (test->fix) {
		print_commits("upstream", test->fix->hash);
		if (test->result->outcome == OUTCOME_FAIL) {
			print_commits("needs", test->fix->needs);
			print_commits("repairs", test->fix->repairs);
		}
		return;
	}
	origin = feature_origin(test->feature, machine->driver());
	if (origin && origin->commit)
		diagnose("upstream: %s, v%s, \"%s\"", origin->commit, origin->release,
			 commit_subject(origin->commit) ?: "");
	else if (origin)
		diagnose("upstream: v%s", origin->release);
	for_each_commit(commit)
		if (test->rule && has_word(commit->features, test->feature->name))
			print_commits("related", commit->hash);
}

/* What --require takes, and what stands in the line after a result. */
static const char *tag_of(const struct test_case *test)
{
	return test->fix ? test->fix->hash : test->feature->name;
}

static void print_way_to_repeat(const struct test_case *test)
{
	const char *disruptive = (test->fix ? test->fix->harm : test->harm) ? " --disruptive" : "";

	if (!test->rule || (test->fix && require_fix_level(test->fix)))
		diagnose("again: ./run.sh%s --require %s --only %s", disruptive, tag_of(test),
			 test->name);
	else
		diagnose("again: ./run.sh%s --only %s", disruptive, test->name);
}

static void explain_result(const struct test_case *test)
{
	const struct result *result = test->result;
	const char *effect_on = verdict_of(test).effect_on;
	bool failed = result->outcome == OUTCOME_FAIL;
	bool stands_in = result->cause && result->word == WORD_BROKEN;
	const struct test_case *at_fault = stands_in ? result->cause : test;

	diagnose("[%s %s]%s%s", tag_of(at_fault), word_names[result->word],
		 result->reason[0] ? " " : "", result->reason);
	if (result->known)
		diagnose("known: %s", result->known);
	if (effect_on && (result->word == WORD_UNTESTED || strcmp(effect_on, EFFECT_ON_ANY_PMU)))
		diagnose("effect on: %s", effect_on);
	if (result->nr_repeats)
		diagnose("repeats: %u, because %s", result->nr_repeats, result->disturbance);
	if (failed && test->rule)
		diagnose("rule: %s:%d", at_fault->rule->file,
			 at_fault->result->line ?: at_fault->rule->line);
	/* A reader that does not know a fix takes its subject from the log. */
	if (failed || test->fix)
		print_upstream(at_fault);
	if (failed)
		print_way_to_repeat(at_fault);
}

static void print_trace_line(const char *line)
{
	diagnose("trace: %s", line);
}

void tap_result(const struct test_case *test)
{
	print_result_line(test);
	explain_result(test);
	if (options.trace)
		machine->print_trace(print_trace_line);
	fflush(stdout);
}

int tap_exit_status(void)
{
	if (any_failed || ferror(stdout))
		return KSFT_FAIL;
	return any_passed ? KSFT_PASS : KSFT_SKIP;
}
