// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "lib/checks/listeners.h"
#include "lib/perf/ring.h"

const struct listener listeners[2] = {
	{ "plain", &clocks[ON_DEFAULT] },
	{ "clock", &clocks[ON_MONOTONIC_RAW] },
};

struct event open_listener(enum attr_flag flag, const char *name, const struct listener *row)
{
	struct event event = sideband_event(SAMPLE_ID_FIELDS);

	need_flag(flag, name);
	skip_unless_accepted(row->clock);
	event_set_flag(&event, flag);
	event = with_clock(event, row->clock);
	event_open_ring(&event);
	return event;
}

struct event start_bystander(void)
{
	struct event event = sideband_event(0);

	event_start(&event);
	return event;
}

struct record expect_record_of_program(struct event *event, const uint8_t tag[BPF_TAG_SIZE])
{
	const struct bpf_event_body *body;
	struct record record;

	do {
		record = expect_record(event, PERF_RECORD_BPF_EVENT);
		body = record.body;
	} while (body->type == PROGRAM_UNLOADED && memcmp(body->tag, tag, BPF_TAG_SIZE));
	return record;
}
