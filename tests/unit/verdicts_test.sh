#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What the harness makes of a case that fails, skips or repeats, and of the manual's own topic.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

need_suite
cd "$tmp" || exit 1
objects=$suite_build/output/obj
mkdir -p cases/base cases/sample
trial=cases/base/trial.c
cp "$top/tests/unit/trial_topic.c" $trial

# link PROGRAM TOPIC: the program, with one more topic.
link()
{
	gcc -D_GNU_SOURCE= -D_FILE_OFFSET_BITS=64 -Wall -Wextra -Werror -pthread -iquote "$top" \
		-o "$1" "$top/$1.c" "$2" "$objects"/cases/*.o "$objects"/cases/*/*.o \
		"$objects"/lib/*/*.o || bail_out "$2 does not build"
}

# What the last run says of one case, on one line.
result_of()
{
	awk -v name="$1" '/^(not )?ok / { mine = $3 == name || $4 == name } mine' "$out" |
		paste -sd' ' >result
	says result "$2"
}

line_of()
{
	grep -n "line of $1" $trial | cut -d: -f1
}

link base_test $trial
run ./base_test --only 'base_trial_*'
check "a failure names its line" result_of base_trial_in_body "rule: .*trial.c:$(line_of in_body) "
check "one in a helper names the rule's" \
	result_of base_trial_in_helper "rule: .*trial.c:$(line_of in_helper) "
check "a skip on an errno alone fails" result_of base_trial_errno '^not ok .*EINVAL, and nothing'
check "a repeat is logged" result_of base_trial_twice '^ok .*repeats: 2, because the trial says so'
check "repeats come to an end" result_of base_trial_for_ever '^not ok .*times in a row'
check "a case that uses a broken thing skips, and names its case" \
	result_of base_trial_on_broken '# SKIP .*counting is broken; see base_trial_in_body'
check "one that uses a sound thing fails" result_of base_trial_on_sound '^not ok .*own complaint'

run ./base_test --only base_trial_on_broken
check "it fails in the other's place where --only leaves that out" \
	result_of base_trial_on_broken '^not ok .*\[counting broken\]'

run ./base_test --disruptive --only base_trial_setting
check "the way to repeat a case that changes the machine allows that" \
	result_of base_trial_setting 'again: ./run.sh --disruptive --only base_trial_setting'

link clockid_test $trial
run ./clockid_test --only 'require_*' --require clock_tai,clock_monotonic
check "a program that runs alone requires another's cases too" \
	result_of require_clock_tai '^not ok .*see base_trial_elsewhere'
check "but only those of that feature" result_of require_clock_monotonic '^ok '

# shellcheck disable=SC2016 # Markdown's fences
sed -n '/^## A topic/,/^## A program/p' "$top/docs/extending.md" | sed -n '/^```c$/,/^```$/p' |
	grep -v '^```' >cases/sample/pause.c
link sample_test cases/sample/pause.c
run ./sample_test --only sample_pause_drops
check "the manual's topic builds and passes" result_of sample_pause_drops '^ok .*pause_output works'
finish
