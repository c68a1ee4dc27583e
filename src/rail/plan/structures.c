/* What carries the line from each peg to the next. */
#include "rail/pads.h"
#include "rail/plan/steps.h"

#include <string.h>

/* A structure needs the first depth or height somewhere, and then lasts while it has the second. */
static const double TUNNEL_M[] = {16, 10}, BRIDGE_M[] = {12, 6}, EARTHWORKS_M[] = {2, 1};
static const double SHORTEST_TUNNEL_M = 30, SHORTEST_BRIDGE_M = 20;
static const double BANK_M = 6; /* a bridge reaches this far past the water, if the bank lets it */
static const double BRIDGE_GAP_M = 30; /* bridges closer than this become one */
static const double LEAST_CLEARANCE_M = 0.25;
static const double DECK_SHARE = 0.99; /* so that rounded figures are within the limit too */

static const double SHOULDERS_M = 1, HEADROOM_M = 7; /* two tracks need one or the other between them */
static const double PASSING_M = 7; /* a bridge or tunnel reaches this far past other track */

typedef struct choice {
    ffl_stakes *stakes;
    double bed_depth;
    double abreast;     /* the least from the middle of one track to that of another */
    bool has_junctions; /* with itself, which meet.c has judged */
    int first, count;   /* the pegs that may be given a structure */
} choice;

typedef double measure(const choice *c, int i);

static double cover(const choice *c, int i)
{
    const ffl_stakes *s = c->stakes;
    return ffl_mind(s->footings[i].lowest - s->pegs[i].y, s->footings[i + 1].lowest - s->pegs[i + 1].y);
}

static double height(const choice *c, int i)
{
    const ffl_peg *peg = &c->stakes->pegs[i];
    return ffl_mind(peg->y - peg->ground, peg[1].y - peg[1].ground) - c->bed_depth;
}

static double depth(const choice *c, int i)
{
    const ffl_peg *peg = &c->stakes->pegs[i];
    return ffl_mind(peg->ground - peg->y, peg[1].ground - peg[1].y) + c->bed_depth;
}

static bool is_wet(const choice *c, int i)
{
    return c->stakes->footings[i].wet || c->stakes->footings[i + 1].wet;
}

/* Gives the structure to each run that measures enough, or that is long enough to clear water. */
static void mark_runs(const choice *c, measure *of, const double needs[2], double shortest,
                      ffl_structure structure)
{
    for (int first = c->first, end; first < c->count; first = end + 1) {
        bool wet = false, enough = false;
        for (end = first; end < c->count && of(c, end) >= needs[1]; end++) {
            wet |= is_wet(c, end);
            enough |= of(c, end) >= needs[0];
        }
        if ((enough && (end - first) * c->stakes->step >= shortest) || (wet && shortest > 0))
            memset(c->stakes->structures + first, structure, (size_t)(end - first));
    }
}

static void bridge_water(const choice *c)
{
    uint8_t *structures = c->stakes->structures;
    int reach = (int)(BANK_M / c->stakes->step) + 1;
    for (int i = 0; i < c->count; i++) {
        if (!is_wet(c, i) || structures[i] == FFL_STRUCTURE_TUNNEL)
            continue;
        structures[i] = FFL_STRUCTURE_BRIDGE;
        for (int sense = -1; sense <= 1; sense += 2)
            for (int n = 1, at = i + sense; n <= reach && at >= 0 && at < c->count && height(c, at) > 0;
                 n++, at += sense)
                structures[at] = FFL_STRUCTURE_BRIDGE;
    }
}

static void join_bridges(const choice *c)
{
    uint8_t *structures = c->stakes->structures;
    for (int i = c->first, after = -1; i < c->count; i++) {
        if (structures[i] == FFL_STRUCTURE_BRIDGE) {
            if (after >= 0 && (i - after) * c->stakes->step < BRIDGE_GAP_M)
                memset(structures + after, FFL_STRUCTURE_BRIDGE, (size_t)(i - after));
            after = i + 1;
        } else if (height(c, i) <= 0) {
            after = -1;
        }
    }
}

/* Where the line passes over itself in the open, the upper track needs a bridge across the lower's
 * slopes. */
static void cross_over(const choice *c, int upper, int lower, double apart)
{
    ffl_stakes *s = c->stakes;
    double headroom = s->pegs[upper].y - s->pegs[lower].y;
    s->footings[upper].faulty |= apart < c->abreast && headroom < HEADROOM_M && !c->has_junctions;
    if (apart < c->abreast + 0.5 * ffl_mind(headroom, BRIDGE_M[0]) && headroom >= HEADROOM_M &&
        s->structures[upper] != FFL_STRUCTURE_TUNNEL && s->structures[lower] != FFL_STRUCTURE_TUNNEL)
        s->structures[upper] = FFL_STRUCTURE_BRIDGE;
    s->pegs[upper].is_over_track |=
        apart < c->abreast && headroom >= HEADROOM_M && s->structures[lower] != FFL_STRUCTURE_TUNNEL;
}

