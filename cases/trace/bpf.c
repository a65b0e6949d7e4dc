// SPDX-License-Identifier: GPL-2.0
/* BPF programs on events, and events that programs read and write to. */
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "lib/checks/smoke.h"
#include "lib/perf/bpf.h"
#include "lib/perf/hold.h"
#include "lib/perf/ring.h"
#include "lib/sys/cpus.h"
#include "lib/sys/work.h"

#define VALUE_SIZE	((int)sizeof(struct bpf_perf_event_value))
#define MARK		0x600d
#define NR_HITS		3

enum { OUTPUT, COUNTER, NR_INDEXES };

/* An overflow gives a sample only if the event's program returns 1. It counts either way. */
EFFECT_RULE(program_decides_on_samples)
{
	for (int verdict = 0; verdict <= 1; verdict++) {
		struct event event = fault_event(0);
		int program = bpf_load_returning(verdict);

		event_open_ring(&event);
		expect_ioctl(&event, SET_BPF, event.fd, EINVAL);
		expect_ioctl(&event, SET_BPF, program, 0);
		expect_ioctl(&event, SET_BPF, program, EEXIST);
		event_enable(&event);
		set_context("with a program that returns %d", verdict);
		expect_equal("whether a fault gave a sample", verdict, fault_gives_record(&event));
		expect(event_count(&event), "the event does not count");
	}
	effect_observed();
}

/* A child's copy of the event runs its parent's program. */
RULE(program_is_inherited)
{
	depend_on("trace_bpf_overflow");
	forbid_context_swap();
	for (int verdict = 0; verdict <= 1; verdict++) {
		struct event event = inherited(fault_event(PERF_SAMPLE_TID));
		bool is_sampled = false;
		struct record record;
		uint32_t child;

		event_open_ring(&event);
		expect_ioctl(&event, SET_BPF, bpf_load_returning(verdict), 0);
		event_enable(&event);
		child = run_in_child(touch_once, NULL);
		event_disable(&event);
		while (next_record_of(&event, PERF_RECORD_SAMPLE, &record))
			is_sampled |= record.sample.tid == child;
		set_context("with a program that returns %d", verdict);
		expect_equal("whether the child's fault gave a sample", verdict, is_sampled);
	}
}

/* A link attaches the program for as long as it is open. */
EFFECT_RULE(link_attaches_program)
{
	struct event event = fault_event(0);
	int program = bpf_load_returning(0), link, error;

	depend_on("trace_bpf_overflow");
	event_start(&event);
	error = bpf_link_event(program, event.fd, &link);
	if (error == EINVAL) {
		expect_ioctl(&event, SET_BPF, program, 0);
		skip_absent("a link is refused with EINVAL, and SET_BPF takes the same program");
	}
	skip_if_policy_forbids(error);
	expect(!error, "BPF_LINK_CREATE: wanted success, got %s", errno_name(error));
	expect(!fault_gives_record(&event), "the linked program returns 0, and a sample came");
	close(link);
	expect(fault_gives_record(&event), "the link is closed, and still no sample comes");
	effect_observed();
}

/* A tracepoint runs its program at each hit, and takes no program of another type. */
EFFECT_RULE(tracepoint_runs_program)
{
	struct event event = counting(rename_event(0));
	int map, program = bpf_load_run_counter(BPF_PROG_TYPE_TRACEPOINT, 0, &map);

	event_open(&event);
	expect_ioctl(&event, SET_BPF, bpf_load_returning(1), EINVAL);
	expect_ioctl(&event, SET_BPF, program, 0);
	for (int i = 0; i < NR_HITS; i++)
		rename_self("renamed");
	expect_equal("the event's count", NR_HITS, event_count(&event));
	expect(bpf_first_word(map) >= NR_HITS, "the program ran for fewer than %d hits", NR_HITS);
	effect_observed();
}

