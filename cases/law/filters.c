// SPDX-License-Identifier: GPL-2.0
/* A tracepoint's filter decides as C and fnmatch() do. */
#include <errno.h>
#include <fnmatch.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/checks/smoke.h"
#include "lib/perf/hold.h"
#include "lib/sys/task.h"

#define PADDING_ROUNDS	16

enum { LESS = 1, EQUAL = 2, GREATER = 4 };

static const struct comparison {
	const char *name;
	unsigned int passes;
} comparisons[] = {
	{ "==", EQUAL }, { "!=", LESS | GREATER }, { "<", LESS }, { "<=", LESS | EQUAL },
	{ ">", GREATER }, { ">=", GREATER | EQUAL },
};

/* The signal is ignored, and its code is SI_TKILL, which is negative. */
static void expect_filter_agrees(struct event event, const struct comparison *comparison, int value)
{
	unsigned int order = value > SI_TKILL ? LESS : value == SI_TKILL ? EQUAL : GREATER;
	char filter[64];
	int error;

	snprintf(filter, sizeof(filter), "sig == %d && code %s %d", SIGWINCH, comparison->name,
		 value);
	error = open_with_filter(&event, filter);
	if (error == EINVAL && value < 0)
		symptom_of("fix_filter_negative", "SET_FILTER gives EINVAL");
	expect_equal("the errno of SET_FILTER", 0, error);
	syscall(SYS_tgkill, getpid(), this_tid(), SIGWINCH);
	expect_equal("the hits that got through", !!(comparison->passes & order),
		     event_count(&event));
	event_close(&event);
}

/* Each comparison lets through what it should, on either side of a signed field's value. */
RULE(filter_compares_numbers)
{
	static const int values[] = { 0, INT32_MAX, SI_TKILL + 1, SI_TKILL, INT32_MIN };
	struct event event = tracepoint_event("signal/signal_generate", 0);

	hold_event(event);
	for (size_t i = 0; i < ARRAY_SIZE(values); i++)
		for (size_t j = 0; j < ARRAY_SIZE(comparisons); j++)
			expect_filter_agrees(counting(event), &comparisons[j], values[i]);
}

static bool name_gets_through(const struct event *event, const char *name)
{
	uint64_t before = event_count(event);

	rename_self(name);
	return event_count(event) != before;
}

/* It fills its field. */
static const char longest_name[] = "abcdefghijklmno";
static const char * const names[] = { "", "a", "ab", "abc", "bab", "a*c", longest_name };

static void expect_string_filter(struct event event, const char *operator, const char *pattern)
{
	bool is_infix = *pattern == '*' && pattern[strlen(pattern) - 1] == '*';
	char filter[64];

	snprintf(filter, sizeof(filter), "newcomm %s \"%s\"", operator, pattern);
	expect_equal("the errno of SET_FILTER", 0, open_with_filter(&event, filter));
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		bool passes = *operator == '~' ? !fnmatch(pattern, names[i], 0) :
			      !strcmp(pattern, names[i]) == (*operator == '=');

		/* That would depend on earlier records: see law_filter_padding. */
		if (!passes && is_infix && names[i] != longest_name)
			continue;
		expect(name_gets_through(&event, names[i]) == passes, "the name \"%s\" %s",
		       names[i], passes ? "was dropped" : "got through");
	}
	event_close(&event);
}

/* Two strings are equal only as a whole, and a pattern matches as the shell's does. */
RULE(filter_compares_strings)
{
	/* fix_filter_suffix has those for the end of a string. */
	static const char * const patterns[] = {
		"a", "ab", longest_name, "abcdefghijklmn", "a*", "ab*", "*b*", "*ab*", "*no*",
		"*ba*", "?", "a?", "?a?", "a*c", "a*o", "[ab]", "[a-b]ab", "a[!b]c", "a\\*c", "*b?",
	};
	struct event event = counting(rename_event(0));

	depend_on("trace_filter");
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		expect_string_filter(event, "==", names[i]);
		expect_string_filter(event, "!=", names[i]);
	}
	for (size_t i = 0; i < ARRAY_SIZE(patterns); i++)
		expect_string_filter(event, "~", patterns[i]);
}

/* A pattern is looked for in the string, and not in what an earlier record left behind its end. */
EFFECT_RULE(filter_stops_at_the_end)
{
	struct event event = counting(rename_event(0));

	depend_on("trace_filter");
	expect_equal("the errno of SET_FILTER", 0,
		     open_with_filter(&event, "newcomm ~ \"*mn*\""));
	/* Any other record on this CPU may wipe the field, and so hide the bug. */
	for (int round = 0; round < PADDING_ROUNDS; round++) {
		expect(name_gets_through(&event, longest_name), "the long name was dropped");
		if (name_gets_through(&event, "a"))
			symptom_of("law_filter_padding", "the name \"a\" got through");
	}
	effect_observed();
}

/* C is given each formula too. A, B and C stand for a comparison each. */
#define FORMULAS(each)									\
	each(A && B && C) each(A || B || C) each(A || (B && C)) each((A || B) && C)	\
	each(A && (B || C)) each((A && B) || C) each(!(A)) each(!(!(A)) && B)		\
	each(!(A && B) && C) each(!(A || B) || C) each(A && !(B || C))			\
	each(A || !(B && C)) each(!(A) || (!(B) && !(C))) each(!((A || B) && C))		\
	each(!(!(A && B) || C)) each((A && B) || (!(A) && C)) each(((A)) && ((B || (C))))	\
	each((A || B) && (B || C) && !(A && C)) each(!(A || (B && !(C))) || (A && C))

#define TEXT_OF(formula)	#formula,
#define VALUE_OF(formula)	formula,

static const char * const formulas[] = { FORMULAS(TEXT_OF) "A || B && C", "A && B || C" };

static bool value_of_formula(size_t index, bool A, bool B, bool C)
{
	const bool values[] = { FORMULAS(VALUE_OF) A || (B && C), (A && B) || C };

	return values[index];
}

/* Comparisons combine as in C, for every way that three of them can come out. */
RULE(filter_follows_logic)
{
	static const char * const terms[] = { "y??", "?y?", "??y" };
	struct event event = counting(rename_event(0));

	depend_on("trace_filter");
	for (size_t i = 0; i < ARRAY_SIZE(formulas); i++) {
		char filter[256], *end = filter;

		for (const char *at = formulas[i]; *at; at++)
			end += strchr("ABC", *at) ?
			       sprintf(end, "newcomm ~ \"%s\"", terms[*at - 'A']) :
			       sprintf(end, "%c", *at);
		expect_equal("the errno of SET_FILTER", 0, open_with_filter(&event, filter));
		for (int bits = 0; bits < 8; bits++) {
			bool A = bits & 4, B = bits & 2, C = bits & 1;
			char name[] = { A ? 'y' : 'n', B ? 'y' : 'n', C ? 'y' : 'n', 0 };

			expect(name_gets_through(&event, name) == value_of_formula(i, A, B, C),
			       "the name \"%s\" is judged wrongly", name);
		}
		event_close(&event);
	}
}

TOPIC(NULL)
{
	add_case("law_counts", &filter_compares_numbers, "law_filter_numbers");
	add_case("law_counts", &filter_compares_strings, "law_filter_strings");
	add_case("filter_padding", &filter_stops_at_the_end, "law_filter_padding");
	add_case("law_counts", &filter_follows_logic, "law_filter_logic");
}
