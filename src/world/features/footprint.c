#include "world/features/footprint.h"

#include "base/memory.h"

enum { MOST_CHORDS = 32, SIDES_IN_LEAF = 4 };
/* A curve is cut into chords that stray about this far from it, up to MOST_CHORDS between two points.
 */
static const double STRAY_M = 0.05;
/* More than rounding can move a point of a side out of its box, at the farthest position. */
static const double SLACK_M = 0.01;

ffl_footprint ffl_footprint_circle(double x, double z, double radius)
{
    return (ffl_footprint){FFL_FOOTPRINT_CIRCLE, x, z, radius,
                           .bounds = ffl_area_grown((ffl_area){x, z, x, z}, radius)};
}

/* ---- The curve */

static ffl_segment chord_after(const ffl_footprint *place, size_t point)
{
    const double *p = place->points + 2 * point;
    return ffl_segment_between(p[0], p[1], p[2], p[3]);
}

/* The mean of the two chords' headings. It shrinks at a sharp turn, so the curve cannot loop. */
static ffl_corner heading_at(const ffl_footprint *place, size_t point)
{
    ffl_segment in = chord_after(place, point ? point - 1 : 0);
    ffl_segment out = point + 1 < place->point_count ? chord_after(place, point) : in;
    return (ffl_corner){0.5 * (in.east + out.east), 0.5 * (in.south + out.south), 0};
}

/* A Hermite span, less its last corner. Only counts if `corners` is NULL. */
static size_t put_span(const ffl_footprint *place, size_t point, ffl_corner *corners)
{
    ffl_segment c = chord_after(place, point);
    ffl_corner a = heading_at(place, point), b = heading_at(place, point + 1);
    double bend = fabs(a.z * c.east - a.x * c.south) + fabs(b.z * c.east - b.x * c.south);
    size_t count = place->form == FFL_FOOTPRINT_POLYGON
                       ? 1
                       : (size_t)ffl_mind(1 + sqrt(c.length * bend / (4 * STRAY_M)), MOST_CHORDS);
    for (size_t i = 0; corners && i < count; i++) {
        double t = (double)i / (double)count;
        double on = t * t * (3 - 2 * t), from = t * (1 - t) * (1 - t), to = t * t * (t - 1);
        corners[i] = (ffl_corner){c.x + c.length * (on * c.east + from * a.x + to * b.x),
                                  c.z + c.length * (on * c.south + from * a.z + to * b.z), 0};
    }
    return count;
}

/* ---- The tree. Box `at` holds a run of sides, and boxes 2 at and 2 at + 1 hold its halves. */

static ffl_area box_sides(ffl_footprint *place, size_t at, size_t first, size_t count)
{
    const ffl_corner *c = place->corners + first;
    ffl_area box = {c->x, c->z, c->x, c->z};
    if (count > SIDES_IN_LEAF)
        box = ffl_area_joined(box_sides(place, 2 * at, first, count / 2),
                              box_sides(place, 2 * at + 1, first + count / 2, count - count / 2));
    for (size_t i = 1; count <= SIDES_IN_LEAF && i <= count; i++)
        box = ffl_area_joined(box, (ffl_area){c[i].x, c[i].z, c[i].x, c[i].z});
    place->boxes[at] = ffl_area_grown(box, SLACK_M);
    return box;
}

/* A polygon's list ends with its first point, for now. */
static void keep_distinct(ffl_footprint *place, const double *points, size_t count)
{
    double *next = place->points;
    for (size_t i = 0; i < count + (place->form == FFL_FOOTPRINT_POLYGON); i++) {
        const double *p = points + 2 * (i % count);
        if (i && p[0] == next[-2] && p[1] == next[-1])
            continue;
        *next++ = p[0];
        *next++ = p[1];
    }
    place->point_count = (size_t)(next - place->points) / 2;
}

static bool encloses(const ffl_footprint *place)
{
    const double *p = place->points;
    double area = 0;
    for (size_t i = 2; i + 2 < 2 * place->point_count; i += 2)
        area += (p[i] - p[0]) * (p[i + 3] - p[1]) - (p[i + 1] - p[1]) * (p[i + 2] - p[0]);
    return area != 0;
}

ffl_status ffl_footprint_through(ffl_context *context, ffl_footprint_form form, const double *points,
                                 size_t point_count, double radius, ffl_footprint *place,
                                 ffl_error *error)
{
    bool is_closed = form == FFL_FOOTPRINT_POLYGON;
    *place = (ffl_footprint){form, .radius = radius,
                             .points = FFL_ALLOC(context, double, 2 * point_count + 2)};
    if (!place->points)
        return FFL_FAIL_MEMORY(error);
    if (point_count)
        keep_distinct(place, points, point_count);
    if (place->point_count < (is_closed ? 4u : 2u))
        return FFL_FAIL(error, FFL_ERROR_RECIPE, "points", "%s different `points` or more",
                        is_closed ? "an outline needs three" : "a line needs two");
    if (is_closed && !encloses(place))
        return FFL_FAIL(error, FFL_ERROR_RECIPE, "points",
                        "its `points` enclose nothing; list them in order round its edge");
    size_t sides = 0, spans = place->point_count - 1;
    for (size_t i = 0; i < spans; i++)
        sides += put_span(place, i, NULL);
    ffl_corner *c = place->corners = FFL_ALLOC(context, ffl_corner, sides + 1);
    place->boxes = c ? FFL_ALLOC(context, ffl_area, sides + 2) : NULL;
    if (!c || !place->boxes)
        return FFL_FAIL_MEMORY(error);
    for (size_t i = 0; i < spans; i++)
        place->corner_count += put_span(place, i, c + place->corner_count);
    c[place->corner_count++] = (ffl_corner){place->points[2 * spans], place->points[2 * spans + 1], 0};
    for (size_t i = 0; i < sides; i++)
        c[i + 1].along =
            c[i].along + ffl_segment_between(c[i].x, c[i].z, c[i + 1].x, c[i + 1].z).length;
    place->point_count -= is_closed;
    place->bounds = ffl_area_grown(box_sides(place, 1, 0, sides), radius);
    place->x = 0.5 * (place->bounds.west + place->bounds.east);
    place->z = 0.5 * (place->bounds.north + place->bounds.south);
    return FFL_OK;
}

