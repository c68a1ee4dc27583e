/* Making all the blocks. A side is simplified with no sight of the ground beside it, so a long straight
 * stretch may pass close to fine detail and cause slivers. In a fine mesh they are too few to matter.
 * In a coarse one, the sides between blocks are split where blocks wish, and those blocks made again.
 */
#include "base/memory.h"
#include "base/scalar.h"
#include "mesh/adaptive/block.h"

/* Blocks are made again while more than one triangle in this many is a sliver. */
enum { TRIANGLES_PER_SLIVER = 120, MOST_PASSES = 4 };

/* The share of the bound that a side may use. With all of it, samples next to the side would often need
 * vertices of their own, which make slivers. The border, which is seldom split later, gets less. */
#define INNER_SHARE 0.75
#define BORDER_SHARE 0.5
#define UNFINISHED_SHARE 0.999

typedef struct record {
    ffl_slivers slivers;
    bool made;
} record;

typedef struct passes {
    ffl_pass pass;
    record *records;
    atomic_size_t triangles; /* made so far in the first pass */
    atomic_bool given_up;
    /* A byte for each sample of each line between blocks, borders included; NULL in the first pass. */
    uint8_t *along_rows, *along_columns;
} passes;

static uint8_t *side_of(const passes *p, size_t block, int side)
{
    const ffl_adaptive *mesh = p->pass.mesh;
    ffl_window extent = ffl_block_extent(mesh, block);
    size_t column = block % (size_t)mesh->columns, row = block / (size_t)mesh->columns;
    return side % 2
               ? p->along_columns + (column + (side == 1)) * (size_t)mesh->window.height + extent.row
               : p->along_rows + (row + (side == 2)) * (size_t)mesh->window.width + extent.column;
}

/* The block beyond a side, or NULL. */
static record *beyond(const passes *p, size_t block, int side)
{
    const ffl_adaptive *mesh = p->pass.mesh;
    int column = (int)(block % (size_t)mesh->columns) + (side == 1) - (side == 3);
    int row = (int)(block / (size_t)mesh->columns) + (side == 2) - (side == 0);
    if (column < 0 || column >= mesh->columns || row < 0 || row >= mesh->rows)
        return NULL;
    return &p->records[(size_t)row * (size_t)mesh->columns + (size_t)column];
}

/* The window's own border must match its neighbours', unless a budget has already ruled that out. */
static bool is_fixed(const passes *p, size_t block, int side)
{
    return !beyond(p, block, side) && !p->pass.mesh->options.max_triangles;
}

static ffl_status make_block(ffl_job *job, void *user, size_t i)
{
    passes *p = user;
    ffl_block *block = &p->pass.mesh->blocks[i];
    if (p->records[i].made || atomic_load(&p->given_up))
        return FFL_OK;
    ffl_free(job->context, block->vertices);
    *block = (ffl_block){0};
    ffl_side sides[4];
    for (int side = 0; side < 4; side++) {
        double share = beyond(p, i, side) ? INNER_SHARE : BORDER_SHARE;
        sides[side] = (ffl_side){p->pass.keeps_unfinished ? UNFINISHED_SHARE : share,
                                 p->along_rows ? side_of(p, i, side) : NULL};
    }
    FFL_TRY(ffl_make_block(job, &p->pass, i, sides, &p->records[i].slivers));
    p->records[i].made = true;
    size_t count = p->along_rows ? 0 : block->triangle_count;
    if (!block->vertices || (p->pass.most_triangles &&
                             atomic_fetch_add(&p->triangles, count) + count > p->pass.most_triangles))
        atomic_store(&p->given_up, true);
    atomic_fetch_add(&job->call->done, p->pass.progress);
    return FFL_OK;
}

static bool grant_wish(const passes *p, size_t block, ffl_point at)
{
    int east = ffl_block_extent(p->pass.mesh, block).width - 1;
    int side = at.y == 0 ? 0 : at.x == 0 ? 3 : at.x == east ? 1 : 2;
    if (is_fixed(p, block, side))
        return false;
    record *neighbour = beyond(p, block, side);
    if (neighbour)
        neighbour->made = false;
    p->records[block].made = false;
    side_of(p, block, side)[side % 2 ? at.y : at.x] = 1;
    return true;
}

static bool grant_wishes(const passes *p)
{
    bool any = false;
    for (size_t i = 0; i < ffl_block_count(p->pass.mesh); i++) {
        const ffl_slivers *slivers = &p->records[i].slivers;
        if (slivers->count > slivers->out_of / TRIANGLES_PER_SLIVER)
            for (int k = 0; k < slivers->wish_count; k++)
                any |= grant_wish(p, i, slivers->wishes[k]);
    }
    return any;
}

static ffl_status run_passes(ffl_job *job, passes *p)
{
    ffl_adaptive *mesh = p->pass.mesh;
    for (int pass = 1;; pass++) {
        FFL_TRY(ffl_parallel_for(job, ffl_block_count(mesh), make_block, p));
        if (atomic_load(&p->given_up)) {
            mesh->info.triangle_count = p->pass.most_triangles;
            return FFL_OK;
        }
        p->pass.progress = 0;
        uint64_t slivers = 0, faces = 0;
        mesh->info = (ffl_adaptive_info){0};
        for (size_t i = 0; i < ffl_block_count(mesh); i++) {
            slivers += (uint64_t)p->records[i].slivers.count;
            faces += (uint64_t)p->records[i].slivers.out_of;
            mesh->info.triangle_count += mesh->blocks[i].triangle_count;
            mesh->info.error = ffl_maxd(mesh->info.error, mesh->blocks[i].error);
        }
        if (slivers <= faces / TRIANGLES_PER_SLIVER || pass == MOST_PASSES ||
            p->pass.bound == FFL_NO_BOUND || p->pass.keeps_sides)
            return FFL_OK;
        if (!p->along_rows) {
            p->along_rows =
                ffl_alloc_zeroed(job->context, (size_t)mesh->rows + 1, (size_t)mesh->window.width);
            p->along_columns =
                ffl_alloc_zeroed(job->context, (size_t)mesh->columns + 1, (size_t)mesh->window.height);
            if (!p->along_rows || !p->along_columns)
                return FFL_FAIL_MEMORY(job->error);
        }
        if (!grant_wishes(p))
            return FFL_OK;
    }
}

ffl_status ffl_make_blocks(ffl_job *job, ffl_pass pass)
{
    ffl_adaptive *mesh = pass.mesh;
    pass.bound = ffl_mind(pass.bound, FFL_NO_BOUND);
    ffl_fillings fillings[FFL_STAR_MOST + 1];
    for (int size = 3; size <= FFL_STAR_MOST; size++)
        ffl_list_fillings(size, &fillings[size]);
    pass.fillings = fillings;
    mesh->blocks = FFL_ALLOC_ZEROED(job->context, ffl_block, ffl_block_count(mesh));
    passes p = {.pass = pass, .records = FFL_ALLOC_ZEROED(job->context, record, ffl_block_count(mesh))};
    ffl_status status = mesh->blocks && p.records ? run_passes(job, &p) : FFL_FAIL_MEMORY(job->error);
    ffl_free(job->context, p.records);
    ffl_free(job->context, p.along_rows);
    ffl_free(job->context, p.along_columns);
    return status;
}

void ffl_free_blocks(ffl_adaptive *mesh)
{
    for (size_t i = 0; mesh->blocks && i < ffl_block_count(mesh); i++)
        ffl_free(mesh->context, mesh->blocks[i].vertices);
    ffl_free(mesh->context, mesh->blocks);
    mesh->blocks = NULL;
}
