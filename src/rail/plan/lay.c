/* Runs the steps, checks what comes out against the limits, and tries again where it falls short. A
 * line with a flaw is never handed over: see ffl_footing. */
#include "base/memory.h"
#include "rail/plan/steps.h"

#include <string.h>

enum { SEARCHES = 4, NARROWEST_BEAM = 32 };

static const double RADIUS_SHARE = 0.99; /* so that rounded figures are within the limit too */
static const double GRADE_SHARES[SEARCHES] = {0.9, 0.85, 0.78, 0.7}; /* the rest is for the profile */
static const double SNAGS_APART_M = 100;
static const double LEAD_GROWTH = 1.5; /* a try that is too tight is mostly so beside an end */
static const double SHORT_LINE_M = 3000;
static const double NIMBLE_RADIUS_M = 50; /* a line with curves this tight can follow most ground */

/* A run of tries, each of which keeps away from the faults of those before. */
typedef struct tries {
    ffl_brief brief;
    ffl_path guide;
    ffl_line *best;
    int faults, flaws, misses; /* pegs of the best; see count_misses */
    double cost;               /* of the best */
    bool is_drowned;           /* the best is, somewhere */
    bool cuts_pad;             /* likewise */
    bool too_tight;            /* one try could not be eased to the radius */
    ffl_xz tight_spot;
    bool heeds_no_deck; /* the search does not, and leaves it to the profile to keep bridges low */
} tries;

static bool keeps_to_limits(tries *t, const ffl_stakes *stakes)
{
    const ffl_brief *brief = &t->brief;
    for (int i = 0; i < stakes->count; i++) {
        const ffl_peg *peg = &stakes->pegs[i];
        bool turns_back = i > 0 && xz_dot(peg->heading, peg[-1].heading) < 0.9;
        if (turns_back || !(fabsf(peg->curvature) * brief->standard.min_radius <= RADIUS_SHARE)) {
            t->too_tight = true;
            t->tight_spot = peg->at;
            return false;
        }
        if (bounds_beyond(brief->fence, peg->at) > 1e-3)
            return false;
    }
    return ffl_has_room_to_climb(brief, stakes->length);
}

/* Returns how many pegs are faulty, and has later tries keep away from them. */
static int note_snags(ffl_brief *brief, const ffl_stakes *stakes)
{
    int faults = 0, latest = -1;
    for (int i = 0; i < stakes->count; i++) {
        if (!stakes->footings[i].faulty)
            continue;
        faults++;
        if (brief->snag_count < FFL_MOST_SNAGS &&
            (latest < 0 || (i - latest) * stakes->step > SNAGS_APART_M))
            brief->snags[brief->snag_count++] = stakes->pegs[latest = i].at;
    }
    return faults;
}

static ffl_status keep(ffl_job *job, tries *t, const ffl_stakes *stakes, int faults, int misses)
{
    const ffl_brief *brief = &t->brief;
    t->faults = faults;
    t->misses = misses;
    t->flaws = 0;
    t->cost = 0;
    t->is_drowned = t->cuts_pad = false;
    for (int i = 0; i < stakes->count; i++) {
        ffl_peg *peg = &stakes->pegs[i];
        peg->water = stakes->footings[i].seen_depth;
        ffl_terrain under = {.top = peg->ground + peg->water, .wet = peg->water > 0};
        t->cost += stakes->step * ffl_terrain_cost(&brief->tariff, &under, peg->y);
        t->flaws += stakes->footings[i].flawed;
        t->cuts_pad |= stakes->footings[i].off_pad < 0;
        t->is_drowned |= stakes->footings[i].flawed && stakes->footings[i].wet;
    }
    ffl_line head = {.info = {.length = stakes->length,
                              .platforms = {brief->from.platform, brief->to.platform},
                              .bed_depth = ffl_bed_depth(&brief->standard),
                              .way = (int32_t)brief->standard.way},
                     .track = ffl_track_of(&brief->standard),
                     .is_gravel = brief->standard.is_gravel,
                     .origin = brief->origin,
                     .step = stakes->step,
                     .peg_count = stakes->count,
                     .water = brief->country.water};
    ffl_free(job->context, t->best);
    return ffl_line_make(job, &head, stakes->pegs, stakes->structures, &t->best);
}