void ffl_footprint_free(ffl_context *context, ffl_footprint *place)
{
    ffl_free(context, place->points);
    ffl_free(context, place->corners);
    ffl_free(context, place->boxes);
}

/* ---- Distances */

typedef struct query {
    const ffl_footprint *place;
    double x, z;
    double least; /* squared */
    size_t side;  /* SIZE_MAX until one is found */
    double share; /* of the way along it */
} query;

static double squared_to_box(const query *q, size_t at)
{
    const ffl_area *b = &q->place->boxes[at];
    double x = q->x - ffl_clampd(q->x, b->west, b->east),
           z = q->z - ffl_clampd(q->z, b->north, b->south);
    return x * x + z * z;
}

static void search(query *q, size_t at, size_t first, size_t count)
{
    if (count > SIDES_IN_LEAF) {
        const double away[] = {squared_to_box(q, 2 * at), squared_to_box(q, 2 * at + 1)};
        for (size_t turn = 0; turn < 2; turn++) {
            size_t half = turn ^ (away[1] < away[0]);
            if (away[half] <= q->least)
                search(q, 2 * at + half, first + half * (count / 2), (count + half) / 2);
        }
        return;
    }
    for (size_t i = first; i < first + count; i++) {
        const ffl_corner *c = &q->place->corners[i];
        double east = c[1].x - c->x, south = c[1].z - c->z, x = q->x - c->x, z = q->z - c->z;
        double share = ffl_clampd((x * east + z * south) / (east * east + south * south), 0, 1);
        x -= share * east;
        z -= share * south;
        double squared = x * x + z * z;
        if (squared < q->least || (squared == q->least && i < q->side))
            *q = (query){q->place, q->x, q->z, squared, i, share};
    }
}

bool ffl_footprint_nearest(const ffl_footprint *place, double x, double z, double limit,
                           ffl_nearest *nearest)
{
    if (place->form == FFL_FOOTPRINT_CIRCLE) {
        x -= place->x;
        z -= place->z;
        *nearest = (ffl_nearest){place->x, place->z, .distance = sqrt(x * x + z * z)};
        return nearest->distance <= limit;
    }
    query q = {place, x, z, limit * limit, SIZE_MAX, 0};
    search(&q, 1, 0, place->corner_count - 1);
    if (q.side == SIZE_MAX)
        return false;
    const ffl_corner *c = &place->corners[q.side];
    *nearest = (ffl_nearest){c->x + q.share * (c[1].x - c->x), c->z + q.share * (c[1].z - c->z),
                             sqrt(q.least), c->along + q.share * (c[1].along - c->along), q.side};
    return true;
}

/* Whether a ray to the east crosses an odd number of these sides. */
static bool crosses(const ffl_footprint *place, double x, double z, size_t at, size_t first,
                    size_t count)
{
    const ffl_area *box = &place->boxes[at];
    const ffl_corner *c = place->corners + first;
    if (z < box->north || z > box->south || x > box->east)
        return false;
    if (x < box->west)
        return (c->z > z) != (c[count].z > z);
    if (count > SIDES_IN_LEAF)
        return crosses(place, x, z, 2 * at, first, count / 2) !=
               crosses(place, x, z, 2 * at + 1, first + count / 2, count - count / 2);
    bool odd = false;
    for (; count--; c++)
        odd ^= (c->z > z) != (c[1].z > z) && x - c->x < (z - c->z) / (c[1].z - c->z) * (c[1].x - c->x);
    return odd;
}

double ffl_footprint_distance(const ffl_footprint *place, double x, double z, double limit)
{
    ffl_nearest nearest;
    double past = ffl_footprint_nearest(place, x, z, limit + place->radius, &nearest)
                      ? ffl_clampd(nearest.distance - place->radius, -limit, limit)
                      : limit;
    return place->form == FFL_FOOTPRINT_POLYGON && crosses(place, x, z, 1, 0, place->corner_count - 1)
               ? -past
               : past;
}

/* ---- Samples */

/* Where a position falls among `count` samples, with `spare` more to allow for rounding. */
static int index_of(double position, double spacing, int64_t first, int count, int spare)
{
    return (int)ffl_clampd(position / spacing - (double)first + spare, 0, count);
}

ffl_samples ffl_samples_in(const ffl_domain *domain, ffl_area area)
{
    const ffl_window *w = &domain->window;
    ffl_samples s = {.domain = domain, .area = area, .end_column = w->width, .end_row = 1};
    if (domain->x)
        return s;
    s.column = s.first_column = index_of(area.west, w->spacing_x, w->column, w->width, -1);
    s.end_column = index_of(area.east, w->spacing_x, w->column, w->width, 2);
    s.row = index_of(area.north, w->spacing_z, w->row, w->height, -1);
    s.end_row = s.column < s.end_column ? index_of(area.south, w->spacing_z, w->row, w->height, 2) : 0;
    return s;
}
