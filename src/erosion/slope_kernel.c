/* The form of slopes at one level, and the moves toward it. */
#include "erosion/slope_parts.h"

static const float CLEARING_M = 3000; /* the water of this much slope keeps a hollow clear of soil */

/* How far the neighbours are above a sample, on average. */
FFL_INLINE vf hollow_at(const float *at, int width)
{
    vf h = vf_load(at), sides = vf_all(0), corners = vf_all(0);
    FFL_UNROLL
    for (int way = 0; way < WAYS; way++)
        *(way < WAY_SE ? &sides : &corners) += beside(at, way, width) - h;
    return 0.1667f * sides + 0.0417f * corners;
}

/* The same for a blur of five samples by five. */
FFL_INLINE vf basin_at(const float *at, int width)
{
    static const float WEIGHTS[5] = {0.1f, 0.25f, 0.3f, 0.25f, 0.1f};
    const vf h = vf_load(at);
    vf sum = vf_all(0);
    FFL_UNROLL
    for (int n = 0; n < 25; n++)
        sum +=
            (WEIGHTS[n / 5] * WEIGHTS[n % 5]) * (vf_load(at + (n / 5 - 2) * width + (n % 5 - 2)) - h);
    return sum;
}

static void measure(const ffl_sheet *s, const ffl_slopes *p)
{
    const int w = s->box.w;
    const float *height = s->planes[GROUND_HEIGHT];
    float *fall = p->fall, *hollow = p->hollow;
    EACH_VECTOR (i, s->count) {
        const float *at = height + i;
        vf h = vf_load(at), e = vf_load(at + 2) - h, west = vf_load(at - 2) - h;
        vf south = vf_load(at + 2 * w) - h, north = vf_load(at - 2 * w) - h;
        vf x = vf_min(vf_min(e, west), vf_all(0)), z = vf_min(vf_min(south, north), vf_all(0));
        vf_store(fall + i, 0.5f * vf_sqrt(x * x + z * z));
        vf_store(hollow + i, 0.25f * ((e + west) + (south + north)));
    }
}

/* Strain is handed down from level to level. If the finest measured their own, every lump that they
 * made would bare more rock. This also adds the ledges to `goal`. */
static void judge_strain(const ffl_sheet *sheet, const ffl_slopes *slopes)
{
    const ffl_sheet s = *sheet;
    const ffl_slopes p = *slopes;
    EACH_VECTOR (i, s.count) {
        vf h = vf_load(s.planes[GROUND_HEIGHT] + i), patch = vf_load(p.patches + i),
           outcrop = vf_load(p.outcrops + i);
        vf bed, ledge = ledge_at(h + 1500.0f * vf_load(p.dip + i) + (0.6f * p.is.bed) * outcrop +
                                     (3 * s.cell) * patch +
                                     (p.knobs ? (0.9f * p.is.bed) * vf_load(p.knobs + i) : vf_all(0)),
                                 p.is.bed, p.salt, &bed);
        vf slope = vf_load(p.fall + i) * (1 / s.cell);
        vf fresh =
            vf_max(slope - vf_clamp(vf_load(p.hollow + i) * (0.3f / s.cell), -0.1f, 0.3f), vf_all(0));
        const vf scoured = scoured_at(&p, i), soil = vf_load(p.soil + i);
        vf hard = vf_max(vf_ramp(-0.2f, 0.1f, outcrop - 1.2f * vf_max(soil - 0.75f, vf_all(0))) *
                             vf_ramp(0.18f, 0.5f, slope),
                         scoured * vf_ramp(0.02f, 0.1f, slope));
        if (p.steepness)
            hard *= vf_clamp(1.0f + vf_load(p.steepness + i), 0, 1);
        const vf even = even_at(&p, i);
        hard = vf_lerp(hard, 0.3f * vf_ramp(0.05f, 0.3f, slope) + 0.2f * hard, even);
        vf_store(p.hard + i, hard);
        fresh += 0.35f * scoured * hard * vf_ramp(-0.15f, 0.25f, outcrop);
        fresh *= (1.0f + outcrop - 0.5f * patch) / (0.4f + 0.7f * vf_sqrt(soil));
        vf strain = p.is.rejudged < 1
                        ? vf_lerp(vf_load(s.planes[GROUND_STRAIN] + i), fresh, vf_all(p.is.rejudged))
                        : fresh;
        vf shown = vf_ramp(0.65f, 1, strain + 0.4f * outcrop);
        vf_store(s.planes[GROUND_STRAIN] + i, vf_min(strain + 0.35f * shown * (bed - 0.3f), vf_all(2)));
        vf_store(s.goal + i, vf_load(s.goal + i) +
                                 p.is.ledges * (1.0f - 0.6f * even) *
                                     vf_max(shown, p.is.banded * hard * vf_ramp(0.25f, 0.6f, slope)) *
                                     vf_ramp(-0.35f, 0.25f, patch) * ledge);
    }
}

