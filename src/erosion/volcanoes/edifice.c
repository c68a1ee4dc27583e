/* A volcano's flanks, with its history laid on them, and its crater or caldera. */
#include "erosion/volcanoes/edifice.h"

#include "erosion/bearing.h"

/* As shares of the volcano's radius. */
static const float SWALES = 0.0003f;             /* the height of those that even a smooth apron has */
static const float WEAR = 1.3f, ASH_WEAR = 0.1f; /* of the oldest: see ffl_building */
static const float RIBBED = 0.75f, RIB_HEIGHT = 0.028f;
static const float STRAIGHT = 0.14f; /* within this, a cone lies at the angle of repose */
static const float CRATER_WALL = 0.75f, CALDERA_WALL = 0.6f; /* slopes */

enum { LUMPS, LOBES, HUMMOCKS, KNOBS, RIBS, PATTERNS };
/* How far each noise is read in a radius. The last two have one octave, about 7 wide. */
static const float PATTERN_RATES[RIBS] = {
    [LUMPS] = 1.5f, [LOBES] = 4.2f, [HUMMOCKS] = 75, [KNOBS] = 170};

/* A cone is hollow in profile, and a shield is domed. */
float ffl_volcano_profile(ffl_volcano_form form, float out, float *fall)
{
    if (form == FFL_VOLCANO_SHIELD) {
        const float spread = 1 / (1 + 2.6f * out * out);
        *fall = 0.1f + 6.4f * out * spread * spread;
        return 1.23f * spread - 0.23f - 0.1f * out;
    }
    if (form == FFL_VOLCANO_RUIN) { /* its top is gone */
        const float blunt = sqrtf(out * out + 0.02f), spread = 1 / (1 + 0.6f * blunt);
        *fall = 1.15f * (2.2f - 0.6f * blunt) * spread * spread * spread;
        return 1.15f * (1 - blunt) * spread * spread;
    }
    if (out < STRAIGHT) {
        const float brink = ffl_volcano_profile(form, STRAIGHT, fall);
        return brink + *fall * (STRAIGHT - out);
    }
    const float spread = 1 / (1 + 1.05f * out);
    *fall = 1.1f * (3.1f - 1.05f * out) * spread * spread * spread;
    return 1.1f * (1 - out) * spread * spread;
}

static float flank(const ffl_volcano *v, float out, float *slope)
{
    const float height = v->base + v->height * ffl_volcano_profile(v->form, out, slope);
    *slope *= v->height / v->radius;
    return height;
}

/* Its floor is level with the notch by which it drains, and its lake is dug later. */
static void collapse(const ffl_volcano *v, float out, float along, float aside,
                     const float noise[PATTERNS], ffl_edifice *e)
{
    float unused;
    const float rim = flank(v, v->crater / v->radius, &unused), floor = ffl_lerp(v->base, rim, 0.56f);
    const float shore = v->crater - (rim - floor) / CALDERA_WALL;
    const float bays = 0.5f * noise[LUMPS] + 0.4f * noise[LOBES] + 0.06f * noise[HUMMOCKS];
    const float past = out * v->radius * (1 + bays) - shore;
    const float gorge = floor +
                        (0.6f + 0.15f * noise[HUMMOCKS]) *
                            fabsf(aside + 0.45f * shore * (noise[LUMPS] + 0.7f * noise[LOBES])) -
                        0.07f * ffl_maxf(along - shore, 0) + ffl_maxf(-along, 0);
    e->ground = ffl_minf(e->ground, floor + CALDERA_WALL * ffl_maxf(past, 0));
    e->ground =
        ffl_minf(e->ground, ffl_maxf(gorge, past < 0 ? floor : e->ground - 1.5f * (rim - floor)));
    e->basin = 0.3f * (rim - floor) * ffl_ramp(0, -0.4f * shore, past);
    e->wear *= ffl_ramp(0, 0.3f * shore, past);
    /* A new cone rises from the floor, away from the notch. */
    const float x = along + 0.4f * shore, size = shore * (1 - 0.9f * v->age);
    const float cone = 0.5f * (size - sqrtf(x * x + aside * aside) *
                                          (1 + 0.5f * noise[LOBES] + 0.15f * noise[HUMMOCKS])) -
                       0.1f * size;
    e->ground = ffl_maxf(e->ground, cone > 0 ? floor + cone : e->ground);
    e->basin = ffl_minf(e->basin, ffl_maxf(-cone, 0));
    e->crater = 2.2f * ffl_maxf(cone - 0.28f * size, 0);
}

