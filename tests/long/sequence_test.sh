#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# With their default seeds, the sequences alone notice these faults, all written for other cases.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/guests.sh
. "$top/tests/guests.sh"

check_noticed --sequences \
	real_{refresh_breakpoint,refresh_tracepoint,output_at_open,poll_rdnorm,inherited_group_read} \
	count_{software_twice,time_while_disabled,sibling_ignores_leader,reset_clears_times} \
	count_{prctl_first_only,child_dropped_at_exit} exec_does_not_enable \
	group_{siblings_reversed,read_nr_short,flag_lost_while_off} \
	read_{times_swapped,group_times_swapped,sibling_id_is_leaders,sibling_size_stale} \
	read_group_skips_live_children ring_{shared_across_cpus,one_pmu_only}
finish
