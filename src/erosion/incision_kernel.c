/* Runoff and creep, stepped through time together. Water cuts where enough of it has gathered, which
 * gathers more, while creep and slides wear back the sides and rub out the smaller hollows. The hills
 * rise by about as much as they lose. So valleys space themselves, join at grade, and leave clean,
 * convex spurs between them. */
#include "erosion/sheet.h"
#include "erosion/slope_parts.h"

/* In a step, a sample may sink by this share of the drop to its lowest neighbour, and that neighbour
 * may rise by the rest. So the land still drains. */
static const float MOST_SUNK = 0.72f;

static const float LEAST_BED = 0.03f; /* a gentler bed could not shift, and would keep to the lattice */
static const float SWEEPING = 4e4f;   /* square metres of catchment */
static const float REPOSE = 0.65f;    /* the slope of scree */

/* Sets what stays the same through the ages. */
static void prepare(const ffl_sheet *sheet, const ffl_slopes *slopes)
{
    const ffl_sheet s = *sheet;
    const ffl_slopes p = *slopes;
    EACH_VECTOR (i, s.count) /* a crest counts as steep */
        vf_store(p.lift + i, vf_load(p.fall + i) - 2.0f * vf_min(vf_load(p.hollow + i), vf_all(0)));
    spread(&s, p.lift, s.spare);
    memcpy(p.room, s.planes[GROUND_AREA], (size_t)s.count * sizeof *p.room);
    spread(&s, p.room, s.spare);
    memcpy(p.base, s.planes[GROUND_HEIGHT], (size_t)s.count * sizeof *p.base);
    spread(&s, p.base, s.spare);
    EACH_VECTOR (i, s.count) {
        const vf h = vf_load(s.planes[GROUND_HEIGHT] + i), slope = vf_load(p.fall + i) * (1 / s.cell),
                 hard = vf_load(p.hard + i), bare = bare_at(&s, &p, i), runs_off = runoff_at(&p, i);
        const vf frost = frost_at(&p, i);
        const vf around = vf_load(p.lift + i) * (1 / (SPREAD_SUM * s.cell));
        /* Scree lies at the foot of ground that is too steep for it. It buries the rock, soaks up rain
         * and creeps. */
        const vf sunk = vf_load(p.base + i) * (1 / SPREAD_SUM) - h,
                 strain = vf_load(s.planes[GROUND_STRAIN] + i);
        const vf talus = p.is.scree * vf_ramp(0.3f, 0.6f, around) * vf_ramp(1.15f, 0.8f, slope) *
                         vf_ramp(-0.02f * s.cell, 0.1f * s.cell, sunk) * vf_ramp(0.6f, 0.9f, strain);
        vf_store(s.planes[GROUND_STRAIN] + i, vf_lerp(strain, vf_min(strain, vf_all(0.75f)), talus));
        const vf easy = vf_clamp(
            1.0f + 0.9f * vf_load(p.patches + i) + p.is.tracts * vf_load(p.outcrops + i), 0.2f, 1.6f);
        /* Far down a long slope every sample has much water, and only those with more than the rest
         * cut. */
        const vf source = p.is.source *
                          (1.0f + p.is.sparse * frost * (1.0f + 3.0f * vf_ramp(0.65f, 0.3f, around))) /
                          (easy * runs_off * (1.0f + (p.is.rills - 1) * bare) + 1e-3f),
                 crowd = vf_min(0.7f * vf_load(s.planes[GROUND_AREA] + i), vf_all(p.is.sheet * s.cell));
        vf_store(p.yield + i, 1.0f / (source + crowd));
        const vf soft = runs_off * (1.0f - p.is.on_hard * hard * (1.0f - 0.6f * frost)) *
                        (1.0f - p.is.on_steep * vf_ramp(0.35f, 0.75f, around)) *
                        (1.0f - p.is.on_gentle * vf_ramp(0.2f, 0.04f, around)) *
                        (1.0f - 0.5f * p.is.on_ice * vf_ramp(0.2f, 0.7f, vf_load(p.ice + i)));
        vf_store(
            p.bite + i,
            (p.is.bite * s.cell) * (1.0f - p.is.on_frost * frost * vf_ramp(0.04f, 0.22f, around)) *
                (1.0f - 0.3f * frost *
                            (p.steepness ? vf_ramp(1, 0.65f, vf_load(p.steepness + i)) : vf_all(0))) *
                soft * easy * (1.0f - 0.8f * talus));
        vf_store(p.steepest + i,
                 s.cell *
                     vf_max((p.is.steeper + 0.45f * hard + 0.1f * p.is.sparse * frost) * slope,
                            vf_min(vf_all(0.5f), 0.08f + 1.25f * around) + 0.22f * vf_max(bare, hard)));
        /* Where soil is hard to move, valleys are close together and narrow. */
        const vf soil = vf_load(p.round + i) * vf_clamp(1.6f - 0.7f * easy, 0.7f, 1.15f);
        vf_store(p.round + i, vf_max(soil, talus));
        /* Below a lake's level, a valley would flood as far as the lake's samples go, and end square.
         */
        const vf water = vf_max(vf_load(s.planes[GROUND_LAKE] + i), vf_all(s.sea_level)),
                 rim = vf_load(s.rim + i);
        vf_store(p.base + i, vf_max(water + 0.15f * (h - water), rim));
        const vf hilly = vf_ramp(0.05f, 0.32f, around) * (1.0f - 0.8f * vf_ramp(0.35f, 0.65f, around));
        vf_store(p.banks + i, p.is.banks * (1.0f - 0.75f * vf_ramp(0.25f, 0.6f, around)) *
                                  vf_clamp(0.9f + 0.9f * vf_load(p.swell + i), 0.45f, 1.4f));
        /* Ground near a large valley rises less, or it would end in a wall. */
        const vf aloof = 1.0f / (1.0f + vf_load(p.room + i) * (1 / (SPREAD_SUM * 700 * s.cell)));
        vf_store(p.lift + i, (p.is.lift * s.cell) * (1.0f - frost * vf_ramp(0.12f, 0.4f, around)) *
                                 easy * aloof * hilly * runs_off * soil *
                                 vf_ramp(0, 0.6f * s.cell, vf_min(h - vf_max(water, rim), p.high - h)));
    }
}