/* Subdivision blunts creases. `sharp` is from a sample to where the faces on either side of it would
 * meet, and `along` is the bend in the direction that bends least, which on a crease is only stairs. */
static void find_creases(const ffl_sheet *s, float along, float *sharp, float *goal)
{
    const int w = s->box.w;
    const float *height = s->planes[GROUND_HEIGHT];
    EACH_VECTOR (i, s->count) {
        const float *at = height + i;
        vf h = vf_load(at), crease = vf_all(0), weights = vf_all(1e-20f), bends[4];
        FFL_UNROLL
        for (int line = 0; line < 4; line++) {
            const int step = way_offset(2 * line, w);
            vf a = vf_load(at + step), b = vf_load(at - step), near_a = a - h, near_b = b - h;
            vf from_a = near_a + (a - vf_load(at + 2 * step)),
               from_b = near_b + (b - vf_load(at - 2 * step));
            bends[line] = (near_a + near_b) * (line < 2 ? 1 : 0.5f);
            vf weight = bends[line] * bends[line];
            crease += weight * (line < 2 ? 1 : 0.6f) *
                      vf_max(vf_min(from_a, from_b), vf_min(vf_max(from_a, from_b), vf_all(0)));
            weights += weight;
        }
        vf_store(sharp + i, crease / weights);
        vf mean = 0.25f * ((bends[0] + bends[1]) + (bends[2] + bends[3]));
        vf u = bends[0] - bends[1], v = bends[2] - bends[3], spread = 0.5f * vf_sqrt(u * u + v * v);
        vf_store(goal + i, h + along * (mean - vf_min(vf_max(mean, 0.0f - spread), spread)));
    }
}

/* How much higher the ground is, a part of a cell along one axis. Some of the plain slope is left out,
 * so that creases bend more than faces do. */
FFL_INLINE vf shifted(const float *at, int step, vf by)
{
    vf ahead = vf_select(vf_less(by, vf_all(0)), vf_load(at - step), vf_load(at + step)) - vf_load(at);
    return vf_abs(by) * ahead - (0.25f * 0.3f) * by * (vf_load(at + 2 * step) - vf_load(at - 2 * step));
}

static void aim(ffl_sheet *sheet, const ffl_slopes *slopes)
{
    const ffl_sheet s = *sheet;
    const ffl_slopes p = *slopes;
    measure(&s, &p);
    find_creases(&s, p.is.along, s.spare, s.goal);
    if (p.is.rejudged > 0)
        judge_strain(&s, &p);
    EACH_VECTOR (i, s.count) {
        const float *at = s.planes[GROUND_HEIGHT] + i;
        vf strain = vf_load(s.planes[GROUND_STRAIN] + i), sharp = vf_load(s.spare + i);
        vf round = vf_min(1.7f * vf_load(p.soil + i), vf_all(1)) *
                   vf_clamp(3.0f * (p.is.rounded - strain), 0, 1);
        if (p.is.bared > 0)
            round *= 1.0f - p.is.bared * vf_load(p.hard + i);
        const vf frost = frost_at(&p, i), rugged = 1.0f - 0.3f * even_at(&p, i);
        round *= 1.0f - 0.95f * frost * vf_ramp(0.04f * s.cell, 0.25f * s.cell, vf_load(p.fall + i));
        vf_store(p.round + i, round);
        /* Soil fills a hollow until enough water runs there to clear it. */
        vf gathered =
            vf_min(vf_load(s.planes[GROUND_AREA] + i) * (1 / (CLEARING_M * s.cell)), vf_all(1));
        vf hollow = vf_load(p.hollow + i), silted = round * (1.0f - gathered);
        vf change = sharp * vf_select(vf_less(vf_all(0), sharp), 1.0f - round,
                                      (0.7f + 0.4f * p.is.swept) * (1.0f - silted));
        change +=
            0.35f * silted * vf_min(vf_max(hollow, vf_all(0)), 0.5f * vf_load(p.fall + i)) * p.is.creep;
        if (p.knobs)
            change += p.is.knobs * rugged *
                      (1.0f + frost * (0.6f - 1.35f * vf_ramp(0.3f * s.cell, 0.7f * s.cell,
                                                              vf_load(p.fall + i)))) *
                      vf_load(p.knobs + i) * (0.35f + 0.65f * vf_load(p.hard + i)) *
                      vf_clamp(0.8f - (2.5f - 1.5f * frost) * vf_load(p.patches + i), 0.25f, 1.6f) *
                      vf_min(vf_load(p.fall + i) - 1.5f * vf_min(hollow, vf_all(0)), vf_all(s.cell));
        if (p.sway) {
            const vf swell = vf_load(p.swell + i);
            vf shift = p.is.shift * (1.0f - 0.4f * vf_min(1.5f * strain, vf_all(1)));
            shift += p.is.bent * vf_ramp(0.55f, 1, strain);
            if (p.is.rejudged > 0)
                shift += p.is.lumps * vf_load(p.hard + i) *
                         vf_clamp(1.0f - 3.0f * vf_load(p.patches + i), 0.1f, 2);
            shift *= 1.0f - 0.4f * frost;
            change += shifted(at, 1, shift * swell) + shifted(at, s.box.w, shift * vf_load(p.sway + i));
            change += p.is.jag * (1.0f - 0.7f * frost) * vf_min(hollow, vf_all(0)) *
                      vf_ramp(0.25f, 0.75f, strain) * swell;
        } else if (p.swell) {
            change +=
                0.5f * p.is.shift * vf_min(vf_load(p.fall + i), vf_all(s.cell)) * vf_load(p.swell + i);
        }
        vf goal = vf_load(s.goal + i) + change;
        if (p.is.blur > 0)
            goal = vf_lerp(goal, vf_load(at) + basin_at(at, s.box.w),
                           p.is.blur * round * (1.0f - p.is.swept * gathered));
        vf_store(s.goal + i, goal);
    }
}

