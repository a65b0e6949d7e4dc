// SPDX-License-Identifier: GPL-2.0
/* The AUX area: its data, its records, and when its reader is woken. */
#include <errno.h>
#include <poll.h>

#include "lib/checks/smoke.h"
#include "lib/perf/aux_area.h"
#include "lib/perf/ring.h"
#include "lib/pmu/test_pmu.h"
#include "lib/sys/privilege.h"
#include "lib/sys/work.h"

#define READ_WRITE	(PROT_READ | PROT_WRITE)

struct tracer {
	struct event event;
	const uint8_t *area;
};

static struct tracer open_tracer(struct event event, uint64_t size, int protection)
{
	struct tracer tracer = { .event = event };

	tracer.event.attr.config2 = size;
	event_open_ring(&tracer.event);
	tracer.area = event_map_aux(&tracer.event, protection);
	return tracer;
}

/* The tracer writes whenever it leaves the CPU, so a preemption makes it write more than once. */
static void trace_once(const struct event *event)
{
	event_enable(event);
	event_disable(event);
}

static struct aux_body next_chunk(struct event *event)
{
	return *(const struct aux_body *)expect_tracer_record(event, PERF_RECORD_AUX);
}

static void expect_trace(const struct tracer *tracer, uint64_t from, uint64_t to)
{
	for (uint64_t at = from; at < to; at++)
		if (tracer->area[at % USUAL_AUX_SIZE] != probe_trace_byte(at))
			fail("byte %llu of the trace is not what the driver wrote",
			     (unsigned long long)at);
}

/* Each AUX record describes the next piece of the area, which wraps as the reader frees it. */
EFFECT_RULE(records_describe_the_data)
{
	size_t size = USUAL_AUX_SIZE / 8 + 8;
	struct tracer tracer = open_tracer(tracer_event(PROBE_TRACES), size, READ_WRITE);
	struct perf_event_mmap_page *page = tracer.event.page;

	while (page->aux_tail < 2 * USUAL_AUX_SIZE) {
		trace_once(&tracer.event);
		do {
			struct aux_body chunk = next_chunk(&tracer.event);

			expect_equal("the offset in an AUX record", page->aux_tail, chunk.offset);
			expect_equal("its size", size, chunk.size);
			expect_equal("its flags", 0, chunk.flags);
			expect_trace(&tracer, chunk.offset, chunk.offset + size);
			page->aux_tail += size;
		} while (!ring_is_empty(&tracer.event));
		expect_equal("aux_head", page->aux_tail, page->aux_head);
	}
	effect_observed();
}

/* Unread data is never overwritten: the trace is cut short, says so, and wakes the reader. */
RULE(full_area_truncates)
{
	struct tracer tracer = open_tracer(tracer_event(PROBE_TRACES), 2 * USUAL_AUX_SIZE,
					   READ_WRITE);
	struct aux_body chunk;

	trace_once(&tracer.event);
	chunk = next_chunk(&tracer.event);
	expect_equal("the flags", PERF_AUX_FLAG_TRUNCATED, chunk.flags);
	expect_equal("the size", USUAL_AUX_SIZE - 1, chunk.size);
	expect_equal("revents", POLLIN, event_poll(&tracer.event, POLLIN));
	trace_once(&tracer.event);
	expect_equal("aux_head of a full area", chunk.size, tracer.event.page->aux_head);
	expect_equal("revents once more", POLLIN, event_poll(&tracer.event, POLLIN));
	expect_trace(&tracer, 0, chunk.size);
}

/* A driver's PARTIAL and COLLISION reach the record. */
RULE(flags_reach_the_record)
{
	static const uint64_t flags[] = { PERF_AUX_FLAG_PARTIAL, PERF_AUX_FLAG_COLLISION };

	for (size_t i = 0; i < ARRAY_SIZE(flags); i++) {
		struct event event = tracer_event(PROBE_TRACES);

		event.attr.config1 = flags[i];
		event = open_tracer(event, 8, READ_WRITE).event;
		trace_once(&event);
		expect_equal("the flags", flags[i], next_chunk(&event).flags);
	}
}

