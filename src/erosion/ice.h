/* The parts of the work of ice, which ice.c puts in order. */
#ifndef FFL_EROSION_ICE_H
#define FFL_EROSION_ICE_H

#include "erosion/fans.h"

/* The `ice` drive, at each sample. */
extern const ffl_plane ffl_ice_plane;

/* From 0 to 1, where weak rock has slumped into long, even slopes with few valleys. */
extern const ffl_plane ffl_slumped_plane;

/* Lengths are those for land that is solved at 64 m or more. Smaller lands have smaller forms. */
static inline float ffl_ice_scale(const ffl_land *land)
{
    return ffl_minf(cell_size(land->solve_level) / 64, 1);
}

/* Even a little ice means frost enough to shatter the faces. */
static inline float ffl_frost_share(float ice)
{
    return ffl_ramp(0, 0.2f, ice);
}

/* How far glaciers have filled the valleys. */
static inline float ffl_glacier_share(float ice)
{
    return ffl_ramp(0.2f, 0.65f, ice);
}

/* How far those have grown into a sheet, which rides over the ridges. */
static inline float ffl_sheet_share(float ice)
{
    return ffl_ramp(0.72f, 1, ice);
}

/* How far the land is built anew: not at all on the plains, or where there is no frost. */
static inline float ffl_mountain_share(float slope, float ice)
{
    return ffl_frost_share(ice) *
           ffl_maxf(ffl_ramp(0.1f, 0.34f, slope * (0.55f + 0.45f * ffl_glacier_share(ice))),
                    ffl_sheet_share(ice));
}

/* How far frost and cirques have worn high ground down. Peaks so come to be of like height. */
float ffl_summit_loss(const ffl_land *land, float height, float ice, float relic);

typedef enum ffl_rock_noise {
    FFL_ROCK_RANGES,
    FFL_ROCK_HARDNESS,
    FFL_ROCK_RELICS,
    FFL_ROCK_STRENGTH,
    FFL_ROCK_BEDS,
    FFL_ROCK_UPLAND,
    FFL_ROCK_KNOBS,
    FFL_ROCK_SPURS,
    FFL_ROCK_STRATA,
    FFL_ROCK_JOINTS,
    FFL_ROCK_LOBES,
    FFL_ROCK_FRET_EAST,
    FFL_ROCK_FRET_SOUTH,
    FFL_ROCK_SWAY_EAST,
    FFL_ROCK_SWAY_SOUTH,
    FFL_ROCK_NOISES
} ffl_rock_noise;

/* bedrock.c: one of those over a band, in scratch memory. It may be 0 away from land. */
ffl_status ffl_rock_over(ffl_job *job, const ffl_terrain *t, ffl_box band, ffl_rock_noise which,
                         float **values);

/* What the steps hand on to each other, for each sample. */
typedef struct ffl_mountains {
    const float *slumped; /* see ffl_slumped_plane */
    float *slope;         /* the mean, of the land as rivers left it */
    float *relic;         /* from 0 to 1: how much of that land is left */
    float *hard;          /* from 0 to 1 */
    float *snow;          /* from 0 to 1: how far small glaciers have hollowed the high valleys */
    float *beds;          /* the height of the rock's beds */
    float *falls;         /* the most that a face may fall in a cell, with those beds laid level */
    float *floor;         /* the level to which gravel fills a trough */
    float *fill;          /* and the deepest that it lies */
    float *axis;          /* the distance to the middle of a trough that is near */
    ffl_fan *fans;
} ffl_mountains;

/* glaciers.c: sets out a station along each valley that is to stay, from the ice plane, a noise in each
 * `level` and the relic's share in each `size`. */
ffl_basin_visitor ffl_set_out_glaciers;

/* troughs.c: lowers a band's heights to the floors around those, whose terraces follow a noise. Sets
 * `floor`, `fill` and `axis`. */
float ffl_widest_trough(const ffl_terrain *t);
void ffl_sweep_troughs(const ffl_terrain *t, ffl_box band, const float *uneven, float *heights,
                       const ffl_mountains *m);

/* faces.c: builds the mountains anew from those floors, which may leave hollows. */
ffl_status ffl_raise_faces(ffl_job *job, ffl_terrain *t, const ffl_mountains *m);

/* Lets the heights slide until they fall by no more than `falls`, as far as `metres` from each foot. */
ffl_status ffl_slide_faces(ffl_job *job, ffl_terrain *t, const ffl_mountains *m, float metres);

/* ravines.c: lets streams and cirques notch the faces, and finds their fans. The land need not drain.
 */
ffl_status ffl_cut_ravines(ffl_job *job, ffl_terrain *t, const ffl_mountains *m);

/* crags.c: roughens or smooths a band's faces, and fills its troughs. The planes are the heights
 * blurred, and how far each sample is above the trim line as a share of the relief. */
ffl_status ffl_break_faces(ffl_job *job, ffl_terrain *t, ffl_box band, const ffl_mountains *m,
                           const float *mean, const float *above);

/* crests.c: frets the crests, and then calls the last. */
ffl_status ffl_weather_crests(ffl_job *job, ffl_terrain *t, const ffl_mountains *m);

#endif
