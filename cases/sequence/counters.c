// SPDX-License-Identifier: GPL-2.0
/* The model of groups that compete for a core PMU's counters. Each slot is the leader of one. */
#include <sys/param.h>

#include "cases/sequence/seeds.h"
#include "lib/checks/overcommit.h"
#include "lib/sys/privilege.h"
#include "lib/sys/work.h"

/* Those that take cycles, and that nobody had pinned as the case began. */
static unsigned int nr_counters;
static bool may_watch_cpu;

static struct group {
	struct event members[MAX_COUNTERS];	/* the leader is in the slot */
	unsigned int size;
	bool is_in_error;
	/* During the last work: */
	bool has_run, has_waited;
} groups[NR_SLOTS];

static struct group *group_of(const struct slot *slot)
{
	return &groups[slot - model.slots];
}

/* Another program's event would change who gets a counter. */
#define agree_if_alone(agrees, ...) \
	((agrees) ? (void)0 : (skip_if_programs_hold_counters(), agree(false, __VA_ARGS__)))

/* A CPU's groups are neither pinned nor exclusive, which would stop other programs' events. */
static bool is_wide(const struct step *step)
{
	return may_watch_cpu && step->is_wider && !step->pinned && !step->exclusive;
}

static unsigned int size_of_group(const struct step *step)
{
	return MAX(1, step->thirds * nr_counters / 3);
}

static void describe_group(FILE *text, const struct step *step)
{
	fprintf(text, " group of %u for %u counters%s%s%s", size_of_group(step), nr_counters,
		is_wide(step) ? ", on the CPU" : "", step->pinned ? ", pinned" : "",
		step->exclusive ? ", exclusive" : "");
}

static void enable_group(struct slot *slot)
{
	event_enable(&slot->event);
	slot->is_enabled = true;
	group_of(slot)->is_in_error = false;
}

static void open_group(struct slot *slot, const struct step *step)
{
	struct event event = is_wide(step) ? cpu_wide(model.probe->event) : model.probe->event;
	struct group *group = group_of(slot);
	static int clock;

	*slot = (struct slot){ .event = event, .age = clock++, .is_open = true };
	slot->event.attr.pinned = step->pinned;
	slot->event.attr.exclusive = step->exclusive;
	event_open(&slot->event);
	group->size = size_of_group(step);
	group->is_in_error = false;
	for (unsigned int i = 0; i < group->size - 1; i++) {
		group->members[i] = as_sibling(event, &slot->event);
		event_open(&group->members[i]);
	}
	if (!step->disabled)
		enable_group(slot);
}

static void close_group(struct slot *slot)
{
	close_events(group_of(slot)->members, group_of(slot)->size - 1);
	event_close(&slot->event);
	slot->is_open = false;
}

static bool wants_counters(const struct slot *slot)
{
	return slot->is_enabled && !group_of(slot)->is_in_error;
}

/* What some groups ask for together. */
struct demand {
	unsigned int nr_counters, nr_groups;
	bool is_exclusive;
};

static void add_demand(struct demand *demand, const struct slot *slot)
{
	demand->nr_counters += group_of(slot)->size;
	demand->nr_groups++;
	demand->is_exclusive |= slot->event.attr.exclusive;
}

static bool can_be_met(const struct demand *demand)
{
	return demand->nr_counters <= nr_counters &&
	       (!demand->is_exclusive || demand->nr_groups < 2);
}

static struct demand pinned_before(int age)
{
	struct demand demand = {};

	for_each_slot(slot)
		if (slot->event.attr.pinned && wants_counters(slot) && slot->age < age)
			add_demand(&demand, slot);
	return demand;
}

/* The oldest come first. Kernels differ in whether any can follow one that has not fitted. */
static void compare_errors(void)
{
	int first_refused = INT_MAX;

	for_each_slot(slot) {
		struct demand demand = pinned_before(slot->age + 1);

		if (slot->event.attr.pinned && wants_counters(slot) && !can_be_met(&demand))
			first_refused = MIN(first_refused, slot->age);
	}
	for_each_slot(slot) {
		struct group *group = group_of(slot);
		bool may_fail = slot->event.attr.pinned && wants_counters(slot);
		bool must_fail = group->is_in_error || slot->age == first_refused;
		bool has_failed = is_in_error(&slot->event);

		/* Before that fix, an exclusive group gave way to any event on its CPU. */
		if (has_failed && !must_fail && slot->event.attr.exclusive)
			suspect(CASE_NAME("fix_exclusive_rotation"));
		if (!may_fail || slot->age <= first_refused)
			agree_if_alone(has_failed == must_fail, slot, "it reads as %s",
				       has_failed ? "empty" : "if it had a place");
		group->is_in_error = has_failed;
	}
}

/* With no verdict if another program has just taken a pinned group's counters. */
static struct read_values read_group(struct slot *slot, struct event *event)
{
	agree_if_alone(!is_in_error(&slot->event), slot, "it has lost its place");
	return event_read(event);
}

/* It stands for the group, since it runs only if all the others have got a counter. */
static struct event *last_member(struct slot *slot)
{
	struct group *group = group_of(slot);

	return group->size > 1 ? &group->members[group->size - 2] : &slot->event;
}

