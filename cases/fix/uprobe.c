// SPDX-License-Identifier: GPL-2.0
/* Fixes of who may open a uprobe, and of what a task meets when it hits one. */
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/pmu/uprobe.h"
#include "lib/sys/arch.h"
#include "lib/sys/privilege.h"

#define X86_64_NR_URETPROBE	335

/* Its first instruction is one that the kernel cannot emulate, and steps out of line. */
#if ARCH_IS_X86
ASM_FUNCTION(probed_and_stepped, "inc %eax; ret");
ASM_FUNCTION(starts_with_long_nop, ".byte 0x66, 0x90; ret");
ASM_FUNCTION(hit_breakpoint, "int3; ret");
#else
ASM_FUNCTION(probed_and_stepped, "");
ASM_FUNCTION(starts_with_long_nop, "");
ASM_FUNCTION(hit_breakpoint, "");
#endif

/* The exchange has the opcode of NOP. It gives 2. */
#if ARCH_IS_X86_64
ASM_FUNCTION(exchanges_at_12, "nop; mov $1, %eax; mov $2, %r8d; xchg %rax, %r8; ret");
#else
ASM_FUNCTION(exchanges_at_12, "");
#endif

static void keep_only_perfmon(void)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = {};

	sets[CAP_TO_INDEX(CAP_PERFMON)].permitted = CAP_TO_MASK(CAP_PERFMON);
	sets[CAP_TO_INDEX(CAP_PERFMON)].effective = CAP_TO_MASK(CAP_PERFMON);
	need_facility(!syscall(SYS_capset, &header, sets), "capset");
}

/* CAP_PERFMON is not enough for a uprobe or a uretprobe, which rewrite other programs' text. */
FIX(uprobe_privilege, {
	.hash = "ba677dbe77af",
	.subject = "perf: Revert to requiring CAP_SYS_ADMIN for uprobes",
	.release = "6.16",
	.symptom = "CAP_PERFMON is enough for a uprobe.",
	.options = "CONFIG_UPROBE_EVENTS",
})
{
	struct event control = new_event(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY);
	/* It names no file, so it cannot open: past the check of privilege it is EINVAL. */
	struct event event = uprobe_without_file();

	if (!has_capability(CAP_PERFMON))
		skip_untested("no CAP_PERFMON to keep (privilege: %s)", privilege_description());
	keep_only_perfmon();
	expect_open_errno(&control, 0);
	for (int config = 0; config <= UPROBE_ON_RETURN; config++) {
		event.attr.config = config;
		expect_fixed_answer(event_open_errno(&event) != EINVAL,
				    "CAP_PERFMON alone passed the check of privilege for a uprobe");
		expect_open_errno(&event, EACCES);
	}
}

static void start_counting(struct event *event)
{
	event->attr.sample_period = 0;
	event_open(event);
	event_enable(event);
}

/* The pages of a pipe come from the same list as the page of steps, and are freed unwiped. */
static void free_used_pages(void)
{
	static char text[16 * 4096];
	int ends[2];

	memset(text, 'x', sizeof(text));
	need_call(!pipe2(ends, O_NONBLOCK), "pipe2");
	need_call(write(ends[1], text, sizeof(text)) > 0, "write");
	close(ends[0]);
	close(ends[1]);
}

static const char *find_xol_page(void)
{
	FILE *maps = fopen("/proc/self/maps", "r");
	char *line = NULL;
	size_t size;

	need_facility(maps, "opening /proc/self/maps");
	while (getline(&line, &size, maps) > 0)
		if (strstr(line, " [uprobes]\n"))
			return (const char *)strtoul(line, NULL, 16);
	fail("the task stepped over a uprobe, and has no [uprobes] mapping");
}

/* The page in which a task steps probed instructions is blank where no instruction was put. */
FIX(uprobe_page_of_steps, {
	.hash = "34820304cc2c",
	.subject = "uprobes: fix kernel info leak via \"[uprobes]\" vma",
	.release = "6.12",
	.symptom = "The [uprobes] page of a probed task keeps what it held before.",
	.options = "CONFIG_UPROBE_EVENTS",
})
{
	struct event event;
	char unused[2048];
	int ends[2];

	if (!ARCH_IS_X86)
		skip_untested("only x86 lets a task read its [uprobes] page");
	event = uprobe_at(probed_and_stepped, 0);
	start_counting(&event);
	free_used_pages();
	probed_and_stepped();
	expect_equal("the count of hits", 1, event_count(&event));

	/* The mapping is execute-only. Where that is enforced, a pipe gives no signal. */
	need_call(!pipe(ends), "pipe");
	need_call(write(ends[1], find_xol_page() + getpagesize() - sizeof(unused),
			sizeof(unused)) == sizeof(unused), "reading the [uprobes] page");
	need_call(read(ends[0], unused, sizeof(unused)) == sizeof(unused), "read");
	for (size_t i = 0; i < sizeof(unused); i++)
		expect_fixed(!unused[i], "the unused part of the [uprobes] page is not all zero");
}

