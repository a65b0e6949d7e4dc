#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Seeded properties of the record decoder and the sysfs parsers, under ASan and UBSan.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

cd "$top" || exit 1
# The last line is the generator of the reader's properties, and what that needs.
gcc -D_GNU_SOURCE= -iquote . -g -fsanitize=address,undefined -fno-sanitize-recover=all \
	-o "$tmp/properties" tests/unit/decoders/*.c \
	lib/perf/record.c lib/pmu/pmu_format.c lib/sys/cpus.c lib/sys/textfile.c lib/sys/setup.c \
	lib/sys/journal.c lib/sys/setting.c tests/unit/reader/invent.c lib/catalog/*.c report/log.c report/text.c ||
	bail_out "the properties do not build"
cd "$tmp" && mkdir format events && ./properties "${SEEDS:-2000}"