static void compare_gains(struct slot *slot, const struct read_values *now)
{
	const struct read_values *last = &slot->last_read;
	uint64_t enabled = now->enabled - last->enabled, running = now->running - last->running;
	uint64_t count = now->member[0].value - last->member[0].value;
	struct group *group = group_of(slot);

	agree(slot->is_enabled || !(enabled || count), slot, "it is disabled, and goes on");
	agree(!count || running || !enabled, slot, "it counts, and has not run");
	group->has_run = running;
	group->has_waited = running < enabled;
	agree_if_alone(!group->has_waited || !slot->event.attr.pinned, slot,
		       "it is pinned, and has waited");
}

static void work_and_compare(void)
{
	struct demand running = {}, in_task[2] = {};

	compare_errors();
	for_each_slot(slot)
		if (!group_of(slot)->is_in_error)
			slot->last_read = read_group(slot, last_member(slot));
	spin();
	for_each_slot(slot) {
		struct group *group = group_of(slot);
		struct read_values now;

		if (group->is_in_error)
			continue;
		now = read_group(slot, last_member(slot));
		compare_gains(slot, &now);
		if (!group->has_run || group->has_waited)
			continue;
		add_demand(&running, slot);
		if (!slot->event.pid)
			add_demand(&in_task[slot->event.attr.pinned], slot);
	}
	agree_if_alone(running.nr_counters <= nr_counters, NULL, "%u events run at once",
		       running.nr_counters);
	agree(can_be_met(&in_task[false]) && can_be_met(&in_task[true]), NULL,
	      "an exclusive group runs beside another of its rank");
}

static bool has_exclusive_group(void)
{
	for_each_slot(slot)
		if (slot->event.attr.exclusive && wants_counters(slot))
			return true;
	return false;
}

/* A group that waits is tried again only when the kernel next rotates them. */
static void expect_turn(struct slot *slot, bool for_good)
{
	struct deadline deadline = deadline_start();
	const struct group *group = group_of(slot);

	while (!group->has_run || (for_good && group->has_waited)) {
		bool is_overdue = deadline_passed(&deadline);

		if (is_overdue) {
			skip_if_turns_are_long(&slot->event);
			suspect(has_exclusive_group() ? CASE_NAME("fix_exclusive_rotation") :
							CASE_NAME("fix_rotation_stalls"));
		}
		agree_if_alone(!is_overdue, slot, "there is room for it, and it %s",
			       for_good ? "has to wait" : "gets no turn");
		work_and_compare();
	}
}

static void perform_step(const struct step *step)
{
	struct slot *slot = &model.slots[step->slot];
	struct demand all = {};

	if (step->action == STEP_FORK) {
		run_in_child(do_nothing, NULL);
	} else if (!step_applies(step)) {
		return;
	} else if (step->action == STEP_OPEN) {
		open_group(slot, step);
	} else if (step->action == STEP_CLOSE) {
		close_group(slot);
	} else if (step->action == STEP_ENABLE) {
		enable_group(slot);
	} else {
		event_disable(&slot->event);
		slot->is_enabled = false;
	}
	work_and_compare();
	for_each_slot(each)
		if (wants_counters(each))
			add_demand(&all, each);
	for_each_slot(each)
		if (wants_counters(each) && can_be_met(&all))
			expect_turn(each, true);
}

/* A task's groups get only what the CPU's leave. */
static void expect_turns(void)
{
	struct demand pinned = pinned_before(INT_MAX);
	bool has_wide = false;

	for_each_slot(slot)
		has_wide |= slot->event.pid && slot->is_enabled;
	for_each_slot(slot) {
		if (slot->event.attr.pinned || !slot->is_enabled || pinned.is_exclusive ||
		    (has_wide && !slot->event.pid))
			continue;
		if (pinned.nr_counters + group_of(slot)->size <= nr_counters)
			expect_turn(slot, false);
	}
}

static const struct model_ops counter_ops = {
	.actions = ACTION(OPEN) | ACTION(CLOSE) | ACTION(ENABLE) | ACTION(DISABLE) | ACTION(FORK),
	.perform = perform_step,
	.finish = expect_turns,
	.describe_open = describe_group,
};

/* Groups get counters by their rank, never more than there are, and none waits for nothing. */
EFFECT_RULE(scarce_counters_agree)
{
	struct probe probe = { .event = timed_cycles(variant->pmu) };
	struct event held = probe.event, wide = cpu_wide(probe.event);

	/* POWER's driver refuses a group of as many as can run one by one. */
	if (core_driver() == DRIVER_OTHER)
		skip_untested("only the drivers of x86 and Arm are known to share counters so");
	nr_counters = nr_free_counters(probe.event);
	if (!nr_counters)
		skip_if_counters_held(&probe.event);
	if (nr_counters == MAX_COUNTERS)
		skip_untested("%s has no limit on its counters", variant->pmu->name);
	may_watch_cpu = !why_forbidden(&wide, event_open_errno(&wide));
	/* A driver sets its hardware up for the first event, and lets go of it after the last. */
	event_open(&held);
	expect_agreement(variant, &counter_ops, &probe, 9);
}

TOPIC(NULL)
{
	add_sequence_cases(&scarce_counters_agree, "sequence_counters", true);
}
