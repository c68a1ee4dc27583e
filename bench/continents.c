/* Continents: the first tile of a place, and the tiles after it. flight.c has the long flight. */
#include "bench.h"

#include "farfell/io.h"

#include <math.h>
#include <stdlib.h>

enum { RUNS = 2, TILE = 256, TILES = 4 };

/* Of seed 2. The first lies inside a piece of every tier, and the others where four of the finest two
 * meet. */
static const double PLACES[][2] = {{0, 0}, {-135168, -184320}, {-798720, -700416}};

static void sample(const ffl_world *world, const double at[2], double spacing, int first[2], int side,
                   float *out)
{
    const ffl_window window = {(int64_t)(at[0] / spacing) + first[0],
                               (int64_t)(at[1] / spacing) + first[1],
                               side,
                               side,
                               spacing,
                               spacing};
    MUST(ffl_world_sample(world, &window, &(ffl_target){.data = out}, 1, NULL, &error));
}

/* Seconds for the first tile, and for each sample of the tiles around it. */
static void time_place(const double at[2], float *out, double *cold, double *warm)
{
    ffl_context *context = bench_context(1);
    ffl_recipe *recipe;
    ffl_world *world;
    MUST(ffl_recipe_open(context, "continents", NULL, &recipe, &error));
    ffl_recipe_set_seed(recipe, 2);
    MUST(ffl_world_create(recipe, &world, &error));
    double start = bench_cpu();
    sample(world, at, 2, (int[]){-TILE, -TILE}, TILE, out);
    *cold = fmin(*cold, bench_cpu() - start);
    sample(world, at, 4, (int[]){-32, -32}, TILES * TILE / 2 + 64, out);
    start = bench_cpu();
    for (int i = 0; i < TILES * TILES; i++)
        sample(world, at, 2, (int[]){i % TILES * TILE, i / TILES * TILE}, TILE, out);
    *warm = fmin(*warm, (bench_cpu() - start) / (TILES * TILES * TILE * TILE));
    ffl_world_destroy(world);
    ffl_recipe_destroy(recipe);
    ffl_context_destroy(context);
}

BENCH_SUITE("continents", bench_continents)
{
    float *out = bench_allocate((size_t)TILES * TILES * TILE * TILE * sizeof *out);
    double islands = INFINITY, least = INFINITY, most = 0, slowest = 0;
    for (int run = 0; run < RUNS; run++)
        islands = fmin(
            islands, bench_process((const char *[]){FARFELL_PROGRAM, "map", "islands", "--threads", "1",
                                                    "--format", "png", "--quiet", "-o", "-", NULL})
                         .cpu);
    for (size_t i = 0; i < sizeof PLACES / sizeof *PLACES; i++) {
        double cold = INFINITY, warm = INFINITY;
        for (int run = 0; run < RUNS; run++)
            time_place(PLACES[i], out, &cold, &warm);
        least = fmin(least, cold);
        most = fmax(most, cold);
        slowest = fmax(slowest, warm);
    }
    bench_report("The first 2 m tile, at the worst place", most / islands, "x a cold map of islands",
                 AT_MOST, 3, "%.2f against %.2f s; %.2f s at the best", most, islands, least);
    bench_report("256 x 256 tiles at 2 m, parents cached", slowest / bench_yardstick(), "yardsticks",
                 AT_MOST, 0.4, "%.1f ns a sample", 1e9 * slowest);
    free(out);
}
