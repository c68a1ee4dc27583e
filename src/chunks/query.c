/* Probes and rays on the chunks that are shown. */
#include "base/float_mode.h"
#include "chunks/state.h"

#include <math.h>

/* Triangles and boxes are grown by this share, so that no ray slips through an edge. */
static const double SLACK = 1e-6;

typedef struct ray {
    double origin[3], direction[3];
    double reach; /* shrinks to the nearest hit so far */
    ffl_hit *hit;
} ray;

typedef struct vertex {
    double position[3], normal[3];
} vertex;

static vertex morphed_vertex(const ffl_quad *leaf, int i, int j)
{
    const ffl_chunk *chunk = &leaf->block->chunk;
    int v = (j + 1) * (chunk->window.width + 2) + i + 1;
    const float *position = &chunk->positions[3 * v], *corner = leaf->morph;
    double across = position[0] / chunk->size_x, down = position[2] / chunk->size_z;
    double north = corner[0] + (corner[1] - corner[0]) * across;
    double south = corner[2] + (corner[3] - corner[2]) * across;
    double morph = north + (south - north) * down;
    vertex out = {.position = {position[0],
                               position[1] + (chunk->parent_heights[v] - position[1]) * morph,
                               position[2]}};
    for (int c = 0; c < 3; c++) {
        double own = chunk->normals[3 * v + c];
        out.normal[c] = own + (chunk->parent_normals[3 * v + c] - own) * morph;
    }
    return out;
}

static double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void cross(const double a[3], const double b[3], double out[3])
{
    out[0] = a[1] * b[2] - a[2] * b[1];
    out[1] = a[2] * b[0] - a[0] * b[2];
    out[2] = a[0] * b[1] - a[1] * b[0];
}

static void store_unit(const double vector[3], float out[3])
{
    double length = sqrt(dot(vector, vector));
    for (int c = 0; c < 3; c++)
        out[c] = (float)(vector[c] / length);
}

/* Moller and Trumbore 1997. `origin` is relative to the chunk, as the vertices are. */
static void cast_at_triangle(ray *r, const double origin[3], const vertex *a, const vertex *b,
                             const vertex *c)
{
    double ab[3], ac[3], from[3], face[3], swept[3], normal[3];
    for (int k = 0; k < 3; k++) {
        ab[k] = b->position[k] - a->position[k];
        ac[k] = c->position[k] - a->position[k];
        from[k] = origin[k] - a->position[k];
    }
    cross(ab, ac, face);
    double facing = -dot(r->direction, face);
    if (facing == 0 || face[1] == 0)
        return;
    cross(from, r->direction, swept);
    double u = dot(ac, swept) / facing, v = -dot(ab, swept) / facing, t = dot(from, face) / facing;
    if (u < -SLACK || v < -SLACK || u + v > 1 + SLACK || t < 0 || t > r->reach)
        return;
    r->reach = r->hit->distance = t;
    r->hit->found = 1;
    for (int k = 0; k < 3; k++) {
        r->hit->position[k] = r->origin[k] + r->direction[k] * t;
        normal[k] = a->normal[k] * (1 - u - v) + b->normal[k] * u + c->normal[k] * v;
    }
    store_unit(normal, r->hit->normal);
    store_unit(face, r->hit->face_normal);
}

/* Narrows span[] to the part of the ray between two planes; false if none is left. */
static bool clip(double origin, double direction, double low, double high, double span[2])
{
    double slack = (high - low + 1) * SLACK;
    low -= slack;
    high += slack;
    if (direction == 0)
        return origin >= low && origin <= high;
    double enter = ((direction > 0 ? low : high) - origin) / direction;
    double leave = ((direction > 0 ? high : low) - origin) / direction;
    span[0] = ffl_maxd(span[0], enter);
    span[1] = ffl_mind(span[1], leave);
    return span[0] <= span[1];
}

/* The first and last cell along one axis that a span of the ray touches. */
static void cells_touched(double origin, double direction, const double span[2], double spacing,
                          int cells, int range[2])
{
    for (int end = 0; end < 2; end++) {
        double at = (origin + direction * span[direction < 0 ? 1 - end : end]) / spacing;
        at += (end ? SLACK : -SLACK) * cells;
        range[end] = (int)ffl_clampd(at, 0, cells - 1);
    }
}

