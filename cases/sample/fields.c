// SPDX-License-Identifier: GPL-2.0
/* The layout of a sample, field by field and in combination. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "lib/checks/fields.h"
#include "lib/checks/registers.h"
#include "lib/perf/ring.h"
#include "lib/sys/textfile.h"

#define ARCH_FIELDS	(PERF_SAMPLE_REGS_USER | PERF_SAMPLE_REGS_INTR | PERF_SAMPLE_STACK_USER)
/* perf_probe_test says whether the kernel has these. */
#define PROBED_FIELDS	(PERF_SAMPLE_CGROUP | PERF_SAMPLE_AUX)
#define LARGEST_DUMP	65528

#define FIELD(name, feature)	{ #name, PERF_SAMPLE_##name, feature }

/* BRANCH_STACK needs hardware. */
static const struct field {
	const char *name;
	uint64_t bit;
	const char *feature;
} fields[] = {
	FIELD(IP, "sample_layout"),
	FIELD(TID, "sample_layout"),
	FIELD(TIME, "sample_layout"),
	FIELD(ADDR, "sample_layout"),
	FIELD(READ, "sample_layout"),
	FIELD(CALLCHAIN, "sample_layout"),
	FIELD(ID, "sample_layout"),
	FIELD(CPU, "sample_layout"),
	FIELD(PERIOD, "sample_layout"),
	FIELD(STREAM_ID, "sample_layout"),
	FIELD(RAW, "sample_layout"),
	FIELD(REGS_USER, "sample_regs"),
	FIELD(STACK_USER, "sample_stack_user"),
	FIELD(WEIGHT, "sample_layout"),
	FIELD(DATA_SRC, "sample_layout"),
	FIELD(IDENTIFIER, "sample_layout"),
	FIELD(TRANSACTION, "sample_layout"),
	FIELD(REGS_INTR, "sample_regs"),
	FIELD(PHYS_ADDR, "sample_phys_addr"),
	FIELD(AUX, "sample_layout"),
	FIELD(CGROUP, "sample_layout"),
	FIELD(DATA_PAGE_SIZE, "sample_page_size"),
	FIELD(CODE_PAGE_SIZE, "sample_page_size"),
	FIELD(WEIGHT_STRUCT, "sample_weight_struct"),
};

/* A field is cleanly absent only if the rest of its feature is too. */
static void need_field(uint64_t bit)
{
	struct event control = fault_event(0), event = fields_event(bit);
	const struct field *field = fields;

	if (bit & ARCH_FIELDS)
		need_registers();
	skip_if_always_zero(bit);
	if (event_open_errno(&event) != EINVAL)
		return;
	while (field->bit != bit)
		field++;
	if (bit & PROBED_FIELDS) {
		expect_open_errno(&control, 0);
		skip_untested("this kernel's samples have no %s field", field->name);
	}
	for (const struct field *other = fields; other < fields + ARRAY_SIZE(fields); other++)
		if (!strcmp(other->feature, field->feature) && available_fields() & other->bit)
			expect_open_errno(&event, 0);
	need_known(&control, &event, field->name);
}

/* A field has its size and its value. */
EFFECT_RULE(field_has_size_and_value)
{
	const struct field *field = variant->row;

	need_field(field->bit);
	expect_sample_type(field->bit);
	effect_observed();
}

/* Every pair of sample fields decodes, each with its size and its value. */
RULE(each_pair_decodes)
{
	uint64_t available = available_fields();

	for (uint64_t high = 1; high <= available; high <<= 1)
		for (uint64_t low = 1; low < high; low <<= 1)
			if (high & available && low & available && (high | low) != BOTH_WEIGHTS)
				expect_sample_type(high | low);
}

static void check_all_fields(void *unused __maybe_unused)
{
	uint64_t available = available_fields();

	expect_sample_type(0);
	expect_sample_type(available & ~PERF_SAMPLE_WEIGHT_STRUCT);
	expect_sample_type(available & ~PERF_SAMPLE_WEIGHT);
}

/* A sample with all fields at once, or none, decodes. A second thread tells pid from tid. */
RULE(all_fields_decode)
{
	run_in_thread(check_all_fields, NULL);
}

static void check_inherited_fields(void *event)
{
	struct fault_sample sample;

	event_map(event, USUAL_RING_SIZE);
	sample = sample_one_fault(event, touch_page);
	sample.recording.inherited = true;
	expect_fields(&sample);
}

/* In a child, ID is the parent event's and STREAM_ID the child's own. */
RULE(inherited_sample_has_both_ids)
{
	uint64_t wanted = available_fields() & ~(PERF_SAMPLE_READ | PERF_SAMPLE_WEIGHT_STRUCT);
	struct event event = inherited(fields_event(wanted));

	forbid_context_swap();
	event_open(&event);
	run_in_child(check_inherited_fields, &event);
}

