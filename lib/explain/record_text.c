// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "lib/explain/calls.h"
#include "lib/explain/record_text.h"

#define MAX_WORDS_SHOWN	8
#define TRAILER_FIELDS	(PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | \
			 PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER)
#define DECIMAL_FIELDS	(TRAILER_FIELDS | PERF_SAMPLE_PERIOD | PERF_SAMPLE_CGROUP | \
			 PERF_SAMPLE_DATA_PAGE_SIZE | PERF_SAMPLE_CODE_PAGE_SIZE)

/* The fixed part of each body: a field's size in bytes, d or x for its base, and its name. */
#define MMAP_FIELDS	"4dpid 4dtid 8xaddr 8xlen 8xpgoff"
#define FILE_FIELDS	"4dmaj 4dmin 8dino 8dino_generation"
static const char * const bodies[] = {
	[PERF_RECORD_MMAP]		= MMAP_FIELDS,
	[PERF_RECORD_LOST]		= "8did 8dlost",
	[PERF_RECORD_COMM]		= "4dpid 4dtid",
	[PERF_RECORD_EXIT]		= "4dpid 4dppid 4dtid 4dptid 8dtime",
	[PERF_RECORD_THROTTLE]		= "8dtime 8did 8dstream_id",
	[PERF_RECORD_UNTHROTTLE]	= "8dtime 8did 8dstream_id",
	[PERF_RECORD_FORK]		= "4dpid 4dppid 4dtid 4dptid 8dtime",
	[PERF_RECORD_READ]		= "4dpid 4dtid",
	[PERF_RECORD_MMAP2]		= MMAP_FIELDS " " FILE_FIELDS " 4xprot 4xflags",
	[PERF_RECORD_AUX]		= "8daux_offset 8daux_size 8xflags",
	[PERF_RECORD_ITRACE_START]	= "4dpid 4dtid",
	[PERF_RECORD_LOST_SAMPLES]	= "8dlost",
	[PERF_RECORD_SWITCH_CPU_WIDE]	= "4dnext_prev_pid 4dnext_prev_tid",
	[PERF_RECORD_NAMESPACES]	= "4dpid 4dtid 8dnr_namespaces",
	[PERF_RECORD_KSYMBOL]		= "8xaddr 4dlen 2dksym_type 2xflags",
	[PERF_RECORD_BPF_EVENT]		= "2dtype 2xflags 4did",
	[PERF_RECORD_CGROUP]		= "8did",
	[PERF_RECORD_TEXT_POKE]		= "8xaddr 2dold_len 2dnew_len",
	[PERF_RECORD_AUX_OUTPUT_HW_ID]	= "8dhw_id",
	[PERF_RECORD_CALLCHAIN_DEFERRED] = "8xcookie 8dnr",
};

static void print_body(FILE *out, const char *layout, const char *body)
{
	while (*layout) {
		int size = layout[0] - '0', length = strcspn(layout, " ");
		uint64_t value = size == 2 ? *(const uint16_t *)body :
				 size == 4 ? *(const uint32_t *)body : *(const uint64_t *)body;

		fprintf(out, " %.*s", length - 2, layout + 2);
		print_number(out, "=", value, layout[1] == 'd');
		body += size;
		layout += length + !!layout[length];
	}
}

static void print_read(FILE *out, const struct read_values *values, uint64_t format)
{
	for (uint64_t i = 0; i < values->nr; i++) {
		print_number(out, " value=", values->member[i].value, true);
		if (format & PERF_FORMAT_ID)
			print_number(out, " id=", values->member[i].id, true);
		if (format & PERF_FORMAT_LOST)
			print_number(out, " lost=", values->member[i].lost, true);
	}
	if (format & PERF_FORMAT_TOTAL_TIME_ENABLED)
		print_number(out, " time_enabled=", values->enabled, true);
	if (format & PERF_FORMAT_TOTAL_TIME_RUNNING)
		print_number(out, " time_running=", values->running, true);
}

static void print_span(FILE *out, const struct span *span, size_t nr_words)
{
	for (size_t i = 0; i < MIN(nr_words, MAX_WORDS_SHOWN); i++)
		print_number(out, i ? ", " : "=[", span_word(span, i), false);
	fputs(nr_words > MAX_WORDS_SHOWN ? ", ...]" : nr_words ? "]" : "=[]", out);
}

static void print_field(FILE *out, const struct sample_field *field, const struct sample *sample,
			uint64_t read_format)
{
	const void *member = (const char *)sample + field->offset;
	const struct span *span = member;

	if (field->bit == PERF_SAMPLE_TID)
		return (void)fprintf(out, " pid=%d tid=%d", sample->pid, sample->tid);
	if (field->shape == SHAPE_READ)
		return print_read(out, member, read_format);
	fputc(' ', out);
	for (const char *c = field->name; *c; c++)
		fputc(tolower(*c), out);
	if (field->bit == PERF_SAMPLE_CPU)
		fprintf(out, "=%u", sample->cpu);
	else if (field->shape == SHAPE_WORD)
		print_number(out, "=", *(const uint64_t *)member, field->bit & DECIMAL_FIELDS);
	else if (field->shape == SHAPE_BRANCHES)
		print_span(out, span, span->count * sizeof(struct perf_branch_entry) / 8);
	else if (field->shape == SHAPE_RAW || field->shape == SHAPE_STACK ||
		 field->shape == SHAPE_BYTES)
		fprintf(out, "=(%" PRIu64 " bytes)", span->count);
	else
		print_span(out, span, span->count);
}

void print_record(FILE *out, const struct record *record, const struct perf_event_attr *attr)
{
	uint32_t type = record->header.type;
	uint64_t fields = attr->sample_type;

	if (type < ARRAY_SIZE(bodies) && bodies[type])
		print_body(out, bodies[type], record->body);
	if (type == PERF_RECORD_READ)
		print_read(out, &record->sample.read, attr->read_format);
	if (record->name) {
		fputc(' ', out);
		print_string(out, record->name);
	}
	if (type != PERF_RECORD_SAMPLE) {
		fields &= attr->sample_id_all ? TRAILER_FIELDS : 0;
		fputs(fields ? "; sample_id:" : "", out);
	}
	for (size_t i = 0; sample_field(i); i++)
		if (fields & sample_field(i)->bit)
			print_field(out, sample_field(i), &record->sample, attr->read_format);
}
