/* A feature is a thing with a place that is built on the natural ground. It shapes heights, marks
 * materials and clearings, and draws on the relief map. This is what a type of feature is made of.
 *
 * A type for the recipe's list is a node type whose `feature` is set and whose table starts with one of
 * the macros below. It is one file, like pad.c, and one line in world/types.c or catalog/catalog.c. */
#ifndef FFL_WORLD_FEATURES_FEATURE_H
#define FFL_WORLD_FEATURES_FEATURE_H

#include "farfell/features.h"
#include "world/features/footprint.h"
#include "world/features/marks.h"

/* A feature may act this far outside its area: so many of the window's wider spacing, and then
 * FFL_MARKS_REACH_M. That is room for a symbol on the map, and for the soft edge of a mark. */
#define FFL_FEATURE_REACH_SAMPLES 8.0

enum { FFL_MOST_POINTS = 100000 };

/* A type's own parameters are numbered from FFL_LINE_OWN or FFL_AREA_OWN. */
enum {
    FFL_FEATURE_MATERIAL,
    FFL_FEATURE_POINTS,
    FFL_FEATURE_DEGREES,
    FFL_FEATURE_FILE,
    FFL_LINE_OWN,
    FFL_FEATURE_X = FFL_LINE_OWN,
    FFL_FEATURE_Z,
    FFL_FEATURE_RADIUS,
    FFL_FEATURE_LONGITUDE,
    FFL_FEATURE_LATITUDE,
    FFL_AREA_OWN
};

extern const char *const ffl_feature_materials[]; /* "natural", and then each ffl_material */

/* A number with no default: being left out has a meaning of its own. */
#define FFL_OPTIONAL(name, unit, low_, high_, help)                                                    \
    FFL_PARAM(NUMBER, name, unit, help, .initial = (low_) > 0 ? (low_) : 0, .low = (low_),             \
              .high = (high_), .optional = true)

/* clang-format off */
#define FFL_LINE_PARAMS(points_help)                                                                   \
    FFL_CHOICE("material", ffl_feature_materials, "What covers it"),                                   \
    FFL_LIST("points", "m", 2, FFL_MOST_POINTS, -FFL_MAX_POSITION, FFL_MAX_POSITION, false,            \
             points_help),                                                                             \
    FFL_LIST("degrees", "degrees", 2, FFL_MOST_POINTS, -360, 360, false,                               \
             "In place of points: rows of longitude and latitude"),                                    \
    FFL_TEXT("file", "In place of points: a GPX, GeoJSON or KML file")

#define FFL_AREA_PARAMS                                                                                \
    FFL_LINE_PARAMS("The corners of its outline, as rows of x and z"),                                 \
    FFL_OPTIONAL("x", "m", -FFL_MAX_POSITION, FFL_MAX_POSITION, "Its centre, to the east"),            \
    FFL_OPTIONAL("z", "m", -FFL_MAX_POSITION, FFL_MAX_POSITION, "Its centre, to the south"),           \
    FFL_OPTIONAL("radius", "m", 0.01, 1e6, "Of its circle"),                                         \
    FFL_OPTIONAL("longitude", "degrees", -360, 360, "In place of x"),                                  \
    FFL_OPTIONAL("latitude", "degrees", -90, 90, "In place of z")
/* clang-format on */

/* The ground is built in these steps, and within each in the list's order. The `shape` of an earthwork
 * gives each sample a height that never falls as the incoming one rises, so it can be run on a water
 * surface too, and leaves those that it does not reach as they are, to the bit. */
typedef enum ffl_phase { FFL_PHASE_EARTH, FFL_PHASE_WATER, FFL_PHASE_WAYS, FFL_PHASES } ffl_phase;

