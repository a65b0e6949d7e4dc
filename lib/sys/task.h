/* SPDX-License-Identifier: GPL-2.0 */
/* Children, threads and the scheduler's doings, for a case to cause records with. */
#ifndef PERF_PROBE_TASK_H
#define PERF_PROBE_TASK_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

typedef void work_t(void *argument);

pid_t this_tid(void);
/* False too where /proc does not tell. */
bool in_initial_pid_namespace(void);
/* Whether /proc knows tasks by the numbers that this one knows them by. */
bool proc_shows_own_pids(void);
/* The child dies with the case. A verdict that it gives is the case's. */
pid_t start_child(work_t *work, void *argument);
void wait_for_child(pid_t child);
/* These return, with the task's id, once it has exited. */
pid_t run_in_child(work_t *work, void *argument);
pid_t run_in_thread(work_t *work, void *argument);
/* By CLONE_CLEAR_SIGHAND, behind the C library's back: the work can make only system calls. */
pid_t run_without_handlers(work_t *work, void *argument);
/* Does the work in this task, as far as a SIGSEGV if it gets one. */
bool gets_sigsegv(work_t *work, void *argument);
/* In a thread of run_in_thread(): the first address above its stack, which cannot be read. */
uintptr_t thread_stack_end(void);

/* How often this thread has lost its CPU, willingly or not. */
long switches_so_far(void);
long sleeps_so_far(void);

void rename_self(const char *name);

/* Work that takes no argument. */
work_t do_nothing;
work_t sleep_for_ever;
/* The fork fails late, when the child has its copies of the events. */
work_t fail_to_fork;
/* The name is "renamed". */
work_t take_new_name;
void need_exec_to_keep_events(void);
/* Becomes this program anew, which exits at once. The second takes the name "renamed" first. */
work_t exec_self;
work_t rename_and_exec;
/* These return once the scheduler has really done that to the task. */
work_t sleep_once;
work_t be_preempted;
/* Goes to second_cpu() and back home. */
work_t visit_other_cpu;
/* Causes each record that with_sideband() asks for. */
work_t cause_sideband;

#endif
