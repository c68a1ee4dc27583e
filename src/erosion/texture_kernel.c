/* What is added to a slope at one level: blocks where it is rock, and the marks of slides, animals and
 * fallen trees where it is soil. */
#include "erosion/slope_parts.h"

static const float BLOCK_LENGTH = 13, BLOCK_WIDTH = 6; /* cells */
static const float TREAD = 0.5f; /* the share of the slope that the top of a block lacks */

FFL_INLINE void rise_at(const ffl_sheet *s, int i, vf *east, vf *south)
{
    const float *at = s->planes[GROUND_HEIGHT] + i;
    *east = 0.25f * (vf_load(at + 2) - vf_load(at - 2));
    *south = 0.25f * (vf_load(at + 2 * s->box.w) - vf_load(at - 2 * s->box.w));
}

/* A step of one sample, in 65536ths of a block. */
FFL_INLINE uint32_t in_blocks(float cells, float size)
{
    return (uint32_t)(int32_t)(65536 * cells / size);
}

FFL_INLINE vf part_of(vu blocks)
{
    return vf_from_int((vi)(blocks & 65535u)) * 0x1p-16f;
}

/* Joints part rock into blocks, which are the cells of a jittered lattice along the strike. Each has a
 * flatter top than the slope, and a tilt and a height of its own. The more strain, the more are bare.
 */
FFL_INLINE vf blocks_at(const ffl_sheet *s, const ffl_slopes *p, int i, vu x, uint32_t z, vf rock,
                        vf buried)
{
    const float east = p->strike[0], south = p->strike[1], length = BLOCK_LENGTH, width = BLOCK_WIDTH;
    const vf bent = p->swell ? vf_load(p->swell + i)
                             : 0.5f * wave(vf_load(s->planes[GROUND_HEIGHT] + i) * (0.17f / s->cell));
    const vu u = x * in_blocks(east, length) + z * in_blocks(south, length);
    const vu v =
        z * in_blocks(east, width) - x * in_blocks(south, width) + (vu)vi_truncate(8000.0f * bent);
    const vf in_u = part_of(u), in_v = part_of(v);
    vf rise_east, rise_south;
    rise_at(s, i, &rise_east, &rise_south);
    const vf rise_u = (rise_east * east + rise_south * south) * (-TREAD * length),
             rise_v = (rise_south * east - rise_east * south) * (-TREAD * width);
    const vf held = vf_min(vf_load(p->fall + i), vf_all(s->talus * s->cell));
    vf far[4], top[4], nearest = vf_all(9);
    FFL_UNROLL
    for (uint32_t c = 0; c < 4; c++) {
        vu dice = dice_at((u + (c % 2 << 16)) >> 16, (v + (c / 2 << 16)) >> 16, s->salt);
        vf a = signed_byte(dice, 0), b = signed_byte(dice, 1), tilt = signed_byte(dice, 2),
           up = signed_byte(dice, 3);
        vf du = in_u - (float)(c % 2) + 0.33f * a, dv = in_v - (float)(c >> 1) + 0.33f * b;
        far[c] = du * du + dv * dv;
        nearest = vf_min(nearest, far[c]);
        top[c] = ((du * rise_u + dv * rise_v) * (1.0f + tilt) +
                  held * (up + 2.0f * (du * b + dv * a * tilt))) *
                 vf_max(vf_min(2.0f * rock - 0.5f + 0.5f * up, vf_all(1)), buried);
    }
    vf sum = vf_all(0), weights = vf_all(0);
    FFL_UNROLL
    for (int c = 0; c < 4; c++) {
        vf weight = vf_max(nearest + p->is.edge - far[c], vf_all(0));
        sum += weight * top[c];
        weights += weight;
    }
    return sum / weights;
}

