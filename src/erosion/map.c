/* The geography of one finite map, which is one landmass. */
#include "erosion/geography.h"

enum { MOST_MAP_CELLS = 800 }; /* across it, at its solve level, where 128 m cells allow */

static const double SMALLEST_MAP_M = 32, LARGEST_MAP_M = 500e3;
static const float HIGHEST_M = 15000; /* keeps water steps exact in a float */
static const float FALL_BEYOND_MAP = 0.02f;
static const float SHELF_CELLS = 2; /* layout cells over which its sea falls to the abyss */

static ffl_status scale(ffl_land *land, ffl_error *error)
{
    ffl_land_settings *s = &land->settings;
    s->size = ffl_maxd(s->east - s->west, s->south - s->north);
    if (ffl_mind(s->east - s->west, s->south - s->north) < SMALLEST_MAP_M || s->size > LARGEST_MAP_M)
        return FFL_FAIL(
            error, FFL_ERROR_LIMIT, "source",
            "the map is %g x %g m; erosion takes sides from %g m to %g km, so check its shape and "
            "pixel size",
            s->east - s->west, s->south - s->north, SMALLEST_MAP_M, LARGEST_MAP_M / 1000);
    if (s->source.high <= s->sea_level)
        return FFL_FAIL(
            error, FFL_ERROR_RECIPE, "source",
            "nothing to erode: the source's highest point, %g m, is not above the sea; lower sea_level",
            s->source.high);
    if (s->source.high > HIGHEST_M || s->sea_level < -HIGHEST_M)
        return FFL_FAIL(error, FFL_ERROR_LIMIT, "source",
                        "erosion takes heights within %g m of 0, not %g m; check the map's range",
                        HIGHEST_M, s->source.high > HIGHEST_M ? s->source.high : s->sea_level);
    land->layout_level = level_of_at_least(s->size / FFL_MOST_SPAN);
    land->solve_level = level_of_at_least(s->size / MOST_MAP_CELLS);
    land->solve_level =
        ffl_mini(land->solve_level, s->size > 250e3 ? FFL_COARSEST_SOLVE + 1 : FFL_COARSEST_SOLVE);
    land->relief = ffl_maxf(s->source.high - ffl_maxf(s->source.low, s->sea_level), 1);
    land->ceiling = 1.25f * land->relief;
    /* Only a little drowning, to keep the outline. */
    land->deep = s->sea_level - ffl_clampf(0.002f * land->relief, 0.25f, 2);
    land->abyss = ffl_clampf(0.1f * land->relief, 2, 200);
    land->low = (s->source.low > s->sea_level ? s->source.low : ffl_minf(s->source.low, land->deep)) -
                1.5f * land->abyss - 0.05f * land->relief - 10;
    land->high =
        s->source.high + 0.3f * land->relief + least_slope(s->source.high) * (float)s->size + 2;
    land->base = ffl_maxf(s->source.low, land->deep);
    land->lowest_outlet = land->low;
    land->gain_side = 5 + (int)((FFL_MOST_GAINS - 5) * s->fidelity);
    return FFL_OK;
}

ffl_window ffl_land_extent(const ffl_land *land)
{
    const ffl_land_settings *s = &land->settings;
    double cell = cell_size(land->solve_level - 1);
    int64_t column = -ffl_floor(-s->west / cell), row = -ffl_floor(-s->north / cell);
    return (ffl_window){column,
                        row,
                        (int32_t)(ffl_floor(s->east / cell) - column) + 1,
                        (int32_t)(ffl_floor(s->south / cell) - row) + 1,
                        cell,
                        cell};
}

ffl_status ffl_find_map(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                        ffl_landmass_name **names, int *count)
{
    (void)box, (void)level;
    *names = FFL_SCRATCH(job, ffl_landmass_name, 1);
    if (!*names)
        return FFL_FAIL_MEMORY(job->error);
    const ffl_land_settings *s = &land->settings;
    double cell = cell_size(land->layout_level);
    int64_t x = ffl_floor(s->west / cell), z = ffl_floor(s->north / cell);
    **names = (ffl_box){x, z, (int)(ffl_floor(s->east / cell) - x) + 1,
                        (int)(ffl_floor(s->south / cell) - z) + 1};
    *count = 1;
    return FFL_OK;
}

