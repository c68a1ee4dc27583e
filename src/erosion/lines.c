/* Rivers as polylines. */
#include "base/memory.h"
#include "erosion/courses.h"

enum { MOST_STEPS = 32 }; /* points for one piece */

static const double MOST_SIZES_ACROSS = 25;

typedef struct drawing {
    const ffl_land *land;
    double west, north, east, south, spacing;
    ffl_river_visitor *visit;
    void *user;
    ffl_float_mode host_mode;
    ffl_river_point *points; /* the line so far; its last point is the pen, even if it is outside */
    size_t count, capacity;
} drawing;

static void end_line(drawing *d)
{
    if (d->count >= 2)
        FFL_CALL_HOST(d->host_mode, d->visit(d->user, d->points, d->count));
    d->count = 0;
}

static bool is_wanted(const drawing *d, const ffl_river_point *a, const ffl_river_point *b)
{
    double half = 0.5 * ffl_maxf(a->width, b->width);
    return a->level > d->land->settings.sea_level && ffl_maxd(a->x, b->x) + half >= d->west &&
           ffl_mind(a->x, b->x) - half <= d->east && ffl_maxd(a->z, b->z) + half >= d->north &&
           ffl_mind(a->z, b->z) - half <= d->south;
}

static ffl_status draw_to(ffl_job *job, drawing *d, ffl_river_point point)
{
    if (d->count && !is_wanted(d, &d->points[d->count - 1], &point))
        end_line(d);
    ffl_river_point *points =
        ffl_grow(job->context, d->points, &d->capacity, d->count + 1, sizeof point);
    if (!points)
        return FFL_FAIL_MEMORY(job->error);
    d->points = points;
    points[d->count++] = point;
    return FFL_OK;
}

static ffl_status draw_piece(ffl_job *job, drawing *d, const ffl_landmass *m, const ffl_piece *piece,
                             bool in_lake)
{
    const double cell = cell_size(d->land->solve_level);
    int steps = (int)ffl_clampd(0.6 * ffl_piece_speed(piece) / d->spacing, 1, MOST_STEPS);
    for (int step = d->count > 0; step <= steps; step++) {
        ffl_course_point p = step == 0       ? piece->start
                             : step == steps ? piece->end
                                             : ffl_piece_at(piece, (double)step / steps);
        FFL_TRY(
            draw_to(job, d,
                    (ffl_river_point){(double)m->box.x * cell + p.x, (double)m->box.z * cell + p.z,
                                      ffl_maxf(water_step_below(p.level), d->land->settings.sea_level),
                                      p.width, p.area, in_lake}));
    }
    return FFL_OK;
}

/* Draws the river that starts at this node, or that comes into the box here. */
static ffl_status draw_river(ffl_job *job, const ffl_landmass *m, int first, ffl_box near, void *user)
{
    drawing *d = user;
    if (m->nodes[first].above != first && is_node_in(m, m->nodes[first].above, near))
        return FFL_OK;
    for (int n = first;; n = m->nodes[n].next) {
        const ffl_river_node *node = &m->nodes[n];
        ffl_piece pieces[2];
        int count = ffl_pieces_of(d->land, m, n, FFL_COURSE_CHANNEL, pieces);
        /* A river that runs through a lake's deepest point does not start again there. */
        for (int i = node->is_start && node->above != n; i < count; i++)
            FFL_TRY(draw_piece(job, d, m, &pieces[i], node->is_still && m->nodes[node->next].is_still));
        if (!count || !node->is_main || !is_node_in(m, node->next, near))
            break;
    }
    end_line(d);
    return ffl_job_poll(job);
}

ffl_status ffl_land_rivers(ffl_job *job, const ffl_land *land, const ffl_window *window,
                           ffl_river_visitor *visit, void *user)
{
    drawing d = {.land = land,
                 .host_mode = ffl_host_float_mode(job->context),
                 .west = (double)window->column * window->spacing_x,
                 .north = (double)window->row * window->spacing_z,
                 .east = (double)(window->column + window->width - 1) * window->spacing_x,
                 .south = (double)(window->row + window->height - 1) * window->spacing_z,
                 .spacing = ffl_mind(window->spacing_x, window->spacing_z),
                 .visit = visit,
                 .user = user};
    double across = ffl_maxd(d.east - d.west, d.south - d.north), cell = cell_size(land->solve_level);
    if (across > MOST_SIZES_ACROSS * land->settings.size)
        return FFL_FAIL(job->error, FFL_ERROR_LIMIT, "window",
                        "the window is %g km across; ask for this world's rivers %g km at a time",
                        across / 1000, MOST_SIZES_ACROSS * land->settings.size / 1000);
    int64_t x = ffl_floor(d.west / cell), z = ffl_floor(d.north / cell);
    ffl_box box = {x, z, (int)(ffl_floor(d.east / cell) - x) + 2,
                   (int)(ffl_floor(d.south / cell) - z) + 2};
    ffl_status status = ffl_each_river_node(job, land, box, 2, draw_river, &d);
    ffl_free(job->context, d.points);
    return status;
}
