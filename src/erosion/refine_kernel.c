#include "erosion/refine_kernels.h"
#include "erosion/stream_power.h"

#define EACH_VECTOR(i, count) for (int i = 0; (i) < (count); (i) += FFL_LANES)

FFL_INLINE vf beside(const float *at, int way, int width)
{
    return vf_load(at + way_offset(way, width));
}

FFL_INLINE vf lowest_around(const float *at, int width)
{
    vf low = beside(at, 0, width);
    FFL_UNROLL
    for (int way = 1; way < WAYS; way++)
        low = vf_min(low, beside(at, way, width));
    return low;
}

FFL_INLINE vf least_drop(vf height, float cell)
{
    return cell * FFL_LEAST_SLOPE + vf_abs(height) * (cell * FFL_LEAST_SLOPE_GAIN);
}

/* ---- Subdivision */

static void find_ways(const ffl_sheet *s)
{
    const float *height = s->planes[GROUND_HEIGHT];
    EACH_VECTOR (i, s->count) {
        vf h = vf_load(height + i), best_drop = vf_all(0);
        vi best = vi_all(WAY_NONE);
        FFL_UNROLL
        for (int way = 0; way < WAYS; way++) {
            vf drop = (h - beside(height + i, way, s->box.w)) * (1 / way_length(way));
            best = vi_select(vf_less(best_drop, drop), vi_all(way), best);
            best_drop = vf_max(drop, best_drop);
        }
        vf_store(s->spare + i, vf_from_bits((vu)best));
    }
}

/* Two old samples, the new one half way between them, and how much the line through them bends. */
typedef struct link {
    vf low, high, middle, bend;
    vm drains; /* one of the two drains to the other */
} link;

FFL_INLINE link link_from(const ffl_sheet *parent, int i, int way)
{
    const int step = way_offset(way, parent->box.w);
    const float *h = parent->planes[GROUND_HEIGHT] + i;
    vf a = vf_load(h), b = vf_load(h + step);
    vf bend_a = (a - vf_load(h - step)) + (a - b), bend_b = (b - vf_load(h + 2 * step)) + (b - a);
    /* A cubic rings beside a crease. The harmonic mean of the two bends keeps the faces flat. */
    vf size = vf_abs(bend_a) + vf_abs(bend_b);
    vf harmonic = (bend_a * vf_abs(bend_b) + bend_b * vf_abs(bend_a)) / (size + 1e-9f);
    return (link){vf_min(a, b), vf_max(a, b),
                  0.5f * (a + b) + 0.025f * (bend_a + bend_b) + 0.085f * harmonic, size,
                  vi_equal((vi)vf_bits(vf_load(parent->spare + i)), vi_all(way)) |
                      vi_equal((vi)vf_bits(vf_load(parent->spare + i + step)), vi_all(way ^ 1))};
}

/* Holds a new sample below the top of a way down, and in deep sea between two deep ones. */
FFL_INLINE vf keep_open(vf value, link l, vf gap, float deep)
{
    vf fall = l.high - l.low, clear = vf_min(vf_max(gap, 0.3f * fall), 0.5f * fall);
    value = vf_select(l.drains, vf_min(value, l.high - clear), value);
    return vf_select(vf_less(vf_all(deep), l.high), value, vf_min(value, vf_all(deep)));
}

FFL_INLINE vf on_edge(const ffl_sheet *parent, int i, int way, vf gap)
{
    link l = link_from(parent, i, way);
    return keep_open(vf_max(l.middle, l.low + gap), l, gap, parent->deep);
}

/* The straighter diagonal counts for more, so a slanting ridge or valley does not become a stair. */
FFL_INLINE vf in_middle(const ffl_sheet *parent, int i, vf gap)
{
    link a = link_from(parent, i, WAY_SE), b = link_from(parent, i + 1, WAY_SW);
    vf bend_a = a.bend * a.bend + 1e-12f, bend_b = b.bend * b.bend + 1e-12f;
    vf value =
        vf_max(vf_lerp(a.middle, b.middle, bend_a / (bend_a + bend_b)), vf_min(a.low, b.low) + gap);
    return keep_open(keep_open(value, a, gap, parent->deep), b, gap, parent->deep);
}

