// SPDX-License-Identifier: GPL-2.0
/*
 * Fixes of sigtrap. The signal is sent on the way back to user mode, so most cases
 * make an event overflow in a system call that also ends the event.
 */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/checks/signals.h"
#include "lib/perf/ring.h"
#include "lib/pmu/probes.h"
#include "lib/sys/cpus.h"
#include "lib/sys/privilege.h"
#include "lib/sys/textfile.h"
#include "lib/sys/traced_child.h"
#include "lib/sys/work.h"

static struct event with_sigtrap(struct event event)
{
	need_flag(ATTR_SIGTRAP, "sigtrap");
	event_set_flag(&event, ATTR_SIGTRAP);
	event_set_flag(&event, ATTR_REMOVE_ON_EXEC);
	return event;
}

/* Not the system call's own tracepoint, which misses a 32-bit task on a 64-bit kernel. */
static struct event trap_on_syscall(long number, pid_t pid)
{
	struct event event = with_sigtrap(tracepoint_event("raw_syscalls/sys_enter", 0));
	char filter[32];

	snprintf(filter, sizeof(filter), "id == %ld", number);
	event.pid = pid;
	event_open(&event);
	expect_ioctl(&event, SET_FILTER, filter, 0);
	event_enable(&event);
	return event;
}

/* The kernel faults when it reads the path. */
static void exec_with_fault(void *path)
{
	need_call(!madvise(path, PATH_MAX, MADV_DONTNEED), "madvise");
	execl(path, "exec", "--exit", NULL);
	need_facility(false, "execl");
}

static void set_id_exec_with_fault(void *path)
{
	need_facility(!setegid(!getgid()), "setegid");
	exec_with_fault(path);
}

/* Leaves the child at the end of an exec in which a sigtrap event overflowed. */
static void overflow_in_exec(pid_t child, const char *path)
{
	struct event event = with_sigtrap(fault_event(PERF_SAMPLE_ADDR));

	event.pid = child;
	event.attr.exclude_user = 1;
	event.attr.exclude_kernel = 0;
	event_start(&event);
	run_to_exec(child);
	while (expect_record(&event, PERF_RECORD_SAMPLE).sample.addr - (uintptr_t)path >= PATH_MAX)
		;
}

static char *share_own_path(void)
{
	char *path = shared_alloc(PATH_MAX);

	need_exec_to_keep_events();
	snprintf(path, PATH_MAX, "%s", (const char *)getauxval(AT_EXECFN));
	return path;
}

/* The new program gets no signal from an event that its exec removed. */
FIX(sigtrap_after_exec, {
	.hash = "6f083fbccd5f",
	.subject = "perf/core: Don't send SIGTRAP after exec removed the event",
	.repairs = { "97ba62b27867 perf: Add support for SIGTRAP on perf events" },
	.needs = { "c5d93d23a260 perf: Enqueue SIGTRAP always via task_work." },
	.release = "7.4",
	.symptom = "A sigtrap event that overflows in execve() kills the new program.",
})
{
	char *path = share_own_path();
	pid_t child;

	if (prctl(PR_GET_DUMPABLE) != 1)
		skip_untested("this program is not dumpable, so its exec is no ordinary one");
	child = start_traced_child(exec_with_fault, path);
	overflow_in_exec(child, path);
	expect_fixed(!run_to_exit(child),
		     "an overflow in execve() sent SIGTRAP to the new program");
}

/* A set-id exec ends all of a task's events, and a signal on its way is dropped quietly. */
FIX(sigtrap_set_id_exec, {
	.hash = "ffb684f2aa14",
	.subject = "perf: Fix race between perf_event_exit_task() and perf_pending_task()",
	.repairs = { "97ba62b27867 perf: Add support for SIGTRAP on perf events" },
	.needs = { "3da6bb419750 perf/core: Fix WARN in perf_sigtrap()" },
	.release = "7.3",
	.symptom = "The kernel warns when a sigtrap event overflows in a set-id exec.",
	.harm = HARM_WARNS,
})
{
	struct event lasting = software_event(PERF_COUNT_SW_DUMMY);
	char *path = share_own_path();
	struct pollfd ended = {};

	if (!has_capability(CAP_SETGID) || !has_capability(CAP_SYS_PTRACE))
		skip_untested("tracing a set-id exec needs CAP_SETGID and CAP_SYS_PTRACE");
	lasting.pid = start_traced_child(set_id_exec_with_fault, path);
	event_open_ring(&lasting);
	overflow_in_exec(lasting.pid, path);
	ended.fd = lasting.fd;
	if (poll(&ended, 1, 0) != 1) {
		if (file_mentions("/proc/sys/fs/suid_dumpable", "1"))
			skip_untested("with suid_dumpable=1, a set-id exec ends no event");
		fail("a set-id exec did not end the task's events");
	}
	run_to_exit(lasting.pid);
}

