/* 100,000 edits: the last against the first, sampling among them, and their size. */
#include "bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { EDITS = 100000, BATCH = 2000, SIDE = 257 };

typedef struct sampling {
    ffl_world *world;
    float *heights;
} sampling;

static void sample(void *user)
{
    const sampling *s = user;
    MUST(ffl_world_sample(s->world, &(ffl_window){-SIDE / 2, -SIDE / 2, SIDE, SIDE, 1, 1},
                          &(ffl_target){.data = s->heights}, 1, NULL, &error));
}

static double time_to_sample(const ffl_edits *edits)
{
    sampling s = {.heights = bench_allocate(sizeof(float) * SIDE * SIDE)};
    MUST(ffl_edits_make_world(edits, &s.world, &error));
    double seconds = bench_best(bench_cpu, sample, &s);
    ffl_world_destroy(s.world);
    free(s.heights);
    return seconds;
}

/* Craters of 4 m radius, spread evenly over a square. Each also makes a world, as a game would. */
static double dig(ffl_edits *edits, int first, double across)
{
    ffl_edit crater;
    ffl_edit_init(&crater, sizeof crater);
    crater.kind = FFL_EDIT_LOWER;
    const double start = bench_cpu();
    for (int n = first; n < first + BATCH; n++) {
        ffl_world *world;
        crater.x = across * (fmod(n * 0.7548776662, 1) - 0.5);
        crater.z = across * (fmod(n * 0.5698402910, 1) - 0.5);
        MUST(ffl_edits_apply(edits, &crater, &error));
        MUST(ffl_edits_make_world(edits, &world, &error));
        ffl_world_destroy(world);
    }
    return (bench_cpu() - start) / BATCH;
}

static void measure(const ffl_world *world, const char *where, double across)
{
    ffl_edits *edits;
    char job[80];
    size_t saved;
    MUST(ffl_edits_create(world, NULL, &edits, &error));
    const double bare = time_to_sample(edits), first = dig(edits, 0, across),
                 early = time_to_sample(edits);
    double last = 0;
    for (int n = BATCH; n < EDITS; n += BATCH)
        last = dig(edits, n, across);
    const double late = time_to_sample(edits);
    MUST(ffl_edits_save(edits, NULL, 0, &saved, &error));
    snprintf(job, sizeof job, "The last edits, %s", where);
    bench_report(job, last / first, "x the first", AT_MOST, 1.5,
                 "%.0f against %.0f us; %.2f MB in memory, %.3f MB saved", 1e6 * last, 1e6 * first,
                 1e-6 * (double)ffl_edits_get_info(edits)->bytes, 1e-6 * (double)saved);
    snprintf(job, sizeof job, "Sampling then, %s", where);
    bench_report(job, late / early, "x after 2,000", across > SIDE ? NO_TARGET : AT_MOST, 1.2,
                 "%.1f against %.1f ns a sample; %.1f with no edits", 1e9 * late / (SIDE * SIDE),
                 1e9 * early / (SIDE * SIDE), 1e9 * bare / (SIDE * SIDE));
    ffl_edits_destroy(edits);
}

BENCH_SUITE("edits", bench_edits)
{
    ffl_context *context = bench_context(1);
    ffl_world *world = bench_world(context, 1, (const char *[]){"noise factor=120", NULL});
    measure(world, "on one spot", 0);
    measure(world, "over 250 m", 250);
    measure(world, "over 1 km", 1000);
    measure(world, "over 10 km", 10000);
    ffl_world_destroy(world);
    ffl_context_destroy(context);
}
