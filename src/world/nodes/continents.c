#include "world/nodes/continents.h"

/* The first of the processes; the rest follow in the order of their traits. */
enum {
    SIZE,
    LAND,
    HEIGHT,
    BASINS,
    TECTONICS,
    TEMPERATURE,
    MOISTURE,
    VARIETY,
    RUGGEDNESS,
    RIVERS,
    LAKES,
    CLIFFS,
    FOLD_WIDTH,
    SOIL
};
enum { PROCESSES = FFL_TRAIT_WAVES - FFL_TRAIT_SOIL + 1, SALT = SOIL + PROCESSES };

#define PROCESS(name, what)                                                                            \
    FFL_PARAM(INPUT, name, "", "How much is kept of " what, .initial = 1, .low = 0, .high = 1)

static const ffl_param_info PARAMS[] = {
    [SIZE] = FFL_NUMBER("size", "m", 2200000, 1200000, 3000000,
                        "The width of a plate; a continent is made of a few"),
    [LAND] =
        FFL_NUMBER("land", "", 0.45, 0.2, 1, "Roughly the share that is land; at 1 there is no ocean"),
    [HEIGHT] = FFL_NUMBER("height", "m", 6500, 1000, 9000, "The highest peaks come near this"),
    [BASINS] = FFL_NUMBER(
        "basins", "", 0.4, 0, 1,
        "How often land far from the ocean drains to an inland sea, and a desert to salt pans"),
    [TECTONICS] = PROCESS("tectonics", "the ranges, plateaus and volcanoes at the edges of plates"),
    [TEMPERATURE] =
        FFL_INPUT("temperature", "C", 15, false, "The yearly mean at sea level, over all regions"),
    [MOISTURE] = FFL_INPUT("moisture", "", 0.54, false,
                           "The mean over all regions: from 0, desert, to 1, rainforest"),
    [VARIETY] = FFL_NUMBER("variety", "", 1, 0, 2, "How much regions differ in warmth and moisture"),
    [RUGGEDNESS] = FFL_NUMBER("ruggedness", "", 0.45, 0, 1, "From smooth hills to steep, broken rock"),
    [RIVERS] = FFL_NUMBER("rivers", "", 0.35, 0, 1,
                          "How dense the streams are; 0 for only those that drain 5 km2"),
    [LAKES] = FFL_NUMBER("lakes", "", 0.15, 0, 1,
                         "How many lakes there are; most lie where ice has been, and in rifts"),
    [CLIFFS] = FFL_NUMBER("cliffs", "", 0.5, 0, 1,
                          "How much of the coast is cut back into beaches and cliffs"),
    [FOLD_WIDTH] = FFL_NUMBER("fold_width", "m", 8000, 4000, 40000, "From one fold to the next"),
    [SOIL] = PROCESS("soil", "the soil that rounds the slopes"),
    PROCESS("sediment", "the valley floors, fans and meanders"),
    PROCESS("ice", "the troughs and fjords of cold and high land"),
    PROCESS("youth", "the stepped canyon walls of dry plateaus"),
    PROCESS("folds", "the long ridges beside ranges"),
    PROCESS("faults", "the straight valleys near the edges of plates"),
    PROCESS("volcanoes", "the volcanoes of arcs and rifts"),
    PROCESS("karst", "the sinkholes and towers of wet limestone"),
    PROCESS("waves", "the cliffs, stacks, beaches and spits of ocean coasts"),
    [SALT] = FFL_SALT,
};

/* These have defaults that do something. */
static ffl_field field_of(const ffl_arg *arg)
{
    ffl_field field = ffl_field_of(arg);
    field.user = arg->op;
    return field;
}

static ffl_status prepare(ffl_op *op, ffl_error *error)
{
    const ffl_arg *args = op->args;
    ffl_continents *c = &((ffl_continents_state *)op->state)->continents;
    c->size = args[SIZE].number;
    c->share = (float)args[LAND].number;
    c->basins = (float)args[BASINS].number;
    c->variety = (float)args[VARIETY].number;
    c->tectonics = field_of(&args[TECTONICS]);
    c->temperature = field_of(&args[TEMPERATURE]);
    c->moisture = field_of(&args[MOISTURE]);
    for (int n = 0; n < PROCESSES; n++)
        c->allowed[FFL_TRAIT_SOIL + n] = field_of(&args[SOIL + n]);
    ffl_land_settings settings = {.geography = &ffl_continent_geography,
                                  .continents = c,
                                  .height = (float)args[HEIGHT].number,
                                  .ruggedness = (float)args[RUGGEDNESS].number,
                                  .rivers = (float)args[RIVERS].number,
                                  .lakes = (float)args[LAKES].number,
                                  .cliffs = (float)args[CLIFFS].number,
                                  .strike = 55,
                                  .swell = 270,
                                  .fold_width = (float)args[FOLD_WIDTH].number};
    op->extent = (ffl_window){0};
    return ffl_make_land(op, &args[SALT], &settings, error);
}

const ffl_node_type ffl_continents_node = {
    .info = {"continents", "Endless continents, whose landscapes follow from plates and climate", 1,
             false},
    FFL_PARAMS(PARAMS),
    .own_inputs =
        1u << TECTONICS | 1u << TEMPERATURE | 1u << MOISTURE | ((1u << PROCESSES) - 1) << SOIL,
    .state_bytes = sizeof(ffl_continents_state),
    .prepare = prepare,
    .evaluate = ffl_erosion_evaluate,
    .evaluate_rows = ffl_erosion_evaluate_rows,
    .water = FFL_WATER_MADE,
};
