/* Noise on a 1024 x 1024 grid and at scattered points in 3D, through the public API. */
#include "bench.h"
#include "fastnoise.h"

#include <stdlib.h>

enum { SIDE = 1024, CLOUD_SIDE = 256, CLOUD = CLOUD_SIDE * CLOUD_SIDE, ROUNDS = 8 };

static const struct {
    const char *name;
    const char *nodes[3];
    fastnoise_job peer;
    double target;
    enum { ON_GRID, AT_POINTS } where;
} JOBS[] = {
    {"Perlin fBm, 8 octaves", {"noise"}, {"Perlin", "FractalFBm", 512, 0}, 10, ON_GRID},
    {"Ridged, 8 octaves", {"noise sum=ridged"}, {"Perlin", "FractalRidged", 512, 0}, 6, ON_GRID},
    {"Cellular F1",
     {"noise basis=cellular scale=64 octaves=1"},
     {"CellularDistance", NULL, 64, 0},
     4,
     ON_GRID},
    {"Simplex fBm, 8 octaves", {"noise basis=simplex"}, {"Simplex", "FractalFBm", 512, 0}, 5, ON_GRID},
    {"Warped fBm, 8 octaves",
     {"noise", "warp source=@1"},
     {"Perlin", "FractalFBm", 512, 100},
     2.5,
     ON_GRID},
    {"3D Perlin fBm at points, 8 octaves",
     {"noise dimensions=3"},
     {"Perlin", "FractalFBm", 512, 0},
     1.5,
     AT_POINTS},
    {"3D simplex fBm at points, 8 octaves",
     {"noise dimensions=3 basis=simplex"},
     {"Simplex", "FractalFBm", 512, 0},
     1.5,
     AT_POINTS},
};

/* The same points, in no order within a cube of 4 km, in the type that each library takes. */
static double cloud[3][CLOUD];
static float peer_cloud[3][CLOUD];

static void scatter_cloud(void)
{
    unsigned short state[3] = {1, 2, 3};
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < CLOUD; i++)
            cloud[axis][i] = peer_cloud[axis][i] = (float)(4000 * erand48(state));
}

typedef struct our_run {
    ffl_world *world;
    const fastnoise_samples *at;
    float *out;
} our_run;

static void run_ours(void *user)
{
    const our_run *run = user;
    MUST(run->at->x
             ? ffl_world_points(run->world, cloud[0], cloud[1], cloud[2], CLOUD, 1, run->out, &error)
             : ffl_world_sample(run->world, &(ffl_window){0, 0, run->at->side, run->at->side, 1, 1},
                                &(ffl_target){.data = run->out}, 1, NULL, &error));
}

static double time_job(const char *const *nodes, int threads, double (*clock)(void),
                       const fastnoise_samples *at, float *out)
{
    ffl_context *context = bench_context(threads);
    our_run run = {bench_world(context, 1, nodes), at, out};
    double seconds = bench_best(clock, run_ours, &run);
    ffl_world_destroy(run.world);
    ffl_context_destroy(context);
    return seconds;
}

static double least(double a, double b)
{
    return a < b ? a : b;
}

BENCH_SUITE("noise", bench_noise)
{
    const fastnoise_samples grid = {.side = SIDE}, large = {.side = 2 * SIDE};
    const fastnoise_samples points = {CLOUD_SIDE, peer_cloud[0], peer_cloud[1], peer_cloud[2]};
    scatter_cloud();
    float *out = bench_allocate(4 * sizeof(float) * SIDE * SIDE);
    bool has_peer = fastnoise_open();
    if (!has_peer)
        bench_skip("FastNoise2", "set FARFELL_FASTNOISE2 to its shared library, built with clang");
    for (size_t i = 0; i < sizeof JOBS / sizeof *JOBS; i++) {
        const fastnoise_samples *at = JOBS[i].where == AT_POINTS ? &points : &grid;
        double ours = 1e30, theirs = 1e30, millions = at->side * at->side * 1e-6;
        for (int round = 0; round < ROUNDS; round++) {
            ours = least(ours, time_job(JOBS[i].nodes, 1, bench_cpu, at, out));
            theirs = has_peer ? least(theirs, fastnoise_time(&JOBS[i].peer, at, out)) : 0;
        }
        if (has_peer)
            bench_report(JOBS[i].name, theirs / ours, "x FastNoise2", AT_LEAST, JOBS[i].target,
                         "%.0f against %.0f M samples/s", millions / ours, millions / theirs);
        if (!has_peer || i == 0)
            bench_report(JOBS[i].name, bench_yardstick() * 1e6 * millions / ours, "x stb_perlin",
                         i == 0 ? AT_LEAST : NO_TARGET, 75, "%.0f M samples/s", millions / ours);
    }
    double one = 1e30, two = 1e30;
    for (int round = 0; round < ROUNDS; round++) {
        one = least(one, time_job(JOBS[0].nodes, 1, bench_wall, &large, out));
        two = least(two, time_job(JOBS[0].nodes, 2, bench_wall, &large, out));
    }
    bench_report("Perlin fBm on 2048 x 2048, two threads", one / two, "x one thread", AT_LEAST, 1.8,
                 "%.0f M samples/s", large.side * large.side * 1e-6 / two);
    free(out);
}
