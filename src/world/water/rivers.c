/* A world's rivers as polylines: each source's own, put where its path takes them. */
#include "base/float_mode.h"
#include "world/swath.h"
#include "world/water/water.h"

/* A window is looked at in this many samples a side, to learn what part of a moved source it reads. */
enum { SCOUT_SIDE = 129 };
/* A line is cut where a move pulls two of its points this many times further apart. */
static const double TORN = 12;

typedef struct drawing {
    const ffl_water_path *path;
    const ffl_window *window;
    ffl_area area;
    float sea_level;
    ffl_line_visitor *visit;
    void *user;
} drawing;

typedef struct host {
    ffl_river_visitor *visit;
    void *user;
    ffl_float_mode mode;
} host;

static ffl_status tell_host(ffl_job *job, void *user, ffl_river_point *points, size_t count)
{
    (void)job;
    const host *h = user;
    FFL_CALL_HOST(h->mode, h->visit(h->user, points, count));
    return FFL_OK;
}

static drawing drawing_of(const ffl_world *world, const ffl_window *window, ffl_line_visitor *visit,
                          void *user)
{
    return (drawing){
        NULL,  window, ffl_domain_area(&(ffl_domain){.window = *window}), (float)world->info.sea_level,
        visit, user};
}

static double squared(double east, double south)
{
    return east * east + south * south;
}

static ffl_status place_line(ffl_job *job, void *user, ffl_river_point *points, size_t count)
{
    const drawing *d = user;
    ffl_mark mark = ffl_scratch_mark(job);
    const size_t room = ffl_pad_lanes(count);
    double *x = FFL_SCRATCH(job, double, room), *z = FFL_SCRATCH(job, double, room);
    float *levels = FFL_SCRATCH(job, float, room);
    if (!x || !z || !levels)
        return FFL_FAIL_MEMORY(job->error);
    for (size_t i = 0; i < room; i++) {
        const ffl_river_point *p = &points[i < count ? i : 0];
        x[i] = p->x;
        z[i] = p->z;
        levels[i] = p->level;
    }
    ffl_domain source = {{0, 0, (int32_t)count, 1, d->window->spacing_x, d->window->spacing_z},
                         x,
                         NULL,
                         z},
               *places;
    FFL_TRY(ffl_path_outward(job, d->path, &source, &places, levels));
    for (size_t i = 0; i < count; i++) {
        points[i].x = places->x[i];
        points[i].z = places->z[i];
        points[i].level = ffl_maxf(levels[i], d->sea_level);
    }
    for (size_t first = 0, i = 1; i <= count; i++) {
        const ffl_river_point *a = &points[i - 1], *b = a + 1;
        if (i < count && a->level > d->sea_level && levels[i] > FFL_NOWHERE &&
            ffl_touches(d->area, a, b) &&
            squared(b->x - a->x, b->z - a->z) <=
                TORN * TORN * squared(x[i] - x[i - 1], z[i] - z[i - 1]) + 1)
            continue;
        if (i - first >= 2)
            FFL_TRY(d->visit(job, d->user, points + first, i - first));
        first = i;
    }
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

/* The part of the path's source that the window reads. Between two of the samples that are tried, a
 * move is taken to stray no further than the most by which any two neighbours differ. */
static ffl_status find_source_area(ffl_job *job, const drawing *d, ffl_area *area)
{
    enum { COUNT = SCOUT_SIDE * SCOUT_SIDE };
    *area = d->area;
    if (!d->path->outer)
        return FFL_OK;
    double *x = FFL_SCRATCH(job, double, ffl_pad_lanes(COUNT)),
           *z = FFL_SCRATCH(job, double, ffl_pad_lanes(COUNT));
    if (!x || !z)
        return FFL_FAIL_MEMORY(job->error);
    for (int i = 0; i < (int)ffl_pad_lanes(COUNT); i++) {
        int column = i % SCOUT_SIDE, row = i / SCOUT_SIDE % SCOUT_SIDE;
        x[i] = area->west + (area->east - area->west) * column / (SCOUT_SIDE - 1);
        z[i] = area->north + (area->south - area->north) * row / (SCOUT_SIDE - 1);
    }
    ffl_domain scout = {{0, 0, COUNT, 1, d->window->spacing_x, d->window->spacing_z}, x, NULL, z},
               *places;
    FFL_TRY(ffl_path_inward(job, d->path, &scout, &places));
    const ffl_domain *read = &places[d->path->depth];
    double stray = 0;
    for (int i = SCOUT_SIDE + 1; i < COUNT; i++)
        for (int j = i - SCOUT_SIDE; i % SCOUT_SIDE && j < i; j += SCOUT_SIDE - 1)
            stray = ffl_maxd(stray, squared(read->x[i] - read->x[j], read->z[i] - read->z[j]));
    stray = sqrt(stray);
    ffl_area seen = ffl_domain_area(read);
    *area = (ffl_area){seen.west - stray, seen.north - stray, seen.east + stray, seen.south + stray};
    return FFL_OK;
}

static ffl_status draw_paths(ffl_job *job, const ffl_water_paths *paths, drawing *d)
{
    ffl_mark mark = ffl_scratch_mark(job);
    for (size_t n = 0; n < paths->count; n++) {
        d->path = &paths->steps[n];
        if (!ffl_path_source(d->path))
            continue;
        ffl_area area;
        FFL_TRY(find_source_area(job, d, &area));
        const ffl_lift lift = ffl_path_lift(d->path);
        FFL_TRY(ffl_land_rivers(job, ffl_path_source(d->path), d->path->reshapes ? &lift : NULL, area,
                                ffl_mind(d->window->spacing_x, d->window->spacing_z), place_line, d));
        ffl_scratch_rewind(job, mark);
    }
    return FFL_OK;
}

ffl_status ffl_natural_rivers(ffl_job *job, const ffl_world *world, const ffl_window *window,
                              ffl_line_visitor *visit, void *user)
{
    drawing d = drawing_of(world, window, visit, user);
    return draw_paths(job, &world->water, &d);
}

static ffl_status draw_all(ffl_job *job, const ffl_world *world, drawing d)
{
    const ffl_waterworks *works = &world->features.waterworks;
    if (!works->count)
        return draw_paths(job, &world->water, &d);
    FFL_TRY(draw_paths(job, &works->paths, &d));
    d.path = &(ffl_water_path){0}; /* the waterworks' lines are in their place already */
    return ffl_waterworks_lines(job, works, d.window, place_line, &d);
}

ffl_status ffl_world_rivers(const ffl_world *world, const ffl_window *window, ffl_river_visitor *visit,
                            void *user, const ffl_monitor *monitor, ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_world_rivers(world, window, visit, user, monitor, error));
    FFL_NEED(world, error);
    FFL_NEED(visit, error);
    FFL_TRY(ffl_window_check(window, error));
    host h = {visit, user, ffl_host_float_mode(world->context)};
    ffl_job job;
    ffl_call call;
    ffl_job_begin(&job, &call, world->context, monitor, error);
    ffl_status status = draw_all(&job, world, drawing_of(world, window, tell_host, &h));
    ffl_job_end(&job);
    return status;
}
