/* What courses do to the ground. Each rule gives a height that never falls as the incoming one rises.
 */
#include "world/waterworks/course.h"

#include "base/memory.h"
#include "erosion/channels.h"
#include "world/nodes/noise.h"

/* A channel is at least wide enough to hold a sample of up to 16 m, so that it drains at that spacing.
 */
static const double WIDEST_CELL_M = 16;
static const float BANK_HEIGHT_M = 0.3f, PLAIN_SLOPE = 0.02f, SILT_EDGE_SLOPE = 0.06f;
/* Spurs and bays move the foot of a valley's wall by up to this share of its height. */
static const float SPUR_SHARE = 0.55f;
/* A dry valley has no channel to follow, so its floor winds between them. */
static const float WINDING_M = 22;

enum { SMOOTHING_ROUNDS = 6 };

static double bank_reach(double width)
{
    return 6 + 0.6 * width;
}

static double flat_radius(double width, double spacing)
{
    return ffl_maxd(0.5 * width, HOLDS_A_SAMPLE * ffl_mind(spacing, WIDEST_CELL_M));
}

double ffl_channel_reach(double width)
{
    return flat_radius(width, WIDEST_CELL_M) + bank_reach(width);
}

/* Half the width of a valley's floor. */
static float plain_of(const ffl_run *run, const ffl_station *s, double spacing)
{
    const float flat = (float)flat_radius(s->width, spacing);
    const float wide = !ffl_holds_water(run) ? 0 : (0.2f + 0.05f * s->width) / (s->wall - 0.11f);
    return ffl_minf(flat + wide, 0.5f * s->valley);
}

ffl_status ffl_add_course(ffl_job *job, ffl_runs *to, ffl_course_kind kind, const ffl_station *stations,
                          size_t count)
{
    for (size_t first = 0; first + 1 < count; first += FFL_RUN_STATIONS - 1) {
        ffl_run *runs = ffl_grow(job->context, to->runs, &to->capacity, to->count + 1, sizeof *runs);
        if (!runs)
            return FFL_FAIL_MEMORY(job->error);
        to->runs = runs;
        const ffl_station *s = stations + first;
        const ffl_area start = {s->x, s->z, s->x, s->z};
        ffl_run *run = &runs[to->count++];
        *run = (ffl_run){kind,       (int)ffl_minl((int64_t)(count - first), FFL_RUN_STATIONS),
                         first == 0, first + FFL_RUN_STATIONS >= count,
                         start,      .valley = start};
        for (int i = 0; i < run->count; i++, s++) {
            const ffl_area at = {s->x, s->z, s->x, s->z};
            run->stations[i] = *s;
            run->channel =
                ffl_area_joined(run->channel, ffl_area_grown(at, ffl_channel_reach(s->width)));
            run->valley = ffl_area_joined(
                run->valley,
                ffl_area_grown(
                    at, ffl_maxd(s->valley, kind == FFL_ORDERED_RIVER ? ffl_corridor(s->width) : 0)));
        }
    }
    return FFL_OK;
}

void ffl_smooth_course(ffl_station *stations, size_t count)
{
    for (int round = 0; round < SMOOTHING_ROUNDS; round++)
        for (ffl_station *s = stations + 1 + round % 2; s + 1 < stations + count; s += 2) {
            s->x += 0.35 * (s[-1].x + s[1].x - 2 * s->x);
            s->z += 0.35 * (s[-1].z + s[1].z - 2 * s->z);
        }
}

static float share_along(const ffl_swath *s)
{
    return s->segment->length > 0 ? (float)ffl_clampd(s->along / s->segment->length, 0, 1) : 0;
}

/* Ground over the valley's wall is pressed down toward it, less and less further out. So the valley
 * keeps the spurs and gullies that the ground had, and they now lead to its floor. */
