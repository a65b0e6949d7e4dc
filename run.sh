#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Runs the test programs as one TAP stream, and leads to the other commands.

# Whatever "sh -e run.sh" or SHELLOPTS turned on: a failure here is a result, and is checked.
set +efuC

usage() {
	cat <<-END
	usage: ./run.sh [OPTIONS]                            test the running kernel
	       ./run.sh report [--json | --markdown] LOG...  features by kernel
	       ./run.sh compare OLD NEW                      what changed between two logs
	       ./run.sh reproduce CASE [--disruptive]        a failure as a C file that stands alone
	       ./run.sh vm --help                            test a kernel in a guest

	  --only GLOB         run the cases whose names match; may be repeated
	  --list              print the cases' names and run nothing
	  --trace             after each result, the case's perf calls and records
	  --label TEXT        a name for this kernel, which heads its column in reports
	  --require ITEM,...  fail unless these work: feature names, a release, a fix's
	                      hash, fixes:RELEASE, fixes:all, or @FILE
	  --known FILE        accept the failures listed there, one "CASE reason" a line
	  --disruptive        also run the cases that change the machine's settings, or can
	                      make a kernel that lacks a fix warn, hang or crash

	PERF_PROBE_LABEL, PERF_PROBE_REQUIRE, PERF_PROBE_KNOWN and PERF_PROBE_DISRUPTIVE=1 do
	the same as the last four options.
	Exit status: 0 passed, 1 failed, 2 usage or build error, 4 nothing passed.
	END
}

die() {
	printf 'run.sh: %s\n' "$*" >&2
	exit 2
}

tmp_is_full() {
	die "cannot write in ${tmp%/*}; make room there, or set TMPDIR"
}

cannot_write() {
	die "cannot write to standard output"
}

nest() {
	[ "$1" = 0 ] || (nest $(($1 - 1)) && :)
}

# A shell that cannot fork gives up wherever it is, so find that out first.
need_processes() {
	message="cannot start $1 processes; raise ulimit -u, or the limit of the cgroup"
	trap '[ -n "$stopped" ] || die "$message"' EXIT
	nest "$1" 2>/dev/null || exit
	trap - EXIT
}

# Turns make's output into one line, which counts on a terminal. Fails if it has "failed".
show_progress() {
	count=0 total=$(cd "$here" && find cases lib report -name '*.c' | wc -l)
	while read -r line && [ "$line" != failed ]; do
		[ -t 2 ] || continue
		case $line in
		*.o) printf 'run.sh: building, %d of %d\r' $((count += 1)) "$total" ;;
		esac
	done
	[ $count = 0 ] || echo
	[ "$line" != failed ]
}

# In a source directory, brings the programs up to date. An installed one has no Makefile.
build() {
	bin=$here
	[ -f "$here/Makefile" ] || return 0
	if [ -n "${OUTPUT:-}" ]; then
		mkdir -p "$OUTPUT" || exit 2
		bin=$(cd "$OUTPUT" && pwd)
	elif [ ! -w "$here" ]; then
		[ -x "$bin/perf_probe_report" ] && return
		die "cannot build in $here; set OUTPUT to a writable directory"
	fi
	[ -x "$bin/perf_probe_report" ] || [ -t 2 ] || echo "run.sh: building" >&2
	# Two runs at once must not link the same program together.
	{ flock "$bin" make -s -j"$(nproc)" -C "$here" OUTPUT="$bin" || echo failed; } |
		show_progress >&2 || die "the build failed"
}

# The shell would run an empty program as a script that succeeds.
need_files() {
	for file; do
		[ -s "$file" ] || die "$file is missing or empty; install the suite again"
	done
}

# The options of our config that the running kernel lacks, if it says what it has.
missing_config() {
	if [ -r /proc/config.gz ]; then
		zcat /proc/config.gz
	else
		cat "/boot/config-$(uname -r)" 2>/dev/null
	fi | grep -F -f "$here/config" -e CONFIG_CC_IS_ >"$tmp/config" &&
		grep -v -x -F -f "$tmp/config" "$here/config" | cut -d= -f1
}

# stop STATUS: on a signal. It waits for release_signals, lest clean_up miss what was just started.
stop() {
	trap '' HUP INT QUIT PIPE TERM
	stopped=${stopped:-$1}
	[ -z "$holding" ] || return 0
	exit "$stopped"
}

hold_signals() {
	holding=yes
}

release_signals() {
	holding=
	[ -z "$stopped" ] || stop "$stopped"
}

