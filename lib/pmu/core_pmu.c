// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "lib/perf/basics.h"
#include "lib/perf/hold.h"
#include "lib/perf/ring.h"
#include "lib/pmu/core_pmu.h"
#include "lib/pmu/pmu_format.h"
#include "lib/pmu/quirks.h"
#include "lib/sys/kernel.h"
#include "lib/sys/privilege.h"
#include "lib/sys/textfile.h"
#include "lib/sys/work.h"

enum answer { UNASKED, NO, YES };

/* Indexed as pmu_list() is. */
static struct health {
	enum answer counts, samples;
} *health;

static struct health *health_of(const struct pmu *pmu)
{
	size_t count;

	return &health[pmu - pmu_list(&count)];
}

void need_sysfs(void)
{
	if (!next_pmu(NULL))
		skip_for_cause("sysfs lists no PMU; is it mounted?");
}

const struct pmu *need_pmu(const char *name)
{
	const struct pmu *pmu = pmu_find(name);

	need_sysfs();
	if (!pmu)
		skip_for_cause("no %s PMU", name);
	return pmu;
}

void expect_pmu_type(const struct pmu *pmu)
{
	if (pmu->has_type)
		return;
	/* That bug hides the type of every PMU without address filters. */
	if (!pmu_find("software"))
		symptom_of("fix_pmu_type_hidden", "neither %s nor software has a type", pmu->name);
	fail("%s/type: wanted a decimal number", pmu->name);
}

void need_core_pmu(void)
{
	need_sysfs();
	if (!nr_core_pmus())
		skip_for_cause("no core PMU");
}

RULE(no_pmu)
{
	need_core_pmu();
}

EFFECT_RULE(no_pmu_to_show_effect)
{
	need_core_pmu();
}

void add_core_pmu_cases(const char *feature, const struct rule *rule, const void *row,
			const char *format, ...)
{
	char name[NAME_MAX];
	va_list args;
	size_t count;

	va_start(args, format);
	vsnprintf(name, sizeof(name), format, args);
	va_end(args);
	pmu_list(&count);
	if (!nr_core_pmus())
		add_case(feature, rule->shows_effect ? &no_pmu_to_show_effect : &no_pmu, name);
	else if (!health)
		health = shared_alloc(count * sizeof(*health));
	for_each_core_pmu(pmu)
		add_case_for(feature, rule, pmu, row, "%s_%s", name, pmu->name);
}

static bool read_cpus(struct cpus *cpus, const char *directory, const char *file)
{
	static char list[MAX_CPUS * 4];
	int error = read_text(list, sizeof(list), "%s/%s", directory, file);

	if (error == -ENOENT)
		return false;
	need_call(error != -EMFILE, "opening a sysfs file");
	expect(!error, "%s/%s: read gave %s", directory, file, errno_name(-error));
	expect(cpus_parse(cpus, list), "%s/%s: '%.80s' is not a list of CPUs", directory, file,
	       list);
	return true;
}

struct cpus core_pmu_cpus(const struct pmu *pmu)
{
	struct cpus online, served;

	if (!read_cpus(&online, sysfs_root(), "devices/system/cpu/online"))
		online = allowed_cpus;
	return read_cpus(&served, pmu->path, "cpus") ? cpus_and(&served, &online) : online;
}

int core_pmu_usable_cpu(const struct pmu *pmu)
{
	struct cpus cpus = core_pmu_cpus(pmu);

	cpus = cpus_and(&cpus, &allowed_cpus);
	return cpus_last(&cpus);
}

const struct pmu *need_usable_core_pmu(void)
{
	need_core_pmu();
	for_each_core_pmu(pmu)
		if (core_pmu_usable_cpu(pmu) >= 0)
			return pmu;
	skip_for_cause("this task may run on no CPU of a core PMU");
}

/* The runner calls this, so it must give no verdict. */
const char *name_if_hybrid(const struct pmu *pmu)
{
	struct cpus cpus;

	if (nr_core_pmus() < 2 || !pmu->is_core || pmu_read_cpus(pmu, "cpus", &cpus))
		return NULL;
	cpus = cpus_and(&cpus, &allowed_cpus);
	return cpus_first(&cpus) < 0 ? NULL : pmu->name;
}

