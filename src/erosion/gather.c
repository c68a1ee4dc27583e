/* Ground at the solve level and above: the sea bed, with the solved landmasses set into it. */
#include "base/pool.h"
#include "erosion/continents/pieces.h"
#include "erosion/geography.h"
#include "erosion/levels.h"

static const float SEA_STEEPNESS = 0.01f;

typedef struct gathering {
    const ffl_land *land;
    ffl_box box;
    int level;
    float *const *planes;
    const ffl_landmass_name *names;
} gathering;

/* No sample is land of two landmasses, so these can be set in side by side. */
static ffl_status set_in(ffl_job *job, void *user, size_t index)
{
    const gathering *g = user;
    ffl_cached cached;
    FFL_TRY(ffl_landmass_get(job, g->land, g->names[index], g->level, &cached));
    const ffl_landmass *m = cached.data;
    ffl_box both = box_overlap(g->box, m->box);
    for (int64_t z = both.z; z < both.z + both.h; z++)
        for (int64_t x = both.x; x < both.x + both.w; x++) {
            ptrdiff_t from = box_index(m->box, x, z), to = box_index(g->box, x, z);
            if (m->area[from] == 0) {
                const bool is_carved = ffl_is_carved(g->land),
                           is_fjord = m->height[from] < g->land->deep;
                if (!is_carved && g->land->settings.geography->owns_sea)
                    g->planes[GROUND_HEIGHT][to] =
                        ffl_minf(g->planes[GROUND_HEIGHT][to], m->height[from]);
                else if (is_carved || is_fjord)
                    g->planes[GROUND_HEIGHT][to] = m->height[from];
                continue;
            }
            g->planes[GROUND_HEIGHT][to] = m->height[from];
            g->planes[GROUND_AREA][to] = m->area[from];
            g->planes[GROUND_STEEPNESS][to] = m->steepness[from];
            g->planes[GROUND_LAKE][to] = m->lake_levels[m->lake[from]];
        }
    ffl_cache_release(job->context, &cached);
    return FFL_OK;
}

ffl_status ffl_gather_ground(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                             float *const *planes)
{
    gathering g = {land, box, level, planes, NULL};
    FFL_TRY(land->settings.geography->surround(job, land, box, level, planes[GROUND_HEIGHT]));
    for (size_t i = 0; i < box_count(box); i++) {
        planes[GROUND_AREA][i] = cell_size(level) * cell_size(level);
        planes[GROUND_STEEPNESS][i] = ffl_is_carved(land) ? 0 : SEA_STEEPNESS;
        planes[GROUND_LAKE][i] = FFL_NO_LAKE;
    }
    if (level > land->layout_level)
        return FFL_OK;
    if (ffl_is_continent(land))
        return ffl_set_in_pieces(job, land, box, level, planes);
    ffl_landmass_name *names;
    int count;
    FFL_TRY(ffl_landmasses_near(job, land, box, level, &names, &count));
    g.names = names;
    return ffl_parallel_gets(job, (size_t)count, set_in, &g);
}
