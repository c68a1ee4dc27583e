/* The ground under roads. Each piece of each road bounds the ground: from above by the slopes of its
 * cutting, and from below by those of its embankment. Where the bounds cross, as between stacked
 * hairpins, the ground runs half way between them, with a wall at each bed. Every bound is a least or a
 * most, so the order of the pieces and the window change nothing. */
#include "base/simd.h"
#include "rail/pads.h"
#include "rail/road/road.h"

/* Rise over run at the foot of a slope. Both steepen, by a metre at KNEE_M and then as its cube. */
static const double CUT_SLOPE = 1.25, FILL_SLOPE = 0.65, KNEE_M = 8;
static const double WALL_SLOPE = 6;
static const double FARTHEST_M = 48; /* that a slope reaches, beside a piece or past its end */

/* A mesh joins samples up to a diagonal apart, so the floor of a cutting is wider than the road by that
 * much, and no triangle rises through the road. Past the first limit that would cut away the hill, and
 * past the second the next hairpin. */
static const double WIDEST_FLOOR_M = 11.4, WIDEST_WALLED_M = 2.9;

/* How a piece's slopes fall away past one of its ends, after a level apron. */
typedef struct ending {
    double apron, slope;
} ending;

/* Where the next piece goes on, this only fills the creases on the inside of a bend. */
static const ending ON_STRAIGHT = {0, 16}, ON_BEND = {0, 4};
static const ending DEAD_END = {2, 1.5}, ABUTMENT = {1, 3}, PORTAL = {1, 4};

typedef struct bounds {
    float cut, fill;           /* the ground is no higher, and no lower */
    float cut_wall, fill_wall; /* the same for walls */
    float bed;                 /* the lowest that the sample is on */
} bounds;

typedef struct shaping {
    const ffl_domain *domain;
    double diagonal;
    double lowest, highest; /* of the ground and the beds here: no bound outside them matters */
    bounds *bounds;
} shaping;

static double rise(double out, double slope)
{
    const double beside = ffl_maxd(out, 0), knee = beside / KNEE_M;
    return beside * slope + knee * knee * knee;
}

/* `bend` is the sine of the angle between the piece and the line at that end. */
static ending ending_of(const shaping *s, const ffl_piece *p, int end, double bend, bool is_fill)
{
    const int32_t next = p->beyond[end];
    if (next == FFL_LINE_END)
        return DEAD_END;
    if (next == FFL_STRUCTURE_TUNNEL)
        return (ending){is_fill ? PORTAL.apron : ffl_clampd(s->diagonal, PORTAL.apron, WIDEST_FLOOR_M),
                        PORTAL.slope};
    if (next == FFL_STRUCTURE_BRIDGE && is_fill)
        return ABUTMENT;
    return fabs(bend) > 0.03 ? ON_BEND : ON_STRAIGHT;
}

static double fall_past(const ending ends[2], double before, double after)
{
    return ffl_maxd(
        ffl_maxd((before - ends[0].apron) * ends[0].slope, (after - ends[1].apron) * ends[1].slope), 0);
}

/* A piece lies between the lines square to the road at its ends, so a bed is level along each of them.
 */
static void stamp_piece(const shaping *s, const ffl_piece *p)
{
    const ffl_xz way = {p->segment.east, p->segment.south};
    const double length = p->segment.length, half = ffl_half_bed(p), edge = half - 1;
    const double floor = edge + ffl_clampd(s->diagonal, 1, WIDEST_FLOOR_M),
                 walled = edge + ffl_clampd(s->diagonal, 1, WIDEST_WALLED_M);
    const double depth = ffl_maxd(s->highest - p->y, p->y - s->lowest) + fabs(p->grade) * length + 1;
    const bool is_on_ground = p->structure != FFL_STRUCTURE_BRIDGE;
    double out = 4, beyond = 0;
    while (out < FARTHEST_M && ffl_mind(rise(out, FILL_SLOPE), WALL_SLOPE * out) < depth)
        out += 4;
    ffl_xz square[2];
    ending cuts[2], fills[2];
    for (int end = 0; end < 2; end++) {
        square[end] =
            (ffl_xz){xz_dot(p->headings[end], way), xz_dot(p->headings[end], xz_right_of(way))};
        cuts[end] = ending_of(s, p, end, square[end].z, false);
        fills[end] = ending_of(s, p, end, square[end].z, true);
        const double past = ffl_maxd(cuts[end].apron, fills[end].apron) +
                            depth / ffl_mind(cuts[end].slope, fills[end].slope);
        beyond =
            ffl_maxd(beyond, (ffl_mind(past, FARTHEST_M) + (floor + out + 0.5) * fabs(square[end].z)) /
                                 square[end].x);
    }
    for (ffl_swath swath = ffl_swath_of(s->domain, &p->segment, floor + out + 0.5, beyond + 0.01);
         ffl_swath_next(&swath);) {
        const double before = -swath.along * square[0].x - swath.across * square[0].z,
                     after = (swath.along - length) * square[1].x + swath.across * square[1].z;
        if (ffl_maxd(before, after) > FARTHEST_M)
            continue;
        const double from = ffl_maxd(-before, 0), t = from / (from + ffl_maxd(-after, 0) + 1e-9);
        /* From the arc, not its chord, or the slopes of a bend would have ribs. */
        const double bulge = 0.5 * length * t * (1 - t) * (square[0].z - square[1].z),
                     slant = square[0].z + t * (square[1].z - square[0].z);
        const double aside = fabs(swath.across - bulge) * (1 + 0.5 * slant * slant);
        const double y = p->y + p->grade * length * t;
        bounds *b = &s->bounds[swath.index];
        const double above = y + fall_past(cuts, before, after),
                     below = y - fall_past(fills, before, after);
        b->cut = ffl_minf(b->cut, (float)(above + rise(aside - floor, CUT_SLOPE)));
        b->cut_wall = ffl_minf(b->cut_wall, (float)(above + rise(aside - walled, WALL_SLOPE)));
        if (!is_on_ground)
            continue;
        b->fill = ffl_maxf(b->fill, (float)(below - rise(aside - half, FILL_SLOPE)));
        b->fill_wall = ffl_maxf(b->fill_wall, (float)(below - rise(aside - half, WALL_SLOPE)));
        if (aside <= half && ffl_maxd(before, after) < 1e-3)
            b->bed = ffl_minf(b->bed, (float)y);
    }
}

