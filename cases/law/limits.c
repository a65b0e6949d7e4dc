// SPDX-License-Identifier: GPL-2.0
/* Both sides of each limit: what is just allowed works, and what is just beyond it is refused. */
#include <errno.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#include "lib/checks/kinds.h"
#include "lib/perf/locked_memory.h"
#include "lib/perf/ring.h"
#include "lib/pmu/core_pmu.h"
#include "lib/sys/privilege.h"
#include "lib/sys/work.h"

#define KIB		1024
#define LARGEST_RING	(2048 * KIB)

static void expect_open_and_ioctl(const struct event *open, uint64_t value, int want)
{
	struct event event = *open;

	set_context("with a %s of %#" PRIx64, event.attr.freq ? "frequency" : "period", value);
	event.attr.sample_period = value;
	expect_open_errno(&event, want);
	if (value > INT64_MAX && !event_ioctl(open, PERF_EVENT_IOC_PERIOD, (uintptr_t)&value))
		symptom_of("fix_period_top_bit", "IOC_PERIOD takes what the open refuses");
	expect_ioctl(open, PERIOD, &value, want);
}

static void expect_highest_frequency(struct event event)
{
	uint64_t highest;
	int error;

	event.attr.freq = 1;
	event.attr.sample_freq = UINT64_MAX;
	set_context("at perf_event_max_sample_rate");
	event_open_within_rate(&event);
	do {
		highest = highest_sample_rate();
		error = event_ioctl(&event, PERF_EVENT_IOC_PERIOD, (uintptr_t)&highest);
	} while (repeat_if(error && highest_sample_rate() != highest,
			   "the kernel lowered its highest sample rate"));
	expect_equal("the errno of IOC_PERIOD", 0, error);
	expect_open_and_ioctl(&event, highest + 1, EINVAL);
	expect_open_and_ioctl(&event, BIT_ULL(32) + 1, EINVAL);
}

/* perf_event_open() and IOC_PERIOD take the same periods. The event is never enabled. */
EFFECT_RULE(open_and_ioctl_agree)
{
	static const uint64_t allowed[] = { 1, INT32_MAX, BIT_ULL(31), BIT_ULL(32), INT64_MAX };
	struct event event = sampler_of(variant, 0);

	event_open(&event);
	/* A driver may have limits of its own. */
	for (size_t i = 0; i < ARRAY_SIZE(allowed) && !variant->pmu; i++)
		expect_open_and_ioctl(&event, allowed[i], 0);
	expect_open_and_ioctl(&event, event.attr.sample_period, 0);
	expect_open_and_ioctl(&event, BIT_ULL(63), EINVAL);
	expect_open_and_ioctl(&event, UINT64_MAX, EINVAL);
	/* A clock turns its frequency into a period as it is opened. */
	if (!kind_has(variant, FOLLOWS_TIME))
		expect_highest_frequency(event);
	effect_observed();
}

static void expect_ring_works(size_t size)
{
	struct event event = fault_event(PERF_SAMPLE_ADDR);
	const char *last_byte;
	uintptr_t address;

	set_context("with a ring of %zu pages", size / getpagesize());
	event_open(&event);
	if (size > (size_t)getpagesize())
		expect_map_errno(&event, size + getpagesize(), PROT_READ, MAP_SHARED, EINVAL);
	event_map(&event, size);
	expect_equal("data_offset", getpagesize(), event.page->data_offset);
	expect_equal("data_size", size, event.page->data_size);
	last_byte = (const char *)event.page + getpagesize() + size - 1;
	expect_equal("the last byte", 0, *last_byte);
	event_enable(&event);
	address = touch_page().address;
	event_disable(&event);
	/* s390 reports only the page of a fault. */
	while ((expect_record(&event, PERF_RECORD_SAMPLE).sample.addr ^ address) / getpagesize())
		continue;
	event_close(&event);
}

/* A ring can have any power of two of pages, and no other number. */
EFFECT_RULE(every_ring_size_works)
{
	struct event held = fault_event(0);

	event_open(&held);
	for (size_t size = getpagesize(); size <= LARGEST_RING; size *= 2)
		expect_ring_works(size);
	effect_observed();
}

static void limit_locked_memory(size_t size)
{
	struct rlimit limit;

	getrlimit(RLIMIT_MEMLOCK, &limit);
	limit.rlim_cur = size;
	limit.rlim_max = MAX(limit.rlim_max, size);
	need_call(!setrlimit(RLIMIT_MEMLOCK, &limit), "setting RLIMIT_MEMLOCK");
}

/* What the user's allowance does not cover is charged to RLIMIT_MEMLOCK, and given back. */
EFFECT_RULE(ring_is_charged)
{
	struct event event = software_event(PERF_COUNT_SW_DUMMY);
	size_t page = getpagesize(), size = page, allowance = need_small_allowance();
	long long before = pinned_kb(), after;
	int error;

	if (paranoid_level() < 0)
		skip_untested("at this paranoid level, locked memory has no limit");
	while (size <= allowance)
		size *= 2;
	limit_locked_memory(size + page);
	charge_rings_to_spare_user();
	event_open(&event);
	use_capabilities(0);

	do {
		set_context("with RLIMIT_MEMLOCK as large as the ring");
		limit_locked_memory(size + page);
		event_map(&event, size);
		after = pinned_kb();
		expect_between("VmPin in kB", (size + page - allowance) / KIB, (size + page) / KIB,
			       after - before);
		event_unmap(&event);
		expect_equal("VmPin after munmap()", before, pinned_kb());
		limit_locked_memory(after * KIB);
		error = event_try_map(&event, size, PROT_READ | PROT_WRITE, MAP_SHARED);
		event_unmap(&event);
		/* Another run of the suite may have rings of the same user. */
	} while (repeat_if(error || (size_t)(after - before) * KIB > size,
			   "the allowance paid for nothing, or the last charge was refused"));

	set_context("with RLIMIT_MEMLOCK and the allowance a page short");
	limit_locked_memory(size - allowance);
	expect_map_errno(&event, size, PROT_READ | PROT_WRITE, MAP_SHARED, EPERM);
	expect_equal("VmPin after the refusal", before, pinned_kb());

	set_context("with CAP_IPC_LOCK");
	use_capabilities(BIT_ULL(CAP_IPC_LOCK));
	event_map(&event, size);
	effect_observed();
}

TOPIC(NULL)
{
	add_kind_cases("law_limits", &open_and_ioctl_agree, STAYS_ON_CPU, "law_period_edges");
	add_case("law_limits", &every_ring_size_works, "law_ring_sizes");
	add_case("law_limits", &ring_is_charged, "law_locked_memory");
}
