// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "encode.h"
#include "property.h"

static const char *field;

uint64_t any_sample_type(void)
{
	return any_mask() & (BIT_ULL(NR_SAMPLE_BITS) - 1);
}

static void *put(struct encoded *e, const void *data, size_t size)
{
	uint8_t *start = e->bytes + e->size;

	for (size_t i = 0; i < size; i++) {
		e->field_at[e->size / 8] = field;
		e->bytes[e->size++] = data ? ((const uint8_t *)data)[i] : below(256);
	}
	return start;
}

static void *put_noise(struct encoded *e, size_t size)
{
	return put(e, NULL, size);
}

static uint64_t put_word(struct encoded *e, uint64_t word)
{
	put(e, &word, sizeof(word));
	return word;
}

static uint64_t put_any_word(struct encoded *e)
{
	return put_word(e, any_word());
}

static void put_pair(struct encoded *e, uint32_t *first, uint32_t *second)
{
	memcpy(first, put_noise(e, 4), 4);
	memcpy(second, put_noise(e, 4), 4);
}

static void put_times(struct encoded *e)
{
	if (e->attr.read_format & PERF_FORMAT_TOTAL_TIME_ENABLED)
		e->sample.read.enabled = put_any_word(e);
	if (e->attr.read_format & PERF_FORMAT_TOTAL_TIME_RUNNING)
		e->sample.read.running = put_any_word(e);
}

static void put_read(struct encoded *e)
{
	bool group = e->attr.read_format & PERF_FORMAT_GROUP;
	struct read_values *values = &e->sample.read;

	values->nr = 1;
	if (group) {
		values->nr = put_word(e, 1 + below(MAX_READ_VALUES));
		put_times(e);
	}
	for (size_t i = 0; i < values->nr; i++) {
		values->member[i].value = put_any_word(e);
		if (!group)
			put_times(e);
		if (e->attr.read_format & PERF_FORMAT_ID)
			values->member[i].id = put_any_word(e);
		if (e->attr.read_format & PERF_FORMAT_LOST)
			values->member[i].lost = put_any_word(e);
	}
}

static void put_counted(struct encoded *e, struct span *span, size_t count, size_t unit)
{
	span->count = put_word(e, count);
	span->data = put_noise(e, count * unit);
}

static void put_raw(struct encoded *e, struct span *span)
{
	uint32_t size = 4 + 8 * below(4);

	put(e, &size, sizeof(size));
	span->count = size;
	span->data = put_noise(e, size);
}

static void put_branches(struct encoded *e, struct span *span)
{
	span->count = put_word(e, below(4));
	if (e->attr.branch_sample_type & PERF_SAMPLE_BRANCH_HW_INDEX) {
		e->has_two_forms = !span->count;
		if (span->count)
			span->extra = put_word(e, below(32));
		else if (below(2))
			span->extra = put_word(e, -1ULL);
	}
	span->data = put_noise(e, span->count * 24);
	if (e->attr.branch_sample_type & PERF_SAMPLE_BRANCH_COUNTERS)
		e->sample.branch_counters =
			(struct span){ span->count, put_noise(e, span->count * 8), 0 };
}

static void put_registers(struct encoded *e, struct span *span, uint64_t mask)
{
	span->extra = put_word(e, below(PERF_SAMPLE_REGS_ABI_64 + 1));
	span->data = e->bytes + e->size;
	for (; span->extra && mask; mask &= mask - 1, span->count++)
		put_any_word(e);
}

static void put_stack(struct encoded *e, struct span *span)
{
	put_counted(e, span, 8 * below(4), 1);
	if (span->count)
		span->extra = put_word(e, below(span->count + 1));
}

static uint64_t any_registers(void)
{
	return (below(2) ? any_mask() : 0) | BIT_ULL(below(64));
}

static void start(struct encoded *e, uint32_t type, uint64_t sample_type)
{
	*e = (struct encoded){ .size = sizeof(e->header) };
	e->header.type = type;
	e->header.misc = below(1 << 16);
	e->attr.sample_type = sample_type;
	e->attr.sample_id_all = below(4) != 0;
	e->attr.read_format = below(2 * PERF_FORMAT_LOST);
	e->attr.branch_sample_type = any_word();
	e->attr.sample_regs_user = any_registers();
	e->attr.sample_regs_intr = any_registers();
}

static bool begins(const struct encoded *e, uint64_t bit, const char *name)
{
	if (e->attr.sample_type & bit)
		field = name;
	return e->attr.sample_type & bit;
}

#define HAS(bit)	begins(e, PERF_SAMPLE_##bit, #bit)

