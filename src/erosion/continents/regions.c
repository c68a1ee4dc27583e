/* From plates and climate to landscapes. */
#include "erosion/continents/regions.h"

#include "base/hash.h"

#include <string.h>

static const float BEND = 0.42f;        /* of a plate's size: how far its edges are bent */
static const float INLAND_RATE = 1.3f;  /* plate sizes from the coast, for a buoyancy of 1 */
static const float RANGE_SHARE = 0.29f; /* of the highest peaks: the target of the strongest range */
static const float TABLE_SHARE = 0.62f; /* and the height of the highest plateau */
static const float ROOT_SHARE = 0.36f;  /* and of the ground under that range */
static const float TABLE_HILLS = 0.13f; /* of its height: the hills that rain makes of a tableland */
static const float PLAIN_M = 24, HILLS_M = 380; /* the targets of the land between the belts */
static const float FOLDED_M = 620, FJORD_M = 420;
static const float WARMTH_C = 14; /* the most that a region is warmer or colder than the mean */
static const float FROST = 0.2f;  /* the least ice of a high range, which gives it faces and crests */
static const float PLATEAU_WARMTH = 0.003f; /* degrees a metre */
static const float SHELF_M = 130, ABYSS_M = 4200, TRENCH_M = 3000;

ffl_status ffl_continents_init(ffl_continents *c, const ffl_land *land, ffl_error *error)
{
    const uint64_t seed = ffl_hash_text(land->settings.seed, "continents");
    const double size = c->size;
    const struct {
        ffl_basis basis;
        int octaves;
        double scale, persistence;
    } SHAPES[FFL_REGION_NOISES] = {
        [FFL_REGION_BEND_X] = {FFL_BASIS_PERLIN, 6, 0.9 * size, 0.43},
        [FFL_REGION_BEND_Z] = {FFL_BASIS_PERLIN, 6, 0.9 * size, 0.43},
        [FFL_REGION_CRUST] = {FFL_BASIS_SIMPLEX, 5, 1.2 * size, 0.58},
        [FFL_REGION_SWELL] = {FFL_BASIS_SIMPLEX, 3, 0.55 * size, 0.45},
        [FFL_REGION_HILLS] = {FFL_BASIS_SIMPLEX, 6, 800e3, 0.62},
        [FFL_REGION_TABLES] = {FFL_BASIS_SIMPLEX, 6, 1300e3, 0.52},
        [FFL_REGION_LIMESTONE] = {FFL_BASIS_SIMPLEX, 4, 520e3, 0.55},
        [FFL_REGION_MASSIFS] = {FFL_BASIS_SIMPLEX, 4, 110e3, 0.62},
        [FFL_REGION_WARMTH] = {FFL_BASIS_SIMPLEX, 2, 6000e3, 0.25},
        [FFL_REGION_WETNESS] = {FFL_BASIS_SIMPLEX, 5, 3000e3, 0.52},
        [FFL_REGION_STRIPES] = {FFL_BASIS_SIMPLEX, 3, 1, 0.55},
        [FFL_REGION_BLOCKS] = {FFL_BASIS_SIMPLEX, 2, 0.62, 0.3},
        [FFL_REGION_WARP_X] = {FFL_BASIS_PERLIN, 3, 2.6, 0.5},
        [FFL_REGION_WARP_Z] = {FFL_BASIS_PERLIN, 3, 2.6, 0.5},
        [FFL_REGION_SHORE] = {FFL_BASIS_SIMPLEX, 4, 2.8, 0.6},
        [FFL_REGION_BASINS] = {FFL_BASIS_SIMPLEX, 2, 15, 0.4},
    };
    for (int i = 0; i < FFL_REGION_NOISES; i++)
        FFL_TRY(ffl_noise_init(&c->noises[i],
                               &(ffl_noise_settings){.basis = SHAPES[i].basis,
                                                     .seed = ffl_hash(seed, (uint64_t)i),
                                                     .octaves = SHAPES[i].octaves,
                                                     .scale = SHAPES[i].scale,
                                                     .lacunarity = 2,
                                                     .persistence = SHAPES[i].persistence,
                                                     .factor = 1},
                               error));
    c->land = land;
    c->young = (ffl_plates){ffl_hash(seed, 100), size, 0.4f * (c->share - 0.5f), false};
    c->old = (ffl_plates){ffl_hash(seed, 101), 1.1 * size, 0, true};
    for (int i = 0; i < FFL_TRAITS; i++)
        c->taps[i] = (struct ffl_tap){c, (ffl_trait)i};
    return FFL_OK;
}

