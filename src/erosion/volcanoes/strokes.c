/* Lays the strokes of a volcano's history on its flank. */
#include "erosion/volcanoes/strokes.h"

static const float RAVINE_WALL = 0.55f, FRESH_FRONT = 0.55f,
                   OLD_FRONT = 0.26f; /* slopes, over that of the flank */
static const float LOBES = 0.45f;     /* how far an edge strays, as a share of the width */
static const float SHOWN_M = 200;     /* how far outside bare lava its distance is kept */

/* The flow that is being laid on a sample. Its strokes overlap, and the one that has the sample
 * furthest inside shapes it. */
typedef struct pouring {
    int event;
    float inside;
    float thickness;
} pouring;

typedef struct canvas {
    const ffl_flank *flank;
    ffl_marked *marks;
    pouring *pourings;
    float *flows; /* how thick those lie that have set */
    float *cuts;
} canvas;

/* A flow runs between those before it, more than over them. */
static float with_flow(float before, float thickness)
{
    return ffl_maxf(before, thickness) + 0.55f * ffl_minf(before, thickness);
}

static float thickness_at(const ffl_stroke *s, ffl_stroke_point p, float inside, float hummock,
                          float cell)
{
    const float slope = s->kind == FFL_STROKE_FRESH_FLOW ? FRESH_FRONT : OLD_FRONT;
    const float front = ffl_maxf(ffl_minf(p.size / slope, 1.3f * p.width), 1.3f * cell);
    const float up = ffl_clampf(inside / front + 0.25f, 0, 1),
                middle = ffl_clampf(inside / p.width, 0, 1);
    const float top =
        0.85f + 0.15f * middle -
        p.channel * ffl_ramp(0.45f, 0.9f, middle) * ffl_ramp(1.2f * cell, 2.2f * cell, p.width);
    return p.size * up * (2 - up) * ffl_maxf(top + s->rough * hummock, 0.1f);
}

static void mark_sample(const canvas *c, const ffl_stroke *s, ffl_stroke_point p, float distance,
                        int at)
{
    const float lobe = ffl_clampf(1.5f * c->flank->lobes[at], -1, 1), cell = c->flank->cell;
    if (s->kind == FFL_STROKE_RAVINE) {
        const float past = ffl_maxf(distance - p.width, 0) * (1 + 0.2f * lobe),
                    floor = 0.35f * cell + 0.3f * p.size;
        c->cuts[at] =
            ffl_maxf(c->cuts[at], p.size - RAVINE_WALL * (sqrtf(past * past + floor * floor) - floor));
        return;
    }
    /* Lava swells in round toes, with creases between. Each flow has its own, or they would pile up. */
    const float own = (float)(s->event % 5 - 2) * 0.5f, other = s->event & 1 ? 1.0f : -1.0f;
    const float toes = 0.7f * fabsf(own * c->flank->hummocks[at] + 0.7f * other * lobe + 0.25f * own) +
                       0.2f * other * c->flank->knobs[at] - 0.33f;
    const float inside = p.width * (1 + LOBES * ffl_clampf(0.8f * lobe + 0.5f * toes, -1, 1) *
                                            ffl_minf(1, 4 * s->rough + 0.1f)) -
                         distance;
    pouring *now = &c->pourings[at];
    if (now->event != s->event) {
        c->flows[at] = with_flow(c->flows[at], now->thickness);
        *now = (pouring){s->event, -INFINITY, 0};
    }
    if (s->kind == FFL_STROKE_FRESH_FLOW)
        c->marks[at].fresh = ffl_maxf(c->marks[at].fresh, inside);
    const float thickness = thickness_at(s, p, inside, toes + 0.35f * lobe, cell);
    /* Strokes that tie blend, or there would be a step between a flow and its branch. */
    const float share = now->inside > -INFINITY ? ffl_ramp(-cell, cell, inside - now->inside) : 1;
    *now =
        (pouring){s->event, ffl_maxf(inside, now->inside), ffl_lerp(now->thickness, thickness, share)};
}

