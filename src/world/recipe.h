/* The inside of a recipe. */
#ifndef FFL_WORLD_RECIPE_H
#define FFL_WORLD_RECIPE_H

#include "world/types.h"

enum { FFL_MAX_NODES = 4096 };

typedef struct ffl_setting {
    double number;
    void *data; /* a list's numbers, or text with its terminator */
    size_t bytes;
    ffl_node source;
    bool is_set;
} ffl_setting;

/* After a node's own settings come the two that every node has, and one that every feature has. */
enum { FFL_VERSION_AFTER, FFL_NAME_AFTER, FFL_LOCATED_AFTER, FFL_COMMON_SETTINGS };

typedef struct ffl_recipe_node {
    const ffl_node_type *type;
    ffl_setting *settings;
    ffl_attachment *attachment;
    int32_t line;
} ffl_recipe_node;

struct ffl_recipe {
    ffl_context *context;
    const ffl_catalog *catalog;
    uint64_t seed;
    char *path; /* or NULL */
    ffl_recipe_node *nodes;
    size_t count, capacity;
    size_t feature_nodes; /* of those nodes */
    ffl_node *features;   /* the list, with room for all of them */
    size_t feature_count, feature_capacity;
};

/* ffl_recipe_create, for a recipe that may use the types of `catalog`. */
ffl_status ffl_recipe_create_from(const ffl_catalog *catalog, ffl_context *context, ffl_recipe **recipe,
                                  ffl_error *error);

/* Fails unless the recipe has this node. */
ffl_status ffl_recipe_check_node(const ffl_recipe *recipe, ffl_node node, ffl_error *error);

/* Marks a failure as this node's, and returns the status. */
ffl_status ffl_blame(ffl_error *error, ffl_node node, ffl_status status);

/* Both accept NULL. */
ffl_attachment *ffl_attachment_retain(ffl_attachment *attachment);
void ffl_attachment_release(ffl_context *context, ffl_attachment *attachment);

#endif
