/* One zone of a print as a mesh: its top, and its walls and floor if it has them. */
#include "io/print/print.h"

#include <stdlib.h>
#include <string.h>

#define EVERY_ZONE (IO_NONE - 1)

/* With no `indices`, it only counts. */
typedef struct builder {
    io_print_piece *piece;
    uint32_t *indices, *numbers; /* the latter for each vertex of the sheet, top and bottom */
    uint64_t index_count;
} builder;

static void add_triangle(builder *b, uint32_t first, uint32_t second, uint32_t third)
{
    bool is_reversed = b->indices && b->piece->print->is_reversed;
    const uint32_t corners[] = {first, is_reversed ? third : second, is_reversed ? second : third};
    for (size_t k = 0; b->indices && k < 3; k++) {
        uint32_t *number = &b->numbers[corners[k]];
        if (*number == IO_NONE) {
            *number = (uint32_t)b->piece->mesh.vertex_count++;
            b->piece->vertices[*number] = corners[k];
        }
        b->indices[b->index_count + k] = *number;
    }
    b->index_count += 3;
}

static void add_zone(builder *b, const io_print *print, uint32_t zone)
{
    const io_sheet *sheet = &print->sheet;
    for (uint32_t t = 0; t < sheet->triangle_count; t++) {
        if (sheet->zone[t] == IO_NONE || (sheet->zone[t] != zone && zone != EVERY_ZONE))
            continue;
        const uint32_t *top = print->tops + 3 * (size_t)t, *floor = sheet->corner + 3 * (size_t)t;
        add_triangle(b, 2 * top[0], 2 * top[1], 2 * top[2]);
        if (floor[0] == IO_NONE || !(print->is_solid || print->skirt > 0))
            continue;
        if (print->is_solid)
            add_triangle(b, 2 * floor[0] + 1, 2 * floor[2] + 1, 2 * floor[1] + 1);
        for (uint32_t k = 0; k < 3; k++) {
            if (sheet->zone[sheet->twin[3 * t + k] / 3] == sheet->zone[t])
                continue;
            /* The diagonal is the same from both sides, so neighbours share whole triangles. */
            uint32_t from = 2 * floor[k], to = 2 * floor[(k + 1) % 3];
            add_triangle(b, to, from, (from < to ? from : to) + 1);
            add_triangle(b, from < to ? to : from, from + 1, to + 1);
        }
    }
}

uint64_t ffl_io_count_print(const io_print *print)
{
    builder counter = {0};
    add_zone(&counter, print, EVERY_ZONE);
    return counter.index_count / 3;
}

static void read_vertices(const io_made_mesh *mesh, uint64_t first, io_vertices *vertices)
{
    const io_print_piece *piece = (const io_print_piece *)mesh;
    const io_print *print = piece->print;
    for (size_t i = 0; i < vertices->count; i++) {
        uint32_t vertex = piece->vertices[first + i] / 2;
        double top = print->sheet.values[vertex * print->sheet.stride];
        double bottom = print->is_solid ? print->floor : top - print->skirt;
        ffl_io_put_vertex(print, vertex, piece->vertices[first + i] % 2 ? bottom : top, vertices, i);
    }
}

ffl_status ffl_io_print_piece_make(io_print_piece *piece, const io_print *print, uint32_t zone)
{
    *piece = (io_print_piece){.mesh.read = read_vertices, .print = print};
    builder b = {.piece = piece};
    add_zone(&b, print, zone);
    if (b.index_count == 0)
        return FFL_OK;
    size_t bytes = 2 * (size_t)print->sheet.vertex_count * sizeof(uint32_t);
    b = (builder){piece, malloc((size_t)b.index_count * sizeof(uint32_t)), malloc(bytes), 0};
    piece->mesh.indices = b.indices;
    piece->vertices = malloc(bytes);
    bool has_memory = b.indices && b.numbers && piece->vertices;
    if (has_memory) {
        memset(b.numbers, 0xff, bytes);
        add_zone(&b, print, zone);
        piece->mesh.index_count = b.index_count;
    }
    free(b.numbers);
    return has_memory ? FFL_OK : IO_FAIL_MEMORY(print->sheet.error);
}

void ffl_io_print_piece_free(io_print_piece *piece)
{
    free(piece->mesh.indices);
    free(piece->vertices);
}
