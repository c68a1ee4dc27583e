/* Eroded land. FARFELL_EROSION_SKETCH is the path of the scalar prototype of the method, whose
 * arguments are SEED X Z SIZE LEVEL OUT.r32. */
#include "bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { RUNS = 7, TILE = 256, TILES = 8, MAP = 256, MAP_CELL_M = 2048 };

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

static double time_cold(ffl_window window, int threads, float *out)
{
    ffl_context *context = bench_context(threads);
    ffl_world *world = bench_world(context, 1, ISLANDS);
    double start = bench_wall();
    sample(world, window, out);
    double took = bench_wall() - start;
    ffl_world_destroy(world);
    ffl_context_destroy(context);
    return took;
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

/* Floods away the landmass at sample i, and returns how many samples it had. */
static int sink_landmass(float *map, int i, int *top)
{
    static int queue[MAP * MAP];
    int end = 0;
    float highest = map[i];
    *top = i;
    map[queue[end++] = i] = 0;
    for (int q = 0; q < end; q++)
        for (int n = 0; n < 9; n++) {
            int x = queue[q] % MAP + n % 3 - 1, z = queue[q] / MAP + n / 3 - 1, j = z * MAP + x;
            if (x < 0 || z < 0 || x >= MAP || z >= MAP || map[j] <= 0)
                continue;
            if (map[j] > highest)
                highest = map[ *top = j];
            map[queue[end++] = j] = 0;
        }
    return end;
}

typedef struct landmass {
    char x[24], z[24], both[48]; /* its summit, in metres */
    double km2;
} landmass;

/* The largest in a map that starts at the origin. */
static landmass largest_in(const char *path)
{
    static float map[MAP * MAP];
    FILE *file = fopen(path, "rb");
    if (!file || fread(map, sizeof map, 1, file) != 1 || fclose(file))
        bench_fail("a map of landmasses could not be read");
    int most = 0, summit = 0;
    for (int i = 0, top = 0; i < MAP * MAP; i++) {
        int count = map[i] > 0 ? sink_landmass(map, i, &top) : 0;
        summit = count > most ? top : summit;
        most = count > most ? count : most;
    }
    landmass found = {.km2 = most * 1e-6 * MAP_CELL_M * MAP_CELL_M};
    snprintf(found.x, sizeof found.x, "%d", summit % MAP * MAP_CELL_M);
    snprintf(found.z, sizeof found.z, "%d", summit / MAP * MAP_CELL_M);
    snprintf(found.both, sizeof found.both, "%s,%s", found.x, found.z);
    return found;
}

#define FARFELL_MAP(preset, origin, size, spacing, path)                                               \
    (const char *[])                                                                                   \
    {                                                                                                  \
        FARFELL_PROGRAM, "map", preset, "--origin", origin, "--size", size, "--spacing", spacing,      \
            "--threads", "1", "--quiet", "--format", "r32", "-o", path, NULL                           \
    }

/* Each solves the largest landmass near its origin at 128 m, as a whole process. */
static void compare_solves(const char *sketch, const char *path)
{
    bench_process((const char *[]){sketch, "1", "0", "0", "256", "11", path, NULL});
    landmass theirs = largest_in(path);
    bench_usage their =
        least_of((const char *[]){sketch, "1", theirs.x, theirs.z, "1", "7", path, NULL});
    bench_process(FARFELL_MAP("continents", "0,0", "256", "2048", path));
    landmass ours = largest_in(path);
    bench_usage our = least_of(FARFELL_MAP("continents", ours.both, "1", "128", "-"));
    bench_report("Solving a landmass, for each km2", their.cpu / theirs.km2 / (our.cpu / ours.km2),
                 "x the sketch", AT_LEAST, 3, "%.0f km2 in %.2f s against %.0f km2 in %.2f s", ours.km2,
                 our.cpu, theirs.km2, their.cpu);
    bench_report("Its memory, for each km2", our.mebibytes / ours.km2 / (their.mebibytes / theirs.km2),
                 "x the sketch", AT_MOST, 0.5, "%.0f against %.0f MiB", our.mebibytes, their.mebibytes);
}

static void time_processes(ffl_window middle)
{
    char origin[64], path[] = "/tmp/farfell-bench-XXXXXX", sidecar[sizeof path + 8];
    snprintf(origin, sizeof origin, "%lld,%lld", 2 * ((long long)middle.column - 1024),
             2 * ((long long)middle.row - 1024));
    int file = mkstemp(path);
    if (file < 0 || close(file))
        bench_fail("no temporary file could be made");
    double cpu = least_of(FARFELL_MAP("islands", origin, "4096", "2", path)).cpu;
    bench_report("4096 x 4096 at 2 m, whole command", cpu / (4096 * 4096) / bench_yardstick(),
                 "yardsticks", AT_MOST, 1.5, "%.2f s", cpu);
    bench_usage first = least_of((const char *[]){FARFELL_PROGRAM, "map", "islands", "--threads", "1",
                                                  "--format", "png", "--quiet", "-o", path, NULL});
    bench_report("farfell map islands, from cold", first.cpu, "s", NO_TARGET, 0, "%.0f MiB",
                 first.mebibytes);
    const char *sketch = getenv("FARFELL_EROSION_SKETCH");
    if (sketch)
        compare_solves(sketch, path);
    else
        bench_skip("Solving a landmass", "set FARFELL_EROSION_SKETCH to the built prototype");
    snprintf(sidecar, sizeof sidecar, "%s.json", path);
    unlink(sidecar);
    unlink(path);
}

void bench_erosion(void)
{
    ffl_window fine = island_window(2), wide = island_window(8);
    time_processes(fine);
    const double samples = (double)fine.width * fine.height;
    float *out = bench_allocate((size_t)samples * sizeof *out);
    double tiles = 1e30, one = 1e30, two = 1e30;
    for (int run = 0; run < RUNS; run++) {
        tiles = fmin(tiles, time_tiles(fine, out));
        one = fmin(one, time_cold(wide, 1, out));
        two = fmin(two, time_cold(wide, 2, out));
    }
    bench_report("256 x 256 tiles at 2 m, parents cached", tiles / samples / bench_yardstick(),
                 "yardsticks", AT_MOST, 0.5, "%.1f ns a sample", 1e9 * tiles / samples);
    bench_report("A cold island at 8 m, two threads", one / two, "x one thread", AT_LEAST, 1.6,
                 "%.2f against %.2f s", two, one);
    free(out);
}
