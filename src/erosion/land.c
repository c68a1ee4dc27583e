/* From an artist's settings to the scales and noises that the rest works with. */
#include "erosion/lattice.h"

#include "base/hash.h"

enum {
    MOST_SPAN = 50,       /* layout cells; a landmass spans from half of this up */
    MOST_MAP_CELLS = 800, /* across a finite map, at its solve level, where 128 m cells allow */
    COARSEST_SOLVE = 7    /* local refinement looks streaky if it starts from wider cells */
};

static const double SMALLEST_MAP_M = 32, LARGEST_MAP_M = 500e3;
static const float HIGHEST_M = 15000; /* keeps water steps exact in a float */

/* The finest level whose cells are at least this wide. */
static int level_of_at_least(double metres)
{
    int level = 0;
    while (cell_size(level) < metres)
        level++;
    return level;
}

static void scale_landmasses(ffl_land *land)
{
    const ffl_land_settings *s = &land->settings;
    land->layout_level = level_of_at_least(s->size / MOST_SPAN);
    land->span = (int)(s->size / cell_size(land->layout_level));
    land->solve_level = ffl_clampi(land->layout_level - 4, 3, COARSEST_SOLVE);
    land->relief = s->height;
    land->ceiling = s->height * ffl_lerp(1.3f, 1, ffl_minf(1, 4 * s->plateaus));
    land->deep = -ffl_clampf(0.007f * ffl_minf(s->height, 0.15f * (float)s->size), 2.5f, 12);
    land->abyss = ffl_clampf(0.012f * (float)s->size, 60, 2000);
    land->low = land->deep - 1.5f * land->abyss - 60;
    /* Land that is asked to be nearly flat still has to climb inland, to drain. */
    land->high = 1.05f * land->ceiling + least_slope(s->height) * (float)s->size + 20;
}

static ffl_status scale_map(ffl_land *land, ffl_error *error)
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
    land->layout_level = level_of_at_least(s->size / MOST_SPAN);
    land->solve_level = level_of_at_least(s->size / MOST_MAP_CELLS);
    land->solve_level =
        ffl_mini(land->solve_level, s->size > 250e3 ? COARSEST_SOLVE + 1 : COARSEST_SOLVE);
    land->relief = ffl_maxf(s->source.high - ffl_maxf(s->source.low, s->sea_level), 1);
    land->ceiling = 1.25f * land->relief;
    /* Only a little drowning, to keep the outline. */
    land->deep = s->sea_level - ffl_clampf(0.002f * land->relief, 0.25f, 2);
    land->abyss = ffl_clampf(0.1f * land->relief, 2, 200);
    land->low = (s->source.low > s->sea_level ? s->source.low : ffl_minf(s->source.low, land->deep)) -
                1.5f * land->abyss - 0.05f * land->relief - 10;
    land->high =
        s->source.high + 0.3f * land->relief + least_slope(s->source.high) * (float)s->size + 2;
    return FFL_OK;
}

static int octaves_between(double widest, double finest)
{
    return ffl_clampi(level_of_at_least(widest / finest), 1, 10);
}

