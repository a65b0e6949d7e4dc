#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A real missing backport: Arm has had the extended type only since 6.6.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

need_suite
cd "$tmp" || exit 1

# boot MACHINE KERNEL OPTION...
boot()
{
	machine=$1 kernel=$2
	shift 2
	run "$top/run.sh" vm --machine "$machine" --kernel "$kernel" -- "$@"
}

for machine in x86 biglittle; do
	for release in 6.1 6.12; do
		boot "$machine" "$release" --require "$release"
		check "$machine: $release has all that $release should" exits 0
		check "$machine: $release was asked" says "$out" '^ok [0-9]+ require_clock_tai$'
		cp "$out" "$machine-$release"
	done
	boot "$machine" 6.1 --require 6.12
	check "$machine: 6.1 is not 6.12" exits 1
	check "$machine: it lacks config3" says "$err" '^required +attr_config3 .09519ec3b19e, v6.3'
	check "$machine: and inherited reads" says "$err" '^required +sample_read_inherit .7e8b255650fc'
done

run "$suite/run.sh" compare biglittle-6.1 biglittle-6.12
# Both losses are the kernel's bugs: see the known failures in docs/backports.md.
check "6.1 to 6.12 is a regression" exits 1
check "which loses two features" same "$(awk '$1 == "lost" { print $2 }' "$out" | xargs)" \
	'late_sibling: bpf_read_value:'
check "and gains the extended type" says "$out" '^gained +extended_type: absent -> works'
run "$suite/run.sh" compare biglittle-6.12 biglittle-6.1
check "6.12 to 6.1 is one too" exits 1
check "and loses it" says "$out" '^lost +extended_type: .*5c816728651a'

boot biglittle 6.1 --only 'hybrid_*' --require extended_type
check "requiring it fails on 6.1" exits 1
check "the log names the commit" says "$out" '^# upstream: 5c816728651a, v6.6'
check "as does the closing table" says "$err" '^required +extended_type .5c816728651a'
finish
