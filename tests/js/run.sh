#!/usr/bin/env bash
# usage: run.sh [--quick] [TEST...]
# Packs the npm package, installs it outside the checkout, and tests it there against the command.
# --quick checks the golden hashes only with SIMD.
set -euo pipefail
cd "$(dirname "$0")/../.."
once=()
[[ ${1-} == --quick ]] && once=(--once) && shift
top=$PWD here=$PWD/tests/js tests=("$@")
export FARFELL=$top/build/check/bin/farfell FARFELL_CACHE=off
((${#tests[@]})) || tests=(world.mjs stream.mjs example.mjs)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

scripts/install-packages build test browser
cmake --preset check --no-warn-unused-cli >/dev/null
cmake --build build/check --target farfell_cli -- --quiet
package=$(scripts/npm-package "$folder")
if (($# == 0)); then
    cmake --build build/js/wasm --target golden -- --quiet
    tests/golden/imports.sh build/js/wasm/farfell/src/libfarfell.a
    tests/golden/compare.sh tests/golden/hashes.txt node \
        tests/golden/cross/wasi.mjs build/js/wasm/golden "${once[@]}" wasm
fi

cd "$folder"
npm install --offline --silent --no-audit --no-fund "$package"
cp -r "$top"/bindings/js/node_modules/{three,playwright-core} node_modules
cp "$here"/*.mjs .
node --test --test-reporter=spec "${tests[@]}"
