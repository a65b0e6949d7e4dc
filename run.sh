#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Builds the suite if this is its source, and hands over to it. See ./run.sh --help.

# Whatever "sh -e run.sh" or SHELLOPTS turned on: each failure here is checked.
set +efuC

die() {
	printf 'run.sh: %s\n' "$*" >&2
	exit 2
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

# In a source directory, brings the binary up to date. An installed one has no Makefile.
build() {
	[ -f "$here/Makefile" ] || return 0
	if [ -n "${OUTPUT:-}" ]; then
		mkdir -p "$OUTPUT" || exit 2
		bin=$(cd "$OUTPUT" && pwd)
	elif [ ! -w "$here" ]; then
		[ -x "$bin/perf_probe_test" ] && return
		die "cannot build in $here; set OUTPUT to a writable directory"
	fi
	[ -x "$bin/perf_probe_test" ] || [ -t 2 ] || echo "run.sh: building" >&2
	# Two runs at once must not link the binary together.
	{ flock "$bin" make -s -j"$(nproc)" -C "$here" OUTPUT="$bin" || echo failed; } |
		show_progress >&2 || die "the build failed"
}

# The options of our config that the running kernel lacks, if it says what it has.
missing_config() {
	if [ -r /proc/config.gz ]; then
		zcat /proc/config.gz
	else
		cat "/boot/config-$(uname -r)" 2>/dev/null
	fi | awk -F= '
		NR == FNR	{ if (/^CONFIG_/) missing[$1]; next }
		/^CONFIG_/	{ delete missing[$1]; is_known = 1 }
		END		{ if (is_known) for (option in missing) print option }
	' "$here/config" -
}

# A shell that cannot fork gives up wherever it is, but for "command". A trap would not do:
# once bash has had one, it catches every signal, and loses one that comes just before an exec.
here=
command eval 'here=$(: | : | :; dirname "$(readlink -f "$0")")'
[ -n "$here" ] || die "cannot start a process; raise ulimit -u, or the limit of the cgroup"
bin=$here

case ${1:-} in
vm)
	[ -x "$here/vm/run.sh" ] || die "vm needs the source directory; this copy has no vm/"
	shift
	exec "$here/vm/run.sh" "$@"
	;;
report | compare | reproduce | describe) ;;
"" | -*) set -- run "$@" ;;
*) die "unknown command '$1'; see ./run.sh --help" ;;
esac

build
# The shell would run an empty file as a script that succeeds.
case $("$bin/perf_probe_test" --version 2>/dev/null) in
"perf_probe "*) ;;
*) die "$bin/perf_probe_test is missing or damaged; install the suite again" ;;
esac
if [ "$1" = run ]; then
	PERF_PROBE_MISSING_CONFIG=$(missing_config)
	export PERF_PROBE_MISSING_CONFIG
fi
exec "$bin/perf_probe_test" "$@"
