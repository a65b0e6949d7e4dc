// SPDX-License-Identifier: GPL-2.0
/* An event that loses its ring or gets another, and rings that take no record or no write. */
#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/perf/ring.h"
#include "lib/sys/kernel.h"
#include "lib/sys/work.h"

static void lend_ring(struct event *owner, struct event *event)
{
	*owner = software_event(PERF_COUNT_SW_DUMMY);
	*event = fault_event(0);
	event_open_ring(owner);
	event_open(event);
	expect_set_output(event, owner, 0);
	event_enable(event);
	expect(fault_gives_record(owner), "no sample reaches the other event's ring");
}

/* SET_OUTPUT with -1 takes an event off another's ring, but not off its own. */
RULE(output_can_be_withdrawn)
{
	struct event owner, event;

	if (sizeof(long) < kernel_word_size())
		skip_untested("a 64-bit kernel takes a 32-bit caller's -1 for a descriptor");
	lend_ring(&owner, &event);
	expect_ioctl(&owner, SET_OUTPUT, -1L, EINVAL);
	expect_ioctl(&event, SET_OUTPUT, -1L, 0);
	expect(!fault_gives_record(&owner), "a sample still reaches the other event's ring");
	expect_ioctl(&event, PAUSE_OUTPUT, 1, EINVAL);
}

/* A ring ends with its mapping. The next one is empty, of any size, and nobody else's. */
RULE(ring_ends_with_its_mapping)
{
	struct event owner, event;

	lend_ring(&owner, &event);
	event_unmap(&owner);
	expect_ioctl(&owner, PAUSE_OUTPUT, 1, EINVAL);
	event_map(&owner, 2 * USUAL_RING_SIZE);
	expect_equal("data_size", owner.ring_size, owner.page->data_size);
	touch_page();
	expect_equal("data_head of the new ring", 0, ring_head(&owner));
	event_map(&event, 1);
	expect(fault_gives_record(&event),
	       "the event that had borrowed the old ring samples no more");
}

/* The first page alone takes no record, so it can be neither paused nor resumed. */
RULE(bare_page_takes_nothing)
{
	struct event event = fault_event(0);

	event_open(&event);
	expect_map_errno(&event, 0, PROT_READ | PROT_WRITE, MAP_SHARED, 0);
	expect_ioctl(&event, PAUSE_OUTPUT, 0, EINVAL);
	event_enable(&event);
	touch_page();
	expect(event_count(&event), "the event does not count");
	expect_equal("data_head", 0, ring_head(&event));
}

/* Only the first page of a ring can be written to, whatever mmap() was told. */
RULE(records_cannot_be_written)
{
	struct event event = software_event(PERF_COUNT_SW_DUMMY);
	char *records;
	int ends[2];

	event_open_ring(&event);
	records = (char *)event.page + getpagesize();
	/* The kernel makes the write, so that a refusal is an errno and no signal. */
	need_call(!pipe(ends) && write(ends[1], "\0\0", 3) == 3, "pipe");
	expect(read(ends[0], &event.page->data_tail, 1) == 1, "data_tail cannot be written");
	expect(read(ends[0], records, 1) < 0 && errno == EFAULT, "a new page can be written");
	expect_equal("its first byte", 0, __atomic_load_n(records, __ATOMIC_RELAXED));
	expect(read(ends[0], records, 1) < 0 && errno == EFAULT, "once read, it can be written");
}

TOPIC(NULL)
{
	add_case("ring_buffer", &output_can_be_withdrawn, "sample_ring_withdrawn");
	add_case("ring_buffer", &ring_ends_with_its_mapping, "sample_ring_replaced");
	add_case("ring_buffer", &bare_page_takes_nothing, "sample_ring_bare");
	add_case("ring_buffer", &records_cannot_be_written, "sample_ring_read_only");
}