static void cut_valley(const ffl_run *run, const ffl_station *a, const ffl_station *b,
                       const ffl_domain *domain, const float *spurs, const float *before,
                       float *heights)
{
    const ffl_segment segment = ffl_segment_between(a->x, a->z, b->x, b->z);
    const double most = ffl_maxf(a->valley, b->valley);
    const double spacing = ffl_maxd(domain->window.spacing_x, domain->window.spacing_z);
    const float plains[] = {plain_of(run, a, spacing), plain_of(run, b, spacing)};
    for (ffl_swath s = ffl_swath_of(domain, &segment, most, most); ffl_swath_next(&s);) {
        if (heights[s.index] <= b->level)
            continue;
        const float t = share_along(&s), spur = spurs[s.index];
        const float past = (float)(s.along - t * segment.length);
        const float reach = ffl_lerp(a->valley, b->valley, t),
                    plain = ffl_lerp(plains[0], plains[1], t);
        const float across =
            fabsf((float)s.across + (run->kind == FFL_SIDE_VALLEY
                                         ? ffl_minf(WINDING_M, 0.3f * reach) * spur *
                                               ffl_maxf(1 - fabsf((float)s.across) / reach, 0)
                                         : 0));
        const float squared = across * across + past * past;
        if (squared >= reach * reach)
            continue;
        float aside = ffl_maxf(across - plain, 0);
        aside *= (1 + SPUR_SHARE * spur) * aside / (aside + 0.3f * plain + 0.5f);
        const float bank = run->kind == FFL_SPILLWAY ? 0 : BANK_HEIGHT_M + PLAIN_SLOPE * across;
        const float wall = ffl_lerp(a->level, b->level, t) + bank +
                           ffl_lerp(a->wall, b->wall, t) * sqrtf(aside * aside + past * past);
        float out = ffl_maxf(sqrtf(squared) - plain, 0) / (reach - plain);
        out += spur * out * (1 - out);
        const float kept = out * (2 - out);
        if (before[s.index] > wall)
            heights[s.index] = ffl_minf(heights[s.index], ffl_lerp(wall, before[s.index], kept));
    }
}

ffl_status ffl_cut_course_valleys(ffl_job *job, const ffl_runs *runs, uint64_t seed,
                                  const ffl_domain *domain, const float *before, float *heights)
{
    const ffl_noise_settings settings = {
        .seed = seed, .octaves = 6, .scale = 150, .lacunarity = 2, .persistence = 0.52, .factor = 2.7};
    ffl_noise noise;
    float *spurs = FFL_SCRATCH(job, float, ffl_domain_count(domain));
    if (!spurs)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_noise_init(&noise, &settings, job->error));
    FFL_TRY(ffl_noise_over(job, &noise, domain, spurs));
    for (size_t i = 0; i < ffl_domain_count(domain); i++)
        spurs[i] /= sqrtf(1 + spurs[i] * spurs[i]);
    for (const ffl_run *run = runs->runs; run < runs->runs + runs->count; run++) {
        /* The wider a valley, the fewer of its stations it needs. */
        const ffl_station *s = run->stations, *last = s + run->count - 1;
        const double length = ffl_segment_between(s->x, s->z, last->x, last->z).length;
        const int stride = s->valley > 3 * length ? 8 : s->valley > length ? 4 : 2;
        for (int i = 0; run->kind < FFL_SILT && i + 1 < run->count; i += stride)
            cut_valley(run, s + i, s + ffl_mini(i + stride, run->count - 1), domain, spurs, before,
                       heights);
    }
    return FFL_OK;
}

/* Grows without bound as `past` nears `reach`, so that a slope meets any ground there. */
static float steepening(float past, float reach)
{
    const float u = past / reach;
    return past * u * u / (1 - u);
}

void ffl_fill_courses(const ffl_runs *runs, ffl_course_kind kind, const ffl_domain *domain,
                      float *heights)
{
    for (const ffl_run *run = runs->runs; run < runs->runs + runs->count; run++)
        for (int i = 0; run->kind == kind && i + 1 < run->count; i++) {
            const ffl_station *a = &run->stations[i], *b = a + 1;
            const ffl_segment segment = ffl_segment_between(a->x, a->z, b->x, b->z);
            const float flat = kind == FFL_SILT ? 0.4f * a->width : 0.7f * a->width + 1,
                        reach = kind == FFL_SILT ? ffl_minf(1.5f * a->width, 14) : 4;
            const float edge = kind == FFL_SILT ? SILT_EDGE_SLOPE : 0;
            const float slope = (a->level - b->level) / (float)(segment.length + 0.01);
            for (ffl_swath s = ffl_swath_of(domain, &segment, flat + reach, flat + reach);
                 ffl_swath_next(&s);) {
                const float past = ffl_maxf((float)ffl_swath_distance(&s) - flat, 0);
                const float level = a->level - slope * (float)ffl_maxd(s.along, 0);
                if (past < reach)
                    heights[s.index] =
                        ffl_maxf(heights[s.index], level - edge * past - steepening(past, reach));
            }
        }
}

