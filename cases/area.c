// SPDX-License-Identifier: GPL-2.0
#include "cases/area.h"
#include "lib/explain/reproducer.h"
#include "lib/explain/trace.h"
#include "lib/harness/program.h"
#include "lib/harness/tap.h"
#include "lib/perf/first_open.h"
#include "lib/perf/hold.h"
#include "lib/pmu/core_pmu.h"
#include "lib/sys/other_users.h"

static void print_facts(void)
{
	char pmus[1280];

	pmu_summarise(pmus, sizeof(pmus));
	tap_fact("driver", "%s", core_driver_name());
	tap_fact("pmus", "%s", pmus);
}

static const char *prepare(void)
{
	note_inherited_events();
	hold_start();
	return why_nothing_opens();
}

static void trace(void (*print_line)(const char *line))
{
	struct calls calls = calls_read();

	print_trace(&calls, print_line);
	calls_free(&calls);
	journal_clear();
}

static const char *reproduce(const char *symptom)
{
	struct calls calls = calls_read();
	const char *obstacle = print_reproducer(stdout, &calls, symptom);

	calls_free(&calls);
	return obstacle;
}

int run_area(const char *area, int argc, char **argv)
{
	static const struct machine this_machine = {
		.driver = core_driver_name,
		.print_facts = print_facts,
		.prepare = prepare,
		.after_case = hold_take_over,
		.print_trace = trace,
		.print_reproducer = reproduce,
		.name_if_hybrid = name_if_hybrid,
	};

	return run_program(area, &this_machine, argc, argv);
}
