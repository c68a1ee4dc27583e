/* Where the inland seas are. A plate has at most one. */
#include "base/hash.h"
#include "erosion/continents/regions.h"

static const double REACH_M = 3 * FFL_BASIN_M; /* of a basin's slopes, from the middle of its sea */

/* `radius` is 0 if the plate has none. */
static ffl_status find_sea(ffl_job *job, const ffl_continents *c, ffl_home home, int64_t column,
                           int64_t row, ffl_inland_sea *sea)
{
    const ffl_plate plate = ffl_plate_in(&c->young, column, row);
    /* Half way to the middle of its square, which keeps two seas apart. */
    double x[FFL_MAX_LANES] = {0.5 * (plate.x + (double)column * c->size)};
    double z[FFL_MAX_LANES] = {0.5 * (plate.z + (double)row * c->size)};
    float noises[FFL_REGION_STRIPES * FFL_MAX_LANES];
    ffl_belts belts;
    *sea = (ffl_inland_sea){0};
    if (plate.buoyancy < 0)
        return FFL_OK;
    FFL_TRY(ffl_move_plates(job, c, x, z, 1, noises, &belts));
    const float inland = belts.buoyancy - 0.5f * belts.range - 0.5f * belts.plateau;
    const float chance = c->basins * ffl_ramp(0.12f, 0.25f, inland) + ffl_ramp(0.55f, 0.8f, inland);
    if (ffl_hash_unit(ffl_hash(plate.dice, 20)) >= chance)
        return FFL_OK;
    /* It lies on a point of the coarsest lattice, so that every level has it. */
    const double snap = cell_size(c->land->layout_level);
    const float highest = 120 * ffl_minf(c->land->settings.height / 4000, 1);
    *sea = (ffl_inland_sea){(double)ffl_floor((x[0] - home.x) / snap + 0.5) * snap,
                            (double)ffl_floor((z[0] - home.z) / snap + 0.5) * snap,
                            25e3f + 70e3f * ffl_hash_unit(ffl_hash(plate.dice, 21)),
                            20 + floorf(highest * ffl_hash_unit(ffl_hash(plate.dice, 22)))};
    return FFL_OK;
}

ffl_status ffl_seas_from(ffl_job *job, const ffl_continents *c, ffl_home home, ffl_area area,
                         ffl_inland_sea **seas, int *count)
{
    /* A sea lies within a fifth of its square from the middle. */
    const double reach = REACH_M + cell_size(c->land->layout_level) + 0.2 * c->size;
    const int64_t west = ffl_floor((area.west + home.x - reach) / c->size) + 1;
    const int64_t north = ffl_floor((area.north + home.z - reach) / c->size) + 1;
    const int columns = (int)(ffl_floor((area.east + home.x + reach) / c->size) - west) + 1;
    const int rows = (int)(ffl_floor((area.south + home.z + reach) / c->size) - north) + 1;
    *count = 0;
    if (!(*seas = FFL_SCRATCH(job, ffl_inland_sea, columns * rows)))
        return FFL_FAIL_MEMORY(job->error);
    for (int n = 0; n < columns * rows; n++) {
        ffl_inland_sea *sea = *seas + *count;
        FFL_TRY(find_sea(job, c, home, west + n % columns, north + n / columns, sea));
        *count += sea->radius > 0 && sea->x > area.west - REACH_M && sea->x < area.east + REACH_M &&
                  sea->z > area.north - REACH_M && sea->z < area.south + REACH_M;
    }
    return FFL_OK;
}

ffl_status ffl_find_inland_seas(ffl_job *job, const ffl_continents *continents, ffl_box box, int level,
                                ffl_inland_sea **seas, int *count)
{
    const double cell = cell_size(level);
    const ffl_area area = {(double)box.x * cell, (double)box.z * cell, (double)(box.x + box.w) * cell,
                           (double)(box.z + box.h) * cell};
    ffl_home home;
    FFL_TRY(ffl_find_home(job, continents, &home));
    return ffl_seas_from(job, continents, home, area, seas, count);
}
