/* Reading ranges of an adaptive mesh into the caller's buffers. */
#include "base/float_mode.h"
#include "base/scalar.h"
#include "mesh/adaptive/block.h"
#include "mesh/vertex.h"
#include "world/tile.h"

#include <string.h>

/* Normals and colours come from tiles of this size, two to an ordinary block's side. */
enum { TILE_SIDE = FFL_BLOCK_CELLS / 2 + 1, MOST_TILES_ACROSS = FFL_PATCH_MAX_CELLS / TILE_SIDE + 1 };

typedef struct reading {
    const ffl_adaptive *adaptive;
    ffl_mesh mesh;
    uint64_t first, end;
    size_t first_block;
} reading;

/* The vertices of one block that are in the range, and their attributes. */
typedef struct slice {
    const ffl_block_vertex *vertices;
    int count;
    ffl_window extent;
    float *gradient_x, *gradient_z;
    uint8_t *colours;
    int32_t *next; /* chains the vertices of each tile, and ends with -1 */
} slice;

static ffl_status start_reading(const ffl_adaptive *adaptive, const ffl_mesh *mesh, uint64_t first,
                                size_t count, bool triangles, reading *r, ffl_error *error)
{
    FFL_NEED(adaptive, error);
    *r = (reading){.adaptive = adaptive, .first = first, .end = first + count};
    FFL_TRY(ffl_mesh_read(mesh, &r->mesh, error));
    if (r->mesh.topology != FFL_TOPOLOGY_LIST)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "topology",
                        "an adaptive mesh is a list of triangles, and cannot be a strip");
    uint64_t total = triangles ? adaptive->info.triangle_count : adaptive->info.vertex_count;
    if (first > total || count > total - first)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "count", "%llu %s from %llu on pass the mesh's %llu",
                        (unsigned long long)count, triangles ? "triangles" : "vertices",
                        (unsigned long long)first, (unsigned long long)total);
    for (size_t end = ffl_block_count(adaptive); end - r->first_block > 1;) {
        size_t middle = r->first_block + (end - r->first_block) / 2;
        const ffl_block *block = &adaptive->blocks[middle];
        if ((triangles ? block->first_triangle : block->first_vertex) <= first)
            r->first_block = middle;
        else
            end = middle;
    }
    return FFL_OK;
}

/* Samples only the rectangle round one chain of vertices. */
static ffl_status sample_chain(ffl_job *job, const ffl_adaptive *adaptive, const slice *s, int32_t head)
{
    int west = FFL_KEY_MASK, north = FFL_KEY_MASK, east = 0, south = 0;
    for (int32_t i = head; i >= 0; i = s->next[i]) {
        ffl_point at = ffl_key_point(s->vertices[i].key);
        west = ffl_mini(west, at.x);
        north = ffl_mini(north, at.y);
        east = ffl_maxi(east, at.x);
        south = ffl_maxi(south, at.y);
    }
    const int width = east - west + 1, height = south - north + 1;
    ffl_tile tile = {.world = adaptive->world, .window = adaptive->window, .stride = width + 2};
    tile.window.column += s->extent.column + west;
    tile.window.row += s->extent.row + north;
    tile.window.width = width;
    tile.window.height = height;
    uint8_t *colours = NULL;
    if (s->gradient_x)
        FFL_TRY(ffl_tile_need(job, &tile, FFL_FIELD_GRADIENT));
    if (s->colours) {
        colours = FFL_SCRATCH(job, uint8_t, 4 * width * height);
        if (!colours)
            return FFL_FAIL_MEMORY(job->error);
        FFL_TRY(ffl_layer_writer_of(FFL_LAYER_COLOUR)(job, &tile, colours, 4 * (size_t)width));
    }
    for (int32_t i = head; i >= 0; i = s->next[i]) {
        ffl_point at = ffl_key_point(s->vertices[i].key);
        int x = at.x - west, y = at.y - north;
        if (s->gradient_x) {
            s->gradient_x[i] = tile.gradient_x[y * tile.stride + x];
            s->gradient_z[i] = tile.gradient_z[y * tile.stride + x];
        }
        if (colours)
            memcpy(s->colours + 4 * i, colours + 4 * (y * width + x), 4);
    }
    return ffl_job_poll(job);
}

static ffl_status sample_slice(ffl_job *job, const reading *r, slice *s)
{
    bool sloped = r->mesh.normals.data || r->mesh.tangents.data, coloured = r->mesh.colours.data;
    if (!sloped && !coloured)
        return FFL_OK;
    size_t padded = ffl_pad_lanes((size_t)s->count);
    float *room = FFL_SCRATCH(job, float, 3 * padded);
    s->next = FFL_SCRATCH(job, int32_t, s->count);
    if (!room || !s->next)
        return FFL_FAIL_MEMORY(job->error);
    memset(room, 0, 3 * padded * sizeof *room);
    s->gradient_x = sloped ? room : NULL;
    s->gradient_z = sloped ? room + padded : NULL;
    s->colours = coloured ? (uint8_t *)(room + 2 * padded) : NULL;

    int32_t heads[MOST_TILES_ACROSS * MOST_TILES_ACROSS];
    memset(heads, 0xFF, sizeof heads);
    for (int32_t i = 0; i < s->count; i++) {
        ffl_point at = ffl_key_point(s->vertices[i].key);
        int32_t *head = &heads[at.y / TILE_SIDE * MOST_TILES_ACROSS + at.x / TILE_SIDE];
        s->next[i] = *head;
        *head = i;
    }
    ffl_mark mark = ffl_scratch_mark(job);
    for (size_t tile = 0; tile < sizeof heads / sizeof *heads; tile++)
        if (heads[tile] >= 0) {
            FFL_TRY(sample_chain(job, r->adaptive, s, heads[tile]));
            ffl_scratch_rewind(job, mark);
        }
    return FFL_OK;
}

