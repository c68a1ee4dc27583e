/* Makes adaptive meshes through the public API, and checks them with code of its own. */
#ifndef TESTS_MESH_INSPECT_H
#define TESTS_MESH_INSPECT_H

#include "support/support.h"

/* Heights and holes by column and row. */
typedef float shape(int64_t x, int64_t z);
typedef bool stencil(int64_t x, int64_t z);

/* A world of `height`, for windows with a spacing of 1. */
ffl_world *world_of(ffl_context *context, shape *height);

/* `is_hole` may be NULL. It points at the function, and must outlive the options. */
ffl_adaptive_options options_of(double max_error, stencil *const *is_hole);

typedef struct specimen {
    ffl_window window;
    ffl_adaptive_options options;
    ffl_adaptive_info info;
    float *heights;        /* of the window's samples */
    float (*positions)[3]; /* in glTF's axes */
    int32_t (*samples)[2]; /* each vertex's column and row */
    uint32_t (*triangles)[3];
} specimen;

specimen make_specimen(const ffl_world *world, ffl_window window, ffl_adaptive_options options);
void free_specimen(specimen *mesh);
uint64_t hash_specimen(const specimen *mesh);

typedef struct findings {
    double error;  /* the largest at a covered sample */
    double area;   /* of the surface from above, in cells */
    double volume; /* under the surface and above the mesh's lowest point, in cubic metres */
    size_t faces, slivers;
} findings;

/* Fails the test unless the surface has its vertices on samples, covers every cell without a hole
 * once, touches no hole, has no crack, and is as far from the samples as its info says. */
findings inspect_surface(const specimen *mesh);

/* Edges that have no twin, with vertices matched by position. Fails the test if two triangles use an
 * edge in the same direction, a triangle has no area, or a vertex is unused or repeated. */
size_t count_open_edges(const specimen *mesh);

#endif
