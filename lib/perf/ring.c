// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "lib/perf/basics.h"
#include "lib/perf/ring.h"
#include "lib/perf/sanity.h"
#include "lib/perf/syscalls.h"
#include "lib/sys/work.h"

#define ROUNDS_BETWEEN_FLUSHES	64

int event_try_map(struct event *event, size_t ring_size, int protection, int flags)
{
	void *map;
	int error;

	lean_on(BASIC_RING);
	map = sys_mmap(event->fd, getpagesize() + ring_size, protection, flags, 0);
	error = perf_call_errno(map == MAP_FAILED);
	if (error)
		return error;
	event->page = map;
	event->ring_size = ring_size;
	event->position = 0;
	event->record = malloc(UINT16_MAX);
	need_call(event->record, "malloc");
	return 0;
}

void expect_map_errno(struct event *event, size_t ring_size, int protection, int flags, int want)
{
	int got = event_try_map(event, ring_size, protection, flags);

	if (got == want)
		return;
	journal_wanted(want);
	skip_if_mmap_is_limited(getpagesize() + ring_size, got);
	fail("%s: mmap of 1+%zu pages: wanted %s, got %s", event_describe(event),
	     ring_size / getpagesize(), errno_name(want), errno_name(got));
}

static void map_ring(struct event *event, size_t size, int protection)
{
	size_t ring_size = getpagesize();

	while (ring_size < size)
		ring_size *= 2;
	expect_map_errno(event, ring_size, protection, MAP_SHARED, 0);
}

void event_map(struct event *event, size_t size)
{
	map_ring(event, size, PROT_READ | PROT_WRITE);
}

void event_map_read_only(struct event *event)
{
	map_ring(event, 1, PROT_READ);
}

void event_open_ring(struct event *event)
{
	event_open(event);
	event_map(event, USUAL_RING_SIZE);
}

void event_start(struct event *event)
{
	event_open_ring(event);
	event_enable(event);
}

void expect_set_output(const struct event *event, const struct event *target, int want)
{
	expect_ioctl(event, SET_OUTPUT, target->fd, want);
}

void ring_pause(const struct event *event, bool paused)
{
	expect_ioctl(event, PAUSE_OUTPUT, paused, 0);
}

uint64_t ring_head(const struct event *event)
{
	return __atomic_load_n(&event->page->data_head, __ATOMIC_ACQUIRE);
}

/* A backward ring is read from its head up to where it began, or for one lap. */
static uint64_t unread_bytes(const struct event *event)
{
	if (event->attr.write_backward)
		return MIN(-event->position, event->ring_size);
	return ring_head(event) - event->position;
}

bool ring_is_empty(const struct event *event)
{
	return !unread_bytes(event);
}

bool ring_is_crowded(const struct event *event)
{
	return unread_bytes(event) > event->ring_size / 4 * 3;
}

static void consume(struct event *event, uint64_t size)
{
	event->position += size;
	if (!event->attr.write_backward)
		__atomic_store_n(&event->page->data_tail, event->position, __ATOMIC_RELEASE);
}

void ring_discard(struct event *event)
{
	consume(event, unread_bytes(event));
}

void ring_seek_head(struct event *event)
{
	/* The kernel keeps it in a long, so a 32-bit one leaves the upper half clear. */
	event->position = (long)event->page->data_head;
}

static void copy_out(const struct event *event, void *to, size_t size)
{
	const char *data = (const char *)event->page + getpagesize();
	size_t start = event->position % event->ring_size;
	size_t first = MIN(size, event->ring_size - start);

	memcpy(to, data + start, first);
	memcpy((char *)to + first, data, size - first);
}

const struct perf_event_header *next_raw_record(struct event *event)
{
	struct perf_event_header *copy = event->record;
	uint64_t unread = unread_bytes(event);

	if (!unread)
		return NULL;
	expect(unread <= event->ring_size, "%s: data_head is %" PRIu64 " bytes past data_tail",
	       event_describe(event), unread);
	copy_out(event, copy, sizeof(*copy));
	expect(copy->size >= sizeof(*copy) && copy->size <= unread,
	       "%s: a record of type %u claims %u bytes, and the ring holds %" PRIu64,
	       event_describe(event), copy->type, copy->size, unread);
	copy_out(event, copy, copy->size);
	consume(event, copy->size);
	journal(ENTRY_RECORD, event->fd, copy, copy->size, 0);
	return copy;
}

