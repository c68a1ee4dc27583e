/* Recipes: an editable graph of nodes with named parameters, and a seed.
 * docs/nodes.md lists every node type. While a recipe is being edited, no other thread may use it. */
#ifndef FARFELL_RECIPE_H
#define FARFELL_RECIPE_H

#include "farfell/context.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- The node table. Its structs last as long as the library. */

typedef enum ffl_param_kind {
    FFL_PARAM_NUMBER,
    FFL_PARAM_INTEGER,
    FFL_PARAM_CHOICE, /* one of `choices` */
    FFL_PARAM_TEXT,
    FFL_PARAM_LIST,   /* rows of `columns` numbers; empty until set */
    FFL_PARAM_INPUT,  /* a value for each sample: a node, or one number for all */
    FFL_PARAM_SECTION /* a node of the type with the parameter's name; its defaults apply until set */
} ffl_param_kind;

/* Owned by the library; may grow. */
typedef struct ffl_param_info {
    const char *name;
    const char *unit;           /* such as "m", or "" */
    const char *help;           /* one line */
    const char *const *choices; /* ends with NULL; NULL unless this is a choice */
    double initial;             /* the default number, or the index of the default choice */
    double low, high;           /* the range of a number, or of each number in a list */
    int32_t kind;               /* an ffl_param_kind */
    int32_t columns;            /* numbers in a row of a list */
    int32_t max_rows;           /* most rows in a list */
    int32_t required;           /* 1 for an input or list with no default */
    int32_t optional;           /* 1 for a section or number that has no effect until it is set */
    int32_t reserved;
} ffl_param_info;

/* Owned by the library; may grow. */
typedef struct ffl_type_info {
    const char *name;
    const char *help;
    int32_t version; /* the newest that this library knows */
    int32_t section; /* 1 if it is a feature or holds settings, and gives no value for a sample */
} ffl_type_info;

/* Each counts from 0 and returns NULL past the end. */
FFL_API const ffl_type_info *ffl_type_at(size_t index);
FFL_API const ffl_param_info *ffl_param_at(const ffl_type_info *type, size_t index);

/* ---- Building */

typedef struct ffl_recipe ffl_recipe;

/* A node's number within its recipe. Every recipe has the root, of type "world": connect the ground
 * to its input "height". Nodes that the root does not reach are ignored. */
typedef int32_t ffl_node;
enum { FFL_NO_NODE = -1, FFL_ROOT = 0 };

/* An empty recipe, with seed 0. */
FFL_API ffl_status ffl_recipe_create(ffl_context *context, ffl_recipe **recipe, ffl_error *error);
/* The same, for a recipe that cannot have the section "railway". A program that uses the static
 * library, makes its recipes this way, and calls neither ffl_type_at nor anything in line.h, is linked
 * without the route planner. */
FFL_API ffl_status ffl_recipe_create_lean(ffl_context *context, ffl_recipe **recipe, ffl_error *error);
/* Nodes keep their numbers. Rasters and samplers are shared, not copied. */
FFL_API ffl_status ffl_recipe_copy(const ffl_recipe *recipe, ffl_recipe **copy, ffl_error *error);
FFL_API void ffl_recipe_destroy(ffl_recipe *recipe);

FFL_API void ffl_recipe_set_seed(ffl_recipe *recipe, uint64_t seed);

/* Records the file that the recipe was read from. It has no effect on the ground. */
FFL_API ffl_status ffl_recipe_set_path(ffl_recipe *recipe, const char *path, ffl_error *error);

/* Adds a node of a `type` such as "noise", with default parameters. A failed edit, here and below,
 * changes nothing. */
FFL_API ffl_status ffl_recipe_add(ffl_recipe *recipe, const char *type, ffl_node *node,
                                  ffl_error *error);

/* Sets a number, an integer, or an input to one number. Every node also has the integer "version":
 * 1 unless set, so that a recipe keeps its ground when a node type gains a new one. */
FFL_API ffl_status ffl_recipe_set_number(ffl_recipe *recipe, ffl_node node, const char *name,
                                         double value, ffl_error *error);

/* Parts several paths in the one text "file". */
#define FFL_PATH_SEPARATOR "\x1f"

/* Sets a choice or text. Every node also has the text "name", a label with no effect on the ground. */
FFL_API ffl_status ffl_recipe_set_text(ffl_recipe *recipe, ffl_node node, const char *name,
                                       const char *text, ffl_error *error);

/* Copies `count` numbers, row after row. */
FFL_API ffl_status ffl_recipe_set_list(ffl_recipe *recipe, ffl_node node, const char *name,
                                       const double *values, size_t count, ffl_error *error);

