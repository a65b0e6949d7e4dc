// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "lib/pmu/core_pmu.h"
#include "lib/pmu/module.h"
#include "lib/pmu/pmu_format.h"
#include "lib/perf/ring.h"
#include "lib/pmu/test_pmu.h"
#include "lib/sys/textfile.h"

#define PARAMETERS	"/sys/module/" PROBE_MODULE "/parameters/"
#define SAMPLE_ADDRESS	0xfedc5a17c0de1234ULL

const char * const core_like[2] = { PROBE_BIG, PROBE_LITTLE };

const struct pmu *test_pmu(const char *name)
{
	const struct pmu *pmu;

	need_module();
	pmu = pmu_find(name);
	if (pmu)
		return pmu;
	/* With no descriptor left, sysfs only seems empty. */
	if (is_out_of_files())
		skip_for_cause("opening a file gave EMFILE");
	symptom_of("fix_pmu_type_hidden",
		   "the module has registered %s, but sysfs has no decimal type for it", name);
}

const struct pmu *home_test_pmu(void)
{
	return test_pmu(home_cpu() % 2 ? PROBE_LITTLE : PROBE_BIG);
}

const struct pmu *other_test_pmu(const struct pmu *pmu)
{
	return test_pmu(strcmp(pmu->name, PROBE_BIG) ? PROBE_BIG : PROBE_LITTLE);
}

bool module_says(const char *parameter)
{
	char answer[4];

	need_module();
	need_call(!read_text(answer, sizeof(answer), PARAMETERS "%s", parameter),
		  "reading the module's parameters");
	return answer[0] == 'Y';
}

struct event keyed(struct event event)
{
	event.attr.aux_watermark = PROBE_KEY;
	return event;
}

struct event test_event(const struct pmu *pmu, uint64_t config)
{
	struct event event = keyed(new_event(pmu->type, config));

	depend_on("core_count");
	event.pmu_name = pmu->name;
	return event;
}

struct event tracer_event(enum probe_tracer_config config)
{
	struct event event = test_event(test_pmu(PROBE_TRACER), config);

	event.attr.aux_watermark = 0;
	event.attr.bp_type = PROBE_KEY;
	event.attr.sample_id_all = 1;
	event.attr.sample_type = PERF_SAMPLE_ID;
	return event;
}

struct event on_lone_tracer(struct event event)
{
	event.pmu_name = PROBE_LONE_TRACER;
	event.attr.type = test_pmu(PROBE_LONE_TRACER)->type;
	return event;
}

const void *expect_tracer_record(struct event *event, uint32_t type)
{
	struct record record = expect_record(event, type);

	expect_equal("the id in its trailer", event_id(event), record.sample.id);
	return record.body;
}

struct event test_generic_event(const struct pmu *pmu, uint32_t type, uint64_t config)
{
	struct event event = with_extended_type(test_event(pmu, config), pmu->type);

	if (!module_says("extended_type"))
		skip_absent("this kernel has no PERF_PMU_CAP_EXTENDED_HW_TYPE");
	event.attr.type = type;
	return event;
}

static void set_parameter(const char *path, const char *value)
{
	int fd = open(path, O_WRONLY);

	need_facility(fd >= 0 && write(fd, value, strlen(value)) > 0,
		      "writing to the module's parameters");
	close(fd);
}

void migrate_test_device(int from_cpu, int to_cpu)
{
	char cpus[32];

	sprintf(cpus, "%d %d", from_cpu, to_cpu);
	set_parameter(PARAMETERS "migrate", cpus);
}

void forget_event_init(void)
{
	set_parameter(PARAMETERS "last_init", "\n");
}

struct init_call {
	char pmu_name[64];
	int inherited;
	struct event event;
};

static struct init_call read_last_init(void)
{
	struct init_call call = {};
	unsigned char *bytes = (unsigned char *)&call.event.tail;
	char text[1024] = "";
	int used = 0;

	need_call(!read_text(text, sizeof(text), PARAMETERS "last_init"),
		  "reading the module's last_init");
	if (sscanf(text, "%63s %d %n", call.pmu_name, &call.inherited, &used) != 2)
		return call;
	for (size_t i = 0; i < sizeof(call.event.tail); i++)
		if (sscanf(text + used + 2 * i, "%2hhx", &bytes[i]) != 1)
			break;
	return call;
}

static void expect_handed_over(const struct event *event, const char *field, uint64_t want,
			       uint64_t got)
{
	expect(want == got, "%s: %s as the driver got it: wanted %#" PRIx64 ", got %#" PRIx64,
	       event_describe(event), field, want, got);
}

void expect_event_init(const struct pmu *pmu, const struct event *wanted, bool inherited)
{
	struct init_call call = read_last_init();
	const struct event *got = &call.event;

	expect(!strcmp(call.pmu_name, pmu->name) && call.inherited == inherited,
	       "%s: wanted %s offered to %s, but the core last offered %s to %s",
	       event_describe(wanted), inherited ? "the child's copy" : "it", pmu->name,
	       call.inherited ? "the child's copy" : "it",
	       call.pmu_name[0] ? call.pmu_name : "no test PMU");

#define EXPECT_SAME(field) expect_handed_over(wanted, #field, (*wanted).field, (*got).field)
	EXPECT_SAME(attr.type);
	EXPECT_SAME(attr.config);
	EXPECT_SAME(attr.config1);
	EXPECT_SAME(attr.config2);
	EXPECT_SAME(tail.config3);
	EXPECT_SAME(tail.config4);
	EXPECT_SAME(attr.precise_ip);
	EXPECT_SAME(attr.sample_period);
	EXPECT_SAME(attr.sample_type);
	EXPECT_SAME(attr.read_format);
	EXPECT_SAME(attr.wakeup_events);
	EXPECT_SAME(attr.branch_sample_type);
	EXPECT_SAME(attr.clockid);
	expect_handed_over(wanted, "the word of flags", event_flags(wanted), event_flags(got));
}

