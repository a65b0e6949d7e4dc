// SPDX-License-Identifier: GPL-2.0
/* Which mappings of a ring the kernel takes, and what its first page says of itself. */
#include <errno.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "lib/perf/aux_area.h"
#include "lib/perf/locked_memory.h"
#include "lib/perf/ring.h"
#include "lib/sys/cpus.h"
#include "lib/sys/privilege.h"
#include "lib/sys/textfile.h"
#include "lib/sys/work.h"

#define READ_WRITE	(PROT_READ | PROT_WRITE)

/* A ring is shared, and has 1+2^n pages or only the first. A second mapping has the same size. */
RULE(ring_has_a_power_of_two_pages)
{
	struct event event = software_event(PERF_COUNT_SW_DUMMY), bare = event, again;
	size_t page = getpagesize();

	event_open(&event);
	expect_map_errno(&event, 3 * page, READ_WRITE, MAP_SHARED, EINVAL);
	expect_map_errno(&event, 2 * page, READ_WRITE, MAP_PRIVATE, EINVAL);
	expect_map_errno(&event, 2 * page, READ_WRITE, MAP_SHARED, 0);
	again = event;
	expect_map_errno(&again, page, READ_WRITE, MAP_SHARED, EINVAL);
	event_open(&bare);
	expect_map_errno(&bare, 0, PROT_READ, MAP_SHARED, 0);
	expect_equal("data_size of the first page alone", 0, bare.page->data_size);
}

/* A second mapping shows the same ring. */
RULE(mappings_share_the_ring)
{
	struct event event = software_event(PERF_COUNT_SW_DUMMY), again;

	charge_rings_to_spare_user();
	event_open(&event);
	again = event;
	expect_map_errno(&event, getpagesize(), READ_WRITE, MAP_SHARED, 0);
	expect_map_errno(&again, getpagesize(), READ_WRITE, MAP_SHARED, 0);
	event.page->data_tail = 8;
	expect_equal("data_tail, in the second mapping", 8, again.page->data_tail);
}

/* The page is of the first version, and its size covers the fields that it has. */
RULE(page_describes_itself)
{
	struct event event = software_event(PERF_COUNT_SW_DUMMY);
	size_t least = offsetof(struct perf_event_mmap_page, size) + sizeof(event.page->size);

	event_open_ring(&event);
	expect_equal("compat_version", 0, event.page->compat_version);
	expect_equal("version", 0, event.page->version);
	expect_between("size", least, offsetof(struct perf_event_mmap_page, data_head),
		       event.page->size);
}

static void expect_unmapped(void *address)
{
	expect(msync(address, 1, MS_ASYNC) && errno == ENOMEM, "a child has its parent's ring");
}

/* A ring goes on where mremap() moves it as a whole. No child gets it. */
RULE(ring_can_be_moved)
{
	struct event event = fault_event(0);
	size_t size = 2 * getpagesize();
	void *place = shared_alloc(size);

	event_open(&event);
	event_map(&event, 1);
	run_in_child(expect_unmapped, event.page);
	event.page = mremap(event.page, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, place);
	expect(event.page == place, "mremap: wanted success, got %s", errno_name(errno));
	event_enable(&event);
	touch_page();
	expect_record(&event, PERF_RECORD_SAMPLE);
}

/* The page's lock is even at rest, and rises whenever the kernel rewrites the page. */
RULE(page_lock_counts_updates)
{
	struct event event = fault_event(0);
	uint32_t before, after;

	event_open_ring(&event);
	before = event.page->lock;
	event_enable(&event);
	event_disable(&event);
	after = __atomic_load_n(&event.page->lock, __ATOMIC_ACQUIRE);
	expect(!(before % 2) && !(after % 2) && after > before,
	       "lock: wanted even values that rise, got %u and then %u", before, after);
}

/* A ring beyond both the user's allowance and RLIMIT_MEMLOCK is EPERM. */
RULE(locked_memory_is_limited)
{
	struct event event = software_event(PERF_COUNT_SW_DUMMY);
	long long allowance_kb, size = getpagesize();
	char online[MAX_CPUS];
	struct cpus cpus;

	if (paranoid_level() < 0 ||
	    read_number(&allowance_kb, MLOCK_KB))
		skip_untested("perf_event_paranoid is not seen to keep anyone from the kernel");
	if (read_text(online, sizeof(online), "/sys/devices/system/cpu/online") ||
	    !cpus_parse(&cpus, online))
		skip_untested("/sys is not mounted, so the CPUs' allowances cannot be summed");
	while (size / 1024 <= allowance_kb * (cpus_last(&cpus) + 1))
		size *= 2;
	event_open(&event);
	drop_capabilities();
	need_call(!setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){}), "setrlimit");
	expect_map_errno(&event, need_address_space(size), READ_WRITE, MAP_SHARED, EPERM);
}

TOPIC(NULL)
{
	add_case("ring_buffer", &ring_has_a_power_of_two_pages, "sample_ring_sizes");
	add_case("ring_buffer", &mappings_share_the_ring, "sample_ring_mapped_twice");
	add_case("ring_buffer", &page_describes_itself, "sample_page_version");
	add_case("ring_buffer", &page_lock_counts_updates, "sample_page_lock");
	add_case("ring_buffer", &ring_can_be_moved, "sample_ring_moved");
	add_case("ring_buffer", &locked_memory_is_limited, "sample_ring_mlock");
}
