// SPDX-License-Identifier: GPL-2.0
/* The branch records of core PMUs, and their filters. */
#include "cases/area.h"

int main(int argc, char **argv)
{
	return run_area("branch", argc, argv);
}
