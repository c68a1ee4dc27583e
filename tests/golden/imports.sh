#!/usr/bin/env bash
# usage: imports.sh LIBRARY
# Fails if the core's static library needs anything from outside but what is named here. That keeps out
# the functions of libm that differ between platforms, files and printing, exit, and the locale.
set -euo pipefail

allowed=(
    '(sqrt|floor|ceil|trunc|fabs|copysign|nextafter)f?' '__(fpclassify|isnan|signbit)f?' 'fe[gs]etround'
    'malloc|free|getenv|(ll?)?abs' 'mem(cpy|move|set|cmp|chr)|bcmp|str(len|n?cmp|r?chr|c?spn|str)'
    '(__mingw_|__ms_)?v?snprintf' '__(mem(cpy|move|set)|v?snprintf)_chk'
    'pthread_(create|join|detach|self|equal|(mutex|cond)_[a-z]+)'
    'clock_gettime|sysconf|sched_getaffinity|__sched_cpucount'
    '(__imp_)?(.*(SRW|ConditionVariable).*|_beginthreadex|WaitForSingleObject|CloseHandle)'
    '(__imp_)?(Get(Current)?ThreadId|GetSystemInfo)'
    # What compilers add.
    '_GLOBAL_OFFSET_TABLE_|__stack_(pointer|chk_fail|chk_guard)|__indirect_function_table'
    '___?chkstk(_ms)?|_fltused|__aarch64_(cas|swp|ld[a-z]+)[0-9]_.*|__multi3|__(u?(div|mod)|u?divmod)di[34]'
)

names() {
    llvm-nm --extern-only --just-symbol-name --quiet "$@" | sed '/:$/d; /^$/d' | sort -u
}

imports=$(comm -23 <(names --undefined-only "$1") <(names --defined-only "$1"))
grep -qx malloc <<<"$imports" || { echo "Could not read the symbols of $1" >&2 && exit 1; }
if grep -vxE -f <(printf '%s\n' "${allowed[@]}") <<<"$imports"; then
    echo "The core may not use the names above; see $0" >&2
    exit 1
fi
