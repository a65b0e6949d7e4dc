// SPDX-License-Identifier: GPL-2.0
/* Fixes of what the perf core does for a PMU that traces, seen on the test module's. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/perf/aux_area.h"
#include "lib/perf/locked_memory.h"
#include "lib/perf/ring.h"
#include "lib/pmu/test_pmu.h"
#include "lib/sys/other_users.h"
#include "lib/sys/overlay.h"
#include "lib/sys/privilege.h"
#include "lib/sys/task.h"

#define AUX_FLAG_FORMAT		0x0100	/* the lowest of PERF_AUX_FLAG_PMU_FORMAT_TYPE_MASK */
#define FILTER_OFFSET		64
#define FILTER_SIZE		256
/* The wakeup comes from an interrupt that is already raised, or at the next tick. */
#define WAKEUP_LIMIT_MS		1000

static void start_tracing(struct event *event, uint64_t flags, uint64_t size)
{
	event->attr.config1 = flags;
	event->attr.config2 = size;
	event_open_ring(event);
	event_map_aux(event, PROT_READ | PROT_WRITE);
	event_enable(event);
}

static bool trace_is_reported(uint64_t flags, uint64_t size)
{
	struct event event = tracer_event(PROBE_TRACES);
	const struct aux_body *body;
	struct record record;

	start_tracing(&event, flags, size);
	event_disable(&event);
	if (!next_record_of(&event, PERF_RECORD_AUX, &record))
		return false;
	body = record.body;
	expect_equal("the size in an AUX record", size, body->size);
	expect_equal("its flags", flags, body->flags);
	return true;
}

/* An AUX record tells of data or of a loss. A format alone is no news. */
FIX(empty_aux_record, {
	.hash = "8a7f5b5e860b",
	.subject = "perf/core: Skip empty AUX records with only format flags",
	.repairs = { "547b60988e63 perf: aux: Add flags for the buffer format" },
	.release = "7.3",
	.symptom = "A tracer that sets a format flag gives an AUX record even when it has no data.",
	.fixture = &test_module,
})
{
	static const uint64_t losses[] = {
		PERF_AUX_FLAG_TRUNCATED, PERF_AUX_FLAG_PARTIAL, PERF_AUX_FLAG_COLLISION,
	};

	if (!module_says("aux_formats"))
		skip_absent("this kernel has no AUX flags for formats");
	expect(trace_is_reported(AUX_FLAG_FORMAT, 8), "AUX data with a format gave no record");
	expect(!trace_is_reported(0, 0), "no data and no flag gave an AUX record");
	for (size_t i = 0; i < ARRAY_SIZE(losses); i++)
		expect(trace_is_reported(losses[i] | AUX_FLAG_FORMAT, 0),
		       "the AUX flag %#x gave no record", (unsigned int)losses[i]);
	for (unsigned int flag = AUX_FLAG_FORMAT; flag <= 0x8000; flag <<= 1)
		expect_fixed(!trace_is_reported(flag, 0),
			     "an empty trace with the format %#x gave an AUX record", flag);
}

static void stop_self(void *unused __maybe_unused)
{
	raise(SIGSTOP);
}

/*
 * When a child's trace is cut short, the parent's reader is woken. epoll shows that,
 * as it looks only at files that woke it. The child stays, since its exit wakes too.
 */
FIX(parent_not_woken, {
	.hash = "961c39121759",
	.subject = "perf: Always wake the parent event",
	.release = "5.17",
	.symptom = "The reader of an inherited tracer is not woken when a child's trace stops.",
	.fixture = &test_module,
})
{
	struct event event = inherited(tracer_event(PROBE_TRACES_CHILDREN));
	struct epoll_event readable = { .events = EPOLLIN };
	int epoll = epoll_create1(0), woken;
	pid_t child;

	forbid_context_swap();
	start_tracing(&event, PERF_AUX_FLAG_TRUNCATED, 8);
	need_facility(epoll >= 0, "epoll_create1");
	need_call(!epoll_ctl(epoll, EPOLL_CTL_ADD, event.fd, &readable), "epoll_ctl");
	child = start_child(stop_self, NULL);
	need_call(waitpid(child, NULL, WUNTRACED) == child, "waitpid");
	expect_record(&event, PERF_RECORD_AUX);
	woken = epoll_wait(epoll, &readable, 1, WAKEUP_LIMIT_MS);
	need_call(woken >= 0, "epoll_wait");
	expect_fixed(woken, "a child's trace was truncated, and the reader was not woken");
}

