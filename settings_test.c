// SPDX-License-Identifier: GPL-2.0
/* What sysctls, sysfs settings and CPU hotplug do to events. Every case is disruptive. */
#include "cases/area.h"

int main(int argc, char **argv)
{
	return run_area("settings", argc, argv);
}
