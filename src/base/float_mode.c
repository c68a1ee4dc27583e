#include "base/float_mode.h"

#if defined(__SSE2__) || defined(_M_X64) || defined(_M_IX86)
#include <xmmintrin.h>

ffl_float_mode ffl_float_swap(ffl_float_mode mode)
{
    enum { STICKY_FLAGS = 0x3F, ALL_TRAPS_MASKED = 0x1F80 };
    uint32_t state = _mm_getcsr(), old = (state & ~(uint32_t)STICKY_FLAGS) ^ ALL_TRAPS_MASKED;
    if (old != mode)
        _mm_setcsr((mode ^ ALL_TRAPS_MASKED) | (state & STICKY_FLAGS));
    return old;
}

#elif defined(__aarch64__) && (defined(__GNUC__) || defined(__clang__))

ffl_float_mode ffl_float_swap(ffl_float_mode mode)
{
    uint64_t old;
    __asm__ volatile("mrs %0, fpcr" : "=r"(old));
    if (old != mode)
        __asm__ volatile("msr fpcr, %0" : : "r"((uint64_t)mode) : "memory");
    return (ffl_float_mode)old;
}

#elif defined(__wasm__)

/* WebAssembly has one mode. */
ffl_float_mode ffl_float_swap(ffl_float_mode mode)
{
    (void)mode;
    return FFL_FLOAT_DEFAULT;
}

#else
#include <fenv.h>

/* Standard C can name only the rounding. */
ffl_float_mode ffl_float_swap(ffl_float_mode mode)
{
    ffl_float_mode old = (ffl_float_mode)(fegetround() ^ FE_TONEAREST);
    if (old != mode)
        fesetround((int)mode ^ FE_TONEAREST);
    return old;
}

#endif
