/* The steps of refinement that keep the land draining: subdivision, flow, and moves toward a goal. */
#include "erosion/stencil.h"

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
    return FFL_LITERAL(link){
        vf_min(a, b), vf_max(a, b), 0.5f * (a + b) + 0.025f * (bend_a + bend_b) + 0.085f * harmonic,
        size,
        vi_equal((vi)vf_bits(vf_load(parent->spare + i)), vi_all(way)) |
            vi_equal((vi)vf_bits(vf_load(parent->spare + i + step)), vi_all(way ^ 1)) |
            vf_less(vf_abs(a - b), vf_all(parent->has_flats ? 1e-30f : 0))};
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

const ffl_refine_kernels FFL_KERNELS(ffl_refine) = {subdivide, find_rims, pass_flow, lower, approach};
