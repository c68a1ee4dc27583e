/* Vertices in the caller's axes, units and buffers: the last step of every kind of mesh. */
#ifndef FFL_MESH_VERTEX_H
#define FFL_MESH_VERTEX_H

#include "base/error.h"
#include "base/simd.h"
#include "farfell/mesh.h"

/* Checks the caller's struct, and copies it with the winding settled to CW or CCW and each stride
 * filled in. */
ffl_status ffl_mesh_read(const ffl_mesh *theirs, ffl_mesh *mesh, ffl_error *error);

/* Checks an attribute of `bytes` a vertex, and fills in its stride if that is 0. */
ffl_status ffl_mesh_settle_stride(ffl_attribute *attribute, size_t bytes, const char *name,
                                  ffl_error *error);

/* A valid window of at least 2 x 2 samples. */
ffl_status ffl_mesh_check_window(const ffl_window *window, ffl_error *error);

/* What a metre becomes in positions. */
double ffl_mesh_unit(const ffl_mesh *mesh);

/* A sample's level position, in the mesh's unit, and its texture coordinate. `i` counts columns and
 * `j` rows from the window's first. */
void ffl_mesh_column(const ffl_mesh *mesh, const ffl_window *window, int i, float *east, float *u);
void ffl_mesh_row(const ffl_mesh *mesh, const ffl_window *window, int j, float *south, float *v);

/* A run of vertices. Each array can be read to a vector past its end, and may be NULL if no attribute
 * that needs it is wanted. */
typedef struct ffl_vertex_run {
    size_t first; /* where in the buffers the run goes */
    int count;
    bool one_row; /* `south` and `v` are one value for all */
    const float *east, *south, *u, *v;
    const float *height; /* metres */
    const float *gradient_x, *gradient_z;
    const uint8_t *colours;
} ffl_vertex_run;

typedef struct ffl_vertex_kernels {
    void (*write)(const ffl_mesh *mesh, const ffl_vertex_run *run);
    /* to[i] = pattern[i] + base, as indices of `index_bytes`; writes exactly `count`. */
    void (*indices)(const uint32_t *pattern, uint32_t base, size_t count, int index_bytes, void *to);
} ffl_vertex_kernels;

FFL_DECLARE_KERNELS(ffl_vertex_kernels, ffl_vertex);

#endif
