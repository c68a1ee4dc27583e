/* Soil at the refined levels: it lies where the slope can hold it, hides the rock's detail there, and
 * creeps. */
#include "erosion/stencil.h"

/* How far the neighbours are above a sample, on average. */
FFL_INLINE vf hollow_at(const float *at, int width)
{
    vf h = vf_load(at), sides = vf_all(0), corners = vf_all(0);
    FFL_UNROLL
    for (int way = 0; way < WAYS; way++)
        *(way < WAY_SE ? &sides : &corners) += beside(at, way, width) - h;
    return 0.125f * sides + 0.0625f * corners;
}

static void bury_detail(ffl_sheet *s, const float *outcrops, float shows_through)
{
    const int w = s->box.w;
    EACH_VECTOR (i, s->count) {
        const float *at = s->planes[GROUND_HEIGHT] + i;
        vf soil = vf_load(s->cover + i), h = vf_load(at), rough = vf_load(s->goal + i);
        /* Only falls count, so a sharp crest is as bare as its faces, and a gully holds soil. */
        vf east = vf_max(h - vf_min(vf_load(at + 2), vf_load(at - 2)), vf_all(0));
        vf south = vf_max(h - vf_min(vf_load(at + 2 * w), vf_load(at - 2 * w)), vf_all(0));
        vf slope = vf_sqrt(east * east + south * south) * (0.5f / s->cell);
        vf strain = slope * (1.0f + 1.1f * vf_load(outcrops + i)) / (FFL_STEEPEST_SOIL * soil + 0.01f);
        vf cover = vf_ramp(0, 0.15f, soil) * (1.0f - vf_ramp(0.8f, 1.15f, strain));
        /* The detail fades with the slope, faster than the swales of gentle hills do. Level ground is
         * silt, and has few. */
        vf shown = shows_through *
                   (0.3f + 2.0f * vf_ramp(0.005f, 0.04f, slope) - 1.3f * vf_ramp(0.05f, 0.3f, slope));
        vf buried = vf_lerp(h + hollow_at(at, w), rough, shown);
        vf_store_some(s->cover + i, cover, s->count - i);
        vf_store(s->goal + i, vf_lerp(rough, buried, cover));
    }
}

/* Streams keep the hollows sharper than the crests. */
static void aim_for_rounding(ffl_sheet *s)
{
    EACH_VECTOR (i, s->count) {
        const float *at = s->planes[GROUND_HEIGHT] + i;
        vf hollow = hollow_at(at, s->box.w);
        vf rate = vf_select(vf_less(hollow, vf_all(0)), vf_all(1.25f), vf_all(0.6f));
        vf_store(s->goal + i, vf_load(at) + vf_load(s->cover + i) * rate * hollow);
    }
}

const ffl_soil_kernels FFL_KERNELS(ffl_soil) = {bury_detail, aim_for_rounding};
