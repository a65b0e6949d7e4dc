// SPDX-License-Identifier: GPL-2.0
/* The signal of O_ASYNC at an overflow: its code, its fd, and the thread that gets it. */
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "lib/perf/ring.h"
#include "lib/sys/work.h"

/* Real-time, so that no two of them merge. */
#define OVERFLOW_SIGNAL	SIGRTMIN
#define NR_OVERFLOWS	3

static sigset_t overflow_signal(void)
{
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, OVERFLOW_SIGNAL);
	return set;
}

/* A disabled event whose overflows queue the signal for this thread. */
static struct event open_signalling_event(uint32_t wakeup_events)
{
	struct f_owner_ex owner = { F_OWNER_TID, this_tid() };
	struct event event = fault_event(0);
	sigset_t set = overflow_signal();

	sigprocmask(SIG_BLOCK, &set, NULL);
	/* Where the kernel cannot queue the signal, it sends a plain SIGIO. */
	for (int i = 0; i <= NR_OVERFLOWS; i++)
		if (sigqueue(getpid(), OVERFLOW_SIGNAL, (union sigval){}))
			skip_untested("this user may queue too few signals; raise ulimit -i");
	for (int i = 0; i <= NR_OVERFLOWS; i++)
		sigwaitinfo(&set, NULL);
	event.attr.wakeup_events = wakeup_events;
	event_open(&event);
	need_call(!fcntl(event.fd, F_SETOWN_EX, &owner) &&
		  !fcntl(event.fd, F_SETSIG, OVERFLOW_SIGNAL) &&
		  !fcntl(event.fd, F_SETFL, O_ASYNC), "fcntl");
	return event;
}

static bool take_signal(siginfo_t *info)
{
	static const struct timespec at_once;
	sigset_t set = overflow_signal();

	return sigtimedwait(&set, info, &at_once) == OVERFLOW_SIGNAL;
}

static siginfo_t work_for_signal(const struct event *event)
{
	struct deadline deadline = deadline_start();
	siginfo_t info;

	while (!take_signal(&info)) {
		expect(!deadline_passed(&deadline), "%s: its overflows raise no signal",
		       event_describe(event));
		touch_page();
		spin();
	}
	expect_equal("si_fd", event->fd, info.si_fd);
	return info;
}

/* An overflow signals POLL_IN, with no ring and no wakeup mark. */
EFFECT_RULE(overflow_signals)
{
	struct event event = open_signalling_event(0);

	event_enable(&event);
	expect_equal("si_code", POLL_IN, work_for_signal(&event).si_code);
	effect_observed();
}

/* False if the event overflowed once more before it was disabled, which replaces POLL_HUP. */
static bool works_until_hangup(const struct event *event)
{
	struct deadline deadline = deadline_start();
	int nr_signals = 0;
	siginfo_t info;

	for (;;) {
		uint64_t count = event_count(event);

		/* Where a CPU cannot interrupt itself, the signal waits for its next interrupt. */
		if (count >= NR_OVERFLOWS)
			sleep_once(NULL);
		while (take_signal(&info)) {
			expect_equal("si_fd", event->fd, info.si_fd);
			if (info.si_code == POLL_HUP)
				return true;
			nr_signals++;
		}
		if (count > NR_OVERFLOWS)
			return false;
		expect(!deadline_passed(&deadline), "%d overflows gave %d signals, and no POLL_HUP",
		       (int)count, nr_signals);
		if (count < NR_OVERFLOWS)
			touch_page();
	}
}

/* The overflow that uses up IOC_REFRESH's limit signals POLL_HUP, and no earlier one does. */
RULE(last_overflow_hangs_up)
{
	bool hung_up;

	depend_on("notify_signal");
	do {
		struct event event = open_signalling_event(!!variant->row);

		if (variant->row)
			event_map(&event, 1);
		expect_ioctl(&event, REFRESH, NR_OVERFLOWS, 0);
		hung_up = works_until_hangup(&event);
		expect(event_count(&event) >= NR_OVERFLOWS, "POLL_HUP came before overflow %d",
		       NR_OVERFLOWS);
		event_close(&event);
	} while (repeat_if(!hung_up, "the event counted past its limit, and gave no POLL_HUP"));
}

static void expect_no_signal(void *unused __maybe_unused)
{
	siginfo_t info;

	expect(!take_signal(&info), "another thread could take the signal");
}

/* With F_OWNER_TID the signal waits for that thread alone. */
RULE(signal_goes_to_owner)
{
	struct event event = open_signalling_event(0);

	depend_on("notify_signal");
	event_enable(&event);
	touch_page();
	event_disable(&event);
	run_in_thread(expect_no_signal, NULL);
	work_for_signal(&event);
}

TOPIC(NULL)
{
	add_case("overflow_signal", &overflow_signals, "notify_signal");
	add_case("overflow_signal", &last_overflow_hangs_up, "notify_signal_refresh");
	/* A ring's wakeup has a code of its own, which must not take the place of POLL_HUP. */
	add_case_for("overflow_signal", &last_overflow_hangs_up, NULL, "with a ring",
		     "notify_signal_refresh_ring");
	add_case("overflow_signal", &signal_goes_to_owner, "notify_signal_thread");
}
