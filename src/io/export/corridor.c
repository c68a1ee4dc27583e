#include "io/export/corridor.h"

#include <math.h>
#include <stdlib.h>

static const double LINK_M = 10, YARD_HALF_WIDTH_M = 10, RAIL_HALF_WIDTH_M = 3, SHOULDER_M = 1;
static const double COVER_M = 1.5; /* of ground over a tunnel's crown */
/* The grain follows the level's cells up to FULL_GRAIN_M, and then grows more slowly. Over the
 * coarsest, a triangle across a dip in the line could rise through the ballast. */
static const double FINEST_GRAIN_M = 4, FULL_GRAIN_M = 16, COARSEST_GRAIN_M = 32;
static const double LEAST_SLOPES_M = 24; /* the width of the banks beside the bed */
static const double CUT_SLOPE = 1, FILL_SLOPE = 0.6, END_STEEPENING = 4;
/* How far a link's level floor runs past its ends. At a portal the hill then rises within the hood. On
 * the outside of a bend it must also close the wedge between two links. */
static const double CUT_OVERRUN_M = 3, FILL_OVERRUN_M = 0.5, WEDGE = 0.1;

static double choose_grain(const io_export *job, int32_t level)
{
    double cell = ldexp(fmax(job->first_tile.spacing_x, job->first_tile.spacing_z), level);
    if (level == 0 && cell <= IO_CELL_THAT_BEDS_TRACK && job->options.max_error <= IO_ERROR_UNDER_TRACK)
        return 0;
    return fmin(fmax(fmin(cell, sqrt(FULL_GRAIN_M * cell)), FINEST_GRAIN_M), COARSEST_GRAIN_M);
}

static double width_of_slopes(const io_corridor *corridor)
{
    return fmax(2 * corridor->grain, LEAST_SLOPES_M);
}

double ffl_io_corridor_reach(const io_corridor *corridor)
{
    return YARD_HALF_WIDTH_M + corridor->grain + 1.25 * width_of_slopes(corridor); /* with the ends */
}

/* ---- Places */

io_place ffl_io_corridor_place(const io_corridor *corridor, io_vertex vertex)
{
    const ffl_window *window = &corridor->window;
    return (io_place){((double)window->column + vertex.i) * window->spacing_x, vertex.height,
                      ((double)window->row + vertex.j) * window->spacing_z};
}

io_place ffl_io_link_view(const io_link *link, io_place place)
{
    double east = place.x - link->x, south = place.z - link->z;
    double along = east * link->heading_x + south * link->heading_z;
    return (io_place){along, place.height - (link->rails + link->grade * along),
                      south * link->heading_x - east * link->heading_z};
}

ffl_area ffl_io_area_round(io_place a, io_place b, double margin)
{
    return (ffl_area){(a.x < b.x ? a.x : b.x) - margin, (a.z < b.z ? a.z : b.z) - margin,
                      (a.x > b.x ? a.x : b.x) + margin, (a.z > b.z ? a.z : b.z) + margin};
}

static bool touch(const ffl_area *a, const ffl_area *b)
{
    return a->west <= b->east && b->west <= a->east && a->north <= b->south && b->north <= a->south;
}

static ffl_area box_of(const io_link *link)
{
    io_place end = {link->x + link->length * link->heading_x, 0,
                    link->z + link->length * link->heading_z};
    return ffl_io_area_round((io_place){link->x, 0, link->z}, end, 0);
}

/* ---- Links */

/* A tunnel needs its cover, and a bridge's piers need the ground that they were built for. */
static double footing_at(const ffl_line_point *point, int32_t structure, const ffl_line *line)
{
    const ffl_track_info *sizes = ffl_line_get_track(line);
    if (structure == FFL_STRUCTURE_TUNNEL)
        return point->y + sizes->bore_wall + sizes->bore_radius + COVER_M;
    return fmin(point->y - ffl_line_get_info(line)->bed_depth,
                structure == FFL_STRUCTURE_BRIDGE ? point->ground : INFINITY);
}

static io_link make_link(const ffl_line *line, const ffl_stretch *stretch, int64_t step, int64_t steps)
{
    const ffl_line_info *info = ffl_line_get_info(line);
    double each = (stretch->end - stretch->start) / (double)steps;
    double from = stretch->start + each * (double)step, to = from + each;
    ffl_line_point a, b;
    ffl_line_at(line, from, &a);
    ffl_line_at(line, to, &b);
    double length = sqrt((b.x - a.x) * (b.x - a.x) + (b.z - a.z) * (b.z - a.z));
    bool is_tunnel = stretch->structure == FFL_STRUCTURE_TUNNEL;
    bool is_at_station =
        from < info->platforms[0] || (info->platforms[1] > 0 && to > info->length - info->platforms[1]);
    const ffl_track_info *sizes = ffl_line_get_track(line);
    double half_width = info->way == FFL_WAY_ROAD ? sizes->gauge / 2 + SHOULDER_M : RAIL_HALF_WIDTH_M;
    return (io_link){
        a.x,
        a.z,
        (b.x - a.x) / length,
        (b.z - a.z) / length,
        length,
        a.y,
        (b.y - a.y) / length,
        info->bed_depth,
        {footing_at(&a, stretch->structure, line), footing_at(&b, stretch->structure, line)},
        is_at_station ? YARD_HALF_WIDTH_M : half_width,
        half_width,
        sizes->bore_radius,
        sizes->bore_wall,
        is_tunnel,
        .has_portal = is_tunnel && (step == 0 || step == steps - 1)};
}