static ffl_status make_noises(ffl_land *land, ffl_error *error)
{
    const double size = land->settings.size, layout = cell_size(land->layout_level);
    const double cell = cell_size(land->solve_level);
    const int coastal = octaves_between(2 * layout, 2 * cell);
    const struct {
        ffl_basis basis;
        double scale;
        int octaves;
        double persistence;
    } SHAPES[FFL_LAND_NOISES] = {
        [FFL_NOISE_CRUST] = {FFL_BASIS_SIMPLEX, 0.62 * size, 5, 0.5},
        [FFL_NOISE_STRAITS] = {FFL_BASIS_CELL_EDGE, 0.56 * size, 1, 0},
        [FFL_NOISE_OCEANS] = {FFL_BASIS_SIMPLEX, 11 * size, 3, 0.55},
        [FFL_NOISE_CRUST_BEND_X] = {FFL_BASIS_PERLIN, 0.6 * size, 4, 0.58},
        [FFL_NOISE_CRUST_BEND_Z] = {FFL_BASIS_PERLIN, 0.6 * size, 4, 0.58},
        [FFL_NOISE_COAST_BEND_X] = {FFL_BASIS_PERLIN, 2 * layout, coastal, 0.5},
        [FFL_NOISE_COAST_BEND_Z] = {FFL_BASIS_PERLIN, 2 * layout, coastal, 0.5},
        [FFL_NOISE_COAST] = {FFL_BASIS_SIMPLEX, 2 * layout, coastal, 0.55},
        [FFL_NOISE_RANGES] = {FFL_BASIS_SIMPLEX, 0.85 * size, 3, 0.35},
        [FFL_NOISE_MASSIFS] = {FFL_BASIS_SIMPLEX, 0.5 * size, 4, 0.7},
        [FFL_NOISE_ROCK] = {FFL_BASIS_PERLIN, 40 * cell, 4, 0.7},
        [FFL_NOISE_SCOOPS] = {FFL_BASIS_SIMPLEX, 80 * cell, 2, 0.3},
        [FFL_NOISE_LAKELAND] = {FFL_BASIS_SIMPLEX, 420 * cell, 1, 0},
        [FFL_NOISE_SEA_BED] = {FFL_BASIS_PERLIN, 0.2 * size, 6, 0.55},
        [FFL_NOISE_SURF] = {FFL_BASIS_PERLIN, 24 * cell, 5, 0.6},
        [FFL_NOISE_BANKS] = {FFL_BASIS_PERLIN, 56, 4, 0.5},
        [FFL_NOISE_JITTER] = {FFL_BASIS_PERLIN, 3.1, 1, 0},
        [FFL_NOISE_SWELL] = {FFL_BASIS_SIMPLEX, 7.3, 1, 0},
        [FFL_NOISE_CRAGS] = {FFL_BASIS_CELL_EDGE, 8.3, 1, 0},
        [FFL_NOISE_PATCHES] = {FFL_BASIS_PERLIN, 37, 2, 0.5},
    };
    for (int i = 0; i < FFL_LAND_NOISES; i++) {
        ffl_noise_settings settings = {.basis = SHAPES[i].basis,
                                       .seed = ffl_hash(land->settings.seed, (uint64_t)i),
                                       .octaves = SHAPES[i].octaves,
                                       .scale = SHAPES[i].scale,
                                       .lacunarity = 2,
                                       .persistence = SHAPES[i].persistence,
                                       .factor = 1};
        FFL_TRY(ffl_noise_init(&land->noises[i], &settings, error));
    }
    return FFL_OK;
}

ffl_status ffl_land_init(ffl_land *land, const ffl_land_settings *settings, ffl_error *error)
{
    land->settings = *settings;
    land->finite = settings->source.user != NULL;
    if (land->finite)
        FFL_TRY(scale_map(land, error));
    else
        scale_landmasses(land);
    land->talus = 0.5f + 0.55f * settings->ruggedness;
    /* Each quarter of the range about halves the catchment; small worlds have small rivers. */
    float cell = ffl_minf(cell_size(land->solve_level), 80), sparse = 1.45f - settings->rivers;
    land->river_area = 75 * cell * ffl_maxf(cell, 24) * sparse * sparse * sparse;
    land->river_area = ffl_maxf(land->river_area, 12 * cell_size(2 * land->solve_level));
    return make_noises(land, error);
}

ffl_status ffl_land_noise_over(ffl_job *job, const ffl_land *land, ffl_land_noise noise, ffl_box box,
                               int level, float **values)
{
    *values = FFL_SCRATCH(job, float, box_count(box));
    if (!*values)
        return FFL_FAIL_MEMORY(job->error);
    ffl_window window = box_window(box, level);
    if (noise >= FFL_NOISE_JITTER)
        window = (ffl_window){box.x + 1000003 * (int64_t)level, box.z, box.w, box.h, 1, 1};
    return ffl_noise_grid(job, &land->noises[noise], &window, *values, (size_t)box.w);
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
