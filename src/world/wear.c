#include "world/wear.h"

#include <string.h>

ffl_status ffl_write_wear(ffl_job *job, ffl_tile *tile, void *out, size_t row_stride)
{
    (void)job;
    for (int j = 0; j < tile->window.height; j++)
        memset((char *)out + j * row_stride, 0, (size_t)tile->window.width * sizeof(float));
    return FFL_OK;
}

ffl_status ffl_write_deposit(ffl_job *job, ffl_tile *tile, void *out, size_t row_stride)
{
    return ffl_write_wear(job, tile, out, row_stride);
}
