// SPDX-License-Identifier: GPL-2.0
/* Each type and length of breakpoint, changing one, and running out of them. */
#include <errno.h>
#include <linux/hw_breakpoint.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/user.h>

#include "lib/checks/smoke.h"
#include "lib/pmu/probes.h"
#include "lib/pmu/quirks.h"
#include "lib/sys/arch.h"
#include "lib/sys/kernel.h"
#include "lib/sys/other_users.h"
#include "lib/sys/privilege.h"
#include "lib/sys/traced_child.h"
#include "lib/sys/work.h"

#define X86_VSYSCALL_PAGE	0xffffffffff600000
#define DR7_FIRST_ON_WRITE	0x10001

static long words[4] __attribute__((aligned(32)));

static void read_word(void *word)
{
	__atomic_load_n((long *)word, __ATOMIC_RELAXED);
}

static void write_byte(void *byte)
{
	__atomic_store_n((char *)byte, 1, __ATOMIC_RELAXED);
}

static void write_from_kernel(void *word)
{
	prctl(PR_GET_PDEATHSIG, word);
}

static uint64_t hits_of(const struct event *event, work_t *work, void *argument)
{
	uint64_t before = event_count(event);

	/* The compiler can then not inline the work. */
	asm("" : "+r"(work));
	work(argument);
	return event_count(event) - before;
}

static const struct access {
	const char *name;
	uint32_t type;
} accesses[] = {
	{ "read", HW_BREAKPOINT_R }, { "write", HW_BREAKPOINT_W },
	{ "read_write", HW_BREAKPOINT_RW },
};

/* A data breakpoint counts each access of its types to its word, and no other. */
RULE(breakpoint_counts_its_accesses)
{
	const struct access *row = variant->row;
	struct event control = counting(breakpoint_event(words, 0)), event = control;

	event.attr.bp_type = row->type;
	if (ARCH_IS_X86 && row->type == HW_BREAKPOINT_R) {
		expect_refusal(&control, &event, EINVAL);
		return caveat("x86 cannot watch reads alone, and refuses to");
	}
	event_open(&event);
	expect_equal("the hits of a read", !!(row->type & HW_BREAKPOINT_R),
		     hits_of(&event, read_word, words));
	expect_equal("the hits of a write", !!(row->type & HW_BREAKPOINT_W),
		     hits_of(&event, write_word, words));
	expect_equal("the hits of another word", 0, hits_of(&event, write_word, &words[2]));
	expect_equal("the hits of the kernel's write", 0,
		     hits_of(&event, write_from_kernel, words));
}

/* A breakpoint covers bp_len bytes: the last of them, and not the next. */
RULE(breakpoint_has_its_length)
{
	struct event event = counting(breakpoint_event(words, 0));

	for (size_t length = 1; length <= sizeof(long); length *= 2) {
		event.attr.bp_len = length;
		set_context("%s", event_describe(&event));
		event_open(&event);
		expect_equal("the hits of its last byte", 1,
			     hits_of(&event, write_byte, (char *)words + length - 1));
		expect_equal("the hits of the next", 0,
			     hits_of(&event, write_byte, (char *)words + length));
		event_close(&event);
	}
}

/* An execute breakpoint counts each call of its function. */
RULE(breakpoint_counts_calls)
{
	struct event event = counting(breakpoint_event(words, 0));

	event.attr.bp_type = HW_BREAKPOINT_X;
	event.attr.bp_addr = (uintptr_t)write_byte;
	event.attr.bp_len = ARCH_IS_X86 ? kernel_word_size() : HW_BREAKPOINT_LEN_4;
	skip_if_quirk(ASK_EXECUTE_BREAKPOINT, event_open_errno(&event));
	event_open(&event);
	for (int i = 0; i < 2; i++)
		expect_equal("the hits of a call", 1, hits_of(&event, write_byte, words));
	expect_equal("the hits of another function", 0, hits_of(&event, write_word, words));
}

/* MODIFY_ATTRIBUTES moves a breakpoint and changes its type. It takes no other event. */
EFFECT_RULE(breakpoint_can_be_changed)
{
	struct event event = counting(breakpoint_event(words, 0)), changed = event;
	struct event software = software_event(PERF_COUNT_SW_DUMMY);

	changed.attr.bp_addr = (uintptr_t)&words[2];
	changed.attr.bp_type = HW_BREAKPOINT_RW;
	changed.attr.bp_len /= 2;
	event_open(&event);
	expect_ioctl(&event, MODIFY_ATTRIBUTES, &changed.attr, 0);
	expect_equal("the hits of the old word", 0, hits_of(&event, write_word, words));
	expect_equal("the hits of the new one", 1, hits_of(&event, read_word, &words[2]));
	expect_ioctl(&event, MODIFY_ATTRIBUTES, &software.attr, EINVAL);
	changed.attr.exclude_idle = 1;
	expect_ioctl(&event, MODIFY_ATTRIBUTES, &changed.attr, EINVAL);
	changed = event;
	changed.attr.bp_len = 0;
	expect_ioctl(&event, MODIFY_ATTRIBUTES, &changed.attr, EINVAL);
	expect_ioctl(&event, MODIFY_ATTRIBUTES, NULL, EFAULT);
	expect_equal("the hits after refused changes", 1, hits_of(&event, read_word, &words[2]));
	changed = event;
	changed.attr.disabled = 1;
	expect_ioctl(&event, MODIFY_ATTRIBUTES, &changed.attr, 0);
	expect_equal("the hits with disabled", 0, hits_of(&event, write_word, words));
	event_open(&software);
	expect_ioctl(&software, MODIFY_ATTRIBUTES, &software.attr, EOPNOTSUPP);
	expect_ioctl(&software, MODIFY_ATTRIBUTES, &event.attr, EINVAL);
	effect_observed();
}

