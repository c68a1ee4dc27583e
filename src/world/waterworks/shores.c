/* Whether an ordered lake can keep its water beside pads and other lakes. */
#include "world/waterworks/draining.h"

/* Refuses a lake whose water or rim needs ground that a lower pad has. */
static ffl_status check_pad(ffl_job *job, const ffl_waterworks *works, const ffl_feature *lake,
                            float level, const ffl_feature *pad)
{
    enum { SIDE = 33, CELLS = SIDE * SIDE };
    const ffl_area a = ffl_area_grown(lake->place.bounds, FFL_RIM_WIDTH_M), b = pad->place.bounds;
    if (!ffl_areas_meet(a, b))
        return FFL_OK;
    const ffl_area both = {ffl_maxd(a.west, b.west), ffl_maxd(a.north, b.north),
                           ffl_mind(a.east, b.east), ffl_mind(a.south, b.south)};
    const ffl_mark mark = ffl_scratch_mark(job);
    double *x, *z;
    ffl_domain probes;
    FFL_TRY(ffl_new_probes(job, CELLS, FFL_BED_SPACING_M, &x, &z, &probes));
    for (int row = 0, i = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++, i++) {
            x[i] = both.west + (both.east - both.west) * column / (SIDE - 1);
            z[i] = both.north + (both.south - both.north) * row / (SIDE - 1);
        }
    float *past;
    ffl_sounding found;
    FFL_TRY(ffl_lake_shore(job, lake, &probes, &past));
    FFL_TRY(ffl_sound(job, works, FFL_AFTER_EARTH, NULL, &probes, &found));
    const bool is_on_it =
        pad < lake && ffl_footprint_distance(&pad->place, lake->place.x, lake->place.z, 1) <= 0;
    for (int i = 0; i < CELLS; i++)
        if (past[i] < FFL_RIM_WIDTH_M && found.ground[i] < level &&
            ffl_footprint_distance(&pad->place, x[i], z[i], 1) < 0)
            return FFL_FAIL(job->error, FFL_ERROR_RECIPE, "level",
                            "its water at %g m would cover the pad on line %d. %s", level,
                            (int)pad->info.line,
                            is_on_it ? "Move them apart, or lay pads round the lake"
                                     : "Raise the pad, or move them apart");
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

ffl_status ffl_check_shore(ffl_job *job, const ffl_waterworks *works, const ffl_feature *lake,
                           float level)
{
    enum { HALF = 64, SIDE = 2 * HALF + 1 };
    const double cell = ffl_area_span(lake->place.bounds) / (SIDE - 4);
    const ffl_domain over = {.window = {ffl_floor(lake->place.x / cell) - HALF,
                                        ffl_floor(lake->place.z / cell) - HALF, SIDE, SIDE, cell,
                                        cell}};
    float *past;
    FFL_TRY(ffl_lake_shore(job, lake, &over, &past));
    const ffl_features *list = &works->world->features;
    ffl_found near;
    FFL_TRY(ffl_features_near(job, list, &over, &near));
    for (size_t n = 0; n < near.count; n++) {
        const ffl_feature *other = &list->members[near.numbers[n]];
        float *other_past, other_level;
        if (other->type->is_held)
            FFL_TRY(check_pad(job, works, lake, level, other));
        if (other == lake || !ffl_is_ordered_lake(other))
            continue;
        FFL_TRY(ffl_lake_level(job, other, &other_level));
        FFL_TRY(ffl_lake_shore(job, other, &over, &other_past));
        for (int i = 0; other_level != level && i < SIDE * SIDE; i++)
            if (past[i] < 0 && other_past[i] < 0)
                return FFL_FAIL(
                    job->error, FFL_ERROR_RECIPE, "level",
                    "its water at %g m meets that of the lake on line %d, at %g m. Give them one "
                    "`level`, or move them apart",
                    level, (int)other->info.line, other_level);
    }
    return FFL_OK;
}
