/* Gullies are waves whose crests run down the slope. Each size follows the slope that the wider ones
 * have left, so they branch, and holds back on those ones' crests and floors, so those stay unbroken.
 * The method follows the erosion filters of Clay John, Fewes and Rune Skovbo Johansen. */
#include "base/wide.h"
#include "world/features/flank.h"

static const float SLOPE_STEP = 0.02f; /* radii over which the arms' slope is measured */
static const float PHASE_PLAY = 0.3f;  /* turns; with more, gullies are short and end in hollows */

/* A square of a lattice, and a position's place in it. */
typedef struct cell {
    vu key;
    vf u, v;
} cell;

FFL_INLINE cell cell_at(vf x, vf z, uint32_t seed)
{
    vf column = vf_floor(x), row = vf_floor(z);
    vu key = (vu)vi_truncate(column) * 0x9E3779B1u + (vu)vi_truncate(row) * 0x6C8E9CF5u;
    return FFL_LITERAL(cell){key + seed * 0x632BE5ABu, x - column, z - row};
}

/* From 0 to 1. */
FFL_INLINE vf dice_at(const cell *c, int corner)
{
    vu h = c->key + ((uint32_t)(corner % 2) * 0x9E3779B1u + (uint32_t)(corner / 2) * 0x6C8E9CF5u);
    h = (h ^ h >> 15) * 0x2C1B3C6Du;
    h = (h ^ h >> 13) * 0x297A2D39u;
    return vf_from_int((vi)(h >> 8)) * 0x1p-24f;
}

FFL_INLINE vf blend(const cell *c, const vf corners[4])
{
    vf u = vf_ramp(0, 1, c->u);
    return vf_lerp(vf_lerp(corners[0], corners[1], u), vf_lerp(corners[2], corners[3], u),
                   vf_ramp(0, 1, c->v));
}

static vf noise(vf x, vf z, float frequency, uint32_t seed)
{
    cell c = cell_at(x * frequency + 0.37f, z * frequency + 0.61f, seed);
    const vf corners[] = {dice_at(&c, 0), dice_at(&c, 1), dice_at(&c, 2), dice_at(&c, 3)};
    return 2.0f * blend(&c, corners) - 1.0f;
}

/* Close to the cosine of so many turns. */
FFL_INLINE vf wave(vf turns)
{
    vf t = 4.0f * vf_abs(turns - vf_floor(turns) - 0.5f) - 1.0f;
    return t * (1.5f - 0.5f * t * t);
}

/* The descent on a pyramid whose edges are the arms. */
static vf pyramid(const ffl_flank *f, vf x, vf z)
{
    const ffl_flank_style *style = &f->style;
    vf out = vf_sqrt(x * x + z * z), stray = style->wander * out * (1.25f - 0.5f * out);
    vf px = x + f->east, pz = z + f->south;
    vf east = x + stray * (noise(px, pz, 2.3f, f->seed + 1) + 0.5f * noise(px, pz, 5.1f, f->seed + 2));
    vf south = z + stray * (noise(px, pz, 2.3f, f->seed + 3) + 0.5f * noise(px, pz, 5.1f, f->seed + 4));
    vf quarter = 0.25f * (1.0f - east / (vf_abs(east) + vf_abs(south) + 1e-12f));
    vf turns = vf_select(vf_less(south, vf_all(0)), 1.0f - quarter, quarter) + f->turn;
    vf round = (turns - vf_floor(turns)) * (float)style->arms, u = round - vf_floor(round);
    vi arm = vi_truncate(round);
    vf middle = vf_gather(f->middle, arm);
    vm is_before = vf_less(u, middle);
    vf v = vf_select(is_before, u / middle, (1.0f - u) / (1.0f - middle));
    v = vf_lerp(v, vf_ramp(0, 1, v), vf_all(style->roundness));
    vf ridge = vf_select(is_before, vf_gather(f->ridge, arm), vf_gather(f->ridge + 1, arm));
    return vf_sqrt(east * east + south * south) *
           (1.0f + style->star * vf_lerp(ridge, vf_gather(f->valley, arm), v));
}

/* `down_x` and `down_z` are the gradient of the descent. */
FFL_INLINE vf gullies(const ffl_flank *f, vf x, vf z, vf down_x, vf down_z, float spacing)
{
    const ffl_flank_style *style = &f->style;
    float width = style->cell, depth = style->depth;
    vf sum = vf_all(0), before = sum, freedom = vf_all(1);
    for (uint32_t size = 0; size < FFL_GULLY_SIZES && width > 2.5f * spacing; size++) {
        /* Each lattice is turned from the one before, and the gradient with it. */
        vf turned = 0.8f * x + 0.6f * z, turned_down = 0.8f * down_x + 0.6f * down_z;
        z = 0.8f * z - 0.6f * x;
        down_z = 0.8f * down_z - 0.6f * down_x;
        x = turned;
        down_x = turned_down;
        vf unit = 1.0f / (vf_sqrt(down_x * down_x + down_z * down_z) + 1e-6f);
        vf side_x = -down_z * unit, side_z = down_x * unit, cosines[4], sines[4];
        cell c = cell_at(x * (1 / width), z * (1 / width), f->seed + 9 + size);
        FFL_UNROLL
        for (int k = 0; k < 4; k++) {
            vf turns = (c.u - (k % 2 ? 1.0f : 0.0f)) * side_x + (c.v - (k / 2 ? 1.0f : 0.0f)) * side_z +
                       PHASE_PLAY * dice_at(&c, k);
            cosines[k] = wave(turns);
            sines[k] = wave(turns - 0.25f);
        }
        vf cosine = blend(&c, cosines), sine = blend(&c, sines);
        vf sharp = 1.0f / vf_max(vf_abs(cosine) + vf_abs(sine), vf_all(0.85f));
        vf smooth = 1.0f / vf_max(vf_sqrt(cosine * cosine + sine * sine), vf_all(0.75f));
        before = vf_lerp(before, cosine * vf_lerp(sharp, smooth, vf_all(style->roundness)), freedom);
        float shown = (width / spacing - 2.5f) / 3;
        sum += before * (depth * (shown < 1 ? shown : 1));

        vf bend = freedom * vf_clamp(6.0f * sine * sharp, -1, 1) * (6.5f * depth / width);
        down_x -= bend * side_x;
        down_z -= bend * side_z;
        freedom = freedom * (2.0f - freedom) * vf_min(3.5f * vf_abs(sine) * sharp + 0.15f, vf_all(1));
        width *= 0.5f;
        depth *= style->gain;
    }
    return sum;
}

static void descent(const ffl_flank *flank, const float *x, const float *z, size_t count, float spacing,
                    float *out)
{
    for (size_t i = 0; i < count; i += FFL_LANES) {
        vf east = vf_load(x + i), south = vf_load(z + i), t = pyramid(flank, east, south);
        vf down_x = pyramid(flank, east + SLOPE_STEP, south) - pyramid(flank, east - SLOPE_STEP, south);
        vf down_z = pyramid(flank, east, south + SLOPE_STEP) - pyramid(flank, east, south - SLOPE_STEP);
        t += vf_min(t * (1 / flank->style.bare), vf_all(1)) *
             gullies(flank, east + flank->east, south + flank->south, down_x * (0.5f / SLOPE_STEP),
                     down_z * (0.5f / SLOPE_STEP), spacing);
        /* No spur passes the foot. */
        vf_store(out + i, vf_max(t, 2.0f * vf_sqrt(east * east + south * south) - 1.0f));
    }
}

const ffl_flank_kernels FFL_KERNELS(ffl_flanks) = {descent};
