// SPDX-License-Identifier: GPL-2.0
/* Runs a command to which the kernel states a release of 2.6, which claims no fix. */
#include <sys/personality.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	return argc < 2 || personality(UNAME26) < 0 || execvp(argv[1], argv + 1);
}
