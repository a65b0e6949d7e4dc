/* SPDX-License-Identifier: GPL-2.0 */
/* For run.sh: saves what a test program prints, and notices if it stops printing. */
#ifndef PERF_PROBE_RELAY_H
#define PERF_PROBE_RELAY_H

#include <stdbool.h>

/* As exit statuses, which run.sh knows. */
enum relay_end {
	RELAY_COMPLETE = 0,
	RELAY_FILE_UNWRITTEN = 10,
	RELAY_OUTPUT_UNWRITTEN = 11,
	RELAY_SILENT = 12,
};

/* Appends standard input to the file, until it ends or has been silent for so long. */
enum relay_end relay(const char *path, int seconds, bool echo);

#endif
