/* What streams have done to volcanoes. A valley's sides fall back as it deepens, and so capture the
 * streams beside it: a few valleys outgrow the rest, and leave facets of the first flank between. */
#include "erosion/upland.h"
#include "erosion/volcanoes/building.h"

#include <string.h>

static const float SILTED = 0.008f, DEEPEST_GORGE = 0.11f; /* shares of the relief */
static const float GORGE_SLOPE = 0.003f, GORGE_WALL = 0.8f;
static const float GREATEST_STREAM =
    0.4f;                               /* the root of a catchment, in radii; a larger cuts no faster */
static const float SILT = 0.022f;       /* the slope up to which a small stream fills its bed */
static const float WIDEST_WALL = 0.05f; /* in radii, in one round */

typedef struct cutting {
    const ffl_building *building;
    ffl_dissection how;
    const float *from;
    float *to;
} cutting;

/* One implicit step of stream power (Braun and Willett 2013). */
static ffl_status incise(ffl_job *job, ffl_terrain *t, const ffl_basins *b, void *user)
{
    (void)job;
    const cutting *c = user;
    const float *wear = c->building->wear, cell = cell_size(t->level), largest = c->building->largest;
    const float share = 1 / (float)c->how.rounds;
    const float soaked = ffl_maxf(c->how.soaked * largest, 1.5f * cell);
    for (int q = b->outlets; q < b->count; q++) {
        const int i = b->sample[q];
        const float below = t->height[b->sample[b->below[q]]], run = cell * cells_to_receiver(t, b, q);
        const float root = sqrtf(b->catchment[q]);
        const float reach = share * wear[i] * ffl_clampf(root - soaked, 0, GREATEST_STREAM * largest);
        const float least = below + 1.5f * run * t->land->slack * least_slope(below);
        const float graded = wear[i] > 0 ? run * SILT / (1 + 6 * root / largest) : 0;
        const float cut = ffl_lerp(t->height[i], below, reach / (reach + run));
        t->height[i] = ffl_maxf(ffl_maxf(cut, ffl_minf(below + graded, c->building->most[i])), least);
    }
    return FFL_OK;
}

/* Young rock stands steeper, and ground that streams do not cut is left as it is. */
static ffl_status find_rises(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job;
    const cutting *c = user;
    const float *wear = c->building->wear, rise = c->how.wall * cell_size(t->level);
    for (int i = first; i < first + (int)box_count(band); i++)
        c->building->spare[1][i] =
            t->receiver[i] == OUTLET ? 1e6f : rise * (1 + 0.02f / (wear[i] + 1e-6f));
    return FFL_OK;
}

/* The two outermost rows are outlets, and so are the ends of each row. */
static ffl_status retreat_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    const cutting *c = user;
    const int end = first + (int)box_count(band), rim = 2 * band.w;
    const int from = ffl_clampi(rim, first, end),
              to = ffl_clampi((int)box_count(t->box) - rim, from, end);
    memcpy(c->to + first, c->from + first, (size_t)(from - first) * sizeof *c->to);
    FFL_PICK_KERNELS(ffl_wall, job->context)
        ->retreat(c->from + from, c->building->spare[1] + from, 1, band.w, to - from, c->to + from);
    memcpy(c->to + to, c->from + to, (size_t)(end - to) * sizeof *c->to);
    return FFL_OK;
}

/* A gully that runs from corner to corner would be a string of beads, so the samples beside it sink. */
static ffl_status ease_corners(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job;
    const cutting *c = user;
    for (int i = first; i < first + (int)box_count(band); i++) {
        float h = c->from[i];
        for (int corner = 0; corner < 4 && t->receiver[i] != OUTLET && c->building->wear[i] > 0;
             corner++) {
            const int a = i + (corner & 1 ? 1 : -1), b = i + (corner & 2 ? band.w : -band.w);
            const float bed = ffl_maxf(c->from[a], c->from[b]);
            if (bed + 1 < c->from[i] && c->from[a + b - i] >= c->from[i] &&
                (receiver_of(t, a) == b || receiver_of(t, b) == a))
                h = ffl_minf(h, ffl_lerp(bed, c->from[i], 0.35f));
        }
        c->to[i] = h;
    }
    return FFL_OK;
}

ffl_status ffl_dissect_volcanoes(ffl_job *job, ffl_terrain *t, const ffl_building *b,
                                 ffl_dissection how)
{
    cutting out = {b, how, t->height, b->spare[0]}, back = {b, how, b->spare[0], t->height};
    const int passes = (int)ffl_minf(WIDEST_WALL * b->largest / (2 * cell_size(t->level)), 8) + 1;
    FFL_TRY(ffl_fill_hollows.run(job, t));
    FFL_TRY(ffl_each_band(job, t, find_rises, &out));
    for (int round = 0; round < how.rounds; round++) {
        FFL_TRY(ffl_drain_in_parts(job, t, incise, &out));
        for (int pass = 0; pass < passes; pass++) {
            FFL_TRY(ffl_each_band(job, t, retreat_band, &out));
            FFL_TRY(ffl_each_band(
                job, t, round + 1 == how.rounds && pass + 1 == passes ? ease_corners : retreat_band,
                &back));
        }
    }
    return FFL_OK;
}

typedef struct breaching {
    const float *built; /* the ground before its hollows were filled */
    float *floors;      /* of the gorges */
} breaching;

/* A basin that volcanoes have closed fills a little, and its river then cuts down through the saddle.
 */
static ffl_status grade_gorges(ffl_job *job, ffl_terrain *t, const ffl_basins *b, void *user)
{
    const breaching *g = user;
    const float cell = cell_size(t->level), relief = t->land->relief;
    float *wanted = FFL_SCRATCH(job, float, b->count);
    if (!wanted)
        return FFL_FAIL_MEMORY(job->error);
    for (int q = 0; q < b->count; q++)
        wanted[q] = g->built[b->sample[q]] + SILTED * relief;
    for (int q = b->count - 1; q >= b->outlets; q--) {
        const int i = b->sample[q];
        const float lowest =
            ffl_maxf(t->height[i] - DEEPEST_GORGE * relief,
                     ffl_minf(t->height[i], t->land->settings.sea_level + SILTED * relief));
        wanted[q] = ffl_maxf(wanted[q], lowest);
        wanted[b->below[q]] = ffl_minf(wanted[b->below[q]], wanted[q] - GORGE_SLOPE * cell);
        if (b->catchment[q] > 3 * relief * relief && wanted[q] < g->built[i])
            g->floors[i] = wanted[q];
    }
    return FFL_OK;
}

ffl_status ffl_cut_gorges(ffl_job *job, ffl_terrain *t, const ffl_building *b)
{
    float *built = b->spare[0], *floors = b->spare[1];
    const size_t count = box_count(t->box);
    memcpy(built, t->height, count * sizeof *built);
    for (size_t i = 0; i < count; i++)
        floors[i] = t->land->high;
    FFL_TRY(ffl_fill_hollows.run(job, t));
    FFL_TRY(ffl_drain(job, t, grade_gorges, &(breaching){built, floors}));
    ffl_chamfer(t, floors, GORGE_WALL * cell_size(t->level));
    for (size_t i = 0; i < count; i++)
        t->height[i] = t->receiver[i] == OUTLET ? built[i] : ffl_minf(built[i], floors[i]);
    return FFL_OK;
}
