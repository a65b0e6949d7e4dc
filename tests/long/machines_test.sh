#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The machines that CI has neither the time nor the cross compilers for.
exec "$(dirname "$0")/../guest/machines_test.sh" rest
