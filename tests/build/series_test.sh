#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# export.sh --series gives patches that apply, build one by one, and pass checkpatch.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

source=$("$top/vm/source.sh" 6.12) || bail_out "no source"
selftests=tools/testing/selftests
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
mkdir "$tmp/linux"
cd "$tmp/linux" || exit
(cd "$source" && tar -c MAINTAINERS scripts/subarch.include $selftests/Makefile $selftests/lib.mk \
	$selftests/kselftest.h $selftests/kselftest_harness.h) | tar -x
git init -q

run "$top/scripts/export.sh" --series ../patches .
check "a series needs an author" says "$err" 'user.name'
git config user.name 'Test Author'
git config user.email author@example.com
git add . && git commit -qm base
run "$top/scripts/export.sh" --series ../patches .
check "it is written" exits 0
check "and the tree is left alone" same "$(git status --porcelain)" ''
run "$top/scripts/export.sh" --series ../patches .
check "an earlier one is not overwritten" says "$err" 'not empty'

builds()
{
	# A new program changes the Makefile, but not how the objects so far are compiled.
	git am -q "$1" && make -s -j"$(nproc)" -C "$selftests/perf_probe" -o Makefile USERCFLAGS=-Werror
}

list_cases()
{
	while read -r program; do "$1/$program" --list; done <"$1/programs"
}

rm ../patches/0000-*
for patch in ../patches/*; do
	check "${patch##*/} applies and builds" builds "$patch"
done
rm "$selftests/perf_probe/programs"
make -s -C "$selftests/perf_probe" -o Makefile >/dev/null
need_suite
list_cases "$suite" >"$tmp/cases"
list_cases "$selftests/perf_probe" >"$tmp/last"
check "the last has every case" diff "$tmp/cases" "$tmp/last"
check "and no guests or downloads" same "$(git ls-files '*/perf_probe/vm' '*/perf_probe/scripts')" ''
check "git ignores what was built" same "$(git status --porcelain)" ''
check "it is a target" says $selftests/Makefile '^TARGETS \+= perf_probe$'
check "with a maintainer" same "$(grep -B 4 "^F:.$selftests/perf_probe/" MAINTAINERS | head -n 1)" \
	"$(printf 'M:\tTest Author <author@example.com>')"
# lint.sh reads the code; here, the messages and the files around it.
check "checkpatch finds nothing" "$top/scripts/lint.sh" patches "$tmp"/patches/*
finish
