// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "lib/perf/basics.h"
#include "lib/perf/event.h"
#include "lib/perf/ibs_hazard.h"
#include "lib/perf/sanity.h"
#include "lib/perf/syscalls.h"
#include "lib/sys/other_users.h"
#include "lib/sys/privilege.h"
#include "lib/sys/setting.h"
#include "lib/sys/task.h"
#include "lib/sys/textfile.h"

#define TIMER_PERIOD_NS	500000

/* By the case, whether or not it still has them. */
static unsigned int nr_counters_asked;

struct event new_event(uint32_t type, uint64_t config)
{
	struct event event;

	memset(&event, 0, sizeof(event));
	event.attr.type = type;
	event.attr.size = sizeof(event.tail);
	event.attr.config = config;
	event.attr.disabled = 1;
	event.cpu = -1;
	event.fd = -1;
	return event;
}

struct event software_event(uint64_t config)
{
	struct event event = new_event(PERF_TYPE_SOFTWARE, config);

	event.attr.exclude_kernel = 1;
	event.attr.exclude_hv = 1;
	event.attr.exclude_callchain_kernel = 1;
	return event;
}

/* A minor fault is counted after it is handled, so the sample can describe the page. */
struct event fault_event(uint64_t sample_type)
{
	struct event event = software_event(PERF_COUNT_SW_PAGE_FAULTS_MIN);

	event.attr.sample_period = 1;
	event.attr.sample_type = sample_type;
	return event;
}

struct event timer_event(uint64_t sample_type)
{
	struct event event = fault_event(sample_type);

	event.attr.config = PERF_COUNT_SW_CPU_CLOCK;
	event.attr.sample_period = TIMER_PERIOD_NS;
	return event;
}

struct event sideband_event(uint64_t trailer)
{
	struct event event = software_event(PERF_COUNT_SW_DUMMY);

	event.attr.sample_id_all = 1;
	event.attr.sample_type = trailer;
	return event;
}

struct event tracepoint_event(const char *name, uint64_t sample_type)
{
	struct event event;
	long long id;
	int error = read_number(&id, "/sys/kernel/tracing/events/%s/id", name);

	if (error == -EACCES)
		skip_for_cause("tracefs is not readable (privilege: %s)", privilege_description());
	if (error)
		skip_for_cause("/sys/kernel/tracing is not mounted, or has no %s", name);
	journal(ENTRY_TRACEPOINT, -1, name, strlen(name), id);
	event = new_event(PERF_TYPE_TRACEPOINT, id);
	event.attr.sample_period = 1;
	event.attr.sample_type = sample_type;
	return event;
}

struct event as_sibling(struct event event, const struct event *leader)
{
	event.leader = leader;
	event.attr.disabled = 0;
	return event;
}

struct event cpu_wide(struct event event)
{
	event.pid = -1;
	event.cpu = sched_getcpu();
	return event;
}

/* An inherited event can have a ring only if it is bound to a CPU. */
struct event inherited(struct event event)
{
	event.attr.inherit = 1;
	event.cpu = sched_getcpu();
	return event;
}

struct event with_xmm0(struct event event)
{
	event.attr.sample_type = PERF_SAMPLE_REGS_INTR;
	event.attr.sample_regs_intr = XMM0_REGISTER;
	return event;
}

struct event with_sideband(struct event event)
{
	need_flag(ATTR_CONTEXT_SWITCH, "context_switch");
	event.attr.comm = 1;
	event.attr.mmap_data = 1;
	event.attr.task = 1;
	event.attr.context_switch = 1;
	return event;
}

int perf_call_errno(bool failed)
{
	return failed ? errno : 0;
}

int event_try_open(struct event *event)
{
	/* On E2BIG the kernel writes to the attr. */
	struct event copy = *event;
	int error;

	skip_if_ibs_hazard(event);
	lean_on_event(event);
	if (event->flags & PERF_FLAG_FD_OUTPUT)
		note_shared_ring();
	event->tid = event->pid < 0 || event->flags & PERF_FLAG_PID_CGROUP ? 0 :
		     event->pid ?: this_tid();
	event->last_enabled = 0;
	event->last_running = 0;
	event->fd = sys_perf_event_open(&copy.attr, sizeof(copy.tail), event->pid, event->cpu,
					event->leader ? event->leader->fd : -1, event->flags);
	error = perf_call_errno(event->fd < 0);
	/* Our attr is longer than most kernels'. */
	if (error == E2BIG && running_case_name())
		depend_on("probe_size_page");
	return error;
}

