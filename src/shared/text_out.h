/* Text that grows in memory. Start from {0}, and free `text` even after a failure. */
#ifndef FFL_SHARED_TEXT_OUT_H
#define FFL_SHARED_TEXT_OUT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct ffl_text_out {
    char *text; /* with a zero after it; NULL until something is added */
    size_t bytes, capacity;
    bool lacked_memory; /* and so the text is not whole */
} ffl_text_out;

#if defined(__clang__) || (defined(__GNUC__) && !defined(_WIN32))
__attribute__((format(printf, 2, 3)))
#endif
static inline void
ffl_text_add(ffl_text_out *out, const char *format, ...)
{
    while (!out->lacked_memory) {
        size_t room = out->capacity - out->bytes;
        va_list arguments;
        va_start(arguments, format);
        int length = vsnprintf(room ? out->text + out->bytes : NULL, room, format, arguments);
        va_end(arguments);
        if (length >= 0 && (size_t)length < room) {
            out->bytes += (size_t)length;
            return;
        }
        size_t capacity = 2 * (out->bytes + (size_t)length) + 1;
        char *text = length < 0 ? NULL : realloc(out->text, capacity);
        out->lacked_memory = !text;
        out->text = text ? text : out->text;
        out->capacity = text ? capacity : out->capacity;
    }
}

#endif
