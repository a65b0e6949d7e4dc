// SPDX-License-Identifier: GPL-2.0
/* Fixes of how the kprobe PMU finds a function by its name. */
#include <errno.h>

#include "lib/pmu/module.h"
#include "lib/pmu/probes.h"
#include "lib/sys/kernel.h"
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
RULE(ambiguous_name_is_refused)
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
RULE(function_of_module_is_found)
{
	struct event event = kprobe_on(variant->row);
	int error;

	need_module();
	error = event_open_errno(&event);
	skip_if_forbidden(&event, error);
	if (error && count_kernel_symbols(MODULE_FUNCTION) != 1)
		skip_untested("/proc/kallsyms does not have " MODULE_FUNCTION " once");
	expect_fixed_answer(error != ENOENT, "a kprobe on %s gave ENOENT",
			    (const char *)variant->row);
	expect_equal("the errno of the open", 0, error);
}

TOPIC(&test_module)
{
	add_fix_case("b022f0c7e404", &ambiguous_name_is_refused, NULL);
	add_fix_case("926fe783c8a6", &function_of_module_is_found, MODULE_FUNCTION);
	add_fix_case("9d8616034f16", &function_of_module_is_found,
		     PROBE_MODULE ":" MODULE_FUNCTION);
}
