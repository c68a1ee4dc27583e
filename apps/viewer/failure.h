/* Failures of the viewer's own functions, which mostly return a bool. */
#ifndef VIEWER_FAILURE_H
#define VIEWER_FAILURE_H

#include "request/failure.h"

#define describe_failure(error, ...) cli_error(error, FFL_ERROR_ARGUMENT, __VA_ARGS__)

/* Fills `error` and is false. A macro, so that analysers see the value. */
#define FAIL(error, ...) (describe_failure(error, __VA_ARGS__), false)

static inline ffl_status out_of_memory(ffl_error *error)
{
    return CLI_FAIL(error, FFL_ERROR_MEMORY, "out of memory");
}

#endif
