/* YAML text as a tree of bounded size. An alias is the very value that it names, so aliases expand
 * nothing; merge keys ("<<") are resolved here, and count against the limit on values. */
#ifndef FFL_IO_RECIPE_YAML_TREE_H
#define FFL_IO_RECIPE_YAML_TREE_H

#include "io/report.h"

enum { IO_YAML_MAX_BYTES = 4 << 20, IO_YAML_MAX_DEPTH = 100 };

typedef enum io_yaml_kind { IO_YAML_SCALAR, IO_YAML_LIST, IO_YAML_MAPPING } io_yaml_kind;

typedef struct io_yaml {
    io_yaml_kind kind;
    int line;
    char *text;             /* of a scalar; "" for anything else */
    bool is_null;           /* a key with nothing after it */
    struct io_yaml **items; /* a mapping's are key, value, key, value; keys are scalars */
    size_t count, capacity;
    ffl_node built; /* for the tree's user; starts as FFL_NO_NODE */
    struct io_yaml *older;
} io_yaml;

typedef struct io_yaml_tree {
    io_yaml *root; /* NULL if the text holds no value */
    io_yaml *newest;
    int error_line;
} io_yaml_tree;

/* Free the tree whether or not this succeeds. */
ffl_status ffl_io_yaml_parse(const char *text, size_t length, io_yaml_tree *tree, ffl_error *error);
void ffl_io_yaml_free(io_yaml_tree *tree);

/* The value of a mapping's key, or NULL. */
io_yaml *ffl_io_yaml_find(const io_yaml *mapping, const char *key);

#endif
