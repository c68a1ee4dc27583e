/* Each step carries every face one cell further up. Only the runs of samples beside one that has just
 * moved can move next, so the work follows the fronts. */
#include "erosion/slides.h"

#include <string.h>

enum { MOST_STEPS = 40 };

typedef struct sliding {
    const float *falls;
    float *from, *to;
    uint8_t *moved, *moves; /* for each run: in the step before, and in this one */
} sliding;

static bool is_stirred(const uint8_t *moved, int at, int w)
{
    enum { RUN = FFL_SLIDE_RUN };
    int stirred = 0;
    for (unsigned row = 0, first = (unsigned)(at - w - 1); row < 3; row++, first += (unsigned)w)
        stirred |= moved[first / RUN] | moved[first / RUN + 1] | moved[(first + RUN + 1) / RUN];
    return stirred;
}

/* The rows run on from one to the next, since their ends never slide. A run is its first sample's
 * band's. */
static ffl_status slide_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    enum { RUN = FFL_SLIDE_RUN };
    const sliding *s = user;
    const ffl_slide_kernels *k = FFL_PICK_KERNELS(ffl_slide, job->context);
    const int w = band.w,
              end = ffl_mini(first + (int)box_count(band), (int)box_count(t->box) - w - RUN);
    for (int at = (ffl_maxi(first, w + 1) + RUN - 1) / RUN * RUN; at < end; at += RUN)
        s->moves[at / RUN] =
            is_stirred(s->moved, at, w) && k->slide(s->from + at, s->falls + at, w, s->to + at);
    return FFL_OK;
}

static ffl_status begin_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job, (void)t;
    const sliding *s = user;
    memcpy(s->to + first, s->from + first, box_count(band) * sizeof(float));
    return FFL_OK;
}

ffl_status ffl_slide(ffl_job *job, ffl_terrain *t, float *heights, const float *falls, float metres)
{
    const ffl_mark mark = ffl_scratch_mark(job);
    const size_t count = box_count(t->box), runs = count / FFL_SLIDE_RUN + 2;
    sliding s = {falls, heights, FFL_SCRATCH(job, float, count), FFL_SCRATCH(job, uint8_t, runs),
                 FFL_SCRATCH(job, uint8_t, runs)};
    if (!s.to || !s.moved || !s.moves)
        return FFL_FAIL_MEMORY(job->error);
    memset(s.moved, 1, runs);
    memset(s.moves, 0, runs);
    FFL_TRY(ffl_each_band(job, t, begin_band, &s));
    /* An even number, so that the last lands in `heights`. */
    const int steps = 2 * ffl_clampi((int)(0.5f * metres / cell_size(t->level)), 1, MOST_STEPS / 2);
    for (int step = 0; step < steps; step++) {
        FFL_TRY(ffl_each_band(job, t, slide_band, &s));
        s = (sliding){falls, s.to, s.from, s.moves, s.moved};
    }
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}
