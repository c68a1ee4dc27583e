/* The "surface" section, and what the public API tells of the rules. */
#include "world/surface/rules.h"

#include "base/hash.h"

#include <math.h>

enum { ROCK_SLOPE, BEACH_HEIGHT, TREE_LINE, SNOW_LINE, WOODS, PATCH_SIZE, FIRST_COLOUR };
enum { DRIFTS = FIRST_COLOUR + FFL_MATERIAL_COUNT - 1 };

#define COLOUR(name, help) FFL_LIST(name, "sRGB", 3, 1, 0, 255, false, help)

/* Rock has no colour here: it has the strata's. */
static const ffl_param_info PARAMS[] = {
    [ROCK_SLOPE] = FFL_NUMBER("rock_slope", "degrees", 45, 1, 89, "Steeper ground is mostly bare rock"),
    [BEACH_HEIGHT] = FFL_NUMBER("beach_height", "m", 3, 0, 1000, "How far above the sea sand reaches"),
    [TREE_LINE] = FFL_NUMBER("tree_line", "C", 4, -100, 100, "No forest grows where it is colder"),
    [SNOW_LINE] = FFL_NUMBER("snow_line", "C", -1.5, -100, 100, "Snow lies where it is colder"),
    [WOODS] = FFL_NUMBER("woods", "", 0.5, 0, 1, "From open country to forest wherever it can grow"),
    [PATCH_SIZE] =
        FFL_NUMBER("patch_size", "m", 2048, 8, 1e5, "The width of the largest woods and clearings"),
    [FIRST_COLOUR] = COLOUR("grass", "Red, green and blue; if empty, [112, 146, 78]"),
    COLOUR("forest", "If empty, [72, 110, 64]"),
    COLOUR("scrub", "If empty, [126, 130, 80]"),
    COLOUR("soil", "If empty, [166, 140, 102]"),
    COLOUR("sand", "If empty, [222, 205, 160]"),
    COLOUR("scree", "If empty, [158, 156, 146]"),
    COLOUR("snow", "If empty, [240, 243, 248]"),
    [DRIFTS] = FFL_NUMBER("drifts", "", 0, 0, 1,
                          "How much the wind sweeps snow into gullies and onto lee slopes"),
};

static const float USUAL_COLOURS[FFL_MATERIAL_COUNT][3] = {
    {112, 146, 78},  {72, 110, 64},   {126, 130, 80}, {166, 140, 102},
    {222, 205, 160}, {158, 156, 146}, {0, 0, 0},      {240, 243, 248}};

/* Octaves of nearly equal strength, so that there are patches at every scale. */
static ffl_status make_pattern(ffl_noise *noise, uint64_t seed, double scale, int octaves,
                               double persistence, ffl_error *error)
{
    const double spread = 3.8; /* brings the standard deviation to about a half */
    return ffl_noise_init(noise,
                          &(ffl_noise_settings){.seed = seed,
                                                .octaves = octaves,
                                                .scale = scale,
                                                .lacunarity = 2,
                                                .persistence = persistence,
                                                .factor = spread},
                          error);
}

static ffl_status prepare(ffl_op *op, ffl_error *error)
{
    const ffl_arg *args = op->args;
    ffl_cover_rules *rules = op->state;
    double angle = args[ROCK_SLOPE].number, size = args[PATCH_SIZE].number;
    rules->rock_slope = (float)(ffl_rough_sine(angle) / ffl_rough_sine(90 - angle));
    rules->beach_height = (float)args[BEACH_HEIGHT].number;
    rules->tree_line = (float)args[TREE_LINE].number;
    rules->snow_line = (float)args[SNOW_LINE].number;
    rules->forest = (float)args[WOODS].number;
    rules->drifts = (float)args[DRIFTS].number;
    const ffl_arg *colour = &args[FIRST_COLOUR];
    for (int m = 0; m < FFL_MATERIAL_COUNT; m++) {
        if (m == FFL_MATERIAL_ROCK)
            continue;
        for (int c = 0; c < 3; c++)
            rules->colours[m][c] = colour->count ? (float)colour->list[c] : USUAL_COLOURS[m][c];
        colour++;
    }
    FFL_TRY(make_pattern(&rules->patches, ffl_hash_text(op->seed, "patches"), size, 8, 0.78, error));
    return make_pattern(&rules->mottle, ffl_hash_text(op->seed, "mottle"), size / 14, 7, 0.85, error);
}

const ffl_node_type ffl_surface_node = {
    .info = {"surface", "Which material lies where, and its colour", 1, true},
    FFL_PARAMS(PARAMS),
    .state_bytes = sizeof(ffl_cover_rules),
    .prepare = prepare,
};

ffl_status ffl_surface_describe(ffl_op *root, ffl_error *error)
{
    (void)error;
    const ffl_cover_rules *cover = root->args[FFL_ROOT_SURFACE].op->state;
    const ffl_strata_rules *strata = root->args[FFL_ROOT_STRATA].op->state;
    ffl_surface_info *info = root->state;
    uint32_t mean_rock = (uint32_t)strata->blurred[FFL_STRATA_LEVELS - 1][0];
    for (int m = 0; m < FFL_MATERIAL_COUNT; m++) {
        for (int c = 0; c < 3; c++)
            info->colours[m][c] = m == FFL_MATERIAL_ROCK ? (uint8_t)(mean_rock >> 8 * c)
                                                         : (uint8_t)floorf(cover->colours[m][c] + 0.5f);
        info->colours[m][3] = 255;
    }
    memcpy(info->strata, strata->rows, sizeof info->strata);
    info->strata_period = strata->period;
    info->strata_stain = strata->stain;
    return FFL_OK;
}

const ffl_surface_info *ffl_world_get_surface(const ffl_world *world)
{
    return world ? world->root->state : NULL;
}

const char *ffl_biome_name(ffl_biome biome)
{
    static const char *const NAMES[] = {"sea",       "fresh_water", "beach",    "desert",
                                        "scrubland", "grassland",   "forest",   "rainforest",
                                        "taiga",     "tundra",      "snowfield"};
    return (size_t)biome < sizeof NAMES / sizeof *NAMES ? NAMES[biome] : NULL;
}

const char *ffl_material_name(ffl_material material)
{
    static const char *const NAMES[FFL_MATERIAL_COUNT] = {"grass", "forest", "scrub", "soil",
                                                          "sand",  "scree",  "rock",  "snow"};
    return (size_t)material < FFL_MATERIAL_COUNT ? NAMES[material] : NULL;
}
