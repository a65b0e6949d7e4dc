#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Runs the suite's own tests, and ends with the totals.

usage()
{
	cat <<-END
	usage: tests/run.sh [--all | --long | --soak | TEST...]

	Runs tests/unit/*_test.sh. --all adds tests/build/ and tests/guest/, which need kernels.
	--long runs tests/long/*_test.sh instead, which need more kernels or score more faults.
	--soak runs tests/soak/*_test.sh instead, which repeat the suite under load.
	END
}

# A guest keeps one CPU busy, so a long test runs aside, beside the others that boot guests.
tests=$(dirname "$0") aside='' beside=''
case $1 in
'')	set -- "$tests"/unit/*_test.sh ;;
--all)	[ $# = 1 ] || { usage >&2; exit 2; }
	aside=$tests/guest/machines_test.sh
	set -- "$tests"/unit/*_test.sh "$tests"/build/*_test.sh "$tests"/guest/*_test.sh ;;
--long | --soak)
	[ $# = 1 ] || { usage >&2; exit 2; }
	[ "$1" = --soak ] || aside=$tests/long/environments_test.sh
	set -- "$tests/${1#--}"/*_test.sh ;;
-h | --help) usage; exit 0 ;;
-*)	usage >&2; exit 2 ;;
esac

work=$(mktemp -d) || exit 1
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM
export PERF_PROBE_TEST_BUILD="$work/suite"
: >"$work/results"

# Turns a script's TAP and its exit status into lines of "passed|failed|skipped TEXT".
tally()
{
	script=$1 awk -v status="$2" '
		function result(word, text) { print word, ENVIRON["script"] ": " text }
		/^1\.\.[0-9]+/	{ plans++; planned = substr($1, 4) + 0 }
		/^ok /		{ ran++; result(/ # SKIP/ ? "skipped" : "passed", $0) }
		/^not ok /	{ ran++; failed++; result("failed", $0) }
		END {
			if (plans != 1)
				result("failed", "stopped without a plan, exit status " status)
			else if (planned != ran || !ran)
				result("failed", "planned " planned " results, printed " ran + 0)
			else if (status && !failed)
				result("failed", "exit status " status)
		}'
}

# run_script SCRIPT DIRECTORY: leaves its TAP and status there.
run_script()
{
	echo "# $1"
	started=$(date +%s)
	case $1 in */*) program=$1 ;; *) program=./$1 ;; esac
	{ "$program" </dev/null; echo $? >"$2/status"; } | tee "$2/tap"
	echo "# $1 took $(($(date +%s) - started)) s"
	tally "$1" "$(cat "$2/status")" <"$2/tap" >>"$2/results"
}

mkdir "$work/aside"
: >"$work/aside/results"
for script; do
	[ "$script" != "$aside" ] || continue
	case $aside,$beside,$script in
	?*,,"$tests"/guest/* | ?*,,"$tests"/long/*)
		run_script "$aside" "$work/aside" >"$work/aside/output" 2>&1 &
		beside=$!
		;;
	esac
	run_script "$script" "$work"
done
if [ -n "$beside" ]; then
	wait "$beside"
	cat "$work/aside/output"
	cat "$work/aside/results" >>"$work/results"
	[ -s "$work/aside/results" ] || echo "failed $aside: it left no results" >>"$work/results"
fi

echo
grep -a '^skipped ' "$work/results"
grep -a '^failed ' "$work/results"
passed=$(grep -ac '^passed ' "$work/results")
failed=$(grep -ac '^failed ' "$work/results")
echo "$passed passed, $failed failed"
[ "$failed" = 0 ] && [ "$passed" != 0 ]
