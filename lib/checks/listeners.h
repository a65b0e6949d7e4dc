/* SPDX-License-Identifier: GPL-2.0 */
/* Events that wait for one kind of side-band record. */
#ifndef PERF_PROBE_LISTENERS_H
#define PERF_PROBE_LISTENERS_H

#include "lib/checks/recording.h"
#include "lib/perf/bpf.h"

/* The clocks that such a record is checked on. */
extern const struct listener {
	const char *name;
	const struct clock *clock;
} listeners[2];

/* Disabled, with a ring and a full trailer. Skips as absent if the kernel lacks the flag. */
struct event open_listener(enum attr_flag flag, const char *name, const struct listener *row);
/* An event that asks for no record, to show that they go only where they are asked for. */
struct event start_bystander(void);
/* Steps over other programs' unloading, which an RCU callback can do in any task. */
struct record expect_record_of_program(struct event *event, const uint8_t tag[BPF_TAG_SIZE]);

#endif
