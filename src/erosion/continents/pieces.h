/* A continent is too large to solve whole, so it is solved in square pieces that overlap.
 *
 * Levels come in tiers of three, and the pieces of each tier are eight times as wide as those of the
 * next. The streams that a tier has found are the trunks of the next: there they keep their courses,
 * heights and catchments, and are outlets to all other ground. Trunks are the same in every piece that
 * has them, and no ground is far from one, so two pieces nearly agree where they overlap.
 *
 * Each piece owns the ground that drains to the trunks and coasts of its core, and raises the rest. The
 * land is the lowest of the pieces that cover it. That has no hollow, since none of them has one, and
 * where it passes from one piece to the next there is a divide or a trunk. */
#ifndef FFL_EROSION_CONTINENTS_PIECES_H
#define FFL_EROSION_CONTINENTS_PIECES_H

#include "erosion/continents/regions.h"
#include "erosion/hills.h"

enum {
    FFL_TIER_LEVELS = 3,
    FFL_FINEST_TIER = 7,
    FFL_TOP_TIER = 16,
    /* In cells of the tier's finest level. */
    FFL_PIECE_CORE = 192,
    FFL_PIECE_MARGIN = 56,
    FFL_TRUNK_CELLS = 5 /* a stream that drains this many is a trunk of the next tier */
};

static inline int ffl_levels_up_tier(int level)
{
    return (int)((unsigned)(level - FFL_FINEST_TIER) % FFL_TIER_LEVELS);
}

/* The finest level of the tier that a level is in. */
static inline int ffl_tier_of(int level)
{
    return level - ffl_levels_up_tier(level);
}

/* A piece is named by its column and row. The origin lies well inside a core of every tier. */
static inline ffl_box ffl_piece_core(ffl_landmass_name name, int level)
{
    const int side = FFL_PIECE_CORE >> ffl_levels_up_tier(level);
    return (ffl_box){name.x * side - side / 2, name.z * side - side / 2, side, side};
}

/* Coarser levels have wider margins, so that the next starts from ground that no rim has touched. */
static inline int ffl_piece_margin(int level)
{
    const int up = ffl_levels_up_tier(level);
    return up == 0 ? FFL_PIECE_MARGIN : up == 1 ? 36 : 24;
}

static inline ffl_box ffl_piece_box(ffl_landmass_name name, int level)
{
    return box_grown(ffl_piece_core(name, level), ffl_piece_margin(level));
}

/* Further than this from its core, a piece has given way, and nothing of it is read. What is left
 * between two pieces' reaches holds all that three pieces of the next tier ask for. */
static inline int ffl_piece_reach(int level)
{
    return ffl_piece_margin(level) * 11 / 16;
}

static inline ffl_box ffl_piece_within_reach(const ffl_landmass *piece, int level)
{
    return box_grown(piece->box, ffl_piece_reach(level) - ffl_piece_margin(level));
}

/* For the land that a piece's stages see. The upper tiers solve only valleys. */
static inline bool ffl_is_upper(const ffl_land *land)
{
    return land->slack < 1;
}

static inline bool ffl_is_finest(const ffl_land *land)
{
    return ffl_is_continent(land) && !ffl_is_upper(land);
}

/* Cells from a sample of the terrain to the border of its core: above 0 outside, and below 0 inside. */
static inline float ffl_beyond_core(const ffl_terrain *t, int i)
{
    const float half = 0.5f * (float)ffl_piece_core(t->name, t->level).w;
    const float middle = 0.5f * (float)(t->box.w - 1);
    const int row = i / t->box.w;
    return ffl_maxf(fabsf((float)(i % t->box.w) - middle), fabsf((float)row - middle)) - half;
}

/* Two pieces hand a river over at a gate, where both must draw it alike. This is 0 there, and 1 where a
 * trunk is far enough from any border to take a course of its own. */
static inline float ffl_trunk_freedom(const ffl_terrain *t, int i)
{
    const int core = ffl_piece_core(t->name, t->level).w, shift = core - ffl_piece_margin(t->level);
    const int column = (i % t->box.w + shift) % core, row = (i / t->box.w + shift) % core;
    const int inside = ffl_mini(ffl_mini(column, core - 1 - column), ffl_mini(row, core - 1 - row));
    return ffl_ramp(3, 9, (float)inside);
}

/* Turns the slopes of balance into heights, given those of the outlets. Under the sea, rivers climb by
 * at least `estuary`. */
void ffl_grade_rivers(const ffl_terrain *t, const ffl_basins *b, float estuary, const float *slope,
                      float *balanced);

/* From 3000 km2, where other rivers stop growing, a trunk widens to at most 450 m. */
static inline float ffl_great_river_width(float width, float area)
{
    return ffl_maxf(width, ffl_minf(ffl_minf(3e-3f * sqrtf(area), 0.685f * sqrtf(sqrtf(area))), 450));
}

