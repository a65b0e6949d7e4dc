// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/laws/trial.h"
#include "lib/perf/cgroup_event.h"
#include "lib/perf/ring.h"
#include "lib/pmu/core_pmu.h"
#include "lib/pmu/counters.h"
#include "lib/pmu/quirks.h"
#include "lib/sys/other_users.h"
#include "lib/sys/privilege.h"
#include "lib/sys/work.h"

#define HITS			3
#define MOST_DOUBLINGS_OF_HITS	5
#define LEAST_WORK_NS		250000ULL
/* The longest tick, by which perf's clock may advance. */
#define TICK_NS			10000000ULL

const struct axis trial_axes[NR_TRIAL_AXES] = {
	[PLACE] = { "place", { "alone", "pinned", "exclusive", "leader", "member",
			       "member_of_dummy", "late_member", "late_member_of_pinned" } },
	[INTERLUDE] = { "interlude", { "nothing", "move", "sleep", "restart", "refused_calls",
				       "neighbour", "reset", "pause" } },
	[TARGET] = { "target", { "self_on_cpu", "self", "task_on_same_cpu", "task_on_other_cpu",
				 "whole_cpu", "cgroup" } },
	[HELPER] = { "helper", { "none", "unwatched_child", "child", "child_with_own_copy",
				 "thread" } },
	[CALLER] = { "caller", { "as_run", "perfmon_alone", "no_capability" } },
	[START] = { "start", { "by_ioctl", "at_open" } },
	[PACE] = { "pace", { "shortest_period", "longer_period", "period_in_sample",
			     "period_by_ioctl", "frequency" } },
	[RING] = { "ring", { "usual", "one_page", "of_another" } },
	[WAKEUP] = { "wakeup", { "each_sample", "watermark", "half_full" } },
};

struct source source;
static struct cgroup own_cgroup;

static bool is_fault(void)
{
	return source.event.attr.type == PERF_TYPE_SOFTWARE &&
	       source.event.attr.config == PERF_COUNT_SW_PAGE_FAULTS;
}

static void find_cpus(const struct pmu *pmu)
{
	struct cpus usable = pmu ? core_pmu_cpus(pmu) : allowed_cpus;

	usable = cpus_and(&usable, &allowed_cpus);
	source.cpus[0] = sched_getcpu();
	CPU_CLR_S(source.cpus[0], sizeof(usable), usable.bits);
	source.cpus[1] = cpus_last(&usable);
}

enum coverage prepare_source(const struct variant *variant, struct event event)
{
	unsigned int nr_running;
	struct event copies[2];

	source.variant = variant;
	source.is_exact = kind_has(variant, IS_EXACT);
	source.is_discrete = !kind_has(variant, FOLLOWS_TIME);
	source.is_clock = !source.is_discrete && !variant->pmu;
	/* QEMU reports one breakpoint's hit for another too. */
	source.fits_twice = event.attr.type != PERF_TYPE_BREAKPOINT;
	find_cpus(variant->pmu);
	if (variant->pmu) {
		event = kept_on_pmu(event, variant->pmu);
		nr_running = fill_counters(copies, ARRAY_SIZE(copies), event);
		source.fits_twice = nr_running == ARRAY_SIZE(copies);
		close_events(copies, nr_running);
	}
	event.attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING |
				 PERF_FORMAT_ID;
	source.event = event;
	/* The kernel patches its text for the first event of a kind, and again after the last. */
	event_open(&event);
	cgroup_find_own(&own_cgroup);
	return is_fault() || variant->pmu ? EACH_PAIR : EACH_VALUE;
}

static bool inherits(const uint8_t *is)
{
	return is[HELPER] >= CHILD;
}

static bool target_is_possible(const uint8_t *is)
{
	bool samples = source.event.attr.sample_period;

	if (source.cpus[1] < 0 && (is[TARGET] == TASK_ON_OTHER_CPU || is[INTERLUDE] == MOVE))
		return false;
	/* An inherited event has a ring only if it is bound to a CPU, where its task stays. */
	if (samples && inherits(is))
		return (is[TARGET] == SELF_ON_CPU || is[TARGET] == TASK_ON_SAME_CPU) &&
		       is[INTERLUDE] != MOVE;
	if (is[TARGET] < WHOLE_CPU)
		return true;
	/* Without baf1b12a67f5 it can go back there at any switch. law_stopwatch_cpu has it. */
	if (source.is_clock && source.event.attr.config == PERF_COUNT_SW_TASK_CLOCK)
		return false;
	/* Others would lose their counters. */
	if (source.variant->pmu && is[PLACE] == EXCLUSIVE)
		return false;
	/*
	 * Others would get our fields: see timer_event(). And on PREEMPT_RT a thread delivers each
	 * wakeup, so that a CPU's sample of one context switch would cause the next for ever.
	 */
	if (samples && source.event.attr.type == PERF_TYPE_SOFTWARE && source.is_discrete)
		return false;
	return kind_has(source.variant, HARMLESS_CPU_WIDE) && !inherits(is) &&
	       is[CALLER] != NO_CAPABILITY && (is[TARGET] != CGROUP || own_cgroup.path);
}

