#!/usr/bin/env bash
# usage: run.sh FARFELL [TEST...]
# Packs the npm package, installs it outside the checkout, and tests it there against that command.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd) top=$here/../..
FARFELL=$(realpath "$1") FARFELL_CACHE=off FARFELL_TOP=$top
export FARFELL FARFELL_CACHE FARFELL_TOP
tests=("${@:2}")
((${#tests[@]})) || tests=(world.mjs stream.mjs example.mjs)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

package=$("$top/scripts/npm-package" "$folder")
cd "$folder"
npm install --offline --silent --no-audit --no-fund "$package"
cp -r "$top"/bindings/js/node_modules/{three,playwright-core} node_modules
cp "$here"/*.mjs .
node --test --test-reporter=spec "${tests[@]}"