static bool is_trace_event(const struct event *event)
{
	const char *pmu = event->pmu_name ?: "";

	return event->attr.type == PERF_TYPE_TRACEPOINT || !strcmp(pmu, "kprobe") ||
	       !strcmp(pmu, "uprobe");
}

struct record expect_decodable(const struct event *event, const struct perf_event_header *header)
{
	struct record record;
	const char *problem = record_decode(&record, &event->attr, header);

	if (problem && header->type == PERF_RECORD_SAMPLE && is_trace_event(event) &&
	    !(event->attr.sample_type & PERF_SAMPLE_RAW))
		symptom_of("fix_sample_padded_for_raw", "%s: a sample of %u bytes: %s",
			   event_describe(event), header->size, problem);
	if (header->type == PERF_RECORD_MMAP2 && event->attr.mmap && !event->attr.mmap2)
		symptom_of("fix_mmap_after_mmap2", "%s: a record has the type MMAP2",
			   event_describe(event));
	expect(!problem, "%s: %s record of %u bytes: %s", event_describe(event),
	       record_type_name(header->type), header->size, problem);
	return record;
}

bool next_record(struct event *event, struct record *record)
{
	const struct perf_event_header *header = next_raw_record(event);
	const char *problem;

	if (!header)
		return false;
	*record = expect_decodable(event, header);
	problem = insanity_of_record(event, record);
	expect(!problem, "%s: %s record: %s", event_describe(event), record_type_name(header->type),
	       problem);
	return true;
}

bool next_record_of(struct event *event, uint32_t type, struct record *record)
{
	while (next_record(event, record))
		if (record->header.type == type)
			return true;
	return false;
}

struct record expect_record(struct event *event, uint32_t type)
{
	struct record record;

	expect(next_record_of(event, type, &record), "%s: wanted a %s record, got none",
	       event_describe(event), record_type_name(type));
	return record;
}

void expect_no_record(struct event *event, uint32_t type)
{
	struct record record;

	expect(!next_record_of(event, type, &record), "%s: wanted no %s record, got one",
	       event_describe(event), record_type_name(type));
}

void expect_record_types(const struct event *event, uint64_t wanted, uint64_t seen)
{
	expect(!(wanted & ~seen), "%s: wanted a %s record, got none", event_describe(event),
	       record_type_name(__builtin_ctzll(wanted & ~seen)));
}

static bool wait_for_sample(struct event *event, struct record *record, work_t *work,
			    void *argument)
{
	/* Unless asked to wake us, PEBS may keep samples until its buffer fills or it stops. */
	bool buffered = event->attr.precise_ip && !event->attr.wakeup_events;
	struct deadline deadline = deadline_start();

	for (unsigned int round = 1; !deadline_passed(&deadline); round++) {
		work(argument);
		if (next_record_of(event, PERF_RECORD_SAMPLE, record))
			return true;
		if (buffered && round % ROUNDS_BETWEEN_FLUSHES == 0) {
			event_disable(event);
			event_enable(event);
		}
	}
	event_disable(event);
	return next_record_of(event, PERF_RECORD_SAMPLE, record);
}

bool fault_gives_record(struct event *event)
{
	ring_discard(event);
	touch_page();
	return !ring_is_empty(event);
}

uint64_t record_time_now(struct event *event)
{
	ring_discard(event);
	rename_self("perf_probe");
	return expect_record(event, PERF_RECORD_COMM).sample.time;
}

bool work_for_sample(struct event *event, struct record *record)
{
	return wait_for_sample(event, record, spin_once, NULL);
}

struct record expect_sample_from(struct event *event, work_t *work, void *argument)
{
	struct record record;

	if (!wait_for_sample(event, &record, work, argument))
		fail_for_no_sample(event);
	return record;
}

struct record expect_sample_from_work(struct event *event)
{
	return expect_sample_from(event, spin_once, NULL);
}

void fail_for_no_sample(const struct event *event)
{
	skip_if_counters_held(event);
	fail("%s: wanted a sample, got none in a second of work", event_describe(event));
}
