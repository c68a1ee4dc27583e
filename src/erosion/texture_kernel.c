/* What rock adds to a slope at one level: blocks, steps and the furrows of joints. */
#include "erosion/slope_parts.h"

static const float BLOCK_LENGTH = 13, BLOCK_WIDTH = 6; /* cells */
static const float TREAD = 0.5f; /* the share of the slope that the top of a block lacks */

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
            /* An outcrop in a hill of soil is low. */
            const vf bold = 1.0f - vf_load(p.soil + i) *
                                       vf_ramp(0.95f * s.cell, 0.45f * s.cell, vf_load(p.fall + i));
            const vf shown = p.is.risers * bold * vf_ramp(0.85f, 1.3f, strain);
            const vm is_rock = vf_less(vf_all(0), rock + buried + shown);
            if (!vm_any(is_rock))
                continue;
            const vf goal = vf_load(s.goal + i), blocks = blocks_at(&s, &p, i, columns_of(&s, column),
                                                                    row_of(&s, row), rock, buried);
            /* Thin beds stand out as low steps, which the joints set back by turns. */
            vf hardness;
            const vf step = ledge_at(vf_load(s.planes[GROUND_HEIGHT] + i) + 0.9f * blocks,
                                     3.7f * s.cell, s.salt, &hardness);
            const vf broken = (p.rugged * p.is.blocks) * (1.0f - 0.7f * frost_at(&p, i)) *
                              (p.is.risers > 0 ? bold * vf_ramp(0.5f, 1.5f, strain) : vf_all(1));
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

static void find_ledges(float *heights, int count, float thick, uint32_t salt, float *hardness)
{
    EACH_VECTOR (i, count) {
        vf hard;
        vf_store_some(heights + i, ledge_at(vf_load(heights + i), thick, salt, &hard), count - i);
        vf_store_some(hardness + i, hard, count - i);
    }
}

const ffl_texture_kernels FFL_KERNELS(ffl_texture) = {break_rock, open_joints, find_ledges};
