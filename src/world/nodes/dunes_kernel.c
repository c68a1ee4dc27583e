/* Dunes take their form from how much sand there is and how much the wind shifts (Wasson and Hyde
 * 1983). Small dunes, barchans or ridges, ride on great ones: waves, long ridges or stars.
 *
 * Ridges follow the phase of a sum of waves (Tricard et al. 2019), and fork where that sum is 0. Fields
 * carry their gradients, so that a slip face can be laid at the angle of repose however its crest
 * bends. A form is skipped only where it would add exactly nothing, so the width of a vector changes no
 * bit. */
#include "base/wide.h"
#include "world/nodes/dunes.h"

static const float REPOSE = 0.64f; /* the slope of a slip face: 32.6 degrees */
static const float RIDGE_HEIGHT = 0.085f, SHEET = 0.006f;
static const float WAVE_SPACING = 9, WAVE_HEIGHT = 0.42f;
static const float LINEAR_SPACING = 10.5f, LINEAR_PLINTH = 0.3f, LINEAR_CREST = 0.24f;
static const float STAR_SPACING = 9.5f, STAR_PLINTH = 0.45f, STAR_PEAK = 0.48f;
static const float STAR_REACH = 1.21f; /* in radii; a star adds nothing beyond */
static const float TAU = 6.2831853f;

typedef struct spot {
    const double *x, *z;
    uint32_t salt;
} spot;

/* A cell of a lattice, and the place in it from 0 to 1. */
typedef struct cell {
    vu column, row;
    vf u, v;
} cell;

typedef struct sloped {
    vf value, x, z;
} sloped;

typedef struct phasor {
    sloped real, imaginary;
} phasor;

/* Great dunes: a gentle plinth that carries small ones, and sharp crests that stand out of those. */
typedef struct great {
    sloped plinth;
    vf crest;
} great;

FFL_INLINE cell cell_at(spot at, float length, float breadth)
{
    cell c;
    vu u, v;
    vu_split(at.x, 1.0 / length, &c.column, &u);
    vu_split(at.z, 1.0 / breadth, &c.row, &v);
    c.u = vf_from_int((vi)(u >> 8)) * 0x1p-23f;
    c.v = vf_from_int((vi)(v >> 8)) * 0x1p-23f;
    return c;
}

FFL_INLINE vu stir(vu h)
{
    h = (h ^ h >> 16) * 0x2C1B3C6Du;
    h = (h ^ h >> 15) * 0x297A2D39u;
    return h ^ h >> 16;
}

FFL_INLINE vu roll(vu column, vu row, uint32_t salt)
{
    return stir((column * 0x9E3779B1u) ^ (row * 0x6C8E9CF5u + salt));
}

/* One of the four bytes of a roll, from -1 to 1. */
FFL_INLINE vf die(vu dice, int byte)
{
    return vf_from_int((vi)(dice >> 8 * byte & 255u)) * (2.0f / 255) - 1.0f;
}

FFL_INLINE vf positive(vf v)
{
    return vf_max(v, vf_all(0));
}

FFL_INLINE bool any_of(vf weight)
{
    return vm_any(vf_less(vf_all(0), weight));
}

FFL_INLINE vf length_of(vf x, vf z)
{
    return vf_sqrt(x * x + z * z + 1e-12f);
}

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
FFL_INLINE phasor waves(spot at, uint32_t salt, float length, float breadth, float turns_x,
                        float turns_z, float stray)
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

/* A ridge across the wind. Its back is bare for a share `gap` of the way to the next. */
typedef struct ridge {
    sloped back;
    vf slip; /* the height of the plane of its slip face */
} ridge;

FFL_INLINE ridge ridge_at(sloped phase, vf height, vf gap, sloped under)
{
    const vf turn = phase.value - vf_floor(phase.value), rate = length_of(phase.x, phase.z);
    /* Where ridges crowd they are lower, so that their backs stay gentle. */
    const vf run = 1.0f / (0.94f - gap), t = vf_clamp((turn - gap) * run, 0, 1);
    const vf steepest = height * rate * run * (1.5f / 0.3f), square = steepest * steepest;
    const vf top = height / vf_sqrt(vf_sqrt(1.0f + square * square));
    const vf climb = top * 6.0f * t * (1.0f - t) * run;
    const vf tilt = (under.z * phase.x - under.x * phase.z) / rate;
    const vf fall = vf_sqrt(positive(REPOSE * REPOSE - tilt * tilt)) +
                    (under.x * phase.x + under.z * phase.z) / rate;
    return FFL_LITERAL(ridge){{top * t * t * (3.0f - 2.0f * t), climb * phase.x, climb * phase.z},
                              vf_max(fall, vf_all(0.2f)) * (1.0f - turn) / rate};
}

