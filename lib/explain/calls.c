// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <err.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>

#include "lib/explain/calls.h"

long value_of(const struct call *call)
{
	return call->result ? call->result->arguments[0] : -1;
}

struct call *open_of(const struct calls *calls, const struct call *call, long fd)
{
	for (size_t i = call - calls->first; fd >= 0 && i--;) {
		struct call *earlier = &calls->first[i];

		if (earlier->entry->kind == ENTRY_CASE)
			break;
		if (earlier->entry->kind == ENTRY_OPEN && value_of(earlier) == fd)
			return earlier->close ? NULL : earlier;
		/* Or a long run of reads would be searched again for each. */
		if (earlier->event && earlier->entry->fd == fd &&
		    earlier->entry->tid == call->entry->tid)
			return earlier->event->close ? NULL : earlier->event;
	}
	return NULL;
}

static void join_result(const struct calls *calls, const struct entry *result)
{
	for (struct call *call = calls->end; call-- > calls->first;) {
		struct call *previous;

		if (call->entry->tid != result->tid)
			continue;
		call->result = result;
		/* Whatever had the descriptor before was closed, with or without an entry. */
		previous = call->entry->kind == ENTRY_OPEN ? open_of(calls, call,
								     value_of(call)) : NULL;
		if (previous && previous->entry->tid == result->tid)
			previous->close = call;
		return;
	}
}

struct calls calls_read(void)
{
	size_t size;
	struct calls calls = { .bytes = journal_read(&size) };

	calls.first = calloc(size / sizeof(struct entry) + 1, sizeof(struct call));
	if (!calls.first)
		err(2, "cannot read the trace");
	calls.end = calls.first;
	for (size_t at = 0; at + sizeof(struct entry) <= size;) {
		const struct entry *entry = (void *)((char *)calls.bytes + at);
		struct call *call = calls.end;

		/* A task that was killed may have left half an entry. */
		at += entry_size(entry);
		if (at > size)
			break;
		if (entry->kind == ENTRY_RESULT) {
			join_result(&calls, entry);
			continue;
		}
		call->entry = entry;
		call->event = open_of(&calls, call, entry->fd);
		if (entry->kind == ENTRY_CLOSE && call->event &&
		    call->event->entry->tid == entry->tid)
			call->event->close = call;
		calls.end++;
	}
	return calls;
}

void calls_free(struct calls *calls)
{
	free(calls->first);
	free(calls->bytes);
}

struct event attr_in(const struct entry *entry)
{
	struct event event;

	memset(&event, 0, sizeof(event));
	memcpy(&event.tail, entry->data, MIN(entry->size, sizeof(event.tail)));
	return event;
}

#define REQUEST(name, argument)	{ PERF_EVENT_IOC_##name, #name, argument }

const struct request *request_of(const struct entry *ioctl)
{
	static const struct request requests[] = {
		REQUEST(ENABLE, BY_VALUE), REQUEST(DISABLE, BY_VALUE), REQUEST(REFRESH, BY_VALUE),
		REQUEST(RESET, BY_VALUE), REQUEST(PERIOD, A_U64_IN), REQUEST(SET_OUTPUT, AN_EVENT),
		REQUEST(SET_FILTER, A_STRING), REQUEST(ID, A_U64_OUT), REQUEST(SET_BPF, OF_BPF),
		REQUEST(PAUSE_OUTPUT, BY_VALUE), REQUEST(QUERY_BPF, OF_BPF),
		REQUEST(MODIFY_ATTRIBUTES, AN_ATTR),
	};

	for (size_t i = 0; i < ARRAY_SIZE(requests); i++)
		if (requests[i].number == (unsigned long)ioctl->arguments[0])
			return &requests[i];
	return NULL;
}

void print_number(FILE *out, const char *prefix, uint64_t value, bool is_decimal)
{
	fprintf(out, value < 10 ||
		(is_decimal && value <= INT64_MAX) ? "%s%" PRIu64 : "%s%#" PRIx64, prefix, value);
}

void print_string(FILE *out, const char *text)
{
	fputc('"', out);
	for (const unsigned char *c = (const void *)text; *c; c++) {
		if (!isprint(*c))
			fprintf(out, "\\%03o", *c);
		else
			fprintf(out, "%s%c", strchr("\"\\?", *c) ? "\\" : "", *c);
	}
	fputc('"', out);
}
