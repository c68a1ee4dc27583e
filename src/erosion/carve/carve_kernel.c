#include "erosion/carve/kernels.h"
#include "erosion/stencil.h"

static const float HALF_WIDTH = 2.5f; /* cells from a gully's bed to its brink */

FFL_INLINE vf slope_at(const float *at, int w, float cell)
{
    vf falling = beside(at, WAY_SE, w) - beside(at, WAY_NW, w),
       rising = beside(at, WAY_NE, w) - beside(at, WAY_SW, w);
    vf east = 2.0f * (vf_load(at + 1) - vf_load(at - 1)) + falling + rising;
    vf south = 2.0f * (vf_load(at + w) - vf_load(at - w)) + falling - rising;
    return vf_sqrt(east * east + south * south + 1e-12f) * (0.125f / cell);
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

static void size_gullies(const ffl_gullies *gullies, const ffl_gully_ground *ground)
{
    const ffl_gullies g = *gullies;
    const float talus = 0.6f + 0.5f * g.ruggedness, bite = 0.6f + 0.8f * g.ruggedness;
    const float head_m2 = 60 * (1.5f - g.ruggedness) * (1.5f - g.ruggedness);
    const float s0 = 0.03f, wide = 0.8f, ease = 0.8f, rock = 1, steep = 0.35f, n0 = 1.5f, pt = 2;
    EACH_VECTOR (i, g.count) {
        vf slope = slope_at(ground->height + i, g.width, g.cell);
        /* A gully's sides add to the slope that is there, up to that of scree. A cliff is only fluted.
         */
        vf wall =
            vf_min(bite * slope + s0, vf_max(vf_sqrt(vf_max(talus * talus - slope * slope, vf_all(0))),
                                             steep * vf_min(slope, vf_all(1.5f))));
        vf most = HALF_WIDTH * g.cell * wall *
                  vf_clamp(1.0f + rock * vf_load(ground->hardness + i), 0.3f, 1.7f);
        if (ground->sediment)
            most *= 1.0f - 0.85f * vf_ramp(0, 1, vf_load(ground->sediment + i));
        /* Valleys too wide for the bound would use it up and hardly show, so they are left out. */
        vf over = vf_min(most * (1 / (wide * g.depth + 1e-6f)), vf_all(1e3f));
        most = most / (1.0f + over * over * over);
        vf left = ease * vf_max(vf_load(ground->height + i) - vf_load(ground->floor + i), vf_all(0));
        vf_store(g.most + i, most * left / vf_sqrt(most * most + left * left + 1e-12f));
        /* A channel starts where catchment times the square of the slope is enough (Montgomery and
         * Dietrich 1992). */
        vf soil = vf_clamp(1.0f + pt * vf_load(ground->patches + i), 0.35f, 3);
        vf_store(g.head + i,
                 vf_sqrt(n0 + soil * soil * (head_m2 / (g.cell * g.cell)) / (slope * slope + 0.01f)));
    }
}

static void cut_gullies(const ffl_gullies *gullies, const float *area, const float *cut, float *next)
{
    const ffl_gullies g = *gullies;
    const float c0 = 2, c1 = 0.7f, rate = 0.5f, bl = 0.3f;
    EACH_VECTOR (i, g.count) {
        vf head = vf_load(g.head + i), most = vf_load(g.most + i), here = vf_load(cut + i);
        vf size =
            vf_max(vf_sqrt(vf_max(vf_load(area + i), vf_all(0))) * (1 / g.cell) - head, vf_all(0));
        vf wanted = most * size / (size + c0 + c1 * head);
        /* The cut is kept as a height, below 0. */
        vf fall = vf_max(most, 0.0f - lowest_around(cut + i, g.width)) * (1 / HALF_WIDTH);
        vf widened = height_for_fall(cut + i, g.width, fall);
        vf_store(next + i,
                 vf_min(vf_lerp(here + bl * hollow_at(cut + i, g.width), 0.0f - wanted, vf_all(rate)),
                        widened));
    }
}

static void aim_for_weather(ffl_sheet *s, const ffl_weather *weather)
{
    const ffl_weather w = *weather;
    const float cell = s->cell;
    const float soft = 0.9f, sw = 0.12f, cr = 0.8f;
    EACH_VECTOR (i, s->count) {
        const float *at = s->planes[GROUND_HEIGHT] + i;
        vf slope = slope_at(at, s->box.w, cell), hollow = hollow_at(at, s->box.w);
        vf loose = vf_ramp(0, 0.6f, vf_load(s->planes[GROUND_SEDIMENT] + i));
        vf bare =
            vf_ramp(0.85f, 1.3f, slope - 0.7f * vf_load(w.patches + i) + 0.4f * (w.ruggedness - 0.5f)) *
            (1.0f - loose);
        vf change = soft * hollow * (1.0f - 0.7f * bare);
        change += sw * cell * (vf_min(slope, vf_all(0.8f)) + 0.03f) * (1.0f - 0.7f * loose) *
                  vf_load(w.swell + i);
        change += cr * cell * bare * (vf_load(w.crags + i) + 0.45f);
        vf_store(s->goal + i, vf_load(at) + change);
    }
}

const ffl_carve_kernels FFL_KERNELS(ffl_carve) = {size_gullies, cut_gullies, aim_for_weather};