/* Water that followed the slope alone would stay spread on an even one, and run along the lattice. */
static void scatter_lures(const ffl_sheet *s, const ffl_slopes *p)
{
    for (int row = 0; row < s->box.h; row++)
        EACH_VECTOR (column, s->box.w) {
            const vu dice = dice_at(columns_of(s, column), vu_all(row_of(s, row)), s->salt + 5);
            const vf lure = 1.0f + p->is.lure * (signed_byte(dice, 0) +
                                                 vf_load(p->sway + row * s->box.w + column)),
                     squared = lure * lure;
            vf_store(p->lure + row * s->box.w + column, squared * squared);
        }
}

/* Water is shared out by the cube of the slope. */
FFL_INLINE vf pull_of(vf drop, int way)
{
    const vf down = vf_max(drop, vf_all(0)), cubed = down * down * down;
    return way < WAY_SE ? cubed : 0.35355f * cubed;
}

/* From the slopes along a sample's four lines. */
FFL_INLINE vf steepest_of(const vf lines[4])
{
    return vf_sqrt(vf_max(lines[0] * lines[0] + lines[1] * lines[1],
                          0.5f * (lines[2] * lines[2] + lines[3] * lines[3])));
}

/* Sets `goal` and `room`, and puts in `spare` each sample's water for a unit of pull. */
static void aim_step(const ffl_sheet *sheet, const ffl_slopes *slopes, int first, float rate)
{
    const ffl_sheet s = *sheet;
    const ffl_slopes p = *slopes;
    const int w = s.box.w;
    const float *height = s.planes[GROUND_HEIGHT], per_river = 1.3f / p.river_area,
                repose = REPOSE * s.cell, graded = p.is.graded * s.cell;
    EACH_VECTOR (j, s.count - 2 * first) {
        const int i = first + j;
        const vf h = vf_load(height + i), area = vf_load(s.planes[GROUND_AREA] + i);
        vf down[4], up[4], bend[4], pull = vf_all(1e-18f), near = vf_all(0);
        FFL_UNROLL
        for (int way = 0; way < WAYS; way += 2) {
            const vf a = h - beside(height + i, way, w), b = h - beside(height + i, way + 1, w);
            pull += pull_of(a, way) * beside(p.lure + i, way, w) +
                    pull_of(b, way) * beside(p.lure + i, way + 1, w);
            near +=
                (way < WAY_SE ? 0.1667f : 0.0833f) * (beside(s.planes[GROUND_AREA] + i, way, w) +
                                                      beside(s.planes[GROUND_AREA] + i, way + 1, w));
            down[way / 2] = vf_max(vf_max(a, b), vf_all(0));
            up[way / 2] = vf_min(vf_min(a, b), vf_all(0));
            bend[way / 2] = a + b;
        }
        vf_store(s.spare + i, area / pull);
        const vf fall = steepest_of(down);
        /* A stream wears its banks too. One that cut a single row of samples would keep to it. */
        const vf wet = vf_lerp(area, near, vf_load(p.banks + i)),
                 root = vf_sqrt(wet * vf_load(p.yield + i)), power = vf_max(root - 1.0f, vf_all(0));
        /* A bed is cut little once it is as gentle as its water can keep it. */
        const vf excess = vf_max(fall - LEAST_BED * s.cell, vf_all(0)) * root, force = excess * excess;
        const vf cut = vf_min(rate * vf_load(p.bite + i) * power * force /
                                  ((power + p.is.grown) * (force + graded * graded)),
                              MOST_SUNK * fall);
        const vf bulge = 0.1667f * (bend[0] + bend[1]) + 0.0417f * (bend[2] + bend[3]);
        const vf slid = 0.6f * vf_max(fall - vf_load(p.steepest + i), vf_all(0));
        /* The solve has fixed the levels of the rivers. */
        const vf dry = vf_clamp(1.5f - per_river * vf_max(area, near), 0, 1);
        /* A large stream carries off what creeps into it, and so keeps a sharp bed. */
        const vf swept = p.is.swept * vf_clamp((1 / SWEEPING) * vf_max(area, near) - 0.3f, 0, 1);
        const vf lift = vf_load(p.lift + i), crept = p.is.creep * vf_load(p.round + i) *
                                                         (bulge - swept * vf_min(bulge, vf_all(0))) +
                                                     p.is.spall * vf_max(bulge, vf_all(0));
        /* Scree gathers under ground that is too steep for it, and most under a chute. It needs a
         * slope of 1.05 reposes, of which one line has at least 1 / sqrt(2). */
        vf scree = vf_all(0);
        if (p.is.scree > 0 && vm_any(vf_less(vf_min(vf_min(up[0], up[1]), vf_min(up[2], up[3])),
                                             vf_all(-0.74f * repose))))
            scree = vf_max(vf_min(steepest_of(up) - 1.05f * repose, repose - fall), vf_all(0)) *
                    vf_min(0.1f + 0.15f * root, vf_all(0.5f));
        vf_store(s.goal + i, h - slid - crept + dry * (lift - cut + p.is.scree * scree));
        vf_store(p.room + i, vf_max(vf_max(down[0], down[1]), vf_max(down[2], down[3])));
    }
}