/* `share` is the say that the fill has where the bounds cross. */
static float within(const bounds *b, float ground, float share)
{
    if (b->bed < INFINITY)
        return b->bed;
    const float sloped =
        b->fill > b->cut ? ffl_lerp(b->cut, b->fill, share) : ffl_clampf(ground, b->fill, b->cut);
    return ffl_minf(ffl_maxf(sloped, b->fill_wall), b->cut_wall);
}

/* The bed of a river or lake stays as it is, so no road dams or drains one. */
static ffl_status shape_dry_ground(ffl_job *job, const shaping *s, const ffl_country *country,
                                   float *heights)
{
    const size_t count = ffl_domain_count(s->domain);
    const float share =
        0.5f * ffl_ramp(1.5f * (float)WIDEST_WALLED_M, (float)WIDEST_WALLED_M, (float)s->diagonal);
    float *water = NULL;
    for (size_t i = 0; i < count; i++) {
        const float shaped = within(&s->bounds[i], heights[i], share);
        if (shaped == heights[i])
            continue;
        if (!water) {
            water = FFL_SCRATCH(job, float, ffl_pad_lanes(count));
            if (!water)
                return FFL_FAIL_MEMORY(job->error);
            FFL_TRY(ffl_country_water(job, country, s->domain, water, NULL));
        }
        if (water[i] == 0 || (shaped < heights[i] && shaped == s->bounds[i].bed))
            heights[i] = shaped;
    }
    return FFL_OK;
}

ffl_status ffl_roads_shape(ffl_job *job, const ffl_feature *feature, const ffl_domain *domain,
                           float *heights)
{
    const ffl_window *w = &domain->window;
    if (ffl_maxd(w->spacing_x, w->spacing_z) > FFL_COARSEST_BED_M)
        return FFL_OK;
    ffl_pieces list = ffl_pieces_near(job, domain, FARTHEST_M + WIDEST_FLOOR_M + 8);
    FFL_TRY(ffl_add_all_roads(feature, &list));
    if (!list.first)
        return FFL_OK;
    const size_t count = ffl_domain_count(domain);
    shaping s = {domain, xz_length((ffl_xz){w->spacing_x, w->spacing_z}), INFINITY, -INFINITY,
                 FFL_SCRATCH(job, bounds, count)};
    if (!s.bounds)
        return FFL_FAIL_MEMORY(job->error);
    for (size_t i = 0; i < count; i++) {
        s.bounds[i] = (bounds){INFINITY, -INFINITY, INFINITY, -INFINITY, INFINITY};
        s.lowest = ffl_mind(s.lowest, heights[i]);
        s.highest = ffl_maxd(s.highest, heights[i]);
    }
    for (const ffl_piece *p = list.first; p; p = p->next) {
        const double climb = fabs(p->grade) * p->segment.length;
        s.lowest = ffl_mind(s.lowest, p->y - climb);
        s.highest = ffl_maxd(s.highest, p->y + climb);
    }
    for (const ffl_piece *p = list.first; p; p = p->next)
        if (p->structure != FFL_STRUCTURE_TUNNEL)
            stamp_piece(&s, p);
    const ffl_country *country = &((const ffl_road *)feature->state)->itinerary.country;
    float *pads;
    FFL_TRY(ffl_find_pads(job, country, domain, NULL, heights, &pads));
    FFL_TRY(shape_dry_ground(job, &s, country, heights));
    ffl_spare_pads(domain, pads, heights);
    return FFL_OK;
}
