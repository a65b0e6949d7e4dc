/* SPDX-License-Identifier: GPL-2.0 */
/* An event's ring buffer. A malformed record fails the case. */
#ifndef PERF_PROBE_RING_H
#define PERF_PROBE_RING_H

#include "lib/perf/event.h"
#include "lib/sys/task.h"

#define USUAL_RING_SIZE	(32 * 1024)

/* Both map the first page and this many bytes more. The first gives 0 or an errno. */
int event_try_map(struct event *event, size_t ring_size, int protection, int flags);
void expect_map_errno(struct event *event, size_t ring_size, int protection, int flags, int want);
/* At least this many bytes, in a power of two of pages. */
void event_map(struct event *event, size_t size);
/* One page, which the kernel overwrites as it needs to. */
void event_map_read_only(struct event *event);
/* Opens the event and maps a ring of the usual size; the second also enables it. */
void event_open_ring(struct event *event);
void event_start(struct event *event);
void expect_set_output(const struct event *event, const struct event *target, int want);
/* While a ring is paused, its records are lost. */
void ring_pause(const struct event *event, bool paused);

/* The position after the newest record of a forward ring. */
uint64_t ring_head(const struct event *event);
bool ring_is_empty(const struct event *event);
/* Whether so little room is left that records may have been lost. */
bool ring_is_crowded(const struct event *event);
void ring_discard(struct event *event);
/* A backward ring is read from its head, where the newest record is. */
void ring_seek_head(struct event *event);
/* The next record, undecoded and in one piece, or NULL. Valid until the ring's next. */
const struct perf_event_header *next_raw_record(struct event *event);
/* What the record points to is valid for as long. */
struct record expect_decodable(const struct event *event, const struct perf_event_header *header);
bool next_record(struct event *event, struct record *record);
/* Steps over other types. */
bool next_record_of(struct event *event, uint32_t type, struct record *record);
struct record expect_record(struct event *event, uint32_t type);
void expect_no_record(struct event *event, uint32_t type);
/* Both sets have a bit for each type of record. */
void expect_record_types(const struct event *event, uint64_t wanted, uint64_t seen);

/* Both discard what the ring holds. The second needs COMM records, with their time. */
bool fault_gives_record(struct event *event);
uint64_t record_time_now(struct event *event);

/* For an enabled event: spins until it gives a sample. False if the deadline passes first. */
bool work_for_sample(struct event *event, struct record *record);
struct record expect_sample_from_work(struct event *event);
/* With other work, which must call count_as_spin(). */
struct record expect_sample_from(struct event *event, work_t *work, void *argument);
void __noreturn fail_for_no_sample(const struct event *event);

#endif
