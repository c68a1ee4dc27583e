#include "base/simd.h"

#include "base/error.h"

#include <float.h>
#include <string.h>

#if FLT_EVAL_METHOD != 0
#error "Farfell needs float arithmetic done in float. On 32-bit x86, add -msse2 -mfpmath=sse."
#endif

#if defined(FFL_HAVE_AVX)
#include <cpuid.h>

static ffl_simd best_available(void)
{
    enum { SAVES_YMM = 0x06, SAVES_ZMM = 0xE6 };
    const unsigned avx512 = bit_AVX512F | bit_AVX512DQ | bit_AVX512BW | bit_AVX512VL;
    unsigned a, b, c, d, saved;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !(c & bit_OSXSAVE) || !(c & bit_AVX))
        return FFL_SIMD_128;
    __asm__("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if ((saved & SAVES_YMM) != SAVES_YMM || !__get_cpuid_count(7, 0, &a, &b, &c, &d) || !(b & bit_AVX2))
        return FFL_SIMD_128;
    return (saved & SAVES_ZMM) == SAVES_ZMM && (b & avx512) == avx512 ? FFL_SIMD_AVX512 : FFL_SIMD_AVX2;
}
#else
static ffl_simd best_available(void)
{
#ifdef FFL_HAVE_V128
    return FFL_SIMD_128;
#else
    return FFL_SIMD_SCALAR;
#endif
}
#endif

ffl_status ffl_simd_choose(const char *cap, ffl_simd *simd, ffl_error *error)
{
    static const struct {
        const char *name;
        ffl_simd simd;
    } CAPS[] = {{"scalar", FFL_SIMD_SCALAR}, {"sse2", FFL_SIMD_128},  {"neon", FFL_SIMD_128},
                {"wasm", FFL_SIMD_128},      {"avx2", FFL_SIMD_AVX2}, {"avx512", FFL_SIMD_AVX512}};
    *simd = best_available();
    if (!cap || !*cap)
        return FFL_OK;
    for (size_t i = 0; i < sizeof CAPS / sizeof *CAPS; i++)
        if (strcmp(cap, CAPS[i].name) == 0) {
            *simd = CAPS[i].simd < *simd ? CAPS[i].simd : *simd;
            return FFL_OK;
        }
    return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "simd",
                    "unknown instruction set '%.40s' in FARFELL_SIMD or the context's options; use "
                    "scalar, sse2, avx2, avx512, neon or wasm",
                    cap);
}

const char *ffl_simd_name(ffl_simd simd)
{
#if defined(__wasm__)
#define NAME_128 "wasm"
#elif defined(__aarch64__)
#define NAME_128 "neon"
#else
#define NAME_128 "sse2"
#endif
    static const char *const NAMES[] = {"scalar", NAME_128, "avx2", "avx512"};
    return NAMES[simd];
}
