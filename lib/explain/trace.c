// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "lib/explain/record_text.h"
#include "lib/explain/trace.h"
#include "lib/perf/attr_fields.h"
#include "lib/perf/record.h"
#include "lib/sys/setup.h"

/* A case that polls in a loop makes thousands of calls. */
#define LINES_AT_EACH_END	200
#define MAX_WORDS_SHOWN		16

static void print_attr(FILE *out, const struct entry *entry)
{
	struct event event = attr_in(entry);
	struct attr_field fields[MAX_ATTR_FIELDS];
	size_t count = attr_fields(&event, fields);

	fputc('{', out);
	for (const struct attr_field *field = fields; field < fields + count; field++) {
		fprintf(out, " %s", field->name);
		if (field == fields && attr_type_name(field->value))
			fprintf(out, "=%s", attr_type_name(field->value));
		else if (field->offset == offsetof(struct perf_event_attr, sample_type))
			fprintf(out, "=%s", sample_type_names(field->value));
		else if (!field->is_flag)
			print_number(out, "=", field->value, attr_field_is_decimal(field));
	}
	fputs(" }", out);
}

static void print_ioctl(FILE *out, const struct call *call)
{
	const struct entry *entry = call->entry;
	const struct request *request = request_of(entry);
	enum argument argument = request && entry->size ? request->argument : BY_VALUE;

	if (request)
		fprintf(out, "ioctl(%d, %s, ", entry->fd, request->name);
	else
		fprintf(out, "ioctl(%d, %#" PRIx64 ", ", entry->fd, entry->arguments[0]);
	if (call->result && call->result->size)
		print_number(out, "&", *(const uint64_t *)call->result->data, true);
	else if (argument == A_U64_IN)
		print_number(out, "&", *(const uint64_t *)entry->data, true);
	else if (argument == A_STRING)
		print_string(out, entry->data);
	else if (argument == AN_ATTR)
		print_attr(out, entry);
	else
		fprintf(out, "%ld", (long)entry->arguments[1]);
	fputc(')', out);
}

static void print_words(FILE *out, const struct entry *result)
{
	const uint64_t *words = (const uint64_t *)result->data;
	size_t count = result->size / sizeof(*words);

	for (size_t i = 0; i < MIN(count, MAX_WORDS_SHOWN); i++)
		print_number(out, i ? ", " : " [", words[i], true);
	fputs(count > MAX_WORDS_SHOWN ? ", ...]" : count ? "]" : "", out);
}

static void print_result(FILE *out, const struct call *call)
{
	if (!call->result)
		fputs(" did not return", out);
	else if (value_of(call) < 0)
		fprintf(out, " = %s", errno_name(call->result->arguments[1]));
	else if (call->entry->kind == ENTRY_MMAP)
		fputs(" = success", out);
	else
		print_number(out, " = ", value_of(call), call->entry->kind != ENTRY_POLL);
	if (call->result && call->entry->kind == ENTRY_READ)
		print_words(out, call->result);
}

/* Several events may write to one ring. If its owner's attr does not fit, the latest that does. */
static const char *decode(const struct calls *calls, const struct call *call, struct event *event,
			  struct record *record)
{
	const void *bytes = call->entry->data;

	*event = call->event ? attr_in(call->event->entry) : (struct event){};
	if (!record_decode(record, &event->attr, bytes))
		return NULL;
	for (const struct call *other = call; other-- > calls->first;) {
		struct event writer;

		if (other->entry->kind != ENTRY_IOCTL || !other->event ||
		    (unsigned long)other->entry->arguments[0] != PERF_EVENT_IOC_SET_OUTPUT ||
		    open_of(calls, other, other->entry->arguments[1]) != call->event)
			continue;
		writer = attr_in(other->event->entry);
		if (!record_decode(record, &writer.attr, bytes)) {
			*event = writer;
			return NULL;
		}
	}
	return record_decode(record, &event->attr, bytes);
}

static void print_record_of(FILE *out, const struct calls *calls, const struct call *call)
{
	const struct perf_event_header *header = (const void *)call->entry->data;
	struct record record;
	struct event event;
	const char *problem = decode(calls, call, &event, &record);

	fprintf(out, "ring of %d: %s misc=%#x size=%u", call->entry->fd,
		record_type_name(header->type), header->misc, header->size);
	if (problem)
		return (void)fprintf(out, ", which does not decode: %s", problem);
	print_record(out, &record, &event.attr);
}

static void print_call(FILE *out, const struct calls *calls, const struct call *call)
{
	const struct entry *entry = call->entry;
	const int64_t *arguments = entry->arguments;

	switch (entry->kind) {
	case ENTRY_OPEN:
		fputs("perf_event_open(", out);
		print_attr(out, entry);
		fprintf(out, ", pid=%d, cpu=%d, group_fd=%d, flags=%#" PRIx64 ")",
			(int)arguments[0], (int)arguments[1], entry->fd, arguments[2]);
		break;
	case ENTRY_IOCTL:
		print_ioctl(out, call);
		break;
	case ENTRY_MMAP:
		fprintf(out, "mmap(%d, length=%" PRIu64 ", %s, %s, offset=%" PRId64 ")", entry->fd,
			arguments[0], arguments[1] & PROT_WRITE ? "writable" : "read-only",
			arguments[2] & MAP_SHARED ? "shared" : "private", arguments[3]);
		break;
	case ENTRY_READ:
		fprintf(out, "read(%d, %" PRId64 ")", entry->fd, arguments[0]);
		break;
	case ENTRY_POLL:
		fprintf(out, "poll(%d, %#" PRIx64 ")", entry->fd, arguments[0]);
		break;
	case ENTRY_MUNMAP:
	case ENTRY_CLOSE:
		fprintf(out, "%s(%d)", entry->kind == ENTRY_CLOSE ? "close" : "munmap", entry->fd);
		break;
	case ENTRY_RECORD:
		print_record_of(out, calls, call);
		break;
	case ENTRY_CASE:
		fprintf(out, "case %s", entry->data);
		break;
	case ENTRY_TRACEPOINT:
		fprintf(out, "tracepoint %#" PRIx64 " is %s", arguments[0], entry->data);
		break;
	case ENTRY_NEW_TASK:
		fputs("a new task starts", out);
		break;
	case ENTRY_STATEMENT:
		fputs(entry->data, out);
		break;
	case ENTRY_WRONG_ERRNO:
		fputs("that is wrong", out);
		if (arguments[0] != ANY_OTHER_ANSWER)
			fprintf(out, ": wanted %s", errno_name(arguments[0]));
		break;
	case ENTRY_WRONG_VALUE:
		fprintf(out, "that is wrong: wanted %s", entry->data);
		break;
	}
	if (entry->kind < ENTRY_RESULT)
		print_result(out, call);
}

void print_trace(const struct calls *calls, void (*print_line)(const char *line))
{
	int own_tid = 0;

	for (const struct call *call = calls->first; call < calls->end; call++) {
		ptrdiff_t left_out = calls->end - call - LINES_AT_EACH_END;
		char *line;
		size_t size;
		FILE *out = open_memstream(&line, &size);

		if (!out)
			err(2, "cannot print the trace");
		if (call->entry->kind == ENTRY_CASE)
			own_tid = call->entry->tid;
		if (call - calls->first == LINES_AT_EACH_END && left_out > 1) {
			fprintf(out, "... %td lines are left out", left_out);
			call += left_out - 1;
		} else {
			if (call->entry->tid != own_tid)
				fprintf(out, "task %d: ", call->entry->tid);
			print_call(out, calls, call);
		}
		fclose(out);
		print_line(line);
		free(line);
	}
}
