// SPDX-License-Identifier: GPL-2.0
/*
 * The suite's one binary. As AREA_test it runs the cases of that area, for the kselftest
 * runner. A command as its first argument makes it what run.sh hands over to.
 */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "lib/explain/reproducer.h"
#include "lib/explain/trace.h"
#include "lib/harness/program.h"
#include "lib/harness/tap.h"
#include "lib/perf/first_open.h"
#include "lib/perf/hold.h"
#include "lib/pmu/core_pmu.h"
#include "lib/pmu/hardware.h"
#include "lib/sys/other_users.h"
#include "report/entry.h"

static void print_facts(void)
{
	char pmus[1280];

	pmu_summarise(pmus, sizeof(pmus));
	tap_fact("driver", "%s", core_driver_name());
	tap_fact("pmus", "%s", pmus);
	print_hardware_facts();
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

const struct hooks hooks = {
	.driver = core_driver_name,
	.print_facts = print_facts,
	.prepare = prepare,
	.after_case = hold_take_over,
	.after_area = hold_release,
	.print_trace = trace,
	.print_reproducer = reproduce,
	.name_if_hybrid = name_if_hybrid,
};

static const struct command {
	const char *name;
	int (*main)(int argc, char **argv);
} commands[] = {
	{ "run", run_all_areas },
	{ "reproduce", reproduce_case },
	{ "report", read_logs },
	{ "compare", read_logs },
	{ "summary", read_logs },
	{ "describe", describe_catalog },
};

int main(int argc, char **argv)
{
	/* For the cases that need an exec. */
	if (argc == 2 && !strcmp(argv[1], "--exit"))
		return 0;
	if (argc == 2 && !strcmp(argv[1], "--exec-again"))
		return execl(argv[0], argv[0], "--exit", NULL);
	for (size_t i = 0; argc > 1 && i < ARRAY_SIZE(commands); i++)
		if (!strcmp(argv[1], commands[i].name))
			return commands[i].main(argc - 1, argv + 1);
	return run_program(program_invocation_short_name, argc, argv);
}
