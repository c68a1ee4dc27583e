/* A lifted lake stands at the lowest point of its lifted shore. */
#include "base/memory.h"
#include "erosion/levels.h"
#include "erosion/water/grading.h"

#include <string.h>

/* A shore is searched at the level that is sampled, or a coarser one if the lake would be wider than
 * this many samples. A gap in it that is narrower than that level's cells can be missed. */
enum { MOST_ACROSS = 1024, BAND = 64 };

typedef struct span {
    int west, north, east, south; /* in samples of the landmass */
} span;

static ffl_status find_spans(ffl_job *job, const void *user, const ffl_cache_key *key, void **result,
                             size_t *bytes)
{
    (void)key;
    const ffl_landmass *m = user;
    int lakes = 0;
    for (size_t i = 0; i < box_count(m->box); i++)
        lakes = ffl_maxi(lakes, m->lake[i]);
    span *spans = *result = FFL_ALLOC(job->context, span, lakes + 1);
    if (!spans)
        return FFL_FAIL_MEMORY(job->error);
    *bytes = sizeof *spans * (size_t)(lakes + 1);
    for (int lake = 0; lake <= lakes; lake++)
        spans[lake] = (span){m->box.w, m->box.h, 0, 0};
    for (int j = 0; j < m->box.h; j++)
        for (int i = 0; i < m->box.w; i++) {
            span *s = &spans[m->lake[j * m->box.w + i]];
            if (s != spans)
                *s = (span){ffl_mini(s->west, i), ffl_mini(s->north, j), ffl_maxi(s->east, i), j};
        }
    return FFL_OK;
}

/* Samples that cover the lake with room to spare, and their level. */
static ffl_status find_box(ffl_job *job, const ffl_grading *g, int lake, ffl_box *box, int *level)
{
    const ffl_landmass *m = g->landmass;
    *level = ffl_solved_level(g->land, g->level);
    ffl_cache_key key = {ffl_landmass_hash(g->land->settings.key, m), FFL_CACHED_LAKE_SPANS, *level, 0,
                         0};
    ffl_cached cached;
    FFL_TRY(ffl_cache_get(job, &key, find_spans, m, &cached));
    span s = ((const span *)cached.data)[lake];
    ffl_cache_release(job->context, &cached);
    *box = box_grown(
        (ffl_box){m->box.x + s.west, m->box.z + s.north, s.east - s.west + 1, s.south - s.north + 1},
        2);
    for (; *level > g->level && 2 * ffl_maxi(box->w, box->h) <= MOST_ACROSS; --*level)
        *box = (ffl_box){2 * box->x, 2 * box->z, 2 * box->w, 2 * box->h};
    return FFL_OK;
}

typedef struct survey {
    float lowest;
    bool holds; /* somewhere the lift still tells deep from shallow */
} survey;

/* Looks at the samples of the box that are beside the lake but not in it. */
static ffl_status survey_shore(ffl_job *job, const ffl_grading *g, int lake, ffl_box box, int level,
                               survey *found)
{
    enum { AT_LEVEL, BELOW, ON_BANK, HEIGHTS };
    const ffl_box wide = box_grown(box, 1);
    const size_t count = box_count(wide), room = ffl_pad_lanes(HEIGHTS * box_count(box));
    float *bed = FFL_SCRATCH(job, float, count), *depth = FFL_SCRATCH(job, float, count);
    bool *within = FFL_SCRATCH(job, bool, count);
    double *x = FFL_SCRATCH(job, double, room), *z = FFL_SCRATCH(job, double, room);
    float *heights = FFL_SCRATCH(job, float, room);
    if (!bed || !depth || !within || !x || !z || !heights)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_tiles_read(job, g->land, &ffl_finished_tiles, wide, level,
                           (float *[]){bed, depth, NULL}, (size_t)wide.w));
    for (size_t i = 0; i < count; i++)
        within[i] = depth[i] > 0 && ffl_is_lake(g->landmass, lake, bed[i] + depth[i]);
    const float own = g->landmass->lake_levels[lake];
    size_t end = 0;
    for (int64_t row = box.z; row < box.z + box.h; row++)
        for (int64_t column = box.x; column < box.x + box.w; column++) {
            ptrdiff_t at = box_index(wide, column, row);
            bool beside = false;
            for (int way = 0; way < WAYS; way++)
                beside |= within[at + way_offset(way, wide.w)];
            if (within[at] || !beside)
                continue;
            heights[end + AT_LEVEL] = own;
            heights[end + BELOW] = own - 1;
            heights[end + ON_BANK] = ffl_maxf(bed[at], own);
            for (int k = 0; k < HEIGHTS; k++, end++) {
                x[end] = (double)column * cell_size(level);
                z[end] = (double)row * cell_size(level);
            }
        }
    if (end)
        FFL_TRY(g->lift->apply(job, g->lift->user, x, z, end, cell_size(level), heights));
    for (const float *h = heights; h < heights + end; h += HEIGHTS)
        if (h[AT_LEVEL] > FFL_NOWHERE) {
            found->lowest = ffl_minf(found->lowest, ffl_minf(h[AT_LEVEL], h[ON_BANK]));
            found->holds |= h[BELOW] < h[AT_LEVEL];
        }
    return FFL_OK;
}

static ffl_status find_level(ffl_job *job, const void *user, const ffl_cache_key *key, void **result,
                             size_t *bytes)
{
    const ffl_grading *g = user;
    ffl_box box;
    int lake = (int)key->x, level;
    FFL_TRY(find_box(job, g, lake, &box, &level));
    survey found = {INFINITY, false};
    ffl_mark mark = ffl_scratch_mark(job);
    for (int row = 0; row < box.h; row += BAND) {
        FFL_TRY(ffl_job_poll(job));
        ffl_box band = {box.x, box.z + row, box.w, ffl_mini(BAND, box.h - row)};
        FFL_TRY(survey_shore(job, g, lake, band, level, &found));
        ffl_scratch_rewind(job, mark);
    }
    float *made = *result = FFL_ALLOC(job->context, float, 1);
    if (!made)
        return FFL_FAIL_MEMORY(job->error);
    *made = found.holds ? found.lowest : FFL_NOWHERE;
    *bytes = sizeof *made;
    return FFL_OK;
}

ffl_status ffl_grade_lake(ffl_job *job, const ffl_grading *g, int lake, float *level)
{
    const ffl_landmass *m = g->landmass;
    if (lake >= m->first_river_lake) { /* too large to search, so it stands as its way out does */
        const ffl_river_lake *known = &m->river_lakes[lake - m->first_river_lake];
        double x[FFL_MAX_LANES] = {known->x}, z[FFL_MAX_LANES] = {known->z};
        float stands[2 * FFL_MAX_LANES] = {known->level};
        FFL_TRY(g->lift->apply(job, g->lift->user, x, z, 1, cell_size(g->level), stands));
        *level = stands[0];
        return FFL_OK;
    }
    /* All levels finer than the one that is searched share its answer. */
    ffl_grading searched = *g;
    ffl_box box;
    FFL_TRY(find_box(job, g, lake, &box, &searched.level));
    ffl_cache_key key = {ffl_landmass_hash(g->lift->key, g->landmass), FFL_CACHED_LAKE_LEVEL,
                         searched.level, lake, 0};
    ffl_cached cached;
    FFL_TRY(ffl_cache_get(job, &key, find_level, &searched, &cached));
    *level = *(const float *)cached.data;
    ffl_cache_release(job->context, &cached);
    return FFL_OK;
}
