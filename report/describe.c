// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "describe.h"
#include "lib/catalog/fix.h"
#include "text.h"

char *describe_commit(const char *hash, const char *subject)
{
	char *text = text_format("%.*s", HASH_DIGITS, hash);

	subject = subject ?: commit_subject(hash);
	if (subject)
		text_append(&text, " ", "%s", subject);
	return text;
}

char *describe_upstream(const struct log *log, const char *feature)
{
	const struct origin *origin = log_origin(log, feature);
	char *text = NULL;

	if (!origin)
		return text_copy(feature_find(feature) ? "in no release" : "unknown");
	if (origin->commit)
		text = text_copy(origin->commit);
	text_append(&text, ", ", "v%s", origin->release);
	if (origin->commit && commit_subject(origin->commit))
		text_append(&text, ", ", "\"%s\"", commit_subject(origin->commit));
	return text;
}

char *describe_releases(const char *hash)
{
	const struct fix *fix = fix_find(hash);
	char *text;

	if (!fix)
		return NULL;
	text = text_format("in %s", fix->release);
	for_each_word(release, fix->stable)
		text_append(&text, ", ", "%.*s", (int)strcspn(release, " "), release);
	for_each_word(release, fix->undone)
		text_append(&text, release == fix->undone ? "; undone in " : ", ", "%.*s",
			    (int)strcspn(release, " "), release);
	return text;
}

char *describe_kernel(const struct log *log)
{
	char *text = text_copy(log->facts[FACT_LABEL] ?: log_fact(log, FACT_KERNEL));

	if (log->facts[FACT_TREE])
		text_append(&text, " ", "(%s)", log->facts[FACT_TREE]);
	return text;
}

char *describe_run(const struct log *log)
{
	char *text = describe_kernel(log);

	if (log->facts[FACT_LABEL])
		text_append(&text, ": ", "%s", log_fact(log, FACT_KERNEL));
	text_append(&text, " ", "on %s, %s", log_fact(log, FACT_ARCH), log_fact(log, FACT_MACHINE));
	return text;
}

char *describe_totals(const struct log *log)
{
	char *text = text_format("%zu passed, %zu failed, %zu skipped", log->totals[OUTCOME_PASS],
				 log->totals[OUTCOME_FAIL], log->totals[OUTCOME_SKIP]);

	if (log->totals[OUTCOME_XFAIL])
		text_append(&text, ", ", "%zu known to fail", log->totals[OUTCOME_XFAIL]);
	return text;
}

char *describe_fix_totals(const struct log *log)
{
	size_t totals[NR_WORDS] = {};

	for (size_t i = 0; i < log->nr_fixes; i++)
		totals[log->fixes[i].state]++;
	return text_format("%zu fixed, %zu missing, %zu untested", totals[WORD_FIXED],
			   totals[WORD_MISSING], totals[WORD_UNTESTED]);
}

char *describe_failure(const struct log *log)
{
	if (!log->failure)
		return NULL;
	return text_format("%s%s", log->failure, log->cut_short ? "; the run did not finish" : "");
}
