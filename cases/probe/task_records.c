// SPDX-License-Identifier: GPL-2.0
/* FORK, EXIT and COMM records, and who gets side-band records at all. */
#include <errno.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

#include "lib/sys/cpus.h"
#include "lib/perf/ring.h"
#include "lib/checks/recording.h"
#include "lib/sys/work.h"

#define LONGEST_COMM	"fifteen_letters"

struct family {
	pid_t thread, child;
};

static void fork_child(void *family)
{
	((struct family *)family)->child = run_in_child(do_nothing, NULL);
}

static void start_thread_that_forks(void *family)
{
	((struct family *)family)->thread = run_in_thread(fork_child, family);
}

static void expect_task_record(struct event *event, uint32_t type, struct task_body want)
{
	const struct task_body *got = expect_record(event, type).body;

	set_context("the %s record of task %u", record_type_name(type), want.tid);
	expect_equal("pid", want.pid, got->pid);
	expect_equal("tid", want.tid, got->tid);
	if (type == PERF_RECORD_EXIT && got->ppid == got->pid && got->ppid != want.ppid)
		symptom_of("fix_exit_parent", "it names the task as its own parent");
	expect_equal("ppid", want.ppid, got->ppid);
	if (type == PERF_RECORD_FORK)
		expect_equal("ptid", want.ptid, got->ptid);
}

static void expect_fork_and_exit_records(void)
{
	struct event event = inherited(sideband_event(SAMPLE_ID_FIELDS));
	uint32_t self = getpid(), thread, child;
	struct family family;

	event.attr.task = 1;
	event_open_ring(&event);
	record_work(&event, start_thread_that_forks, &family);
	thread = family.thread;
	child = family.child;
	expect_task_record(&event, PERF_RECORD_FORK,
			   (struct task_body){ self, self, thread, self, 0 });
	expect_task_record(&event, PERF_RECORD_FORK,
			   (struct task_body){ child, self, child, thread, 0 });
	expect_task_record(&event, PERF_RECORD_EXIT,
			   (struct task_body){ child, self, child, 0, 0 });
	expect_task_record(&event, PERF_RECORD_EXIT,
			   (struct task_body){ self, getppid(), thread, 0, 0 });
	effect_observed();
}

/* FORK names the new task and the thread that made it; EXIT, the task and its parent. */
EFFECT_RULE(fork_and_exit_name_tasks)
{
	expect_fork_and_exit_records();
}

static void rename_to(void *name)
{
	rename_self(name);
}

static void expect_comm(const struct record *record, const struct recording *recording,
			const char *name)
{
	const struct tid_body *task = record->body;

	expect_sample_id(recording, record);
	expect_equal("COMM's pid", recording->pid, task->pid);
	expect_equal("COMM's tid", recording->tid, task->tid);
	expect(!strncmp(record->name, name, strlen(LONGEST_COMM)), "COMM: wanted '%s', got '%s'",
	       name, record->name);
}

static void rename_to_each_length(void *unused __maybe_unused)
{
	struct event event = sideband_event(SAMPLE_ID_FIELDS);
	char longest[] = LONGEST_COMM;

	event.attr.comm = 1;
	event_open_ring(&event);
	for (char *name = longest; *name; name++) {
		struct recording recording = record_work(&event, rename_to, name);
		struct record record = expect_record(&event, PERF_RECORD_COMM);

		expect_comm(&record, &recording, name);
	}
	event_close(&event);
}

/* COMM has the thread's new name, padded to 8 bytes whatever its length. */
EFFECT_RULE(comm_has_name)
{
	run_in_thread(rename_to_each_length, NULL);
	effect_observed();
}

/* COMM is marked after an exec and not after a rename. The flag only says that the kernel can. */
EFFECT_RULE(comm_tells_exec_from_rename)
{
	struct event event = inherited(sideband_event(SAMPLE_ID_FIELDS));
	struct record record;
	struct recording recording;

	need_flag(ATTR_COMM_EXEC, "comm_exec");
	event.attr.comm = 1;
	event.attr.comm_exec = *(const bool *)variant->row;
	event_open_ring(&event);
	recording = recording_start(&event);
	recording = recording_of_child(recording, run_in_child(rename_and_exec, NULL));
	recording_stop(&recording);
	record = expect_record(&event, PERF_RECORD_COMM);
	expect_comm(&record, &recording, "renamed");
	expect_equal("COMM_EXEC after a rename", 0,
		     record.header.misc & PERF_RECORD_MISC_COMM_EXEC);
	record = expect_record(&event, PERF_RECORD_COMM);
	expect_comm(&record, &recording, program_invocation_short_name);
	expect(record.header.misc & PERF_RECORD_MISC_COMM_EXEC,
	       "%s: COMM_EXEC is clear after an exec", event_describe(&event));
	effect_observed();
}

