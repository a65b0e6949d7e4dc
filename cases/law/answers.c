// SPDX-License-Identifier: GPL-2.0
/*
 * Questions that have no answer which the suite could call right. The log keeps the answers, for
 * "compare". No event here is ever enabled.
 */
#include <stdlib.h>
#include <string.h>

#include "lib/checks/kinds.h"
#include "lib/perf/attr_fields.h"
#include "lib/pmu/counters.h"
#include "lib/pmu/precise.h"
#include "lib/sys/other_users.h"
#include "report/text.h"

#define NR_FLAGS		(ATTR_DEFER_OUTPUT + 1)
#define NR_SAMPLE_FIELDS	25
#define NR_BRANCH_FILTERS	20

/* Adds words of the form QUESTION=ANSWER. */
typedef void question_t(char **answer, const struct event *event);

static const char * const generic_events[] = {
	"cycles", "instructions", "cache-references", "cache-misses", "branches", "branch-misses",
	"bus-cycles", "stalled-cycles-frontend", "stalled-cycles-backend", "ref-cycles",
};

/* An open changes nothing that a later one can see, so the answer is the same twice. */
static void ask(question_t *question, struct event event)
{
	char *first = NULL, *second = NULL;
	struct event held = event;

	/* The kernel patches its text for the first event of a kind, and again after the last. */
	event_open(&held);
	question(&first, &event);
	question(&second, &event);
	if (strcmp(first ?: "", second ?: "")) {
		if (others_may_hold_events())
			skip_untested("the answer changes, and other programs may hold events");
		fail("%s: the answer was '%s', and then '%s'", event_describe(&event), first ?: "",
		     second ?: "");
	}
	give_answer(first ?: "none");
}

static void add_if_refused(char **answer, const struct event *event, const char *name, int number)
{
	int error = event_open_errno(event);

	if (error && number < 0)
		text_append(answer, " ", "%s=%s", name, errno_name(error));
	else if (error)
		text_append(answer, " ", "%s_%d=%s", name, number, errno_name(error));
}

static void which_bits_are_refused(char **answer, const struct event *plain)
{
	for (unsigned int place = 0; place < NR_FLAGS; place++) {
		struct event event = *plain;

		event_set_flag(&event, place);
		/* The highest frequency varies, and precise_ip is a question of its own. */
		if (!event.attr.freq && !event.attr.precise_ip && attr_flag_name(place))
			add_if_refused(answer, &event, attr_flag_name(place), -1);
	}
	for (int bit = 0; bit < NR_SAMPLE_FIELDS; bit++) {
		struct event event = *plain;

		event.attr.sample_type |= BIT_ULL(bit);
		add_if_refused(answer, &event, "sample_bit", bit);
	}
}

/* Which of the attr's flags and of a sample's fields does this kind of event refuse, and how? */
RULE(refused_bits)
{
	ask(which_bits_are_refused, sampler_of(variant, 0));
}

static void how_many_fit(char **answer, const struct event *cycles)
{
	for (size_t config = 0; config < ARRAY_SIZE(generic_events); config++) {
		struct event group[MAX_COUNTERS] = { as_checked_leader(*cycles) };
		unsigned int size;

		group[0].attr.config = config;
		size = event_try_open(group) ? 0 : fill_group(group);
		close_events(group, size);
		text_append(answer, " ", "%s=%u", generic_events[config], size);
	}
}

static void how_precise(char **answer, const struct event *cycles)
{
	for (size_t config = 0; config < ARRAY_SIZE(generic_events); config++) {
		struct event event = *cycles;
		char levels[MAX_PRECISE + 2] = "";

		event.attr.config = config;
		for (int level = 0; level <= MAX_PRECISE; level++) {
			event.attr.precise_ip = level;
			levels[level] = event_open_errno(&event) ? '-' : '0' + level;
		}
		text_append(answer, " ", "%s=%s", generic_events[config], levels);
	}
}

/* For each cache, the accesses and the misses of reads, writes and prefetches. */
static void which_caches_open(char **answer, const struct event *cycles)
{
	static const char * const caches[] = { "L1D", "L1I", "LL", "DTLB", "ITLB", "BPU", "NODE" };
	struct event event = *cycles;

	event.attr.type = PERF_TYPE_HW_CACHE;
	for (size_t cache = 0; cache < ARRAY_SIZE(caches); cache++) {
		char letters[] = "rRwWpP";

		for (int i = 0; letters[i]; i++) {
			event.attr.config = cache | (i / 2) << 8 | (i % 2) << 16;
			letters[i] = event_open_errno(&event) ? '-' : letters[i];
		}
		text_append(answer, " ", "%s=%s", caches[cache], letters);
	}
}

static void which_filters_are_refused(char **answer, const struct event *cycles)
{
	struct event event = *cycles;

	event.attr.sample_type |= PERF_SAMPLE_BRANCH_STACK;
	for (int bit = 0; bit < NR_BRANCH_FILTERS; bit++) {
		event.attr.branch_sample_type = PERF_SAMPLE_BRANCH_USER | BIT_ULL(bit);
		add_if_refused(answer, &event, "branch_bit", bit);
	}
}

static const struct question {
	const char *name;
	question_t *ask;
	bool samples;
} questions[] = {
	{ "group_sizes", how_many_fit, false },
	{ "caches", which_caches_open, false },
	{ "precise_levels", how_precise, true },
	{ "branch_filters", which_filters_are_refused, true },
};

/* What does this core PMU's driver take? */
RULE(driver_answers)
{
	const struct question *question = variant->row;

	ask(question->ask, question->samples ? cycles_sampling_event(variant->pmu, 0) :
					       cycles_event(variant->pmu));
}

TOPIC(NULL)
{
	add_kind_cases("law_limits", &refused_bits, STAYS_ON_CPU, "law_answer_refusals");
	for (size_t i = 0; i < ARRAY_SIZE(questions); i++)
		add_core_pmu_cases("law_limits", &driver_answers, &questions[i], "law_answer_%s",
				   questions[i].name);
}