/* Events that sample a tracer's data go into error when it is closed, and other siblings do not. */
FIX(aux_user_error, {
	.hash = "61988e36dc54",
	.subject = "perf: Fix cgroup state vs ERROR",
	.repairs = {
		"ab43762ef010 perf: Allow normal events to output AUX data",
		"9f0c4fa111dc perf/core: Add a new PERF_EV_CAP_SIBLING event capability",
	},
	.release = "6.16",
	.symptom =
		"An event that samples AUX data does not go into the error state when its tracer is closed.",
	.fixture = &test_module,
})
{
	struct event tracer = tracer_event(PROBE_IDLES);
	struct event bystander = as_sibling(software_event(PERF_COUNT_SW_DUMMY), &tracer);
	struct event running = bystander, disabled;
	uint64_t count;

	need_sample_type(PERF_SAMPLE_AUX);
	running.attr.sample_period = 1;
	running.attr.sample_type = PERF_SAMPLE_AUX;
	running.tail.aux_sample_size = 8;
	disabled = running;
	disabled.attr.disabled = 1;
	event_open(&tracer);
	event_open(&bystander);
	event_open(&running);
	event_open(&disabled);
	event_enable(&tracer);
	event_read(&running);
	event_close(&tracer);
	expect_fixed(event_read_bytes(&running, &count, sizeof(count)) == 0 &&
		     event_read_bytes(&disabled, &count, sizeof(count)) == 0,
		     "an event with aux_sample_size can still be read after its tracer was closed");
	event_read(&bystander);
}

/* An AUX area whose list of pages no allocator can give is refused quietly. */
FIX(huge_aux_area, {
	.hash = "54aee5f15b83",
	.subject = "perf/core: Bail out early if the request AUX area is out of bound",
	.release = "6.7",
	.symptom = "The kernel warns when an AUX area of several GiB is mapped.",
	.harm = HARM_WARNS,
	.fixture = &test_module,
})
{
	/* A list of 2^16 pages; no kernel allocates over 2^13 in one piece. */
	uint64_t page = getpagesize(), pages = (page << 16) / sizeof(void *);
	struct event event = tracer_event(PROBE_IDLES);
	size_t size = need_address_space(pages * page);
	int error;

	event_open_ring(&event);
	error = event_try_map_aux(&event, size);
	if (error == EPERM)
		skip_if_mmap_is_limited(size, error);
	expect(error == ENOMEM, "a huge AUX area: wanted ENOMEM, got %s", errno_name(error));
	event_map_aux(&event, PROT_READ | PROT_WRITE);
}

static void expect_failure_untold(const struct event *event, bool failed, const char *mapping)
{
	expect(failed, "mmap of %s succeeded", mapping);
	expect_fixed(event_count(event) == 1, "the driver was told of %s, which failed", mapping);
}

/* A driver hears of each mapping that succeeds and of its end, and of none that fails. */
FIX(failed_mmap, {
	.hash = "07091aade394",
	.subject = "perf/core: Exit early on perf_mmap() fail",
	.repairs = {
		"1e0fb9ec679c perf/core: Add pmu callbacks to track event mapping and unmapping",
	},
	.release = "6.17",
	.symptom =
		"A driver is told of a mapping that failed. On x86, the task then keeps RDPMC for good.",
	.fixture = &test_module,
})
{
	struct event event = tracer_event(PROBE_READS_MAPPINGS);
	size_t page = getpagesize();
	void *second;

	event_open(&event);
	event_map(&event, page);
	expect_equal("the mappings that the driver knows of", 1, event_count(&event));
	second = mmap(NULL, 3 * page, PROT_READ, MAP_SHARED, event.fd, 0);
	expect_failure_untold(&event, second == MAP_FAILED, "a second ring of another size");
	expect_failure_untold(&event, map_behind_ring(&event, page), "an unannounced AUX area");
	expect_failure_untold(&event, event_try_map_aux(&event, 3 * page),
			      "an AUX area of three pages");
	munmap(event.page, 2 * page);
	expect_equal("the mappings that it knows of after munmap()", 0, event_count(&event));
}

static void start_filtered(struct event *event, const char *path)
{
	char filter[64];

	sprintf(filter, "filter %d/%d@%s", FILTER_OFFSET, FILTER_SIZE, path);
	/* The core looks at a new mapping only while some event asks for MMAP records. */
	event->attr.mmap = 1;
	event_open(event);
	event_enable(event);
	expect_ioctl(event, SET_FILTER, filter, 0);
}

