/* Cuts a mesh along the sides of a tile. Where an edge crosses a side is found from that edge's own
 * ends, in one order, so both triangles and both tiles get the same bits. */
#include "io/export/globe/quilt.h"

#include <math.h>
#include <stdlib.h>

enum { TOP = IO_TOP_CODE, MOST_CORNERS = 16, ALONG_SIDE = 3 };

typedef struct corner {
    double at[2];
    io_spot spot;
    uint32_t number; /* in the tile, if it is not on the rim */
    int edge;        /* of the triangle, on which the outline leaves this corner; or ALONG_SIDE */
} corner;

static int64_t twice_area(const io_spot *a, const io_spot *b, const io_spot *c)
{
    return (b->u - a->u) * (c->v - a->v) - (c->u - a->u) * (b->v - a->v);
}

static float between(float from, float to, double share)
{
    return (float)(from + ((double)to - from) * share);
}

static corner cross_edge(const corner *a, const corner *b, int axis, double line)
{
    if (a->at[axis] > b->at[axis])
        return cross_edge(b, a, axis, line);
    double gone = line - a->at[axis], whole = b->at[axis] - a->at[axis], share = gone / whole;
    corner cut = {.spot = {.height = between(a->spot.height, b->spot.height, share),
                           .rise_u = between(a->spot.rise_u, b->spot.rise_u, share),
                           .rise_v = between(a->spot.rise_v, b->spot.rise_v, share)}};
    cut.at[axis] = line;
    cut.at[1 - axis] = a->at[1 - axis] + (b->at[1 - axis] - a->at[1 - axis]) * gone / whole;
    return cut;
}

/* Sutherland and Hodgman's step. A corner of the tile gets no height here. */
static int keep_inside(const corner *triangle, const corner *from, int count, int side, corner *to)
{
    int axis = side / 2, kept = 0;
    double line = side % 2 * TOP, inward = side % 2 ? -1 : 1;
    for (int k = 0; k < count; k++) {
        const corner *a = from + k;
        bool has_a = inward * (a->at[axis] - line) >= 0,
             has_b = inward * (from[(k + 1) % count].at[axis] - line) >= 0;
        if (has_a)
            to[kept++] = *a;
        if (has_a == has_b)
            continue;
        to[kept] = a->edge == ALONG_SIDE
                       ? (corner){.at = {a->at[0], line}}
                       : cross_edge(triangle + a->edge, triangle + (a->edge + 1) % 3, axis, line);
        to[kept++].edge = has_a ? ALONG_SIDE : a->edge;
    }
    return kept;
}

/* Of those that round to one place, the highest stays: that does not depend on their order. */
static uint32_t put_on_rim(io_spot spot, uint32_t *rim, io_tin *tile)
{
    uint32_t *number = spot.u % TOP == 0 ? rim + spot.u / TOP * (TOP + 1) + spot.v
                                         : rim + (2 + spot.v / TOP) * (TOP + 1) + spot.u;
    if (*number >= tile->spot_count || tile->spots[*number].u != spot.u ||
        tile->spots[*number].v != spot.v) {
        *number = (uint32_t)tile->spot_count++;
        tile->spots[*number] = spot;
    } else if (spot.height > tile->spots[*number].height) {
        tile->spots[*number] = spot;
    }
    return *number;
}

/* Four tiles meet at a corner, and only a triangle that holds it is seen by them all. */
static void raise_corners(const corner *triangle, uint32_t *rim, io_tin *tile)
{
    for (int k = 0; k < 4; k++) {
        io_spot spot = {.u = k % 2 * TOP, .v = k / 2 * TOP};
        double shares[3], whole = 0, height = 0;
        for (int n = 0; n < 3; n++)
            whole += shares[n] =
                (double)twice_area(&spot, &triangle[(n + 1) % 3].spot, &triangle[(n + 2) % 3].spot);
        if (shares[0] < 0 || shares[1] < 0 || shares[2] < 0 || whole == 0)
            continue;
        for (int n = 0; n < 3; n++) {
            height += shares[n] / whole * triangle[n].spot.height;
            spot.rise_u += (float)(shares[n] / whole) * triangle[n].spot.rise_u;
            spot.rise_v += (float)(shares[n] / whole) * triangle[n].spot.rise_v;
        }
        spot.height = (float)height;
        put_on_rim(spot, rim, tile);
    }
}

/* Rounding may have dented the outline, so this fans out from the corner that leaves the least sliver.
 */