bool trial_is_possible(const struct combination *combination)
{
	const uint8_t *is = combination->value;

	if (is[INTERLUDE] == (source.event.attr.sample_period ? RESET : PAUSE))
		return false;
	if (!source.fits_twice &&
	    (is[INTERLUDE] == NEIGHBOUR || (is[PLACE] >= LEADER && is[PLACE] != MEMBER_OF_DUMMY)))
		return false;
	if (is[CALLER] == NO_CAPABILITY && !source.event.attr.exclude_kernel)
		return false;
	/* Without 4b9ce6719606, the child's copy would be scheduled by the wrong PMU. */
	if (source.variant->pmu && is[PLACE] == MEMBER_OF_DUMMY && inherits(is))
		return false;
	return target_is_possible(is);
}

bool trial_is_wide(const struct trial *trial)
{
	return trial->is[TARGET] >= WHOLE_CPU;
}

bool trial_has_good_times(const struct trial *trial)
{
	return trial->is[TARGET] != CGROUP;
}

bool trial_watches(const struct trial *trial, bool by_helper)
{
	if (trial->event.cpu >= 0 && trial->event.cpu != trial->cpu)
		return false;
	return !by_helper || trial->is[HELPER] != UNWATCHED_CHILD || trial_is_wide(trial);
}

/* Twice, since the clocks are not the same one, and may not agree on what a second is. */
uint64_t trial_longest_time(const struct trial *trial)
{
	return MIN(trial->nr_tasks, 2) * 2 * (monotonic_ns() - trial->opened_at + TICK_NS);
}

void skip_if_others_compete(const struct trial *trial)
{
	if (source.variant->pmu && trial->event.leader)
		skip_if_quirk(ASK_IDLE_COPY, 0);
	if (source.variant->pmu && others_may_hold_events())
		skip_for_cause("%s: others may hold its counters", trial->event.pmu_name);
}

struct request {
	uint8_t helper;
	unsigned int effort;
	bool keeps_hitting;	/* a frequency sets the period by the rate of hits, however high */
};

static unsigned int hits_of(unsigned int effort)
{
	return source.is_discrete ? HITS << MIN(effort, MOST_DOUBLINGS_OF_HITS) : 0;
}

static void work_here(void *opaque)
{
	const struct request *request = opaque;
	uint64_t end = monotonic_ns() + (LEAST_WORK_NS << request->effort);

	for (unsigned int i = hits_of(request->effort); i; i--)
		cause(source.variant);
	while (request->keeps_hitting && monotonic_ns() < end)
		cause(source.variant);
	if (request->effort || !source.is_discrete)
		spin_for(LEAST_WORK_NS << request->effort);
}

/* The same, as a reproducer has it. */
static void journal_work(const struct request *request)
{
	const char *call = request->helper == THREAD ? "in_thread(work)" :
			   request->helper ? "in_child(work)" : "work(NULL)";

	journal_statement("for (int i = 0; i < %u; i++) %s;", hits_of(request->effort) ?: 1, call);
}

static void perform(struct request *request)
{
	if (journal_is_kept())
		journal_work(request);
	if (request->helper == THREAD)
		run_in_thread(work_here, request);
	else if (request->helper)
		run_in_child(work_here, request);
	else
		work_here(request);
}

struct pipes {
	int requests[2], replies[2];
};

static void serve(void *opaque)
{
	struct pipes *pipes = opaque;
	struct request request;

	while (write(pipes->replies[1], "", 1) == 1 &&
	       read(pipes->requests[0], &request, sizeof(request)) == sizeof(request))
		perform(&request);
}

static void await_reply(const struct trial *trial)
{
	char byte;

	expect(read(trial->replies, &byte, 1) == 1, "the watched task has died");
}

static void move_task(struct trial *trial, int cpu)
{
	struct cpus only = {};

	trial->cpu = cpu;
	if (trial->requests < 0)
		return move_to_cpu(cpu);
	CPU_SET_S(cpu, sizeof(only), only.bits);
	need_call(!sched_setaffinity(trial->task, sizeof(only), only.bits), "moving a child");
}

