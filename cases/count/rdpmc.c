// SPDX-License-Identifier: GPL-2.0
/* Reading a counter in user space, by the mmap page and RDPMC. */
#include "lib/checks/overcommit.h"
#include "lib/perf/ring.h"
#include "lib/perf/user_page.h"
#include "lib/sys/arch.h"
#include "lib/sys/textfile.h"
#include "lib/sys/work.h"

#define NR_OVERFLOWS	3

/* False if the kernel changed the page meanwhile. */
static bool count_from_page(const struct event *event, uint64_t *count)
{
	uint32_t lock = __atomic_load_n(&event->page->lock, __ATOMIC_ACQUIRE);
	struct perf_event_mmap_page page = *event->page;
	int spare_bits = 64 - page.pmc_width;

	expect(page.index, "%s: it has a counter, and its page's index is 0",
	       event_describe(event));
	expect_between("pmc_width", 32, 64, page.pmc_width);
	*count = page.offset + ((int64_t)(rdpmc(page.index - 1) << spare_bits) >> spare_bits);
	return lock == __atomic_load_n(&event->page->lock, __ATOMIC_ACQUIRE);
}

static struct event readable_by_rdpmc(const struct pmu *pmu)
{
	struct event event = timed_cycles(pmu);
	long long allowed = -1;

	if (!ARCH_IS_X86)
		skip_untested("the suite reads counters in user space only on x86");
	read_number(&allowed, "%s/rdpmc", pmu->path);
	event.attr.pinned = 1;
	event_open_ring(&event);
	expect_equal("the index of an event that has never run", 0, event.page->index);
	event_enable(&event);
	if (allowed >= 0)
		expect_equal("cap_user_rdpmc", allowed > 0, event.page->cap_user_rdpmc);
	if (!event.page->cap_user_rdpmc)
		skip_untested("the rdpmc file of %s is 0, or unreadable", pmu->name);
	return event;
}

static void expect_page_gives_count(const struct event *event, const char *when)
{
	uint64_t before, count;

	set_context("%s", when);
	do {
		spin();
		before = event_count(event);
	} while (repeat_if(!count_from_page(event, &count), "the page changed as it was read"));
	expect_between("the count by RDPMC", before, event_count(event), count);
}

/* Where sysfs allows RDPMC, the page says so, and gives the count that read() gives. */
EFFECT_RULE(page_gives_count)
{
	struct event event = readable_by_rdpmc(variant->pmu);

	expect_page_gives_count(&event, "at first");
	sleep_once(NULL);
	expect_page_gives_count(&event, "after a sleep");
	event_disable(&event);
	expect_equal("the index of a disabled event", 0, event.page->index);
	expect_equal("its offset", event_count(&event), event.page->offset);
	event_enable(&event);
	expect_page_gives_count(&event, "after a pause");
	effect_observed();
}

/* The same holds on every counter, while the others are given up one by one. */
RULE(page_gives_count_on_each_counter)
{
	struct event first = readable_by_rdpmc(variant->pmu), copy = first;
	static struct event copies[MAX_COUNTERS];
	unsigned int count;

	depend_on("count_rdpmc_%s", variant->pmu->name);
	copy.page = NULL;
	count = fill_counters(copies, MAX_COUNTERS, copy);
	if (!count) {
		struct event leader = timed_cycles(variant->pmu);

		if (open_largest_group(&leader) > 1)
			skip_if_counters_held(&copy);
		skip_untested("%s has no second counter free for cycles", variant->pmu->name);
	}
	for (unsigned int i = 0; i < count; i++)
		event_map(&copies[i], 1);
	event_close(&first);
	for (unsigned int i = 0; i < count; i++) {
		expect_page_gives_count(&copies[i], "on one of several counters");
		event_close(&copies[i]);
	}
}

/* A counter is set back at each overflow, and the page makes up for that. */
RULE(page_gives_count_after_overflows)
{
	struct event permit = readable_by_rdpmc(variant->pmu);
	struct event event = cycles_sampling_event(variant->pmu, 0);
	uint64_t count;

	depend_on("count_rdpmc_%s", variant->pmu->name);
	need_sampling(variant->pmu);
	event_close(&permit);
	event.attr.pinned = 1;
	event_start(&event);
	for (int i = 0; i < NR_OVERFLOWS; i++)
		expect_sample_from_work(&event);
	while (repeat_if(!count_from_page(&event, &count), "the page changed as it was read"))
		;
	expect_between("the count by RDPMC", NR_OVERFLOWS * event.attr.sample_period,
		       event_count(&event), count);
}

/* The same holds after a running event is reset. */
EFFECT_RULE(page_gives_count_after_reset)
{
	const struct pmu *pmu = need_usable_core_pmu();
	struct event event = readable_by_rdpmc(pmu);
	uint64_t count, wrap = BIT_ULL(event.page->pmc_width % 64);
	long switches;

	depend_on("count_rdpmc_%s", pmu->name);
	do {
		switches = switches_so_far();
		expect_ioctl(&event, RESET, 0, 0);
	} while (repeat_if(!count_from_page(&event, &count) || switches_so_far() != switches,
			   "the event was scheduled again"));
	/* The reset leaves the counter's value in the offset without extending its sign. */
	if (wrap > 1 && count + wrap <= event_count(&event))
		symptom_of("count_rdpmc_reset", "the count by RDPMC is 2^%u too low",
			   event.page->pmc_width);
	expect_between("the count by RDPMC", 0, event_count(&event), count);
	effect_observed();
}

TOPIC(NULL)
{
	add_core_pmu_cases("user_rdpmc", &page_gives_count, NULL, "count_rdpmc");
	add_core_pmu_cases("user_rdpmc", &page_gives_count_on_each_counter, NULL,
			   "count_rdpmc_each");
	add_core_pmu_cases("user_rdpmc", &page_gives_count_after_overflows, NULL,
			   "count_rdpmc_sampling");
	add_case("rdpmc_reset", &page_gives_count_after_reset, "count_rdpmc_reset");
}
