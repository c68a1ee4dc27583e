/* A track as a ridge on the ground: a top that follows the surface, between sloping flanks. */
#include "io/print/sheet.h"

#include <stdlib.h>
#include <string.h>

enum { ARC_STEPS = 9 /* in a half turn */, MOST_BUCKETS = 512 /* on a side */ };

static const double FLANK_RUN = 1.0 / 3; /* for each unit of height */
static const double WOBBLE = 0.1; /* of the width: lesser bends, such as a GPS makes, are dropped */

static double distance_to_line(io_xz at, io_xz a, io_xz b)
{
    double length2 = (b.x - a.x) * (b.x - a.x) + (b.z - a.z) * (b.z - a.z);
    double along = (at.x - a.x) * (b.x - a.x) + (at.z - a.z) * (b.z - a.z);
    return io_distance(at, along <= 0 ? a : along >= length2 ? b : io_between(a, b, along / length2));
}

/* By Douglas and Peucker's method. `ends` is scratch, as long as the points. */
static size_t simplify(io_xz *points, size_t count, double tolerance, size_t *ends)
{
    size_t kept = 1, depth = 0, from = 0;
    for (ends[depth++] = count - 1; depth > 0;) {
        size_t to = ends[depth - 1], worst = to;
        double farthest = tolerance;
        for (size_t i = from + 1; i < to; i++) {
            double distance = distance_to_line(points[i], points[kept - 1], points[to]);
            worst = distance > farthest ? i : worst;
            farthest = fmax(distance, farthest);
        }
        if (worst != to) {
            ends[depth++] = worst;
            continue;
        }
        if (io_distance(points[kept - 1], points[to]) > tolerance / 2)
            points[kept++] = points[to];
        from = ends[--depth];
    }
    return kept;
}

typedef ffl_status path_visitor(void *user, const io_xz *points, size_t count);

/* A line that is shorter than it is wide may come as a single point. */
static ffl_status visit_paths(const io_sheet *sheet, const io_ridge *ridge, path_visitor *visit,
                              void *user)
{
    ffl_status status = FFL_OK;
    for (size_t k = 0; k < ridge->line_count && status == FFL_OK; k++) {
        const ffl_shape_part *line = &ridge->lines[k];
        if (line->kind != FFL_PART_LINE || line->count == 0)
            continue;
        io_xz *points = calloc(line->count, sizeof *points);
        size_t *ends = calloc(line->count, sizeof *ends);
        for (size_t i = 0; points && i < line->count; i++)
            points[i] = (io_xz){line->points[2 * i] - ridge->origin.x,
                                line->points[2 * i + 1] - ridge->origin.z};
        status = points && ends
                     ? visit(user, points, simplify(points, line->count, WOBBLE * ridge->width, ends))
                     : IO_FAIL_MEMORY(sheet->error);
        free(points);
        free(ends);
    }
    return status;
}

static double foot_of(const io_ridge *ridge)
{
    return ridge->width / 2 + FLANK_RUN * ridge->height;
}

/* ---- Cutting */

typedef struct cutter {
    io_sheet *sheet;
    const io_ridge *ridge;
} cutter;

/* Out along one side and back along the other, with arcs round the outside of each bend. */
static size_t trace_side(const io_xz *points, size_t count, double radius, io_xz *ring)
{
    size_t used = 0, last = count - 1, stops = last ? 2 * last : 2;
    for (size_t stop = 0; stop < stops; stop++) {
        io_xz at[3];
        for (size_t k = 0; k < 3; k++) {
            size_t place = (stop + stops + k - 1) % stops;
            at[k] = points[last == 0 ? 0 : place <= last ? place : stops - place];
        }
        double before = last ? atan2(at[1].z - at[0].z, at[1].x - at[0].x) : (double)stop * M_PI;
        double turn = stop % (stops / 2) == 0
                          ? M_PI
                          : remainder(atan2(at[2].z - at[1].z, at[2].x - at[1].x) - before, 2 * M_PI);
        turn = turn < 1e-9 - M_PI ? M_PI : turn;
        int steps = turn > 0 ? (int)ceil(turn / M_PI * ARC_STEPS - 1e-6) : 0;
        steps = steps > 0 ? steps : 1;
        for (int i = 0; i <= steps; i++) {
            double angle = before + turn * i / steps;
            ring[used++] = (io_xz){at[1].x + radius * sin(angle), at[1].z - radius * cos(angle)};
        }
    }
    return used;
}

