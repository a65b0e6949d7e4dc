// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "hold.h"
#include "host.h"
#include "supervise.h"

#define CASE_SECONDS	20

static struct mailbox *mailbox;
static sigset_t held, original;
static int stop_signal;

static bool is_ignored(int signo)
{
	struct sigaction action;

	return !sigaction(signo, NULL, &action) && action.sa_handler == SIG_IGN;
}

void supervise_start(void)
{
	static const int signals[] = { SIGCHLD, SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM };

	mailbox = shared_alloc(sizeof(*mailbox));
	hold_start();
	sigemptyset(&held);
	signal(SIGCHLD, SIG_DFL);
	/* A blocked signal is queued even if it is ignored, as HUP is under nohup. */
	for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
		if (!is_ignored(signals[i]))
			sigaddset(&held, signals[i]);
	sigprocmask(SIG_BLOCK, &held, &original);
	/* A case's children die with it, and must be gone before its cgroup can go. */
	prctl(PR_SET_CHILD_SUBREAPER, 1);
}

/* False if the case had to be killed. */
static bool wait_for_case(pid_t pid, int *status)
{
	const struct timespec limit = { .tv_sec = CASE_SECONDS };

	for (;;) {
		int signo = sigtimedwait(&held, NULL, &limit);

		if (signo == SIGCHLD && waitpid(pid, status, WNOHANG) == pid)
			return true;
		if (signo == SIGCHLD || (signo < 0 && errno == EINTR))
			continue;
		if (signo > 0)
			stop_signal = signo;
		kill(pid, SIGKILL);
		return false;
	}
}

bool supervise_case(struct test_case *test)
{
	unsigned long complaints = kernel_complaints();
	struct result *result = &test->result;
	int status = 0;
	bool finished;
	pid_t pid;

	memset(mailbox, 0, sizeof(*mailbox));
	pid = fork();
	if (pid < 0) {
		set_result(result, OUTCOME_SKIP, FEATURE_UNTESTED, "fork gave %s",
			   errno_name(errno));
		return true;
	}
	if (!pid) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		perform_case(test, mailbox);
	}
	finished = wait_for_case(pid, &status);
	while (wait(NULL) > 0)
		;
	if (mailbox->leftover[0] && rmdir(mailbox->leftover) && errno != ENOENT)
		warn("cannot remove %s", mailbox->leftover);

	*result = mailbox->result;
	if (kernel_complaints() != complaints)
		set_result(result, OUTCOME_FAIL, FEATURE_BROKEN,
			   "the kernel warned or oopsed during this case; see its log");
	else if (!finished)
		set_result(result, OUTCOME_FAIL, FEATURE_BROKEN,
			   "the case hung: no verdict after %d s", CASE_SECONDS);
	else if (WIFSIGNALED(status))
		set_result(result, OUTCOME_FAIL, FEATURE_BROKEN, "the case died of signal %d (%s)",
			   WTERMSIG(status), strsignal(WTERMSIG(status)));
	else if (result->outcome == OUTCOME_NONE)
		set_result(result, OUTCOME_FAIL, FEATURE_BROKEN,
			   "the case exited with %d and no verdict", WEXITSTATUS(status));
	hold_take_over(result->outcome == OUTCOME_FAIL);
	return !stop_signal;
}

void supervise_finish(void)
{
	if (stop_signal) {
		signal(stop_signal, SIG_DFL);
		raise(stop_signal);
		sigdelset(&original, stop_signal);
	}
	sigprocmask(SIG_SETMASK, &original, NULL);
}
