// SPDX-License-Identifier: GPL-2.0
/* Fixes of what a sample holds when it is made from a PEBS record. */
#include <inttypes.h>

#include "lib/checks/switches.h"
#include "lib/perf/ring.h"
#include "lib/pmu/intel.h"
#include "lib/sys/arch.h"
#include "lib/sys/work.h"

#define ENOUGH_SAMPLES		4
#define BURST_SPINS		2
#define STORES_IN_A_ROUND	10000
#define MEMORY_PERIOD		100003

/* As in x86's asm/perf_regs.h. */
#define X86_AX			0
#define X86_FLAGS		9
#define X86_SS			11
/* Interrupts are on in user mode, and bit 1 is always set. */
#define USER_FLAGS		0x202
#define USER_PRIVILEGE		3

#define MEM_OP_MASK		0x1f
/* Events of MEM_UOPS_RETIRED and MEM_INST_RETIRED. */
#define STORE_SAMPLE		0x02cd
#define STORE_LATENCY		0x06d0
#define ALL_LOADS		0x81d0
#define ALL_STORES		0x82d0

struct known_register {
	const char *name;
	uint64_t field;
	unsigned int number;
	uint64_t mask, value;
	bool is_in_record;	/* if not, a late interrupt gives the kernel's value */
};

static const struct known_register user_ax = {
	"ax", PERF_SAMPLE_REGS_USER, X86_AX, UINT64_MAX, REGISTER_MARK(X86_AX), true
};

static const struct known_register flags = {
	"flags", PERF_SAMPLE_REGS_INTR, X86_FLAGS, USER_FLAGS, USER_FLAGS, true
};

static const struct known_register stack_segment = {
	"ss", PERF_SAMPLE_REGS_INTR, X86_SS, USER_PRIVILEGE, USER_PRIVILEGE, false
};

struct memory_events {
	enum intel_core core;
	uint64_t stores;
	uint64_t loads;		/* 0 if no such event is sure to occur */
};

static const struct memory_events ice_lake = { CORE_ICE_LAKE, ALL_STORES, ALL_LOADS };
static const struct memory_events golden_cove = { CORE_GOLDEN_COVE, ALL_STORES, ALL_LOADS };
static const struct memory_events gracemont = { CORE_GRACEMONT, STORE_LATENCY, 0 };

/*
 * Stopping the event empties the PEBS buffer, with no interrupt whose registers could stand in.
 * Gives the position in the ring at which those samples start.
 */
static uint64_t sample_a_burst(const struct event *event, const struct deadline *deadline)
{
	static unsigned int spins = BURST_SPINS;
	uint64_t head;

	if (deadline_passed(deadline))
		fail_for_no_sample(event);
	event_enable(event);
	for (unsigned int i = 0; i < spins; i++)
		spin();
	head = ring_head(event);
	event_disable(event);
	/* Without f861854e1b43 each burst starts the period anew, so it must hold a whole one. */
	if (ring_is_empty(event))
		spins *= 2;
	return head;
}

static bool next_sample_of_spin(struct event *event, struct record *record)
{
	while (next_record_of(event, PERF_RECORD_SAMPLE, record))
		if (is_in_spin(record->sample.ip))
			return true;
	return false;
}

/* A precise sample has the registers of the sampled code, even if it may wait in a batch. */
static void expect_sampled_register(const struct known_register *row)
{
	bool is_user = row->field == PERF_SAMPLE_REGS_USER;
	struct deadline deadline = deadline_start();
	struct record record;
	struct event event;
	uint64_t value = 0;

	if (!ARCH_IS_X86_64)
		skip_untested("the work sets known registers only on x86-64");
	event = adaptive_pebs_event(PERF_SAMPLE_IP);
	event.attr.sample_type |= row->field;
	event.attr.sample_regs_user = is_user ? BIT_ULL(row->number) : 0;
	event.attr.sample_regs_intr = is_user ? 0 : BIT_ULL(row->number);
	event.attr.wakeup_events = 0;
	event_open_ring(&event);

	/* One sample may precede the setting of the register, or have skidded into the kernel. */
	for (int seen = 0; seen < ENOUGH_SAMPLES;) {
		uint64_t batch = sample_a_burst(&event, &deadline);

		while (next_sample_of_spin(&event, &record)) {
			const struct span *registers = is_user ? &record.sample.regs_user :
								 &record.sample.regs_intr;

			expect_equal("the number of registers", 1, registers->count);
			value = span_word(registers, 0);
			if ((value & row->mask) == row->value)
				return;
			seen += row->is_in_record || event.position > batch;
		}
	}
	fix_missing("%s of precise samples has %#" PRIx64 " for %s", sample_type_names(row->field),
		    value, row->name);
}