static ffl_status cut_path(void *user, const io_xz *points, size_t count)
{
    const cutter *c = user;
    io_xz *ring = calloc(2 * count, (ARC_STEPS + 1) * sizeof *ring);
    ffl_status status = ring ? FFL_OK : IO_FAIL_MEMORY(c->sheet->error);
    /* The chords of the shoulder lie within the top, and those of the foot outside the flanks. */
    const double radii[] = {c->ridge->width / 2, foot_of(c->ridge) / cos(M_PI / ARC_STEPS / 2)};
    for (int k = 0; k < 2 && status == FFL_OK; k++)
        status = ffl_io_cut_ring(c->sheet, ring, trace_side(points, count, radii[k], ring), 0);
    free(ring);
    return status;
}

ffl_status ffl_io_cut_ridge(io_sheet *sheet, const io_ridge *ridge)
{
    return visit_paths(sheet, ridge, cut_path, &(cutter){sheet, ridge});
}

/* ---- Heights */

typedef struct measurer {
    const io_sheet *sheet;
    float *shares;
    double shoulder, foot, bucket;
    uint32_t *first, *next; /* the vertices in each bucket */
} measurer;

static int bucket_at(const measurer *m, double metres)
{
    return (int)fmin(fmax(metres / m->bucket, 0), MOST_BUCKETS - 1);
}

static void measure_line(const measurer *m, io_xz a, io_xz b)
{
    int west = bucket_at(m, fmin(a.x, b.x) - m->foot), east = bucket_at(m, fmax(a.x, b.x) + m->foot),
        north = bucket_at(m, fmin(a.z, b.z) - m->foot), south = bucket_at(m, fmax(a.z, b.z) + m->foot);
    for (int j = north; j <= south; j++)
        for (int i = west; i <= east; i++) {
            io_xz middle = {(i + 0.5) * m->bucket, (j + 0.5) * m->bucket};
            if (distance_to_line(middle, a, b) > m->foot + m->bucket)
                continue;
            for (uint32_t v = m->first[j * MOST_BUCKETS + i]; v != IO_NONE; v = m->next[v]) {
                double share =
                    (m->foot - distance_to_line(m->sheet->at[v], a, b)) / (m->foot - m->shoulder);
                m->shares[v] = fmaxf(m->shares[v], (float)fmin(share, 1));
            }
        }
}

static ffl_status measure_path(void *user, const io_xz *points, size_t count)
{
    for (size_t i = count > 1; i < count; i++)
        measure_line(user, points[i - (count > 1)], points[i]);
    return FFL_OK;
}

ffl_status ffl_io_measure_ridge(const io_sheet *sheet, const io_ridge *ridge, float *shares)
{
    size_t buckets = (size_t)MOST_BUCKETS * MOST_BUCKETS;
    measurer m = {sheet,
                  shares,
                  .shoulder = ridge->width / 2 + 2 * sheet->near,
                  .foot = foot_of(ridge) - 2 * sheet->near,
                  .bucket = fmax(fmax(sheet->size.x, sheet->size.z) / MOST_BUCKETS, foot_of(ridge)),
                  .first = malloc((buckets + sheet->vertex_count) * sizeof(uint32_t))};
    if (!m.first)
        return IO_FAIL_MEMORY(sheet->error);
    m.next = m.first + buckets;
    memset(m.first, 0xff, buckets * sizeof *m.first);
    for (uint32_t v = 0; v < sheet->vertex_count; v++) {
        uint32_t *first =
            &m.first[bucket_at(&m, sheet->at[v].z) * MOST_BUCKETS + bucket_at(&m, sheet->at[v].x)];
        m.next[v] = *first;
        *first = v;
        shares[v] = 0;
    }
    ffl_status status = visit_paths(sheet, ridge, measure_path, &m);
    free(m.first);
    return status;
}
