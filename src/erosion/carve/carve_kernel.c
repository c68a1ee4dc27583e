#include "erosion/carve/kernels.h"
#include "erosion/stencil.h"

static const float HALF_WIDTH = 2.5f; /* cells from a gully's bed to its brink */
static const float HEAD_M2 = 35;      /* drain to a gully's head on a slope of 1 */
static const float SOIL_CELL_M = 4;   /* in finer cells, soil hides all but steep ground */

typedef struct rise {
    vf east, south; /* metres in a cell */
} rise;

/* From the samples `out` cells away. */
FFL_INLINE rise rise_at(const float *at, int w, int out)
{
    const int down = out * w;
    vf falling = vf_load(at + down + out) - vf_load(at - down - out),
       rising = vf_load(at - down + out) - vf_load(at + down - out);
    return FFL_LITERAL(rise){
        (2.0f * (vf_load(at + out) - vf_load(at - out)) + falling + rising) * (0.125f / (float)out),
        (2.0f * (vf_load(at + down) - vf_load(at - down)) + falling - rising) * (0.125f / (float)out)};
}

FFL_INLINE vf size_of(rise r)
{
    return vf_sqrt(r.east * r.east + r.south * r.south + 1e-12f);
}

/* How far the mean of a sample and its neighbours lies above it. */
FFL_INLINE vf hollow_at(const float *at, int w)
{
    vf h = vf_load(at), sum = vf_all(0);
    FFL_UNROLL
    for (int way = 0; way < WAYS; way++)
        sum += (beside(at, way, w) - h) * (way < WAY_SE ? 0.125f : 0.0625f);
    return sum;
}

/* 1 where sediment covers the ground. */
FFL_INLINE vf loose_at(const ffl_sheet *s, int i)
{
    return vf_ramp(0, 0.8f + 0.1f * s->cell, vf_load(s->planes[GROUND_SEDIMENT] + i));
}

static void smooth_cut(const float *change, const float *wall, int width, int count, float cell,
                       float *next)
{
    EACH_VECTOR (i, count)
        vf_store_some(next + i,
                      vf_min(vf_load(change + i) + 0.9f * hollow_at(change + i, width),
                             height_for_fall(change + i, width, 1.5f * cell * vf_load(wall + i))),
                      count - i);
}

static void size_gullies(const ffl_sheet *s, const ffl_carving *carving)
{
    const ffl_carving c = *carving;
    const int w = s->box.w;
    const float cell = s->cell, per_area = 1 / (cell * cell), talus = 0.65f + 0.5f * c.ruggedness,
                bite = 0.6f + 0.8f * c.ruggedness;
    const float head_m2 = HEAD_M2 * (1.5f - c.ruggedness) * (1.5f - c.ruggedness);
    const float *height = s->planes[GROUND_HEIGHT], *area = s->planes[GROUND_AREA];
    EACH_VECTOR (i, s->count) {
        vf h = vf_load(height + i), slope = size_of(rise_at(height + i, w, 1)) * (1 / cell);
        /* A gully's sides add to the slope that is there, up to that of scree. A cliff is only fluted.
         */
        vf steepest = vf_max(vf_sqrt(vf_max(talus * talus - slope * slope, vf_all(0))),
                             0.45f * vf_min(slope, vf_all(1.5f)));
        vf most = HALF_WIDTH * cell * vf_min(bite * slope + 0.03f, steepest) *
                  vf_clamp(1.2f + 1.8f * vf_load(c.rock + i), 0.65f, 1.8f);
        /* The solve has fixed the rivers' levels, and nothing is cut under water. */
        most *= (1.0f - 0.8f * loose_at(s, i)) *
                vf_clamp(1.0f - vf_load(area + i) * (4 / c.river_area), 0, 1);
        most = vf_select(vf_less(vf_max(vf_load(s->planes[GROUND_LAKE] + i), vf_all(s->sea_level)), h),
                         most, vf_all(0));
        /* Gullies too wide for the bound would use it up and hardly show, so they are left out. */
        vf over = vf_min(most * (1 / (1.5f * c.depth + 1e-6f)), vf_all(1e3f)),
           left = 0.8f * vf_max(h - vf_load(c.floor + i), vf_all(0));
        most = most / (1.0f + over * over * over);
        vf_store(c.most + i, most * left / vf_sqrt(most * most + left * left + 1e-12f));
        /* A gully starts where flow gathers, and where catchment times the square of the slope is
         * enough (Montgomery and Dietrich 1992). */
        vf soil =
            vf_clamp(1.0f + 2.0f * vf_load(c.patches + i) - 1.5f * vf_load(c.rock + i), 0.35f, 2.5f);
        vf head = vf_max(lowest_around(area + i, w), vf_all(0)) +
                  soil * soil * head_m2 / (slope * slope + 0.01f);
        vf_store(c.head + i, vf_sqrt(1.0f + head * per_area));
    }
}

