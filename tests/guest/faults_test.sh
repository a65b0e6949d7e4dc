#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The fault table covers the features, the score is strict, and the x86 reverts are noticed.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/guests.sh
. "$top/tests/guests.sh"
export LC_ALL=C

awk -f "$top/vm/stanzas.awk" -f "$top/tests/faults/list.awk" "$top"/tests/faults/*.faults \
	"$top"/tests/faults/fix/*.faults >"$tmp/faults" || bail_out "the table does not read"
sed -n 's/^\tROW("\([a-z0-9_]*\)".*/\1/p' "$top/lib/catalog/feature.c" >"$tmp/features"

check "the edits that share a name describe one fault" \
	same "$(sort -u "$tmp/faults" | cut -d' ' -f1 | uniq -d)" ""

# No guest has a GPU. The faults' kernel has the others' bugs.
check "every feature that can work has a fault that breaks it" same "$(
	awk 'NR == FNR { if ($5 == "no") broken[$2]; next } !($1 in broken) { print $1 }' \
		"$tmp/faults" "$tmp/features" | sort | paste -sd' '
)" "bpf_read_value cgroup_time filter_padding inherit_stat_order late_sibling pmu_drm $(
	)rdpmc_reset sample_stack_zero wakeup_samples"

# A copy of the score, with a guest whose runs end as their faults' names say.
mkdir -p "$tmp/copy/tests/faults/fix" "$tmp/copy/vm"
: >"$tmp/copy/tests/faults/fix/none.faults"
cp "$top/vm/stanzas.awk" "$tmp/copy/vm/"
cp "$top/tests/score.sh" "$tmp/copy/tests/"
: >"$tmp/copy/tests/guests.sh"
cp "$top/tests/faults/list.awk" "$top/tests/faults/guest.sh" "$tmp/copy/tests/faults/"
for name in seen unseen unreached elsewhere expected warns crashes hangs dies seen_later; do
	printf 'name: %s\nfeature: mine\nmachine: any\nsymptom: None.\n\n' $name
done >"$tmp/copy/tests/faults/any.faults"
cat >"$tmp/copy/vm/run.sh" <<'END'
#!/bin/sh
while [ $# -gt 0 ] && [ "$1" != --files ]; do shift; done
[ $# -gt 0 ] || exit 0
ends() { printf '%b\n@end %s\n' "$1" "$2"; }
broke='not ok 1 case\n# [mine broken]'
while read -r label fault _; do
	echo "@begin $label"
	case $fault in
	none) ends 'ok 1 case' "${SOUND:-0} N" ;;
	seen*) ends "$broke" '1 Y' ;;
	unseen) ends 'ok 1 case' '0 Y' && SOUND=${AFTERWARDS:-$SOUND} ;;
	unreached) ends 'ok 1 case' '0 N' ;;
	elsewhere) ends 'not ok 1 case\n# [other broken]' '1 Y' ;;
	expected) ends 'ok 1 case # XFAIL\n# [mine broken]\nnot ok 2 b\n# [other broken]' '1 Y' ;;
	dies) ends "$broke" '139 Y' ;;
	warns) ends "$broke" 'warned Y' && exit 1 ;;
	hangs) ends "$broke" 'hung Y' && exit 0 ;;
	crashes) printf '%b\n' "$broke" && exit 1 ;;
	esac
done <"$2/runs"
END
chmod +x "$tmp/copy/vm/run.sh"
score=$tmp/copy/tests/score.sh

run "$score" --logs "$tmp/logs"
check "only a failure of the fault's own feature counts" same "$(cat "$out")" "\
noticed  seen
missed   unseen: mine did not break
missed   unreached: mine did not break, and no case reached the fault
missed   elsewhere: mine did not break, but other did
missed   expected: mine did not break, but other did
void     warns: the kernel warned
void     crashes: the kernel crashed or hung
void     hangs: ./any_test hung
void     dies: ./any_test ended with status 139
noticed  seen_later
2 of 10 noticed"
check "a missed fault fails the score" exits 1
check "--logs keeps each fault's TAP" says "$tmp/logs/seen.tap" '^not ok 1 case'

run "$score" 'seen*'
check "a glob chooses faults" says "$out" '^2 of 2 noticed'
check "and the score passes when all are noticed" exits 0
run env SOUND=1 "$score" seen
check "nothing counts where the unbroken kernel fails" says "$out" '^void .* unbroken'
run env AFTERWARDS=1 "$score" unseen seen_later
check "nor where a fault leaves it failing" says "$out" '^0 of 2 noticed'
run "$score" seen nothing
check "a glob that matches nothing is a usage error" exits 2

# With two of the refusals; tests/long/score_test.sh has every fault.
mapfile -t reverts < <(awk 'NR == FNR { if ($3 == "x86_64") is_built[$1]; next }
	$6 == "fix_test" && $3 in is_built { print $1 }' "$top/vm/machines" "$tmp/faults")
check_noticed --quick "${reverts[@]}" refuses_{breakpoints,rings}
finish