int event_open_errno(const struct event *event)
{
	struct event copy = *event;
	int error = event_try_open(&copy);

	if (!error)
		sys_close(copy.fd);
	return error;
}

static void judge_open(const struct event *event, int want, int got)
{
	if (got == want)
		return;
	journal_wanted(want);
	skip_if_forbidden(event, got);
	fail("%s: wanted %s, got %s", event_describe(event), errno_name(want), errno_name(got));
}

void event_open(struct event *event)
{
	if (event->attr.sample_type & PERF_SAMPLE_CALLCHAIN)
		skip_if_callchains_are_cut();
	judge_open(event, 0, event_try_open(event));
	nr_counters_asked += event->attr.type != PERF_TYPE_SOFTWARE;
}

uint64_t highest_sample_rate(void)
{
	long long rate;

	if (read_number(&rate, SAMPLE_RATE))
		skip_for_cause("perf_event_max_sample_rate cannot be read");
	return rate;
}

void event_open_within_rate(struct event *event)
{
	struct perf_event_attr *attr = &event->attr;
	int error;

	do {
		if (attr->freq)
			attr->sample_freq = MIN(attr->sample_freq, highest_sample_rate());
		error = event_try_open(event);
	} while (repeat_if(error && attr->freq && attr->sample_freq > highest_sample_rate(),
			   "the kernel lowered its highest sample rate"));
	judge_open(event, 0, error);
}

void expect_open_errno(const struct event *event, int want)
{
	judge_open(event, want, event_open_errno(event));
}

void expect_refusal(const struct event *control, const struct event *event, int want)
{
	expect_open_errno(control, 0);
	expect_open_errno(event, want);
}

void expect_privileged_from(const struct event *event, int level)
{
	struct event control = software_event(PERF_COUNT_SW_DUMMY);

	if (paranoid_level() == PARANOID_UNKNOWN)
		skip_for_cause("perf_event_paranoid cannot be read");
	drop_capabilities();
	set_context("with no capability at perf_event_paranoid=%d", paranoid_level());
	expect_refusal(&control, event, paranoid_level() >= level ? EACCES : 0);
}

static void judge_known(const struct event *control, const struct event *event, const char *what,
			int error)
{
	if (error == EINVAL || error == E2BIG) {
		expect_open_errno(control, 0);
		skip_absent("%s is refused with %s; the same attr opens without it", what,
			    errno_name(error));
	}
	judge_open(event, 0, error);
}

void need_known(const struct event *control, const struct event *event, const char *what)
{
	judge_known(control, event, what, event_open_errno(event));
}

/* A bit that the kernel does not know is refused as the attr is copied, before all else. */
static void need_known_bit(const struct event *control, const struct event *event, const char *bit)
{
	const struct event no_leader = { .fd = NO_SUCH_FD };
	int error = event_open_errno(event);
	struct event member = *event;

	if (!error)
		return;
	member.leader = &no_leader;
	if (error == EINVAL && event_open_errno(&member) == EBADF) {
		set_context("the kernel knows %s", bit);
		expect_refusal(control, event, 0);
	}
	judge_known(control, event, bit, error);
}

void need_flag(enum attr_flag flag, const char *name)
{
	struct event control = software_event(PERF_COUNT_SW_DUMMY);
	struct event event;

	/* What the kernel insists on beside the flag. */
	control.attr.inherit = flag == ATTR_INHERIT_THREAD;
	event = control;
	if (flag == ATTR_SIGTRAP)
		event_set_flag(&event, ATTR_REMOVE_ON_EXEC);
	event_set_flag(&event, flag);
	need_known_bit(&control, &event, name);
}

void need_sample_type(uint64_t sample_type)
{
	struct event control = software_event(PERF_COUNT_SW_DUMMY);
	struct event event = control;

	event.attr.sample_type = sample_type;
	need_known_bit(&control, &event, sample_type_names(sample_type));
}

/* The kernel swaps two tasks' events only if all of them are inherited. */
void forbid_context_swap(void)
{
	struct event anchor = software_event(PERF_COUNT_SW_DUMMY);

	event_open(&anchor);
}

void event_unmap(struct event *event)
{
	if (!event->page)
		return;
	journal(ENTRY_MUNMAP, event->fd, NULL, 0, getpagesize() + event->ring_size);
	munmap(event->page, getpagesize() + event->ring_size);
	free(event->record);
	event->page = NULL;
}

