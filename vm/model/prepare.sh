#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# A preparation: puts the PMU model under the x86 drivers, and adds the proposed
# clocks. It looks at what the tree has, never at its version.
set -e
here=$(dirname "$0")
# shellcheck source=vm/edit.sh
. "$here/../edit.sh"

events=arch/x86/events
entry=arch/x86/include/asm/entry-common.h

require()
{
	source_has "$1" "$2" || { echo "$1 $3" >&2 && exit 1; }
}

require $events/perf_event.h 'struct x86_hybrid_pmu' 'has no hybrid PMUs'
require $events/perf_event.h '\<wrmsr[lq]\(' 'writes registers in a way that the model misses'
require $events/intel/core.c '\<rdmsr[lq]\(' 'reads registers in a way that the model misses'
require $events/core.c '\<rdpmcl?\(' 'reads counters in a way that the model misses'

for file in "$here"/pmu/* "$here"/pmu_model.h "$here"/hw_clock.c; do
	edit_add "$events/${file#"$here"/}" <"$file"
done
edit_append $events/Makefile 'obj-y += hw_clock.o pmu/'
edit_prepend $events/perf_event.h '#include "pmu_model.h"'
if source_has include/linux/hrtimer.h '\<hrtimer_setup\('; then
	edit_prepend $events/pmu/overflow.c '#define HAVE_HRTIMER_SETUP'
fi
hook=arch_enter_from_user_mode
source_has $entry $hook || hook=arch_check_user_regs
edit_append $entry "$(sed "1d; s/ENTER_HOOK/$hook/" "$here/entry_hooks.h")"
source_has $events/intel/core.c 'get_this_hybrid_cpu_type\(' || edit_apply "$here/core_type.edits"

edit_add include/linux/perf_hw_clock.h <"$here/perf_hw_clock.h"
edit_prepend kernel/events/core.c '#include <linux/perf_hw_clock.h>'
edit_prepend $events/core.c '#include <linux/perf_hw_clock.h>'
edit_apply "$here/hw_clock.edits"
