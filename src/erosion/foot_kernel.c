/* The feet of hills. Wash planes the gentle ground back into them, while they keep their slope. So a
 * floor ends in a sharp line, which follows every spur and runs up every hollow. */
#include "erosion/sheet.h"
#include "erosion/slope_parts.h"

/* From 0 to 1: ground that is gentle, and hollow or wet, and so not a crest. */
FFL_INLINE vf floor_at(const ffl_sheet *s, const ffl_slopes *p, int i)
{
    const vf slope = vf_load(p->fall + i) * (1 / s->cell),
             hollow = vf_load(p->hollow + i) * (1 / s->cell);
    const vf cells = vf_load(s->planes[GROUND_AREA] + i) * (1 / (s->cell * s->cell));
    return vf_ramp(0.14f, 0.055f, slope - vf_min(hollow, vf_all(0))) *
           vf_ramp(5, 15, cells + 400.0f * hollow);
}

/* Sets `goal`, and puts in `room` the fall of the floor that is planed. */
static void aim(const ffl_sheet *sheet, const ffl_slopes *slopes)
{
    const ffl_sheet s = *sheet;
    const ffl_slopes p = *slopes;
    EACH_VECTOR (i, s.count) {
        vf_store(p.room + i, vf_load(p.fall + i));
        vf_store(s.goal + i, floor_at(&s, &p, i));
    }
    spread(&s, p.room, s.spare);
    spread(&s, s.goal, s.spare);
    EACH_VECTOR (i, s.count) {
        const vf h = vf_load(s.planes[GROUND_HEIGHT] + i), patch = vf_load(p.patches + i),
                 around = vf_load(p.room + i) * (1 / SPREAD_SUM),
                 floors = vf_load(s.goal + i) * (1 / SPREAD_SUM);
        const vf water = vf_max(vf_load(s.planes[GROUND_LAKE] + i), vf_all(s.sea_level));
        /* Some feet are buried in their own soil instead. */
        const vf depth = p.is.feet * vf_min(around + 0.05f * s.cell, vf_all(0.25f * s.cell)) *
                         vf_load(p.round + i) * vf_clamp(0.8f + 2.5f * patch, 0.1f, 1.3f) * floors /
                         (floors + 0.3f);
        vf_store(s.goal + i, vf_max(h - vf_min(depth, 0.5f * (h - water)), vf_load(s.rim + i)));
        vf_store(p.room + i, 0.3f * around + 0.035f * s.cell);
    }
}

static void plane(ffl_sheet *s, const ffl_slopes *p)
{
    aim(s, p);
    const int w = s->box.w;
    for (int step = 0; step < p->is.planings; step++) {
        const float *height = s->planes[GROUND_HEIGHT], *goal = s->goal, *fall = p->room;
        float *next = s->next;
        EACH_VECTOR (i, s->count) {
            const vf h = vf_load(height + i),
                     floor = height_for_fall(height + i, w,
                                             vf_load(fall + i) + 2.0f * least_drop(h, s->cell));
            vf_store(next + i, vf_min(h, vf_max(vf_load(goal + i), floor)));
        }
        ffl_take_next(s, GROUND_HEIGHT);
    }
}

const ffl_foot_kernels FFL_KERNELS(ffl_foot) = {plane};
