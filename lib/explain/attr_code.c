// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <string.h>

#include "lib/explain/attr_code.h"
#include "lib/perf/attr_fields.h"
#include "lib/perf/record.h"
#include "lib/pmu/pmu.h"

#define FIELDS_PER_LINE	3

static const char *tracepoint_name(const struct calls *calls, uint64_t id)
{
	for (const struct call *call = calls->first; call < calls->end; call++)
		if (call->entry->kind == ENTRY_TRACEPOINT &&
		    (uint64_t)call->entry->arguments[0] == id)
			return call->entry->data;
	return NULL;
}

static void print_type(FILE *out, uint32_t type)
{
	if (attr_type_name(type))
		fprintf(out, "PERF_TYPE_%s", attr_type_name(type));
	else if (pmu_of_type(type))
		fprintf(out, "pmu_type(\"%s\")", pmu_of_type(type)->name);
	else
		fprintf(out, "%" PRIu32, type);
}

static void print_config(FILE *out, const struct calls *calls, const struct perf_event_attr *attr)
{
	const struct pmu *extended = pmu_of_type(attr->config >> PERF_PMU_TYPE_SHIFT);
	const char *name = tracepoint_name(calls, attr->config);
	bool is_generic = attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE;

	if (attr->type == PERF_TYPE_TRACEPOINT && name)
		fprintf(out, "tracepoint_id(\"%s\")", name);
	else if (is_generic && extended && extended->type)
		fprintf(out, "(uint64_t)pmu_type(\"%s\") << 32 | %#" PRIx32, extended->name,
			(uint32_t)attr->config);
	else
		print_number(out, "", attr->config, false);
}

static void print_value(FILE *out, const struct calls *calls, const struct perf_event_attr *attr,
			const struct attr_field *field)
{
	bool is_user_address = (intptr_t)field->value > 0 || sizeof(long) == 4;

	if (!strcmp(field->name, "type"))
		print_type(out, attr->type);
	else if (!strcmp(field->name, "config"))
		print_config(out, calls, attr);
	else if (!strcmp(field->name, "sample_type"))
		fprintf(out, "%#" PRIx64 " /* %s */", field->value,
			sample_type_names(field->value));
	else if (!strcmp(field->name, "bp_addr") && is_user_address)
		fprintf(out, "(uintptr_t)watched + %d", (int)(field->value % sizeof(uint64_t)));
	else
		print_number(out, "", field->value, attr_field_is_decimal(field));
}

void print_attr_code(FILE *out, const struct calls *calls, const struct entry *entry)
{
	struct event event = attr_in(entry);
	struct attr_field fields[MAX_ATTR_FIELDS], *end = fields + attr_fields(&event, fields);
	unsigned int printed = 0;

	fputs("\n\tset_attr(", out);
	for (const struct attr_field *field = fields; field < end; field++) {
		if (field->is_newer)
			continue;
		fprintf(out, "%s.%s = ",
			!printed ? "" : printed % FIELDS_PER_LINE ? ", " : ",\n\t\t ", field->name);
		print_value(out, calls, &event.attr, field);
		printed++;
	}
	fputs(");\n", out);
	for (const struct attr_field *field = fields; field < end; field++)
		if (field->is_newer)
			fprintf(out, "\tattr.words[%zu] |= %#" PRIx64 ";\t/* %s */\n",
				field->offset / 8, field->in_its_word, field->name);
	for (size_t i = sizeof(event.tail) / 8; i < (entry->size + 7) / 8; i++)
		if (((const uint64_t *)entry->data)[i])
			fprintf(out, "\tattr.words[%zu] = %#" PRIx64 ";\n", i,
				((const uint64_t *)entry->data)[i]);
}