/* A hit for which the program returns 0 is no hit. No program may read past the hit's record. */
RULE(tracepoint_obeys_program)
{
	const struct bpf_insn drops_own_hits[] = {
		CALL(get_current_pid_tgid),
		INSN(BPF_ALU | BPF_MOV | BPF_X, BPF_REG_0, BPF_REG_0, 0, 0),
		INSN(BPF_JMP | BPF_JNE | BPF_K, BPF_REG_0, 0, 2, this_tid()),
		RETURN(0), RETURN(1),
	};
	const struct bpf_insn reads_too_far[] = {
		INSN(BPF_LDX | BPF_MEM | BPF_DW, BPF_REG_0, BPF_REG_1, 1024, 0), RETURN(1),
	};
	struct event event = counting(rename_event(0));

	depend_on("trace_bpf_tracepoint");
	if (!in_initial_pid_namespace())
		skip_untested("a program knows this task by another pid");
	event_open(&event);
	expect_ioctl(&event, SET_BPF, bpf_load(BPF_PROG_TYPE_TRACEPOINT, reads_too_far,
					       ARRAY_SIZE(reads_too_far)), EACCES);
	expect_ioctl(&event, SET_BPF, bpf_load(BPF_PROG_TYPE_TRACEPOINT, drops_own_hits,
					       ARRAY_SIZE(drops_own_hits)), 0);
	rename_self("renamed");
	expect_equal("the event's count", 0, event_count(&event));
}

/* QUERY_BPF lists the programs on a tracepoint, or only counts them. */
EFFECT_RULE(programs_can_be_listed)
{
	static uint32_t query[2 + 64];
	const struct bpf_insn code[] = { RETURN(1) };
	struct event event = rename_event(0);
	int program = bpf_load(BPF_PROG_TYPE_TRACEPOINT, code, ARRAY_SIZE(code));
	uint32_t id = bpf_program_info(program).id, *ids = query + 2;
	bool listed = false;

	depend_on("trace_bpf_tracepoint");
	event_open(&event);
	expect_ioctl(&event, SET_BPF, program, 0);
	expect_ioctl(&event, QUERY_BPF, query, 0);
	expect(query[1], "with no room for ids, prog_cnt is 0");
	query[0] = ARRAY_SIZE(query) - 2;
	expect_ioctl(&event, QUERY_BPF, query, 0);
	for (uint32_t i = 0; i < query[1] && i < query[0]; i++)
		listed |= ids[i] == id;
	expect(listed, "program %u is attached, and not among the %u listed", id, query[1]);
	effect_observed();
}

static void put_in_map(int map, int index, const struct event *event)
{
	int error = bpf_put_event(map, index, event->fd);

	skip_if_policy_forbids(error);
	expect(!error, "%s: into a BPF map: wanted success, got %s", event_describe(event),
	       errno_name(error));
}

/* The times are numbered as the words of struct bpf_perf_event_value. */
enum reading { COUNT, TIME_ENABLED, TIME_RUNNING };