/* Which plates float sets the share of land. Near 1, the crust has to rise as well, to close the last
 * seas. */
static float risen(const ffl_continents *c)
{
    const float late = ffl_ramp(0.7f, 1, c->share);
    return 0.05f * (c->share - 0.5f) - 0.015f + 0.8f * late * late;
}

typedef struct place {
    ffl_belts belts;
    float noise[FFL_REGION_NOISES];
    float tectonics, temperature, moisture;
    float basin, basin_level; /* from 0 far from an inland sea to 1 at its shore */
    float away;               /* metres from the origin */
    float detail;             /* 0 on a lattice too coarse for single ridges */
} place;

static void shape_climate(const ffl_continents *c, const place *p, float *traits)
{
    const ffl_belts *b = &p->belts;
    const float abroad = 0.1f + 0.9f * ffl_ramp(0, 2000e3f, p->away); /* the origin is mild */
    const float warmth = abroad * p->noise[FFL_REGION_WARMTH];
    const float interior = ffl_ramp(0, 900e3f, traits[FFL_TRAIT_INLAND]);
    traits[FFL_TRAIT_TEMPERATURE] =
        p->temperature + c->variety * WARMTH_C * warmth / sqrtf(warmth * warmth + 0.12f);
    const float cold = ffl_ramp(12, 0, traits[FFL_TRAIT_TEMPERATURE]);
    /* Plateaus and basins lie in the lee of their ranges. Cold land needs little rain to be wet. */
    const float near = 0.1f + 0.9f * ffl_ramp(0, 1100e3f, p->away);
    const float change =
        1.05f * near * p->noise[FFL_REGION_WETNESS] + 0.07f - 0.2f * abroad * interior -
        0.3f * ffl_ramp(0.1f, 0.5f, b->plateau) * (1 - b->range) - 0.3f * p->basin + 0.12f * b->range;
    traits[FFL_TRAIT_MOISTURE] =
        ffl_clampf(p->moisture + c->variety * change * (1 - 0.6f * cold), 0.02f, 1);
}

static void shape_relief(const ffl_continents *c, const place *p, float *traits)
{
    const ffl_belts *b = &p->belts;
    const float *noise = p->noise, height = c->land->settings.height, inland = traits[FFL_TRAIT_INLAND];
    const float grain = ffl_ramp(0, 0.12f, b->lead - b->second), ridged = p->detail * grain;
    const float small = ffl_minf(height / 4000, 1), sunk = ffl_ramp(0.2f, 0.9f, p->basin);
    const float calm = (1 - 0.92f * b->foreland) * (1 - 0.9f * b->rift) * (1 - 0.9f * sunk);
    const float hilly = ffl_ramp(-0.45f, 0.6f, noise[FFL_REGION_HILLS]);
    const float massif = p->detail * noise[FFL_REGION_MASSIFS];
    const float hills =
        small * (PLAIN_M + HILLS_M * hilly * hilly * hilly * calm * (1 + 1.2f * massif));
    /* A belt is a sheaf of ranges, with long valleys between them. */
    const float ridges = ffl_maxf(1 + 1.5f * ridged * noise[FFL_REGION_STRIPES] + 0.9f * massif, 0.08f);
    const float horst = ffl_lerp(0.3f, ffl_ramp(0, 0.4f, noise[FFL_REGION_BLOCKS]), ridged);
    const float range = p->tectonics * (1 - sunk) * (1 - b->rift) *
                        (b->range * ridges + 0.6f * b->blocks * (1 - b->range) * horst);
    traits[FFL_TRAIT_UPLIFT] = ffl_minf(range, 1);
    traits[FFL_TRAIT_FOLDS] = p->tectonics * ffl_ramp(0.1f, 1, grain) * ffl_ramp(0.1f, 0.6f, b->folds) *
                              (1 - sunk) * ffl_ramp(0.6f, 0.3f, b->range);
    traits[FFL_TRAIT_TARGET] =
        ffl_maxf(hills * (1 - 0.7f * b->blocks) + RANGE_SHARE * height * range / (1 + 0.45f * range),
                 FOLDED_M * small * traits[FFL_TRAIT_FOLDS]);

    const float swell = noise[FFL_REGION_TABLES], ashore = ffl_ramp(-40e3f, 160e3f, inland);
    const float tableland = ffl_ramp(0.27f, 0.34f, swell + 0.09f * massif) * (0.5f + swell) * calm;
    const float lifted = TABLE_SHARE * height * p->tectonics * b->plateau * (1 - 0.6f * b->rift);
    const float table = small * (1250 * tableland + 420 * ffl_ramp(-0.1f, 0.55f, swell) * calm);
    traits[FFL_TRAIT_TABLE] =
        ffl_lerp(ashore * (lifted + table * (1 - b->plateau)), p->basin_level + 14, sunk);
    traits[FFL_TRAIT_TABLE] *= 1 + 0.14f * massif * (1 - sunk);
    traits[FFL_TRAIT_TARGET] += TABLE_HILLS * traits[FFL_TRAIT_TABLE] * (1 - sunk) * (1 - b->plateau) *
                                ffl_ramp(0.2f, 0.6f, traits[FFL_TRAIT_MOISTURE]);
    traits[FFL_TRAIT_YOUTH] = ffl_ramp(350, 900, traits[FFL_TRAIT_TABLE]) *
                              ffl_ramp(0.3f, 0.1f, range) * ffl_ramp(0.7f, 0.2f, b->blocks) *
                              ffl_ramp(0.55f, 0.3f, traits[FFL_TRAIT_MOISTURE]);
    /* Little rain runs off a dry plateau, so it keeps its surface. */
    traits[FFL_TRAIT_TARGET] *= 1 - 0.4f * traits[FFL_TRAIT_YOUTH] * ffl_ramp(0.15f, 0, range);
    traits[FFL_TRAIT_FAULTS] = 0.6f * grain * p->tectonics * b->faults;
    traits[FFL_TRAIT_VOLCANOES] = 0.5f * p->tectonics * b->volcanoes;
    /* A range floats on a thick root, which lifts its valleys too. */
    const float root = ffl_minf(0.6f * range + 0.4f * p->tectonics * b->range * (1 - sunk), 1.1f);
    traits[FFL_TRAIT_TABLE] += ashore * ROOT_SHARE * height * root * root * (1 - 0.75f * b->plateau);
    /* Sun on a wide plateau warms the air, so snow lies higher there than on a lone range. */
    traits[FFL_TRAIT_TEMPERATURE] +=
        c->variety * PLATEAU_WARMTH * ffl_maxf(ashore * lifted * (1 - sunk) - 900, 0);
    traits[FFL_TRAIT_GRAIN] = ffl_ramp(0.2f, 0.8f, grain);
    traits[FFL_TRAIT_ALONG] = b->along;
    traits[FFL_TRAIT_ACROSS] = b->across;
}

