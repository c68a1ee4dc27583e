/* Each cell of a lattice has one spot, placed by a hash of the cell. So a sprig stays where it is when
 * its chunk gives way to a finer one. */
#include "scenery/undergrowth.h"

#include "scenery/prop_models.h"

#include <math.h>
#include <stdlib.h>

/* Boulders stand out of water up to this deep. */
static const float DEEPEST_WADED_M = 1;
/* Ferns grow in beds about this wide. */
static const double BED_M = 9;

/* The ground at one spot. */
typedef struct spot {
    double x, z;
    float weights[FFL_MATERIAL_COUNT];
    float tilt;       /* the sine of its slope */
    float depth;      /* of water; below 0 on land */
    float streamside; /* 1 in running water, and 0 away from it */
    float pace;       /* of that water, from 0 to 1 */
    float luck, vigour;
} spot;

/* Each sets a sprig's size and its kind's first model, or returns false. */
typedef bool sower(const spot *s, sprig *made);

static uint64_t hash_cell(int64_t column, int64_t row, uint64_t salt)
{
    uint64_t h = (uint64_t)column * 0x9E3779B97F4A7C15u + (uint64_t)row * 0xD1B54A32D192ED03u + salt;
    for (int round = 0; round < 2; round++)
        h = (h ^ h >> 31) * 0xBF58476D1CE4E5B9u;
    return h ^ h >> 29;
}

static float byte_share(uint64_t dice, int which)
{
    return ((float)(dice >> 8 * which & 255) + 0.5f) / 256;
}

static float ramp(float from, float to, float value)
{
    return fminf(fmaxf((value - from) / (to - from), 0), 1);
}

/* Value noise, from 0 to 1. */
static float beds_at(double x, double z)
{
    const double column = floor(x / BED_M), row = floor(z / BED_M);
    double sum = 0;
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < 2; j++)
            sum += byte_share(hash_cell((int64_t)column + i, (int64_t)row + j, 0), 0) *
                   (1 - fabs(x / BED_M - column - i)) * (1 - fabs(z / BED_M - row - j));
    return (float)sum;
}

/* A stream leaves only the stones that it cannot move, so a swift one has more and larger. Level scree
 * has none, since that is how roads and track are paved. */
static bool sow_ground(const spot *s, sprig *made)
{
    const float swift = ramp(0.2f, 0.55f, s->pace), rare = s->vigour * s->vigour * s->vigour;
    const float bare = 1 - s->weights[FFL_MATERIAL_SNOW], forest = s->weights[FFL_MATERIAL_FOREST];
    float luck =
        s->luck - swift * bare * (s->depth > 0.1f ? 0.2f : 0.9f * s->streamside * s->streamside);
    made->model = MODEL_STONE;
    if (luck < 0) {
        made->size = 0.3f + (0.4f + 1.1f * swift) * rare + 1.7f * fmaxf(s->depth, 0);
        return s->depth < DEEPEST_WADED_M;
    }
    if (s->depth > -0.1f)
        return false;
    luck -= (0.45f * s->weights[FFL_MATERIAL_SCREE] + 0.06f * s->weights[FFL_MATERIAL_ROCK]) *
                ramp(0.2f, 0.35f, s->tilt) +
            0.012f * forest;
    if (luck < 0) {
        made->size = 0.18f + 0.75f * rare;
        return true;
    }
    made->model = MODEL_FERN;
    made->size = 0.55f + 0.75f * s->vigour;
    return luck < forest && luck < 0.95f * forest * ramp(0.2f, 0.55f, beds_at(s->x, s->z));
}

/* Shrubs crowd where a wood lets the light in. */
static bool sow_shrub(const spot *s, sprig *made)
{
    const float forest = s->weights[FFL_MATERIAL_FOREST];
    const float open =
        s->weights[FFL_MATERIAL_GRASS] + s->weights[FFL_MATERIAL_SCRUB] + s->weights[FFL_MATERIAL_SOIL];
    const float edge = ramp(0, 0.15f, forest) * ramp(0.02f, 0.3f, open);
    made->model = MODEL_SHRUB;
    made->size = 0.7f + (0.9f + 1.6f * edge * ramp(0, 0.4f, forest)) * s->vigour;
    return s->depth < -0.3f && s->luck < 0.4f * edge + 0.04f * forest;
}

static const struct {
    sower *sow;
    double cell_m, widest_chunk_m;
} LATTICES[] = {{sow_ground, 1.25, 128}, {sow_shrub, 3.2, 256}};

static const double STEEPEST_TILT = 0.78;

