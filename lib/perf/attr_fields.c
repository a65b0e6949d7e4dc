// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "lib/perf/attr_fields.h"

#define IS_BIG_ENDIAN	(bitfield_mask(0) != 1)

const char *attr_flag_name(unsigned int place)
{
	static const char * const names[] = {
		"disabled", "inherit", "pinned", "exclusive", "exclude_user", "exclude_kernel",
		"exclude_hv", "exclude_idle", "mmap", "comm", "freq", "inherit_stat",
		"enable_on_exec", "task", "watermark", "precise_ip", "precise_ip", "mmap_data",
		"sample_id_all", "exclude_host", "exclude_guest", "exclude_callchain_kernel",
		"exclude_callchain_user", "mmap2", "comm_exec", "use_clockid", "context_switch",
		"write_backward", "namespaces", "ksymbol", "bpf_event", "aux_output", "cgroup",
		"text_poke", "build_id", "inherit_thread", "remove_on_exec", "sigtrap",
		"defer_callchain", "defer_output",
	};

	return place < ARRAY_SIZE(names) ? names[place] : NULL;
}

const char *attr_type_name(uint32_t type)
{
	static const char * const names[] = {
		"HARDWARE", "SOFTWARE", "TRACEPOINT", "HW_CACHE", "RAW", "BREAKPOINT",
	};

	return type < ARRAY_SIZE(names) ? names[type] : NULL;
}

static struct attr_field *add_flags(const struct event *event, struct attr_field *next)
{
	for (unsigned int place = 0; place < 64; place++) {
		bool is_precise = place == ATTR_PRECISE_IP;

		*next = (struct attr_field){
			.name = attr_flag_name(place) ?: "__reserved_1",
			.value = is_precise ? event->attr.precise_ip : event_has_flag(event, place),
			.offset = ATTR_FLAGS_OFFSET, .is_flag = !is_precise,
			.is_newer = place > ATTR_NAMESPACES, .in_its_word = bitfield_mask(place),
		};
		next += !!next->value;
		place += is_precise;
	}
	return next;
}

static struct attr_field field_at(const struct event *event, const char *name, size_t offset,
				  size_t size)
{
	struct attr_field field = { name, .offset = offset };
	const char *bytes = (const char *)&event->tail + offset;

	memcpy((char *)&field.in_its_word + offset % 8, bytes, size);
	memcpy((char *)&field.value + (IS_BIG_ENDIAN ? 8 - size : 0), bytes, size);
	field.is_newer = offset > offsetof(struct perf_event_attr, sample_max_stack);
	return field;
}

#define FIELD(part, name)	{ #name, offsetof(typeof(part), name), sizeof((part).name) }
#define EITHER(condition, one, other) \
	{ (condition) ? #one : #other, offsetof(struct perf_event_attr, one), sizeof(attr->one) }

size_t attr_fields(const struct event *event, struct attr_field fields[MAX_ATTR_FIELDS])
{
	const struct perf_event_attr *attr = &event->attr;
	const struct attr_tail *tail = &event->tail;
	const struct {
		const char *name;
		size_t offset, size;
	} layout[] = {
		FIELD(*attr, type), FIELD(*attr, size), FIELD(*attr, config),
		EITHER(attr->freq, sample_freq, sample_period),
		FIELD(*attr, sample_type), FIELD(*attr, read_format),
		EITHER(attr->watermark, wakeup_watermark, wakeup_events),
		FIELD(*attr, bp_type),
		EITHER(attr->type == PERF_TYPE_BREAKPOINT, bp_addr, config1),
		EITHER(attr->type == PERF_TYPE_BREAKPOINT, bp_len, config2),
		FIELD(*attr, branch_sample_type), FIELD(*attr, sample_regs_user),
		FIELD(*attr, sample_stack_user), FIELD(*attr, clockid),
		FIELD(*attr, sample_regs_intr),
		FIELD(*attr, aux_watermark), FIELD(*attr, sample_max_stack),
		{ "__reserved_2", PERF_ATTR_SIZE_VER5 - 2, 2 },
		FIELD(*tail, aux_sample_size), FIELD(*tail, aux_action), FIELD(*tail, sig_data),
		FIELD(*tail, config3), FIELD(*tail, config4),
	};
	struct attr_field *next = fields;

	for (size_t i = 0; i < ARRAY_SIZE(layout); i++) {
		*next = field_at(event, layout[i].name, layout[i].offset, layout[i].size);
		next += next->value || layout[i].offset <= offsetof(typeof(*attr), config);
		if (layout[i].offset + layout[i].size == ATTR_FLAGS_OFFSET)
			next = add_flags(event, next);
	}
	return next - fields;
}

bool attr_field_is_decimal(const struct attr_field *field)
{
	return field->offset < offsetof(struct perf_event_attr, config) ||
	       field->offset == offsetof(struct perf_event_attr, sample_period);
}
