/* Each square of a lattice may have one volcano, which stands as far from the sea as the square allows.
 * Its place and size are weighted means, so that every level finds nearly the same one. */
#include "erosion/volcanoes/vents.h"

#include "base/hash.h"
#include "erosion/bearing.h"
#include "erosion/continents/pieces.h"
#include "erosion/levels.h"

static const float CONE_RADII = 3.85f; /* a cone's radius over its height: 33 degrees near the top */
static const float SHIELD_RADII = 9;
/* Of the squares, in radii of the largest cone. Ruins have a lattice of their own. */
static const float SPACING = 1.85f, RUIN_SPACING = 1.3f;

static const float APRON = 0.008f;  /* how high its foot stands over the land, in radii */
static const float SMALLEST = 0.2f; /* of that radius */

enum { LESSER_CONES = 2 };

typedef struct site {
    double x, z, inland, ground, weight;
} site;

/* A place that the dice choose counts most, so that volcanoes on wide land do not stand in a grid. */
static site weigh_square(const ffl_terrain *t, const float *inland, double west, double north,
                         double side, uint64_t dice)
{
    const double aim_u = ffl_hash_unit(ffl_hash(dice, 4)), aim_v = ffl_hash_unit(ffl_hash(dice, 5));
    const double cell = cell_size(t->level);
    const int left = (int)ffl_maxl(ffl_floor(west / cell) + 1, 0),
              top = (int)ffl_maxl(ffl_floor(north / cell) + 1, 0);
    site s = {0};
    for (int j = top; j < t->box.h && j * cell < north + side; j++)
        for (int i = left; i < t->box.w && i * cell < west + side; i++) {
            const double u = (i * cell - west) / side, v = (j * cell - north) / side;
            const double room = inland[j * t->box.w + i], enough = ffl_mind(room, 0.6 * side),
                         square = enough * enough * enough;
            const double off = 1 + 9 * ((u - aim_u) * (u - aim_u) + (v - aim_v) * (v - aim_v));
            const double weight = square * square * u * (1 - u) * v * (1 - v) / (off * off * off * off);
            s = (site){s.x + weight * i * cell, s.z + weight * j * cell, s.inland + weight * room,
                       s.ground + weight * t->height[j * t->box.w + i], s.weight + weight};
        }
    return s.weight > 0
               ? (site){s.x / s.weight, s.z / s.weight, s.inland / s.weight, s.ground / s.weight, 1}
               : s;
}

static uint64_t dice_of(const ffl_land *land, bool is_ruin, int64_t column, int64_t row)
{
    return ffl_hash_cell(ffl_hash_text(land->settings.seed, is_ruin ? "ruins" : "volcanoes"), column,
                         row);
}

static float next_unit(uint64_t *dice)
{
    return ffl_hash_unit(*dice = ffl_hash(*dice, 1));
}

/* Old cones have lost their craters, and in some young ones a dome has filled it. */
static void choose_summit(ffl_volcano *v)
{
    uint64_t dice = ffl_hash(v->dice, 6);
    const float size = next_unit(&dice), scar = next_unit(&dice);
    const bool is_open = v->age < 0.6f && next_unit(&dice) < (v->is_lesser ? 0.35f : 0.8f);
    v->crater = v->radius * (v->form == FFL_VOLCANO_CALDERA  ? 0.17f + 0.2f * size
                             : v->form == FFL_VOLCANO_SHIELD ? 0.085f
                             : is_open                       ? 0.022f + 0.03f * size * size
                                                             : 0);
    v->somma = v->form == FFL_VOLCANO_CONE && scar < 0.45f ? v->radius * (0.09f + 0.25f * scar) : 0;
}

