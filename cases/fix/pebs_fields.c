// SPDX-License-Identifier: GPL-2.0
/* Fixes of what a sample holds when it is made from a PEBS record. */
#include <inttypes.h>

#include "lib/perf/ring.h"
#include "lib/pmu/intel.h"
#include "lib/sys/arch.h"
#include "lib/sys/work.h"

#define ENOUGH_SAMPLES		4
#define BURST_SPINS		2
#define STORES_IN_A_ROUND	10000
#define ALL_LOADS		0x81d0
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
#define STORE_LATENCY		0x06d0
#define ALL_LOADS		0x81d0
#define ALL_STORES		0x82d0

struct known_register {
	const char *name;
	uint64_t field;
	unsigned int number;
	uint64_t mask, value;
};

static const struct known_register user_ax = {
	"ax", PERF_SAMPLE_REGS_USER, X86_AX, UINT64_MAX, REGISTER_MARK(X86_AX)
};

static const struct known_register flags = {
	"flags", PERF_SAMPLE_REGS_INTR, X86_FLAGS, USER_FLAGS, USER_FLAGS
};

static const struct known_register stack_segment = {
	"ss", PERF_SAMPLE_REGS_INTR, X86_SS, USER_PRIVILEGE, USER_PRIVILEGE
};

struct memory_events {
	enum intel_core core;
	uint64_t stores;
	uint64_t loads;		/* 0 if no such event is sure to occur */
};

static const struct memory_events ice_lake = { CORE_ICE_LAKE, ALL_STORES, ALL_LOADS };
static const struct memory_events golden_cove = { CORE_GOLDEN_COVE, ALL_STORES, ALL_LOADS };
static const struct memory_events gracemont = { CORE_GRACEMONT, STORE_LATENCY, 0 };

/* Stopping the event empties the PEBS buffer, with no interrupt whose registers could stand in. */
static void sample_a_burst(const struct event *event, const struct deadline *deadline)
{
	if (deadline_passed(deadline))
		fail_for_no_sample(event);
	event_enable(event);
	for (int i = 0; i < BURST_SPINS; i++)
		spin();
	event_disable(event);
}

static bool next_sample_of_spin(struct event *event, struct record *record)
{
	while (next_record_of(event, PERF_RECORD_SAMPLE, record))
		if (is_in_spin(record->sample.ip))
			return true;
	return false;
}

/* A precise sample has the registers of the sampled code, even if it may wait in a batch. */
RULE(register_is_that_of_the_sample)
{
	const struct known_register *row = variant->row;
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
		sample_a_burst(&event, &deadline);
		for (; next_sample_of_spin(&event, &record); seen++) {
			const struct span *registers = is_user ? &record.sample.regs_user :
								 &record.sample.regs_intr;

			expect_equal("the number of registers", 1, registers->count);
			value = span_word(registers, 0);
			if ((value & row->mask) == row->value)
				return;
		}
	}
	fix_missing("%s of precise samples has %#" PRIx64 " for %s", sample_type_names(row->field),
		    value, row->name);
}

static uint64_t perf_time(struct event *faults)
{
	ring_discard(faults);
	touch_page();
	return expect_record(faults, PERF_RECORD_SAMPLE).sample.time;
}

/* The time in a PEBS record is converted to the clock that every other record has. */
RULE(precise_time_is_perf_time)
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
	}
	operation = record.sample.data_src & MEM_OP_MASK;
	expect_fixed(operation == wanted,
		     "event %#" PRIx64 " %s, but its samples have mem_op %#" PRIx64, config,
		     wanted == PERF_MEM_OP_NA ? "has no data source" :
		     wanted == PERF_MEM_OP_LOAD ? "counts loads" : "counts stores", operation);
	event_close(&event);
}

/* data_src says whether a precise memory event sampled a load or a store. */
RULE(data_source_has_the_direction)
{
	const struct memory_events *row = variant->row;
	const struct pmu *pmu = need_intel_core(row->core);

	adaptive_pebs_event(0);
	need_sampling(pmu);
	expect_mem_op(pmu, row->stores, PERF_MEM_OP_STORE);
	if (row->loads)
		expect_mem_op(pmu, row->loads, PERF_MEM_OP_LOAD);
}

/* Lion Cove's plain load event records no data source, so its samples state none. */
RULE(data_source_is_not_made_up)
{
	const struct pmu *pmu = need_intel_core(CORE_LION_COVE);

	adaptive_pebs_event(0);
	need_sampling(pmu);
	expect_mem_op(pmu, ALL_LOADS, PERF_MEM_OP_NA);
}

TOPIC(NULL)
{
	add_fix_case("7c944595cc43", &data_source_is_not_made_up, NULL);
	add_fix_case("71dcc11c2cd9", &register_is_that_of_the_sample, &user_ax);
	add_fix_case("88aa1223bfff", &register_is_that_of_the_sample, &flags);
	add_fix_case("5e4e355ae7cd", &register_is_that_of_the_sample, &stack_segment);
	add_fix_case("89e97eb8cec0", &precise_time_is_perf_time, NULL);
	add_fix_case("acc5568b90c1", &data_source_has_the_direction, &ice_lake);
	add_fix_case("0916886bb978", &data_source_has_the_direction, &golden_cove);
	add_fix_case("89dc568e8c0b", &data_source_has_the_direction, &gracemont);
}
