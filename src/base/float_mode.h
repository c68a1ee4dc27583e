/* The floating-point mode in which the host's own code runs. */
#ifndef FFL_BASE_FLOAT_MODE_H
#define FFL_BASE_FLOAT_MODE_H

#include "farfell/context.h"
#include "shared/float_mode.h"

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