/* Feeds `source` to an input or section. One node may feed many. FFL_NO_NODE takes a section out. */
FFL_API ffl_status ffl_recipe_connect(ffl_recipe *recipe, ffl_node node, const char *name,
                                      ffl_node source, ffl_error *error);

/* Gives any parameter its default again. */
FFL_API ffl_status ffl_recipe_unset(ffl_recipe *recipe, ffl_node node, const char *name,
                                    ffl_error *error);

/* ---- Your own data as nodes */

struct ffl_window;

/* The samples of a "heightmap" node. Sample (i, j) lies at ((column + i) * spacing_x, (row + j) *
 * spacing_z). A NaN is a void: it is filled smoothly, and FFL_LAYER_NODATA marks it. */
typedef struct ffl_raster {
    uint32_t size;
    int32_t width, height;
    uint32_t reserved;
    int64_t column, row;         /* default 0 */
    double spacing_x, spacing_z; /* default 1 */
    double low, high;            /* what `read` gives is held to this range. Default -10000 to 10000 */

    const float *heights; /* width * height metres, north row first */
    /* For a raster too large for memory, in place of `heights`: writes a part of it, packed, whose
     * column and row count from the raster's first sample. Called from many threads at once. What it
     * gives is kept in the context's cache. */
    ffl_status (*read)(void *user, const struct ffl_window *part, float *heights, ffl_error *error);
    /* NULL: `heights` is copied. Otherwise it is borrowed until release(user) is called, which happens
     * once, after the last recipe or world lets go; not if attaching fails. */
    void (*release)(void *user);
    void *user;
    /* May be NULL. With `read`: true only if every sample of the part is a void, which is then not
     * read. It makes the gaps of a sparse mosaic cheap. Called from many threads at once. */
    bool (*is_void)(void *user, const struct ffl_window *part);
} ffl_raster;

FFL_API void ffl_raster_init(ffl_raster *raster, size_t size);
/* Gives a "heightmap" node its samples, in place of any that it had. */
FFL_API ffl_status ffl_recipe_set_raster(ffl_recipe *recipe, ffl_node node, const ffl_raster *raster,
                                         ffl_error *error);

/* The function behind a "callback" node. */
typedef struct ffl_sampler {
    uint32_t size;
    uint32_t reserved;
    double low, high; /* values are held to this range. Default -10000 to 10000 */
    /* Writes the value at each of `count` positions; `spacing` is the detail asked for. Called from
     * many threads at once. The same question must always get the same answer. Any status but FFL_OK
     * fails the call that asked, with the message, if any, that was put in `error`. */
    ffl_status (*sample)(void *user, const double *x, const double *z, size_t count, double spacing,
                         float *values, ffl_error *error);
    void (*release)(void *user); /* optional; called as a raster's is */
    void *user;
    void *reserved_pointer;
} ffl_sampler;

FFL_API void ffl_sampler_init(ffl_sampler *sampler, size_t size);
/* Gives a "callback" node its function, in place of any that it had. */
FFL_API ffl_status ffl_recipe_set_sampler(ffl_recipe *recipe, ffl_node node, const ffl_sampler *sampler,
                                          ffl_error *error);

/* ---- Reading back */

/* Pointers in it last until the recipe is next edited. */
typedef struct ffl_value {
    double number; /* a number, an integer, an input with no node, or a choice's index */
    const ffl_param_info *info;
    const char *text;   /* a choice or text; never NULL */
    const double *list; /* `count` numbers */
    size_t count;
    ffl_node source; /* what feeds an input or section, or FFL_NO_NODE */
    int32_t is_set;  /* 0 while the default applies */
} ffl_value;

FFL_API uint64_t ffl_recipe_get_seed(const ffl_recipe *recipe);
/* "" until it is set. */
FFL_API const char *ffl_recipe_get_path(const ffl_recipe *recipe);

/* Nodes are numbered from 0 with no gaps; returns NULL past the last. */
FFL_API const ffl_type_info *ffl_recipe_get_type(const ffl_recipe *recipe, ffl_node node);

/* The node's raster, which lasts until it is replaced or the recipe destroyed; or NULL. */
FFL_API const ffl_raster *ffl_recipe_get_raster(const ffl_recipe *recipe, ffl_node node);

/* Any parameter that can be set, "name" and "version" too. */
FFL_API ffl_status ffl_recipe_get(const ffl_recipe *recipe, ffl_node node, const char *name,
                                  ffl_value *value, ffl_error *error);

#ifdef __cplusplus
}
#endif

#endif
