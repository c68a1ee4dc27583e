/* YAML text as a tree of bounded size. An alias is the very value that it names, so aliases expand
 * nothing; merge keys ("<<") are resolved here, and count against the limit on values. */
#ifndef FFL_TEXT_YAML_TREE_H
#define FFL_TEXT_YAML_TREE_H

#include "text/report.h"

enum { TEXT_MAX_BYTES = FFL_MAX_RECIPE_BYTES, TEXT_MAX_DEPTH = 100 };

typedef enum text_kind { TEXT_SCALAR, TEXT_LIST, TEXT_MAPPING } text_kind;

/* In characters from the start of the text, as text/letters.h counts them. */
typedef struct text_span {
    size_t start, end;
} text_span;

/* A place where a value is used: where it is written out, or an alias. */
typedef struct text_item {
    struct text_value *value;
    text_span span;
} text_item;

typedef struct text_value {
    text_kind kind;
    int line;
    char *text;       /* of a scalar; "" for anything else */
    bool is_null;     /* a key with nothing after it */
    bool is_block;    /* a list or mapping that is laid out by indentation */
    char quote;       /* round a scalar, or 0 */
    text_span span;   /* from its anchor or tag, if any, to the end of its last item */
    text_item *items; /* a mapping's are key, value, key, value; keys are scalars */
    size_t count;
    size_t own_count;   /* the items that are written in it, which come before those merged in */
    text_span last_key; /* a mapping's last key as written, which may be "<<"; a list's last item */
    size_t last_end;    /* of the last item as written, or of the opening bracket */
    ffl_node built;     /* for the tree's user; starts as FFL_NO_NODE */
    struct text_value *older;
} text_value;

typedef struct text_tree {
    text_value *root;   /* NULL if the text holds no value */
    text_value *newest; /* of all values */
    text_item *aliases;
    size_t alias_count;
    int error_line;
} text_tree;

/* Free the tree whether or not this succeeds. */
ffl_status ffl_tree_parse(const char *text, size_t length, text_tree *tree, ffl_error *error);
void ffl_tree_free(text_tree *tree);

/* The item of a mapping's key, which its value's follows; or NULL. */
const text_item *ffl_tree_find_key(const text_value *mapping, const char *key);

/* The value of a mapping's key, or NULL. */
text_value *ffl_tree_find(const text_value *mapping, const char *key);

#endif
