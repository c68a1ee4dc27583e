/* The trim line is as high as the ice stood. Frost frets the crests that stand out of it. */
#include "erosion/cubic.h"
#include "erosion/ice.h"

#include <string.h>

static const float TRIM_LINE = 0.32f;  /* of the relief */
static const float SHEET_TRIM = 0.25f; /* which a sheet adds */
static const float FRET_M = 130;       /* how far a crest may stray to either side */

static const float CREST_BLUR_M = 300;

enum { FRET_RIM = 4 }; /* the farthest that the warp reads */

typedef struct weathering {
    ffl_mountains m;
    float *mean;  /* the heights, blurred */
    float *above; /* the trim line, as a share of the relief */
} weathering;

static ffl_status copy_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job;
    memcpy(((const weathering *)user)->mean + first, t->height + first,
           box_count(band) * sizeof(float));
    return FFL_OK;
}

/* Also copies the heights, for the warp. */
static ffl_status trim_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    const weathering *w = user;
    const float *ice = ffl_plane_in(&t->planes, &ffl_ice_plane);
    const float base = t->land->base, rate = 1 / t->land->snow_span;
    for (int i = first; i < first + (int)box_count(band); i++) {
        w->m.floor[i] = ffl_minf(w->m.floor[i], t->height[i]); /* gorges stay open */
        w->above[i] = (t->height[i] - base) * rate - TRIM_LINE - SHEET_TRIM * ffl_sheet_share(ice[i]) +
                      0.05f * w->m.hard[i];
    }
    return copy_band(job, t, band, first, user);
}

/* Frost bites into a crest from either side in turn. The heights are read through a warp, from `mean`.
 */
static ffl_status fret_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    const weathering *w = user;
    const float *ice = ffl_plane_in(&t->planes, &ffl_ice_plane);
    const float scale = ffl_ice_scale(t->land), most = FRET_M * scale / cell_size(t->level);
    const int top = first / band.w;
    float *east, *south;
    FFL_TRY(ffl_rock_over(job, t, band, FFL_ROCK_FRET_EAST, &east));
    FFL_TRY(ffl_rock_over(job, t, band, FFL_ROCK_FRET_SOUTH, &south));
    for (int row = ffl_maxi(top, FRET_RIM); row < ffl_mini(top + band.h, t->box.h - FRET_RIM); row++)
        for (int i = row * band.w + FRET_RIM; i < (row + 1) * band.w - FRET_RIM; i++) {
            if (t->receiver[i] == OUTLET || ice[i] == 0)
                continue;
            const float cells = most * ffl_mountain_share(w->m.slope[i], ice[i]) *
                                (0.3f + 0.7f * w->m.hard[i]) * (1 - 0.4f * ffl_sheet_share(ice[i])) *
                                ffl_ramp(12 * scale, 0, w->m.fill[i]) *
                                ffl_ramp(0, 200 * scale, t->height[i] - t->land->base);
            if (cells == 0)
                continue;
            const float x = ffl_clampf(cells * east[i - first], -2.9f, 2.9f),
                        z = ffl_clampf(cells * south[i - first], -2.9f, 2.9f);
            const int across = (int)(x + 3) - 3, down = (int)(z + 3) - 3;
            float rows[4];
            for (int k = 0; k < 4; k++)
                rows[k] = ffl_cubic(w->mean + i + (down + k - 1) * band.w + across, x - (float)across);
            t->height[i] = ffl_cubic(rows + 1, z - (float)down);
        }
    return FFL_OK;
}

static ffl_status break_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)first;
    const weathering *w = user;
    return ffl_break_faces(job, t, band, &w->m, w->mean, w->above);
}

ffl_status ffl_weather_crests(ffl_job *job, ffl_terrain *t, const ffl_mountains *m)
{
    const ffl_mark mark = ffl_scratch_mark(job);
    const size_t count = box_count(t->box);
    const float scale = ffl_ice_scale(t->land);
    weathering w = {*m, FFL_SCRATCH(job, float, count), FFL_SCRATCH(job, float, count)};
    if (!w.mean || !w.above)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_each_band(job, t, trim_band, &w));
    FFL_TRY(ffl_each_band(job, t, fret_band, &w));
    FFL_TRY(ffl_each_band(job, t, copy_band, &w));
    FFL_TRY(ffl_blur_plane(job, t, w.mean, CREST_BLUR_M * scale));
    FFL_TRY(ffl_each_band(job, t, break_band, &w));
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}
