/* Gullies. Each sample hands its water to one lower neighbour, chosen with dice so that the ways follow
 * the slope and not the lattice, and join into trees. Where enough has gathered, the way is smoothed
 * into a curve, and a V is drawn along it. So a gully is sharp at any angle. */
#include "erosion/slope_parts.h"

static const float DITHER = 0.4f;    /* turns the fall line by up to half the angle between two ways */
static const float WIGGLE = 0.45f;   /* cells by which noise moves a gully aside */
static const float MOST_USED = 0.8f; /* of the fall to the next sample, as a gully deepens upstream */
static const float HEAD = 45;        /* the catchment, in cells, at which one starts in gentle soil */
static const float CROWDED = 5;      /* how many heads more it may need, far down a slope */
static const float DEPTH = 0.7f;     /* of a large one, in cells */
static const float WIDTH = 2.4f;     /* cells from its bed to its edge, under FFL_GULLY_REACH */

/* Sets `yield` and `deepest`. */
static void judge_ground(const ffl_sheet *sheet, const ffl_slopes *slopes)
{
    const ffl_sheet s = *sheet;
    const ffl_slopes p = *slopes;
    const float head = HEAD * s.cell * s.cell;
    EACH_VECTOR (i, s.count) {
        const vf h = vf_load(s.planes[GROUND_HEIGHT] + i), slope = vf_load(p.fall + i) * (1 / s.cell),
                 hollow = vf_load(p.hollow + i);
        const vf easy = vf_clamp(1.0f + 2.2f * vf_load(p.patches + i), 0.6f, 2);
        const vf bare = bare_at(&s, &p, i);
        vf yield = easy * easy * vf_ramp(0.002f, 0.03f, slope + vf_abs(hollow) * (0.5f / s.cell)) *
                   (1.0f + (p.is.rills - 1) * bare);
        vf full = (DEPTH * s.cell) * vf_min(0.55f + 2.5f * slope, vf_all(1)) *
                  vf_ramp(s.deep, s.sea_level, h);
        /* Creep keeps the hollows of soil round, until they have much water. */
        full *=
            1.0f - vf_load(p.round + i) * (1.0f - bare) *
                       (0.5f + 0.4f * vf_ramp(2e4f, 2e3f, vf_load(s.planes[GROUND_AREA] + i) * easy));
        const vf runs_off = runoff_at(&p, i);
        yield *= runs_off * runs_off;
        full *= runs_off;
        /* Far down a long slope every sample has much water, and only those with more than the rest
         * cut. */
        vf_store(p.yield + i, yield / (head + vf_min(0.9f * vf_load(s.planes[GROUND_AREA] + i),
                                                     vf_all(CROWDED * head))));
        /* Below a lake's level, a gully would flood as far as the lake's samples go, and end square. */
        full = vf_min(full, vf_max(0.7f * (h - vf_load(s.planes[GROUND_LAKE] + i)), vf_all(0)));
        full *= vf_ramp(0, 0.4f * s.cell, h - vf_load(s.rim + i));
        /* It sharpens a valley that is there already, and only scratches an even slope. */
        vf_store(p.deepest + i,
                 full * vf_max(0.22f + 0.78f * vf_ramp(0.01f * s.cell, 0.09f * s.cell, hollow),
                               0.6f * vf_ramp(0.22f, 0.06f, slope)));
        vf_store(p.depth + i, vf_all(0));
    }
}

