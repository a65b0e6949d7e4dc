#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# usage: tests/bench.sh [--vm]
#
# Measures the whole suite: the median time of five runs, and its largest process. With --vm,
# also a developer's round trip, which builds a kernel and needs every machine's packages.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/guests.sh
. "$top/tests/guests.sh"

NR_PMUS=500

# This machine's PMUs, and uncore ones like a large server's.
make_large_sysfs()
{
	local pmus=$tmp/sys/bus/event_source/devices n pmu

	mkdir -p "$pmus"
	ln -s /sys/bus/event_source/devices/* "$pmus"
	for ((n = $(find "$pmus" -type l | wc -l); n < NR_PMUS; n++)); do
		pmu=$pmus/uncore_cha_$n
		mkdir -p "$pmu"/{format,events}
		echo $((1000 + n)) >"$pmu/type"
		echo 0,56 >"$pmu/cpumask"
		echo 4 >"$pmu/perf_event_mux_interval_ms"
		echo config:0-7 >"$pmu/format/event"
		echo config:8-15,32-55 >"$pmu/format/umask"
		echo event=0x05,umask=0xcf >"$pmu/events/reads"
		echo 6.103515625e-5 >"$pmu/events/reads.scale"
		echo MiB >"$pmu/events/reads.unit"
	done
}

# row LABEL COMMAND...
row()
{
	printf '%-34s' "$1"
	"${@:2}" || exit
}

with_tracefs()
{
	unshare -m sh -c 'mount -t tracefs tracefs /sys/kernel/tracing 2>/dev/null; "$@"' sh "$@"
}

# in_guest PROGRAM MACHINE OPTION...: a plain run, without the disruptive cases.
in_guest()
{
	PERF_PROBE_DISRUPTIVE=0 boot "${@:2}" --files "$tmp/files" --command "measure ./$1"
	exits 0 && cat "$out"
}

# This host's perf, once. Its built-in tests only, since the others need bash.
perf_test_in_guest()
{
	local perf

	perf=$(command -v perf) || { echo 'no perf here; install linux-perf' && return; }
	ldd "$perf" | grep -o '/[^ ]*' | xargs cp -L --parents -t "$tmp/files" "$perf" || return
	boot icelake --files "$tmp/files" --timeout 900 --command "time -f '%e s' $perf test 2>&1"
	awk '/ s$/ { time = $1 } / : (Ok|Skip|FAILED)/ { sub(/.* : /, ""); count[$1]++ }
	     END { printf "%6.2f s: %d ok, %d skipped, %d failed\n",
			  time, count["Ok"], count["Skip"], count["FAILED!"] }' "$out"
}

need_suite
guest_tools gcc tools/measure.c
make_large_sysfs
measure=$tmp/files/bin/measure

row 'this kernel' "$measure" "$suite/run.sh"
row 'this kernel, with tracefs' with_tracefs "$measure" "$suite/run.sh"
row 'this kernel, the fixes alone' "$measure" "$suite/fix_test"
row 'this kernel, the sequences alone' with_tracefs "$measure" "$suite/sequence_test"
row "this kernel, $NR_PMUS PMUs in sysfs" env PERF_PROBE_SYSFS="$tmp/sys" "$measure" "$suite/run.sh"
row 'icelake guest' in_guest run.sh icelake
row 'icelake guest, the fixes alone' in_guest fix_test icelake
row 'icelake guest, perf test' perf_test_in_guest
row 'alderlake guest, 4 CPUs' in_guest run.sh alderlake
row 'alderlake guest, 40 CPUs' in_guest run.sh alderlake --cpus 40

# edit_to_verdict: the CPU time from a one-line change to the verdict, with a warm cache.
edit_to_verdict()
{
	local TIMEFORMAT='%1U s user + %1S s system, %0R s in all'

	"$top/run.sh" vm --tree "$tree" >/dev/null 2>&1
	sed -i '$a static int perf_probe_bench __used;' "$tree/kernel/events/core.c"
	time "$top/run.sh" vm --tree "$tree" >/dev/null 2>&1
}

every_machine()
{
	local TIMEFORMAT='%0R s in all'

	"$top/run.sh" vm --machine all --logs "$tmp/logs" -- --only base_read >/dev/null 2>&1
	time "$top/run.sh" vm --machine all --logs "$tmp/logs" >/dev/null 2>&1
}

[ "${1:-}" = --vm ] || exit 0
tree=$tmp/linux
cp -a "$("$top/vm/source.sh" 6.12)" "$tree" || exit
row 'a change to core.c, to the verdict' edit_to_verdict
row 'every machine' every_machine