static ffl_status write_slice(ffl_job *job, const reading *r, const slice *s, size_t place)
{
    const ffl_adaptive *adaptive = r->adaptive;
    size_t padded = ffl_pad_lanes((size_t)s->count);
    float(*columns)[2] =
        ffl_scratch(job, sizeof *columns * (size_t)(s->extent.width + s->extent.height));
    float *east = FFL_SCRATCH(job, float, 5 * padded);
    if (!columns || !east)
        return FFL_FAIL_MEMORY(job->error);
    memset(east, 0, 5 * padded * sizeof *east);
    float(*rows)[2] = columns + s->extent.width;
    float *south = east + padded, *u = south + padded, *v = u + padded, *height = v + padded;
    for (int x = 0; x < s->extent.width; x++)
        ffl_mesh_column(&r->mesh, &adaptive->window, (int)s->extent.column + x, &columns[x][0],
                        &columns[x][1]);
    for (int y = 0; y < s->extent.height; y++)
        ffl_mesh_row(&r->mesh, &adaptive->window, (int)s->extent.row + y, &rows[y][0], &rows[y][1]);
    for (int i = 0; i < s->count; i++) {
        ffl_block_vertex vertex = s->vertices[i];
        ffl_point at = ffl_key_point(vertex.key);
        east[i] = columns[at.x][0];
        u[i] = columns[at.x][1];
        south[i] = rows[at.y][0];
        v[i] = rows[at.y][1];
        height[i] = vertex.key & FFL_KEY_LOWER
                        ? ffl_lower_height(&adaptive->options, adaptive->lowest, vertex.height)
                        : vertex.height;
    }
    const ffl_vertex_run run = {.first = place,
                                .count = s->count,
                                .east = east,
                                .south = south,
                                .u = u,
                                .v = v,
                                .height = height,
                                .gradient_x = s->gradient_x,
                                .gradient_z = s->gradient_z,
                                .colours = s->colours};
    FFL_PICK_KERNELS(ffl_vertex, job->context)->write(&r->mesh, &run);
    return FFL_OK;
}

static ffl_status read_block(ffl_job *job, void *user, size_t i)
{
    const reading *r = user;
    const ffl_block *block = &r->adaptive->blocks[r->first_block + i];
    int64_t start = (int64_t)block->first_vertex, first = ffl_maxl(start, (int64_t)r->first);
    slice s = {.vertices = block->vertices + (first - start),
               .count = (int)(ffl_minl(start + block->vertex_count, (int64_t)r->end) - first),
               .extent = ffl_block_extent(r->adaptive, r->first_block + i)};
    if (s.count > 0) {
        FFL_TRY(sample_slice(job, r, &s));
        FFL_TRY(write_slice(job, r, &s, (size_t)((uint64_t)first - r->first)));
    }
    atomic_fetch_add(&job->call->done, 1);
    return FFL_OK;
}

ffl_status ffl_adaptive_read_vertices(const ffl_adaptive *adaptive, const ffl_mesh *mesh,
                                      uint64_t first, size_t count, const ffl_monitor *monitor,
                                      ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status,
                        ffl_adaptive_read_vertices(adaptive, mesh, first, count, monitor, error));
    reading r;
    FFL_TRY(start_reading(adaptive, mesh, first, count, false, &r, error));
    size_t end_block = r.first_block;
    while (end_block < ffl_block_count(adaptive) && adaptive->blocks[end_block].first_vertex < r.end)
        end_block++;
    ffl_job job;
    ffl_call call;
    ffl_job_begin(&job, &call, adaptive->context, monitor, error);
    call.total = end_block - r.first_block;
    ffl_status status = ffl_parallel_for(&job, call.total, read_block, &r);
    ffl_job_end(&job);
    return status;
}

static inline uint32_t whole_index(const ffl_block *block, size_t corner)
{
    uint32_t index = block->wide ? ((const uint32_t *)block->indices)[corner]
                                 : ((const uint16_t *)block->indices)[corner];
    return index < block->vertex_count ? (uint32_t)block->first_vertex + index
                                       : block->borrowed[index - block->vertex_count];
}

ffl_status ffl_adaptive_read_triangles(const ffl_adaptive *adaptive, const ffl_mesh *mesh,
                                       uint64_t first, size_t count, ffl_error *error)
{
    reading r;
    FFL_TRY(start_reading(adaptive, mesh, first, count, true, &r, error));
    bool narrow = r.mesh.index_bytes == 2, turned = r.mesh.winding == FFL_WINDING_CCW;
    if (narrow && adaptive->info.vertex_count > UINT16_MAX)
        return FFL_FAIL(error, FFL_ERROR_LIMIT, "index_bytes",
                        "the mesh has %llu vertices, more than the 65535 that 16-bit indices can reach",
                        (unsigned long long)adaptive->info.vertex_count);
    void *indices = r.mesh.indices;
    if (count)
        FFL_NEED(indices, error);
    size_t written = 0;
    for (size_t b = r.first_block; first < r.end; b++) {
        const ffl_block block = adaptive->blocks[b];
        for (; first < r.end && first < block.first_triangle + block.triangle_count; first++) {
            size_t at = 3 * (size_t)(first - block.first_triangle);
            const uint32_t corners[3] = {whole_index(&block, at), whole_index(&block, at + 1 + turned),
                                         whole_index(&block, at + 2 - turned)};
            for (int k = 0; k < 3; k++, written++)
                if (narrow)
                    ((uint16_t *)indices)[written] = (uint16_t)corners[k];
                else
                    ((uint32_t *)indices)[written] = corners[k];
        }
    }
    return FFL_OK;
}
