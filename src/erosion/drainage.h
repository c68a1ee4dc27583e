/* Where water goes on one landmass, at one level of its solve. */
#ifndef FFL_EROSION_DRAINAGE_H
#define FFL_EROSION_DRAINAGE_H

#include "base/simd.h"
#include "erosion/lattice.h"

/* A sample's byte in `way` is a way down, or OUTLET: the sea, or the outside of a map. WAY_FIXED is
 * added to a way across standing water, which routing then leaves alone. */
enum { OUTLET = WAY_NONE, WAY_FIXED = 16, WAY_MASK = 15 };

/* The two outermost rows and columns are always outlets. */
typedef struct ffl_terrain {
    const ffl_land *land;
    ffl_box box;
    int level;
    float *height;
    float *steepness; /* the slope of a river with one square kilometre of catchment */
    float *area;      /* catchment after the last routing; until then a spare plane */
    uint8_t *way;
    uint8_t *donors; /* a bit for each way from which water arrives */
    int land_count;
} ffl_terrain;

static inline int receiver_of(const ffl_terrain *t, int i)
{
    return t->way[i] == OUTLET ? i : i + way_offset(t->way[i] & WAY_MASK, t->box.w);
}

/* Work on a terrain is shared out in bands of this many rows. */
enum { FFL_BAND = 32 };

static inline size_t band_count(const ffl_terrain *t)
{
    return (size_t)(t->box.h + FFL_BAND - 1) / FFL_BAND;
}

static inline ffl_box band_box(const ffl_terrain *t, size_t band)
{
    int row = (int)band * FFL_BAND;
    return (ffl_box){t->box.x, t->box.z + row, t->box.w, ffl_mini(FFL_BAND, t->box.h - row)};
}

/* Whole river basins, listed so that each sample comes after the one that it drains to. */
typedef struct ffl_basins {
    int outlets, count; /* the first `outlets` entries are outlets */
    const int *sample;
    const int *below; /* where in the list the receiver is */
    float *area;
} ffl_basins;

/* Finds the ways down, and visits every basin, several at once. Each land sample must have a lower
 * neighbour or a fixed way. */
typedef ffl_status ffl_basin_visitor(ffl_job *job, ffl_terrain *t, const ffl_basins *basins,
                                     const void *user);
ffl_status ffl_route(ffl_job *job, ffl_terrain *t, ffl_basin_visitor *visit, const void *user);

/* What a priority flood does to a hollow. */
typedef enum ffl_flood_kind {
    FFL_FLOOD_SLOPING, /* fills it with ground that drains */
    FFL_FLOOD_LEVEL,   /* fills it level, fixes the ways across, and notes where it spills */
    FFL_FLOOD_BEDS     /* as sloping, but only under fixed ways, and toward the samples in `marks` */
} ffl_flood_kind;

/* For a level flood, `marks` starts as 0 and gets, for each flooded sample, the one by which water
 * leaves its hollow. For beds it is a list that ends with 0. `spare` is a plane's worth of memory. */
ffl_status ffl_flood(ffl_job *job, ffl_terrain *t, ffl_flood_kind kind, int *marks, void *spare);

typedef struct ffl_solve_kernels {
    /* Each does `count` samples of one row, which starts at column x of row z. */
    void (*choose_ways)(const float *height, int width, uint32_t x, uint32_t z, uint32_t salt,
                        int count, uint8_t *way);
    void (*find_donors)(const uint8_t *way, int width, int count, uint8_t *donors);
    /* These run a vector past the end. */
    void (*stable_slopes)(const float *steepness, const float *area, float talus, int count,
                          float *out);
    void (*cap_heights)(const float *height, float base, float relief, int count, float *out);
} ffl_solve_kernels;

FFL_DECLARE_KERNELS(ffl_solve_kernels, ffl_solve);

#endif
