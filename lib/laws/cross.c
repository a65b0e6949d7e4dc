// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "lib/harness/options.h"
#include "lib/laws/cross.h"
#include "lib/sys/work.h"

/* As many as keep a case in a slow guest well within its time limit. */
#define COMBINATIONS_PER_PART	256
/* A prime, so that stepping by it visits every combination, and each part gets a fair mix. */
#define STRIDE			1000003ULL
/* An attempt that fails may wait out a deadline, and the case has its own. */
#define SHRINKING_NS		8000000000ULL

struct table {
	const struct cross *cross;
	struct combination rows[COMBINATIONS_PER_PART];
	size_t nr_rows;
	size_t next;		/* the row that the child is at */
};

/* Whether a row has had that value of one axis beside that value of another, or of the same. */
static bool covered[MAX_AXES][MAX_AXIS_VALUES][MAX_AXES][MAX_AXIS_VALUES];

static int nr_values(const struct cross *cross, int axis)
{
	int count = 1;

	while (cross->axes[axis] && count < MAX_AXIS_VALUES && cross->axes[axis]->values[count])
		count++;
	return count;
}

static bool is_possible(const struct cross *cross, const struct combination *combination)
{
	return !cross->is_possible || cross->is_possible(combination);
}

static uint64_t nr_combinations(const struct cross *cross)
{
	uint64_t count = 1;

	for (int axis = 0; axis < MAX_AXES; axis++)
		count *= nr_values(cross, axis);
	return count;
}

bool wants_whole_product(void)
{
	const char *value = getenv("PERF_PROBE_CROSS") ?: "";

	if (*value && strcmp(value, "pairs") && strcmp(value, "all"))
		errx(EXIT_USAGE, "PERF_PROBE_CROSS is '%s'; it takes pairs or all", value);
	return !strcmp(value, "all");
}

void add_crossed_cases(const char *feature, const struct rule *rule, const struct cross *cross,
		       const char *prefix)
{
	char name[64];

	if (!wants_whole_product())
		return add_kind_cases(feature, rule, STAYS_ON_CPU, prefix);
	for (unsigned int part = 0; part * COMBINATIONS_PER_PART < nr_combinations(cross); part++) {
		snprintf(name, sizeof(name), "%s_part_%u", prefix, part + 1);
		add_kind_cases(feature, rule, STAYS_ON_CPU, name);
	}
}

static void add_part(struct table *table, unsigned int part)
{
	uint64_t total = nr_combinations(table->cross);
	uint64_t first = (part - 1ULL) * COMBINATIONS_PER_PART;

	for (uint64_t i = first; i < total && i < first + COMBINATIONS_PER_PART; i++) {
		struct combination *row = &table->rows[table->nr_rows];
		uint64_t digits = i * STRIDE % total;

		for (int axis = 0; axis < MAX_AXES; axis++) {
			row->value[axis] = digits % nr_values(table->cross, axis);
			digits /= nr_values(table->cross, axis);
		}
		table->nr_rows += is_possible(table->cross, row);
	}
}

static int new_pairs(const struct combination *row, int axis)
{
	int count = 0;

	for (int other = 0; other < MAX_AXES; other++)
		count += !covered[axis][row->value[axis]][other][row->value[other]];
	/* A value that no row has had yet comes before any number of pairs. */
	return count + MAX_AXES * !covered[axis][row->value[axis]][axis][row->value[axis]];
}

/* Gives the axis the value that adds the most. The salt decides among equals. */
static void choose_value(const struct cross *cross, struct combination *row, int axis,
			 unsigned int salt)
{
	struct combination candidate = *row;
	int most = -1;

	for (int i = 0; i < nr_values(cross, axis); i++) {
		candidate.value[axis] = (salt + i) % nr_values(cross, axis);
		if (new_pairs(&candidate, axis) > most && is_possible(cross, &candidate)) {
			most = new_pairs(&candidate, axis);
			*row = candidate;
		}
	}
}

static unsigned int hash_of(const char *text)
{
	unsigned int hash = 0;

	while (*text)
		hash = hash * 31 + *text++;
	return hash;
}

