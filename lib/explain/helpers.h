/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PROBE_HELPERS_H
#define PERF_PROBE_HELPERS_H

#include <stdio.h>

/* In helpers.inc, each starts with a comment "NAME: ...", and uses only those before it. */
extern const char helpers_text[];

/* What goes before a reproducer's main(): the includes, and the helpers that this text uses. */
void print_helpers(FILE *out, const char *text);

#endif