/* Follows perf_output_sample(). */
void encode_sample(struct encoded *e, uint64_t sample_type)
{
	struct sample *s = &e->sample;

	start(e, PERF_RECORD_SAMPLE, sample_type);
	if (HAS(IDENTIFIER))
		s->identifier = put_any_word(e);
	if (HAS(IP))
		s->ip = put_any_word(e);
	if (HAS(TID))
		put_pair(e, &s->pid, &s->tid);
	if (HAS(TIME))
		s->time = put_any_word(e);
	if (HAS(ADDR))
		s->addr = put_any_word(e);
	if (HAS(ID))
		s->id = put_any_word(e);
	if (HAS(STREAM_ID))
		s->stream_id = put_any_word(e);
	if (HAS(CPU))
		put_pair(e, &s->cpu, &s->cpu_reserved);
	if (HAS(PERIOD))
		s->period = put_any_word(e);
	if (HAS(READ))
		put_read(e);
	if (HAS(CALLCHAIN))
		put_counted(e, &s->callchain, below(6), 8);
	if (HAS(RAW))
		put_raw(e, &s->raw);
	if (HAS(BRANCH_STACK))
		put_branches(e, &s->branches);
	if (HAS(REGS_USER))
		put_registers(e, &s->regs_user, e->attr.sample_regs_user);
	if (HAS(STACK_USER))
		put_stack(e, &s->stack);
	if (HAS(WEIGHT) || HAS(WEIGHT_STRUCT))
		s->weight = put_any_word(e);
	if (HAS(DATA_SRC))
		s->data_src = put_any_word(e);
	if (HAS(TRANSACTION))
		s->transaction = put_any_word(e);
	if (HAS(REGS_INTR))
		put_registers(e, &s->regs_intr, e->attr.sample_regs_intr);
	if (HAS(PHYS_ADDR))
		s->phys_addr = put_any_word(e);
	if (HAS(CGROUP))
		s->cgroup = put_any_word(e);
	if (HAS(DATA_PAGE_SIZE))
		s->data_page_size = put_any_word(e);
	if (HAS(CODE_PAGE_SIZE))
		s->code_page_size = put_any_word(e);
	if (HAS(AUX))
		put_counted(e, &s->aux, 8 * below(4), 1);
	e->header.size = e->size;
	e->body_size = e->size - sizeof(e->header);
}

static void pad(struct encoded *e)
{
	while (e->size % 8)
		put(e, "", 1);
}

static void put_name(struct encoded *e)
{
	e->name = put(e, "/a/name/of/some/length/or/other", below(26));
	put(e, "", 1);
	pad(e);
}

static void put_namespaces(struct encoded *e)
{
	put_noise(e, 16 * put_word(e, below(9)));
}

static void put_text_poke(struct encoded *e)
{
	uint16_t lengths[] = { below(16), below(16) };

	put(e, lengths, sizeof(lengths));
	put_noise(e, lengths[0] + lengths[1]);
	pad(e);
}

/* Follows __perf_event__output_id_sample(). */
static void put_trailer(struct encoded *e)
{
	struct sample *s = &e->sample;

	if (HAS(TID))
		put_pair(e, &s->pid, &s->tid);
	if (HAS(TIME))
		s->time = put_any_word(e);
	if (HAS(ID))
		s->id = put_any_word(e);
	if (HAS(STREAM_ID))
		s->stream_id = put_any_word(e);
	if (HAS(CPU))
		put_pair(e, &s->cpu, &s->cpu_reserved);
	if (HAS(IDENTIFIER))
		s->identifier = put_any_word(e);
}

void encode_sideband(struct encoded *e)
{
	static const struct {
		uint32_t type;
		size_t fixed_size;
		void (*put_rest)(struct encoded *e);
	} kinds[] = {
		{ PERF_RECORD_MMAP, 32, put_name },
		{ PERF_RECORD_LOST, 16, NULL },
		{ PERF_RECORD_COMM, 8, put_name },
		{ PERF_RECORD_EXIT, 24, NULL },
		{ PERF_RECORD_THROTTLE, 24, NULL },
		{ PERF_RECORD_UNTHROTTLE, 24, NULL },
		{ PERF_RECORD_FORK, 24, NULL },
		{ PERF_RECORD_READ, 8, put_read },
		{ PERF_RECORD_MMAP2, 64, put_name },
		{ PERF_RECORD_AUX, 24, NULL },
		{ PERF_RECORD_LOST_SAMPLES, 8, NULL },
		{ PERF_RECORD_SWITCH, 0, NULL },
		{ PERF_RECORD_SWITCH_CPU_WIDE, 8, NULL },
		{ PERF_RECORD_NAMESPACES, 8, put_namespaces },
		{ PERF_RECORD_CGROUP, 8, put_name },
		{ PERF_RECORD_TEXT_POKE, 8, put_text_poke },
	};
	size_t kind = below(ARRAY_SIZE(kinds));

	start(e, kinds[kind].type, any_sample_type());
	put_noise(e, kinds[kind].fixed_size);
	if (kinds[kind].put_rest)
		kinds[kind].put_rest(e);
	e->body_size = e->size - sizeof(e->header);
	if (e->attr.sample_id_all)
		put_trailer(e);
	e->header.size = e->size;
}

void encode_read(struct encoded *e)
{
	start(e, 0, 0);
	e->size = 0;
	put_read(e);
}
