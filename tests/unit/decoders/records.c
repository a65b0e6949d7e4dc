// SPDX-License-Identifier: GPL-2.0
/* What holds for every record. */
#include <stdlib.h>
#include <string.h>

#include "encode.h"
#include "property.h"

#define VARIABLE_FIELDS	(PERF_SAMPLE_READ | PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_RAW |	\
			 PERF_SAMPLE_BRANCH_STACK | PERF_SAMPLE_REGS_USER |		\
			 PERF_SAMPLE_STACK_USER | PERF_SAMPLE_REGS_INTR | PERF_SAMPLE_AUX)
#define WEIGHTS		(PERF_SAMPLE_WEIGHT | PERF_SAMPLE_WEIGHT_STRUCT)

#define SPAN(member, unit)	{ offsetof(struct sample, member), unit }

static const struct {
	size_t offset, unit;
} spans[] = {
	SPAN(callchain, 8), SPAN(raw, 1), SPAN(branches, 24), SPAN(regs_user, 8),
	SPAN(stack, 1), SPAN(regs_intr, 8), SPAN(aux, 1), SPAN(branch_counters, 8),
};

static struct encoded e;
static struct record record;
static uint8_t *copy;

static struct span *span_of(struct sample *sample, size_t index)
{
	return (struct span *)((char *)sample + spans[index].offset);
}

/* A block of just this size, so that ASan sees a read past it. */
static void *exact_copy(size_t size)
{
	free(copy);
	copy = malloc(size);
	return memcpy(copy, e.bytes, size);
}

/* Returns the problem, or "". */
static const char *decode(size_t size)
{
	e.header.size = size;
	return record_decode(&record, &e.attr,
			     exact_copy(size < sizeof(e.header) ? sizeof(e.header) : size)) ?: "";
}

static const void *in_original(const void *pointer)
{
	return pointer ? e.bytes + ((const uint8_t *)pointer - copy) : NULL;
}

static bool judge(bool condition, const char *problem)
{
	return holds(condition, "%s with %s, read_format %#llx, in %u of %zu bytes: %s",
		     record_type_name(e.header.type), sample_type_names(e.attr.sample_type),
		     (unsigned long long)e.attr.read_format, e.header.size, e.size,
		     *problem ? problem : "no problem");
}

static bool decodes_as_encoded(void)
{
	const char *problem = decode(e.size);

	if (*problem)
		return judge(false, problem);
	for (size_t i = 0; i < ARRAY_SIZE(spans); i++)
		span_of(&record.sample, i)->data = in_original(span_of(&record.sample, i)->data);
	return judge(!memcmp(&record.header, &e.header, sizeof(e.header)) &&
		     !memcmp(&record.sample, &e.sample, sizeof(e.sample)) &&
		     in_original(record.body) == &e.header + 1 && record.body_size == e.body_size &&
		     in_original(record.name) == e.name, "a field has another value");
}

static void encode_sample_of_one_form(uint64_t with)
{
	do {
		encode_sample(&e, any_sample_type() | with);
	} while (e.has_two_forms);
}

static void encode_any(void)
{
	if (below(2))
		encode_sample_of_one_form(0);
	else
		encode_sideband(&e);
}

static bool a_sample_decodes_as_encoded(void)
{
	encode_sample(&e, any_sample_type());
	return decodes_as_encoded();
}

/* Were hw_idx taken for the registers' ABI, a lone register would make up the length. */
static bool an_empty_branch_stack_shifts_no_field(void)
{
	do {
		encode_sample(&e, PERF_SAMPLE_BRANCH_STACK | (below(2) ? PERF_SAMPLE_REGS_USER :
							      any_sample_type()));
	} while (!e.has_two_forms);
	return decodes_as_encoded();
}

static bool a_body_and_trailer_decode_as_encoded(void)
{
	encode_sideband(&e);
	return decodes_as_encoded();
}

