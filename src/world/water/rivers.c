/* A world's rivers as polylines: each source's own, put where its path takes them. */
#include "base/float_mode.h"
#include "erosion/channels.h"
#include "world/nodes/erosion.h"
#include "world/swath.h"
#include "world/water/unwarp.h"
#include "world/water/water.h"

#include <string.h>

/* A window is looked at in this many samples a side, to learn what part of a moved source it reads. */
enum { SCOUT_SIDE = 129, CREASE_PIECES = 32 };
/* A line is cut where a move pulls two of its points this many times further apart, and more. */
static const double TORN = 12, SLACK_M = 40;

typedef struct drawing {
    const ffl_water_path *path;
    const ffl_window *window;
    ffl_area area;
    float sea_level;
    ffl_line_visitor *visit;
    void *user;
    bool is_dug; /* its lines run on between their banks, even at the level of the sea */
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
    return (drawing){NULL,
                     window,
                     ffl_domain_area(&(ffl_domain){.window = *window}),
                     (float)world->info.sea_level,
                     visit,
                     user,
                     false};
}

static double squared(double east, double south)
{
    return east * east + south * south;
}

/* A line of the path's source, and the copies that the ground has of its points. */
typedef struct placing {
    const ffl_river_point *points;
    ffl_copy *copies;
    size_t count;
} placing;

/* Water takes its level from the lowest copy of a place, so a copy that lies well over that is dry. */
static ffl_status lose_dry_copies(ffl_job *job, const ffl_water_path *path, const ffl_domain *places,
                                  const placing *p)
{
    float *heights = FFL_SCRATCH(job, float, p->count);
    if (!heights)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_erosion_sample(job, path->through, &places[path->depth],
                               (ffl_land_planes){.height = heights}));
    FFL_TRY(ffl_path_carry(job, path, places, heights));
    for (size_t first = 0, end; first < p->count; first = end) {
        float lowest = INFINITY;
        for (end = first; end < p->count && p->copies[end].of == p->copies[first].of; end++)
            lowest = p->copies[end].is_lost ? lowest : ffl_minf(lowest, heights[end]);
        for (size_t i = first; i < end; i++)
            p->copies[i].is_lost |=
                heights[i] > lowest + ffl_channel_depth(p->points[p->copies[i].of].width);
    }
    return FFL_OK;
}

/* The nearest copy of the next point, one `step` up or down the line; or the copy itself. */
static const ffl_copy *nearest_beside(const placing *p, const ffl_copy *from, int step)
{
    const ffl_copy *nearest = from;
    const size_t wanted = from->of + (size_t)step;
    double least = INFINITY;
    for (size_t i = (size_t)(from - p->copies);
         i < p->count && (p->copies[i].of == from->of || p->copies[i].of == wanted);
         i += (size_t)step) {
        const ffl_copy *c = &p->copies[i];
        const double apart = squared(c->x - from->x, c->z - from->z);
        if (c->of == wanted && apart < least) {
            least = apart;
            nearest = c;
        }
    }
    return nearest;
}

static ffl_river_point point_at(const drawing *d, const placing *p, const ffl_copy *copy)
{
    ffl_river_point point = p->points[copy->of];
    point.x = copy->x;
    point.z = copy->z;
    point.level = ffl_maxf(point.level, d->sea_level);
    return point;
}

/* The copy to which the line goes on, or NULL. Two copies are joined if each is the other's nearest. */
static const ffl_copy *next_copy(const drawing *d, const placing *p, const ffl_copy *from)
{
    const ffl_copy *to = nearest_beside(p, from, 1);
    if (to == from || from->is_lost || to->is_lost || nearest_beside(p, to, -1) != from)
        return NULL;
    const ffl_river_point a = point_at(d, p, from), b = point_at(d, p, to), *own = &p->points[from->of];
    const bool is_inland = a.level > d->sea_level || (d->is_dug && !a.in_lake);
    return is_inland && ffl_touches(d->area, &a, &b) &&
                   squared(b.x - a.x, b.z - a.z) <=
                       TORN * TORN * squared(own[1].x - own->x, own[1].z - own->z) + SLACK_M * SLACK_M
               ? to
               : NULL;
}

/* A river is as much wider as its ground is stretched across it. `beside` is next to it in its line. */
static float width_at(const placing *p, const ffl_copy *copy, const ffl_copy *beside)
{
    const ffl_river_point *a = &p->points[copy->of], *b = &p->points[beside->of];
    const double along = sqrt((squared(beside->x - copy->x, beside->z - copy->z) + 0.01) /
                              (squared(b->x - a->x, b->z - a->z) + 0.01));
    return (float)ffl_mind(a->width / ffl_maxd(copy->shrink * along, 1e-3), 4 * a->width + SLACK_M);
}

