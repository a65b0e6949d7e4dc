// SPDX-License-Identifier: GPL-2.0
/* A clock's count moves only when the kernel looks, so each look at it must bring it up to date. */
#include "lib/checks/smoke.h"
#include "lib/perf/ring.h"
#include "lib/sys/work.h"

static struct event cpu_clock(void)
{
	return counting(software_event(PERF_COUNT_SW_CPU_CLOCK));
}

/* A reset drops what has not been read yet too. */
RULE(reset_drops_unread_time)
{
	struct event witness = cpu_clock(), event = witness;
	uint64_t before, count;

	event_open(&witness);
	event_open(&event);
	event_count(&event);
	for (int i = 0; i < 16; i++)
		spin();
	before = event_count(&witness);
	expect_ioctl(&event, RESET, 0, 0);
	count = event_count(&event);
	expect_between("the count after a reset", 0, event_count(&witness) - before, count);
}

/* A member's sample has its leader's count as it is then. */
RULE(sample_reads_its_leader)
{
	struct event leader = cpu_clock();
	struct event member = as_sibling(fault_event(PERF_SAMPLE_READ), &leader);
	uint64_t before, sampled;

	leader.attr.disabled = 1;
	member.attr.read_format = PERF_FORMAT_GROUP;
	event_open(&leader);
	event_open_ring(&member);
	event_enable(&leader);
	before = event_count(&leader);
	ring_discard(&member);
	spin();
	touch_page();
	sampled = expect_record(&member, PERF_RECORD_SAMPLE).sample.read.member[0].value;
	expect_between("the leader's count in the sample", before + 1, event_count(&leader),
		       sampled);
}

/* A new period starts whole, also for a clock that is running. */
RULE(new_period_starts_whole)
{
	struct event event = timer_event(0);
	uint64_t period = BIT_ULL(40);

	/* An early sample would come before the call returns. */
	event.attr.exclude_kernel = 0;
	event.attr.sample_period = period;
	event_start(&event);
	expect_ioctl(&event, PERIOD, &period, 0);
	spin_for(0);
	expect_no_record(&event, PERF_RECORD_SAMPLE);
}

TOPIC(NULL)
{
	add_case("law_counts", &reset_drops_unread_time, "law_clock_reset");
	add_case("law_samples", &sample_reads_its_leader, "law_clock_leader");
	add_case("law_samples", &new_period_starts_whole, "law_clock_new_period");
}
