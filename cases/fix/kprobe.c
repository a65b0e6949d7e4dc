// SPDX-License-Identifier: GPL-2.0
/* Fixes of how a kprobe finds a function by its name, and that function's arguments. */
#include <errno.h>

#include "lib/checks/arguments.h"
#include "lib/pmu/module.h"
#include "lib/pmu/probes.h"
#include "lib/sys/arch.h"
#include "lib/sys/kernel.h"
#include "lib/sys/tracefs.h"
#include "test_modules/probe_pmu.h"

/* The name of many sysfs attributes' functions, one of them perf's own. */
#define COMMON_FUNCTION	"type_show"
/* In test_modules/pmus.c. The compiler keeps it, since its address is taken. */
#define MODULE_FUNCTION	"probe_event_destroy"

static struct event kprobe_on(const char *function)
{
	struct event event = kprobe_event(0);

	event.attr.kprobe_func = (uintptr_t)function;
	return event;
}

/* A name that several functions have is refused: the kernel does not pick one. */
FIX(kprobe_ambiguous_name, {
	.hash = "b022f0c7e404",
	.subject = "tracing/kprobes: Return EADDRNOTAVAIL when func matches several symbols",
	.needs = {
		"926fe783c8a6 tracing/kprobes: Fix symbol counting logic by looking at modules as well",
	},
	.release = "6.6",
	.symptom = "A kprobe on a name that several functions have goes on one of them.",
	.options = "CONFIG_KPROBES CONFIG_KPROBE_EVENTS",
	.fixture = &test_module,
})
{
	struct event event = kprobe_on(COMMON_FUNCTION);
	int error = event_open_errno(&event);

	skip_if_forbidden(&event, error);
	if (error != EADDRNOTAVAIL && count_kernel_symbols(COMMON_FUNCTION) < 2)
		skip_untested("/proc/kallsyms does not have " COMMON_FUNCTION " twice");
	expect_fixed_answer(error, "a kprobe opened on a name that several functions have");
	expect_equal("the errno of the open", EADDRNOTAVAIL, error);
}

/* A module's function is found, by the name that the row gives. */
static void expect_function_found(const char *name)
{
	struct event event = kprobe_on(name);
	int error;

	need_module();
	error = event_open_errno(&event);
	skip_if_forbidden(&event, error);
	if (error && count_kernel_symbols(MODULE_FUNCTION) != 1)
		skip_untested("/proc/kallsyms does not have " MODULE_FUNCTION " once");
	expect_fixed_answer(error != ENOENT, "a kprobe on %s gave ENOENT", name);
	expect_equal("the errno of the open", 0, error);
}

FIX(kprobe_in_module, {
	.hash = "926fe783c8a6",
	.subject = "tracing/kprobes: Fix symbol counting logic by looking at modules as well",
	.repairs = {
		"b022f0c7e404 tracing/kprobes: Return EADDRNOTAVAIL when func matches several symbols",
	},
	.release = "6.6",
	.symptom = "A kprobe on a module's function fails with ENOENT.",
	.options = "CONFIG_KPROBES CONFIG_KPROBE_EVENTS CONFIG_MODULES",
	.fixture = &test_module,
})
{
	expect_function_found(MODULE_FUNCTION);
}

FIX(kprobe_module_prefix, {
	.hash = "9d8616034f16",
	.subject = "tracing/kprobes: Add symbol counting check when module loads",
	.release = "6.11",
	.symptom = "A kprobe on MODULE:FUNCTION fails with ENOENT.",
	.options = "CONFIG_KPROBES CONFIG_KPROBE_EVENTS CONFIG_MODULES",
	.fixture = &test_module,
})
{
	expect_function_found(PROBE_MODULE ":" MODULE_FUNCTION);
}

/* $argN follows the kernel's own calling convention. */
FIX(kprobe_argument_order, {
	.hash = "2356bb4b8221",
	.subject = "tracing/kprobes, x86/ptrace: Fix regs argument order for i386",
	.repairs = { "3c88ee194c28 x86: ptrace: Add function argument access API" },
	.release = "5.9",
	.symptom = "On i386, a kprobe's $arg2 and $arg3 are swapped.",
	.options = "CONFIG_KPROBES CONFIG_KPROBE_EVENTS",
	.harm = HARM_CHANGES_MACHINE,
})
{
	if (!ARCH_IS_X86 || kernel_word_size() != 4)
		skip_untested("the fix is in i386's code");
	run_with_own_trace_event(expect_arguments_of_write);
}
