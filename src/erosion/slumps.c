#include "erosion/slumps.h"

#include "base/hash.h"
#include "erosion/sheet.h"
#include "erosion/wave.h"

enum { COARSER = 2 }; /* levels up, where the slope is judged */
enum { SITE = 4 };    /* cells of that level from one site to the next */
enum { REACH = 32 };  /* cells that a slump may reach from its site */

/* Sizes are in cells. */
typedef struct slump {
    int column, row;   /* of its site, in the sheet */
    float east, south; /* down the slope */
    float width, length, bend;
    float depth, tongue; /* metres */
    float blunt;         /* the width of its scarp */
    float phases[4];     /* of the waves in its outline */
    uint64_t dice;
} slump;

static float throw_of(uint64_t dice, int which)
{
    return ffl_hash_unit(ffl_mix(dice + (uint64_t)which));
}

/* From 0 to 1, and alike for sites that are near each other. */
static float weakness_at(uint64_t salt, int64_t x, int64_t z)
{
    return ffl_hash_unit(ffl_hash_cell(salt + 1, ffl_floor_div(x, 3), ffl_floor_div(z, 3))) *
           ffl_hash_unit(ffl_hash_cell(salt + 2, ffl_floor_div(x + 1, 11), ffl_floor_div(z + 1, 11)));
}

/* Metres, at a place that is in lengths down a slump and widths to its side. The scar is deepest at its
 * head, and the tongue highest at its toe. */
static float change_at(const slump *m, float down, float aside, uint64_t dice)
{
    const float lump = ffl_hash_unit(dice) - 0.5f, chip = (ffl_hash_unit(dice << 24) - 0.5f) / m->width;
    const float lobes =
        0.16f * ffl_wave(0.55f * aside + m->phases[0]) + 0.08f * ffl_wave(1.3f * aside + m->phases[1]);
    aside += 0.2f * ffl_wave(0.6f * down + m->phases[2]) + 0.1f * ffl_wave(1.4f * down + m->phases[3]);

    const float head = ffl_minf(down + lobes + 0.3f, 0) / 0.7f,
                necked = aside / (1 - 0.3f * ffl_ramp(-0.4f, 0.4f, down));
    const float in_scar = (1 + 0.4f * chip - sqrtf(head * head + necked * necked)) * m->width;
    const float scar = 0.55f * ffl_ramp(0, m->blunt, in_scar) + 0.7f * ffl_ramp(-1, m->width, in_scar);

    const float toe = ffl_maxf(down - lobes - 0.7f, 0) / 0.6f;
    const float in_tongue = (0.9f + chip - sqrtf(toe * toe + aside * aside)) * m->width;
    const float tongue = ffl_ramp(-0.5f, 1 + m->blunt + 0.4f * m->width, in_tongue);
    const float hummock =
        0.2f * lump / m->blunt * ffl_ramp(0, 2, in_tongue) * ffl_ramp(-0.9f, -0.2f, down);
    return m->tongue * tongue * ffl_ramp(-0.5f, 1.2f, down) +
           m->depth * (hummock - scar * ffl_ramp(0.6f, -1, down));
}

static void draw(const ffl_sheet *s, const float *soil, const slump *m)
{
    const int reach = ffl_mini((int)(1.7f * m->length + 1.5f * m->width) + 2, REACH);
    const ffl_box near = box_overlap(box_grown((ffl_box){m->column, m->row, 1, 1}, reach),
                                     (ffl_box){0, 0, s->box.w, s->box.h});
    for (int z = (int)near.z; z < near.z + near.h; z++)
        for (int x = (int)near.x; x < near.x + near.w; x++) {
            const int i = z * s->box.w + x, east = x - m->column, south = z - m->row;
            const float down = ((float)east * m->east + (float)south * m->south) / m->length;
            const float aside = ((float)east * m->south - (float)south * m->east) / m->width +
                                m->bend * down * (1 + 0.5f * down);
            if (fabsf(aside) < 1.5f && down > -1.3f && down < 1.6f)
                s->goal[i] += ffl_minf(2 * soil[i], 1) *
                              change_at(m, down, aside, ffl_hash_cell(m->dice, east, south));
        }
}

/* Most are small, and the old ones are blunt. The slope is given as a fall to the east and the south.
 */
static slump slump_of(uint64_t dice, float cell, float east, float south, float slope)
{
    const float size = throw_of(dice, 1), width = 2.5f + 5.5f * size * size;
    const float depth =
        cell * (0.3f + slope) * (0.25f + 0.11f * width) * (0.6f + 0.8f * throw_of(dice, 3));
    return (slump){
        .east = east / slope,
        .south = south / slope,
        .width = width,
        .length = ffl_minf(width * (0.9f + 1.8f * throw_of(dice, 4)), 12),
        .bend = 0.6f * throw_of(dice, 5) - 0.3f,
        .depth = depth,
        .tongue = depth * throw_of(dice, 6),
        .blunt = 1.8f + 0.8f * width * throw_of(dice, 2),
        .phases = {throw_of(dice, 10), throw_of(dice, 11), throw_of(dice, 12), throw_of(dice, 13)},
        .dice = dice};
}

ffl_status ffl_add_slumps(ffl_job *job, const ffl_land *land, int level, float share, const float *soil,
                          ffl_sheet *s)
{
    if (level + COARSER > land->solve_level)
        return FFL_OK; /* that ground is another solve's */
    const ffl_box near = box_coarser(box_grown(s->box, REACH), COARSER), box = box_grown(near, 1);
    float *planes[GROUND_PLANES] = {[GROUND_HEIGHT] = FFL_SCRATCH(job, float, box_count(box))};
    if (!planes[GROUND_HEIGHT])
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_tiles_read(job, land, &ffl_ground_tiles, box, level + COARSER, planes, (size_t)box.w));
    const float cell = cell_size(level + COARSER);
    for (int64_t z = ffl_floor_div(near.z, SITE); z * SITE < near.z + near.h; z++)
        for (int64_t x = ffl_floor_div(near.x, SITE); x * SITE < near.x + near.w; x++) {
            const uint64_t dice = ffl_hash_cell(s->salt, x, z);
            const int64_t column = x * SITE + (int64_t)(dice % SITE),
                          row = z * SITE + (int64_t)(dice / SITE % SITE);
            const float weak = weakness_at(s->salt, x, z), chance = share * weak * weak;
            if (ffl_hash_unit(dice) >= chance ||
                !box_count(box_overlap(near, (ffl_box){column, row, 1, 1})))
                continue;
            /* Soil slides where it is steep and wet. Steeper ground has none. */
            const float *h = planes[GROUND_HEIGHT] + box_index(box, column, row);
            const float east = (h[-1] - h[1]) / (2 * cell), south = (h[-box.w] - h[box.w]) / (2 * cell),
                        slope = sqrtf(east * east + south * south),
                        hollow = (h[-1] + h[1] + h[-box.w] + h[box.w] - 4 * h[0]) / cell;
            if (ffl_hash_unit(dice) >= chance * ffl_ramp(0.12f, 0.4f, slope) *
                                           ffl_ramp(0.95f, 0.65f, slope) *
                                           ffl_ramp(-0.15f, 0.1f, hollow))
                continue;
            slump m = slump_of(dice, s->cell, east, south, slope);
            m.column = (int)(column * (1 << COARSER) - s->box.x);
            m.row = (int)(row * (1 << COARSER) - s->box.z);
            draw(s, soil, &m);
        }
    return FFL_OK;
}