static void shape_surface(const ffl_continents *c, const place *p, float *traits)
{
    const float warmth = traits[FFL_TRAIT_TEMPERATURE], wet = traits[FFL_TRAIT_MOISTURE];
    const float range = traits[FFL_TRAIT_UPLIFT], inland = traits[FFL_TRAIT_INLAND];
    /* The snow line of the last ice age. */
    const float snow = ffl_maxf(155 * warmth + 1100 * (0.75f - wet) - 480, 0);
    const float peaks = traits[FFL_TRAIT_TABLE] + 2.5f * traits[FFL_TRAIT_TARGET];
    const float iced = ffl_ramp(-500, 100, peaks - snow);
    /* Only mountains steer ice into troughs. On lower land it leaves lakes and a drowned coast. */
    const float steered =
        ffl_ramp(300, 560, traits[FFL_TRAIT_TARGET] * (1 - 0.7f * traits[FFL_TRAIT_FOLDS]));
    traits[FFL_TRAIT_ICE] =
        ffl_maxf(steered * iced * (1 - snow / FFL_HIGHEST_SNOW_M), FROST * ffl_ramp(0.3f, 0.6f, range));
    const float scoured = ffl_ramp(900, 250, snow);
    traits[FFL_TRAIT_DROWNED] = scoured * ffl_minf(FJORD_M, 0.55f * traits[FFL_TRAIT_TARGET]);
    traits[FFL_TRAIT_SOIL] = ffl_lerp(0.4f, 0.88f, ffl_ramp(0.15f, 0.6f, wet)) * (1 - 0.3f * range) *
                             (1 - 0.8f * traits[FFL_TRAIT_YOUTH]);
    traits[FFL_TRAIT_SEDIMENT] = (0.66f - 0.26f * ffl_ramp(80, 500, traits[FFL_TRAIT_TARGET])) *
                                 (1 - 0.9f * traits[FFL_TRAIT_YOUTH]) * (1 - 0.5f * scoured) *
                                 (1 - 0.45f * ffl_ramp(300, 1200, traits[FFL_TRAIT_TABLE]));
    const float limestone = ffl_ramp(0.25f, 0.42f, p->noise[FFL_REGION_LIMESTONE]) *
                            ffl_ramp(0.25f, 0.1f, range) * ffl_ramp(0.45f, 0.6f, wet) * (1 - iced);
    traits[FFL_TRAIT_KARST] = limestone * (0.28f + 0.72f * ffl_ramp(14, 19, warmth));
    traits[FFL_TRAIT_TARGET] *= 1 - 0.6f * ffl_ramp(0.4f, 1, traits[FFL_TRAIT_KARST]);
    traits[FFL_TRAIT_SAND] = ffl_ramp(0.22f, 0.08f, wet) * ffl_ramp(170, 70, traits[FFL_TRAIT_TARGET]) *
                             ffl_ramp(0.5f, 0.1f, traits[FFL_TRAIT_YOUTH]) * ffl_ramp(4, 10, warmth) *
                             ffl_ramp(0.98f, 0.8f, p->basin);
    /* Rivers soon fill a basin, unless ice has just dug it or a rift is still sinking. */
    const float basins = 0.6f + 4.5f * scoured + 2.5f * iced + 6 * p->belts.rift;
    traits[FFL_TRAIT_LAKES] = ffl_minf(c->land->settings.lakes * basins, 1) *
                              ffl_ramp(0.25f, 0.45f, wet) * (1 - limestone) *
                              (1 - traits[FFL_TRAIT_FOLDS]) * ffl_ramp(0.9f, 0.5f, p->basin) *
                              ffl_ramp(10e3f, 150e3f, p->away);
    /* No river fills the basins of a desert, above all where its crust is stretched or lifted. */
    const float sumps =
        0.6f + 1.5f * p->belts.blocks + 1.2f * p->belts.plateau + 3 * p->belts.rift + 2 * p->basin;
    traits[FFL_TRAIT_SALT] = ffl_minf(c->basins * sumps, 0.8f) * ffl_ramp(0.24f, 0.15f, wet) *
                             ffl_ramp(10e3f, 150e3f, p->away);
    traits[FFL_TRAIT_WAVES] = 0.8f * ffl_ramp(900e3f, 600e3f, fabsf(inland)) * (1 - 0.7f * scoured);
    traits[FFL_TRAIT_EASE] = 0.66f - 0.36f * range * range + 0.16f * iced;
    traits[FFL_TRAIT_RAGGED] =
        0.3f + 0.5f * ffl_ramp(30, 350, traits[FFL_TRAIT_TARGET]) + 0.5f * scoured;
    /* The shelf is narrow where the sea bed dives under the land. */
    const float shelf = 150e3f * ffl_maxf(1 + 1.4f * p->noise[FFL_REGION_HILLS], 0.25f);
    traits[FFL_TRAIT_DEPTH] =
        ffl_maxf(SHELF_M * ffl_ramp(20e3f, -shelf, inland) + 2 +
                     ABYSS_M * ffl_ramp(-0.7f * shelf, -shelf - 330e3f, inland) +
                     TRENCH_M * p->belts.trench * ffl_ramp(-60e3f, -250e3f, inland),
                 traits[FFL_TRAIT_DROWNED]);
}