static bool knows_sigtrap(void)
{
	struct event event = software_event(PERF_COUNT_SW_DUMMY);

	event_set_flag(&event, ATTR_REMOVE_ON_EXEC);
	event_set_flag(&event, ATTR_SIGTRAP);
	return !event_open_errno(&event);
}

/* The change reaches the copies that children have, from the release that brought sigtrap on. */
RULE(change_reaches_children)
{
	struct event event = inherited(counting(breakpoint_event(words, 0))), changed = event;
	pid_t child;

	depend_on("trace_breakpoint_modify");
	if (!knows_sigtrap())
		skip_untested("the kernel is older than sigtrap, and changes only the parent's");
	changed.attr.bp_addr = (uintptr_t)&words[2];
	event_open(&event);
	forbid_context_swap();
	child = start_traced_child(write_word, &words[2]);
	expect_ioctl(&event, MODIFY_ATTRIBUTES, &changed.attr, 0);
	run_to_exit(child);
	expect_equal("the child's hits of the new word", 1, event_count(&event));
}

/* A breakpoint needs a type. One in the kernel needs CAP_SYS_ADMIN, and must not exclude it. */
RULE(bad_breakpoint_is_refused)
{
	struct event control = breakpoint_event(words, 0), event = control;

	event.attr.bp_type = HW_BREAKPOINT_EMPTY;
	expect_refusal(&control, &event, EINVAL);
	event.attr.bp_type = HW_BREAKPOINT_INVALID;
	expect_open_errno(&event, EINVAL);
	if (!ARCH_IS_X86 || kernel_word_size() < sizeof(uint64_t))
		return caveat("an address in the kernel is known only on x86-64");
	event = control;
	event.attr.bp_addr = X86_VSYSCALL_PAGE;
	expect_open_errno(&event, EINVAL);
	if (!has_capability(CAP_PERFMON))
		return caveat("the caller may not watch the kernel");
	use_capabilities(BIT_ULL(CAP_PERFMON));
	control.attr.exclude_kernel = 0;
	event.attr.exclude_kernel = 0;
	if (!why_forbidden(&control, event_open_errno(&control)))
		expect_refusal(&control, &event, EPERM);
}

static void expect_free_slots(const struct event *event, unsigned int want, const char *when)
{
	unsigned int got = free_breakpoint_slots(*event);

	if (got != want && programs_may_hold_events())
		skip_untested("another program holds the counters, or the debug registers");
	expect(got == want, "wanted %u breakpoints to fit %s, got %u", want, when, got);
}

/* Breakpoints past the last register are ENOSPC, and closing one gives its register back. */
RULE(slots_run_out)
{
	struct event event = breakpoint_event(words, 0), first = event, refused = event;
	unsigned int slots = free_breakpoint_slots(event);

	event_open(&first);
	refused.attr.bp_len = 0;
	expect_open_errno(&refused, EINVAL);
	expect_free_slots(&event, slots - 1, "beside another, and after a refused one");
	event_close(&first);
	expect_free_slots(&event, slots, "once that is closed");
}

/* A debugger's watchpoint takes one of the task's registers, keeps to it when moved, and fires. */
RULE(ptrace_shares_slots)
{
	struct event event = breakpoint_event(words, 0);
	size_t first_register = 0;
	unsigned int slots;

#if ARCH_IS_X86
	first_register = offsetof(struct user, u_debugreg);
#endif
	if (!first_register)
		skip_untested("the suite sets a watchpoint by ptrace only on x86");
	event.pid = start_traced_child(write_word, &words[1]);
	slots = free_breakpoint_slots(event);
	for (int i = 0; i < 2; i++) {
		need_facility(!ptrace(PTRACE_POKEUSER, event.pid, first_register, &words[i]),
			      "ptrace");
		expect_free_slots(&event, slots - 1, "beside ptrace's");
	}
	need_call(!ptrace(PTRACE_POKEUSER, event.pid, first_register + 7 * sizeof(long),
			  (void *)DR7_FIRST_ON_WRITE), "enabling the watchpoint");
	expect(run_to_exit(event.pid), "a write to the watched word gives no SIGTRAP");
}

TOPIC(NULL)
{
	add_row_cases("breakpoints", &breakpoint_counts_its_accesses, accesses, "trace_breakpoint");
	add_case("breakpoints", &breakpoint_has_its_length, "trace_breakpoint_lengths");
	add_case("breakpoints", &breakpoint_counts_calls, "trace_breakpoint_execute");
	add_case("breakpoints", &slots_run_out, "trace_breakpoint_slots");
	add_case("breakpoints", &ptrace_shares_slots, "trace_breakpoint_ptrace");
	add_case("breakpoint_modify", &breakpoint_can_be_changed, "trace_breakpoint_modify");
	add_case("breakpoint_modify", &change_reaches_children, "trace_breakpoint_modify_child");
	add_case("breakpoints", &bad_breakpoint_is_refused, "trace_breakpoint_refused");
}