typedef struct gathering {
    io_corridor *corridor;
    ffl_area area;
    ffl_error *error;
} gathering;

static ffl_status gather(void *user, int64_t leg, const ffl_line *line)
{
    (void)leg;
    const gathering *work = user;
    io_corridor *corridor = work->corridor;
    const ffl_line_info *info = ffl_line_get_info(line);
    for (const ffl_stretch *at = info->stretches; at < info->stretches + info->stretch_count; at++)
        for (int64_t step = 0, steps = (int64_t)ceil((at->end - at->start) / LINK_M); step < steps;
             step++) {
            io_link link = make_link(line, at, step, steps);
            ffl_area box = box_of(&link);
            if (!(link.length > 0) || !touch(&box, &work->area))
                continue;
            if (corridor->count == corridor->room) {
                corridor->room = 2 * corridor->room + 64;
                io_link *links = realloc(corridor->links, corridor->room * sizeof *links);
                if (!links)
                    return IO_FAIL_MEMORY(work->error);
                corridor->links = links;
            }
            corridor->links[corridor->count++] = link;
        }
    return FFL_OK;
}

ffl_status ffl_io_corridor_make(io_corridor *corridor, const io_tile *tile, int32_t west, int32_t north,
                                int32_t cells, int32_t level)
{
    *corridor = (io_corridor){ffl_io_tile_square(tile, west, north, cells),
                              .grain = choose_grain(tile->job, level)};
    if (!tile->job->has_lines)
        return FFL_OK;
    double reach = ffl_io_corridor_reach(corridor) + LINK_M;
    gathering work = {
        corridor,
        ffl_io_area_round(ffl_io_corridor_place(corridor, (io_vertex){0}),
                          ffl_io_corridor_place(corridor, (io_vertex){(float)cells, (float)cells, 0}),
                          reach),
        tile->error};
    ffl_window wider = {(int64_t)floor(work.area.west / reach),
                        (int64_t)floor(work.area.north / reach),
                        (int32_t)((work.area.east - work.area.west) / reach) + 3,
                        (int32_t)((work.area.south - work.area.north) / reach) + 3,
                        reach,
                        reach};
    IO_TRY(ffl_io_each_leg(tile, &wider, gather, &work));
    size_t count = corridor->count;
    if (!count)
        return FFL_OK;
    ffl_area *boxes = corridor->boxes = calloc(2 * count, sizeof *boxes);
    if (!boxes)
        return IO_FAIL_MEMORY(tile->error);
    for (size_t k = 0; k < count; k++)
        boxes[count + k] = box_of(&corridor->links[k]);
    for (size_t k = count - 1; k > 0; k--) {
        const ffl_area *a = &boxes[2 * k], *b = a + 1;
        boxes[k] = (ffl_area){fmin(a->west, b->west), fmin(a->north, b->north), fmax(a->east, b->east),
                              fmax(a->south, b->south)};
    }
    return FFL_OK;
}

void ffl_io_corridor_free(io_corridor *corridor)
{
    free(corridor->links);
    free(corridor->boxes);
}

static bool search_under(const io_corridor *corridor, size_t node, const ffl_area *area,
                         io_link_visitor *visit, void *user)
{
    if (!touch(&corridor->boxes[node], area))
        return false;
    if (node >= corridor->count)
        return visit(user, &corridor->links[node - corridor->count]);
    return search_under(corridor, 2 * node, area, visit, user) ||
           search_under(corridor, 2 * node + 1, area, visit, user);
}

bool ffl_io_corridor_search(const io_corridor *corridor, ffl_area area, io_link_visitor *visit,
                            void *user)
{
    return corridor->count && search_under(corridor, 1, &area, visit, user);
}

/* ---- The ground */

typedef struct bounding {
    const io_corridor *corridor;
    io_place place;
    double lowest, highest;
} bounding;

/* How far a bank of slope 1 has left the link's floor. It steepens without end, and so has a reach.
 * The floor is wider than the track by the grain, so a triangle under the track lies wholly on it. */
static double bank(const io_corridor *corridor, const io_link *link, io_place seen, double overrun)
{
    double across = fabs(seen.z), width = width_of_slopes(corridor);
    double past = fmax(-seen.x, seen.x - link->length) - overrun - WEDGE * across;
    double out = fmax(across - link->half_width - corridor->grain, 0) + END_STEEPENING * fmax(past, 0);
    return out < width ? out / (1 - out / width) : INFINITY;
}

static bool bound(void *user, const io_link *link)
{
    bounding *own = user;
    io_place seen = ffl_io_link_view(link, own->place);
    double share = fmin(fmax(seen.x / link->length, 0), 1);
    own->lowest = fmax(own->lowest, link->footing[0] + share * (link->footing[1] - link->footing[0]) -
                                        FILL_SLOPE * bank(own->corridor, link, seen, FILL_OVERRUN_M));
    if (!link->is_tunnel)
        own->highest =
            fmin(own->highest, link->rails + link->grade * seen.x - link->bed_depth +
                                   CUT_SLOPE * bank(own->corridor, link, seen, CUT_OVERRUN_M));
    return false;
}

double ffl_io_corridor_ground(const io_corridor *corridor, io_place place)
{
    bounding own = {corridor, place, -INFINITY, INFINITY};
    if (corridor->grain > 0)
        ffl_io_corridor_search(
            corridor, ffl_io_area_round(place, place, ffl_io_corridor_reach(corridor)), bound, &own);
    return fmin(fmax(place.height, own.lowest), own.highest);
}
