// SPDX-License-Identifier: GPL-2.0
/*
 * PMUs with no hardware behind them, which show what the perf core decides.
 * They check as little as they can, so that a refusal is the core's.
 */
#include <linux/capability.h>
#include <linux/cpu.h>
#include <linux/device.h>
#include <linux/module.h>
#include <linux/mutex.h>
#include <linux/perf_event.h>

#include "probe_pmu.h"
#include "sample.h"
#include "tracer.h"

#ifdef PERF_PMU_CAP_EXTENDED_HW_TYPE
#define CAP_EXTENDED_TYPE	PERF_PMU_CAP_EXTENDED_HW_TYPE
#else
#define CAP_EXTENDED_TYPE	0
#endif

/* Where this flag exists, all core PMUs share one context, and must say that they know. */
#ifdef PERF_PMU_CAP_HETEROGENEOUS_CPUS
#define CAP_SHARED_CONTEXT	PERF_PMU_CAP_HETEROGENEOUS_CPUS
#else
#define CAP_SHARED_CONTEXT	0
#endif

enum { BIG, LITTLE, PLAIN, DEVICE, TRACER, LONE_TRACER, NR_PMUS };

struct probe_pmu {
	struct pmu pmu;
	const char *name;
	unsigned int max_precise;
	struct cpumask cpus;
};

static struct probe_pmu probe_pmus[NR_PMUS];

static struct probe_pmu *to_probe_pmu(struct pmu *pmu)
{
	return container_of(pmu, struct probe_pmu, pmu);
}

static bool extended_type = CAP_EXTENDED_TYPE;
module_param(extended_type, bool, 0444);
MODULE_PARM_DESC(extended_type, "Whether this kernel lets a PMU take the extended type");

static bool shared_context = CAP_SHARED_CONTEXT;
module_param(shared_context, bool, 0444);
MODULE_PARM_DESC(shared_context, "Whether this kernel leaves mixed groups to core PMUs' drivers");

/* The last of the suite's events that the core offered to any of these PMUs. */
static struct {
	const char *pmu_name;
	bool inherited;
	struct perf_event_attr attr;
} last_init;

static DEFINE_MUTEX(last_init_mutex);

static void record_init(struct perf_event *event)
{
	mutex_lock(&last_init_mutex);
	last_init.pmu_name = event->pmu->name;
	last_init.inherited = event->parent;
	last_init.attr = event->attr;
	mutex_unlock(&last_init_mutex);
}

static int show_init(char *buffer, const struct kernel_param *param)
{
	const u8 *bytes = (const u8 *)&last_init.attr;
	char *end = buffer;
	size_t i;

	mutex_lock(&last_init_mutex);
	if (last_init.pmu_name) {
		end += sprintf(end, "%s %d ", last_init.pmu_name, last_init.inherited);
		for (i = 0; i < sizeof(last_init.attr); i++)
			end += sprintf(end, "%02x", bytes[i]);
	}
	mutex_unlock(&last_init_mutex);
	return end + sprintf(end, "\n") - buffer;
}

static int forget_init(const char *value, const struct kernel_param *param)
{
	mutex_lock(&last_init_mutex);
	last_init.pmu_name = NULL;
	mutex_unlock(&last_init_mutex);
	return 0;
}

static const struct kernel_param_ops last_init_ops = { .get = show_init, .set = forget_init };
module_param_cb(last_init, &last_init_ops, NULL, 0600);
MODULE_PARM_DESC(last_init, "PMU, 1 if inherited, and the attr in hexadecimal; a write clears it");

static void probe_event_destroy(struct perf_event *event)
{
	/* Without da02f54e81db, the core destroys an event twice if it refuses it. */
	event->destroy = NULL;
	module_put(THIS_MODULE);
}

/*
 * pmu::module would do this for us, but then, for as long as the module takes to
 * unload, the core ends every search of its PMUs at ours with ENODEV, and other
 * programs lose their cycles events.
 */
