/* Smooths a plane of a landmass. */
#include "erosion/drainage.h"

#include <string.h>

enum { PASSES = 2 };

typedef struct blurring {
    const float *from;
    float *to;
    bool is_down;
    int whole;      /* samples to each side that count in full */
    float fraction; /* of the next */
} blurring;

/* The outermost rows and columns are repeated. */
static ffl_status blur_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    const blurring *b = user;
    const int w = band.w, side = b->whole + 1, taps = 2 * side + 1;
    const float **rows = ffl_scratch(job, (size_t)taps * sizeof *rows);
    float *weights = FFL_SCRATCH(job, float, taps), *wide = FFL_SCRATCH(job, float, w + 2 * side);
    if (!rows || !weights || !wide)
        return FFL_FAIL_MEMORY(job->error);
    const float rate = 1 / (1 + 2 * ((float)b->whole + b->fraction));
    for (int k = 0; k < taps; k++)
        weights[k] = k == 0 || k == taps - 1 ? b->fraction * rate : rate;
    for (int row = first / w; row < first / w + band.h; row++) {
        for (int k = 0; k < taps; k++)
            rows[k] = b->is_down ? b->from + ffl_clampi(row + k - side, 0, t->box.h - 1) * w : wide + k;
        if (!b->is_down) {
            memcpy(wide + side, b->from + row * w, (size_t)w * sizeof *wide);
            for (int i = 0; i < side; i++) {
                wide[i] = wide[side];
                wide[side + w + i] = wide[side + w - 1];
            }
        }
        FFL_PICK_KERNELS(ffl_solve, job->context)->weigh_rows(rows, weights, taps, w, b->to + row * w);
    }
    return FFL_OK;
}

ffl_status ffl_blur_plane(ffl_job *job, ffl_terrain *t, float *values, float metres)
{
    const ffl_mark mark = ffl_scratch_mark(job);
    float *spare = FFL_SCRATCH(job, float, box_count(t->box));
    if (!spare)
        return FFL_FAIL_MEMORY(job->error);
    const float cells = ffl_maxf(metres / cell_size(t->level) - 0.5f, 0);
    const int whole = (int)cells;
    for (int pass = 0; pass < 2 * PASSES; pass++) {
        blurring b = {pass % 2 ? spare : values, pass % 2 ? values : spare, pass % 2, whole,
                      cells - (float)whole};
        FFL_TRY(ffl_each_band(job, t, blur_band, &b));
    }
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}
