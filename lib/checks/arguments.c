// SPDX-License-Identifier: GPL-2.0
#include <endian.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "lib/checks/arguments.h"
#include "lib/perf/basics.h"
#include "lib/perf/ring.h"
#include "lib/pmu/probes.h"
#include "lib/sys/arch.h"
#include "lib/sys/kernel.h"
#include "lib/sys/textfile.h"
#include "lib/sys/tracefs.h"

/* A field's line starts as "field:TYPE NAME;" or "field:TYPE NAME[];". */
static size_t offset_of_field(const char *event, const char *name)
{
	static char format[16384];
	char word[32];
	size_t offset;

	need_facility(!read_text(format, sizeof(format), "/sys/kernel/tracing/events/%s/format",
				 event), "reading an event's format");
	snprintf(word, sizeof(word), " %s", name);
	for (const char *at = format; (at = strstr(at, word)); at++)
		if (strchr(";[", at[strlen(word)]) &&
		    sscanf(at, "%*[^;]; offset:%zu", &offset) == 1)
			return offset;
	fail("the format of %s has no field %s", event, name);
}

const void *raw_field(const struct span *raw, const char *event, const char *name, size_t size)
{
	size_t offset = offset_of_field(event, name);

	expect(offset + size <= raw->count, "the field %s ends outside its sample", name);
	return (const char *)raw->data + offset;
}

uint64_t raw_number(const struct span *raw, const char *event, const char *name, size_t size)
{
	size_t padding = htole16(1) == 1 ? 0 : sizeof(uint64_t) - size;
	uint64_t number = 0;

	memcpy((char *)&number + padding, raw_field(raw, event, name, size), size);
	return number;
}

/* The field has the string's length and its offset in the sample, 16 bits each. */
void expect_raw_string(const struct span *raw, const void *field, const char *wanted)
{
	uint32_t word, length, offset;

	memcpy(&word, field, sizeof(word));
	length = word >> 16;
	offset = word & 0xffff;
	expect_equal("the length of a string", strlen(wanted) + 1, length);
	expect(offset + length <= raw->count, "a string ends outside its sample");
	expect(!memcmp((const char *)raw->data + offset, wanted, length),
	       "the string is not \"%s\"", wanted);
}

void expect_arguments_of_write(void *unused __maybe_unused)
{
	static const char text[] = "a few bytes";
	int sink = open("/dev/null", O_WRONLY);
	struct record record;
	struct event event;
	const char *name;
	uint64_t buffer;

	need_facility(sink >= 0, "opening /dev/null");
	kprobe_event(0);
	lean_on(BASIC_KPROBE);
	define_trace_event('p', "vfs_write buffer=$arg2:u32 count=$arg3:u32");
	name = own_trace_event("kprobes");
	event = tracepoint_event(name, PERF_SAMPLE_RAW);
	event_start(&event);
	ring_discard(&event);
	need_call(write(sink, text, sizeof(text)) == sizeof(text), "write");
	if (!next_record_of(&event, PERF_RECORD_SAMPLE, &record))
		skip_untested("write() does not call vfs_write(), which may be inlined");
	buffer = raw_number(&record.sample.raw, name, "buffer", 4);
	if (buffer == sizeof(text) && ARCH_IS_X86 && kernel_word_size() == 4)
		symptom_of("fix_kprobe_argument_order", "$arg2 is the third argument");
	expect_equal("$arg2", (uint32_t)(uintptr_t)text, buffer);
	expect_equal("$arg3", sizeof(text), raw_number(&record.sample.raw, name, "count", 4));
}
