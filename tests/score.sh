#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Breaks the kernel in each way that tests/faults/ lists, and says which of them
# the suite notices. See docs/faults.md.
set -euo pipefail
unset CDPATH PERF_PROBE_REQUIRE PERF_PROBE_KNOWN PERF_PROBE_SEED PERF_PROBE_SEQUENCES
top=$(dirname "$(dirname "$(readlink -f "$0")")")
faults=$top/tests/faults
# shellcheck source=tests/guests.sh
. "$top/tests/guests.sh"

FAULTS_PER_GUEST=40
SECONDS_PER_RUN=90

logs='' rough='' whole='' quick='' sequences='' list='' max_guests=$(nproc)
globs=() names=()
declare -A feature machine at_boot absent program also

help()
{
	cat <<-END
	usage: tests/score.sh [OPTIONS] [GLOB...]

	Scores the faults whose name, feature or machine matches a glob, or all.

	  --logs DIR  keep each fault's TAP in DIR/NAME.tap
	  --whole     run the whole suite, not only the program of the fault's feature
	  --quick     run only a revert's own case, and so miss what else it spoils
	  --sequences run only sequence_test's cases, and count any failure of theirs
	  --rough=N   with modelled PMUs rough, from that seed
	  --jobs N    guests at once; $max_guests unless given
	  --list      print each fault's name, feature and machine, and run nothing

	Exit status: 0 all were noticed, 1 not all, 2 usage, 125 no guest to score in.
	END
}

usage_error()
{
	echo "score.sh: $*" >&2
	exit 2
}