/* How much is missing within the scar. It is open toward the breach, and has a cliff behind. */
static float somma_at(const ffl_volcano *v, float along, float aside, float out,
                      const float noise[PATTERNS])
{
    const float x = along - 0.2f * v->somma, behind = ffl_minf(x, 0.3f * x);
    const float within = v->somma * (1 + 0.35f * noise[LOBES] + 0.06f * noise[HUMMOCKS]) -
                         sqrtf(behind * behind + aside * aside);
    const float deepest = 0.75f * v->somma * v->height / v->radius *
                          ffl_ramp(2.2f * v->somma, -0.5f * v->somma, x) *
                          ffl_ramp(-0.5f * v->somma, 0.7f * v->somma, out * v->radius);
    return ffl_clampf(1.1f * within, 0, deepest);
}

/* `along` is toward the breach. */
static ffl_edifice edifice_at(const ffl_volcano *v, float along, float aside, ffl_marked mark,
                              const float noise[PATTERNS], float cell)
{
    /* A vent that wandered along its rift has left a ridge. */
    const float past = aside - aside * v->ridge / sqrtf(aside * aside + v->ridge * v->ridge + 1);
    const float distance = sqrtf(along * along + past * past), out = distance / v->radius;
    ffl_edifice e = {
        .out = sqrtf(along * along + aside * aside) / v->radius,
    };
    const float weak = ffl_clampf(v->age + 0.4f * noise[LUMPS], 0, 1.1f);
    e.wear = WEAR * (0.03f + 0.97f * weak * weak * weak * weak);
    const float whole = flank(v, out, &e.slope);
    e.flows = ffl_maxf(mark.rise, 0);
    e.ground = whole + mark.rise +
               e.slope * ffl_minf(distance, 0.3f * v->radius) * ffl_ramp(1.2f, 0.3f, out) *
                   (0.3f + 0.4f * v->age * v->age) * noise[LUMPS];
    e.ground += SWALES * v->radius * (noise[HUMMOCKS] + 0.5f * noise[KNOBS]) * (1 + 4 * e.slope);
    e.ground += RIB_HEIGHT * v->radius * noise[RIBS] * ffl_minf(2 * e.slope, 1) *
                ffl_ramp(0, 0.15f, out) * ffl_ramp(RIBBED, 0.25f, e.out) *
                ffl_ramp(-0.6f, 0.5f, noise[LUMPS] + v->age);
    /* Plugs and dykes stand out where the top has gone. */
    if (v->form == FFL_VOLCANO_RUIN)
        e.ground += v->height * ffl_ramp(0.5f, 0, out) *
                    (0.2f * noise[LOBES] + 0.04f * (0.4f - fabsf(noise[HUMMOCKS])));
    if (v->somma > 0)
        e.ground -= somma_at(v, along, aside, out, noise);
    /* Streams soon cut into loose ash, where no flow has armoured it. */
    e.wear += ASH_WEAR * ffl_ramp(0.002f * v->radius, 0, e.flows) * ffl_ramp(0.15f, 0.45f, out) *
              ffl_ramp(-0.4f, 0.4f, noise[LUMPS] + 0.5f * noise[LOBES]);
    if (mark.fresh > 0)
        e.wear = 0.01f;
    const float steep = ffl_ramp(0.08f, 0.4f, e.slope),
                cut = ffl_ramp(0, -0.01f * v->radius, mark.rise);
    const float unweathered =
        0.45f * ffl_ramp(0.6f, -0.1f, weak) * (1 - 0.3f * steep) +
        0.38f * ffl_ramp(0.9f, 0.3f, weak) * ffl_ramp(0, 0.003f * v->radius, e.flows);
    e.porous = mark.fresh > 0 ? 1 : 0.04f + unweathered * (1 - 0.7f * cut);
    /* Ash buries the top, and reaches furthest down the hollows. */
    const float ash = (0.34f - 0.5f * v->age * v->age - out + 0.1f * noise[LOBES] -
                       0.22f * noise[RIBS] * ffl_ramp(0, 0.15f, out)) *
                          v->radius -
                      3 * mark.rise;
    e.lava = ffl_clampf(0.5f + ffl_maxf(mark.fresh, 0.3f * ash) / ffl_minf(4 * cell, 400), 0, 1);
    if (v->form == FFL_VOLCANO_CALDERA) {
        collapse(v, out, along, aside, noise, &e);
        return e;
    }
    /* The crater lies to one side of the top, so its rim is tilted. */
    const float off = along - 0.3f * v->crater, from_vent = sqrtf(off * off + aside * aside);
    if (from_vent < 3 * v->crater) {
        float unused;
        const float within =
            v->crater * (1 + 0.2f * noise[HUMMOCKS] + 0.12f * noise[KNOBS]) - from_vent;
        const float rim = flank(v, v->crater / v->radius, &unused) -
                          (v->somma > 0 ? somma_at(v, v->crater, 0, v->crater / v->radius, noise) : 0) -
                          (v->form == FFL_VOLCANO_SHIELD ? 0 : 0.2f * off);
        const float bowl = rim - ffl_minf(CRATER_WALL * within,
                                          (v->form == FFL_VOLCANO_SHIELD ? 0.14f : 0.5f) * v->crater);
        e.crater = ffl_maxf(e.ground - bowl, 0) * ffl_ramp(3 * v->crater, 2 * v->crater, from_vent);
    }
    return e;
}

