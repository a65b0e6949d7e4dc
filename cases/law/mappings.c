// SPDX-License-Identifier: GPL-2.0
/* MMAP2 records tell the same story as /proc/PID/maps. */
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/perf/ring.h"
#include "lib/sys/elf_file.h"
#include "lib/sys/overlay.h"
#include "lib/sys/traced_child.h"

#define MAX_RECORDS	64
#define NAME_SIZE	64

struct mapping {
	uint64_t start, end, offset;
	char permissions[5];
	char name[NAME_SIZE];	/* without its directory, which depends on who looks */
};

static struct mapping recorded[MAX_RECORDS];
static size_t nr_recorded;

static void set_name(struct mapping *mapping, const char *path)
{
	const char *slash = strrchr(path, '/');

	snprintf(mapping->name, NAME_SIZE, "%s", strcmp(path, "//anon") ? slash ?: path : "");
}

static struct event start_listening(pid_t task)
{
	struct event event = sideband_event(0);

	event.pid = task;
	event.attr.mmap = 1;
	event.attr.mmap2 = 1;
	event.attr.mmap_data = 1;
	depend_on("probe_mmap2_code");
	event_start(&event);
	return event;
}

static void take_records(struct event *event)
{
	struct record record;

	while (nr_recorded < MAX_RECORDS && next_record_of(event, PERF_RECORD_MMAP2, &record)) {
		const struct mmap2_body *body = record.body;
		struct mapping *mapping = &recorded[nr_recorded++];

		*mapping = (struct mapping){
			.start = body->map.addr,
			.end = body->map.addr + body->map.len,
			.offset = body->map.pgoff,
			.permissions = {
				body->prot & PROT_READ ? 'r' : '-',
				body->prot & PROT_WRITE ? 'w' : '-',
				body->prot & PROT_EXEC ? 'x' : '-',
				body->flags & MAP_SHARED ? 's' : 'p',
			},
		};
		set_name(mapping, record.name);
	}
}

static FILE *open_maps(pid_t task)
{
	char path[32] = "/proc/self/maps";
	FILE *maps;

	if (task && !proc_shows_own_pids())
		skip_untested("/proc is missing, or is that of another pid namespace");
	if (task)
		sprintf(path, "/proc/%d/maps", task);
	maps = fopen(path, "r");
	need_call(maps, "opening a task's maps");
	return maps;
}

static bool next_mapping(FILE *maps, struct mapping *mapping)
{
	char line[PATH_MAX + 128];
	int name = 0;

	if (!fgets(line, sizeof(line), maps))
		return false;
	line[strcspn(line, "\n")] = '\0';
	need_call(sscanf(line, "%" SCNx64 "-%" SCNx64 " %4s %" SCNx64 " %*s %*s %n",
			 &mapping->start, &mapping->end, mapping->permissions, &mapping->offset,
			 &name) == 4, "reading a task's maps");
	set_name(mapping, line + name);
	return true;
}

/* The newest record that covers the address must describe it as /proc does. */
static void expect_recorded(const struct mapping *listed, uint64_t address)
{
	const struct mapping *record = NULL;

	for (size_t i = 0; i < nr_recorded; i++)
		if (address >= recorded[i].start && address < recorded[i].end)
			record = &recorded[i];
	set_context("/proc has '%s' as %s", listed->name, listed->permissions);
	expect(record, "no MMAP2 record covers it");
	if (strcmp(record->name, listed->name) && listed->name[0] == '/')
		symptom_of("fix_overlay_path", "its record has '%s'", record->name);
	expect(!strcmp(record->name, listed->name) &&
	       !strcmp(record->permissions, listed->permissions), "its record has '%s' as %s",
	       record->name, record->permissions);
	if (listed->name[0] == '/')
		expect_equal("the offset in the file", listed->offset + address - listed->start,
			     record->offset + address - record->start);
}

/* An exec gives a record for each file that it maps, and for the vDSO. */
EFFECT_RULE(exec_is_recorded)
{
	pid_t child = start_traced_child(exec_self, NULL);
	struct event event = start_listening(child);
	struct mapping listed;
	FILE *maps;

	run_to_exec(child);
	take_records(&event);
	maps = open_maps(child);
	while (next_mapping(maps, &listed))
		if (listed.name[0] == '/' || !strcmp(listed.name, "[vdso]"))
			expect_recorded(&listed, listed.start);
	effect_observed();
}

