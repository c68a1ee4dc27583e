/* Rivers as polylines. Up to the solve level they are the land's own courses. Each level above it is
 * solved afresh and has other valleys, so there the lines follow that level's flow. */
#include "base/memory.h"
#include "erosion/channels.h"
#include "erosion/continents/pieces.h"
#include "erosion/water/grading.h"

#include <float.h>

enum { MOST_CELLS_ACROSS = 1 << 15, STEP_ROOM = 2 * FFL_MOST_PIECE_STEPS + 2 * FFL_MAX_LANES };

/* Above the solve level, a river starts where this many samples drain, as it does on the relief map. */
static const float LEAST_CELLS = 40;

typedef struct drawing {
    ffl_grading grading;
    ffl_area area;
    double spacing;
    ffl_line_visitor *visit;
    void *user;
    ffl_river_point *points; /* the line so far; its last point is the pen, even if it is outside */
    size_t count, capacity;
} drawing;

static ffl_status end_line(ffl_job *job, drawing *d)
{
    size_t count = d->count;
    d->count = 0;
    return count >= 2 ? d->visit(job, d->user, d->points, count) : FFL_OK;
}

static ffl_status draw_to(ffl_job *job, drawing *d, ffl_river_point point)
{
    const ffl_river_point *last = d->count ? &d->points[d->count - 1] : NULL;
    if (last && (!ffl_touches(d->area, last, &point) || point.level > last->level))
        FFL_TRY(end_line(job, d));
    ffl_river_point *points =
        ffl_grow(job->context, d->points, &d->capacity, d->count + 1, sizeof point);
    if (!points)
        return FFL_FAIL_MEMORY(job->error);
    d->points = points;
    points[d->count++] = point;
    return FFL_OK;
}

static ffl_river_point point_of(const ffl_river_step *s)
{
    return (ffl_river_point){s->x, s->z, s->level, s->width, s->area, s->in_lake};
}

/* A graded reach has closer steps than a line needs, so some are passed over. Its ends and those of
 * its water are kept. */
static ffl_status draw_reach(ffl_job *job, drawing *d, const ffl_reach *reach)
{
    for (int i = d->count > 0; i < reach->count; i++) {
        const ffl_river_step *s = &reach->steps[i];
        bool is_spring = i == 0 && s->width == 0 && reach->count > 1 && ffl_is_wet(s + 1);
        if (!ffl_is_wet(s) && !is_spring) {
            FFL_TRY(end_line(job, d));
            continue;
        }
        if (d->grading.lift && d->count && i + 1 < reach->count && ffl_is_wet(s + 1)) {
            double dx = s->x - d->points[d->count - 1].x, dz = s->z - d->points[d->count - 1].z;
            if (dx * dx + dz * dz < 0.5 * d->spacing * d->spacing)
                continue;
        }
        FFL_TRY(draw_to(job, d, point_of(s)));
    }
    return FFL_OK;
}

static ffl_status lay_reach(ffl_job *job, const drawing *d, int node, ffl_reach *reach)
{
    if (d->grading.lift)
        return ffl_grade_reach(job, &d->grading, node, reach);
    ffl_lay_reach(d->grading.land, d->grading.landmass, node, d->spacing, reach);
    return FFL_OK;
}

/* The surface that is sampled at each step of a reach, which has some. */
static ffl_status find_surfaces(ffl_job *job, const ffl_grading *g, const ffl_reach *reach,
                                float surfaces[STEP_ROOM])
{
    const size_t count = (size_t)reach->count;
    double x[STEP_ROOM] = {0}, z[STEP_ROOM] = {0};
    float depths[STEP_ROOM];
    for (size_t i = 0; i < count; i++) {
        x[i] = reach->steps[i].x;
        z[i] = reach->steps[i].z;
    }
    FFL_TRY(ffl_land_points(job, g->land, x, z, count, cell_size(g->level),
                            (ffl_land_planes){surfaces, depths, NULL, true}));
    for (size_t i = 0; i < count; i++)
        surfaces[i] += depths[i];
    return g->lift ? g->lift->apply(job, g->lift->user, x, z, count, cell_size(g->level), surfaces)
                   : FFL_OK;
}

/* `level`, held between the step's own and the surface, if that is on the side to which it may move. */
static float draped(float level, const ffl_river_step *step, float surface, bool rises)
{
    if (step->in_lake)
        return step->level;
    return rises ? ffl_clampf(level, step->level, ffl_maxf(surface, step->level))
                 : ffl_clampf(level, ffl_minf(surface, step->level), step->level);
}

/* A course's own level is not quite that of the sampled surface. In a steep channel the water lies
 * lower, as each bowl also cuts the ground above it: a step sinks onto it, but not under the next step.
 * With no channel the ground lies higher: a step rises onto it, but not over the step before. Either is
 * a chain of clamps, as in reaches.c, so only a short way along the river matters. */
