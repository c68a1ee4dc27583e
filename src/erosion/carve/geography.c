/* The geography of a map that is carved: one landmass, whose target is the source itself. */
#include "erosion/geography.h"

#include "erosion/carve/solve.h"
#include "erosion/carve/source.h"

#include <string.h>

/* A solve has about the source's own cells, but no fewer across than this, and no more in all. */
enum { FEWEST_ACROSS = 550, MOST_CELLS = 4500000 };

static const double SMALLEST_MAP_M = 32, LARGEST_MAP_M = 4000e3;
static const float HIGHEST_M = 15000; /* keeps water steps exact in a float */
static const float RIVER_AREA_M2 = 3e5f;

static ffl_status check(const ffl_land_settings *s, ffl_error *error)
{
    const double across = s->east - s->west, down = s->south - s->north;
    if (ffl_mind(across, down) < SMALLEST_MAP_M || s->size > LARGEST_MAP_M)
        return FFL_FAIL(error, FFL_ERROR_LIMIT, s->is_inset ? "area" : "source",
                        "the map is %g x %g m; carving takes sides from %g m to %g km, so check its %s",
                        across, down, SMALLEST_MAP_M, LARGEST_MAP_M / 1000,
                        s->is_inset ? "`area`" : "shape and pixel size");
    if (s->source.high <= s->sea_level)
        return FFL_FAIL(error, FFL_ERROR_RECIPE, "source",
                        "nothing to carve: the source's highest point, %g m, is not above the sea; "
                        "lower `sea_level`",
                        s->source.high);
    const float lowest = ffl_maxf(s->source.low, s->sea_level);
    if (s->source.high > HIGHEST_M || lowest < -HIGHEST_M)
        return FFL_FAIL(error, FFL_ERROR_LIMIT, "source",
                        "carving takes heights within %g m of 0, not %g m; check the map's range",
                        HIGHEST_M, s->source.high > HIGHEST_M ? s->source.high : lowest);
    return FFL_OK;
}

static ffl_status scale(ffl_land *land, ffl_error *error)
{
    ffl_land_settings *s = &land->settings;
    const double area = (s->east - s->west) * (s->south - s->north);
    s->size = ffl_maxd(s->east - s->west, s->south - s->north);
    if (!s->only_drains)
        FFL_TRY(check(s, error));
    land->layout_level = level_of_at_least(s->size / FFL_MOST_SPAN);
    int level = s->only_drains ? land->layout_level : level_of_at_least(s->size / (2 * FEWEST_ACROSS));
    if (s->cells.width)
        level =
            ffl_mini(level, level_of_at_least(0.7 * ffl_mind(s->cells.spacing_x, s->cells.spacing_z)));
    /* A long, thin map is mostly the margin that every solve has. */
    const double least = 4 * cell_size(land->layout_level) * s->size;
    while (ffl_maxd(area, least) > (double)MOST_CELLS * cell_size(2 * level))
        level++;
    land->solve_level = level;
    const float depth = ffl_most_depth(s);
    land->relief = ffl_maxf(s->source.high - ffl_maxf(s->source.low, s->sea_level), 1);
    land->deep = s->sea_level;
    land->lowest_outlet = land->low = s->source.low - depth;
    land->high = s->source.high + depth;
    land->river_area = ffl_maxf(ffl_minf(RIVER_AREA_M2, (float)area / 100), 150 * cell_size(2 * level));
    return FFL_OK;
}

bool ffl_is_carved_outlet(const ffl_terrain *t, int64_t column, int64_t row, float height)
{
    const ffl_land_settings *s = &t->land->settings;
    const double cell = cell_size(t->level);
    return height <= s->sea_level || ffl_beyond_map(s, (double)column * cell, (double)row * cell) >
                                         0.999 * ffl_map_apron(t->land);
}

static ffl_status lay(ffl_job *job, ffl_terrain *t, ffl_box box, int at, void *user)
{
    (void)user;
    float *source = FFL_SCRATCH(job, float, box_count(box)),
          *room = FFL_SCRATCH(job, float, box_count(box));
    if (!source || !room)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_read_source(job, t->land, &(ffl_places){.window = box_window(box, t->level)}, source,
                            room));
    for (int j = 0; j < box.h; j++)
        for (int i = 0; i < box.w; i++, at++, source++, room++) {
            t->receiver[at] =
                ffl_is_carved_outlet(t, box.x + i, box.z + j, *source) ? OUTLET : FFL_LAND;
            t->target[at] = *source;
            t->height[at] = FFL_SOLVE_SHARE * *room; /* until there is a plane for it */
        }
    return FFL_OK;
}

static ffl_status surround(ffl_job *job, const ffl_land *land, ffl_box box, int level, float *height)
{
    float *source;
    FFL_TRY(ffl_field_over(job, &land->settings.source, box, level, &source));
    memcpy(height, source, box_count(box) * sizeof *height);
    return FFL_OK;
}

const ffl_geography ffl_carved_geography = {scale, ffl_find_map, lay, surround, .owns_sea = false};
