// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <err.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "lib/explain/attr_code.h"
#include "lib/explain/helpers.h"
#include "lib/explain/reproducer.h"
#include "lib/explain/slice.h"
#include "lib/sys/setup.h"

#define MAX_FDS		1024
#define COMMENT_WIDTH	72
#define TIMES_AND_ID	(PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING | \
			 PERF_FORMAT_ID)

/* A descriptor that is no event's stands for itself. */
static void print_descriptor(FILE *out, const struct call *event, long fd)
{
	fprintf(out, "%s%ld", event ? "fd" : "", fd);
}

static void print_open(FILE *out, const struct call *call)
{
	const int64_t *arguments = call->entry->arguments;
	pid_t pid = arguments[0];

	if (value_of(call) >= 0)
		fprintf(out, "fd%ld = ", value_of(call));
	if (arguments[2] & PERF_FLAG_PID_CGROUP && pid != -1)
		fputs("open_event(cgroup", out);
	else
		fprintf(out, "open_event(%s", pid > 0 ? "getpid()" : pid ? "-1" : "0");
	fprintf(out, ", %d, ", (int)arguments[1]);
	print_descriptor(out, call->event, call->entry->fd);
	print_number(out, ", ", arguments[2], false);
	fputc(')', out);
}

static void print_ioctl(FILE *out, const struct calls *calls, const struct call *call)
{
	const struct entry *entry = call->entry;
	const struct request *request = request_of(entry);
	enum argument argument = request ? request->argument : BY_VALUE;
	long value = entry->arguments[1];

	fputs("ioctl(", out);
	print_descriptor(out, call->event, entry->fd);
	if (request)
		fprintf(out, ", PERF_EVENT_IOC_%s, ", request->name);
	else
		fprintf(out, ", %#" PRIx64 ", ", entry->arguments[0]);
	if (argument == AN_EVENT)
		print_descriptor(out, open_of(calls, call, value), value);
	else if (argument == A_U64_OUT && value >= getpagesize())
		fputs("&(uint64_t){ 0 }", out);
	else if (!entry->size)
		fprintf(out, "%ldL", value);
	else if (argument == A_U64_IN)
		fprintf(out, "&(uint64_t){ %#" PRIx64 " }", *(const uint64_t *)entry->data);
	else if (argument == A_STRING)
		print_string(out, entry->data);
	else
		fputs("&attr", out);
	fputc(')', out);
}

static void print_mmap(FILE *out, const struct entry *entry)
{
	const int64_t *arguments = entry->arguments;

	if (!arguments[3])
		fprintf(out, "ring%d = ", entry->fd);
	if (!arguments[3] && !(arguments[0] % getpagesize()))
		fprintf(out, "mmap(NULL, ring_size(%" PRIu64 ")", arguments[0] / getpagesize() - 1);
	else
		fprintf(out, "mmap(NULL, %#" PRIx64, arguments[0]);
	fprintf(out, ", PROT_READ%s, %s, fd%d, %" PRId64 ")",
		arguments[1] & PROT_WRITE ? " | PROT_WRITE" : "",
		arguments[2] & MAP_SHARED ? "MAP_SHARED" : "MAP_PRIVATE", entry->fd, arguments[3]);
}

/* As an expression that is -1 if it fails. */
static void print_system_call(FILE *out, const struct calls *calls, const struct call *call)
{
	const struct entry *entry = call->entry;

	if (entry->kind == ENTRY_OPEN)
		print_open(out, call);
	else if (entry->kind == ENTRY_IOCTL)
		print_ioctl(out, calls, call);
	else if (entry->kind == ENTRY_MMAP)
		print_mmap(out, entry);
	else
		fprintf(out, "read(fd%d, malloc(%" PRId64 "), %" PRId64 ")", entry->fd,
			entry->arguments[0], entry->arguments[0]);
}

static bool reads_times_and_id(const struct call *open)
{
	return (attr_in(open->entry).attr.read_format & ~PERF_FORMAT_GROUP) == TIMES_AND_ID;
}

/* False unless it is a call that a helper makes, or one whose answer does not matter. */
static bool print_plain_step(FILE *out, const struct call *call)
{
	const struct entry *entry = call->entry;
	bool succeeded = value_of(call) >= 0;

	if (entry->kind == ENTRY_STATEMENT)
		fprintf(out, "\t%s\n", entry->data);
	else if (entry->kind == ENTRY_CLOSE)
		fprintf(out, "\tclose(fd%d);\n", entry->fd);
	else if (entry->kind == ENTRY_MUNMAP)
		fprintf(out, "\tmunmap(ring%d, ring_size(%" PRIu64 "));\n", entry->fd,
			entry->arguments[0] / getpagesize() - 1);
	else if (entry->kind == ENTRY_POLL)
		fprintf(out, "\tpoll_event(fd%d, %#" PRIx64 ");\n", entry->fd, entry->arguments[0]);
	else if (entry->kind == ENTRY_IOCTL && succeeded &&
		 (unsigned long)entry->arguments[0] == PERF_EVENT_IOC_ID)
		fprintf(out, "\tnote_id(fd%d);\n", entry->fd);
	else if (entry->kind == ENTRY_READ && succeeded && reads_times_and_id(call->event))
		fprintf(out, "\tread_event(fd%d);\n", entry->fd);
	else
		return false;
	return true;
}

