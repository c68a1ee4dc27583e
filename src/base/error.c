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

void ffl_message_split(const char *message, ffl_message_parts *parts)
{
    if (!parts)
        return;
    message = message ? message : "";
    *parts = (ffl_message_parts){.fact_length = (uint32_t)strlen(message)};
    const char *mention = ffl_first_mention(message, parts->field);
    for (const char *at = message; mention && (at = strstr(at, "; ")) && at < mention; at++)
        parts->fact_length = (uint32_t)(at - message);
}

void ffl_message_rename(const char *message, const char *(*name)(void *user, const char *words),
                        void *user, char *text, size_t size)
{
    if (!text || !size)
        return;
    message = message ? message : "";
    size_t used = 0, length;
    for (const char *mention; name && used < size && (mention = ffl_find_mention(message, &length));) {
        char words[sizeof((ffl_error){0}.field)] = "";
        memcpy(words, mention + 1, length);
        const char *own = name(user, words), *end = mention + length + 2;
        used += (size_t)snprintf(text + used, size - used, "%.*s%s",
                                 (int)((own ? mention : end) - message), message, own ? own : "");
        message = end;
    }
    if (used < size)
        snprintf(text + used, size - used, "%s", message);
    ffl_make_printable(text);
}
