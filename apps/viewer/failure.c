#include "failure.h"

#include "shared/describe.h"

void describe_failure(ffl_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ffl_describe(error, FFL_ERROR_ARGUMENT, "", format, arguments);
    va_end(arguments);
}
