// SPDX-License-Identifier: GPL-2.0
#include <string.h>
#include <unistd.h>

#include "lib/explain/slice.h"
#include "lib/pmu/pmu.h"

#define NOT_AN_ANSWER	"what went wrong is not the answer to one call"

static bool is_wrong(const struct call *call)
{
	return call->entry->kind == ENTRY_WRONG_ERRNO || call->entry->kind == ENTRY_WRONG_VALUE;
}

static const char *find_failure(const struct calls *calls, struct slice *slice)
{
	const struct call *call = calls->first;

	*slice = (struct slice){ .start = call };
	if (call == calls->end)
		return "the case made no call";
	do {
		call++;
	} while (call < calls->end && call->entry->kind != ENTRY_CASE && !is_wrong(call));
	if (call == calls->end || !is_wrong(call))
		return NOT_AN_ANSWER;
	slice->wrong = call;
	if (call->entry->tid != slice->start->entry->tid)
		return "the call that went wrong was another task's";
	if (call->entry->kind == ENTRY_WRONG_VALUE)
		return NULL;
	if (call->entry->arguments[1])
		return "the case had changed its user, its limits or a setting";
	while (--call > slice->start && !slice->culprit)
		if (call->result && call->entry->tid == slice->start->entry->tid)
			slice->culprit = call;
	return slice->culprit ? NULL : NOT_AN_ANSWER;
}

static bool takes_an_event(const struct call *call)
{
	const struct request *request = request_of(call->entry);

	return call->entry->kind == ENTRY_IOCTL && request && request->argument == AN_EVENT;
}

/* An event that was closed before the failure was only a control, unless the rest need it. */
static void choose_events(const struct calls *calls, const struct slice *slice)
{
	bool keeps_all = slice->start->entry->arguments[1];

	for (struct call *call = (struct call *)slice->wrong; call-- > slice->start;) {
		const struct entry *entry = call->entry;
		bool stays = !call->close || call->close > slice->wrong || keeps_all;
		struct call *target;

		/* The events that the runner holds only save time. */
		if (entry->kind == ENTRY_OPEN && value_of(call) >= 0 &&
		    entry->tid == slice->start->entry->tid && entry->arguments[0] != getpid())
			call->is_needed |= stays;
		call->is_needed |= call == slice->culprit;
		if (call->event && call->is_needed)
			call->event->is_needed = true;
		target = takes_an_event(call) ? open_of(calls, call, entry->arguments[1]) : NULL;
		if (target)
			target->is_needed = true;
	}
}

static const char *why_not_open(const struct entry *entry, const struct slice *slice)
{
	struct event event = attr_in(entry);
	const struct pmu *pmu = pmu_of_type(event.attr.type);
	pid_t pid = entry->arguments[0];

	if (entry->arguments[2] & PERF_FLAG_PID_CGROUP && pid != -1)
		return slice->start->entry->arguments[1] ? NULL : "it needs the case's cgroups";
	if (pid && pid != -1 && pid != entry->tid)
		return "it opens an event on another task";
	if (pmu && (!strcmp(pmu->name, "uprobe") || !strcmp(pmu->name, "kprobe")))
		return "it needs the case's own probe";
	return NULL;
}

static const char *why_not(const struct call *call, const struct slice *slice)
{
	const struct entry *entry = call->entry;
	const struct request *request = request_of(entry);

	if (entry->tid != slice->start->entry->tid)
		return "several tasks use its events";
	if (entry->kind == ENTRY_OPEN)
		return why_not_open(entry, slice);
	if (entry->kind == ENTRY_IOCTL && request && request->argument == OF_BPF)
		return "it needs a BPF program";
	return NULL;
}

const char *slice_calls(const struct calls *calls, struct slice *slice)
{
	const char *obstacle = find_failure(calls, slice);
	bool is_inherited = false;

	if (obstacle)
		return obstacle;
	choose_events(calls, slice);
	for (struct call *call = calls->first + 1; call < slice->wrong && !obstacle; call++) {
		const struct entry *entry = call->entry;

		if (entry->kind == ENTRY_NEW_TASK && is_inherited &&
		    call[-1].entry->kind != ENTRY_STATEMENT)
			return "a child inherits its events";
		if (entry->kind == ENTRY_STATEMENT && !call->event)
			call->is_needed = entry->tid == slice->start->entry->tid;
		else if (entry->kind != ENTRY_OPEN && entry->kind != ENTRY_RECORD)
			call->is_needed |= call->event && call->event->is_needed;
		if (!call->is_needed)
			continue;
		is_inherited |= entry->kind == ENTRY_OPEN && attr_in(entry).attr.inherit;
		obstacle = why_not(call, slice);
	}
	return obstacle;
}