static bool a_cut_sample_names_the_field(void)
{
	encode_sample_of_one_form(0);
	for (size_t size = sizeof(e.header); size < e.size; size += 8) {
		const char *problem = decode(size), *last_word = strrchr(problem, ' ');

		if (!judge(last_word && !strcmp(last_word + 1, e.field_at[size / 8]), problem))
			return false;
	}
	return true;
}

static bool a_cut_sideband_record_names_the_part(void)
{
	encode_sideband(&e);
	for (size_t size = sizeof(e.header); size < e.size; size += 8) {
		const char *part = size < e.size - e.body_size ? "trailer" : "body";
		const char *problem = decode(size);

		if (!judge(strstr(problem, part), problem))
			return false;
	}
	return true;
}

static bool a_longer_record_says_by_how_much(void)
{
	size_t extra = 8 * (1 + below(8));
	const char *problem;

	encode_any();
	for (size_t i = 0; i < extra; i++)
		e.bytes[e.size + i] = below(2) ? below(256) : 0;
	problem = decode(e.size + extra);
	return judge(strtoul(problem, NULL, 10) == extra && strstr(problem, "left over"), problem);
}

static bool a_size_is_a_positive_multiple_of_8(void)
{
	const char *problem;

	encode_any();
	problem = decode(below(8) ? e.size - 1 - below(7) : 0);
	return judge(strstr(problem, "its size"), problem);
}

static bool unpadded_raw_data_is_named(void)
{
	const char *problem;
	uint32_t size;

	encode_sample_of_one_form(PERF_SAMPLE_RAW);
	size = e.sample.raw.count - 1 - below(4);
	memcpy((char *)e.sample.raw.data - sizeof(size), &size, sizeof(size));
	problem = decode(e.size);
	return judge(strstr(problem, "RAW is not padded"), problem);
}

/* Times 8 bytes, the larger count wraps round to the true length. */
static bool a_count_cannot_wrap_round(void)
{
	const char *problem;
	uint64_t count;

	encode_sample_of_one_form(PERF_SAMPLE_CALLCHAIN);
	count = e.sample.callchain.count + BIT_ULL(61 + below(3));
	memcpy((char *)e.sample.callchain.data - sizeof(count), &count, sizeof(count));
	problem = decode(e.size);
	return judge(strstr(problem, "inside CALLCHAIN"), problem);
}

static bool a_read_decodes_at_its_own_size_only(void)
{
	struct read_values values;

	encode_read(&e);
	for (size_t size = 1; size <= e.size + 16; size++) {
		const char *problem = read_values_decode(&values, e.attr.read_format,
							 exact_copy(size), size);

		if (!holds(size == e.size ? !problem && !memcmp(&values, &e.sample.read,
								sizeof(values)) : !!problem,
			   "read_format %#llx in %zu of %zu bytes: %s",
			   (unsigned long long)e.attr.read_format, size, e.size,
			   problem ?: "no problem, or another value"))
			return false;
	}
	return true;
}

/* Noise alone would be refused at the first length; these get further, or overflow a product. */
static uint64_t any_length(void)
{
	switch (below(4)) {
	case 0:
		return below(40);
	case 1:
		return BIT_ULL(below(64)) + below(3);
	case 2:
		return UINT64_MAX / (8 * (1 + below(3))) + below(3);
	default:
		return any_mask();
	}
}

static bool garbage_leads_nowhere_outside_the_record(void)
{
	size_t size;

	encode_any();
	size = below(4) ? e.size : 8 * (1 + below(MAX_WORDS));
	for (size_t left = below(4) ? 1 + below(3) : size / 4; left; left--) {
		uint64_t word = any_length();

		memcpy(e.bytes + 8 * (1 + below(size / 8)) % sizeof(e.bytes), &word, sizeof(word));
	}
	if (!below(4))
		e.header.type = below(2) ? below(32) : any_word();
	if (!below(4))
		e.attr.sample_type = any_mask();
	if (*decode(size))
		return true;
	for (size_t i = 0; i < ARRAY_SIZE(spans); i++) {
		const struct span *span = span_of(&record.sample, i);
		size_t room = span->data ? copy + size - (const uint8_t *)span->data : 0;

		if (span->count > room / spans[i].unit)
			return judge(false, "a field is longer than the record");
	}
	return judge(record.sample.read.nr <= MAX_READ_VALUES &&
		     (!record.name || strlen(record.name) < record.body_size), "a field overflows");
}