/* Were it to return, the task would go on at a wrong address. */
static void report_filtered_call(int signal __maybe_unused)
{
	fix_missing("a seccomp filter refused the system call of a uretprobe");
}

static void return_under_filter(void *unused __maybe_unused)
{
	struct sock_filter refuse_uretprobe[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, X86_64_NR_URETPROBE, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog filter = { ARRAY_SIZE(refuse_uretprobe), refuse_uretprobe };
	struct event event;

	event = uprobe_event(0);
	event.attr.config = UPROBE_ON_RETURN;
	start_counting(&event);
	call_uprobed_function(NULL);
	expect_equal("the count of returns", 1, event_count(&event));

	signal(SIGSYS, report_filtered_call);
	need_call(!prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "PR_SET_NO_NEW_PRIVS");
	need_facility(!prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter), "PR_SET_SECCOMP");
	call_uprobed_function(NULL);
	expect_equal("the count of returns", 2, event_count(&event));
}

/* A seccomp filter does not see the system call through which a uretprobe enters the kernel. */
FIX(uprobe_return_seccomp, {
	.hash = "cf6cb56ef244",
	.subject = "seccomp: passthrough uretprobe systemcall without filtering",
	.repairs = { "ff474a78cef5 uprobe: Add uretprobe syscall to speed up return probe" },
	.release = "6.14",
	.symptom = "A task under a seccomp filter dies at a uretprobe, on x86-64.",
	.options = "CONFIG_UPROBE_EVENTS CONFIG_SECCOMP_FILTER",
})
{
	if (!ARCH_IS_X86_64)
		skip_untested("only on x86-64 does a uretprobe make a system call");
	run_with_return_probe(return_under_filter);
}

/* The two-byte NOP that compilers leave for hot patching can be probed. */
FIX(uprobe_long_nop, {
	.hash = "cefa72129e45",
	.subject = "uprobes/x86: Allow to probe a NOP instruction with 0x66 prefix",
	.repairs = {
		"250bbd12c2fe uprobes/x86: Refuse to attach uprobe to \"word-sized\" branch insns",
	},
	.release = "6.2",
	.symptom = "A uprobe on a two-byte NOP fails with the errno 524.",
	.options = "CONFIG_UPROBE_EVENTS",
})
{
	struct event event;
	int error;

	if (!ARCH_IS_X86)
		skip_untested("the fix is in x86's code");
	event = uprobe_at(starts_with_long_nop, 0);
	error = event_try_open(&event);
	expect_fixed_answer(error != KERNEL_ENOTSUPP, "a uprobe on a two-byte NOP is refused");
	if (error)
		event_open(&event);
	event_enable(&event);
	starts_with_long_nop();
	expect_equal("the count of hits", 1, event_count(&event));
}

/* Only a NOP is taken for one. */
FIX(uprobe_exchange, {
	.hash = "8a5c6cbfe4a3",
	.subject = "x86/insn,uprobes,alternative: Unify insn_is_nop()",
	.release = "6.19",
	.symptom = "A uprobe on xchg %rax,%r8 leaves the instruction out.",
	.options = "CONFIG_UPROBE_EVENTS",
})
{
	struct event event;
	uintptr_t result;

	if (!ARCH_IS_X86_64)
		skip_untested("the fix is in x86-64's code");
	event = uprobe_at((const char *)exchanges_at_12 + 12, 0);
	start_counting(&event);
	result = exchanges_at_12();
	expect_equal("the count of hits", 1, event_count(&event));
	expect_fixed(result != 1, "with a probe on it, XCHG exchanges nothing");
	expect_equal("the result", 2, result);
}

static int trap_code;

static void note_trap(int signal __maybe_unused, siginfo_t *info, void *context __maybe_unused)
{
	trap_code = info->si_code;
}

static int code_of_breakpoint(void)
{
	struct sigaction action = { .sa_sigaction = note_trap, .sa_flags = SA_SIGINFO };

	trap_code = -1;
	need_call(!sigaction(SIGTRAP, &action, NULL), "sigaction");
	hit_breakpoint();
	return __atomic_load_n(&trap_code, __ATOMIC_RELAXED);
}

/* A debugger's breakpoint gives the same signal in a task that has a uprobe elsewhere. */
FIX(uprobe_foreign_trap, {
	.hash = "fe5ed7ab99c6",
	.subject =
		"uprobes: Change handle_swbp() to send SIGTRAP with si_code=SI_KERNEL, to fix GDB regression",
	.release = "5.8",
	.symptom = "In a task that has a uprobe, GDB does not recognise its own breakpoints.",
	.options = "CONFIG_UPROBE_EVENTS",
})
{
	struct event event;
	int without, with;

	if (!ARCH_IS_X86)
		skip_untested("the case knows only x86's breakpoint");
	event = uprobe_event(0);
	without = code_of_breakpoint();
	event_open(&event);
	with = code_of_breakpoint();
	expect_fixed(with != SI_USER, "a breakpoint's SIGTRAP looks as if kill() had sent it");
	expect_equal("the si_code of a breakpoint", without, with);
}