FFL_INLINE void store_children(float *north, int width, vf same, vf east, vf south, vf middle, int room)
{
    vf first, second;
    vf_zip(same, east, &first, &second);
    vf_store_some(north, first, room);
    vf_store_some(north + FFL_LANES, second, room - FFL_LANES);
    vf_zip(south, middle, &first, &second);
    vf_store_some(north + width, first, room);
    vf_store_some(north + width + FFL_LANES, second, room - FFL_LANES);
}

static void subdivide(const ffl_sheet *parent, ffl_sheet *child)
{
    const int w = parent->box.w, cw = child->box.w;
    find_ways(parent);
    for (int row = 0; row < child->box.h / 2; row++)
        EACH_VECTOR (column, cw / 2) {
            int i = (row + FFL_SUBDIVIDE_RIM) * w + column + FFL_SUBDIVIDE_RIM;
            int to = 2 * row * cw + 2 * column, room = cw - 2 * column;
            vf h = vf_load(parent->planes[GROUND_HEIGHT] + i), gap = least_drop(h, child->cell);
            store_children(child->planes[GROUND_HEIGHT] + to, cw, h, on_edge(parent, i, WAY_E, gap),
                           on_edge(parent, i, WAY_S, gap), in_middle(parent, i, gap), room);
            FFL_UNROLL
            for (int p = GROUND_AREA; p < GROUND_PLANES; p++) {
                const float *from = parent->planes[p] + i;
                vf a = vf_load(from), b = vf_load(from + 1), c = vf_load(from + w),
                   d = vf_load(from + w + 1);
                /* What flowed through one sample now flows through two, side by side. */
                float share = p == GROUND_AREA ? 0.5f : 1;
                if (p == GROUND_LAKE)
                    store_children(child->planes[p] + to, cw, a, vf_max(a, b), vf_max(a, c),
                                   vf_max(vf_max(a, b), vf_max(c, d)), room);
                else
                    store_children(child->planes[p] + to, cw, a * share, (a + b) * (0.5f * share),
                                   (a + c) * (0.5f * share), (a + b + c + d) * (0.25f * share), room);
            }
        }
}

/* ---- Flow */

FFL_INLINE vf pull_of(vf drop, int way)
{
    vf slope = vf_max(drop, vf_all(0)) * (1 / way_length(way));
    slope = vf_select(vf_less(slope, vf_all(1e-6f)), vf_all(0), slope * slope);
    return slope * slope;
}

/* Sharing among all lower neighbours, by the fourth power of the slope, leaves no lattice streaks. */
static void pass_flow(ffl_sheet *s)
{
    const float *height = s->planes[GROUND_HEIGHT], *area = s->planes[GROUND_AREA];
    const int w = s->box.w;
    EACH_VECTOR (i, s->count) {
        vf h = vf_load(height + i), total = vf_all(1e-24f);
        FFL_UNROLL
        for (int way = 0; way < WAYS; way++)
            total += pull_of(h - beside(height + i, way, w), way);
        vf_store(s->spare + i, vf_load(area + i) / total);
    }
    EACH_VECTOR (i, s->count) {
        vf h = vf_load(height + i), total = vf_all(s->cell * s->cell);
        FFL_UNROLL
        for (int way = 0; way < WAYS; way++)
            total += pull_of(beside(height + i, way, w) - h, way) * beside(s->spare + i, way, w);
        vf_store(s->next + i, vf_min(total, vf_all(1e12f)));
    }
}

/* ---- Goals */

/* The height from which the steepest way down, in any direction, falls `fall` in a cell. Solving this
 * over the eight facets around a sample makes round cones and straight crests, at any angle. */
