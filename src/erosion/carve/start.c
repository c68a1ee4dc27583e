/* What a level of carved land starts from: the source, less what coarser levels wore away. */
#include "erosion/carve/solve.h"
#include "erosion/carve/source.h"

#include <string.h>

/* Summits are found over this many cells at most, and finer levels inherit them. A longer reach would
 * draw a sharp copy of each cliff. */
enum { MOST_REACH = 5 };

static const float JITTER = 0.9f;     /* parent cells by which a level reads its parent's wear askew */
static const float ROOM_SLOPE = 0.5f; /* so that protected ground is not left standing on a wall */
static const float ROLL_WIDTHS = 12;  /* the width of the swells in the uncut ground, in depths */

static const float LEVEL_ROLL = 0.12f; /* their height on level, drawn ground, in rooms */

static const float SPUR_WIDTHS = 7; /* and of the bays and spurs in its outlines */
static const float COL_WIDTHS = 9;  /* and of the notches in its ridges */
static const float SHIFT = 1.1f;    /* how far those reach, in rooms */

const ffl_plane ffl_uncut_plane = {sizeof(float), .kept = false};
const ffl_plane ffl_summit_plane = {sizeof(float), .kept = true};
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

typedef struct starting {
    ffl_survey survey;
    float *ground; /* the source without terraces */
} starting;

/* Each level takes from the source only what is larger than the rounding of its heights. */
static ffl_status rebuild_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    const starting *s = user;
    const float step = s->survey.step;
    float *line = FFL_SCRATCH(job, float, band.w + 4), *out = s->ground + first;
    if (!line)
        return FFL_FAIL_MEMORY(job->error);
    for (int row = first / band.w, end = row + band.h; row < end; row++, out += band.w) {
        double_parent(t, row, line, out);
        for (int i = 0; i < band.w; i++) {
            const float missing = t->target[row * band.w + i] - out[i];
            out[i] += missing * ffl_ramp(0.9f * step, 2 * step + 1e-9f, fabsf(missing));
        }
    }
    return FFL_OK;
}

/* How steeply the ground falls away on both sides of a sample, to `reach` cells off. */
static float flanks_of(const ffl_terrain *t, const float *height, int i, int reach, float slope)
{
    const int w = t->box.w, row = i / w, column = i - row * w;
    reach =
        ffl_mini(reach, ffl_mini(ffl_mini(column, w - 1 - column), ffl_mini(row, t->box.h - 1 - row)));
    float squares = 0, crest = 0;
    for (int way = 0; way < WAYS; way += 2) {
        const int out = way < WAY_SE ? reach : (7 * reach + 5) / 10, step = out * way_offset(way, w);
        const float ahead = height[i] - height[i + step], behind = height[i] - height[i - step];
        const float fall = ffl_maxf(ahead + behind, 0);
        squares += fall * fall;
        crest = ffl_maxf(crest, ffl_minf(ahead, behind));
    }
    /* A brink falls away on one side only, and the top of a mesa is level. */
    const float bulge = 4 * height[i] - height[i - 1] - height[i + 1] - height[i - w] - height[i + w];
    if (slope + bulge / cell_size(t->level) < 0.02f)
        return 0;
    const float rate = 1 / ((float)reach * cell_size(t->level)), flanks = 0.8f * rate * sqrtf(squares);
    return ffl_minf(flanks, 0.6f) * ffl_ramp(1.3f, 0.5f, slope) *
           ffl_ramp(0.15f, 0.5f, (2 * crest * rate + ffl_minf(slope, 0.2f)) / (flanks + 1e-6f));
}

