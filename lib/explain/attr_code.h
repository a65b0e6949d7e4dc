/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PROBE_ATTR_CODE_H
#define PERF_PROBE_ATTR_CODE_H

#include "lib/explain/calls.h"

/* The statements of a reproducer that set its attr to the entry's. */
void print_attr_code(FILE *out, const struct calls *calls, const struct entry *entry);

#endif
