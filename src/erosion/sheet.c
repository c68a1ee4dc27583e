#include "erosion/sheet.h"

#include "base/hash.h"

#include <string.h>

/* Cleared where steps read before they write, so that the spoiled rim holds only ordinary numbers. */
float *ffl_new_plane(ffl_job *job, ffl_box box)
{
    size_t room = ffl_pad_lanes(2 * (size_t)box.w + 2 + FFL_MAX_LANES), count = box_count(box);
    float *plane = FFL_SCRATCH(job, float, count + 2 * room);
    if (!plane)
        return NULL;
    memset(plane, 0, room * sizeof *plane);
    memset(plane + room + count, 0, room * sizeof *plane);
    return plane + room;
}

static ffl_status new_sheet(ffl_job *job, const ffl_land *land, ffl_box box, int level, ffl_sheet *s)
{
    *s = (ffl_sheet){.box = box,
                     .count = (int)box_count(box),
                     .cell = cell_size(level),
                     .talus = land->talus,
                     .deep = land->deep,
                     .sea_level = land->settings.sea_level,
                     .has_flats = ffl_is_continent(land),
                     .salt = (uint32_t)ffl_hash(land->settings.seed, (uint64_t)level + 300)};
    float **const all[] = {s->planes, s->planes + 1, s->planes + 2, s->planes + 3,
                           &s->rim,   &s->goal,      &s->next,      &s->spare};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++) {
        *all[i] = ffl_new_plane(job, box);
        if (!*all[i])
            return FFL_FAIL_MEMORY(job->error);
    }
    return FFL_OK;
}

void ffl_take_next(ffl_sheet *s, int plane)
{
    float *old = s->planes[plane];
    s->planes[plane] = s->next;
    s->next = old;
}

ffl_status ffl_solved_steepness_over(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                                     float **values)
{
    const int depth = land->solve_level - level, side = 1 << depth;
    const ffl_box coarse = box_coarser(box, depth);
    float *solved = FFL_SCRATCH(job, float, box_count(coarse)),
          *line = FFL_SCRATCH(job, float, coarse.w),
          *to = *values = FFL_SCRATCH(job, float, box_count(box));
    if (!solved || !line || !to)
        return FFL_FAIL_MEMORY(job->error);
    float *planes[GROUND_PLANES] = {[GROUND_STEEPNESS] = solved};
    FFL_TRY(ffl_tiles_read(job, land, &ffl_ground_tiles, coarse, land->solve_level, planes,
                           (size_t)coarse.w));
    const int left = (int)(box.x - coarse.x * side), top = (int)(box.z - coarse.z * side);
    const float step = 1 / (float)side;
    for (int z = top; z < top + box.h; z++) {
        const float *at = solved + (z >> depth) * coarse.w, v = (float)(z & (side - 1)) * step;
        for (int c = 0; c < coarse.w; c++)
            line[c] = ffl_lerp(at[c], at[c + coarse.w], v);
        for (int x = left; x < left + box.w; x++)
            *to++ = ffl_lerp(line[x >> depth], line[(x >> depth) + 1], (float)(x & (side - 1)) * step);
    }
    return FFL_OK;
}

ffl_status ffl_begin_sheet(ffl_job *job, const ffl_land *land, ffl_box box, int level, int margin,
                           ffl_sheet *parent, ffl_sheet *sheet)
{
    ffl_box wide = box_grown(box, (margin + 1) / 2 * 2);
    ffl_box above =
        box_grown((ffl_box){wide.x / 2, wide.z / 2, wide.w / 2, wide.h / 2}, FFL_SUBDIVIDE_RIM);
    FFL_TRY(new_sheet(job, land, above, level + 1, parent));
    FFL_TRY(ffl_tiles_read(job, land, &ffl_ground_tiles, above, level + 1, parent->planes,
                           (size_t)above.w));
    FFL_TRY(new_sheet(job, land, wide, level, sheet));
    FFL_PICK_KERNELS(ffl_refine, job->context)->subdivide(parent, sheet);
    return FFL_OK;
}
