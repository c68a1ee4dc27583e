/* Finding lines, indents and punctuation in the text that a layout edits. */
#ifndef FFL_TEXT_PLACES_H
#define FFL_TEXT_PLACES_H

#include "text/layout.h"

#include <string.h>

#define BLANKS " \t\r\n"

static inline const char *letters_at(const text_layout *layout, size_t at)
{
    return layout->splicer.letters.ascii + at;
}

static inline size_t skip(const text_layout *layout, size_t at, const char *letters)
{
    return at + strspn(letters_at(layout, at), letters);
}

static inline size_t skip_back(const text_layout *layout, size_t at)
{
    while (at > 0 && strchr(BLANKS, *letters_at(layout, at - 1)))
        at--;
    return at;
}

static inline size_t line_start(const text_layout *layout, size_t at)
{
    while (at > 0 && !strchr("\r\n", *letters_at(layout, at - 1)))
        at--;
    return at;
}

static inline size_t line_end(const text_layout *layout, size_t at)
{
    return at + strcspn(letters_at(layout, at), "\r\n");
}

/* A block scalar takes in the line ends after it, so those are left first. */
static inline size_t last_line_end(const text_layout *layout, size_t end)
{
    return line_end(layout, skip_back(layout, end));
}

static inline size_t indent_at(const text_layout *layout, size_t at)
{
    return strspn(letters_at(layout, line_start(layout, at)), " ");
}

/* A key that follows a list's dash is as far in as those below it. */
static inline size_t key_indent(const text_layout *layout, size_t at)
{
    return strspn(letters_at(layout, line_start(layout, at)), " -");
}

static inline size_t after_colon(const text_layout *layout, const text_item *key)
{
    size_t at = skip(layout, key->span.end, BLANKS);
    return at + (*letters_at(layout, at) == ':');
}

/* Of the "-" before an item of a block list. */
static inline size_t dash_before(const text_layout *layout, size_t at)
{
    while ((at = line_start(layout, at)) > 0 && *letters_at(layout, skip(layout, at, " ")) != '-')
        at--;
    return skip(layout, at, " ");
}

#endif