static void bridge_crossings(const choice *c, double min_radius)
{
    const ffl_stakes *s = c->stakes;
    const double near = c->abreast + BRIDGE_M[0];
    for (int a = 0; a < c->count; a++)
        /* It takes more than half a circle to come back, and a peg that is far off rules out its next
         * few. */
        for (int b = a + (int)(ffl_maxd(4 * min_radius, 2 * near) / s->step); b < c->count; b++) {
            double apart = xz_distance(s->pegs[a].at, s->pegs[b].at);
            bool over = s->pegs[a].y > s->pegs[b].y;
            if (apart < near)
                cross_over(c, over ? a : b, over ? b : a, apart);
            else
                b += (int)((apart - near) / s->step);
        }
}

static void pass_others(const choice *c)
{
    const ffl_stakes *s = c->stakes;
    const int reach = (int)(PASSING_M / s->step);
    for (int i = 0; i < c->count; i++) {
        bool over = s->footings[i].passing == FFL_PASSES_OVER;
        s->pegs[i].is_over_track |= over;
        if (!over && s->footings[i].passing != FFL_PASSES_UNDER)
            continue;
        for (int at = ffl_maxi(i - reach, 0); at < ffl_mini(i + reach, c->count); at++)
            if (s->structures[at] != FFL_STRUCTURE_TUNNEL && (over || !is_wet(c, at)))
                s->structures[at] = over ? FFL_STRUCTURE_BRIDGE : FFL_STRUCTURE_TUNNEL;
    }
}

/* No embankment is built on a pad: a line that must rise from one is on a ramp of its own. */
static void bridge_pads(const choice *c)
{
    ffl_stakes *s = c->stakes;
    for (int i = 0; i <= c->count; i++) {
        if (s->footings[i].pad == INFINITY)
            continue;
        const float above = (float)(s->pegs[i].y - c->bed_depth - s->footings[i].pad);
        s->footings[i].off_pad = ffl_off_pad(above) <= FFL_FLUSH_M ? 0 : above > 0 ? 1 : -1;
        for (int at = ffl_maxi(i - 1, 0); above > FFL_FLUSH_M && at < ffl_mini(i + 1, c->count); at++)
            s->structures[at] = FFL_STRUCTURE_BRIDGE;
    }
}

/* So far, the faults are where the line runs into itself or another. */
static void find_faults(const choice *c, double max_deck)
{
    ffl_stakes *s = c->stakes;
    for (int i = 0; i <= c->count; i++) {
        ffl_footing *footing = &s->footings[i];
        bool open = s->structures[ffl_maxi(i - 1, 0)] != FFL_STRUCTURE_TUNNEL ||
                    s->structures[ffl_mini(i, c->count - 1)] != FFL_STRUCTURE_TUNNEL;
        footing->faulty |= ffl_peg_deck(&s->pegs[i]) > DECK_SHARE * max_deck;
        footing->flawed = footing->faulty || footing->off_pad < 0 ||
                          (open && s->pegs[i].y < footing->seen_level + LEAST_CLEARANCE_M);
        footing->faulty |= open && s->pegs[i].y < footing->level + LEAST_CLEARANCE_M;
    }
}

ffl_status ffl_choose_structures(ffl_job *job, const ffl_brief *brief, ffl_stakes *stakes)
{
    choice c = {stakes,
                ffl_bed_depth(&brief->standard),
                ffl_room_for(brief->standard.width) + SHOULDERS_M,
                brief->meets_itself,
                0,
                stakes->count - 1};
    stakes->structures = FFL_SCRATCH(job, uint8_t, c.count);
    if (!stakes->structures)
        return FFL_FAIL_MEMORY(job->error);
    memset(stakes->structures, FFL_STRUCTURE_AT_GRADE, (size_t)c.count);
    mark_runs(&c, depth, EARTHWORKS_M, 0, FFL_STRUCTURE_CUTTING);
    mark_runs(&c, height, EARTHWORKS_M, 0, FFL_STRUCTURE_EMBANKMENT);
    /* A station stands on the ground. */
    choice open = c;
    open.first += (int)ceil(brief->from.platform / stakes->step);
    open.count -= (int)ceil(brief->to.platform / stakes->step);
    mark_runs(&open, cover, TUNNEL_M, SHORTEST_TUNNEL_M, FFL_STRUCTURE_TUNNEL);
    if (brief->is_tight)
        mark_runs(&open, cover, (double[]){INFINITY, ffl_least_cover(&brief->standard)},
                  SHORTEST_TUNNEL_M, FFL_STRUCTURE_TUNNEL);
    mark_runs(&open, height, BRIDGE_M, SHORTEST_BRIDGE_M, FFL_STRUCTURE_BRIDGE);
    bridge_water(&c);
    bridge_crossings(&c, brief->standard.min_radius);
    pass_others(&c);
    bridge_pads(&c);
    join_bridges(&open);
    find_faults(&c, brief->standard.max_deck);
    return FFL_OK;
}