static void find_basin(const ffl_inland_sea *seas, int count, double x, double z, place *p,
                       float *inland)
{
    for (int n = 0; n < count; n++) {
        const float beyond = ffl_beyond_sea(&seas[n], x, z);
        const float basin = ffl_ramp(2 * FFL_BASIN_M, 0, beyond);
        *inland = ffl_maxf(*inland, 2 * (1.8f * FFL_BASIN_M - beyond) - 1e7f * (basin == 0));
        p->basin_level = basin > p->basin ? seas[n].level : p->basin_level;
        p->basin = ffl_maxf(p->basin, basin);
    }
}

ffl_status ffl_move_plates(ffl_job *job, const ffl_continents *c, const double *x, const double *z,
                           size_t count, float *noises, ffl_belts *belts)
{
    const size_t room = ffl_pad_lanes(count);
    double *bent = FFL_SCRATCH(job, double, 2 * room);
    if (!bent)
        return FFL_FAIL_MEMORY(job->error);
    for (int n = 0; n < FFL_REGION_STRIPES; n++)
        FFL_TRY(ffl_noise_points(job, &c->noises[n], x, NULL, z, count, noises + n * room));
    for (size_t i = 0; i < count; i++) {
        bent[i] = x[i] + BEND * c->size * noises[FFL_REGION_BEND_X * room + i];
        bent[room + i] = z[i] + BEND * c->size * noises[FFL_REGION_BEND_Z * room + i];
    }
    memset(belts, 0, count * sizeof *belts);
    ffl_raise_belts(&c->young, bent, bent + room, noises + FFL_REGION_SWELL * room, count, belts);
    for (size_t i = 0; i < count; i++) {
        belts[i].buoyancy += 0.5f * noises[FFL_REGION_CRUST * room + i] + risen(c);
        const double east = bent[i];
        bent[i] = 0.8 * east + 0.6 * bent[room + i] + 0.4 * c->size;
        bent[room + i] = 0.8 * bent[room + i] - 0.6 * east;
    }
    ffl_raise_belts(&c->old, bent, bent + room, noises + FFL_REGION_SWELL * room, count, belts);
    return FFL_OK;
}

