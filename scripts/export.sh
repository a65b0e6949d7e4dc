#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Makes the suite a kselftest target of a kernel tree.
set -eu

usage()
{
	cat <<-END
	usage: scripts/export.sh [--series DIRECTORY] KERNEL_TREE

	Copies the suite to tools/testing/selftests/perf_probe, replacing an earlier
	copy, and adds it to TARGETS. The suite's own tests stay behind.

	  --series DIRECTORY  leave the tree alone, and write patches for it there: the
	                      suite without its guests, signed off by git's user
	END
}

refuse()
{
	printf 'export.sh: %s\n' "$*" >&2
	exit 2
}

is_ignored()
{
	while read -r pattern; do
		# shellcheck disable=SC2254 # it is meant as a pattern
		case /$1 in ${pattern%/}) return 0 ;; esac
	done <.gitignore
	return 1
}

copy_sources()
{
	for entry in .gitignore *; do
		case $entry in
		tests) ;;
		.gitignore | COPYING | Makefile | README* | config | settings | *.[ch] | *.sh)
			cp -p "$entry" "$1" ;;
		*)	[ ! -d "$entry" ] || is_ignored "$entry" || cp -pR "$entry" "$1" ;;
		esac
	done
}

with_target()
{
	LC_ALL=C awk '
		/^TARGETS \+= / && $3 >= "perf_probe" && !added++ { print "TARGETS += perf_probe" }
		{ print }
		END { exit !added }' "$1"
}

series=
if [ "${1:-}" = --series ] && [ $# = 3 ] && [ -n "$2" ]; then
	series=$2
	shift 2
fi
case ${1:-} in
-h | --help) usage; exit ;;
'' | -*) usage >&2; exit 2 ;;
esac
[ $# = 1 ] || { usage >&2; exit 2; }
[ -f "$1/tools/testing/selftests/lib.mk" ] ||
	refuse "$1 is not a kernel source tree: it has no tools/testing/selftests/lib.mk"

selftests=$(CDPATH='' cd -- "$1/tools/testing/selftests" && pwd -P)
target=$selftests/perf_probe
scratch=$selftests
if [ -n "$series" ]; then
	mkdir -p -- "$series" || refuse "cannot make the directory $series"
	series=$(CDPATH='' cd -- "$series" && pwd) scratch=${TMPDIR:-/tmp}
fi
kernel_tree=$(CDPATH='' cd -- "$1" && pwd)
scratch=$(CDPATH='' cd -- "$scratch" && pwd)
cd -P "$(dirname "$0")/.."
staging=$(mktemp -d "$scratch/.perf_probe.XXXXXX") || refuse "cannot write in $scratch"
trap 'rm -rf "$staging"' EXIT
trap 'exit 1' HUP INT TERM

if [ -n "$series" ]; then
	# shellcheck source=scripts/series.sh
	. scripts/series.sh
	write_series "$series" "$kernel_tree"
	exit
fi

if ! grep -qx 'TARGETS += perf_probe' "$selftests/Makefile"; then
	cp -p "$selftests/Makefile" "$staging"
	with_target "$selftests/Makefile" >"$staging/Makefile" ||
		refuse "$selftests/Makefile has no list of TARGETS to add to"
fi

if [ "$PWD" != "$target" ]; then
	case $target in "$PWD"/*) refuse "the kernel tree is inside the suite; move it out" ;; esac
	case $PWD in "$target"/*) refuse "the suite is inside $target; move it out" ;; esac
	[ ! -e "$target/.git" ] || refuse "$target is a clone, not an export; move it away first"
	[ -e "$target/perf_probe_test.c" ] || [ -z "$(ls -A "$target" 2>/dev/null)" ] ||
		refuse "$target is not an earlier export; move it away first"
	mkdir "$staging/perf_probe"
	copy_sources "$staging/perf_probe"
	stray=$(cd "$staging/perf_probe" && find . -name config ! -path ./config)
	[ -z "$stray" ] || refuse "make kselftest-merge would read $stray as kernel options"
	rm -rf "$target"
	mv "$staging/perf_probe" "$target"
fi
[ ! -e "$staging/Makefile" ] || mv "$staging/Makefile" "$selftests"
echo "exported to $target; run: make kselftest TARGETS=perf_probe"
