#include "erosion/runnels.h"

#include "base/hash.h"
#include "erosion/sheet.h"

#include <string.h>

enum { TRACED_LEVEL = 2 };
enum { SPAN = 3 };  /* cells up and down its way over which a runnel is smoothed */
enum { STRAY = 6 }; /* cells from its sample within which it is drawn */

/* The coarser ground. */
typedef struct survey {
    ffl_box box;
    float *height, *area, *lake;
    float *east, *south, *patches; /* noises */
    uint8_t *down;
    float river_area, sea_level;
    uint64_t salt;
} survey;

/* A place on a runnel. Distances are metres, and its own is from its sample. */
typedef struct knot {
    float east, south, depth, width, lean;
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

static knot knot_at(const survey *v, int i)
{
    static const float WEIGHTS[SPAN] = {0.2f, 0.13f, 0.06f};
    const int w = v->box.w;
    const float cell = cell_size(TRACED_LEVEL);
    knot k = {0};
    float area = v->area[i], ends[2];
    for (int is_up = 0; is_up < 2; is_up++) {
        int at = i, x = 0, z = 0;
        for (int n = 0; n < SPAN; n++) {
            const int way = is_up ? way_up(v, at) : v->down[at];
            if (way != WAY_NONE)
                at += way_offset(way, w), x += way_x(way), z += way_z(way);
            k.east += WEIGHTS[n] * cell * (float)x;
            k.south += WEIGHTS[n] * cell * (float)z;
            if (is_up)
                area = way == WAY_NONE ? 0 : ffl_minf(area, 2 * v->area[at]);
        }
        ends[is_up] = v->height[at];
    }
    const float *h = v->height + i, slope = (ends[1] - ends[0]) / (2.4f * SPAN * cell);
    const float sides = (h[2] + h[-2] + h[2 * w] + h[-2 * w] - 4 * h[0]) / (4 * cell);
    const float free = ffl_ramp(0.3f, 0.03f, sides + 0.7f * slope), swing = 0.7f + 2.5f * free;
    k.east += swing * v->east[i];
    k.south += swing * v->south[i];

    const uint64_t dice = ffl_hash_cell(v->salt, v->box.x + i % w, v->box.z + i / w);
    k.east += 1.2f * (ffl_hash_unit(dice << 40) - 0.5f);
    k.south += 1.2f * (ffl_hash_unit(dice << 48) - 0.5f);
    const float water = sqrtf(area * (0.5f + 4 * ffl_minf(slope, 0.3f)) / 3500.0f);
    const float size = ffl_maxf(water - 1, 0) / (water + 2), patch = v->patches[i];
    const float open = ffl_ramp(0, 0.12f, -0.05f + 0.4f * size + patch + 0.1f * v->east[i]);
    float rows = 0, columns = 0;
    for (int n = -5; n <= 5; n++)
        rows += v->area[i + n], columns += v->area[i + n * w];
    const float scour = ffl_hash_unit(dice);
    k.depth = 2.0f * size * (0.2f + 0.8f * open * (0.5f + 0.5f * free)) *
              (0.45f + 1.2f * scour * scour + 0.4f * v->south[i]) *
              ffl_ramp(1.5f * v->river_area, 0.8f * v->river_area, ffl_maxf(rows, columns)) *
              ffl_ramp(0, 3, h[0] - ffl_maxf(v->lake[i], v->sea_level));
    k.width = (2 + 1.5f * size + 1.2f * k.depth) *
              (0.8f + 0.4f * ffl_hash_unit(dice << 24) + 0.25f * v->east[i]);
    k.width = ffl_minf(k.width, 6.5f);
    k.lean = 0.5f * v->south[i];
    return k;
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
    memset(v->down, WAY_NONE, count);
    for (int i = box.w + 1; i < (int)count - box.w - 1; i++)
        if (v->area[i] > 0.2f * 3500.0f)
            v->down[i] = (uint8_t)way_down(v, i);
    return FFL_OK;
}

ffl_status ffl_cut_runnels(ffl_job *job, const ffl_land *land, int level, int steps, ffl_sheet *s)
{
    enum { RIM = SPAN + 4 };
    const int depth = TRACED_LEVEL - level, side = 1 << depth;
    survey v;
    FFL_TRY(read_survey(job, land, box_grown(box_coarser(s->box, depth), STRAY + RIM), &v));
    const int left = (int)(v.box.x * side - s->box.x), top = (int)(v.box.z * side - s->box.z);
    memcpy(s->goal, s->planes[GROUND_HEIGHT], (size_t)s->count * sizeof *s->goal);
    bool has_any = false;
    for (int row = RIM; row < v.box.h - RIM; row++)
        for (int column = RIM; column < v.box.w - RIM; column++) {
            const int i = row * v.box.w + column, way = v.down[i];
            if (way == WAY_NONE || v.area[i] < 0.6f * 3500.0f)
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