/* Higher sand moves more slowly. So a crest lags in a wide crescent where it is high, and its saddles
 * run ahead in narrow tongues. */
FFL_INLINE sloped bowed(sloped phase, sloped lobes, float by)
{
    const vf rate = 1.0f - 0.7f * lobes.value;
    const sloped bow = {lobes.value * (1.0f - 0.35f * lobes.value), rate * lobes.x, rate * lobes.z};
    return plus(phase, bow, vf_all(by));
}

/* A wind that shifts adds a second set of crests, across the first. */
FFL_INLINE vf small_ridges(spot at, vf sand, vf shifting, phasor district, sloped under)
{
    const phasor p = waves(at, 1, 2.9f, 2.3f, 1, 0, 0.2f);
    const phasor lobes = waves(at, 2, 1.15f, 1.3f, 0.1f, 0.68f, 0.36f);
    const vf size = RIDGE_HEIGHT * (1.0f + 0.3f * district.real.value) * vf_ramp(0.25f, 0.55f, sand);
    const vf gap = 0.4f * vf_ramp(0.8f, 0.3f, sand), lobe = lobes.real.value;
    const sloped course = plus(phase_of(p), district.imaginary, vf_all(0.55f));
    const ridge r =
        ridge_at(bowed(course, lobes.real, 0.12f),
                 size * (1.0f + 0.3f * lobe) * vf_ramp(0, 0.3f, strength_of(p)), gap, under);
    const vf first = vf_min(r.back.value, r.slip), crossing = size * vf_ramp(0.45f, 0.9f, shifting);
    if (!any_of(crossing))
        return first;
    const ridge other = ridge_at(plus(phase_of(lobes), p.real, vf_all(0.07f)),
                                 0.8f * crossing * vf_ramp(0, 0.5f, strength_of(lobes)), gap, under);
    return vf_max(first, vf_min(other.back.value, other.slip));
}

/* A mound, less the cone that its slip face is part of. What is left beside the cone is the horns. Each
 * keeps to its own cell. */
FFL_INLINE vf barchan(spot at, uint32_t salt, float width, vf plenty)
{
    const cell c = cell_at(at, width, width);
    const vu dice = roll(c.column, c.row, at.salt + salt), more = stir(dice);
    const vf size = 0.3f + 0.12f * die(dice, 0), rate = 1.0f / size;
    const vf z = (c.v - 0.5f - (0.5f - size) * die(dice, 1)) * rate;
    const vf x = (c.u - 0.5f - (0.5f - size) * die(dice, 2)) * rate;
    const vf skewed = z - 0.14f * die(more, 0) * x, swept = x + 0.27f - 0.95f * z * z;
    const vf dome = positive(1.0f - 1.9f * swept * swept - 1.25f * skewed * skewed);
    const vf grown = vf_ramp(0, 0.35f, plenty - 0.5f - 0.5f * die(dice, 3));
    const vf mound = 0.14f * (dome * vf_sqrt(dome) - 1.0f + grown);
    const vf slip = REPOSE * (length_of(vf_min(x - 0.74f, vf_all(0)), z - 0.08f * die(more, 1)) - 0.7f);
    return width * size * positive(vf_min(mound, slip));
}

/* A sharp crest, whose sides fall straight for half its height and then spread into an apron. */
FFL_INLINE vf crest_at(vf top, vf fallen)
{
    const vf t = fallen / (top + 1e-9f), apron = vf_clamp((2.0f - t) * (1 / 1.5f), 0, 1);
    return top * (positive(0.5f - t) + 0.5f * apron * apron * apron);
}