/* In a group, the ids are the sampling event's own and not its leader's. */
RULE(sibling_sample_has_own_ids)
{
	struct event leader = software_event(PERF_COUNT_SW_DUMMY);
	struct event event = fields_event(available_fields() & ~PERF_SAMPLE_WEIGHT_STRUCT);
	struct fault_sample sample;

	leader.attr.disabled = 0;
	event.leader = &leader;
	event_open(&leader);
	event_open_ring(&event);
	sample = sample_one_fault(&event, touch_page);
	expect_fields(&sample);
}

/* Before a fault is handled the data has no page, while the code has. */
RULE(missing_page_has_no_size)
{
	uint64_t bits = *(const uint64_t *)variant->row;
	struct event event = fields_event(bits);
	struct sample got;

	need_field(bits & -bits);
	event.attr.config = PERF_COUNT_SW_PAGE_FAULTS;
	event_open_ring(&event);
	got = sample_one_fault(&event, touch_page).record.sample;
	set_context("%s", event_describe(&event));
	expect_equal("PHYS_ADDR of a page that is not present", 0, got.phys_addr);
	expect_equal("DATA_PAGE_SIZE of a page that is not present", 0, got.data_page_size);
	expect(got.code_page_size || !(bits & PERF_SAMPLE_CODE_PAGE_SIZE), "CODE_PAGE_SIZE is 0");
}

/* Physical addresses need privilege from paranoid level 2 on. */
RULE(physical_address_needs_privilege)
{
	struct event event = fields_event(PERF_SAMPLE_PHYS_ADDR);

	need_field(PERF_SAMPLE_PHYS_ADDR);
	expect_privileged_from(&event, 2);
}

/* sample_max_stack limits a call chain's addresses; its markers do not count. */
RULE(callchain_keeps_to_limit)
{
	struct event event = fields_event(PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_DATA_SRC);
	struct fault_sample sample;

	event.attr.sample_max_stack = 1;
	event_open_ring(&event);
	sample = sample_one_fault(&event, touch_page);
	expect_fields(&sample);
	expect_between("CALLCHAIN's length with sample_max_stack=1", 1, 2,
		       sample.record.sample.callchain.count);
}

/* A dump starts at the stack pointer. */
RULE(dump_starts_at_stack_pointer)
{
	need_field(PERF_SAMPLE_STACK_USER);
	expect_sample_type(PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER);
}

static void check_largest_dump(void *unused __maybe_unused)
{
	struct event event = fields_event(SAMPLE_ID_FIELDS | PERF_SAMPLE_CALLCHAIN |
					  PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER |
					  PERF_SAMPLE_DATA_SRC);
	struct fault_sample sample;
	const struct sample *got = &sample.record.sample;
	uint64_t start;

	event.attr.sample_stack_user = LARGEST_DUMP;
	event_open(&event);
	event_map(&event, 2 * LARGEST_DUMP);
	sample = sample_one_fault(&event, touch_page);
	expect_sample_id(&sample.recording, &sample.record);
	set_context("%s", event_describe(&event));
	start = sampled_stack_pointer(&got->regs_user, event.attr.sample_regs_user);
	expect_equal("header.size", LARGEST_DUMP, sample.record.header.size);
	expect_between("dyn_size", sample.touch.marker - start, thread_stack_end() - start,
		       got->stack.extra);
}

/* A dump is cut to fit a record's 16 bits, and dyn_size says how much of it could be read. */
RULE(largest_dump_is_trimmed)
{
	need_field(PERF_SAMPLE_STACK_USER);
	run_in_thread(check_largest_dump, NULL);
}

/* A dump of size 0 is refused, or leaves the fields after it in their place. */
EFFECT_RULE(empty_dump_shifts_no_field)
{
	struct event control = fields_event(PERF_SAMPLE_STACK_USER | PERF_SAMPLE_DATA_SRC);
	struct event event = control;

	need_field(PERF_SAMPLE_STACK_USER);
	event.attr.sample_stack_user = 0;
	if (event_open_errno(&event) == EINVAL) {
		expect_open_errno(&control, 0);
	} else {
		event_open_ring(&event);
		if (!sample_one_fault(&event, touch_page).record.sample.data_src)
			symptom_of("sample_stack_zero",
				   "8 bytes are reserved and 16 written; fields shift");
	}
	effect_observed();
}

