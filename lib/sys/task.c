// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/sys/cpus.h"
#include "lib/sys/journal.h"
#include "lib/sys/setup.h"
#include "lib/sys/task.h"

#define INITIAL_PID_NS_INODE	0xeffffffc
#define MAX_CASE_FDS		1024
#define THREAD_STACK_SIZE	(512 * 1024)
#define THREAD_STACK_PRESENT	(32 * 1024)

bool in_initial_pid_namespace(void)
{
	struct stat namespace;

	/* A kernel without pid namespaces has the others' directory, and no such link. */
	if (stat("/proc/self/ns/pid", &namespace))
		return !access("/proc/self/ns", F_OK);
	return namespace.st_ino == INITIAL_PID_NS_INODE;
}

bool proc_shows_own_pids(void)
{
	char number[16] = "";

	return readlink("/proc/self", number, sizeof(number) - 1) > 0 && atoi(number) == getpid();
}

/* Newer than the oldest headers that we build with. */
#define CLEAR_SIGHAND	(1ULL << 32)
#define WITH_PIDFD	0x1000
#ifndef SYS_clone3
#define SYS_clone3	435
#endif

pid_t this_tid(void)
{
	return syscall(SYS_gettid);
}

/* A fork copies inherited events, and fails if that does. The control is one without them. */
static void __noreturn explain_failed_fork(int error)
{
	pid_t control;

	for (int fd = STDERR_FILENO + 1; fd < MAX_CASE_FDS; fd++)
		close(fd);
	control = error == EAGAIN ? -1 : fork();
	if (!control)
		_exit(0);
	if (control > 0)
		setup_went_wrong("fork gave %s, and succeeds once the events are closed",
				 errno_name(error));
	skip_for_cause("fork gave %s", errno_name(error));
}

pid_t start_child(work_t *work, void *argument)
{
	pid_t parent = getpid(), child;

	journal(ENTRY_NEW_TASK, -1, NULL, 0, 0);
	child = fork();
	if (child < 0)
		explain_failed_fork(errno);
	if (child)
		return child;
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	/* No parent at all shows in a new pid namespace. */
	if (getppid() == parent || !getppid())
		work(argument);
	_exit(0);
}

void wait_for_child(pid_t child)
{
	int status;

	need_call(waitpid(child, &status, 0) == child, "waitpid");
	if (status)
		setup_went_wrong("a child process ended with wait status %#x", status);
}

pid_t run_in_child(work_t *work, void *argument)
{
	pid_t child = start_child(work, argument);

	wait_for_child(child);
	return child;
}

pid_t run_without_handlers(work_t *work, void *argument)
{
	/* struct clone_args: flags, three addresses, exit_signal, and no stack. */
	uint64_t arguments[8] = { CLEAR_SIGHAND, 0, 0, 0, SIGCHLD };
	pid_t child;

	journal(ENTRY_NEW_TASK, -1, NULL, 0, 0);
	child = syscall(SYS_clone3, arguments, sizeof(arguments));
	if (!child) {
		work(argument);
		_exit(0);
	}
	need_facility(child > 0, "clone3");
	wait_for_child(child);
	return child;
}

void fail_to_fork(void *unused __maybe_unused)
{
	/* The kernel has nowhere to put the pidfd. */
	uint64_t arguments[8] = { WITH_PIDFD, 0, 0, 0, SIGCHLD };
	pid_t child = syscall(SYS_clone3, arguments, sizeof(arguments));

	if (!child)
		_exit(0);
	need_facility(child < 0 && errno == EFAULT, "clone3");
}

struct thread_job {
	work_t *work;
	void *argument;
	char *stack;
	pid_t tid;
};

static __thread const struct thread_job *this_job;

static void *run_job(void *opaque)
{
	struct thread_job *job = opaque;

	this_job = job;
	job->tid = this_tid();
	job->work(job->argument);
	return NULL;
}

