#!/usr/bin/env bash
# usage: run.sh [NAME...]
# Builds the Studio, the command and the viewer, and runs tests/studio/NAME.test.mjs, or all of them, in Chromium.
set -euo pipefail
cd "$(dirname "$0")/../.."

scripts/install-packages build test browser
cmake --preset check --no-warn-unused-cli >/dev/null
cmake --build build/check --target farfell_cli farfell-view -- --quiet
scripts/studio --build
node --test-reporter=spec tests/studio/all.mjs "$@"