static void start_other_task(struct trial *trial)
{
	struct pipes pipes;

	need_call(!pipe(pipes.requests) && !pipe(pipes.replies), "pipe");
	trial->task = start_child(serve, &pipes);
	close(pipes.requests[0]);
	close(pipes.replies[1]);
	trial->requests = pipes.requests[1];
	trial->replies = pipes.replies[0];
	await_reply(trial);
	if (trial->is[TARGET] == TASK_ON_OTHER_CPU)
		move_task(trial, source.cpus[1]);
}

uint64_t trial_work(struct trial *trial, bool by_helper, unsigned int effort)
{
	struct request request = {
		.helper = by_helper ? trial->is[HELPER] : NO_HELPER,
		.effort = effort,
		.keeps_hitting = source.is_discrete && trial->event.attr.freq &&
				 effort > MOST_DOUBLINGS_OF_HITS,
	};

	trial->nr_tasks += by_helper && inherits(trial->is);
	if (trial->requests < 0) {
		perform(&request);
	} else {
		need_call(write(trial->requests, &request, sizeof(request)) > 0, "write");
		await_reply(trial);
	}
	return hits_of(effort);
}

static void aim(struct trial *trial)
{
	struct event *event = &trial->event;
	uint8_t target = trial->is[TARGET];

	event->cpu = target == SELF || target == TASK_ON_OTHER_CPU ? -1 : trial->cpu;
	event->attr.inherit = inherits(trial->is);
	if (target == TASK_ON_SAME_CPU || target == TASK_ON_OTHER_CPU) {
		start_other_task(trial);
		event->pid = trial->task;
	} else if (target == WHOLE_CPU) {
		*event = cpu_wide(*event);
	} else if (target == CGROUP) {
		/* As a CPU's first event, it would wait for a switch of cgroups on 5.10. */
		trial->first_on_cpu = counting(cpu_wide(software_event(PERF_COUNT_SW_DUMMY)));
		event_open(&trial->first_on_cpu);
		*event = on_cgroup(*event, &own_cgroup);
		if (event_open_errno(event) == ENOENT)
			skip_unless_cgroup_takes_events(&own_cgroup);
	}
}

void trial_describe(struct trial *trial, const struct combination *combination)
{
	static const unsigned long long capabilities[] = {
		[AS_RUN] = OWN_CAPABILITIES,
		[PERFMON_ALONE] = BIT_ULL(CAP_PERFMON),
		[NO_CAPABILITY] = 0,
	};

	law("what is allowed opens");
	*trial = (struct trial){
		.is = combination->value, .event = source.event, .partner.fd = -1,
		.ring_owner.fd = -1, .task = getpid(), .requests = -1, .nr_tasks = 1,
	};
	move_task(trial, source.cpus[0]);
	use_capabilities(capabilities[trial->is[CALLER]]);
	aim(trial);
}

/* Both have the event's target, and are disabled. */
static struct event counter_beside(const struct event *event)
{
	struct event counter = source.event;

	counter.pid = event->pid;
	counter.cpu = event->cpu;
	counter.flags = event->flags;
	counter.attr.inherit = event->attr.inherit;
	counter.attr.sample_period = 0;
	return counter;
}

static struct event dummy_beside(const struct event *event)
{
	struct event dummy = counter_beside(event);

	dummy.attr = software_event(PERF_COUNT_SW_DUMMY).attr;
	dummy.attr.inherit = event->attr.inherit;
	dummy.pmu_name = NULL;
	return dummy;
}

static bool is_started_by_leader(const struct trial *trial)
{
	return trial->is[PLACE] == MEMBER || trial->is[PLACE] == MEMBER_OF_DUMMY;
}

static void open_in_place(struct trial *trial)
{
	struct event *event = &trial->event, *partner = &trial->partner;
	uint8_t place = trial->is[PLACE];

	*partner = place == MEMBER_OF_DUMMY ? dummy_beside(event) : counter_beside(event);
	event->attr.disabled = trial->is[START] == BY_IOCTL && !is_started_by_leader(trial);
	event->attr.pinned = place == PINNED;
	event->attr.exclusive = place == EXCLUSIVE;
	if (place == LEADER)
		event->attr.read_format |= PERF_FORMAT_GROUP;
	if (place > LEADER) {
		partner->attr.disabled = is_started_by_leader(trial);
		partner->attr.pinned = place == LATE_IN_PINNED;
		event_open(partner);
		event->leader = partner;
	}
	event_open_within_rate(event);
	if (place == LEADER) {
		*partner = as_sibling(*partner, event);
		event_open(partner);
	}
}

