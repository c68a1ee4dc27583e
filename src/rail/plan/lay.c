/* Runs the steps, checks what comes out against the limits, and tries again where it falls short. */
#include "base/memory.h"
#include "rail/plan/steps.h"

enum { SEARCHES = 4 };

static const double RADIUS_SHARE = 0.99; /* so that rounded figures are within the limit too */
static const double GRADE_SHARES[SEARCHES] = {0.9, 0.85, 0.78, 0.7}; /* the rest is for the profile */
static const double SNAGS_APART_M = 100;

typedef struct tries {
    ffl_brief *brief;
    ffl_line *best;
    int faults;     /* faulty pegs of the best */
    bool too_tight; /* one try could not be eased to the radius */
} tries;

static bool keeps_to_limits(tries *t, const ffl_stakes *stakes)
{
    const ffl_brief *brief = t->brief;
    for (int i = 0; i < stakes->count; i++) {
        const ffl_peg *peg = &stakes->pegs[i];
        bool turns_back = i > 0 && xz_dot(peg->heading, peg[-1].heading) < 0.9;
        if (turns_back || !(fabsf(peg->curvature) * brief->standard.min_radius <= RADIUS_SHARE)) {
            t->too_tight = true;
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

static ffl_status follow(ffl_job *job, tries *t, const ffl_path *guide, bool fit)
{
    ffl_brief *brief = t->brief;
    ffl_spline spline;
    ffl_stakes stakes;
    FFL_TRY(ffl_relax(job, brief, guide, fit, &spline));
    FFL_TRY(ffl_stake_out(job, brief, &spline, &stakes));
    if (!keeps_to_limits(t, &stakes))
        return FFL_OK;
    FFL_TRY(ffl_sound_stakes(job, brief, &stakes));
    FFL_TRY(ffl_find_profile(job, brief, &stakes));
    FFL_TRY(ffl_choose_structures(job, brief, &stakes));
    int faults = note_snags(brief, &stakes);
    if (t->best && faults >= t->faults)
        return FFL_OK;
    ffl_free(job->context, t->best);
    t->faults = faults;
    ffl_line head = {.info = {.length = stakes.length,
                              .platforms = {brief->from.platform, brief->to.platform},
                              .bed_depth = ffl_bed_depth(&brief->standard),
                              .way = (int32_t)brief->standard.way},
                     .origin = brief->origin,
                     .step = stakes.step,
                     .peg_count = stakes.count};
    return ffl_line_make(job, &head, stakes.pegs, stakes.structures, &t->best);
}

static ffl_status try_each(ffl_job *job, tries *t, ffl_path *guide)
{
    const ffl_brief *brief = t->brief;
    double direct = xz_distance(brief->from.at, brief->to.at);
    bool plain = ffl_has_room_to_climb(brief, direct);
    /* Over a few steps, a search has nothing to offer but a detour to gain height. */
    int first = plain && direct < 3 * ffl_finest_step(&brief->standard) ? SEARCHES : 0;
    /* After the searches comes the plain curve: fitted to the ground, and at last as it is. */
    for (int n = first; n < SEARCHES + (plain ? 2 : 0) && (!t->best || t->faults); n++) {
        ffl_mark mark = ffl_scratch_mark(job);
        guide->count = 0;
        if (n < SEARCHES)
            FFL_TRY(
                ffl_guide_by_search(job, brief, GRADE_SHARES[n] * brief->standard.max_grade, guide));
        else
            FFL_TRY(ffl_guide_plainly(job, brief, guide));
        if (guide->count)
            FFL_TRY(follow(job, t, guide, n <= SEARCHES));
        else
            n = SEARCHES - 1; /* a gentler grade would do no better */
        ffl_scratch_rewind(job, mark);
    }
    return FFL_OK;
}

static ffl_status explain(const tries *t, ffl_error *error)
{
    const ffl_brief *b = t->brief;
    double rise = fabs(b->to.y - b->from.y), direct = xz_distance(b->from.at, b->to.at);
    double room = ffl_mind(b->fence.east - b->fence.west, b->fence.south - b->fence.north);
    if (ffl_has_room_to_climb(b, direct))
        return FFL_FAIL(error, FFL_ERROR_LIMIT, "min_radius",
                        "the map has no room for curves with a radius of %g m; lower min_radius",
                        b->standard.min_radius);
    bool cramped = t->too_tight || room < 3 * b->standard.min_radius;
    return FFL_FAIL(
        error, FFL_ERROR_LIMIT, cramped ? "min_radius" : "max_grade",
        "the ends are %.0f m apart and differ by %.0f m in height, which takes %.0f m of line "
        "at a grade of %g%%, and no way was found to wind so far with a radius of %g m; "
        "raise max_grade or lower min_radius",
        direct, rise, rise / b->standard.max_grade, 100 * b->standard.max_grade,
        b->standard.min_radius);
}

ffl_status ffl_lay_line(ffl_job *job, ffl_brief *brief, ffl_line **line)
{
    tries t = {.brief = brief};
    ffl_path guide = {0};
    ffl_status status = try_each(job, &t, &guide);
    ffl_free(job->context, guide.points);
    if (status != FFL_OK) {
        ffl_free(job->context, t.best);
        return status;
    }
    *line = t.best;
    return t.best ? FFL_OK : explain(&t, job->error);
}