/* Countless thin flows and slides have streaked the upper flanks: a noise, drawn out from the vent. */
static ffl_status find_ribs(ffl_job *job, const ffl_terrain *t, const ffl_volcano *v, ffl_box box,
                            const float *lobes, float *ribs)
{
    const size_t room = ffl_pad_lanes(box_count(box));
    double *x = FFL_SCRATCH(job, double, room), *z = FFL_SCRATCH(job, double, room);
    float *values = FFL_SCRATCH(job, float, room);
    int *samples = FFL_SCRATCH(job, int, room);
    if (!x || !z || !values || !samples)
        return FFL_FAIL_MEMORY(job->error);
    const float cell = cell_size(t->level), rate = 1 / v->radius;
    size_t count = 0;
    for (int j = 0, at = 0; j < box.h; j++)
        for (int i = 0; i < box.w; i++, at++) {
            const float east = ((float)(box.x + i) * cell - v->x) * rate,
                        south = ((float)(box.z + j) * cell - v->z) * rate;
            ribs[at] = 0;
            if (east * east + south * south >= RIBBED * RIBBED)
                continue;
            const float drawn = 1.5f + 1.2f / (sqrtf(east * east + south * south) + 0.06f);
            x[count] = east * drawn + 0.1f * lobes[at] + v->breach;
            z[count] = south * drawn;
            samples[count++] = at;
        }
    for (size_t n = count; n < ffl_pad_lanes(count); n++)
        x[n] = z[n] = 0;
    if (count)
        FFL_TRY(ffl_noise_points(job, &t->land->noises[FFL_NOISE_ROLL], x, NULL, z, count, values));
    for (size_t n = 0; n < count; n++)
        ribs[samples[n]] = ffl_minf(fabsf(values[n] + 0.1f), 0.45f) - 0.3f;
    return FFL_OK;
}

ffl_status ffl_shape_volcano(ffl_job *job, const ffl_terrain *t, const ffl_volcano *v,
                             const ffl_history *history, ffl_box box, ffl_edifice **out)
{
    const size_t count = box_count(box);
    float *noise = FFL_SCRATCH(job, float, PATTERNS *count);
    ffl_marked *marks = FFL_SCRATCH(job, ffl_marked, count);
    *out = FFL_SCRATCH(job, ffl_edifice, count);
    if (!noise || !marks || !*out)
        return FFL_FAIL_MEMORY(job->error);
    const float cell = cell_size(t->level);
    for (int p = 0; p < RIBS; p++) {
        const double step =
            cell * PATTERN_RATES[p] /
            (p < HUMMOCKS ? v->radius : 0.5f * (v->radius + ffl_largest_volcano(t->land)));
        const ffl_window window = {t->box.x + box.x, t->box.z + box.z, box.w, box.h, step, step};
        FFL_TRY(ffl_noise_grid(job, &t->land->noises[p >= HUMMOCKS ? FFL_NOISE_SWELL : FFL_NOISE_ROLL],
                               &window, noise + p * count, (size_t)box.w));
    }
    FFL_TRY(find_ribs(job, t, v, box, noise + LOBES * count, noise + RIBS * count));
    const ffl_flank side = {box,
                            cell,
                            -v->x,
                            -v->z,
                            noise + LOBES * count,
                            noise + HUMMOCKS * count,
                            noise + KNOBS * count,
                            noise + LUMPS * count};
    FFL_TRY(ffl_lay_strokes(job, history, &side, marks));
    const float east = (float)ffl_east_of(v->breach), south = (float)-ffl_north_of(v->breach);
    for (int j = 0, at = 0; j < box.h; j++)
        for (int i = 0; i < box.w; i++, at++) {
            const float x = (float)(box.x + i) * cell - v->x, z = (float)(box.z + j) * cell - v->z;
            const float here[PATTERNS] = {noise[at], noise[count + at], noise[2 * count + at],
                                          noise[3 * count + at], noise[4 * count + at]};
            (*out)[at] =
                edifice_at(v, x * east + z * south, z * east - x * south, marks[at], here, cell);
        }
    return FFL_OK;
}
