// SPDX-License-Identifier: GPL-2.0
/* Fixes of the callchains of tracepoints and uprobes. */
#include <sys/mman.h>

#include "lib/perf/hold.h"
#include "lib/perf/ring.h"
#include "lib/pmu/uprobe.h"
#include "lib/sys/arch.h"

/* Without RAW, a kernel that lacks b9c44b91476b pads the samples. */
#define WITH_CALLCHAIN	(PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_RAW)

/* It starts as a function with a frame pointer does, and gives its return address. */
#if defined(__x86_64__)
ASM_FUNCTION(probed_at_entry, "push %rbp; mov 8(%rsp), %rax; pop %rbp; ret");
#elif defined(__i386__)
ASM_FUNCTION(probed_at_entry, "push %ebp; mov 4(%esp), %eax; pop %ebp; ret");
#else
ASM_FUNCTION(probed_at_entry, "");
#endif

/* The first writes to a byte from a frame of its own. The second gives its return address. */
#if ARCH_IS_X86_64
ASM_FUNCTION(probed_at_return, "push %rbp; mov %rsp, %rbp; movb $0, (%rdi); pop %rbp; ret");
ASM_FUNCTION(calls_probed_at_return, "call probed_at_return; 1: lea 1b(%rip), %rax; ret");
#else
ASM_FUNCTION(probed_at_return, "");
ASM_FUNCTION(calls_probed_at_return, "");
#endif

static void need_x86_callchains(void)
{
	if (!ARCH_IS_X86)
		skip_untested("the fix is in x86's callchain code");
}

/* A tracepoint's kernel callchain has each frame once. */
FIX(tracepoint_ip_twice, {
	.hash = "6d08340d1e35",
	.subject = "Revert \"perf/x86: Always store regs->ip in perf_callchain_kernel()\"",
	.release = "6.18",
	.symptom = "A tracepoint's kernel callchain has its first entry twice, on x86.",
	.options = "CONFIG_FTRACE",
})
{
	const struct span *chain;
	struct record record;
	struct event event;

	need_x86_callchains();
	event = rename_event(WITH_CALLCHAIN);
	event.attr.exclude_callchain_user = 1;
	hold_event(event);
	event_start(&event);
	rename_self("renamed");
	record = expect_record(&event, PERF_RECORD_SAMPLE);
	chain = &record.sample.callchain;
	expect(chain->count && span_word(chain, 0) == PERF_CONTEXT_KERNEL,
	       "the callchain has no kernel part");
	/* How far the chain goes is up to the unwinder. */
	if (chain->count < 3)
		skip_untested("the kernel's unwinder found fewer than two frames");
	expect_fixed(span_word(chain, 1) != span_word(chain, 2),
		     "the callchain's first two entries are equal");
}

/* A tracepoint's sample has the registers of the place where it was hit. */
FIX(tracepoint_registers, {
	.hash = "9a7e8ec0d4cc",
	.subject = "riscv: perf: Fix callchain parse error with kernel tracepoint events",
	.repairs = { "178e9fc47aae perf: riscv: preliminary RISC-V support" },
	.release = "6.4",
	.symptom = "On RISC-V, a tracepoint's sample has no address, and passes for user mode.",
	.options = "CONFIG_FTRACE",
})
{
	struct record record;
	struct event event;

	if (!ARCH_IS_RISCV)
		skip_untested("the fix is in RISC-V's code");
	event = rename_event(PERF_SAMPLE_IP | PERF_SAMPLE_RAW);
	event_start(&event);
	rename_self("renamed");
	record = expect_record(&event, PERF_RECORD_SAMPLE);
	expect_fixed(record.sample.ip, "a tracepoint's sample has the IP 0");
	expect_equal("its mode", PERF_RECORD_MISC_KERNEL,
		     record.header.misc & PERF_RECORD_MISC_CPUMODE_MASK);
}

/* A uprobe on a function's first instruction has the function's caller in its callchain. */
FIX(uprobe_caller, {
	.hash = "cfa7f3d2c526",
	.subject = "perf,x86: avoid missing caller address in stack traces captured in uprobe",
	.release = "6.12",
	.symptom = "The callchain of a uprobe on a function's entry skips the caller, on x86.",
	.options = "CONFIG_UPROBE_EVENTS",
})
{
	const struct span *chain;
	struct record record;
	struct event event;
	uintptr_t caller;

	need_x86_callchains();
	event = uprobe_at(probed_at_entry, WITH_CALLCHAIN);
	event_start(&event);
	caller = probed_at_entry();
	record = expect_record(&event, PERF_RECORD_SAMPLE);
	chain = &record.sample.callchain;
	expect(chain->count >= 2 && span_word(chain, 0) == PERF_CONTEXT_USER,
	       "the callchain does not start in user mode");
	expect_equal("its first entry", (uintptr_t)probed_at_entry, span_word(chain, 1));
	expect_fixed(chain->count > 2 && span_word(chain, 2) == caller,
		     "the callchain's second entry is not the caller");
}

static bool fault_shows_caller(void)
{
	uintptr_t (*fault_at)(void *byte) = (void *)calls_probed_at_return;
	void *page = mmap(NULL, 1, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct event event = fault_event(PERF_SAMPLE_ADDR | PERF_SAMPLE_CALLCHAIN);
	struct sample sample;
	uintptr_t caller;

	need_call(page != MAP_FAILED, "mmap");
	/* The compiler must not know that the function was declared without its argument. */
	asm("" : "+r"(fault_at));
	event_start(&event);
	caller = fault_at(page);
	event_disable(&event);
	do {
		sample = expect_record(&event, PERF_RECORD_SAMPLE).sample;
	} while (sample.addr != (uintptr_t)page);
	return sample.callchain.count > 2 && span_word(&sample.callchain, 2) == caller;
}

static void fault_under_return_probe(void *unused __maybe_unused)
{
	struct event probe = uprobe_at(probed_at_return, 0);

	expect(fault_shows_caller(), "with no probe, the callchain lacks the caller");
	probe.attr.config = UPROBE_ON_RETURN;
	event_open(&probe);
	event_enable(&probe);
	expect_fixed(fault_shows_caller(), "a uretprobe hides the caller from a callchain");
	expect_equal("the count of returns", 1, event_count(&probe));
}

/* A uretprobe replaces a return address, and any event's callchain has the true one. */
FIX(uretprobe_caller, {
	.hash = "4a365eb8a6d9",
	.subject = "perf,uprobes: fix user stack traces in the presence of pending uretprobes",
	.release = "6.11",
	.symptom =
		"A callchain has the [uprobes] page for the caller of a function with a uretprobe.",
	.options = "CONFIG_UPROBE_EVENTS",
})
{
	if (!ARCH_IS_X86_64)
		skip_untested("the case knows only x86-64's frames");
	skip_if_callchains_are_cut();
	run_with_return_probe(fault_under_return_probe);
}
