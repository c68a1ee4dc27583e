/* The grain of soil at one level. */
#include "erosion/slope_parts.h"

enum { HILLSIDE_LEVEL = 8 }; /* its cells are as wide as a patch of one kind of soil */
enum { NEAR_SHIFT = 4, NEAR_SPAN = 1 << NEAR_SHIFT };

/* The throws at the corners of each lane's square on a lattice, and where the lane is across it. */
typedef struct square {
    vu dice[4];
    vf across, weight;
} square;

FFL_INLINE square square_at(vu x, uint32_t z, int shift, uint32_t salt)
{
    const uint32_t span = 1u << shift;
    square q;
    FFL_UNROLL
    for (uint32_t c = 0; c < 4; c++)
        q.dice[c] = dice_at((x + c % 2 * span) >> shift, vu_all((z + c / 2 * span) >> shift), salt);
    q.across = vf_from_int((vi)(x & (span - 1)));
    q.weight = vf_ramp(0, (float)span, q.across);
    return q;
}

/* A smooth noise from one byte of the throws, along the square's north and south sides. */
typedef struct sides {
    vf north, south;
} sides;

FFL_INLINE sides sides_of(const square *q, int byte)
{
    return FFL_LITERAL(sides){
        vf_lerp(signed_byte(q->dice[0], byte), signed_byte(q->dice[1], byte), q->weight),
        vf_lerp(signed_byte(q->dice[2], byte), signed_byte(q->dice[3], byte), q->weight)};
}

FFL_INLINE vf down_square(uint32_t z, int shift)
{
    return vf_ramp(0, (float)(1u << shift), vf_all((float)(z & ((1u << shift) - 1))));
}

FFL_INLINE vf between(sides v, vf down)
{
    return vf_lerp(v.north, v.south, down);
}

/* Each corner of a square sends out a wave across the slope, of its own length and height. */
typedef struct waves {
    vf rate[4], phase[4], height[4];
} waves;

FFL_INLINE waves waves_of(const square *q)
{
    waves w;
    FFL_UNROLL
    for (int c = 0; c < 4; c++) {
        w.rate[c] = 0.19f + 0.09f * signed_byte(q->dice[c], 0);
        w.phase[c] = signed_byte(q->dice[c], 2);
        w.height[c] = (c % 2 ? q->weight : 1.0f - q->weight) * (1.2f - 2.5f * w.rate[c]) *
                      (1.0f + 0.7f * signed_byte(q->dice[c], 3));
    }
    return w;
}

FFL_INLINE vf streaks_at(const square *q, const waves *w, uint32_t z, vf east, vf south)
{
    const vf aside = q->across * south - (float)(z % NEAR_SPAN) * east;
    vf rows[2] = {vf_all(0), vf_all(0)};
    FFL_UNROLL
    for (int c = 0; c < 4; c++) {
        const vf from =
            aside - (float)(c % 2 * NEAR_SPAN) * south + (float)((c >> 1) * NEAR_SPAN) * east;
        rows[c / 2] += w->height[c] * wave(from * w->rate[c] + w->phase[c]);
    }
    return vf_lerp(rows[0], rows[1], down_square(z, NEAR_SHIFT));
}

/* Soil is mottled where it is steep, and stony where it is thin. Rain streaks it where it is gentle.
 * Each hillside has its own share of these, the same at every level. */
