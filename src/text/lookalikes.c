#include "text/lookalikes.h"

#include "text/letters.h"
#include "text/yaml_tree.h"

#include <stdio.h>
#include <string.h>

static const struct lookalike {
    uint32_t first, first_in_utf8, count;
    const char *name, *remedy;
} LOOKALIKES[] = {
    {0x00a0, 0xc2a0, 1, "a non-breaking space", "type a plain space"},
    {0x202f, 0xe280af, 1, "a non-breaking space", "type a plain space"},
    {0x2000, 0xe28080, 11, "a typographic space", "type a plain space"},
    {0x3000, 0xe38080, 1, "a full-width space", "type a plain space"},
    {0x200b, 0xe2808b, 5, "an invisible character", "retype the line"},
    {0x2060, 0xe281a0, 1, "an invisible character", "retype the line"},
    {0xfeff, 0xefbbbf, 1, "an invisible character", "retype the line"},
    {0x2018, 0xe28098, 8, "a curly quote", "type a straight one"},
    {0x2010, 0xe28090, 6, "a typographic dash", "type a hyphen"},
    {0x2212, 0xe28892, 1, "a typographic minus", "type a hyphen"},
    {0xff01, 0xefbc81, 63, "a full-width character", "type the ASCII one"},
    {0xff40, 0xefbd80, 31, "a full-width character", "type the ASCII one"},
};

static bool mention(const text_letters *letters, size_t index, int line, ffl_error *error)
{
    uint32_t units = ffl_letters_units(letters, index);
    for (size_t i = 0; i < sizeof LOOKALIKES / sizeof *LOOKALIKES; i++) {
        const struct lookalike *kind = &LOOKALIKES[i];
        uint32_t first = letters->unit == 1 ? kind->first_in_utf8 : kind->first;
        if (units < first || units - first >= kind->count)
            continue;
        char place[32] = "it";
        if (line > 1)
            snprintf(place, sizeof place, "line %d", line);
        size_t used = strlen(error->message);
        snprintf(error->message + used, sizeof error->message - used, " (%s has %s, U+%04X: %s)", place,
                 kind->name, (unsigned)(kind->first + units - first), kind->remedy);
        return true;
    }
    return false;
}

void ffl_text_mention_lookalike(const char *text, size_t length, ffl_error *error)
{
    text_letters letters = {0};
    bool in_comment = false,
         looks = length <= TEXT_MAX_BYTES && ffl_letters_find(&letters, text, length);
    int line = 1;
    for (size_t i = 0; looks && i < letters.count; i++) {
        char letter = letters.ascii[i], previous = i ? letters.ascii[i - 1] : ' ';
        bool ends_line = letter == '\r' || letter == '\n';
        line += ends_line && !(previous == '\r' && letter == '\n');
        in_comment = !ends_line && (in_comment || (letter == '#' && previous <= ' '));
        looks = in_comment || letter != TEXT_NOT_ASCII || !mention(&letters, i, line, error);
    }
    ffl_letters_free(&letters);
}