int move_to_core_pmu(const struct pmu *pmu)
{
	struct cpus cpus = core_pmu_cpus(pmu);
	int cpu = core_pmu_usable_cpu(pmu);

	if (cpus_first(&cpus) < 0)
		skip_for_cause("%s has no online CPU", pmu->name);
	if (cpu < 0)
		skip_for_cause("this task may run on no CPU of %s", pmu->name);
	move_to_cpu(cpu);
	return cpu;
}

int find_exclude_flags(struct event *event)
{
	/* Apple's PMUs insist on exclude_guest; some others cannot filter at all. */
	static const struct {
		bool kernel, guest;
	} choices[] = { { true, false }, { true, true }, { false, false }, { false, true } };
	int first = 0;

	for (size_t i = 0; i < ARRAY_SIZE(choices); i++) {
		int error;

		event->attr.exclude_kernel = choices[i].kernel;
		event->attr.exclude_hv = choices[i].kernel;
		event->attr.exclude_guest = choices[i].guest;
		error = event_open_errno(event);
		if (!error)
			return 0;
		/* A PMU that cannot filter says EINVAL before it says that it cannot sample. */
		if (!first || (first == EINVAL && error == EOPNOTSUPP))
			first = error;
	}
	return first;
}

struct event with_extended_type(struct event event, uint32_t type)
{
	event.attr.config |= (uint64_t)type << PERF_PMU_TYPE_SHIFT;
	return event;
}

static const char *name_for_cycles(const struct pmu *pmu)
{
	static const char * const spellings[] = { "cpu-cycles", "cpu_cycles", "cycles" };

	for (size_t i = 0; i < ARRAY_SIZE(spellings); i++)
		if (pmu_has_event(pmu, spellings[i]))
			return spellings[i];
	return NULL;
}

static bool opens_with_period(struct event event, uint64_t period)
{
	event.attr.sample_period = period;
	return !find_exclude_flags(&event);
}

static bool opens_on_sibling_pmu(const struct pmu *pmu, struct event event)
{
	for_each_core_pmu(sibling) {
		event.cpu = core_pmu_usable_cpu(sibling);
		if (sibling != pmu && event.cpu >= 0 && !find_exclude_flags(&event))
			return true;
	}
	return false;
}

/* The event is as find_exclude_flags() left it, and the errno is that for user mode. */
static void __noreturn judge_refused_cycles(const struct pmu *pmu, struct event *event, int error)
{
	bool sampling = event->attr.sample_period;
	bool other_kind_opens = opens_with_period(*event, sampling ? 0 : HARDWARE_PERIOD);
	struct event user_only = *event;

	user_only.attr.exclude_kernel = 1;
	user_only.attr.exclude_hv = 1;
	user_only.attr.exclude_guest = 0;
	skip_if_forbidden(&user_only, error);
	/* Where the PMU cannot filter by mode, all of its events need privilege. */
	if (error != ENOENT && !other_kind_opens && why_forbidden(event, event_open_errno(event)))
		skip_for_cause("%s refuses user mode alone (%s); more is EACCES (privilege: %s)",
			       pmu->name, errno_name(error), privilege_description());
	skip_if_quirk(ASK_COUNT_CYCLES, error);
	if (sampling)
		skip_if_quirk(ASK_SAMPLE_CYCLES, error);
	if (!other_kind_opens && !name_for_cycles(pmu) && !opens_on_sibling_pmu(pmu, *event))
		skip_for_cause("%s lists no cycles event", pmu->name);

	if (sampling)
		depend_on("precise_sample_0_%s", pmu->name);
	if (other_kind_opens)
		set_context("cycles %s, but does not open for %s", sampling ? "counts" : "samples",
			    sampling ? "sampling" : "counting");
	fail("%s: wanted success, got %s", event_describe(&user_only), errno_name(error));
}

static struct event open_cycles(const struct pmu *pmu, uint64_t period)
{
	struct event event = new_event(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES);
	int error;