parse_options()
{
	while (($#)); do
		case $1 in
		-h | --help) help && exit ;;
		--whole) whole=yes ;;
		--quick) quick=yes ;;
		--sequences) sequences=yes ;;
		--rough=*) rough=$1 ;;
		--list) list=yes ;;
		--logs)
			logs=${2:-}
			mkdir -p -- "$logs" || usage_error "--logs needs a directory"
			shift
			;;
		--jobs)
			max_guests=${2:-}
			[[ $max_guests =~ ^[1-9][0-9]*$ ]] || usage_error "--jobs takes 1 or more"
			shift
			;;
		-*) usage_error "unknown option $1; see tests/score.sh --help" ;;
		*) globs+=("$1") ;;
		esac
		shift
	done
	((${#globs[@]})) || globs=('*')
}

choose_faults()
{
	local rows name glob row
	local -A matched

	rows=$(awk -f "$top/vm/stanzas.awk" -f "$faults/list.awk" "$faults"/*.faults \
		"$faults"/fix/*.faults) || exit 2
	while read -ra row; do
		name=${row[0]}
		for glob in "${globs[@]}"; do
			# shellcheck disable=SC2053 # it is meant as a pattern
			[[ $name == $glob || ${row[1]} == $glob || ${row[2]} == $glob ]] || continue
			matched[$glob]=yes
			[ -n "${feature[$name]:-}" ] || names+=("$name")
			feature[$name]=${row[1]} machine[$name]=${row[2]} at_boot[$name]=${row[3]}
			absent[$name]=${row[4]} program[$name]=${row[5]} also[$name]=${row[6]}
			[ -z "$sequences" ] || feature[$name]=sequences program[$name]=sequence_test
		done
	done <<<"$rows"
	for glob in "${globs[@]}"; do
		[[ -n $glob && -n ${matched[$glob]:-} ]] ||
			usage_error "no fault matches '$glob'; see tests/score.sh --list"
	done
}

is_revert()
{
	[ "${program[$1]}" = fix_test ]
}

# Sets $command, which should notice a fault, and $control: what a run of that
# command is called when no fault is on.
describe_run()
{
	command=./${program[$1]}
	[[ -z $whole && ${program[$1]} != base_test ]] || command=./run.sh
	control=sound-${machine[$1]}-${command#./}
	# With --only, a sequence fails even if it only trips over a missing fix.
	[ -z "$sequences" ] || command='./run.sh --only=sequence_*'
	if is_revert "$1" || [[ ${program[$1]} =~ ^(settings|law)_test$ ]]; then
		command+=' --disruptive'
		control+=-disruptive
	fi
	if [ "${absent[$1]}" = yes ]; then
		command+=" --require ${feature[$1]}"
		control+=-${feature[$1]}
	fi
}

# Files each run that the guest reports as LABEL.tap, and its end in LABEL.status.
file_runs()
{
	awk -v results="$tmp/results" '
		function end_run(status) {
			print status >>(label ".status")
			close(label ".status")
			close(label ".tap")
			label = ""
		}
		/^@begin /	{ label = results "/" $2; printf "" >>(label ".tap"); next }
		/^@end /	{ end_run($2 " " $3); next }
		label		{ print >>(label ".tap") }
		END		{ if (label) end_run("crashed") }'
}

# vm MACHINE[@newest] OPTION...: with the faults compiled in.
vm()
{
	local kernel=()

	[[ $1 != *@newest ]] || kernel=(--kernel "$(newest_release)")
	"$top/vm/run.sh" --machine "${1%@*}" "${kernel[@]}" --prepare "$faults/prepare.sh" "${@:2}"
}

# boot MACHINE RUNS OPTION...: RUNS are lines for guest.sh.
boot()
{
	local dir

	[ -z "$rough" ] || ! is_modelled "${1%@*}" || set -- "$@" "$rough"
	dir=$(mktemp -d -p "$tmp")
	mkdir "$dir/files"
	cp "$faults/guest.sh" "$dir/files/"
	printf '%s\n' "$2" >"$dir/files/runs"
	vm "$1" --files "$dir/files" --timeout $((SECONDS_PER_RUN * FAULTS_PER_GUEST)) "${@:3}" \
		--command "PERF_PROBE_DISRUPTIVE=0 sh /guest.sh $SECONDS_PER_RUN </runs" 2>"$dir/stderr" |
		file_runs || cat "$dir/stderr" >&2
}

# Scores faults of one machine in one guest, and in a new one if that dies. The
# controls come last too, so that no fault is noticed for what another left behind.
score_in_turn()
{
	local name command control controls runs pending=("$@") before

	while before=${#pending[@]} && ((before)); do
		controls='' runs=''
		for name in "${pending[@]}"; do
			describe_run "$name"
			controls+="$control none $command"$'\n'
			! is_revert "$name" || command+=${quick:+ --only fix_${name#real_}}
			[ "${at_boot[$name]}" = yes ] || runs+="$name $name $command"$'\n'
		done
		controls=$(printf %s "$controls" | sort -u)
		boot "${machine[$1]}" "$controls${runs:+$'\n'$runs$controls}"

		pending=()
		for name; do
			[[ ${at_boot[$name]} == yes || -e $tmp/results/$name.status ]] ||
				pending+=("$name")
		done
		((${#pending[@]} < before)) || break
	done
}

score_at_boot()
{
	local command control

	describe_run "$1"
	boot "${machine[$1]}" "$1 $1 $command" --append "perf_fault.active=$1"
}

# Each job has a process group of its own, so that one signal ends its guest too.
start_job()
{
	while (($(jobs -pr | wc -l) >= max_guests)); do
		wait -n || true
	done
	set -m
	"$@" </dev/null &
	set +m
}

score_machine()
{
	local name chosen=() first

	for name in "${names[@]}"; do
		[ "${machine[$name]}" != "$1" ] || chosen+=("$name")
	done
	echo "score.sh: ${#chosen[@]} on $1" >&2
	for ((first = 0; first < ${#chosen[@]}; first += FAULTS_PER_GUEST)); do
		start_job score_in_turn "${chosen[@]:first:FAULTS_PER_GUEST}"
	done
	for name in "${chosen[@]}"; do
		[ "${at_boot[$name]}" = no ] || start_job score_at_boot "$name"
	done
}

# The features and fixes of a run's failed cases. An expected failure is not one. A fix whose
# case was the last to start, and took the kernel down, is.
failed_features()
{
	awk '/^# \[/ && failed { print substr($2, 2) ($3 == "broken]" && is_fix ? "?" : "") }
	     { failed = /^not ok /; is_fix = $4 ~ /^fix_/ }
	     /^(not )?ok / { last = "" }
	     /^# perf_probe next: / { last = $4 }
	     END { if (last) print last }' "$tmp/results/$1.tap" | sort -u | paste -sd' '
}

# wrongly_blamed NAME FAILED...: those that the fault may not break.
wrongly_blamed()
{
	local each

	[ "${also[$1]}" != any ] || return 0
	for each in "${@:2}"; do
		[[ ,${feature[$1]},${also[$1]}, == *",$each,"* ]] || printf ' %s' "$each"
	done
}

# Sets $verdict and $why.
judge()
{
	local command control status reached failed blamed

	describe_run "$1"
	verdict=void
	if [[ ! -e $tmp/results/$control.status || ! -e $tmp/results/$1.status ]]; then
		why="it was not run"
		return
	elif grep -qv '^0 ' "$tmp/results/$control.status"; then
		why="$command does not pass on ${machine[$1]} unbroken"
		return
	fi
	read -r status reached <"$tmp/results/$1.status"
	failed=$(failed_features "$1")
	# A sequence that trips over a missing fix is reported as that fix.
	[[ -z $sequences || -z $failed || $failed == -* ]] || failed=sequences
	# A warning or a crash may be the very symptom of a missing fix.
	if is_revert "$1" && [[ $status =~ warned|crashed && " $failed " == *" ${feature[$1]} "* ]]
	then
		status=1
	fi
	case "$status: $failed " in
	1:*" ${feature[$1]} "*)
		read -ra blamed <<<"$failed"
		why=$(wrongly_blamed "$1" "${blamed[@]}")
		verdict=${why:+blames} why=${why:+it also fails$why}
		verdict=${verdict:-noticed}
		;;
	1:*' - '*) why="a program died" ;;
	1:*) verdict=missed why="${feature[$1]} did not break, but $failed did" ;;
	[04]:*)
		verdict=missed why="${feature[$1]} did not break"
		[ "$reached" = Y ] || why+=", and no case reached the fault"
		;;
	warned:*) why="the kernel warned" ;;
	crashed:*) why="the kernel crashed or hung" ;;
	hung:*) why="$command hung" ;;
	*) why="$command ended with status $status" ;;
	esac
}

print_score()
{
	local name verdict why noticed=0

	for name in "${names[@]}"; do
		judge "$name"
		printf '%-8s %s%s\n' "$verdict" "$name" "${why:+: $why}"
		[ "$verdict" != noticed ] || noticed=$((noticed + 1))
	done
	echo "$noticed of ${#names[@]} noticed"
	((noticed == ${#names[@]}))
}

clean_up()
{
	local job

	for job in $(jobs -pr); do
		kill -- "-$job"
	done
	wait
	rm -rf "$tmp"
}

parse_options "$@"
choose_faults
if [ -n "$list" ]; then
	for name in "${names[@]}"; do
		printf '%-36s %-22s %s\n' "$name" "${feature[$name]}" "${machine[$name]}"
	done
	exit
fi

tmp=$(mktemp -d)
trap clean_up EXIT
mkdir "$tmp/results"

# The machine with the most faults first, so that no long job starts last.
machines=$(printf '%s\n' "${machine[@]}" | sort | uniq -c | sort -rn | awk '{ print $2 }')
for each in $machines; do
	vm "$each" --no-module --build-only || exit
done
for each in $machines; do
	score_machine "$each"
done
wait
[ -z "$logs" ] || find "$tmp/results" -name '*.tap' -exec cp -t "$logs" {} +
print_score