FIX(pebs_user_registers, {
	.hash = "71dcc11c2cd9",
	.subject = "perf/x86/intel: Allow to update user space GPRs from PEBS records",
	.repairs = { "c22497f5838c perf/x86/intel: Support adaptive PEBS v4" },
	.release = "6.15",
	.symptom = "The user registers of a precise sample are not those that PEBS recorded.",
})
{
	expect_sampled_register(&user_ax);
}

FIX(pebs_flags, {
	.hash = "88aa1223bfff",
	.subject = "perf/x86/intel: Correct pt_regs->flags update for PEBS path",
	.repairs = { "c22497f5838c perf/x86/intel: Support adaptive PEBS v4" },
	.release = "7.3",
	.symptom = "The flags register of a precise sample has none of the CPU's bits.",
})
{
	expect_sampled_register(&flags);
}

FIX(pebs_other_registers, {
	.hash = "5e4e355ae7cd",
	.subject = "perf/x86/intel: Correct large PEBS flag check",
	.repairs = { "a47ba4d77e12 perf/x86: Enable free running PEBS for REGS_USER/INTR" },
	.release = "6.19",
	.symptom = "Precise samples have a wrong value for a register that PEBS does not record.",
})
{
	expect_sampled_register(&stack_segment);
}

static uint64_t perf_time(struct event *faults)
{
	ring_discard(faults);
	touch_page();
	return expect_record(faults, PERF_RECORD_SAMPLE).sample.time;
}

/* The time in a PEBS record is converted to the clock that every other record has. */
FIX(pebs_time, {
	.hash = "89e97eb8cec0",
	.subject = "perf/x86/intel/ds: Fix the conversion from TSC to perf time",
	.repairs = { "47a3aeb39e8d perf/x86/intel/pebs: Fix PEBS timestamps overwritten" },
	.release = "6.3",
	.symptom = "The times of precise samples are offset from those of every other record.",
	.breaks = "precise_ip_1 precise_ip_2 precise_ip_3",
})
{
	const struct pmu *pmu = need_intel();
	struct event event = exact_pebs_event(pmu, PERF_SAMPLE_IP | PERF_SAMPLE_TIME);
	struct event faults = fault_event(PERF_SAMPLE_TIME);
	struct deadline deadline = deadline_start();
	struct record record;

	need_sampling(pmu);
	event_open_ring(&event);
	event_start(&faults);
	for (int seen = 0; seen < ENOUGH_SAMPLES;) {
		uint64_t start = perf_time(&faults), end;

		sample_a_burst(&event, &deadline);
		end = perf_time(&faults);
		for (; next_sample_of_spin(&event, &record); seen++)
			expect_fixed(record.sample.time >= start && record.sample.time <= end,
				     "a precise sample has the time %" PRIu64
				     ", between records of %" PRIu64 " and %" PRIu64,
				     record.sample.time, start, end);
	}
}

static void load_and_store(void)
{
	long word = 0;

	for (int i = 0; i < STORES_IN_A_ROUND; i++)
		__atomic_store_n(&word, __atomic_load_n(&word, __ATOMIC_RELAXED) + 1,
				 __ATOMIC_RELAXED);
}

static void expect_mem_op(const struct pmu *pmu, uint64_t config, uint64_t wanted)
{
	struct event event = as_raw(exact_pebs_event(pmu, PERF_SAMPLE_DATA_SRC), pmu, config);
	struct deadline deadline = deadline_start();
	struct record record;
	uint64_t operation;

	event.attr.sample_period = MEMORY_PERIOD;
	event_start(&event);
	while (!next_record_of(&event, PERF_RECORD_SAMPLE, &record)) {
		if (deadline_passed(&deadline))
			fail_for_no_sample(&event);
		load_and_store();
		spin();
		/* Without 583feb08e7f7, the record waits until a read drains it. */
		event_count(&event);
	}
	operation = record.sample.data_src & MEM_OP_MASK;
	expect_fixed(operation == wanted,
		     "event %#" PRIx64 " %s, but its samples have mem_op %#" PRIx64, config,
		     wanted == PERF_MEM_OP_NA ? "has no data source" :
		     wanted == PERF_MEM_OP_LOAD ? "counts loads" : "counts stores", operation);
	event_close(&event);
}

/* data_src says whether a precise memory event sampled a load or a store. */
static void expect_direction(const struct memory_events *row)
{
	const struct pmu *pmu = need_intel_core(row->core);

	adaptive_pebs_event(0);
	need_sampling(pmu);
	expect_mem_op(pmu, row->stores, PERF_MEM_OP_STORE);
	if (row->loads)
		expect_mem_op(pmu, row->loads, PERF_MEM_OP_LOAD);
}

