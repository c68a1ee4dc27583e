#include "world/surface/layers.h"

#include "world/surface/kernels.h"

#include <string.h>

static ffl_status write_rows(ffl_job *job, ffl_tile *tile, ffl_surface_row *make, size_t sample_bytes,
                             void *out, size_t row_stride)
{
    const ffl_site *site;
    FFL_TRY(ffl_site_of(job, tile, &site));
    void *row = ffl_scratch(job, sample_bytes * FFL_TILE_MOST);
    if (!row)
        return FFL_FAIL_MEMORY(job->error);
    for (int j = 0; j < tile->window.height; j++) {
        make(site, j, row);
        memcpy((char *)out + j * row_stride, row, sample_bytes * (size_t)tile->window.width);
    }
    return FFL_OK;
}

static const ffl_cover_kernels *cover(const ffl_job *job)
{
    return FFL_PICK_KERNELS(ffl_cover, job->context);
}

ffl_status ffl_write_colour(ffl_job *job, ffl_tile *tile, void *out, size_t row_stride)
{
    return write_rows(job, tile, cover(job)->colour, 4, out, row_stride);
}

ffl_status ffl_write_biome(ffl_job *job, ffl_tile *tile, void *out, size_t row_stride)
{
    return write_rows(job, tile, cover(job)->biome, 1, out, row_stride);
}

ffl_status ffl_write_splat(ffl_job *job, ffl_tile *tile, void *out, size_t row_stride)
{
    return write_rows(job, tile, cover(job)->splat, FFL_MATERIAL_COUNT, out, row_stride);
}

ffl_status ffl_write_temperature(ffl_job *job, ffl_tile *tile, void *out, size_t row_stride)
{
    return write_rows(job, tile, cover(job)->temperature, sizeof(float), out, row_stride);
}

ffl_status ffl_write_moisture(ffl_job *job, ffl_tile *tile, void *out, size_t row_stride)
{
    return write_rows(job, tile, cover(job)->moisture, sizeof(float), out, row_stride);
}

ffl_status ffl_write_strata_shift(ffl_job *job, ffl_tile *tile, void *out, size_t row_stride)
{
    ffl_domain domain = {.window = tile->window};
    size_t width = (size_t)tile->window.width;
    float *shift = FFL_SCRATCH(job, float, ffl_domain_count(&domain));
    if (!shift)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_strata_shift(job, ffl_section_of(tile->world, FFL_ROOT_STRATA)->state, &domain, shift));
    for (int j = 0; j < tile->window.height; j++)
        memcpy((char *)out + j * row_stride, shift + j * width, width * sizeof *shift);
    return FFL_OK;
}
