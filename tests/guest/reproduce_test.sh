#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# usage: reproduce_test.sh [MACHINE FAULT:CASE...]
#
# A reproducer builds with plain cc, and exits 1 with the fault on and 0 with it off.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/guests.sh
. "$top/tests/guests.sh"

# An open, an ioctl, a mapping, and sequences that go wrong in an errno, a count, a time and poll().
[ $# -gt 0 ] || set -- alderlake real_output_at_open:fix_output_at_open \
	real_low_frequency_ioctl:fix_low_frequency_ioctl real_ring_split:fix_ring_split \
	refuses_rings:base_ring ring_mapped_only_once:sample_ring_mapped_twice \
	ring_shared_across_cpus:sequence_faults \
	count_child_dropped_at_exit:sequence_cgroup count_time_while_disabled:sequence_tracepoints \
	count_software_twice:sequence_breakpoints real_poll_rdnorm:sequence_tracepoints \
	real_poll_rdnorm:fix_poll_rdnorm
machine=$1
shift

# in_guest SCRIPT: for each pair, with $fault and $name set.
in_guest()
{
	# shellcheck disable=SC2016 # for the guest
	PERF_PROBE_DISRUPTIVE=0 boot "$machine" --files "$tmp/files" --timeout 3000 --command '
		switch() { printf %s "$1" >/sys/module/perf_fault/parameters/active; }
		for pair in $(cat /pairs); do
			fault=${pair%:*} name=${pair#*:}
			'"$1"'
		done'
}

mkdir -p "$tmp/files/bin" "$tmp/c"
echo "$@" >"$tmp/files/pairs"
# shellcheck disable=SC2016 # for the guest
in_guest 'switch $fault; echo "@$pair"; ./run.sh reproduce $name 2>&1; echo "@$pair=$?"; switch none'
check "the guest runs" exits 0
cp "$out" "$tmp/printed"

for pair; do
	sed -n "/^@$pair\$/,/^@$pair=/{/^@/!p}" "$tmp/printed" >"$tmp/c/$pair.c"
	if grep -qx "@$pair=0" "$tmp/printed"; then
		check "$pair builds without a warning" cc -Wall -Werror -static \
			-o "$tmp/files/bin/$pair" "$tmp/c/$pair.c"
	else
		check "$pair has no reproducer, and says why" says "$tmp/c/$pair.c" \
			'has no reproducer, since|does not fail here'
		tail -n 1 "$tmp/c/$pair.c" | diagnose -
	fi
done

# shellcheck disable=SC2016 # for the guest
in_guest '[ -e /bin/$pair ] || continue
	switch $fault; $pair; with=$?; switch none; $pair; echo "@$pair $with $?"'
for pair; do
	[ ! -e "$tmp/files/bin/$pair" ] ||
		check "$pair exits 1 with the fault and 0 without" \
			same "$(grep "^@$pair " "$out")" "@$pair 1 0" || diagnose "$tmp/c/$pair.c"
done
if [ "${*: -1}" = real_poll_rdnorm:fix_poll_rdnorm ]; then
	check "all but the last have a reproducer" same "$(grep -c '^@' "$out")" $(($# - 1))
	check "and that one gives its trace" says "$tmp/c/${*: -1}.c" '^// poll\([0-9]+, 0x40\) = 0'
fi
finish
