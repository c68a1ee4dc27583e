/* The root of every recipe. */
#include "world/surface/rules.h"

static const ffl_param_info PARAMS[] = {
    [FFL_ROOT_HEIGHT] = FFL_INPUT("height", "m", 0, true, "The ground"),
    [FFL_ROOT_SEA_LEVEL] =
        FFL_NUMBER("sea_level", "m", 0, -1e6, 1e6, "Ground below this is under water"),
    [FFL_ROOT_SPACING] = FFL_NUMBER("spacing", "m", 2, 0.01, 1024,
                                    "The level of detail on which trees and other things stand"),
    [FFL_ROOT_VIEW_SIZE] = FFL_NUMBER("view_size", "m", 1024, 1, 1e8,
                                      "The width of the default window, which has 1025 samples"),
    [FFL_ROOT_CLIMATE] = FFL_SECTION("climate", "Temperature and moisture"),
    [FFL_ROOT_SURFACE] = FFL_SECTION("surface", "Materials and their colours"),
    [FFL_ROOT_STRATA] = FFL_SECTION("strata", "Bands of rock"),
    [FFL_ROOT_SCATTER] = FFL_SECTION("scatter", "Trees, bushes and boulders"),
    [FFL_ROOT_RAILWAY] = FFL_PARAM(SECTION, "railway", "",
                                   "If present, the ground carries the main line", .optional = true),
};

const ffl_node_type ffl_world_node = {
    .info = {"world", "The top level of a recipe", 1, true},
    FFL_PARAMS(PARAMS),
    .state_bytes = sizeof(ffl_surface_info),
    .prepare = ffl_surface_describe,
};
