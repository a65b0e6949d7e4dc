// SPDX-License-Identifier: GPL-2.0
/* From a DRM device to its PMU, as GPU monitors go. */
#include <string.h>

#include "lib/pmu/core_pmu.h"
#include "lib/pmu/drm.h"
#include "lib/pmu/pmu_format.h"

static const char * const drm_drivers[] = { "i915", "xe" };

/* A PMU of that driver whose name is no card's. */
static const struct pmu *unclaimed_pmu(const char *driver, const struct drm_card *cards,
				       size_t nr_cards)
{
	size_t length = strlen(driver);

	for_each_pmu(pmu) {
		bool claimed = strncmp(pmu->name, driver, length) ||
			       (pmu->name[length] && pmu->name[length] != '_');

		for (size_t i = 0; i < nr_cards; i++)
			claimed |= !strcmp(cards[i].pmu_name, pmu->name);
		if (!claimed)
			return pmu;
	}
	return NULL;
}

/* A card's address gives its PMU's name, type and events. A card need not have a PMU. */
EFFECT_RULE(cards_lead_to_pmus)
{
	const char *driver = *(const char * const *)variant->row;
	size_t nr_cards, nr_found = 0, nr_virtual = 0;
	const struct drm_card *cards = drm_cards(driver, &nr_cards);
	const struct pmu *stray = unclaimed_pmu(driver, cards, nr_cards);

	need_sysfs();
	for (const struct drm_card *card = cards; card < cards + nr_cards; card++) {
		const struct pmu *pmu = NULL;

		for_each_pmu(each)
			if (!strcmp(each->name, card->pmu_name))
				pmu = each;
		nr_virtual += card->is_virtual_function;
		expect(pmu || !stray || card->is_virtual_function,
		       "%s is bound to %s: expected PMU %s, found %s", card->name, driver,
		       card->pmu_name, stray->name);
		if (!pmu)
			continue;
		set_context("%s", card->name);
		expect_pmu_type(pmu);
		set_context("%s", "");
		expect(pmu_has_file(pmu, "events", ""), "%s: %s has no events directory",
		       card->name, pmu->name);
		nr_found++;
	}
	if (!nr_cards)
		skip_untested("no card is bound to %s", driver);
	if (!nr_found && nr_virtual == nr_cards)
		skip_untested("virtual function, no PMU");
	if (!nr_found)
		skip_untested("%s registers no PMU", driver);
	if (nr_found < nr_cards)
		caveat("%zu of %zu cards have no PMU", nr_cards - nr_found, nr_cards);
	effect_observed();
}

TOPIC(NULL)
{
	for (size_t i = 0; i < ARRAY_SIZE(drm_drivers); i++)
		add_case_for("pmu_drm", &cards_lead_to_pmus, NULL, &drm_drivers[i], "pmu_drm_%s",
			     drm_drivers[i]);
}