/* Sets `way` and `room`. */
static void choose_ways(const ffl_sheet *sheet, const ffl_slopes *slopes)
{
    const ffl_sheet s = *sheet;
    const ffl_slopes p = *slopes;
    const int w = s.box.w;
    for (int row = 0; row < s.box.h; row++)
        EACH_VECTOR (column, w) {
            const int i = row * w + column;
            const float *at = s.planes[GROUND_HEIGHT] + i;
            vf h = vf_load(at), drops[WAYS], fall = vf_all(0);
            FFL_UNROLL
            for (int way = 0; way < WAYS; way++) {
                drops[way] = (h - beside(at, way, w)) * (1 / way_length(way));
                fall = vf_max(fall, drops[way]);
            }
            vu dice = dice_at(columns_of(&s, column), vu_all(row_of(&s, row)), s.salt);
            vf east = fall * DITHER * signed_byte(dice, 0),
               south = fall * DITHER * signed_byte(dice, 1);
            vf best = vf_all(-1e30f), chosen = vf_all(0);
            vi best_way = vi_all(WAY_NONE);
            FFL_UNROLL
            for (int way = 0; way < WAYS; way++) {
                vf score = drops[way] + east * ((float)way_x(way) / way_length(way)) +
                           south * ((float)way_z(way) / way_length(way));
                vm better = vf_less(best, score) & vf_less(vf_all(0), drops[way]);
                best = vf_select(better, score, best);
                best_way = vi_select(better, vi_all(way), best_way);
                chosen = vf_select(better, drops[way] * way_length(way), chosen);
            }
            vf_store(p.way + i, vf_from_bits((vu)best_way));
            vf_store(p.room + i, MOST_USED * chosen);
        }
}

/* From 0 at a gully's head toward 1. */
FFL_INLINE vf size_of(vf power)
{
    return vf_max(power - 1.0f, vf_all(0)) / (power + 5.0f);
}

/* In each round, water goes one step down, and a gully's bed one step back up. */
static void gather(ffl_sheet *sheet, ffl_slopes *slopes)
{
    const ffl_sheet s = *sheet;
    const ffl_slopes p = *slopes;
    const int w = s.box.w;
    float *area = s.planes[GROUND_AREA], *next_area = s.next, *depth = p.depth, *next_depth = s.spare;
    for (int round = 0; round < FFL_GULLY_ROUNDS; round++) {
        const int first = (round + 1) * w;
        const float keep = round + 3 < FFL_GULLY_ROUNDS ? 0 : 0.4f;
        EACH_VECTOR (j, s.count - 2 * first) {
            const int i = first + j;
            vi own = (vi)vf_bits(vf_load(p.way + i));
            vf in = vf_all(s.cell * s.cell), below = vf_all(0);
            FFL_UNROLL
            for (int way = 0; way < WAYS; way++) {
                in += vf_select(vi_equal((vi)vf_bits(beside(p.way + i, way, w)), vi_all(way ^ 1)),
                                beside(area + i, way, w), vf_all(0));
                below = vf_select(vi_equal(own, vi_all(way)), beside(depth + i, way, w), below);
            }
            in = vf_min(vf_lerp(in, vf_load(area + i), vf_all(keep)), vf_all(1e12f));
            vf_store(next_area + i, in);
            /* The solve has fixed the levels of the rivers. */
            vf wanted = vf_load(p.deepest + i) * size_of(in * vf_load(p.yield + i)) *
                        (1.0f - vf_ramp(0.4f * p.river_area, 1.15f * p.river_area, in));
            vf_store(next_depth + i, vf_min(wanted, below + vf_load(p.room + i)));
        }
        float *old = area;
        area = next_area, next_area = old;
        old = depth, depth = next_depth, next_depth = old;
    }
    sheet->planes[GROUND_AREA] = area, sheet->next = next_area;
    slopes->depth = depth, sheet->spare = next_depth;
}

/* A point on a gully's curve, in cells from its sample. */
typedef struct knot {
    float east, south, depth;
} knot;

FFL_INLINE int way_at(const ffl_slopes *p, int i)
{
    int32_t way;
    memcpy(&way, p->way + i, sizeof way);
    return way;
}

/* The way to the neighbour that brings the most water. */
FFL_INLINE int way_up(const ffl_sheet *s, const ffl_slopes *p, int i)
{
    int best = WAY_NONE;
    float most = 0;
    FFL_UNROLL
    for (int way = 0; way < WAYS; way++) {
        const int from = i + way_offset(way, s->box.w);
        const float area = way_at(p, from) == (way ^ 1) ? s->planes[GROUND_AREA][from] : 0;
        best = area > most ? way : best;
        most = ffl_maxf(area, most);
    }
    return best;
}

typedef struct step {
    int i, x, z;
} step;

FFL_INLINE step stepped(step from, int way, int w)
{
    if ((unsigned)way >= WAYS)
        return from;
    return FFL_LITERAL(step){from.i + way_offset(way, w), from.x + way_x(way), from.z + way_z(way)};
}

