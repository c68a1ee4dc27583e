/* Cuts one level's gullies. Draining the land alternates with deepening and widening the cut where flow
 * gathers. */
#include "erosion/carve/kernels.h"
#include "erosion/carve/solve.h"
#include "erosion/carve/source.h"

#include <string.h>

static const ffl_plane MOST = {sizeof(float), .kept = false}, HEAD = {sizeof(float), .kept = false};

typedef struct cutting {
    ffl_gullies gullies;
    float *uncut, *cut, *next;
} cutting;

/* The part of a band for which a kernel may read a rim and run a vector over. The rest is all outlets.
 */
static ffl_gullies inside(const ffl_terrain *t, ffl_gullies all, ffl_box band, int *first)
{
    const int end = ffl_mini(*first + (int)box_count(band), (t->box.h - 2) * t->box.w);
    *first = ffl_maxi(*first, 2 * t->box.w);
    all.count = end - *first;
    all.most += *first;
    all.head += *first;
    return all;
}

static ffl_status size_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    const cutting *c = user;
    int from = first;
    const ffl_gullies part = inside(t, c->gullies, band, &from);
    if (part.count <= 0)
        return FFL_OK;
    ffl_gullies g = part;
    float *hardness, *patches, *floor = FFL_SCRATCH(job, float, g.count);
    g.most = FFL_SCRATCH(job, float, g.count);
    g.head = FFL_SCRATCH(job, float, g.count);
    if (!floor || !g.most || !g.head)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_PATCHES, band, t->level + 32, &hardness));
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_PATCHES, band, t->level, &patches));
    for (int i = 0; i < g.count; i++)
        floor[i] = ffl_floor_of(t, from + i);
    FFL_PICK_KERNELS(ffl_carve, job->context)
        ->size_gullies(&g, &(ffl_gully_ground){t->height + from, floor, NULL, hardness + from - first,
                                               patches + from - first});
    memcpy(part.most, g.most, (size_t)g.count * sizeof(float));
    memcpy(part.head, g.head, (size_t)g.count * sizeof(float));
    return FFL_OK;
}

static ffl_status cut_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    const cutting *c = user;
    const ffl_gullies g = inside(t, c->gullies, band, &first);
    if (g.count <= 0)
        return FFL_OK;
    float *next = FFL_SCRATCH(job, float, g.count);
    if (!next)
        return FFL_FAIL_MEMORY(job->error);
    FFL_PICK_KERNELS(ffl_carve, job->context)
        ->cut_gullies(&g, t->catchment + first, c->cut + first, next);
    memcpy(c->next + first, next, (size_t)g.count * sizeof *next);
    return FFL_OK;
}

/* Lowers the ground to the cut as far as it still drains, and notes the catchments for the next cut. */
static ffl_status lower_basins(ffl_job *job, ffl_terrain *t, const ffl_basins *b, void *user)
{
    const cutting *c = user;
    const float cell = cell_size(t->level), retreat = 1.5f * cell;
    float *height = FFL_SCRATCH(job, float, b->count), *cut = FFL_SCRATCH(job, float, b->count);
    if (!height || !cut)
        return FFL_FAIL_MEMORY(job->error);
    for (int q = 0; q < b->outlets; q++) {
        height[q] = t->height[b->sample[q]];
        cut[q] = 0;
    }
    for (int q = b->outlets; q < b->count; q++) {
        const int i = b->sample[q];
        const float below = height[b->below[q]];
        t->catchment[i] = b->catchment[q];
        /* A large stream cuts back from a steep edge into the level ground above it. */
        cut[q] = c->cut[i] =
            ffl_minf(c->next[i], cut[b->below[q]] * ffl_maxf(1 - retreat / sqrtf(b->catchment[q]), 0));
        if (t->receiver[i] & WAY_FIXED && c->uncut[i] <= below) {
            t->height[i] = height[q] = below;
            cut[q] = c->cut[i] = 0;
            continue;
        }
        t->receiver[i] &= WAY_MASK;
        const float floor = ffl_minf(ffl_floor_of(t, i), t->height[i]);
        t->height[i] = height[q] =
            ffl_maxf(ffl_maxf(c->uncut[i] + cut[q], floor), ffl_just_above(t, i, below, cell));
    }
    return FFL_OK;
}

static ffl_status cut_gullies(ffl_job *job, ffl_terrain *t)
{
    const size_t count = box_count(t->box);
    ffl_survey survey;
    FFL_TRY(ffl_survey_source(job, t->land, &survey));
    cutting c = {{0, t->box.w, cell_size(t->level), survey.depth, t->land->settings.ruggedness,
                  ffl_plane_in(&t->planes, &MOST), ffl_plane_in(&t->planes, &HEAD)},
                 ffl_plane_in(&t->planes, &ffl_uncut_plane),
                 ffl_plane_in(&t->planes, &ffl_cut_plane),
                 FFL_SCRATCH(job, float, count)};
    if (!c.next)
        return FFL_FAIL_MEMORY(job->error);
    memcpy(c.next, c.cut, count * sizeof *c.next);
    FFL_TRY(ffl_each_band(job, t, size_band, &c));
    for (int round = 0; round < (int)10; round++) {
        if (round)
            FFL_TRY(ffl_each_band(job, t, cut_band, &c));
        FFL_TRY(ffl_drain(job, t, lower_basins, &c));
    }
    return FFL_OK;
}

static bool erodes(const ffl_land *land)
{
    return ffl_is_carved(land) && !land->settings.only_drains;
}

const ffl_stage ffl_cut_gullies = {.run = cut_gullies,
                                   .planes = {&ffl_height_plane, &ffl_receiver_plane,
                                              &ffl_catchment_plane, &ffl_uncut_plane, &ffl_cut_plane,
                                              &MOST, &HEAD},
                                   .is_wanted = erodes};
