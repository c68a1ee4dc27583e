#include "erosion/continents/plates.h"

#include "base/hash.h"

enum { AROUND = 2, NEAR = (2 * AROUND + 1) * (2 * AROUND + 1) };

/* Belts are laid out in km for plates of this size or more, and narrower on smaller ones. */
static const double FULL_SIZE_M = 2000e3;
static const float WIDEST_KM = 900;   /* no belt reaches further from its edge */
static const float JUNCTION_KM = 170; /* a belt fades over twice this where its edge ends */
static const float SHORE_KM = 130;    /* over which one plate's buoyancy gives way to the next's */
static const float CONTINENT = 0.2f;  /* the mean buoyancy of a continent, and less that of an ocean */

static float unit(uint64_t dice, uint64_t which)
{
    return ffl_hash_unit(ffl_hash(dice, which));
}

ffl_plate ffl_plate_in(const ffl_plates *plates, int64_t column, int64_t row)
{
    const uint64_t dice = ffl_hash_cell(plates->seed, column, row);
    const bool is_home = column == 0 && row == 0; /* so that the origin has a continent to lie on */
    const bool floats = is_home || unit(dice, 5) < 0.5f + plates->rise / (2 * CONTINENT);
    return (ffl_plate){((double)column + 0.8 * (unit(dice, 1) - 0.5)) * plates->size,
                       ((double)row + 0.8 * (unit(dice, 2) - 0.5)) * plates->size,
                       2 * unit(dice, 3) - 1,
                       2 * unit(dice, 4) - 1,
                       (floats ? CONTINENT : -CONTINENT) * (0.7f + 0.6f * unit(dice, 6)),
                       dice};
}

/* 1 in the middle of the span, and 0 from its ends out. */
static float hump(float from, float to, float at)
{
    const float off = (2 * at - from - to) / (to - from), left = ffl_maxf(1 - off * off, 0);
    return left * left;
}

/* 1 over the span, but for this much at either end. */
static float table(float from, float to, float edge, float at)
{
    return ffl_ramp(from, from + edge, at) * ffl_ramp(to, to - edge, at);
}

static void lift(float *value, float to)
{
    *value += to * (1 - *value);
}

/* In all of these, `in` is km into the plate that rides over the other, and `power` is from 0 to 1. */
static void collide(ffl_belts *b, float in, float power, float breadth)
{
    /* A narrow belt is one arc, as the Alps are. Only a broad one has a plateau behind it. */
    const float broad = ffl_ramp(0.45f, 1, breadth), back = 200 + 420 * broad;
    lift(&b->foreland, power * table(-460, -20, 130, in));
    lift(&b->folds, power * table(-110, 10, 40, in));
    lift(&b->range, power * (hump(-50, 170 + 90 * breadth, in) + 0.15f * hump(-140, 40, in) +
                             0.6f * broad * hump(back - 70, back + 130, in)));
    lift(&b->plateau, power * (0.14f + 0.86f * broad) * table(20, back + 90, 130, in));
    lift(&b->blocks, power * broad * table(200, back, 90, in));
    lift(&b->faults, 0.7f * power * table(0, back + 200, 120, in));
    b->buoyancy += 0.2f * power * hump(-500, 850, in);
}

static void subduct(ffl_belts *b, float in, float power, float breadth)
{
    const float back = 300 + 360 * breadth;
    lift(&b->trench, power * hump(-190, -30, in));
    lift(&b->range, power * (0.42f * hump(-30, 100, in) + 0.85f * hump(90, 310, in) +
                             0.7f * breadth * hump(back - 90, back + 110, in)));
    lift(&b->volcanoes, power * table(110, 250, 40, in));
    lift(&b->plateau, 0.7f * power * breadth * breadth * table(150, back + 70, 110, in));
    lift(&b->blocks, power * table(250, back, 60, in));
    lift(&b->folds, power * table(back + 30, back + 190, 50, in));
    lift(&b->foreland, power * table(back + 120, WIDEST_KM, 60, in));
    lift(&b->faults, 0.6f * power * table(-40, 300, 80, in));
    b->buoyancy += power * (0.22f * table(-30, 800, 110, in) - 0.3f * table(-600, 10, 110, in));
}

static void raise_arc(ffl_belts *b, float in, float power)
{
    lift(&b->trench, power * hump(-150, 10, in));
    lift(&b->range, 0.5f * power * hump(20, 280, in));
    lift(&b->volcanoes, power * table(70, 240, 40, in));
    b->buoyancy += 0.44f * power * hump(-60, 360, in);
}

static void stretch(ffl_belts *b, float in, float power)
{
    const float out = fabsf(in);
    lift(&b->rift, power * ffl_ramp(50, 22, out));
    lift(&b->plateau, 0.3f * power * ffl_ramp(520, 60, out));
    lift(&b->range, 0.3f * power * hump(15, 130, out));
    lift(&b->faults, power * ffl_ramp(220, 60, out));
    lift(&b->volcanoes, 0.5f * power * hump(0, 190, out));
}

static void wear_down(ffl_belts *b, float in, float power)
{
    lift(&b->range, 0.3f * power * hump(-130, 130, in));
    lift(&b->folds, power * table(30, 230, 50, in));
    lift(&b->plateau, 0.13f * power * table(170, 620, 70, in) * ffl_ramp(700, 200, in));
    lift(&b->faults, 0.7f * power * table(-300, 60, 100, in));
}