static void cut_gullies(const ffl_sheet *s, const ffl_carving *carving, const float *change,
                        float *next)
{
    const float *heads = carving->head, *mosts = carving->most, *area = s->planes[GROUND_AREA];
    const int w = s->box.w;
    const float per_cell = 1 / s->cell, onset = 0.5f + 2 * per_cell;
    EACH_VECTOR (i, s->count) {
        vf head = vf_load(heads + i), most = vf_load(mosts + i);
        vf size = vf_max(vf_sqrt(vf_max(vf_load(area + i), vf_all(0))) * per_cell - head, vf_all(0));
        vf wanted = most * size / (size + onset + 0.5f * head);
        vf fall = vf_max(0.6f * most, 0.0f - lowest_around(change + i, w)) * (1 / HALF_WIDTH);
        vf_store(next + i,
                 vf_min(0.5f * (vf_load(change + i) + 0.6f * hollow_at(change + i, w) - wanted),
                        height_for_fall(change + i, w, fall)));
    }
}

/* The fourth power of the slope down from one sample to the next, with its sign. */
FFL_INLINE vf pull_of(vf drop, float rate)
{
    vf slope = vf_max(vf_abs(drop) * rate, vf_all(1e-6f));
    slope *= slope;
    return vf_from_bits(vf_bits(slope * slope) | (vf_bits(drop) & 0x80000000u));
}

/* As pass_flow, but twice over with the same pulls. Each of the four planes holds those along one pair
 * of ways. */
static void pass_flow_twice(ffl_sheet *s, float *const *pulls)
{
    const int w = s->box.w, count = s->count;
    const float *height = s->planes[GROUND_HEIGHT], own = s->cell * s->cell;
    float *const pull[] = {pulls[0], pulls[1], pulls[2], pulls[3]}, *area = s->planes[GROUND_AREA];
    float *per_pull = s->next, *share = s->spare;
    EACH_VECTOR (i, count) {
        FFL_UNROLL
        for (int k = 0; k < 4; k++)
            vf_store(pull[k] + i, pull_of(vf_load(height + i) - beside(height + i, 2 * k, w),
                                          1 / way_length(2 * k)));
    }
    EACH_VECTOR (i, count) {
        vf total = vf_all(1e-24f);
        FFL_UNROLL
        for (int k = 0; k < 4; k++)
            total += vf_max(vf_load(pull[k] + i), vf_all(0)) -
                     vf_min(beside(pull[k] + i, 2 * k + 1, w), vf_all(0));
        vf_store(per_pull + i, 1.0f / total);
    }
    for (int step = 0; step < 2; step++) {
        EACH_VECTOR (i, count)
            vf_store(share + i, vf_load(area + i) * vf_load(per_pull + i));
        EACH_VECTOR (i, count) {
            vf total = vf_all(own);
            FFL_UNROLL
            for (int k = 0; k < 4; k++)
                total += vf_max(beside(pull[k] + i, 2 * k + 1, w), vf_all(0)) *
                             beside(share + i, 2 * k + 1, w) -
                         vf_min(vf_load(pull[k] + i), vf_all(0)) * beside(share + i, 2 * k, w);
            vf_store(area + i, vf_min(total, vf_all(1e12f)));
        }
    }
}

/* The ground up to a cell east and south of a sample. */
FFL_INLINE vf shifted(const float *at, int w, vf east, vf south)
{
    vm west = vf_less(east, vf_all(0)), north = vf_less(south, vf_all(0));
    vf side = vf_select(west, beside(at, WAY_W, w), beside(at, WAY_E, w));
    vf end = vf_select(north, beside(at, WAY_N, w), beside(at, WAY_S, w));
    vf corner = vf_select(north, vf_select(west, beside(at, WAY_NW, w), beside(at, WAY_NE, w)),
                          vf_select(west, beside(at, WAY_SW, w), beside(at, WAY_SE, w)));
    return vf_lerp(vf_lerp(vf_load(at), side, vf_abs(east)), vf_lerp(end, corner, vf_abs(east)),
                   vf_abs(south));
}

/* The steepest fall from a neighbour to the next sample out: on a crest, that of its faces. */
FFL_INLINE vf face_at(const float *at, int w)
{
    vf face = vf_all(0);
    FFL_UNROLL
    for (int way = 0; way < WAYS; way++)
        face = vf_max(face, (beside(at, way, w) - vf_load(at + 2 * way_offset(way, w))) *
                                (1 / way_length(way)));
    return face;
}

