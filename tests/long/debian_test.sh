#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# usage: debian_test.sh [KERNEL...]
#
# Debian's kernels have the fixes of the releases that they are built from. A KERNEL is what
# "vm --kernel" takes. If one fails, look the fix up in its source before blaming the data.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

need_suite

boot()
{
	kernel=$1
	shift
	run "$top/run.sh" vm --kernel "$kernel" --no-module -- "$@"
}

[ $# -gt 0 ] || set -- 5.10 6.1 6.12 6.18 6.19 7.0 7.1 7.2 7.3
for each; do
	boot "$each"
	check "$each passes, and so has what it claims" exits 0
	check "$each claims more than its mainline release" \
		says "$out" '^# perf_probe claims: [0-9]+\.[0-9]+(\.[1-9]|-rc)'
done

run "$top/run.sh" vm --kernel 6.18 -- --only 'clockid_*'
check "a kernel whose headers are gone runs without the module" exits 0
check "and that is said" says "$err" 'no longer has the headers of 6\.18'

boot 7.3 --only fix_child_time_enabled --only fix_ring_split --require fixes:6.12.100
check "7.3 is not asked for a fix that upstream undid" exits 0
check "though it lacks it" says "$out" 'a3c3c66670ce missing'
finish