/* At a page fault, a program writes MARK to a bpf-output event, or else that of the counter. */
static uint64_t word_from_program(const struct event *counter, enum reading what)
{
	int map = bpf_new_array(BPF_MAP_TYPE_PERF_EVENT_ARRAY, sizeof(int), NR_INDEXES);
	const struct bpf_insn mark = SET(BPF_REG_0, MARK), read = CALL(perf_event_read);
	const struct bpf_insn read_all = CALL(perf_event_read_value);
	const struct bpf_insn keep = COPY(BPF_REG_0, BPF_REG_0);
	const struct bpf_insn pick = INSN(BPF_LDX | BPF_MEM | BPF_DW, BPF_REG_0, BPF_REG_10,
					  8 * (int)what - VALUE_SIZE, 0);
	const struct bpf_insn code[] = {
		COPY(BPF_REG_6, BPF_REG_1),
		SET_MAP(BPF_REG_1, map), SET(BPF_REG_2, COUNTER), COPY(BPF_REG_3, BPF_REG_10),
		INSN(BPF_ALU64 | BPF_ADD, BPF_REG_3, 0, 0, -VALUE_SIZE), SET(BPF_REG_4, VALUE_SIZE),
		!counter ? mark : what == COUNT ? read : read_all, what == COUNT ? keep : pick,
		STORE_LOCAL(BPF_REG_0),
		COPY(BPF_REG_1, BPF_REG_6), SET_MAP(BPF_REG_2, map), SET(BPF_REG_3, OUTPUT),
		POINT_AT_LOCAL(BPF_REG_4), SET(BPF_REG_5, sizeof(uint64_t)),
		CALL(perf_event_output), RETURN(0),
	};
	int program = bpf_try_load(BPF_PROG_TYPE_PERF_EVENT, code, ARRAY_SIZE(code));
	struct event trigger = fault_event(0), output = fault_event(PERF_SAMPLE_RAW);
	struct record record;
	uint64_t word;

	if (program < 0 && errno == EINVAL && what != COUNT)
		symptom_of("trace_bpf_read_times",
			   "no program may call bpf_perf_event_read_value()");
	need_facility(program >= 0, "loading a BPF program");
	depend_on("trace_bpf_overflow");
	output.attr.config = PERF_COUNT_SW_BPF_OUTPUT;
	event_start(&output);
	put_in_map(map, OUTPUT, &output);
	if (counter)
		put_in_map(map, COUNTER, counter);
	event_open(&trigger);
	expect_ioctl(&trigger, SET_BPF, program, 0);
	event_enable(&trigger);
	touch_page();
	event_close(&trigger);
	record = expect_record(&output, PERF_RECORD_SAMPLE);
	expect_equal("the size of RAW, once padded", sizeof(word) + 4, record.sample.raw.count);
	memcpy(&word, record.sample.raw.data, sizeof(word));
	return word;
}

/* What a program writes to a bpf-output event arrives as a sample's RAW field. */
EFFECT_RULE(program_writes_samples)
{
	expect_equal("the word that the program wrote", MARK, word_from_program(NULL, COUNT));
	effect_observed();
}

/* A socket's filter can have the start of the packet follow its own data there. */
RULE(program_writes_packets)
{
	static const char packet[] = "the first bytes of a packet";
	int map = bpf_new_array(BPF_MAP_TYPE_PERF_EVENT_ARRAY, sizeof(int), NR_INDEXES), sockets[2];
	const int length = strlen("the first bytes");
	const struct bpf_insn code[] = {
		SET(BPF_REG_0, MARK), STORE_LOCAL(BPF_REG_0), SET_MAP(BPF_REG_2, map),
		SET(BPF_REG_3, length), INSN(BPF_ALU64 | BPF_LSH, BPF_REG_3, 0, 0, 32),
		INSN(BPF_ALU64 | BPF_OR, BPF_REG_3, 0, 0, OUTPUT),
		POINT_AT_LOCAL(BPF_REG_4), SET(BPF_REG_5, sizeof(uint64_t)),
		CALL(perf_event_output), RETURN(0),
	};
	int program = bpf_load(BPF_PROG_TYPE_SOCKET_FILTER, code, ARRAY_SIZE(code));
	struct event output = fault_event(PERF_SAMPLE_RAW);
	const uint64_t mark = MARK;
	struct span raw;

	depend_on("trace_bpf_output");
	output.attr.config = PERF_COUNT_SW_BPF_OUTPUT;
	event_start(&output);
	put_in_map(map, OUTPUT, &output);
	need_facility(!socketpair(AF_UNIX, SOCK_DGRAM, 0, sockets) &&
		      !setsockopt(sockets[1], SOL_SOCKET, SO_ATTACH_BPF, &program, sizeof(program)),
		      "filtering a socket");
	need_call(write(sockets[0], packet, sizeof(packet)) > 0, "write");
	raw = expect_record(&output, PERF_RECORD_SAMPLE).sample.raw;
	expect_between("the size of RAW", sizeof(mark) + length, sizeof(mark) + length + 7,
		       raw.count);
	expect(!memcmp(raw.data, &mark, sizeof(mark)) &&
	       !memcmp((const char *)raw.data + sizeof(mark), packet, length),
	       "RAW is not the program's word and then the packet");
}