static ffl_status find_copies(ffl_job *job, const drawing *d, size_t count, placing *p,
                              ffl_domain **places)
{
    const size_t room = ffl_pad_lanes(count);
    double *x = FFL_SCRATCH(job, double, room), *z = FFL_SCRATCH(job, double, room);
    if (!x || !z)
        return FFL_FAIL_MEMORY(job->error);
    for (size_t i = 0; i < room; i++) {
        x[i] = p->points[i < count ? i : 0].x;
        z[i] = p->points[i < count ? i : 0].z;
    }
    const ffl_domain source = {
        {0, 0, (int32_t)count, 1, d->window->spacing_x, d->window->spacing_z}, x, NULL, z};
    FFL_TRY(ffl_path_outward(job, d->path, &source, places, &p->copies));
    p->count = ffl_domain_count(*places);
    return FFL_OK;
}

/* Near the crease of a fold, where copies begin and end, a short link is stretched a long way. So it
 * is cut into pieces. */
static ffl_status cut_links_at_creases(ffl_job *job, placing *p, size_t *count)
{
    int *shown = FFL_SCRATCH(job, int, *count);
    ffl_river_point *points = FFL_SCRATCH(job, ffl_river_point, *count * CREASE_PIECES), *to = points;
    if (!shown || !points)
        return FFL_FAIL_MEMORY(job->error);
    memset(shown, 0, *count * sizeof *shown);
    for (size_t i = 0; i < p->count; i++)
        shown[p->copies[i].of]++;
    for (size_t i = 0; i < *count; i++) {
        const ffl_river_point *a = &p->points[i], *b = a + 1;
        *to++ = *a;
        for (int k = 1; k < CREASE_PIECES && i + 1 < *count && shown[i] != shown[i + 1]; k++, to++) {
            *to = *a;
            to->x += (b->x - a->x) * k / CREASE_PIECES;
            to->z += (b->z - a->z) * k / CREASE_PIECES;
            to->level = ffl_clampf(ffl_lerp(a->level, b->level, (float)k / CREASE_PIECES), b->level,
                                   to[-1].level);
        }
    }
    p->points = points;
    *count = (size_t)(to - points);
    return FFL_OK;
}

static ffl_status place_line(ffl_job *job, void *user, ffl_river_point *points, size_t count)
{
    const drawing *d = user;
    ffl_mark mark = ffl_scratch_mark(job);
    ffl_domain *places;
    placing p = {.points = points};
    FFL_TRY(find_copies(job, d, count, &p, &places));
    if (p.count > count) {
        FFL_TRY(cut_links_at_creases(job, &p, &count));
        FFL_TRY(find_copies(job, d, count, &p, &places));
    }
    ffl_river_point *line = FFL_SCRATCH(job, ffl_river_point, count);
    if (!line)
        return FFL_FAIL_MEMORY(job->error);
    if (p.count > count && d->path->reshapes)
        FFL_TRY(lose_dry_copies(job, d->path, places, &p));
    for (const ffl_copy *first = p.copies; first < p.copies + p.count; first++) {
        if (next_copy(d, &p, nearest_beside(&p, first, -1)) == first)
            continue;
        size_t length = 0;
        for (const ffl_copy *c = first, *before = c, *next; c; before = c, c = next) {
            next = next_copy(d, &p, c);
            line[length] = point_at(d, &p, c);
            line[length++].width = width_at(&p, c, next ? next : before);
        }
        if (length >= 2)
            FFL_TRY(d->visit(job, d->user, line, length));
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

typedef struct trimming {
    const ffl_waterworks *works;
    const drawing *whole;
} trimming;

static ffl_status trim_line(ffl_job *job, void *user, ffl_river_point *points, size_t count)
{
    const trimming *t = user;
    return ffl_waterworks_trim_line(job, t->works, points, count, t->whole->visit, t->whole->user);
}

static ffl_status draw_all(ffl_job *job, const ffl_world *world, drawing d)
{
    const ffl_waterworks *works = &world->features.waterworks;
    if (!works->count)
        return draw_paths(job, &world->water, &d);
    trimming trim = {works, &d};
    drawing natural = drawing_of(world, d.window, trim_line, &trim);
    FFL_TRY(draw_paths(job, &works->paths, &natural));
    d.path = &(ffl_water_path){0}; /* the waterworks' lines are in their place already */
    d.is_dug = true;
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
