/* SPDX-License-Identifier: GPL-2.0 */
/* What a probe that is defined in tracefs puts in its samples. See lib/sys/tracefs.h. */
#ifndef PERF_PROBE_ARGUMENTS_H
#define PERF_PROBE_ARGUMENTS_H

#include "lib/perf/event.h"
#include "lib/sys/task.h"

/* The named field of a sample, where the event's format file says that it is. */
const void *raw_field(const struct span *raw, const char *event, const char *name, size_t size);
/* The same for a number of 1, 2, 4 or 8 bytes, which it does not sign-extend. */
uint64_t raw_number(const struct span *raw, const char *event, const char *name, size_t size);
/* For a field, or an element of one, that gives a string's place. */
void expect_raw_string(const struct span *raw, const void *field, const char *wanted);

/* A kprobe's $argN are those that its function was called with. */
work_t expect_arguments_of_write;

#endif