/* What a driver skips moves the head, and belongs to no record. */
RULE(skipped_bytes_have_no_record)
{
	struct tracer tracer = open_tracer(tracer_event(PROBE_SKIPS_AND_TRACES), 64, READ_WRITE);

	trace_once(&tracer.event);
	expect_equal("the offset after 64 skipped bytes", 64, next_chunk(&tracer.event).offset);
	expect_trace(&tracer, 64, 128);
}

/* They take up room like any others, and a driver cannot skip more than there is. */
RULE(skipped_bytes_take_room)
{
	for (size_t quarters = 3; quarters <= 5; quarters += 2) {
		size_t size = USUAL_AUX_SIZE / 4 * quarters, skipped = quarters < 4 ? size : 0;
		struct tracer tracer = open_tracer(tracer_event(PROBE_SKIPS_AND_TRACES), size,
						   READ_WRITE);
		struct aux_body chunk;

		set_context("after a wish to skip %zu quarters of the area", quarters);
		trace_once(&tracer.event);
		chunk = next_chunk(&tracer.event);
		expect_equal("the offset", skipped, chunk.offset);
		expect_equal("the size", USUAL_AUX_SIZE - 1 - skipped, chunk.size);
	}
}

/* A driver is told where the next watermark is, so that it can interrupt there. */
RULE(driver_knows_the_watermark)
{
	const uint32_t size = 40, mark = 96;
	struct event event = tracer_event(PROBE_SKIPS_AND_TRACES);

	event.attr.aux_watermark = mark;
	event = open_tracer(event, size, READ_WRITE).event;
	while (event.page->aux_head < 5 * mark) {
		uint64_t marks;

		trace_once(&event);
		marks = (event.page->aux_head - size) / mark;
		expect_equal("the driver's next wakeup", (marks + 1) * mark, event_count(&event));
	}
}

/* A driver that cannot scatter gets a snapshot in one piece, and any other area in halves. */
RULE(area_is_contiguous_on_demand)
{
	const size_t pages = 4;

	for (int halves = 2; halves >= 1; halves--) {
		struct event event = on_lone_tracer(tracer_event(PROBE_READS_FIRST_BLOCK));
		const void *area;

		event_open_ring(&event);
		area = event_map_aux_of(&event, pages * getpagesize(),
					halves == 2 ? PROT_READ : READ_WRITE);
		expect_between("the pages in its first piece", pages / 2 * halves, pages,
			       event_count(&event));
		munmap((void *)area, pages * getpagesize());
		event_close(&event);
	}
}

/* A read-only area is a snapshot: it always holds the newest data, and aux_head its end. */
EFFECT_RULE(read_only_area_is_overwritten)
{
	size_t size = USUAL_AUX_SIZE + USUAL_AUX_SIZE / 2;
	struct tracer tracer = open_tracer(tracer_event(PROBE_TRACES), size, PROT_READ);
	uint64_t head;

	trace_once(&tracer.event);
	head = tracer.event.page->aux_head;
	expect(head && head % size == 0, "aux_head is not at the end of the trace");
	expect_equal("the flags", PERF_AUX_FLAG_OVERWRITE, next_chunk(&tracer.event).flags);
	expect_trace(&tracer, head - USUAL_AUX_SIZE, head);
	effect_observed();
}

static void expect_wakeups_at_watermark(enum probe_tracer_config config)
{
	const uint32_t size = 32, mark = 5 * size;
	struct event event = tracer_event(config);

	event.attr.aux_watermark = mark;
	event = open_tracer(event, size, READ_WRITE).event;
	while (event.page->aux_head < 3 * mark) {
		uint64_t marks = event.page->aux_head / mark;

		trace_once(&event);
		set_context("after %llu bytes", (unsigned long long)event.page->aux_head);
		next_chunk(&event);
		expect_equal("revents", event.page->aux_head / mark > marks ? POLLIN : 0,
			     event_poll(&event, POLLIN));
	}
}

