#!/usr/bin/env bash
# usage: run.sh neon|wasm|no-threads BUILD_FOLDER
# Builds the core for another platform, and holds it to the golden hashes.
set -euo pipefail
here=$(dirname "$0")
program=$2/golden

case $1 in
neon)
    options=(-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64
             -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_C_FLAGS=-O2 -DCMAKE_EXE_LINKER_FLAGS=-static)
    command=(qemu-aarch64 "$program" neon)
    ;;
wasm)
    options=(-DCMAKE_SYSTEM_NAME=Generic -DCMAKE_SYSTEM_PROCESSOR=wasm32 -DCMAKE_C_COMPILER=clang
             -DCMAKE_C_COMPILER_TARGET=wasm32-wasi "-DCMAKE_C_FLAGS=-O2 -msimd128" -DFARFELL_THREADS=OFF
             "-DCMAKE_EXE_LINKER_FLAGS=-Wl,--stack-first,-z,stack-size=262144")
    command=(node --no-warnings --experimental-wasi-unstable-preview1 "$here/wasi.mjs" "$program" wasm)
    ;;
no-threads)
    # No vector kernels either, as on a processor or compiler that Farfell has none for.
    options=(-DCMAKE_C_FLAGS=-O2 -DFARFELL_THREADS=OFF -DFARFELL_HAS_V128=OFF -DFARFELL_HAS_AVX=OFF)
    command=("$program" scalar)
    ;;
esac

cmake -GNinja -S "$here" -B "$2" -DFARFELL_WERROR=ON "${options[@]}" >/dev/null
cmake --build "$2"
"$here/../compare.sh" "${command[@]}"
