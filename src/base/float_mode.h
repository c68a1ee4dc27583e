/* A thread's floating-point mode: rounding, flush-to-zero, denormals-are-zero and traps. Engines, audio
 * libraries and anything linked with -ffast-math change it, and it changes results, so the core works
 * in the default mode and gives each thread its own back. */
#ifndef FFL_BASE_FLOAT_MODE_H
#define FFL_BASE_FLOAT_MODE_H

#include "farfell/context.h"

/* How a mode differs from the default. */
typedef uint32_t ffl_float_mode;
enum { FFL_FLOAT_DEFAULT = 0 };

/* Sets the calling thread's mode, and returns the one that it had. */
ffl_float_mode ffl_float_swap(ffl_float_mode mode);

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

/* The mode of the thread that made the context. */
ffl_float_mode ffl_host_float_mode(const ffl_context *context);

/* Runs a statement that calls the host's code, and undoes any change that it makes to the mode. Code
 * whose answers shape the ground gets FFL_FLOAT_DEFAULT, and other code ffl_host_float_mode. */
#define FFL_CALL_HOST(mode, statement)                                                                 \
    do {                                                                                               \
        ffl_float_mode ours_ = ffl_float_swap(mode);                                                   \
        statement;                                                                                     \
        ffl_float_swap(ours_);                                                                         \
    } while (0)

#endif
