// SPDX-License-Identifier: GPL-2.0
/* What holds for each counter of a core PMU, and for who gets one. */
#include <inttypes.h>
#include <unistd.h>

#include "lib/checks/overcommit.h"
#include "lib/checks/fixed_counters.h"
#include "lib/checks/smoke.h"
#include "lib/pmu/intel.h"
#include "lib/pmu/quirks.h"
#include "lib/sys/arch.h"
#include "lib/sys/kernel.h"
#include "lib/sys/known_code.h"
#include "lib/sys/other_users.h"
#include "lib/sys/work.h"

#define ROUNDS		1000
/* Fewer events than this may be those of the reads themselves. */
#define ENOUGH		1000

/* Not event_read(), whose own instructions would outnumber the work's. */
static uint64_t bare_count(const struct event *event)
{
	uint64_t count = 0;

	return read(event->fd, &count, sizeof(count)) == sizeof(count) ? count : UINT64_MAX;
}

/*
 * Reads the events in one order before the work, and in the other after it, so that each sees
 * all that the next sees. Gives how many saw less than half as much as one after them.
 */
static unsigned int nr_lagging(const struct event **events, unsigned int count, work_t *work)
{
	uint64_t before[MAX_COUNTERS], after[MAX_COUNTERS], most = 0;
	unsigned int lagging = 0;

	for (unsigned int i = 0; i < count; i++)
		before[i] = bare_count(events[i]);
	work(NULL);
	for (unsigned int i = count; i--;)
		after[i] = bare_count(events[i]);
	for (unsigned int i = count; i--;) {
		uint64_t gain = after[i] - before[i];

		/* Another program has taken its counter. */
		if (after[i] == UINT64_MAX)
			continue;
		if (most >= ENOUGH && gain < most / 2) {
			set_context("one counted %" PRIu64 " while another counted %" PRIu64, gain,
				    most);
			lagging++;
		}
		most = gain > most ? gain : most;
	}
	return lagging;
}

static void expect_counters_agree(struct event event, work_t *work, unsigned int may_lag)
{
	const struct event *forward[MAX_COUNTERS], *backward[MAX_COUNTERS];
	static struct event copies[MAX_COUNTERS];
	unsigned int count;

	event.attr.read_format = 0;
	count = fill_counters(copies, MAX_COUNTERS, event);
	for (unsigned int i = 0; i < count; i++) {
		forward[i] = &copies[i];
		backward[count - 1 - i] = &copies[i];
	}
	expect(nr_lagging(forward, count, work) <= may_lag &&
	       nr_lagging(backward, count, work) <= may_lag,
	       "%s: its %u counters do not count alike", event_describe(&event), count);
	close_events(copies, count);
}

/* A hypervisor offers every counter, though its own NMI watchdog may have one of them. */
static unsigned int counters_of_host(void)
{
	return under_hypervisor() || !ARCH_IS_X86;
}

/* Every counter that takes cycles counts them, in whichever modes. */
EFFECT_RULE(every_counter_counts)
{
	struct event event = timed_cycles(variant->pmu);

	skip_if_quirk(ASK_IDLE_COPY, 0);
	expect_counters_agree(event, spin_once, counters_of_host());
	event.attr.exclude_kernel = 0;
	if (!why_forbidden(&event, event_open_errno(&event)))
		expect_counters_agree(event, spin_once, counters_of_host());
	effect_observed();
}

static void run_known_loop(void *unused __maybe_unused)
{
	count_down(ROUNDS);
}

/* An encoding that only names a fixed counter means nothing to the others. */
RULE(fixed_event_stays_on_its_counter)
{
	const struct pmu *pmu = variant->pmu;
	struct event event;

	if (!has_fixed_encoding(pmu))
		skip_untested("%s is not known to have such an encoding", pmu->name);
	event = as_raw(timed_cycles(pmu), pmu, FIXED_INSTRUCTIONS);
	skip_if_quirk(ASK_FIXED_EVENT, event_open_errno(&event));
	expect_fixed_encoding_alone(pmu);
	expect_counters_agree(event, run_known_loop, 0);
}

static const struct rank {
	const char *name;
	bool is_wide, is_pinned;
} ranks[] = {
	{ "a CPU's pinned event", true, true },
	{ "a task's pinned event", false, true },
	{ "a CPU's flexible event", true, false },
	{ "a task's flexible event", false, false },
};

static struct event of_rank(struct event event, const struct rank *rank)
{
	event.attr.pinned = rank->is_pinned;
	return rank->is_wide ? cpu_wide(event) : event;
}

static bool runs_at_once(struct event event)
{
	bool has_run;

	event_open(&event);
	event_enable(&event);
	spin();
	has_run = event_count(&event) || event_read(&event).running;
	/* The others take its counter while the task sleeps. Without it, a read fails. */
	if (has_run && event.attr.pinned && !event.pid) {
		usleep(2 * tick_ns() / 1000);
		event_read(&event);
	}
	event_close(&event);
	if (!has_run && others_may_hold_events())
		skip_untested("others may hold the counters of %s", event.pmu_name);
	return has_run;
}

/* An event takes a counter from those of any lower rank, without waiting for its turn. */
RULE(higher_rank_comes_first)
{
	struct event cycles = timed_cycles(variant->pmu);
	static struct event crowd[MAX_COUNTERS];
	unsigned int size = fill_counters(crowd, MAX_COUNTERS, cycles);

	close_events(crowd, size);
	/* A crowd of pinned events would put those of other programs into the error state. */
	for (const struct rank *low = ranks + ARRAY_SIZE(ranks) - 1; !low->is_pinned; low--) {
		for (unsigned int i = 0; i < size; i++) {
			crowd[i] = counting(of_rank(cycles, low));
			event_open(&crowd[i]);
		}
		for (const struct rank *high = ranks; high < low; high++)
			expect(runs_at_once(of_rank(cycles, high)),
			       "with %s on each counter, %s does not run", low->name, high->name);
		close_events(crowd, size);
	}
}

/* An exclusive event waits only for other flexible events of its own PMU. */
RULE(exclusive_event_runs_beside_others)
{
	struct event exclusive = timed_cycles(variant->pmu), pinned[2];
	struct event software = counting(fault_event(0));
	unsigned int count = fill_counters(pinned, ARRAY_SIZE(pinned), exclusive);

	close_events(pinned, count);
	if (count < ARRAY_SIZE(pinned))
		skip_untested("%s has no second counter free for cycles", variant->pmu->name);
	event_open(&software);
	exclusive.attr.exclusive = 1;
	expect(runs_at_once(exclusive), "it does not run beside a software event");
	exclusive.attr.exclusive = 0;
	fill_counters(pinned, 1, exclusive);
	exclusive.attr.exclusive = 1;
	/* 1908dc911792 allowed that in 5.10, which also made exclusive events take turns. */
	if (!runs_at_once(exclusive))
		symptom_of("fix_exclusive_rotation", "it does not run beside a pinned event");
}

TOPIC(NULL)
{
	add_core_pmu_cases("law_counters", &every_counter_counts, NULL, "law_each_counter");
	add_core_pmu_cases("law_counters", &fixed_event_stays_on_its_counter, NULL,
			   "law_fixed_counter");
	add_core_pmu_cases("law_counters", &higher_rank_comes_first, NULL, "law_priority");
	add_core_pmu_cases("law_counters", &exclusive_event_runs_beside_others, NULL,
			   "law_exclusive");
}
