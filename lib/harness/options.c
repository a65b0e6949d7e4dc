// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/catalog/compiler.h"
#include "lib/catalog/require.h"
#include "lib/harness/known.h"
#include "lib/harness/options.h"

struct options options = { .after = -1 };

static void __noreturn show_help(FILE *stream, int status)
{
	fprintf(stream,
		"usage: %s [--only GLOB] [--list] [--require ITEM,...] [--known FILE] [--disruptive]\n"
		"       [--trace] [--label TEXT]\n"
		"See ./run.sh --help.\n", program_invocation_short_name);
	exit(status);
}

static void apply(const char *name, const char *value)
{
	size_t used = strlen(options.applied);

	/* An unset shell variable must not make a run green. */
	if (!*value)
		errx(EXIT_USAGE, "--%s has an empty value", name);
	snprintf(options.applied + used, sizeof(options.applied) - used, "%s--%s %s",
		 used ? " " : "", name, value);
	if (!strcmp(name, "only"))
		options.globs[options.nr_globs++] = value;
	else if (!strcmp(name, "require"))
		require_add(value);
	else
		known_load(value);
}

static void apply_variable(const char *name, const char *variable)
{
	const char *value = getenv(variable);

	if (value && *value)
		apply(name, value);
}

static void apply_disruptive_variable(void)
{
	const char *value = getenv("PERF_PROBE_DISRUPTIVE") ?: "";

	if (!strcmp(value, "1"))
		options.disruption = DISRUPT_ALWAYS;
	else if (!strcmp(value, "claimed"))
		options.disruption = options.disruption ?: DISRUPT_IF_CLAIMED;
	else if (*value && strcmp(value, "0"))
		errx(EXIT_USAGE, "PERF_PROBE_DISRUPTIVE is '%s'; it takes 0, 1 or claimed", value);
}

void parse_options(int argc, char **argv)
{
	static const struct option known_options[] = {
		{ "only", required_argument, NULL, 'a' },
		{ "require", required_argument, NULL, 'a' },
		{ "known", required_argument, NULL, 'a' },
		{ "list", no_argument, NULL, 'l' },
		{ "disruptive", no_argument, NULL, 'd' },
		{ "label", required_argument, NULL, 'b' },
		{ "trace", no_argument, NULL, 't' },
		{ "help", no_argument, NULL, 'h' },
		{ "after", required_argument, NULL, 'n' },	/* for run.sh */
		{ "reproduce", required_argument, NULL, 'r' },	/* likewise */
		{ "exit", no_argument, NULL, 'x' },		/* for cases that need an exec */
		{}
	};
	int option, index;

	options.globs = calloc(argc, sizeof(*options.globs));
	if (!options.globs)
		err(1, "calloc");
	while ((option = getopt_long(argc, argv, "h", known_options, &index)) != -1) {
		switch (option) {
		case 'a':
			apply(known_options[index].name, optarg);
			break;
		case 'l':
			options.list = true;
			break;
		case 'd':
			options.disruption = DISRUPT_ALWAYS;
			break;
		case 'b':
			if (!*optarg)
				errx(EXIT_USAGE, "--label has an empty value");
			options.label = optarg;
			break;
		case 't':
			options.trace = true;
			break;
		case 'r':
			options.reproduce = optarg;
			break;
		case 'n':
			options.after = atoi(optarg);
			break;
		case 'x':
			exit(0);
		case 'h':
			show_help(stdout, 0);
		default:
			show_help(stderr, EXIT_USAGE);
		}
	}
	if (optind < argc)
		errx(EXIT_USAGE, "unexpected argument '%s'", argv[optind]);
	apply_variable("require", "PERF_PROBE_REQUIRE");
	apply_variable("known", "PERF_PROBE_KNOWN");
	apply_disruptive_variable();
	options.label = options.label ?: getenv("PERF_PROBE_LABEL");
}
