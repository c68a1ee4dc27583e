#include "base/hash.h"
#include "erosion/bearing.h"
#include "erosion/volcanoes/building.h"

static const float CINDER_SPACING_M = 1500, CINDER_RADIUS_M = 520, CINDER_SLOPE = 0.5f;

/* Cinder cones line a rift through each vent, on the lower flanks of shields and young cones. */
static float cinder_chance(const ffl_building *b, float x, float z)
{
    float chance = 0;
    for (const ffl_volcano *v = b->volcanoes; v < b->volcanoes + b->count; v++) {
        const float east = (x - v->x) / v->radius, south = (z - v->z) / v->radius;
        const float out = sqrtf(east * east + south * south),
                    off = fabsf(east * (float)ffl_east_of(v->breach) -
                                south * (float)ffl_north_of(v->breach));
        if (v->form == FFL_VOLCANO_RUIN)
            continue;
        if (out < 0.42f)
            return 0;
        chance += ffl_ramp(1.3f, 0.8f, out) * ffl_ramp(0.2f, 0.05f, off) *
                  (v->form == FFL_VOLCANO_SHIELD ? 0.7f : 0.3f * ffl_ramp(0.5f, 0, v->age));
    }
    return chance;
}

static void heap_cinders(ffl_terrain *t, const ffl_building *b, float x, float z, float radius)
{
    const float cell = cell_size(t->level), reach = radius / cell;
    for (int j = ffl_maxi((int)(z / cell - reach), 0);
         j < ffl_mini((int)(z / cell + reach) + 1, t->box.h); j++)
        for (int i = ffl_maxi((int)(x / cell - reach), 0);
             i < ffl_mini((int)(x / cell + reach) + 1, t->box.w); i++) {
            const int at = j * t->box.w + i;
            const float east = (float)i * cell - x, south = (float)j * cell - z;
            const float in = radius - sqrtf(east * east + south * south);
            const float rise =
                ffl_minf(CINDER_SLOPE * in * in / (in + 0.15f * radius), b->most[at] - t->height[at]);
            if (in <= 0 || rise <= 0 || t->receiver[at] == OUTLET)
                continue;
            t->height[at] += rise;
            b->wear[at] = 0;
            b->lava[at] = (uint8_t)ffl_maxf(b->lava[at], 255 * ffl_minf(2 * in / radius, 1));
            t->steepness[at] = ffl_maxf(t->steepness[at], CINDER_SLOPE);
            b->crater[at] += ffl_minf(2.1f * CINDER_SLOPE * ffl_maxf(in - 0.62f * radius, 0), rise);
        }
}

void ffl_scatter_cinder_cones(ffl_terrain *t, const ffl_building *b)
{
    const double cell = cell_size(t->level), side = CINDER_SPACING_M;
    const double west = (double)t->box.x * cell, north = (double)t->box.z * cell;
    const uint64_t seed = ffl_hash_text(t->land->settings.seed, "cinders");
    for (int64_t row = ffl_floor(north / side); (double)row * side < north + t->box.h * cell; row++)
        for (int64_t column = ffl_floor(west / side); (double)column * side < west + t->box.w * cell;
             column++) {
            const uint64_t dice = ffl_hash_cell(seed, column, row);
            const float x =
                (float)(((double)column + 0.7 * ffl_hash_unit(ffl_hash(dice, 1))) * side - west);
            const float z =
                (float)(((double)row + 0.7 * ffl_hash_unit(ffl_hash(dice, 2))) * side - north);
            if (ffl_hash_unit(dice) < cinder_chance(b, x, z))
                heap_cinders(t, b, x, z,
                             CINDER_RADIUS_M * (0.55f + 0.45f * ffl_hash_unit(ffl_hash(dice, 3))));
        }
}
