#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void ffl_error_set(ffl_error *error, ffl_status status, const char *field, const char *format, ...)
{
    if (!error)
        return;
    error->status = status;
    error->node = -1;
    snprintf(error->field, sizeof error->field, "%s", field);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void ffl_sized_init(void *theirs, size_t their_size, const void *defaults, size_t our_size)
{
    uint32_t size = (uint32_t)their_size;
    if (!theirs || their_size < sizeof size)
        return;
    memset(theirs, 0, their_size);
    memcpy(theirs, defaults, their_size < our_size ? their_size : our_size);
    memcpy(theirs, &size, sizeof size);
}

ffl_status ffl_sized_read(void *ours, size_t our_size, const void *theirs, const char *type,
                          ffl_error *error)
{
    enum { SMALLEST = 8, LARGEST = 4096 };
    uint32_t size;
    memcpy(&size, theirs, sizeof size);
    if (size < SMALLEST || size > LARGEST || size % 4)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "size", "the %s was not filled by %s_init", type,
                        type);
    /* Init clears fields that this library does not know, so one that is set was set on purpose. */
    for (size_t i = our_size; i < size; i++)
        if (((const unsigned char *)theirs)[i])
            return FFL_FAIL(error, FFL_ERROR_VERSION, "size",
                            "the %s uses a field from a Farfell newer than " FFL_VERSION, type);
    memcpy(ours, theirs, size < our_size ? size : our_size);
    return FFL_OK;
}
