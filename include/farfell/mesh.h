/* Grid meshes written straight into your buffers, and queries that agree with them. */
#ifndef FARFELL_MESH_H
#define FARFELL_MESH_H

#include "farfell/world.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum ffl_topology {
    FFL_TOPOLOGY_LIST,
    FFL_TOPOLOGY_STRIP /* one strip; rows are joined by triangles of no area */
} ffl_topology;

/* As seen from above. */
typedef enum ffl_winding {
    FFL_WINDING_NATIVE, /* what faces up under the chosen axes: clockwise for Unity, else counter */
    FFL_WINDING_CCW,
    FFL_WINDING_CW
} ffl_winding;

/* The corners that a cell's two triangles share. */
typedef enum ffl_diagonal { FFL_DIAGONAL_NW_SE, FFL_DIAGONAL_NE_SW } ffl_diagonal;

typedef enum ffl_axes {
    FFL_AXES_GLTF,   /* east, up, south; metres; V runs south */
    FFL_AXES_UNITY,  /* east, up, north; metres; V runs north */
    FFL_AXES_UNREAL, /* east, south, up; centimetres; V runs south */
    FFL_AXES_Z_UP    /* east, north, up; metres; V runs north */
} ffl_axes;

/* Where one attribute goes: `data` is NULL to leave it out, and otherwise aligned to 4 bytes. */
typedef struct ffl_attribute {
    void *data;
    size_t stride; /* bytes from one vertex to the next, a multiple of 4; 0 if packed */
} ffl_attribute;

/* A mesh to make, and the memory to make it in. Vertex j * width + i is sample (i, j). */
typedef struct ffl_mesh {
    uint32_t size;
    int32_t topology;    /* an ffl_topology; default list */
    int32_t winding;     /* an ffl_winding; default native */
    int32_t diagonal;    /* an ffl_diagonal; default north-west to south-east */
    int32_t axes;        /* an ffl_axes; default glTF */
    int32_t index_bytes; /* 4 (default), or 2 for up to 65,535 vertices */
    double scale;        /* multiplies positions, on top of the axes' unit; default 1 */
    double uv_repeat;    /* metres after which UVs repeat; default 0: 0 to 1 across the window */

    /* To make a large mesh in bands: only these rows' vertices, and the triangles south of them, are
     * written, at the start of each buffer. The bands, end to end, are the whole mesh. A `row_count`
     * of 0 means all rows from `first_row`. */
    int32_t first_row, row_count;

    ffl_attribute positions; /* 3 floats, level axes relative to the window's first sample */
    ffl_attribute normals;   /* 3 floats; neighbouring windows agree on their shared edge */
    ffl_attribute tangents;  /* 4 floats: east along the ground, and the bitangent's sign */
    ffl_attribute uvs;       /* 2 floats */
    ffl_attribute colours;   /* 4 bytes, as FFL_LAYER_COLOUR */
    void *indices;           /* NULL to leave out: windows of one size can share them */
    void *reserved_pointer;
} ffl_mesh;

FFL_API void ffl_mesh_init(ffl_mesh *mesh, size_t size);

/* How many vertices and indices ffl_mesh_grid writes. The window is at least 2 x 2. */
FFL_API ffl_status ffl_mesh_grid_counts(const ffl_window *window, const ffl_mesh *mesh,
                                        size_t *vertex_count, size_t *index_count, ffl_error *error);

/* Fills the buffers that `mesh` points to. They are only written, never read, so they may be mapped
 * GPU memory. `world` may be NULL if only indices are wanted. */
FFL_API ffl_status ffl_mesh_grid(const ffl_world *world, const ffl_window *window, const ffl_mesh *mesh,
                                 const ffl_monitor *monitor, ffl_error *error);

/* ---- Queries, in world axes. They see the triangles that a grid mesh of this lattice has. */

typedef struct ffl_lattice {
    double spacing_x, spacing_z;
    int32_t diagonal; /* an ffl_diagonal */
    int32_t reserved;
} ffl_lattice;

typedef struct ffl_hit {
    double position[3];
    double distance;      /* metres along the ray; 0 for a probe */
    float normal[3];      /* the vertex normals, blended as a renderer blends them */
    float face_normal[3]; /* of the triangle */
    int32_t found;        /* 0 if a ray met nothing */
    int32_t reserved;
} ffl_hit;

/* The ground straight above or below (x, z). */
FFL_API ffl_status ffl_world_probe(const ffl_world *world, const ffl_lattice *lattice, double x,
                                   double z, ffl_hit *hit, ffl_error *error);

/* The first place within `reach` metres where the ray meets the ground, from either side.
 * `direction` need not be of unit length. The ray may cross at most 2^24 cells at heights where
 * there can be ground. A heightmap's ground ends at its extent. */
FFL_API ffl_status ffl_world_raycast(const ffl_world *world, const ffl_lattice *lattice,
                                     const double origin[3], const double direction[3], double reach,
                                     ffl_hit *hit, ffl_error *error);

#ifdef __cplusplus
}
#endif

#endif