FFL_INLINE vf height_for_fall(const float *at, int w, vf fall)
{
    static const int CORNERS[4][2] = {
        {WAY_SE, WAY_NE}, {WAY_NW, WAY_SW}, {WAY_SE, WAY_SW}, {WAY_NW, WAY_NE}};
    vf best = vf_all(INFINITY);
    FFL_UNROLL
    for (int way = 0; way < WAY_SE; way++) {
        vf side = beside(at, way, w),
           corner = vf_min(beside(at, CORNERS[way][0], w), beside(at, CORNERS[way][1], w));
        vf spent = vf_min(vf_max(side - corner, vf_all(0)), 0.70710678f * fall);
        best = vf_min(best,
                      vf_min(side + vf_sqrt(fall * fall - spent * spent), corner + 1.41421356f * fall));
    }
    return best;
}

/* 1 where the land is lifted enough to keep sharp crests, and 0 in the lowlands. */
FFL_INLINE vf mountain_share(const ffl_sheet *s, int i)
{
    return vf_ramp(0.03f, 0.17f, vf_load(s->planes[GROUND_STEEPNESS] + i));
}

static void aim_for_balance(ffl_sheet *s, float rate, float river_area)
{
    const float *height = s->planes[GROUND_HEIGHT];
    EACH_VECTOR (i, s->count) {
        vf h = vf_load(height + i), area = vf_load(s->planes[GROUND_AREA] + i);
        vf slope = stable_slope(vf_load(s->planes[GROUND_STEEPNESS] + i), 4.0f * area + 1.0f, s->talus);
        /* The solve has fixed the rivers' levels, and the sea does not erode. */
        vf pull = rate * (1.0f - vf_ramp(0.15f * river_area, 0.5f * river_area, area)) *
                  vf_ramp(s->deep, s->sea_level, h);
        vf_store(s->goal + i, vf_lerp(h, height_for_fall(height + i, s->box.w, s->cell * slope), pull));
    }
}

/* Soil creeps on gentle land, and rounds it. */
static void aim_for_creep(ffl_sheet *s)
{
    EACH_VECTOR (i, s->count) {
        const float *at = s->planes[GROUND_HEIGHT] + i;
        vf h = vf_load(at), hollow = vf_all(0);
        FFL_UNROLL
        for (int way = 0; way < WAYS; way++)
            hollow += (beside(at, way, s->box.w) - h) * (way < WAY_SE ? 0.18f : 0.07f);
        vf soft = 1.0f - mountain_share(s, i) *
                             vf_select(vf_less(hollow, vf_all(0)), vf_all(1), vf_all(0.75f));
        vf_store(s->goal + i, h + soft * hollow);
    }
}

/* Close to sin(2 pi turns). */
FFL_INLINE vf wave(vf turns)
{
    vf t = turns - (turns + 0x1.8p23f - 0x1.8p23f);
    return t * (8.0f - 16.0f * vf_abs(t));
}

/* Ribs that run along the slope: 0 on a sharp crest, 1 in a round furrow. Four nearby lattice points
 * each send out a wave across the slope, and the phase of their sum is used (Tricard et al. 2019). */
FFL_INLINE vf ribs(vu x, vu z, uint32_t salt, vf east, vf south)
{
    enum { SHIFT = 3, SPAN = 1 << SHIFT };
    vf u = vf_from_int((vi)(x & (SPAN - 1u))), v = vf_from_int((vi)(z & (SPAN - 1u)));
    vf weight_u = vf_ramp(0, SPAN, u), weight_v = vf_ramp(0, SPAN, v), cosine = vf_all(0),
       sine = vf_all(0);
    FFL_UNROLL
    for (int corner = 0; corner < 4; corner++) {
        uint32_t dx = corner % 2, dz = corner / 2;
        vu dice = dice_at((x + dx * SPAN) >> SHIFT, (z + dz * SPAN) >> SHIFT, salt);
        vf rate = (0.75f + vf_from_int((vi)(dice & 255u)) * (0.5f / 255)) * (1 / 7.5f);
        vf turns = ((u - (float)(dx * SPAN)) * south - (v - (float)(dz * SPAN)) * east) * rate +
                   vf_from_int((vi)(dice >> 16)) * 0x1p-16f;
        vf weight = (dx ? weight_u : 1.0f - weight_u) * (dz ? weight_v : 1.0f - weight_v);
        cosine += weight * wave(turns + 0.25f);
        sine += weight * wave(turns);
    }
    vf length = vf_sqrt(cosine * cosine + sine * sine + 1e-9f);
    vf rib = vf_sqrt(vf_max(0.5f - 0.5f * cosine / length, vf_all(0)));
    return vf_lerp(vf_all(0.6f), rib, vf_min(2.5f * length, vf_all(1)));
}