static int accept_event(struct perf_event *event)
{
	if (!try_module_get(THIS_MODULE))
		return -ENODEV;
	event->destroy = probe_event_destroy;
	return 0;
}

/*
 * The core offers generic events to every PMU, so ours must leave others' alone.
 * And a shared context keeps pointing at the PMU of a task's first event: only
 * the suite, whose tasks are gone before the module is, may have one of these.
 */
static bool is_from_suite(struct perf_event *event)
{
	return event->attr.aux_watermark == PROBE_KEY && capable(CAP_SYS_MODULE);
}

static int core_event_init(struct perf_event *event)
{
	struct probe_pmu *probe = to_probe_pmu(event->pmu);
	struct perf_event_attr *attr = &event->attr;
	bool generic = attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE;

	if ((!generic && attr->type != event->pmu->type) || !is_from_suite(event))
		return -ENOENT;
	record_init(event);

	if (probe == &probe_pmus[PLAIN])
		return generic ? -ENOENT : accept_event(event);
	if (event->cpu >= 0 && !cpumask_test_cpu(event->cpu, &probe->cpus))
		return -ENOENT;
	if (attr->precise_ip > probe->max_precise)
		return -EOPNOTSUPP;
	if (attr->config == PROBE_FORWARDED) {
		attr->type = probe_pmus[PLAIN].pmu.type;
		return -ENOENT;
	}
	return accept_event(event);
}

/* How the device PMU is to break the rules for a driver, so that the suite can test --pmu. */
enum device_flaw {
	NO_FLAW,
	REFUSES_LISTED_EVENT,
	REFUSES_LISTED_CPU,
	REFUSES_WITH_EIO,
	TAKES_PERIOD,
	COUNTS_DOWN,
	TAKES_ANY_GROUP,
	REFUSES_SOFTWARE_LEADER,
	LISTS_OFFLINE_CPU,
};

static unsigned int flaw;
module_param(flaw, uint, 0600);
MODULE_PARM_DESC(flaw, "A rule for the device PMU to break; see enum device_flaw");

static bool has_flaw(struct perf_event *event, enum device_flaw which)
{
	return flaw == which && event->pmu == &probe_pmus[DEVICE].pmu;
}

/* Tasks and cgroups are for the core to refuse. */
static int device_event_init(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	if (is_from_suite(event))
		record_init(event);
	if ((flaw == REFUSES_LISTED_EVENT && event->attr.config1) ||
	    (flaw == REFUSES_LISTED_CPU && event->cpu) ||
	    (flaw == REFUSES_SOFTWARE_LEADER && event->group_leader->pmu != event->pmu))
		return -EINVAL;
	if (flaw == REFUSES_WITH_EIO && event->attr.exclude_idle)
		return -EIO;
	return is_sampling_event(event) && flaw != TAKES_PERIOD ? -EINVAL : accept_event(event);
}

static int tracer_event_init(struct perf_event *event)
{
	if (event->attr.type != event->pmu->type || event->attr.bp_type != PROBE_KEY ||
	    !capable(CAP_SYS_MODULE))
		return -ENOENT;
	return accept_event(event);
}

/* What an uncore driver does when the CPU that serves it goes offline. */
static int migrate_device(const char *value, const struct kernel_param *param)
{
	unsigned int from, to;
	int error = -EINVAL;

	if (sscanf(value, "%u %u", &from, &to) != 2 || from == to || max(from, to) >= nr_cpu_ids)
		return -EINVAL;
	/* A value on the module's command line comes before the PMUs do. */
	if (THIS_MODULE->state != MODULE_STATE_LIVE)
		return -EBUSY;
	cpus_read_lock();
	if (cpu_online(from) && cpu_online(to)) {
		perf_pmu_migrate_context(&probe_pmus[DEVICE].pmu, from, to);
		error = 0;
	}
	cpus_read_unlock();
	return error;
}

