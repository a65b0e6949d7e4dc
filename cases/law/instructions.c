// SPDX-License-Identifier: GPL-2.0
/*
 * A uprobe takes the place of an instruction, which the kernel then emulates or steps at another
 * address. Whatever the instruction is, the program must not notice.
 */
#include "lib/checks/smoke.h"
#include "lib/pmu/uprobe.h"
#include "lib/sys/arch.h"

/* The instruction gets a probe. It must run exactly once in each call. */
#define PROBED(instruction)								\
	".pushsection probed_instructions, \"a\"\n.p2align 2\n.long 9f - every_kind\n"	\
	".popsection\n9: " instruction "\n"

/* It gives a digest of all that its instructions did with its two arguments. */
#if ARCH_IS_X86_64
#define DIGEST(value)	"imul $33, %r11, %r11; add " value ", %r11\n"
#define JUMP(condition, width)								\
	"cmp %rsi, %rdi\n" PROBED("{" width "} j" condition " 1f") "inc %r11\n1:" DIGEST("$1")
#define BOTH_JUMPS(condition)	JUMP(condition, "disp8") JUMP("n" condition, "disp32")
#define PUSH(register)		PROBED("push " register) "pop %rax\n" DIGEST("%rax")
/* The kernel borrows a register for the address, and must pick one that is free. */
#define RELATIVE(instruction)	PROBED(instruction) DIGEST("%rax") DIGEST("%rsi") DIGEST("%rdi")

ASM_FUNCTION(every_kind,
	     "mov %rdi, %r8; mov %rsi, %rdx; lea (%rdi, %rsi), %r10; xor %r11d, %r11d\n"
	     BOTH_JUMPS("o") BOTH_JUMPS("b") BOTH_JUMPS("e") BOTH_JUMPS("be") BOTH_JUMPS("s")
	     BOTH_JUMPS("p") BOTH_JUMPS("l") BOTH_JUMPS("le")
	     PROBED("{disp32} jmp 1f") "inc %r11\n1:"
	     PROBED("call 7f") DIGEST("%rax")
	     "lea 8f(%rip), %rcx\n" PROBED("call *%rcx") DIGEST("%rax")
	     "lea 1f(%rip), %rcx\n" PROBED("jmp *%rcx") "inc %r11\n1: mov %rdi, %rcx\n"
	     PROBED("jrcxz 1f") "inc %r11\n1:"
	     PUSH("%rdx") PUSH("%rdi") PUSH("%r8") PUSH("%r10") PUSH("$-2")
	     RELATIVE("mov 6f(%rip), %rax") RELATIVE("lea 6f(%rip), %rax")
	     RELATIVE("add 6f(%rip), %rsi") RELATIVE("xor 6f(%rip), %rdi")
	     PROBED("add 6f(%rip), %r10") DIGEST("%r10")
	     PROBED("cmpl $7, 6f(%rip)") "seta %al\n" DIGEST("%rax")
	     PROBED("nop") PROBED("xchg %rax, %r10") DIGEST("%rax") DIGEST("%r10")
	     "mov %r11, %rax\n" PROBED("ret")
	     "7: mov (%rsp), %rax\n" PROBED("ret")
	     "8: mov (%rsp), %rax; ret\n"
	     "6: .quad 0x5eed1e55ca11ab1e");
#elif ARCH_IS_ARM64
#define DIGEST(value)	"add x9, x9, x9, lsl 5; add x9, x9, " value "\n"
#define BRANCH(branch)	"cmp x0, x1\n" PROBED(branch " 1f") "add x9, x9, 1\n1:" DIGEST("1")
/* "bti jc", where an indirect branch must land if the program is built for that. */
#define LANDING		"hint 38\n"

ASM_FUNCTION(every_kind,
	     LANDING "mov x10, x30; mov x9, 0\n"
	     BRANCH("b.eq") BRANCH("b.ne") BRANCH("b.cs") BRANCH("b.cc") BRANCH("b.mi")
	     BRANCH("b.pl") BRANCH("b.vs") BRANCH("b.vc") BRANCH("b.hi") BRANCH("b.ls")
	     BRANCH("b.ge") BRANCH("b.lt") BRANCH("b.gt") BRANCH("b.le") BRANCH("b")
	     BRANCH("cbz x0,") BRANCH("cbz w0,") BRANCH("cbnz x0,") BRANCH("cbnz w0,")
	     BRANCH("tbz x0, 63,") BRANCH("tbnz x0, 0,")
	     PROBED("bl 7f") DIGEST("x30")
	     "adr x2, 8f\n" PROBED("blr x2") DIGEST("x30")
	     "adr x2, 1f\n" PROBED("br x2") "add x9, x9, 1\n1:" LANDING
	     PROBED("adr x2, 7f") DIGEST("x2") PROBED("adr x2, every_kind") DIGEST("x2")
	     PROBED("adrp x2, 7f") DIGEST("x2")
	     PROBED("nop") PROBED("subs x2, x0, x1") "cset x3, lt\n" DIGEST("x2") DIGEST("x3")
	     PROBED("stp x0, x1, [sp, -16]!") PROBED("ldp x2, x3, [sp], 16") DIGEST("x2")
	     "mov x0, x9; mov x30, x10; ret\n"
	     "7:" PROBED("ret")
	     "8:" LANDING "ret");
#else
ASM_FUNCTION(every_kind, PROBED(""));
#endif

/* Between them, they set and clear each flag. */
static const int64_t operands[][2] = {
	{ 0, 0 }, { 1, 2 }, { 2, 1 }, { -1, 1 }, { 1, -1 }, { INT64_MIN, 1 }, { INT64_MAX, -1 },
	{ 1LL << 32, 3 },
};

static uintptr_t digest_of(const int64_t *pair)
{
	uintptr_t (*function)(int64_t first, int64_t second) = (void *)every_kind;

	/* The compiler must not know that the function was declared without its arguments. */
	asm("" : "+r"(function));
	return function(pair[0], pair[1]);
}

/* With a probe on each instruction in turn, the result stays, and the probe counts. */
RULE(probe_changes_no_instruction)
{
	size_t nr_probes = __stop_probed_instructions - __start_probed_instructions;
	uintptr_t digests[ARRAY_SIZE(operands)];

	if (!ARCH_IS_X86_64 && !ARCH_IS_ARM64)
		skip_untested("the case knows only the instructions of x86-64 and arm64");
	for (size_t i = 0; i < ARRAY_SIZE(operands); i++)
		digests[i] = digest_of(operands[i]);
	for (size_t probe = 0; probe < nr_probes; probe++) {
		uint32_t offset = __start_probed_instructions[probe];
		struct event event = counting(uprobe_at((const char *)every_kind + offset, 0));

		set_context("with a probe on the instruction at every_kind+%#x", offset);
		event.attr.exclude_kernel = 1;
		event_open(&event);
		for (size_t i = 0; i < ARRAY_SIZE(operands); i++)
			expect_equal("the result", digests[i], digest_of(operands[i]));
		expect_equal("the count", ARRAY_SIZE(operands), event_count(&event));
		event_close(&event);
	}
}

TOPIC(NULL)
{
	/* Mistakes in emulating an instruction have crashed kernels. */
	cases_change_machine();
	add_case("law_witnesses", &probe_changes_no_instruction, "law_unchanged_by_uprobe");
}
