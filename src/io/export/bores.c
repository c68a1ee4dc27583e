/* Cuts the room that a train or lorry needs out of a mesh. Each link's room is convex, so a triangle is
 * sliced by one wall after another: what lies outside a wall stays, and what is inside them all goes.
 */
#include "io/export/corridor.h"

#include <math.h>

/* What is seen from a link as (x, height, z) is inside if its product with the normal is under this. */
typedef struct wall {
    io_place normal;
    double distance;
} wall;

enum { OPEN_WALLS = 5, WALLS = 10, MOST_CORNERS = 2 * WALLS };
static const double OVER_BED_M = 0.2; /* the room's floor, which is below a tunnel's ballast */
static const double OVERLAP_M = 0.5;  /* of one link's room with the next, for bends */
static const double SPARE_M = 0.1;    /* round the bore, where the lining hides the cut */

typedef struct polygon {
    io_vertex corners[MOST_CORNERS];
    int count;
} polygon;

typedef struct clearing {
    const io_corridor *corridor;
    bool is_water;
    io_shape *shape;
    polygon triangle;
    const io_link *after; /* links up to this one have had their turn */
    const io_link *first; /* the first of the others whose room the triangle enters */
} clearing;

static int list_walls(const io_link *link, wall *walls)
{
    static const double VAULT[][2] = {{0.5, -0.866}, {0.866, -0.5}, {1, 0}, {0.866, 0.5}, {0.5, 0.866}};
    double radius = link->is_tunnel ? link->bore_radius + SPARE_M : link->track_half_width;
    walls[0] = (wall){{0, -1, 0}, link->bed_depth - OVER_BED_M};
    walls[1] = (wall){{0, 0, -1}, radius};
    walls[2] = (wall){{0, 0, 1}, radius};
    walls[3] = (wall){{-1, 0, 0}, OVERLAP_M};
    walls[4] = (wall){{1, 0, 0}, link->length + OVERLAP_M};
    for (size_t k = 0; k < IO_COUNT(VAULT); k++)
        walls[OPEN_WALLS + k] =
            (wall){{0, VAULT[k][0], VAULT[k][1]}, radius + VAULT[k][0] * link->bore_wall};
    return link->is_tunnel ? WALLS : OPEN_WALLS;
}

static void add_corner(polygon *to, io_vertex corner)
{
    if (to->count < MOST_CORNERS)
        to->corners[to->count++] = corner;
}

/* From the inner end, so that both triangles of an edge find the same point. */
static io_vertex crossing(io_vertex inner, double depth, io_vertex outer, double height)
{
    double share = depth / (depth - height);
    return (io_vertex){(float)(inner.i + share * ((double)outer.i - inner.i)),
                       (float)(inner.j + share * ((double)outer.j - inner.j)),
                       (float)(inner.height + share * ((double)outer.height - inner.height))};
}

/* Leaves in `inside` what is within the wall, and returns the rest. */
static polygon slice(const io_corridor *corridor, const io_link *link, const wall *by, polygon *inside)
{
    polygon whole = *inside, outside = {.count = 0};
    double out[MOST_CORNERS];
    for (int k = 0; k < whole.count; k++) {
        io_place seen = ffl_io_link_view(link, ffl_io_corridor_place(corridor, whole.corners[k]));
        out[k] = seen.x * by->normal.x + seen.height * by->normal.height + seen.z * by->normal.z -
                 by->distance;
    }
    inside->count = 0;
    for (int k = 0; k < whole.count; k++) {
        int next = (k + 1) % whole.count, inner = out[k] < 0 ? k : next, outer = k + next - inner;
        add_corner(out[k] < 0 ? inside : &outside, whole.corners[k]);
        if ((out[k] < 0) == (out[next] < 0))
            continue;
        io_vertex point = crossing(whole.corners[inner], out[inner], whole.corners[outer], out[outer]);
        add_corner(inside, point);
        add_corner(&outside, point);
    }
    return outside;
}

static bool note_if_entered(void *user, const io_link *link)
{
    clearing *own = user;
    if ((own->after && link <= own->after) || (own->first && link > own->first) ||
        !(link->is_tunnel || own->is_water))
        return false;
    wall walls[WALLS];
    polygon inside = own->triangle;
    for (int k = 0, count = list_walls(link, walls); k < count && inside.count; k++)
        slice(own->corridor, link, &walls[k], &inside);
    own->first = inside.count ? link : own->first;
    return false;
}

static const io_link *find_first_entered(clearing own)
{
    const io_vertex *at = own.triangle.corners;
    io_vertex least = {fminf(fminf(at[0].i, at[1].i), at[2].i), fminf(fminf(at[0].j, at[1].j), at[2].j),
                       0},
              most = {fmaxf(fmaxf(at[0].i, at[1].i), at[2].i), fmaxf(fmaxf(at[0].j, at[1].j), at[2].j),
                      0};
    ffl_io_corridor_search(own.corridor,
                           ffl_io_area_round(ffl_io_corridor_place(own.corridor, least),
                                             ffl_io_corridor_place(own.corridor, most),
                                             IO_WIDEST_TRACK + 1),
                           note_if_entered, &own);
    return own.first;
}

/* Adds what is left of the triangle, or returns false if it enters no room. */
static bool add_remains(clearing own)
{
    const io_link *link = own.after = find_first_entered(own);
    if (!link)
        return false;
    wall walls[WALLS];
    polygon inside = own.triangle;
    for (int k = 0, count = list_walls(link, walls); k < count; k++) {
        polygon rest = slice(own.corridor, link, &walls[k], &inside);
        for (int n = 2; n < rest.count; n++) {
            own.triangle = (polygon){{rest.corners[0], rest.corners[n - 1], rest.corners[n]}, 3};
            if (add_remains(own))
                continue;
            uint32_t corners[3];
            for (int c = 0; c < 3; c++)
                corners[c] = ffl_io_shape_vertex(own.shape, own.triangle.corners[c]);
            ffl_io_shape_triangle(own.shape, corners[0], corners[1], corners[2]);
        }
    }
    return true;
}

static bool clear_triangle(const void *user, io_shape *shape, const uint32_t corners[3])
{
    clearing own = *(const clearing *)user;
    own.triangle = (polygon){
        {shape->vertices[corners[0]], shape->vertices[corners[1]], shape->vertices[corners[2]]}, 3};
    return add_remains(own);
}

void ffl_io_clear_way(const io_corridor *corridor, io_shape *shape, bool is_water)
{
    if (!corridor->count)
        return;
    ffl_io_shape_replace(shape, clear_triangle, &(clearing){corridor, is_water, .shape = shape});
    ffl_io_shape_weld(shape);
}
