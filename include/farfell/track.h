/* Meshes of a line: its track or road, bridges, tunnels and stations, written into your buffers.
 *
 * A mesh has the same bits everywhere. Its look may improve between releases. */
#ifndef FARFELL_TRACK_H
#define FARFELL_TRACK_H

#include "farfell/line.h"
#include "farfell/mesh.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum ffl_track_material {
    FFL_TRACK_BALLAST, /* and a road's verges */
    FFL_TRACK_SLEEPER,
    FFL_TRACK_RAIL,    /* bare metal */
    FFL_TRACK_PAVING,  /* carriageways and platforms */
    FFL_TRACK_MASONRY, /* stone and concrete: bridges, portals and walls */
    FFL_TRACK_LINING,  /* the inside of a tunnel */
    FFL_TRACK_PAINT,   /* markings, roofs, posts and joinery */
    FFL_TRACK_LAMP     /* gives light of its own colour */
} ffl_track_material;

/* "ballast", "sleeper" and so on; NULL past the last. Later releases may add materials. */
FFL_API const char *ffl_track_material_name(ffl_track_material material);

typedef enum ffl_track_detail {
    FFL_TRACK_NEAR,   /* sleepers and profiled rails: for the nearest 200 m or so */
    FFL_TRACK_MIDDLE, /* plain rails on a plain bed: to about 1.5 km */
    FFL_TRACK_FAR     /* outlines, with no rails or lamps */
} ffl_track_detail;

/* Sizes that vehicles and renderers need, in metres. Owned by the library; may grow. */
typedef struct ffl_track_info {
    double gauge; /* between the inner faces of the rails, or the width of the carriageway */
    /* A tunnel's bore has upright walls `bore_radius` either side of the line, to `bore_wall` above
     * the running surface, and a half circle on top of them. A heightfield has no holes, so do not draw
     * ground that is inside the bore. Its lining hides a cut that is up to `lining` larger. */
    double bore_radius, bore_wall, lining;
} ffl_track_info;

/* NULL if there is no such way. */
FFL_API const ffl_track_info *ffl_track_get_info(ffl_way way);

/* The same for one line, since a road in a recipe may have another width. Owned by the line. */
FFL_API const ffl_track_info *ffl_line_get_track(const ffl_line *line);

/* A part of a line to mesh. Spans that share an end and a detail join exactly, as do a main line's
 * legs. A sleeper, pier, arch, portal or building is whole in one span, and may reach past that span's
 * ends.
 */
typedef struct ffl_track_span {
    uint32_t size;
    int32_t detail;    /* an ffl_track_detail; default near */
    double start, end; /* metres along the line, held to its length; default all of it */
    double origin[3];  /* positions are relative to this point, which is in world axes; default 0 */
    uint32_t only;     /* the materials to mesh, as bits 1 << material; default all */
    uint32_t reserved;
    ffl_attribute materials; /* optional: gets each vertex's ffl_track_material, as a uint32_t */
} ffl_track_span;

FFL_API void ffl_track_span_init(ffl_track_span *span, size_t size);

/* How many vertices and indices ffl_track_mesh writes; both may be 0. */
FFL_API ffl_status ffl_track_counts(const ffl_line *line, const ffl_track_span *span,
                                    size_t *vertex_count, size_t *index_count, ffl_error *error);

/* Fills the positions, normals, colours and indices that `mesh` points to, as a list of triangles in
 * its axes, scale and winding. It has no tangents or UVs, and ignores diagonal and rows. The buffers
 * are only written, never read. Allocates nothing, and may be called from many threads. */
FFL_API ffl_status ffl_track_mesh(const ffl_line *line, const ffl_track_span *span,
                                  const ffl_mesh *mesh, ffl_error *error);

#ifdef __cplusplus
}
#endif

#endif