/* A program reads the count that read() gives, and nothing of another task's event. */
EFFECT_RULE(program_reads_counts)
{
	struct event counter = counting(fault_event(0)), clock = counting(timer_event(0));
	uint64_t before, word;

	depend_on("trace_bpf_output");
	event_open(&counter);
	touch_page();
	before = event_count(&counter);
	word = word_from_program(&counter, COUNT);
	expect_between("the count that the program read", before, event_count(&counter), word);
	set_context("with a pinned clock");
	clock.attr.pinned = 1;
	event_open(&clock);
	before = event_count(&clock);
	word = word_from_program(&clock, COUNT);
	expect_between("the count that the program read", before + 1, event_count(&clock), word);
	set_context("with a disabled event");
	event_disable(&counter);
	expect_equal("the count that the program read", event_count(&counter),
		     word_from_program(&counter, COUNT));
	counter.pid = start_child(sleep_for_ever, NULL);
	event_open(&counter);
	expect_equal("the errno for another task's event", EINVAL,
		     -word_from_program(&counter, COUNT));
	effect_observed();
}

/* It reads only what is counting on its own CPU, and no event whose children count too. */
RULE(program_reads_only_here)
{
	int map = bpf_new_array(BPF_MAP_TYPE_PERF_EVENT_ARRAY, sizeof(int), 1);
	struct event counter = inherited(counting(fault_event(0)));

	depend_on("trace_bpf_read");
	event_open(&counter);
	expect_equal("the errno for an inherited event", EOPNOTSUPP,
		     bpf_put_event(map, 0, counter.fd));
	expect_equal("the errno for another file", EBADF, bpf_put_event(map, 0, map));
	expect_equal("the errno for no file", EBADF, bpf_put_event(map, 0, INT_MAX));
	counter = fault_event(0);
	counter.attr.pinned = 1;
	event_open(&counter);
	expect_equal("the errno for a pinned event that is off", EBUSY,
		     -word_from_program(&counter, COUNT));
	counter = cpu_wide(counting(fault_event(0)));
	event_open(&counter);
	expect((int64_t)word_from_program(&counter, COUNT) >= 0, "it cannot read this CPU's event");
	counter.cpu = second_cpu();
	event_open(&counter);
	expect_equal("the errno for another CPU's event", EINVAL,
		     -word_from_program(&counter, COUNT));
}

/* It reads the times that read() gives. */
EFFECT_RULE(program_reads_times)
{
	struct event counter = counting(fault_event(0));
	struct read_values before, after;
	uint64_t enabled, running;

	depend_on("trace_bpf_read");
	counter.attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
	event_open(&counter);
	/* The control: the same program, with the older helper. */
	word_from_program(&counter, COUNT);
	before = event_read(&counter);
	enabled = word_from_program(&counter, TIME_ENABLED);
	running = word_from_program(&counter, TIME_RUNNING);
	after = event_read(&counter);
	expect_between("the time_enabled that it read", before.enabled, after.enabled, enabled);
	expect_between("the time_running that it read", before.running, after.running, running);
	effect_observed();
}

TOPIC(NULL)
{
	add_case("bpf_overflow", &program_decides_on_samples, "trace_bpf_overflow");
	add_case("bpf_overflow", &program_is_inherited, "trace_bpf_inherited");
	add_case("bpf_link", &link_attaches_program, "trace_bpf_link");
	add_case("bpf_tracepoint", &tracepoint_runs_program, "trace_bpf_tracepoint");
	add_case("bpf_tracepoint", &tracepoint_obeys_program, "trace_bpf_tracepoint_verdict");
	add_case("bpf_query", &programs_can_be_listed, "trace_bpf_query");
	add_case("bpf_output", &program_writes_samples, "trace_bpf_output");
	add_case("bpf_output", &program_writes_packets, "trace_bpf_output_packet");
	add_case("bpf_read", &program_reads_counts, "trace_bpf_read");
	add_case("bpf_read", &program_reads_only_here, "trace_bpf_read_refused");
	add_case("bpf_read_value", &program_reads_times, "trace_bpf_read_times");
}
