// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "lib/perf/user_page.h"
#include "lib/sys/arch.h"
#include "lib/sys/task.h"

struct page_time read_page_time(const struct event *event)
{
	const struct perf_event_mmap_page *page = event->page;
	struct page_time time;
	uint32_t sequence;

	do {
		sequence = __atomic_load_n(&page->lock, __ATOMIC_ACQUIRE);
		time = (struct page_time){
			.cap_time = page->cap_user_time,
			.cap_zero = page->cap_user_time_zero,
			.cap_short = page->capabilities & bitfield_mask(PAGE_CAP_USER_TIME_SHORT),
			.shift = page->time_shift,
			.mult = page->time_mult,
			.offset = page->time_offset,
			.zero = page->time_zero,
		};
		memcpy(&time.cycles, (const char *)page + PAGE_TIME_CYCLES_OFFSET,
		       sizeof(uint64_t));
		memcpy(&time.mask, (const char *)page + PAGE_TIME_MASK_OFFSET, sizeof(uint64_t));
		__atomic_thread_fence(__ATOMIC_ACQUIRE);
	} while (__atomic_load_n(&page->lock, __ATOMIC_RELAXED) != sequence);
	expect(time.shift < 64, "the mmap page's time_shift is %u", time.shift);
	return time;
}

uint64_t read_cycles(void)
{
#if defined(__x86_64__) || defined(__i386__)
	uint32_t low, high;

	asm volatile("lfence; rdtsc" : "=a"(low), "=d"(high) : : "memory");
	return (uint64_t)high << 32 | low;
#elif defined(__aarch64__)
	uint64_t cycles;

	asm volatile("isb; mrs %0, cntvct_el0; isb" : "=r"(cycles) : : "memory");
	return cycles;
#else
	skip_for_cause("the suite cannot read this architecture's cycle counter");
#endif
}

uint64_t cycles_to_time(const struct page_time *time, uint64_t cycles)
{
	uint64_t quotient, remainder;

	if (time->cap_short)
		cycles = time->cycles + ((cycles - time->cycles) & time->mask);
	quotient = cycles >> time->shift;
	remainder = cycles & (BIT_ULL(time->shift) - 1);
	return time->zero + quotient * time->mult + (remainder * time->mult >> time->shift);
}

uint64_t rdpmc(uint32_t counter __maybe_unused)
{
	uint32_t low = 0, high = 0;

#if ARCH_IS_X86
	asm volatile("rdpmc" : "=a"(low), "=d"(high) : "c"(counter) : "memory");
#endif
	return (uint64_t)high << 32 | low;
}

static void read_first_counter(void *unused __maybe_unused)
{
	rdpmc(0);
}

bool rdpmc_works(void)
{
	return !gets_sigsegv(read_first_counter, NULL);
}
