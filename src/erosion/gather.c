/* Ground at the solve level and above: the sea bed, with the solved landmasses set into it. */
#include "erosion/levels.h"
#include "erosion/solve.h"

static const float SEA_STEEPNESS = 0.01f;
static const float FALL_BEYOND_MAP = 0.02f;

typedef struct gathering {
    const ffl_land *land;
    ffl_box box;
    int level;
    float *const *planes;
    const ffl_landmass_name *names;
} gathering;

/* A shelf, then a slope down to the abyss. `offshore` is 0 at the coast and about 1 far out. */
static float sea_bed(const ffl_land *land, float offshore, float noise)
{
    float out = ffl_maxf(offshore, 0) * (1 + 1.2f * noise), shelf = out / (out + 0.12f);
    return land->deep - land->abyss * (0.07f * shelf + 0.93f * ffl_ramp(0.02f, 0.8f, out));
}

static ffl_status lay_ocean(ffl_job *job, const gathering *g)
{
    const ffl_land *land = g->land;
    float *height = g->planes[GROUND_HEIGHT], *noise, *uplift = NULL;
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_SEA_BED, g->box, g->level, &noise));
    if (g->level <= land->layout_level) {
        FFL_TRY(ffl_layout_coast(job, land, g->box, g->level, height, NULL, NULL));
    } else {
        /* From so far, a landmass is a few samples, and a likeness of it will do. */
        FFL_TRY(ffl_layout_crust(job, land, g->box, g->level, height));
        FFL_TRY(ffl_uplift_over(job, land, g->box, g->level, height, &uplift));
    }
    const float peak = ffl_peak_of(land, 0.5f * (float)land->settings.size);
    for (size_t i = 0; i < box_count(g->box); i++) {
        float inland = height[i] - 0.05f;
        height[i] = uplift && inland > 0 ? peak * (0.02f + 0.58f * uplift[i]) * ffl_minf(4 * inland, 1)
                                         : sea_bed(land, -height[i], ffl_maxf(noise[i], -0.7f));
    }
    return FFL_OK;
}

/* The source's own sea bed, kept deep; and ground that falls away outside the map, to take its rivers.
 */
static ffl_status lay_surroundings(ffl_job *job, const gathering *g)
{
    const ffl_land *land = g->land;
    const ffl_land_settings *s = &land->settings;
    ffl_window window = box_window(g->box, g->level);
    float *source = FFL_SCRATCH(job, float, box_count(g->box)), *height = g->planes[GROUND_HEIGHT];
    if (!source)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(s->source.sample(job, s->source.user, &window, source));
    for (int j = 0; j < g->box.h; j++)
        for (int i = 0; i < g->box.w; i++, source++, height++) {
            double x = (double)(g->box.x + i) * window.spacing_x,
                   z = (double)(g->box.z + j) * window.spacing_z;
            double beyond =
                ffl_maxd(ffl_maxd(s->west - x, x - s->east), ffl_maxd(s->north - z, z - s->south));
            float fall = ffl_clampf(FALL_BEYOND_MAP * (float)beyond, 0, 0.05f * land->relief);
            /* Nearer in, the solved map knows how far the land is. */
            bool open_sea = g->level > land->layout_level ||
                            beyond > FFL_SHELF_CELLS * cell_size(land->layout_level);
            *height = *source > s->sea_level
                          ? *source - fall
                          : ffl_minf(*source, land->deep - (open_sea ? land->abyss : 0));
        }
    return FFL_OK;
}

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
                if (g->land->finite)
                    g->planes[GROUND_HEIGHT][to] =
                        ffl_minf(g->planes[GROUND_HEIGHT][to], m->height[from]);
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
    FFL_TRY((land->finite ? lay_surroundings : lay_ocean)(job, &g));
    for (size_t i = 0; i < box_count(box); i++) {
        planes[GROUND_AREA][i] = cell_size(level) * cell_size(level);
        planes[GROUND_STEEPNESS][i] = SEA_STEEPNESS;
        planes[GROUND_LAKE][i] = FFL_NO_LAKE;
    }
    if (level > land->layout_level)
        return FFL_OK;
    ffl_landmass_name *names;
    int count;
    FFL_TRY(ffl_landmasses_near(job, land, box, level, &names, &count));
    g.names = names;
    return ffl_parallel_for(job, (size_t)count, set_in, &g);
}