static const struct request {
	const char *name;
	enum attr_flag flag;
	uint32_t type;
} requests[] = {
	{ "comm", ATTR_COMM, PERF_RECORD_COMM },
	{ "comm_fork", ATTR_COMM, PERF_RECORD_FORK },
	{ "task", ATTR_TASK, PERF_RECORD_FORK },
	{ "task_exit", ATTR_TASK, PERF_RECORD_EXIT },
	{ "mmap", ATTR_MMAP, PERF_RECORD_MMAP },
	{ "mmap_data", ATTR_MMAP_DATA, PERF_RECORD_MMAP },
	{ "mmap2", ATTR_MMAP2, PERF_RECORD_MMAP2 },
};

/* One flag is enough for its records, on a task or on a CPU, with no other event to help. */
RULE(flag_alone_gives_records)
{
	const struct request *row = variant->row;
	struct event events[] = { inherited(sideband_event(0)), cpu_wide(sideband_event(0)) };
	struct event company = sideband_event(0);

	/* But for mmap2, which does not by itself make the kernel look at new mappings. */
	company.attr.mmap = 1;
	if (row->flag == ATTR_MMAP2)
		event_open(&company);
	for (struct event *event = events; event < events + ARRAY_SIZE(events); event++) {
		const struct tid_body *task;
		uint32_t child;

		event_set_flag(event, row->flag);
		if (event->pid == -1 && why_forbidden(event, event_open_errno(event))) {
			caveat("CPU-wide events are not allowed");
			return;
		}
		event_open_ring(event);
		do {
			ring_discard(event);
			event_enable(event);
			child = run_in_child(rename_and_exec, NULL);
			event_disable(event);
		} while (repeat_if(event->pid == -1 && ring_is_crowded(event),
				   "other tasks on the CPU filled the ring"));
		/* A CPU has other tasks' records too. Each of these types starts with a pid. */
		do {
			task = expect_record(event, row->type).body;
		} while (task->pid != child);
		event_close(event);
	}
}

/* An event that is bound to a CPU gets none of what its task does on another. */
RULE(records_keep_to_cpu)
{
	struct event anywhere = with_sideband(sideband_event(0)), bound = anywhere;
	struct record record;

	bound.cpu = second_cpu();
	event_start(&bound);
	event_start(&anywhere);
	cause_sideband(NULL);
	expect_record(&anywhere, PERF_RECORD_COMM);
	expect(!next_record(&bound, &record), "%s: it got a %s record from CPU %d",
	       event_describe(&bound), record_type_name(record.header.type), home_cpu());
}

/* With enable_on_exec, an event's first record is the exec's. */
RULE(exec_enables_event)
{
	struct event event = inherited(sideband_event(0));
	struct record record;

	event.attr.comm = 1;
	event.attr.enable_on_exec = 1;
	event_open_ring(&event);
	run_in_child(rename_and_exec, NULL);
	record = expect_record(&event, PERF_RECORD_COMM);
	expect(strcmp(record.name, "renamed"), "%s: it was enabled before the exec",
	       event_describe(&event));
}

static void check_in_namespace(void *unused __maybe_unused)
{
	rename_to_each_length(NULL);
	expect_fork_and_exit_records();
}

/* Tasks are named as they are known in the pid namespace of whoever opened the event. */
EFFECT_RULE(records_use_pid_namespace)
{
	need_facility(!unshare(CLONE_NEWPID), "unshare(CLONE_NEWPID)");
	run_in_child(check_in_namespace, NULL);
}

/* An event that did not ask, or is disabled, gets none of what another event gets. */
RULE(records_go_only_where_asked)
{
	struct event eager = with_sideband(sideband_event(0));
	struct event disabled = eager, silent = sideband_event(0);
	struct record record;

	event_open_ring(&disabled);
	event_start(&silent);
	event_start(&eager);
	cause_sideband(NULL);
	expect_record(&eager, PERF_RECORD_COMM);
	expect(!next_record(&silent, &record), "an event that asked for nothing got a %s record",
	       record_type_name(record.header.type));
	expect(!next_record(&disabled, &record), "a disabled event got a %s record",
	       record_type_name(record.header.type));
}

TOPIC(NULL)
{
	static const bool with = true, without;

	add_case("task_records", &fork_and_exit_name_tasks, "probe_fork_exit");
	add_case("task_records", &comm_has_name, "probe_comm");
	add_row_cases("task_records", &flag_alone_gives_records, requests, "probe_alone");
	add_case("task_records", &records_go_only_where_asked, "probe_unasked");
	add_case("task_records", &records_keep_to_cpu, "probe_other_cpu");
	add_case("task_records", &exec_enables_event, "probe_enable_on_exec");
	add_case("task_records", &records_use_pid_namespace, "probe_pid_namespace");
	add_case_for("comm_exec", &comm_tells_exec_from_rename, NULL, &with, "probe_comm_exec");
	add_case_for("comm_exec", &comm_tells_exec_from_rename, NULL, &without,
		     "probe_comm_exec_without_flag");
}
