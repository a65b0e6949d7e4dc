// SPDX-License-Identifier: GPL-2.0
/* The address filters that IOC_SET_FILTER gives a tracer. */
#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/pmu/test_pmu.h"
#include "lib/sys/elf_file.h"
#include "lib/sys/textfile.h"
#include "lib/sys/traced_child.h"

/* As enum perf_addr_filter_action_t has them. */
enum action { STOP, START, FILTER };

static struct event start_filtered(enum probe_tracer_config config, pid_t task, const char *filter)
{
	struct event event = tracer_event(config);

	event.pid = task;
	/* The core looks at a new mapping only while some event asks for MMAP records. */
	event.attr.mmap = 1;
	event_open(&event);
	event_enable(&event);
	set_context("with the filter '%s'", filter);
	expect_ioctl(&event, SET_FILTER, filter, 0);
	return event;
}

static uint64_t driver_gets(enum probe_tracer_config config, const char *filter)
{
	struct event event = start_filtered(config, 0, filter);

	return event_count(&event);
}

/* A filter on the kernel reaches the driver with its action, address and size. */
EFFECT_RULE(kernel_filter_reaches_driver)
{
	long long capacity = 0;

	read_number(&capacity, "%s/nr_addr_filters", test_pmu(PROBE_TRACER)->path);
	expect_equal("nr_addr_filters", 1, capacity);
	expect_equal("the start", 0x7000,
		     driver_gets(PROBE_READS_FILTER_START, "filter 0x7000/48"));
	expect_equal("the size", 48, driver_gets(PROBE_READS_FILTER_SIZE, "filter 0x7000/48"));
	expect_equal("the action", FILTER, driver_gets(PROBE_READS_FILTER_ACTION, "filter 1/1"));
	expect_equal("the action", START, driver_gets(PROBE_READS_FILTER_ACTION, "start 0x7000"));
	expect_equal("the action", STOP, driver_gets(PROBE_READS_FILTER_ACTION, "stop 0x7000"));
	expect_equal("the start, among blanks", 0x7000,
		     driver_gets(PROBE_READS_FILTER_START, " stop  0x7000\n"));
	effect_observed();
}

static char *filter_on_new_file(int *fd)
{
	static char filter[64];

	*fd = make_elf_file(NULL, 0);
	sprintf(filter, "filter %d/16@/proc/self/fd/%d", getpagesize() + 8, *fd);
	return filter;
}

/* The file's second page alone, so that an offset in the file is none in the mapping. */
static uintptr_t map_filtered_page(int fd)
{
	char *code = mmap(NULL, 1, PROT_READ | PROT_EXEC, MAP_PRIVATE, fd, getpagesize());

	need_facility(code != MAP_FAILED, "mmap");
	return (uintptr_t)code + 8;
}

/* A filter on a file follows it to wherever the task maps it. */
RULE(file_filter_follows_mapping)
{
	int fd;
	struct event event = start_filtered(PROBE_READS_FILTER_START, 0, filter_on_new_file(&fd));
	uintptr_t address;

	expect_equal("the start before the file is mapped", 0, event_count(&event));
	address = map_filtered_page(fd);
	expect_equal("the start", address, event_count(&event));
	need_call(mmap(NULL, 1, PROT_READ, MAP_PRIVATE, fd, getpagesize()) != MAP_FAILED, "mmap");
	expect_equal("the start once it is mapped as data too", address, event_count(&event));
}

