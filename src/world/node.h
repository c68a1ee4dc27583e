/* What a node type is made of. A new type is one file in nodes/ and one line in types.c. */
#ifndef FFL_WORLD_NODE_H
#define FFL_WORLD_NODE_H

#include "base/job.h"
#include "farfell/world.h"

enum { FFL_MAX_PARAMS = 48 }; /* at most 64, the bits of `own_inputs` */

/* The largest magnitude of a value in a recipe. Far below float's limit, so sums stay finite. */
#define FFL_MAX_VALUE 1e9

/* The samples that a node is asked for: a grid, or scattered points as one row of `width`. */
typedef struct ffl_domain {
    ffl_window window;       /* for points, column and row are 0 and the height is 1 */
    const double *x, *y, *z; /* NULL for a grid; y may be NULL for points too. Readable to the next
                                multiple of 16 */
} ffl_domain;

static inline size_t ffl_domain_count(const ffl_domain *domain)
{
    return (size_t)domain->window.width * (size_t)domain->window.height;
}

/* A raster or sampler, shared by the recipes and worlds that use it. */
typedef struct ffl_attachment {
    atomic_int references;
    uint64_t key; /* a hash of the heights if they are in memory, or else unique within the context */
    ffl_raster raster;
    ffl_sampler sampler;
    double low, high;
    void (*release)(void *user);
    void *user;
    bool has_voids; /* or may have, if it is read in parts */
    float *copy;    /* of the raster's heights, if they are not borrowed */
} ffl_attachment;

typedef struct ffl_op ffl_op;
typedef struct ffl_features ffl_features;

/* One parameter of a compiled node. */
typedef struct ffl_arg {
    double number; /* a number, an integer or a choice's index */
    const double *list;
    size_t count;
    const ffl_op *op; /* a section, or an input: one set to a number becomes a constant node */
    bool is_set;
} ffl_arg;

/* A compiled node. Immutable once its world is made. */
struct ffl_op {
    const struct ffl_node_type *type;
    ffl_context *context;
    ffl_arg args[FFL_MAX_PARAMS]; /* in the order of the type's table */
    ffl_attachment *attachment;
    const ffl_op *section; /* the one that its type names, or NULL */
    size_t index;          /* among its world's ops */
    int32_t version;
    uint64_t seed;               /* the recipe's */
    double sea_level;            /* the recipe's; a type that uses it folds it into `key` */
    uint64_t key;                /* a hash of this node and all behind it, for cache keys */
    double low, high;            /* bounds on its values; `prepare` sets them */
    bool is_fleeting;            /* `key` holds only in this context, as a callback is behind it */
    bool has_water;              /* some comes through it, from a node that makes it */
    ffl_window extent;           /* of the first heightmap behind it, or width 0; `prepare` may reset */
    void *state;                 /* the type's own: `state_bytes`, zeroed before `prepare` */
    struct ffl_program *program; /* set if anything calls ffl_evaluate on this node */
};

/* For a `prepare` whose values stay within those of one input. */
static inline void ffl_take_range(ffl_op *op, int input)
{
    op->low = op->args[input].op->low;
    op->high = op->args[input].op->high;
}

/* What a type does to lakes and rivers. The last two are for a type whose first parameter is a source
 * that it samples itself; water in any other of a type's own inputs ends there. */
typedef enum ffl_water_role {
    FFL_WATER_FOLLOWS, /* the water of its ready inputs is reshaped as their ground is */
    FFL_WATER_MADE,    /* its state is an ffl_land, with water of its own */
    FFL_WATER_MOVED,   /* it is a `warp`, and the water comes along */
    FFL_WATER_SMOOTHED /* it changes the source in place, and the water rises or falls with its bed */
} ffl_water_role;

