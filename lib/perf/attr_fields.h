/* SPDX-License-Identifier: GPL-2.0 */
/* The names of the attr's fields and flags. */
#ifndef PERF_PROBE_ATTR_FIELDS_H
#define PERF_PROBE_ATTR_FIELDS_H

#include <stddef.h>

#include "lib/perf/attr.h"

struct attr_field {
	const char *name;
	uint64_t value;
	size_t offset;
	bool is_flag;
	bool is_newer;		/* than the headers of 4.19 */
	uint64_t in_its_word;	/* the bits that it sets in the aligned u64 that holds it */
};

#define MAX_ATTR_FIELDS	96

/* Those that are not 0, and the first three, in the order of declaration. Gives their number. */
size_t attr_fields(const struct event *event, struct attr_field fields[MAX_ATTR_FIELDS]);
bool attr_field_is_decimal(const struct attr_field *field);
/* By its place in the declaration; NULL if the ABI has none there. */
const char *attr_flag_name(unsigned int place);
/* As "SOFTWARE"; NULL for a type that sysfs gives. */
const char *attr_type_name(uint32_t type);

#endif
