#!/usr/bin/env bash
# usage: run.sh [NAME...]
# Builds the Studio and the command, and runs tests/studio/NAME.test.mjs, or all of them, in Chromium.
set -euo pipefail
cd "$(dirname "$0")/../.."

scripts/install-packages build browser
cmake --preset check --no-warn-unused-cli >/dev/null
cmake --build build/check --target farfell_cli -- --quiet
scripts/studio --build
node --test-reporter=spec tests/studio/all.mjs "$@"
