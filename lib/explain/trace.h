/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PROBE_TRACE_H
#define PERF_PROBE_TRACE_H

#include "lib/explain/calls.h"

/* A line for each call and record. Of a long trace, only the two ends. */
void print_trace(const struct calls *calls, void (*print_line)(const char *line));

#endif
