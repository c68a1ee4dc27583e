/* What a warm sample at 2 m costs on each eroded preset, in the middle of its default window. */
#include "bench.h"
#include "farfell/io.h"
#include "request/pages.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { TILE = 256, TILES = 3, SIDE = TILE * TILES, RUNS = 4 };

static const char *const PRESETS[] = {"islands", "alpine", "badlands",  "fjords",
                                      "canyons", "folds",  "lowlands",  "volcanic",
                                      "karst",   "dunes",  "continents"};

static void sample(const ffl_world *world, ffl_window window, float *out)
{
    MUST(ffl_world_sample(world, &window, &(ffl_target){.data = out}, 1, NULL, &error));
}

/* The least of some squares side by side, each made once, with its land at 4 m cached. */
static double seconds_a_sample(const char *preset, float *out)
{
    ffl_context_options options;
    ffl_context_options_init(&options, sizeof options);
    options.threads = 1;
    options.cache_bytes = 1; /* soon full, so that tiles reuse memory, as they do in a long flight */
    ffl_context *context;
    cli_use_huge_pages(&options);
    MUST(ffl_context_create(&options, &context, &error));
    ffl_recipe *recipe;
    ffl_world *world;
    MUST(ffl_recipe_open(context, preset, NULL, &recipe, &error));
    MUST(ffl_world_create(recipe, &world, &error));
    ffl_window all = {0, 0, RUNS * SIDE, SIDE, 2, 2};
    MUST(ffl_world_find_window(world, &all, NULL, &error));
    all.column -= all.column % TILE;
    all.row -= all.row % TILE;
    double least = INFINITY;
    for (int run = 0; run < RUNS; run++, all.column += SIDE) {
        sample(world,
               (ffl_window){all.column / 2 - 32, all.row / 2 - 32, SIDE / 2 + 64, SIDE / 2 + 64, 4, 4},
               out);
        const double start = bench_cpu();
        for (int i = 0; i < TILES * TILES; i++)
            sample(world,
                   (ffl_window){all.column + i % TILES * TILE, all.row + i / TILES * TILE, TILE, TILE,
                                2, 2},
                   out);
        least = fmin(least, bench_cpu() - start);
    }
    ffl_world_destroy(world);
    ffl_recipe_destroy(recipe);
    ffl_context_destroy(context);
    return least / (SIDE * SIDE);
}

BENCH_SUITE("presets", bench_presets)
{
    float *out = bench_allocate((size_t)SIDE * SIDE * sizeof *out);
    for (size_t i = 0; i < sizeof PRESETS / sizeof *PRESETS; i++) {
        char job[64];
        snprintf(job, sizeof job, "%s at 2 m, parents cached", PRESETS[i]);
        const double seconds = seconds_a_sample(PRESETS[i], out);
        bench_report(job, seconds / bench_yardstick(), "yardsticks", AT_MOST, 0.4, "%.1f ns a sample",
                     1e9 * seconds);
    }
    free(out);
}