static const struct kernel_param_ops migrate_ops = { .set = migrate_device };
module_param_cb(migrate, &migrate_ops, NULL, 0200);
MODULE_PARM_DESC(migrate, "Two CPUs: moves the device PMU's events from the first to the second");

static int probe_add(struct perf_event *event, int flags)
{
	if (has_flaw(event, TAKES_ANY_GROUP) && event->group_leader->nr_siblings > 1)
		return -EAGAIN;
	return event->attr.config == PROBE_NO_COUNTER ? -EAGAIN : 0;
}

static void probe_nop(struct perf_event *event, int flags)
{
}

static void probe_read(struct perf_event *event)
{
	if (event->attr.config == PROBE_READS_CPU)
		local64_set(&event->count, smp_processor_id());
	else if (has_flaw(event, COUNTS_DOWN))
		local64_dec(&event->count);
	else
		local64_add(PROBE_STEP(event->attr.config), &event->count);
	if (is_sampling_event(event) && event->pmu != &probe_pmus[DEVICE].pmu)
		probe_deliver_sample(event);
}

#ifdef HAVE_FILTER_MATCH
static int probe_filter_match(struct perf_event *event)
{
	return cpumask_test_cpu(smp_processor_id(), &to_probe_pmu(event->pmu)->cpus);
}
#else
static bool probe_filter(struct pmu *pmu, int cpu)
{
	return !cpumask_test_cpu(cpu, &to_probe_pmu(pmu)->cpus);
}
#endif

static ssize_t cpus_show(struct device *dev, struct device_attribute *attr, char *page)
{
	return sysfs_emit(page, "%*pbl\n",
			  cpumask_pr_args(&to_probe_pmu(dev_get_drvdata(dev))->cpus));
}
static DEVICE_ATTR_RO(cpus);

static ssize_t max_precise_show(struct device *dev, struct device_attribute *attr, char *page)
{
	return sysfs_emit(page, "%u\n", to_probe_pmu(dev_get_drvdata(dev))->max_precise);
}
static DEVICE_ATTR_RO(max_precise);

static ssize_t precise_show(struct device *dev, struct device_attribute *attr, char *page)
{
	return max_precise_show(dev, attr, page);
}
static DEVICE_ATTR_RO(precise);

static ssize_t cpumask_show(struct device *dev, struct device_attribute *attr, char *page)
{
	if (flaw == REFUSES_LISTED_CPU)
		return sysfs_emit(page, "%*pbl\n", cpumask_pr_args(cpu_online_mask));
	return sysfs_emit(page, "%u\n", flaw == LISTS_OFFLINE_CPU ? cpumask_last(cpu_present_mask) :
								    cpumask_first(cpu_online_mask));
}
static DEVICE_ATTR_RO(cpumask);

/* Split, overlapping and 64 bits wide. */
PMU_FORMAT_ATTR(event, "config:0-7,32-35");
PMU_FORMAT_ATTR(engine, "config:8-15");
PMU_FORMAT_ATTR(id, "config:0-20");
PMU_FORMAT_ATTR(filter, "config1:0-63");

PMU_EVENT_ATTR_STRING(busy, busy, "config=0x100000000000002a");
PMU_EVENT_ATTR_STRING(busy.unit, busy_unit, "ns");
PMU_EVENT_ATTR_STRING(energy, energy, "event=0x1c2,engine=3");
PMU_EVENT_ATTR_STRING(energy.scale, energy_scale, "2.3283064365386962890625e-10");
PMU_EVENT_ATTR_STRING(energy.unit, energy_unit, "Joules");
PMU_EVENT_ATTR_STRING(filtered, filtered, "id=7,filter=0xfedcba9876543210");

#define GROUP(directory, ...)					\
	(&(const struct attribute_group){			\
		.name = directory,				\
		.attrs = (struct attribute *[]){ __VA_ARGS__, NULL },	\
	})

static const struct attribute_group *big_groups[] = {
	GROUP(NULL, &dev_attr_cpus.attr),
	GROUP("caps", &dev_attr_max_precise.attr),
	NULL
};

