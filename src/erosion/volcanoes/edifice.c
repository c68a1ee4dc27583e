/* The shape of one volcano: its flanks, the gullies and lava flows on them, and its crater or caldera.
 */
#include "erosion/volcanoes/vents.h"

/* As shares of the volcano's radius. */
static const float CRATER = 0.036f, SHIELD_CRATER = 0.085f, CALDERA = 0.25f;
static const float FLOW_THICKNESS = 0.0034f;
static const float CRATER_WALL = 0.75f, CALDERA_WALL = 0.7f; /* slopes */

enum { BEND_X, BEND_Z, LUMPS, GORGES, GULLIES, RILLS, FLOWS, PATTERNS };

/* A cone is hollow in profile, and a shield is domed. */
float ffl_volcano_profile(ffl_volcano_form form, float out, float *fall)
{
    if (form == FFL_VOLCANO_SHIELD) {
        const float spread = 1 / (1 + 2.6f * out * out);
        *fall = 0.1f + 6.4f * out * spread * spread;
        return 1.23f * spread - 0.23f - 0.1f * out;
    }
    const float spread = 1 / (1 + 0.9f * out);
    *fall = (2.8f - 0.9f * out) * spread * spread * spread;
    return (1 - out) * spread * spread;
}

static float flank(const ffl_volcano *v, float out, float *slope)
{
    const float height = v->base + v->height * ffl_volcano_profile(v->form, out, slope);
    *slope *= v->height / v->radius;
    return height;
}

/* 1 along the zero lines of a noise, which make the beds of gullies, and 0 on the ground between. */
static float notch(float noise, float width)
{
    return ffl_maxf(1 - fabsf(noise) / width, 0);
}

/* Its floor is level with the notch by which it drains, and its lake is dug later. */
static void collapse(const ffl_volcano *v, float out, float along, float aside,
                     const float noise[PATTERNS], ffl_edifice *e)
{
    float unused;
    const float rim = flank(v, CALDERA, &unused), floor = ffl_lerp(v->base, rim, 0.56f);
    const float shore = CALDERA * v->radius - (rim - floor) / CALDERA_WALL;
    const float bays = 0.27f * noise[LUMPS] + 0.03f * noise[GORGES] + 0.015f * noise[RILLS];
    const float past = out * v->radius * (1 + bays) - shore;
    const float gorge = floor +
                        (0.75f + 0.2f * noise[GULLIES]) * fabsf(aside + 0.45f * shore * noise[LUMPS]) -
                        0.07f * ffl_maxf(along - shore, 0) + ffl_maxf(-along, 0);
    e->ground = ffl_minf(e->ground, floor + CALDERA_WALL * ffl_maxf(past, 0));
    e->ground =
        ffl_minf(e->ground, ffl_maxf(gorge, past < 0 ? floor : e->ground - 1.5f * (rim - floor)));
    e->basin = 0.3f * (rim - floor) * ffl_ramp(0, -0.4f * shore, past);
    e->wear *= ffl_ramp(0, 0.3f * shore, past);
    /* A new cone rises from the floor, away from the notch. */
    const float x = along + 0.4f * shore, size = shore * (0.8f - 0.6f * v->age);
    const float cone =
        0.5f * (size - sqrtf(x * x + aside * aside) * (1 + 0.4f * noise[LUMPS])) - 0.1f * size;
    e->ground = ffl_maxf(e->ground, cone > 0 ? floor + cone : e->ground);
    e->basin = ffl_minf(e->basin, ffl_maxf(-cone, 0));
    e->crater = 2.2f * ffl_maxf(cone - 0.28f * size, 0);
}

