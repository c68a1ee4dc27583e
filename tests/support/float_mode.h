/* Sets a thread's floating-point mode as an engine does: in the processor's own register. */
#ifndef TESTS_FLOAT_MODE_H
#define TESTS_FLOAT_MODE_H

#include <stdint.h>

#if defined(__x86_64__)
#include <xmmintrin.h>

enum {
    MODE_FLUSH = 0x8040, /* flush-to-zero and denormals-are-zero */
    MODE_UP = 0x4000,
    MODE_DOWN = 0x2000,
    MODE_TRAPS = 0x0680 /* on invalid operations, division by zero and overflow */
};

static inline uint32_t get_float_mode(void)
{
    return (_mm_getcsr() & ~0x3Fu) ^ 0x1F80u;
}

static inline void set_float_mode(uint32_t mode)
{
    _mm_setcsr(mode ^ 0x1F80u);
}

#elif defined(__aarch64__)

/* Traps are optional in this architecture. */
enum { MODE_FLUSH = 1 << 24, MODE_UP = 1 << 22, MODE_DOWN = 1 << 23, MODE_TRAPS = 0 };

static inline uint32_t get_float_mode(void)
{
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return (uint32_t)mode;
}

static inline void set_float_mode(uint32_t mode)
{
    __asm__ volatile("msr fpcr, %0" : : "r"((uint64_t)mode) : "memory");
}

#else

enum { MODE_FLUSH = 0, MODE_UP = 0, MODE_DOWN = 0, MODE_TRAPS = 0 };

static inline uint32_t get_float_mode(void)
{
    return 0;
}

static inline void set_float_mode(uint32_t mode)
{
    (void)mode;
}

#endif

enum { MODE_TOWARD_ZERO = MODE_UP | MODE_DOWN };

#endif
