// SPDX-License-Identifier: GPL-2.0
/* The flags for a task that watches itself: inherit_thread, remove_on_exec and sigtrap. */
#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/checks/smoke.h"
#include "lib/perf/ring.h"
#include "lib/checks/recording.h"
#include "lib/sys/arch.h"
#include "lib/sys/work.h"

#define SIG_DATA	(~0x51671234UL)

/* With inherit_thread, a new thread is sampled and a new process is not. */
EFFECT_RULE(only_threads_inherit)
{
	struct event event = inherited(fault_event(PERF_SAMPLE_TID));
	uint32_t thread, child;
	struct record record;
	bool seen = false;

	need_flag(ATTR_INHERIT_THREAD, "inherit_thread");
	event_set_flag(&event, ATTR_INHERIT_THREAD);
	event_start(&event);
	thread = run_in_thread(touch_once, NULL);
	child = run_in_child(touch_once, NULL);
	while (next_record_of(&event, PERF_RECORD_SAMPLE, &record)) {
		expect(record.sample.tid != child, "%s: a child process was sampled",
		       event_describe(&event));
		seen |= record.sample.tid == thread;
	}
	expect(seen, "%s: a new thread was not sampled", event_describe(&event));
	effect_observed();
}

/* inherit_thread is refused without inherit. */
RULE(inherit_thread_needs_inherit)
{
	struct event control = software_event(PERF_COUNT_SW_DUMMY), event;

	need_flag(ATTR_INHERIT_THREAD, "inherit_thread");
	event_set_flag(&control, ATTR_INHERIT_THREAD);
	event = control;
	control.attr.inherit = 1;
	expect_refusal(&control, &event, EINVAL);
}

/* With remove_on_exec, an event sees a child up to its exec. One without sees it beyond. */
EFFECT_RULE(event_ends_at_exec)
{
	struct event lasting = inherited(sideband_event(0)), removed;

	need_flag(ATTR_REMOVE_ON_EXEC, "remove_on_exec");
	lasting.attr.comm = 1;
	removed = lasting;
	event_set_flag(&removed, ATTR_REMOVE_ON_EXEC);
	event_open_ring(&lasting);
	event_open_ring(&removed);
	recording_start(&lasting);
	event_enable(&removed);
	run_in_child(rename_and_exec, NULL);
	expect_record(&lasting, PERF_RECORD_COMM);
	expect_record(&removed, PERF_RECORD_COMM);
	set_context("after the exec");
	expect_record(&lasting, PERF_RECORD_COMM);
	expect_no_record(&removed, PERF_RECORD_COMM);
	effect_observed();
}

/* A child's copy that ends there leaves a READ record, as it would at the child's exit. */
RULE(removed_copy_leaves_its_count)
{
	struct event event = inherited(counting(fault_event(0)));
	struct record record;
	pid_t child;

	depend_on("probe_remove_on_exec");
	need_flag(ATTR_REMOVE_ON_EXEC, "remove_on_exec");
	event_set_flag(&event, ATTR_REMOVE_ON_EXEC);
	event.attr.inherit_stat = 1;
	event.attr.read_format = PERF_FORMAT_ID;
	event.attr.sample_id_all = 1;
	event.attr.sample_type = PERF_SAMPLE_TID;
	event_open_ring(&event);
	forbid_context_swap();
	child = run_in_child(exec_self, NULL);
	record = expect_record(&event, PERF_RECORD_READ);
	expect_equal("its tid", child, ((const struct tid_body *)record.body)->tid);
	expect_equal("its id", event_id(&event), record.sample.read.member[0].id);
	expect_between("its value", 1, event_count(&event), record.sample.read.member[0].value);
}

/* An event cannot both start and end there. */
RULE(exec_cannot_enable_and_remove)
{
	struct event control = software_event(PERF_COUNT_SW_DUMMY), event;

	need_flag(ATTR_REMOVE_ON_EXEC, "remove_on_exec");
	event_set_flag(&control, ATTR_REMOVE_ON_EXEC);
	event = control;
	event.attr.enable_on_exec = 1;
	expect_refusal(&control, &event, EINVAL);
}

/* What follows si_addr for TRAP_PERF, which older libcs have no names for. */
struct perf_signal {
	void *address;
	unsigned long data;
	uint32_t type, flags;
};

static struct perf_signal last_signal;
static int last_code;
static uintptr_t watched_page;

static void note_signal(int signo __maybe_unused, siginfo_t *info, void *context __maybe_unused)
{
	if ((uintptr_t)info->si_addr / getpagesize() != watched_page)
		return;
	memcpy(&last_signal, (char *)info + offsetof(siginfo_t, si_addr), sizeof(last_signal));
	__atomic_store_n(&last_code, info->si_code, __ATOMIC_RELEASE);
}

static struct event with_sigtrap(struct event event)
{
	need_flag(ATTR_SIGTRAP, "sigtrap");
	event_set_flag(&event, ATTR_SIGTRAP);
	event.tail.sig_data = SIG_DATA;
	return event;
}

static void expect_sigtrap(struct event event, work_t *work, uintptr_t address)
{
	/* The handler's own page faults raise it again. */
	struct sigaction action = { .sa_sigaction = note_signal,
				    .sa_flags = SA_SIGINFO | SA_NODEFER };
	struct deadline deadline = deadline_start();

	watched_page = address / getpagesize();
	sigaction(SIGTRAP, &action, NULL);
	event_set_flag(&event, ATTR_REMOVE_ON_EXEC);
	event_open(&event);
	event_enable(&event);
	work(NULL);
	while (!__atomic_load_n(&last_code, __ATOMIC_ACQUIRE) && !deadline_passed(&deadline))
		spin();
	event_close(&event);
	expect(last_code, "%s: wanted a SIGTRAP with si_addr=%#" PRIxPTR ", got none",
	       event_describe(&event), address);
	expect_equal("si_code", TRAP_PERF, last_code);
	expect_equal("si_perf_data", SIG_DATA, last_signal.data);
	expect_equal("si_perf_type", PERF_TYPE_SOFTWARE, last_signal.type);
	effect_observed();
}

