/* Choosing an instruction set at run time.
 *
 * A kernel file is built once for each set (see farfell_add_kernels in src/CMakeLists.txt), and
 * defines one table of functions: `const my_kernels FFL_KERNELS(ffl_my) = {...}`. Its header says
 * FFL_DECLARE_KERNELS(my_kernels, ffl_my), and callers use FFL_PICK_KERNELS(ffl_my, context). */
#ifndef FFL_BASE_SIMD_H
#define FFL_BASE_SIMD_H

#include "farfell/context.h"

typedef enum ffl_simd {
    FFL_SIMD_SCALAR,
    FFL_SIMD_128, /* SSE2, NEON or WebAssembly SIMD */
    FFL_SIMD_AVX2,
    FFL_SIMD_AVX512
} ffl_simd;

/* The best set that the build and the processor have, up to `cap`, which may be NULL or empty. */
ffl_status ffl_simd_choose(const char *cap, ffl_simd *simd, ffl_error *error);
const char *ffl_simd_name(ffl_simd simd);
ffl_simd ffl_context_simd_level(const ffl_context *context);

/* Every vector width divides this, so buffers padded to a multiple of it suit every kernel. */
enum { FFL_MAX_LANES = 16 };

static inline size_t ffl_pad_lanes(size_t count)
{
    return (count + FFL_MAX_LANES - 1) / FFL_MAX_LANES * FFL_MAX_LANES;
}

/* Microsoft's compiler builds kernel files as C++ (see wide_intrinsic.hpp), which has no compound
 * literals. So they and their headers write FFL_LITERAL(type){...} for (type){...}. */
#ifdef __cplusplus
#define FFL_LITERAL(type) type
#else
#define FFL_LITERAL(type) (type)
#endif

#define FFL_PASTE_(a, b) a##_##b
#define FFL_PASTE(a, b) FFL_PASTE_(a, b)
#define FFL_KERNELS(name) FFL_PASTE(name, FFL_KERNEL_SET)
#define FFL_DECLARE_KERNELS(type, name)                                                                \
    extern const type name##_scalar, name##_v128, name##_avx2, name##_avx512

#if defined(FFL_HAVE_AVX)
#define FFL_PICK_KERNELS(name, context)                                                                \
    (ffl_context_simd_level(context) == FFL_SIMD_AVX512 ? &name##_avx512                               \
     : ffl_context_simd_level(context) == FFL_SIMD_AVX2 ? &name##_avx2                                 \
     : ffl_context_simd_level(context) == FFL_SIMD_128  ? &name##_v128                                 \
                                                        : &name##_scalar)
#elif defined(FFL_HAVE_V128)
#define FFL_PICK_KERNELS(name, context)                                                                \
    (ffl_context_simd_level(context) == FFL_SIMD_128 ? &name##_v128 : &name##_scalar)
#else
#define FFL_PICK_KERNELS(name, context) ((void)(context), &name##_scalar)
#endif

#endif