static void aim_for_weather(ffl_sheet *s, const ffl_carving *carving)
{
    const ffl_carving c = *carving;
    const int w = s->box.w;
    const float cell = s->cell, fine = 1 / (1 + cell * cell / (SOIL_CELL_M * SOIL_CELL_M));
    EACH_VECTOR (i, s->count) {
        const float *at = s->goal + i;
        const rise wide = rise_at(at, w, 2);
        vf h = vf_load(at), slope = size_of(rise_at(at, w, 1)) * (1 / cell), hollow = hollow_at(at, w),
           face = face_at(at, w);
        vf loose = loose_at(s, i);
        vf steep = vf_max(slope, face * (0.85f / cell)) - 0.7f * vf_load(c.patches + i) +
                   0.4f * (c.ruggedness - 0.5f);
        vf bare = vf_ramp(0.7f + 0.25f * fine, 1.3f + 0.2f * fine,
                          0.5f * (steep + size_of(wide) * (1 / cell) - 0.7f * vf_load(c.patches + i))) *
                  (1.0f - loose);
        vf sharp = vf_ramp(0.15f + 0.25f * fine, 0.5f + 0.35f * fine, steep) * (1.0f - loose);
        vf crest = vf_max(0.0f - hollow, vf_all(0)) * sharp;

        vf change = 0.4f * (hollow + crest) * (1.0f - 0.7f * sharp) +
                    vf_min(0.9f * crest, vf_max(height_for_fall(at, w, face) - h, vf_all(0)));
        change += 0.27f * (1 - 0.75f * fine) * cell * (vf_min(slope, vf_all(0.8f)) + 0.04f) *
                  (1.0f - 0.7f * loose) * vf_load(c.swell + i);
        change += (1.3f - 0.65f * fine) * cell * bare * (vf_load(c.crags + i) + 0.25f);
        /* Scree and small fans gather where a steep slope gives way to one that they can rest on. */
        vf east = wide.east / size_of(wide), south = wide.south / size_of(wide);
        vf above = shifted(at, w, east, south) - h,
           below = h - shifted(at, w, 0.0f - east, 0.0f - south);
        vf scree = 1.6f * c.sediment * vf_clamp(above - below - 0.05f * cell, 0, 0.5f * cell) *
                   vf_ramp(0.2f * cell, 0.6f * cell, above) *
                   (1.0f - vf_ramp(0.45f * cell, 0.75f * cell, below));
        vf_store(s->planes[GROUND_SEDIMENT] + i, vf_load(s->planes[GROUND_SEDIMENT] + i) + scree);
        change += 0.5f * scree;
        /* A shift along the contour bends crests and gullies off the lattice, and leaves a plain slope
         * alone. */
        vf bend = 1.4f * (1.0f - 0.5f * fine * (1.0f - bare));
        vf aside = vf_clamp(bend * vf_load(c.sway + i), -1, 1);
        vf_store(s->next + i, shifted(at, w, aside * south, 0.0f - aside * east) + change);
    }
}

/* The part of a sample that alternates along one axis. Subdivision leaves some, which would show as a
 * grid. */
FFL_INLINE vf ripple_at(const float *at, int step)
{
    vf h = vf_load(at);
    return 0.25f * ((h - vf_load(at + step)) + (h - vf_load(at - step))) -
           0.0625f * ((h - vf_load(at + 2 * step)) + (h - vf_load(at - 2 * step)));
}

/* Small differences are the rounding of the source's heights, the seams between its cells, or under
 * sediment. A drawn line leaves no trace on ground that has moved away from it. */
static void aim_for_source(ffl_sheet *s, const ffl_carving *carving)
{
    const float small = carving->step + 0.03f * s->cell, *source = carving->source;
    const float drawn = 1 - carving->valleys;
    EACH_VECTOR (i, s->count) {
        vf missing = vf_load(source + i) - vf_load(s->goal + i);
        const float *at = s->planes[GROUND_HEIGHT] + i;
        vf hidden = small + vf_min(vf_load(s->planes[GROUND_SEDIMENT] + i), vf_all(4 * s->cell)) +
                    drawn * vf_abs(vf_load(at) - vf_load(s->goal + i));
        vf_store(s->goal + i, vf_load(at) - ripple_at(at, 1) - ripple_at(at, s->box.w) +
                                  (missing - vf_min(vf_max(missing, 0.0f - hidden), hidden)));
    }
}

static void bound_goal(ffl_sheet *s, const ffl_carving *carving, const float *base, const float *change)
{
    const float *source = carving->source, *floors = carving->floor;
    float *goal = s->goal;
    EACH_VECTOR (i, s->count) {
        vf floor = vf_load(floors + i),
           wanted = change ? vf_load(base + i) + vf_load(change + i) : vf_load(base + i);
        vf_store(goal + i,
                 vf_min(vf_max(wanted, floor), vf_load(source + i) + (vf_load(source + i) - floor)));
    }
}

const ffl_carve_kernels FFL_KERNELS(ffl_carve) = {smooth_cut,   aim_for_source, aim_for_weather,
                                                  size_gullies, cut_gullies,    pass_flow_twice,
                                                  bound_goal};
