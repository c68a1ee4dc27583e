#include "base/hash.h"
#include "world/nodes/erosion.h"

enum { SOURCE, FIDELITY, ROUGHEN, AREA, SHARED };

static const ffl_param_info PARAMS[] = {
    [SOURCE] = FFL_INPUT("source", "m", 0, true,
                         "A rough map of the wanted outline and heights; sea at or below sea_level"),
    [FIDELITY] = FFL_NUMBER("fidelity", "", 0.6, 0, 1, "How closely the heights follow the source's"),
    [ROUGHEN] =
        FFL_NUMBER("roughen", "", 0.5, 0, 1, "Frays the outline into bays and headlands; 0 keeps it"),
    [AREA] = FFL_LIST("area", "m", 4, 1, -1e9, 1e9, false,
                      "West, north, east and south; by default those of the source's heightmap"),
    FFL_EROSION_PARAMS,
};

static ffl_status prepare(ffl_op *op, ffl_error *error)
{
    const ffl_arg *args = op->args;
    const ffl_window *e = &op->extent;
    ffl_land_settings settings = {.geography = &ffl_map_geography,
                                  .source = ffl_field_of(&args[SOURCE]),
                                  .sea_level = (float)op->sea_level,
                                  .fidelity = (float)args[FIDELITY].number,
                                  .roughen = (float)args[ROUGHEN].number};
    if (!args[AREA].count && !e->width)
        return FFL_FAIL(
            error, FFL_ERROR_RECIPE, "source",
            "erode needs a finite source: give it a heightmap or an area, or use a landmasses "
            "node for endless land");
    const double *area = args[AREA].list;
    ffl_set_map_area(area, e, &settings);
    op->key = ffl_hash_double(op->key, op->sea_level);
    FFL_TRY(ffl_erosion_prepare(op, SHARED, &settings, error));
    if (area)
        op->extent = ffl_land_extent(op->state);
    return FFL_OK;
}

const ffl_node_type ffl_erode_node = {
    .info = {"erode", "Erodes a finite map into land of that outline, with rivers and lakes", 1, false},
    FFL_PARAMS(PARAMS),
    .own_inputs = 1u << SOURCE | FFL_EROSION_INPUTS(SHARED),
    .prepare = prepare,
    FFL_EROSION_FUNCTIONS,
};
