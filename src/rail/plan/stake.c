/* Pegs at even distances along a spline, and the ground under them. */
#include "rail/plan/steps.h"

enum { BATCH = 512, LANES = 3 };

/* One span of the spline, as a cubic in t from 0 to 1. */
typedef struct span {
    ffl_xz terms[4];
} span;

static span span_at(const ffl_waypoint *p)
{
    ffl_xz in = xz_sub(p->at, p[-1].at), middle = xz_sub(p[1].at, p->at),
           out = xz_sub(p[2].at, p[1].at);
    ffl_xz bend = xz_sub(middle, in);
    return (span){{xz_step(p->at, bend, 1.0 / 6), xz_scale(xz_add(in, middle), 0.5),
                   xz_scale(bend, 0.5), xz_scale(xz_sub(xz_sub(out, middle), bend), 1.0 / 6)}};
}

static ffl_xz velocity(const span *s, double t)
{
    return xz_step(s->terms[1], xz_step(xz_scale(s->terms[2], 2), s->terms[3], 3 * t), t);
}

/* By Gauss-Legendre quadrature. */
static double length_to(const span *s, double t)
{
    const double aside = 0.3872983346207417;
    return t *
           (5 * xz_length(velocity(s, t * (0.5 - aside))) + 8 * xz_length(velocity(s, t * 0.5)) +
            5 * xz_length(velocity(s, t * (0.5 + aside)))) /
           18;
}

static ffl_peg peg_at(const ffl_waypoint *p, const span *s, double distance, double length)
{
    double t = distance / length;
    for (int round = 0; round < 2; round++)
        t -= (length_to(s, t) - distance) / (xz_length(velocity(s, t)) + 1e-12);
    ffl_xz v = velocity(s, t), acceleration = xz_step(xz_scale(s->terms[2], 2), s->terms[3], 6 * t);
    double speed = xz_length(v) + 1e-12;
    ffl_xz at = xz_step(s->terms[0], xz_step(s->terms[1], xz_step(s->terms[2], s->terms[3], t), t), t);
    return (ffl_peg){.at = at,
                     .heading = xz_unit(v),
                     .y = p->y + (p[1].y - p->y) * t,
                     .curvature = (float)(xz_leftward(v, acceleration) / (speed * speed * speed))};
}

/* The ends are exact, so that lines which share one meet to the bit. */
static void set_end(ffl_peg *peg, const ffl_end *end)
{
    peg->at = end->at;
    peg->y = end->y;
    peg->curvature = 0;
    if (end->straight > 0)
        peg->heading = end->heading;
}

ffl_status ffl_stake_out(ffl_job *job, const ffl_brief *brief, const ffl_spline *spline,
                         ffl_stakes *stakes)
{
    double length = 0;
    for (int i = 0; i + 1 < spline->count; i++) {
        span s = span_at(spline->points + i);
        length += length_to(&s, 1);
    }
    /* A route swings in and out of its curves more quickly than the main line. */
    double longest = brief->standard.min_radius / (ffl_is_route(brief) ? 16 : 8);
    int steps = (int)(length / ffl_mind(2, longest)) + 1;
    *stakes = (ffl_stakes){.pegs = FFL_SCRATCH(job, ffl_peg, steps + 1),
                           .count = steps + 1,
                           .step = length / steps,
                           .length = length};
    if (!stakes->pegs)
        return FFL_FAIL_MEMORY(job->error);
    double passed = 0;
    for (int i = 0, peg = 0; i + 1 < spline->count; i++) {
        span s = span_at(spline->points + i);
        double piece = length_to(&s, 1);
        for (; peg <= steps && (peg * stakes->step < passed + piece || i + 2 == spline->count); peg++)
            stakes->pegs[peg] = peg_at(spline->points + i, &s, peg * stakes->step - passed, piece);
        passed += piece;
    }
    set_end(stakes->pegs, &brief->from);
    set_end(stakes->pegs + steps, &brief->to);
    return FFL_OK;
}

typedef struct sounding {
    const ffl_brief *brief;
    ffl_stakes *stakes;
} sounding;

static ffl_status sound_batch(ffl_job *job, void *user, size_t batch)
{
    const ffl_brief *brief = ((sounding *)user)->brief;
    ffl_stakes *stakes = ((sounding *)user)->stakes;
    int first = (int)batch * BATCH, count = ffl_mini(BATCH, stakes->count - first);
    ffl_peg *pegs = stakes->pegs + first;
    ffl_xz *places = FFL_SCRATCH(job, ffl_xz, LANES * count);
    if (!places)
        return FFL_FAIL_MEMORY(job->error);
    const double half_width = 0.5 * ffl_room_for(brief->standard.width);
    for (int i = 0; i < LANES * count; i++)
        places[i] =
            xz_add(brief->origin, xz_step(pegs[i / LANES].at, xz_right_of(pegs[i / LANES].heading),
                                          (i % LANES - 1) * half_width));
    ffl_country country = brief->country;
    ffl_soundings s, seen;
    FFL_TRY(ffl_country_sound_at(job, &country, places, LANES * count, country.spacing, &s));
    seen = s;
    if (country.water != FFL_WATER_SEEN && country.world->water.is_wet) {
        country.water = FFL_WATER_SEEN;
        FFL_TRY(ffl_country_sound_at(job, &country, places, LANES * count, country.spacing, &seen));
    }
    for (int i = 0; i < count; i++) {
        ffl_footing footing = {INFINITY, -INFINITY, -INFINITY, seen.water[LANES * i + 1],
                               .pad = INFINITY};
        for (int at = LANES * i; at < LANES * (i + 1); at++) {
            footing.lowest = ffl_minf(footing.lowest, s.ground[at]);
            if (s.wet[at])
                footing.level = ffl_maxf(footing.level, s.ground[at] + s.water[at]);
            if (seen.wet[at])
                footing.seen_level = ffl_maxf(footing.seen_level, seen.ground[at] + seen.water[at]);
            footing.wet |= s.wet[at];
            if (s.pads)
                footing.pad = ffl_minf(footing.pad, s.pads[at]);
        }
        stakes->footings[first + i] = footing;
        pegs[i].ground = s.ground[LANES * i + 1];
        pegs[i].water = s.water[LANES * i + 1];
    }
    return FFL_OK;
}

ffl_status ffl_sound_stakes(ffl_job *job, const ffl_brief *brief, ffl_stakes *stakes)
{
    stakes->footings = FFL_SCRATCH(job, ffl_footing, stakes->count);
    if (!stakes->footings)
        return FFL_FAIL_MEMORY(job->error);
    return ffl_parallel_for(job, (size_t)(stakes->count - 1) / BATCH + 1, sound_batch,
                            &(sounding){brief, stakes});
}
