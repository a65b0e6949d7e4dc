#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# usage: environments_test.sh [all | ENVIRONMENT...]
#
# A sound kernel is not blamed for its surroundings, and each skip gives the true reason.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/guests.sh
. "$top/tests/guests.sh"

privilege='privilege: |needs (root|CAP_)|(opening|writing) /(proc/sys|sys)/.* gave EACCES'
privilege+='|mmap gave EPERM: the limit on locked memory'
privilege+='|(unshare.*|making a cgroup|loading a BPF program|making a BPF map|userfaultfd) gave (EPERM|EACCES)'
permissive='perf_event_paranoid is not seen to keep anyone from the kernel'
others='other programs may hold debug registers'
no_cpu='may run on (no CPU of |no [A-Za-z ]+ core$|one CPU only)'

# Each environment's exit status, and the reasons for which it may skip a case that otherwise runs.
declare -A expected=(
	[paranoid_minus_1]="0 $privilege|$permissive|$others|locked memory has no limit"
	[paranoid_0]="0 $privilege|$permissive|$others"
	[paranoid_1]="0 $privilege|$permissive"
	[paranoid_2]="0 $privilege"
	[paranoid_3]="4 EACCES; perf_event_paranoid=3 is a distribution's level"
	[hardened]="4 perf_event_paranoid=4 is a distribution's level that refuses root too"
	[seccomp]='4 EPERM under a seccomp filter'
	[perfmon_alone]="0 $privilege|$others"
	[user_namespace]="0 $privilege"
	[pid_namespace]="0 $others|in a pid namespace|knows this task by another pid"
	[time_namespace]='0'
	[one_cpu]="0 $no_cpu"
	[cpuset_of_one_type]="0 $no_cpu"
	[offline_cpu]='0'
	[offline_core_type]='0 cpu_atom has no online CPU|no Gracemont core'
	[little_locked_memory]="0 the limit on locked memory|perf_event_mlock_kb is 0|$privilege"
	[few_files]='0 EMFILE'
	[no_sys]='0 sysfs lists no PMU|is not mounted|no cgroup hierarchy|opening /sys/.* gave ENOENT'
	[no_cgroups]='0 no cgroup'
	[read_only_directory]='0'
	[low_sample_rate]='0 perf_event_max_sample_rate'
	[long_turns]='0 perf_event_mux_interval_ms of cpu_core is 20000'
	[no_stack]='0 perf_event_max_stack is 0'
	[one_context]='0 perf_event_max_contexts_per_stack is 1'
	[cpu_comes_and_goes]='0 give --disruptive'
	[counters_held]="0 another program holds the counters|$others"
	[profiled]="0 another program holds the counters|$others|perf_event_max_stack gave EBUSY"
	[two_copies]="0 another program holds the counters|$others|give --disruptive"
	[clock_stepped]='0 the wall clock was stepped'
	[interrupted]='0'
)

output_of()
{
	sed -n "s/^$1 //p" "$tmp/all"
}

# As "CASE REASON".
skips_of()
{
	output_of "$1" | awk 'name { print name, $0 } { name = / # SKIP$/ ? $3 : "" }'
}

# The skips of cases that otherwise run, or that this environment alone has.
new_skips()
{
	awk 'NR == FNR { skipped[$1]; next } !($1 in skipped)' <(skips_of baseline) <(skips_of "$1")
}

has_only_true_reasons()
{
	# On a busy host, the kernel lowers that rate by itself.
	! new_skips "$1" | grep -Ev -e "${2:-^$}" -e 'perf_event_max_sample_rate is below'
}

is_not_blamed()
{
	! output_of "$1" | grep -A 1 '^not ok' && same "$(output_of "$1" | grep ^status)" "status $2"
}

[ $# -gt 0 ] || set -- paranoid_2 hardened seccomp user_namespace offline_core_type \
	little_locked_memory counters_held profiled interrupted no_stack cpu_comes_and_goes
[ "$1" != all ] || set -- "${!expected[@]}"
guest_tools gcc guest/environments.sh \
	tools/{refuse_perf,only_perfmon,shift_time,hold_counters,profile_all}.c
boot alderlake --files "$tmp/files" --timeout $((100 * ($# + 1))) \
	--command "environments.sh baseline $*"
cp "$out" "$tmp/all"
check "the kernel stays quiet" exits 0 || diagnose "$err"
check "the baseline passes" is_not_blamed baseline 0
for name; do
	read -r wanted reasons <<<"${expected[$name]}"
	check "$name: no failure" is_not_blamed "$name" "$wanted"
	check "$name: each skip gives the true reason" has_only_true_reasons "$name" "$reasons"
	check "$name: nothing is left behind" never_says "$tmp/all" "^$name left "
done

# QEMU's Arm PMU takes so long over an interrupt that the kernel lowers the sample rate.
rate=/proc/sys/kernel/perf_event_max_sample_rate
PERF_PROBE_DISRUPTIVE=0 boot biglittle --no-module --command "
	echo 1 >/proc/sys/kernel/perf_cpu_time_max_percent
	./run.sh --only 'precise_*' >/dev/null; echo root \$(cat $rate)
	dmesg | grep -m 1 'lowering kernel.perf_event_max_sample_rate'
	echo -1 >/proc/sys/kernel/perf_event_paranoid
	su nobody -c './run.sh --only precise_\\*' | grep notice:
	echo 25 >/proc/sys/kernel/perf_cpu_time_max_percent
	taken() { awk '/arm-pmu/ { sum += \$2 + \$3 + \$4 + \$5 } END { print sum }' /proc/interrupts; }
	for user in root nobody; do
		before=\$(taken)
		su \$user -c './run.sh --only law_samples_cycles\\*' >/dev/null
		echo interrupts \$((\$(taken) - before))
	done"
check "slow interrupts make the kernel lower the sample rate" says "$out" 'lowering kernel'
check "root's run puts it back" says "$out" '^root 100000$'
check "another user's says how" says "$out" 'sysctl kernel.perf_event_max_sample_rate=100000$'
# shellcheck disable=SC2016 # for awk
check "and takes less than half of the interrupts" \
	awk '$1 == "interrupts" { taken[++n] = $2; print } END { exit 2 * taken[2] >= taken[1] }' "$out"
finish
