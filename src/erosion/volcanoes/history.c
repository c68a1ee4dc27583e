/* What has happened to a volcano. Lava leaves it by a few favoured sides, and thickens as the slope
 * eases. The older it is, the deeper its ravines, until only triangles of the first flank are left. */
#include "base/hash.h"
#include "erosion/bearing.h"
#include "erosion/volcanoes/strokes.h"

enum { MOST_STROKES = 2400 };

static const float STEP = 0.04f; /* the length of a stroke, in radii; those of wide flows are longer */

/* Lengths here are in radii. */
typedef struct teller {
    const ffl_volcano *v;
    ffl_history *history;
    uint64_t dice;
    int event;
    float sides[3]; /* the bearings that lava favours */
} teller;

static float between(teller *t, float low, float high)
{
    return ffl_lerp(low, high, ffl_hash_unit(t->dice = ffl_hash(t->dice, 1)));
}

/* A place on a flank, and by how many degrees it is heading off the way down. */
typedef struct walker {
    float out, bearing, veer;
} walker;

static walker stepped(teller *t, walker w, float length, float wander)
{
    w.veer = ffl_clampf(0.72f * w.veer + between(t, -wander, wander), -55, 55);
    w.bearing += w.veer * length / (w.out + length);
    w.out += length * (1 - 1.4e-4f * w.veer * w.veer);
    return w;
}

static ffl_stroke_point point_at(const teller *t, walker w, float width, float size, float channel)
{
    const double bearing = w.bearing - 360 * (double)ffl_floor(w.bearing / 360);
    const float radius = t->v->radius;
    const float east = (float)ffl_east_of(bearing), south = (float)-ffl_north_of(bearing);
    /* The ends of the ridge feed the sides that they face. */
    const float rift_x = (float)ffl_north_of(t->v->breach), rift_z = (float)ffl_east_of(t->v->breach);
    const float shift =
        0.7f * t->v->ridge * (east * rift_x + south * rift_z) * ffl_ramp(-0.1f, 0.2f, w.out);
    return (ffl_stroke_point){w.out * radius * east + shift * rift_x,
                              w.out * radius * south + shift * rift_z, width * radius, size * radius,
                              channel};
}

static void draw(teller *t, ffl_stroke_kind kind, ffl_stroke_point *from, ffl_stroke_point to,
                 float rough)
{
    if (t->history->count < MOST_STROKES)
        t->history->strokes[t->history->count++] = (ffl_stroke){*from, to, kind, t->event, rough};
    *from = to;
}

typedef struct flow {
    ffl_stroke_kind kind;
    float width, thickness; /* at its front */
    float rough, wander;
    int forks;
} flow;

/* It runs from a share `done` of its course to the end, which is `length` further. */
static void pour(teller *t, flow f, walker w, float length, float done)
{
    const int steps = (int)(length / ffl_maxf(STEP, 0.55f * f.width)) + 1;
    ffl_stroke_point from = {0};
    float swell = 1;
    for (int i = 0; i <= steps && w.out < FFL_LAVA_REACH - 0.35f; i++) {
        const float on = ffl_lerp(done, 1, (float)i / (float)steps), grown = ffl_ramp(-0.25f, 1, on);
        swell = ffl_lerp(swell, between(t, 0.45f, 1.55f), 0.45f);
        const ffl_stroke_point to =
            point_at(t, w, f.width * (0.35f + 0.65f * grown * swell),
                     f.thickness * ffl_ramp(0, 0.25f, on) * (0.3f + 0.7f * grown),
                     (f.kind == FFL_STROKE_FRESH_FLOW ? 0.55f : 0.2f) * ffl_ramp(0.95f, 0.55f, on));
        if (i)
            draw(t, f.kind, &from, to, f.rough * grown);
        from = to;
        if (f.forks > 0 && on > 0.4f && i < steps - 1 &&
            between(t, 0, 1) < ffl_maxf(0.3f, 3.5f * f.width)) {
            flow branch = f;
            branch.forks = --f.forks / 2;
            branch.width *= between(t, 0.55f, 0.95f);
            branch.thickness *= between(t, 0.7f, 1);
            const walker aside = {w.out, w.bearing,
                                  w.veer + (between(t, 0, 1) < 0.5f ? -70.0f : 70.0f)};
            pour(t, branch, aside, length * (float)(steps - i) / (float)steps * between(t, 0.6f, 1.15f),
                 on);
        }
        w = stepped(t, w, length / (float)steps, f.wander);
    }
}

static float favoured_bearing(teller *t, float spread)
{
    const float side = t->sides[(int)between(t, 0, 2.6f)];
    const float first = between(t, -spread, spread);
    return side + first + between(t, -spread, spread);
}

/* Stiff lava makes short, thick tongues, and runny lava wide, rough fields. */
static void pour_flows(teller *t, ffl_stroke_kind kind, int count, float longest)
{
    const bool is_shield = t->v->form == FFL_VOLCANO_SHIELD;
    for (int n = 0; n < count; n++, t->event++) {
        const float stiff = between(t, 0, is_shield ? 0.25f : 1), size = between(t, 0, 1);
        const float reach = longest * (1 - 0.72f * (float)n / (float)count) * between(t, 0.6f, 1);
        const float out = reach * between(t, 0.04f, 0.45f);
        const walker vent = {out, favoured_bearing(t, n % 3 == 2 ? 150 : 44), 0};
        const flow f = {.kind = kind,
                        .width = (0.036f + 0.09f * size * size) * (0.5f + reach) *
                                 (kind == FFL_STROKE_FRESH_FLOW ? 0.45f : 1),
                        .thickness = 0.006f + 0.017f * stiff * (0.4f + 0.6f * size),
                        .rough = 0.55f - 0.47f * stiff,
                        .wander = 15 + 12 * (1 - stiff),
                        .forks = (int)(4 - 3 * stiff)};
        pour(t, f, vent, reach - vent.out, 0);
    }
}