/* `u` and `v` are shares of the chunk. */
static void read_maps(const chunk_maps *maps, double u, double v, spot *s)
{
    const int texels = maps->side * maps->side, last = maps->side - 1;
    const int at = (int)(v * last + 0.5) * maps->side + (int)(u * last + 0.5);
    for (int m = 0; m < FFL_MATERIAL_COUNT; m++) {
        const uint8_t weight = maps->cover[m / 4 * texels + at][m % 4];
        s->weights[m] = (float)weight / 255;
    }
    const float *shape = maps->shape[at];
    const uint8_t *stream = maps->cover[STREAM_LAYER * texels + at];
    const float east = (float)(stream[0] - 128) / 127, south = (float)(stream[1] - 128) / 127;
    s->tilt = sqrtf(shape[0] * shape[0] + shape[1] * shape[1]);
    s->depth = shape[2];
    s->pace = sqrtf(east * east + south * south);
    s->streamside = (float)stream[2] / 255;
}

static float height_on_mesh(const ffl_chunk *chunk, double u, double v)
{
    const int cells = chunk->window.width - 1, stride = cells + 3;
    const int i = (int)fmin(u * cells, cells - 1), j = (int)fmin(v * cells, cells - 1);
    const float *h = chunk->positions + 3 * ((j + 1) * stride + i + 1) + 1;
    const double east = u * cells - i, south = v * cells - j;
    const double corner = east >= south ? h[3] : h[3 * stride];
    return (float)(h[0] + fmax(east, south) * (corner - h[0]) +
                   fmin(east, south) * (h[3 * stride + 3] - corner));
}

static void sow_lattice(const chunk_maps *maps, const ffl_chunk *chunk, size_t which, undergrowth *out)
{
    const double cell = LATTICES[which].cell_m;
    /* These mark where a heightmap ends within the chunk. */
    const float *first = chunk->positions, *last = first + 3 * (chunk->vertex_count - 1);
    const int64_t west = (int64_t)floor(chunk->x / cell), north = (int64_t)floor(chunk->z / cell);
    for (int64_t row = north; row < north + (int64_t)(chunk->size_z / cell) + 2; row++)
        for (int64_t column = west; column < west + (int64_t)(chunk->size_x / cell) + 2; column++) {
            const uint64_t dice = hash_cell(column, row, which + 1);
            spot s = {.x = ((double)column + byte_share(dice, 0)) * cell,
                      .z = ((double)row + byte_share(dice, 1)) * cell,
                      .luck = byte_share(dice, 2),
                      .vigour = byte_share(dice, 3)};
            const double x = s.x - chunk->x, z = s.z - chunk->z;
            if (x < first[0] || z < first[2] || x >= last[0] || z >= last[2])
                continue;
            const double u = x / chunk->size_x, v = z / chunk->size_z;
            sprig made = {.turn = (uint8_t)(dice >> 32), .tint = (uint8_t)(dice >> 40)};
            read_maps(maps, u, v, &s);
            if (s.tilt > STEEPEST_TILT || !LATTICES[which].sow(&s, &made))
                continue;
            made.model += (uint8_t)((dice >> 48) % MODELS_PER_KIND);
            made.water_cm = (uint8_t)(100 * fmaxf(s.depth, 0));
            made.position[0] = (float)x;
            made.position[1] = height_on_mesh(chunk, u, v);
            made.position[2] = (float)z;
            out->sprigs[out->count++] = made;
        }
}

static size_t spots_in(const ffl_chunk *chunk, size_t which)
{
    const double cell = LATTICES[which].cell_m;
    return fmax(chunk->size_x, chunk->size_z) > LATTICES[which].widest_chunk_m
               ? 0
               : (size_t)(chunk->size_x / cell + 2) * (size_t)(chunk->size_z / cell + 2);
}

undergrowth undergrowth_make(const chunk_maps *maps, const ffl_chunk *chunk)
{
    const size_t lattices = sizeof LATTICES / sizeof *LATTICES;
    size_t most = 0;
    for (size_t i = 0; i < lattices; i++)
        most += spots_in(chunk, i);
    undergrowth made = {.sprigs = most ? malloc(most * sizeof(sprig)) : NULL};
    if (!made.sprigs)
        return made;
    for (size_t i = 0; i < lattices; i++)
        if (spots_in(chunk, i))
            sow_lattice(maps, chunk, i, &made);
    sprig *fitted = realloc(made.sprigs, (made.count + 1) * sizeof(sprig));
    made.sprigs = fitted ? fitted : made.sprigs;
    return made;
}
