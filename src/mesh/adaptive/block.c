#include "mesh/adaptive/block.h"

#include "base/float_mode.h"
#include "base/scalar.h"
#include "mesh/adaptive/kernels.h"
#include "world/world.h"

#include <string.h>

/* Cells longer than 4 to 1 are treated as that: they are close to being slivers themselves. */
#define MOST_STRETCH 16.0

void ffl_cut_blocks(ffl_adaptive *mesh, int cells)
{
    mesh->columns = (mesh->window.width - 2) / cells + 1;
    mesh->rows = (mesh->window.height - 2) / cells + 1;
}

ffl_window ffl_block_extent(const ffl_adaptive *mesh, size_t block)
{
    int64_t column = (int64_t)(block % (size_t)mesh->columns), across = mesh->window.width - 1;
    int64_t row = (int64_t)(block / (size_t)mesh->columns), down = mesh->window.height - 1;
    ffl_window extent = mesh->window;
    extent.column = column * across / mesh->columns;
    extent.row = row * down / mesh->rows;
    extent.width = (int32_t)((column + 1) * across / mesh->columns - extent.column + 1);
    extent.height = (int32_t)((row + 1) * down / mesh->rows - extent.row + 1);
    return extent;
}

static ffl_status start_patch(ffl_job *job, const ffl_pass *p, ffl_window extent, ffl_patch *patch)
{
    const ffl_window *window = &p->mesh->window;
    size_t width = (size_t)extent.width, samples = width * (size_t)extent.height;
    float *heights = FFL_SCRATCH(job, float, samples);
    double aspect = window->spacing_x / window->spacing_z;
    *patch = (ffl_patch){.job = job,
                         .kernels = FFL_PICK_KERNELS(ffl_adaptive, job->context),
                         .width = extent.width,
                         .height = extent.height,
                         .heights = heights,
                         .bound = p->bound,
                         .limit = (float)p->bound,
                         .stretch = (float)ffl_clampd(aspect * aspect, 1 / MOST_STRETCH, MOST_STRETCH),
                         .most_faces = INT32_MAX,
                         .leaving = FFL_SCRATCH(job, int32_t, samples)};
    patch->weight_x = (int64_t)(256 * ffl_minf(patch->stretch, 1) + 0.5f);
    patch->weight_y = (int64_t)(256 * ffl_minf(1 / patch->stretch, 1) + 0.5f);
    if (!heights || !patch->leaving)
        return FFL_FAIL_MEMORY(job->error);
    memset(heights + samples, 0, FFL_MAX_LANES * sizeof *heights);
    if (p->heights) {
        for (int y = 0; y < extent.height; y++)
            memcpy(heights + (size_t)y * width,
                   p->heights + (extent.row + y) * window->width + extent.column,
                   width * sizeof *heights);
        return FFL_OK;
    }
    extent.column += window->column;
    extent.row += window->row;
    return ffl_world_fill(job, p->mesh->world, &extent,
                          &(ffl_target){.layer = FFL_LAYER_HEIGHT, .data = heights}, 1);
}

static ffl_status find_cover(ffl_job *job, const ffl_adaptive *mesh, ffl_window extent,
                             ffl_cover *cover)
{
    *cover = (ffl_cover){.west = (int32_t)-extent.column,
                         .north = (int32_t)-extent.row,
                         .east = (int32_t)(mesh->window.width - 1 - extent.column),
                         .south = (int32_t)(mesh->window.height - 1 - extent.row)};
    if (!mesh->options.find_holes)
        return FFL_OK;
    extent.column += mesh->window.column - FFL_COVER_APRON;
    extent.row += mesh->window.row - FFL_COVER_APRON;
    extent.width += 2 * FFL_COVER_APRON;
    extent.height += 2 * FFL_COVER_APRON;
    size_t samples = (size_t)extent.width * (size_t)extent.height;
    uint8_t *holes = FFL_SCRATCH(job, uint8_t, samples);
    if (!holes)
        return FFL_FAIL_MEMORY(job->error);
    memset(holes, 0, samples);
    ffl_error theirs = {.node = -1, .field = "find_holes", .message = "find_holes failed"};
    ffl_status status;
    FFL_CALL_HOST(FFL_FLOAT_DEFAULT,
                  status = mesh->options.find_holes(mesh->options.holes_user, &extent, holes, &theirs));
    if (status != FFL_OK)
        return FFL_FAIL(job->error, status, theirs.field, "%s", theirs.message);
    int any = 0;
    for (size_t i = 0; i < samples; i++)
        any |= holes[i];
    cover->stride = extent.width;
    cover->holes = any ? holes + FFL_COVER_APRON * (cover->stride + 1) : NULL;
    return FFL_OK;
}

static double exact_error(const ffl_patch *patch, const ffl_face *f)
{
    ffl_point worst;
    return ffl_exact_error(patch, f->corner[0], f->corner[1], f->corner[2], false, &worst);
}

/* A fitting face's verdict is slightly too high, so it is measured only if that beats the record.
 * Verdicts may leave out the block's north and west sides, which matter only in a block with slack. */
static double measure_error(const ffl_patch *patch, const ffl_side *sides)
{
    double most = 0;
    for (int32_t face = 0; face < patch->face_count; face++) {
        const int state = patch->states[face];
        if ((state < FFL_FACE_FITS) |
            ((state == FFL_FACE_FITS) & (patch->faces[face].verdict.error > most) &
             (most < patch->bound)))
            most = ffl_maxd(most, exact_error(patch, &patch->faces[face]));
    }
    const double on_sides = ffl_maxd(sides[0].share, sides[3].share) * patch->bound * (1 + 0x1p-30);
    for (int32_t face = 0; face < patch->face_count && most < on_sides; face++) {
        const ffl_face *f = &patch->faces[face];
        if (patch->states[face] == FFL_FACE_FITS && (f->twin[0] | f->twin[1] | f->twin[2]) < 0)
            most = ffl_maxd(most, exact_error(patch, f));
    }
    return most;
}

ffl_status ffl_make_block(ffl_job *job, const ffl_pass *p, size_t i, const ffl_side *sides,
                          ffl_slivers *slivers)
{
    ffl_window extent = ffl_block_extent(p->mesh, i);
    ffl_patch patch;
    ffl_cover cover;
    ffl_pins pins;
    FFL_TRY(start_patch(job, p, extent, &patch));
    FFL_TRY(find_cover(job, p->mesh, extent, &cover));
    ffl_point *list = FFL_SCRATCH(job, ffl_point, extent.width * extent.height);
    if (!list)
        return FFL_FAIL_MEMORY(job->error);

    FFL_TRY(ffl_choose_pins(&patch, &cover, sides, &pins));
    FFL_TRY(ffl_span_pins(&patch, &cover, &pins));
    if (p->added_faces)
        patch.most_faces = patch.face_count + p->added_faces;
    FFL_TRY(ffl_refine(&patch));
    if (ffl_patch_is_full(&patch) && !p->keeps_unfinished)
        return FFL_OK;
    FFL_TRY(ffl_thin(&patch, p->fillings, list));
    if (p->mesh->options.effort == FFL_EFFORT_HIGH)
        FFL_TRY(ffl_shake(&patch, list));
    FFL_TRY(ffl_mend(&patch, slivers));
    p->mesh->blocks[i].error = measure_error(&patch, sides);
    return ffl_pack_block(&patch, &cover, &pins, &p->mesh->options, list, &p->mesh->blocks[i]);
}
