/* The one way that the core reports a failure. */
#ifndef FFL_BASE_ERROR_H
#define FFL_BASE_ERROR_H

#include "shared/sized.h"

#if defined(__clang__) || (defined(__GNUC__) && !defined(_WIN32))
#define FFL_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#else
#define FFL_PRINTF(format_at)
#endif

/* Fills `error`, which may be NULL. */
void ffl_error_set(ffl_error *error, ffl_status status, const char *field, const char *format, ...)
    FFL_PRINTF(4);

/* Fills `error` and is `status`. A macro, so that analysers see which status comes back. */
#define FFL_FAIL(error, status, field, ...) (ffl_error_set(error, status, field, __VA_ARGS__), (status))
#define FFL_FAIL_MEMORY(error) FFL_FAIL(error, FFL_ERROR_MEMORY, "", "out of memory")

/* Returns from the calling function unless `call` succeeds. */
#define FFL_TRY(call)                                                                                  \
    do {                                                                                               \
        ffl_status tried_ = (call);                                                                    \
        if (tried_ != FFL_OK)                                                                          \
            return tried_;                                                                             \
    } while (0)

/* Returns from the calling function if `pointer`, an argument or a field of one, is NULL. */
void ffl_error_set_null(ffl_error *error, const char *expression);
#define FFL_NEED(pointer, error)                                                                       \
    do {                                                                                               \
        if (!(pointer))                                                                                \
            return ffl_error_set_null(error, #pointer), FFL_ERROR_ARGUMENT;                            \
    } while (0)

/* As ffl_sized_copy, with a message that names the `type`. */
ffl_status ffl_sized_read(void *ours, size_t our_size, const void *theirs, const char *type,
                          ffl_error *error);

#endif
