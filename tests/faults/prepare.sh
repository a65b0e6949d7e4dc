#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# A preparation for "run.sh vm": compiles in the faults of this architecture's
# machines, all switched off.
set -e
here=$(dirname "$0")
# shellcheck source=vm/edit.sh
. "$here/../../vm/edit.sh"

# The anchors fit 6.12, but for those whose machine ends in "@newest".
kernel=@newest
! source_has Makefile '^PATCHLEVEL = 12$' || ! source_has Makefile '^VERSION = 6$' || kernel=
machines=$(awk -v arch="$KERNEL_ARCH" '$3 == arch { printf "|%s", $1 }' "$here/../../vm/machines")
EDIT_MACHINES="^(${machines#|})$kernel\$" edit_apply "$here"/*.faults "$here"/fix/*.faults

grep -rl PERF_FAULT_ . | while read -r file; do
	edit_prepend "$file" "$(
		echo '#include <linux/perf_fault.h>'
		echo '#pragma GCC diagnostic ignored "-Wmisleading-indentation"'
		grep -o 'PERF_FAULT_[a-z0-9_]*' "$file" | sort -u |
			sed 's/PERF_FAULT_\(.*\)/#define & "\1"/'
	)"
done

edit_add include/linux/perf_fault.h <"$here/perf_fault.h"
edit_add kernel/events/perf_fault.c <"$here/perf_fault.c"
edit_append kernel/events/Makefile 'obj-y += perf_fault.o'
