#!/usr/bin/env bash
# usage: run.sh [--quick | NAME...]
# Builds the Studio, the command and the viewer, and runs tests/studio/NAME.test.mjs, or all of them, in Chromium.
# --quick leaves out the phone's tests.
set -euo pipefail
cd "$(dirname "$0")/../.."

scripts/install-packages build browser
cmake --preset check --no-warn-unused-cli >/dev/null
cmake --build build/check --target farfell_cli farfell-view -- --quiet
scripts/studio --build
node --test-reporter=spec tests/studio/all.mjs "$@"
