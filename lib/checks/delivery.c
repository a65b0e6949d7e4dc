// SPDX-License-Identifier: GPL-2.0
#include "lib/checks/delivery.h"
#include "lib/perf/ring.h"
#include "lib/pmu/quirks.h"
#include "lib/sys/work.h"

static bool is_exact(const struct record *record)
{
	return record->header.misc & PERF_RECORD_MISC_EXACT_IP;
}

/* PEBS knows the instruction from level 2 on; IBS always does. */
static bool promises_exact_ip(const struct event *event)
{
	return driver_reads_precise_ip() && event->attr.type != PERF_TYPE_SOFTWARE &&
	       event->attr.precise_ip >= (core_driver() == DRIVER_AMD ? 1 : 2);
}

static void check_sample(struct recording *recording, const struct record *record)
{
	const struct event *event = recording->event;

	window_close(&recording->window);
	expect_sample_id(recording, record);
	if (!event->attr.freq)
		expect_equal("period", event->attr.sample_period, record->sample.period);
	expect(!is_exact(record) || promises_exact_ip(event) ||
	       (event->attr.precise_ip && quirk_for(ASK_EXACT_AT_LEVEL_1, 0)),
	       "%s: EXACT_IP is set, and this level does not know the instruction",
	       event_describe(event));
}

static void expect_user_mode(const struct event *event, const struct record *record)
{
	unsigned int mode = record->header.misc & PERF_RECORD_MISC_CPUMODE_MASK;
	const char *excuse = NULL;

	if (mode != PERF_RECORD_MISC_USER && event->attr.type != PERF_TYPE_SOFTWARE)
		excuse = quirk_for(ASK_SAMPLE_MODE, 0);
	if (excuse)
		caveat("%s", excuse);
	else
		expect_equal("cpumode of a sample in user code", PERF_RECORD_MISC_USER, mode);
}

static struct record next_own_sample(const struct recording *recording, struct event *ring)
{
	bool shared = recording->event->pid == -1 || recording->inherited;
	struct record record;

	do {
		record = expect_sample_from_work(ring);
	} while (shared && record.sample.tid != recording->tid);
	return record;
}

struct record sample_of_spinning(struct recording *recording, struct event *ring)
{
	bool needs_exact = promises_exact_ip(recording->event);
	struct record record;

	set_context("%s", event_describe(recording->event));
	/* The task runs other code too, and the hardware cannot always tell the instruction. */
	do {
		record = next_own_sample(recording, ring);
		check_sample(recording, &record);
	} while (repeat_if(!is_in_spin(record.sample.ip), "a sample was not of the busy loop") ||
		 repeat_if(needs_exact && !is_exact(&record), "a sample lacked EXACT_IP"));
	expect_user_mode(recording->event, &record);
	set_context("%s", "");
	event_disable(recording->event);
	return record;
}

struct record expect_spin_sampled(struct event event)
{
	struct recording recording;

	event_open_ring(&event);
	recording = recording_start(&event);
	return sample_of_spinning(&recording, &event);
}
