# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154 # shared with the other parts of run.sh
#
# The configuration of a kernel that is built from source: ours, or the user's whole one.

read_fragments()
{
	awk '{ sub(/^\357\273\277/, ""); sub(/[ \t\r]+$/, "") } /^(# )?CONFIG_/' "$@" </dev/null
}

# Prints the architecture that a whole configuration is for, and nothing for a fragment.
arch_of_config()
{
	read_fragments "$1" | awk -F= '
		$2 == "y" { has[substr($1, 8)] }
		/^CONFIG_(CC_VERSION_TEXT|GCC_VERSION|DEFCONFIG_LIST)=/ { is_whole = 1 }
		END {
			split("X86_64 x86_64 X86_32 i386 ARM64 arm64 ARM arm RISCV riscv " \
			      "PPC64 powerpc S390 s390", names, " ")
			for (i = 1; i in names && !(names[i] in has); i += 2)
				;
			if (is_whole)
				print i in names ? names[i + 1] : "another architecture"
		}'
}

# Takes the whole configurations out of $configs, and sets $whole_config to this machine's.
choose_config()
{
	local file fragments=() found

	for file in ${built_config:+"$built_config"} "${configs[@]}"; do
		found=$(arch_of_config "$file")
		if [ -z "$found" ]; then
			[ "$file" = "$built_config" ] || fragments+=("$file")
		elif [ "$found" = "$arch" ]; then
			whole_config=$file
		else
			say "$file is for $found, so the kernel for $arch is built without it"
		fi
	done
	configs=("${fragments[@]}")
}

# The guest loads no modules of such a kernel, so those that cases use are built in.
read_whole_config()
{
	read_fragments "$whole_config" |
		sed -E 's/^(CONFIG_(OVERLAY_FS|IKCONFIG|PERF_EVENTS_\w+|\w+_PMU\w*))=m$/\1=y/'
}

# Prints the options to set. Of two lines for one option, the later wins.
wanted_config()
{
	local fragments=(common "${arch_configs[@]}")

	fragments=("${fragments[@]/#/$vm/kconfig/}")
	if [ -n "$whole_config" ]; then
		read_whole_config
		read_fragments "$vm/kconfig/whole.config" "${configs[@]}"
	else
		read_fragments "${fragments[@]/%/.config}" "$top/config" "${configs[@]}"
	fi
}

configure()
{
	local config=$build/objects/.config

	if [ -n "$whole_config" ]; then
		: >"$config"
	else
		kernel_make tinyconfig || return
	fi
	cat "$tmp/fragment" >>"$config" && kernel_make olddefconfig || return
	((${#configs[@]})) || return 0
	! read_fragments "${configs[@]}" | grep '^CONFIG_.*=[^n]' | grep -vxFf "$config" |
		sed 's/^/error: the kernel did not take /' | grep .
}
