// SPDX-License-Identifier: GPL-2.0
/* Samples that a user's page fault cannot give: of the kernel, of other PMUs, of other tasks. */
#include <errno.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

#include "lib/checks/delivery.h"
#include "lib/checks/fields.h"
#include "lib/checks/registers.h"
#include "lib/perf/hold.h"
#include "lib/perf/ring.h"
#include "lib/pmu/core_pmu.h"
#include "lib/pmu/probes.h"

#define MAX_NAPS	1000

static struct event kernel_fault_event(uint64_t sample_type)
{
	struct event event = fields_event(sample_type);

	event.attr.exclude_kernel = 0;
	event.attr.exclude_callchain_kernel = 0;
	return event;
}

/* The index of a context marker in a call chain, or -1. */
static int find_marker(const struct span *chain, uint64_t marker)
{
	for (size_t i = 0; i < chain->count; i++)
		if (span_word(chain, i) == marker)
			return i;
	return -1;
}

/* A sample in the kernel says so, and its chain has whichever of two parts is not excluded. */
RULE(kernel_callchain_has_two_parts)
{
	for (int excluded = 0; excluded < 4; excluded++) {
		struct event event = kernel_fault_event(SAMPLE_ID_FIELDS | PERF_SAMPLE_CALLCHAIN);
		struct fault_sample sample;
		const struct span *chain = &sample.record.sample.callchain;

		event.attr.exclude_callchain_kernel = excluded & 1;
		event.attr.exclude_callchain_user = excluded >> 1;
		event_open_ring(&event);
		sample = sample_one_fault(&event, touch_page_from_kernel);
		expect_sample_id(&sample.recording, &sample.record);
		set_context("%s exclude_callchain_kernel=%d", event_describe(&event), excluded & 1);
		expect_equal("header.misc", PERF_RECORD_MISC_KERNEL, sample.record.header.misc);
		expect_equal("whether the chain starts with a kernel part",
			     !event.attr.exclude_callchain_kernel,
			     !find_marker(chain, PERF_CONTEXT_KERNEL));
		expect_equal("whether the chain has a user part",
			     !event.attr.exclude_callchain_user,
			     find_marker(chain, PERF_CONTEXT_USER) >= 0);
		event_close(&event);
	}
}

/* A sample in the kernel needs privilege from paranoid level 2 on. */
RULE(kernel_sample_needs_privilege)
{
	struct event event = fault_event(PERF_SAMPLE_IP);

	event.attr.exclude_kernel = 0;
	expect_privileged_from(&event, 2);
}

/* In the kernel, the interrupt's registers are its own, and the user's are still the task's. */
RULE(kernel_sample_has_two_register_sets)
{
	struct event event = kernel_fault_event(PERF_SAMPLE_IP | PERF_SAMPLE_REGS_USER |
						PERF_SAMPLE_REGS_INTR);
	struct fault_sample sample;
	const struct sample *got = &sample.record.sample;

	need_registers();
	event_open_ring(&event);
	sample = sample_one_fault(&event, touch_page_from_kernel);
	set_context("%s", event_describe(&event));
	expect_registers("REGS_USER", &got->regs_user, event.attr.sample_regs_user, NULL,
			 sample.touch.marker);
	expect_equal("the number of REGS_INTR", 1, got->regs_intr.count);
#ifndef __arm__
	/* An arm64 kernel's own registers have other numbers than a 32-bit program's. */
	expect_equal("REGS_INTR's program counter", got->ip, span_word(&got->regs_intr, 0));
#endif
}

/* Each general register has its own place. */
RULE(general_registers_are_in_order)
{
	expect_marked_registers(timer_event(0));
}

/* A kernel thread or the idle task has no user registers or stack, and its sample is shorter. */
RULE(task_without_user_mode_is_short)
{
	struct event event = cpu_wide(kernel_fault_event(PERF_SAMPLE_REGS_USER |
							 PERF_SAMPLE_STACK_USER |
							 PERF_SAMPLE_DATA_SRC));
	struct record record;

	need_registers();
	event.attr.config = PERF_COUNT_SW_CONTEXT_SWITCHES;
	event_start(&event);
	for (int nap = 0; nap < MAX_NAPS; nap++) {
		/* On a busy CPU, it is the kernel thread that moves this task. */
		pin_to_cpu(cpus_first(&allowed_cpus));
		pin_to_cpu(home_cpu());
		sleep_once(NULL);
		while (next_record_of(&event, PERF_RECORD_SAMPLE, &record)) {
			if (record.sample.regs_user.extra != PERF_SAMPLE_REGS_ABI_NONE)
				continue;
			expect_equal("STACK_USER's size without registers", 0,
				     record.sample.stack.count);
			expect(record.sample.data_src,
			       "DATA_SRC is out of place after the short forms");
			return;
		}
	}
	expect(cpus_first(&allowed_cpus) == home_cpu(),
	       "%s: even the thread that migrates tasks has user registers",
	       event_describe(&event));
	skip_untested("neither a kernel thread nor the idle task ran on this CPU");
}