static ffl_volcano volcano_at(const ffl_land *land, site s, float room, float largest, bool is_ruin,
                              uint64_t dice)
{
    const float kind = next_unit(&dice);
    ffl_volcano v = {
        .form = is_ruin       ? FFL_VOLCANO_RUIN
                : kind < 0.8f ? FFL_VOLCANO_CONE
                : kind < 0.9f ? FFL_VOLCANO_CALDERA
                              : FFL_VOLCANO_SHIELD,
        .x = (float)s.x,
        .z = (float)s.z,
    };
    const float size = next_unit(&dice);
    v.radius = ffl_minf(
        largest * (is_ruin ? 0.28f + 0.6f * size * (0.5f + 0.5f * size) : 0.68f + 0.32f * size),
        1.2f * room);
    const float sea = ffl_maxf(land->base, land->settings.sea_level);
    v.base = ffl_clampf(0.8f * ((float)s.ground - sea) + APRON * v.radius, 0, 0.1f * room);
    v.height = ffl_minf(v.radius / (v.form == FFL_VOLCANO_SHIELD ? SHIELD_RADII : CONE_RADII),
                        ffl_maxf(land->ceiling - v.base, 0));
    v.base += sea;
    v.age = next_unit(&dice) * (v.form == FFL_VOLCANO_SHIELD ? 0.45f : 1);
    v.age *= 0.45f + 0.4f * v.age * v.age;
    v.height *= 1 - 0.3f * v.age * v.age;
    v.age = ffl_maxf(v.age, v.form == FFL_VOLCANO_CALDERA ? 0.4f : 0);
    v.breach = 360 * next_unit(&dice);
    v.ridge =
        v.form == FFL_VOLCANO_CONE ? 0.2f * v.radius * ffl_ramp(0, 0.8f, v.age) * next_unit(&dice) : 0;
    if (is_ruin) {
        v.age = 0.65f + 0.35f * kind;
        v.height = ffl_minf(v.radius / CONE_RADII * (1.1f - 0.4f * size),
                            ffl_maxf(land->ceiling - v.base + sea, 0)) *
                   (1.1f - 0.35f * kind);
        v.ridge = 0.45f * v.radius * ffl_ramp(0.2f, 1, next_unit(&dice));
    }
    v.dice = ffl_hash(dice, 2);
    choose_summit(&v);
    return v;
}

/* A vent shifts along a rift from time to time, which leaves lesser cones on the flanks of the last of
 * the list. They reach no further than it does, and keep off the sea if `inland` is given. */
static void add_lesser_cones(const ffl_terrain *t, const float *inland, ffl_volcano *volcanoes,
                             int *count)
{
    const ffl_volcano v = volcanoes[*count - 1];
    uint64_t dice = ffl_hash(v.dice, 3);
    for (int n = 0; n < LESSER_CONES && v.form == FFL_VOLCANO_CONE; n++) {
        if (next_unit(&dice) > 0.65f)
            continue;
        const float out = 0.2f + 0.8f * next_unit(&dice), size = (0.42f + 0.16f * next_unit(&dice)) *
                                                                 (FFL_LAVA_REACH - out) /
                                                                 (0.58f * FFL_LAVA_REACH);
        const float turn = v.breach + (n % 2 ? 90.0f : 270.0f) + 50 * (next_unit(&dice) - 0.5f);
        const double bearing = turn - 360 * (double)ffl_floor(turn / 360);
        ffl_volcano *lesser = &volcanoes[*count];
        *lesser = v;
        lesser->x += out * v.radius * (float)ffl_east_of(bearing);
        lesser->z -= out * v.radius * (float)ffl_north_of(bearing);
        const float cell = cell_size(t->level);
        const int at = ffl_clampi((int)(lesser->z / cell + 0.5f), 0, t->box.h - 1) * t->box.w +
                       ffl_clampi((int)(lesser->x / cell + 0.5f), 0, t->box.w - 1);
        lesser->radius = ffl_minf(size * v.radius, inland ? inland[at] : INFINITY);
        lesser->height *= lesser->radius / v.radius;
        *count += lesser->radius > SMALLEST * v.radius;
        float fall;
        lesser->base += 0.33f * v.height * ffl_volcano_profile(v.form, out, &fall);
        lesser->ridge = 0;
        lesser->age = next_unit(&dice);
        lesser->is_lesser = true;
        lesser->dice = ffl_hash(dice, 2);
        choose_summit(lesser);
    }
}

/* Every piece of a continent must find the same volcano, so they go by the ground of a tier above them
 * all. It stands on a divide there, clear of the rivers that are fixed already. */
