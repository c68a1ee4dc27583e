#include "world/nodes/erosion.h"

enum { SIZE, LAND, HEIGHT, PLATEAUS, COAST, UPLIFT, SHARED };

static const ffl_param_info PARAMS[] = {
    [SIZE] = FFL_NUMBER("size", "m", 40000, 2000, 200000, "The most that a landmass spans"),
    [LAND] =
        FFL_NUMBER("land", "", 0.35, 0.02, 0.6, "The share that is land, away from the open oceans"),
    [HEIGHT] = FFL_NUMBER("height", "m", 1800, 10, 9000,
                          "The highest peaks come near this, on landmasses wide enough to carry them"),
    [PLATEAUS] = FFL_NUMBER("plateaus", "", 0, 0, 1,
                            "Lifts more land to that height, as tableland cut by canyons"),
    [COAST] =
        FFL_INPUT("coast", "", 0, false,
                  "If given, land is where this is above 0, parted by straits where it outgrows size"),
    [UPLIFT] = FFL_INPUT("uplift", "", 0, false,
                         "If given, where the mountains are: 0 is plain, 1 is full height"),
    FFL_EROSION_PARAMS,
};

static ffl_status prepare(ffl_op *op, ffl_error *error)
{
    const ffl_arg *args = op->args;
    ffl_land_settings settings = {.geography = &ffl_endless_geography,
                                  .size = args[SIZE].number,
                                  .share = (float)args[LAND].number,
                                  .height = (float)args[HEIGHT].number,
                                  .plateaus = (float)args[PLATEAUS].number,
                                  .coast = ffl_field_of(&args[COAST]),
                                  .uplift = ffl_field_of(&args[UPLIFT])};
    /* A saved recipe spells out every default, so the default 0 has to mean "not given". */
    if (settings.coast.low == 0 && settings.coast.high == 0)
        settings.coast.user = NULL;
    if (settings.uplift.low == 0 && settings.uplift.high == 0)
        settings.uplift.user = NULL;
    if (settings.coast.user && (settings.coast.low > 0 || settings.coast.high < 1e-6f))
        return FFL_FAIL(
            error, FFL_ERROR_RECIPE, "coast",
            "coast runs from %g to %g; it must be above 0 for land and at or below 0 for sea",
            settings.coast.low, settings.coast.high);
    op->extent = (ffl_window){0};
    return ffl_erosion_prepare(op, SHARED, &settings, error);
}

const ffl_node_type ffl_landmasses_node = {
    .info = {"landmasses", "Endless eroded land in an ocean, with rivers and lakes", 1, false},
    FFL_PARAMS(PARAMS),
    .own_inputs = 1u << COAST | 1u << UPLIFT | FFL_EROSION_INPUTS(SHARED),
    .prepare = prepare,
    FFL_EROSION_FUNCTIONS,
};
