/* The ground under the main line: raised to its embankments, and then cut down to clear the track.
 *
 * A mesh joins samples up to a diagonal apart, so the level floor of a cutting is wider than the track
 * by that much. Then no triangle can rise through the track, at any spacing that has earthworks. */
#include "base/simd.h"
#include "rail/main/railway.h"
#include "rail/pads.h"

#include <string.h>

static const double COARSEST_M = 64; /* at wider spacings the track is too fine to see */
static const double TRACK_M = 2.2, BED_M = 4, YARD_M = 10; /* half widths */
static const double BALLAST_M = 3, CLEARING_M = 9, YARD_CLEARING_M = 18;
/* Rise over run at the foot of a slope. Both steepen into walls, and so end within SLOPES_M. */
static const double CUT_SLOPE = 1, FILL_SLOPE = 0.62, WALL_M = 9, SLOPES_M = 60;
static const double END_SLOPE = 4; /* at a portal or an abutment */
static const double FILL_END_M = 1;

typedef struct shaping {
    const ffl_domain *domain;
    double diagonal;
    float lowest, highest; /* of the natural ground here, which bounds how far a slope can matter */
    const float *ground;   /* before the fill */
    float *heights;
    bool filled;
} shaping;

static double diagonal_of(const ffl_window *w)
{
    return sqrt(w->spacing_x * w->spacing_x + w->spacing_z * w->spacing_z);
}

static bool is_too_coarse(const ffl_window *w)
{
    return ffl_maxd(w->spacing_x, w->spacing_z) > COARSEST_M;
}

/* How far a slope has risen, or fallen, `out` metres beside its foot and `past` metres beyond its end.
 */
static double rise(double out, double past, double slope)
{
    double beside = ffl_maxd(out, 0), wall = beside / WALL_M;
    return beside * slope + wall * wall * wall * 0.5 + END_SLOPE * ffl_maxd(past, 0);
}

/* `sense` is 1 to cut and -1 to fill. Samples that the swath leaves out would not have changed. */
static void stamp_piece(shaping *s, const ffl_piece *p, double level, double ends, double slope,
                        int sense)
{
    double depth = sense * ((sense > 0 ? s->highest : s->lowest) - p->y) +
                   fabs(p->grade) * (p->segment.length + ends + SLOPES_M) + 1;
    if (depth <= 0)
        return;
    ffl_swath swath = ffl_swath_of(s->domain, &p->segment, level + ffl_mind(depth / slope, SLOPES_M),
                                   ends + ffl_mind(depth / END_SLOPE, SLOPES_M));
    while (ffl_swath_next(&swath)) {
        double past = ffl_maxd(-swath.along, swath.along - p->segment.length) - ends;
        float y = (float)(p->y + p->grade * swath.along +
                          sense * rise(fabs(swath.across) - level, past, slope));
        float *to = &s->heights[swath.index];
        *to = sense > 0 ? ffl_minf(*to, y) : ffl_maxf(*to, y);
        s->filled |= sense < 0 && y > s->ground[swath.index];
    }
}

static void cut_piece(shaping *s, const ffl_piece *p)
{
    double level = ffl_maxd(p->at_station ? YARD_M : BED_M, TRACK_M + s->diagonal);
    if (p->structure != FFL_STRUCTURE_TUNNEL)
        stamp_piece(s, p, level, ffl_maxd(s->diagonal, 1), CUT_SLOPE, 1);
}

static void measure_ground(shaping *s, const float *heights)
{
    s->lowest = s->highest = heights[0];
    for (size_t i = 0; i < ffl_domain_count(s->domain); i++) {
        s->lowest = ffl_minf(s->lowest, heights[i]);
        s->highest = ffl_maxf(s->highest, heights[i]);
    }
}

/* Raises the embankments of the legs that bridge the country's water. No fill goes into that water, so
 * no embankment dams a river. */
