// SPDX-License-Identifier: GPL-2.0
/* User callchains that are unwound on the way back to user mode. */
#include "lib/perf/ring.h"
#include "lib/sys/arch.h"
#include "lib/sys/work.h"

static struct event with_flags(uint64_t sample_type, bool defers, bool listens)
{
	struct event event = fault_event(sample_type);

	if (defers)
		event_set_flag(&event, ATTR_DEFER_CALLCHAIN);
	if (listens)
		event_set_flag(&event, ATTR_DEFER_OUTPUT);
	return event;
}

/* The sample has a cookie for its user callchain. Events with defer_output get both in a record. */
EFFECT_RULE(callchain_follows_its_cookie)
{
	struct event event = with_flags(PERF_SAMPLE_IP | PERF_SAMPLE_CALLCHAIN, true, false);
	struct event listener = with_flags(0, false, true);
	const struct deferred_body *body;
	struct record sample;
	struct span *chain = &sample.sample.callchain;

	need_flag(ATTR_DEFER_OUTPUT, "defer_output");
	listener.attr.config = PERF_COUNT_SW_DUMMY;
	event_start(&listener);
	event_start(&event);
	touch_page();
	event_disable(&event);
	do {
		sample = expect_record(&event, PERF_RECORD_SAMPLE);
	} while (!is_in_touch(sample.sample.ip));
	if (chain->count < 2 || span_word(chain, chain->count - 2) != PERF_CONTEXT_USER_DEFERRED) {
		if (!ARCH_IS_X86_64)
			skip_untested("only x86-64 is known to have the deferred unwinder");
		fail("%s: the callchain does not end in a cookie", event_describe(&event));
	}
	do {
		body = expect_record(&listener, PERF_RECORD_CALLCHAIN_DEFERRED).body;
	} while (body->cookie != span_word(chain, chain->count - 1));
	expect(body->nr && body->ips[0] == sample.sample.ip,
	       "the deferred callchain does not start where the sample was taken");
	expect_no_record(&event, PERF_RECORD_CALLCHAIN_DEFERRED);
	effect_observed();
}

TOPIC(NULL)
{
	add_case("deferred_callchain", &callchain_follows_its_cookie, "sample_deferred_callchain");
}
