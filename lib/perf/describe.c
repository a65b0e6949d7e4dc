// SPDX-License-Identifier: GPL-2.0
/* An event in words, for failure messages. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "lib/catalog/commit.h"
#include "lib/perf/attr_fields.h"
#include "lib/perf/event.h"

static char text[448];

static void __printf(1, 2) append(const char *format, ...)
{
	size_t used = strlen(text);
	va_list args;

	va_start(args, format);
	vsnprintf(text + used, sizeof(text) - used, format, args);
	va_end(args);
}

static void append_if_set(const char *name, unsigned long long value)
{
	if (value)
		append(value < 10 ? " %s=%llu" : " %s=%#llx", name, value);
}

static void append_flags(const struct event *event)
{
	/* Nearly every event has the first three, and precise_ip has a value. */
	static const char unsaid[] = "disabled exclude_hv exclude_callchain_kernel precise_ip";

	for (unsigned int place = 0; place < 64; place++) {
		const char *name = attr_flag_name(place);

		if (!event_has_flag(event, place))
			continue;
		if (!name)
			append(" flag_bit_%u", place);
		else if (!has_word(unsaid, name))
			append(" %s", name);
	}
}

const char *event_describe(const struct event *event)
{
	const struct perf_event_attr *attr = &event->attr;

	text[0] = '\0';
	if (event->pmu_name)
		append("%s: ", event->pmu_name);
	if (attr_type_name(attr->type))
		append("type=%s", attr_type_name(attr->type));
	else
		append("type=%u", attr->type);
	append(" config=%#llx", (unsigned long long)attr->config);
	append_if_set("bp_type", attr->type == PERF_TYPE_BREAKPOINT ? attr->bp_type : 0);
	append_if_set("config1", attr->config1);
	append_if_set("config2", attr->config2);
	append_if_set("config3", event->tail.config3);
	append_if_set("precise_ip", attr->precise_ip);
	append_if_set(attr->freq ? "sample_freq" : "period", attr->sample_period);
	if (attr->sample_type)
		append(" sample_type=%s", sample_type_names(attr->sample_type));
	append_if_set("read_format", attr->read_format);
	append_if_set("branch_sample_type", attr->branch_sample_type);
	append_if_set("regs_user", attr->sample_regs_user);
	append_if_set("regs_intr", attr->sample_regs_intr);
	append_if_set("stack_user", attr->sample_stack_user);
	append_if_set("max_stack", attr->sample_max_stack);
	append_if_set("aux_sample_size", event->tail.aux_sample_size);
	append_if_set("aux_action", event->tail.aux_action);
	append_flags(event);
	if (attr->use_clockid || attr->clockid)
		append(attr->clockid > 0xff ? " clockid=%#x" : " clockid=%d", attr->clockid);
	if (event->pid == -1)
		append(" pid=-1");
	if (event->cpu != -1)
		append(" cpu=%d", event->cpu);
	append_if_set("flags", event->flags);
	if (event->leader)
		append(" in a group led by %s", event->leader->pmu_name ?: "another event");
	return text;
}
