#include "erosion/runnels.h"

#include "base/hash.h"
#include "erosion/sheet.h"

#include <string.h>

enum { TRACED_LEVEL = 2 };
enum { SPAN = 3 };   /* cells up and down its way over which a runnel is smoothed */
enum { STRAY = 5 };  /* cells from its sample within which it is drawn */
enum { BESIDE = 5 }; /* cells within which a river is noticed */

static const float HEAD = 3500;                /* the square metres of catchment at which one starts */
static const float DEEPEST = 2, WIDEST = 6.5f; /* metres; the width is to either side */

/* The coarser ground. */
typedef struct survey {
    ffl_box box;
    float *height, *area, *lake;
    float *east, *south, *patches; /* noises */
    float *steepness;              /* the solve's, on land with volcanoes; otherwise NULL */
    uint8_t *down;
    float river_area, sea_level;
    uint64_t salt;
} survey;

/* A place on a runnel. Distances are metres, and its own is from its sample. */
typedef struct knot {
    float east, south, depth, width;
} knot;

/* Of the lower neighbours, the one with the most water. So threads side by side become one. */
static int way_down(const survey *v, int i)
{
    int best = WAY_NONE;
    float most = 0;
    for (int way = 0; way < WAYS; way++) {
        const int to = i + way_offset(way, v->box.w);
        if (v->height[to] < v->height[i] && v->area[to] > most)
            best = way, most = v->area[to];
    }
    return best;
}

static int way_up(const survey *v, int i)
{
    int best = WAY_NONE;
    float most = 0;
    for (int way = 0; way < WAYS; way++) {
        const int from = i + way_offset(way, v->box.w);
        if (v->down[from] == (way ^ 1) && v->area[from] > most)
            best = way, most = v->area[from];
    }
    return best;
}

/* A sample's way, followed up and down. */
typedef struct stretch {
    float east, south; /* from the sample to the middle of it */
    float slope;
    float area; /* about the least along it, or 0 if it has only just begun */
} stretch;

static stretch stretch_through(const survey *v, int i)
{
    static const float WEIGHTS[SPAN] = {0.2f, 0.13f, 0.06f};
    const float cell = cell_size(TRACED_LEVEL);
    stretch along = {.area = v->area[i]};
    for (int is_up = 0; is_up < 2; is_up++) {
        int at = i, x = 0, z = 0;
        for (int n = 0; n < SPAN; n++) {
            const int way = is_up ? way_up(v, at) : v->down[at];
            if (way != WAY_NONE)
                at += way_offset(way, v->box.w), x += way_x(way), z += way_z(way);
            along.east += WEIGHTS[n] * cell * (float)x;
            along.south += WEIGHTS[n] * cell * (float)z;
            if (is_up)
                along.area = way == WAY_NONE ? 0 : ffl_minf(along.area, 2 * v->area[at]);
        }
        along.slope += fabsf(v->height[at] - v->height[i]) / (2.4f * SPAN * cell);
    }
    return along;
}

/* From 0 to 1. A river has a bed already, and its water may lie in a sheet beside that. */
static float apart_from_rivers(const survey *v, int i)
{
    float across = 0, down = 0;
    for (int n = -BESIDE; n <= BESIDE; n++)
        across += v->area[i + n], down += v->area[i + n * v->box.w];
    return ffl_ramp(1.6f * v->river_area, 0.8f * v->river_area, ffl_maxf(across, down)) *
           ffl_ramp(4.5f, 2.4f, ffl_minf(across, down) / v->area[i]);
}

/* A runnel swings on a floor, and keeps to the bottom of a V. It starts anew at a step here and there,
 * and silts up below. */
static knot knot_at(const survey *v, int i)
{
    const stretch along = stretch_through(v, i);
    const int w = v->box.w;
    const float *h = v->height + i, east = v->east[i], south = v->south[i];
    const float sides =
        (h[2] + h[-2] + h[2 * w] + h[-2 * w] - 4 * h[0]) / (4 * cell_size(TRACED_LEVEL));
    const float free = ffl_ramp(0.3f, 0.03f, sides + 0.7f * along.slope), swing = 0.7f + 2.5f * free;
    const float runoff =
        v->steepness ? ffl_clampf(1 + v->steepness[i], 0, 1) : 1; /* lava soaks it up */
    const float water = runoff * sqrtf(along.area * (0.5f + 4 * ffl_minf(along.slope, 0.3f)) / HEAD),
                size = ffl_maxf(water - 1, 0) / (water + 2);
    const float open = ffl_ramp(0.05f, 0.2f, 0.5f * size + v->patches[i] + 0.1f * east);
    const uint64_t dice = ffl_hash_cell(v->salt, v->box.x + i % w, v->box.z + i / w);
    const float scour = ffl_hash_unit(dice);
    const float depth = DEEPEST * size * (0.25f + 0.75f * open * (0.5f + 0.5f * free)) *
                        (0.65f + 0.6f * scour * scour * scour + 0.3f * south) *
                        apart_from_rivers(v, i) *
                        ffl_ramp(0, 3, h[0] - ffl_maxf(v->lake[i], v->sea_level));
    const float width =
        (2.2f + 1.5f * size + 1.3f * depth) * (0.85f + 0.3f * ffl_hash_unit(dice << 24) + 0.25f * east);
    return (knot){along.east + swing * east + ffl_hash_unit(dice << 40) - 0.5f,
                  along.south + swing * south + ffl_hash_unit(dice << 48) - 0.5f, depth,
                  ffl_minf(width, WIDEST)};
}

