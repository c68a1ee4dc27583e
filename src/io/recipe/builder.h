/* Builds a recipe from YAML and settings, and remembers where each value came from. */
#ifndef FFL_IO_RECIPE_BUILDER_H
#define FFL_IO_RECIPE_BUILDER_H

#include "io/json.h"
#include "io/recipe/yaml_tree.h"

/* Where a node, or one of its parameters, was given. */
typedef struct io_origin {
    ffl_node node;
    const char *param;   /* from the node table, or "" for the node itself */
    const char *setting; /* or NULL, for a line of the recipe */
    int line;
    char *name; /* of a node that the parameter waits for; or NULL */
} io_origin;

typedef struct io_builder {
    ffl_recipe *recipe;
    const char *label;   /* of the text, for messages */
    const char *setting; /* the one being applied, or NULL */
    io_origin *origins;
    size_t origin_count, origin_capacity;
    json_t *names;    /* of nodes, with their numbers; NULL until there is one */
    ffl_error *error; /* never NULL */
} io_builder;

ffl_status ffl_io_build_text(io_builder *builder, const char *text, size_t length);

/* Applies "PATH=VALUE". `label` stands for it in messages, and may be NULL. */
ffl_status ffl_io_build_setting(io_builder *builder, const char *setting, const char *label);

/* Says in the error, which names a node and a field, where they were given. Returns its status. */
ffl_status ffl_io_build_blame(const io_builder *builder);

/* Leaves the recipe. */
void ffl_io_builder_free(io_builder *builder);

/* ---- Shared by builder.c and setting.c. Failures say where they are. */

ffl_status ffl_io_build_key(io_builder *builder, ffl_node node, const io_yaml *key, io_yaml *value);

/* Connects the inputs that wait for a name. */
ffl_status ffl_io_build_links(io_builder *builder);

ffl_node ffl_io_named_node(const io_builder *builder, const char *name);

/* Fills the error only, with no place. */
ffl_status ffl_io_fail_unknown_key(const ffl_type_info *type, const char *key, ffl_error *error);

#endif
