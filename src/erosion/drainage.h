/* Where water goes on one landmass, at one level of its solve. */
#ifndef FFL_EROSION_DRAINAGE_H
#define FFL_EROSION_DRAINAGE_H

#include "erosion/terrain.h"

/* Sets each receiver from the heights, and visits every basin, several at once. Each land sample must
 * have a lower neighbour or a fixed way. */
ffl_status ffl_drain(ffl_job *job, ffl_terrain *t, ffl_basin_visitor *visit, void *user);

/* The same for work that goes only upstream. A large basin is visited in parts: first its main streams,
 * and then their tributaries, several at once, which have the samples that they join as outlets. */
ffl_status ffl_drain_in_parts(ffl_job *job, ffl_terrain *t, ffl_basin_visitor *visit, void *user);

/* Room for a value for each entry and a vector more, in scratch memory; NULL if that ran out. In a
 * tributary, the outlets have the values that the main streams' visit left here. So every visit must
 * ask equally often, and at most four times. */
float *ffl_carried(ffl_job *job, const ffl_basins *basins);

/* A stretch is the entries of some basins from `outlets` up to `count`. */
typedef void ffl_stretch_task(ffl_terrain *t, const ffl_basins *stretch, void *user);
typedef enum ffl_heading { FFL_UPSTREAM, FFL_DOWNSTREAM } ffl_heading;

/* Shares one pass over whole basins among threads. A stretch is begun once all that lies below it, or
 * for FFL_DOWNSTREAM above it, is done. */
ffl_status ffl_walk(ffl_job *job, ffl_terrain *t, const ffl_basins *basins, ffl_heading heading,
                    ffl_stretch_task *run, void *user);

/* From entry `q` of the basins: 1, or the diagonal of a cell. */
static inline float cells_to_receiver(const ffl_terrain *t, const ffl_basins *b, int q)
{
    static const float LENGTHS[2] = {1, 1.41421356f};
    return LENGTHS[t->receiver[b->sample[q]] >> 2 & 1];
}

/* The slope at which each entry is in balance with the uplift, in scratch memory; NULL if that ran out.
 */
float *ffl_stable_slopes(ffl_job *job, const ffl_terrain *t, const ffl_basins *basins);

/* Fills each hollow level, and fixes the ways across it. Each flooded sample's `spill` becomes the one
 * by which water leaves its hollow. */
ffl_status ffl_flood_level(ffl_job *job, ffl_terrain *t, int *spill);

/* The same in any order, for land with no need of the flood's. */
ffl_status ffl_fill_level(ffl_job *job, ffl_terrain *t, int *spill);

/* Raises the ground under fixed ways until it drains to the lakes' sinks. */
ffl_status ffl_flood_beds(ffl_job *job, ffl_terrain *t);

typedef struct ffl_solve_kernels {
    /* Does `count` samples of one row, which starts at column x of row z. */
    void (*choose_ways)(const float *height, int width, uint32_t x, uint32_t z, uint32_t salt,
                        float wander, int count, uint8_t *way);
    void (*find_donors)(const uint8_t *way, int width, int count, uint8_t *donors);
    /* Lists and counts the land that is no more than the least slope over `run` above its lowest
     * neighbour, and maybe a few more samples. */
    int (*find_flats)(const float *height, const uint8_t *way, int width, int count, float run,
                      int *flats);
    /* The sum of some rows, each times its weight. */
    void (*weigh_rows)(const float *const *rows, const float *weights, int taps, int count, float *out);
    /* These run a vector past the end. */
    void (*stable_slopes)(const float *steepness, const float *area, float talus, int count,
                          float *out);
    void (*cap_heights)(const float *height, float base, float relief, int count, float *out);
} ffl_solve_kernels;

FFL_DECLARE_KERNELS(ffl_solve_kernels, ffl_solve);

#endif
