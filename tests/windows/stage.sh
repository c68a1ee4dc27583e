#!/usr/bin/env bash
# usage: stage.sh [--quick]
# Builds Farfell for Windows and tests it under Wine: what goes into the zip, or with --quick a lighter
# build without the viewer, on fewer tests.
set -euo pipefail
cd "$(dirname "$0")/../.."

scripts/install-packages windows wine
if [[ ${1-} == --quick ]]; then
    preset=windows-quick
    scripts/windows-packages io
else
    preset=windows
    scripts/install-packages test
    scripts/install-modules tests/cli
    scripts/build
    scripts/windows-packages
fi
cmake --preset $preset --no-warn-unused-cli >/dev/null
cmake --build build/$preset -- --quiet
python3 -B tests/windows/run.py "$@" build/$preset
