#!/usr/bin/env bash
# usage: tests/godot/run.sh [TEST...]
# Gets Godot, builds and packs the add-on for Linux, and tests those zips. A TEST is like AddOn.test_physics.
set -euo pipefail
cd "$(dirname "$0")/../.."

scripts/install-packages build test godot
cmake --preset check --no-warn-unused-cli -DFARFELL_GODOT=ON >/dev/null
cmake --build build/check --target farfell_godot farfell_cli
bindings/godot/package build/check/godot-zips build/check/lib/libfarfell_godot.so
python3 tests/godot/run.py build/check/bin/farfell build/check/godot-zips "$@"
