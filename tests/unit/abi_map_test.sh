#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# docs/abi.md names real cases, and its figures are those of its rows.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
need_suite
map=$top/docs/abi.md

# A line for each item: "checked ITEM" or "left ITEM".
awk -F' *[|] *' '/^\| / && $2 != "Items" {
	for (i = split($2, items, "; "); i; i--)
		print ($3 ~ /^`/ ? "checked" : "left"), items[i]
}' "$map" >"$tmp/items"
check "the total is that of the rows" says "$map" "has $(wc -l <"$tmp/items") items"
check "and so is the number checked" says "$map" "\*$(grep -c ^checked "$tmp/items") are checked"
check "and the number left" says "$map" "other $(grep -c ^left "$tmp/items") come"

"$suite/run.sh" --list >"$tmp/cases"
# shellcheck disable=SC2016 # Markdown's quotes
grep '^| ' "$map" | grep -o '`[^`]*`' | tr -d '`' | sort -u >"$tmp/named"
check "every case that it names exists" same "$(while read -r name; do
	# A case for each core PMU ends in that PMU's name.
	grep -Eq "^$name(_cpu|_armv.*|_cpu_core)?\$" "$tmp/cases" || echo "$name"
done <"$tmp/named")" ""
finish
