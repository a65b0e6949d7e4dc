// SPDX-License-Identifier: GPL-2.0
/* What a sample says of addresses that have no page table yet, or are the kernel's. */
#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/checks/fields.h"
#include "lib/perf/ring.h"
#include "lib/sys/arch.h"
#include "lib/sys/work.h"

#define SIZES	(PERF_SAMPLE_DATA_PAGE_SIZE | PERF_SAMPLE_CODE_PAGE_SIZE)

static uint64_t data_size_at(struct event *event, const char *page)
{
	struct record record;

	do {
		record = expect_record(event, PERF_RECORD_SAMPLE);
	} while (record.sample.addr != (uintptr_t)page);
	return record.sample.data_page_size;
}

/* Whichever level of its page table a fault has to make, it has no page before and one after. */
RULE(page_appears_at_any_address)
{
	struct event after = fault_event(PERF_SAMPLE_ADDR | SIZES), before = after;

	need_sample_type(SIZES);
	skip_if_always_zero(PERF_SAMPLE_DATA_PAGE_SIZE);
	before.attr.config = PERF_COUNT_SW_PAGE_FAULTS;
	event_start(&before);
	event_start(&after);
	/* Each is a hint, which the kernel may pass over. */
	for (size_t bit = 21; bit < 8 * sizeof(long) && bit < 46; bit += 3) {
		char *page = mmap((void *)(1UL << bit), 1, PROT_READ | PROT_WRITE,
				  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

		need_call(page != MAP_FAILED, "mmap");
		madvise(page, 1, MADV_NOHUGEPAGE);
		__atomic_store_n(page, 1, __ATOMIC_RELAXED);
		set_context("at %p", page);
		expect_equal("DATA_PAGE_SIZE before the fault", 0, data_size_at(&before, page));
		expect_equal("DATA_PAGE_SIZE after it", getpagesize(), data_size_at(&after, page));
		munmap(page, 1);
	}
}

/* The kernel's code is on pages too, which may be huge. */
RULE(kernel_code_has_a_page)
{
	struct event event = fault_event(SIZES);
	uint64_t size;

	if (!ARCH_IS_X86)
		skip_untested("only on x86 is the kernel known to be in a task's page table");
	need_sample_type(SIZES);
	event.attr.exclude_kernel = 0;
	event.attr.exclude_user = 1;
	event_start(&event);
	touch_page_from_kernel();
	size = expect_record(&event, PERF_RECORD_SAMPLE).sample.code_page_size;
	expect(size >= (size_t)getpagesize() && !(size & (size - 1)),
	       "CODE_PAGE_SIZE is %" PRIu64 ", which is no size of a page", size);
}

TOPIC(NULL)
{
	add_case("sample_page_size", &page_appears_at_any_address, "sample_page_size_far");
	add_case("sample_page_size", &kernel_code_has_a_page, "sample_page_size_kernel");
}