static void print_step(FILE *out, const struct calls *calls, const struct call *call,
		       bool is_culprit)
{
	const struct entry *entry = call->entry;
	bool is_sure = value_of(call) >= 0 && !is_culprit;

	if (!is_culprit && print_plain_step(out, call))
		return;
	if (entry->kind == ENTRY_OPEN ||
	    (entry->kind == ENTRY_IOCTL && entry->size && request_of(entry)->argument == AN_ATTR))
		print_attr_code(out, calls, entry);
	fputs(is_sure ? "\tMUST(" : "\terror = errno_of(", out);
	print_system_call(out, calls, call);
	fputs(");\n", out);
}

static void print_variables(FILE *out, const struct slice *slice)
{
	bool is_event[MAX_FDS] = {}, is_ring[MAX_FDS] = {};

	for (const struct call *call = slice->start; call < slice->wrong; call++) {
		bool is_open = call->entry->kind == ENTRY_OPEN;
		long fd = is_open ? value_of(call) : call->entry->fd;

		if (!call->is_needed || fd < 0 || fd >= MAX_FDS)
			continue;
		is_event[fd] |= is_open;
		is_ring[fd] |= call->entry->kind == ENTRY_MMAP && !call->entry->arguments[3];
	}
	for (int fd = 0; fd < MAX_FDS; fd++)
		if (is_ring[fd])
			fprintf(out, "static struct perf_event_mmap_page *ring%d;\n", fd);
	fputs("static int ", out);
	for (int fd = 0; fd < MAX_FDS; fd++)
		if (is_event[fd])
			fprintf(out, "fd%d, ", fd);
	fputs("error;\n", out);
}

static void print_errno(FILE *out, int error)
{
	const char *name = errno_name(error);

	if (name[0] == 'E' && isupper((unsigned char)name[1]))
		fputs(name, out);
	else
		fprintf(out, "%d", error);
}

static void print_rule(FILE *out, const struct slice *slice)
{
	const struct entry *wrong = slice->wrong->entry;
	bool is_any_other = wrong->arguments[0] == ANY_OTHER_ANSWER;

	if (!slice->culprit)
		return (void)fputs(wrong->data, out);
	fputs(is_any_other ? "error != " : "error == ", out);
	print_errno(out, is_any_other ? slice->culprit->result->arguments[1] : wrong->arguments[0]);
}

static void print_main(FILE *out, const struct calls *calls, const struct slice *slice)
{
	print_variables(out, slice);
	fprintf(out, "\nint main(int argc, char **argv)\n{\n\tif (argc > 1)\n\t\treturn 0;\n"
		     "\tmove_to_cpu(%d);\n", (int)slice->start->entry->arguments[0]);
	for (const struct call *call = slice->start; call < slice->wrong; call++) {
		if (call->is_needed)
			print_step(out, calls, call, call == slice->culprit);
		if (call == slice->culprit)
			break;
	}
	fputs("\n\treturn verdict(", out);
	print_rule(out, slice);
	fputs(", \"", out);
	print_rule(out, slice);
	fprintf(out, "\", %s);\n}\n", slice->culprit ? "error" : "(error = -1)");
}

/* Wrapped, and with nothing that could end the comment. */
static void print_paragraph(FILE *out, const char *text)
{
	int column = COMMENT_WIDTH;

	for (; *text; text += *text == ' ') {
		int length = strcspn(text, " ");

		if (column + length >= COMMENT_WIDTH)
			column = fprintf(out, "\n *");
		column += fprintf(out, " ") + length;
		for (; length--; text++)
			fprintf(out, "%c%s", isprint((unsigned char)*text) ? *text : '?',
				strchr("*/", *text) && text[1] && strchr("*/", text[1]) ? " " : "");
	}
	fputs("\n *", out);
}

const char *print_reproducer(FILE *out, const struct calls *calls, const char *symptom)
{
	struct slice slice;
	const char *obstacle = slice_calls(calls, &slice);
	struct utsname system;
	char *text;
	size_t size;
	FILE *body;

	if (obstacle)
		return obstacle;
	uname(&system);
	fprintf(out, "// %s-License-Identifier: GPL-2.0\n/*", "SPDX");
	if (asprintf(&text, "perf_probe's case %s fails on %s, %s:", slice.start->entry->data,
		     system.release, system.machine) < 0)
		err(2, "asprintf");
	print_paragraph(out, text);
	free(text);
	print_paragraph(out, symptom);
	fputs("\n * Build it with cc. It exits with 1 if the kernel has the bug, with 0 if\n"
	      " * it does not, and with 2 if a step before the check fails.\n */\n", out);

	body = open_memstream(&text, &size);
	if (!body)
		err(2, "open_memstream");
	print_main(body, calls, &slice);
	fclose(body);
	print_helpers(out, text);
	fprintf(out, "\n%s", text);
	free(text);
	return NULL;
}