static ffl_edifice edifice_at(const ffl_volcano *v, float x, float z, const float noise[PATTERNS])
{
    const float distance = sqrtf(x * x + z * z), out = distance / v->radius;
    const float along = x * v->east + z * v->south, aside = z * v->east - x * v->south;
    ffl_edifice e = {.wear = 0.25f + 0.75f * v->age};
    const float whole = flank(v, out, &e.slope);
    const float cuts = (0.25f + 1.2f * v->age) * notch(noise[GORGES], 0.2f + 0.3f * v->age) +
                       0.55f * notch(noise[GULLIES], 0.6f) + 0.22f * notch(noise[RILLS], 0.7f);
    const float depth = 0.1f * e.wear * e.slope * ffl_minf(distance, 0.4f * v->radius);
    const float flows = ffl_ramp(0.1f, 0.22f, noise[FLOWS] + noise[LUMPS]) +
                        ffl_ramp(-0.3f, -0.42f, noise[FLOWS] + 0.8f * noise[LUMPS]);
    e.ground = whole + 0.2f * e.slope * ffl_minf(distance, 0.5f * v->radius) * noise[LUMPS] -
               depth * cuts * ffl_ramp(0.95f, 0.35f, out) * ffl_maxf(1 - 2 * noise[LUMPS], 0.15f) +
               FLOW_THICKNESS * v->radius * flows * ffl_ramp(0.2f, 0.65f, out) * (1 - 0.7f * v->age);
    /* The latest flows are the thickest. They part into tongues, and ash buries the top. */
    const float overgrown =
        0.12f + 0.2f * v->age + 0.2f * out + 0.5f * ffl_ramp(0.9f, FFL_LAVA_REACH, out);
    const float tongues = 0.14f * notch(noise[GULLIES], 0.4f) + 0.16f * noise[RILLS];
    const float ash = 0.33f - 0.12f * v->age - out;
    e.lava =
        ffl_clampf(0.5f + 2 * (ffl_maxf(0.9f * noise[FLOWS] - overgrown, 2 * ash) + tongues), 0, 1);
    if (v->form == FFL_VOLCANO_CALDERA) {
        collapse(v, out, along, aside, noise, &e);
        return e;
    }
    const bool is_shield = v->form == FFL_VOLCANO_SHIELD;
    const float size = is_shield ? SHIELD_CRATER : CRATER;
    float unused;
    const float x_off = along - 0.15f * size * v->radius;
    const float within =
        size * v->radius * (1 + 0.1f * noise[GORGES]) - sqrtf(x_off * x_off + aside * aside);
    const float bowl = flank(v, size, &unused) -
                       ffl_minf(CRATER_WALL * within, (is_shield ? 0.14f : 0.5f) * size * v->radius);
    e.crater = ffl_maxf(e.ground - bowl, 0);
    return e;
}

/* Noise that is read by direction from the vent, and hardly by distance, runs in rays. */
ffl_status ffl_shape_volcano(ffl_job *job, const ffl_terrain *t, const ffl_volcano *v, int column,
                             int row, int count, ffl_edifice *out)
{
    static const float RINGS[PATTERNS] = {[GORGES] = 7, [GULLIES] = 17, [RILLS] = 38, [FLOWS] = 11};
    static const float GROWTH[PATTERNS] = {[GORGES] = 8, [GULLIES] = 22, [RILLS] = 55, [FLOWS] = 9};
    const size_t padded = ffl_pad_lanes((size_t)count);
    double *x = FFL_SCRATCH(job, double, padded), *z = FFL_SCRATCH(job, double, padded);
    float *noise = FFL_SCRATCH(job, float, PATTERNS *padded);
    if (!x || !z || !noise)
        return FFL_FAIL_MEMORY(job->error);
    const float cell = cell_size(t->level), down = (float)row * cell - v->z;
    float *east = noise + BEND_X * padded, *south = noise + BEND_Z * padded;
    for (int p = BEND_X; p <= LUMPS; p++) {
        const float rate = (p == LUMPS ? 3.1f : 2.3f) / v->radius;
        for (size_t i = 0; i < padded; i++) {
            x[i] = v->pattern + rate * ((float)(column + (int)i) * cell - v->x);
            z[i] = 50.0f * (float)p + rate * down;
        }
        FFL_TRY(ffl_noise_points(job, &t->land->noises[FFL_NOISE_ROLL], x, NULL, z, (size_t)count,
                                 noise + p * padded));
    }
    for (int i = 0; i < count; i++) {
        const float across = (float)(column + i) * cell - v->x;
        const float sway = 0.075f * ffl_minf(sqrtf(across * across + down * down), 0.8f * v->radius);
        east[i] = across + sway * east[i];
        south[i] = down + sway * south[i];
    }
    for (int p = GORGES; p < PATTERNS; p++) {
        for (int i = 0; i < count; i++) {
            const float rate =
                RINGS[p] / sqrtf(east[i] * east[i] + south[i] * south[i] + 1) + GROWTH[p] / v->radius;
            x[i] = v->pattern + rate * east[i];
            z[i] = 500.0f * (float)p + rate * south[i];
        }
        FFL_TRY(ffl_noise_points(job, &t->land->noises[FFL_NOISE_SWELL], x, NULL, z, (size_t)count,
                                 noise + p * padded));
    }
    for (int i = 0; i < count; i++) {
        float here[PATTERNS];
        for (int p = 0; p < PATTERNS; p++)
            here[p] = noise[p * padded + i];
        out[i] = edifice_at(v, east[i], south[i], here);
    }
    return FFL_OK;
}
