/* SPDX-License-Identifier: GPL-2.0 */
/* Every area's cases and their results, as the parts of the harness see them. */
#ifndef PERF_PROBE_PLAN_H
#define PERF_PROBE_PLAN_H

#include <limits.h>

#include "lib/catalog/fix.h"
#include "lib/catalog/verdict.h"
#include "lib/harness/topic.h"
#include "lib/sys/setting.h"

#define REASON_SIZE		1024
#define MAX_DEPENDENCIES	48

struct result {
	bool given;
	enum outcome outcome;
	enum word word;
	char reason[REASON_SIZE];
	int line;			/* of the failed check, if it is in the rule's own body */
	unsigned int nr_repeats;
	const char *disturbance;	/* the last that caused a repeat */
	const char *known;		/* why an expected failure is accepted */
	struct test_case *cause;	/* the broken case that this one only tripped over */
};

struct test_case {
	char *name;
	const char *area;
	const struct feature *feature;	/* a case has one of these two */
	const struct fix *fix;
	enum harm harm;
	const struct rule *rule;	/* NULL for a require_ case */
	struct variant variant;
	const struct fixture *fixture;
	bool selected, is_being_judged;
	bool has_stand_in;		/* it is not selected, and another has failed for it */
	struct result *result;		/* once it has run */
};

/* What a case's processes leave for the runner, in shared memory. */
struct mailbox {
	struct result result;
	char leftover[PATH_MAX];
	struct setting setting;		/* as it was, if the case has changed one */
	struct dependencies {
		struct test_case *cases[MAX_DEPENDENCIES];
		unsigned int count;
		struct test_case *same_bug;	/* a fix's case */
	} dependencies;
};

extern struct test_case *cases;
extern size_t nr_cases;

#define for_each_case(test) \
	for (struct test_case *(test) = cases; (test) < cases + nr_cases; (test)++)

/* Within an area, topics come in the order of their files' names. */
void plan_cases(void);
struct test_case *append_case(const char *area, const char *name);
/* NULL if there is none. */
struct test_case *find_case(const char *name);
void __noreturn perform_case(const struct test_case *test, struct mailbox *mailbox);
struct result *new_result(void);
void __printf(4, 5) set_result(struct result *result, enum outcome outcome, enum word word,
			       const char *format, ...);
/* The case's result, as the state of its feature is derived from it. */
struct verdict verdict_of(const struct test_case *test);

#endif