	event.pmu_name = pmu->name;
	event.cpu = move_to_core_pmu(pmu);
	event.attr.sample_period = period;
	event.attr.exclude_callchain_kernel = 1;
	event.attr.read_format = PERF_FORMAT_TOTAL_TIME_RUNNING;
	depend_on("hybrid_count_%s", pmu->name);
	error = find_exclude_flags(&event);
	if (error)
		judge_refused_cycles(pmu, &event, error);
	if (event.attr.exclude_guest)
		caveat("%s needs exclude_guest=1", pmu->name);
	else if (!event.attr.exclude_kernel)
		caveat("%s cannot filter by mode", pmu->name);
	hold_event(event);
	return event;
}

struct event cycles_event(const struct pmu *pmu)
{
	return open_cycles(pmu, 0);
}

struct event cycles_sampling_event(const struct pmu *pmu, uint64_t sample_type)
{
	struct event event = open_cycles(pmu, HARDWARE_PERIOD);

	event.attr.sample_type = sample_type;
	event.attr.wakeup_events = 1;
	return event;
}

struct event as_raw(struct event event, const struct pmu *pmu, uint64_t config)
{
	if (pmu->type == PERF_TYPE_RAW)
		depend_on("hybrid_raw_%s", pmu->name);
	event.attr.type = pmu->type;
	event.attr.config = config;
	return event;
}

struct event as_native_cycles(struct event event, const struct pmu *pmu)
{
	if (!name_for_cycles(pmu))
		skip_for_cause("%s lists no cycles event", pmu->name);
	if (pmu->type == PERF_TYPE_RAW)
		depend_on("hybrid_raw_%s", pmu->name);
	expect_no_problem(pmu_encode_event(pmu, name_for_cycles(pmu), &event));
	return event;
}

struct event kept_on_pmu(struct event cycles, const struct pmu *pmu)
{
	return nr_core_pmus() > 1 ? as_native_cycles(cycles, pmu) : cycles;
}

/* The controls are pinned: such an event gets a counter at once, or says that it cannot. */
static bool counter_advances(const struct pmu *pmu)
{
	if (health_of(pmu)->counts == UNASKED) {
		struct event event = cycles_event(pmu);
		struct deadline deadline = deadline_start();

		event.attr.pinned = 1;
		event_open(&event);
		event_enable(&event);
		while (!event_count(&event) && !deadline_passed(&deadline))
			spin();
		health_of(pmu)->counts = event_count(&event) ? YES : NO;
		event_close(&event);
	}
	return health_of(pmu)->counts == YES;
}

static bool pmu_delivers_samples(const struct pmu *pmu)
{
	if (health_of(pmu)->samples == UNASKED) {
		struct event event = cycles_sampling_event(pmu, PERF_SAMPLE_IP);
		struct record record;

		event.attr.pinned = 1;
		event_start(&event);
		event_read(&event);
		health_of(pmu)->samples = work_for_sample(&event, &record) ? YES : NO;
		event_close(&event);
	}
	return health_of(pmu)->samples == YES;
}

/* A true failure looks like a false one unless it says where to look. */
static const char *likely_culprit(const struct pmu *pmu)
{
	char name[64] = "";

	read_text(name, sizeof(name), "%s/caps/pmu_name", pmu->path);
	if (under_hypervisor())
		return " (hypervisor present)";
	return strstr(name, "generic_arch") ? " (the driver does not know this CPU)" : "";
}

void need_counting(const struct pmu *pmu)
{
	/* Another case may have asked, and left its answer. */
	lean_on(BASIC_PINNED);
	lean_on(BASIC_ENABLE);
	depend_on("hybrid_count_%s", pmu->name);
	expect(counter_advances(pmu),
	       "%s: cycles opens, but the counter does not advance in a second of work%s",
	       pmu->name, likely_culprit(pmu));
}

void need_sampling(const struct pmu *pmu)
{
	need_counting(pmu);
	if (pmu_delivers_samples(pmu))
		return;
	skip_if_quirk(ASK_SILENT_OVERFLOW, 0);
	depend_on("precise_sample_0_%s", pmu->name);
	fail("%s: cycles counts, but a second of work gave no sample%s", pmu->name,
	     likely_culprit(pmu));
}