static bool has_size(uint64_t sample_type, size_t size)
{
	return holds(sample_size(sample_type) == size, "%s: wanted %zu bytes, got %zu",
		     sample_type_names(sample_type), size, sample_size(sample_type));
}

static bool a_fixed_size_is_the_encoded_size(void)
{
	encode_sample(&e, any_sample_type() & ~VARIABLE_FIELDS);
	return has_size(e.attr.sample_type, e.size);
}

/* A running total, as perf keeps one, goes wrong on a bit set twice or cleared while unset. */
static bool only_a_change_of_fields_changes_the_size(void)
{
	size_t size = sizeof(struct perf_event_header);
	uint64_t type = 0;

	for (int step = 0; step < 60; step++) {
		uint64_t bit = BIT_ULL(below(NR_SAMPLE_BITS)) & ~VARIABLE_FIELDS;
		uint64_t slot = bit & WEIGHTS ? WEIGHTS : bit;

		size -= type & slot ? 8 : 0;
		type = below(2) ? type | bit : type & ~bit;
		size += type & slot ? 8 : 0;
		if (!has_size(type, size))
			return false;
	}
	return true;
}

static bool the_weights_share_a_slot(void)
{
	uint64_t type = any_sample_type() & ~(VARIABLE_FIELDS | WEIGHTS);
	size_t size = sample_size(type) + 8;

	return has_size(type | PERF_SAMPLE_WEIGHT, size) &&
	       has_size(type | PERF_SAMPLE_WEIGHT_STRUCT, size) && has_size(type | WEIGHTS, size);
}

static bool a_variable_field_has_no_fixed_size(void)
{
	uint64_t bit = BIT_ULL(below(NR_SAMPLE_BITS)) & VARIABLE_FIELDS;

	return !bit || has_size((any_sample_type() & ~VARIABLE_FIELDS) | bit, 0);
}

static bool every_bit_is_in_the_name(void)
{
	unsigned long long type = below(2) ? any_sample_type() : below(4) ? any_mask() : -1ULL;
	int nr_known = __builtin_popcountll(type & (BIT_ULL(NR_SAMPLE_BITS) - 1));
	bool has_unknown = type >> NR_SAMPLE_BITS;
	const char *names = sample_type_names(type);
	int nr_names = 1;

	for (const char *c = names; *c; c++)
		nr_names += *c == '|';
	return holds(!type || nr_names == nr_known + has_unknown, "%#llx is %s", type, names);
}

const struct property record_properties[] = {
	PROPERTY(a_sample_decodes_as_encoded),
	PROPERTY(an_empty_branch_stack_shifts_no_field),
	PROPERTY(a_body_and_trailer_decode_as_encoded),
	PROPERTY(a_cut_sample_names_the_field),
	PROPERTY(a_cut_sideband_record_names_the_part),
	PROPERTY(a_longer_record_says_by_how_much),
	PROPERTY(a_size_is_a_positive_multiple_of_8),
	PROPERTY(unpadded_raw_data_is_named),
	PROPERTY(a_count_cannot_wrap_round),
	PROPERTY(a_read_decodes_at_its_own_size_only),
	PROPERTY(garbage_leads_nowhere_outside_the_record),
	PROPERTY(a_fixed_size_is_the_encoded_size),
	PROPERTY(only_a_change_of_fields_changes_the_size),
	PROPERTY(the_weights_share_a_slot),
	PROPERTY(a_variable_field_has_no_fixed_size),
	PROPERTY(every_bit_is_in_the_name),
	{}
};
