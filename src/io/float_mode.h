/* Numbers are read and written in the default floating-point mode, whatever the caller has set: strtod
 * and printf follow the rounding mode, so a recipe would otherwise give other ground. */
#ifndef FFL_IO_FLOAT_MODE_H
#define FFL_IO_FLOAT_MODE_H

#include <fenv.h>
#include <stdbool.h>

/* If the calling thread has another rounding or flushes to zero, saves its mode, sets the default and
 * returns true. */
bool ffl_io_enter_default_mode(fenv_t *saved);

/* The first line of a public function, which `same_call` calls again with its own arguments. */
#define IO_IN_DEFAULT_MODE(same_call)                                                                  \
    do {                                                                                               \
        fenv_t host_;                                                                                  \
        if (ffl_io_enter_default_mode(&host_)) {                                                       \
            ffl_status status_ = (same_call);                                                          \
            fesetenv(&host_);                                                                          \
            return status_;                                                                            \
        }                                                                                              \
    } while (0)

#endif
