/* A sheet holds the sum of all edits to the ground, or to its paint, as whole numbers in a sparse
 * quadtree of tiles. It keeps no list of edits, so neither editing nor sampling slows with their
 * number.
 *
 * Each level of the tree is a layer with cells twice as wide as the one below, and an edit goes to the
 * layer that suits its size. Layers are stacked like premultiplied pictures, the finest on top: a
 * layer turns the value V beneath it into v + (1 - cover) * V. So a flattened yard hides whatever
 * ground lies under it, at any spacing. Beside its own layer, a tile holds the mean of all finer ones,
 * which stands in for them at coarse spacings.
 *
 * Cell i of level L has its middle at ((i + 0.5) * 2^L - 0.5) * spacing. Tiles never change: an edit
 * makes new ones from its cells up to the root, and shares the rest with the sheet before it. That is
 * what makes undo and snapshots free, and safe to read from any thread.
 *
 * Saved edits are kept for good, so the units and the way that cells are read may never change. */
#ifndef FFL_WORLD_EDITS_SHEET_H
#define FFL_WORLD_EDITS_SHEET_H

#include "farfell/edits.h"
#include "world/node.h"

enum {
    FFL_SHEET_SIDE = 16,
    FFL_SHEET_CELLS = FFL_SHEET_SIDE * FFL_SHEET_SIDE,
    FFL_SHEET_LAYERS = 24, /* levels that can have cells of their own */
    FFL_SHEET_TOP = 48     /* the highest level of a root */
};

/* The planes of a layer. Edited ground is (1 - cover + natural) * ground + metres. */
enum {
    FFL_PLANE_COVER,
    FFL_PLANE_METRES,
    FFL_PLANE_NATURAL,
    FFL_PLANE_MATERIALS = 1, /* in a sheet of paint: the share of each */
    FFL_LAYER_PLANES = 1 + FFL_MATERIAL_COUNT,
    FFL_OWN_PLANES = (1 << FFL_LAYER_PLANES) - 1
};

enum { FFL_UNITS_IN_METRE = 1024, FFL_MOST_UNITS = (int32_t)FFL_MAX_EDIT_HEIGHT * FFL_UNITS_IN_METRE };

typedef enum ffl_sheet_kind { FFL_GROUND_SHEET, FFL_PAINT_SHEET, FFL_SHEET_KINDS } ffl_sheet_kind;

/* What stands for a share of 1. */
static inline int32_t ffl_sheet_whole(ffl_sheet_kind kind)
{
    return kind == FFL_GROUND_SHEET ? 1 << 22 : 1 << 12;
}

static inline bool ffl_is_metres(ffl_sheet_kind kind, int plane)
{
    return kind == FFL_GROUND_SHEET && plane == FFL_PLANE_METRES;
}

typedef struct ffl_sheet_place {
    int level;
    int64_t x, z; /* in tiles of that level */
} ffl_sheet_place;

/* The width of one of the finest cells, in cells of this level. */
static inline double ffl_level_scale(int level)
{
    return 1 / (double)((int64_t)1 << level);
}

/* Children count north-west, north-east, south-west, south-east. */
static inline ffl_sheet_place ffl_child_place(ffl_sheet_place at, int child)
{
    return (ffl_sheet_place){at.level - 1, 2 * at.x + child % 2, 2 * at.z + child / 2};
}

/* How far a layer can take the ground below and above the sheet's `low` and `high`. */
typedef struct ffl_excess {
    float below, above;
} ffl_excess;

typedef struct ffl_sheet_tile {
    struct ffl_sheet_tile *children[4];
    uint64_t key;   /* a sum of hashes of every own cell in it and below it, with its place */
    uint64_t bytes; /* likewise of memory */
    atomic_uint references;
    uint32_t planes; /* a bit for each that is not all 0: its own layer's, and then the finer ones' */
    uint8_t west, north, width, height; /* the cells that are stored; the rest are 0 */
    uint8_t excess_count;
    bool covers; /* it or a tile below it has cover of its own */
    /* For each layer up to its own, the most in it or below it. The planes' cells follow. */
    ffl_excess excess[];
} ffl_sheet_tile;

/* NULL if the plane is all 0. */
const int32_t *ffl_sheet_plane(const ffl_sheet_tile *tile, int plane);

typedef struct ffl_cell_range {
    int from, to; /* the second is not in it */
} ffl_cell_range;

/* The part of the tile's key that its own cells give, within a rectangle of them. */
uint64_t ffl_sheet_own_key(ffl_sheet_kind kind, const ffl_sheet_tile *tile, ffl_sheet_place at,
                           ffl_cell_range across, ffl_cell_range down);

typedef struct ffl_sheet {
    ffl_context *context;
    ffl_sheet_kind kind;
    int top;                  /* the level of the roots, which have no cells */
    ffl_sheet_tile *roots[4]; /* the four that meet at the origin; any may be NULL */
    double spacing;
    double low, high; /* about the range of the ground beneath; only the excess depends on them */
} ffl_sheet;

