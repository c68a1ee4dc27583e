/* A thread's floating-point mode: rounding, flush-to-zero, denormals-are-zero and traps. Engines, audio
 * libraries and anything linked with -ffast-math change it, and it changes results, those of strtod and
 * printf too. So the libraries work in the default mode and give each thread its own back. */
#ifndef FFL_SHARED_FLOAT_MODE_H
#define FFL_SHARED_FLOAT_MODE_H

#include <stdint.h>

/* How a mode differs from the default. */
typedef uint32_t ffl_float_mode;
enum { FFL_FLOAT_DEFAULT = 0 };

/* ffl_float_swap sets the calling thread's mode, and returns the one that it had. */
#if defined(_MSC_VER) && !defined(__clang__)
#define FFL_OUT_OF_LINE __declspec(noinline) static inline
#else
#define FFL_OUT_OF_LINE __attribute__((noinline, unused)) static
#endif

#if defined(__SSE2__) || defined(_M_X64) || defined(_M_IX86)
#include <xmmintrin.h>

/* The vector unit's register is the low half of a mode. The high half is the x87 unit's rounding, which
 * glibc reads and prints numbers by. */
FFL_OUT_OF_LINE ffl_float_mode ffl_float_swap(ffl_float_mode mode)
{
    enum { STICKY_FLAGS = 0x3F, ALL_TRAPS_MASKED = 0x1F80, X87_ROUNDING = 0xC00, HALF = 0xFFFF };
    uint32_t state = _mm_getcsr(), old = (state & HALF & ~(uint32_t)STICKY_FLAGS) ^ ALL_TRAPS_MASKED;
    if (old != (mode & HALF))
        _mm_setcsr(((mode & HALF) ^ ALL_TRAPS_MASKED) | (state & STICKY_FLAGS));
#if defined(__GNUC__) && !defined(__wasm__)
    uint16_t control;
    __asm__ volatile("fnstcw %0" : "=m"(control));
    uint16_t wanted = (uint16_t)((control & ~(uint32_t)X87_ROUNDING) | mode >> 16);
    if (wanted != control)
        __asm__ volatile("fldcw %0" : : "m"(wanted));
    old |= (uint32_t)(control & X87_ROUNDING) << 16;
#endif
    return old;
}

#elif defined(__aarch64__) && (defined(__GNUC__) || defined(__clang__))

FFL_OUT_OF_LINE ffl_float_mode ffl_float_swap(ffl_float_mode mode)
{
    uint64_t old;
    __asm__ volatile("mrs %0, fpcr" : "=r"(old));
    if (old != mode)
        __asm__ volatile("msr fpcr, %0" : : "r"((uint64_t)mode) : "memory");
    return (ffl_float_mode)old;
}

#elif defined(__wasm__)

/* WebAssembly has one mode. */
FFL_OUT_OF_LINE ffl_float_mode ffl_float_swap(ffl_float_mode mode)
{
    (void)mode;
    return FFL_FLOAT_DEFAULT;
}

#else
#include <fenv.h>

/* Standard C can name only the rounding. */
FFL_OUT_OF_LINE ffl_float_mode ffl_float_swap(ffl_float_mode mode)
{
    ffl_float_mode old = (ffl_float_mode)(fegetround() ^ FE_TONEAREST);
    if (old != mode)
        fesetround((int)mode ^ FE_TONEAREST);
    return old;
}

#endif

/* The first line of every public function that computes with or compares floats. `same_call` is that
 * function with its own arguments: if the mode is not the default, it is called again in the default.
 * So no way out of the function can skip the restoring, and a compiler, which takes the mode to be
 * constant, finds no arithmetic to move across the change. */
#define FFL_IN_DEFAULT_MODE(result_type, same_call)                                                    \
    do {                                                                                               \
        ffl_float_mode host_ = ffl_float_swap(FFL_FLOAT_DEFAULT);                                      \
        if (host_ != FFL_FLOAT_DEFAULT) {                                                              \
            result_type result_ = (same_call);                                                         \
            ffl_float_swap(host_);                                                                     \
            return result_;                                                                            \
        }                                                                                              \
    } while (0)

/* The same for a function with no result. */
#define FFL_VOID_IN_DEFAULT_MODE(same_call)                                                            \
    do {                                                                                               \
        ffl_float_mode host_ = ffl_float_swap(FFL_FLOAT_DEFAULT);                                      \
        if (host_ != FFL_FLOAT_DEFAULT) {                                                              \
            (same_call);                                                                               \
            ffl_float_swap(host_);                                                                     \
            return;                                                                                    \
        }                                                                                              \
    } while (0)

#endif