/* `a` is the more buoyant. */
static void meet(const ffl_plates *plates, const ffl_plate *a, const ffl_plate *b, float in,
                 float along, float closing, float weight, float swell, ffl_belts *belts)
{
    if (fabsf(in) >= WIDEST_KM || weight == 0)
        return;
    const uint64_t dice = a->dice ^ b->dice;
    const float breadth = ffl_clampf(unit(dice, 1) + 0.9f * swell, 0.05f, 1);
    const float vigour = weight * ffl_clampf(0.86f + 0.7f * swell, 0.3f, 1);
    const float pushes = vigour * ffl_ramp(-0.25f, 0.35f, closing);
    const float pulls = vigour * ffl_ramp(-0.3f, -0.8f, closing);
    if (plates->is_old) {
        wear_down(belts, in, pushes);
    } else if (b->buoyancy > 0) {
        collide(belts, in, pushes, breadth);
        stretch(belts, in, pulls);
    } else {
        if (a->buoyancy > 0)
            subduct(belts, in, pushes, breadth);
        else
            raise_arc(belts, in, pushes);
        belts->buoyancy -= 0.16f * pulls * ffl_ramp(700, 0, fabsf(in));
    }
    const float lead = (0.05f * weight + pushes + (plates->is_old ? 0 : pulls)) *
                       (plates->is_old ? 0.6f : 1) * hump(-0.7f * WIDEST_KM, WIDEST_KM, in) *
                       (plates->is_old ? hump(-450, 600, in) : 1);
    belts->second = ffl_maxf(belts->second, ffl_minf(lead, belts->lead));
    if (lead > belts->lead) {
        const float metres = (float)(1000 * ffl_mind(plates->size / FULL_SIZE_M, 1));
        belts->lead = lead;
        belts->across = in * metres;
        belts->along = along * metres + 4e6f * unit(dice, 2);
    }
}

static void raise_at(const ffl_plates *plates, const ffl_plate *near, double x, double z, float swell,
                     ffl_belts *belts)
{
    const double rate = 1e-3 / ffl_mind(plates->size / FULL_SIZE_M, 1);
    float east[NEAR], south[NEAR], apart[NEAR], least = INFINITY;
    for (int n = 0; n < NEAR; n++) {
        east[n] = (float)((near[n].x - x) * rate);
        south[n] = (float)((near[n].z - z) * rate);
        apart[n] = sqrtf(east[n] * east[n] + south[n] * south[n]);
        least = ffl_minf(least, apart[n]);
    }
    int order[NEAR], count = 0;
    float buoyancy = 0, total = 0;
    for (int n = 0; n < NEAR; n++) {
        if (apart[n] > least + 2 * WIDEST_KM)
            continue;
        int place = count++;
        for (; place && apart[order[place - 1]] > apart[n]; place--)
            order[place] = order[place - 1];
        order[place] = n;
        const float share = ffl_ramp(4 * SHORE_KM, 0, apart[n] - least);
        buoyancy += share * near[n].buoyancy;
        total += share;
    }
    belts->buoyancy += plates->is_old ? 0 : buoyancy / total;
    for (int i = 0; i < ffl_mini(count, 3); i++)
        for (int j = i + 1; j < count; j++) {
            const bool is_first = near[order[i]].buoyancy > near[order[j]].buoyancy;
            const int a = order[is_first ? i : j], b = order[is_first ? j : i];
            /* The edge between two plates ends where a third is as near as they are. */
            const int third = i ? 0 : j > 1 ? 1 : 2;
            const float other = third < count ? apart[order[third]] : INFINITY;
            const float clear = other - 0.5f * (apart[a] + apart[b]);
            if (clear < -JUNCTION_KM)
                break;
            const float weight = ffl_ramp(-JUNCTION_KM, JUNCTION_KM, ffl_minf(clear, JUNCTION_KM));
            float to_east = east[a] - east[b], to_south = south[a] - south[b];
            const float length = sqrtf(to_east * to_east + to_south * to_south);
            to_east /= length;
            to_south /= length;
            const float from_east = -0.5f * (east[a] + east[b]),
                        from_south = -0.5f * (south[a] + south[b]);
            meet(plates, &near[a], &near[b], from_east * to_east + from_south * to_south,
                 from_south * to_east - from_east * to_south,
                 (near[b].east - near[a].east) * to_east + (near[b].south - near[a].south) * to_south,
                 weight * ffl_ramp(2 * WIDEST_KM, 1.6f * WIDEST_KM, apart[order[j]] - least), swell,
                 belts);
        }
}

void ffl_raise_belts(const ffl_plates *plates, const double *x, const double *z, const float *swell,
                     size_t count, ffl_belts *belts)
{
    ffl_plate near[NEAR];
    int64_t known[2] = {0, 0};
    for (size_t i = 0; i < count; i++) {
        const int64_t column = ffl_floor(x[i] / plates->size + 0.5),
                      row = ffl_floor(z[i] / plates->size + 0.5);
        if (i == 0 || column != known[0] || row != known[1])
            for (int n = 0; n < NEAR; n++)
                near[n] = ffl_plate_in(plates, column + n % (2 * AROUND + 1) - AROUND,
                                       row + n / (2 * AROUND + 1) - AROUND);
        known[0] = column;
        known[1] = row;
        raise_at(plates, near, x[i], z[i], swell[i], &belts[i]);
    }
}
