// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <err.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/harness/machine.h"
#include "lib/harness/plan.h"

struct test_case *cases;
size_t nr_cases;

static struct topic *topics;
static const struct topic *current_topic;
static char *current_area;
static enum harm current_harm;

void register_topic(struct topic *topic)
{
	struct topic **place = &topics;

	while (*place && strcmp((*place)->file, topic->file) < 0)
		place = &(*place)->next;
	topic->next = *place;
	*place = topic;
}

static void fold(char *name)
{
	for (; *name; name++)
		*name = isalnum((unsigned char)*name) ? tolower(*name) : '_';
}

struct test_case *find_case(const char *name)
{
	char folded[NAME_MAX * 2];

	snprintf(folded, sizeof(folded), "%s", name);
	fold(folded);
	for_each_case(test)
		if (!strcmp(test->name, folded))
			return test;
	return NULL;
}

struct test_case *append_case(const char *area, const char *name)
{
	char *folded = strdup(name);

	cases = realloc(cases, (nr_cases + 1) * sizeof(*cases));
	if (!cases || !folded)
		err(1, "planning %s", name);
	fold(folded);
	cases[nr_cases] = (struct test_case){ .name = folded, .area = area };
	return &cases[nr_cases++];
}

static struct test_case *append_to_topic(const struct rule *rule, struct variant variant,
					 const char *name)
{
	size_t length = strlen(current_area);
	struct test_case *test;

	if (strncmp(name, current_area, length) || name[length] != '_')
		errx(1, "%s: the name %s must start with %s_", current_topic->file, name,
		     current_area);
	test = append_case(current_area, name);
	test->rule = rule;
	test->variant = variant;
	test->harm = current_harm;
	test->fixture = current_topic->fixture;
	return test;
}

void add_case_for(const char *feature_name, const struct rule *rule, const struct pmu *pmu,
		  const void *row, const char *format, ...)
{
	const struct feature *feature = feature_find(feature_name);
	char name[NAME_MAX * 2];
	va_list args;

	if (!feature)
		errx(1, "%s: the table of features has no %s", current_topic->file, feature_name);
	va_start(args, format);
	vsnprintf(name, sizeof(name), format, args);
	va_end(args);
	append_to_topic(rule, (struct variant){ pmu, row }, name)->feature = feature;
}

void add_case(const char *feature, const struct rule *rule, const char *name)
{
	add_case_for(feature, rule, NULL, NULL, "%s", name);
}

void add_fix_case(const char *hash, const struct rule *rule, const void *row)
{
	const struct fix *fix = fix_find(hash);
	struct test_case *test;
	char name[NAME_MAX];

	if (!fix)
		errx(1, "%s: the table of fixes has no %s", current_topic->file, hash);
	snprintf(name, sizeof(name), "fix_%s", fix->name);
	test = append_to_topic(rule, (struct variant){ NULL, row }, name);
	test->fix = fix;
	test->harm = fix->harm;
}

void cases_change_machine(void)
{
	current_harm = HARM_CHANGES_MACHINE;
}

struct result *new_result(void)
{
	struct result *result = calloc(1, sizeof(*result));

	if (!result)
		err(1, "calloc");
	return result;
}

void plan_cases(void)
{
	for (current_topic = topics; current_topic; current_topic = current_topic->next) {
		if (sscanf(current_topic->file, "cases/%m[^/]", &current_area) != 1)
			errx(1, "%s: a topic belongs in cases/AREA/", current_topic->file);
		current_harm = HARM_NONE;
		current_topic->plan();
	}
}

struct verdict verdict_of(const struct test_case *test)
{
	const struct result *result = test->result;
	const char *pmu = NULL;

	if (test->rule && test->rule->shows_effect) {
		pmu = test->variant.pmu ? machine->name_if_hybrid(test->variant.pmu) : NULL;
		pmu = pmu ?: EFFECT_ON_ANY_PMU;
	}
	return (struct verdict){ result->outcome, result->word, result->reason, pmu };
}