/* The reader is woken each time aux_watermark more bytes are written or skipped, and not before. */
EFFECT_RULE(watermark_wakes_reader)
{
	expect_wakeups_at_watermark(PROBE_TRACES);
	expect_wakeups_at_watermark(PROBE_SKIPS_AND_TRACES);
	effect_observed();
}

static void expect_area_refused(int error, const char *area)
{
	skip_if_policy_forbids(error);
	expect(error == EINVAL, "%s: wanted EINVAL, got %s", area, errno_name(error));
}

/* The area must be what aux_offset and aux_size announce. A second mapping of it is the same. */
RULE(area_is_as_announced)
{
	struct event event = tracer_event(PROBE_TRACES);
	const uint8_t *first;
	struct tracer tracer;

	charge_rings_to_spare_user();
	event.attr.config2 = 8;
	event_open_ring(&event);
	expect_area_refused(event_try_map_aux(&event, 3 * getpagesize()), "three pages");
	expect_area_refused(map_behind_ring(&event, USUAL_AUX_SIZE), "another size than aux_size");
	event.page->aux_size = USUAL_AUX_SIZE;
	event.page->aux_offset += getpagesize();
	expect_area_refused(map_behind_ring(&event, USUAL_AUX_SIZE), "not at aux_offset");
	event.page->aux_offset = getpagesize();
	expect_area_refused(perf_call_errno(mmap(NULL, USUAL_AUX_SIZE, READ_WRITE, MAP_SHARED,
						 event.fd, getpagesize()) == MAP_FAILED),
			    "within the ring");
	first = event_map_aux(&event, READ_WRITE);
	expect_area_refused(event_try_map_aux(&event, 2 * USUAL_AUX_SIZE), "a second, larger area");
	tracer = (struct tracer){ event, event_map_aux(&event, READ_WRITE) };
	munmap((void *)first, USUAL_AUX_SIZE);
	trace_once(&event);
	expect_trace(&tracer, 0, 8);
}

/* Only a tracer has an area, and only behind its ring. */
RULE(area_needs_tracer_and_ring)
{
	struct event tracer = tracer_event(PROBE_IDLES), other = fault_event(0);
	int error;

	event_open_ring(&other);
	event_open(&tracer);
	expect_area_refused(map_behind_ring(&tracer, USUAL_AUX_SIZE), "with no ring");
	error = event_try_map_aux(&other, USUAL_AUX_SIZE);
	skip_if_mmap_is_limited(USUAL_AUX_SIZE, error);
	expect_equal("the errno for an event that is no tracer", EOPNOTSUPP, error);
}

/* An area goes on where mremap() moves it as a whole. */
RULE(area_can_be_moved)
{
	struct tracer tracer = open_tracer(tracer_event(PROBE_TRACES), 8, READ_WRITE);
	void *place = shared_alloc(USUAL_AUX_SIZE);

	tracer.area = mremap((void *)tracer.area, USUAL_AUX_SIZE, USUAL_AUX_SIZE,
			     MREMAP_MAYMOVE | MREMAP_FIXED, place);
	expect(tracer.area == place, "mremap: wanted success, got %s", errno_name(errno));
	trace_once(&tracer.event);
	expect_equal("the size in an AUX record", 8, next_chunk(&tracer.event).size);
	expect_trace(&tracer, 0, 8);
}

/* With no watermark, the reader is woken at half of the area. What a driver skips counts too. */
RULE(half_an_area_wakes_reader)
{
	static const enum probe_tracer_config configs[] = { PROBE_TRACES, PROBE_SKIPS_AND_TRACES };

	for (size_t i = 0; i < ARRAY_SIZE(configs); i++) {
		struct event event = open_tracer(tracer_event(configs[i]), USUAL_AUX_SIZE / 10,
						 READ_WRITE).event;

		while (event.page->aux_head < USUAL_AUX_SIZE / 2) {
			set_context("after %llu bytes", (unsigned long long)event.page->aux_head);
			expect_equal("revents", 0, event_poll(&event, POLLIN));
			trace_once(&event);
			next_chunk(&event);
		}
		expect_equal("revents at last", POLLIN, event_poll(&event, POLLIN));
	}
}

