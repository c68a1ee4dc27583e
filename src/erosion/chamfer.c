/* One sweep down the rows, and one back. Each sample looks at the four neighbours behind it. */
#include "erosion/terrain.h"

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

void ffl_chamfer(const ffl_terrain *t, float *values, float rise)
{
    const int w = t->box.w, count = (int)box_count(t->box);
    for (int step = 1; step >= -1; step -= 2)
        for (int n = w + 1; n < count - w - 1; n += w - 1) {
            float *first = values + (step > 0 ? n : count - 1 - n);
            const int length = ffl_mini(w - 1, count - w - 1 - n);
            sweep(first, length, step, w, rise);
            carry(first, length, step, rise);
        }
}