static ffl_status drape(ffl_job *job, const drawing *d, int node, ffl_reach *reach)
{
    const ffl_river_node *nodes = d->grading.landmass->nodes;
    const bool rises = d->grading.level > FFL_CHANNEL_LEVEL;
    float low = -INFINITY, high = INFINITY, surfaces[STEP_ROOM] = {0};
    for (int on; low < high && (on = rises ? nodes[node].above : nodes[node].next) != node; node = on) {
        ffl_reach beyond;
        FFL_TRY(lay_reach(job, d, on, &beyond));
        if (beyond.count)
            FFL_TRY(find_surfaces(job, &d->grading, &beyond, surfaces));
        for (int n = 0; n < beyond.count; n++) {
            const int i = rises ? beyond.count - 1 - n : n;
            const ffl_river_step *step = &beyond.steps[i];
            const float least = ffl_clampf(draped(-INFINITY, step, surfaces[i], rises), low, high);
            high = ffl_clampf(draped(INFINITY, step, surfaces[i], rises), low, high);
            low = least;
        }
    }
    FFL_TRY(find_surfaces(job, &d->grading, reach, surfaces));
    float level = rises ? high : low;
    for (int n = 0; n < reach->count; n++) {
        const int i = rises ? n : reach->count - 1 - n;
        ffl_river_step *step = &reach->steps[i];
        level = draped(level, step, surfaces[i], rises);
        step->bed = ffl_is_wet(step) ? FFL_NOWHERE : INFINITY;
        step->level = level;
    }
    return FFL_OK;
}

static bool is_reach_in(ffl_area area, const ffl_reach *reach)
{
    for (int i = 1; i < reach->count; i++) {
        const ffl_river_point a = point_of(&reach->steps[i - 1]), b = point_of(&reach->steps[i]);
        if (ffl_touches(area, &a, &b))
            return true;
    }
    return false;
}

/* Draws the river that starts at this node, or that comes into the box here. */
static ffl_status draw_course(ffl_job *job, const ffl_landmass *m, int first, ffl_box near, void *user)
{
    drawing *d = user;
    if (m->nodes[first].above != first && is_node_in(m, m->nodes[first].above, near))
        return FFL_OK;
    d->grading.landmass = m;
    for (int n = first;; n = m->nodes[n].next) {
        const ffl_river_node *node = &m->nodes[n];
        ffl_reach reach;
        FFL_TRY(lay_reach(job, d, n, &reach));
        const bool is_in = is_reach_in(d->area, &reach);
        if (is_in &&
            (d->grading.level <= FFL_CHANNEL_LEVEL || d->grading.level < d->grading.land->solve_level))
            FFL_TRY(drape(job, d, n, &reach));
        FFL_TRY(is_in ? draw_reach(job, d, &reach) : end_line(job, d));
        if (node->next == n || !node->is_main || !is_node_in(m, node->next, near))
            break;
    }
    FFL_TRY(end_line(job, d));
    return ffl_job_poll(job);
}

static float surface_at(const ffl_landmass *m, int i)
{
    return ffl_maxf(m->height[i], m->lake_levels[m->lake[i]]);
}

/* The neighbour that takes a sample's flow: of those that are no higher and drain more, the one that
 * drains least; or else the sea. Returns the sample itself if there is none. */
static int next_sample(const ffl_landmass *m, int i)
{
    const uint8_t *links = ffl_plane_in(&m->planes, &ffl_link_plane);
    if (links) /* a continent keeps its ways */
        return m->area[i] > 0 ? i + way_offset(links[i] & WAY_MASK, m->box.w) : i;
    int next = i;
    float least = INFINITY;
    for (int way = 0; m->area[i] > 0 && way < WAYS; way++) {
        int j = i + way_offset(way, m->box.w);
        float area = m->area[j] > 0 ? m->area[j] : FLT_MAX;
        if (area > m->area[i] && area < least &&
            (area == FLT_MAX || surface_at(m, j) <= surface_at(m, i))) {
            least = area;
            next = j;
        }
    }
    return next;
}

/* False where another piece of a continent draws the river. */
static bool is_sample_in(const ffl_landmass *m, int i, ffl_box box)
{
    const uint8_t *links = ffl_plane_in(&m->planes, &ffl_link_plane);
    if (links && !(links[i] & FFL_LINK_HANDED_ON))
        return false;
    return box_count(
        box_overlap(box, (ffl_box){m->box.x + i % m->box.w, m->box.z + i / m->box.w, 1, 1}));
}

/* The largest river in the box that flows to this sample, or the sample itself. */
static int sample_above(const ffl_landmass *m, int i, float least, ffl_box box)
{
    int above = i;
    for (int way = 0; way < WAYS; way++) {
        int j = i + way_offset(way, m->box.w);
        if (m->area[j] >= least && (above == i || m->area[j] > m->area[above]) &&
            next_sample(m, j) == i && is_sample_in(m, j, box))
            above = j;
    }
    return above;
}

