#include "world/surface/shelter.h"

#include "base/scalar.h"
#include "world/surface/coarse.h"

/* The shelter for each unit of slope away from the wind, and of change in slope across a gully. */
static const float LEE_GAIN = 0.8f, GULLY_GAIN = 3;
/* Cells up and down the slope over which a gully is averaged, so that a mere dent counts for little. */
static const float GULLY_REACH = 1.6f;

typedef struct lie {
    float east, south; /* the rise over one cell */
    float steepness;
} lie;

static lie lie_at(const float *h, int stride)
{
    const float east = 0.5f * (h[1] - h[-1]), south = 0.5f * (h[stride] - h[-stride]);
    return (lie){east, south, sqrtf(east * east + south * south) + 1e-3f};
}

/* How the ground bends along its contour: above 0 in a gully. */
static float bend_across(const float *h, int stride)
{
    const lie l = lie_at(h, stride);
    const float xx = h[1] + h[-1] - 2 * *h, zz = h[stride] + h[-stride] - 2 * *h;
    const float xz = 0.25f * (h[stride + 1] + h[-stride - 1] - h[stride - 1] - h[-stride + 1]);
    return (xx * l.south * l.south - 2 * xz * l.east * l.south + zz * l.east * l.east) /
           (l.steepness * l.steepness);
}

/* The offset is from the sample, and not from the window, so every window rounds alike. */
static float read_beside(const float *at, int stride, float east, float south)
{
    const float column = floorf(east), row = floorf(south);
    const float *corner = at + (int)row * stride + (int)column;
    return ffl_lerp(ffl_lerp(corner[0], corner[1], east - column),
                    ffl_lerp(corner[stride], corner[stride + 1], east - column), south - row);
}

ffl_status ffl_find_shelter(ffl_job *job, ffl_site *site, const ffl_window *coarse,
                            const float *heights)
{
    const int stride = coarse->width + 2 * FFL_SHELTER_RIM, rows = coarse->height + 2 * FFL_SHELTER_RIM;
    float *bends = FFL_SCRATCH(job, float, stride *rows);
    float *shelter = FFL_SCRATCH(job, float, coarse->width * coarse->height);
    if (!bends || !shelter)
        return FFL_FAIL_MEMORY(job->error);
    for (int j = 1; j < rows - 1; j++)
        for (int at = j * stride + 1; at < (j + 1) * stride - 1; at++)
            bends[at] = bend_across(heights + at, stride);
    const float per_cell = site->slope_gain / (float)coarse->spacing_x;
    for (int j = 0; j < coarse->height; j++)
        for (int i = 0; i < coarse->width; i++) {
            const int at = (j + FFL_SHELTER_RIM) * stride + i + FFL_SHELTER_RIM;
            const lie l = lie_at(heights + at, stride);
            const float east = GULLY_REACH * l.east / l.steepness,
                        south = GULLY_REACH * l.south / l.steepness;
            const float gully = (bends[at] + read_beside(bends + at, stride, east, south) +
                                 read_beside(bends + at, stride, -east, -south)) /
                                3;
            const float lee = l.east * site->climate.upwind_x + l.south * site->climate.upwind_z;
            shelter[j * coarse->width + i] = ffl_clampf(GULLY_GAIN * gully * per_cell, -1, 1) +
                                             ffl_clampf(LEE_GAIN * lee * per_cell, -0.5f, 0.5f);
        }
    return ffl_coarse_spread(job, site->tile, coarse, shelter, &site->shelter);
}
