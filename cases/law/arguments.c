// SPDX-License-Identifier: GPL-2.0
/* A probe's arguments are the program's own data, in its samples and to its filters. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "lib/checks/arguments.h"
#include "lib/checks/smoke.h"
#include "lib/perf/ring.h"
#include "lib/pmu/probes.h"
#include "lib/pmu/uprobe.h"
#include "lib/sys/kernel.h"
#include "lib/sys/tracefs.h"

#define NAME	"probed"

/* Each number has its sign bit. It is written before a probe reads it, which takes no fault. */
static struct data {
	uint8_t bytes[5];
	uint16_t shorts[3];
	uint32_t words[2];
	uint64_t longs[2];
	const uint32_t *pointer;
	const char *strings[3];
	char text[24];
} data = {
	{ 0x9d, 2, 3, 4, 5 }, { 0x8d6b, 2, 3 }, { 0x8badf00d, 0x5eed1e55 },
	{ 0x8123456789abcdef, 2 }, &data.words[1], { data.text + 5, data.text, data.text + 9 }, "",
};

#define AT(member)	offsetof(struct data, member)

static const struct argument {
	enum { NUMBER, BYTES, STRING, STRINGS } kind;
	/* With the offset that follows it, and then the address of the data. */
	const char *text;
	int offset;
	size_t size;
	uint64_t value;		/* sign-extended if its type is */
} arguments[] = {
	{ NUMBER, "+u%d(\\%#lx):u8", AT(bytes), 1, 0x9d },
	{ STRING, "+u%d(\\%#lx):string", AT(text), 0, 0 },
	{ NUMBER, "+u%d(\\%#lx):s8", AT(bytes), 1, (int8_t)0x9d },
	{ NUMBER, "+u%d(\\%#lx):u16", AT(shorts), 2, 0x8d6b },
	{ NUMBER, "+u%d(\\%#lx):s16", AT(shorts), 2, (int16_t)0x8d6b },
	{ NUMBER, "+u%d(\\%#lx):x32", AT(words), 4, 0x8badf00d },
	{ NUMBER, "+u%d(\\%#lx):s32", AT(words), 4, (int32_t)0x8badf00d },
	{ NUMBER, "+u%d(\\%#lx):u64", AT(longs), 8, 0x8123456789abcdef },
	{ NUMBER, "+u%d(\\%#lx):s64", AT(longs), 8, 0x8123456789abcdef },
	{ STRING, "+%d(\\%#lx):ustring", AT(text), 0, 0 },
	{ NUMBER, "+u0(+u%d(\\%#lx)):u32", AT(pointer), 4, 0x5eed1e55 },
	{ NUMBER, "-u4(+u%d(\\%#lx)):u32", AT(pointer), 4, 0x8badf00d },
	{ NUMBER, "+u%d(\\%#lx):b3@2/8", AT(bytes), 1, 0x9d >> 2 & 7 },
	{ NUMBER, "+u%d(\\%#lx):b11@5/16", AT(shorts), 2, 0x8d6b >> 5 },
	{ NUMBER, "+u%d(\\%#lx):b13@0/32", AT(words), 4, 0x8badf00d & 0x1fff },
	{ NUMBER, "+u%d(\\%#lx):b40@12/64", AT(longs), 8, 0x3456789abc },
	{ BYTES, "+%d(\\%#lx):u8[5]", AT(bytes), sizeof(data.bytes), 0 },
	{ BYTES, "+%d(\\%#lx):s16[3]", AT(shorts), sizeof(data.shorts), 0 },
	{ BYTES, "+%d(\\%#lx):u32[2]", AT(words), sizeof(data.words), 0 },
	{ BYTES, "+%d(\\%#lx):x64[2]", AT(longs), sizeof(data.longs), 0 },
	{ STRINGS, "+u%d(\\%#lx):ustring[3]", AT(strings), 0, 0 },
	{ NUMBER, "\\%d:u16", 4660, 2, 4660 },
	{ NUMBER, "\\%d:s32", -77, 4, -77 },
	{ STRING, "$comm", -1, 0, 0 },
};

static const struct probe {
	const char *name;
	bool in_kernel;
	char type;
} probes[] = {
	{ "uprobe", false, 'p' }, { "uretprobe", false, 'r' },
	{ "kprobe", true, 'p' }, { "kretprobe", true, 'r' },
}, *probe;

static int triple(int number)
{
	return number * 3 + 8;
}

/* Gives what the probed function returns. */
static int hit_probe(void)
{
	int (*function)(int) = triple;

	/* The compiler can then neither inline the function nor call a clone. */
	asm("" : "+r"(function));
	return probe->in_kernel ? getpgid(0) : function(1234);
}

static char *spell(const struct argument *argument)
{
	static char text[64];

	snprintf(text, sizeof(text), argument->text, argument->offset, (unsigned long)&data);
	set_context("with the argument %s", text);
	return text;
}

static const char *name_of(const struct argument *argument)
{
	static char name[8];

	snprintf(name, sizeof(name), "a%d", (int)(argument - arguments));
	return name;
}

static const char *string_of(const struct argument *argument)
{
	return argument->offset < 0 ? NAME : data.text;
}

#define for_each_argument(each) \
	for (const struct argument *(each) = arguments; \
	     (each) < arguments + ARRAY_SIZE(arguments); (each)++)

