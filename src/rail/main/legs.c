/* The legs of the main line. */
#include "base/float_mode.h"
#include "base/store.h"
#include "rail/main/railway.h"
#include "world/swath.h"

enum { MOST_TRIMMED = 16 }; /* legs at each end of a wide window that are checked against it */

static ffl_status make_leg(ffl_job *job, const void *user, const ffl_cache_key *key, void **result,
                           size_t *bytes)
{
    const ffl_railway *r = user;
    ffl_end from, to;
    ffl_line *line;
    FFL_TRY(ffl_joint_before(job, r, key->x, &from));
    FFL_TRY(ffl_joint_before(job, r, key->x + 1, &to));
    FFL_TRY(ffl_lay_between(job, r, key->x, from, to, &line));
    if (!line)
        return FFL_FAIL(job->error, FFL_ERROR_LIMIT, "max_grade",
                        "leg %.0f of the railway, from %.0f,%.0f, can get neither over nor under the "
                        "water in its way at a grade of %g%% "
                        "and a radius of %g m; raise railway.max_grade or lower railway.min_radius",
                        (double)key->x, from.at.x, from.at.z, 100 * r->standard.max_grade,
                        r->standard.min_radius);
    line->info.loop_legs = r->loop_legs;
    *result = line;
    *bytes = line->bytes;
    return FFL_OK;
}

static bool is_lasting(const ffl_world *world)
{
    for (size_t i = 0; i < world->features.listed; i++)
        if (world->features.members[i].op->is_fleeting)
            return false;
    return !world->natural->is_fleeting;
}

static ffl_status get_leg(ffl_job *job, const ffl_railway *r, int64_t leg, ffl_cached *cached)
{
    ffl_cache_key key = {.source = r->key, .kind = FFL_CACHED_LEG, .x = ffl_leg_number(r, leg)};
    static const ffl_storing STORING = {make_leg, .is_slow = true, .relink = ffl_line_relink};
    return ffl_cache_get_stored(job, &key, is_lasting(r->country.world), &STORING, r, cached);
}

ffl_status ffl_each_leg_within(ffl_job *job, const ffl_railway *r, ffl_area area,
                               ffl_laid_visitor *visit, void *user)
{
    int64_t first, last;
    FFL_TRY(ffl_legs_abreast(job, r, area, &first, &last));
    for (int64_t leg = first; leg <= last; leg++) {
        bool meets;
        FFL_TRY(ffl_corridor_meets(job, r, leg, area, &meets));
        if (!meets)
            continue;
        ffl_cached cached;
        FFL_TRY(get_leg(job, r, leg, &cached));
        const ffl_line *line = cached.data;
        ffl_status status = bounds_meet(line->info.bounds, area) ? visit(user, line) : FFL_OK;
        ffl_cache_release(job->context, &cached);
        FFL_TRY(status);
    }
    return FFL_OK;
}

ffl_status ffl_world_leg(const ffl_world *world, int64_t leg, ffl_line **line,
                         const ffl_monitor *monitor, ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_world_leg(world, leg, line, monitor, error));
    FFL_NEED(line, error);
    *line = NULL;
    FFL_NEED(world, error);
    const ffl_railway railway = ffl_railway_of(world), *r = &railway;
    FFL_TRY(ffl_railway_check(r, error));
    if (!r->loop_legs && (leg < -r->last_leg || leg > r->last_leg))
        return FFL_FAIL(error, FFL_ERROR_LIMIT, "leg",
                        "leg %.0f is past the edge of the world; the last is %.0f either way",
                        (double)leg, (double)r->last_leg);
    ffl_job job;
    ffl_call call;
    ffl_cached cached = {0};
    ffl_job_begin(&job, &call, world->context, monitor, error);
    ffl_status status = get_leg(&job, r, leg, &cached);
    if (status == FFL_OK)
        status = ffl_line_hand_out(&job, cached.data, line);
    ffl_cache_release(job.context, &cached);
    ffl_job_end(&job);
    return status;
}

static ffl_status nearest_leg(ffl_job *job, const ffl_railway *r, ffl_xz place, int64_t *leg)
{
    if (!r->loop_legs)
        return ffl_legs_abreast(job, r, bounds_at(place), leg, &(int64_t){0});
    ffl_cached cached;
    FFL_TRY(ffl_section_of_leg(job, r, 0, &cached, &(int){0}));
    const ffl_milestone *m = ((const ffl_section *)cached.data)->milestones;
    *leg = 0;
    for (int i = 1; i < r->loop_legs; i++)
        *leg = xz_distance(m[i].at, place) < xz_distance(m[*leg].at, place) ? i : *leg;
    ffl_cache_release(job->context, &cached);
    return FFL_OK;
}

static ffl_status find_legs(ffl_job *job, const ffl_railway *r, ffl_area area, int64_t *first,
                            int64_t *count)
{
    int64_t last, most = r->loop_legs ? r->loop_legs : MOST_TRIMMED;
    FFL_TRY(ffl_legs_abreast(job, r, area, first, &last));
    bool meets = false;
    for (int64_t n = 0; n < most && !meets && *first <= last; n++, *first += !meets)
        FFL_TRY(ffl_corridor_meets(job, r, *first, area, &meets));
    meets = false;
    for (int64_t n = 0; n < most && !meets && *first <= last; n++, last -= !meets)
        FFL_TRY(ffl_corridor_meets(job, r, last, area, &meets));
    *count = last - *first + 1;
    ffl_xz middle = {0.5 * (area.west + area.east), 0.5 * (area.north + area.south)};
    return *count ? FFL_OK : nearest_leg(job, r, middle, first);
}

ffl_status ffl_world_find_legs(const ffl_world *world, const ffl_window *window, int64_t *first,
                               int64_t *count, const ffl_monitor *monitor, ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_world_find_legs(world, window, first, count, monitor, error));
    FFL_NEED(world, error);
    FFL_NEED(first, error);
    FFL_NEED(count, error);
    FFL_TRY(ffl_window_check(window, error));
    const ffl_railway railway = ffl_railway_of(world);
    FFL_TRY(ffl_railway_check(&railway, error));
    ffl_job job;
    ffl_call call;
    ffl_job_begin(&job, &call, world->context, monitor, error);
    ffl_status status =
        find_legs(&job, &railway, ffl_domain_area(&(ffl_domain){.window = *window}), first, count);
    ffl_job_end(&job);
    return status;
}
