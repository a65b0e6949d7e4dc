// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <signal.h>

#include "lib/checks/signals.h"
#include "lib/sys/task.h"

static sigset_t set_of(int signo)
{
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, signo);
	return set;
}

void signal_this_thread(const struct event *event, int signo)
{
	struct f_owner_ex owner = { F_OWNER_TID, this_tid() };
	sigset_t set = set_of(signo);

	journal_statement("signal_with(fd%d, %d);", event->fd, signo);
	sigprocmask(SIG_BLOCK, &set, NULL);
	need_call(!fcntl(event->fd, F_SETSIG, signo) && !fcntl(event->fd, F_SETOWN_EX, &owner) &&
		  !fcntl(event->fd, F_SETFL, O_ASYNC), "fcntl");
}

bool signal_comes(int signo)
{
	sigset_t set = set_of(signo);
	int got;

	do {
		got = sigtimedwait(&set, NULL, &(struct timespec){ .tv_sec = 1 });
	} while (got < 0 && errno == EINTR);
	return got == signo;
}

void take_no_notice(int signo __maybe_unused)
{
}
