# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154 # shared with the other parts of run.sh
#
# Brings the private copy of a source tree up to date.

# A first line for the tree, then one for each file that may have changed since it was unpacked.
list_source()
{
	echo "$source"
	[[ $source == "$cache"/source/* ]] ||
		find "$source/" -name .git -prune -o ! -type d -printf '%s %T@ %C@ %P\n'
}

# By content and without times: a file is new to make exactly when it differs.
copy_source()
{
	rsync -rlE --checksum --chmod=u+w --exclude=.git --exclude='*.[oa]' --exclude='*.ko' \
		--exclude='.*.cmd' --exclude='/vmlinux*' --exclude='/.tmp_*' "$@" "$build/source"
}

# Reading every file takes longer than compiling one, so only those that may differ are read.
copy_changes()
{
	tail -qn +2 "$build/synced" "$tmp/listing" | LC_ALL=C sort | LC_ALL=C uniq -u |
		cut -d' ' -f4- | cat - "$build/overlaid" | LC_ALL=C sort -u |
		LC_ALL=C comm -23 - "$tmp/overlaid" >"$tmp/changed" &&
		copy_source --files-from="$tmp/changed" --delete-missing-args --force "$source/" &&
		copy_source "$tmp/overlay/"
}

sync_source()
{
	(cd "$tmp/overlay" && find . ! -type d -printf '%P\n') | LC_ALL=C sort >"$tmp/overlaid"
	if [ "$(head -n 1 "$build/synced" 2>/dev/null)" != "$source" ] || ! copy_changes; then
		# Where both directories have a file, rsync takes the first.
		copy_source --delete "$tmp/overlay/" "$source/" || return
	fi
	if [ -e "$source/.config" ] || [ -e "$source/include/config" ] ||
	   compgen -G "$source/arch/*/include/generated"; then
		env -i PATH="$PATH" make -C "$build/source" ARCH="$arch" mrproper || return
	fi
	cp "$tmp/overlaid" "$build/overlaid" && cp "$tmp/listing" "$build/synced"
}
