/* Where two legs meet: at a station, if there is dry and level ground for one near the milestone. */
#include "rail/main/railway.h"
#include "rail/plan/atlas.h"

enum {
    BLOCKS = 7,     /* across the search; the best of each block is a candidate */
    BLOCK_SIDE = 4, /* places */
    CANDIDATES = BLOCKS * BLOCKS,
    INSPECTIONS = 10,
    PROBES = 12,    /* along the line each way, when a place is judged */
    SOUNDINGS = 160 /* and when it is inspected: so many near it, and as many again further out */
};

static const double APPROACH = 6; /* straights: how far each way the ground counts */
/* A station's ground is this near its rails, or at a pinch the second. */
static const double LEVEL_WITHIN_M = 5, ROUGH_WITHIN_M = 13;
/* Past the level, a line cannot yet turn aside from water for this many straights. */
static const double COMMITTED = 1.5, WARY = 4;
static const double BARE_CLEARANCE_M = 1; /* over such water */
static const double YARD_HALF_WIDTH_M = 10;
static const double PLATFORM_SHARE = 0.8;   /* of the straight */
static const float INLAND_COST = 1 / 40.0f; /* for each metre of height, which favours the coast */

static const double CRAMPED_COST = 130; /* for each stride of room that it leaves the course short of */

typedef struct site {
    ffl_xz at, heading;
    double y;
    float cost;
} site;

typedef struct siting {
    const ffl_railway *railway;
    ffl_milestone milestone;
    ffl_brief brief; /* only its country and origin */
    double lowest, highest;
    bool is_wary; /* it looks further along the line, and counts on less of a climb */
    site candidates[CANDIDATES];
} siting;

static double level_length(const ffl_railway *r)
{
    return r->straight + 0.8 * ffl_vertical_curve(&r->standard);
}

/* How far the line can have climbed at this distance from the joint. */
static double climb_within(const ffl_railway *r, double distance)
{
    return 0.8 * r->standard.max_grade * ffl_maxd(fabs(distance) - level_length(r), 0);
}

static site judge(const siting *s, ffl_atlas *atlas, ffl_xz at, ffl_xz heading)
{
    const ffl_railway *r = s->railway;
    ffl_terrain here = ffl_atlas_at(atlas, at);
    double above = ffl_lerp(1.5f, FFL_OVER_SEA_M, here.wet);
    site place = {at, heading, ffl_clampd(here.top + above, s->lowest, s->highest), 0};
    for (int i = -PROBES; i <= PROBES; i++) {
        double along = i * APPROACH * r->straight / PROBES, climb = climb_within(r, along);
        ffl_terrain t = ffl_atlas_at(atlas, xz_step(at, heading, along));
        double y = ffl_clampd(t.top + t.wet * FFL_CLEARANCE_M, place.y - climb, place.y + climb);
        float cost = ffl_terrain_cost(&r->tariff, &t, y);
        place.cost += fabs(along) <= r->straight ? 4 * (cost + 10 * t.wet) : cost;
    }
    place.cost = place.cost / (2 * PROBES) + INLAND_COST * (float)(place.y - s->lowest) +
                 (float)(2 * (1 - xz_dot(heading, s->milestone.heading)));
    return place;
}

static void find_candidates(siting *s, ffl_atlas *atlas)
{
    enum { SIDE = BLOCKS * BLOCK_SIDE, TURNS = 6 };
    const ffl_railway *r = s->railway;
    ffl_xz headings[TURNS];
    for (int turn = 0; turn + 1 < TURNS; turn++)
        headings[turn] = xz_turned(s->milestone.forward, r->freedom * (2 * turn + 2 - TURNS) / 32);
    headings[TURNS - 1] = r->freedom < 1 ? s->milestone.forward : s->milestone.heading;
    for (int i = 0; i < CANDIDATES; i++)
        s->candidates[i] = (site){.cost = INFINITY};
    for (int j = 0; j < SIDE; j++)
        for (int i = 0; i < SIDE; i++) {
            ffl_xz out = {(2.0 * i + 1) / SIDE - 1, (2.0 * j + 1) / SIDE - 1};
            /* Sixteenths of a metre stay exact however far out the line runs. */
            ffl_xz at = {floor(16 * 0.98 * r->shift * out.x) / 16,
                         floor(16 * 0.98 * r->shift * out.z) / 16};
            const double cramped = ffl_maxd(
                ffl_maxd(-at.x - s->milestone.room_west, at.x - s->milestone.room_east) + r->shift / 2,
                0);
            site *best = &s->candidates[j / BLOCK_SIDE * BLOCKS + i / BLOCK_SIDE];
            for (int turn = 0; turn < TURNS && xz_dot(out, out) <= 1; turn++) {
                site place = judge(s, atlas, at, headings[turn]);
                place.cost += (float)(0.3 * xz_dot(out, out) + CRAMPED_COST * cramped / r->stride);
                *best = place.cost < best->cost ? place : *best;
            }
        }
}

