/* The solve of one island, against Landlab's FastscapeEroder run to the same balance on the same grid.
 */
#include "bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { SIDE = 512, CELL_M = 64, RUNS = 5 };

/* How near to balance `erode` leaves this island after cut_to_balance, in the measure of
 * landlab_solve.py. Saved recipes keep their ground, so it cannot change. */
static const char IMBALANCE[] = "0.031";

static const ffl_window GRID = {0, 0, SIDE, SIDE, CELL_M, CELL_M};

/* A cone, so that it drains as it is. The roughness is too slight to make a pit. */
static void shape_island(float *heights)
{
    unsigned short dice[3] = {1, 2, 3};
    for (int j = 0; j < SIDE; j++)
        for (int i = 0; i < SIDE; i++)
            heights[j * SIDE + i] =
                (float)(1500 - 6 * hypot(i - 0.5 * SIDE, j - 0.5 * SIDE) + 4 * erand48(dice));
}

static double time_ours(const float *island, float *out)
{
    ffl_context *context = bench_context(1);
    ffl_world *world = bench_raster_world(context, island, SIDE, CELL_M, "erode source=@1");
    const double start = bench_cpu();
    MUST(ffl_world_sample(world, &GRID, &(ffl_target){.data = out}, 1, NULL, &error));
    const double took = bench_cpu() - start;
    ffl_world_destroy(world);
    ffl_context_destroy(context);
    return took;
}

static double time_landlab(const char *python, const float *island, int *steps)
{
    char path[] = "/tmp/farfell-bench-XXXXXX", side[16], cell[16], answer[64] = "", *end;
    const int file = mkstemp(path);
    const ssize_t bytes = sizeof(float[SIDE][SIDE]);
    if (file < 0 || write(file, island, bytes) != bytes)
        bench_fail("no temporary file could be made");
    snprintf(side, sizeof side, "%d", SIDE);
    snprintf(cell, sizeof cell, "%d", CELL_M);
    bench_process(
        (const char *[]){python, BENCH_LANDLAB_SCRIPT, path, side, cell, IMBALANCE, path, NULL});
    if (pread(file, answer, sizeof answer - 1, 0) <= 0)
        bench_fail("Landlab gave no answer");
    close(file);
    unlink(path);
    const double seconds = strtod(answer, &end);
    *steps = (int)strtol(end, NULL, 10);
    return seconds;
}

BENCH_SUITE("solve", bench_stream_power)
{
    const char *python = getenv("FARFELL_LANDLAB");
    if (!python) {
        bench_skip("Landlab", "set FARFELL_LANDLAB to a Python that has it");
        return;
    }
    float *island = bench_allocate(sizeof(float[SIDE][SIDE])),
          *out = bench_allocate(sizeof(float[SIDE][SIDE]));
    shape_island(island);
    double ours = INFINITY;
    for (int run = 0; run < RUNS; run++)
        ours = fmin(ours, time_ours(island, out));
    int steps;
    const double theirs = time_landlab(python, island, &steps);
    bench_report("An island of 512 x 512, to balance", theirs / ours, "x Landlab", AT_LEAST, 50,
                 "%.3f against %.2f s, in %d steps", ours, theirs, steps);
    free(island);
    free(out);
}
