#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* The bytes of the printable character that starts here, or 0 (RFC 3629, section 4). */
static int printable_length(const unsigned char *c)
{
    if (*c < 0x80)
        return *c >= ' ' && *c != 0x7F;
    int length = *c < 0xC2 || *c > 0xF4 ? 0 : *c < 0xE0 ? 2 : *c < 0xF0 ? 3 : 4;
    int low = *c == 0xE0 ? 0xA0 : *c == 0xF0 ? 0x90 : 0x80;
    int high = *c == 0xED ? 0x9F : *c == 0xF4 ? 0x8F : 0xBF;
    for (int i = 1; i < length; i++, low = 0x80, high = 0xBF)
        if (c[i] < low || c[i] > high)
            return 0;
    return length;
}

/* Messages quote the caller's text, which may hold anything, and may cut it within a character. */
static void make_printable(char *text)
{
    while (*text) {
        int length = printable_length((const unsigned char *)text);
        if (!length)
            *text++ = '?';
        text += length;
    }
}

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
    make_printable(error->field);
    make_printable(error->message);
}

void ffl_error_set_null(ffl_error *error, const char *expression)
{
    const char *arrow = strrchr(expression, '>'), *name = arrow ? arrow + 1 : expression;
    ffl_error_set(error, FFL_ERROR_ARGUMENT, name, "%s is NULL", name);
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
