// SPDX-License-Identifier: GPL-2.0
/* A level that opens gives samples, however the event is set up. */
#include <errno.h>

#include "lib/checks/delivery.h"
#include "lib/checks/registers.h"
#include "lib/perf/ring.h"
#include "lib/pmu/quirks.h"
#include "lib/sys/setting.h"
#include "lib/sys/textfile.h"
#include "lib/sys/work.h"
#include "cases/precise/levels.h"

#define LOW_FREQUENCY		500
#define CONTROL_SAMPLES		8
#define FAULTS_PER_SPIN		8
/* More than a second's context switches, each of which restarts a counter; fewer than its ticks. */
#define LEAST_IN_A_SECOND	16

static void expect_steady_samples(struct event event)
{
	struct deadline deadline;

	/* An event that waits for its turn would get fewer. */
	event.attr.pinned = 1;
	event_start(&event);
	deadline = deadline_start();
	for (int seen = 0; seen < LEAST_IN_A_SECOND; seen++) {
		if (deadline_passed(&deadline)) {
			skip_if_counters_held(&event);
			fail("%s: a second of work gave only %d samples", event_describe(&event),
			     seen);
		}
		expect_sample_from_work(&event);
	}
}

/* A level that opens delivers samples of the code that ran, and goes on doing so. */
EFFECT_RULE(level_delivers)
{
	struct event event = precise_event(variant->pmu, level_of(variant), BASIC_FIELDS);

	need_sampling(variant->pmu);
	expect_spin_sampled(event);
	expect_steady_samples(event);
	effect_observed();
}

/* A level delivers at a frequency, where the counter is not reloaded by the hardware. */
RULE(level_delivers_at_frequency)
{
	struct event event = working_event(variant, BASIC_FIELDS);
	long long limit = LOW_FREQUENCY;

	read_number(&limit, SAMPLE_RATE);
	if (limit < LOW_FREQUENCY)
		skip_untested("perf_event_max_sample_rate is below %d", LOW_FREQUENCY);
	/* IBS starts at its shortest period, and a late NMI of that burst may go unclaimed. */
	if (level_of(variant) && ibs_pmu() &&
	    file_mentions("/proc/sys/kernel/unknown_nmi_panic", "1"))
		skip_untested("with unknown_nmi_panic, IBS at a frequency could stop the machine");
	event.attr.freq = 1;
	event.attr.sample_freq = LOW_FREQUENCY;
	expect_spin_sampled(event);
}

/* A level delivers in a group that a software event leads. */
RULE(level_delivers_in_group)
{
	struct event event = working_event(variant, BASIC_FIELDS);
	struct event leader = software_event(PERF_COUNT_SW_DUMMY);
	struct recording recording;

	leader.pid = event.pid;
	leader.cpu = event.cpu;
	event_open(&leader);
	event = as_sibling(event, &leader);
	event_open_ring(&event);
	recording = recording_start(&event);
	event_enable(&leader);
	sample_of_spinning(&recording, &event);
}

static void spin_until_sampled(void *opaque)
{
	struct event *event = opaque;
	struct recording recording;

	event_map(event, 1);
	recording = recording_start(event);
	recording.inherited = true;
	sample_of_spinning(&recording, event);
}

/* A child's copy of the event is as precise as its parent's. */
RULE(level_is_inherited)
{
	struct event event = working_event(variant, BASIC_FIELDS);
	/* Before 6.2, only a hardware event keeps parent and child from swapping theirs. */
	struct event anchor = event;

	if (event.pid == -1)
		skip_untested("this kernel's IBS takes no task");
	event.attr.inherit = 1;
	event_open(&event);
	event_open(&anchor);
	run_in_child(spin_until_sampled, &event);
}

/* A level delivers beside an event of another, whose PEBS records need other parts. */
RULE(level_delivers_beside_another)
{
	struct event event = working_event(variant, BASIC_FIELDS);
	struct event other = precise_event(variant->pmu, level_of(variant) == 1 ? 2 : 1,
					   PERF_SAMPLE_IP);

	if (core_driver() != DRIVER_INTEL)
		skip_untested("only PEBS has one buffer for all events");
	/* Records of counters that overflow together may be dropped. */
	other.attr.sample_period = 3 * HARDWARE_PERIOD + 1;
	event_start(&other);
	expect_spin_sampled(event);
}

/* A level delivers for cycles in the PMU's own encoding. */
RULE(level_delivers_natively)
{
	struct event event = working_event(variant, BASIC_FIELDS);

	if (event.attr.config != PERF_COUNT_HW_CPU_CYCLES)
		skip_untested("cycles cannot be precise on this PMU");
	event = as_native_cycles(event, variant->pmu);
	if (event_open_errno(&event) == ENOENT)
		symptom_of("fix_ibs_raw_precise", "%s gives ENOENT", event_describe(&event));
	expect_spin_sampled(event);
}

