/* Dunes take their form from how much sand there is and how much the wind shifts (Wasson and Hyde
 * 1983). Small dunes, barchans or ridges, ride on great ones: waves, long ridges or stars.
 *
 * Ridges follow the phase of a sum of waves, and fork where that sum is 0. A form is skipped only where
 * all its fields would be 0, so the width of a vector changes no bit. */
#include "base/scalar.h"
#include "world/dunes/kernels.h"
#include "world/dunes/waves.h"

static const float RIDGE_HEIGHT = 0.08f, SHEET = 0.006f;
static const float MEAN_RIDGE = 0.42f;     /* their mean depth, as a share of their height */
static const float FLOOR = 0.16f;          /* the least share of the way between ridges that is bare */
static const float WAVELET_HEIGHT = 0.11f; /* as a share of the ridge's */
static const float WAVE_SPACING = 9, WAVE_HEIGHT = 0.5f;
static const float ROW_SPACING = 10, LINEAR_PLINTH = 0.37f, LINEAR_CREST = 0.48f;
static const float STAR_SPACING = 8.8f, STAR_PLINTH = 0.6f, STAR_PEAK = 0.59f, STAR_RADIUS = 4.0f;
static const float MEAN_ROW = 0.205f;  /* the mean depth of long ridges, and of stars */
static const float STAR_SKIRT = 1.42f; /* in radii */
static const float SPUR_HEIGHT = 0.34f;
static const float BANK_SPACING = 2.5f, BANK_HEIGHT = 0.17f;

/* The fields of a vector of places. */
typedef struct forms {
    vf field[FFL_DUNE_FIELDS];
    sloped plinth;
} forms;

FFL_INLINE void set_pair(forms *f, int field, vf amount, vf first, vf second)
{
    const vm is_there = vf_less(vf_all(0), amount);
    f->field[field] = vf_select(is_there, first, f->field[field]);
    f->field[field + 1] = vf_select(is_there, second, f->field[field + 1]);
}

/* A ridge across the wind, with `gap` more of the way to the next left bare. Its two faces change
 * places under that floor, where neither shows. Returns its back. */