static void aim_for_detail(ffl_sheet *s, const ffl_detail *detail)
{
    const ffl_detail d = *detail;
    const int w = s->box.w;
    const float cell = s->cell;
    for (int row = 0; row < s->box.h; row++)
        EACH_VECTOR (column, w) {
            int i = row * w + column;
            const float *at = s->planes[GROUND_HEIGHT] + i;
            vf h = vf_load(at), near[WAYS], sides = vf_all(0), corners = vf_all(0);
            FFL_UNROLL
            for (int way = 0; way < WAYS; way++) {
                near[way] = beside(at, way, w) - h;
                *(way < WAY_SE ? &sides : &corners) += near[way];
            }
            vf falling = near[WAY_SE] - near[WAY_NW], rising = near[WAY_NE] - near[WAY_SW];
            vf east = (vf_load(at + 2) - vf_load(at - 2) + falling + rising) * (0.125f / cell);
            vf south = (vf_load(at + 2 * w) - vf_load(at - 2 * w) + falling - rising) * (0.125f / cell);
            vf slope = vf_sqrt(east * east + south * south + 1e-12f),
               held = vf_min(slope, vf_all(s->talus));
            vf steepness = vf_load(s->planes[GROUND_STEEPNESS] + i),
               hillside = hillside_slope(steepness, s->talus);
            vf patch = vf_load(d.patch_noise + i), hollow = (2.0f * sides + corners) * (1.0f / 16);
            vf mountain = mountain_share(s, i), bare = vf_ramp(0.7f, 1.15f, slope - 0.7f * patch);

            vf crest = vf_max(0.0f - hollow, vf_all(0)) * mountain;
            vf short_of = vf_max(height_for_fall(at, w, cell * hillside) - h, vf_all(0));
            vf change = d.soften * (hollow + crest) * (1.0f - 0.6f * bare) +
                        vf_min(short_of, d.sharpen * crest);
            change += d.swell * cell * (held * (2.0f - mountain) + 0.02f) * vf_load(d.swell_noise + i);
            change += d.crags * cell * bare * (vf_load(d.crag_noise + i) + 0.45f);
            if (d.gullies > 0) {
                vu x = (vu)vi_count() + ((uint32_t)s->box.x + (uint32_t)column);
                vf rib = ribs(x, vu_all((uint32_t)s->box.z + (uint32_t)row), s->salt, east / slope,
                              south / slope);
                change += d.gullies * cell * held * vf_ramp(-0.05f, 0.3f, slope) *
                          vf_ramp(-0.45f, 0.3f, patch) * (0.55f - rib);
            }
            vf_store_some(s->goal + i, h + change, w - column);
        }
}

/* Cells from the shore, as far as `steps` of them. Next to the sea it comes from the slope, so that
 * the shore lies between samples. */
