/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERF_PROBE_REPRODUCER_H
#define PERF_PROBE_REPRODUCER_H

#include "lib/explain/calls.h"

/* Prints a C program that fails as the first case among the calls did, or says why it cannot. */
const char *print_reproducer(FILE *out, const struct calls *calls, const char *symptom);

#endif
