/* SPDX-License-Identifier: GPL-2.0 */
/* The journal as a list, with each call joined to its result and to the event that it is on. */
#ifndef PERF_PROBE_CALLS_H
#define PERF_PROBE_CALLS_H

#include <stdio.h>

#include "lib/perf/attr.h"
#include "lib/sys/journal.h"

struct call {
	const struct entry *entry;
	const struct entry *result;	/* NULL if it has none, or never returned */
	struct call *event;		/* the open that gave entry->fd, or NULL */
	/* Of an open. */
	const struct call *close;
	bool is_needed;			/* by a reproducer */
};

struct calls {
	struct call *first, *end;
	struct entry *bytes;
};

struct calls calls_read(void);
void calls_free(struct calls *calls);
/* Negative if the call failed, or never returned. */
long value_of(const struct call *call);
/* The latest open before the call that gave this descriptor, or NULL. */
struct call *open_of(const struct calls *calls, const struct call *call, long fd);
/* The attr that an entry has as its data. */
struct event attr_in(const struct entry *entry);

enum argument { BY_VALUE, AN_EVENT, A_U64_IN, A_U64_OUT, A_STRING, AN_ATTR, OF_BPF };

struct request {
	unsigned long number;
	const char *name;
	enum argument argument;
};

/* NULL for an ioctl that perf does not have. */
const struct request *request_of(const struct entry *ioctl);
void print_number(FILE *out, const char *prefix, uint64_t value, bool is_decimal);
/* As a C string literal. */
void print_string(FILE *out, const char *text);

#endif
