/* The levels of a course. Water runs as high as it can: just under its lower bank, and never uphill. */
#include "base/hash.h"
#include "erosion/channels.h"
#include "world/waterworks/planning.h"

/* The ground is probed in a course's middle, on its banks, behind them, and across a river's corridor.
 */
enum { BANK_PROBES = 3, STREAM_PROBES = 5, RIVER_PROBES = 11, BATCH = 64, SMOOTHING_ROUNDS = 24 };

static const double PROBE_SPACING_M = 4, BEHIND_BANK_M = 8;
static const float LEAST_FALL = 1e-3f, OUTLET_FALL = 2e-3f;
/* To keep falling, a course sinks at most this far; to reach a lake, it is banked at most this high. */
static const float MOST_SUNK_M = 1, MOST_RAISED_M = 2.5f;
/* A river sinks at most this far to be the lowest thing on its valley's floor. */
static const float MOST_INCISED_M = 6;
static const float WALL_SLOPE = 0.15f;

typedef struct reading {
    float ground; /* the mean across it */
    float top;    /* the highest level that it could hold */
    const ffl_feature *lake;
} reading;

float ffl_sway(uint64_t seed, double along)
{
    const int64_t whole = ffl_floor(along);
    return 2 * ffl_lerp(ffl_hash_unit(ffl_hash_cell(seed, whole, 0)),
                        ffl_hash_unit(ffl_hash_cell(seed, whole + 1, 0)),
                        ffl_ramp(0, 1, (float)(along - (double)whole))) -
           1;
}

static float freeboard_of(const ffl_station *s)
{
    return 0.35f + 0.1f * sqrtf(s->width);
}

static float step_before(const ffl_station *s)
{
    return (float)ffl_segment_between(s[-1].x, s[-1].z, s->x, s->z).length;
}

static void place_probes(const ffl_station *stations, size_t count, size_t i, int probes, double *x,
                         double *z)
{
    const ffl_station *s = &stations[i], *a = s - (i > 0), *b = s + (i + 1 < count);
    const ffl_segment way = ffl_segment_between(a->x, a->z, b->x, b->z);
    for (int k = 0; k < probes; k++) {
        const int out = (k + 1) / 2;
        const double aside =
            (k % 2 ? -1 : 1) * (k < BANK_PROBES     ? out * (0.5 * s->width + 1)
                                : k < STREAM_PROBES ? 0.5 * s->width + BEHIND_BANK_M
                                                    : 0.3 * (out - 2) * ffl_corridor(s->width));
        x[k] = s->x - aside * way.south;
        z[k] = s->z + aside * way.east;
    }
}

static ffl_status read_batch(ffl_job *job, const ffl_waterworks *works, const ffl_grade *grade,
                             ffl_station *stations, size_t count, size_t first, reading *readings)
{
    const size_t end = (size_t)ffl_minl((int64_t)count, (int64_t)first + BATCH);
    const size_t each = grade->except ? RIVER_PROBES : STREAM_PROBES;
    double *x, *z;
    ffl_domain probes;
    FFL_TRY(ffl_new_probes(job, each * (end - first), PROBE_SPACING_M, &x, &z, &probes));
    for (size_t i = first; i < end; i++)
        place_probes(stations, count, i, (int)each, x + each * (i - first), z + each * (i - first));
    ffl_sounding found;
    FFL_TRY(ffl_sound(job, works, grade->after, grade->except, &probes, &found));
    float *past_pads;
    FFL_TRY(ffl_find_held(job, works, &probes, 1, &past_pads));
    const ffl_beside *beside = found.beside;
    for (size_t i = first, at = 0; i < end; i++, at += each) {
        reading r = {0, INFINITY, found.lake[at]};
        const float freeboard = freeboard_of(&stations[i]);
        int wet = 0;
        for (size_t k = at; k < at + BANK_PROBES; k++) {
            float surface = found.surface[k], top = found.ground[k] - freeboard;
            if (beside && beside[k].past < 0.3f * beside[k].width + 4)
                top = beside[k].level;
            if (beside && beside[k].past < 0)
                surface = ffl_maxf(surface, top);
            wet += surface > FFL_DRY;
            r.top = ffl_minf(r.top, surface > FFL_DRY ? surface : top);
            r.ground += ffl_maxf(found.ground[k], surface) / BANK_PROBES;
        }
        stations[i].is_open = wet == BANK_PROBES || r.lake;
        const float deepest = r.top - ffl_minf(MOST_INCISED_M, 0.4f * stations[i].width);
        /* No bank can be built on a pad, so water beside one keeps under it. */
        for (size_t k = at + BANK_PROBES; k < at + STREAM_PROBES; k++)
            r.top = past_pads[k] <= 0 ? ffl_minf(r.top, found.ground[k] - freeboard) : r.top;
        for (size_t k = at + STREAM_PROBES; k < at + each && !stations[i].is_open; k++)
            r.top = ffl_clampf(ffl_maxf(found.ground[k] - freeboard, found.surface[k]), deepest, r.top);
        if (r.lake)
            r.top = found.surface[at];
        readings[i] = r;
    }
    return FFL_OK;
}