static inline ffl_sheet_place ffl_root_place(int top, int root)
{
    return (ffl_sheet_place){top, root % 2 - 1, root / 2 - 1};
}

/* A sheet is copied by value, and then retained. */
void ffl_sheet_retain(const ffl_sheet *sheet);
void ffl_sheet_release(ffl_sheet *sheet);

bool ffl_sheet_is_empty(const ffl_sheet *sheet);

/* Widens the range of the ground beneath to that of the edited ground. */
void ffl_sheet_widen(const ffl_sheet *sheet, double *low, double *high);

/* The weights of the cells before and after the nearest, for a place `off` cells from its middle.
 * Coarse layers are quadratic B-splines, so a wide brush leaves no facets. The finest layer and the
 * means are linear, so they give their cells exactly. */
static inline void ffl_sheet_weights(bool spline, double off, double *before, double *after)
{
    *before = spline ? 0.5 * (0.5 - off) * (0.5 - off) : off < 0 ? -off : 0;
    *after = spline ? 0.5 * (0.5 + off) * (0.5 + off) : off > 0 ? off : 0;
}

/* ---- Making tiles */

/* A tile's cells while they may be written. A plane's values mean nothing unless its bit is set. */
typedef struct ffl_sheet_draft {
    uint32_t planes;
    int32_t cells[2 * FFL_LAYER_PLANES][FFL_SHEET_CELLS];
} ffl_sheet_draft;

/* Starts from the tile's cells. Like all these, it takes NULL as a tile with nothing in it. */
void ffl_draft_open(ffl_sheet_draft *draft, const ffl_sheet_tile *tile);

/* A plane to write to: all 0, if the draft did not have it. */
int32_t *ffl_draft_plane(ffl_sheet_draft *draft, int plane);

/* Makes a tile of a draft that was opened on `old`, and renews its means of the children that are not
 * old's. It takes over the references to `children`, even if it fails. `*made` is NULL if all is 0. */
ffl_status ffl_draft_close(const ffl_sheet *sheet, ffl_sheet_draft *draft, const ffl_sheet_tile *old,
                           ffl_sheet_place at, ffl_sheet_tile *const children[4], ffl_sheet_tile **made,
                           ffl_error *error);

/* A short cut for a tile whose own cells stay, and whose children have changed only under a few of its
 * cells. It then costs the same however full the tile is. `*made` is NULL, and `children` are still the
 * caller's, if the tile's planes or rectangle might change. */
ffl_status ffl_sheet_patch(const ffl_sheet *sheet, const ffl_sheet_tile *old, int level,
                           ffl_cell_range across, ffl_cell_range down,
                           ffl_sheet_tile *const children[4], ffl_sheet_tile **made, ffl_error *error);

/* Returns `tile`. */
ffl_sheet_tile *ffl_sheet_tile_retain(const ffl_sheet_tile *tile);
void ffl_sheet_tile_release(ffl_context *context, ffl_sheet_tile *tile);

/* These change the sheet, which after a failure is fit only to release. The first adds a level on top.
 * The second leaves the fewest levels with which the roots have no cells. */
ffl_status ffl_sheet_grow(ffl_sheet *sheet, ffl_sheet_draft *draft, ffl_error *error);
ffl_status ffl_sheet_settle(ffl_sheet *sheet, ffl_sheet_draft *draft, ffl_error *error);

/* ---- dab.c */

/* One edit, as a small layer to lay over all of a sheet's. Its cells are packed. */
typedef struct ffl_dab {
    int level;
    int64_t column, row;
    int width, height;
    const double *cover;  /* 0 to 1; NULL for none */
    const double *values; /* metres or shares, premultiplied, for `plane`; NULL for none */
    int plane;
} ffl_dab;

/* After a failure the sheet is fit only to release. */
ffl_status ffl_sheet_dab(ffl_job *job, ffl_sheet *sheet, const ffl_dab *dab);

/* ---- read.c */

enum { FFL_READ_SIDE = 32 };

/* All layers together, in metres and shares, at a block of up to FFL_READ_SIDE samples a side. */
typedef struct ffl_reading {
    uint32_t planes;                /* those that may not be all 0; the others' values mean nothing */
    int column, row, width, height; /* within the domain */
    float values[FFL_LAYER_PLANES][FFL_READ_SIDE * FFL_READ_SIDE]; /* packed */
} ffl_reading;

/* Calls `take` for each block of the domain that the sheet touches. A point is a block of one.
 * It leaves scratch memory for the caller to rewind. */
ffl_status ffl_sheet_read(ffl_job *job, const ffl_sheet *sheet, const ffl_domain *domain,
                          ffl_status (*take)(void *user, const ffl_reading *reading), void *user);

/* ---- compare.c */

/* A hash of the cells that reach the area, or 0 if they are all 0. */
uint64_t ffl_sheet_key_in(const ffl_sheet *sheet, const ffl_area *area);

/* Whether two sheets give different values in the area, leaving aside the blur of coarse spacings.
 * Either may be NULL, as an empty one. */
bool ffl_sheets_differ(const ffl_sheet *a, const ffl_sheet *b, const ffl_area *area);

#endif
