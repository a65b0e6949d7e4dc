/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One event of each kind that a task can cause. Each kind has code of its own in the kernel to
 * start, stop and read it, so a call that works for page faults may do nothing for another.
 */
#ifndef PERF_PROBE_KINDS_H
#define PERF_PROBE_KINDS_H

#include "lib/checks/smoke.h"

/* What a rule may ask of a kind. */
enum trait {
	ANY_KIND = 0,
	HARMLESS_CPU_WIDE = 1,		/* other tasks lose nothing by it */
	ON_ANY_CPU = 2,			/* it can be bound to any, and its work stays on one */
	CAUSED_BY_EXEC = 4,
	STAYS_ON_CPU = 8,		/* its work does not move the task */
	FOLLOWS_TIME = 16,		/* any work causes it, and it has no single hits */
	IS_EXACT = 32,			/* in a task, only its work is a hit, and just one */
	IS_SOFTWARE = 64,		/* no core PMU counts it */
};

/* Adds PREFIX_KIND for each kind that has the traits. */
void add_kind_cases(const char *feature, const struct rule *rule, enum trait traits,
		    const char *prefix);

/* For a rule that needs just one kind, other than cycles. */
struct variant kind_named(const char *name);
bool kind_has(const struct variant *variant, enum trait trait);

/* Both are disabled. They end the case if the machine has no such event. */
struct event counter_of(const struct variant *variant);
struct event sampler_of(const struct variant *variant, uint64_t sample_type);
/* Causes that event at least once. */
void cause(const struct variant *variant);

/* Both cause the open event until it responds. A failure says when it did not. */
void expect_rise(const struct variant *variant, const struct event *event, const char *when);
void expect_sample_in(const struct variant *variant, struct event *ring, const char *when);

#endif
