// SPDX-License-Identifier: GPL-2.0
#include "lib/sys/arch.h"
#include "lib/sys/known_code.h"
#include "lib/sys/setup.h"

void count_down(unsigned long rounds __maybe_unused)
{
#if ARCH_IS_X86
	asm volatile("1: dec %0; jnz 1b" : "+r"(rounds) : : "cc");
#elif ARCH_IS_ARM64
	asm volatile("1: subs %0, %0, #1; b.ne 1b" : "+r"(rounds) : : "cc");
#else
	skip_for_cause("the suite has no loop of known length for this architecture");
#endif
}

/* From the assembler below, as offsets from the start of the loop. */
extern const struct {
	uint8_t end, store;
	struct {
		uint8_t from, to, other_to;
	} sites[NR_SITES];
} known_branches;

#if ARCH_IS_X86_64
/* The nops keep any two instructions from being fused, and any branch from being a target. */
asm(".pushsection .text\n"
    ".globl take_branches\n"
    "take_branches:\n"
    "	lea .Lleaf(%rip), %r8\n"
    "	lea .Lafter_ind_jump(%rip), %r9\n"
    "	jmp .Lround\n"
    ".Ldone: ret\n"
    ".Lround: nop\n"
    ".Lcall: call .Lleaf\n"
    ".Lafter_call: nop\n"
    ".Lind_call: call *%r8\n"
    ".Lafter_ind_call: nop\n"
    ".Lind_jump: jmp *%r9\n"
    "	ud2\n"
    ".Lafter_ind_jump: nop\n"
    ".Ljump: jmp .Lstore\n"
    ".Lleaf: nop\n"
    ".Lreturn: ret\n"
    ".Lstore: mov %rdi, (%rsi)\n"
    "	dec %rdi\n"
    "	nop\n"
    ".Lcond: jnz .Lround\n"
    ".Lend: jmp .Ldone\n"
    ".popsection\n"
    ".pushsection .rodata\n"
    "known_branches:\n"
    ".irp label, end, store, call, leaf, leaf, return, after_call, after_ind_call\n"
    "	.byte .L\\label - .Lround\n"
    ".endr\n"
    ".irp label, ind_call, leaf, leaf, ind_jump, after_ind_jump, after_ind_jump\n"
    "	.byte .L\\label - .Lround\n"
    ".endr\n"
    ".irp label, jump, store, store, cond, round, round\n"
    "	.byte .L\\label - .Lround\n"
    ".endr\n"
    ".popsection\n"
    ".set known_loop, .Lround");

extern const char known_loop[];
#else
const typeof(known_branches) known_branches;
static const char known_loop[1];

void take_branches(unsigned long rounds __maybe_unused, long *word __maybe_unused)
{
	need_known_branches();
}
#endif

void need_known_branches(void)
{
	if (!ARCH_IS_X86_64)
		skip_for_cause("the suite has no loop of known branches for this architecture");
}

int site_at(uint64_t address)
{
	uint64_t offset = address - (uintptr_t)known_loop;
	int site = 0;

	if (offset >= known_branches.end)
		return -1;
	while (site < NR_SITES && known_branches.sites[site].from != offset)
		site++;
	return site;
}

bool is_target_of(enum site site, uint64_t address)
{
	uint64_t offset = address - (uintptr_t)known_loop;

	return offset == known_branches.sites[site].to ||
	       offset == known_branches.sites[site].other_to;
}

uint64_t address_of_store(void)
{
	return (uintptr_t)known_loop + known_branches.store;
}
