#include "base/simd.h"

#include "base/error.h"

#include <float.h>
#include <string.h>

#if FLT_EVAL_METHOD != 0
#error "Farfell needs float arithmetic done in float. On 32-bit x86, add -msse2 -mfpmath=sse."
#endif

#if defined(FFL_HAVE_AVX)
#ifdef _MSC_VER
#include <intrin.h>
#else
#include <cpuid.h>
#endif

typedef struct cpuid_answer {
    unsigned a, b, c, d;
} cpuid_answer;

static cpuid_answer ask_cpuid(int leaf)
{
    cpuid_answer r;
#ifdef _MSC_VER
    int words[4];
    __cpuidex(words, leaf, 0);
    memcpy(&r, words, sizeof r);
#else
    __cpuid_count(leaf, 0, r.a, r.b, r.c, r.d);
#endif
    return r;
}

/* The registers that the system saves when it changes thread. */
static unsigned saved_registers(void)
{
#ifdef _MSC_VER
    return (unsigned)_xgetbv(0);
#else
    unsigned low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
#endif
}

static ffl_simd best_available(void)
{
    enum { SAVES_YMM = 0x06, SAVES_ZMM = 0xE6, OSXSAVE_AND_AVX = 1 << 27 | 1 << 28, AVX2 = 1 << 5 };
    const unsigned avx512 = 1u << 16 | 1u << 17 | 1u << 30 | 1u << 31; /* F, DQ, BW and VL */
    if (ask_cpuid(0).a < 7 || (ask_cpuid(1).c & OSXSAVE_AND_AVX) != OSXSAVE_AND_AVX)
        return FFL_SIMD_128;
    unsigned saved = saved_registers(), has = ask_cpuid(7).b;
    if ((saved & SAVES_YMM) != SAVES_YMM || !(has & AVX2))
        return FFL_SIMD_128;
    return (saved & SAVES_ZMM) == SAVES_ZMM && (has & avx512) == avx512 ? FFL_SIMD_AVX512
                                                                        : FFL_SIMD_AVX2;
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
