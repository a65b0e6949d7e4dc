# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154 # shared with the other parts of run.sh
#
# Debian's kernels and their headers, unpacked in the cache.

# Prints "SUITE ABI", the ABI being what uname -r will say.
find_abi()
{
	local pattern found

	pattern="$(release_pattern "$release")\.[0-9]+[-+][0-9.deb]+-$flavour"
	[[ $kernel != *-rt ]] || pattern=${pattern%"$flavour"}rt-${flavour#cloud-}
	[ -z "$exact_release" ] || pattern=${exact_release//+/[+]}
	# An old series has lost its headers, and a new release may have no signed image yet.
	found=$(debian_find "$debian_arch" "linux-(headers|image)-$pattern") ||
		fail "found no Debian kernel ${kernel:+$kernel }for $debian_arch"
	echo "${found% *} ${found#* linux-*-}"
}

# Debian has split and named its kernel packages in several ways.
# The config may be in one that it has removed.
fetch_image()
{
	local found suite abi package conf packages=()

	found=$(find_abi) || return
	read -r suite abi <<<"$found"
	conf=$(apt_index "$suite" "$debian_arch")
	apt-cache -c "$conf" pkgnames linux- >names
	for package in "linux-binary-unsigned-$abi" "linux-binary-$abi" \
		"linux-image-$abi-unsigned" "linux-image-$abi"; do
		! grep -qxF "$package" names || break
	done
	packages=("$package")
	! grep -qxF "linux-base-$abi" names || packages+=("linux-base-$abi")
	for package in "${packages[@]}"; do
		debian_unpack "$suite" "$debian_arch" "$package" --exclude='*.ko*' || return
	done
	mv "$(find . -type f -name 'vmlinu[xz]*' -size +1M | head -n 1)" image &&
		find . -mindepth 2 -type f \( -name "config-$abi" -o -name config \) \
			-exec mv {} "config-$abi" \; -quit &&
		rm -rf boot etc lib usr names &&
		echo "$found" >origin
}

# Sets $image, $kernel_config, and $kernel_dir for what else belongs to this kernel.
fetch_kernel()
{
	kernel_dir=$(cached "debian/$debian_arch-${kernel:-${release:-default}}" fetch_image) ||
		exit 125
	image=$kernel_dir/image
	kernel_config=$(find "$kernel_dir" -maxdepth 1 -name 'config-*')
}

fetch_headers()
{
	local suite abi conf names needs

	read -r suite abi <"$kernel_dir/origin"
	conf=$(apt_index "$suite" "$debian_arch") &&
		names=$(apt-cache -c "$conf" pkgnames linux-headers-) || return
	grep -qxF "linux-headers-$abi" <<<"$names" ||
		{ say "Debian no longer has the headers of $abi" && return 1; }
	needs=$(apt-cache -c "$conf" depends "linux-headers-$abi") &&
		debian_unpack "$suite" "$debian_arch" "linux-headers-$abi" &&
		debian_unpack "$suite" "$debian_arch" \
			"$(grep -om1 'linux-headers-.*-common.*' <<<"$needs")" &&
		debian_unpack "$suite" "$(dpkg --print-architecture)" \
			"$(grep -om1 'linux-kbuild-[^:>]*' <<<"$needs")" &&
		settle_headers
}

# Sets $kdir.
fetched_headers()
{
	kdir=$(cached "${kernel_dir#"$cache"/}/headers" fetch_headers)/kdir
}