# supervise FILE PROGRAM ARG...: appends its output to FILE, and the log's to ours too.
# Sets $status, and $trouble to how it ended. Everything is in the background so that traps run.
supervise() {
	file=$1 echo=''
	[ "$file" != "$tmp/log" ] || echo=yes
	shift
	hold_signals
	# Both ends are opened here: a child would wait for ever for another that a signal ended.
	# shellcheck disable=SC2094 # it is a pipe
	exec 6<>"$tmp/pipe" 7<"$tmp/pipe" 6>"$tmp/pipe"
	"$@" >&6 6>&- 7<&- &
	running=$!
	exec 6>&-
	"$bin/perf_probe_report" relay "$file" "$timeout" $echo <&7 7<&- &
	exec 7<&-
	release_signals
	wait $! 2>/dev/null
	# The statuses of report/relay.h.
	case $? in
	0)
		wait $running 2>/dev/null
		status=$? trouble="ended with status $status"
		[ $status -le 128 ] || trouble="died of signal $((status - 128))"
		;;
	10) tmp_is_full ;;
	11) cannot_write ;;
	12) give_up_on_program ;;
	141) exit 141 ;;
	*) die "$bin/perf_probe_report ended with status $?; install the suite again" ;;
	esac
	running=
}

give_up_on_program() {
	stop_program
	hung=yes status=124 trouble="hung: it printed nothing for $timeout s"
	# A task that nothing ends would keep the old pipe open.
	rm "$tmp/pipe"
	mkfifo "$tmp/pipe" || tmp_is_full
}

# TERM lets the program remove its cgroup and module; KILL is for one that cannot answer.
stop_program() {
	tries=100
	while [ $((tries -= 1)) != 0 ]; do
		# More than once: a shell that has forked, and not yet run the program, loses it.
		kill -TERM "$running" 2>/dev/null || return 0
		sleep 0.05
	done
	kill -KILL "$running" 2>/dev/null
}

clean_up() {
	trap '' HUP INT QUIT PIPE TERM
	[ -z "$running" ] || stop_program
	[ -n "$hung" ] || wait 2>/dev/null
	[ -z "$tmp" ] || rm -rf "$tmp"
}

emit() {
	printf '%s\n' "$@" 2>/dev/null >>"$tmp/log" || tmp_is_full
	printf '%s\n' "$@" 2>/dev/null || cannot_write
}

# list_cases OPTION...: into the file $names.
list_cases() {
	supervise "$names" "$bin/$program" --after 0 --list "$@"
}

# distrust TROUBLE: a program that cannot list its cases is a case itself.
distrust() {
	echo "$program" >"$tmp/$program" || tmp_is_full
	echo "$1" >"$tmp/$program.trouble" || tmp_is_full
}

# Writes each program's cases to $tmp/PROGRAM.
plan() {
	damaged="lists no cases: it is damaged, or not one of ours" lists=''
	for program in $programs; do
		names=$tmp/$program
		list_cases "$@"
		[ $status != 2 ] || exit 2
		if [ $status = 0 ] && [ ! -s "$names" ]; then
			# The options may select none of its cases, but it must have some.
			names=$names.all
			list_cases
		fi
		[ -s "$names" ] || [ $status != 0 ] || status=1 trouble=$damaged
		[ $status = 0 ] || distrust "$trouble"
		[ $status != 0 ] || lists="$lists ${names##*/}"
	done
	# shellcheck disable=SC2013,SC2086 # lists of words
	for names in $(cd "$tmp" && grep -lvx '[a-z0-9_]\{1,\}' /dev/null $lists); do
		program=${names%.all}
		distrust "$damaged"
	done
	# shellcheck disable=SC2086 # a list of words
	(cd "$tmp" && cat $programs >names) 2>/dev/null || tmp_is_full
}

