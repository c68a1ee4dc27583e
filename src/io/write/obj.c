/* Wavefront OBJ. Numbers read back as the very floats of the mesh. */
#include "io/number.h"
#include "io/write/mesh_source.h"
#include "io/write/records.h"

#include <string.h>

enum { MAX_LINE = 8 + 6 * (IO_FLOAT_CHARS + 1), MIN_VERTEX_BYTES = 8, MIN_INDEX_BYTES = 2 };

typedef struct vertex_lines {
    const char *keyword;
    const float *values;
    size_t count; /* on a line */
    const uint8_t *colours;
} vertex_lines;

typedef struct face_lines {
    const uint32_t *indices;
    bool has_uvs, has_normals;
} face_lines;

static char *put_vertex(const void *user, size_t i, char *at)
{
    const vertex_lines *lines = user;
    for (const char *letter = lines->keyword; *letter; letter++)
        *at++ = *letter;
    for (size_t k = 0; k < lines->count; k++) {
        *at++ = ' ';
        at = ffl_io_put_float(at, lines->values[i * lines->count + k]);
    }
    for (size_t k = 0; lines->colours && k < 3; k++) {
        *at++ = ' ';
        int ten_thousandths = (lines->colours[4 * i + k] * 10000 + 127) / 255;
        at = ffl_io_put_float(at, (float)ten_thousandths / 10000);
    }
    *at++ = '\n';
    return at;
}

static char *put_face(const void *user, size_t i, char *at)
{
    const face_lines *lines = user;
    *at++ = 'f';
    for (size_t k = 0; k < 3; k++) {
        uint64_t number = (uint64_t)lines->indices[3 * i + k] + 1;
        *at++ = ' ';
        at = ffl_io_put_whole(at, number);
        if (lines->has_uvs || lines->has_normals)
            *at++ = '/';
        if (lines->has_uvs)
            at = ffl_io_put_whole(at, number);
        if (lines->has_normals) {
            *at++ = '/';
            at = ffl_io_put_whole(at, number);
        }
    }
    *at++ = '\n';
    return at;
}

ffl_status ffl_io_write_obj(io_mesh *mesh, io_output *output)
{
    static const char header[] = "# Farfell " FFL_VERSION "\no terrain\n";
    IO_TRY(ffl_io_output_expect(output, mesh->vertex_count * MIN_VERTEX_BYTES +
                                            mesh->index_count * MIN_INDEX_BYTES));
    IO_TRY(ffl_io_output_write(output, header, sizeof header - 1));
    io_vertices piece;
    for (uint64_t done = 0; done < mesh->vertex_count; done += piece.count) {
        IO_TRY(ffl_io_next_vertices(mesh, &piece));
        ffl_io_make_v_run_north(mesh, &piece);
        vertex_lines kinds[] = {{"v", piece.positions, 3, piece.colours},
                                {"vt", piece.uvs, 2, NULL},
                                {"vn", piece.normals, 3, NULL}};
        for (size_t k = 0; k < IO_COUNT(kinds); k++)
            if (kinds[k].values)
                IO_TRY(ffl_io_write_records(mesh->context, output, piece.count, MAX_LINE, put_vertex,
                                            &kinds[k]));
    }
    size_t count;
    for (uint64_t done = 0; done < mesh->index_count; done += count) {
        uint32_t *indices;
        IO_TRY(ffl_io_next_indices(mesh, &indices, &count));
        face_lines faces = {indices, mesh->options.attributes & FFL_WITH_UVS,
                            mesh->options.attributes & FFL_WITH_NORMALS};
        IO_TRY(ffl_io_write_records(mesh->context, output, count / 3, MAX_LINE, put_face, &faces));
    }
    return FFL_OK;
}