static const struct attribute_group *little_groups[] = {
	GROUP(NULL, &dev_attr_cpus.attr, &dev_attr_precise.attr),
	NULL
};

static const struct attribute_group *device_groups[] = {
	GROUP(NULL, &dev_attr_cpumask.attr),
	GROUP("format", &format_attr_event.attr, &format_attr_engine.attr, &format_attr_id.attr,
	      &format_attr_filter.attr),
	GROUP("events", &busy.attr.attr, &busy_unit.attr.attr, &energy.attr.attr,
	      &energy_scale.attr.attr, &energy_unit.attr.attr, &filtered.attr.attr),
	NULL
};

static struct probe_pmu probe_pmus[NR_PMUS] = {
	[BIG] = {
		.name = PROBE_BIG,
		.max_precise = PROBE_BIG_PRECISE,
		.pmu.capabilities = CAP_SHARED_CONTEXT | CAP_EXTENDED_TYPE,
		.pmu.attr_groups = big_groups,
	},
	[LITTLE] = {
		.name = PROBE_LITTLE,
		.max_precise = PROBE_LITTLE_PRECISE,
		.pmu.capabilities = CAP_SHARED_CONTEXT | CAP_EXTENDED_TYPE | PERF_PMU_CAP_NO_NMI,
		.pmu.attr_groups = little_groups,
	},
	[PLAIN] = {
		.name = PROBE_PLAIN,
		.pmu.capabilities = CAP_SHARED_CONTEXT | PERF_PMU_CAP_NO_EXCLUDE |
				    PERF_PMU_CAP_NO_INTERRUPT,
	},
	[DEVICE] = {
		.name = PROBE_DEVICE,
		.pmu.attr_groups = device_groups,
	},
	[TRACER] = {
		.name = PROBE_TRACER,
	},
	[LONE_TRACER] = {
		.name = PROBE_LONE_TRACER,
		.pmu.capabilities = PERF_PMU_CAP_EXCLUSIVE | PERF_PMU_CAP_AUX_NO_SG,
	},
};

static int __init register_pmu(int index)
{
	struct probe_pmu *probe = &probe_pmus[index];
	struct pmu *pmu = &probe->pmu;
	int cpu;

	for_each_possible_cpu(cpu)
		if (index != (cpu % 2 ? BIG : LITTLE))
			cpumask_set_cpu(cpu, &probe->cpus);

	pmu->task_ctx_nr = index == DEVICE ? perf_invalid_context : perf_hw_context;
	pmu->event_init = index == DEVICE ? device_event_init : core_event_init;
	pmu->add = probe_add;
	pmu->del = probe_nop;
	pmu->start = probe_nop;
	pmu->stop = probe_nop;
	pmu->read = probe_read;
#ifdef HAVE_FILTER_MATCH
	pmu->filter_match = probe_filter_match;
#else
	pmu->filter = probe_filter;
#endif
	if (index >= TRACER) {
		pmu->event_init = tracer_event_init;
		probe_make_tracer(pmu);
	}
	return perf_pmu_register(pmu, probe->name, -1);
}

static void unregister_pmus(int count)
{
	while (count--)
		perf_pmu_unregister(&probe_pmus[count].pmu);
	/* The callback that frees a dead task's shared context looks at its PMU. */
	rcu_barrier();
}

static int __init probe_pmu_init(void)
{
	int i, error;

	for (i = 0; i < NR_PMUS; i++) {
		error = register_pmu(i);
		if (error) {
			unregister_pmus(i);
			return error;
		}
	}
	return 0;
}
module_init(probe_pmu_init);

static void __exit probe_pmu_exit(void)
{
	unregister_pmus(NR_PMUS);
}
module_exit(probe_pmu_exit);

MODULE_DESCRIPTION("Test PMUs for the perf_probe selftests");
MODULE_LICENSE("GPL");
MODULE_INFO(test, "Y");
