/* The one way that an ffl_error is filled. */
#ifndef FFL_SHARED_DESCRIBE_H
#define FFL_SHARED_DESCRIBE_H

#include "farfell/context.h"
#include "shared/printable.h"

#include <stdarg.h>
#include <stdio.h>

/* `error` may be NULL, and the arguments may quote its old message. */
#if defined(__clang__) || (defined(__GNUC__) && !defined(_WIN32))
__attribute__((format(printf, 4, 0)))
#endif
static inline void
ffl_describe(ffl_error *error, ffl_status status, const char *field, const char *format,
             va_list arguments)
{
    if (!error)
        return;
    ffl_error made = {.status = (int32_t)status, .node = -1};
    snprintf(made.field, sizeof made.field, "%s", field);
    vsnprintf(made.message, sizeof made.message, format, arguments);
    ffl_make_printable(made.field);
    ffl_make_printable(made.message);
    *error = made;
}

#endif