static const float *distance_inland(ffl_sheet *s, int steps)
{
    const float *height = s->planes[GROUND_HEIGHT];
    float *distance = s->spare, *next = s->next;
    EACH_VECTOR (i, s->count) {
        vf h = vf_load(height + i) - s->sea_level,
           low = lowest_around(height + i, s->box.w) - s->sea_level;
        vf near = vf_max(1.2f * h / (h - low + 1e-3f), vf_all(0));
        vf_store(distance + i, vf_select(vf_less(h, vf_all(0)), vf_all(0),
                                         vf_select(vf_less(low, vf_all(0)), near, vf_all(99))));
    }
    for (int step = 1; step < steps; step++) {
        EACH_VECTOR (i, s->count)
            vf_store(next + i,
                     vf_min(vf_load(distance + i), height_for_fall(distance + i, s->box.w, vf_all(1))));
        float *old = distance;
        distance = next;
        next = old;
    }
    return distance;
}

/* Waves plane a strip of the land down to a beach. What is left standing behind it is a cliff, as high
 * as the land was steep. */
static void aim_for_shore(ffl_sheet *s, const float *surf, float cliffs, int steps)
{
    const float beach_slope = 0.045f, *distance = distance_inland(s, steps);
    EACH_VECTOR (i, s->count) {
        vf h = vf_load(s->planes[GROUND_HEIGHT] + i), inland = vf_load(distance + i);
        vf strip =
            ((float)steps - 1.2f) * vf_ramp(-0.3f, 0.25f, vf_load(surf + i) + 0.8f * (cliffs - 0.5f));
        vf beach = s->sea_level + (inland - 0.35f * strip) * (beach_slope * s->cell);
        vf_store(s->goal + i, vf_lerp(beach, h, vf_ramp(-1.1f, 1.1f, inland - strip + 0.3f)));
    }
}

/* ---- Moves that keep the land draining */

static void find_rims(ffl_sheet *s)
{
    const float *lake = s->planes[GROUND_LAKE];
    EACH_VECTOR (i, s->count) {
        vf highest = vf_all(FFL_NO_LAKE);
        FFL_UNROLL
        for (int way = 0; way < WAYS; way++)
            highest = vf_max(highest, beside(lake + i, way, s->box.w));
        vf_store(s->rim + i,
                 vf_select(vf_less(vf_load(lake + i), highest), highest, vf_all(FFL_NO_LAKE)));
    }
}

/* Neighbours only go down too, so staying above the lowest of them is enough. */
static void lower(ffl_sheet *s)
{
    const float *height = s->planes[GROUND_HEIGHT];
    EACH_VECTOR (i, s->count) {
        vf h = vf_load(height + i);
        vf least =
            vf_max(lowest_around(height + i, s->box.w) + least_drop(h, s->cell), vf_load(s->rim + i));
        vf_store(s->next + i, vf_min(h, vf_max(vf_load(s->goal + i), least)));
    }
}

/* A sample and its lowest neighbour each stay on their own side of the height half way between them. */
static void approach(ffl_sheet *s)
{
    const float *height = s->planes[GROUND_HEIGHT];
    const int w = s->box.w;
    EACH_VECTOR (i, s->count)
        vf_store(s->spare + i, lowest_around(height + i, w));
    EACH_VECTOR (i, s->count) {
        vf h = vf_load(height + i), low = vf_load(s->spare + i), gap = 0.5f * least_drop(h, s->cell);
        vf donor = vf_all(1e9f);
        FFL_UNROLL
        for (int way = 0; way < WAYS; way++)
            donor = vf_select(vf_less(beside(s->spare + i, way, w), h), donor,
                              vf_min(donor, beside(height + i, way, w)));
        vf least = vf_min(h, vf_max(0.5f * (h + low) + gap, vf_load(s->rim + i)));
        vf most = vf_select(vf_less(low, h), vf_max(h, 0.5f * (h + donor) - gap), h);
        vm deep = vm_not(vf_less(vf_all(s->deep), h));
        most = vf_select(deep, vf_min(most, vf_all(s->deep)), most);
        vf_store(s->next + i, vf_min(vf_max(vf_load(s->goal + i), least), most));
    }
}

const ffl_refine_kernels FFL_KERNELS(ffl_refine) = {subdivide,       find_rims,     pass_flow,
                                                    aim_for_balance, aim_for_creep, aim_for_detail,
                                                    aim_for_shore,   lower,         approach};
