#include "base/error.h"

#include "shared/describe.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void ffl_error_set(ffl_error *error, ffl_status status, const char *field, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ffl_describe(error, status, field, format, arguments);
    va_end(arguments);
}

void ffl_error_set_null(ffl_error *error, const char *expression)
{
    const char *arrow = strrchr(expression, '>'), *name = arrow ? arrow + 1 : expression;
    ffl_error_set(error, FFL_ERROR_ARGUMENT, name, "%s is NULL", name);
}

ffl_status ffl_sized_read(void *ours, size_t our_size, const void *theirs, const char *type,
                          ffl_error *error)
{
    ffl_status status = ffl_sized_copy(ours, our_size, theirs);
    if (status == FFL_ERROR_ARGUMENT)
        return FFL_FAIL(error, status, "size", "the %s was not filled by %s_init", type, type);
    if (status != FFL_OK)
        return FFL_FAIL(error, status, "size",
                        "the %s uses a field from a Farfell newer than " FFL_VERSION, type);
    return FFL_OK;
}
