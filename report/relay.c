// SPDX-License-Identifier: GPL-2.0
/* The shell can watch a pipe for silence only with more processes, which are slow in a guest. */
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#include "relay.h"

/* A second at a time, so that a run which Ctrl-Z has stopped loses only one. 0 is no limit. */
static bool falls_silent(int seconds)
{
	struct pollfd input = { .fd = STDIN_FILENO, .events = POLLIN };

	while (!poll(&input, 1, 1000))
		if (!--seconds)
			return true;
	return false;
}

static bool put(FILE *stream, const char *text, size_t size)
{
	return fwrite(text, 1, size, stream) == size && !fflush(stream);
}

enum relay_end relay(const char *path, int seconds, bool echo)
{
	FILE *file = fopen(path, "a");
	char text[BUFSIZ];

	if (!file)
		return RELAY_FILE_UNWRITTEN;
	for (;;) {
		ssize_t size;

		if (falls_silent(seconds))
			return RELAY_SILENT;
		size = read(STDIN_FILENO, text, sizeof(text));
		if (size <= 0)
			return RELAY_COMPLETE;
		if (!put(file, text, size))
			return RELAY_FILE_UNWRITTEN;
		if (echo && !put(stdout, text, size))
			return RELAY_OUTPUT_UNWRITTEN;
	}
}