FFL_INLINE knot knot_of(const ffl_slopes *p, const step *five)
{
    static const float WEIGHTS[5] = {0.125f, 0.25f, 0.25f, 0.25f, 0.125f};
    knot k = {0, 0, 0};
    FFL_UNROLL
    for (int n = 0; n < 5; n++) {
        k.east += WEIGHTS[n] * (float)five[n].x;
        k.south += WEIGHTS[n] * (float)five[n].z;
        k.depth += WEIGHTS[n] * p->depth[five[n].i];
    }
    k.east += WIGGLE * p->sway[five[2].i];
    k.south += WIGGLE * p->swell[five[2].i];
    return k;
}

/* A gully from one knot to the next. Sizes are in cells. */
typedef struct reach {
    knot from, to;
    float vee;   /* from its bed to its edge */
    float bulge; /* of its sides, from 0 for straight ones */
} reach;

static reach reach_from(const ffl_sheet *s, const ffl_slopes *p, int i)
{
    step path[6];
    path[2] = FFL_LITERAL(step){i, 0, 0};
    for (int n = 2; n > 0; n--)
        path[n - 1] = stepped(path[n], way_up(s, p, path[n].i), s->box.w);
    for (int n = 2; n < 5; n++)
        path[n + 1] = stepped(path[n], way_at(p, path[n].i), s->box.w);
    const knot a = knot_of(p, path), b = knot_of(p, path + 1);
    const float area = s->planes[GROUND_AREA][i], power = area * p->yield[i], soil = p->round[i];
    const float grown = sqrtf(ffl_maxf(power - 1, 0) / (power + 3));
    return FFL_LITERAL(reach){a, b, ffl_lerp(1.3f, WIDTH, grown), 0.4f * soil};
}

/* The whole cells within `width` of two places on one axis. */
FFL_INLINE void span_of(float a, float b, float width, int span[2])
{
    span[0] = ffl_maxi((int)(ffl_minf(a, b) - width + 64) - 63, -FFL_GULLY_REACH);
    span[1] = ffl_mini((int)(ffl_maxf(a, b) + width + 64) - 64, FFL_GULLY_REACH);
}

static void draw_reach(const ffl_sheet *s, int i, reach r)
{
    const knot a = r.from, b = r.to;
    const float east = b.east - a.east, south = b.south - a.south,
                along = 1 / (east * east + south * south + 1e-6f);
    const float narrow = 1 / r.vee;
    int columns[2], rows[2];
    span_of(a.east, b.east, r.vee, columns);
    span_of(a.south, b.south, r.vee, rows);
    for (int x = columns[0]; x <= columns[1]; x += FFL_LANES) {
        const vf across = vf_from_int(vi_count() + x) - a.east;
        const vm inside = vi_less(vi_count(), vi_all(columns[1] + 1 - x));
        for (int z = rows[0]; z <= rows[1]; z++) {
            const int at = i + z * s->box.w + x;
            const float down = (float)z - a.south;
            const vf on = (across * east + down * south) * along, t = vf_clamp(on, 0, 1);
            const vf dx = across - t * east, dz = down - t * south, squared = dx * dx + dz * dz;
            const vf share = vf_max(1.0f - vf_sqrt(squared) * narrow, vf_all(0));
            const vf depth = a.depth + t * (b.depth - a.depth);
            const vf old = vf_load(s->goal + at), h = vf_load(s->planes[GROUND_HEIGHT] + at);
            const vf goal = h - depth * share * (1.0f + r.bulge * (share - 1.0f));
            vf_store(s->goal + at, vf_select(inside, vf_min(old, goal), old));
        }
    }
}

static void aim(ffl_sheet *s, ffl_slopes *p)
{
    judge_ground(s, p);
    choose_ways(s, p);
    gather(s, p);
    memcpy(s->goal, s->planes[GROUND_HEIGHT], (size_t)s->count * sizeof *s->goal);
    const int w = s->box.w, rim = FFL_GULLY_ROUNDS + 5;
    for (int row = rim; row < s->box.h - rim; row++)
        for (int i = row * w + rim; i < (row + 1) * w - rim; i++)
            if (p->depth[i] > 0.003f * s->cell)
                draw_reach(s, i, reach_from(s, p, i));
}

const ffl_gully_kernels FFL_KERNELS(ffl_gully) = {aim};
