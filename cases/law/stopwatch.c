// SPDX-License-Identifier: GPL-2.0
/*
 * Times, and the counts of clocks, against the timestamps of records. All come from one clock,
 * so the bounds are exact. A record, unlike a read, brings no event's times up to date.
 */
#include <inttypes.h>
#include <sys/mman.h>

#include "lib/laws/cross.h"
#include "lib/perf/cgroup_event.h"
#include "lib/perf/ring.h"
#include "lib/sys/cpus.h"
#include "lib/sys/other_users.h"
#include "lib/sys/work.h"

/* A time that is stale by this much stands out from the calls around it. */
#define STRETCH_NS	300000

enum { SOURCE, BEGIN, END };
enum { FAULTS, CPU_CLOCK, TASK_CLOCK };
enum { ENABLED, OPENED, LEADER_ENABLED };
enum { READ, GROUP_READ, DISABLED, LEADER_DISABLED, SLEEP_AND_READ, SAMPLED, MAPPED };

static const struct axis sources = { "source", { "faults", "cpu_clock", "task_clock" } };
static const struct axis begins = { "begin", { "enable", "open", "enable_leader" } };
static const struct axis ends = { "end", {
	"read", "group_read", "disable", "disable_leader", "sleep_and_read", "sample", "mmap",
} };

static const struct target {
	const char *name;
	enum { TASK, CPU, CGROUP, TASK_ELSEWHERE } is;
} *target, targets[] = {
	{ "task", TASK }, { "cpu", CPU }, { "cgroup", CGROUP }, { "elsewhere", TASK_ELSEWHERE },
};

/* A disabled event on the target. */
static struct event plain;

/* Gives the member's values, and for a group's read the leader's times. */
static struct read_values look_at(struct event *event, const struct event *leader, int end)
{
	struct read_values values = {};

	switch (end) {
	case GROUP_READ:
		values = event_read(leader);
		values.member[0] = values.member[1];
		return values;
	case SAMPLED:
		ring_discard(event);
		touch_page();
		return expect_record(event, PERF_RECORD_SAMPLE).sample.read;
	case MAPPED:
		expect_map_errno(event, 0, PROT_READ, MAP_SHARED, 0);
		values.enabled = event->page->time_enabled;
		values.running = event->page->time_running;
		return values;
	case SLEEP_AND_READ:
		sleep_once(NULL);
	}
	return event_read(event);
}

static void expect_time(const char *what, uint64_t least, uint64_t most, uint64_t got)
{
	if ((got < least || got > most) && target->is == CGROUP && programs_may_hold_events())
		skip_untested("the events of other programs may stop a cgroup's clock");
	if (got < least && target->is == CPU)
		symptom_of("fix_context_time", "%s is %" PRIu64 " after %" PRIu64 " ns",
			   what, got, least);
	expect_between(what, least, most, got);
}

static void expect_values(const uint8_t *is, uint64_t least, uint64_t most, struct read_values got)
{
	bool has_leaders_times = is[END] == GROUP_READ && is[BEGIN] != LEADER_ENABLED;
	bool runs = target->is != TASK_ELSEWHERE;

	set_context("a time is what has passed between the records around it");
	expect_time("time_enabled", least, has_leaders_times ? UINT64_MAX : most, got.enabled);
	/* The kernel stops a context's clock while it starts an event, but not a cgroup's. */
	if (target->is == CGROUP)
		expect_time("time_running", least, got.enabled, got.running);
	else
		expect_equal("time_running", runs ? got.enabled : 0, got.running);
	if (is[SOURCE] != FAULTS && is[END] != MAPPED)
		expect_time("the count", runs ? least : 0, runs ? most : 0, got.member[0].value);
}

static void check_times(const struct combination *combination)
{
	static const uint64_t configs[] = {
		PERF_COUNT_SW_PAGE_FAULTS, PERF_COUNT_SW_CPU_CLOCK, PERF_COUNT_SW_TASK_CLOCK,
	};
	struct event witness = sideband_event(PERF_SAMPLE_TIME), event = plain, leader;
	const uint8_t *is = combination->value;
	struct read_values values;
	uint64_t least, most;
	long switches;

	witness.attr.comm = 1;
	event_start(&witness);
	event.attr.config = configs[is[SOURCE]];
	/* Of the same PMU, so that its member need not wait for it to be scheduled again. */
	leader = event;
	leader.attr.disabled = is[BEGIN] == LEADER_ENABLED;
	leader.attr.read_format |= PERF_FORMAT_GROUP;
	event_open(&leader);
	if (is[BEGIN] == LEADER_ENABLED || is[END] == LEADER_DISABLED || is[END] == GROUP_READ)
		event.leader = &leader;
	event.attr.disabled = is[BEGIN] == ENABLED;
	event.attr.sample_period = is[END] == SAMPLED;
	if (is[BEGIN] != OPENED)
		event_open(&event);
	spin_for(STRETCH_NS);

	switches = switches_so_far();
	most = -record_time_now(&witness);
	if (is[BEGIN] == OPENED)
		event_open(&event);
	else
		event_enable(is[BEGIN] == ENABLED ? &event : &leader);
	if (is[END] == SAMPLED)
		event_map(&event, 1);
	least = -record_time_now(&witness);
	spin_for(STRETCH_NS);
	least += record_time_now(&witness);
	/* Only a CPU's clock goes on while another task has the CPU. */
	if (switches_so_far() != switches && target->is != CPU)
		least = 0;
	if (is[END] == DISABLED || is[END] == LEADER_DISABLED) {
		event_disable(is[END] == DISABLED ? &event : &leader);
		most += record_time_now(&witness);
		spin_for(STRETCH_NS);
		values = event_read(&event);
	} else {
		values = look_at(&event, &leader, is[END]);
		most += record_time_now(&witness);
	}
	/* A switch can make a cgroup's clock jump: see law_cgroup_time_twice. */
	if (switches_so_far() != switches && target->is == CGROUP)
		most = UINT64_MAX;
	expect_values(is, least, most, values);
	event_close(&event);
	event_close(&leader);
	event_close(&witness);
}

/* Only a fault of this task gives a sample at a known moment. */
static bool is_possible(const struct combination *combination)
{
	bool has_only_this_task = target->is == TASK || target->is == CGROUP;

	return combination->value[END] != SAMPLED ||
	       (combination->value[SOURCE] == FAULTS && has_only_this_task);
}

static const struct cross stopwatch = {
	.axes = { [SOURCE] = &sources, [BEGIN] = &begins, [END] = &ends },
	.is_possible = is_possible,
	.check = check_times,
};

/* However an event starts and however it is looked at, its times and a clock's count are exact. */
RULE(times_are_exact)
{
	struct cgroup cgroup;
	struct event held;

	depend_on("count_times");
	target = variant->row;
	plain = software_event(PERF_COUNT_SW_PAGE_FAULTS);
	plain.attr.sample_type = PERF_SAMPLE_READ;
	plain.attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
	if (target->is == CPU)
		plain = cpu_wide(plain);
	if (target->is == TASK_ELSEWHERE)
		plain.cpu = second_cpu();
	if (target->is == CGROUP) {
		join_new_cgroup(&cgroup);
		plain = on_cgroup(plain, &cgroup);
	}
	/* It keeps the target's clock going, which may take a switch: see law_cgroup_time. */
	held = plain;
	event_open(&held);
	event_enable(&held);
	sleep_once(NULL);
	expect_in_combinations(&stopwatch, EACH_PAIR);
}

TOPIC(NULL)
{
	add_row_cases("law_counts", &times_are_exact, targets, "law_stopwatch");
}