/* Each sample picks a lower neighbour to keep, and a bar between their two heights, which neither may
 * cross. It picks those that least hinder the goal. */
static void settle(ffl_sheet *sheet, const ffl_slopes *slopes)
{
    const ffl_sheet s = *sheet;
    const float *height = s.planes[GROUND_HEIGHT];
    float *ways = slopes->way;
    const int w = s.box.w;
    EACH_VECTOR (i, s.count) {
        vf h = vf_load(height + i), low = lowest_around(height + i, w),
           gap = 0.5f * least_drop(h, s.cell);
        vf highest = vf_max(h - 1.2f * gap, low), best = vf_all(1e30f), kept = low;
        vi best_way = vi_all(WAY_NONE);
        FFL_UNROLL
        for (int way = 0; way < WAYS; way++) {
            vf there = beside(height + i, way, w), goal = beside(s.goal + i, way, w);
            vm better = vf_less(goal, best) & vm_not(vf_less(highest, there));
            best = vf_select(better, goal, best);
            kept = vf_select(better, there, kept);
            best_way = vi_select(better, vi_all(way), best_way);
        }
        vf slack = vf_max(0.35f * (h - kept) - gap, vf_all(0)), middle = 0.5f * (h + kept);
        vf bar = vf_min(vf_max(0.5f * (best + vf_load(s.goal + i)), middle - slack), middle + slack);
        vm drains = vf_less(low, h);
        vf_store(s.spare + i, vf_select(drains, bar, h));
        vf_store(ways + i, vf_from_bits((vu)vi_select(drains, best_way, vi_all(WAY_NONE))));
    }
    EACH_VECTOR (i, s.count) {
        vf h = vf_load(height + i), gap = 0.5f * least_drop(h, s.cell), most = vf_all(1e9f);
        FFL_UNROLL
        for (int way = 0; way < WAYS; way++) {
            vi theirs = (vi)vf_bits(beside(ways + i, way, w));
            vm binds = vi_equal(theirs, vi_all(way ^ 1)) | vi_equal(theirs, vi_all(WAY_NONE));
            most = vf_select(binds, vf_min(most, beside(s.spare + i, way, w)), most);
        }
        most = vf_select(vi_equal((vi)vf_bits(vf_load(ways + i)), vi_all(WAY_NONE)), h,
                         vf_max(h, most - gap));
        most = vf_select(vf_less(vf_all(s.deep), h), most, vf_min(most, vf_all(s.deep)));
        vf least = vf_min(h, vf_max(vf_load(s.spare + i) + gap, vf_load(s.rim + i)));
        vf_store(s.next + i, vf_min(vf_max(vf_load(s.goal + i), least), most));
    }
}

static void wear(ffl_sheet *sheet, const ffl_slopes *slopes)
{
    const ffl_sheet s = *sheet;
    const float *height = s.planes[GROUND_HEIGHT], *creep = slopes->round, rate = slopes->is.creep;
    EACH_VECTOR (i, s.count) {
        vf h = vf_load(height + i);
        vf goal =
            vf_min(vf_load(s.goal + i), h + rate * vf_load(creep + i) * hollow_at(height + i, s.box.w));
        vf least =
            vf_max(lowest_around(height + i, s.box.w) + least_drop(h, s.cell), vf_load(s.rim + i));
        vf_store(s.next + i, vf_min(h, vf_max(goal, least)));
    }
}

const ffl_slope_kernels FFL_KERNELS(ffl_slope) = {aim, settle, wear};
