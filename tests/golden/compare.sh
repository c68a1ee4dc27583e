#!/usr/bin/env bash
# usage: compare.sh COMMAND...
# Passes if the command succeeds and prints hashes.txt.
set -o pipefail
"$@" | diff -U0 "$(dirname "$0")/hashes.txt" - && exit
echo "If the change is meant, run: cmake --build build/check --target renew_golden" >&2
exit 1