typedef enum verdict { DROWNED, PASSABLE, ROUGH_STATION, STATION } verdict;

/* How far from the joint the nth sounding is. */
static double sounding_at(const siting *s, int n)
{
    const ffl_railway *r = s->railway;
    const double near = 2 * r->straight,
                 far = level_length(r) + (s->is_wary ? WARY : COMMITTED) * r->straight;
    int beyond = n - ffl_clampi(n, -SOUNDINGS, SOUNDINGS);
    return (n - beyond) * (near / SOUNDINGS) + beyond * ((far - near) / SOUNDINGS);
}

/* Looks at the true ground, and raises the place to clear any water that the line could not. */
static ffl_status inspect(ffl_job *job, const siting *s, site *place, verdict *result)
{
    enum { MIDDLE = 2 * SOUNDINGS, COUNT = 3 * (2 * MIDDLE + 1) };
    const ffl_railway *r = s->railway;
    ffl_mark mark = ffl_scratch_mark(job);
    ffl_xz *places = FFL_SCRATCH(job, ffl_xz, COUNT);
    if (!places)
        return FFL_FAIL_MEMORY(job->error);
    for (int i = 0; i < COUNT; i++) {
        ffl_xz middle =
            xz_step(xz_add(s->brief.origin, place->at), place->heading, sounding_at(s, i / 3 - MIDDLE));
        places[i] = xz_step(middle, xz_right_of(place->heading), (i % 3 - 1) * YARD_HALF_WIDTH_M);
    }
    ffl_soundings found;
    FFL_TRY(ffl_country_sound_at(job, &s->brief.country, places, COUNT, r->country.spacing, &found));
    double low = INFINITY, high = -INFINITY, water = -INFINITY;
    bool dry = true;
    for (int i = 0; i < COUNT; i++) {
        double along = fabs(sounding_at(s, i / 3 - MIDDLE));
        bool near = along <= 2 * r->straight;
        double climb = near ? 0 : (s->is_wary ? 0.7 : 1) * climb_within(r, along);
        if (found.wet[i] && found.ground[i] - FFL_COVER_M < place->y - climb)
            water = ffl_maxd(water, found.ground[i] + found.water[i] +
                                        (near ? FFL_CLEARANCE_M : BARE_CLEARANCE_M - climb));
        if (along > r->straight)
            continue;
        low = ffl_mind(low, found.ground[i]);
        high = ffl_maxd(high, found.ground[i]);
        dry &= !found.wet[i];
    }
    ffl_scratch_rewind(job, mark);
    place->y =
        ffl_clampd(ffl_maxd(water, dry ? 0.5 * (low + high) + 1 : place->y), s->lowest, s->highest);
    double off = ffl_maxd(place->y - 1 - low, high - place->y);
    *result = water > place->y               ? DROWNED
              : !dry || off > ROUGH_WITHIN_M ? PASSABLE
              : off > LEVEL_WITHIN_M         ? ROUGH_STATION
                                             : STATION;
    return FFL_OK;
}

static ffl_status choose(ffl_job *job, siting *s, int inspections, ffl_end *joint)
{
    const ffl_railway *r = s->railway;
    verdict best = DROWNED;
    for (int n = 0; n < inspections && best != STATION; n++) {
        site *next = s->candidates;
        for (site *other = next; other < s->candidates + CANDIDATES; other++)
            next = other->cost < next->cost ? other : next;
        if (n > 0 && next->cost == INFINITY)
            break;
        verdict found;
        FFL_TRY(inspect(job, s, next, &found));
        next->cost = INFINITY;
        if (n > 0 && found <= best)
            continue;
        best = found;
        *joint = (ffl_end){.at = xz_add(s->brief.origin, next->at),
                           .y = next->y,
                           .straight = r->straight,
                           .heading = next->heading,
                           .forward = s->milestone.forward,
                           .platform = found >= ROUGH_STATION ? PLATFORM_SHARE * r->straight : 0};
    }
    return FFL_OK;
}

