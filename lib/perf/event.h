/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Opening and reading events, for use inside cases. Where privilege or a limit
 * is seen to get in the way of an expected answer, the case skips.
 */
#ifndef PERF_PROBE_EVENT_H
#define PERF_PROBE_EVENT_H

#include <sys/ioctl.h>

#include "lib/harness/case.h"
#include "lib/perf/attr.h"
#include "lib/perf/record.h"
#include "lib/perf/refusal.h"

#define NO_SUCH_FD	0x7fffffff

/* Disabled, on this task, on any CPU, with nothing excluded. */
struct event new_event(uint32_t type, uint64_t config);
/* The same for user mode only, which needs no privilege. */
struct event software_event(uint64_t config);
/* Gives one sample for each page that touch_page() brings in. */
struct event fault_event(uint64_t sample_type);
/*
 * Gives samples while a task works. For a whole CPU, take this and not fault_event():
 * since 6.3, all who sample one fault get the fields of whoever came first.
 */
struct event timer_event(uint64_t sample_type);
/* Gives no sample; its other records carry this trailer. */
struct event sideband_event(uint64_t trailer);
/* For a name such as "sched/sched_switch". Skips unless tracefs is mounted and lists it. */
struct event tracepoint_event(const char *name, uint64_t sample_type);
/* A copy that is enabled whenever its leader is. */
struct event as_sibling(struct event event, const struct event *leader);
/* Copies that watch every task, or also this task's children, on the CPU that the task is on. */
struct event cpu_wide(struct event event);
struct event inherited(struct event event);
/* The vector registers of x86, as a sample's mask names them: two bits each. */
#define XMM0_REGISTER	(3ULL << 32)
/* A copy that samples it. No file tells, but only adaptive PEBS can record it. */
struct event with_xmm0(struct event event);
/* A copy that asks for these records. */
struct event with_sideband(struct event event);
#define SIDEBAND_RECORDS	(BIT_ULL(PERF_RECORD_COMM) | BIT_ULL(PERF_RECORD_MMAP) | \
				 BIT_ULL(PERF_RECORD_FORK) | BIT_ULL(PERF_RECORD_EXIT) | \
				 BIT_ULL(PERF_RECORD_SWITCH))

/* The PMU and every field that is set; valid until the next call. */
const char *event_describe(const struct event *event);

/* perf_event_max_sample_rate. Slow interrupts make the kernel lower it, at any time. */
uint64_t highest_sample_rate(void);

/* These give 0 or an errno, and no verdict. The second closes the event again. */
int event_try_open(struct event *event);
int event_open_errno(const struct event *event);
int event_ioctl(const struct event *event, unsigned long request, unsigned long argument);
/* Opens the event, which must work, and gives the errno of SET_FILTER. */
int open_with_filter(struct event *event, const char *filter);
/* For a perf call that is made by hand. */
int perf_call_errno(bool failed);

/* These fail the case on any other answer. */
void event_open(struct event *event);
/* Lowers the event's frequency, if it has one, to the most that the kernel allows just now. */
void event_open_within_rate(struct event *event);
void expect_open_errno(const struct event *event, int want);
/* The control differs from the event in one field, and must open. */
void expect_refusal(const struct event *control, const struct event *event, int want);
void expect_ioctl_errno(const struct event *event, unsigned long request, const char *name,
			unsigned long argument, int want);
#define expect_ioctl(event, request, argument, want) \
	expect_ioctl_errno(event, PERF_EVENT_IOC_##request, #request, (uintptr_t)(argument), want)
/* Gives up all capabilities. The event must then be EACCES if paranoid is at least this. */
void expect_privileged_from(const struct event *event, int level);
/* Skips as absent if the event gets EINVAL or E2BIG, as from a kernel that predates it. */
void need_known(const struct event *control, const struct event *event, const char *what);
void need_flag(enum attr_flag flag, const char *name);
void need_sample_type(uint64_t sample_type);

/* Before a fork: parent and child then keep their own copies of inherited events. */
void forbid_context_swap(void);

void event_unmap(struct event *event);
void event_close(struct event *event);
void event_enable(const struct event *event);
void event_disable(const struct event *event);
/* By prctl(): every event that this task has opened. */
void switch_own_events(bool enable);
/* Gives revents, without waiting. */
int event_poll(const struct event *event, short events);
uint64_t event_id(const struct event *event);
/* As read() does. */
ssize_t event_read_bytes(const struct event *event, void *buffer, size_t size);
/* Decoded by the event's read_format, with every byte accounted for. */
struct read_values event_read(const struct event *event);
uint64_t event_count(const struct event *event);
/* For a hardware event that did not run: skips if other programs leave it no counter. */
void skip_if_counters_held(const struct event *event);

#endif