static void roughen(ffl_sheet *sheet, const ffl_slopes *slopes)
{
    const ffl_sheet s = *sheet;
    const ffl_slopes p = *slopes;
    const int far_shift = ffl_maxi(HILLSIDE_LEVEL - p.level, NEAR_SHIFT);
    for (int top = 0, rows; top < s.box.h; top += rows) {
        rows = ffl_mini(NEAR_SPAN - (int)(row_of(&s, top) % NEAR_SPAN), s.box.h - top);
        EACH_VECTOR (column, s.box.w) {
            const vu x = columns_of(&s, column);
            const square near = square_at(x, row_of(&s, top), NEAR_SHIFT, s.salt + 6),
                         far = square_at(x, row_of(&s, top), far_shift, p.salt + 7);
            const sides roughs = sides_of(&far, 0), washeds = sides_of(&far, 2),
                        clumps = sides_of(&near, 1), swarms = sides_of(&far, 1);
            const waves w = waves_of(&near);
            for (int row = top; row < top + rows; row++) {
                const int i = row * s.box.w + column;
                const uint32_t z = row_of(&s, row);
                const vf far_down = down_square(z, far_shift), near_down = down_square(z, NEAR_SHIFT),
                         clump = between(clumps, near_down);
                const vu dice = dice_at(x, vu_all(z), s.salt + 1);
                /* A floor is smooth, however steep the land that it was cut in. */
                const vf strain = vf_min(vf_clamp(vf_load(s.planes[GROUND_STRAIN] + i), 0, 1),
                                         vf_load(p.fall + i) * (2.5f / s.cell)),
                         thin = 1.0f - vf_load(p.soil + i), steep = vf_ramp(0.08f, 0.45f, strain);
                const vf stony = vf_ramp(0.45f, 0.95f, strain + 0.25f * thin);
                vf east, south;
                rise_at(&s, i, &east, &south);
                const vf rise = vf_sqrt(east * east + south * south + 1e-12f), unit = 1.0f / rise,
                         swarm = between(swarms, far_down);
                vf rough = 1.05f + 0.3f * between(roughs, far_down) + 0.5f * clump;
                rough *= rough;
                if (p.is.buried > 0) {
                    rough *= vf_lerp(vf_all(p.is.on_flats), vf_all(1.5f), strain) *
                             (0.25f + vf_load(p.hard + i));
                } else {
                    /* Trees grow on the shady side, and heave its soil. */
                    const vf shady = vf_ramp(-0.2f, 0.4f, south * unit + 0.3f * clump + 0.6f * swarm);
                    rough *=
                        1.5f * (1.0f + p.is.heaved * steep * (shady - 0.4f)) / (1.0f + 0.45f * rough);
                    rough *= vf_lerp(vf_all(p.is.on_flats),
                                     0.9f + 3.0f * thin * thin * thin + 0.5f * stony, steep);
                }
                /* A flat could not drain through hollows, so it has tussocks. */
                const vf flat = vf_ramp(0.05f * s.cell, 0.01f * s.cell, vf_load(p.fall + i));
                vf change =
                    p.is.grain * rough * (signed_byte(dice, 0) + signed_byte(dice, 1) + 0.6f * flat);
                if (p.is.hummocks > 0)
                    change += p.is.hummocks * rough * (0.2f + 0.8f * steep) * vf_load(p.swell + i) *
                              (0.3f + vf_load(p.sway + i));
                const vf rare = vf_from_int((vi)(dice >> 16)) * 0x1p-16f,
                         many = stony * (0.9f + 0.45f * clump);
                const vf stone = vf_max(0.12f * many * many - rare, vf_all(0)) * 5.0f;
                change += p.is.stones * vf_min(stone, vf_all(1));
                /* Fallen trees and burrows leave a mound here and there. Few are large. */
                if (vm_any(vf_less(vf_all(0.996f), rare))) {
                    const vf odds = 1e-4f + 3e-3f * vf_ramp(0.8f, 1.6f, swarm + 0.6f * clump + stony);
                    const vf mound = vf_max(rare - (1.0f - odds), vf_all(0)) / odds;
                    change += p.is.mounds * mound * mound * (0.4f + mound * mound * mound);
                }
                const vf washed = between(washeds, far_down);
                if (p.is.streaks > 0 && vm_any(vf_less(vf_all(-0.3f), washed))) {
                    change += p.is.streaks * vf_ramp(0.005f * s.cell, 0.04f * s.cell, rise) *
                              vf_ramp(-0.3f, 0.6f, washed) * (1.0f + 1.5f * stony) *
                              streaks_at(&near, &w, z, east * unit, south * unit);
                }
                vf_store_some(s.goal + i, vf_load(s.goal + i) + change, s.box.w - column);
            }
        }
    }
}

const ffl_grain_kernels FFL_KERNELS(ffl_grain) = {roughen};
