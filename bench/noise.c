/* Noise on a 1024 x 1024 grid, through the public API. */
#include "bench.h"
#include "fastnoise.h"

#include <stdlib.h>

enum { SIDE = 1024, ROUNDS = 8 };

static const struct {
    const char *name;
    const char *nodes[3];
    fastnoise_job peer;
    double target;
} JOBS[] = {
    {"Perlin fBm, 8 octaves", {"noise"}, {"Perlin", "FractalFBm", 512, 0}, 10},
    {"Ridged, 8 octaves", {"noise sum=ridged"}, {"Perlin", "FractalRidged", 512, 0}, 6},
    {"Cellular F1", {"noise basis=cellular scale=64 octaves=1"}, {"CellularDistance", NULL, 64, 0}, 4},
    {"Simplex fBm, 8 octaves", {"noise basis=simplex"}, {"Simplex", "FractalFBm", 512, 0}, 1.3},
    {"Warped fBm, 8 octaves", {"noise", "warp source=@1"}, {"Perlin", "FractalFBm", 512, 100}, 1.3},
};

typedef struct grid_run {
    ffl_world *world;
    int side;
    float *out;
} grid_run;

static void run_grid(void *user)
{
    const grid_run *run = user;
    MUST(ffl_world_sample(run->world, &(ffl_window){0, 0, run->side, run->side, 1, 1},
                          &(ffl_target){.data = run->out}, 1, NULL, &error));
}

static double time_job(const char *const *nodes, int threads, double (*clock)(void), int side,
                       float *out)
{
    ffl_context *context = bench_context(threads);
    grid_run run = {bench_world(context, 1, nodes), side, out};
    double seconds = bench_best(clock, run_grid, &run);
    ffl_world_destroy(run.world);
    ffl_context_destroy(context);
    return seconds;
}

static double least(double a, double b)
{
    return a < b ? a : b;
}

void bench_noise(void)
{
    const double millions = SIDE * SIDE * 1e-6;
    float *out = bench_allocate(4 * sizeof(float) * SIDE * SIDE);
    bool has_peer = fastnoise_open();
    if (!has_peer)
        bench_skip("FastNoise2", "set FARFELL_FASTNOISE2 to its shared library, built with clang");
    for (size_t i = 0; i < sizeof JOBS / sizeof *JOBS; i++) {
        double ours = 1e30, theirs = 1e30;
        for (int round = 0; round < ROUNDS; round++) {
            ours = least(ours, time_job(JOBS[i].nodes, 1, bench_cpu, SIDE, out));
            theirs = has_peer ? least(theirs, fastnoise_time(&JOBS[i].peer, SIDE, out)) : 0;
        }
        if (has_peer)
            bench_report(JOBS[i].name, theirs / ours, "x FastNoise2", AT_LEAST, JOBS[i].target,
                         "%.0f against %.0f M samples/s", millions / ours, millions / theirs);
        if (!has_peer || i == 0)
            bench_report(JOBS[i].name, bench_yardstick() * SIDE * SIDE / ours, "x stb_perlin",
                         i == 0 ? AT_LEAST : NO_TARGET, 75, "%.0f M samples/s", millions / ours);
    }
    double one = 1e30, two = 1e30;
    for (int round = 0; round < ROUNDS; round++) {
        one = least(one, time_job(JOBS[0].nodes, 1, bench_wall, 2 * SIDE, out));
        two = least(two, time_job(JOBS[0].nodes, 2, bench_wall, 2 * SIDE, out));
    }
    bench_report("Perlin fBm on 2048 x 2048, two threads", one / two, "x one thread", AT_LEAST, 1.8,
                 "%.0f M samples/s", 4 * millions / two);
    free(out);
}
