#include "io/recipe/lookalikes.h"

#include <stdio.h>
#include <string.h>

enum { BYTE_ORDER_MARK = 0xfeff };

static const struct lookalike {
    uint32_t first, last;
    const char *name, *remedy;
} LOOKALIKES[] = {
    {0x00a0, 0x00a0, "a non-breaking space", "type a plain space"},
    {0x202f, 0x202f, "a non-breaking space", "type a plain space"},
    {0x2000, 0x200a, "a typographic space", "type a plain space"},
    {0x3000, 0x3000, "a full-width space", "type a plain space"},
    {0x200b, 0x200f, "an invisible character", "retype the line"},
    {0x2060, 0x2060, "an invisible character", "retype the line"},
    {BYTE_ORDER_MARK, BYTE_ORDER_MARK, "an invisible character", "retype the line"},
    {0x2018, 0x201f, "a curly quote", "type a straight one"},
    {0x2010, 0x2015, "a typographic dash", "type a hyphen"},
    {0x2212, 0x2212, "a typographic minus", "type a hyphen"},
    {0xff01, 0xff5e, "a full-width character", "type the ASCII one"},
};

typedef struct reader {
    const uint8_t *at, *end;
    int high_byte; /* of a UTF-16 unit; -1 for UTF-8 */
} reader;

/* Characters past U+FFFF, and damaged ones, come as several that are of no interest. */
static uint32_t next_character(reader *text)
{
    const uint8_t *at = text->at;
    ptrdiff_t left = text->end - at;
    if (text->high_byte >= 0 && left >= 2) {
        text->at += 2;
        return (uint32_t)at[text->high_byte] << 8 | at[1 - text->high_byte];
    }
    int length = at[0] >> 5 == 6 ? 2 : at[0] >> 4 == 14 ? 3 : 1;
    for (int i = 1; i < length; i++)
        length = i < left && at[i] >> 6 == 2 ? length : 1;
    text->at += length;
    return length == 1   ? (at[0] < 0x80 ? at[0] : '?')
           : length == 2 ? (at[0] & 0x1fu) << 6 | (at[1] & 0x3fu)
                         : (at[0] & 0xfu) << 12 | (at[1] & 0x3fu) << 6 | (at[2] & 0x3fu);
}

static const struct lookalike *find_lookalike(uint32_t character)
{
    for (size_t i = 0; character >= 0x80 && i < IO_COUNT(LOOKALIKES); i++)
        if (character >= LOOKALIKES[i].first && character <= LOOKALIKES[i].last)
            return &LOOKALIKES[i];
    return NULL;
}

void ffl_io_mention_lookalike(const char *text, size_t length, ffl_error *error)
{
    reader from = {(const uint8_t *)text, (const uint8_t *)text + length, -1};
    if (length >= 2 && (memcmp(text, "\xfe\xff", 2) == 0 || memcmp(text, "\xff\xfe", 2) == 0))
        from.high_byte = *text == '\xff';
    bool in_comment = false;
    int line = 1;
    for (uint32_t previous = 0, character; from.at < from.end; previous = character) {
        character = next_character(&from);
        if (character == BYTE_ORDER_MARK && !previous)
            character = ' ';
        bool ends_line = character == '\r' || character == '\n';
        line += ends_line && !(previous == '\r' && character == '\n');
        in_comment = !ends_line && (in_comment || (character == '#' && previous <= ' '));
        const struct lookalike *found = find_lookalike(character);
        if (!found || in_comment)
            continue;
        char place[32] = "it";
        if (line > 1)
            snprintf(place, sizeof place, "line %d", line);
        size_t used = strlen(error->message);
        snprintf(error->message + used, sizeof error->message - used, " (%s has %s, U+%04X: %s)", place,
                 found->name, (unsigned)character, found->remedy);
        return;
    }
}