FFL_INLINE void add_linear_dunes(spot at, vf amount, phasor bends, great *g)
{
    const phasor p =
        waves(at, 3, 7 * LINEAR_SPACING, 3 * LINEAR_SPACING, 0, 1 / LINEAR_SPACING, 0.009f);
    const sloped phase = phase_of(p);
    const vf size = amount * vf_ramp(0, 0.3f, strength_of(p)), off = phase.value - 0.5f;
    const vf dome = positive(1.0f - 7.0f * off * off);
    const sloped plinth = {dome * dome, -28.0f * dome * off * phase.x, -28.0f * dome * off * phase.z};
    g->plinth = plus(g->plinth, plinth, LINEAR_PLINTH * size);
    const sloped line = plus(FFL_LITERAL(sloped){off, phase.x, phase.z}, bends.real, vf_all(0.024f));
    const vf aside =
        vf_abs(line.value) / vf_max(length_of(line.x, line.z), vf_all(0.6f / LINEAR_SPACING));
    g->crest = vf_max(g->crest, crest_at(LINEAR_CREST * size * (0.75f + 0.25f * bends.imaginary.value),
                                         0.93f * REPOSE * aside) *
                                    vf_ramp(0, 0.3f, dome));
}

/* `x` and `z` are from its peak. It has three to five arms at uneven angles, and spurs between. */
FFL_INLINE void add_star(vf x, vf z, vu dice, vf size, vf radius, phasor bends, great *g)
{
    const float sway = 0.24f;
    const vf rate = 1.0f / radius;
    const vf bent_x = x + sway * bends.real.value, bent_z = z + sway * bends.imaginary.value;
    const vf out = length_of(bent_x, bent_z), east = bent_x / out, south = bent_z / out;
    const vf arms = vf_floor(4.2f + 1.2f * die(dice, 0));
    const sloped flat = level();
    const vf turn =
        phase_of(FFL_LITERAL(phasor){{east, flat.x, flat.z}, {south, flat.x, flat.z}}).value;
    const vf uneven = 0.3f * die(dice, 2);
    const vf spoke = arms * (turn + uneven * south / TAU) + die(dice, 1);
    /* How fast the bent place moves sideways of its arm, for a step on the ground. */
    const vf stretch = length_of(sway * (east * bends.imaginary.x - south * bends.real.x) - south,
                                 sway * (east * bends.imaginary.z - south * bends.real.z) + east);
    const vf sideways =
        1.72f * REPOSE * out / (arms * (1.0f + uneven * east) * vf_max(stretch, vf_all(0.7f)));
    const vf left = positive(1.0f - out * rate),
             knolls = 1.0f + 0.25f * (1.0f - left) * bends.real.value;
    const vf top = STAR_PEAK * size * left * (0.6f + 0.4f * left) * knolls;
    const vf arm = crest_at(top, sideways * vf_abs(sine(0.5f * spoke)));
    const vf spur = crest_at(top * (0.5f + 0.2f * bends.imaginary.value),
                             sideways * vf_abs(sine(0.5f * spoke + 0.25f)));
    g->crest = vf_max(g->crest, vf_max(arm, spur));

    /* The plinth is an oval that reaches out along the arms. */
    const vf lean = 0.3f * die(dice, 3), narrow = 1.25f + 0.25f * die(dice, 2), sheared = z - lean * x;
    const vf pinch = (1.2f - 0.13f * sine(spoke + 0.25f) - 0.13f * bends.real.value) * rate * rate;
    const vf dome = positive(1.0f - (x * x + narrow * sheared * sheared) * pinch);
    const vf fall = -4.0f * dome * pinch;
    const sloped plinth = {dome * dome, fall * (x - lean * narrow * sheared), fall * narrow * sheared};
    g->plinth = plus(g->plinth, plinth, STAR_PLINTH * size);
}

/* They stand in rows along the wind, each row with an offset of its own. No star reaches a sample that
 * does not have it among its nearest two in the nearest two rows. */
