// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "lib/catalog/compiler.h"
#include "lib/catalog/fix.h"

const struct fix fixes[] = {
#include "lib/catalog/fixes/core.h"
#include "lib/catalog/fixes/drivers.h"
#include "lib/catalog/fixes/x86_models.h"
#include "lib/catalog/fixes/events.h"
#include "lib/catalog/fixes/probes.h"
#include "lib/catalog/fixes/recent.h"
};

const size_t nr_fixes = ARRAY_SIZE(fixes);

const struct fix *fix_find(const char *hash)
{
	const struct fix *found = NULL;

	for_each_fix(fix) {
		if (strncmp(fix->hash, hash, strnlen(hash, HASH_DIGITS)))
			continue;
		if (found)
			return NULL;
		found = fix;
	}
	return found;
}

const char *commit_subject(const char *hash)
{
	for_each_fix(fix)
		if (!strncmp(fix->hash, hash, HASH_DIGITS))
			return fix->subject;
	for_each_commit(commit)
		if (!strncmp(commit->hash, hash, HASH_DIGITS))
			return commit->subject;
	return NULL;
}

enum reach { OTHER_SERIES, NOT_YET, REACHED };

/* Whether the release has come as far as one in the list. Its own series' entry decides. */
static enum reach reach(struct release release, const char *list)
{
	enum reach found = OTHER_SERIES;

	for_each_word(name, list) {
		struct release entry = release_parse(name);

		if (!entry.stable && release.mainline >= entry.mainline)
			return REACHED;
		if (release.mainline == entry.mainline)
			found = release.stable >= entry.stable ? REACHED : NOT_YET;
	}
	return found;
}

bool release_has_fix(struct release release, const struct fix *fix)
{
	enum reach undone = reach(release, fix->undone);
	bool is_followed = undone != OTHER_SERIES || reach(release, fix->stable) != OTHER_SERIES;

	/* A stable series that the table does not follow may have undone it too. */
	if (undone == REACHED || (fix->undone && release.stable && !is_followed))
		return false;
	if (fix->regressed && release.mainline &&
	    release.mainline < release_parse(fix->regressed).mainline)
		return true;
	if (release.candidate && release.stable)
		release.stable--;
	else if (release.candidate)
		release.mainline--;
	return reach(release, fix->release) == REACHED || reach(release, fix->stable) == REACHED;
}