static ffl_status find_on_continent(ffl_job *job, const ffl_terrain *t, ffl_volcano **volcanoes,
                                    int *count)
{
    enum { LEVEL = FFL_FINEST_TIER + 2 * FFL_TIER_LEVELS };
    const ffl_land *land = t->land->settings.continents->land;
    const float largest = ffl_largest_volcano(land), wide = cell_size(LEVEL);
    const ffl_box box =
        box_grown(box_coarser(t->box, LEVEL - t->level), (int)(FFL_LAVA_REACH * largest / wide) + 1);
    const size_t room = box_count(box);
    float *ground = FFL_SCRATCH(job, float, GROUND_PLANES *room), *drive, *target;
    if (!ground || !(*volcanoes = FFL_SCRATCH(job, ffl_volcano, (1 + LESSER_CONES) * room)))
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(
        ffl_gather_ground(job, land, box, LEVEL,
                          (float *[]){ground, ground + room, ground + 2 * room, ground + 3 * room}));
    FFL_TRY(ffl_drive_over(job, &land->settings.drives.volcanoes, box, LEVEL, &drive));
    FFL_TRY(ffl_trait_over(job, land, FFL_TRAIT_TARGET, box, LEVEL, &target));
    *count = 0;
    for (size_t i = 0; i < room; i++) {
        const int64_t x = box.x + (int64_t)i % box.w, z = box.z + (int64_t)i / box.w;
        uint64_t dice = dice_of(land, false, x, z);
        if ((x | z) & 1 || ground[i] <= 0 || ground[GROUND_AREA * room + i] > 1.5f * wide * wide ||
            next_unit(&dice) >= drive[i])
            continue;
        site s = {0};
        s.x = ((double)x + 0.6 * (next_unit(&dice) - 0.5)) * wide -
              (double)t->box.x * cell_size(t->level);
        s.z = ((double)z + 0.6 * (next_unit(&dice) - 0.5)) * wide -
              (double)t->box.z * cell_size(t->level);
        ffl_volcano *v = &(*volcanoes)[(*count)++];
        *v = volcano_at(land, s, largest, largest, false, dice);
        v->base = ffl_maxf(ground[i] - 0.35f * target[i], 0);
        v->height = ffl_clampf(land->ceiling - v->base, 0, v->height);
        add_lesser_cones(t, NULL, *volcanoes, count);
    }
    return FFL_OK;
}

float ffl_largest_volcano(const ffl_land *land)
{
    if (ffl_is_continent(land))
        return CONE_RADII * land->relief * 1.2f;
    return ffl_maxf(CONE_RADII * land->relief, 2 * cell_size(land->layout_level));
}

/* The most squares that a side of the terrain can touch. */
static int squares_along(const ffl_terrain *t, int samples, float spacing)
{
    return (int)((double)samples * cell_size(t->level) / (spacing * ffl_largest_volcano(t->land))) + 3;
}

static ffl_status search_squares(ffl_job *job, const ffl_terrain *t, const float *inland, bool is_ruin,
                                 ffl_volcano *volcanoes, int *count)
{
    const ffl_land *land = t->land;
    const float largest = ffl_largest_volcano(land), spacing = is_ruin ? RUIN_SPACING : SPACING;
    const double cell = cell_size(t->level), side = spacing * largest;
    const double west = (double)t->box.x * cell, north = (double)t->box.z * cell;
    const int64_t column = ffl_floor(west / side), row = ffl_floor(north / side);
    const int columns = squares_along(t, t->box.w, spacing), rows = squares_along(t, t->box.h, spacing);
    for (int64_t z = row; z < row + rows; z++)
        for (int64_t x = column; x < column + columns; x++) {
            /* Odd rows lie half a square further west. */
            uint64_t dice = dice_of(land, is_ruin, x, z);
            const site s = weigh_square(t, inland, ((double)x - 0.5 * (double)(z & 1)) * side - west,
                                        (double)z * side - north, side, dice);
            const float room =
                ffl_minf((float)s.inland,
                         inland[(int)(s.z / cell + 0.5) * t->box.w + (int)(s.x / cell + 0.5)] * 1.25f);
            if (room < SMALLEST * largest)
                continue;
            const int level = land->layout_level;
            const ffl_box at = {ffl_floor((west + s.x) / cell_size(level) + 0.5),
                                ffl_floor((north + s.z) / cell_size(level) + 0.5), 1, 1};
            float *drive;
            FFL_TRY(ffl_drive_over(job, &land->settings.drives.volcanoes, at, level, &drive));
            if (next_unit(&dice) >= *drive * (is_ruin ? 0.65f : 1))
                continue;
            volcanoes[(*count)++] = volcano_at(land, s, room, largest, is_ruin, dice);
            add_lesser_cones(t, inland, volcanoes, count);
        }
    return FFL_OK;
}

ffl_status ffl_find_volcanoes(ffl_job *job, const ffl_terrain *t, const float *inland,
                              ffl_volcano **volcanoes, int *count)
{
    if (ffl_is_continent(t->land))
        return find_on_continent(job, t, volcanoes, count);
    const int squares =
        squares_along(t, t->box.w, RUIN_SPACING) * squares_along(t, t->box.h, RUIN_SPACING);
    *count = 0;
    if (!(*volcanoes = FFL_SCRATCH(job, ffl_volcano, (2 + LESSER_CONES) * squares)))
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(search_squares(job, t, inland, true, *volcanoes, count));
    return search_squares(job, t, inland, false, *volcanoes, count);
}