void expect_no_event_init(const struct event *event)
{
	struct init_call call = read_last_init();

	expect(!call.pmu_name[0], "%s: wanted it offered to no test PMU, but %s got it",
	       event_describe(event), call.pmu_name);
}

void expect_driver_gets(const struct pmu *pmu, const struct event *event,
			const struct event *wanted)
{
	forget_event_init();
	expect_open_errno(event, 0);
	expect_event_init(pmu, wanted, false);
}

uint64_t steps_in(const struct event *event, uint64_t value)
{
	uint64_t step = PROBE_STEP(event->attr.config);

	expect(value == (uint32_t)value * step,
	       "%s: its driver counts in steps of %#" PRIx64 ", but a read gave %#" PRIx64,
	       event_describe(event), step, value);
	return (uint32_t)value;
}

struct event test_sampling_event(uint64_t sample_type)
{
	struct event event = test_event(home_test_pmu(), 1);

	need_sample_type(sample_type & PERF_SAMPLE_WEIGHT_STRUCT);
	event.attr.sample_period = HARDWARE_PERIOD;
	event.attr.sample_type = sample_type;
	event.attr.config1 = SAMPLE_ADDRESS;
	event.attr.config2 = PROBE_SHAPE(13, 3);
	if (sample_type & PERF_SAMPLE_BRANCH_STACK)
		event.attr.branch_sample_type = PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_USER;
	return event;
}

struct record sample_by_reading(struct event *event)
{
	event_read(event);
	return expect_record(event, PERF_RECORD_SAMPLE);
}

static void expect_value(const struct event *event, uint64_t fields, const char *name,
			 uint64_t want, uint64_t got)
{
	if (event->attr.sample_type & fields)
		expect(want == got,
		       "%s: %s: the driver gave %#" PRIx64 ", and the sample has %#" PRIx64,
		       event_describe(event), name, want, got);
}

static void expect_raw(const struct event *event, const struct span *raw)
{
	unsigned int size = PROBE_RAW_SIZE(event->attr.config2);

	/* With the 4 bytes that hold the size, it fills whole words. */
	expect_value(event, PERF_SAMPLE_RAW, "size of RAW, once padded", (size + 4 + 7) / 8 * 8 - 4,
		     raw->count);
	for (unsigned int i = 0; i < size && i < raw->count; i++)
		expect_value(event, PERF_SAMPLE_RAW, "a byte of RAW", probe_raw_byte(i),
			     ((const uint8_t *)raw->data)[i]);
}

static void expect_branches(const struct event *event, const struct span *branches)
{
	size_t words = branches->count * sizeof(struct perf_branch_entry) / sizeof(uint64_t);

	expect_value(event, PERF_SAMPLE_BRANCH_STACK, "number of branches",
		     PROBE_NR_BRANCHES(event->attr.config2), branches->count);
	if (event->attr.branch_sample_type & PERF_SAMPLE_BRANCH_HW_INDEX)
		expect_value(event, PERF_SAMPLE_BRANCH_STACK, "hw_idx",
			     probe_value(event->attr.config1, PROBE_HW_INDEX), branches->extra);
	for (size_t i = 0; i < words; i++)
		expect_value(event, PERF_SAMPLE_BRANCH_STACK, "a word of a branch",
			     probe_value(event->attr.config1, PROBE_BRANCH_WORDS + i),
			     span_word(branches, i));
}

void expect_driver_values(const struct event *event, const struct sample *sample)
{
	uint64_t address = event->attr.config1;

	expect_value(event, PERF_SAMPLE_ADDR, "ADDR", address, sample->addr);
	expect_value(event, PERF_SAMPLE_PERIOD, "PERIOD", event->attr.sample_period,
		     sample->period);
	expect_raw(event, &sample->raw);
	expect_branches(event, &sample->branches);
	expect_value(event, PERF_SAMPLE_WEIGHT | PERF_SAMPLE_WEIGHT_STRUCT, "WEIGHT",
		     probe_value(address, PROBE_WEIGHT), sample->weight);
	expect_value(event, PERF_SAMPLE_DATA_SRC, "DATA_SRC", probe_value(address, PROBE_DATA_SRC),
		     sample->data_src);
	expect_value(event, PERF_SAMPLE_TRANSACTION, "TRANSACTION",
		     probe_value(address, PROBE_TRANSACTION), sample->transaction);
}

void expect_delivery(struct event event)
{
	event_open(&event);
	event_map(&event, getpagesize());
	event_enable(&event);
	/* If the first is longer than it claims, the second is written over its end. */
	event_read(&event);
	for (int i = 0; i < 2; i++) {
		struct record record = sample_by_reading(&event);

		expect_driver_values(&event, &record.sample);
	}
	event_close(&event);
}