/* Once the area is unmapped, a running tracer writes no more. */
RULE(unmapping_stops_the_trace)
{
	struct tracer tracer = open_tracer(tracer_event(PROBE_TRACES), 8, READ_WRITE);

	event_enable(&tracer.event);
	munmap((void *)tracer.area, USUAL_AUX_SIZE);
	ring_discard(&tracer.event);
	event_disable(&tracer.event);
	expect_no_record(&tracer.event, PERF_RECORD_AUX);
}

static void expect_stops_at(const struct event *tracer, const void *mapping, size_t size)
{
	uint64_t before = event_count(tracer);

	munmap((void *)mapping, size);
	expect(event_count(tracer) > before, "%s: the driver is not told to stop",
	       event_describe(tracer));
}

/* The driver is stopped before its area or its ring goes. Other events in that ring are not. */
RULE(unmapping_stops_the_driver)
{
	struct event on_task = tracer_event(PROBE_READS_STOPS);
	struct event events[] = { on_task, cpu_wide(on_task) };

	for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
		struct tracer tracer = open_tracer(events[i], 0, READ_WRITE);
		struct event guest = counting(i ? cpu_wide(fault_event(0)) : fault_event(0));
		uint64_t before;

		event_open(&guest);
		expect_set_output(&guest, &tracer.event, 0);
		event_enable(&tracer.event);
		expect_stops_at(&tracer.event, tracer.area, USUAL_AUX_SIZE);
		before = event_count(&guest);
		touch_page();
		expect(event_count(&guest) > before, "another event in its ring has stopped too");
		expect_stops_at(&tracer.event, tracer.event.page,
				getpagesize() + tracer.event.ring_size);
	}
}

/* A driver knows how many mappings there are, also after one has moved. */
RULE(driver_follows_a_move)
{
	struct event event = tracer_event(PROBE_READS_MAPPINGS);
	size_t size = 2 * getpagesize();

	event_open(&event);
	event_map(&event, 1);
	expect(mremap(event.page, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, shared_alloc(size)) !=
	       MAP_FAILED, "mremap: wanted success, got %s", errno_name(errno));
	expect_equal("the mappings that the driver knows of", 1, event_count(&event));
}

TOPIC(&test_module)
{
	add_case("aux_area", &records_describe_the_data, "aux_records");
	add_case("aux_area", &full_area_truncates, "aux_truncated");
	add_case("aux_area", &flags_reach_the_record, "aux_flags");
	add_case("aux_area", &skipped_bytes_have_no_record, "aux_skipped");
	add_case("aux_area", &skipped_bytes_take_room, "aux_skipped_room");
	add_case("aux_area", &area_is_contiguous_on_demand, "aux_contiguous");
	add_case("aux_area", &area_is_as_announced, "aux_mapping");
	add_case("aux_area", &unmapping_stops_the_trace, "aux_unmapped");
	add_case("aux_area", &unmapping_stops_the_driver, "aux_driver_stopped");
	add_case("aux_area", &driver_follows_a_move, "aux_driver_moved");
	add_case("aux_area", &area_needs_tracer_and_ring, "aux_no_tracer");
	add_case("aux_area", &area_can_be_moved, "aux_moved");
	add_case("aux_area", &half_an_area_wakes_reader, "aux_half_full");
	add_case("aux_overwrite", &read_only_area_is_overwritten, "aux_snapshot");
	add_case("aux_watermark", &watermark_wakes_reader, "aux_watermark");
	add_case("aux_watermark", &driver_knows_the_watermark, "aux_watermark_driver");
}
