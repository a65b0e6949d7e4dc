// SPDX-License-Identifier: GPL-2.0
/* Fixes of uprobes that x86-64 turns from a breakpoint into a call. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/pmu/uprobe.h"
#include "lib/sys/arch.h"

#define INT3		0xcc
/* A kernel may leave the bytes after these as they are, since a NOP ignores them. */
#define RESTORED_BYTES	5

typedef uintptr_t function_t(void);

/* A kernel takes one or the other for it. Neither crosses a page. */
#if ARCH_IS_X86_64
ASM_FUNCTION(starts_with_nop5, ".byte 0x0f, 0x1f, 0x44, 0, 0; ret");
ASM_FUNCTION(starts_with_nop10, ".byte 0x66, 0x2e, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0; ret");
#else
ASM_FUNCTION(starts_with_nop5, "");
ASM_FUNCTION(starts_with_nop10, "");
#endif

static void call_between_stops(void *function)
{
	raise(SIGSTOP);
	((function_t *)function)();
	raise(SIGSTOP);
}

static void wait_for_stop(pid_t child)
{
	int status;

	need_call(waitpid(child, &status, WUNTRACED) == child, "waitpid");
	expect(WIFSTOPPED(status), "the probed task ended with wait status %#x", status);
}

static void read_text_of(pid_t child, function_t *function, uint8_t text[RESTORED_BYTES])
{
	char path[32];

	snprintf(path, sizeof(path), "/proc/%d/mem", child);
	need_facility(proc_shows_own_pids() &&
		      pread(open(path, O_RDONLY), text, RESTORED_BYTES, (uintptr_t)function) > 0,
		      "reading a child's memory");
}

/* Gives whether the probe was a call. */
static bool expect_text_restored(function_t *function)
{
	uint8_t before[RESTORED_BYTES], probed[RESTORED_BYTES], after[RESTORED_BYTES];
	struct event event = uprobe_at(function, 0);

	event.pid = start_child(call_between_stops, function);
	wait_for_stop(event.pid);
	read_text_of(event.pid, function, before);
	event_open(&event);
	event_enable(&event);
	kill(event.pid, SIGCONT);
	wait_for_stop(event.pid);
	expect_equal("the count of hits", 1, event_count(&event));
	read_text_of(event.pid, function, probed);
	event_close(&event);
	read_text_of(event.pid, function, after);
	expect_fixed(probed[0] == INT3 || memcmp(after, probed, sizeof(after)),
		     "the probe is closed, and its call is still in the other task's text");
	expect(!memcmp(after, before, sizeof(after)), "the other task's text is not as it was");
	return probed[0] != INT3;
}

/* It has a CS prefix, which is_prefix_bad() refuses in a kernel that has no use for this NOP. */
static bool refuses_nop10(void)
{
	struct event event = uprobe_at(starts_with_nop10, 0);

	return event_open_errno(&event) == KERNEL_ENOTSUPP;
}

/* Closing the probe takes that call out of another task's text. */
FIX(uprobe_left_optimized, {
	.hash = "169328645663",
	.subject = "uprobes/x86: Use proper mm_struct in __in_uprobe_trampoline",
	.repairs = { "ba2bfc97b462 uprobes/x86: Add support to optimize uprobes" },
	.release = "7.2",
	.symptom = "A uprobe on a long NOP stays in another task's text after it is closed.",
	.options = "CONFIG_UPROBE_EVENTS",
	/* If the case exits with the probe open, an unfixed kernel follows a null pointer. */
	.harm = HARM_CRASHES,
})
{
	if (!ARCH_IS_X86_64)
		skip_untested("the fix is in x86-64's code");
	if (!expect_text_restored(starts_with_nop5) &&
	    (refuses_nop10() || !expect_text_restored(starts_with_nop10)))
		skip_untested("the kernel leaves a uprobe on a NOP as a breakpoint");
}