static void lay_stroke(const canvas *c, const ffl_stroke *s)
{
    const ffl_flank *f = c->flank;
    const ffl_stroke_point a = s->from, b = s->to;
    const float width = ffl_maxf(a.width, b.width);
    const float reach = s->kind == FFL_STROKE_RAVINE
                            ? width + 1.25f * (1.2f * ffl_maxf(a.size, b.size) / RAVINE_WALL + f->cell)
                            : width * (1.35f + LOBES) +
                                  ffl_maxf(f->cell, s->kind == FFL_STROKE_FRESH_FLOW ? SHOWN_M : 0);
    const int64_t west = ffl_floor((ffl_minf(a.x, b.x) - reach - f->x) / f->cell),
                  north = ffl_floor((ffl_minf(a.z, b.z) - reach - f->z) / f->cell);
    const float east = b.x - a.x, south = b.z - a.z, rate = 1 / (east * east + south * south + 1e-3f);
    const ffl_box near =
        box_overlap(f->box, (ffl_box){west, north, (int)((fabsf(east) + 2 * reach) / f->cell) + 3,
                                      (int)((fabsf(south) + 2 * reach) / f->cell) + 3});
    for (int64_t row = near.z; row < near.z + near.h; row++)
        for (int64_t column = near.x; column < near.x + near.w; column++) {
            const float x = f->x + (float)column * f->cell - a.x, z = f->z + (float)row * f->cell - a.z;
            const float on = (x * east + z * south) * rate, t = ffl_clampf(on, 0, 1);
            /* A ravine goes on getting shallower past the end of a stroke, or each would leave a step.
             */
            const float sized = s->kind == FFL_STROKE_RAVINE && b.size < a.size ? ffl_maxf(on, 0) : t;
            const float off_x = x - t * east, off_z = z - t * south,
                        square = off_x * off_x + off_z * off_z;
            if (square < reach * reach)
                mark_sample(c, s,
                            (ffl_stroke_point){0, 0, ffl_lerp(a.width, b.width, t),
                                               ffl_lerp(a.size, b.size, sized),
                                               ffl_lerp(a.channel, b.channel, t)},
                            sqrtf(square), (int)box_index(f->box, column, row));
        }
}

/* Ravines cut through the old flows, and leave a little of their relief. */
static void weather(const canvas *c, size_t count, float burial)
{
    for (size_t i = 0; i < count; i++) {
        const float flows = with_flow(c->flows[i], c->pourings[i].thickness) *
                            (1 - burial * ffl_ramp(0, -0.45f, c->flank->lumps[i]));
        c->marks[i].rise += flows * (1 - c->cuts[i] / (c->cuts[i] + 0.5f * flows + 1)) - c->cuts[i];
        c->flows[i] = c->cuts[i] = 0;
        c->pourings[i] = (pouring){0};
    }
}

ffl_status ffl_lay_strokes(ffl_job *job, const ffl_history *history, const ffl_flank *flank,
                           ffl_marked *out)
{
    const size_t count = box_count(flank->box);
    const canvas c = {flank, out, FFL_SCRATCH(job, pouring, count), FFL_SCRATCH(job, float, count),
                      FFL_SCRATCH(job, float, count)};
    if (!c.pourings || !c.flows || !c.cuts)
        return FFL_FAIL_MEMORY(job->error);
    for (size_t i = 0; i < count; i++) {
        out[i] = (ffl_marked){0, -SHOWN_M};
        c.flows[i] = c.cuts[i] = 0;
        c.pourings[i] = (pouring){0};
    }
    const ffl_stroke *s = history->strokes, *end = s + history->count;
    for (; s < end && s->kind <= FFL_STROKE_RAVINE; s++)
        lay_stroke(&c, s);
    weather(&c, count, 0.5f);
    for (; s < end; s++)
        lay_stroke(&c, s);
    weather(&c, count, 0);
    return FFL_OK;
}
