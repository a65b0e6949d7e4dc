/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Tries a law in combinations of circumstances, and shrinks one that breaks it.
 *
 * The first value of each axis is the plainest. It goes with every value of the others, and a
 * failure does not name it.
 */
#ifndef PERF_PROBE_CROSS_H
#define PERF_PROBE_CROSS_H

#include "lib/checks/kinds.h"

#define MAX_AXES	10
#define MAX_AXIS_VALUES	16

struct axis {
	const char *name;
	const char *values[MAX_AXIS_VALUES];
};

struct combination {
	uint8_t value[MAX_AXES];
};

struct cross {
	const struct axis *axes[MAX_AXES];	/* NULL for one that stays at its first value */
	bool (*is_possible)(const struct combination *combination);	/* NULL if all are */
	/* Runs in a child of the case, and closes what it opens. */
	void (*check)(const struct combination *combination);
};

enum coverage {
	EACH_VALUE,
	EACH_PAIR,
	EVERY_COMBINATION,	/* of no more than a part holds */
};

/* By PERF_PROBE_CROSS=all. */
bool wants_whole_product(void);
/* Adds PREFIX_KIND for each kind. For the whole product, adds PREFIX_part_N_KIND instead. */
void add_crossed_cases(const char *feature, const struct rule *rule, const struct cross *cross,
		       const char *prefix);
/* In such a case. A combination that skips is left out; the case skips if all do. */
void expect_in_combinations(const struct cross *cross, enum coverage coverage);

#endif