/* How far a trunk's water lies below its ground. */
static inline float ffl_trunk_depth(float runoff)
{
    const float width = ffl_great_river_width(ffl_minf(3e-3f * sqrtf(runoff), 160), runoff);
    return 0.02f * cell_size(FFL_FINEST_TIER) + 0.3f * sqrtf(width);
}

#define FFL_LEAST_WET_TRUNK 7e5f /* square metres of runoff */

/* What a piece hands down of its shores. */
typedef struct ffl_shore {
    int8_t inland;    /* steps from the coast; below 0 in the sea */
    uint8_t alluvium; /* 255 on a delta, in a lake or on the plain of a great river */
} ffl_shore;

enum { FFL_SHORE_STEPS = 32 }; /* to a cell */

/* What an upper tier hands down of a sample, as it was before the ground was raised. */
typedef struct ffl_stream_bed {
    float height;
    float area; /* all its catchment, wet or dry */
} ffl_stream_bed;

/* Kept planes. A link is a sample's way down, with these flags. */
extern const ffl_plane ffl_shore_plane, ffl_stream_bed_plane, ffl_link_plane;
enum { FFL_LINK_TRUNK = 16, FFL_LINK_HANDED_ON = 32 };

/* The excess is what a piece will raise its ground by. A pool is 0, or counts t->river_lakes from 1. */
extern const ffl_plane ffl_excess_plane, ffl_pool_plane;

/* Whether waves may lay sand on a sample of sea. They leave the rim, and the mouths of trunks. */
bool ffl_is_shallows(const ffl_terrain *t, int i);

/* Finds a lake in t->river_lakes, or adds it. */
ffl_status ffl_number_river_lake(ffl_job *job, ffl_terrain *t, ffl_river_lake lake, int *pool);

/* Once the trunks are joined: whether a sample is one, or an outlet. */
static inline bool ffl_is_root(const ffl_terrain *t, int i)
{
    return t->receiver[i] & (WAY_TRUNK | OUTLET);
}

/* Lists the roots, and then each other sample after its receiver, in scratch memory. */
ffl_status ffl_list_upstream(ffl_job *job, const ffl_terrain *t, int **order);

/* Makes `t` what the first level of a piece inherits from: the ground of the tier above. */
ffl_status ffl_begin_piece(ffl_job *job, const ffl_land *land, ffl_landmass_name name, int level,
                           ffl_terrain *t);

/* Leaves out of a copy of the land what this piece has no use for. */
ffl_status ffl_fit_to_piece(ffl_job *job, const ffl_terrain *t, ffl_land *land);

/* Sets the lowest of the pieces into the planes of ground, which hold the sea bed. */
ffl_status ffl_set_in_pieces(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                             float *const *planes);

/* The tier above knows nothing of hillsides, so one trunk may pass far over another. This lowers it,
 * alike in every piece. */
ffl_status ffl_ease_trunks(ffl_job *job, ffl_terrain *t);

/* Lowers each value until it climbs by no more than `rise` in a cell, and `across` on a slant. Whole
 * numbers give the same result in any piece. */
void ffl_limit_climb(int *values, int w, int count, int rise, int across);

/* Lowers the trunks that late stages have left above the ground beside them. */
ffl_status ffl_sink_trunks(ffl_job *job, ffl_terrain *t);

/* How much higher a sample of an upper tier will be in a near view. */
float ffl_unseen_hills(const ffl_terrain *t, const ffl_hill *hills, int i, float catchment);

/* Sets the `floor` of the grades, once the outlets have their heights. */
ffl_status ffl_hold_interfluves(ffl_job *job, ffl_terrain *t);

ffl_status ffl_lay_sea_bed(ffl_job *job, const ffl_land *land, ffl_box box, int level, float *height);

/* Reads a signed byte of a kept plane, smoothly. The caller releases `piece`. */
typedef struct ffl_record_reader {
    const ffl_land *land;
    int level;
    const ffl_plane *plane;
    ptrdiff_t offset; /* of the byte in a sample */
    ffl_cached piece;
    ffl_box core;
    const int8_t *bytes;
} ffl_record_reader;

ffl_status ffl_read_record(ffl_job *job, ffl_record_reader *r, double x, double z, float *value);

/* What covers a sample of a desert. Each is a share of INT8_MAX. */
typedef struct ffl_desert_floor {
    int8_t sand; /* that it keeps of its region's */
    int8_t salt;
} ffl_desert_floor;

extern const ffl_plane ffl_desert_floor_plane;

/* Trunks are outlets. While they are open, they are rivers like any other. */
void ffl_open_trunks(ffl_terrain *t, bool is_open);

#endif