FFL_INLINE void add_stars(spot at, vf amount, phasor bends, great *g)
{
    const cell c = cell_at(at, STAR_SPACING, STAR_SPACING);
    const vf region = waves(at, 4, 70, 70, 0, 0, 0.008f).real.value;
    for (uint32_t j = 0; j < 2; j++) {
        const vf u = c.u + 0.5f + 0.5f * die(roll(vu_all(0), c.row + j, at.salt + 5), 0),
                 whole = vf_floor(u);
        for (uint32_t i = 0; i < 2; i++) {
            const vu dice = roll(c.column + (vu)vi_truncate(whole) + i, c.row + j, at.salt + 6);
            const vf x = (u - whole - (float)i - 0.25f * die(dice, 0)) * STAR_SPACING;
            const vf z = (c.v - (float)j - 0.26f * die(dice, 1)) * STAR_SPACING;
            const vf size = 0.8f + 0.22f * die(dice, 2) + 0.12f * region;
            const vf radius = (0.3f + 0.27f * size) * STAR_SPACING;
            if (any_of(STAR_REACH * STAR_REACH * radius * radius - x * x - z * z))
                add_star(x, z, stir(dice), amount * size, radius, bends, g);
        }
    }
}

FFL_INLINE vf depth_at(spot at, vf sand, vf shifting)
{
    const vf ample = vf_ramp(0.1f, 0.6f, sand), starry = vf_ramp(0.62f, 0.85f, shifting);
    const vf linear = ample * vf_ramp(0.2f, 0.42f, shifting) * (1.0f - starry);
    const vf steady = vf_ramp(0.42f, 0.2f, shifting), wavy = steady * vf_ramp(0.65f, 1, sand);
    great g = {level(), vf_all(0)};
    if (any_of(linear + ample * starry)) {
        const phasor bends = waves(at, 7, 2.3f, 2.3f, 0.24f, 0.1f, 0.25f);
        if (any_of(linear))
            add_linear_dunes(at, linear, bends, &g);
        if (any_of(ample * starry))
            add_stars(at, ample * starry, bends, &g);
    }
    ridge wave = {level(), vf_all(0)};
    if (any_of(wavy)) {
        const phasor p =
            waves(at, 8, 3.1f * WAVE_SPACING, 2.6f * WAVE_SPACING, 1 / WAVE_SPACING, 0, 0.02f);
        const sloped lobes = waves(at, 9, 8.3f, 7.1f, 0.01f, 0.1f, 0.05f).real;
        wave = ridge_at(bowed(phase_of(p), lobes, 0.1f),
                        WAVE_HEIGHT * wavy * (1.0f + 0.3f * lobes.value) *
                            vf_ramp(0, 0.3f, strength_of(p)),
                        vf_all(0.12f), level());
    }
    /* Great dunes gather the sand, and leave the ground between them barer. */
    const sloped under = plus(g.plinth, wave.back, vf_all(1));
    const vf gathered = vf_ramp(0, 0.1f, under.value);
    const phasor district = waves(at, 13, 7.7f, 6.1f, 0.02f, 0.03f, 0.07f);
    const vf local = sand * (1.0f + 0.15f * district.real.value) +
                     0.33f * (gathered - 1.0f) * ample * (1.0f - steady) + 0.15f * gathered;
    vf small = vf_all(0);
    if (any_of(local - 0.25f))
        small = small_ridges(at, local, shifting, district, under);
    const vf plenty =
        4.5f * vf_min(sand, 0.55f - sand) * steady * (1.0f + 0.7f * district.imaginary.value);
    if (any_of(plenty))
        small = vf_max(
            vf_max(small, barchan(at, 10, 1.37f, 0.6f * plenty)),
            vf_max(barchan(at, 11, 0.93f, 0.4f * plenty), barchan(at, 12, 0.61f, 0.2f * plenty)));
    small += vf_min(wave.back.value, positive(wave.slip - small));
    return SHEET * vf_ramp(0.45f, 0.7f, local) + g.plinth.value + g.crest +
           small * vf_ramp(0.2f, 0, g.crest);
}

static void heap(const double *x, const double *z, const float *sand, const float *shifting,
                 uint32_t salt, size_t count, float *depth)
{
    for (size_t i = 0; i < count; i += FFL_LANES) {
        const spot at = {x + i, z + i, salt};
        const vf here = depth_at(at, vf_load(sand + i), vf_load(shifting + i));
        vf_store(depth + i, vf_clamp(here, 0, FFL_DEEPEST_SAND));
    }
}

const ffl_dune_kernels FFL_KERNELS(ffl_dune) = {heap};
