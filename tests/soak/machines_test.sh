#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# usage: machines_test.sh [MACHINE[@RELEASE]...]
#
# No verdict changes from run to run in a guest that is busy.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/guests.sh
. "$top/tests/guests.sh"

RUNS=${RUNS:-20}
# A loaded run of biglittle takes minutes.
SECONDS_PER_RUN=300

guest_tools none soak/repeat.sh
# shellcheck disable=SC2046 # a list of words
[ $# -gt 0 ] || set -- $(all_machines)
for machine; do
	# QEMU has one thread, so a busy task on any CPU stalls all the others too.
	boot "$machine" --files "$tmp/files" --timeout $(((RUNS + 1) * SECONDS_PER_RUN)) \
		--command "repeat.sh $RUNS 1 ./run.sh"
	check "$machine: $RUNS loaded runs agree" exits 0
done
finish