/* The driver's own record gives the registers and call chain of the same place. */
RULE(level_gives_registers)
{
	struct event event = working_event(variant, BASIC_FIELDS | PERF_SAMPLE_ADDR |
					   PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_WEIGHT |
					   PERF_SAMPLE_DATA_SRC | PERF_SAMPLE_TRANSACTION);
	/* IBS and a basic PEBS record know the instruction; the rest is the later interrupt's. */
	bool knows_only_ip = level_of(variant) && (ibs_pmu() || quirk_for(ASK_NO_REGISTERS, 0));
	uint64_t mask = register_mask(!knows_only_ip, true);
	struct record record;

	if (!driver_reads_precise_ip())
		skip_untested("only x86 drivers make their own record of a sample");
	event.attr.sample_type |= PERF_SAMPLE_REGS_INTR | PERF_SAMPLE_REGS_USER;
	event.attr.sample_regs_intr = mask;
	event.attr.sample_regs_user = mask;
	record = expect_spin_sampled(event);
	expect_registers("REGS_INTR", &record.sample.regs_intr, mask, is_in_spin,
			 (uintptr_t)&record);
	expect_registers("REGS_USER", &record.sample.regs_user, mask, is_in_spin,
			 (uintptr_t)&record);
	expect(record.sample.callchain.count >= 2 &&
	       span_word(&record.sample.callchain, 0) == PERF_CONTEXT_USER,
	       "%s: the call chain has no user part", event_describe(&event));
}

/* The driver's own record gives the general registers, alone and in batches. */
RULE(level_gives_general_registers)
{
	struct event event = working_event(variant, 0);

	if (level_of(variant) && ibs_pmu())
		skip_untested("IBS records no general register");
	expect_marked_registers(event);
	event.attr.wakeup_events = 0;
	set_context("with wakeup_events=0");
	expect_marked_registers(event);
}

/* With user mode and the kernel excluded, the code that another event samples gives nothing. */
RULE(excluded_modes_give_no_sample)
{
	struct event control = cycles_sampling_event(variant->pmu, PERF_SAMPLE_IP);
	struct event event = control;
	struct record record;

	if (!driver_reads_precise_ip() && core_driver() != DRIVER_ARM)
		skip_untested("this driver need not filter by mode");
	if (!control.attr.exclude_kernel)
		skip_untested("%s cannot filter by mode", variant->pmu->name);
	need_sampling(variant->pmu);
	event.attr.exclude_user = 1;
	event_start(&event);
	event_start(&control);
	for (int i = 0; i < CONTROL_SAMPLES; i++)
		expect_sample_from_work(&control);
	event_disable(&event);
	while (next_record_of(&event, PERF_RECORD_SAMPLE, &record))
		expect(!is_in_spin(record.sample.ip), "%s: wanted no sample of user code, got one",
		       event_describe(&event));
}

/* With exclude_kernel, the kernel's code gives no sample. Arm may count at EL2 all the same. */
RULE(excluded_kernel_gives_no_sample)
{
	struct event event = cycles_sampling_event(variant->pmu, PERF_SAMPLE_IP), control;
	struct deadline deadline = deadline_start();
	struct record record;

	if (!driver_reads_precise_ip() || !event.attr.exclude_kernel)
		skip_untested("%s need not stop in every mode that is excluded",
			      variant->pmu->name);
	need_sampling(variant->pmu);
	event.attr.exclude_user = 1;
	control = event;
	control.attr.exclude_kernel = 0;
	event_start(&event);
	event_start(&control);
	for (int samples = 0; samples < CONTROL_SAMPLES;) {
		if (deadline_passed(&deadline))
			fail_for_no_sample(&control);
		spin();
		for (int i = 0; i < FAULTS_PER_SPIN; i++)
			touch_page();
		samples += next_record_of(&control, PERF_RECORD_SAMPLE, &record);
	}
	expect_no_record(&event, PERF_RECORD_SAMPLE);
}

TOPIC(NULL)
{
	add_level_cases(&level_delivers, 0, "sample");
	add_level_cases(&level_delivers_at_frequency, 0, "frequency");
	add_level_cases(&level_delivers_in_group, 0, "group");
	add_level_cases(&level_is_inherited, 0, "inherit");
	add_level_cases(&level_delivers_beside_another, 1, "beside");
	add_level_cases(&level_delivers_natively, 0, "native");
	add_level_cases(&level_gives_registers, 0, "registers");
	add_level_cases(&level_gives_general_registers, 0, "general_registers");
	add_core_pmu_cases("precise_ip_0", &excluded_modes_give_no_sample, NULL,
			   "precise_exclude_user");
	add_core_pmu_cases("precise_ip_0", &excluded_kernel_gives_no_sample, NULL,
			   "precise_exclude_kernel");
}
