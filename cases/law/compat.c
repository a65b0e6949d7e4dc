// SPDX-License-Identifier: GPL-2.0
/* A 32-bit caller on a 64-bit kernel, which x86-64 lets any program be for one call. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "lib/checks/smoke.h"
#include "lib/sys/arch.h"
#include "lib/sys/work.h"

/* As i386 numbers them. */
enum { I386_GETPID = 20, I386_IOCTL = 54, I386_PERF_EVENT_OPEN = 336 };

static int call_as_i386(int number, uint32_t a __maybe_unused, uint32_t b __maybe_unused,
			uint32_t c __maybe_unused, uint32_t d __maybe_unused)
{
#if ARCH_IS_X86_64
	asm volatile("int $0x80" : "+a"(number) : "b"(a), "c"(b), "d"(c), "S"(d), "D"(0)
		     : "r8", "r9", "r10", "r11", "memory");
#endif
	return number;
}

static void get_pid_as_i386(void *pid)
{
	*(pid_t *)pid = call_as_i386(I386_GETPID, 0, 0, 0, 0);
}

/* Gives a page that a 32-bit pointer reaches. */
static void *need_i386_calls(void)
{
	void *page = MAP_FAILED;
	pid_t pid;

	if (!ARCH_IS_X86_64)
		skip_untested("only x86-64 lets this program make 32-bit calls");
	if (prctl(PR_GET_SECCOMP) > 0)
		skip_untested("a seccomp filter may kill a task for a 32-bit call");
	if (gets_sigsegv(get_pid_as_i386, &pid) || pid != getpid())
		skip_untested("the kernel takes no 32-bit calls");
#ifdef MAP_32BIT
	page = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_32BIT, -1,
		    0);
#endif
	need_call(page != MAP_FAILED, "mmap");
	return page;
}

#define REQUEST(name, ...)	{ #name, PERF_EVENT_IOC_##name, __VA_ARGS__ }

static const struct request {
	const char *name;
	uint32_t number;
	bool takes_pointer;
	bool is_sized_as_pointer;	/* so its number depends on the word size */
	int32_t value;
} requests[] = {
	REQUEST(ID, .takes_pointer = true, .is_sized_as_pointer = true),
	REQUEST(SET_FILTER, .takes_pointer = true, .is_sized_as_pointer = true),
	REQUEST(QUERY_BPF, .takes_pointer = true, .is_sized_as_pointer = true),
	REQUEST(MODIFY_ATTRIBUTES, .takes_pointer = true, .is_sized_as_pointer = true),
	REQUEST(PERIOD, .takes_pointer = true),
	REQUEST(PAUSE_OUTPUT, .value = 1),
	REQUEST(SET_BPF, .value = -1),
	REQUEST(RESET, .value = 0),
	REQUEST(REFRESH, .value = 0),
	REQUEST(DISABLE, .value = 0),
	REQUEST(ENABLE, .value = 0),
};

static void expect_same_answer(const struct event *event, const struct request *request,
			       uint64_t *low)
{
	uintptr_t argument = request->takes_pointer ? (uintptr_t)low : (uint32_t)request->value;
	uint32_t number = request->number;
	uint64_t written;
	int error;

	set_context("%s from a 32-bit caller", request->name);
	if (request->is_sized_as_pointer)
		number = _IOC(_IOC_DIR(number), _IOC_TYPE(number), _IOC_NR(number), sizeof(number));
	memcpy(low, &event->attr, sizeof(event->attr));
	error = event_ioctl(event, request->number, argument);
	written = *low;
	memcpy(low, &event->attr, sizeof(event->attr));
	expect_equal("the errno", error, -call_as_i386(I386_IOCTL, event->fd, number, argument, 0));
	expect_equal("what it wrote", written, *low);
}

/* Each call gives a 32-bit caller what it gives a 64-bit one. */
EFFECT_RULE(word_size_makes_no_difference)
{
	struct event event = fault_event(0);
	uint64_t *low = need_i386_calls();

	expect_open_errno(&event, 0);
	memcpy(low, &event.tail, sizeof(event.tail));
	event.fd = call_as_i386(I386_PERF_EVENT_OPEN, (uintptr_t)low, 0, -1, -1);
	expect(event.fd >= 0, "%s: a 32-bit caller gets %s", event_describe(&event),
	       errno_name(-event.fd));
	for (size_t i = 0; i < ARRAY_SIZE(requests); i++)
		expect_same_answer(&event, &requests[i], low);
	expect(count_rises(&event, touch_once, NULL), "the event does not count");
	effect_observed();
}

TOPIC(NULL)
{
	add_case("compat_calls", &word_size_makes_no_difference, "law_compat_calls");
}