/* Lowers `goal` from one knot to the next. Both are from the sheet's sample at `column` and `row`. */
static void draw_reach(const ffl_sheet *s, int column, int row, knot a, knot b)
{
    const float east = b.east - a.east, south = b.south - a.south,
                per_length = 1 / (east * east + south * south + 1e-6f), per_cell = 1 / s->cell,
                wide = ffl_maxf(a.width, b.width);
    const int left = ffl_maxi(column + (int)ffl_floor((ffl_minf(a.east, b.east) - wide) * per_cell) + 1,
                              0),
              right = ffl_mini(column + (int)ffl_floor((ffl_maxf(a.east, b.east) + wide) * per_cell),
                               s->box.w - 1),
              top =
                  ffl_maxi(row + (int)ffl_floor((ffl_minf(a.south, b.south) - wide) * per_cell) + 1, 0),
              bottom = ffl_mini(row + (int)ffl_floor((ffl_maxf(a.south, b.south) + wide) * per_cell),
                                s->box.h - 1);
    for (int z = top; z <= bottom; z++) {
        const float *restrict height = s->planes[GROUND_HEIGHT] + z * s->box.w;
        float *restrict goal = s->goal + z * s->box.w;
        const float down = (float)(z - row) * s->cell - a.south;
        for (int x = left; x <= right; x++) {
            const float across = (float)(x - column) * s->cell - a.east;
            const float t = ffl_clampf((across * east + down * south) * per_length, 0, 1);
            const float dx = across - t * east, dz = down - t * south;
            const float out = sqrtf(dx * dx + dz * dz) / ffl_lerp(a.width, b.width, t);
            goal[x] =
                ffl_minf(goal[x], height[x] - ffl_lerp(a.depth, b.depth, t) * ffl_ramp(1, -0.05f, out));
        }
    }
}

static ffl_status read_survey(ffl_job *job, const ffl_land *land, ffl_box box, survey *v)
{
    const size_t count = box_count(box);
    *v = (survey){.box = box,
                  .height = FFL_SCRATCH(job, float, count),
                  .area = FFL_SCRATCH(job, float, count),
                  .lake = FFL_SCRATCH(job, float, count),
                  .down = FFL_SCRATCH(job, uint8_t, count),
                  .river_area = land->river_area,
                  .sea_level = land->settings.sea_level,
                  .salt = land->settings.seed + 540};
    if (!v->height || !v->area || !v->lake || !v->down)
        return FFL_FAIL_MEMORY(job->error);
    float *planes[GROUND_PLANES] = {
        [GROUND_HEIGHT] = v->height, [GROUND_AREA] = v->area, [GROUND_LAKE] = v->lake};
    FFL_TRY(ffl_tiles_read(job, land, &ffl_ground_tiles, box, TRACED_LEVEL, planes, (size_t)box.w));
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_SWELL, box, 80, &v->east));
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_SWELL, box, 81, &v->south));
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_PATCHES, box, 80, &v->patches));
    if (ffl_is_driven(&land->settings.drives.volcanoes))
        FFL_TRY(ffl_solved_steepness_over(job, land, box, TRACED_LEVEL, &v->steepness));
    memset(v->down, WAY_NONE, count);
    for (int i = box.w + 1; i < (int)count - box.w - 1; i++)
        if (v->area[i] > 0.2f * HEAD)
            v->down[i] = (uint8_t)way_down(v, i);
    return FFL_OK;
}

ffl_status ffl_cut_runnels(ffl_job *job, const ffl_land *land, int level, int steps, ffl_sheet *s)
{
    enum { RIM = SPAN + 4 };
    if (TRACED_LEVEL > land->solve_level)
        return FFL_OK; /* that ground is another solve's */
    const int depth = TRACED_LEVEL - level, side = 1 << depth;
    survey v;
    FFL_TRY(read_survey(job, land, box_grown(box_coarser(s->box, depth), STRAY + RIM), &v));
    const int left = (int)(v.box.x * side - s->box.x), top = (int)(v.box.z * side - s->box.z);
    memcpy(s->goal, s->planes[GROUND_HEIGHT], (size_t)s->count * sizeof *s->goal);
    bool has_any = false;
    for (int row = RIM; row < v.box.h - RIM; row++)
        for (int column = RIM; column < v.box.w - RIM; column++) {
            const int i = row * v.box.w + column, way = v.down[i];
            if (way == WAY_NONE || v.area[i] < 0.6f * HEAD)
                continue;
            const knot a = knot_at(&v, i);
            if (a.depth < 0.02f)
                continue;
            knot b = knot_at(&v, i + way_offset(way, v.box.w));
            b.east += cell_size(TRACED_LEVEL) * (float)way_x(way);
            b.south += cell_size(TRACED_LEVEL) * (float)way_z(way);
            if (way_up(&v, i + way_offset(way, v.box.w)) != (way ^ 1))
                b.depth = ffl_minf(b.depth, 2 * a.depth), b.width = a.width;
            draw_reach(s, left + column * side, top + row * side, a, b);
            has_any = true;
        }
    for (int step = 0; has_any && step < steps; step++) {
        FFL_PICK_KERNELS(ffl_refine, job->context)->lower(s);
        ffl_take_next(s, GROUND_HEIGHT);
    }
    return FFL_OK;
}
