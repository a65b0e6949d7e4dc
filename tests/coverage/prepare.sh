#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# A preparation for "run.sh vm": counts the lines that run in the perf core and the x86 drivers.
set -e
# shellcheck source=vm/edit.sh
. "$PERF_PROBE_VM/edit.sh"

for directory in kernel/events arch/x86/events arch/x86/events/intel arch/x86/events/amd; do
	edit_append $directory/Makefile 'GCOV_PROFILE := y'
done
