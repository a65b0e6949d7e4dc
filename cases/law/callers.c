// SPDX-License-Identifier: GPL-2.0
/* A callchain tells the same story as a known stack of calls. */
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "lib/perf/hold.h"
#include "lib/perf/ring.h"
#include "lib/pmu/core_pmu.h"
#include "lib/sys/arch.h"
#include "lib/sys/textfile.h"
#include "lib/sys/work.h"

#define DEPTH		6
/* The frames of the work and of libc come before the known ones. */
#define LEAST_MAX_STACK	(DEPTH + 4)
#define LOOP_ROUNDS	20000

static char *page;
static uintptr_t return_address;

/* No wrapper of libc's is called, nor spin(): they may use the frame pointer for other things. */
static void enter_kernel(long number __maybe_unused, uintptr_t first __maybe_unused,
			 uintptr_t second __maybe_unused, uintptr_t third __maybe_unused)
{
#if ARCH_IS_X86_64
	register long fourth asm("r10") = 0;

	asm volatile("syscall" : "+a"(number) : "D"(first), "S"(second), "d"(third), "r"(fourth) :
		     "rcx", "r11", "memory");
#elif ARCH_IS_ARM64
	register long x0 asm("x0") = first, x1 asm("x1") = second, x2 asm("x2") = third;
	register long x3 asm("x3") = 0, x8 asm("x8") = number;

	asm volatile("svc 0" : "+r"(x0) : "r"(x1), "r"(x2), "r"(x3), "r"(x8) : "memory");
#endif
}

static void fault_in_user_mode(void *unused __maybe_unused)
{
	enter_kernel(SYS_madvise, (uintptr_t)page, 1, MADV_DONTNEED);
	write_word(page);
}

static void fault_in_system_call(void *unused __maybe_unused)
{
	enter_kernel(SYS_madvise, (uintptr_t)page, 1, MADV_DONTNEED);
	enter_kernel(SYS_prctl, PR_GET_PDEATHSIG, (uintptr_t)page, 0);
}

static void rename_by_system_call(void *unused __maybe_unused)
{
	enter_kernel(SYS_prctl, PR_SET_NAME, (uintptr_t)"renamed", 0);
}

static void sleep_in_system_call(void *unused __maybe_unused)
{
	static const struct timespec nap = { .tv_nsec = 100000 };

	enter_kernel(SYS_clock_nanosleep, CLOCK_MONOTONIC, 0, (uintptr_t)&nap);
}

static void loop(void *unused __maybe_unused)
{
	for (int i = LOOP_ROUNDS; i > 0; i--)
		asm volatile("");
}

static void __attribute__((noinline)) nest(unsigned int depth, work_t *work)
{
	void (*self)(unsigned int depth, work_t *work) = nest;

	/* The compiler can then neither unroll the calls nor turn them into jumps. */
	asm("" : "+r"(self));
	if (depth) {
		self(depth - 1, work);
	} else {
		return_address = (uintptr_t)__builtin_return_address(0);
		work(NULL);
	}
	asm volatile("");
}

static unsigned int known_frames_in(const struct span *chain)
{
	unsigned int count = 0;

	/* After the context comes the sample's own IP, which may be at the return address too. */
	for (uint64_t i = 2; i < chain->count; i++)
		count += span_word(chain, i) == return_address;
	return count;
}

static void expect_known_frames(struct event event, work_t *work)
{
	struct deadline deadline = deadline_start();
	long long max_stack = LEAST_MAX_STACK;
	unsigned int most = 0;
	struct record record;

	if (!ARCH_IS_X86_64 && !ARCH_IS_ARM64)
		skip_untested("the frames of a system call are known only on x86-64 and arm64");
	read_number(&max_stack, "/proc/sys/kernel/perf_event_max_stack");
	if (max_stack < LEAST_MAX_STACK)
		skip_untested("perf_event_max_stack is %lld", max_stack);
	depend_on("sample_field_callchain");
	page = shared_alloc(getpagesize());
	event.attr.sample_type |= PERF_SAMPLE_CALLCHAIN;
	event.attr.exclude_callchain_kernel = 1;
	event_start(&event);
	while (most < DEPTH && !deadline_passed(&deadline)) {
		nest(DEPTH, work);
		count_as_spin();
		while (next_record_of(&event, PERF_RECORD_SAMPLE, &record))
			if (known_frames_in(&record.sample.callchain) > most)
				most = known_frames_in(&record.sample.callchain);
	}
	if (!most && event.pmu_name)
		skip_if_counters_held(&event);
	expect(most == DEPTH, "%s: under %d nested calls, the best callchain has %u of them",
	       event_describe(&event), DEPTH, most);
	effect_observed();
}

static const struct place {
	const char *name;
	uint64_t config;
	work_t *work;
	bool is_in_kernel;
} places[] = {
	{ "fault", PERF_COUNT_SW_PAGE_FAULTS, fault_in_user_mode, false },
	{ "kernel_fault", PERF_COUNT_SW_PAGE_FAULTS, fault_in_system_call, true },
	{ "switch", PERF_COUNT_SW_CONTEXT_SWITCHES, sleep_in_system_call, true },
	{ "clock", PERF_COUNT_SW_CPU_CLOCK, loop, false },
};

/* Wherever a sample is taken, its user callchain has each caller once. */
EFFECT_RULE(software_sample_has_callers)
{
	const struct place *place = variant->row;
	struct event event = place->work == loop ? timer_event(0) : fault_event(0);

	event.attr.config = place->config;
	event.attr.exclude_kernel = !place->is_in_kernel;
	event.attr.exclude_user = place->is_in_kernel;
	expect_known_frames(event, place->work);
}

EFFECT_RULE(tracepoint_sample_has_callers)
{
	expect_known_frames(rename_event(PERF_SAMPLE_RAW), rename_by_system_call);
}

EFFECT_RULE(hardware_sample_has_callers)
{
	need_sampling(variant->pmu);
	expect_known_frames(cycles_sampling_event(variant->pmu, 0), loop);
}

TOPIC(NULL)
{
	add_row_cases("law_witnesses", &software_sample_has_callers, places, "law_callers");
	add_case("law_witnesses", &tracepoint_sample_has_callers, "law_callers_tracepoint");
	add_core_pmu_cases("law_witnesses", &hardware_sample_has_callers, NULL,
			   "law_callers_cycles");
}