/* A lake's shore is lower than a bank, so a course that leaves one comes down to its own level slowly.
 */
static void ease_outlets(reading *readings, const ffl_station *stations, size_t count)
{
    float held = -INFINITY;
    for (size_t i = 1; i < count; i++) {
        held =
            readings[i - 1].lake ? readings[i - 1].top : held - OUTLET_FALL * step_before(&stations[i]);
        if (!readings[i].lake && held < readings[i].top + 2 * freeboard_of(&stations[i]))
            readings[i].top = ffl_maxf(readings[i].top, held);
    }
}

static void set_levels(ffl_grade *grade, float floor, const reading *readings, ffl_station *stations,
                       size_t count)
{
    float lowest_top = INFINITY;
    for (size_t i = 0; i < count; i++) {
        ffl_station *s = &stations[i];
        lowest_top = ffl_minf(lowest_top, readings[i].top);
        if (i == 0) {
            s->level = grade->start < INFINITY ? grade->start : lowest_top;
            continue;
        }
        const float fallen = s[-1].level - (s->is_open ? 0 : LEAST_FALL * step_before(s));
        s->level = ffl_minf(ffl_minf(readings[i].top, s[-1].level),
                            ffl_maxf(fallen, lowest_top - MOST_SUNK_M));
    }
    /* Steps are worn back into slopes. */
    for (int round = 0; round < SMOOTHING_ROUNDS; round++)
        for (ffl_station *s = stations + 1 + round % 2; s + 1 < stations + count; s += 2)
            if (!s[-1].is_open && !s->is_open)
                s->level = ffl_minf(s->level, 0.5f * (s[-1].level + s[1].level));
    for (size_t i = count; i--;) {
        ffl_station *s = &stations[i];
        const float under = readings[i].top - ffl_maxf(s->level, floor);
        if (s->is_open && under <= MOST_RAISED_M)
            floor = ffl_maxf(floor, ffl_minf(readings[i].top, grade->start));
        else if (readings[i].lake)
            grade->lake_above = readings[i].lake;
        s->is_open &= under <= MOST_RAISED_M;
        s->level = floor = ffl_maxf(s->level, floor);
    }
}

void ffl_fit_valley(ffl_station *stations, const float *cuts, size_t count, float most)
{
    for (size_t i = 0; i < count; i++) {
        ffl_station *s = &stations[i];
        const float fall = i ? (s[-1].level - s->level) / (step_before(s) + 0.01f) : 0;
        s->valley = s->is_open ? 0 : ffl_minf(10 + 2.5f * s->width + 7 * ffl_maxf(cuts[i], 0), most);
        s->wall = 1.15f * fall;
        if (i) {
            s->valley = ffl_maxf(s->valley, s[-1].valley - 0.6f * step_before(s));
            /* A wall that is gentler than the course above it would undercut that. */
            s->wall = ffl_maxf(
                s->wall, s[-1].wall * (1 - 0.3f * step_before(s) / (s->valley + step_before(s) + 1)));
        }
    }
    for (size_t i = count; i--;) {
        ffl_station *s = &stations[i];
        if (i + 1 < count)
            s->valley = ffl_maxf(s->valley, s[1].valley - 0.6f * step_before(s + 1));
        s->wall = sqrtf(WALL_SLOPE * WALL_SLOPE + s->wall * s->wall);
    }
}

ffl_status ffl_grade_course(ffl_job *job, const ffl_waterworks *works, ffl_grade *grade,
                            ffl_station *stations, size_t count)
{
    reading *readings = FFL_SCRATCH(job, reading, count);
    grade->cuts = FFL_SCRATCH(job, float, count);
    if (!readings || !grade->cuts)
        return FFL_FAIL_MEMORY(job->error);
    const ffl_mark mark = ffl_scratch_mark(job);
    for (size_t first = 0; first < count; first += BATCH) {
        FFL_TRY(read_batch(job, works, grade, stations, count, first, readings));
        ffl_scratch_rewind(job, mark);
    }
    ease_outlets(readings, stations, count);
    set_levels(grade, ffl_maxf(grade->end, (float)works->world->info.sea_level), readings, stations,
               count);
    for (size_t i = 0; i < count; i++)
        grade->cuts[i] = readings[i].ground - stations[i].level;
    ffl_fit_valley(stations, grade->cuts, count, grade->most_valley);
    return FFL_OK;
}