/* Each row's attr fields are added to those of a fields_event() that opens. */
static const struct refusal {
	const char *name, *feature;
	uint64_t base;
	struct perf_event_attr change;
	int want;
} refusals[] = {
	{ "both_weights", "sample_weight_struct", PERF_SAMPLE_WEIGHT_STRUCT,
	  { .sample_type = PERF_SAMPLE_WEIGHT }, EINVAL },
	{ "no_user_registers", "sample_regs", PERF_SAMPLE_REGS_INTR,
	  { .sample_type = PERF_SAMPLE_REGS_USER }, EINVAL },
	{ "no_intr_registers", "sample_regs", PERF_SAMPLE_REGS_USER,
	  { .sample_type = PERF_SAMPLE_REGS_INTR }, EINVAL },
	{ "reserved_user_register", "sample_regs", PERF_SAMPLE_REGS_USER,
	  { .sample_regs_user = RESERVED_REGISTER }, EINVAL },
	{ "reserved_intr_register", "sample_regs", PERF_SAMPLE_REGS_INTR,
	  { .sample_regs_intr = RESERVED_REGISTER }, EINVAL },
	{ "unaligned_dump", "sample_stack_user", PERF_SAMPLE_STACK_USER,
	  { .sample_stack_user = 4 }, EINVAL },
	{ "oversized_dump", "sample_stack_user", PERF_SAMPLE_STACK_USER,
	  { .sample_stack_user = 65536 }, EINVAL },
	{ "oversized_dump_with_registers", "sample_stack_user",
	  PERF_SAMPLE_STACK_USER | PERF_SAMPLE_REGS_INTR, { .sample_stack_user = 65536 }, EINVAL },
	{ "software_branches", "sample_branch_stack", PERF_SAMPLE_IP,
	  { .sample_type = PERF_SAMPLE_BRANCH_STACK,
	    .branch_sample_type = PERF_SAMPLE_BRANCH_ANY }, EOPNOTSUPP },
	{ "no_branch_kind", "sample_branch_stack", PERF_SAMPLE_IP,
	  { .sample_type = PERF_SAMPLE_BRANCH_STACK,
	    .branch_sample_type = PERF_SAMPLE_BRANCH_USER }, EINVAL },
	{ "reserved_branch_kind", "sample_branch_stack", PERF_SAMPLE_IP,
	  { .sample_type = PERF_SAMPLE_BRANCH_STACK,
	    .branch_sample_type = PERF_SAMPLE_BRANCH_ANY | BIT_ULL(30) }, EINVAL },
	{ "negative_period", "sample_layout", PERF_SAMPLE_IP,
	  { .sample_period = BIT_ULL(63) }, EINVAL },
	{ "excessive_frequency", "sample_layout", PERF_SAMPLE_IP,
	  { .sample_freq = BIT_ULL(31), .freq = 1 }, EINVAL },
};

/* What cannot be laid out is refused, each with its own errno. */
RULE(attr_is_refused)
{
	const struct refusal *row = variant->row;
	struct event control = fields_event(row->base), event = control;

	need_field(row->base & -row->base);
	for (size_t i = 0; i < PERF_ATTR_SIZE_VER5; i++)
		event.tail.ver5[i] |= ((const uint8_t *)&row->change)[i];
	expect_refusal(&control, &event, row->want);
}

/* A call chain longer than the sysctl allows is EOVERFLOW. */
RULE(deep_callchain_is_refused)
{
	struct event control = fields_event(PERF_SAMPLE_CALLCHAIN), event = control;
	long long limit = UINT16_MAX;

	read_number(&limit, "/proc/sys/kernel/perf_event_max_stack");
	if (limit >= UINT16_MAX)
		skip_untested("perf_event_max_stack is unreadable, or above what an attr can ask");
	control.attr.sample_max_stack = limit;
	event.attr.sample_max_stack = limit + 1;
	expect_refusal(&control, &event, EOVERFLOW);
}

TOPIC(NULL)
{
	static const uint64_t physical = PERF_SAMPLE_PHYS_ADDR;
	static const uint64_t sizes = PERF_SAMPLE_DATA_PAGE_SIZE | PERF_SAMPLE_CODE_PAGE_SIZE;

	for (const struct field *field = fields; field < fields + ARRAY_SIZE(fields); field++)
		add_case_for(field->feature, &field_has_size_and_value, NULL, field,
			     "sample_field_%s",
			     field->name);
	add_case("sample_layout", &each_pair_decodes, "sample_pairs");
	add_case("sample_layout", &all_fields_decode, "sample_all_fields");
	add_case("sample_layout", &inherited_sample_has_both_ids, "sample_all_fields_inherited");
	add_case("sample_layout", &sibling_sample_has_own_ids, "sample_all_fields_sibling");
	add_case("sample_layout", &callchain_keeps_to_limit, "sample_callchain_limit");
	add_case("sample_layout", &deep_callchain_is_refused, "sample_refused_deep_callchain");
	add_case_for("sample_phys_addr", &missing_page_has_no_size, NULL, &physical,
		     "sample_phys_addr_not_present");
	add_case("sample_phys_addr", &physical_address_needs_privilege,
		 "sample_phys_addr_privilege");
	add_case_for("sample_page_size", &missing_page_has_no_size, NULL, &sizes,
		     "sample_page_size_not_present");
	add_case("sample_stack_user", &dump_starts_at_stack_pointer, "sample_stack_start");
	add_case("sample_stack_user", &largest_dump_is_trimmed, "sample_stack_largest");
	add_case("sample_stack_zero", &empty_dump_shifts_no_field, "sample_stack_zero");
	for (const struct refusal *row = refusals; row < refusals + ARRAY_SIZE(refusals); row++)
		add_case_for(row->feature, &attr_is_refused, NULL, row, "sample_refused_%s",
			     row->name);
}
