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

#if ARCH_IS_X86_64
asm(".include \"lib/sys/known_loop.inc\"");
#else
const struct known_branches known_branches;
const char known_loop[1];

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