static void map_ring(struct trial *trial)
{
	struct event *event = &trial->event, *owner = &trial->ring_owner;
	size_t size = trial->is[RING] == ONE_PAGE ? 1 : USUAL_RING_SIZE;

	trial->ring = trial->is[RING] == RING_OF_ANOTHER ? owner : event;
	if (trial->ring == event)
		return event_map(event, size);
	/* Its attr decides the ring's watermark, and how the records are decoded. */
	owner->attr.sample_type = event->attr.sample_type;
	owner->attr.read_format = event->attr.read_format;
	owner->attr.watermark = event->attr.watermark;
	owner->attr.wakeup_events = event->attr.wakeup_events;
	event_open(owner);
	event_map(owner, size);
	expect_set_output(event, owner, 0);
}

void trial_open(struct trial *trial)
{
	trial->opened_at = monotonic_ns();
	open_in_place(trial);
	trial->ring_owner = dummy_beside(&trial->event);
	trial->ring_owner.attr.inherit = 0;
	if (trial->event.attr.sample_period)
		map_ring(trial);
	/* Any event that is not inherited keeps the kernel from swapping contexts. */
	if (trial->is[HELPER] == CHILD_WITH_OWN_COPY && trial->ring_owner.fd < 0)
		event_open(&trial->ring_owner);
}

void trial_start(struct trial *trial)
{
	event_enable(is_started_by_leader(trial) ? &trial->partner : &trial->event);
}

void trial_stop(struct trial *trial)
{
	event_disable(is_started_by_leader(trial) ? &trial->partner : &trial->event);
}

static void make_refused_calls(struct trial *trial)
{
	struct event *event = &trial->event;
	struct event member = as_sibling(dummy_beside(event), event->leader ?: event);
	struct event mapper = *event;
	uint64_t zero = 0;

	law("a call that makes no sense is refused");
	expect_ioctl(event, PERIOD, &zero, EINVAL);
	expect_ioctl(event, PERIOD, NULL, EFAULT);
	expect_ioctl(event, ID, NULL, EFAULT);
	expect_equal("the errno of a read into no memory", EFAULT,
		     perf_call_errno(event_read_bytes(event, NULL, getpagesize()) < 0));
	expect_ioctl(event, SET_OUTPUT, NO_SUCH_FD, EBADF);
	expect_set_output(event, event, EINVAL);
	expect_ioctl(event, SET_FILTER, NULL, EFAULT);
	expect_ioctl_errno(event, _IO('$', 0x7f), "0x7f", 0, ENOTTY);
	if (event->attr.inherit || !event->attr.sample_period)
		expect_ioctl(event, REFRESH, 1, EINVAL);
	expect_map_errno(&mapper, 3 * getpagesize(), PROT_READ, MAP_SHARED, EINVAL);
	expect_map_errno(&mapper, getpagesize(), PROT_READ, MAP_PRIVATE, EINVAL);
	member.attr.pinned = 1;
	expect_open_errno(&member, EINVAL);
}

static void bring_neighbour(struct trial *trial)
{
	struct event neighbour = counter_beside(&trial->event);

	law("what is allowed opens");
	event_open(&neighbour);
	event_enable(&neighbour);
	event_close(&neighbour);
}

void trial_interlude(struct trial *trial)
{
	switch (trial->is[INTERLUDE]) {
	case MOVE:
		move_task(trial, source.cpus[trial->cpu == source.cpus[0]]);
		break;
	case SLEEP:
		journal_statement("usleep(100);");
		sleep_once(NULL);
		break;
	case RESTART:
		trial_stop(trial);
		trial_start(trial);
		break;
	case REFUSED_CALLS:
		make_refused_calls(trial);
		break;
	case NEIGHBOUR:
		bring_neighbour(trial);
		break;
	}
}

void trial_close(struct trial *trial)
{
	struct event *events[] = { &trial->event, &trial->partner, &trial->ring_owner };

	for (size_t i = 0; i < ARRAY_SIZE(events); i++)
		if (events[i]->fd >= 0)
			event_close(events[i]);
	if (trial->is[TARGET] == CGROUP) {
		close(trial->event.pid);
		event_close(&trial->first_on_cpu);
	}
	if (trial->requests >= 0) {
		kill(trial->task, SIGKILL);
		waitpid(trial->task, NULL, 0);
		close(trial->requests);
		close(trial->replies);
	}
}
