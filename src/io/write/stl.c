/* Binary STL. It has no indices, so the positions that triangles may still need are held in memory: a
 * few rows of a grid, or all of any other mesh. */
#include "io/write/mesh_source.h"
#include "io/write/records.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TITLE_BYTES = 80, FACET_BYTES = 50, GROUP = 32 };

typedef struct held_positions {
    float (*positions)[3];
    uint64_t first, end; /* the vertices that are held */
    const uint32_t *indices;
    size_t facets; /* in `indices` */
} held_positions;

/* A group's normals are found together, which compilers can do in vectors. */
static char *put_facets(const void *user, size_t group, char *at)
{
    const held_positions *held = user;
    const uint32_t *indices = held->indices + 3 * GROUP * group;
    const size_t left = held->facets - GROUP * group, count = left < GROUP ? left : GROUP;
    float corners[9][GROUP], normals[3][GROUP];
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < 3; k++) {
            const float *corner = held->positions[indices[3 * i + k] - held->first];
            memcpy(at + i * FACET_BYTES + (k + 1) * sizeof(float[3]), corner, sizeof(float[3]));
            for (size_t axis = 0; axis < 3; axis++)
                corners[3 * k + axis][i] = corner[axis];
        }
    for (size_t i = 0; i < count; i++) {
        double along[3], across[3], normal[3];
        for (int k = 0; k < 3; k++) {
            along[k] = (double)corners[3 + k][i] - corners[k][i];
            across[k] = (double)corners[6 + k][i] - corners[k][i];
        }
        normal[0] = along[1] * across[2] - along[2] * across[1];
        normal[1] = along[2] * across[0] - along[0] * across[2];
        normal[2] = along[0] * across[1] - along[1] * across[0];
        const double squared = normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2];
        const double scale = 1 / sqrt(squared + DBL_MIN);
        for (int k = 0; k < 3; k++)
            normals[k][i] = (float)(normal[k] * scale);
    }
    for (size_t i = 0; i < count; i++, at += FACET_BYTES) {
        for (size_t k = 0; k < 3; k++)
            memcpy(at + k * sizeof(float), &normals[k][i], sizeof(float));
        memset(at + FACET_BYTES - 2, 0, 2);
    }
    return at;
}

static ffl_status hold_corners(io_mesh *mesh, held_positions *held, size_t count)
{
    uint32_t lowest = UINT32_MAX, highest = 0;
    for (size_t i = 0; i < count; i++) {
        lowest = held->indices[i] < lowest ? held->indices[i] : lowest;
        highest = held->indices[i] > highest ? held->indices[i] : highest;
    }
    if (mesh->piece_rows && lowest < held->end) {
        memmove(held->positions, held->positions + (lowest - held->first),
                (held->end - lowest) * sizeof *held->positions);
        held->first = lowest;
    }
    while (held->end <= highest) {
        io_vertices piece;
        IO_TRY(ffl_io_next_vertices(mesh, &piece));
        memcpy(held->positions + (held->end - held->first), piece.positions,
               piece.count * sizeof *held->positions);
        held->end += piece.count;
    }
    return FFL_OK;
}

static ffl_status write_facets(io_mesh *mesh, held_positions *held, io_output *output)
{
    size_t count;
    for (uint64_t done = 0; done < mesh->index_count; done += count) {
        uint32_t *indices;
        IO_TRY(ffl_io_next_indices(mesh, &indices, &count));
        held->indices = indices;
        held->facets = count / 3;
        IO_TRY(hold_corners(mesh, held, count));
        IO_TRY(ffl_io_write_records(mesh->context, output, (held->facets + GROUP - 1) / GROUP,
                                    GROUP * FACET_BYTES, put_facets, held));
    }
    return FFL_OK;
}

ffl_status ffl_io_write_stl(io_mesh *mesh, io_output *output)
{
    uint64_t triangles = mesh->index_count / 3;
    if (triangles > UINT32_MAX)
        return IO_FAIL(mesh->error, FFL_ERROR_LIMIT,
                       "an STL holds fewer than 2^32 triangles; give a larger `max_error`");
    struct {
        char title[TITLE_BYTES];
        uint32_t triangles;
    } header = {"Farfell " FFL_VERSION, (uint32_t)triangles};
    IO_TRY(ffl_io_output_expect(output, sizeof header + triangles * FACET_BYTES));
    IO_TRY(ffl_io_output_write(output, &header, sizeof header));
    /* A grid's triangles reach from one piece of vertices into the next. */
    size_t most = mesh->piece_rows ? 2 * mesh->piece_vertices : (size_t)mesh->vertex_count;
    held_positions held = {.positions = malloc(most * sizeof *held.positions)};
    ffl_status status =
        held.positions ? write_facets(mesh, &held, output) : IO_FAIL_MEMORY(mesh->error);
    free(held.positions);
    return status;
}
