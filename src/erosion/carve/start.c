/* What a level of carved land starts from: the source, less what coarser levels wore away. */
#include "erosion/carve/solve.h"
#include "erosion/carve/source.h"
#include "erosion/geography.h"

#include <string.h>

static const float ROOM_SLOPE = 0.5f; /* so that protected ground is not left standing on a wall */

const ffl_plane ffl_worn_plane = {sizeof(float), .kept = true};

/* Half way between at[0] and at[step], on a cubic. */
static float halfway(float before, float a, float b, float after)
{
    return 0.5625f * (a + b) - 0.0625f * (before + after);
}

/* The parent's ground before any wear, with twice the samples, for the rows of a band. */
static void double_base(const ffl_terrain *t, int row, float *line, float *out)
{
    const ffl_terrain *p = t->parent;
    const float *worn = ffl_plane_in(&p->planes, &ffl_worn_plane);
    const int w = p->box.w;
    int rows[4];
    for (int k = 0; k < 4; k++)
        rows[k] = ffl_clampi(row / 2 + k - 1, 0, p->box.h - 1) * w;
    for (int i = -1; i < w + 2; i++) {
        float base[4];
        for (int k = 0; k < 4; k++)
            base[k] =
                p->height[rows[k] + ffl_clampi(i, 0, w - 1)] - worn[rows[k] + ffl_clampi(i, 0, w - 1)];
        line[i + 1] = row % 2 ? halfway(base[0], base[1], base[2], base[3]) : base[1];
    }
    for (int i = 0; i < w; i++) {
        out[2 * i] = line[i + 1];
        out[2 * i + 1] = halfway(line[i], line[i + 1], line[i + 2], line[i + 3]);
    }
}

/* Each level takes from the source only what is larger than its rounding, which leaves out terraces. */
static ffl_status start_band(ffl_job *job, ffl_terrain *t, ffl_box box, int first, void *user)
{
    const ffl_survey *survey = user;
    float *worn = ffl_plane_in(&t->planes, &ffl_worn_plane), *bend_x, *bend_z, *swell;
    float *line = FFL_SCRATCH(job, float, box.w + 4), *base = FFL_SCRATCH(job, float, box.w);
    if (!line || !base)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_JITTER, box, t->level, &bend_x));
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_JITTER, box, t->level + 32, &bend_z));
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_SWELL, box, t->level, &swell));
    const float cell = cell_size(t->level), lump = 0.5f, jit = 0.9f;
    const ffl_box old = t->parent->box;
    const float *old_worn = ffl_plane_in(&t->parent->planes, &ffl_worn_plane);
    for (int j = 0, n = 0, row = first / box.w; j < box.h; j++, row++) {
        double_base(t, row, line, base);
        for (int i = 0, at = row * box.w; i < box.w; i++, at++, n++) {
            if (t->receiver[at] == OUTLET)
                continue;
            const float u = ffl_clampf(0.5f * (float)i + jit * bend_x[n], 0, (float)(old.w - 2));
            const float v = ffl_clampf(0.5f * (float)row + jit * bend_z[n], 0, (float)(old.h - 2));
            float wear = ffl_bilinear(old_worn + (int)v * old.w + (int)u, old.w, u - (float)(int)u,
                                      v - (float)(int)v);
            /* Lumps give new gullies a start, and bend them off the lattice. */
            const float *source = t->target + at, east = source[1] - source[-1],
                        south = source[box.w] - source[-box.w];
            const float lumps =
                            lump * (ffl_minf(0.5f * sqrtf(east * east + south * south), 0.6f * cell) +
                                    0.01f * cell),
                        over = lumps / (0.15f * t->room[at] + 1e-6f);
            wear += swell[n] * lumps / (1 + over * over);
            const float missing = t->target[at] - base[i];
            const float ground =
                base[i] +
                missing * ffl_ramp(0.6f * survey->step, 1.5f * survey->step + 1e-9f, fabsf(missing));
            t->height[at] =
                ffl_clampf(ground + wear, ffl_floor_of(t, at), t->target[at] + 0.5f * t->room[at]);
            worn[at] = t->height[at] - ground;
        }
    }
    return FFL_OK;
}

/* A chamfer: one sweep down the rows, and one back. */
static void ease_room(ffl_terrain *t)
{
    static const int BEHIND[] = {WAY_W, WAY_N, WAY_NW, WAY_NE};
    const int w = t->box.w, count = (int)box_count(t->box);
    const float rise = ROOM_SLOPE * cell_size(t->level);
    for (int back = 0; back < 2; back++)
        for (int n = w + 1; n < count - w - 1; n++) {
            float *at = t->room + (back ? count - 1 - n : n);
            for (int k = 0; k < 4; k++)
                *at = ffl_minf(*at, at[way_offset(BEHIND[k] ^ back, w)] + rise * way_length(BEHIND[k]));
        }
}

static ffl_status start_from_source(ffl_job *job, ffl_terrain *t)
{
    const size_t bytes = box_count(t->box) * sizeof(float);
    memcpy(t->room, t->height, bytes);
    memcpy(t->height, t->target, bytes);
    if (t->land->settings.protect.user)
        ease_room(t);
    /* Rivers that leave the map must be free to cut down. */
    for (size_t i = 0; i < box_count(t->box); i++)
        if (t->receiver[i] == OUTLET)
            t->height[i] = ffl_floor_of(t, (int)i);
    ffl_survey survey;
    FFL_TRY(ffl_survey_source(job, t->land, &survey));
    return t->parent && !t->land->settings.only_drains ? ffl_each_band(job, t, start_band, &survey)
                                                       : FFL_OK;
}

const ffl_stage ffl_start_from_source = {.run = start_from_source,
                                         .planes = {&ffl_height_plane, &ffl_receiver_plane,
                                                    &ffl_target_plane, &ffl_room_plane, &ffl_worn_plane,
                                                    &ffl_steepness_plane},
                                         .is_wanted = ffl_is_carved};
