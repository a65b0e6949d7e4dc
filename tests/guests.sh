# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154 # lib.sh comes first
#
# For the tests that boot guests.
# shellcheck source=scripts/debian.sh
. "$top/scripts/debian.sh"

# Guests of the tests are always emulated.
all_machines()
{
	awk '/^[a-z]/ && $1 != "host" { print $1 }' "$top/vm/machines"
}

is_modelled()
{
	grep -q "^$1 .*pmu_model=" "$top/vm/machines"
}

newest_release()
{
	apt-cache -c "$(apt_index stable-backports amd64)" pkgnames linux-source- |
		sed 's/.*-//' | sort -V | tail -n 1
}

# boot MACHINE[@RELEASE] OPTION...: as run does.
boot()
{
	local machine=${1%@*} kernel=()

	if [[ $1 == *@newest ]]; then
		kernel=(--kernel "$(newest_release)")
	elif [[ $1 == *@* ]]; then
		kernel=(--kernel "${1#*@}")
	elif is_modelled "$machine"; then
		# The kernel that the fault score needs anyway, with every fault off.
		kernel=(--prepare "$top/tests/faults/prepare.sh")
	fi
	run "$top/run.sh" vm --machine "$machine" "${kernel[@]}" "${@:2}"
}

# guest_tools COMPILER FILE...: puts programs and scripts in /bin of $tmp/files, for --files.
guest_tools()
{
	local file name

	mkdir -p "$tmp/files/bin"
	for file in "${@:2}"; do
		name=${file##*/}
		case $file in
		*.c) "$1" -D_GNU_SOURCE= -iquote "$top" -O2 -static \
			-o "$tmp/files/bin/${name%.c}" "$top/tests/$file" ;;
		*) cp "$top/tests/$file" "$tmp/files/bin/" ;;
		esac || bail_out "cannot build $file"
	done
}

# check_noticed ARGUMENT...: of score.sh; one result for each fault.
check_noticed()
{
	local name

	run "$top/tests/score.sh" "$@"
	for name in $("$top/tests/score.sh" --list "$@" | cut -d' ' -f1); do
		check "the suite notices $name" same "$(grep -E "^[a-z]+ +$name(:|\$)" "$out")" \
			"noticed  $name"
	done
	check "the score passes" exits 0
}
