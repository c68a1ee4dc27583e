#!/usr/bin/env bash
# usage: compare.sh HASHES COMMAND...
# Passes if the command succeeds and prints that file.
set -o pipefail
"${@:2}" | diff -U0 --strip-trailing-cr "$1" - && exit
echo "Ground that was released must not change. For a new scene or recipe, run:" >&2
echo "  cmake --build build/check --target renew_golden" >&2
exit 1
