// SPDX-License-Identifier: GPL-2.0
/* AUX areas, their records and address filters, on the test module's tracer. */
#include "cases/area.h"

int main(int argc, char **argv)
{
	return run_area("aux", argc, argv);
}