void event_close(struct event *event)
{
	event_unmap(event);
	sys_close(event->fd);
	event->fd = -1;
}

int event_ioctl(const struct event *event, unsigned long request, unsigned long argument)
{
	lean_on_ioctl(request);
	if (request == PERF_EVENT_IOC_SET_OUTPUT)
		note_shared_ring();
	return perf_call_errno(sys_ioctl(event->fd, request, argument) < 0);
}

int open_with_filter(struct event *event, const char *filter)
{
	int error;

	set_context("with the filter '%s'", filter);
	event_open(event);
	error = event_ioctl(event, PERF_EVENT_IOC_SET_FILTER, (uintptr_t)filter);
	skip_if_policy_forbids(error);
	return error;
}

void expect_ioctl_errno(const struct event *event, unsigned long request, const char *name,
			unsigned long argument, int want)
{
	int got = event_ioctl(event, request, argument);

	if (got == want)
		return;
	journal_wanted(want);
	skip_if_policy_forbids(got);
	fail("%s: ioctl %s: wanted %s, got %s", event_describe(event), name, errno_name(want),
	     errno_name(got));
}

void event_enable(const struct event *event)
{
	expect_ioctl(event, ENABLE, 0, 0);
}

void event_disable(const struct event *event)
{
	expect_ioctl(event, DISABLE, 0, 0);
}

int event_poll(const struct event *event, short events)
{
	int revents = sys_poll(event->fd, events);

	need_call(revents >= 0, "poll");
	return revents;
}

uint64_t event_id(const struct event *event)
{
	uint64_t id = 0;

	expect_ioctl(event, ID, &id, 0);
	return id;
}

ssize_t event_read_bytes(const struct event *event, void *buffer, size_t size)
{
	ssize_t length;

	lean_on(BASIC_READ);
	length = sys_read(event->fd, buffer, size);
	skip_if_policy_forbids(perf_call_errno(length < 0));
	return length;
}

/* A pinned event that gets no counter reads as empty, until it is enabled again. */
static void __noreturn explain_empty_read(const struct event *event)
{
	uint64_t words[sizeof(struct read_values) / sizeof(uint64_t)];

	if (event->attr.pinned && event->attr.type != PERF_TYPE_SOFTWARE) {
		if (programs_may_hold_events())
			skip_for_cause("another program holds the counters");
		if (watchdog_is_on() && (event->attr.exclusive || nr_counters_asked > 1))
			skip_for_cause("the NMI watchdog holds a counter that the case needs");
		event_enable(event);
		if (event_read_bytes(event, words, sizeof(words)) > 0)
			skip_for_cause("another program holds the counters at times");
		fail("%s: it gets no counter, and no other program has an event",
		     event_describe(event));
	}
	fail("%s: read gave no bytes", event_describe(event));
}

struct read_values event_read(const struct event *event)
{
	struct read_values values;
	uint64_t words[sizeof(values) / sizeof(uint64_t)];
	ssize_t size = event_read_bytes(event, words, sizeof(words));
	const char *problem;

	expect(size >= 0, "%s: read: wanted success, got %s", event_describe(event),
	       errno_name(errno));
	if (!size)
		explain_empty_read(event);
	problem = read_values_decode(&values, event->attr.read_format, words, size) ?:
		  insanity_of_read((struct event *)event, &values);
	expect(!problem, "%s: read: %s", event_describe(event), problem);
	return values;
}

uint64_t event_count(const struct event *event)
{
	return event_read(event).member[0].value;
}

/* A pinned event gets a counter at once, or reads as empty. */
void skip_if_counters_held(const struct event *event)
{
	struct event pinned = *event;

	pinned.attr.pinned = 1;
	pinned.leader = NULL;
	pinned.page = NULL;
	event_open(&pinned);
	event_enable(&pinned);
	event_read(&pinned);
	event_close(&pinned);
}

void switch_own_events(bool enable)
{
	const char *name = enable ? "ENABLE" : "DISABLE";
	int error;

	journal_statement("prctl(PR_TASK_PERF_EVENTS_%s);", name);
	error = perf_call_errno(prctl(enable ? PR_TASK_PERF_EVENTS_ENABLE :
					       PR_TASK_PERF_EVENTS_DISABLE, 0, 0, 0, 0));
	skip_if_policy_forbids(error);
	expect(!error, "prctl(PR_TASK_PERF_EVENTS_%s): wanted success, got %s", name,
	       errno_name(error));
}
