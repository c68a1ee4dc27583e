/* Making an adaptive mesh: the options, and joining the blocks into one list of vertices. */
#include "base/context.h"
#include "base/float_mode.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "mesh/adaptive/block.h"
#include "mesh/vertex.h"
#include "world/world.h"

#include <float.h>

#define DEEPEST_WALL 1e9

static const ffl_adaptive_options DEFAULTS = {.size = sizeof(ffl_adaptive_options)};

void ffl_adaptive_options_init(ffl_adaptive_options *options, size_t size)
{
    ffl_sized_init(options, size, &DEFAULTS, sizeof DEFAULTS);
}

static ffl_status check_depth(double metres, const char *name, ffl_error *error)
{
    if (!(metres >= 0 && metres <= DEEPEST_WALL))
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, name, "%s is %g m; it must be from 0 to %g m", name,
                        metres, DEEPEST_WALL);
    return FFL_OK;
}

static ffl_status read_options(const ffl_adaptive_options *theirs, ffl_adaptive_options *options,
                               ffl_error *error)
{
    *options = DEFAULTS;
    FFL_TRY(ffl_sized_read(options, sizeof *options, theirs, "ffl_adaptive_options", error));
    if (options->effort < FFL_EFFORT_NORMAL || options->effort > FFL_EFFORT_HIGH)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "effort", "effort is %d, which is not an ffl_effort",
                        (int)options->effort);
    if (!(options->max_error >= 0))
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "max_error",
                        "max_error is %g m; it must be 0 or more", options->max_error);
    options->max_error = fabs(options->max_error);
    FFL_TRY(check_depth(options->skirt, "skirt", error));
    FFL_TRY(check_depth(options->base, "base", error));
    if (options->skirt > 0 && options->base > 0)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "skirt",
                        "a mesh can have a skirt or a base, but not both");
    return FFL_OK;
}

/* However shallow a wall is asked for, it stays several steps of a float high, so that its two ends
 * are still apart after scaling. */
float ffl_lower_height(const ffl_adaptive_options *options, float lowest, float height)
{
    double top = options->base > 0 ? lowest : height;
    return (float)(top - ffl_maxd(options->base + options->skirt, 1e-9 + 0x1p-20 * fabs(top)));
}

static uint32_t find_vertex(const ffl_block *block, uint32_t key)
{
    uint32_t first = 0, last = block->vertex_count - 1;
    while (first < last) {
        uint32_t middle = first + (last - first) / 2;
        if (block->vertices[middle].key < key)
            first = middle + 1;
        else
            last = middle;
    }
    return (uint32_t)block->first_vertex + first;
}

static ffl_status link_block(ffl_job *job, void *user, size_t i)
{
    (void)job;
    const ffl_adaptive *mesh = user;
    ffl_block *block = &mesh->blocks[i];
    ffl_window extent = ffl_block_extent(mesh, i);
    for (uint32_t k = 0; k < block->borrowed_count; k++) {
        ffl_point at = ffl_key_point(block->borrowed[k]);
        bool east = at.x == extent.width - 1 && extent.column + extent.width < mesh->window.width;
        bool south = at.y == extent.height - 1 && extent.row + extent.height < mesh->window.height;
        uint32_t key = ffl_key(east ? 0 : at.x, south ? 0 : at.y, block->borrowed[k] & FFL_KEY_LOWER);
        block->borrowed[k] = find_vertex(block + east + south * mesh->columns, key);
    }
    return FFL_OK;
}

static void find_range(ffl_adaptive *mesh)
{
    float low = FLT_MAX, high = -FLT_MAX;
    for (size_t i = 0; i < ffl_block_count(mesh); i++) {
        low = ffl_minf(low, mesh->blocks[i].low);
        high = ffl_maxf(high, mesh->blocks[i].high);
    }
    mesh->lowest = low;
    for (size_t i = 0; i < ffl_block_count(mesh); i++) {
        const ffl_block_vertex *vertices = mesh->blocks[i].vertices;
        for (uint32_t k = mesh->blocks[i].vertex_count; k-- > 0 && vertices[k].key & FFL_KEY_LOWER;)
            low = ffl_minf(low, ffl_lower_height(&mesh->options, mesh->lowest, vertices[k].height));
    }
    mesh->info.low = low <= high ? low : 0;
    mesh->info.high = low <= high ? high : 0;
}

static ffl_status build(ffl_job *job, ffl_adaptive *mesh)
{
    if (mesh->options.max_triangles) {
        FFL_TRY(ffl_meet_budget(job, mesh));
    } else {
        ffl_cut_blocks(mesh, FFL_BLOCK_CELLS);
        job->call->total = ffl_block_count(mesh);
        FFL_TRY(ffl_make_blocks(job, (ffl_pass){mesh, mesh->options.max_error, .progress = 1}));
    }
    uint64_t triangles = 0;
    for (size_t i = 0; i < ffl_block_count(mesh); i++) {
        ffl_block *block = &mesh->blocks[i];
        block->first_vertex = mesh->info.vertex_count;
        block->first_triangle = triangles;
        mesh->info.vertex_count += block->vertex_count;
        triangles += block->triangle_count;
    }
    if (mesh->info.vertex_count > UINT32_MAX)
        return FFL_FAIL(
            job->error, FFL_ERROR_LIMIT, "max_error",
            "the mesh has %llu vertices, more than 32-bit indices can reach; allow a larger "
            "error, or make it in tiles",
            (unsigned long long)mesh->info.vertex_count);
    find_range(mesh);
    atomic_store(&job->call->done, job->call->total);
    return ffl_parallel_for(job, ffl_block_count(mesh), link_block, mesh);
}

ffl_status ffl_adaptive_create(const ffl_world *world, const ffl_window *window,
                               const ffl_adaptive_options *options, const ffl_monitor *monitor,
                               ffl_adaptive **adaptive, ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status,
                        ffl_adaptive_create(world, window, options, monitor, adaptive, error));
    FFL_NEED(adaptive, error);
    *adaptive = NULL;
    FFL_NEED(world, error);
    FFL_NEED(options, error);
    FFL_TRY(ffl_mesh_check_window(window, error));
    ffl_adaptive plan = {.context = world->context, .world = world, .window = *window};
    FFL_TRY(read_options(options, &plan.options, error));
    ffl_adaptive *mesh = FFL_ALLOC(world->context, ffl_adaptive, 1);
    if (!mesh)
        return FFL_FAIL_MEMORY(error);
    *mesh = plan;
    ffl_context_retain(mesh->context);

    ffl_job job;
    ffl_call call;
    ffl_job_begin(&job, &call, mesh->context, monitor, error);
    ffl_status status = build(&job, mesh);
    ffl_job_end(&job);
    if (status == FFL_OK)
        *adaptive = mesh;
    else
        ffl_adaptive_destroy(mesh);
    return status;
}

void ffl_adaptive_destroy(ffl_adaptive *adaptive)
{
    if (!adaptive)
        return;
    ffl_context *context = adaptive->context;
    ffl_free_blocks(adaptive);
    ffl_free(context, adaptive);
    ffl_context_destroy(context);
}

const ffl_adaptive_info *ffl_adaptive_get_info(const ffl_adaptive *adaptive)
{
    return adaptive ? &adaptive->info : NULL;
}