static ffl_status read_input(ffl_job *job, const ffl_field *field, ffl_box box, int level, float *out)
{
    if (field->low < field->high)
        return field->sample(job, field->user, &(ffl_places){.window = box_window(box, level)}, out);
    for (size_t i = 0; i < box_count(box); i++)
        out[i] = field->high;
    return FFL_OK;
}

ffl_status ffl_survey_regions(ffl_job *job, const ffl_continents *c, ffl_box box, int level,
                              float *planes)
{
    enum { TECTONICS = FFL_REGION_NOISES, TEMPERATURE, MOISTURE, PARTS };
    const size_t count = box_count(box), room = ffl_pad_lanes(count);
    double *x = FFL_SCRATCH(job, double, 4 * room), *z = x ? x + room : NULL;
    float *values = FFL_SCRATCH(job, float, (PARTS + 1) * room);
    ffl_belts *belts = FFL_SCRATCH(job, ffl_belts, count);
    if (!x || !values || !belts)
        return FFL_FAIL_MEMORY(job->error);
    ffl_home home;
    FFL_TRY(ffl_find_home(job, c, &home));
    for (size_t i = 0; i < room; i++) {
        const int64_t column = box.x + (int64_t)i % box.w, row = box.z + (int64_t)i / box.w;
        x[i] = (double)column * cell_size(level) + home.x;
        z[i] = (double)row * cell_size(level) + home.z;
    }
    FFL_TRY(ffl_move_plates(job, c, x, z, count, values, belts));
    double *along = z + room, *across = along + room;
    for (size_t i = 0; i < room; i++) {
        along[i] = i < count ? belts[i].along / 300e3 : 0;
        across[i] = i < count ? belts[i].across / 62e3 : 0;
    }
    for (int n = FFL_REGION_STRIPES; n <= FFL_REGION_BLOCKS; n++)
        FFL_TRY(ffl_noise_points(job, &c->noises[n], along, NULL, across, count, values + n * room));
    FFL_TRY(read_input(job, &c->tectonics, box, level, values + TECTONICS * room));
    FFL_TRY(read_input(job, &c->temperature, box, level, values + TEMPERATURE * room));
    FFL_TRY(read_input(job, &c->moisture, box, level, values + MOISTURE * room));
    ffl_inland_sea *seas;
    int sea_count;
    FFL_TRY(ffl_find_inland_seas(job, c, box, level, &seas, &sea_count));
    for (size_t i = 0; i < count; i++) {
        const double east = x[i] - home.x, south = z[i] - home.z;
        place p = {.belts = belts[i],
                   .tectonics = ffl_clampf(values[TECTONICS * room + i], 0, 1),
                   .temperature = ffl_clampf(values[TEMPERATURE * room + i], -100, 100),
                   .moisture = values[MOISTURE * room + i],
                   .away = (float)sqrt(east * east + south * south),
                   .detail = level <= 14};
        for (int n = 0; n <= FFL_REGION_BLOCKS; n++)
            p.noise[n] = values[n * room + i];
        float traits[FFL_TRAITS];
        traits[FFL_TRAIT_INLAND] = INLAND_RATE * (float)c->size * p.belts.buoyancy;
        find_basin(seas, sea_count, east, south, &p, &traits[FFL_TRAIT_INLAND]);
        shape_climate(c, &p, traits);
        shape_relief(c, &p, traits);
        shape_surface(c, &p, traits);
        for (int n = 0; n < FFL_TRAITS; n++)
            planes[n * count + i] = traits[n];
    }
    for (int n = 0; n < FFL_TRAITS; n++) {
        if (!c->allowed[n].sample)
            continue;
        FFL_TRY(read_input(job, &c->allowed[n], box, level, values));
        for (size_t i = 0; i < count; i++)
            planes[n * count + i] *= ffl_clampf(values[i], 0, 1);
        for (size_t i = 0; n == FFL_TRAIT_ICE && i < count; i++)
            planes[FFL_TRAIT_DROWNED * count + i] *= ffl_clampf(values[i], 0, 1);
    }
    return FFL_OK;
}