static ffl_status fill(ffl_job *job, shaping *s, const ffl_country *country, const ffl_piece *pieces)
{
    while (pieces && pieces->water != country->water)
        pieces = pieces->next;
    if (!pieces)
        return FFL_OK;
    size_t count = ffl_domain_count(s->domain);
    float *ground = FFL_SCRATCH(job, float, count),
          *water = FFL_SCRATCH(job, float, ffl_pad_lanes(count));
    if (!ground || !water)
        return FFL_FAIL_MEMORY(job->error);
    s->ground = memcpy(ground, s->heights, count * sizeof *ground);
    s->filled = false;
    measure_ground(s, ground);
    for (const ffl_piece *p = pieces; p; p = p->next)
        if (p->water == country->water && p->structure != FFL_STRUCTURE_TUNNEL &&
            p->structure != FFL_STRUCTURE_BRIDGE)
            stamp_piece(s, p, p->at_station ? YARD_M : BED_M, FILL_END_M, FILL_SLOPE, -1);
    if (!s->filled)
        return FFL_OK;
    FFL_TRY(ffl_country_water(job, country, s->domain, water, NULL));
    for (size_t i = 0; i < count; i++)
        s->heights[i] = water[i] > 0 ? ground[i] : s->heights[i];
    return FFL_OK;
}

/* Lists the pieces near the domain, from the first that is not in a tunnel. */
static ffl_status find_open_pieces(ffl_job *job, const ffl_railway *r, const ffl_domain *domain,
                                   double reach, const ffl_piece **first)
{
    ffl_pieces list = ffl_pieces_near(job, domain, reach);
    if (!is_too_coarse(&domain->window))
        FFL_TRY(ffl_each_leg_within(job, r, list.area, ffl_add_pieces, &list));
    *first = list.first;
    while (*first && (*first)->structure == FFL_STRUCTURE_TUNNEL)
        *first = (*first)->next;
    return FFL_OK;
}

ffl_status ffl_railway_shape(ffl_job *job, const ffl_feature *feature, const ffl_domain *domain,
                             float *heights)
{
    const ffl_railway *r = feature->state;
    shaping s = {.domain = domain, .diagonal = diagonal_of(&domain->window), .heights = heights};
    const ffl_piece *pieces;
    FFL_TRY(find_open_pieces(job, r, domain, YARD_M + s.diagonal + SLOPES_M, &pieces));
    if (!pieces)
        return FFL_OK;
    ffl_country country = r->country;
    float *pads;
    FFL_TRY(ffl_find_pads(job, &country, domain, NULL, heights, &pads));
    FFL_TRY(fill(job, &s, &country, pieces));
    country.water = FFL_WATER_SEEN;
    FFL_TRY(fill(job, &s, &country, pieces));
    measure_ground(&s, heights);
    for (const ffl_piece *p = pieces; p; p = p->next)
        cut_piece(&s, p);
    ffl_spare_pads(domain, pads, heights);
    for (size_t i = 0; i < ffl_domain_count(domain); i++)
        heights[i] = ffl_clampf(heights[i], (float)feature->low, (float)feature->high);
    return FFL_OK;
}

typedef struct marking {
    ffl_domain domain;
    double reach;
    ffl_marks *marks;
} marking;

static void mark_piece(const marking *m, const ffl_piece *p)
{
    if (p->structure == FFL_STRUCTURE_TUNNEL)
        return;
    ffl_swath swath = ffl_swath_of(&m->domain, &p->segment, m->reach, m->reach);
    while (ffl_swath_next(&swath)) {
        double apart = ffl_swath_distance(&swath);
        float *clearing = &m->marks->past_clearing[swath.index],
              *ballast = &m->marks->past_stone[swath.index];
        *clearing =
            ffl_minf(*clearing, (float)(apart - (p->at_station ? YARD_CLEARING_M : CLEARING_M)));
        if (p->structure != FFL_STRUCTURE_BRIDGE)
            *ballast = ffl_minf(*ballast, (float)(apart - BALLAST_M));
    }
}

ffl_status ffl_railway_mark(ffl_job *job, const ffl_feature *feature, const ffl_window *window,
                            ffl_marks *marks)
{
    marking m = {{.window = *window}, YARD_CLEARING_M + ffl_marks_far(window), marks};
    const ffl_piece *pieces;
    FFL_TRY(find_open_pieces(job, feature->state, &m.domain, m.reach, &pieces));
    if (pieces)
        FFL_TRY(ffl_marks_need(job, window, marks));
    for (const ffl_piece *p = pieces; p; p = p->next)
        mark_piece(&m, p);
    return FFL_OK;
}
