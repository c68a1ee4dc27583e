/* No face stays as even as it slid. Hard beds stand out as cliffs, and joints open. A
 * face that dips with its beds is left as a smooth slab, as is one that ice has run along. */
#include "erosion/ice.h"

static const float POLISH = 0.5f;  /* the share of a spur that is ground off */
static const float CREEP = 0.3f;   /* and that soil has lost, where there was no glacier */
static const float ROUNDED = 0.8f; /* the share of a V that a sheet leaves filled */

static const float KNOBS_M = 55;
static const float CLIFFS_M = 22;  /* half the height of a band of cliffs */
static const float EDGE = 0.0007f; /* how much its noise changes in a metre */
static const float JOINTS_M = 60;
/* Factors on all those, by how much ice there was. */
static const float FROST_BOLD = 1.45f, GLACIER_BOLD = 0.55f, SHEET_BOLD = 1.5f;
static const float SLAB_DIP = 0.07f; /* a slab's slope times that of its beds */

/* These tell finer levels what the ground is. Plain rock has 1. */
static const float CRAG_STEEPNESS = 1.8f;
static const float SMOOTH_STEEPNESS = 0.68f; /* under soil or scree, or polished by ice */
static const float SLAB_STEEPNESS = -0.5f;

/* A step of 2 where a noise passes 0, which dies away to each side. */
static float scarp(float noise, float width)
{
    return ffl_clampf(noise / width, -1, 1) * ffl_maxf(1 - 1.6f * fabsf(noise), 0);
}

/* The product of two planes' falls over two cells. */
static float fall_together(const float *a, const float *b, int w)
{
    return (a[1] - a[-1]) * (b[1] - b[-1]) + (a[w] - a[-w]) * (b[w] - b[-w]);
}

