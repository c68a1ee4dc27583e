#include "world/surface/sand.h"

#include "base/scalar.h"
#include "world/program.h"
#include "world/surface/beneath.h"

extern const ffl_node_type ffl_dunes_node;

static const float COVERING_DEPTH_M = 0.4f;

static bool is_dunes(const ffl_op *op)
{
    return op->type == &ffl_dunes_node;
}

static bool has_dunes(const ffl_op *ground)
{
    const ffl_op *op;
    for (int i = 0; (op = ffl_program_step(ground, i)) != NULL; i++)
        if (is_dunes(op))
            return true;
    return false;
}

static float unmarked(float *const *planes, int count, size_t index)
{
    float left = 1;
    for (int i = 0; i < count; i++)
        left -= planes[i] ? planes[i][index] : 0;
    return ffl_maxf(left, 0);
}

/* It is what the ground loses without its dunes, so it holds through any blend or curve. */
static ffl_status find_own_sand(ffl_job *job, const ffl_op *ground, const ffl_domain *domain,
                                float **depth)
{
    if (!has_dunes(ground))
        return FFL_OK;
    const size_t count = ffl_domain_count(domain);
    float *top = FFL_SCRATCH(job, float, count), *bare = FFL_SCRATCH(job, float, count);
    if (!top || !bare)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_evaluate(job, ground, domain, top));
    FFL_TRY(ffl_evaluate_without(job, ground, domain, &ffl_dunes_node, bare));
    for (size_t i = 0; i < count; i++)
        top[i] -= bare[i];
    *depth = top;
    return FFL_OK;
}

ffl_status ffl_sand_depth(ffl_job *job, const ffl_op *ground, const ffl_window *window, float **depth)
{
    static const ffl_cover SAND = {is_dunes, find_own_sand};
    return ffl_find_cover(job, ground, &(ffl_domain){.window = *window}, &SAND, depth);
}

ffl_status ffl_mark_sand(ffl_job *job, const ffl_op *ground, const ffl_window *window, ffl_marks *marks)
{
    float *depth;
    FFL_TRY(ffl_sand_depth(job, ground, window, &depth));
    if (!depth)
        return FFL_OK;
    FFL_TRY(ffl_marks_need_paint(job, window, marks, FFL_MATERIAL_SAND));
    FFL_TRY(ffl_marks_need_plant(job, window, marks, FFL_PLANT_NOTHING));
    for (size_t i = 0; i < (size_t)window->width * (size_t)window->height; i++) {
        const float share = ffl_ramp(0, COVERING_DEPTH_M, depth[i]);
        marks->paint[FFL_MATERIAL_SAND][i] += share * unmarked(marks->paint, FFL_MATERIAL_COUNT, i);
        marks->plant[FFL_PLANT_NOTHING][i] += share * unmarked(marks->plant, FFL_PLANTINGS, i);
    }
    return FFL_OK;
}