typedef struct ffl_feature {
    const struct ffl_feature_type *type;
    const void *state; /* the type's own, at first its op's; it lasts as long as the world */
    ffl_area area;     /* of all that it changes; at first the bounds of its place */
    uint64_t key;      /* a hash of all that its results depend on; at first its op's */
    double low, high;  /* bounds on the heights that it writes; at first it writes none */

    /* `build` sets these if the hooks look at the ground under it. That ground has the features of
     * earlier phases that meet `reads`. For an earthwork, it has those before it that are twice as wide
     * or more: small things stand on large ones, and a row of them is no chain. */
    bool reads_ground;
    ffl_area reads;
    /* That ground, for ffl_evaluate within `reads`. It is set after `build`, and its key is folded into
     * the feature's, so `key` names all that the hooks may put in the cache. */
    const ffl_op *ground;

    /* The rest is 0 for a feature that a section adds. */
    const ffl_op *op; /* its parameters. An input has an op only if it is set to a node */
    ffl_footprint place;
    ffl_feature_info info;
    const char *path; /* of the recipe, or "" */
    size_t number;    /* in the list */
    void *owned;      /* a block from ffl_alloc that is freed with the world, if the type likes */
} ffl_feature;

/* Each hook is optional. Those with a domain or window are called for the features near the samples, in
 * the list's order, and must treat a sample by its own position alone, so that windows agree to the
 * bit. A hook that fails with FFL_ERROR_RECIPE or FFL_ERROR_LIMIT refuses the order: its message gains
 * the feature's type, name and line. */
typedef struct ffl_feature_type {
    /* Changes the ground under it, which is packed and already shaped by the features before it. Writes
     * nothing past the last sample. Points come a few at a time, and close together. */
    ffl_status (*shape)(ffl_job *job, const ffl_feature *feature, const ffl_domain *domain,
                        float *heights);
    /* Calls an ffl_marks_need function if it has anything to mark. Scratch memory is not rewound. The
     * recipe's `material` needs no code: it is painted through the mask. */
    ffl_status (*mark)(ffl_job *job, const ffl_feature *feature, const ffl_window *window,
                       ffl_marks *marks);
    /* Over the relief layer. */
    ffl_status (*draw)(ffl_job *job, const ffl_feature *feature, const ffl_window *window, void *pixels,
                       size_t row_stride);
    /* A place for the default window to show. */
    ffl_status (*find_sight)(ffl_job *job, const ffl_feature *feature, double *x, double *z);
    /* The share of each sample that is on the feature, into zeroed memory. By default, its place's. */
    ffl_status (*mask)(ffl_job *job, const ffl_feature *feature, const ffl_window *window,
                       float *shares);

    /* Called as the world is compiled, with the feature's parameters and place ready, and
     * world->natural. Checks what the table cannot, and sets the rest. It does not sample. */
    ffl_status (*build)(ffl_feature *feature, const ffl_world *world, ffl_error *error);

    /* Called in the list's order once a feature that reads the ground has it. May change its key and
     * its bounds. */
    void (*settle)(ffl_feature *feature, const ffl_features *list);

    ffl_phase phase;
    /* `shape` and `draw` are called only for the first of its type near the samples, which does the
     * work of all. */
    bool works_as_one;
    bool is_landform; /* it counts as natural ground when materials look for ridges and hollows */
    bool is_held;     /* streams go round it, and nothing of a later phase cuts it */
    /* Its table starts with FFL_LINE_PARAMS, not FFL_AREA_PARAMS. */
    bool is_line;
    /* If not 0, the parameter that is a line's width. Setting it makes an area's points a line. */
    int width;
    bool has_centre;        /* its `x` and `z` may come with an outline */
    bool may_be_everywhere; /* with no place, it gets a circle round the whole world */
} ffl_feature_type;

/* For a section's `add_features`: puts a copy of the feature at the end of the list. */
ffl_status ffl_features_add(ffl_features *list, const ffl_feature *feature, ffl_error *error);

/* The ground with the features added so far, for its `key`, `low` and `high`. */
const ffl_op *ffl_features_ground(const ffl_features *list);

/* Makes a refusal name the feature and its line, unless it names one already, and returns the status.
 * Only code that works for a feature outside its hooks needs it. */
ffl_status ffl_feature_blame(const ffl_feature *feature, ffl_error *error, ffl_status status);

/* The default mask: the place, with an edge one sample wide, or `soft` metres if that is more. */
void ffl_footprint_mask(const ffl_footprint *place, const ffl_window *window, double soft,
                        float *shares);

/* Marks the place as one on which no prop stands, nor within `margin` metres. */
ffl_status ffl_footprint_clear(ffl_job *job, const ffl_footprint *place, const ffl_window *window,
                               double margin, ffl_marks *marks);

#endif