static char *map_stack(void)
{
	char *stack = mmap(NULL, THREAD_STACK_SIZE + getpagesize(), PROT_NONE,
			   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	need_call(stack != MAP_FAILED, "mapping a stack");
	need_call(!mprotect(stack, THREAD_STACK_SIZE, PROT_READ | PROT_WRITE), "mprotect");
	/* A dump of the stack stops at the first page that is not present. */
	memset(stack + THREAD_STACK_SIZE - THREAD_STACK_PRESENT, 0, THREAD_STACK_PRESENT);
	return stack;
}

pid_t run_in_thread(work_t *work, void *argument)
{
	struct thread_job job = { work, argument, map_stack(), 0 };
	pthread_attr_t attributes;
	pthread_t thread;

	journal(ENTRY_NEW_TASK, -1, NULL, 0, 0);
	pthread_attr_init(&attributes);
	pthread_attr_setstack(&attributes, job.stack, THREAD_STACK_SIZE);
	errno = pthread_create(&thread, &attributes, run_job, &job);
	need_facility(!errno, "pthread_create");
	pthread_join(thread, NULL);
	/* A join can return before the kernel has folded the thread's events into ours. */
	while (!syscall(SYS_tgkill, getpid(), job.tid, 0))
		usleep(50);
	return job.tid;
}

uintptr_t thread_stack_end(void)
{
	return (uintptr_t)this_job->stack + THREAD_STACK_SIZE;
}

void rename_self(const char *name)
{
	need_call(!prctl(PR_SET_NAME, name), "prctl(PR_SET_NAME)");
}

void do_nothing(void *unused __maybe_unused)
{
}

void need_exec_to_keep_events(void)
{
	if (getuid() != geteuid() || getgid() != getegid())
		skip_for_cause("the real and effective IDs differ, so an exec drops every event");
}

void exec_self(void *unused __maybe_unused)
{
	const char *path = (const char *)getauxval(AT_EXECFN);

	need_exec_to_keep_events();
	if (access(path, R_OK) && errno == EACCES)
		skip_for_cause("this program cannot be read, so an exec of it drops every event");
	execl(path, path, "--exit", NULL);
	need_facility(false, "execl");
}

void rename_and_exec(void *unused __maybe_unused)
{
	rename_self("renamed");
	exec_self(NULL);
}

void sleep_for_ever(void *unused __maybe_unused)
{
	for (;;)
		pause();
}

static struct rusage thread_usage(void)
{
	struct rusage usage;

	need_call(!getrusage(RUSAGE_THREAD, &usage), "getrusage");
	return usage;
}

static sigjmp_buf before_work;

static void leave_work(int signo __maybe_unused)
{
	siglongjmp(before_work, 1);
}

bool gets_sigsegv(work_t *work, void *argument)
{
	struct sigaction once = { .sa_handler = leave_work, .sa_flags = SA_RESETHAND };

	sigaction(SIGSEGV, &once, NULL);
	if (sigsetjmp(before_work, 1))
		return true;
	work(argument);
	signal(SIGSEGV, SIG_DFL);
	return false;
}

long switches_so_far(void)
{
	struct rusage usage = thread_usage();

	return usage.ru_nvcsw + usage.ru_nivcsw;
}

long sleeps_so_far(void)
{
	return thread_usage().ru_nvcsw;
}

void sleep_once(void *unused __maybe_unused)
{
	long before = sleeps_so_far();

	while (sleeps_so_far() == before)
		usleep(100);
}

void take_new_name(void *unused __maybe_unused)
{
	rename_self("renamed");
}

void visit_other_cpu(void *unused __maybe_unused)
{
	move_to_cpu(second_cpu());
	move_to_cpu(home_cpu());
}

static void yield_for_ever(void *unused __maybe_unused)
{
	for (;;)
		sched_yield();
}

void be_preempted(void *unused __maybe_unused)
{
	pid_t rival = start_child(yield_for_ever, NULL);
	long before = thread_usage().ru_nivcsw;

	while (thread_usage().ru_nivcsw == before)
		sched_yield();
	kill(rival, SIGKILL);
}

void cause_sideband(void *unused __maybe_unused)
{
	rename_self("renamed");
	need_call(mmap(NULL, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED,
		  "mmap");
	sleep_once(NULL);
	run_in_child(do_nothing, NULL);
}