/* Adds a row with both values, unless one has them or they exclude each other. */
static void cover(struct table *table, int one, int one_value, int other, int other_value)
{
	unsigned int salt = hash_of(running_case_name()) + table->nr_rows;
	struct combination row = {};

	row.value[one] = one_value;
	row.value[other] = other_value;
	if (covered[one][one_value][other][other_value] || !is_possible(table->cross, &row))
		return;
	expect(table->nr_rows < ARRAY_SIZE(table->rows), "the axes have too many pairs");
	for (int axis = 0; axis < MAX_AXES; axis++)
		if (axis != one && axis != other)
			choose_value(table->cross, &row, axis, salt >> axis);
	for (int a = 0; a < MAX_AXES; a++)
		for (int b = 0; b < MAX_AXES; b++)
			covered[a][row.value[a]][b][row.value[b]] = true;
	table->rows[table->nr_rows++] = row;
}

static void add_covering_rows(struct table *table, enum coverage coverage)
{
	const struct cross *cross = table->cross;

	for (int a = 0; a < MAX_AXES; a++)
		for (int i = 0; i < nr_values(cross, a); i++)
			cover(table, a, i, a, i);
	for (int a = 0; a < MAX_AXES && coverage == EACH_PAIR; a++)
		for (int b = a + 1; b < MAX_AXES; b++)
			for (int i = 0; i < nr_values(cross, a); i++)
				for (int j = 0; j < nr_values(cross, b); j++)
					cover(table, a, i, b, j);
}

/* A fork costs a guest more than most rows do, so they share a child until one gives a verdict. */
static void check_rows(void *opaque)
{
	struct table *table = opaque;

	for (; table->next < table->nr_rows; table->next++) {
		journal_restart(running_case_name());
		table->cross->check(&table->rows[table->next]);
	}
}

/* Gives NULL if the remaining rows pass, and else the reason of the one at table->next. */
static char *attempt(struct table *table, bool *is_failure)
{
	pid_t child = start_child(check_rows, table);
	char *reason;
	int status;

	need_call(waitpid(child, &status, 0) == child, "waitpid");
	reason = withdraw_verdict(is_failure);
	if (reason || !status)
		return reason;
	*is_failure = true;
	need_call(asprintf(&reason, "the task ended with wait status %#x", status) > 0, "asprintf");
	return reason;
}

static char *failure_of(struct table *table, struct combination row)
{
	bool is_failure = false;
	char *reason;

	table->rows[0] = row;
	table->nr_rows = 1;
	table->next = 0;
	reason = attempt(table, &is_failure);
	return is_failure ? reason : NULL;
}

static void __noreturn fail_with_smallest(struct table *table, char *reason)
{
	const struct cross *cross = table->cross;
	struct combination row = table->rows[table->next];
	uint64_t give_up = monotonic_ns() + SHRINKING_NS;
	char text[256] = "";
	size_t used = 0;

	for (int axis = MAX_AXES; axis-- && monotonic_ns() < give_up;) {
		struct combination plainer = row;
		char *still;

		plainer.value[axis] = 0;
		still = row.value[axis] ? failure_of(table, plainer) : NULL;
		if (still) {
			row = plainer;
			reason = still;
		}
	}
	/* A trace has only the row that ran last. */
	if (journal_is_kept())
		failure_of(table, row);
	for (int axis = 0; axis < MAX_AXES; axis++)
		if (row.value[axis])
			used += snprintf(text + used, sizeof(text) - used, " %s=%s",
					 cross->axes[axis]->name,
					 cross->axes[axis]->values[row.value[axis]]);
	fail("%s; %s%s", reason, used ? "it takes" : "in the plainest combination", text);
}

void expect_in_combinations(const struct cross *cross, enum coverage coverage)
{
	const char *part = strstr(running_case_name(), "_part_");
	struct table *table = shared_alloc(sizeof(*table));
	char *reason, *first_skip = NULL;
	size_t nr_skipped = 0;
	bool is_failure;

	table->cross = cross;
	if (part || coverage == EVERY_COMBINATION)
		add_part(table, part ? atoi(part + strlen("_part_")) : 1);
	else
		add_covering_rows(table, coverage);
	for (; (reason = attempt(table, &is_failure)); table->next++) {
		if (is_failure)
			fail_with_smallest(table, reason);
		first_skip = first_skip ?: reason;
		nr_skipped++;
	}
	if (nr_skipped == table->nr_rows)
		skip_untested("%s", first_skip ?: "no combination of this part is possible here");
	if (nr_skipped)
		caveat("%zu of %zu combinations were left out: %s", nr_skipped, table->nr_rows,
		       first_skip);
}
