/* SPDX-License-Identifier: GPL-2.0 */
/* Events on the test module's PMUs, and what the perf core made of them. */
#ifndef PERF_PROBE_TEST_PMU_H
#define PERF_PROBE_TEST_PMU_H

#include "test_modules/probe_pmu.h"
#include "lib/perf/event.h"
#include "lib/pmu/module.h"
#include "lib/pmu/pmu.h"

/* The fields of a sample that the driver supplies; WEIGHT_STRUCT can stand for WEIGHT. */
#define DRIVER_FIELDS	(PERF_SAMPLE_ADDR | PERF_SAMPLE_RAW | PERF_SAMPLE_BRANCH_STACK | \
			 PERF_SAMPLE_WEIGHT | PERF_SAMPLE_DATA_SRC | PERF_SAMPLE_TRANSACTION)

extern const char * const core_like[2];

/* Skips without the module. */
const struct pmu *test_pmu(const char *name);
/* The core-like PMU of the CPU that cases start on, and the other one. */
const struct pmu *home_test_pmu(void);
const struct pmu *other_test_pmu(const struct pmu *pmu);
/* What the module found out about the kernel as it was built. */
bool module_says(const char *parameter);

/* Any event, marked so that the module's PMUs will consider it. */
struct event keyed(struct event event);
/* By the PMU's own type. */
struct event test_event(const struct pmu *pmu, uint64_t config);
struct event tracer_event(enum probe_tracer_config config);
struct event on_lone_tracer(struct event event);
/* Gives the body of its next record of that type, having checked the trailer. */
const void *expect_tracer_record(struct event *event, uint32_t type);
/* HARDWARE or HW_CACHE, naming the PMU. Skips as absent if the kernel has no such thing. */
struct event test_generic_event(const struct pmu *pmu, uint32_t type, uint64_t config);

/* Moves the device PMU's events, as an uncore driver does when its CPU goes offline. */
void migrate_test_device(int from_cpu, int to_cpu);

void forget_event_init(void);
/* The last event that the core offered to any test PMU: was it this one, on this PMU? */
void expect_event_init(const struct pmu *pmu, const struct event *wanted, bool inherited);
void expect_no_event_init(const struct event *event);
/* Opens and closes the event, which must reach the PMU's driver looking like the other. */
void expect_driver_gets(const struct pmu *pmu, const struct event *event,
			const struct event *wanted);

/* How often the core has asked the driver for this event's count, which the value must show. */
uint64_t steps_in(const struct event *event, uint64_t value);

/* On the home PMU. While enabled, it gives one sample each time it is read. */
struct event test_sampling_event(uint64_t sample_type);
struct record sample_by_reading(struct event *event);
/* Whichever of the driver's fields the event asked for hold what the driver was told to give. */
void expect_driver_values(const struct event *event, const struct sample *sample);
/* Opens the event, checks those values in two samples in a row, and closes it. */
void expect_delivery(struct event event);

#endif
