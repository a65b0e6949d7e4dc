/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Decodes what the kernel writes. Nothing here gives a verdict or reads past
 * the bytes it is handed: a decoder returns NULL, or says what is wrong.
 */
#ifndef PERF_PROBE_RECORD_H
#define PERF_PROBE_RECORD_H

#include <stdbool.h>
#include <stddef.h>

#include "lib/perf/compat.h"

#define MAX_READ_VALUES	8
#define BOTH_WEIGHTS	(PERF_SAMPLE_WEIGHT | PERF_SAMPLE_WEIGHT_STRUCT)

struct read_values {
	uint64_t nr, enabled, running;
	struct {
		uint64_t value, id, lost;
	} member[MAX_READ_VALUES];
};

/* A field of varying length; data points into the record. */
struct span {
	uint64_t count;		/* words, branches or bytes, as the field counts them */
	const void *data;
	uint64_t extra;		/* registers: abi; branches: hw_idx; stack: dyn_size */
};

struct sample {
	uint64_t identifier, ip;
	struct {
		uint32_t pid, tid;
	};
	uint64_t time, addr, id, stream_id;
	struct {
		uint32_t cpu, cpu_reserved;
	};
	uint64_t period;
	struct read_values read;
	struct span callchain, raw, branches, regs_user, stack;
	uint64_t weight, data_src, transaction;
	struct span regs_intr;
	uint64_t phys_addr, cgroup, data_page_size, code_page_size;
	struct span aux;
	struct span branch_counters;	/* a word for each branch */
};

struct record {
	struct perf_event_header header;
	const void *body;	/* after the header; 8-byte aligned */
	size_t body_size;	/* without any sample_id_all trailer */
	const char *name;	/* the string that ends a record such as COMM or MMAP */
	struct sample sample;	/* a sample's fields, or the trailer's */
};

struct mmap_body {
	uint32_t pid, tid;
	uint64_t addr, len, pgoff;
};

struct mmap2_body {
	struct mmap_body map;
	union {
		struct {
			uint32_t major, minor;
			uint64_t inode, generation;
		};
		struct {
			uint8_t build_id_size, reserved[3], build_id[20];
		};
	};
	uint32_t prot, flags;
};

/* COMM, SWITCH_CPU_WIDE, ITRACE_START and READ start with this. */
struct tid_body {
	uint32_t pid, tid;
};

struct task_body {
	uint32_t pid, ppid, tid, ptid;
	uint64_t time;
};

struct lost_body {
	uint64_t id, lost;
};

struct throttle_body {
	uint64_t time, id, stream_id;
};

struct aux_body {
	uint64_t offset, size, flags;
};

struct namespaces_body {
	uint32_t pid, tid;
	uint64_t count;
	struct {
		uint64_t dev, inode;
	} link[];
};

struct text_poke_body {
	uint64_t addr;
	uint16_t old_len, new_len;
	uint8_t bytes[];
};

struct ksymbol_body {
	uint64_t addr;
	uint32_t len;
	uint16_t type, flags;
};

struct bpf_event_body {
	uint16_t type, flags;
	uint32_t id;
	uint8_t tag[8];
};

struct deferred_body {
	uint64_t cookie, nr, ips[];
};

/* The record is header.size bytes long and 8-byte aligned. */
const char *record_decode(struct record *record, const struct perf_event_attr *attr,
			  const void *bytes);
const char *record_type_name(uint32_t type);
const char *read_values_decode(struct read_values *values, uint64_t read_format,
			       const void *bytes, size_t size);

enum shape {
	SHAPE_WORD,
	SHAPE_READ,
	SHAPE_WORDS,
	SHAPE_RAW,
	SHAPE_BRANCHES,
	SHAPE_REGS_USER,
	SHAPE_REGS_INTR,
	SHAPE_STACK,
	SHAPE_BYTES,
};

struct sample_field {
	uint64_t bit;
	const char *name;
	enum shape shape;
	size_t offset;		/* in struct sample */
};

/* A sample's fields in the order of output; NULL after the last. */
const struct sample_field *sample_field(size_t index);
/* A sample's size, header included; 0 if a field's length depends on its content. */
size_t sample_size(uint64_t sample_type);
/* As "IP|TID"; valid until the next call. */
const char *sample_type_names(uint64_t sample_type);

static inline uint64_t span_word(const struct span *span, size_t index)
{
	return ((const uint64_t *)span->data)[index];
}

#endif
