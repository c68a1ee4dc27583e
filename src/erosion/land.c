/* From an artist's settings to the scales and noises that the rest works with. */
#include "erosion/geography.h"

#include "base/hash.h"
#include "erosion/karst/karst.h"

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
        [FFL_NOISE_ROLL] = {FFL_BASIS_SIMPLEX, 1, 4, 0.5},
        [FFL_NOISE_OUTCROPS] = {FFL_BASIS_PERLIN, 130, 3, 0.7},
        [FFL_NOISE_BLUFFS] = {FFL_BASIS_SIMPLEX, 2600, 3, 0.45},
        [FFL_NOISE_TERRACES] = {FFL_BASIS_SIMPLEX, 4100, 3, 0.4},
        [FFL_NOISE_BASINS] = {FFL_BASIS_SIMPLEX, 110 * ffl_mind(cell, 64), 2, 0.5},
        [FFL_NOISE_WALLS] = {FFL_BASIS_PERLIN, 40 * cell, 4, 0.8},
        [FFL_NOISE_DIP] = {FFL_BASIS_PERLIN, 1100, 1, 0},
    };
    for (int i = 0; i < FFL_LAND_NOISES; i++) {
        const ffl_own_noise own = {SHAPES[i].basis, (uint64_t)i,           SHAPES[i].octaves,
                                   SHAPES[i].scale, SHAPES[i].persistence, 1};
        FFL_TRY(ffl_make_own_noise(land, own, &land->noises[i], error));
    }
    return FFL_OK;
}

ffl_status ffl_land_init(ffl_land *land, const ffl_land_settings *settings, ffl_error *error)
{
    land->settings = *settings;
    land->river_area = 0;
    land->slack = 1;
    FFL_TRY(settings->geography->scale(land, error));
    land->high += ffl_has_karst(land) ? FFL_TALLEST_TOWER : 0;
    land->snow_span = ffl_is_continent(land) ? land->snow_span : land->relief;
    land->talus = 0.5f + 0.55f * settings->ruggedness;
    /* Each quarter of the range about halves the catchment; small worlds have small rivers. */
    float cell = ffl_minf(cell_size(land->solve_level), 80), sparse = 1.45f - settings->rivers;
    if (land->river_area == 0)
        land->river_area = 75 * cell * ffl_maxf(cell, 24);
    land->river_area = land->river_area * sparse * sparse * sparse;
    land->river_area = ffl_maxf(land->river_area, 12 * cell_size(2 * land->solve_level));
    return make_noises(land, error);
}

ffl_status ffl_make_own_noise(const ffl_land *land, ffl_own_noise own, ffl_noise *noise,
                              ffl_error *error)
{
    const ffl_noise_settings settings = {.basis = own.basis,
                                         .seed = ffl_hash(land->settings.seed, own.salt),
                                         .octaves = own.octaves,
                                         .scale = own.scale,
                                         .lacunarity = 2,
                                         .persistence = own.persistence,
                                         .factor = own.factor};
    return ffl_noise_init(noise, &settings, error);
}

ffl_status ffl_land_noise_over(ffl_job *job, const ffl_land *land, ffl_land_noise noise, ffl_box box,
                               int level, float **values)
{
    *values = FFL_SCRATCH(job, float, box_count(box));
    if (!*values)
        return FFL_FAIL_MEMORY(job->error);
    /* For noises that are measured in cells, a level is any number, which picks the pattern. */
    const ffl_window window =
        noise >= FFL_NOISE_JITTER && noise <= FFL_NOISE_ROLL
            ? (ffl_window){box.x + 1000003 * (int64_t)level, box.z, box.w, box.h, 1, 1}
            : box_window(box, level);
    return ffl_noise_grid(job, &land->noises[noise], &window, *values, (size_t)box.w);
}

ffl_status ffl_field_over(ffl_job *job, const ffl_field *field, ffl_box box, int level, float **values)
{
    *values = FFL_SCRATCH(job, float, box_count(box));
    if (!*values)
        return FFL_FAIL_MEMORY(job->error);
    return field->sample(job, field->user, &(ffl_places){.window = box_window(box, level)}, *values);
}

ffl_status ffl_drive_over(ffl_job *job, const ffl_field *drive, ffl_box box, int level, float **values)
{
    const size_t count = box_count(box);
    const float same = ffl_clampf(drive->high, 0, 1);
    const bool varies = ffl_clampf(drive->low, 0, 1) < same;
    if (varies)
        FFL_TRY(ffl_field_over(job, drive, box, level, values));
    else if (!(*values = FFL_SCRATCH(job, float, count + FFL_MAX_LANES)))
        return FFL_FAIL_MEMORY(job->error);
    float *value = *values;
    for (size_t i = 0; i < (varies ? count : count + FFL_MAX_LANES); i++)
        value[i] = varies ? ffl_clampf(value[i], 0, 1) : same;
    return FFL_OK;
}
