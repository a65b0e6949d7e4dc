// SPDX-License-Identifier: GPL-2.0
/* Fixes of what BPF learns of an event: what a program is attached to, and its callchain. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "lib/perf/bpf.h"
#include "lib/perf/hold.h"
#include "lib/pmu/probes.h"
#include "lib/sys/privilege.h"
#include "lib/sys/work.h"

/* The start of struct bpf_link_info, which is newer than the oldest headers that we build with. */
struct tracepoint_link {
	uint32_t type, id, program, padding;
	uint32_t event_type, more_padding;
	uint64_t name;
	uint32_t name_length, last_padding;
};

/* It lets each hit through. */
static int load_bystander(enum bpf_prog_type type)
{
	const struct bpf_insn code[] = { RETURN(1) };

	return bpf_load(type, code, ARRAY_SIZE(code));
}

/* BPF_TASK_FD_QUERY names the function of a probe that was opened through its PMU. */
FIX(probe_query, {
	.hash = "22d5bd686736",
	.subject = "tracing/probe: Fix bpf_task_fd_query() for kprobes and uprobes",
	.repairs = {
		"60d53e2c3b75 tracing/probe: Split trace_event related data from trace_probe",
	},
	.release = "5.8",
	.symptom = "bpftool perf lists no program on an event of the kprobe or uprobe PMU.",
	.options = "CONFIG_BPF_EVENTS CONFIG_KPROBES CONFIG_KPROBE_EVENTS",
})
{
	struct event event = kprobe_event(0);
	char name[128] = "";
	int error;

	if (!has_capability(CAP_SYS_ADMIN))
		skip_untested("BPF_TASK_FD_QUERY needs CAP_SYS_ADMIN");
	kprobe_open(&event);
	need_facility(bpf_query_event(event.fd, name, sizeof(name)) == ENOENT,
		      "BPF_TASK_FD_QUERY of an event with no program");
	expect_ioctl(&event, SET_BPF, load_bystander(BPF_PROG_TYPE_KPROBE), 0);
	error = bpf_query_event(event.fd, name, sizeof(name));
	expect_fixed(error != EINVAL, "BPF_TASK_FD_QUERY of a kprobe's event gives EINVAL");
	expect_equal("the errno of BPF_TASK_FD_QUERY", 0, error);
	expect(!strcmp(name, (const char *)(uintptr_t)event.attr.kprobe_func),
	       "the probe is said to be on '%s'", name);
}

/* A link says how much room the name of its event needs. */
FIX(link_name_length, {
	.hash = "4deecdd29cf2",
	.subject = "bpf: fix unpopulated name_len field in perf_event link info",
	.repairs = { "1b715e1b0ec5 bpf: Support ->fill_link_info for perf_event" },
	.release = "6.12",
	.symptom = "A BPF link to a tracepoint or probe gives no length for its name.",
	.options = "CONFIG_BPF_EVENTS CONFIG_FTRACE",
})
{
	struct event event = rename_event(0);
	struct tracepoint_link info = {};
	int link, error;

	event_open(&event);
	error = bpf_link_event(load_bystander(BPF_PROG_TYPE_TRACEPOINT), event.fd, &link);
	skip_if_policy_forbids(error);
	if (error == EINVAL) {
		expect_ioctl(&event, SET_BPF, load_bystander(BPF_PROG_TYPE_TRACEPOINT), 0);
		skip_absent("a link to an event is refused with EINVAL; SET_BPF takes the program");
	}
	expect_equal("the errno of BPF_LINK_CREATE", 0, error);
	bpf_object_info(link, &info, sizeof(info));
	if (!info.event_type)
		skip_absent("a link says nothing of its event");
	expect_fixed(info.name_length, "name_len is left as it was given");
	expect_equal("name_len", sizeof("task_rename"), info.name_length);
}

/* What bpf_get_stack() gives for a fault in a system call, with room for so many frames. */
static int64_t stack_bytes(int frames, int skipped)
{
	int map = bpf_new_array(BPF_MAP_TYPE_ARRAY, sizeof(uint64_t), 1);
	const struct bpf_insn code[] = {
		COPY(BPF_REG_2, BPF_REG_10),
		INSN(BPF_ALU64 | BPF_ADD, BPF_REG_2, 0, 0, -8 * frames),
		SET(BPF_REG_3, 8 * frames), SET(BPF_REG_4, skipped), CALL(get_stack),
		COPY(BPF_REG_6, BPF_REG_0),
		SET(BPF_REG_0, 0), STORE_LOCAL(BPF_REG_0),
		SET_MAP(BPF_REG_1, map), POINT_AT_LOCAL(BPF_REG_2), CALL(map_lookup_elem),
		INSN(BPF_JMP | BPF_JEQ | BPF_K, BPF_REG_0, 0, 1, 0),
		INSN(BPF_STX | BPF_MEM | BPF_DW, BPF_REG_0, BPF_REG_6, 0, 0),
		RETURN(1),
	};
	int program = bpf_load(BPF_PROG_TYPE_PERF_EVENT, code, ARRAY_SIZE(code));
	struct event event = fault_event(0);

	event.attr.exclude_kernel = 0;
	event.attr.exclude_user = 1;
	event_open(&event);
	expect_ioctl(&event, SET_BPF, program, 0);
	event_enable(&event);
	touch_page_from_kernel();
	event_close(&event);
	return bpf_first_word(map);
}

/* The frames that a program skips take none of its room. */
FIX(stack_skip, {
	.hash = "ee2a098851bf",
	.subject = "bpf: Adjust BPF stack helper functions to accommodate skip > 0",
	.repairs = { "c195651e565a bpf: add bpf_get_stack helper" },
	.release = "5.18",
	.symptom = "bpf_get_stack() gives one frame fewer for each that it skips.",
	.options = "CONFIG_BPF_EVENTS",
})
{
	int64_t bytes;

	skip_if_callchains_are_cut();
	/* How far the chain goes is up to the unwinder. */
	if (stack_bytes(2, 0) != 16)
		skip_untested("the kernel's unwinder found fewer than two frames");
	bytes = stack_bytes(1, 1);
	expect_fixed(bytes, "with room for one frame, a program that skips one gets none");
	expect_equal("the bytes of the second frame", 8, bytes);
}
