# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154 # shared with the other parts of run.sh
#
# What differs between architectures. QEMU has two character devices: "log" for
# the kernel's console and "out" for the port that init writes to.

describe_arch()
{
	local qemu_package

	case $arch in
	x86_64 | i386)
		qemu_package=qemu-system-x86 port=ttyS1 arch_configs=(x86 "$arch")
		qemu_board=(-M pc)
		qemu_ports=(-serial chardev:log -serial chardev:out)
		# Without tsc=reliable, the mmap page may not offer the TSC.
		arch_words='console=ttyS0 tsc=reliable no_timer_check'
		;;&
	x86_64)
		qemu='qemu-system-x86_64' triple=x86_64-linux-gnu
		debian_arch=amd64 flavour=cloud-amd64 image_path=arch/x86/boot/bzImage
		;;
	i386)
		qemu='qemu-system-i386' triple=i686-linux-gnu
		debian_arch=i386 flavour=686-pae image_path=arch/x86/boot/bzImage
		;;
	arm64)
		qemu='qemu-system-aarch64' qemu_package=qemu-system-arm triple=aarch64-linux-gnu
		debian_arch=arm64 flavour=cloud-arm64 image_path=arch/arm64/boot/Image
		qemu_board=(-M 'virt,gic-version=3')
		qemu_ports=(-serial chardev:log -device 'pci-serial,chardev=out')
		port=ttyS0 arch_words=console=ttyAMA0 arch_configs=(arm64)
		;;
	s390)
		qemu='qemu-system-s390x' qemu_package=qemu-system-misc triple=s390x-linux-gnu
		debian_arch=s390x flavour=s390x image_path=arch/s390/boot/bzImage
		qemu_board=(-M s390-ccw-virtio)
		qemu_ports=(-device 'sclplmconsole,chardev=log' -device 'sclpconsole,chardev=out')
		port=ttysclp0 arch_words='conmode=sclp console=ttyS0' arch_configs=(s390)
		;;
	esac

	cross=$triple-
	[[ $triple != "$(uname -m)"-* ]] || cross=
	need "$qemu:$qemu_package" make cpio rsync flock:util-linux
	if [ -n "$cross" ]; then
		need "${cross}gcc:gcc-${triple//_/-} libc6-dev-$debian_arch-cross"
	else
		need gcc
	fi
}

# need COMMAND[:PACKAGES]...: names all that are missing at once.
need()
{
	local item missing=() packages=()

	for item; do
		command -v "${item%:*}" >/dev/null || missing+=("${item%:*}") packages+=("${item#*:}")
	done
	((${#missing[@]})) || return 0
	command -v apt-get >/dev/null || untested "missing ${missing[*]}; Debian has it in ${packages[*]}"
	untested "missing ${missing[*]}; run: apt-get install ${packages[*]}"
}
