// SPDX-License-Identifier: GPL-2.0
/* The records that tell a profiler of BPF programs and of their code. */
#include <string.h>
#include <unistd.h>

#include "lib/checks/listeners.h"
#include "lib/perf/bpf.h"
#include "lib/perf/ring.h"

#define KSYMBOL_OF_BPF		1
#define KSYMBOL_UNREGISTER	1

static void load_and_unload(void *info)
{
	/* No other program has its tag. */
	int program = bpf_load_returning(getpid());

	*(struct bpf_prog_info *)info = bpf_program_info(program);
	close(program);
}

/* BPF_EVENT names a program at its loading, and comes again at its unloading. */
EFFECT_RULE(programs_are_reported)
{
	struct event event = open_listener(ATTR_BPF_EVENT, "bpf_event", &listeners[0]);
	struct event bystander = start_bystander();
	struct bpf_prog_info info;
	struct recording recording = record_work(&event, load_and_unload, &info);

	for (int type = PROGRAM_LOADED; type <= PROGRAM_UNLOADED; type++) {
		struct record record = expect_record_of_program(&event, info.tag);
		const struct bpf_event_body *body = record.body;

		expect_equal("what happened to the program", type, body->type);
		expect(!memcmp(body->tag, info.tag, sizeof(info.tag)), "the tag is another");
		if (type == PROGRAM_LOADED)
			expect_equal("the program's id", info.id, body->id);
		expect_sample_id(&recording, &record);
	}
	expect_no_record(&bystander, PERF_RECORD_BPF_EVENT);
	effect_observed();
}

/* Steps over the end of any other code, which an RCU callback can announce in any task. */
static bool next_symbol(struct event *event, uint64_t own_address, struct record *record)
{
	while (next_record_of(event, PERF_RECORD_KSYMBOL, record)) {
		const struct ksymbol_body *body = record->body;

		if (body->flags != KSYMBOL_UNREGISTER || body->addr == own_address)
			return true;
	}
	return false;
}

/* KSYMBOL gives the place of a program's code, and takes the same place back. */
EFFECT_RULE(code_is_reported)
{
	struct event event = open_listener(ATTR_KSYMBOL, "ksymbol", &listeners[0]);
	struct event bystander = start_bystander();
	struct bpf_prog_info info;
	struct recording recording = record_work(&event, load_and_unload, &info);
	uint64_t address = 0;

	for (int flags = 0; flags <= KSYMBOL_UNREGISTER; flags++) {
		const struct ksymbol_body *body;
		struct record record;

		expect(next_symbol(&event, address, &record), "no KSYMBOL record %s the code",
		       flags ? "takes back" : "announces");
		body = record.body;
		expect_equal("the symbol's type", KSYMBOL_OF_BPF, body->type);
		expect_equal("its flags", flags, body->flags);
		address = body->addr;
		expect(address, "its address is 0");
		if (info.jited_prog_len)
			expect_equal("its length", info.jited_prog_len, body->len);
		expect(!record.name[0] || !strncmp(record.name, "bpf_prog_", 9), "its name is '%s'",
		       record.name);
		expect_sample_id(&recording, &record);
	}
	expect_no_record(&bystander, PERF_RECORD_KSYMBOL);
	effect_observed();
}

/* A CPU's event gets each of the two, though it asks for nothing else. */
RULE(cpu_is_told_of_programs)
{
	static const enum attr_flag flags[] = { ATTR_BPF_EVENT, ATTR_KSYMBOL };
	static const uint32_t types[] = { PERF_RECORD_BPF_EVENT, PERF_RECORD_KSYMBOL };
	struct bpf_prog_info info;

	need_flag(ATTR_BPF_EVENT, "bpf_event");
	depend_on("trace_bpf_event");
	depend_on("trace_ksymbol");
	for (size_t i = 0; i < ARRAY_SIZE(flags); i++) {
		struct event event = cpu_wide(sideband_event(0));

		event_set_flag(&event, flags[i]);
		event_start(&event);
		load_and_unload(&info);
		expect_record(&event, types[i]);
	}
}

/* Each function of a program has a symbol of its own. */
RULE(functions_are_reported)
{
	const struct bpf_insn code[] = {
		INSN(BPF_JMP | BPF_CALL, 0, BPF_PSEUDO_CALL, 0, 2), RETURN(1), RETURN(0),
	};
	struct event event = open_listener(ATTR_KSYMBOL, "ksymbol", &listeners[0]);
	uint64_t address, last = 0;
	int program, symbols = 0;
	struct record record;

	depend_on("trace_ksymbol");
	event_enable(&event);
	program = bpf_load(BPF_PROG_TYPE_PERF_EVENT, code, ARRAY_SIZE(code));
	event_disable(&event);
	if (bpf_program_info(program).nr_jited_ksyms < 2)
		skip_untested("the kernel has not compiled the functions one by one");
	for (; next_symbol(&event, 0, &record); symbols++, last = address) {
		address = ((const struct ksymbol_body *)record.body)->addr;
		expect(address && address != last, "a function has no address of its own");
	}
	expect_equal("the symbols of two functions", 2, symbols);
}

TOPIC(NULL)
{
	add_case("bpf_event", &programs_are_reported, "trace_bpf_event");
	add_case("ksymbol", &code_is_reported, "trace_ksymbol");
	add_case("bpf_event", &cpu_is_told_of_programs, "trace_bpf_event_cpu_wide");
	add_case("ksymbol", &functions_are_reported, "trace_ksymbol_functions");
}