static bool filter_finds(const char *path, bool mapped_first)
{
	struct event start = tracer_event(PROBE_READS_FILTER_START);
	struct event size = tracer_event(PROBE_READS_FILTER_SIZE);
	char *code = mapped_first ? map_overlay_file(path, PROT_READ | PROT_EXEC) : NULL;

	start_filtered(&start, path);
	start_filtered(&size, path);
	code = code ?: map_overlay_file(path, PROT_READ | PROT_EXEC);
	if (!event_count(&size))
		return false;
	expect_equal("the filter's start", (uintptr_t)code + FILTER_OFFSET, event_count(&start));
	expect_equal("the filter's size", FILTER_SIZE, event_count(&size));
	munmap(code, getpagesize());
	return true;
}

/* An address filter finds a file on overlayfs, whether that is mapped before or after. */
FIX(overlay_filter, {
	.hash = "ebfc8542ad62",
	.subject = "perf/core: Fix address filter match with backing files",
	.release = "6.18",
	.symptom = "An address filter never matches a file on overlayfs.",
	.options = "CONFIG_OVERLAY_FS",
	.fixture = &test_module,
})
{
	need_module();
	mount_overlay();
	for (int mapped_first = 0; mapped_first <= 1; mapped_first++) {
		expect(filter_finds(LAYER_FILE, mapped_first), "a filter found no file on tmpfs");
		expect_fixed(filter_finds(OVERLAY_FILE, mapped_first),
			     "an address filter did not find a mapped file on overlayfs");
	}
}

/* Each item of a list of address filters is parsed by itself. */
FIX(filter_after_kernel, {
	.hash = "d680ff24e9e1",
	.subject = "perf/core: Fix address filter parser for multiple filters",
	.repairs = { "375637bc5249 perf/core: Introduce address range filtering" },
	.release = "5.18",
	.symptom = "A file's address filter is taken for the kernel's if it follows such a one.",
	.fixture = &test_module,
})
{
	static const char list[] = "start 0x7000,filter 1/1@/no/such/file";
	struct event event = tracer_event(PROBE_IDLES);
	int error;

	event_open(&event);
	expect_ioctl(&event, SET_FILTER, "filter 1/1@/no/such/file", ENOENT);
	/* The driver refuses any list that reaches it. */
	error = event_ioctl(&event, PERF_EVENT_IOC_SET_FILTER, (uintptr_t)list);
	expect_fixed_answer(error != EOPNOTSUPP, "the second filter's file is not looked up");
	expect_ioctl(&event, SET_FILTER, list, ENOENT);
}

static long long charge_for_area(const struct event *event, size_t size)
{
	long long charge = -pinned_kb();
	const void *area = event_map_aux_of(event, size, PROT_READ | PROT_WRITE);

	charge += pinned_kb();
	munmap((void *)area, size);
	return charge;
}

/* An AUX area that the user's allowance pays a part of gives that part back. */
FIX(aux_allowance_leak, {
	.hash = "36b3db03b474",
	.subject = "perf/core: Fix the mlock accounting, again",
	.repairs = { "5e6c3c7b1ec2 perf/aux: Fix tracking of auxiliary trace buffer allocation" },
	.release = "5.5",
	.symptom = "An AUX area that is larger than the user's allowance uses that up for good.",
	.fixture = &test_module,
})
{
	struct event event = tracer_event(PROBE_IDLES);
	size_t allowance = need_small_allowance(), size = USUAL_AUX_SIZE;
	long long first, second;

	while (size <= allowance)
		size *= 2;
	charge_rings_to_spare_user();
	event_open(&event);
	event_map(&event, 1);
	first = charge_for_area(&event, size);
	second = charge_for_area(&event, size);
	if (second != first && programs_may_hold_events())
		skip_untested("another run may be using the same allowance");
	expect_fixed(second <= first, "an AUX area added %lld kB to VmPin, and the next %lld kB",
		     first, second);
	expect_equal("the kB that the second area adds to VmPin", first, second);
}

/* A tracer for one event at a time takes no second one, though each is in a group. */
FIX(exclusive_in_group, {
	.hash = "8a58ddae2379",
	.subject = "perf/core: Fix exclusive events' grouping",
	.release = "5.3",
	.symptom = "A tracer such as Intel PT takes a second event on a task if it is in a group.",
	.fixture = &test_module,
})
{
	struct event leaders[2], members[2], lone = on_lone_tracer(tracer_event(PROBE_IDLES));

	for (int i = 0; i < 2; i++) {
		leaders[i] = software_event(PERF_COUNT_SW_DUMMY);
		event_open(&leaders[i]);
		members[i] = as_sibling(lone, &leaders[i]);
	}
	event_open(&members[0]);
	expect_fixed_answer(event_open_errno(&members[1]), "two groups each take the tracer");
	expect_open_errno(&members[1], EBUSY);
	expect_open_errno(&lone, EBUSY);
}