check_glob() {
	while read -r name; do
		# shellcheck disable=SC2254 # it is meant as a pattern
		case $name in $1) return ;; esac
	done <"$tmp/names"
	! ls "$tmp"/*.trouble >/dev/null 2>&1 || return 0
	die "no case matches '$1'; see ./run.sh --list"
}

check_globs() {
	while [ $# -gt 0 ]; do
		case $1 in
		--only) check_glob "$2" && shift ;;
		--label | --known | --require) shift ;;
		--only=*) check_glob "${1#--only=}" ;;
		esac
		shift
	done
}

# Fails what a program left unreported, so that the plan stays true.
fail_the_rest() {
	[ -z "$(tail -c 1 "$tmp/log")" ] || emit ""
	while read -r name; do
		reported=$((reported + 1))
		emit "not ok $reported $name" "# [- broken] $program $trouble"
		[ "$name" = "$program" ] || emit "# again: ./run.sh --only $name"
	done <<-END
		$(tail -n +$((reported - before + 1)) "$tmp/$program")
	END
}

# Whether a result after the first $before is a failure.
program_has_failure() {
	grep -E '^(not )?ok ' "$tmp/log" | tail -n +$((before + 1)) | grep -q '^not ok '
}

run_program() {
	before=$reported
	if [ -f "$tmp/$program.trouble" ]; then
		read -r trouble <"$tmp/$program.trouble"
		status=1
	else
		supervise "$tmp/log" "$bin/$program" --after "$before" "$@"
	fi
	reported=$(grep -c -E '^(not )?ok ' "$tmp/log")
	if [ $((reported - before)) -lt "$planned" ]; then
		fail_the_rest
		status=1
	fi
	case $status in
	0) passed=yes ;;
	4) ;;
	*)
		failed=yes
		# Whatever no failed case accounts for must still show in the log.
		if [ $status != 1 ] || ! program_has_failure; then
			late_trouble="$program $trouble after its last case"
		fi
		;;
	esac
}

tmp='' running='' hung='' holding='' stopped=''
trap 'stop 129' HUP
trap 'stop 130' INT
trap 'stop 131' QUIT
trap 'stop 141' PIPE
trap 'stop 143' TERM
# shellcheck disable=SC3045 # dash and busybox have it
[ "$(ulimit -n)" -ge 14 ] || die "cannot open 14 files; raise ulimit -n"
need_processes 8

here=$(dirname "$(readlink -f "$0")")
case ${1:-} in
vm)
	[ -x "$here/vm/run.sh" ] || die "vm needs the source directory; this copy has no vm/"
	shift
	exec "$here/vm/run.sh" "$@"
	;;
report | compare)
	build
	need_files "$bin/perf_probe_report"
	exec "$bin/perf_probe_report" "$@"
	;;
reproduce)
	case $#,${3:-} in
	2, | 3,--disruptive) ;;
	*) die "usage: ./run.sh reproduce CASE [--disruptive]" ;;
	esac
	shift
	build
	need_files "$bin/perf_probe_test"
	exec "$bin/perf_probe_test" --reproduce "$@"
	;;
"" | -*) ;;
*) die "unknown command '$1'; see ./run.sh --help" ;;
esac

list='' takes_value=''
for word; do
	case $takes_value$word in
	value*) takes_value='' ;;
	-h | --help) usage && exit ;;
	--list) list=yes ;;
	--disruptive | --trace) ;;
	--only | --require | --known | --label) takes_value=value ;;
	--only=* | --require=* | --known=* | --label=*) ;;
	*) die "unknown option '$word'; see ./run.sh --help" ;;
	esac
done
[ -z "$takes_value" ] || die "$word needs a value"

build
need_files "$bin/programs" "$bin/perf_probe_report" "$here/settings"
programs=$(cat "$bin/programs") || exit 2
timeout=$(sed -n 's/^timeout=//p' "$here/settings")
reported=0 passed='' failed='' late_trouble=''
trap clean_up EXIT
hold_signals
tmp=$(trap '' HUP INT QUIT TERM && mktemp -d)
release_signals
[ -n "$tmp" ] || die "cannot make a temporary directory; set TMPDIR"
mkfifo "$tmp/pipe" || tmp_is_full

plan "$@"
check_globs "$@"
if [ -n "$list" ]; then
	cat "$tmp/names" || exit 2
	exit
fi

PERF_PROBE_MISSING_CONFIG=$(missing_config)
export PERF_PROBE_MISSING_CONFIG
emit "TAP version 13" "1..$(wc -l <"$tmp/names")" \
	"# perf_probe format: 1" "# perf_probe program: run.sh"
# shellcheck disable=SC2013,SC2086 # lists of words
for entry in $(cd "$tmp" && grep -Hc '' $programs); do
	program=${entry%:*} planned=${entry##*:}
	[ "$planned" = 0 ] || run_program "$@"
done
[ -z "$late_trouble" ] || emit "Bail out! $late_trouble"
"$bin/perf_probe_report" summary "$tmp/log" >&2

[ -z "$failed" ] || exit 1
[ -n "$passed" ] || exit 4
