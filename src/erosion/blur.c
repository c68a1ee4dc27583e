/* Smooths a plane of a landmass. */
#include "erosion/terrain.h"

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
    (void)job;
    const blurring *b = user;
    const int w = band.w;
    const float rate = 1 / (1 + 2 * ((float)b->whole + b->fraction));
    for (int row = first / w; row < first / w + band.h; row++) {
        float *restrict to = b->to + row * w;
        for (int i = 0; i < w; i++)
            to[i] = 0;
        for (int k = -b->whole - 1; k <= b->whole + 1; k++) {
            const float weight = k * k > b->whole * b->whole ? b->fraction * rate : rate;
            const float *restrict from =
                b->from + ffl_clampi(row + b->is_down * k, 0, t->box.h - 1) * w;
            const int shift = b->is_down ? 0 : ffl_clampi(k, -w, w);
            int i = 0;
            for (; i < -shift; i++)
                to[i] += weight * from[0];
            for (const int end = ffl_mini(w, w - shift); i < end; i++)
                to[i] += weight * from[i + shift];
            for (; i < w; i++)
                to[i] += weight * from[w - 1];
        }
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
