/* A mesh's vertices as those of a sheet, and back. After its height, a vertex of the sheet holds the
 * attributes that the file has, in the file's axes. */
#include "io/print/print.h"

static const float TRACK_COLOUR[3] = {214, 48, 36};

typedef struct layout {
    size_t south, up; /* which of a position's floats; east is the first */
    double southward, unit;
    size_t normal, tangent, uv, colour; /* where among a vertex's values, or 0 */
    size_t stride;
} layout;

static size_t take(layout *l, bool is_wanted, size_t floats)
{
    l->stride += is_wanted ? floats : 0;
    return is_wanted ? l->stride - floats : 0;
}

static layout layout_of(const io_print *print)
{
    int32_t axes = print->whole->options.axes, wanted = print->whole->options.attributes;
    size_t up = axes == FFL_AXES_UNREAL || axes == FFL_AXES_Z_UP ? 2 : 1;
    layout l = {3 - up, up, axes == FFL_AXES_UNITY || axes == FFL_AXES_Z_UP ? -1 : 1,
                ffl_io_unit_of_axes(print->whole), .stride = 1};
    l.normal = take(&l, wanted & FFL_WITH_NORMALS, 3);
    l.tangent = take(&l, wanted & FFL_WITH_TANGENTS, 4);
    l.uv = take(&l, wanted & FFL_WITH_UVS, 2);
    l.colour = take(&l, wanted & FFL_WITH_COLOURS, 4);
    return l;
}

static void copy(float *to, const float *from, size_t count)
{
    for (size_t k = 0; k < count; k++)
        to[k] = from[k];
}

/* ---- Into the sheet */

static void take_vertex(io_sheet *sheet, const layout *l, const ffl_window *window,
                        const io_vertices *from, size_t i)
{
    const float *position = from->positions + 3 * i;
    double column = round(position[0] / l->unit / window->spacing_x),
           row = round(position[l->south] * l->southward / l->unit / window->spacing_z);
    uint32_t vertex =
        ffl_io_sheet_add_vertex(sheet, (io_xz){column * window->spacing_x, row * window->spacing_z});
    float *values = sheet->values + vertex * l->stride;
    values[0] = (float)(position[l->up] / l->unit);
    if (l->normal)
        copy(values + l->normal, from->normals + 3 * i, 3);
    if (l->tangent)
        copy(values + l->tangent, from->tangents + 4 * i, 4);
    if (l->uv)
        copy(values + l->uv, from->uvs + 2 * i, 2);
    for (size_t k = 0; l->colour && k < 4; k++)
        values[l->colour + k] = from->colours[4 * i + k];
}

static ffl_status take_mesh(io_print *print, io_mesh *mesh)
{
    io_sheet *sheet = &print->sheet;
    layout l = layout_of(print);
    sheet->stride = l.stride;
    IO_TRY(ffl_io_mesh_open(mesh));
    IO_TRY(ffl_io_sheet_reserve(sheet, mesh->vertex_count, mesh->index_count / 3));
    while (sheet->vertex_count < mesh->vertex_count) {
        io_vertices piece;
        IO_TRY(ffl_io_next_vertices(mesh, &piece));
        for (size_t i = 0; i < piece.count; i++)
            take_vertex(sheet, &l, &mesh->window, &piece, i);
    }
    while (sheet->triangle_count < mesh->index_count / 3) {
        uint32_t *indices;
        size_t count;
        IO_TRY(ffl_io_next_indices(mesh, &indices, &count));
        for (const uint32_t *at = indices; at < indices + count; at += 3) {
            bool turns = io_turn(sheet->at[at[0]], sheet->at[at[1]], sheet->at[at[2]]) < 0;
            ffl_io_sheet_add_triangle(sheet, at[0], at[1 + turns], at[2 - turns]);
            print->is_reversed = turns;
        }
    }
    print->error = mesh->adaptive ? ffl_adaptive_get_info(mesh->adaptive)->error : 0;
    return FFL_OK;
}

