// SPDX-License-Identifier: GPL-2.0
/* Tracers and the events around them: ITRACE_START, exclusion, AUX samples, output and pauses. */
#include <errno.h>

#include "lib/perf/aux_area.h"
#include "lib/perf/ring.h"
#include "lib/pmu/test_pmu.h"
#include "lib/sys/cpus.h"
#include "lib/sys/work.h"

#define SNAPSHOT_SIZE	64

static const uint8_t *open_with_area(struct event *tracer)
{
	event_open_ring(tracer);
	return event_map_aux(tracer, PROT_READ | PROT_WRITE);
}

/* A tracer's first start gives one ITRACE_START, which names the task. */
EFFECT_RULE(start_names_the_task)
{
	struct event event = tracer_event(PROBE_IDLES);
	const struct tid_body *body;

	event_start(&event);
	body = expect_tracer_record(&event, PERF_RECORD_ITRACE_START);
	expect_equal("the pid", getpid(), body->pid);
	expect_equal("the tid", this_tid(), body->tid);
	sleep_once(NULL);
	expect_no_record(&event, PERF_RECORD_ITRACE_START);
	effect_observed();
}

/* An exclusive PMU takes no two events that could run at once, nor a task's beside a CPU's. */
EFFECT_RULE(lone_tracer_takes_one_event)
{
	struct event first = on_lone_tracer(tracer_event(PROBE_IDLES)), second;

	first.cpu = home_cpu();
	second = first;
	event_open(&first);
	expect_open_errno(&second, EBUSY);
	second.cpu = -1;
	expect_open_errno(&second, EBUSY);
	second.cpu = second_cpu();
	expect_open_errno(&second, 0);
	second.pid = -1;
	expect_open_errno(&second, EBUSY);
	event_close(&first);
	event_open(&second);
	expect_open_errno(&first, EBUSY);
	event_close(&second);
	second = first;
	second.cpu = -1;
	event_open(&second);
	expect_open_errno(&first, EBUSY);
	event_close(&second);
	forbid_context_swap();
	set_context("beside a software event");
	expect_open_errno(&first, 0);
	effect_observed();
}

/* A ring has one area, so the tracers that share it are of one PMU. */
RULE(ring_takes_one_kind_of_tracer)
{
	struct event owner = tracer_event(PROBE_IDLES), same = owner;
	struct event other = on_lone_tracer(owner), plain = fault_event(0);

	open_with_area(&owner);
	event_open(&same);
	event_open(&other);
	expect_set_output(&same, &owner, 0);
	expect_set_output(&other, &owner, EINVAL);
	event_open_ring(&plain);
	expect_set_output(&other, &plain, 0);
}

/* A sample has aux_sample_size bytes from the tracer that leads its group. */
RULE(sample_has_trace)
{
	struct event tracer = tracer_event(PROBE_IDLES);
	struct event sampler = as_sibling(fault_event(PERF_SAMPLE_AUX), &tracer);
	struct span trace;

	need_sample_type(PERF_SAMPLE_AUX);
	sampler.tail.aux_sample_size = SNAPSHOT_SIZE;
	open_with_area(&tracer);
	event_open_ring(&sampler);
	event_enable(&tracer);
	touch_page();
	touch_page();
	event_disable(&tracer);
	expect_record(&sampler, PERF_RECORD_SAMPLE);
	trace = expect_record(&sampler, PERF_RECORD_SAMPLE).sample.aux;
	expect_equal("the size of AUX", SNAPSHOT_SIZE, trace.count);
	for (int i = 0; i < SNAPSHOT_SIZE; i++)
		expect_equal("a byte of AUX", probe_trace_byte(i),
			     ((const uint8_t *)trace.data)[i]);
}

static struct event aux_writer(const struct event *leader)
{
	struct event event = as_sibling(tracer_event(PROBE_TRACES), leader);

	event.attr.config2 = 8;
	event_set_flag(&event, ATTR_AUX_OUTPUT);
	return event;
}

static void expect_leader_refused(const struct event *event)
{
	if (!event_open_errno(event))
		symptom_of("fix_no_aux_leader", "a leader that cannot serve it gives no error");
	expect_open_errno(event, EINVAL);
}

/* With aux_output, an event writes to its leader's area. It needs a tracer as its leader. */
EFFECT_RULE(output_goes_to_leader)
{
	struct event tracer = tracer_event(PROBE_IDLES), writer = aux_writer(&tracer);
	struct event software = software_event(PERF_COUNT_SW_DUMMY), stray = writer;
	const uint8_t *area = open_with_area(&tracer);

	event_open(&writer);
	event_enable(&tracer);
	event_disable(&tracer);
	expect(tracer.page->aux_head && area[0] == probe_trace_byte(0),
	       "the leader's area is empty");
	event_open(&software);
	stray.leader = &software;
	expect_leader_refused(&stray);
	software.leader = &tracer;
	event_set_flag(&software, ATTR_AUX_OUTPUT);
	expect_open_errno(&software, EOPNOTSUPP);
	effect_observed();
}

