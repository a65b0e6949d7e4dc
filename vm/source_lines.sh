# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154 # shared with the other parts of run.sh
#
# Adds source lines to the functions in a kernel's log, where its vmlinux has them.

find_vmlinux()
{
	local file

	for file in ${kernel_dir:+"$kernel_dir/vmlinux"} ${user_kdir:+"$user_kdir/vmlinux"} "$image"; do
		if "${cross}readelf" -S "$file" 2>/dev/null | grep '\.debug_line' >/dev/null; then
			echo "$file"
			return
		fi
	done
}

# Prints, for each line of the log, FUNCTION+OFFSET or 0. A return address is just past its call.
list_places()
{
	local line is_return

	while IFS= read -r line; do
		if [[ $line =~ ([A-Za-z0-9_.]+)\+(0x[0-9a-f]+)/0x[0-9a-f]+$'\r'?$ ]]; then
			case $line in
			*RIP:* | *'pc :'* | *WARNING:*) is_return=0 ;;
			*) is_return=$((BASH_REMATCH[2] > 0)) ;;
			esac
			printf '%s+%#x\n' "${BASH_REMATCH[1]}" $((BASH_REMATCH[2] - is_return))
		else
			echo 0
		fi
	done
}

# A filter.
with_source_lines()
{
	local vmlinux

	vmlinux=$(find_vmlinux)
	[ -n "$vmlinux" ] || { cat && return; }
	tr -d '\r' >"$tmp/last_words"
	list_places <"$tmp/last_words" >"$tmp/places"
	"${cross}addr2line" -e "$vmlinux" <"$tmp/places" 2>/dev/null |
		sed -E 's/^\?.*|.*:\?$//; s/ \(discriminator.*//; s|^.*/builds/[^/]*/source/||; s/^./ &/' |
		paste -d '' "$tmp/last_words" -
}