FIX(icl_memory_direction, {
	.hash = "acc5568b90c1",
	.subject = "perf/x86/intel: Fix pebs event constraints for ICL",
	.repairs = { "6017608936c1 perf/x86/intel: Add Icelake support" },
	.release = "6.1",
	.symptom = "On Ice Lake, data_src of a retired load or store does not say which it was.",
})
{
	expect_direction(&ice_lake);
}

FIX(spr_memory_direction, {
	.hash = "0916886bb978",
	.subject = "perf/x86/intel: Fix pebs event constraints for SPR",
	.repairs = { "61b985e3e775 perf/x86/intel: Add perf core PMU support for Sapphire Rapids" },
	.release = "6.1",
	.symptom = "On Golden Cove, data_src of a retired load or store does not say which it was.",
})
{
	expect_direction(&golden_cove);
}

FIX(atom_store_is_load, {
	.hash = "89dc568e8c0b",
	.subject =
		"perf/x86/intel: Fix GRT PEBS load/store direction for latency events, to fix sample classification",
	.repairs = { "39a41278f041 perf/x86/intel: Fix PEBS memory access info encoding for ADL" },
	.needs = {
		"4ef863352bcd perf/x86/intel: Update event constraints and cache_extra_regsfor ADL",
	},
	.release = "7.3",
	.symptom = "On an E-core, data_src of a precise mem-stores sample says that it was a load.",
})
{
	expect_direction(&gracemont);
}

/* Lion Cove's plain load event records no data source, so its samples state none. */
FIX(lnc_data_source, {
	.hash = "7c944595cc43",
	.subject = "perf/x86/intel: Remove incorrect LionCove PEBS data-source constraints",
	.release = "7.3",
	.symptom = "On Lion Cove, precise memory events that have no data source report one.",
})
{
	const struct pmu *pmu = need_intel_core(CORE_LION_COVE);

	adaptive_pebs_event(0);
	need_sampling(pmu);
	expect_mem_op(pmu, ALL_LOADS, PERF_MEM_OP_NA);
}

/* The same holds for the event that sysfs lists as mem-stores. */
FIX(spr_store_is_load, {
	.hash = "d4bdb0bebc5b",
	.subject = "perf/x86/intel/ds: Fix precise store latency handling",
	.repairs = { "61b985e3e775 perf/x86/intel: Add perf core PMU support for Sapphire Rapids" },
	.release = "6.0",
	.symptom = "On Golden Cove, data_src of a mem-stores sample says that it was a load.",
})
{
	static const struct memory_events mem_stores = { CORE_GOLDEN_COVE, STORE_SAMPLE, 0 };

	expect_direction(&mem_stores);
}

static bool loads_have_source(struct event *event)
{
	struct deadline deadline = deadline_start();
	struct record record;

	/* A read brings in any record that is waiting. */
	event_count(event);
	ring_discard(event);
	for (int seen = 0; seen < ENOUGH_SAMPLES;) {
		if (deadline_passed(&deadline))
			fail_for_no_sample(event);
		load_and_store();
		spin();
		event_count(event);
		for (; next_record_of(event, PERF_RECORD_SAMPLE, &record); seen++)
			if ((record.sample.data_src & MEM_OP_MASK) == PERF_MEM_OP_LOAD)
				return true;
	}
	return false;
}

/* An event keeps its fields while another, which needs fewer, comes and goes. */
FIX(pebs_fields_dropped, {
	.hash = "312be9fc2234",
	.subject = "perf/x86/intel/ds: Don't clear ->pebs_data_cfg for the last PEBS event",
	.release = "6.9",
	.symptom = "Precise samples lose their fields after another precise event comes and goes.",
})
{
	const struct pmu *pmu = need_intel();
	struct event other = adaptive_pebs_event(0), loads = as_raw(other, pmu, ALL_LOADS);
	bool has_source;
	long switches;

	other.attr.sample_period = ENDLESS_PERIOD;
	loads.attr.sample_period = MEMORY_PERIOD;
	loads.attr.sample_type = PERF_SAMPLE_DATA_SRC;
	/* Whatever restarts the event, such as a context switch, gives it its fields back. */
	loads.attr.pinned = 1;
	event_open(&other);
	event_start(&loads);
	if (!loads_have_source(&loads))
		skip_untested("precise loads have no data source on %s", pmu->name);
	do {
		switches = switches_so_far();
		event_enable(&other);
		event_disable(&other);
		event_enable(&other);
		has_source = loads_have_source(&loads);
		event_disable(&other);
	} while (repeat_if_switched(has_source && switches != switches_so_far()));
	expect_fixed(has_source, "precise loads have lost their data source");
}
