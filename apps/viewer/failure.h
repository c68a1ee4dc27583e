/* The viewer reports its own failures as the library does. */
#ifndef VIEWER_FAILURE_H
#define VIEWER_FAILURE_H

#include <farfell/context.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#else
#define PRINTF_LIKE(format_at)
#endif

void describe_failure(ffl_error *error, const char *format, ...) PRINTF_LIKE(2);

/* Fills `error` and is false. A macro, so that analysers see the value. */
#define FAIL(error, ...) (describe_failure(error, __VA_ARGS__), false)

static inline ffl_status out_of_memory(ffl_error *error)
{
    describe_failure(error, "out of memory");
    error->status = FFL_ERROR_MEMORY;
    return FFL_ERROR_MEMORY;
}

#endif
