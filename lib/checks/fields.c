// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "lib/perf/cgroup_event.h"
#include "lib/checks/fields.h"
#include "lib/perf/hold.h"
#include "lib/checks/registers.h"
#include "lib/perf/ring.h"

#define STACK_DUMP_SIZE		512
/* "Not available" in each part. Later kernels say the same in more parts, above these. */
#define NO_DATA_SOURCE		0x5080021
#define PAGE_FIELDS		(PERF_SAMPLE_PHYS_ADDR | PERF_SAMPLE_DATA_PAGE_SIZE | \
				 PERF_SAMPLE_CODE_PAGE_SIZE)

#ifdef __s390x__
/* The hardware reports only the page of a fault, and user call chains are recent. */
#define ADDRESS_MASK		(~(uint64_t)(getpagesize() - 1))
#define SHORTEST_CALLCHAIN	1
#else
#define ADDRESS_MASK		UINT64_MAX
#define SHORTEST_CALLCHAIN	2
#endif

struct event fields_event(uint64_t sample_type)
{
	struct event event = fault_event(sample_type);

	/* The masks differ, so that one cannot pass for the other. */
	if (sample_type & PERF_SAMPLE_REGS_USER)
		event.attr.sample_regs_user = register_mask(true, true);
	if (sample_type & PERF_SAMPLE_REGS_INTR)
		event.attr.sample_regs_intr = register_mask(false, true);
	if (sample_type & PERF_SAMPLE_STACK_USER)
		event.attr.sample_stack_user = STACK_DUMP_SIZE;
	if (sample_type & PERF_SAMPLE_READ)
		event.attr.read_format = PERF_FORMAT_ID;
	return event;
}

/* On these architectures a kernel may lack HAVE_GUP_FAST, and then writes 0 for every page. */
static bool is_always_zero(uint64_t bit __maybe_unused)
{
#if defined(__arm__) || defined(__riscv)
	struct event event = fields_event(bit);
	struct sample got;

	if (!(bit & PAGE_FIELDS) || event_open_errno(&event))
		return false;
	event_open_ring(&event);
	got = sample_one_fault(&event, touch_page).record.sample;
	event_close(&event);
	return !got.phys_addr && !got.data_page_size && !got.code_page_size;
#else
	return false;
#endif
}

void skip_if_always_zero(uint64_t bit)
{
	if (is_always_zero(bit))
		skip_untested("this kernel cannot look a page up for a sample (no HAVE_GUP_FAST)");
}

uint64_t available_fields(void)
{
	uint64_t fields = 0;

	for (int bit = 0; bit < NR_SAMPLE_BITS; bit++) {
		struct event event = fields_event(BIT_ULL(bit));

		if (!event_open_errno(&event) && !is_always_zero(BIT_ULL(bit)))
			fields |= BIT_ULL(bit);
	}
	return fields;
}

static long faults_so_far(void)
{
	struct rusage usage;

	need_call(!getrusage(RUSAGE_THREAD, &usage), "getrusage");
	return usage.ru_minflt + usage.ru_majflt;
}

/* Code and stack fault too when first used, and an inherited event counts the parent's faults. */
static bool other_faults_counted(const struct event *event, uint64_t counted, long faults)
{
	return counted > 1 && (faults > 1 || event->attr.inherit);
}

struct fault_sample sample_one_fault(struct event *event, struct touch (*touch)(void))
{
	bool physical = event->attr.sample_type & PERF_SAMPLE_PHYS_ADDR;
	struct fault_sample sample = { .touch = touch(), .count = event_count(event) };
	uint64_t before;
	long faults;

	hold_event(fault_event(PERF_SAMPLE_CALLCHAIN));
	do {
		before = sample.count;
		sample.physical_address = physical ? touched_physical_address() : 0;
		ring_discard(event);
		faults = faults_so_far();
		sample.recording = recording_start(event);
		sample.touch = touch();
		recording_stop(&sample.recording);
		faults = faults_so_far() - faults;
		sample.count = event_count(event);
	} while (repeat_if(other_faults_counted(event, sample.count - before, faults),
			   "other page faults came in between") ||
		 repeat_if(physical && sample.physical_address != touched_physical_address(),
			   "the kernel moved the page"));

	expect(sample.count == before + 1, "%s: one page fault added %" PRIu64 " to the count",
	       event_describe(event), sample.count - before);
	sample.record = expect_record(event, PERF_RECORD_SAMPLE);
	expect(ring_is_empty(event), "%s: one fault left more than one sample's bytes",
	       event_describe(event));
	return sample;
}

void expect_user_callchain(const struct span *chain, bool (*is_in_code)(uint64_t ip))
{
	expect_between("CALLCHAIN's length", SHORTEST_CALLCHAIN, UINT16_MAX, chain->count);
	expect_equal("CALLCHAIN's first entry", PERF_CONTEXT_USER, span_word(chain, 0));
	if (chain->count > 1)
		expect(is_in_code(span_word(chain, 1)),
		       "CALLCHAIN's second entry: wanted the code that ran, got %#" PRIx64,
		       span_word(chain, 1));
}

