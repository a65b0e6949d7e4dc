// SPDX-License-Identifier: GPL-2.0
/* Which type of BPF program goes with which event. No event here is ever enabled. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "lib/laws/cross.h"
#include "lib/perf/bpf.h"
#include "lib/perf/hold.h"
#include "lib/pmu/probes.h"
#include "lib/pmu/uprobe.h"
#include "lib/sys/kernel.h"
#include "lib/sys/privilege.h"

enum { EVENT, PROGRAM };
enum { CLOCK, FAULTS, BREAKPOINT, TRACEPOINT, SYSCALL, KPROBE, UPROBE };

static const struct axis events = { "event", {
	"clock", "faults", "breakpoint", "tracepoint", "syscall", "kprobe", "uprobe",
} };
static const struct axis programs = { "program", {
	"perf_event", "tracepoint", "kprobe", "socket_filter",
} };
static const enum bpf_prog_type types[] = {
	BPF_PROG_TYPE_PERF_EVENT, BPF_PROG_TYPE_TRACEPOINT, BPF_PROG_TYPE_KPROBE,
	BPF_PROG_TYPE_SOCKET_FILTER,
};

static struct event event_of(int kind)
{
	static long word;

	switch (kind) {
	case CLOCK:
		return timer_event(0);
	case FAULTS:
		return fault_event(0);
	case BREAKPOINT:
		return breakpoint_event(&word, 0);
	case TRACEPOINT:
		return rename_event(0);
	case SYSCALL:
		return tracepoint_event("syscalls/sys_enter_getpgid", 0);
	}
	return kind == KPROBE ? kprobe_event(0) : uprobe_event(0);
}

static bool fit(const uint8_t *is)
{
	return types[is[PROGRAM]] == (is[EVENT] >= KPROBE ? BPF_PROG_TYPE_KPROBE :
				      is[EVENT] >= TRACEPOINT ? BPF_PROG_TYPE_TRACEPOINT :
				      BPF_PROG_TYPE_PERF_EVENT);
}

/* The kernel waits for RCU when it closes a probe, or takes a program off a tracepoint. */
static bool is_quick(const struct combination *combination)
{
	const uint8_t *is = combination->value;

	return is[EVENT] < TRACEPOINT || (is[EVENT] == TRACEPOINT && !fit(is));
}

/* BPF_TASK_FD_QUERY names what the program is on, as far as there is room. */
static void expect_named(const struct event *event, int kind)
{
	const char *want = kind == TRACEPOINT ? "task_rename" :
			   kind == SYSCALL ? "sys_enter_getpgid" :
			   (const char *)(uintptr_t)event->attr.config1;
	char name[128] = "";
	int error = bpf_query_event(event->fd, name, sizeof(name));

	skip_if_policy_forbids(error);
	if (error == EINVAL && kind >= KPROBE)
		symptom_of("fix_probe_query", "BPF_TASK_FD_QUERY gives EINVAL");
	expect_equal("the errno of BPF_TASK_FD_QUERY", 0, error);
	expect(!strcmp(name, want), "the program is said to be on '%s'", name);
	expect_equal("its errno with no room for the NUL", ENOSPC,
		     bpf_query_event(event->fd, name, strlen(want)));
}

static void check_pair(const struct combination *combination)
{
	const struct bpf_insn code[] = { RETURN(1) };
	const uint8_t *is = combination->value;
	int program = bpf_load(types[is[PROGRAM]], code, ARRAY_SIZE(code));
	struct event event = event_of(is[EVENT]);

	if (is[EVENT] == KPROBE)
		kprobe_open(&event);
	else
		event_open(&event);
	expect_ioctl(&event, SET_BPF, program, fit(is) ? 0 : EINVAL);
	if (fit(is))
		expect_ioctl(&event, SET_BPF, program, EEXIST);
	if (fit(is) && is[EVENT] >= TRACEPOINT && has_capability(CAP_SYS_ADMIN))
		expect_named(&event, is[EVENT]);
	event_close(&event);
	close(program);
}

static bool is_slow(const struct combination *combination)
{
	return !is_quick(combination) ||
	       (!combination->value[EVENT] && !combination->value[PROGRAM]);
}

static const struct cross quick_pairs = {
	.axes = { [EVENT] = &events, [PROGRAM] = &programs },
	.is_possible = is_quick,
	.check = check_pair,
}, slow_pairs = {
	.axes = { [EVENT] = &events, [PROGRAM] = &programs },
	.is_possible = is_slow,
	.check = check_pair,
};

/* An event takes a program of its own type, once, and none of another. */
RULE(program_fits_its_event)
{
	struct event held = fault_event(0);

	/* Skips for all rows at once where there is no BPF. */
	close(bpf_load_returning(1));
	event_open(&held);
	expect_in_combinations(variant->row, EVERY_COMBINATION);
}

/* A program may read a system call's record to its end, and no further. */
RULE(program_reads_whole_record)
{
	struct event event = event_of(SYSCALL);
	/* The common fields, the call's number, and its one argument. */
	const int size = 3 * sizeof(uint64_t);

	if (kernel_word_size() != sizeof(uint64_t))
		skip_untested("the case knows only a 64-bit kernel's record");
	for (int last = size; last >= size - 1; last--) {
		const struct bpf_insn code[] = {
			INSN(BPF_LDX | BPF_MEM | BPF_B, BPF_REG_0, BPF_REG_1, last, 0), RETURN(1),
		};

		set_context("with a program that reads byte %d of %d", last, size);
		event_open(&event);
		expect_ioctl(&event, SET_BPF,
			     bpf_load(BPF_PROG_TYPE_TRACEPOINT, code, ARRAY_SIZE(code)),
			     last < size ? 0 : EACCES);
	}
}

/* A precise event cannot be unwound later, so bpf_get_stack() needs all of its callchain. */
RULE(stack_needs_whole_callchain)
{
	const struct bpf_insn code[] = {
		POINT_AT_LOCAL(BPF_REG_2), SET(BPF_REG_3, 8), SET(BPF_REG_4, 0), CALL(get_stack),
		RETURN(1),
	};
	int unwinder = bpf_load(BPF_PROG_TYPE_PERF_EVENT, code, ARRAY_SIZE(code));
	int other = bpf_load_returning(1), error;

	for (int lacks = 0; lacks < 4; lacks++) {
		struct event event = fault_event(lacks < 2 ? 0 : PERF_SAMPLE_CALLCHAIN);

		event.attr.precise_ip = !!lacks;
		event.attr.exclude_callchain_kernel = lacks == 2;
		event.attr.exclude_callchain_user = lacks == 3;
		event_open(&event);
		error = event_ioctl(&event, PERF_EVENT_IOC_SET_BPF, unwinder);
		skip_if_policy_forbids(error);
		if (lacks && !error && !count_kernel_symbols("bpf_get_stack_pe"))
			skip_untested("the kernel has no bpf_get_stack() of its own for events");
		expect_equal("the errno of SET_BPF", lacks ? EPROTO : 0, error);
		if (lacks)
			expect_ioctl(&event, SET_BPF, other, 0);
	}
}

TOPIC(NULL)
{
	add_case_for("law_limits", &program_fits_its_event, NULL, &quick_pairs, "law_bpf_pairs");
	add_case("law_limits", &stack_needs_whole_callchain, "law_bpf_stack");
	/* A program on a probe or a system call runs for every task's hits. */
	cases_change_machine();
	add_case_for("law_limits", &program_fits_its_event, NULL, &slow_pairs, "law_bpf_probes");
	add_case("law_limits", &program_reads_whole_record, "law_bpf_record");
}
