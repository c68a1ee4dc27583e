#include "failure.h"

#include <stdarg.h>
#include <stdio.h>

void describe_failure(ffl_error *error, const char *format, ...)
{
    *error = (ffl_error){.status = FFL_ERROR_ARGUMENT, .node = -1};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}