ffl_status ffl_io_read_surface(io_print *print, const ffl_adaptive_options *adaptive, bool has_holes,
                               const ffl_monitor *monitor)
{
    io_mesh mesh = *print->whole;
    mesh.monitor = monitor;
    mesh.options.adaptive = adaptive;
    mesh.options.holes = has_holes;
    mesh.options.print_width = 0;
    mesh.options.bake = 0;
    mesh.options.drape = NULL;
    ffl_status status = take_mesh(print, &mesh);
    ffl_io_mesh_close(&mesh);
    return status == FFL_OK ? ffl_io_sheet_join(&print->sheet) : status;
}

/* ---- The track */

/* By the areas of the triangles around it, which the sheet's frame completes. */
static void find_normal(const io_sheet *sheet, const layout *l, uint32_t vertex)
{
    double east = 0, south = 0, up = 0, height = sheet->values[vertex * l->stride];
    uint32_t edge = sheet->edge_of[vertex];
    do {
        uint32_t second = sheet->corner[io_next(edge)], third = sheet->corner[io_previous(edge)];
        io_xz a = sheet->at[vertex], b = sheet->at[second], c = sheet->at[third];
        double to_b = sheet->values[second * l->stride] - height,
               to_c = sheet->values[third * l->stride] - height;
        if (sheet->zone[edge / 3] == IO_NONE)
            continue;
        east += (b.z - a.z) * to_c - (c.z - a.z) * to_b;
        south += (c.x - a.x) * to_b - (b.x - a.x) * to_c;
        up += io_turn(a, b, c);
    } while ((edge = io_around(sheet, edge)) != sheet->edge_of[vertex]);
    float *normal = sheet->values + vertex * l->stride + l->normal;
    if (up > 0) {
        normal[0] = (float)(east / up);
        normal[l->south] = (float)(south / up * l->southward);
        normal[l->up] = 1;
    }
}

void ffl_io_raise_surface(io_print *print, const float *shares, double height)
{
    const io_sheet *sheet = &print->sheet;
    layout l = layout_of(print);
    for (uint32_t vertex = 0; vertex < sheet->vertex_count; vertex++) {
        float *values = sheet->values + vertex * l.stride;
        values[0] += (float)(shares[vertex] * height);
        for (size_t k = 0; l.colour && k < 3; k++)
            values[l.colour + k] += shares[vertex] * (TRACK_COLOUR[k] - values[l.colour + k]);
    }
    for (uint32_t vertex = 0; l.normal && vertex < sheet->vertex_count; vertex++)
        if (shares[vertex] > 0)
            find_normal(sheet, &l, vertex);
}

/* ---- Out of it */

static double dot(const float *a, const float *b)
{
    return (double)a[0] * b[0] + (double)a[1] * b[1] + (double)a[2] * b[2];
}

static void normalise(float *direction)
{
    double length = sqrt(dot(direction, direction));
    for (int k = 0; k < 3; k++)
        direction[k] = (float)(direction[k] / length);
}

void ffl_io_put_vertex(const io_print *print, uint32_t vertex, double height, io_vertices *vertices,
                       size_t i)
{
    layout l = layout_of(print);
    const float *values = print->sheet.values + vertex * l.stride;
    float *position = vertices->positions + 3 * i;
    /* Adding 0 rids them of -0, which programs that join vertices by their bits would not match. */
    position[0] = (float)(print->sheet.at[vertex].x * print->scale) + 0.0f;
    position[l.south] = (float)(print->sheet.at[vertex].z * l.southward * print->scale) + 0.0f;
    position[l.up] = (float)((height - print->zero) * print->scale) + 0.0f;
    if (l.normal) {
        copy(vertices->normals + 3 * i, values + l.normal, 3);
        normalise(vertices->normals + 3 * i);
    }
    if (l.tangent) {
        float *tangent = vertices->tangents + 4 * i, *normal = vertices->normals + 3 * i;
        double lean = dot(values + l.tangent, normal);
        for (size_t k = 0; k < 3; k++)
            tangent[k] = (float)(values[l.tangent + k] - lean * normal[k]);
        normalise(tangent);
        tangent[3] = copysignf(1, values[l.tangent + 3]);
    }
    if (l.uv)
        copy(vertices->uvs + 2 * i, values + l.uv, 2);
    for (size_t k = 0; l.colour && k < 4; k++)
        vertices->colours[4 * i + k] = (uint8_t)lroundf(values[l.colour + k]);
}