/* Its level is that of the water or ground there, lifted, or FFL_NOWHERE if the lift ends its flow. */
static ffl_status point_at(ffl_job *job, const drawing *d, int i, float area, ffl_river_point *point)
{
    const ffl_grading *g = &d->grading;
    const ffl_landmass *m = g->landmass;
    const double cell = cell_size(g->level);
    const int64_t column = m->box.x + i % m->box.w, row = m->box.z + i / m->box.w;
    double x[FFL_MAX_LANES] = {(double)column * cell}, z[FFL_MAX_LANES] = {(double)row * cell};
    float bed, water, flow, lifted[2 * FFL_MAX_LANES] = {0};
    FFL_TRY(
        ffl_land_points(job, g->land, x, z, 1, cell, (ffl_land_planes){&bed, &water, &flow, false}));
    float surface = bed + water, level = surface;
    if (g->lift) {
        enum { SURFACE, BED, ABOVE, PROBES };
        for (int k = 0; k < PROBES; k++) {
            x[k] = x[0];
            z[k] = z[0];
            lifted[k] = k == BED ? bed : surface + (k == ABOVE);
        }
        FFL_TRY(g->lift->apply(job, g->lift->user, x, z, PROBES, cell, lifted));
        FFL_TRY(ffl_regrade_water(
            job, g->land, g->lift,
            &(ffl_lifted){1, cell, x, z, &surface, lifted + SURFACE, lifted + BED, &water, &flow}));
        bool runs = water > 0 || (lifted[ABOVE] > lifted[SURFACE] &&
                                  (flow > g->land->river_area || m->area[i] == 0));
        level = runs ? lifted[BED] + water : FFL_NOWHERE;
    }
    *point = (ffl_river_point){x[0], z[0], level, ffl_river_width(area), area, water > 0};
    return FFL_OK;
}

static ffl_status draw_flow(ffl_job *job, drawing *d, ffl_box box)
{
    const ffl_landmass *m = d->grading.landmass;
    const float least =
        ffl_maxf(d->grading.land->river_area, LEAST_CELLS * cell_size(2 * d->grading.level));
    box = box_overlap(box, m->box);
    for (size_t n = 0; n < box_count(box); n++) {
        int i = (int)box_index(m->box, box.x + (int64_t)n % box.w, box.z + (int64_t)n / box.w);
        if (m->area[i] < least || !is_sample_in(m, i, box) || sample_above(m, i, least, box) != i)
            continue;
        float area = 0;
        for (bool last = false;;) {
            ffl_river_point point;
            area = last ? area : m->area[i];
            FFL_TRY(point_at(job, d, i, area, &point));
            FFL_TRY(point.level > FFL_NOWHERE ? draw_to(job, d, point) : end_line(job, d));
            int next = next_sample(m, i);
            if (last || next == i)
                break;
            last = m->area[next] == 0 || !is_sample_in(m, next, box) ||
                   sample_above(m, next, least, box) != i;
            i = next;
        }
        FFL_TRY(end_line(job, d));
        FFL_TRY(ffl_job_poll(job));
    }
    return FFL_OK;
}

typedef struct flow_search {
    drawing *drawing;
    ffl_box box;
} flow_search;

static ffl_status draw_flow_of(ffl_job *job, const ffl_landmass *m, ffl_landmass_name name, void *user)
{
    (void)name;
    const flow_search *s = user;
    s->drawing->grading.landmass = m;
    return draw_flow(job, s->drawing, s->box);
}

static ffl_status draw_flows(ffl_job *job, drawing *d, ffl_box box)
{
    return ffl_each_landmass_near(job, d->grading.land, box, d->grading.level, draw_flow_of,
                                  &(flow_search){d, box});
}

ffl_status ffl_land_rivers(ffl_job *job, const ffl_land *land, const ffl_lift *lift, ffl_area area,
                           double spacing, ffl_line_visitor *visit, void *user)
{
    drawing d = {{land, lift, NULL, ffl_level_for(spacing)}, area, spacing, visit, user, NULL, 0, 0};
    const int level = ffl_solved_level(land, d.grading.level);
    if (level > land->layout_level || (level > land->solve_level && !(land->settings.rivers > 0)))
        return FFL_OK;
    const double cell = cell_size(level),
                 across = ffl_maxd(area.east - area.west, area.south - area.north);
    if (across > MOST_CELLS_ACROSS * cell)
        return FFL_FAIL(job->error, FFL_ERROR_LIMIT, "window",
                        "the rivers of %g km were asked for; at this spacing, ask for %g km at a time",
                        across / 1000, MOST_CELLS_ACROSS * cell / 1000);
    int64_t x = ffl_floor(area.west / cell), z = ffl_floor(area.north / cell);
    ffl_box box = {x, z, (int)(ffl_floor(area.east / cell) - x) + 2,
                   (int)(ffl_floor(area.south / cell) - z) + 2};
    ffl_status status = level == land->solve_level
                            ? ffl_each_river_node(job, land, box, 2, draw_course, &d)
                            : draw_flows(job, &d, box_grown(box, 1));
    ffl_free(job->context, d.points);
    return status;
}
