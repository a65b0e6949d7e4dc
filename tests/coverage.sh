#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# usage: tests/coverage.sh [--keep DIR] [MACHINE...]
#
# Prints how many lines of the kernel's perf code the suite reaches on the modelled machines
# (alderlake unless given), and the functions that it never calls. DIR gets the annotated source.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/lib.sh"

CORE='^kernel/events/(core|ring_buffer|callchain|hw_breakpoint)\.c$'

vm()
{
	"$top/run.sh" vm --machine "$1" --config "$top/tests/coverage/gcov.config" \
		--prepare "$top/tests/coverage/prepare.sh" "${@:2}"
}

# Leaves a line "FILE FUNCTION LINE COUNT" for each line of code, as that machine ran it.
measure()
{
	local objects counts=$tmp/$1 file

	objects=$(vm "$1" --build-only) || exit
	# debugfs gives these files no size, so tar cannot read them where they are.
	vm "$1" --timeout 900 --command "./run.sh >/dev/null &&
		cd '/sys/kernel/debug/gcov$objects' && for file in \$(find . -name '*.gcda'); do
			mkdir -p /tmp/counts/\${file%/*} && cat \$file >/tmp/counts/\$file
		done && tar -C /tmp/counts -cz . | base64" >"$counts.txt" || exit
	mkdir "$counts" && base64 -d "$counts.txt" | tar -C "$counts" -xz && cd "$counts" || exit
	while read -r file; do
		cp "$objects/${file%.gcda}.gcno" "${file%/*}"
		gcov --json-format --stdout "$file" | jq -r '.files[] | .file as $file | .lines[] |
			"\($file) \(.function_name) \(.line_number) \(.count)"'
		[ -z "$keep" ] || gcov --stdout "$file" >"$keep/$1-$(tr / - <<<"${file:2:-5}").txt"
	done < <(find . -name '*.gcda' ! -name 'hw_clock.*') >>"$tmp/lines"
}

summarise()
{
	sed -nE 's,^[^ ]*/((kernel|arch/x86)/events/[^ ]*\.c ),\1,p' "$tmp/lines" |
		sort -k1,1 -k3,3n | CORE=$CORE awk '
		function row(name, run, all) { printf "%5.1f%% of %4d  %s\n", 100 * run / all, all, name }
		!($1 in lines)			{ files[++nr_files] = $1 }
		!(($1, $2) in calls)		{ functions[$1] = functions[$1] " " $2 }
						{ calls[$1, $2] += $4; lines[$1] += !seen[$1, $3]++ }
		$4 > 0 && !ran[$1, $3]++	{ reached[$1]++ }
		END {
			for (i = 1; (file = files[i]) != ""; i++)
				for (j = 1; j <= split(functions[file], names); j++)
					if (!calls[file, names[j]])
						print "never called: " file ": " names[j]
			for (i = 1; (file = files[i]) != ""; i++) {
				row(file, reached[file], lines[file])
				if (file ~ ENVIRON["CORE"]) {
					core_reached += reached[file]
					core_lines += lines[file]
				}
			}
			row("core.c, ring_buffer.c, callchain.c and hw_breakpoint.c", core_reached,
			    core_lines)
		}'
}

keep=
if [ "${1:-}" = --keep ]; then
	{ mkdir -p -- "${2:-}" && keep=$(readlink -f -- "$2"); } || exit 2
	shift 2
fi
for machine in "${@:-alderlake}"; do
	(measure "$machine") || exit
done
summarise