static sloped set_ridge(forms *f, int field, sloped phase, float spacing, vf height, vf gap,
                        sloped under)
{
    const vf turn = phase.value - vf_floor(phase.value), rate = length_of(phase.x, phase.z);
    /* Where ridges crowd they are lower, so that their backs stay gentle. */
    const vf start = 0.62f * FLOOR + gap, run = 1.0f / (0.85f - start);
    const vf t = vf_clamp((turn - start) * run, 0, 1);
    const vf steepest = height * rate * run * (1.5f / 0.3f), square = steepest * steepest;
    const vf top = height / vf_sqrt(vf_sqrt(1.0f + square * square));
    const vf tilt = (under.z * phase.x - under.x * phase.z) / rate;
    const vf fall = vf_sqrt(positive(FFL_REPOSE * FFL_REPOSE - tilt * tilt)) +
                    (under.x * phase.x + under.z * phase.z) / rate;
    const vf climb = top * 6.0f * t * (1.0f - t) * run, back = top * t * t * (3.0f - 2.0f * t);
    set_pair(f, field, height, back * vf_ramp(1, 1 - 0.9f * FLOOR, turn),
             1.04f * vf_max(fall, vf_all(0.2f)) * (0.5f - 0.5f * FLOOR - vf_abs(turn - 0.5f)) /
                 length_of(rate, vf_all(0.3f / spacing)));
    return FFL_LITERAL(sloped){back, climb * phase.x, climb * phase.z};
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
static void add_small_ridges(spot at, vf size, vf sand, vf shifting, phasor district, sloped under,
                             forms *f)
{
    const phasor p = waves(at, 1, 2.9f, 2.3f, 1, 0, 0.2f);
    const phasor lobes = waves(at, 2, 1.15f, 1.3f, 0.1f, 0.68f, 0.36f);
    const vf gap = 0.27f * vf_ramp(0.8f, 0.3f, sand), lobe = lobes.real.value;
    const sloped course = plus(phase_of(p), district.imaginary, vf_all(0.55f));
    set_ridge(f, FFL_DUNE_RIDGE, bowed(course, lobes.real, 0.125f), 1,
              size * (1.0f + 0.3f * lobe) * vf_ramp(0, 0.3f, strength_of(p)), gap, under);
    const vf crossing = size * vf_ramp(0.45f, 0.9f, shifting);
    if (any_of(crossing))
        set_ridge(f, FFL_DUNE_CROSSING, plus(phase_of(lobes), p.real, vf_all(0.07f)), 1.4f,
                  0.8f * crossing * vf_ramp(0, 0.5f, strength_of(lobes)), gap, under);
}

/* The least dunes that wind can make ride on the backs of the small ones, in patches. */
static void add_wavelets(spot at, vf height, phasor district, forms *f)
{
    const phasor p = waves(at, 19, 0.4f, 0.29f, 2.2f, 0, 0.6f);
    const vf patchy = height * vf_ramp(-1.1f, 0.3f, district.imaginary.value);
    const vf root = vf_sqrt(patchy / (strength_of(p) + 0.15f));
    set_pair(f, FFL_DUNE_WAVELET, patchy, root * p.real.value, root * p.imaginary.value);
}

static sloped add_great_waves(spot at, vf amount, forms *f)
{
    const phasor p = waves(at, 8, 3.1f * WAVE_SPACING, 2.6f * WAVE_SPACING, 1 / WAVE_SPACING, 0, 0.02f);
    const sloped lobes = waves(at, 9, 8.3f, 7.1f, 0.01f, 0.1f, 0.05f).real;
    return set_ridge(f, FFL_DUNE_WAVE, bowed(phase_of(p), lobes, 0.1f), WAVE_SPACING,
                     WAVE_HEIGHT * amount * (1.0f + 0.3f * lobes.value) *
                         vf_ramp(0, 0.3f, strength_of(p)),
                     vf_all(0), level());
}

/* What bends the great dunes: `bends` their crests, and `lumps` their outlines. Long ridges and stars
 * share one set of winding rows, so that a ridge can break up into a chain of stars. */
typedef struct sway {
    phasor bends, lumps;
    phasor region, stretch; /* these change over some ten rows, and over two */
    cell home;
    sloped row; /* counted from that of the cell */
} sway;

static sway sway_at(spot at)
{
    sway s = {
        waves(at, 7, 1.9f, 1.9f, 0.28f, 0.12f, 0.28f), waves(at, 17, 4.3f, 4.3f, 0.03f, 0.05f, 0.13f),
        waves(at, 14, 67, 59, 0, 0, 0.007f),           waves(at, 4, 19, 14, 0, 0.02f, 0.035f),
        cell_at(at, STAR_SPACING, ROW_SPACING),        level()};
    s.row = FFL_LITERAL(sloped){s.home.v, vf_all(0), vf_all(1 / ROW_SPACING)};
    s.row = plus(plus(s.row, s.region.imaginary, vf_all(0.62f)), s.stretch.real, vf_all(0.11f));
    return s;
}

/* They fork and stray from the rows, unless they are `held` to them. */
static void add_linear_dunes(spot at, vf amount, vf held, const sway *s, forms *f)
{
    phasor p = waves(at, 3, 7 * ROW_SPACING, 2.3f * ROW_SPACING, 0, 0, 0.009f);
    p.real = plus(FFL_LITERAL(sloped){held, vf_all(0), vf_all(0)}, p.real, 1.0f - held);
    p.imaginary = plus(level(), p.imaginary, 1.0f - held);
    const sloped phase = plus(plus(s->row, phase_of(p), vf_all(1)), s->lumps.imaginary, vf_all(0.033f));
    const vf size = amount * vf_ramp(0, 0.3f, strength_of(p)) *
                    (0.8f + 0.24f * s->lumps.real.value + 0.24f * s->stretch.imaginary.value);
    const vf spread = 7.2f - 1.9f * s->stretch.imaginary.value - 0.8f * s->lumps.real.value;
    const vf off = phase.value - vf_floor(phase.value) - 0.5f,
             dome = positive(1.0f - spread * off * off);
    const sloped plinth = {dome * dome, -4.0f * spread * dome * off * phase.x,
                           -4.0f * spread * dome * off * phase.z};
    f->plinth = plus(f->plinth, plinth, LINEAR_PLINTH * size);
    const sloped line = plus(FFL_LITERAL(sloped){off, phase.x, phase.z}, s->bends.real, vf_all(0.018f));
    set_pair(f, FFL_DUNE_SPINE, size,
             LINEAR_CREST * size * (0.85f + 0.15f * s->bends.imaginary.value) * vf_ramp(0, 0.6f, dome),
             0.93f * FFL_REPOSE * line.value /
                 vf_max(length_of(line.x, line.z), vf_all(0.6f / ROW_SPACING)));
}

/* A place as a star sees it. */
typedef struct star {
    vf x, z;      /* from its peak */
    vf size, out; /* `out` is in its radii */
    vu dice;
} star;

FFL_INLINE vf radius_of(vf size)
{
    return STAR_RADIUS * (0.3f + 0.7f * size);
}

/* The way of a star's first arm, in turns. Its tail lies on that line. */
FFL_INLINE vf chain_of(vu dice, vf trend)
{
    const vf turned = die(dice, 3);
    return trend + 0.24f * turned * turned * turned + 0.02f * turned;
}

/* A mound has a steep core and a wide skirt, and is steeper in its lee. Mounds add as their squares,
 * which fills the saddles of a chain. */
FFL_INLINE void add_mound(vf x, vf z, vf size, sloped *squares)
{
    const float skirt = 1 / (STAR_SKIRT * STAR_SKIRT), core = 1.0f;
    const vf radius = radius_of(size),
             lee = 1.0f + 0.36f * vf_clamp((1.3f * x + 0.6f * z) / radius, -0.8f, 1);
    const vf rate = lee / (radius * radius), out = (x * x + z * z) * rate;
    const vf dome = positive(1.0f - skirt * out), peak = 1.0f / (1.0f + core * out);
    const vf mound = size * dome * dome * peak;
    const vf fall = -2.0f * rate * peak * (2 * skirt * size * dome + core * mound);
    *squares = plus(*squares, FFL_LITERAL(sloped){mound, fall * x, fall * z}, mound);
}

/* Three winding crests cross at the peak. Each half has a length of its own, and some are mere stubs.
 */
static void add_arms(star s, vf amount, vf trend, const phasor *bends, forms *f)
{
    const float bend = 0.27f;
    const vf x = s.x + bend * bends->real.value, z = s.z + bend * bends->imaginary.value;
    const vf out = length_of(x, z), reach = out / radius_of(s.size);
    vu dice = s.dice;
    for (int arm = 0; arm < FFL_DUNE_ARMS; arm++) {
        dice = stir(dice + 1u);
        const vf turns = chain_of(s.dice, trend) + (float)arm * (1.0f / 6 + 0.02f * die(dice, 0));
        const vf east = sine(turns + 0.25f), south = sine(turns), along = x * east + z * south;
        const vf curl = 0.07f * die(dice, 1), swing = 2.0f * curl * vf_abs(along);
        const vf across_x = swing * east - south, across_z = swing * south + east;
        const vf stretch =
            length_of(across_x + bend * (across_x * bends->real.x + across_z * bends->imaginary.x),
                      across_z + bend * (across_x * bends->real.z + across_z * bends->imaginary.z));
        const vf length = (arm ? 1.15f : 1.4f) +
                          0.42f * vf_lerp(die(dice, 2), die(dice, 3), vf_ramp(-0.5f, 0.5f, along));
        const vf left = positive(1.0f - reach / length);
        set_pair(f, FFL_DUNE_ARM + 2 * arm, amount,
                 STAR_PEAK * amount * s.size * left * (0.75f + 0.25f * left) *
                     (arm == 2 ? 0.7f + 0.25f * die(s.dice, 1) : vf_all(1)),
                 0.92f * FFL_REPOSE * (z * east - x * south + curl * along * vf_abs(along)) /
                     vf_max(stretch, vf_all(0.7f)));
    }
}

/* Each row has an offset of its own. Stars grow and dwindle by districts, and one that has lost its
 * sand to its neighbours is a mere knot. Only the nearest has arms, and they end before the next takes
 * over. */
static void add_stars(vf amount, uint32_t salt, const sway *s, forms *f)
{
    const vf trend = 0.05f * s->region.real.value + 0.44f, middle = vf_floor(s->row.value);
    const vf lump_x = 0.4f * s->lumps.real.value, lump_z = 0.4f * s->lumps.imaginary.value;
    const vf breadth = 1.0f / vf_max(s->row.z, vf_all(0.5f / ROW_SPACING));
    const vf grown = 0.85f + 0.17f * vf_clamp(1.6f * s->region.real.value, -1, 1);
    star nearest = {vf_all(0), vf_all(0), vf_all(1), vf_all(2.5f), vu_all(0)};
    vf second = vf_all(2.5f);
    sloped squares = level();
    for (int j = -1; j <= 1; j++) {
        const vu row = s->home.row + (vu)(vi_truncate(middle) + j);
        const vf u = s->home.u + 0.4f * s->region.real.value + 0.5f * vf_from_int((vi)(row & 1u)) +
                     0.3f * die(roll(vu_all(0), row, salt + 5), 0);
        const vf whole = vf_floor(u);
        for (int i = -1; i <= 1; i++) {
            const vu dice = roll(s->home.column + (vu)(vi_truncate(whole) + i), row, salt + 6);
            const vf x = (u - whole - ((float)i + 0.5f) - 0.27f * die(dice, 0)) * STAR_SPACING + lump_x;
            const vf rows = s->row.value - middle - ((float)j + 0.5f), stray = die(dice, 1);
            const vf z = (rows - 0.24f * stray * stray * stray - s->row.x * x) * breadth + lump_z;
            const vf loss = 0.5f + 0.5f * die(dice, 2);
            const vf size = grown * (1.08f - 0.62f * loss * loss);
            /* No star may reach past the cells that look for it. */
            const vf within =
                vf_ramp(1.5f, 1.1f, vf_max(vf_abs(rows), vf_abs(u - whole - (float)i - 0.5f)));
            const vf out = length_of(x, z) / radius_of(size) + 2.5f * (1.0f - within);
            if (!any_of(2.5f - out))
                continue;
            const vm is_nearest = vf_less(out, nearest.out);
            second = vf_min(second, vf_max(out, nearest.out));
            nearest = FFL_LITERAL(star){
                vf_select(is_nearest, x, nearest.x), vf_select(is_nearest, z, nearest.z),
                vf_select(is_nearest, size, nearest.size), vf_min(out, nearest.out),
                vu_select(is_nearest, dice, nearest.dice)};
            add_mound(x, z, size * vf_ramp(2.5f, 1.9f, out), &squares);
            const vf turns = chain_of(dice, trend), east = sine(turns + 0.25f), south = sine(turns);
            const vu more = stir(dice);
            const vf tail = radius_of(size) * (0.95f + 0.25f * die(more, 0)), veer = 0.4f * stray;
            add_mound(x - tail * (east - veer * south), z - tail * (south + veer * east),
                      0.75f * size * vf_ramp(-1.3f, 0.9f, die(more, 1)) * vf_ramp(2.5f, 1.9f, out),
                      &squares);
        }
    }
    const vf height = vf_sqrt(squares.value), rate = 1.0f / (height + 1e-6f);
    /* A star takes its sand from the ridge that it stands on. */
    f->plinth =
        plus(plus(level(), f->plinth, 1.0f - 0.6f * amount * vf_min(height, vf_all(1))),
             FFL_LITERAL(sloped){height, squares.x * rate, squares.z * rate}, STAR_PLINTH * amount);
    const vf armed = amount * vf_ramp(0.03f, 0.55f, second - nearest.out);
    if (any_of(armed))
        add_arms(nearest, armed, trend, &s->bends, f);
}

/* Two sets of lesser crests wind over the plinths, and make knots where they meet. */
static void add_spurs(spot at, const sway *s, forms *f)
{
    const vf size = SPUR_HEIGHT * vf_ramp(0.02f, 0.25f, f->plinth.value);
    for (int spur = 0; spur < FFL_DUNE_SPURS && any_of(size); spur++) {
        const phasor p =
            waves(at, 15 + (uint32_t)spur, 4.1f, 4.1f, 0.11f, spur ? 0.12f : -0.12f, 0.08f);
        const sloped line = plus(p.real, spur ? s->bends.real : s->bends.imaginary, vf_all(0.24f));
        const vf run =
            vf_sqrt(line.x * line.x + line.z * line.z + 0.6f * line.value * line.value + 0.1f);
        set_pair(f, FFL_DUNE_SPUR + 2 * spur, size,
                 size *
                     (0.35f + 0.75f * vf_ramp(-0.6f, 0.8f,
                                              spur ? s->lumps.real.value : -s->lumps.imaginary.value)) *
                     vf_ramp(0, 0.5f, strength_of(p)),
                 (0.86f * FFL_REPOSE - 0.6f * length_of(f->plinth.x, f->plinth.z)) * line.value / run);
    }
}

/* Sand that the great dunes have not gathered crosses the floor in banks, aslant to their rows, and
 * climbs their plinths. */
static void add_banks(spot at, vf amount, const sway *s, forms *f)
{
    const phasor p = waves(at, 18, 2.1f * BANK_SPACING, 1.9f * BANK_SPACING, 0.87f / BANK_SPACING,
                           0.5f / BANK_SPACING, 0.33f / BANK_SPACING);
    const sloped course = plus(phase_of(p), s->stretch.imaginary, vf_all(0.8f));
    set_ridge(f, FFL_DUNE_BANK, bowed(course, s->bends.imaginary, 0.15f), BANK_SPACING,
              BANK_HEIGHT * amount * (1.0f + 0.4f * s->bends.imaginary.value) *
                  vf_ramp(0, 0.6f, strength_of(p)),
              vf_all(0), f->plinth);
}

/* Dunes that the samples cannot follow would show as false stripes, so they fade to their mean depth.
 */
static void shape_at(spot at, vf sand, vf shifting, float spacing, forms *f)
{
    const float shown = ffl_ramp(0.55f, 0.22f, spacing), great_shown = ffl_ramp(5, 2.2f, spacing);
    const vf ample = vf_ramp(0.1f, 0.6f, sand), starry = vf_ramp(0.58f, 0.82f, shifting);
    const vf rowed = ample * vf_ramp(0.2f, 0.42f, shifting), great = great_shown * rowed;
    const vf steady = vf_ramp(0.42f, 0.2f, shifting), wavy = steady * vf_ramp(0.65f, 1, sand);
    vf banked = vf_all(0);
    if (any_of(great)) {
        const sway s = sway_at(at);
        /* Between stars a ridge sinks to a saddle, or breaks. */
        const vf linked = vf_ramp(-0.7f, 0.7f, s.stretch.imaginary.value + 5.4f * (0.9f - shifting));
        const vf linear = great * vf_lerp(vf_all(1), 0.6f * linked, starry);
        if (any_of(linear))
            add_linear_dunes(at, linear, vf_ramp(0.45f, 0.78f, shifting), &s, f);
        if (any_of(great * starry))
            add_stars(great * starry, at.salt, &s, f);
        add_spurs(at, &s, f);
        const vf loose = sand - 0.15f * s.stretch.real.value + 0.1f * s.lumps.real.value +
                         0.25f * s.region.imaginary.value +
                         1.5f * vf_min(f->plinth.value, vf_all(0.1f));
        banked = ffl_ramp(1.3f, 0.6f, spacing) * great * vf_ramp(0.85f, 1.3f, loose) *
                 vf_ramp(0.3f, 0.08f, f->plinth.value);
        if (any_of(banked))
            add_banks(at, banked, &s, f);
    }
    const sloped under = any_of(great_shown * wavy)
                             ? plus(f->plinth, add_great_waves(at, great_shown * wavy, f), vf_all(1))
                             : f->plinth;
    /* Great dunes gather the sand, and leave the ground between them barer. */
    const vf gathered = vf_ramp(0.02f, 0.14f, under.value + 0.1f * banked);
    const phasor district = waves(at, 13, 7.7f, 6.1f, 0.02f, 0.03f, 0.07f);
    const vf local = sand * (1.0f + 0.2f * district.real.value) +
                     0.58f * (gathered - 1.0f) * ample * (1.0f - steady) + 0.15f * gathered;
    const vf size = RIDGE_HEIGHT * (1.0f + 0.3f * district.real.value) * vf_ramp(0.25f, 0.55f, local);
    if (any_of(shown * size))
        add_small_ridges(at, shown * size, local, shifting, district, under, f);
    const vf riding = WAVELET_HEIGHT * ffl_ramp(0.044f, 0.02f, spacing) * size;
    if (any_of(riding))
        add_wavelets(at, riding, district, f);
    f->field[FFL_DUNE_BARCHANS] =
        positive(4.5f * ffl_ramp(1, 0.4f, spacing) * vf_min(sand, 0.55f - sand) * steady *
                 (1.0f + 0.7f * district.imaginary.value));
    f->field[FFL_DUNE_PLINTH] =
        f->plinth.value + MEAN_RIDGE * (1 - shown) * size + SHEET * vf_ramp(0.4f, 0.65f, local) +
        (1 - great_shown) * (MEAN_ROW * rowed + MEAN_RIDGE * WAVE_HEIGHT * wavy);
}

static void shape(const double *x, const double *z, const float *sand, const float *shifting,
                  float spacing, uint32_t salt, size_t count, ffl_dune_fields *out)
{
    out->present = 0;
    for (size_t i = 0; i < count; i += FFL_LANES) {
        forms f;
        f.plinth = level();
        for (int field = 0; field < FFL_DUNE_FIELDS; field++)
            f.field[field] = vf_all(0);
        if (any_of(vf_load(sand + i)))
            shape_at(FFL_LITERAL(spot){x + i, z + i, salt}, vf_clamp(vf_load(sand + i), 0, 1),
                     vf_clamp(vf_load(shifting + i), 0, 1), spacing, &f);
        for (int field = 0; field < FFL_DUNE_FIELDS; field++) {
            vf_store(out->values + (size_t)field * out->stride + i, f.field[field]);
            out->present |= (uint32_t)any_of(vf_abs(f.field[field])) << field;
        }
    }
}

const ffl_dune_form_kernels FFL_KERNELS(ffl_dune_form) = {shape};