static void break_rock(ffl_sheet *sheet, const ffl_slopes *slopes)
{
    const ffl_sheet s = *sheet;
    const ffl_slopes p = *slopes;
    for (int row = 0; row < s.box.h; row++)
        EACH_VECTOR (column, s.box.w) {
            const int i = row * s.box.w + column;
            const vf strain = vf_load(s.planes[GROUND_STRAIN] + i), rock = rock_share(strain);
            const vf buried = p.is.buried > 0
                                  ? p.is.buried * vf_load(p.hard + i) *
                                        vf_clamp(1.0f - 3.0f * vf_load(p.patches + i), 0.1f, 2)
                                  : vf_all(0);
            const vf shown = p.is.risers * vf_ramp(0.85f, 1.3f, strain);
            const vm is_rock = vf_less(vf_all(0), rock + buried + shown);
            if (!vm_any(is_rock))
                continue;
            const vf goal = vf_load(s.goal + i), blocks = blocks_at(&s, &p, i, columns_of(&s, column),
                                                                    row_of(&s, row), rock, buried);
            /* Thin beds stand out as low steps, which the joints set back by turns. */
            vf hardness;
            const vf step = ledge_at(vf_load(s.planes[GROUND_HEIGHT] + i) + 0.9f * blocks,
                                     3.7f * s.cell, s.salt, &hardness);
            const vf broken =
                (p.rugged * p.is.blocks) * (p.is.risers > 0 ? vf_ramp(0.5f, 1.5f, strain) : vf_all(1));
            vf_store_some(s.goal + i, vf_select(is_rock, goal + broken * blocks + shown * step, goal),
                          s.box.w - column);
        }
}

/* From 0 to 1 across the furrow of a joint that runs one way. Strips of ground hold one each, in some
 * of their lengths. */
FFL_INLINE vf joint_at(vu x, uint32_t z, float east, float south, vf bent, uint32_t salt)
{
    const float apart = 13, length = 120;
    const vu v =
        z * in_blocks(east, apart) - x * in_blocks(south, apart) + (vu)vi_truncate(1500.0f * bent);
    const vu u = x * in_blocks(east, length) + z * in_blocks(south, length) + (v >> 16) * 40503u;
    const vu dice = dice_at(u >> 16, v >> 16, salt);
    const vf along = part_of(u) * 2.0f - 1.0f;
    const vf aside = part_of(v) - 0.5f - 0.18f * (signed_byte(dice, 0) + along * signed_byte(dice, 1));
    return vf_max(2.0f * signed_byte(dice, 2) - 0.9f, vf_all(0)) * (1.0f - along * along) *
           vf_max(1.0f - vf_abs(aside) * (apart / 1.7f), vf_all(0));
}

/* Two sets, at about 35 and 115 degrees to the strike. */
static void open_joints(ffl_sheet *sheet, const ffl_slopes *slopes)
{
    const ffl_sheet s = *sheet;
    const ffl_slopes p = *slopes;
    const float east = p.strike[0], south = p.strike[1];
    for (int row = 0; row < s.box.h; row++)
        EACH_VECTOR (column, s.box.w) {
            const int i = row * s.box.w + column;
            const vu x = columns_of(&s, column);
            const vf bent = vf_load(p.swell + i);
            const vf open = joint_at(x, row_of(&s, row), 0.82f * east - 0.57f * south,
                                     0.82f * south + 0.57f * east, bent, s.salt + 3) +
                            0.7f * joint_at(x, row_of(&s, row), -0.42f * east - 0.91f * south,
                                            0.91f * east - 0.42f * south, bent, s.salt + 4);
            const vf depth = p.is.joints * vf_load(p.hard + i) *
                             vf_min(1.5f * vf_load(p.fall + i), vf_all(0.5f * s.cell));
            vf_store_some(s.goal + i, vf_load(s.goal + i) - depth * open, s.box.w - column);
        }
}

enum { HILLSIDE_LEVEL = 8, NEAR_SHIFT = 4, NEAR_SPAN = 1 << NEAR_SHIFT };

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

/* Soil is mottled where it is steep, and stony where it is thin. Animals tread tracks along it, and
 * rain streaks it where it is gentle. Each hillside has its own share of these, the same at every
 * level. */
