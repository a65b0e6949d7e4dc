// SPDX-License-Identifier: GPL-2.0
/* Fixes of BPF programs on events, and of the records that describe programs. */
#include <unistd.h>

#include "lib/checks/listeners.h"
#include "lib/perf/bpf.h"
#include "lib/perf/hold.h"
#include "lib/perf/ring.h"

static uint32_t id_in_next_record(struct event *event, const uint8_t *tag, uint16_t type)
{
	const struct bpf_event_body *body = expect_record_of_program(event, tag).body;

	expect_equal("what happened to the program", type, body->type);
	return body->id;
}

/* The records of a program's loading and of its unloading both give its id. */
FIX(bpf_unload_id, {
	.hash = "ef01f4e25c17",
	.subject =
		"bpf: restore the ebpf program ID for BPF_AUDIT_UNLOAD and PERF_BPF_EVENT_PROG_UNLOAD",
	.repairs = { "d809e134be7a bpf: Prepare bpf_prog_put() to be called from irq context." },
	.release = "6.2",
	.symptom = "The BPF_EVENT record of a program's unloading gives the id 0.",
	.options = "CONFIG_BPF_EVENTS",
})
{
	struct event event = software_event(PERF_COUNT_SW_DUMMY);
	struct bpf_prog_info info;
	uint32_t unloaded;
	int program;

	depend_on("trace_bpf_event");
	need_flag(ATTR_BPF_EVENT, "bpf_event");
	event_set_flag(&event, ATTR_BPF_EVENT);
	event_start(&event);
	program = bpf_load_returning(getpid());
	info = bpf_program_info(program);
	close(program);

	expect_equal("the id of the loaded program", info.id,
		     id_in_next_record(&event, info.tag, PROGRAM_LOADED));
	unloaded = id_in_next_record(&event, info.tag, PROGRAM_UNLOADED);
	expect_fixed(unloaded, "the record of unloading program %u gives the id 0", info.id);
	expect_equal("the id of the unloaded program", info.id, unloaded);
}

/* A tracepoint's program runs for the hit, and not again for the overflow that follows. */
FIX(tracing_program_twice, {
	.hash = "100bff23818e",
	.subject = "perf/bpf: Don't call bpf_overflow_handler() for tracing events",
	.release = "6.11",
	.regressed = "6.10",
	.symptom = "A tracepoint's BPF program runs a second time, with a context of another type.",
	.options = "CONFIG_BPF_EVENTS CONFIG_FTRACE",
})
{
	struct event event = rename_event(0);
	int program, map;

	depend_on("trace_bpf_tracepoint");
	if (!in_initial_pid_namespace())
		skip_untested("a program knows this task by another pid");
	program = bpf_load_run_counter(BPF_PROG_TYPE_TRACEPOINT, this_tid(), &map);
	event_open(&event);
	expect_ioctl(&event, SET_BPF, program, 0);
	event_enable(&event);
	rename_self("renamed");
	expect_fixed(bpf_first_word(map) != 2, "the program ran twice for one hit");
	expect_equal("the program's runs", 1, bpf_first_word(map));
}