/* A score for the pegs that are off a pad's level. A ramp leaves the pad whole, so it counts for
 * little, and is not worth planning a long line again. */
static int count_misses(const ffl_stakes *stakes)
{
    int cuts = 0, ramps = 0;
    for (int i = 0; i < stakes->count; i++) {
        cuts += stakes->footings[i].off_pad < 0;
        ramps += stakes->footings[i].off_pad > 0 && stakes->length < SHORT_LINE_M;
    }
    return 100 * cuts + ramps;
}

/* Of stakes that have their heights. */
static ffl_status judge(ffl_job *job, tries *t, ffl_stakes *stakes)
{
    FFL_TRY(ffl_meet(job, &t->brief, stakes));
    FFL_TRY(ffl_choose_structures(job, &t->brief, stakes));
    int faults = note_snags(&t->brief, stakes), misses = count_misses(stakes);
    t->brief.pad_misses += misses > 0;
    const bool is_better = faults < t->faults || (faults == t->faults && misses < t->misses);
    return !t->best || is_better ? keep(job, t, stakes, faults, misses) : FFL_OK;
}

static ffl_status follow_guide(ffl_job *job, tries *t, ffl_fitting fitting)
{
    ffl_brief *brief = &t->brief;
    ffl_mark mark = ffl_scratch_mark(job);
    ffl_spline spline;
    ffl_stakes stakes;
    FFL_TRY(ffl_relax(job, brief, &t->guide, fitting, &spline));
    FFL_TRY(ffl_stake_out(job, brief, &spline, &stakes));
    if (keeps_to_limits(t, &stakes)) {
        FFL_TRY(ffl_sound_stakes(job, brief, &stakes));
        FFL_TRY(ffl_find_profile(job, brief, &stakes));
        FFL_TRY(judge(job, t, &stakes));
    }
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

static bool is_done(const tries *t)
{
    return t->best && !t->faults && !t->misses;
}

static bool is_sound(const tries *t)
{
    return t->best && !t->flaws;
}

static bool can_go_straight(const ffl_brief *b)
{
    return ffl_has_room_to_climb(b, xz_distance(b->from.at, b->to.at));
}

static bool is_worth_a_search(const ffl_brief *b)
{
    return !can_go_straight(b) || !ffl_is_short_hop(&b->standard, b->from.at, b->to.at);
}

static ffl_status try_contours(ffl_job *job, tries *t)
{
    for (int n = 1; n < SEARCHES && is_worth_a_search(&t->brief) && !is_done(t); n++) {
        t->guide.count = 0;
        FFL_TRY(ffl_guide_by_search(job, &t->brief,
                                    ffl_grade_share(&t->brief) * GRADE_SHARES[ffl_mini(n, 2)] *
                                        t->brief.standard.max_grade,
                                    NARROWEST_BEAM << (n - 1), &t->guide));
        if (t->guide.count)
            FFL_TRY(follow_guide(job, t, FFL_FIT_APART));
    }
    return FFL_OK;
}

static ffl_brief with_any_deck(ffl_brief brief)
{
    brief.standard.max_deck = brief.tariff.deck = INFINITY;
    return brief;
}

static ffl_status try_freely(ffl_job *job, tries *t, int searches)
{
    for (int n = 0; n < searches && is_worth_a_search(&t->brief) && !is_done(t); n++) {
        t->guide.count = 0;
        const ffl_brief brief = t->heeds_no_deck ? with_any_deck(t->brief) : t->brief;
        FFL_TRY(ffl_guide_by_search(
            job, &brief, ffl_grade_share(&brief) * GRADE_SHARES[n] * brief.standard.max_grade, 0,
            &t->guide));
        if (!t->guide.count)
            break; /* a gentler grade would do no better */
        FFL_TRY(follow_guide(job, t, FFL_FIT));
        t->brief.lead *= t->too_tight ? LEAD_GROWTH : 1;
    }
    /* Then the plain curve: fitted to the ground, and at last as it is. */
    for (int n = 0; n < 2 && can_go_straight(&t->brief) && !is_done(t); n++) {
        t->guide.count = 0;
        FFL_TRY(ffl_guide_plainly(job, &t->brief, &t->guide));
        FFL_TRY(follow_guide(job, t, n ? FFL_NO_FIT : FFL_FIT));
    }
    /* Ends that are too steep for that may still be too close for a search's steps. */
    for (int side = 1;
         side >= -1 && ffl_is_route(&t->brief) && !can_go_straight(&t->brief) && !is_done(t);
         side -= 2) {
        t->guide.count = 0;
        FFL_TRY(ffl_guide_by_arc(job, &t->brief, GRADE_SHARES[1] * t->brief.standard.max_grade, side,
                                 &t->guide));
        if (t->guide.count)
            FFL_TRY(follow_guide(job, t, FFL_NO_FIT));
    }
    return FFL_OK;
}

/* Drops the line and the snags. */
static tries *afresh(ffl_job *job, tries *t, const ffl_brief *brief)
{
    ffl_free(job->context, t->best);
    *t = (tries){.brief = *brief, .guide = t->guide};
    return t;
}

/* The last resort: a low bridge over water, or a shallow tunnel under it. */
static ffl_status try_tightly(ffl_job *job, tries *t, ffl_brief brief)
{
    /* With what a vertical curve takes off a crest, or adds in a sag. */
    float rounding = (float)(0.3 * brief.standard.max_grade * ffl_vertical_curve(&brief.standard));
    brief.tariff.clearance = 1 + rounding;
    brief.tariff.cover = (float)ffl_least_cover(&brief.standard) + rounding;
    brief.is_tight = true;
    return try_freely(job, afresh(job, t, &brief), SEARCHES);
}

static ffl_status hand_over(ffl_job *job, tries *t, ffl_status status, ffl_line **line)
{
    ffl_free(job->context, t->guide.points);
    *line = status == FFL_OK && is_sound(t) ? t->best : NULL;
    if (!*line)
        ffl_free(job->context, t->best);
    return status;
}

static ffl_status try_for_leg(ffl_job *job, tries *t, ffl_brief brief)
{
    FFL_TRY(try_freely(job, afresh(job, t, &brief), SEARCHES));
    brief.country.water = FFL_WATER_SEEN;
    if (!is_sound(t) && t->flaws != t->faults)
        FFL_TRY(try_freely(job, afresh(job, t, &brief), SEARCHES));
    return is_sound(t) ? FFL_OK : try_tightly(job, t, brief);
}

ffl_status ffl_lay_leg(ffl_job *job, const ffl_brief *brief, ffl_line **line)
{
    tries t = {0};
    return hand_over(job, &t, try_for_leg(job, &t, *brief), line);
}

static ffl_status try_along(ffl_job *job, tries *t)
{
    for (int n = 0; n < SEARCHES && !is_done(t); n++) {
        t->brief.is_tight = n > 1;
        FFL_TRY(follow_guide(job, t, n == 1 ? FFL_NO_FIT : n < 3 ? FFL_FIT_APART : FFL_FIT));
    }
    return FFL_OK;
}

ffl_status ffl_lay_along(ffl_job *job, const ffl_brief *brief, const ffl_path *guide, ffl_line **line,
                         ffl_xz *trouble)
{
    tries t = {.brief = *brief, .guide = *guide, .tight_spot = brief->to.at};
    ffl_status status = try_along(job, &t);
    *trouble = t.brief.snag_count ? t.brief.snags[0] : t.tight_spot;
    t.guide.points = NULL;
    return hand_over(job, &t, status, line);
}

static ffl_status try_again(ffl_job *job, tries *t, const ffl_line *draft)
{
    ffl_stakes stakes = {FFL_SCRATCH(job, ffl_peg, draft->peg_count), .count = draft->peg_count,
                         .step = draft->step, .length = draft->info.length};
    if (!stakes.pegs)
        return FFL_FAIL_MEMORY(job->error);
    memcpy(stakes.pegs, draft->pegs, (size_t)stakes.count * sizeof *stakes.pegs);
    FFL_TRY(ffl_sound_stakes(job, &t->brief, &stakes));
    return judge(job, t, &stakes);
}

ffl_status ffl_lay_again(ffl_job *job, const ffl_brief *brief, const ffl_line *draft, ffl_line **line,
                         ffl_xz *trouble)
{
    tries t = {.brief = *brief};
    const ffl_status status = try_again(job, &t, draft);
    *trouble = t.brief.snags[0];
    return hand_over(job, &t, status, line);
}

static double tallest_deck(const ffl_line *line)
{
    double tallest = 0;
    for (int i = 0; i < line->peg_count; i++)
        tallest = ffl_maxd(tallest, ffl_peg_deck(&line->pegs[i]));
    return tallest;
}

/* Finds which limit is in the way. */
static ffl_status explain(ffl_job *job, tries *t, const ffl_brief *b)
{
    const ffl_standard *s = &b->standard;
    const bool was_flawed = t->best, too_tight = t->too_tight;
    const bool cuts_pad = t->best && t->cuts_pad;
    const ffl_brief any_deck = with_any_deck(*b);
    FFL_TRY(try_freely(job, afresh(job, t, &any_deck), 2));
    if (is_sound(t) && tallest_deck(t->best) <= s->max_deck)
        return FFL_OK;
    if (is_sound(t))
        return FFL_FAIL(job->error, FFL_ERROR_LIMIT, "max_deck",
                        "with a radius of %g m, no line was found with its bridges under %g m, but one "
                        "with a bridge of %.0f m; raise `max_deck`, lower `min_radius`, or move an end "
                        "off the steep ground",
                        s->min_radius, s->max_deck, tallest_deck(t->best));
    if (cuts_pad)
        return FFL_FAIL(job->error, FFL_ERROR_LIMIT, "max_grade",
                        "at a grade of %g%%, no line was found that does not cut into a pad; raise "
                        "`max_grade`, or move an end farther from it",
                        100 * s->max_grade);
    if (was_flawed || t->best)
        return FFL_FAIL(job->error, FFL_ERROR_LIMIT, "max_grade",
                        "at a grade of %g%%, no line was found that clears both the water and itself; "
                        "raise `max_grade`, or move an end",
                        100 * s->max_grade);
    if (can_go_straight(b))
        return FFL_FAIL(job->error, FFL_ERROR_LIMIT, "min_radius",
                        "the map has no room for curves with a radius of %g m; lower `min_radius`",
                        s->min_radius);
    double rise = fabs(b->to.y - b->from.y),
           room = ffl_mind(b->fence.east - b->fence.west, b->fence.south - b->fence.north);
    return FFL_FAIL(
        job->error, FFL_ERROR_LIMIT, too_tight || room < 3 * s->min_radius ? "min_radius" : "max_grade",
        "the ends are %.0f m apart and differ by %.0f m in height, which takes %.0f m of line "
        "at a grade of %g%%, and no way was found to wind so far with a radius of %g m; "
        "raise `max_grade` or lower `min_radius`",
        xz_distance(b->from.at, b->to.at), rise, rise / s->max_grade, 100 * s->max_grade,
        s->min_radius);
}

/* A line whose curves are too wide to follow the ground may do better through it. */
static ffl_status try_for_route(ffl_job *job, tries *t, tries *other, const ffl_brief *brief)
{
    FFL_TRY(try_contours(job, afresh(job, other, brief)));
    if (!is_sound(other) || brief->standard.min_radius > NIMBLE_RADIUS_M)
        FFL_TRY(try_freely(job, afresh(job, t, brief), is_sound(other) ? 1 : SEARCHES));
    const bool is_better =
        other->misses == t->misses ? other->cost < t->cost : other->misses < t->misses;
    if (is_sound(other) && (!is_sound(t) || is_better)) {
        tries dearer = *t;
        *t = *other;
        *other = dearer;
    }
    if (t->is_drowned || t->cuts_pad)
        FFL_TRY(try_tightly(job, t, *brief));
    /* A search sees a gorge too late to start down a long ramp to it. */
    if (!t->best) {
        const bool too_tight = t->too_tight;
        afresh(job, t, brief)->heeds_no_deck = true;
        t->brief.is_tight = true;
        FFL_TRY(try_freely(job, t, 2));
        t->too_tight |= too_tight;
        if (!is_sound(t)) {
            ffl_free(job->context, t->best);
            t->best = NULL;
        }
    }
    return is_sound(t) ? FFL_OK : explain(job, t, brief);
}

ffl_status ffl_lay_route(ffl_job *job, const ffl_brief *brief, ffl_line **line)
{
    tries t = {0}, other = {0};
    ffl_status status = try_for_route(job, &t, &other, brief);
    ffl_free(job->context, other.guide.points);
    ffl_free(job->context, other.best);
    return hand_over(job, &t, status, line);
}
