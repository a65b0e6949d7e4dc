# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh disable=SC2154 # a part of export.sh
#
# The suite as patches: commits in a scratch repository that holds only the files they touch.

SUITE=tools/testing/selftests/perf_probe

in_series()
{
	git -C "$staging/series" -c core.hooksPath=/dev/null -c commit.gpgSign=false \
		-c user.name="$name" -c user.email="$email" "$@"
}

# Sorted as the file is, among the entries that start with P.
with_maintainer()
{
	entry="PERF ABI PROBE SELFTESTS\nM:\t%s\nL:\tlinux-perf-users@vger.kernel.org\n"
	entry="${entry}L:\tlinux-kselftest@vger.kernel.org\nS:\tMaintained\nF:\t$SUITE/\n\n"
	maintainer="$name <$email>" awk -v entry="$entry" '
		/^PERF[A-Z ]/ && !added++ { printf entry, ENVIRON["maintainer"] }
		{ print }
		END { exit !added }' "$1"
}

# The Makefile in a kernel tree needs no search for the framework, and builds what is there so far.
write_makefile()
{
	(cd "$staging/series/$SUITE" && ls -d ./*) | awk '
		NR == FNR { is_there[substr($0, 3)]; next }
		/^# KSRC:/ { next }
		/^ifneq .*\.\.\/lib\.mk/ { is_search = 1 }
		/^TEST_GEN_PROGS :=/ { is_search = 0 }
		is_search { next }
		/^TEST_GEN_PROGS [:+]=/ {
			line = $1 " " $2
			for (i = 3; i <= NF; i++)
				if ($i ".c" in is_there)
					line = line " " $i
			if (line == $1 " +=")
				next
			$0 = line
		}
		/^TEST_GEN_FILES/ && !("report" in is_there) { sub(/ perf_probe_report/, "") }
		/^TEST_GEN_FILES/ && !("test_modules" in is_there) { sub(/ \$\(if.*/, "") }
		/^TEST_PROGS_EXTENDED/ && !("run.sh" in is_there) { next }
		{ sub(/\$\(KSFT_DIR\)/, ".."); sub(/ KSRC /, " "); print }' - Makefile \
		>"$staging/series/$SUITE/Makefile"
}

# add_patch SUBJECT MESSAGE FILE...
add_patch()
{
	subject=$1 message=$2
	shift 2
	tar -c "$@" | tar -x -C "$staging/series/$SUITE"
	write_makefile
	in_series add -Af
	in_series commit -qs -m "selftests/perf_probe: $subject" -m "$message"
}

add_listed_patches()
{
	files=
	{ cat scripts/series.patches && echo; } | while IFS= read -r line; do
		case $line in
		'#'*) ;;
		'files: '*) files=${line#* } body= ;;
		'subject: '*) title=${line#* } ;;
		'')
			# shellcheck disable=SC2086 # a list of words
			[ -z "$files" ] || add_patch "$title" "$body" $files
			;;
		*) body="$body$line
" ;;
		esac
	done
}

add_programs()
{
	for program in $(sed -n 's/^TEST_GEN_PROGS [:+]=//p' Makefile | xargs); do
		area=$(sed -n 's/.*run_area("\(.*\)".*/\1/p' "$program.c")
		add_patch "add $program" "$({
			sed -n 's|^/\* \(.*\) \*/$|\1|p' "$program.c" && echo &&
				echo "Its topics are: $(cd "cases/$area" && grep -l '^TOPIC' ./*.c | cut -c3- | xargs)"
		} | fmt -w 72)" "$program.c" "cases/$area"
	done
}

# write_series DIRECTORY KERNEL_TREE
write_series()
{
	if ! name=$(git -C "$2" config user.name) || ! email=$(git -C "$2" config user.email); then
		refuse "the patches need an author: set git's user.name and user.email"
	fi
	[ -z "$(ls -A "$1")" ] || refuse "$1 is not empty"
	! grep -qx 'TARGETS += perf_probe' "$selftests/Makefile" ||
		refuse "$2 has the suite already; give a tree without it"
	mkdir -p "$staging/series/$SUITE"
	cp "$selftests/Makefile" "$staging/series/${SUITE%/*}/"
	cp "$2/MAINTAINERS" "$staging/series/" || refuse "$2 has no MAINTAINERS"
	in_series init -q
	in_series add -Af
	in_series commit -qm base
	base=$(in_series rev-parse HEAD)

	with_target "$selftests/Makefile" >"$staging/series/${SUITE%/*}/Makefile" ||
		refuse "$selftests/Makefile has no list of TARGETS to add to"
	with_maintainer "$2/MAINTAINERS" >"$staging/series/MAINTAINERS" ||
		refuse "$2/MAINTAINERS has no entry for perf to stand beside"
	add_listed_patches
	add_programs
	for file in cases/* lib/*; do
		[ -e "$staging/series/$SUITE/$file" ] || refuse "no patch in series.patches has $file"
	done
	in_series format-patch -q --cover-letter --no-signature -o "$1" "$base"
	echo "wrote $(in_series rev-list --count "$base..") patches to $1, signed off by $name;" \
		"the cover letter is yours to write"
}
