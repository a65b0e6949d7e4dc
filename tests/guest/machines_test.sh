#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# usage: machines_test.sh [rest] [MACHINE[@RELEASE]...]
#
# The suite gives the right verdicts on the main machines, and on old, new and RT kernels. "rest" stands
# for the other machines.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/guests.sh
. "$top/tests/guests.sh"

# must_work MACHINE[@RELEASE]: prints its features.
must_work()
{
	local guest=$1 line words glob applies

	[[ $guest == *@* ]] || guest+=@default
	while read -r line; do
		read -ra words <<<"${line//[][]/}"
		case $line in
		'' | '#'*) ;;
		'['*)
			applies=
			for glob in "${words[@]}"; do
				# shellcheck disable=SC2053 # it is meant as a pattern
				[[ $guest != $glob ]] || applies=yes
			done
			;;
		*) [ -z "$applies" ] || printf '%s\n' "${words[@]}" ;;
		esac
	done <"$top/tests/guest/machines.works"
}

passes()
{
	! grep -A 3 '^not ok' "$out" && exits 0
}

not_working()
{
	grep -vxFf <("$suite/run.sh" report --json "$out" |
		jq -r '.features | to_entries[] | select(.value.state == "works").key') | xargs
}

# Every result but those that the module may decide.
verdicts()
{
	sed -nE '/ok [0-9]+ ((law_)?aux_|core_|fix_|law_lone_|law_filter_)/d
		 s/^((not )?ok) [0-9]+/\1/p' "$out"
}

test_machine()
{
	local with_module

	boot "$1"
	if [ "${1%@*}" = guest-frozen ]; then
		check "$1 fails" exits 1
		check "$1 fails once" same "$(grep -c '^not ok' "$out")" 1
		check "$1 says why" says "$out" '^# \[hardware_events broken\] .*advance'
	else
		check "$1 passes" passes
	fi
	check "$1 has what it is there for" same "$(must_work "$1" | not_working)" ''
	[ "$1" != x86 ] || check "x86 has no branch stacks for want of a core PMU" same "$(
		"$suite/run.sh" report --json "$out" | jq -r .features.sample_branch_stack.reason
	)" 'no core PMU'
	[ "$1" != biglittle ] ||
		check "$1 fits cycles on seven counters, and no more" says "$out" 'answer: cycles=7 '
	if is_modelled "${1%@*}"; then
		check "$1 is logged as modelled" says "$out" "machine: ${1%@*} \(modelled PMU\)"
	fi

	"$suite/run.sh" report --json "$out" |
		jq -r '.fixes | to_entries[] | select(.value.state == "fixed").key' >"$tmp/fixed.$1"

	case $1 in
	icelake)
		boot "$1" --append tsc=unstable -- --only 'precise_clock_*'
		check "$1 passes with an unstable TSC" passes
		;;
	x86@6.12-rt)
		boot "$1" --append rcupdate.rcu_normal_after_boot=1 -- --only fix_group_read_size
		check "$1 has not hung while each close waits for RCU" passes
		;;
	kvm-host-arm64)
		check "$1 counts and samples a guest" same "$(grep -c 'settings_guest_[a-z0-9_]*$' "$out")" 2
		;;
	alderlake | biglittle)
		with_module=$(verdicts)
		boot "$1" --no-module
		check "$1 gives the same verdicts without the module" \
			diff <(echo "$with_module") <(verdicts)
	esac
}

need_suite
rest=(arm64 kvm-arm64 armhf riscv64 riscv64-basic ppc64el alderlake-p icelake-compat meteorlake
      guest guest-haswell guest-hybrid guest-pebs-icx zen3)
if [ $# = 0 ]; then
	mapfile -t machines < <(all_machines | grep -vxF "$(printf '%s\n' "${rest[@]}")")
	set -- "${machines[@]}" x86@5.10 x86@6.1 x86@newest x86@6.12-rt
elif [ "$1" = rest ]; then
	set -- "${rest[@]}" "${@:2}"
fi
for each; do
	test_machine "$each"
done
if fixed=$(sort -u "$tmp"/fixed.{alderlake,icelake,zen4,biglittle} 2>/dev/null); then
	echo "# $(wc -l <<<"$fixed") fixes are seen to be fixed"
	check "four machines show at least 100 fixes" test "$(wc -l <<<"$fixed")" -ge 100
fi
finish
