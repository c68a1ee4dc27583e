/* What the writer of a mesh format is given: a grid, an adaptive mesh or a print, a piece at a time. */
#ifndef FFL_IO_WRITE_MESH_SOURCE_H
#define FFL_IO_WRITE_MESH_SOURCE_H

#include "io/output.h"

/* Packed attributes, as in ffl_mesh; NULL for those that the mesh lacks. The writer may change them. */
typedef struct io_vertices {
    size_t count;
    float *positions, *normals, *tangents, *uvs;
    uint8_t *colours;
} io_vertices;

/* A mesh that was made elsewhere. */
typedef struct io_made_mesh {
    /* Fills `vertices->count` of them. */
    void (*read)(const struct io_made_mesh *mesh, uint64_t first, io_vertices *vertices);
    uint32_t *indices;
    uint64_t vertex_count, index_count;
} io_made_mesh;

typedef struct io_mesh {
    ffl_context *context;
    const ffl_world *world;
    ffl_window window;
    ffl_write_mesh_options options; /* with attributes and axes settled */
    const io_made_mesh *made;       /* if not NULL, it is written as it is */
    uint64_t vertex_count, index_count;
    const ffl_monitor *monitor;
    ffl_error *error;

    /* The source's own. */
    ffl_mesh layout;
    ffl_adaptive *adaptive; /* NULL for the other kinds */
    double floor;           /* taken from each height, in the file's unit */
    double progress_from, progress_to;
    uint64_t vertices_done, indices_done;
    int32_t piece_rows, next_index_row; /* of a grid; otherwise 0 */
    size_t piece_vertices;
    io_vertices buffers;
    uint32_t *indices;
} io_mesh;

/* The caller fills all above the source's own but the counts, and zeroes the rest. Makes an adaptive
 * mesh if one is asked for. Close the mesh whether or not this succeeds. */
ffl_status ffl_io_mesh_open(io_mesh *mesh);
void ffl_io_mesh_close(io_mesh *mesh);

/* Each gives the next piece, which lasts until its next call. A grid's triangles come in the order of
 * its vertices; a list's pieces hold whole triangles. */
ffl_status ffl_io_next_vertices(io_mesh *mesh, io_vertices *vertices);
ffl_status ffl_io_next_indices(io_mesh *mesh, uint32_t **indices, size_t *count);

static inline double ffl_io_unit_of_axes(const io_mesh *mesh)
{
    return mesh->options.axes == FFL_AXES_UNREAL ? 100 : 1;
}

/* OBJ and PLY count V from the bottom of a texture, where glTF counts from the top. */
void ffl_io_make_v_run_north(const io_mesh *mesh, io_vertices *vertices);

ffl_status ffl_io_write_glb(io_mesh *mesh, io_output *output);
ffl_status ffl_io_write_obj(io_mesh *mesh, io_output *output);
ffl_status ffl_io_write_ply(io_mesh *mesh, io_output *output);
ffl_status ffl_io_write_stl(io_mesh *mesh, io_output *output);

#endif