static void cast_at_leaf(ray *r, const ffl_quad *leaf, const double span[2])
{
    const ffl_chunk *chunk = &leaf->block->chunk;
    const ffl_window *window = &chunk->window;
    double origin[3] = {r->origin[0] - chunk->x, r->origin[1], r->origin[2] - chunk->z};
    int cells = window->width - 1, rows[2], columns[2];
    cells_touched(origin[2], r->direction[2], span, window->spacing_z, cells, rows);
    for (int j = rows[0]; j <= rows[1]; j++) {
        double part[2] = {span[0], span[1]}, north = j * window->spacing_z;
        double slack = chunk->size_z * SLACK;
        if (!clip(origin[2], r->direction[2], north - slack, north + window->spacing_z + slack, part))
            continue;
        cells_touched(origin[0], r->direction[0], part, window->spacing_x, cells, columns);
        for (int i = columns[0]; i <= columns[1]; i++) {
            vertex nw = morphed_vertex(leaf, i, j), ne = morphed_vertex(leaf, i + 1, j);
            vertex sw = morphed_vertex(leaf, i, j + 1), se = morphed_vertex(leaf, i + 1, j + 1);
            cast_at_triangle(r, origin, &nw, &sw, &se);
            cast_at_triangle(r, origin, &nw, &se, &ne);
        }
    }
}

static void cast_at_quad(ray *r, const ffl_quad *quad)
{
    double span[2] = {0, r->reach};
    if (!quad->shown || !clip(r->origin[0], r->direction[0], quad->area.west, quad->area.east, span) ||
        !clip(r->origin[2], r->direction[2], quad->area.north, quad->area.south, span))
        return;
    if (quad->split) {
        int nearest = (r->direction[0] < 0) + 2 * (r->direction[2] < 0);
        for (int c = 0; c < 4; c++)
            cast_at_quad(r, quad->children[c ^ nearest]);
    } else if (!quad->empty && clip(r->origin[1], r->direction[1], quad->low, quad->high, span)) {
        cast_at_leaf(r, quad, span);
    }
}

bool ffl_stream_raycast(const ffl_stream *stream, const double origin[3], const double direction[3],
                        double reach, ffl_hit *hit)
{
    FFL_IN_DEFAULT_MODE(bool, ffl_stream_raycast(stream, origin, direction, reach, hit));
    if (!hit)
        return false;
    *hit = (ffl_hit){0};
    if (!stream || !origin || !direction)
        return false;
    double length = sqrt(dot(direction, direction));
    if (!(length > 0) || !isfinite(length) || !isfinite(dot(origin, origin)) || !(reach >= 0))
        return false;
    ray r = {{origin[0], origin[1], origin[2]},
             {direction[0] / length, direction[1] / length, direction[2] / length},
             reach,
             hit};
    for (const ffl_quad *root = stream->shown->roots; root; root = root->next)
        cast_at_quad(&r, root);
    return hit->found;
}

/* A point on a border belongs to either side, which matters where only one side has ground. */
static bool probe_quad(const ffl_quad *quad, double x, double z, ffl_hit *hit)
{
    if (!quad || !quad->shown || ffl_area_distance2(&quad->area, x, z) > 0)
        return false;
    for (int c = 0; quad->split && c < 4; c++)
        if (probe_quad(quad->children[c], x, z, hit))
            return true;
    if (quad->split || quad->empty)
        return false;
    ray down = {{x, (double)quad->high + 1, z}, {0, -1, 0}, INFINITY, hit};
    cast_at_leaf(&down, quad, (const double[]){0, 1});
    hit->distance = 0;
    return hit->found;
}

bool ffl_stream_probe(const ffl_stream *stream, double x, double z, ffl_hit *hit)
{
    FFL_IN_DEFAULT_MODE(bool, ffl_stream_probe(stream, x, z, hit));
    if (!hit)
        return false;
    *hit = (ffl_hit){0};
    if (!stream || !(fabs(x) <= FFL_MAX_POSITION && fabs(z) <= FFL_MAX_POSITION))
        return false;
    const ffl_chunk_shape *shape = &stream->forest.shape;
    ffl_area root = ffl_chunk_area(shape, (ffl_chunk_key){0, 0, shape->levels - 1});
    int64_t column = (int64_t)floor(x / root.east - 0.5), row = (int64_t)floor(z / root.south - 0.5);
    for (int i = 0; i < 4; i++)
        if (probe_quad(ffl_tree_find_root(stream->shown, column + i % 2, row + i / 2), x, z, hit))
            return true;
    return false;
}