/* The runniest lava spreads over the apron as a field, in which flows can no longer be told apart. */
static void spread_fields(teller *t, int count)
{
    for (int n = 0; n < count; n++, t->event++) {
        const walker vent = {0.35f, favoured_bearing(t, 100), 0};
        const float width = between(t, 0.12f, 0.3f), thickness = between(t, 0.005f, 0.013f);
        pour(t, (flow){FFL_STROKE_OLD_FLOW, width, thickness, 0.85f, 18, 2}, vent, between(t, 0.45f, 1),
             0);
    }
}

/* The stiffest lava piles up over its vent, as a cake with steep sides. */
static void raise_domes(teller *t, int count)
{
    for (int n = 0; n < count; n++, t->event++) {
        walker w = {between(t, 0.55f, 1.25f), 0, 0};
        w.bearing = between(t, 0, 360);
        const float width = between(t, 0.06f, 0.15f), thickness = width * between(t, 0.2f, 0.36f);
        ffl_stroke_point from = point_at(t, w, 0.8f * width, 1.15f * thickness, 0);
        w = stepped(t, w, width * between(t, 0.3f, 1.2f), 60);
        draw(t, FFL_STROKE_OLD_FLOW, &from, point_at(t, w, width, 0.85f * thickness, 0), 0.13f);
    }
}

/* It is deepest a third of the way down, and runs out on to the apron. */
static void cut_ravine(teller *t, walker w, float length, float depth)
{
    const int steps = (int)(length / STEP) + 2;
    ffl_stroke_point from = point_at(t, w, 0, 0, 0);
    for (int i = 1; i <= steps; i++) {
        w = stepped(t, w, length / (float)steps, 24);
        const float on = (float)i / (float)steps, left = 1 - on;
        const float deep = depth * ffl_ramp(-0.08f, 0.24f, on) * left * (1.7f - 0.7f * left);
        draw(t, FFL_STROKE_RAVINE, &from, point_at(t, w, 0.45f * depth * on, deep, 0), 0);
    }
}

static void cut_ravines(teller *t)
{
    const float age = t->v->age, steep = t->v->height / t->v->radius;
    const int great = 2 + (int)between(t, 0, 5);
    for (int n = 0; n < great; n++) {
        walker head = {between(t, 0.01f, 0.13f - 0.08f * age), 0, 0};
        head.bearing = t->sides[0] + 360 * ((float)n + between(t, 0, 1)) / (float)great;
        const float size = between(t, 0.25f, 1);
        cut_ravine(t, head, between(t, 0.28f, 0.5f) + 0.15f * size,
                   steep * size * (0.035f + 0.2f * age));
    }
}

/* One side slides away, and leaves a horseshoe of cliffs. It comes to rest as a field of hummocks. */
static void collapse_flank(teller *t)
{
    const float depth = t->v->height / t->v->radius * between(t, 0.1f, 0.17f),
                width = between(t, 0.04f, 0.08f);
    walker w = {0.05f + width, t->v->breach, 0};
    ffl_stroke_point from = point_at(t, w, 0.7f * width, depth, 0);
    for (int i = 1; i <= 5; i++) {
        w = stepped(t, w, 0.09f, 8);
        draw(t, FFL_STROKE_RAVINE, &from,
             point_at(t, w, width * (0.7f + 0.25f * (float)i), depth * ffl_ramp(5.3f, 0, (float)i), 0),
             0);
    }
    pour(t, (flow){FFL_STROKE_DEBRIS, 0.2f, 0.003f, 2.6f, 12, 2}, w, between(t, 0.5f, 0.75f), 0.1f);
    t->event++;
}

ffl_status ffl_volcano_history(ffl_job *job, const ffl_volcano *v, ffl_history *history)
{
    *history = (ffl_history){FFL_SCRATCH(job, ffl_stroke, MOST_STROKES), 0};
    if (!history->strokes)
        return FFL_FAIL_MEMORY(job->error);
    teller t = {v, history, v->dice, 1, {0}};
    for (int i = 0; i < 3; i++)
        t.sides[i] = between(&t, 0, 360);
    const float young = 1 - v->age, plenty = between(&t, 0, 1);
    pour_flows(
        &t, FFL_STROKE_OLD_FLOW,
        (int)((13 + 30 * plenty * plenty) * (v->form == FFL_VOLCANO_RUIN ? 0.4f : 0.7f + 0.4f * young)),
        1.1f);
    spread_fields(&t, (int)(between(&t, 2.5f, 6.5f) * (v->form == FFL_VOLCANO_RUIN ? 0.6f : 1)));
    raise_domes(&t, v->form == FFL_VOLCANO_SHIELD || v->is_lesser ? 0 : (int)between(&t, 0.3f, 3.3f));
    cut_ravines(&t);
    if ((v->form == FFL_VOLCANO_CONE || v->form == FFL_VOLCANO_RUIN) && !v->is_lesser &&
        between(&t, 0, 1) < 0.4f * ffl_ramp(0.15f, 0.4f, v->age))
        collapse_flank(&t);
    pour_flows(&t, FFL_STROKE_FRESH_FLOW, (int)(7 * ffl_ramp(0.62f, 0, v->age)), 1.25f);
    return FFL_OK;
}
