/* What a level of carved land starts from: the source, less what coarser levels wore away. */
#include "erosion/carve/solve.h"
#include "erosion/carve/source.h"

#include <string.h>

static const float JITTER = 0.9f;     /* parent cells by which a level reads its parent's wear askew */
static const float ROOM_SLOPE = 0.5f; /* so that protected ground is not left standing on a wall */
static const float ROLL_WIDTHS = 12;  /* the width of the swells in the uncut ground, in depths */

const ffl_plane ffl_uncut_plane = {sizeof(float), .kept = false};
const ffl_plane ffl_worn_plane = {sizeof(float), .kept = true};

ffl_status ffl_carving_noise(ffl_job *job, const ffl_land *land, ffl_box box, int level, float width,
                             int pattern, float **values)
{
    *values = FFL_SCRATCH(job, float, box_count(box));
    if (!*values)
        return FFL_FAIL_MEMORY(job->error);
    const double spacing =
        (double)cell_size(level) / ffl_maxf(width, 24 * cell_size(land->solve_level));
    const ffl_window window = {
        box.x + pattern * ((int64_t)1 << (30 - level)), box.z, box.w, box.h, spacing, spacing};
    return ffl_noise_grid(job, &land->noises[FFL_NOISE_ROLL], &window, *values, (size_t)box.w);
}

/* Half way between `a` and `b`, on a cubic. */
static float halfway(float before, float a, float b, float after)
{
    return 0.5625f * (a + b) - 0.0625f * (before + after);
}

/* One row of the parent's ground before any wear, with twice the samples. `line` is spare. */
static void double_parent(const ffl_terrain *t, int row, float *line, float *out)
{
    const ffl_terrain *p = t->parent;
    const float *worn = ffl_plane_in(&p->planes, &ffl_worn_plane);
    const int w = p->box.w;
    int rows[4];
    for (int k = 0; k < 4; k++)
        rows[k] = ffl_clampi(row / 2 + k - 1, 0, p->box.h - 1) * w;
    for (int i = 0; i < w; i++) {
        float base[4];
        for (int k = 0; k < 4; k++)
            base[k] = p->height[rows[k] + i] - worn[rows[k] + i];
        line[i + 1] = row % 2 ? halfway(base[0], base[1], base[2], base[3]) : base[1];
    }
    line[0] = line[1];
    line[w + 1] = line[w + 2] = line[w];
    for (int i = 0; i < w; i++) {
        out[2 * i] = line[i + 1];
        out[2 * i + 1] = halfway(line[i], line[i + 1], line[i + 2], line[i + 3]);
    }
}

/* The source over a band and a row on either side, without terraces: each level takes from it only what
 * is larger than the rounding of its heights. */
static ffl_status rebuild_source(ffl_job *job, const ffl_terrain *t, ffl_box band, float step,
                                 float **ground)
{
    float *line = FFL_SCRATCH(job, float, band.w + 4),
          *out = FFL_SCRATCH(job, float, band.w *(band.h + 2));
    if (!line || !out)
        return FFL_FAIL_MEMORY(job->error);
    *ground = out + band.w;
    for (int j = -1; j <= band.h; j++, out += band.w) {
        const int row = ffl_clampi((int)(band.z - t->box.z) + j, 0, t->box.h - 1);
        double_parent(t, row, line, out);
        for (int i = 0; i < band.w; i++) {
            const float missing = t->target[row * band.w + i] - out[i];
            out[i] += missing * ffl_ramp(0.9f * step, 2 * step + 1e-9f, fabsf(missing));
        }
    }
    return FFL_OK;
}

static ffl_status start_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    const ffl_survey *survey = user;
    float *uncut = ffl_plane_in(&t->planes, &ffl_uncut_plane),
          *worn = ffl_plane_in(&t->planes, &ffl_worn_plane);
    float *ground, *roll, *lumps, *bend_x, *bend_z;
    FFL_TRY(rebuild_source(job, t, band, survey->step, &ground));
    FFL_TRY(ffl_carving_noise(job, t->land, band, t->level, ROLL_WIDTHS * survey->depth, 0, &roll));
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_SWELL, band, t->level, &lumps));
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_JITTER, band, t->level, &bend_x));
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_JITTER, band, t->level + 32, &bend_z));
    const float cell = cell_size(t->level),
                *old_worn = ffl_plane_in(&t->parent->planes, &ffl_worn_plane);
    const ffl_box old = t->parent->box;
    for (int row = first / band.w, n = 0; n < (int)box_count(band); row++)
        for (int i = 0, at = first + n; i < band.w; i++, at++, n++) {
            const float east = ground[n + 1] - ground[n - 1],
                        south = ground[n + band.w] - ground[n - band.w];
            const float slope = ffl_minf(sqrtf(east * east + south * south) / (2 * cell), 0.6f),
                        room = t->room[at] + 1e-6f;
            const float floor = ffl_floor_of(t, at), ceiling = t->target[at] + 0.5f * t->room[at];
            /* Weather takes a little off everywhere, unevenly, so that no drawn shape stays perfect. */
            const float weathered =
                (0.06f + 0.2f * slope) * (1 - 0.8f * survey->valleys) * (1 + roll[n]) * (1 + roll[n]);
            uncut[at] = ffl_clampf(
                ground[n] - weathered * ffl_clampf(ground[n] - t->land->deep, 0, room), floor, ceiling);
            if (t->receiver[at] == OUTLET)
                continue;
            worn[at] = uncut[at] - ground[n];
            /* Lumps give new gullies a start, and the warp bends old ones off the lattice. */
            const float lump = 0.5f * cell * (slope + 0.01f),
                        over = ffl_minf(lump / (0.15f * room), 1e3f);
            const float u = ffl_clampf(0.5f * (float)i + JITTER * bend_x[n], 0, (float)(old.w - 2));
            const float v = ffl_clampf(0.5f * (float)row + JITTER * bend_z[n], 0, (float)(old.h - 2));
            const float wear = ffl_bilinear(old_worn + (int)v * old.w + (int)u, old.w,
                                            u - (float)(int)u, v - (float)(int)v);
            t->height[at] =
                ffl_clampf(ground[n] + wear + lumps[n] * lump / (1 + over * over), floor, ceiling);
        }
    return FFL_OK;
}

static ffl_status start_from_source(ffl_job *job, ffl_terrain *t)
{
    const size_t count = box_count(t->box);
    memcpy(t->room, t->height, count * sizeof(float));
    memcpy(ffl_plane_in(&t->planes, &ffl_uncut_plane), t->target, count * sizeof(float));
    if (t->land->settings.protect.user)
        ffl_chamfer(t, t->room, ROOM_SLOPE * cell_size(t->level));
    /* Rivers that leave the map must be free to cut down. */
    for (int i = 0; i < (int)count; i++)
        t->height[i] = t->receiver[i] == OUTLET ? ffl_floor_of(t, i) : t->target[i];
    ffl_survey survey;
    FFL_TRY(ffl_survey_source(job, t->land, &survey));
    return t->parent && !t->land->settings.only_drains ? ffl_each_band(job, t, start_band, &survey)
                                                       : FFL_OK;
}

const ffl_stage ffl_start_from_source = {
    .run = start_from_source,
    .planes = {&ffl_height_plane, &ffl_receiver_plane, &ffl_target_plane, &ffl_room_plane,
               &ffl_uncut_plane, &ffl_worn_plane, &ffl_steepness_plane},
    .is_wanted = ffl_is_carved};
