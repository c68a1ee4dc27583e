#include "base/hash.h"
#include "world/nodes/erosion.h"

#include <string.h>

enum { SOURCE, DEPTH, PROTECT, AREA, RUGGEDNESS, SEDIMENT, RIVERS, OUTLINES, SALT };

static const ffl_param_info PARAMS[] = {
    [SOURCE] = FFL_INPUT("source", "m", 0, true, "The ground to carve"),
    [DEPTH] =
        FFL_NUMBER("depth", "m", -1, -1, 2000, "The most that ground moves; -1 to suit the source"),
    [PROTECT] =
        FFL_INPUT("protect", "", 0, false,
                  "From 0, for ground that is carved freely, to 1, for ground that is held still"),
    [AREA] = FFL_LIST("area", "m", 4, 1, -1e9, 1e9, false,
                      "West, north, east and south; by default those of the source's heightmap"),
    [RUGGEDNESS] =
        FFL_NUMBER("ruggedness", "", 0.5, 0, 1, "From smooth soil to close gullies and broken rock"),
    [SEDIMENT] =
        FFL_NUMBER("sediment", "", 0.5, 0, 1, "How much is laid down as scree, fans and valley floors"),
    [RIVERS] = FFL_NUMBER("rivers", "", 0.5, 0, 1,
                          "How dense the rivers are; 0 for only the outflows of lakes"),
    [OUTLINES] = FFL_NUMBER("outlines", "", 0.5, 0, 1,
                            "How far drawn coasts and cliffs are reshaped; 0 keeps them in place"),
    [SALT] = FFL_SALT,
};

static ffl_status prepare(ffl_op *op, ffl_error *error)
{
    const ffl_arg *args = op->args;
    const double *area = args[AREA].list, depth = args[DEPTH].number;
    ffl_land_settings settings = {.geography = &ffl_carved_geography,
                                  .source = ffl_field_of(&args[SOURCE]),
                                  .protect = ffl_field_of(&args[PROTECT]),
                                  .depth = (float)depth,
                                  .ruggedness = (float)args[RUGGEDNESS].number,
                                  .sediment = (float)args[SEDIMENT].number,
                                  .rivers = (float)args[RIVERS].number,
                                  .outlines = (float)args[OUTLINES].number,
                                  .sea_level = (float)op->sea_level,
                                  .cells = args[SOURCE].op->extent,
                                  .is_raster =
                                      strcmp(args[SOURCE].op->type->info.name, "heightmap") == 0,
                                  .is_inset = area != NULL};
    if (depth < 0 && depth != -1)
        return FFL_FAIL(error, FFL_ERROR_RECIPE, "depth",
                        "`depth` is %g m; it must be 0 or more, or -1 to suit the source", depth);
    if (!area && !settings.cells.width)
        return FFL_FAIL(error, FFL_ERROR_RECIPE, "area",
                        "carve needs a finite source: give it a heightmap, or an `area` to carve");
    if (area && !(area[0] < area[2] && area[1] < area[3]))
        return FFL_FAIL(
            error, FFL_ERROR_RECIPE, "area",
            "`area` is west, north, east and south, with west below east and north below south");
    ffl_set_map_area(area, &settings.cells, &settings);
    op->key = ffl_hash_double(op->key, op->sea_level);
    FFL_TRY(ffl_make_land(op, &args[SALT], &settings, error));
    op->extent = settings.cells.width ? settings.cells : ffl_land_extent(op->state);
    return FFL_OK;
}

const ffl_node_type ffl_carve_node = {
    .info = {"carve", "Erodes ground and keeps its shape: adds gullies, scree, fans, rivers and lakes",
             1, false},
    FFL_PARAMS(PARAMS),
    .own_inputs = 1u << SOURCE | 1u << PROTECT,
    .own_input_cost = 4,
    .state_bytes = sizeof(ffl_land),
    .prepare = prepare,
    .evaluate = ffl_erosion_evaluate,
    .water = FFL_WATER_MADE,
};