/* So is a signal from an overflow in the task's exit. */
FIX(sigtrap_exit, {
	.hash = "3da6bb419750",
	.subject = "perf/core: Fix WARN in perf_sigtrap()",
	.release = "6.16",
	.symptom = "The kernel warns when a sigtrap event overflows in exit().",
	.options = "CONFIG_FTRACE",
	.harm = HARM_WARNS,
})
{
	struct event event = trap_on_syscall(SYS_exit_group, start_traced_child(do_nothing, NULL));

	run_to_exit(event.pid);
	expect_equal("the calls of exit_group()", 1, event_count(&event));
}

static sigjmp_buf after_signal;
static unsigned long signal_data;

/* It does not return: on arm64, the write that hit a breakpoint would hit it again. */
static void leave_by_jump(int signo __maybe_unused, siginfo_t *info, void *context __maybe_unused)
{
	/* Older libcs have no name for si_perf_data, which follows si_addr. */
	memcpy(&signal_data, (char *)info + offsetof(siginfo_t, si_addr) + sizeof(void *),
	       sizeof(signal_data));
	siglongjmp(after_signal, 1);
}

/* Gives the signal's si_perf_data. */
static unsigned long expect_sigtrap_from(work_t *work, void *argument)
{
	struct sigaction action = { .sa_sigaction = leave_by_jump, .sa_flags = SA_SIGINFO };
	struct deadline deadline = deadline_start();

	sigaction(SIGTRAP, &action, NULL);
	if (!sigsetjmp(after_signal, true)) {
		work(argument);
		while (!deadline_passed(&deadline))
			spin();
		fail("an overflow raised no SIGTRAP");
	}
	signal(SIGTRAP, SIG_IGN);
	return signal_data;
}

static void close_by_dup3(void *fd)
{
	dup3(STDERR_FILENO, *(int *)fd, 0);
}

static void close_by_close(void *fd)
{
	close(*(int *)fd);
}

static void overflow_in_last_close(long syscall_number, work_t *close_it)
{
	struct event event = trap_on_syscall(syscall_number, 0);
	int no_fd = -1;

	expect_sigtrap_from(close_it, &no_fd);
	close_it(&event.fd);
}

/* A call that closes an event returns, even if it made that event overflow. */
FIX(sigtrap_close, {
	.hash = "56799bc03565",
	.subject = "perf: Fix hang while freeing sigtrap event",
	.repairs = { "3a5465418f5f perf: Fix event leak upon exec and file release" },
	.release = "6.15",
	.symptom =
		"A task hangs, unkillably, if the call that closes a sigtrap event also makes it overflow.",
	.options = "CONFIG_FTRACE",
	.harm = HARM_HANGS,
})
{
	depend_on("probe_sigtrap");
	overflow_in_last_close(SYS_dup3, close_by_dup3);
	overflow_in_last_close(SYS_close, close_by_close);
}

static long word;

static void expect_new_sig_data(void *unused __maybe_unused)
{
	raise(SIGSTOP);
	expect_equal("si_perf_data in a child", 2, expect_sigtrap_from(write_word, &word));
}

/* MODIFY_ATTRIBUTES changes the sig_data that the next signal carries, in children too. */
FIX(sig_data_modified, {
	.hash = "3c25fc97f559",
	.subject = "perf: Copy perf_event_attr::sig_data on modification",
	.repairs = { "97ba62b27867 perf: Add support for SIGTRAP on perf events" },
	.release = "5.17",
	.symptom = "MODIFY_ATTRIBUTES cannot change sig_data.",
})
{
	struct event event = inherited(with_sigtrap(breakpoint_event(&word, 0)));
	pid_t child;

	depend_on("probe_sigtrap");
	forbid_context_swap();
	event.tail.sig_data = 1;
	event_open(&event);
	event.attr.disabled = 0;
	expect_ioctl(&event, MODIFY_ATTRIBUTES, &event.attr, 0);
	expect_equal("si_perf_data", 1, expect_sigtrap_from(write_word, &word));

	event.tail.sig_data = ULONG_MAX;
	expect_fixed_answer(!event_ioctl(&event, PERF_EVENT_IOC_MODIFY_ATTRIBUTES,
					 (uintptr_t)&event.attr),
			    "MODIFY_ATTRIBUTES with a new sig_data gave %s", errno_name(errno));
	expect_fixed(expect_sigtrap_from(write_word, &word) == ULONG_MAX,
		     "the signal after MODIFY_ATTRIBUTES does not carry the new sig_data");

	child = start_child(expect_new_sig_data, NULL);
	need_call(waitpid(child, NULL, WUNTRACED) == child, "waitpid");
	event.tail.sig_data = 2;
	expect_ioctl(&event, MODIFY_ATTRIBUTES, &event.attr, 0);
	kill(child, SIGCONT);
	wait_for_child(child);
}