/* No kernel takes +u for an array of numbers, and not each kprobe reads user memory without it. */
static bool suits_probe(const struct argument *argument)
{
	return argument->kind != BYTES || !probe->in_kernel;
}

static const char *define_probe(void)
{
	char text[2048] = KERNEL_SYSCALL("getpgid"), *end = text + strlen(text);
	int error;

	if (probe->in_kernel)
		kprobe_event(0);
	else
		end = text + sprintf(text, "/proc/self/exe:%#llx",
				     (unsigned long long)uprobe_at(triple, 0).attr.probe_offset);
	lean_on(probe->in_kernel ? BASIC_KPROBE : BASIC_UPROBE);
	/* The control has the newest of these forms, a constant. */
	define_trace_event(probe->type, "%s \\1", text);
	need_call(!try_trace_event('-', ""), "removing a trace event");
	for_each_argument(each)
		if (suits_probe(each))
			end += sprintf(end, " %s=%s", name_of(each), spell(each));
	sprintf(end, "%s", probe->type == 'r' ? " result=$retval:u32" : "");
	set_context("with every argument");
	error = try_trace_event(probe->type, text);
	expect(!error, "the probe is refused with %s", errno_name(error));
	return own_trace_event(probe->in_kernel ? "kprobes" : "uprobes");
}

static void expect_in_sample(const struct span *raw, const char *event, const struct argument *one)
{
	const char *name = name_of(one), *field;

	spell(one);
	switch (one->kind) {
	case NUMBER:
		expect_equal("its value", one->value & (UINT64_MAX >> (64 - 8 * one->size)),
			     raw_number(raw, event, name, one->size));
		break;
	case BYTES:
		expect(!memcmp(raw_field(raw, event, name, one->size), (char *)&data + one->offset,
			       one->size), "its elements are not the program's");
		break;
	case STRING:
		expect_raw_string(raw, raw_field(raw, event, name, 4), string_of(one));
		break;
	case STRINGS:
		field = raw_field(raw, event, name, 4 * ARRAY_SIZE(data.strings));
		for (size_t i = 0; i < ARRAY_SIZE(data.strings); i++)
			expect_raw_string(raw, field + 4 * i, data.strings[i]);
	}
}

static void expect_passes(const char *name, const char *filter, bool passes)
{
	struct event event = counting(tracepoint_event(name, 0));

	expect_equal("the errno of SET_FILTER", 0, open_with_filter(&event, filter));
	hit_probe();
	expect_equal("the hits that got through", passes, event_count(&event));
	event_close(&event);
}

static void expect_filters_agree(const char *event, const struct argument *one)
{
	bool is_signed = strstr(one->text, ":s"), is_negative = is_signed && one->value >> 63;
	const char *name = name_of(one);
	char value[32], filter[128];

	if (one->kind == STRING)
		sprintf(value, "\"%s\"", string_of(one));
	else
		sprintf(value, is_signed ? "%" PRId64 : "%" PRIu64, one->value);
	sprintf(filter, "%s == %s", name, value);
	expect_passes(event, filter, true);
	sprintf(filter, "%s != %s", name, value);
	expect_passes(event, filter, false);
	if (one->kind == STRING)
		return;
	sprintf(filter, "%s < %s || %s > %s", name, value, name, value);
	expect_passes(event, filter, false);
	sprintf(filter, "%s <= %s && %s >= %s && %s %s 0", name, value, name, value, name,
		is_negative ? "<" : ">");
	expect_passes(event, filter, true);
	sprintf(filter, "%s & 4", name);
	expect_passes(event, filter, one->value & 4);
}

static void check_probe(void *unused __maybe_unused)
{
	const char *name = define_probe();
	struct event event = tracepoint_event(name, PERF_SAMPLE_RAW);
	struct span raw;
	int result;

	snprintf(data.text, sizeof(data.text), "some text of the data");
	rename_self(NAME);
	event_start(&event);
	result = hit_probe();
	raw = expect_record(&event, PERF_RECORD_SAMPLE).sample.raw;
	if (probe->type == 'r')
		expect_equal("$retval", result, raw_number(&raw, name, "result", 4));
	for_each_argument(each)
		if (suits_probe(each))
			expect_in_sample(&raw, name, each);
	for_each_argument(each)
		if (each->kind == NUMBER || each->kind == STRING)
			expect_filters_agree(name, each);
}

/* Each way to fetch an argument, and each type, gives what the program has there. */
RULE(arguments_are_the_data)
{
	probe = variant->row;
	if (kernel_word_size() != sizeof(char *))
		skip_untested("the kernel's pointers are larger than this program's");
	if (!probe->in_kernel && probe->type == 'r')
		depend_on("trace_uprobe_return");
	run_with_own_trace_event(check_probe);
}

/* A kprobe's $argN are those that its function was called with. */
RULE(arguments_are_those_of_the_call)
{
	run_with_own_trace_event(expect_arguments_of_write);
}

TOPIC(NULL)
{
	cases_change_machine();
	add_row_cases("law_witnesses", &arguments_are_the_data, probes, "law_arguments");
	add_case("law_witnesses", &arguments_are_those_of_the_call, "law_arguments_of_call");
}
