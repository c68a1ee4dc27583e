/* Where joints end up. Each stays at its site, unless water stops one of its legs. Then it is sited
 * again, and if that is not enough on a short loop, the loop's low joints are lifted until it is clear.
 */
#include "base/memory.h"
#include "rail/main/railway.h"

enum { EFFORT = 1 << 18 };

/* A loop with shorter legs than this has little room to go round water, and is quick to try whole. */
static const double SHORT_LEG_M = 5000;
static const double FIRST_LIFT_M = 6, LIFT_GROWTH = 1.6;
static const double LEAD_RADII = 0.7;

/* The part of a section's course that passes through a leg's corridor. */
static void set_course(ffl_brief *brief, const ffl_section *s, ffl_area corridor)
{
    int first = 0, end = s->course_count;
    while (first < end && bounds_beyond(corridor, s->course[first]) > 0)
        first++;
    while (first < end && bounds_beyond(corridor, s->course[end - 1]) > 0)
        end--;
    brief->course = s->course + first;
    brief->course_count = (size_t)(end - first);
}

ffl_status ffl_lay_between(ffl_job *job, const ffl_railway *r, int64_t leg, ffl_end from, ffl_end to,
                           ffl_line **line)
{
    ffl_brief brief = {.country = r->country,
                       .standard = r->standard,
                       .tariff = r->tariff,
                       .origin = from.at,
                       .from = from,
                       .to = to,
                       .effort = EFFORT};
    ffl_cached section;
    int place;
    FFL_TRY(ffl_section_of_leg(job, r, leg, &section, &place));
    const ffl_section *s = section.data;
    brief.fence = bounds_from(s->corridors[place], brief.origin);
    brief.lead = r->keeps_to_valleys ? LEAD_RADII * r->freedom * r->standard.min_radius : 0;
    if (r->keeps_to_valleys)
        set_course(&brief, s, s->corridors[place]);
    brief.from.at = (ffl_xz){0, 0};
    brief.to.at = xz_sub(to.at, brief.origin);
    const ffl_status status = ffl_lay_leg(job, &brief, line);
    ffl_cache_release(job->context, &section);
    return status;
}

static ffl_status try_leg(ffl_job *job, const ffl_railway *r, int64_t leg, ffl_end from, ffl_end to,
                          bool *laid)
{
    ffl_line *line;
    FFL_TRY(ffl_lay_between(job, r, leg, from, to, &line));
    *laid = line;
    ffl_free(job->context, line);
    return FFL_OK;
}

static ffl_status make_trial(ffl_job *job, const void *user, const ffl_cache_key *key, void **result,
                             size_t *bytes)
{
    ffl_joint from, to;
    bool laid;
    FFL_TRY(ffl_site_joint(job, user, key->x, FFL_WATER_DUG, &from));
    FFL_TRY(ffl_site_joint(job, user, key->x + 1, FFL_WATER_DUG, &to));
    FFL_TRY(try_leg(job, user, key->x, from.end, to.end, &laid));
    return ffl_keep_copy(job, &laid, sizeof laid, result, bytes);
}

static bool is_short_wet_loop(const ffl_railway *r)
{
    return r->loop_legs && r->stride < SHORT_LEG_M && r->country.world->water.is_wet;
}

static ffl_status move_if_stopped(ffl_job *job, const ffl_railway *r, int64_t leg, ffl_end *end,
                                  bool *moved)
{
    ffl_joint joint;
    FFL_TRY(ffl_site_joint(job, r, leg, FFL_WATER_DUG, &joint));
    bool laid = true;
    for (int64_t n = leg - 1; n <= leg && laid && (joint.is_risky || is_short_wet_loop(r)); n++) {
        ffl_cache_key key = {.kind = FFL_CACHED_TRIAL, .x = ffl_leg_number(r, n)};
        FFL_TRY(ffl_railway_recall(job, r, key, make_trial, &laid, sizeof laid));
    }
    if (!laid)
        FFL_TRY(ffl_site_joint(job, r, leg, FFL_WATER_SEEN, &joint));
    *end = joint.end;
    *moved |= !laid;
    return FFL_OK;
}

/* Lifting to one height makes no leg steeper. */
static ffl_end lifted(ffl_end end, double least)
{
    if (end.y < least) {
        end.y = least;
        end.platform = 0;
    }
    return end;
}

/* The least height for the joints of a short loop. One that is above all the ground cannot fail. */
static ffl_status make_lift(ffl_job *job, const void *user, const ffl_cache_key *key, void **result,
                            size_t *bytes)
{
    (void)key;
    const ffl_railway *r = user;
    ffl_end ends[FFL_MOST_LOOP_LEGS + 1];
    bool moved = false;
    double least = INFINITY, lift = FIRST_LIFT_M;
    for (int n = 0; n <= r->loop_legs; n++) {
        FFL_TRY(move_if_stopped(job, r, n, &ends[n], &moved));
        least = ffl_mind(least, ends[n].y);
    }
    for (bool laid = !moved; !laid && least < r->country.ground->high + FIRST_LIFT_M;
         lift *= LIFT_GROWTH) {
        laid = true;
        for (int n = 0; n < r->loop_legs && laid; n++)
            FFL_TRY(try_leg(job, r, n, lifted(ends[n], least), lifted(ends[n + 1], least), &laid));
        least += laid ? 0 : lift;
    }
    return ffl_keep_copy(job, &least, sizeof least, result, bytes);
}

static ffl_status make_joint(ffl_job *job, const void *user, const ffl_cache_key *key, void **result,
                             size_t *bytes)
{
    ffl_end end;
    double least = -INFINITY;
    FFL_TRY(move_if_stopped(job, user, key->x, &end, &(bool){false}));
    if (is_short_wet_loop(user))
        FFL_TRY(ffl_railway_recall(job, user, (ffl_cache_key){.kind = FFL_CACHED_LIFT}, make_lift,
                                   &least, sizeof least));
    end = lifted(end, least);
    return ffl_keep_copy(job, &end, sizeof end, result, bytes);
}

ffl_status ffl_joint_before(ffl_job *job, const ffl_railway *r, int64_t leg, ffl_end *joint)
{
    ffl_cache_key key = {.kind = FFL_CACHED_JOINT, .x = ffl_leg_number(r, leg)};
    return ffl_railway_recall(job, r, key, make_joint, joint, sizeof *joint);
}
