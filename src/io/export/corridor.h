/* The railways and roads near a piece, as short straight links, and the ground that its track needs.
 *
 * Earthworks shape a world's samples, but a mesh may stray from those by metres, and has no holes. So
 * a mesh is fitted to the line itself. Links follow from their leg alone, and an edge is treated by its
 * own two ends alone, so the pieces on either side of it agree. */
#ifndef FFL_IO_EXPORT_CORRIDOR_H
#define FFL_IO_EXPORT_CORRIDOR_H

#include "io/export/job.h"
#include "io/export/shape.h"

/* No line's bore, nor what stands on its bed away from a station, reaches farther to its side. */
#define IO_WIDEST_TRACK 7.0

typedef struct io_link {
    double x, z, heading_x, heading_z, length; /* from its start */
    double rails, grade;                       /* the height at its start, and the rise a metre */
    double bed_depth;
    double footing[2];       /* the ground is no lower than this at its start and end */
    double half_width;       /* of the level ground */
    double track_half_width; /* to the edge of all that runs on it */
    double bore_radius, bore_wall;
    bool is_tunnel, has_portal;
} io_link;

typedef struct io_corridor {
    ffl_window window; /* the piece's samples */
    double grain;      /* metres: the longest edge under the track; 0 if the mesh already beds it */
    io_link *links;
    ffl_area *boxes; /* a binary tree over the links, with its root at 1 and link k at count + k */
    size_t count, room;
} io_corridor;

/* For a square of the tile's cells, at a level of detail. Empty if the world has no lines. Free it
 * whether or not this succeeds. */
ffl_status ffl_io_corridor_make(io_corridor *corridor, const io_tile *tile, int32_t west, int32_t north,
                                int32_t cells, int32_t level);
void ffl_io_corridor_free(io_corridor *corridor);

/* Visits the links that may touch the area, until a visit returns true. Returns whether one did. */
typedef bool io_link_visitor(void *user, const io_link *link);
bool ffl_io_corridor_search(const io_corridor *corridor, ffl_area area, io_link_visitor *visit,
                            void *user);

typedef struct io_place {
    double x, height, z;
} io_place;

io_place ffl_io_corridor_place(const io_corridor *corridor, io_vertex vertex);

/* The same place as seen from a link: along it, over its rails, and across it. */
io_place ffl_io_link_view(const io_link *link, io_place place);

/* The rectangle that holds two places, and `margin` more on each side. */
ffl_area ffl_io_area_round(io_place a, io_place b, double margin);

/* How far from a link the ground may be moved. */
double ffl_io_corridor_reach(const io_corridor *corridor);

/* The height that ground at this place is given. */
double ffl_io_corridor_ground(const io_corridor *corridor, io_place place);

/* ---- bedding.c: splits the triangles under the line, and raises or lowers them to its bed. */
void ffl_io_bed_track(const io_corridor *corridor, io_shape *ground);

/* ---- bores.c: cuts away what lies inside tunnels, and from water also what lies over open track. */
void ffl_io_clear_way(const io_corridor *corridor, io_shape *shape, bool is_water);

#endif