/* The source read through a slight warp, which turns a painted outline into a coast. */
static ffl_status sample_roughened(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                                   float **values)
{
    const float most = land->settings.roughen * cell_size(land->layout_level - level);
    const int rim = (int)most + 2;
    float *source, *bend_z;
    FFL_TRY(ffl_field_over(job, &land->settings.source, box_grown(box, rim), level, &source));
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_COAST_BEND_X, box, level, values));
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_COAST_BEND_Z, box, level, &bend_z));
    float *value = *values;
    for (int j = 0, w = box.w + 2 * rim; j < box.h; j++)
        for (int i = 0; i < box.w; i++, value++, bend_z++) {
            float u = (float)rim + most * ffl_clampf(1.8f * *value, -1, 1);
            float v = (float)rim + most * ffl_clampf(1.8f * *bend_z, -1, 1);
            *value = ffl_bilinear(source + (j + (int)v) * w + i + (int)u, w, u - (float)(int)u,
                                  v - (float)(int)v);
        }
    return FFL_OK;
}

/* All that lies outside the map is an outlet, at the source's own height. */
static ffl_status lay(ffl_job *job, ffl_terrain *t, ffl_box box, int at, void *user)
{
    (void)user;
    const ffl_land_settings *s = &t->land->settings;
    float *source;
    FFL_TRY(sample_roughened(job, t->land, box, t->level, &source));
    double cell = cell_size(t->level);
    for (int j = 0; j < box.h; j++)
        for (int i = 0; i < box.w; i++, at++, source++) {
            double x = (double)(box.x + i) * cell, z = (double)(box.z + j) * cell;
            bool outside = x < s->west || x > s->east || z < s->north || z > s->south;
            bool sea = *source <= s->sea_level;
            t->receiver[at] = outside ? OUTLET : sea ? FFL_SEA_IF_OPEN : FFL_LAND;
            t->target[at] = ffl_maxf(*source - t->land->base, 0.01f * t->land->relief);
            t->height[at] = sea ? t->land->deep : *source;
        }
    return FFL_OK;
}

/* The source's own sea bed, kept deep; and ground that falls away outside the map, for its rivers. */
static ffl_status surround(ffl_job *job, const ffl_land *land, ffl_box box, int level, float *height)
{
    const ffl_land_settings *s = &land->settings;
    const double cell = cell_size(level);
    float *source;
    FFL_TRY(ffl_field_over(job, &s->source, box, level, &source));
    for (int j = 0; j < box.h; j++)
        for (int i = 0; i < box.w; i++, source++, height++) {
            double x = (double)(box.x + i) * cell, z = (double)(box.z + j) * cell;
            double beyond =
                ffl_maxd(ffl_maxd(s->west - x, x - s->east), ffl_maxd(s->north - z, z - s->south));
            float fall = ffl_clampf(FALL_BEYOND_MAP * (float)beyond, 0, 0.05f * land->relief);
            /* Nearer in, the solved map knows how far the land is. */
            bool open_sea =
                level > land->layout_level || beyond > SHELF_CELLS * cell_size(land->layout_level);
            *height = *source > s->sea_level
                          ? *source - fall
                          : ffl_minf(*source, land->deep - (open_sea ? land->abyss : 0));
        }
    return FFL_OK;
}

const ffl_geography ffl_map_geography = {
    scale, ffl_find_map, lay, surround, .owns_sea = true, .bumps = 0.1f, .target_share = 0.86f};

static ffl_status deepen_sea(ffl_job *job, ffl_terrain *t)
{
    const int count = (int)box_count(t->box);
    const float rate = 1 / (SHELF_CELLS * cell_size(t->land->layout_level - t->level));
    float *offshore = FFL_SCRATCH(job, float, count);
    if (!offshore)
        return FFL_FAIL_MEMORY(job->error);
    for (int i = 0; i < count; i++)
        offshore[i] = t->receiver[i] == OUTLET ? 1 : 0;
    ffl_chamfer(t, offshore, rate);
    for (int i = 0; i < count; i++)
        if (t->receiver[i] == OUTLET && t->height[i] == t->land->deep)
            t->height[i] -= t->land->abyss * (0.3f * offshore[i] + 0.7f * ffl_ramp(0, 1, offshore[i]));
    return FFL_OK;
}

static bool owns_sea(const ffl_land *land)
{
    return land->settings.geography->owns_sea;
}

const ffl_stage ffl_deepen_sea = {
    .run = deepen_sea, .planes = {&ffl_height_plane, &ffl_receiver_plane}, .is_wanted = owns_sea};
