/* The one way that an ffl_error is filled. */
#ifndef FFL_SHARED_DESCRIBE_H
#define FFL_SHARED_DESCRIBE_H

#include "farfell/context.h"
#include "shared/printable.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* The next mention of a parameter, or NULL. `length` gets the bytes between its backquotes. */
static inline const char *ffl_find_mention(const char *text, size_t *length)
{
    for (text = strchr(text, '`'); text; text = strchr(text + 1, '`')) {
        *length = strspn(text + 1, "abcdefghijklmnopqrstuvwxyz0123456789_,");
        if (*length && *length < sizeof((ffl_error){0}.field) && text[*length + 1] == '`')
            return text;
    }
    return NULL;
}

/* Copies the first parameter that `text` mentions to an ffl_error's `field`, and returns the mention.
 */
static inline const char *ffl_first_mention(const char *text, char *field)
{
    size_t length;
    const char *mention = ffl_find_mention(text, &length);
    length = mention ? strcspn(mention + 1, "`,") : 0;
    memcpy(field, mention ? mention + 1 : "", length);
    field[length] = '\0';
    return mention;
}

/* `error` may be NULL, and the arguments may quote its old message. An empty `field` is taken from the
 * message. */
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
    if (!*field)
        ffl_first_mention(made.message, made.field);
    ffl_make_printable(made.field);
    ffl_make_printable(made.message);
    *error = made;
}

#endif