static ffl_status search(ffl_job *job, siting *s, int inspections, ffl_end *joint)
{
    const ffl_railway *r = s->railway;
    ffl_atlas atlas;
    ffl_status status = ffl_atlas_open(&atlas, job, &s->brief,
                                       bounds_grown((ffl_area){0}, r->shift + APPROACH * r->straight),
                                       ffl_maxd(r->straight / 6, r->shift / 64));
    if (status == FFL_OK) {
        find_candidates(s, &atlas);
        status = atlas.status;
    }
    ffl_atlas_close(&atlas);
    FFL_TRY(status);
    return choose(job, s, inspections, joint);
}

static ffl_status find_site(ffl_job *job, siting s, ffl_joint *joint)
{
    const ffl_end *end = &joint->end;
    FFL_TRY(search(job, &s, s.is_wary || s.railway->keeps_to_valleys ? CANDIDATES : INSPECTIONS,
                   &joint->end));
    s.brief.country.water = FFL_WATER_SEEN;
    s.lowest = s.highest = end->y;
    verdict found;
    FFL_TRY(
        inspect(job, &s, &(site){xz_sub(end->at, s.brief.origin), end->heading, end->y, 0}, &found));
    joint->is_risky = found == DROWNED;
    return FFL_OK;
}

/* The key's level is the water to go by. */
static ffl_status make_site(ffl_job *job, const void *user, const ffl_cache_key *key, void **result,
                            size_t *bytes)
{
    const ffl_railway *r = user;
    ffl_cached section;
    int place;
    FFL_TRY(ffl_section_of_leg(job, r, key->x, &section, &place));
    siting s = {.railway = r, .milestone = ((const ffl_section *)section.data)->milestones[place]};
    ffl_cache_release(job->context, &section);
    s.brief =
        (ffl_brief){.country = r->country,
                    .origin = {floor(16 * s.milestone.at.x) / 16, floor(16 * s.milestone.at.z) / 16}};
    s.brief.country.water = r->keeps_to_valleys ? FFL_WATER_SEEN : (ffl_which_water)key->level;
    const double least = ffl_mind(s.milestone.y, r->country.sea_level + FFL_CLEARANCE_M + 1);
    s.lowest = ffl_maxd(s.milestone.y - r->tolerance, least);
    s.highest = s.milestone.y + r->tolerance;
    s.is_wary = key->level == FFL_WATER_SEEN;
    /* A narrow valley's floor may be far from the height that a section saw. */
    ffl_joint joint, deep;
    if (s.is_wary || r->keeps_to_valleys) {
        s.lowest = least;
        s.highest = INFINITY;
        FFL_TRY(ffl_narrow_joint(job, r, key->x, false, &s.lowest, &s.highest));
        /* The line's start seldom has to wait for the section behind it. */
        if (!s.is_wary && key->x == 0) {
            FFL_TRY(find_site(job, s, &joint));
            if (fabs(joint.end.y - s.milestone.y) <= r->tolerance)
                return ffl_keep_copy(job, &joint, sizeof joint, result, bytes);
        }
        FFL_TRY(ffl_narrow_joint(job, r, key->x - 1, true, &s.lowest, &s.highest));
    }
    FFL_TRY(find_site(job, s, &joint));
    if (s.is_wary && joint.is_risky) {
        s.highest = s.lowest; /* to pass under the water instead */
        FFL_TRY(find_site(job, s, &deep));
        joint = deep.is_risky ? joint : deep;
    }
    return ffl_keep_copy(job, &joint, sizeof joint, result, bytes);
}

ffl_status ffl_site_joint(ffl_job *job, const ffl_railway *r, int64_t leg, ffl_which_water water,
                          ffl_joint *joint)
{
    ffl_cache_key key = {.kind = FFL_CACHED_SITE, .level = (int32_t)water, .x = ffl_leg_number(r, leg)};
    return ffl_railway_recall(job, r, key, make_site, joint, sizeof *joint);
}
