#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# usage: fixes_test.sh [MACHINE...]
#
# A kernel that lacks fixes is told which, and a plain run does it no harm.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/guests.sh
. "$top/tests/guests.sh"

# with_fault MACHINE FAULT OPTION...: a plain run.
with_fault()
{
	run env PERF_PROBE_DISRUPTIVE=0 "$top/run.sh" vm --machine "$1" \
		--prepare "$top/tests/faults/prepare.sh" --append "perf_fault.active=$2" "${@:3}"
}

is_unharmed()
{
	same "$("$suite/run.sh" report --json "$out" | jq -c '[.failure, .finished]')" '[null,true]' &&
		never_says "$out" 'the kernel warned or oopsed|the case hung'
}

unexplained_failures()
{
	awk 'failed && !/; see fix_[a-z0-9_]+$/; { failed = /^not ok/ && $4 !~ /^fix_/ }' "$out"
}

need_suite
[ $# -gt 0 ] || set -- alderlake zen4
for machine; do
	# That one would hide the core PMUs from every case.
	with_fault "$machine" 'real_*' --append perf_fault.except=real_pmu_type_hidden
	check "$machine fails with the fixes reverted" says "$err" '^verdict +FAILED.* missing fixes'
	check "$machine has its PMU all the same" says "$out" '^# \[hardware_events works'
	check "$machine traces each broken feature to a fix" same "$(unexplained_failures)" ''
	check "$machine neither warns, hangs nor crashes" is_unharmed
done

with_fault icelake real_ring_split -- --only 'fix_ring_*'
check "a lost fix fails the run" exits 1
check "and is named" says "$err" '^missing +b024d7b56c77 perf/core: Prevent VMA split'
check "with the releases that have it" says "$err" '6\.12\.42'
cp "$out" "$tmp/without"
with_fault icelake none -- --only 'fix_ring_*' --require b024d7b56c77
check "the kernel that has it passes" exits 0
cp "$out" "$tmp/with"
run "$suite/run.sh" compare "$tmp/with" "$tmp/without"
check "losing it is a regression" says "$out" '^lost +b024d7b56c77.*fixed -> missing'

with_fault icelake real_sample_padded_for_raw -- --only 'clockid_tracepoint_*' \
	--only 'trace_*probe_*' --only fix_sample_padded_for_raw
check "a missing fix breaks no feature that merely uses it" \
	same "$(awk '/^not ok/ { print $4 }' "$out")" fix_sample_padded_for_raw
check "and those cases name it" says "$out" 'untested.* it relies on b9c44b91476b'

guest_tools gcc tools/profile_all.c
echo 'fix_* not backported' >"$tmp/files/known"
with_fault icelake real_pebs_time --files "$tmp/files" --command "
	./run.sh --only 'precise_clock_?_*'; echo claimed \$?
	./run.sh --only 'precise_clock_?_*' --known /known; echo excused \$?"
check "a feature that a missing fix breaks fails the run" says "$out" '^claimed 1'
check "unless that fix is excused" says "$out" '^excused [04]'
check "and is broken all the same" says "$out" '^# \[precise_ip_1 broken\].*; see fix_pebs_time$'

with_fault icelake real_destroyed_twice -- --only 'core_no_*'
check "the test module survives a core that destroys an event twice" exits 0

with_fault icelake text_poke_size_accumulates --files "$tmp/files" \
	--command "profile_all ./run.sh --only 'probe_text_poke*'"
check "a profiler that trips a known bug fails no case" exits 0
check "the bug is reported as known" says "$out" '^ok [0-9]+ probe_text_poke_per_event # XFAIL'
check "and the cases that it spoils name it" says "$out" 'untested.* see probe_text_poke_per_event'

with_fault zen4 hybrid_pinned_gets_no_counter --append nmi_watchdog=1 -- --only 'hybrid_*'
check "the watchdog is no excuse for a kernel that gives out no counter" says "$out" '^not ok .* hybrid_count_cpu'
check "and the log knows of it" says "$out" '^# perf_probe watchdog: on$'
with_fault zen4 none --append unknown_nmi_panic -- --only 'precise_frequency_*'
check "IBS keeps off a frequency where a stray NMI would panic" says "$out" 'untested.* unknown_nmi_panic'
check "the log counts the model's counters" says "$out" '^# perf_probe pmu: cpu counters=6 '

# The guest's own programs are static, so no shim can give them another release.
cp -L "$suite/precise_ip_test" "$tmp/files/"
ldd "$suite/precise_ip_test" | grep -o '/[^ ]*' | xargs cp -L --parents -t "$tmp/files"
gcc -shared -fPIC -o "$tmp/files/uname.so" "$top/tests/unit/fake_uname.c" ||
	bail_out "the shim does not build"
with_fault zen4 none --files "$tmp/files" --command "
	export LD_PRELOAD=/uname.so UNAME_R=5.10.0 UNAME_V=
	/precise_ip_test --only 'precise_sample_1_*'
	/precise_ip_test --only 'precise_sample_1_*' --disruptive | sed 's/^/disruptive /'"
check "a plain run keeps off IBS where the release does not vouch for it" \
	says "$out" '^# .*untested.* harm a kernel without 02d029a41dc9'
check "and a disruptive one does not" says "$out" '^disruptive ok [0-9]+ precise_sample_1_cpu$'

with_fault sapphirerapids real_lbr_kernel_source -- --only fix_lbr_kernel_source
check "architectural LBRs do not vouch for a fix of the older ones" says "$out" 'e2b0575900ff untested'

with_fault icelake clock_backport_lost -- --only 'clockid_*'
check "a feature that is cleanly absent fails nothing" exits 0
check "and is listed" says "$err" '^absent .*clock_monotonic'
finish
