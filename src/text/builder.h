/* Builds a recipe from YAML and settings, and remembers where each value came from. */
#ifndef FFL_TEXT_BUILDER_H
#define FFL_TEXT_BUILDER_H

#include "text/yaml_tree.h"

/* Where a node, or one of its parameters, was given. */
typedef struct text_origin {
    ffl_node node;
    const char *param;   /* from the node table, or "" for the node itself */
    const char *setting; /* its label; or NULL, for a line of the recipe */
    int line;
    char *name; /* of a node that the parameter waits for; or NULL */
} text_origin;

typedef struct text_name {
    char *name;
    ffl_node node;
} text_name;

typedef struct text_builder {
    ffl_recipe *recipe;
    const char *label;                       /* of the text, for messages; NULL if there is none */
    const char *setting;                     /* the label of the one being applied, or NULL */
    const char *feature_type, *feature_name; /* of the feature being read; the first is else NULL */
    text_tree tree;
    text_origin *origins;
    text_name *names;
    size_t origin_count, name_count;
    ffl_error *error; /* never NULL */
} text_builder;

/* Failures of all these say where they are. */
ffl_status ffl_build_text(text_builder *builder, const char *text, size_t length);

/* Applies "PATH=VALUE". `label` stands for it in messages, and may be NULL. */
ffl_status ffl_build_setting(text_builder *builder, const char *setting, const char *label);

ffl_status ffl_build_key(text_builder *builder, ffl_node node, const text_value *key,
                         text_value *value);

/* Whether it is "~" or "null", and not merely left blank. */
static inline bool ffl_says_none(const text_value *value)
{
    return !value->quote && (ffl_is_word(value->text, "~") || ffl_is_word(value->text, "null"));
}

/* Adds one to the end of the list. */
ffl_status ffl_build_feature(text_builder *builder, text_value *mapping);

/* Fills the error only, with no place. */
ffl_status ffl_fail_unknown_key(const ffl_type_info *type, const char *key, ffl_error *error);

/* ---- origins.c */

/* `name` is that of a node which the parameter waits for, or NULL. */
ffl_status ffl_build_remember(text_builder *builder, ffl_node node, const char *param,
                              const text_value *where, const char *name);

/* Connects the inputs that wait for a name. */
ffl_status ffl_build_links(text_builder *builder);

ffl_status ffl_build_add_name(text_builder *builder, ffl_node node, const char *name);
ffl_node ffl_build_named_node(const text_builder *builder, const char *name);

/* The last place where `param` was given, or else its node; or NULL. */
const text_origin *ffl_build_find_origin(const text_builder *builder, ffl_node node, const char *param);

/* If `status` is a failure, says in the error that it lies in `setting`, or else on `line`. */
ffl_status ffl_build_place(const text_builder *builder, const char *setting, int line,
                           ffl_status status);

/* The same for the error's own status. `origin` may be NULL. */
ffl_status ffl_build_blame(const text_builder *builder, const text_origin *origin);

/* Leaves the recipe. */
void ffl_builder_free(text_builder *builder);

#endif