static ffl_status start_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    const starting *s = user;
    const float *ground = s->ground, depth = s->survey.depth, drawn = 1 - s->survey.valleys;
    float *uncut = ffl_plane_in(&t->planes, &ffl_uncut_plane),
          *worn = ffl_plane_in(&t->planes, &ffl_worn_plane);
    float *summit = ffl_plane_in(&t->planes, &ffl_summit_plane);
    const int reach = (int)ffl_clampf(1.6f * depth / cell_size(t->level), 1,
                                      t->level + 1 == t->land->layout_level ? MOST_REACH : 1e3f);
    float *roll, *cols, *east_noise, *south_noise, *lumps, *bend_x, *bend_z;
    FFL_TRY(ffl_carving_noise(job, t->land, band, t->level, ROLL_WIDTHS * depth, 0, &roll));
    FFL_TRY(ffl_carving_noise(job, t->land, band, t->level, SPUR_WIDTHS * depth, 4, &east_noise));
    FFL_TRY(ffl_carving_noise(job, t->land, band, t->level, SPUR_WIDTHS * depth, 6, &south_noise));
    FFL_TRY(ffl_carving_noise(job, t->land, band, t->level, COL_WIDTHS * depth, 7, &cols));
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_SWELL, band, t->level, &lumps));
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_JITTER, band, t->level, &bend_x));
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_JITTER, band, t->level + 32, &bend_z));
    const float cell = cell_size(t->level),
                *old_worn = ffl_plane_in(&t->parent->planes, &ffl_worn_plane),
                *old_summit = ffl_plane_in(&t->parent->planes, &ffl_summit_plane);
    for (int row = first / band.w, n = 0; n < (int)box_count(band); row++)
        for (int i = 0, at = first + n; i < band.w; i++, at++, n++) {
            if (t->receiver[at] == OUTLET)
                continue;
            const float east = ground[at + 1] - ground[at - 1],
                        south = ground[at + band.w] - ground[at - band.w];
            const float slope = sqrtf(east * east + south * south) / (2 * cell),
                        room = t->room[at] + 1e-6f;
            const float floor = ffl_floor_of(t, at), ceiling = t->target[at] + 0.5f * t->headroom[at];
            const float u = 0.5f * (float)i + JITTER * bend_x[n],
                        v = 0.5f * (float)row + JITTER * bend_z[n];
            /* No drawn shape stays perfect: its outline is bent, and weather takes a little off
             * unevenly. */
            const float shift = SHIFT * drawn * room / cell;
            const float bent = ffl_value_at(ground, t->box, (float)i + shift * east_noise[n],
                                            (float)row + shift * south_noise[n]) -
                               ground[at];
            /* Cols break an even skyline into peaks. */
            summit[at] = drawn == 0            ? 0
                         : reach <= MOST_REACH ? drawn * flanks_of(t, ground, at, reach, slope)
                                               : ffl_value_at(old_summit, t->parent->box, u, v);
            const float notched =
                ffl_minf(summit[at], 0.45f) * (2.6f * ffl_minf(fabsf(cols[n]), 0.5f) - 0.35f);
            const float weathered = (0.05f + 0.1f * ffl_minf(slope, 0.6f)) * (0.2f + 0.8f * drawn) *
                                        (1 + roll[n]) * (1 + roll[n]) +
                                    notched + LEVEL_ROLL * drawn * ffl_ramp(0.25f, 0, slope) * roll[n];
            const float most = bent > 0 ? 0.25f * room : 0.7f * room;
            uncut[at] = ffl_clampf(ground[at] + bent * most / sqrtf(most * most + bent * bent) -
                                       weathered * ffl_clampf(ground[at] - t->land->deep, 0, room),
                                   floor, ceiling);
            worn[at] = uncut[at] - ground[at];
            /* Lumps give new gullies a start, and the warp bends old ones off the lattice. */
            const float lump = 0.5f * cell * (ffl_minf(slope, 0.6f) + 0.01f),
                        over = ffl_minf(lump / (0.15f * room), 1e3f);
            const float wear = ffl_value_at(old_worn, t->parent->box, u, v);
            t->height[at] =
                ffl_clampf(ground[at] + wear + lumps[n] * lump / (1 + over * over), floor, ceiling);
        }
    return FFL_OK;
}

static ffl_status start_from_source(ffl_job *job, ffl_terrain *t)
{
    const size_t count = box_count(t->box);
    memcpy(ffl_plane_in(&t->planes, &ffl_uncut_plane), t->target, count * sizeof(float));
    if (t->land->settings.protect.user) {
        ffl_chamfer(t, t->room, ROOM_SLOPE * cell_size(t->level));
        ffl_chamfer(t, t->headroom, ROOM_SLOPE * cell_size(t->level));
    }
    /* Rivers that leave the map must be free to cut down. */
    for (int i = 0; i < (int)count; i++)
        t->height[i] = t->receiver[i] == OUTLET ? ffl_floor_of(t, i) : t->target[i];
    if (!t->parent || t->land->settings.only_drains)
        return FFL_OK;
    starting s = {.ground = FFL_SCRATCH(job, float, count)};
    if (!s.ground)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_survey_source(job, t->land, &s.survey));
    FFL_TRY(ffl_each_band(job, t, rebuild_band, &s));
    return ffl_each_band(job, t, start_band, &s);
}

const ffl_stage ffl_start_from_source = {
    .run = start_from_source,
    .planes = {&ffl_height_plane, &ffl_receiver_plane, &ffl_target_plane, &ffl_room_plane,
               &ffl_uncut_plane, &ffl_worn_plane, &ffl_steepness_plane, &ffl_summit_plane},
    .is_wanted = ffl_is_carved};
