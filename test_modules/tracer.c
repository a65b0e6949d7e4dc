// SPDX-License-Identifier: GPL-2.0
/* The callbacks of a PMU that traces, as Intel PT does. */
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/perf_event.h>
#include <linux/slab.h>

#include "probe_pmu.h"
#include "tracer.h"

#ifdef PERF_AUX_FLAG_PMU_FORMAT_TYPE_MASK
static bool aux_formats = true;
#else
static bool aux_formats;
#endif
module_param(aux_formats, bool, 0444);
MODULE_PARM_DESC(aux_formats, "Whether this kernel has AUX flags for the format of a trace");

static bool reports_hw_id = __is_defined(HAVE_REPORT_HW_ID);
module_param(reports_hw_id, bool, 0444);
MODULE_PARM_DESC(reports_hw_id, "Whether this kernel lets a module write AUX_OUTPUT_HW_ID records");

struct aux_area {
	void **pages;
	int nr_pages;
	bool overwrite;
};

static void write_trace(struct perf_output_handle *handle, unsigned long size)
{
	struct aux_area *area = perf_get_aux(handle);
	unsigned long at;

	for (at = handle->head; at != handle->head + size; at++) {
		u8 *page = area->pages[at / PAGE_SIZE % area->nr_pages];

		page[at % PAGE_SIZE] = probe_trace_byte(at);
	}
}

static bool is_tracing(struct perf_event *event)
{
	u64 config = event->attr.config;

	return config == PROBE_TRACES || config == PROBE_SKIPS_AND_TRACES ||
	       (config == PROBE_TRACES_CHILDREN && event->parent);
}

static void tracer_del(struct perf_event *event, int flags)
{
	/* With aux_output, the core points the event at the tracer whose area it shares. */
	struct perf_event *owner = event->attr.aux_output ? event->aux_event : event;
	unsigned long size = min_t(u64, event->attr.config2, SZ_1M);
	struct perf_output_handle handle;
	struct aux_area *area;

	if (!is_tracing(event) || !owner)
		return;
	area = perf_aux_output_begin(&handle, owner);
	if (!area)
		return;
	perf_aux_output_flag(&handle, event->attr.config1 & ~(u64)PERF_AUX_FLAG_OVERWRITE);
	if (event->attr.config == PROBE_SKIPS_AND_TRACES)
		perf_aux_output_skip(&handle, size);
	if (!area->overwrite)
		local64_set(&event->count, handle.wakeup);
	if (!area->overwrite && size > handle.size) {
		perf_aux_output_flag(&handle, PERF_AUX_FLAG_TRUNCATED);
		size = handle.size;
	}
	write_trace(&handle, size);
	if (area->overwrite)
		handle.head += size;
	perf_aux_output_end(&handle, size);
}

static void note_pause(struct perf_event *event, bool paused)
{
	if (event->attr.config == PROBE_READS_PAUSED)
		local64_set(&event->count, paused);
}

#ifdef PERF_PMU_CAP_AUX_PAUSE
#define CAP_AUX_PAUSE		PERF_PMU_CAP_AUX_PAUSE
#define is_paused(event)	((event)->hw.aux_paused)
#else
#define CAP_AUX_PAUSE		0
#define is_paused(event)	((void)(event), false)
#define PERF_EF_PAUSE		0
#define PERF_EF_RESUME		0
#endif

static int tracer_add(struct perf_event *event, int flags)
{
	/* perf_event_itrace_started() is not exported. */
	event->attach_state |= PERF_ATTACH_ITRACE;
	note_pause(event, is_paused(event));
	perf_event_addr_filters_sync(event);
#ifdef HAVE_REPORT_HW_ID
	if (event->attr.aux_output)
		perf_report_aux_output_id(event, PROBE_HW_ID);
#endif
	return 0;
}

static void tracer_start(struct perf_event *event, int flags)
{
	perf_event_addr_filters_sync(event);
	if (flags & PERF_EF_RESUME)
		note_pause(event, false);
}

static void tracer_stop(struct perf_event *event, int flags)
{
	if (flags & PERF_EF_PAUSE)
		note_pause(event, true);
	if (event->attr.config == PROBE_READS_STOPS)
		local64_inc(&event->count);
}

/* Only a start loads new filters, so a count shows whether the core has restarted the event. */
static void tracer_read(struct perf_event *event)
{
}

/* A real driver would load the filter into its registers here. */
static void tracer_sync_filters(struct perf_event *event)
{
	struct list_head *filters = &perf_event_addr_filters(event)->list;
	struct perf_addr_filter *filter = list_first_entry_or_null(filters, typeof(*filter), entry);

	if (event->attr.config == PROBE_READS_FILTER_START)
		local64_set(&event->count, event->addr_filter_ranges[0].start);
	else if (event->attr.config == PROBE_READS_FILTER_SIZE)
		local64_set(&event->count, event->addr_filter_ranges[0].size);
	else if (event->attr.config == PROBE_READS_FILTER_ACTION && filter)
		local64_set(&event->count, filter->action);
}

static void tracer_mapped(struct perf_event *event, struct mm_struct *mm)
{
	if (event->attr.config == PROBE_READS_MAPPINGS)
		local64_inc(&event->count);
}

static void tracer_unmapped(struct perf_event *event, struct mm_struct *mm)
{
	if (event->attr.config == PROBE_READS_MAPPINGS)
		local64_dec(&event->count);
}

static void *tracer_setup_aux(struct perf_event *event, void **pages, int nr_pages, bool overwrite)
{
	struct aux_area *area = kmalloc(sizeof(*area), GFP_KERNEL);

	if (area)
		*area = (struct aux_area){ pages, nr_pages, overwrite };
	if (event->attr.config == PROBE_READS_FIRST_BLOCK)
		local64_set(&event->count, 1 << page_private(virt_to_page(pages[0])));
	return area;
}

static void tracer_free_aux(void *area)
{
	kfree(area);
}

/* No function that copies into a sample is exported, so this fills only what needs no new page. */
static long tracer_snapshot_aux(struct perf_event *event, struct perf_output_handle *handle,
				unsigned long size)
{
	unsigned long i;

	if (size >= handle->size)
		return size;
	for (i = 0; i < size; i++)
		((u8 *)handle->addr)[i] = probe_trace_byte(i);
	handle->addr += size;
	handle->size -= size;
	return size;
}

static int tracer_takes_output(struct perf_event *leader)
{
	return leader->pmu->del == tracer_del;
}

/* The core has room for nr_addr_filters of them, and leaves the check to the driver. */
static int tracer_validate_filters(struct list_head *filters)
{
	return list_empty(filters) || list_is_singular(filters) ? 0 : -EOPNOTSUPP;
}

void probe_make_tracer(struct pmu *pmu)
{
	pmu->task_ctx_nr = perf_sw_context;
	pmu->capabilities |= PERF_PMU_CAP_ITRACE | PERF_PMU_CAP_AUX_OUTPUT | CAP_AUX_PAUSE;
	pmu->add = tracer_add;
	pmu->del = tracer_del;
	pmu->start = tracer_start;
	pmu->stop = tracer_stop;
	pmu->read = tracer_read;
	pmu->aux_output_match = tracer_takes_output;
	pmu->addr_filters_sync = tracer_sync_filters;
	pmu->event_mapped = tracer_mapped;
	pmu->event_unmapped = tracer_unmapped;
	pmu->setup_aux = tracer_setup_aux;
	pmu->free_aux = tracer_free_aux;
	pmu->snapshot_aux = tracer_snapshot_aux;
	pmu->nr_addr_filters = 1;
	pmu->addr_filters_validate = tracer_validate_filters;
}
