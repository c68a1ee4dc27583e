/* Adaptive meshes: few triangles, and a guaranteed vertical error at every sample.
 *
 * A mesh is made once, kept in a compact form, and read into your buffers in pieces of any size. It
 * is the same for any thread count and processor. */
#ifndef FARFELL_ADAPTIVE_H
#define FARFELL_ADAPTIVE_H

#include "farfell/mesh.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum ffl_effort {
    FFL_EFFORT_NORMAL,
    FFL_EFFORT_HIGH /* fewer triangles, in several times the time */
} ffl_effort;

typedef struct ffl_adaptive_options {
    uint32_t size;
    int32_t effort; /* an ffl_effort; default normal */

    /* Metres that the mesh may lie above or below any sample; default 0. Windows that share a whole
     * side and this value have the same vertices on that side, unless `max_triangles` is set. */
    double max_error;
    /* If not 0 (the default), the error grows past `max_error` as far as it must for the mesh to have
     * at most this many triangles, skirt, walls and floor included. */
    uint64_t max_triangles;

    /* At most one of these two may be above 0, their default. Both follow the rims of holes too. */
    double skirt; /* metres that a wall hangs down from the outline */
    double base;  /* closes the mesh into a solid, with a floor this far under its lowest vertex */

    /* Optional. Sets holes[j * part->width + i], which starts as 0, to 1 for each sample of `part`
     * that has no ground. No triangle touches such a sample. `part` reaches up to two samples past
     * the window, so that neighbours agree; leave 0 past the edge of your data. Called from any
     * thread, and only during ffl_adaptive_create. */
    ffl_status (*find_holes)(void *user, const ffl_window *part, uint8_t *holes, ffl_error *error);
    void *holes_user;
} ffl_adaptive_options;

FFL_API void ffl_adaptive_options_init(ffl_adaptive_options *options, size_t size);

/* Immutable, and safe to read from many threads. */
typedef struct ffl_adaptive ffl_adaptive;

/* The window is at least 2 x 2. `world` must outlive the result. */
FFL_API ffl_status ffl_adaptive_create(const ffl_world *world, const ffl_window *window,
                                       const ffl_adaptive_options *options, const ffl_monitor *monitor,
                                       ffl_adaptive **adaptive, ffl_error *error);
FFL_API void ffl_adaptive_destroy(ffl_adaptive *adaptive);

/* Owned by the mesh; may grow. */
typedef struct ffl_adaptive_info {
    uint64_t vertex_count, triangle_count; /* both 0 if the window is all holes */
    double error;                          /* metres: the largest at any sample under the mesh */
    double low, high;                      /* heights of the vertices, skirt and floor included */
} ffl_adaptive_info;

FFL_API const ffl_adaptive_info *ffl_adaptive_get_info(const ffl_adaptive *adaptive);

/* Writes `count` vertices from `first` on, at the start of each attribute buffer of `mesh`. They have
 * the values that a grid mesh has at the same samples; those of a skirt or floor differ from the one
 * above only in height. Pieces of 65,536 or more are read at full speed. The topology must be a list;
 * diagonal and rows are ignored. */
FFL_API ffl_status ffl_adaptive_read_vertices(const ffl_adaptive *adaptive, const ffl_mesh *mesh,
                                              uint64_t first, size_t count, const ffl_monitor *monitor,
                                              ffl_error *error);

/* Writes three indices for each of `count` triangles from `first` on, at the start of
 * `mesh->indices`. They count from the first vertex of the whole mesh. */
FFL_API ffl_status ffl_adaptive_read_triangles(const ffl_adaptive *adaptive, const ffl_mesh *mesh,
                                               uint64_t first, size_t count, ffl_error *error);

#ifdef __cplusplus
}
#endif

#endif