void ffl_empty_old_beds(const ffl_runs *runs, const ffl_domain *domain, float *values)
{
    const double spacing = ffl_maxd(domain->window.spacing_x, domain->window.spacing_z);
    for (const ffl_run *run = runs->runs; run < runs->runs + runs->count; run++)
        for (int i = 0; run->kind >= FFL_DRY_BED && i + 1 < run->count; i++) {
            const ffl_station *a = &run->stations[i], *b = a + 1;
            const ffl_segment segment = ffl_segment_between(a->x, a->z, b->x, b->z);
            const double reach = flat_radius(a->width, spacing) + 0.2 * a->width + 3;
            /* The water that goes on from its end is kept. */
            const double last = run->ends && i + 2 == run->count ? segment.length - 1 : INFINITY;
            for (ffl_swath s = ffl_swath_of(domain, &segment, reach, reach); ffl_swath_next(&s);)
                if (ffl_swath_distance(&s) < reach && s.along < last &&
                    (s.along >= 0 || i || !run->starts))
                    values[s.index] = 0;
        }
}

static void find_beside(const ffl_run *run, int i, const ffl_domain *domain, ffl_beside *beside)
{
    const ffl_station *a = &run->stations[i], *b = a + 1;
    const ffl_segment segment = ffl_segment_between(a->x, a->z, b->x, b->z);
    const double spacing = ffl_maxd(domain->window.spacing_x, domain->window.spacing_z);
    const double reach = ffl_maxd(ffl_channel_reach(ffl_maxf(a->width, b->width)), spacing);
    /* Other water may come in at the start of a stream, and goes on from the end of any course. */
    const bool opens = run->starts && i == 0 && run->kind != FFL_ORDERED_RIVER;
    const bool closes = run->ends && i + 2 == run->count;
    for (ffl_swath s = ffl_swath_of(domain, &segment, reach, reach); ffl_swath_next(&s);) {
        const float t = share_along(&s), width = ffl_lerp(a->width, b->width, t);
        const float past = (float)ffl_swath_distance(&s) - 0.5f * width;
        if (past < beside[s.index].past && past + 0.5f * width < reach)
            beside[s.index] = (ffl_beside){past,
                                           water_step_below(ffl_lerp(a->level, b->level, t)),
                                           width,
                                           a->catchment,
                                           .has_banks = !a->is_open && !b->is_open &&
                                                        !(opens && t == 0) && !(closes && t == 1),
                                           .is_ordered = run->kind == FFL_ORDERED_RIVER,
                                           .is_ditch = run->kind == FFL_DITCH};
    }
}

ffl_status ffl_find_channels(ffl_job *job, const ffl_runs *runs, const ffl_domain *domain,
                             ffl_beside **beside)
{
    const size_t count = ffl_domain_count(domain);
    const double spacing = ffl_maxd(domain->window.spacing_x, domain->window.spacing_z);
    const ffl_area area = ffl_area_grown(ffl_domain_area(domain), 2 * spacing);
    *beside = NULL;
    for (const ffl_run *run = runs->runs; run < runs->runs + runs->count; run++) {
        if (!ffl_holds_water(run) || !ffl_areas_meet(run->channel, area))
            continue;
        if (!*beside) {
            if (!(*beside = FFL_SCRATCH(job, ffl_beside, count)))
                return FFL_FAIL_MEMORY(job->error);
            for (size_t i = 0; i < count; i++)
                (*beside)[i] = (ffl_beside){.past = INFINITY};
        }
        for (int i = 0; i + 1 < run->count; i++)
            find_beside(run, i, domain, *beside);
    }
    return FFL_OK;
}

/* A channel much narrower than a sample is dry, as a natural one is. */
static float depth_shown(const ffl_beside *b, double spacing)
{
    const float share = b->width / (float)spacing;
    return ffl_channel_depth(b->width) *
           (spacing > WIDEST_CELL_M ? ffl_ramp(0.7f, 1, share) : ffl_ramp(0.15f, 0.6f, share));
}

float ffl_channel_ground(const ffl_beside *b, double spacing, float height)
{
    const float flat = (float)flat_radius(b->width, spacing), reach = (float)bank_reach(b->width);
    const float out = b->past + 0.5f * b->width, past = out - flat;
    if (past < 0) {
        const float depth = depth_shown(b, spacing) * (1 - out * out / (flat * flat));
        return ffl_minf(height, b->level - water_step_below(depth));
    }
    if (!(past < reach))
        return height;
    const float meets = steepening(past, reach), rise = ffl_minf(0.25f * past, BANK_HEIGHT_M);
    if (b->has_banks)
        height = ffl_maxf(height, b->level + rise - 0.5f * ffl_maxf(past - 2, 0) - meets);
    return ffl_minf(height, b->level + 0.5f * past + meets);
}

bool ffl_channel_is_wet(const ffl_beside *b, double spacing)
{
    return b->past + 0.5f * b->width < (float)flat_radius(b->width, spacing) &&
           depth_shown(b, spacing) > 0;
}

bool ffl_channel_flows(const ffl_beside *b, double spacing)
{
    return b->past + 0.5 * b->width < ffl_maxd(flat_radius(b->width, spacing), 0.55 * spacing);
}
