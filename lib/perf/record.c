// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "lib/perf/record.h"

#define WORD		sizeof(uint64_t)
#define ALIGN_WORD(n)	(((n) + WORD - 1) & ~(WORD - 1))

struct cursor {
	const uint8_t *at;
	size_t left;
	bool overrun;
};

#define FIELD(bit, shape, member) \
	{ PERF_SAMPLE_##bit, #bit, SHAPE_##shape, offsetof(struct sample, member) }

/* In the order of output, which is neither that of the bits nor that of the header's comment. */
static const struct sample_field layout[] = {
	FIELD(IDENTIFIER, WORD, identifier),
	FIELD(IP, WORD, ip),
	FIELD(TID, WORD, pid),
	FIELD(TIME, WORD, time),
	FIELD(ADDR, WORD, addr),
	FIELD(ID, WORD, id),
	FIELD(STREAM_ID, WORD, stream_id),
	FIELD(CPU, WORD, cpu),
	FIELD(PERIOD, WORD, period),
	FIELD(READ, READ, read),
	FIELD(CALLCHAIN, WORDS, callchain),
	FIELD(RAW, RAW, raw),
	FIELD(BRANCH_STACK, BRANCHES, branches),
	FIELD(REGS_USER, REGS_USER, regs_user),
	FIELD(STACK_USER, STACK, stack),
	FIELD(WEIGHT, WORD, weight),
	FIELD(WEIGHT_STRUCT, WORD, weight),
	FIELD(DATA_SRC, WORD, data_src),
	FIELD(TRANSACTION, WORD, transaction),
	FIELD(REGS_INTR, REGS_INTR, regs_intr),
	FIELD(PHYS_ADDR, WORD, phys_addr),
	FIELD(CGROUP, WORD, cgroup),
	FIELD(DATA_PAGE_SIZE, WORD, data_page_size),
	FIELD(CODE_PAGE_SIZE, WORD, code_page_size),
	FIELD(AUX, BYTES, aux),
};

static const struct sample_field trailer[] = {
	FIELD(TID, WORD, pid),
	FIELD(TIME, WORD, time),
	FIELD(ID, WORD, id),
	FIELD(STREAM_ID, WORD, stream_id),
	FIELD(CPU, WORD, cpu),
	FIELD(IDENTIFIER, WORD, identifier),
};

#define KIND(type, size, named)	{ PERF_RECORD_##type, #type, size, named }

static const struct kind {
	uint32_t type;
	const char *name;
	size_t size;		/* of the body's fixed part */
	bool named;		/* a padded string follows */
} kinds[] = {
	KIND(MMAP, sizeof(struct mmap_body), true),
	KIND(LOST, sizeof(struct lost_body), false),
	KIND(COMM, sizeof(struct tid_body), true),
	KIND(EXIT, sizeof(struct task_body), false),
	KIND(THROTTLE, sizeof(struct throttle_body), false),
	KIND(UNTHROTTLE, sizeof(struct throttle_body), false),
	KIND(FORK, sizeof(struct task_body), false),
	KIND(READ, sizeof(struct tid_body), false),
	KIND(SAMPLE, 0, false),
	KIND(MMAP2, sizeof(struct mmap2_body), true),
	KIND(AUX, sizeof(struct aux_body), false),
	KIND(ITRACE_START, sizeof(struct tid_body), false),
	KIND(LOST_SAMPLES, WORD, false),
	KIND(SWITCH, 0, false),
	KIND(SWITCH_CPU_WIDE, sizeof(struct tid_body), false),
	KIND(NAMESPACES, sizeof(struct namespaces_body), false),
	KIND(KSYMBOL, sizeof(struct ksymbol_body), true),
	KIND(BPF_EVENT, sizeof(struct bpf_event_body), false),
	KIND(CGROUP, WORD, true),
	KIND(TEXT_POKE, offsetof(struct text_poke_body, bytes), false),
	KIND(AUX_OUTPUT_HW_ID, WORD, false),
	KIND(CALLCHAIN_DEFERRED, sizeof(struct deferred_body), false),
};

static __printf(1, 2) const char *problem(const char *format, ...)
{
	static char text[128];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	return text;
}

static const void *take(struct cursor *cursor, uint64_t count, size_t size)
{
	const void *data = cursor->at;

	if (count > cursor->left / size) {
		cursor->overrun = true;
		return NULL;
	}
	cursor->at += count * size;
	cursor->left -= count * size;
	return data;
}

static void take_copy(struct cursor *cursor, void *to, size_t size)
{
	const void *data = take(cursor, 1, size);

	if (data)
		memcpy(to, data, size);
}

static uint64_t take_word_if(struct cursor *cursor, bool present)
{
	uint64_t word = 0;

	if (present)
		take_copy(cursor, &word, WORD);
	return word;
}

static void take_read(struct cursor *cursor, struct read_values *values, uint64_t format)
{
	bool group = format & PERF_FORMAT_GROUP;

	*values = (struct read_values){ .nr = group ? take_word_if(cursor, true) : 1 };
	values->member[0].value = take_word_if(cursor, !group);
	values->enabled = take_word_if(cursor, format & PERF_FORMAT_TOTAL_TIME_ENABLED);
	values->running = take_word_if(cursor, format & PERF_FORMAT_TOTAL_TIME_RUNNING);
	cursor->overrun |= values->nr > MAX_READ_VALUES;
	for (size_t i = 0; i < values->nr && !cursor->overrun; i++) {
		if (group)
			values->member[i].value = take_word_if(cursor, true);
		values->member[i].id = take_word_if(cursor, format & PERF_FORMAT_ID);
		values->member[i].lost = take_word_if(cursor, format & PERF_FORMAT_LOST);
	}
}

static void take_span(struct cursor *cursor, struct span *span, enum shape shape,
		      const struct perf_event_attr *attr, bool has_hw_index)
{
	uint32_t raw_size = 0;
	size_t unit = 1;

	if (shape == SHAPE_RAW)
		take_copy(cursor, &raw_size, sizeof(raw_size));
	span->count = shape == SHAPE_RAW ? raw_size : take_word_if(cursor, true);

	switch (shape) {
	case SHAPE_BRANCHES:
		span->extra = take_word_if(cursor, has_hw_index);
		unit = sizeof(struct perf_branch_entry);
		break;
	case SHAPE_REGS_USER:
	case SHAPE_REGS_INTR:
		span->extra = span->count;
		if (span->extra != PERF_SAMPLE_REGS_ABI_NONE)
			span->count = __builtin_popcountll(shape == SHAPE_REGS_USER ?
							   attr->sample_regs_user :
							   attr->sample_regs_intr);
		unit = WORD;
		break;
	case SHAPE_WORDS:
		unit = WORD;
		break;
	default:
		break;
	}
	span->data = take(cursor, span->count, unit);
	if (shape == SHAPE_STACK)
		span->extra = take_word_if(cursor, span->count);
}

/* The two weights are one slot, so the second gives way to the first. */
static bool is_present(const struct sample_field *field, uint64_t sample_type)
{
	if (field->bit == PERF_SAMPLE_WEIGHT_STRUCT && sample_type & PERF_SAMPLE_WEIGHT)
		return false;
	return sample_type & field->bit;
}

static bool has_unknown_abi(const struct sample_field *field, const struct span *span)
{
	return (field->shape == SHAPE_REGS_USER || field->shape == SHAPE_REGS_INTR) &&
	       span->extra > PERF_SAMPLE_REGS_ABI_64;
}

static const char *decode_fields(struct record *record, const struct perf_event_attr *attr,
				 bool has_hw_index)
{
	struct cursor cursor = { record->body, record->body_size, false };

	record->sample = (struct sample){};
	for (size_t i = 0; i < ARRAY_SIZE(layout); i++) {
		const struct sample_field *field = &layout[i];
		void *member = (char *)&record->sample + field->offset;

		if (!is_present(field, attr->sample_type))
			continue;
		if (field->shape == SHAPE_WORD)
			take_copy(&cursor, member, WORD);
		else if (field->shape == SHAPE_READ)
			take_read(&cursor, member, attr->read_format);
		else
			take_span(&cursor, member, field->shape, attr, has_hw_index);
		if (field->shape == SHAPE_BRANCHES &&
		    attr->branch_sample_type & PERF_SAMPLE_BRANCH_COUNTERS) {
			uint64_t count = record->sample.branches.count;

			record->sample.branch_counters =
				(struct span){ count, take(&cursor, count, WORD), 0 };
		}
		if (has_unknown_abi(field, member))
			return problem("%s does not start with a register ABI", field->name);
		if (cursor.overrun)
			return problem("the record ends inside %s", field->name);
		if (cursor.left % WORD)
			return problem("%s is not padded to 8 bytes", field->name);
	}
	if (cursor.left)
		return problem("%zu bytes are left over after the last field", cursor.left);
	return NULL;
}

static const char *decode_sample(struct record *record, const struct perf_event_attr *attr)
{
	bool wants_index = attr->branch_sample_type & PERF_SAMPLE_BRANCH_HW_INDEX;

	/* A driver that has no stack at all writes only a count of 0, with no hw_idx. */
	if (wants_index && !decode_fields(record, attr, false) && !record->sample.branches.count)
		return NULL;
	return decode_fields(record, attr, wants_index);
}

static const char *decode_trailer(struct record *record, uint64_t sample_type)
{
	for (size_t i = ARRAY_SIZE(trailer); i--;) {
		if (!(sample_type & trailer[i].bit))
			continue;
		if (record->body_size < WORD)
			return problem("there is no room for %s in the trailer", trailer[i].name);
		record->body_size -= WORD;
		memcpy((char *)&record->sample + trailer[i].offset,
		       (const char *)record->body + record->body_size, WORD);
	}
	return NULL;
}

static const char *decode_body(struct record *record, const struct kind *kind,
			       uint64_t read_format)
{
	const struct namespaces_body *namespaces = record->body;
	const struct text_poke_body *poke = record->body;
	struct cursor cursor = { record->body, record->body_size, false };

	if (kind->size && !take(&cursor, 1, kind->size))
		return problem("the body has %zu bytes, not even its fixed %zu",
			       record->body_size, kind->size);
	if (kind->named) {
		record->name = (const char *)cursor.at;
		take(&cursor, ALIGN_WORD(strnlen(record->name, cursor.left) + 1), 1);
	} else if (record->header.type == PERF_RECORD_READ) {
		take_read(&cursor, &record->sample.read, read_format);
	} else if (record->header.type == PERF_RECORD_NAMESPACES) {
		take(&cursor, namespaces->count, sizeof(namespaces->link[0]));
	} else if (record->header.type == PERF_RECORD_CALLCHAIN_DEFERRED) {
		take(&cursor, ((const struct deferred_body *)record->body)->nr, WORD);
	} else if (record->header.type == PERF_RECORD_TEXT_POKE) {
		take(&cursor, ALIGN_WORD(kind->size + poke->old_len + poke->new_len) - kind->size,
		     1);
	}
	if (cursor.overrun)
		return problem("the body's %zu bytes end too early", record->body_size);
	if (cursor.left)
		return problem("%zu bytes are left over after the body", cursor.left);
	return NULL;
}

static const struct kind *kind_of(uint32_t type)
{
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		if (kinds[i].type == type)
			return &kinds[i];
	return NULL;
}

const char *record_decode(struct record *record, const struct perf_event_attr *attr,
			  const void *bytes)
{
	const struct perf_event_header *header = bytes;
	const struct kind *kind = kind_of(header->type);

	*record = (struct record){ .header = *header, .body = header + 1 };
	if (header->size < sizeof(*header) || header->size % WORD)
		return problem("its size is not a positive multiple of 8");
	if (!kind)
		return problem("no event of ours asks for type %u", header->type);
	record->body_size = header->size - sizeof(*header);
	if (header->type == PERF_RECORD_SAMPLE)
		return decode_sample(record, attr);
	return decode_trailer(record, attr->sample_id_all ? attr->sample_type : 0) ?:
	       decode_body(record, kind, attr->read_format);
}

const char *record_type_name(uint32_t type)
{
	return kind_of(type) ? kind_of(type)->name : "unknown";
}

const char *read_values_decode(struct read_values *values, uint64_t read_format,
			       const void *bytes, size_t size)
{
	struct cursor cursor = { bytes, size, false };

	take_read(&cursor, values, read_format);
	if (cursor.overrun)
		return problem("%zu bytes are too few for nr=%llu", size,
			       (unsigned long long)values->nr);
	if (cursor.left)
		return problem("%zu of %zu bytes are left over with nr=%llu", cursor.left, size,
			       (unsigned long long)values->nr);
	return NULL;
}

const struct sample_field *sample_field(size_t index)
{
	return index < ARRAY_SIZE(layout) ? &layout[index] : NULL;
}

size_t sample_size(uint64_t sample_type)
{
	size_t size = sizeof(struct perf_event_header);

	for (size_t i = 0; i < ARRAY_SIZE(layout); i++) {
		if (!is_present(&layout[i], sample_type))
			continue;
		if (layout[i].shape != SHAPE_WORD)
			return 0;
		size += WORD;
	}
	return size;
}

const char *sample_type_names(uint64_t sample_type)
{
	static char text[256];
	size_t used = 0;

	for (size_t i = 0; i < ARRAY_SIZE(layout); i++) {
		if (sample_type & layout[i].bit)
			used += sprintf(text + used, "|%s", layout[i].name);
		sample_type &= ~layout[i].bit;
	}
	if (sample_type || !used)
		sprintf(text + used, "|%#llx", (unsigned long long)sample_type);
	return text + 1;
}
