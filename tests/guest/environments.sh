#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash disable=SC2016,SC2317 # inner shells; functions called by name
#
# usage: environments.sh ENVIRONMENT...
#
# Runs in a guest with four CPUs, of two types. Runs the suite in each environment,
# and prints its TAP and its exit status with the environment's name before each line.
suite=/perf_probe/run.sh

# with FILE VALUE COMMAND...: the file has that value while the command runs.
with()
{
	local file=$1 before status

	before=$(cat "$file")
	echo "$2" >"$file" || return 125
	shift 2
	"$@"
	status=$?
	echo "$before" >"$file"
	return $status
}

# beside TEXT: runs the suite while that runs again and again.
beside()
{
	local status

	rm -f /tmp/stop
	sh -c "while [ ! -e /tmp/stop ]; do $1; done" >/dev/null &
	$suite
	status=$?
	touch /tmp/stop
	wait
	return $status
}

as_nobody() { su nobody -c "$*"; }
after_umount() { unshare -m sh -c "umount -l $1 && $suite"; }
offline() { with "/sys/devices/system/cpu/cpu$1/online" 0 "$2" "$3" "$4"; }
at_paranoid() { with /proc/sys/kernel/perf_event_paranoid "$1" as_nobody $suite; }

baseline() { $suite; }
paranoid_minus_1() { at_paranoid -1; }
paranoid_0() { at_paranoid 0; }
paranoid_1() { at_paranoid 1; }
paranoid_2() { at_paranoid 2; }
paranoid_3() { at_paranoid 3; }
hardened() { with /proc/sys/kernel/perf_event_paranoid 4 refuse_perf EACCES $suite; }
seccomp() { refuse_perf EPERM $suite; }
perfmon_alone() { only_perfmon $suite; }
user_namespace() { unshare -r $suite; }
pid_namespace() { unshare -pf --mount-proc $suite; }
time_namespace() { shift_time $suite; }
one_cpu() { taskset -c 0 $suite; }
offline_cpu() { offline 3 baseline; }
offline_cpu_2() { offline 2 baseline; }
offline_core_type() { offline 3 offline_cpu_2; }
few_files() { sh -c "ulimit -n 14 && $suite"; }
no_sys() { after_umount /sys; }
no_cgroups() { after_umount /sys/fs/cgroup; }
low_sample_rate() { with /proc/sys/kernel/perf_event_max_sample_rate 100 $suite; }
long_turns() { with /sys/devices/cpu_core/perf_event_mux_interval_ms 20000 $suite; }
no_stack() { with /proc/sys/kernel/perf_event_max_stack 0 $suite; }
one_context() { with /proc/sys/kernel/perf_event_max_contexts_per_stack 1 $suite; }
counters_held() { hold_counters $suite; }
profiled() { profile_all $suite; }
clock_stepped() { beside 'date -s @1000000000; usleep 20000; date -s @2000000000; usleep 20000'; }

beside_plain_run()
(
	export PERF_PROBE_DISRUPTIVE=0
	beside "$@"
)

# Plain runs, since a disruptive one takes CPUs offline under the other.
two_copies()
{
	beside_plain_run "$suite >/tmp/other 2>&1 || grep -A 1 '^not ok' /tmp/other >&2"
}

# The CPU that the cases start on leaves at any moment, and comes back.
cpu_comes_and_goes()
{
	online=/sys/devices/system/cpu/cpu3/online
	beside_plain_run "sleep 2; echo 0 >$online; sleep 1; echo 1 >$online"
}

little_locked_memory()
{
	with /proc/sys/kernel/perf_event_mlock_kb 0 as_nobody "ulimit -l 16 && $suite"
}

cpuset_of_one_type()
{
	local cpuset=/sys/fs/cgroup/one_type status

	echo +cpuset >/sys/fs/cgroup/cgroup.subtree_control && mkdir $cpuset &&
		echo 2-3 >$cpuset/cpuset.cpus && sh -c "echo 0 >$cpuset/cgroup.procs && $suite"
	status=$?
	rmdir $cpuset
	return $status
}

read_only_directory()
{
	unshare -m sh -c 'mount --bind /perf_probe /perf_probe &&
		mount -o remount,bind,ro /perf_probe && cd /perf_probe && ./run.sh'
}

# Each signal comes while the module is loaded. The suite runs in the foreground,
# since a background job ignores INT.
interrupted()
{
	local signal

	for signal in INT TERM HUP; do
		sh -c 'until [ -d /sys/module/probe_pmu ]; do kill -0 $$ || exit; done &&
			kill -"$1" $$ & exec "$0" --only "core_*"' $suite $signal >/dev/null
		[ $? -gt 128 ] || return 125
		[ -z "$(leftovers)" ] || return 1
	done
	$suite --only 'core_*' | grep -q '^ok'
}

leftovers()
{
	grep -ls '_tes[t]' /proc/[0-9]*/cmdline
	find /sys/module /sys/fs/cgroup /tmp -maxdepth 1 \( -name 'probe_*' -o -name 'perf_probe*' \
		-o -name 'tmp.*' \)
}

for environment; do
	{
		$environment 2>/tmp/stderr
		echo "status $?"
		while grep -qs 'perf_probe_tes[t]' /proc/[0-9]*/cmdline; do usleep 10000; done
		leftovers | sed 's/^/left /'
		grep -A 1 '^not ok' /tmp/stderr
	} >/tmp/output
	sed "s/^/$environment /" /tmp/output
done
