/* Sums of waves (Tricard et al. 2019). They carry their gradients, so that a slip face can be laid at
 * the angle of repose however its crest bends. */
#ifndef FFL_WORLD_DUNES_WAVES_H
#define FFL_WORLD_DUNES_WAVES_H

#include "world/dunes/cells.h"

static const float TAU = 6.2831853f;

typedef struct sloped {
    vf value, x, z;
} sloped;

typedef struct phasor {
    sloped real, imaginary;
} phasor;

FFL_INLINE sloped plus(sloped a, sloped b, vf times)
{
    return FFL_LITERAL(sloped){a.value + times * b.value, a.x + times * b.x, a.z + times * b.z};
}

FFL_INLINE sloped level(void)
{
    return FFL_LITERAL(sloped){vf_all(0), vf_all(0), vf_all(0)};
}

/* Within 0.001 of sin(2 pi turns). */
FFL_INLINE vf sine(vf turns)
{
    vf t = turns - (turns + 0x1.8p23f - 0x1.8p23f), arch = t * (8.0f - 16.0f * vf_abs(t));
    return arch * (0.775f + 0.225f * vf_abs(arch));
}

/* Each corner of a cell sends out a wave of its own phase, with about so many turns in a unit of length
 * along each axis, give or take `stray`. */
static phasor waves(spot at, uint32_t salt, float length, float breadth, float turns_x, float turns_z,
                    float stray)
{
    const cell c = cell_at(at, length, breadth);
    const vf fade_u = vf_ramp(0, 1, c.u), fade_v = vf_ramp(0, 1, c.v);
    const vf rate_u = c.u * (1.0f - c.u) * (6 / length), rate_v = c.v * (1.0f - c.v) * (6 / breadth);
    phasor p = {level(), level()};
    FFL_UNROLL
    for (uint32_t corner = 0; corner < 4; corner++) {
        const uint32_t i = corner % 2, j = corner / 2;
        const vu dice = roll(c.column + i, c.row + j, at.salt + salt);
        const vf kx = turns_x + stray * die(dice, 0), kz = turns_z + stray * die(dice, 1);
        const vf turns =
            (c.u - (float)i) * length * kx + (c.v - (float)j) * breadth * kz + 0.5f * die(dice, 2);
        const vf along = i ? fade_u : 1.0f - fade_u, across = j ? fade_v : 1.0f - fade_v;
        const vf wx = rate_u * across * (i ? 1.0f : -1.0f), wz = rate_v * along * (j ? 1.0f : -1.0f);
        const vf w = along * across, s = sine(turns), k = sine(turns + 0.25f);
        const vf spin_x = TAU * w * kx, spin_z = TAU * w * kz;
        p.real = plus(p.real, FFL_LITERAL(sloped){w * k, wx * k - spin_x * s, wz * k - spin_z * s},
                      vf_all(1));
        p.imaginary =
            plus(p.imaginary, FFL_LITERAL(sloped){w * s, wx * s + spin_x * k, wz * s + spin_z * k},
                 vf_all(1));
    }
    return p;
}

FFL_INLINE vf strength_of(phasor p)
{
    return length_of(p.real.value, p.imaginary.value);
}

/* In turns. */
FFL_INLINE sloped phase_of(phasor p)
{
    const vf x = p.real.value, y = p.imaginary.value, ax = vf_abs(x), ay = vf_abs(y);
    const vf a = vf_min(ax, ay) / (vf_max(ax, ay) + 1e-12f), aa = a * a;
    vf turn = a * (0.15903f - aa * (0.051118f - aa * (0.023281f - aa * 0.006193f)));
    turn = vf_select(vf_less(ax, ay), 0.25f - turn, turn);
    turn = vf_select(vf_less(x, vf_all(0)), 0.5f - turn, turn);
    const vf rate = (1 / TAU) / (x * x + y * y + 1e-6f);
    return FFL_LITERAL(sloped){vf_select(vf_less(y, vf_all(0)), 1.0f - turn, turn),
                               (x * p.imaginary.x - y * p.real.x) * rate,
                               (x * p.imaginary.z - y * p.real.z) * rate};
}

#endif