ffl_status ffl_break_faces(ffl_job *job, ffl_terrain *t, ffl_box band, const ffl_mountains *m,
                           const float *mean, const float *above)
{
    const int first = (int)(band.z - t->box.z) * band.w;
    const float *ice = ffl_plane_in(&t->planes, &ffl_ice_plane);
    float *knobs, *strata, *joints;
    FFL_TRY(ffl_rock_over(job, t, band, FFL_ROCK_KNOBS, &knobs));
    FFL_TRY(ffl_rock_over(job, t, band, FFL_ROCK_STRATA, &strata));
    FFL_TRY(ffl_rock_over(job, t, band, FFL_ROCK_JOINTS, &joints));
    const float scale = ffl_ice_scale(t->land), shrunk = 1 / scale, base = t->land->base;
    const float tall = ffl_minf(scale, t->land->relief / 1500); /* low land has low knobs */
    const float edge = EDGE * cell_size(t->level) * shrunk,
                per_dip = 1 / (4 * cell_size(2 * t->level) * SLAB_DIP);
    const float cell = cell_size(t->level);
    const float is_solved = t->level == t->land->solve_level;
    for (int n = 0, i = first; n < (int)box_count(band); n++, i++) {
        if (t->receiver[i] == OUTLET || ice[i] == 0)
            continue;
        const float height = t->height[i], hard = m->hard[i], relic = m->relic[i], fill = m->fill[i],
                    slope = m->slope[i];
        const float sheet = ffl_sheet_share(ice[i]), iced = ffl_glacier_share(ice[i]);
        const float share = ffl_mountain_share(slope, ice[i]);
        const float bare = ffl_ramp(-0.12f, 0.12f, above[i]) * (1 - sheet * relic);

        const float polish = iced * (1 - bare) * ffl_maxf(0.3f + 0.5f * hard, 0.5f * sheet);
        const float crept = (1 - polish) * ffl_maxf(1 - hard, 1 - bare) * (0.3f + 0.7f * relic);
        const float out = height - mean[i], proud = 0.5f * (out + sqrtf(out * out + 100 * tall * tall));
        const float worn = proud * (POLISH * polish + CREEP * crept) - (proud - out) * ROUNDED * sheet;

        const float dip = per_dip * fall_together(m->beds + i, mean + i, band.w);
        /* A slab on the shore would be taken for a beach. */
        const float slab =
            (1 - sheet) * ffl_ramp(40, 160, shrunk * (height - base)) *
            ffl_ramp(0, 1, dip - m->snow[i] + 0.25f * iced * (1 - bare) + 0.2f - 0.6f * hard);
        const float scoured = ffl_maxf(hard, 0.7f * m->snow[i]) *
                              ffl_maxf(0.4f + 0.6f * ffl_ramp(-0.3f, 0.15f, above[i]), sheet) *
                              (0.7f + 0.3f * iced);
        const float crack = ffl_maxf(joints[n] - 0.1f, 0),
                    bedded = (0.35f + 0.65f * hard * hard) * (1 - 0.3f * sheet);
        const float tilt = sqrtf(fall_together(mean + i, mean + i, band.w)) / (2 * cell_size(t->level));
        const float wall = ffl_ramp(0.4f, 0.7f, tilt) * (1 - 0.8f * sheet);
        const float scree = iced * ffl_ramp(0.3f, 0.5f, tilt) * ffl_ramp(0, -25, out * shrunk);
        const float rough = KNOBS_M * (0.5f + 0.5f * scoured) * knobs[n] +
                            CLIFFS_M * bedded * scarp(strata[n] + 0.15f * knobs[n], edge) -
                            JOINTS_M * (1 + 1.5f * sheet) * scoured * crack * crack;
        /* Streams have kept their beds clear. */
        const float clear =
            ffl_ramp(-50, -5, (out + 2 * fill) * shrunk) * ffl_ramp(0.5f * cell, 2 * cell, m->axis[i]);
        const float bold =
            tall * (1 - (0.3f + 0.35f * iced) * wall) * (1 - (0.2f + 0.35f * iced) * slab) *
            ffl_lerp(ffl_lerp(FROST_BOLD, GLACIER_BOLD, iced), SHEET_BOLD, sheet) *
            ffl_minf(0.3f + 1.2f * slope + 0.5f * sheet, 1) * ffl_maxf(clear, 0.3f * sheet);
        /* Ice has left knolls of rock along the foot of each wall. */
        const float knolls =
            2.2f * ffl_minf(fill, 25 * scale) * clear * ffl_maxf(knobs[n] + strata[n] * 0.5f - 0.1f, 0);
        const float rock = height - 0.3f * fill + share * (bold * rough + knolls - worn);
        t->height[i] = ffl_minf(rock + ffl_clampf(m->floor[i] - rock, 0, fill), t->land->high);

        const float crags = ffl_ramp(0.35f, 1.35f,
                                     0.8f * hard + ffl_clampf(0.008f * shrunk * out, -0.1f, 0.5f) +
                                         0.3f * knobs[n] + 0.9f * (m->snow[i] - 0.3f * iced)) *
                            ffl_ramp(0.1f, 0.3f, slope);
        const float smooth = ffl_ramp(0.1f, 0.5f,
                                      polish + (0.6f + 0.4f * (1 - iced)) * crept * (1 - 0.7f * hard) -
                                          0.3f * knobs[n] + scree + 0.3f * m->slumped[i]);
        const float own = ffl_lerp(
            ffl_lerp(
                ffl_lerp(1, SMOOTH_STEEPNESS, smooth), CRAG_STEEPNESS,
                ffl_maxf(crags, sheet * ffl_ramp(-0.3f, 0.4f, knobs[n] + 0.01f * shrunk * out) * 0.8f) *
                    (1 - 0.7f * scree) * (0.5f + 0.5f * iced)),
            SLAB_STEEPNESS, slab * slab);
        t->steepness[i] = ffl_lerp(t->steepness[i], own, share * is_solved);
    }
    return FFL_OK;
}