typedef struct ffl_node_type {
    ffl_type_info info; /* first, so that a pointer to it is a pointer to the type */
    const ffl_param_info *params;
    int param_count;
    /* A bit for each input that `evaluate` samples itself, with ffl_evaluate, at positions of its
     * own choice. The other inputs arrive ready. All inputs of a section are of this kind. */
    uint64_t own_inputs;
    /* How many times over `evaluate` may sample those inputs, for the limit on a recipe's cost.
     * 0 counts as 1. */
    int own_input_cost;
    /* If not 0, a parameter of the root: a section with no inputs, which this type also reads. */
    int section;
    size_t state_bytes;

    /* Checks what the table cannot, and fills `state`, `low` and `high`. Inputs are prepared. */
    ffl_status (*prepare)(ffl_op *op, ffl_error *error);

    /* Writes a value for each sample, row after row, packed. `inputs` is indexed by parameter. A
     * vector may run over the end of an input or of `out`. Scratch memory is rewound afterwards. */
    ffl_status (*evaluate)(ffl_job *job, const ffl_op *op, const ffl_domain *domain,
                           const float *const *inputs, float *out);

    /* Optional, for a type with no ready inputs: as `evaluate`, but straight into a caller's rows,
     * `stride` floats apart, with nothing written outside them. */
    ffl_status (*evaluate_rows)(ffl_job *job, const ffl_op *op, const ffl_window *window, float *out,
                                size_t stride);

    ffl_water_role water;

    /* Optional, for a section of the root that builds on the ground: see world/features/feature.h.
     * Called if the recipe has the section, once the rest of the world is compiled. */
    ffl_status (*add_features)(ffl_op *op, const ffl_world *world, ffl_features *list,
                               ffl_error *error);

    /* Set for a type of the recipe's list of features, which then has no `prepare` or `evaluate`. */
    const struct ffl_feature_type *feature;
} ffl_node_type;

/* The values of one of a type's own inputs, packed, in memory with room for a vector to run over.
 * Scratch use grows with the domain, so keep it to about 256 x 256 samples. */
ffl_status ffl_evaluate(ffl_job *job, const ffl_op *op, const ffl_domain *domain, float *out);

/* The same samples as points. A grid's positions are put in scratch memory. */
ffl_status ffl_domain_points(ffl_job *job, const ffl_domain *domain, ffl_domain *points);

/* Rows of a type's table. */
#define FFL_PARAM(kind_, name_, unit_, help_, ...)                                                     \
    {                                                                                                  \
        .kind = FFL_PARAM_##kind_, .name = (name_), .unit = (unit_), .help = (help_), __VA_ARGS__      \
    }
#define FFL_NUMBER(name, unit, initial_, low_, high_, help)                                            \
    FFL_PARAM(NUMBER, name, unit, help, .initial = (initial_), .low = (low_), .high = (high_))
#define FFL_INTEGER(name, initial_, low_, high_, help)                                                 \
    FFL_PARAM(INTEGER, name, "", help, .initial = (initial_), .low = (low_), .high = (high_))
#define FFL_CHOICE(name, choices_, help) FFL_PARAM(CHOICE, name, "", help, .choices = (choices_))
#define FFL_TEXT(name, help) FFL_PARAM(TEXT, name, "", help, .required = false)
#define FFL_LIST(name, unit, columns_, max_rows_, low_, high_, required_, help)                        \
    FFL_PARAM(LIST, name, unit, help, .low = (low_), .high = (high_), .columns = (columns_),           \
              .max_rows = (max_rows_), .required = (required_))
#define FFL_INPUT(name, unit, initial_, required_, help)                                               \
    FFL_PARAM(INPUT, name, unit, help, .initial = (initial_), .low = -FFL_MAX_VALUE,                   \
              .high = FFL_MAX_VALUE, .required = (required_))
#define FFL_SECTION(name, help) FFL_PARAM(SECTION, name, "", help, .required = false)
#define FFL_SALT FFL_INTEGER("salt", 0, 0, 1e9, "Gives another pattern from the same seed")
#define FFL_PARAMS(table) .params = (table), .param_count = (int)(sizeof(table) / sizeof((table)[0]))

#endif
