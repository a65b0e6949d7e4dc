/* SPDX-License-Identifier: GPL-2.0 */
/* Loops of which every instruction is known, to hold hardware counts and samples against. */
#ifndef PERF_PROBE_KNOWN_CODE_H
#define PERF_PROBE_KNOWN_CODE_H

#include <stdbool.h>
#include <stdint.h>

/* Each round is this many instructions, the last of them a branch. Skips where we have none. */
#define INSTRUCTIONS_PER_ROUND	2
void count_down(unsigned long rounds);

/* The branches of take_branches(), in the order in which each first comes. */
enum site { SITE_CALL, SITE_RETURN, SITE_IND_CALL, SITE_IND_JUMP, SITE_JUMP, SITE_COND, NR_SITES };

/* From known_loop.inc: the loop, and offsets from its start. */
extern const char known_loop[];
extern const struct known_branches {
	uint8_t end, store;
	struct {
		uint8_t from, to, other_to;
	} sites[NR_SITES];
} known_branches;

/* Skips unless this is x86-64. */
void need_known_branches(void);
/* Each round takes every one of them, and stores to the word. No target is itself a branch. */
void take_branches(unsigned long rounds, long *word);
/* NR_SITES for another instruction of that loop, and -1 for any other address. */
int site_at(uint64_t address);
bool is_target_of(enum site site, uint64_t address);
uint64_t address_of_store(void);

#endif