/* A timer's call chain starts at the code that it interrupted, as a page fault's does. */
RULE(timer_has_callchain)
{
	struct event event = timer_event(BASIC_FIELDS | PERF_SAMPLE_CALLCHAIN);
	struct sample got;

	event.attr.config = *(const uint64_t *)variant->row;
	got = expect_spin_sampled(event).sample;
	set_context("%s", event_describe(&event));
	expect_user_callchain(&got.callchain, is_in_spin);
}

/* A timer's PERIOD is its own. A fault's is 1, which a CPU's number or an id can pass for. */
RULE(timer_has_period)
{
	expect_spin_sampled(timer_event(SAMPLE_ID_FIELDS | PERF_SAMPLE_IP | PERF_SAMPLE_PERIOD));
}

/*
 * A tracepoint's RAW data starts with its id, is padded to 8 bytes, and has what was traced.
 * The other fields are the event's own, whoever got the same hit before it.
 */
RULE(tracepoint_has_raw_data)
{
	uint64_t fields = SAMPLE_ID_FIELDS | PERF_SAMPLE_RAW | PERF_SAMPLE_PERIOD;
	struct event event = rename_event(fields), second = event;
	struct record record;
	struct recording recording;
	uint16_t id = 0;

	event_open_ring(&event);
	/* The event that starts last is served first. */
	second.leader = &event;
	event_start(&second);
	recording = record_work(&event, touch_and_rename, NULL);
	record = expect_record(&event, PERF_RECORD_SAMPLE);
	if (record.sample.id == event_id(&second))
		symptom_of("fix_tracepoint_shared_id", "a sample has the id of another event");
	expect_sample_id(&recording, &record);
	expect(memmem(record.sample.raw.data, record.sample.raw.count, "renamed",
		      sizeof("renamed")),
	       "%s: RAW lacks the task's new name", event_describe(&event));
	memcpy(&id, record.sample.raw.data, sizeof(id));
	expect_equal("the tracepoint's id in RAW", event.attr.config, id);
}

/* A breakpoint's ADDR is the word that it watches. */
RULE(breakpoint_has_address)
{
	static long word;
	struct event event = breakpoint_event(&word, SAMPLE_ID_FIELDS | PERF_SAMPLE_ADDR);
	struct record record;
	struct recording recording;

	event_open_ring(&event);
	recording = record_work(&event, write_word, &word);
	record = expect_record(&event, PERF_RECORD_SAMPLE);
	expect_sample_id(&recording, &record);
	expect_equal("a breakpoint's ADDR", (uintptr_t)&word, record.sample.addr);
}

static void check_own_pids(void *unused __maybe_unused)
{
	expect_sample_type(PERF_SAMPLE_TID);
	run_in_child(touch_once, NULL);
}

/* pid and tid are those of the namespace in which the event was opened. */
RULE(pids_are_the_openers)
{
	struct event event = inherited(fault_event(PERF_SAMPLE_TID));
	struct recording recording = { .event = &event };
	struct record record;

	need_facility(!unshare(CLONE_NEWPID), "unshare(CLONE_NEWPID)");
	event_start(&event);
	recording = recording_of_child(recording, run_in_child(check_own_pids, NULL));
	set_context("a child in a new pid namespace, known here as %u", recording.tid);
	record = expect_record_of_thread(&recording, &event, PERF_RECORD_SAMPLE);
	expect_sample_id(&recording, &record);
	while (next_record_of(&event, PERF_RECORD_SAMPLE, &record))
		expect(record.sample.tid != 2 || this_tid() == 2,
		       "its own child has the number that it has in there");
}

TOPIC(NULL)
{
	static const uint64_t cpu_clock = PERF_COUNT_SW_CPU_CLOCK;
	static const uint64_t task_clock = PERF_COUNT_SW_TASK_CLOCK;

	add_case("sample_layout", &kernel_callchain_has_two_parts, "sample_kernel_callchain");
	add_case("sample_layout", &kernel_sample_needs_privilege, "sample_kernel_privilege");
	add_case("sample_regs", &kernel_sample_has_two_register_sets, "sample_kernel_registers");
	add_case("sample_regs", &general_registers_are_in_order, "sample_general_registers");
	add_case("sample_regs", &task_without_user_mode_is_short, "sample_short_forms");
	add_case_for("sample_layout", &timer_has_callchain, NULL, &cpu_clock,
		     "sample_callchain_cpu_clock");
	add_case_for("sample_layout", &timer_has_callchain, NULL, &task_clock,
		     "sample_callchain_task_clock");
	add_case("sample_layout", &timer_has_period, "sample_timer_period");
	add_case("sample_layout", &tracepoint_has_raw_data, "sample_tracepoint_raw");
	add_case("sample_layout", &breakpoint_has_address, "sample_breakpoint_addr");
	add_case("sample_layout", &pids_are_the_openers, "sample_pid_namespace");
}