/* Passes the water on, and moves the ground, into `next`. */
static void take_step(const ffl_sheet *sheet, const ffl_slopes *slopes, int first)
{
    const ffl_sheet s = *sheet;
    const ffl_slopes p = *slopes;
    const int w = s.box.w;
    const float *height = s.planes[GROUND_HEIGHT];
    EACH_VECTOR (j, s.count - 2 * first) {
        const int i = first + j;
        const vf h = vf_load(height + i), room = vf_load(p.room + i), gap = least_drop(h, s.cell);
        vf water = vf_all(0), above = vf_all(s.cell);
        FFL_UNROLL
        for (int way = 0; way < WAYS; way++) {
            const vf drop = beside(height + i, way, w) - h;
            water += pull_of(drop, way) * beside(s.spare + i, way, w);
            above = vf_select(vf_less(drop, beside(p.room + i, way, w)), above, vf_min(above, drop));
        }
        vf_store(s.planes[GROUND_AREA] + i,
                 vf_min(water * vf_load(p.lure + i) + s.cell * s.cell, vf_all(1e12f)));
        const vf least = vf_min(vf_max(h - MOST_SUNK * room + 0.5f * gap, vf_load(p.base + i)), h);
        const vm may_rise = vf_less(vf_all(0), room) & vf_less(vf_all(s.deep), h);
        const vf most = vf_select(may_rise, vf_max(h + (1 - MOST_SUNK) * above - 0.5f * gap, h), h);
        vf_store(s.next + i, vf_min(vf_max(vf_load(s.goal + i), least), most));
    }
}

static void incise(ffl_sheet *s, const ffl_slopes *p)
{
    prepare(s, p);
    scatter_lures(s, p);
    memcpy(s->next, s->planes[GROUND_HEIGHT], (size_t)s->count * sizeof *s->next);
    for (int age = 0; age < p->is.ages; age++) {
        /* The first water is the level above's, which lies along its lattice. */
        aim_step(s, p, 2 * age * s->box.w, ffl_minf(0.4f * (float)age, 1));
        take_step(s, p, (2 * age + 1) * s->box.w);
        ffl_take_next(s, GROUND_HEIGHT);
    }
}

const ffl_incision_kernels FFL_KERNELS(ffl_incision) = {incise};
