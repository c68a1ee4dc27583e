/* Eroded land: warm tiles, cold starts and whole commands. */
#include "bench.h"

#include "farfell/io.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { RUNS = 7, TILE = 256, TILES = 8 };

/* With no process but rivers. The suite "presets" has the others. */
static const char *const ISLANDS[] = {"landmasses land=0.37 height=1900", NULL};

/* TILES x TILES tiles in the middle of an island. */
static ffl_window island_window(double spacing)
{
    ffl_context *context = bench_context(1);
    ffl_recipe *recipe;
    ffl_world *world;
    MUST(ffl_recipe_create(context, &recipe, &error));
    ffl_recipe_set_seed(recipe, 1);
    bench_add_node(recipe, ISLANDS[0]);
    MUST(ffl_recipe_set_number(recipe, FFL_ROOT, "view_size", 32768, &error));
    MUST(ffl_world_create(recipe, &world, &error));
    ffl_window window = {0, 0, TILES * TILE, TILES * TILE, spacing, spacing};
    MUST(ffl_world_find_window(world, &window, NULL, &error));
    window.column -= window.column % TILE;
    window.row -= window.row % TILE;
    ffl_world_destroy(world);
    ffl_recipe_destroy(recipe);
    ffl_context_destroy(context);
    return window;
}

static void sample(const ffl_world *world, ffl_window window, float *out)
{
    MUST(ffl_world_sample(world, &window, &(ffl_target){.data = out}, 1, NULL, &error));
}

static double time_tiles(ffl_window all, float *out)
{
    ffl_context *context = bench_context(1);
    ffl_world *world = bench_world(context, 1, ISLANDS);
    int side = all.width / 2 + 64;
    sample(world, (ffl_window){all.column / 2 - 32, all.row / 2 - 32, side, side, 4, 4}, out);
    double start = bench_cpu();
    for (int i = 0; i < TILES * TILES; i++)
        sample(
            world,
            (ffl_window){all.column + i % TILES * TILE, all.row + i / TILES * TILE, TILE, TILE, 2, 2},
            out);
    double took = bench_cpu() - start;
    ffl_world_destroy(world);
    ffl_context_destroy(context);
    return took;
}

static ffl_world *open_preset(ffl_context *context, const char *preset)
{
    ffl_recipe *recipe;
    ffl_world *world;
    MUST(ffl_recipe_open(context, preset, NULL, &recipe, &error));
    MUST(ffl_world_create(recipe, &world, &error));
    ffl_recipe_destroy(recipe);
    return world;
}

/* Of a preset, or with NULL of ISLANDS. */
static double time_cold(const char *preset, ffl_window window, int threads, float *out)
{
    ffl_context *context = bench_context(threads);
    ffl_world *world = preset ? open_preset(context, preset) : bench_world(context, 1, ISLANDS);
    double start = bench_wall();
    sample(world, window, out);
    double took = bench_wall() - start;
    ffl_world_destroy(world);
    ffl_context_destroy(context);
    return took;
}

static void compare_threads(const char *name, const char *preset, ffl_window window, float *out)
{
    double one = 1e30, two = 1e30;
    for (int run = 0; run < (preset ? 3 : RUNS); run++) {
        one = fmin(one, time_cold(preset, window, 1, out));
        two = fmin(two, time_cold(preset, window, 2, out));
    }
    bench_report(name, one / two, "x one thread", AT_LEAST, 1.8, "%.2f against %.2f s", two, one);
}

/* The window is the one that `farfell map` chooses. */
static void compare_threads_on_map(const char *name, const char *preset, float *out)
{
    ffl_context *context = bench_context(2);
    ffl_world *world = open_preset(context, preset);
    ffl_window window = {0};
    MUST(ffl_world_find_window(world, &window, NULL, &error));
    ffl_world_destroy(world);
    ffl_context_destroy(context);
    compare_threads(name, preset, window, out);
}

static bench_usage least_of(const char *const *arguments)
{
    bench_usage best = bench_process(arguments);
    for (int run = 1; run < RUNS; run++) {
        bench_usage next = bench_process(arguments);
        best = next.cpu < best.cpu ? next : best;
    }
    return best;
}

static void time_processes(void)
{
    char path[] = "/tmp/farfell-bench-XXXXXX", sidecar[sizeof path + 8];
    int file = mkstemp(path);
    if (file < 0 || close(file))
        bench_fail("no temporary file could be made");
    double cpu =
        least_of((const char *[]){FARFELL_PROGRAM, "map", "islands", "--size", "4096", "--spacing", "2",
                                  "--threads", "1", "--quiet", "--format", "r32", "-o", path, NULL})
            .cpu;
    bench_report("4096 x 4096 at 2 m, whole command", cpu / (4096 * 4096) / bench_yardstick(),
                 "yardsticks", AT_MOST, 1.5, "%.2f s", cpu);
    bench_usage first = least_of((const char *[]){FARFELL_PROGRAM, "map", "islands", "--threads", "1",
                                                  "--format", "png", "--quiet", "-o", path, NULL});
    bench_report("farfell map islands, from cold", first.cpu, "s", NO_TARGET, 0, "%.0f MiB",
                 first.mebibytes);
    snprintf(sidecar, sizeof sidecar, "%s.json", path);
    unlink(sidecar);
    unlink(path);
}

BENCH_SUITE("erosion", bench_erosion)
{
    ffl_window fine = island_window(2), wide = island_window(8);
    time_processes();
    const double samples = (double)fine.width * fine.height;
    float *out = bench_allocate((size_t)samples * sizeof *out);
    double tiles = 1e30;
    for (int run = 0; run < RUNS; run++)
        tiles = fmin(tiles, time_tiles(fine, out));
    bench_report("256 x 256 tiles at 2 m, parents cached", tiles / samples / bench_yardstick(),
                 "yardsticks", AT_MOST, 0.25, "%.1f ns a sample", 1e9 * tiles / samples);
    compare_threads("A cold island at 8 m, two threads", NULL, wide, out);
    compare_threads_on_map("A cold map of islands, two threads", "islands", out);
    compare_threads_on_map("A cold map of lowlands, two threads", "lowlands", out);
    free(out);
}
