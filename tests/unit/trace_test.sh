#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# --trace shows a case's calls and changes no result. tests/guest/ runs the reproducers.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
need_suite

run "$suite/run.sh"
grep -E '^(not )?ok' "$out" >"$tmp/plain"
check "a plain run has no trace" never_says "$out" '^# trace:'
run "$suite/run.sh" --trace
check "a traced one has the same results" same "$(grep -E '^(not )?ok' "$out")" "$(cat "$tmp/plain")"
check "every record decodes" same "$(grep -c 'trace: .*does not decode' "$out")" \
	"$(sed -n '/case sample_stack_zero/,/^ok/p' "$out" | grep -c 'does not decode')"
cp "$out" "$tmp/traced"
run "$suite/run.sh" report "$tmp/traced"
check "and is a log like any other" exits 0

run "$suite/run.sh" --trace --only probe_comm_exec
if grep -q '^# \[comm_exec works' "$out"; then
	check "an open has its fields by name" says "$out" \
		'^# trace: perf_event_open\(\{ type=SOFTWARE .*sample_type=.*TID.* comm_exec \}, pid=0.* = [0-9]+$'
	check "an ioctl has its name" says "$out" '^# trace: ioctl\([0-9]+, ENABLE, 0\) = 0$'
	check "a record is decoded" says "$out" \
		'^# trace: ring of [0-9]+: COMM .* pid=[0-9]+ tid=[0-9]+ "renamed"; sample_id: .*time=[0-9]+'
	check "a refusal has its errno" says "$tmp/traced" '^# trace: perf_event_open.* = E2BIG$'
else
	skip "what a trace says" "no event opens here"
fi

run "$suite/run.sh" reproduce probe_comm_exec
check "a case that does not fail has no reproducer" same "$status $(cat "$out")" '4 '
run "$suite/run.sh" reproduce nothing
check "nor has one that does not exist" same "$status $(cat "$out")" '2 '
run "$suite/run.sh" reproduce
check "a name is needed" says "$err" 'usage: .*reproduce CASE'
finish
