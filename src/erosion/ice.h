/* The parts of the work of ice, which ice.c puts in order. */
#ifndef FFL_EROSION_ICE_H
#define FFL_EROSION_ICE_H

#include "erosion/sweep.h"

/* The `ice` drive, at each sample. */
extern const ffl_plane ffl_ice_plane;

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
    return ffl_frost_share(ice) * ffl_maxf(ffl_ramp(0.06f, 0.3f, slope), ffl_sheet_share(ice));
}

typedef enum ffl_rock_noise {
    FFL_ROCK_HARDNESS,
    FFL_ROCK_STRENGTH,
    FFL_ROCK_BEDS,
    FFL_ROCK_UPLAND,
    FFL_ROCK_KNOBS,
    FFL_ROCK_FRET_EAST,
    FFL_ROCK_FRET_SOUTH,
    FFL_ROCK_SWAY_EAST,
    FFL_ROCK_SWAY_SOUTH,
    FFL_ROCK_NOISES
} ffl_rock_noise;

/* bedrock.c: one of those over a band, in scratch memory. It may be 0 away from land. */
ffl_status ffl_rock_over(ffl_job *job, const ffl_terrain *t, ffl_box band, ffl_rock_noise which,
                         float **values);
/* Raises `depth` toward 1 along the rock's joints. */
ffl_status ffl_joints_over(ffl_job *job, const ffl_terrain *t, ffl_box band, float *depth);

/* Glaciers leave large valleys much gentler than rivers do. Lessens each entry's slope to suit. */
void ffl_ease_under_ice(const ffl_terrain *t, const ffl_basins *b, float *slopes);

/* glaciers.c: sets out a station along each valley that is to stay, from the ice plane and a noise in
 * each `level`. Then lowers a band's heights to the floors around those. */
ffl_basin_visitor ffl_set_out_glaciers;
void ffl_sweep_floors(const ffl_terrain *t, ffl_box band, float *heights);

/* cirques.c: sets out a band's bowls, as likely as its `snow` from 0 to 1, which is 0 at outlets. Then
 * lowers a band's heights to them, bent by a noise. */
void ffl_set_out_cirques(ffl_terrain *t, ffl_box band, int first, const float *snow);
void ffl_sweep_cirques(const ffl_terrain *t, ffl_box band, const float *uneven, float *heights);

/* faces.c: builds the mountains anew from those floors, which may leave hollows. Sets the mean slope of
 * the land as it was, and the height of the rock's beds. */
ffl_status ffl_raise_faces(ffl_job *job, ffl_terrain *t, float *slope, float *beds);

/* crests.c: weathers those faces. Turns `slope` into how readily streams cut them, from 0 to about 1.
 */
ffl_status ffl_weather_crests(ffl_job *job, ffl_terrain *t, float *slope, const float *beds);

/* ravines.c: lets streams notch the faces. The land need not drain. */
ffl_status ffl_cut_ravines(ffl_job *job, ffl_terrain *t, const float *soft);

#endif
