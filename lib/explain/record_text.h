/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PROBE_RECORD_TEXT_H
#define PERF_PROBE_RECORD_TEXT_H

#include <stdio.h>

#include "lib/perf/record.h"

/* Each field that the record has, as " name=value". */
void print_record(FILE *out, const struct record *record, const struct perf_event_attr *attr);

#endif