static void roughen_soil(ffl_sheet *sheet, const ffl_slopes *slopes)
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
            const sides roughs = sides_of(&far, 0), troddens = sides_of(&far, 1),
                        washeds = sides_of(&far, 2), clumps = sides_of(&near, 1),
                        drifts = sides_of(&near, 0);
            const waves w = waves_of(&near);
            for (int row = top; row < top + rows; row++) {
                const int i = row * s.box.w + column;
                const uint32_t z = row_of(&s, row);
                const vf far_down = down_square(z, far_shift), near_down = down_square(z, NEAR_SHIFT),
                         clump = between(clumps, near_down);
                const vu dice = dice_at(x, vu_all(z), s.salt + 1);
                const vf strain = /* A floor is smooth, however steep the land that it was cut in. */
                    vf_min(vf_clamp(vf_load(s.planes[GROUND_STRAIN] + i), 0, 1),
                           vf_load(p.fall + i) * (2.5f / s.cell)),
                         thin = 1.0f - vf_load(p.soil + i), steep = vf_ramp(0.08f, 0.45f, strain);
                const vf stony = vf_ramp(0.5f, 1, strain + 0.25f * thin);
                vf rough = 1.0f + 0.45f * between(roughs, far_down) + 0.3f * clump;
                rough *= rough;
                if (p.is.buried > 0)
                    rough *= vf_lerp(vf_all(p.is.on_flats), vf_all(1.5f), strain) *
                             (0.25f + vf_load(p.hard + i));
                else
                    rough *= vf_lerp(vf_all(p.is.on_flats),
                                     0.9f + 3.0f * thin * thin * thin + 0.5f * stony, steep);
                vf change = p.is.grain * rough * (signed_byte(dice, 0) + signed_byte(dice, 1));
                if (p.is.hummocks > 0)
                    change += p.is.hummocks * rough * steep * vf_load(p.swell + i) *
                              (0.3f + vf_load(p.sway + i));
                const vf rare = vf_from_int((vi)(dice >> 16)) * 0x1p-16f, many = stony * (1.0f + clump);
                const vf stone = vf_max(0.12f * many * many - rare, vf_all(0)) * 5.0f;
                change += p.is.stones * vf_min(stone, vf_all(1));
                const vf trodden = between(troddens, far_down) - 0.5f * clump,
                         washed = between(washeds, far_down);
                if (p.is.tracks > 0 && vm_any(vf_less(vf_all(-0.1f), trodden))) {
                    vf hardness;
                    const vf step = ledge_at(vf_load(s.planes[GROUND_HEIGHT] + i) +
                                                 (0.7f * s.cell) * between(drifts, near_down),
                                             1.1f * s.cell, s.salt + 8, &hardness);
                    const vf slope = vf_load(p.fall + i) * (1 / s.cell);
                    change += p.is.tracks * vf_ramp(0.1f, 0.3f, slope) * vf_ramp(0.75f, 0.5f, slope) *
                              vf_ramp(-0.1f, 0.8f, trodden) * step;
                }
                if (p.is.streaks > 0 && vm_any(vf_less(vf_all(-0.3f), washed))) {
                    vf east, south;
                    rise_at(&s, i, &east, &south);
                    const vf rise = vf_sqrt(east * east + south * south + 1e-12f), unit = 1.0f / rise;
                    change += p.is.streaks * vf_ramp(0.005f * s.cell, 0.04f * s.cell, rise) *
                              vf_ramp(-0.3f, 0.9f, washed) * (1.0f + 1.5f * stony) *
                              streaks_at(&near, &w, z, east * unit, south * unit);
                }
                vf_store_some(s.goal + i, vf_load(s.goal + i) + change, s.box.w - column);
            }
        }
    }
}

const ffl_texture_kernels FFL_KERNELS(ffl_texture) = {break_rock, open_joints, roughen_soil};