static void expect_stack(const struct fault_sample *sample)
{
	const struct perf_event_attr *attr = &sample->recording.event->attr;
	const struct span *stack = &sample->record.sample.stack;
	const uint64_t marker = STACK_MARKER;
	uint64_t offset = 0, span = stack->count;

	expect_equal("STACK_USER's size", attr->sample_stack_user, stack->count);
	expect_equal("STACK_USER's dyn_size", stack->count, stack->extra);
	/* With the stack pointer, we know just where the marker must be. */
	if (attr->sample_type & PERF_SAMPLE_REGS_USER) {
		span = sizeof(marker);
		offset = sample->touch.marker -
			 sampled_stack_pointer(&sample->record.sample.regs_user,
					       attr->sample_regs_user);
	}
	expect(offset <= stack->count - span &&
	       memmem((const char *)stack->data + offset, span, &marker, sizeof(marker)),
	       "STACK_USER does not have a variable of the faulting code in its place");
}

static void expect_physical_address(const struct fault_sample *sample)
{
	uint64_t got = sample->record.sample.phys_addr;

	if (sample->physical_address)
		expect_equal("PHYS_ADDR", sample->physical_address & ADDRESS_MASK, got);
	expect(got && got != sample->touch.address &&
	       got % getpagesize() == (sample->touch.address & ADDRESS_MASK) % getpagesize(),
	       "PHYS_ADDR: wanted the place of %#" PRIxPTR " in some page, got %#" PRIx64,
	       sample->touch.address, got);
}

static void expect_field(const struct fault_sample *sample, uint64_t bit)
{
	const struct perf_event_attr *attr = &sample->recording.event->attr;
	const struct sample *got = &sample->record.sample;

	switch (bit) {
	case PERF_SAMPLE_IP:
		expect(is_in_touch(got->ip), "IP: wanted the faulting code, got %#" PRIx64,
		       got->ip);
		break;
	case PERF_SAMPLE_ADDR:
		expect_equal("ADDR", sample->touch.address & ADDRESS_MASK, got->addr);
		break;
	case PERF_SAMPLE_PERIOD:
		expect_equal("PERIOD", 1, got->period);
		break;
	case PERF_SAMPLE_READ:
		expect_equal("READ's value", sample->count, got->read.member[0].value);
		expect_equal("READ's id", sample->recording.id, got->read.member[0].id);
		break;
	case PERF_SAMPLE_CALLCHAIN:
		expect_user_callchain(&got->callchain, is_in_touch);
		break;
	case PERF_SAMPLE_RAW:
		expect_equal("RAW's size with no payload", 4, got->raw.count);
		break;
	case PERF_SAMPLE_REGS_USER:
		expect_registers("REGS_USER", &got->regs_user, attr->sample_regs_user, is_in_touch,
				 sample->touch.marker);
		break;
	case PERF_SAMPLE_REGS_INTR:
		expect_registers("REGS_INTR", &got->regs_intr, attr->sample_regs_intr, is_in_touch,
				 sample->touch.marker);
		break;
	case PERF_SAMPLE_STACK_USER:
		expect_stack(sample);
		break;
	case PERF_SAMPLE_WEIGHT:
	case PERF_SAMPLE_WEIGHT_STRUCT:
		expect_equal("the weight of a software event", 0, got->weight);
		break;
	case PERF_SAMPLE_DATA_SRC:
		expect_equal("DATA_SRC's low half", NO_DATA_SOURCE, (uint32_t)got->data_src);
		break;
	case PERF_SAMPLE_TRANSACTION:
		expect_equal("TRANSACTION", 0, got->transaction);
		break;
	case PERF_SAMPLE_PHYS_ADDR:
		expect_physical_address(sample);
		break;
	case PERF_SAMPLE_CGROUP:
		expect_own_cgroup_id(got->cgroup);
		break;
	case PERF_SAMPLE_DATA_PAGE_SIZE:
		expect_equal("DATA_PAGE_SIZE", getpagesize(), got->data_page_size);
		break;
	case PERF_SAMPLE_CODE_PAGE_SIZE:
		/* Text may lie in larger pages. */
		expect(got->code_page_size >= (uint64_t)getpagesize() &&
		       __builtin_popcountll(got->code_page_size) == 1,
		       "CODE_PAGE_SIZE: wanted the size of a page, got %" PRIu64,
		       got->code_page_size);
		break;
	case PERF_SAMPLE_AUX:
		expect_equal("AUX's size with no leader", 0, got->aux.count);
		break;
	}
}

void expect_fields(const struct fault_sample *sample)
{
	uint64_t sample_type = sample->recording.event->attr.sample_type;
	size_t size = sample_size(sample_type);

	expect_sample_id(&sample->recording, &sample->record);
	set_context("%s", event_describe(sample->recording.event));
	if (size)
		expect_equal("header.size", size, sample->record.header.size);
	expect_equal("header.misc", PERF_RECORD_MISC_USER, sample->record.header.misc);
	for (int bit = 0; bit < NR_SAMPLE_BITS; bit++)
		expect_field(sample, sample_type & BIT_ULL(bit));
	set_context("%s", "");
}

void expect_sample_type(uint64_t sample_type)
{
	struct event event = fields_event(sample_type);
	struct fault_sample sample;

	event_open(&event);
	event_map(&event, 1);
	sample = sample_one_fault(&event, touch_page);
	expect_fields(&sample);
	event_close(&event);
}