/* Such an event cannot also sample the area. */
RULE(output_is_not_sampled)
{
	struct event tracer = tracer_event(PROBE_IDLES), writer = aux_writer(&tracer);
	struct event both = writer;

	depend_on("aux_output");
	need_sample_type(PERF_SAMPLE_AUX);
	event_open(&tracer);
	both.tail.aux_sample_size = SNAPSHOT_SIZE;
	expect_open_errno(&writer, 0);
	expect_leader_refused(&both);
}

/* In a child, the copy of such an event writes through the copy of its leader. */
RULE(output_is_inherited)
{
	struct event tracer = inherited(tracer_event(PROBE_IDLES));
	struct event writer = inherited(aux_writer(&tracer));

	depend_on("aux_output");
	writer.attr.config = PROBE_TRACES_CHILDREN;
	open_with_area(&tracer);
	event_open(&writer);
	forbid_context_swap();
	event_enable(&tracer);
	run_in_child(sleep_once, NULL);
	expect(tracer.page->aux_head, "the leader's area is empty");
}

/* AUX_OUTPUT_HW_ID gives the number by which the trace knows such an event. */
EFFECT_RULE(output_has_hardware_id)
{
	struct event tracer = tracer_event(PROBE_IDLES), writer = aux_writer(&tracer);
	const uint64_t *id;

	if (!module_says("reports_hw_id"))
		skip_untested("this kernel lets no module write AUX_OUTPUT_HW_ID");
	depend_on("aux_output");
	open_with_area(&tracer);
	event_open_ring(&writer);
	event_enable(&tracer);
	id = expect_tracer_record(&writer, PERF_RECORD_AUX_OUTPUT_HW_ID);
	expect_equal("hw_id", PROBE_HW_ID, *id);
	effect_observed();
}

static void overflow_with(enum aux_action action, const struct event *tracer)
{
	struct event event = as_sibling(fault_event(0), tracer);

	event.tail.aux_action = aux_action_mask(action);
	event_open(&event);
	/* A group that gains an event of another PMU may run it only after a switch. */
	sleep_once(NULL);
	touch_page();
	expect_equal("whether an overflow left it paused", action == AUX_PAUSE,
		     event_count(tracer));
	event_close(&event);
	sleep_once(NULL);
	expect_equal("whether it is paused back on the CPU", action == AUX_PAUSE,
		     event_count(tracer));
}

static void expect_action_needs_tracer(enum aux_action action, const struct event *tracer)
{
	struct event software = software_event(PERF_COUNT_SW_DUMMY), writer = aux_writer(tracer);
	struct event event = as_sibling(fault_event(0), &software);

	event_open(&software);
	event.tail.aux_action = aux_action_mask(action);
	expect_leader_refused(&event);
	writer.tail.aux_action = aux_action_mask(action);
	expect_open_errno(&writer, EOPNOTSUPP);
}

/* A tracer can start paused, and its siblings' overflows resume and pause it. */
EFFECT_RULE(siblings_pause_the_tracer)
{
	struct event control = tracer_event(PROBE_READS_PAUSED), tracer = control;

	tracer.tail.aux_action = aux_action_mask(AUX_START_PAUSED);
	need_known(&control, &tracer, "aux_start_paused");
	open_with_area(&tracer);
	event_enable(&tracer);
	expect(event_count(&tracer), "with aux_start_paused, the tracer is not paused");
	overflow_with(AUX_RESUME, &tracer);
	overflow_with(AUX_PAUSE, &tracer);
	control = as_sibling(fault_event(0), &tracer);
	control.tail.aux_action = aux_action_mask(AUX_PAUSE) | aux_action_mask(AUX_RESUME);
	expect_open_errno(&control, EINVAL);
	control.tail.aux_action = aux_action_mask(AUX_START_PAUSED);
	expect_open_errno(&control, EOPNOTSUPP);
	expect_action_needs_tracer(AUX_PAUSE, &tracer);
	expect_action_needs_tracer(AUX_RESUME, &tracer);
	effect_observed();
}

TOPIC(&test_module)
{
	add_case("itrace_start", &start_names_the_task, "aux_itrace_start");
	add_case("aux_exclusive", &lone_tracer_takes_one_event, "aux_exclusive");
	add_case("aux_area", &ring_takes_one_kind_of_tracer, "aux_shared_ring");
	add_case("aux_sample", &sample_has_trace, "aux_sample");
	add_case("aux_output", &output_goes_to_leader, "aux_output");
	add_case("aux_output", &output_is_not_sampled, "aux_output_sampled");
	add_case("aux_output", &output_is_inherited, "aux_output_inherited");
	add_case("aux_output_hw_id", &output_has_hardware_id, "aux_output_hw_id");
	add_case("aux_pause", &siblings_pause_the_tracer, "aux_pause");
}