static void expect_own_recorded(struct event *event, const void *page)
{
	FILE *maps = open_maps(0);
	struct mapping listed;

	nr_recorded = 0;
	take_records(event);
	while (next_mapping(maps, &listed))
		if ((uintptr_t)page >= listed.start && (uintptr_t)page < listed.end)
			expect_recorded(&listed, (uintptr_t)page);
	fclose(maps);
}

/* So do mmap() and mprotect(), for any kind of memory. */
RULE(calls_are_recorded)
{
	static const int kinds[] = {
		MAP_PRIVATE, MAP_SHARED, MAP_PRIVATE | MAP_ANONYMOUS, MAP_SHARED | MAP_ANONYMOUS,
	};
	int file = make_elf_file(NULL, 0), page = getpagesize();
	struct event event = start_listening(0);

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		bool is_file = !(kinds[i] & MAP_ANONYMOUS);
		char *memory = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, kinds[i],
				    is_file ? file : -1, is_file ? page : 0);

		need_call(memory != MAP_FAILED, "mmap");
		expect_own_recorded(&event, memory);
		need_call(!mprotect(memory + page, page, PROT_READ), "mprotect");
		expect_own_recorded(&event, memory + page);
	}
}

/* The heap and the stack have the names that /proc has for them. */
RULE(heap_and_stack_are_named)
{
	struct mapping listed, heap = {}, stack = {};
	struct event event = start_listening(0);
	const struct mapping *named[] = { &stack, &heap };
	FILE *maps = open_maps(0);
	int heaps = 0;

	while (next_mapping(maps, &listed)) {
		if (!strcmp(listed.name, "[stack]"))
			stack = listed;
		if (!strcmp(listed.name, "[heap]") && !heaps++)
			heap = listed;
	}
	/* Older kernels give the name only to a mapping that holds all of the heap. */
	for (int i = 0; i <= (heaps == 1); i++) {
		const char *name;

		ring_discard(&event);
		need_facility(!mprotect((void *)(uintptr_t)named[i]->start,
					named[i]->end - named[i]->start,
					PROT_READ | PROT_WRITE | PROT_EXEC), "mprotect");
		name = expect_record(&event, PERF_RECORD_MMAP2).name;
		expect(!strcmp(name, named[i]->name), "the record of %s has '%s'", named[i]->name,
		       name);
	}
}

/* Creates and maps a file in the working directory, and gives the name in its record. */
static const char *recorded_name(struct event *event, size_t length_of_name)
{
	char name[NAME_MAX + 1] = "";
	int fd = open(memset(name, 'f', length_of_name), O_RDWR | O_CREAT | O_CLOEXEC, 0600);

	need_facility(fd >= 0, "making a file");
	ring_discard(event);
	need_call(mmap(NULL, 1, PROT_READ, MAP_PRIVATE, fd, 0) != MAP_FAILED, "mmap");
	close(fd);
	return expect_record(event, PERF_RECORD_MMAP2).name;
}

/* A path of any length is recorded whole, or else said to be too long. */
RULE(long_path_is_recorded)
{
	/* The kernel keeps room to pad it. */
	const size_t longest = PATH_MAX - sizeof(uint64_t) - 1;
	struct event event = start_listening(0);
	char directory[NAME_MAX] = "";
	size_t depth = strlen("/tmp/");

	mount_own_tmp();
	need_call(!chdir("/tmp"), "chdir");
	for (memset(directory, 'd', NAME_MAX - 1); depth + NAME_MAX < longest; depth += NAME_MAX)
		need_facility(!mkdir(directory, 0700) && !chdir(directory), "mkdir");
	for (size_t length = depth + 1; length <= longest; length++)
		expect_equal("the length of the path", length,
			     strlen(recorded_name(&event, length - depth)));
	expect(!strcmp(recorded_name(&event, NAME_MAX), "//toolong"),
	       "a path beyond PATH_MAX is not recorded as //toolong");
}

TOPIC(NULL)
{
	add_case("law_witnesses", &long_path_is_recorded, "law_maps_long_path");
	add_case("law_witnesses", &heap_and_stack_are_named, "law_maps_names");
	add_case("law_witnesses", &exec_is_recorded, "law_maps_of_exec");
	add_case("law_witnesses", &calls_are_recorded, "law_maps_of_calls");
}