static void add_fan(const uint32_t *ring, int count, io_tin *tile)
{
    int hub = 0;
    int64_t best = INT64_MIN;
    for (int k = 0; k < count; k++) {
        int64_t least = INT64_MAX;
        for (int n = 1; n + 1 < count; n++) {
            int64_t area = twice_area(tile->spots + ring[k], tile->spots + ring[(k + n) % count],
                                      tile->spots + ring[(k + n + 1) % count]);
            least = area < least ? area : least;
        }
        hub = least > best ? k : hub;
        best = least > best ? least : best;
    }
    for (int n = 1; n + 1 < count; n++) {
        tile->indices[tile->index_count++] = ring[hub];
        tile->indices[tile->index_count++] = ring[(hub + n) % count];
        tile->indices[tile->index_count++] = ring[(hub + n + 1) % count];
    }
}

static void cut_triangle(const corner *triangle, uint32_t *rim, io_tin *tile)
{
    corner outlines[2][MOST_CORNERS];
    int count = keep_inside(triangle, triangle, 3, 0, outlines[0]), kept = 0;
    for (int side = 1; side < 4; side++)
        count = keep_inside(triangle, outlines[1 - side % 2], count, side, outlines[side % 2]);
    raise_corners(triangle, rim, tile);
    uint32_t ring[MOST_CORNERS];
    for (corner *at = outlines[1]; at < outlines[1] + count; at++) {
        at->spot.u = (int64_t)(fmin(fmax(at->at[0], 0), TOP) + 0.5);
        at->spot.v = (int64_t)(fmin(fmax(at->at[1], 0), TOP) + 0.5);
        int sides = (at->spot.u % TOP == 0) + (at->spot.v % TOP == 0);
        at->spot.height = sides == 2 ? -INFINITY : at->spot.height;
        ring[kept] = sides ? put_on_rim(at->spot, rim, tile) : at->number;
        kept += !kept || ring[kept] != ring[kept - 1];
    }
    add_fan(ring, kept - (kept > 1 && ring[0] == ring[kept - 1]), tile);
}

/* A bit for each side that it lies past, and one more if it is not within them all. */
enum { PAST_SIDES = 15, NOT_WITHIN = 16 };

static uint8_t find_sides(int64_t u, int64_t v)
{
    return (uint8_t)((u < 0) | (u > TOP) << 1 | (v < 0) << 2 | (v > TOP) << 3 |
                     (u <= 0 || u >= TOP || v <= 0 || v >= TOP) * NOT_WITHIN);
}

static bool make_room(io_tin *tile, size_t spots, size_t indices)
{
    io_spot *more_spots = realloc(tile->spots, (tile->spot_count + spots) * sizeof *more_spots);
    tile->spots = more_spots ? more_spots : tile->spots;
    uint32_t *more_indices = realloc(tile->indices, (tile->index_count + indices) * sizeof(uint32_t));
    tile->indices = more_indices ? more_indices : tile->indices;
    return more_spots && more_indices;
}

bool ffl_io_trim(const io_tin *patch, int64_t west, int64_t south, uint32_t *rim, io_tin *tile)
{
    /* A mesh has under 3 edges for each spot, which each cross the rim at most twice. A triangle leaves
     * at most 7 corners. */
    uint32_t *numbers = calloc(patch->spot_count, sizeof *numbers + 1);
    if (!numbers || !make_room(tile, 7 * patch->spot_count + 4, 5 * patch->index_count)) {
        free(numbers);
        return false;
    }
    uint8_t *sides = (void *)(numbers + patch->spot_count);
    for (size_t k = 0; k < patch->spot_count; k++) {
        io_spot spot = patch->spots[k];
        spot.u -= west;
        spot.v -= south;
        sides[k] = find_sides(spot.u, spot.v);
        numbers[k] = (uint32_t)tile->spot_count;
        if (!sides[k])
            tile->spots[tile->spot_count++] = spot;
    }
    for (const uint32_t *at = patch->indices; at < patch->indices + patch->index_count; at += 3) {
        if (!(sides[at[0]] | sides[at[1]] | sides[at[2]])) {
            for (int k = 0; k < 3; k++)
                tile->indices[tile->index_count++] = numbers[at[k]];
        } else if (!(sides[at[0]] & sides[at[1]] & sides[at[2]] & PAST_SIDES)) {
            corner triangle[3];
            for (int k = 0; k < 3; k++) {
                io_spot spot = patch->spots[at[k]];
                spot.u -= west;
                spot.v -= south;
                triangle[k] = (corner){{(double)spot.u, (double)spot.v}, spot, numbers[at[k]], k};
            }
            cut_triangle(triangle, rim, tile);
        }
    }
    free(numbers);
    return true;
}
