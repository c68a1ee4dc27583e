/* Binary little-endian PLY. */
#include "io/write/mesh_source.h"
#include "io/write/records.h"

#include <stdio.h>
#include <string.h>

enum { FACE_BYTES = 1 + 3 * sizeof(uint32_t) };

static char *put_vertex(const void *user, size_t i, char *at)
{
    const io_vertices *vertices = user;
    at = mempcpy(at, vertices->positions + 3 * i, 3 * sizeof(float));
    if (vertices->normals)
        at = mempcpy(at, vertices->normals + 3 * i, 3 * sizeof(float));
    if (vertices->uvs)
        at = mempcpy(at, vertices->uvs + 2 * i, 2 * sizeof(float));
    return vertices->colours ? mempcpy(at, vertices->colours + 4 * i, 3) : at;
}

static char *put_face(const void *user, size_t i, char *at)
{
    *at++ = 3;
    return mempcpy(at, (const uint32_t *)user + 3 * i, 3 * sizeof(uint32_t));
}

ffl_status ffl_io_write_ply(io_mesh *mesh, io_output *output)
{
    bool normals = mesh->options.attributes & FFL_WITH_NORMALS,
         uvs = mesh->options.attributes & FFL_WITH_UVS;
    bool colours = mesh->options.attributes & FFL_WITH_COLOURS;
    size_t vertex_bytes = sizeof(float) * (3u + 3u * normals + 2u * uvs) + 3u * colours;
    char header[512];
    int length =
        snprintf(header, sizeof header,
                 "ply\nformat binary_little_endian 1.0\ncomment Farfell " FFL_VERSION "\n"
                 "element vertex %llu\nproperty float x\nproperty float y\nproperty float z\n%s%s%s"
                 "element face %llu\nproperty list uchar uint vertex_indices\nend_header\n",
                 (unsigned long long)mesh->vertex_count,
                 normals ? "property float nx\nproperty float ny\nproperty float nz\n" : "",
                 uvs ? "property float s\nproperty float t\n" : "",
                 colours ? "property uchar red\nproperty uchar green\nproperty uchar blue\n" : "",
                 (unsigned long long)mesh->index_count / 3);
    IO_TRY(ffl_io_output_expect(output, mesh->vertex_count * vertex_bytes +
                                            mesh->index_count / 3 * FACE_BYTES));
    IO_TRY(ffl_io_output_write(output, header, (size_t)length));
    io_vertices piece;
    for (uint64_t done = 0; done < mesh->vertex_count; done += piece.count) {
        IO_TRY(ffl_io_next_vertices(mesh, &piece));
        ffl_io_make_v_run_north(mesh, &piece);
        IO_TRY(
            ffl_io_write_records(mesh->context, output, piece.count, vertex_bytes, put_vertex, &piece));
    }
    size_t count;
    for (uint64_t done = 0; done < mesh->index_count; done += count) {
        uint32_t *indices;
        IO_TRY(ffl_io_next_indices(mesh, &indices, &count));
        IO_TRY(ffl_io_write_records(mesh->context, output, count / 3, FACE_BYTES, put_face, indices));
    }
    return FFL_OK;
}
