#!/usr/bin/env bash
# usage: run.sh PLATFORM BUILD_FOLDER
# Builds the core for one of the platforms in docs/platforms.md, and holds it to the golden hashes and
# to its list of imports. PLATFORM is words joined by '-', each of which adds to the one before.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$2"
build=$(cd "$2" && pwd)

trap 'echo "$1: $( (($?)) && echo FAILED || echo same bits)"' EXIT

compiler=gcc flags=-O2 options=() runner=() program=$build/golden simd=() once=()
library=$build/farfell/src/libfarfell.a target=golden

for word in ${1//-/ }; do
    case $word in
    gcc | clang) compiler=$word ;;
    O[0-3]) flags+=" -$word" ;;
    once) once=(--once) ;;
    aarch64)
        compiler=aarch64-linux-gnu-gcc runner=(qemu-aarch64) simd=(neon)
        options+=(-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64
                  -DCMAKE_C_COMPILER_TARGET=aarch64-linux-gnu -DCMAKE_EXE_LINKER_FLAGS=-static)
        ;;
    windows)
        compiler=x86_64-w64-mingw32-gcc runner=("$here/wine.sh" "$build/../wine") program+=.exe
        options+=(-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=AMD64
                  -DCMAKE_C_COMPILER_TARGET=x86_64-w64-mingw32
                  # Clang 14 does not find Debian's libgcc by itself.
                  -DCMAKE_EXE_LINKER_FLAGS="-L$(dirname "$("$compiler" -print-libgcc-file-name)")")
        ;;
    dll) options+=(-DFARFELL_SHARED=ON) ;;
    wasm)
        compiler=clang simd=(scalar)
        runner=(node "$here/wasi.mjs")
        options+=(-DCMAKE_SYSTEM_NAME=Generic -DCMAKE_SYSTEM_PROCESSOR=wasm32 -DFARFELL_THREADS=OFF
                  -DCMAKE_C_COMPILER_TARGET=wasm32-wasi
                  "-DCMAKE_EXE_LINKER_FLAGS=-Wl,--stack-first,-z,stack-size=262144")
        ;;
    simd) flags+=" -msimd128" simd=(wasm) ;;
    plain) # ISO C alone: no GNU paths, so no vector kernels, and no threads
        compiler=clang flags+=" -fgnuc-version=0 -pedantic-errors -Wgnu" simd=(scalar)
        flags+=" -Wno-literal-range" # without GNU C, glibc spells INFINITY as 1e10000f
        options+=(-DFARFELL_THREADS=OFF)
        ;;
    msvc) # clang-cl, on MinGW's C library
        compiler=$(dirname "$(realpath "$(command -v clang)")")/clang-cl
        flags="/O2 /arch:AVX2 /GS- /Zl -imsvc /usr/x86_64-w64-mingw32/include"
        flags+=" /FI$here/mingw_for_clang_cl.h" target=farfell
        runner=("$here/wine.sh" "$build/../wine") program+=.exe library=$build/farfell/src/farfell.lib
        options+=(-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY
                  -DCMAKE_BUILD_TYPE=None -DCMAKE_MSVC_RUNTIME_LIBRARY=)
        unset CMAKE_C_COMPILER_LAUNCHER # ccache 4.7 loses clang-cl's output
        ;;
    intrinsics) options+=(-DFARFELL_INTRINSICS=ON) ;; # the kernels that Microsoft's compiler gets
    fastmath) # as a game's build may set for everything in it; linking so also sets flush-to-zero
        flags+=" -O3 -ffast-math -ffp-contract=fast -funsigned-char -Wno-overriding-t-option"
        ((${#runner[@]})) || flags+=" -march=native"
        ;;
    lto) flags+=" -flto" options+=(-DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld) ;;
    *) echo "Unknown word '$word' in the platform $1" >&2 && exit 2 ;;
    esac
done

cmake -GNinja -S "$here" -B "$build" --no-warn-unused-cli -DFARFELL_WERROR=ON \
    -DCMAKE_C_COMPILER="$compiler" -DCMAKE_C_FLAGS="$flags" "${options[@]}" >/dev/null
cmake --build "$build" --target "$target" -- --quiet >"$build/log" || { cat "$build/log" && exit 1; }
if [[ $target != golden ]]; then
    x86_64-w64-mingw32-gcc -O2 -I"$here" -I"$here/../.." -I"$here/../../../include" "$here"/../{main,scenes}.c \
        "$here/../../support/support.c" "$library" -Wl,-u,___chkstk_ms,--defsym,__chkstk=___chkstk_ms -o "$program"
else # clang-cl keeps every inline function of MinGW's math.h, and so imports what they call
    "$here/../imports.sh" "$library"
fi
"$here/../compare.sh" "$here/../hashes.txt" "${runner[@]}" "$program" "${once[@]}" "${simd[@]}"
