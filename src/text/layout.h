/* Edits to YAML that keep to the style of the text round them. */
#ifndef FFL_TEXT_LAYOUT_H
#define FFL_TEXT_LAYOUT_H

#include "text/splice.h"

/* How to add to a collection in brackets. */
typedef struct text_flow_end {
    int indent; /* of items that each have a line; or -1 */
    bool needs_comma, ends_with_comma;
} text_flow_end;

typedef struct text_layout {
    text_splicer splicer;
    size_t step;            /* of indentation */
    char quote;             /* for new keys and words: '"' in a text that is written as JSON, or 0 */
    const char *folder;     /* of the text, or NULL */
    text_flow_end list_end; /* of the list that ffl_layout_insert is adding to */
} text_layout;

/* A key of a mapping, as written in it. Its value's item is key[1]. */
typedef struct text_entry {
    const text_value *owner;
    const text_item *key;
} text_entry;

typedef enum text_form {
    TEXT_FORM_NUMBER,       /* `number` */
    TEXT_FORM_TOKEN,        /* `text`, as it stands */
    TEXT_FORM_WORD,         /* `text`, quoted if need be */
    TEXT_FORM_PATHS,        /* `text`, as text/paths.h writes it */
    TEXT_FORM_KEYS,         /* a mapping on one line, with `count` of `keys` */
    TEXT_FORM_LIST,         /* `count` of `numbers`, in rows of `columns` unless that is 1 */
    TEXT_FORM_NODE,         /* a mapping with only the type `text` */
    TEXT_FORM_OPEN_MAPPING, /* one that is about to get keys */
} text_form;

/* A value to be written, and its key if that is to be written too. */
typedef struct text_new {
    text_form form;
    const char *key, *text;
    double number;
    const double *numbers;
    size_t count, columns;
    const struct text_new *keys;
} text_new;

static inline bool ffl_is_alias(const text_item *item)
{
    return item->span.start != item->value->span.start;
}

/* False without memory. Free the splicer either way. */
bool ffl_layout_begin(text_layout *layout, const ffl_text_out *text, const text_value *root);

/* A scalar that gives way to another keeps its anchor and quotes, and a list keeps what it can of its
 * layout; `old` are that list's numbers. */
void ffl_layout_set(text_layout *layout, text_entry entry, const text_new *value, const double *old);

/* The same for an item that is a scalar or an alias, and a value that is not a node. */
void ffl_layout_set_item(text_layout *layout, const text_item *item, const text_new *value);

/* `mapping` may be a null that is the value of `place`. */
void ffl_layout_add(text_layout *layout, const text_value *mapping, text_entry place,
                    const text_new *values, size_t count);

void ffl_layout_remove(text_layout *layout, text_entry entry);

/* Adds an item to the entry's list, which may be a null, before the one at `index`. Calls for one place
 * come together and in order. `is_more` is set for all of them but the first. */
void ffl_layout_insert(text_layout *layout, text_entry entry, size_t index, const text_new *value,
                       bool is_more);
void ffl_layout_remove_item(text_layout *layout, const text_value *list, size_t index);

/* Makes the entry's value the `input` of a new node. */
void ffl_layout_wrap(text_layout *layout, text_entry entry, const char *type, const char *input);

/* Puts the value of `inner` in the place of the mapping that holds it, the value of `outer`. */
void ffl_layout_unwrap(text_layout *layout, text_entry outer, text_entry inner);

#endif
