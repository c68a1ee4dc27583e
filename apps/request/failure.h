/* The programs report their own failures as the library does. */
#ifndef FFL_REQUEST_FAILURE_H
#define FFL_REQUEST_FAILURE_H

#include "farfell/context.h"

#if defined(__clang__) || (defined(__GNUC__) && !defined(_WIN32))
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#else
#define PRINTF_LIKE(format_at)
#endif

enum { EXIT_BAD_INPUT = 1, EXIT_BAD_USAGE = 2 };

void cli_error(ffl_error *error, ffl_status status, const char *format, ...) PRINTF_LIKE(3);

/* Fills `error` and is `status`. FFL_ERROR_ARGUMENT is bad usage. */
#define CLI_FAIL(error, status, ...) (cli_error(error, status, __VA_ARGS__), (status))
#define CLI_MISUSE(error, ...) CLI_FAIL(error, FFL_ERROR_ARGUMENT, __VA_ARGS__)

#define CLI_TRY(call)                                                                                  \
    do {                                                                                               \
        ffl_status result_ = (call);                                                                   \
        if (result_ != FFL_OK)                                                                         \
            return result_;                                                                            \
    } while (0)

#endif
