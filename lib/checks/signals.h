/* SPDX-License-Identifier: GPL-2.0 */
/* An event's signal, which the thread blocks and then takes when it likes. */
#ifndef PERF_PROBE_SIGNALS_H
#define PERF_PROBE_SIGNALS_H

#include "lib/perf/event.h"

/* By O_ASYNC. The signal then names the descriptor. */
void signal_this_thread(const struct event *event, int signo);
/* Takes it. The kernel sends it from an interrupt or a thread of its own, so it may be late. */
bool signal_comes(int signo);
/* A handler. */
void take_no_notice(int signo);

#endif
