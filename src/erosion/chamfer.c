/* One sweep down the rows, and one back. Each sample looks at the four neighbours behind it. */
#include "erosion/terrain.h"

#include <string.h>

enum { STRIP_ROWS = 48 };

/* The rows run on from one to the next, so a stretch may start anywhere. It is shorter than a row, and
 * so all but the neighbour just behind are final. Compilers widen the loop over those. */
static inline void sweep(float *values, int count, ptrdiff_t step, int w, float rise)
{
    float *restrict at = step > 0 ? values : values - (count - 1);
    const float *restrict behind = at - step * w, slant = rise * way_length(WAY_SE);
    for (int i = 0; i < count; i++)
        at[i] =
            ffl_minf(ffl_minf(at[i], behind[i] + rise), ffl_minf(behind[i - 1], behind[i + 1]) + slant);
}

/* Here each sample waits for the one before, so runs that need no change are skipped. */
static inline void carry(float *first, int length, ptrdiff_t step, float rise)
{
    enum { RUN = 16 };
    for (int done = 0; done < length; done += RUN) {
        float *at = first + done * step;
        const int count = length - done;
        int changes = count < RUN;
        if (!changes) {
            const float *run = step > 0 ? at : at - (RUN - 1);
            for (int i = 0; i < RUN; i++)
                changes |= !(run[i] < run[i - step] + rise);
        }
        float last = at[-step];
        for (int i = 0; changes && i < ffl_mini(count, RUN); i++)
            at[i * step] = last = ffl_minf(at[i * step], last + rise);
    }
}

typedef struct pass {
    float *values;
    int w, count, step;
    float rise;
    int *unsettled; /* for each strip: where its changes had not yet died out, or 0 */
} pass;

/* Does the samples from `first` to `end`, counted the way of the pass. With room for a `copy` of a row,
 * it stops once two stretches in turn were right already. Returns whether it did. */
static bool run_pass(const pass *p, int first, int end, float *copy)
{
    end = ffl_mini(end, p->count - p->w - 1);
    for (int n = first, quiet = 0; n < end; n += p->w - 1) {
        float *start = p->values + (p->step > 0 ? n : p->count - 1 - n);
        const int length = ffl_mini(p->w - 1, end - n);
        const float *lowest = p->step > 0 ? start : start - (length - 1);
        const size_t bytes = (size_t)length * sizeof *start;
        if (copy)
            memcpy(copy, lowest, bytes);
        sweep(start, length, p->step, p->w, p->rise);
        carry(start, length, p->step, p->rise);
        quiet = copy && length == p->w - 1 && memcmp(copy, lowest, bytes) == 0 ? quiet + 1 : 0;
        if (quiet == 2)
            return true;
    }
    return false;
}

/* A landmass has sea all round it. A piece of a continent has not, so there the ends of each row are
 * left as they are, or values would pass from one side to the other. */
void ffl_chamfer(const ffl_terrain *t, float *values, float rise)
{
    const int w = t->box.w, count = (int)box_count(t->box);
    for (int step = 1; step >= -1; step -= 2) {
        const pass p = {values, w, count, step, rise, NULL};
        if (!t->trunks)
            run_pass(&p, w + 1, count, NULL);
        for (int first = w + 1; t->trunks && first < count - w; first += w)
            run_pass(&p, first, first + w - 2, NULL);
    }
}

static ffl_status begin_strip(ffl_job *job, void *user, size_t n)
{
    (void)job;
    const pass *p = user;
    const int first = (int)n * STRIP_ROWS * p->w;
    run_pass(p, first + p->w + 1, first + STRIP_ROWS * p->w, NULL);
    return FFL_OK;
}

/* Carries on from the strip before, but leaves the last row for the next to read. */
static ffl_status join_strip(ffl_job *job, void *user, size_t n)
{
    const pass *p = user;
    float *copy = FFL_SCRATCH(job, float, p->w);
    if (!copy)
        return FFL_FAIL_MEMORY(job->error);
    const int first = (int)n * STRIP_ROWS * p->w, end = first + (STRIP_ROWS - 1) * p->w - 1;
    p->unsettled[n] = n == 0 || run_pass(p, first, end, copy) ? 0 : end;
    return FFL_OK;
}

/* Each value is the least over some paths, so it does not matter in what order they are found. */
ffl_status ffl_chamfer_nearby(ffl_job *job, const ffl_terrain *t, float *values, float rise)
{
    if (t->trunks) {
        ffl_chamfer(t, values, rise);
        return FFL_OK;
    }
    const ffl_mark mark = ffl_scratch_mark(job);
    const size_t strips = (size_t)(t->box.h + STRIP_ROWS - 1) / STRIP_ROWS;
    pass p = {values, t->box.w, (int)box_count(t->box), 1, rise, FFL_SCRATCH(job, int, strips)};
    float *copy = FFL_SCRATCH(job, float, p.w);
    if (!p.unsettled || !copy)
        return FFL_FAIL_MEMORY(job->error);
    for (; p.step >= -1; p.step -= 2) {
        FFL_TRY(ffl_parallel_for(job, strips, begin_strip, &p));
        FFL_TRY(ffl_parallel_for(job, strips, join_strip, &p));
        for (size_t n = 0; n < strips; n++)
            if (p.unsettled[n])
                run_pass(&p, p.unsettled[n], p.count, copy);
    }
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}
