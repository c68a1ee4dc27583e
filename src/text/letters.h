/* libyaml counts places in characters. This finds them among the bytes, in any of its encodings. */
#ifndef FFL_TEXT_LETTERS_H
#define FFL_TEXT_LETTERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { TEXT_NOT_ASCII = '?' };

typedef struct text_letters {
    const char *bytes;
    size_t unit, low_byte; /* bytes in a code unit, and which of them holds an ASCII letter */
    size_t count;
    char *ascii;       /* one for each character after any byte order mark, and then a zero */
    uint32_t *offsets; /* of each in `bytes`, and then of their end */
} text_letters;

/* False without memory. Free them either way. `length` is at most TEXT_MAX_BYTES. */
bool ffl_letters_find(text_letters *letters, const char *bytes, size_t length);
void ffl_letters_free(text_letters *letters);

/* The character's code units, packed with the first highest. */
uint32_t ffl_letters_units(const text_letters *letters, size_t index);

#endif
