#include "world/wear.h"

#include "erosion/carve/source.h"

#include <string.h>

/* Scales a path's values by how far the ground rises when the carved land rises a metre. */
static ffl_status scale_by_say(ffl_job *job, const ffl_water_path *path, const ffl_domain *places,
                               float *values)
{
    const size_t count = ffl_domain_count(places);
    float *ground = FFL_SCRATCH(job, float, count), *raised = FFL_SCRATCH(job, float, count);
    if (!ground || !raised)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(path->through->type->evaluate(job, path->through, &places[path->depth], NULL, ground));
    for (size_t i = 0; i < count; i++)
        raised[i] = ground[i] + 1;
    FFL_TRY(ffl_path_carry(job, path, places, ground));
    FFL_TRY(ffl_path_carry(job, path, places, raised));
    for (size_t i = 0; i < count; i++)
        values[i] *= ffl_maxf(raised[i] - ground[i], 0);
    return FFL_OK;
}

/* Carved ground comes through the graph by the same paths as its water. */
static ffl_status write_layer(ffl_job *job, const ffl_tile *tile, bool is_wear, char *out,
                              size_t row_stride)
{
    const ffl_domain domain = {.window = tile->window};
    const int width = tile->window.width;
    float *wear = FFL_SCRATCH(job, float, ffl_domain_count(&domain)),
          *deposit = FFL_SCRATCH(job, float, ffl_domain_count(&domain));
    if (!wear || !deposit)
        return FFL_FAIL_MEMORY(job->error);
    for (int j = 0; j < tile->window.height; j++)
        memset(out + j * row_stride, 0, (size_t)width * sizeof(float));
    const ffl_mark mark = ffl_scratch_mark(job);
    for (size_t n = 0; n < tile->world->water.count; n++) {
        const ffl_water_path *path = &tile->world->water.steps[n];
        if (!ffl_path_source(path) || !ffl_is_carved(ffl_path_source(path)))
            continue;
        ffl_domain *places, points;
        FFL_TRY(ffl_path_inward(job, path, &domain, &places));
        FFL_TRY(ffl_domain_points(job, &places[path->depth], &points));
        FFL_TRY(ffl_land_wear(job, ffl_path_source(path),
                              &(ffl_places){points.window, points.x, points.z}, wear, deposit));
        float *values = is_wear ? wear : deposit;
        if (path->reshapes)
            FFL_TRY(scale_by_say(job, path, places, values));
        for (int j = 0; j < tile->window.height; j++)
            for (int i = 0; i < width; i++)
                ((float *)(void *)(out + j * row_stride))[i] += *values++;
        ffl_scratch_rewind(job, mark);
    }
    return FFL_OK;
}

ffl_status ffl_write_wear(ffl_job *job, ffl_tile *tile, void *out, size_t row_stride)
{
    return write_layer(job, tile, true, out, row_stride);
}

ffl_status ffl_write_deposit(ffl_job *job, ffl_tile *tile, void *out, size_t row_stride)
{
    return write_layer(job, tile, false, out, row_stride);
}
