// SPDX-License-Identifier: GPL-2.0
/* Breakpoints, tracepoints, kprobes and uprobes, and BPF programs on events. */
#include "cases/area.h"

int main(int argc, char **argv)
{
	return run_area("trace", argc, argv);
}