/* An overflow raises SIGTRAP with the address, the event's type and sig_data. */
EFFECT_RULE(overflow_raises_sigtrap)
{
	expect_sigtrap(with_sigtrap(fault_event(PERF_SAMPLE_ADDR)), touch_once,
		       touch_page().address);
}

static void touch_then_fault_at_0(void *unused __maybe_unused)
{
	touch_page();
	prctl(PR_GET_PDEATHSIG, NULL);
}

/* Otherwise each signal's frame could cause a fault in the kernel, and so the next signal. */
static void __attribute__((noinline)) make_stack_present(void)
{
	char frames[64 * 1024];

	explicit_bzero(frames, sizeof(frames));
}

/* A fault at 0 has that address, and not the one of the signal before it. */
EFFECT_RULE(sigtrap_has_its_own_address)
{
	struct event event = with_sigtrap(fault_event(PERF_SAMPLE_ADDR));

	depend_on("probe_sigtrap");
	if (!ARCH_IS_X86 && !ARCH_IS_ARM64)
		skip_untested("only x86 and arm64 are known to count the kernel's fault at 0");
	event.attr.config = PERF_COUNT_SW_PAGE_FAULTS;
	event.attr.exclude_kernel = 0;
	make_stack_present();
	expect_sigtrap(event, touch_then_fault_at_0, 0);
}

/* A timer has no address, and its type is SOFTWARE although a PMU of its own serves it. */
EFFECT_RULE(timer_raises_sigtrap)
{
	expect_sigtrap(with_sigtrap(timer_event(0)), do_nothing, 0);
}

static void take_blocked_sigtrap(void *info)
{
	struct event event = with_sigtrap(fault_event(0));
	struct deadline deadline = deadline_start();
	sigset_t trap;

	sigemptyset(&trap);
	sigaddset(&trap, SIGTRAP);
	sigprocmask(SIG_BLOCK, &trap, NULL);
	/* A kernel that forces the signal through would leave a core file. */
	prctl(PR_SET_DUMPABLE, 0);
	event_set_flag(&event, ATTR_REMOVE_ON_EXEC);
	event_open(&event);
	event_enable(&event);
	for (touch_page(); sigtimedwait(&trap, info, &(struct timespec){}) != SIGTRAP; spin())
		expect(!deadline_passed(&deadline), "no SIGTRAP is pending after an overflow");
}

/* A SIGTRAP that is blocked waits, and says with TRAP_PERF_FLAG_ASYNC that it did. */
EFFECT_RULE(blocked_sigtrap_is_asynchronous)
{
	siginfo_t *info = shared_alloc(sizeof(*info));
	pid_t child = start_child(take_blocked_sigtrap, info);
	int status;

	depend_on("probe_sigtrap");
	need_call(waitpid(child, &status, 0) == child, "waitpid");
	if (WIFSIGNALED(status) && WTERMSIG(status) == SIGTRAP)
		skip_absent("a blocked SIGTRAP ends the task");
	memcpy(&last_signal, (char *)info + offsetof(siginfo_t, si_addr), sizeof(last_signal));
	expect_equal("si_perf_flags", TRAP_PERF_FLAG_ASYNC, last_signal.flags);
	effect_observed();
}

/* The signal needs a task to go to, and must not reach another program after an exec. */
RULE(sigtrap_needs_task_and_removal)
{
	struct event event = with_sigtrap(fault_event(0)), control = event;

	event_set_flag(&control, ATTR_REMOVE_ON_EXEC);
	expect_refusal(&control, &event, EINVAL);
	event = cpu_wide(control);
	expect_open_errno(&event, EINVAL);
}

/* The signal would kill a child that starts without its parent's handlers, so it gets no copy. */
RULE(sigtrap_needs_handlers)
{
	struct event event = with_sigtrap(inherited(sideband_event(0)));

	event_set_flag(&event, ATTR_REMOVE_ON_EXEC);
	event.attr.comm = 1;
	event_start(&event);
	run_in_child(take_new_name, NULL);
	expect_record(&event, PERF_RECORD_COMM);
	run_without_handlers(take_new_name, NULL);
	expect_no_record(&event, PERF_RECORD_COMM);
}

TOPIC(NULL)
{
	add_case("inherit_thread", &only_threads_inherit, "probe_inherit_thread");
	add_case("inherit_thread", &inherit_thread_needs_inherit, "probe_inherit_thread_alone");
	add_case("remove_on_exec", &event_ends_at_exec, "probe_remove_on_exec");
	add_case("remove_on_exec", &removed_copy_leaves_its_count, "probe_remove_on_exec_read");
	add_case("remove_on_exec", &exec_cannot_enable_and_remove,
		 "probe_remove_and_enable_on_exec");
	add_case("sigtrap", &overflow_raises_sigtrap, "probe_sigtrap");
	add_case("sigtrap", &sigtrap_has_its_own_address, "probe_sigtrap_address_0");
	add_case("sigtrap", &timer_raises_sigtrap, "probe_sigtrap_timer");
	add_case("sigtrap_async", &blocked_sigtrap_is_asynchronous, "probe_sigtrap_blocked");
	add_case("sigtrap", &sigtrap_needs_task_and_removal, "probe_sigtrap_refused");
	add_case("sigtrap", &sigtrap_needs_handlers, "probe_sigtrap_clear_sighand");
}
