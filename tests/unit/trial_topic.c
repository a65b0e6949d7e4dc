// SPDX-License-Identifier: GPL-2.0
/* A topic whose cases go wrong on purpose. verdicts_test.sh links it into base_test. */
#include "lib/perf/event.h"

static struct event refused_event(void)
{
	struct event event = software_event(PERF_COUNT_SW_DUMMY);

	event.attr.read_format = BIT_ULL(63);
	return event;
}

RULE(fails_in_body)
{
	expect_equal("one", 1, 1);
	expect_equal("two", 2, 3);	/* line of in_body */
}

RULE(fails_in_helper)			/* line of in_helper */
{
	struct event event = refused_event();

	event_open(&event);
}

RULE(skips_on_errno)
{
	struct event event = refused_event();

	if (event_open_errno(&event))
		skip_untested("it does not open");
}

RULE(repeats_twice)
{
	int tries = 0;

	while (repeat_if(++tries < 3, "the trial says so"))
		;
}

RULE(repeats_for_ever)
{
	while (repeat_if(true, "the trial says so"))
		;
}

RULE(leans_and_fails)
{
	depend_on("%s", (const char *)variant->row);
	fail("its own complaint");
}

TOPIC(NULL)
{
	add_case("counting", &fails_in_body, "base_trial_in_body");
	add_case("inherit", &fails_in_helper, "base_trial_in_helper");
	add_case("inherit", &skips_on_errno, "base_trial_errno");
	add_case("inherit", &repeats_twice, "base_trial_twice");
	add_case("inherit", &repeats_for_ever, "base_trial_for_ever");
	add_case_for("sampling", &leans_and_fails, NULL, "base_trial_in_body",
		     "base_trial_on_broken");
	add_case_for("sampling", &leans_and_fails, NULL, "base_trial_twice", "base_trial_on_sound");
	/* A case of a feature whose other cases, and whose requirement, are clockid_test's. */
	add_case("clock_tai", &fails_in_body, "base_trial_elsewhere");
	cases_change_machine();
	add_case("counting", &fails_in_body, "base_trial_setting");
}