/* The driver gets the part of the range that is mapped, whichever of the two came first. */
RULE(file_filter_is_cut_to_mapping)
{
	const int page = getpagesize();
	/* Each is relative to the mapped page. */
	const struct {
		int start, size, wanted_start, wanted_size;
	} rows[] = {
		{ -8, 24, 0, 16 }, { page - 8, 24, page - 8, 8 }, { -8, 3 * page, 0, page },
		{ -32, 16, 0, 0 }, { page + 8, 16, 0, 0 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		int fd = make_elf_file(NULL, 0);
		struct event early;
		char filter[64];
		uintptr_t base;

		sprintf(filter, "filter %d/%d@/proc/self/fd/%d", page + rows[i].start, rows[i].size,
			fd);
		early = start_filtered(PROBE_READS_FILTER_SIZE, 0, filter);
		base = map_filtered_page(fd) - 8;
		expect_equal("the size", rows[i].wanted_size, event_count(&early));
		expect_equal("the start", rows[i].wanted_size ? base + rows[i].wanted_start : 0,
			     driver_gets(PROBE_READS_FILTER_START, filter));
	}
}

/* A new filter leaves nothing of the old one's range, and a refused one leaves all of it. */
RULE(filter_can_be_replaced)
{
	for (int reads = PROBE_READS_FILTER_START; reads <= PROBE_READS_FILTER_SIZE; reads++) {
		struct event event = start_filtered(reads, 0, "filter 48/48");
		char filter[64];

		expect_ioctl(&event, SET_FILTER, "start 1,stop 2", EOPNOTSUPP);
		expect_equal("the range after a refusal", 48, event_count(&event));
		sprintf(filter, "start 8@/proc/self/fd/%d", make_elf_file(NULL, 0));
		expect_ioctl(&event, SET_FILTER, filter, 0);
		expect_equal("the range in a file that is not mapped", 0, event_count(&event));
	}
}

/* A child's copy of the event has its parent's filter, which no mapping of a file changes. */
RULE(kernel_filter_is_inherited)
{
	struct event event = inherited(tracer_event(PROBE_READS_FILTER_START));

	event.attr.mmap = 1;
	event_open(&event);
	event_enable(&event);
	expect_ioctl(&event, SET_FILTER, "filter 0x1008/48", 0);
	map_filtered_page(make_elf_file(NULL, 0));
	forbid_context_swap();
	run_in_child(do_nothing, NULL);
	if (event_count(&event) == 0x1008)
		symptom_of("fix_inherited_filter", "the child's filter starts at 0");
	expect_equal("the sum of the two starts", 2 * 0x1008, event_count(&event));
}

/* A filter on a file finds a mapping that was there first, and forgets it at an exec. */
RULE(file_filter_ends_at_exec)
{
	int fd;
	const char *filter = filter_on_new_file(&fd);
	uintptr_t address = map_filtered_page(fd);
	pid_t child = start_traced_child(exec_self, NULL);
	struct event event = start_filtered(PROBE_READS_FILTER_START, child, filter);
	struct event size = start_filtered(PROBE_READS_FILTER_SIZE, child, filter);

	expect_equal("the start", address, driver_gets(PROBE_READS_FILTER_START, filter));
	run_to_exec(child);
	expect_equal("the start after an exec", 0, event_count(&event));
	expect_equal("the size after it", 0, event_count(&size));
}

/* A filter that is incomplete, or names no plain file, is refused. */
RULE(bad_filter_is_refused)
{
	static const struct {
		const char *filter;
		int error;
	} rows[] = {
		{ "filter 0x7000", EINVAL }, { "filter", EINVAL }, { "0x7000/48", EINVAL },
		{ "start stop 0x7000", EINVAL }, { "trace 0x7000/48", EINVAL },
		{ "filter 1/1@/", EINVAL }, { "filter 1/1@/no/such/file", ENOENT },
		{ "start 1,stop 2", EOPNOTSUPP },
		{ "start 0x10000000000000000", ERANGE }, { "start 1/0x10000000000000000", ERANGE },
	};
	struct event event = start_filtered(PROBE_IDLES, 0, "stop 0x7000");

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		set_context("with the filter '%s'", rows[i].filter);
		expect_ioctl(&event, SET_FILTER, rows[i].filter, rows[i].error);
	}
	set_context("with a file's filter on a whole CPU");
	event = cpu_wide(tracer_event(PROBE_IDLES));
	event_open(&event);
	expect_ioctl(&event, SET_FILTER, "filter 1/1@/proc/self/exe", EOPNOTSUPP);
}

TOPIC(&test_module)
{
	add_case("address_filter", &kernel_filter_reaches_driver, "aux_filter_kernel");
	add_case("address_filter", &file_filter_follows_mapping, "aux_filter_file");
	add_case("address_filter", &file_filter_is_cut_to_mapping, "aux_filter_cut");
	add_case("address_filter", &filter_can_be_replaced, "aux_filter_replaced");
	add_case("address_filter", &kernel_filter_is_inherited, "aux_filter_inherited");
	add_case("address_filter", &file_filter_ends_at_exec, "aux_filter_exec");
	add_case("address_filter", &bad_filter_is_refused, "aux_filter_refused");
}
