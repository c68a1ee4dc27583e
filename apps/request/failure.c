#include "failure.h"

#include "shared/describe.h"

void cli_error(ffl_error *error, ffl_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ffl_describe(error, status, "", format, arguments);
    va_end(arguments);
}