static struct event on_own_wakeups(struct event event)
{
	char filter[32];

	snprintf(filter, sizeof(filter), "pid == %d", this_tid());
	/* A waker looks only at the events that are bound to its CPU. */
	event.cpu = home_cpu();
	event_open(&event);
	expect_ioctl(&event, SET_FILTER, filter, 0);
	event_enable(&event);
	return event;
}

/* A tracepoint that one task hits on behalf of another is left out for a sigtrap event. */
FIX(sigtrap_other_task, {
	.hash = "73743c3b0922",
	.subject = "perf: Ignore sigtrap for tracepoints destined for other tasks",
	.release = "5.16",
	.symptom = "The kernel warns when a task with a sigtrap event on sched_wakeup is woken.",
	.options = "CONFIG_FTRACE",
	.harm = HARM_WARNS,
})
{
	struct event control = tracepoint_event("sched/sched_wakeup", 0);
	struct event event = with_sigtrap(control);

	if (!in_initial_pid_namespace())
		skip_untested("a tracepoint knows this task by another pid");
	signal(SIGTRAP, take_no_notice);
	control = on_own_wakeups(control);
	event = on_own_wakeups(event);
	do
		run_in_child(sleep_once, NULL);
	while (repeat_if(!event_count(&control), "the child ended before its parent slept"));
	expect_fixed(!event_count(&event), "a sigtrap event overflowed in another task");
}

static void overflow_while_blocked(void *unused __maybe_unused)
{
	struct event event = with_sigtrap(fault_event(0));
	struct deadline deadline = deadline_start();
	sigset_t trap, blocked, pending;

	sigemptyset(&trap);
	sigaddset(&trap, SIGTRAP);
	sigprocmask(SIG_BLOCK, &trap, NULL);
	event_open(&event);
	event_enable(&event);
	touch_page();
	do {
		expect(!deadline_passed(&deadline), "an overflow raised no SIGTRAP");
		spin();
		sigpending(&pending);
		sigprocmask(SIG_BLOCK, NULL, &blocked);
		expect_fixed(sigismember(&blocked, SIGTRAP), "an overflow unblocked SIGTRAP");
	} while (!sigismember(&pending, SIGTRAP));
	event_disable(&event);
}

/* A blocked SIGTRAP waits. The child is traced, so that a forced one does not kill it. */
FIX(sigtrap_blocked, {
	.hash = "78ed93d72ded",
	.subject = "signal: Deliver SIGTRAP on perf event asynchronously if blocked",
	.release = "5.19",
	.symptom = "A sigtrap event kills a task that has blocked SIGTRAP.",
})
{
	depend_on("probe_sigtrap");
	run_to_exit(start_traced_child(overflow_while_blocked, NULL));
}

static int nr_traps;

static void count_trap(int signal __maybe_unused)
{
	__atomic_add_fetch(&nr_traps, 1, __ATOMIC_RELAXED);
}

/* An overflow in the very switch that takes its event off the CPU is signalled too. */
FIX(sigtrap_at_switch, {
	.hash = "ca6c21327c6a",
	.subject = "perf: Fix missing SIGTRAPs",
	.repairs = { "97ba62b27867 perf: Add support for SIGTRAP on perf events" },
	.release = "6.1",
	.symptom = "A sigtrap event that overflows as it leaves the CPU sends nothing, and stops.",
})
{
	/* With SIGTRAP blocked, a kernel that lacks 78ed93d72ded would kill the task. */
	struct sigaction action = { .sa_handler = count_trap, .sa_flags = SA_NODEFER | SA_RESTART };
	struct event event = new_event(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES);

	depend_on("probe_sigtrap");
	event.attr.sample_period = 1;
	event = with_sigtrap(event);
	sigaction(SIGTRAP, &action, NULL);
	event_open(&event);
	event_enable(&event);
	sleep_once(NULL);
	event_disable(&event);
	expect(event_count(&event), "a sleep was not counted");
	expect_fixed(__atomic_load_n(&nr_traps, __ATOMIC_RELAXED),
		     "the overflow of a context switch raised no SIGTRAP");
}
