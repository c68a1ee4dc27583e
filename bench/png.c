/* 16-bit height PNGs against libpng at its defaults, on one thread. Our time includes sampling a
 * heightmap in memory and writing the file; libpng gets its rows ready and writes nowhere. */
#include "bench.h"

#include "farfell/io.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SIDE = 1024, SAMPLES = SIDE * SIDE };

typedef struct png_run {
    ffl_context *context;
    ffl_world *world;
    ffl_write_map_options options;
    const char *path;
    uint8_t *rows;
    size_t their_bytes;
} png_run;

static void write_ours(void *user)
{
    png_run *run = user;
    MUST(ffl_write_map(run->context, run->world, &(ffl_window){0, 0, SIDE, SIDE, 1, 1}, run->path,
                       &run->options, NULL, &error));
}

static void count_bytes(png_structp png, uint8_t *data, size_t bytes)
{
    (void)data;
    *(size_t *)png_get_io_ptr(png) += bytes;
}

static void write_theirs(void *user)
{
    png_run *run = user;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    run->their_bytes = 0;
    png_set_write_fn(png, &run->their_bytes, count_bytes, NULL);
    png_set_IHDR(png, info, SIDE, SIDE, 16, PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE, 0, 0);
    png_write_info(png, info);
    for (size_t row = 0; row < SIDE; row++)
        png_write_row(png, run->rows + row * 2 * SIDE);
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
}

/* Samples the preset once, so that generating it is not timed. */
static void prepare(png_run *run, const char *preset, double spacing, float *heights)
{
    ffl_recipe *recipe;
    ffl_world *world;
    ffl_window window = {0, 0, SIDE, SIDE, spacing, spacing};
    MUST(ffl_recipe_open(run->context, preset, NULL, &recipe, &error));
    MUST(ffl_world_create(recipe, &world, &error));
    MUST(ffl_world_find_window(world, &window, NULL, &error));
    MUST(ffl_world_sample(world, &window, &(ffl_target){.data = heights}, 1, NULL, &error));
    double low = run->options.low = ffl_world_get_info(world)->low,
           high = run->options.high = ffl_world_get_info(world)->high;
    for (size_t i = 0; i < SAMPLES; i++) {
        int level = (int)(0.5 + (heights[i] - low) / (high - low) * UINT16_MAX);
        run->rows[2 * i] = (uint8_t)(level >> 8);
        run->rows[2 * i + 1] = (uint8_t)level;
    }
    ffl_world_destroy(world);

    ffl_node node;
    ffl_raster raster;
    ffl_raster_init(&raster, sizeof raster);
    raster.width = raster.height = SIDE;
    raster.heights = heights;
    MUST(ffl_recipe_add(recipe, "heightmap", &node, &error));
    MUST(ffl_recipe_set_raster(recipe, node, &raster, &error));
    MUST(ffl_recipe_connect(recipe, FFL_ROOT, "height", node, &error));
    MUST(ffl_world_create(recipe, &run->world, &error));
    ffl_recipe_destroy(recipe);
}

static void compare(png_run *run, const char *preset, double spacing)
{
    float *heights = bench_allocate(SAMPLES * sizeof *heights);
    prepare(run, preset, spacing, heights);
    double ours = bench_best(bench_cpu, write_ours, run),
           theirs = bench_best(bench_cpu, write_theirs, run);
    struct stat written;
    if (stat(run->path, &written) != 0)
        bench_fail("the PNG is missing");
    char job[64];
    snprintf(job, sizeof job, "%s at %g m, speed", preset, spacing);
    bench_report(job, theirs / ours, "x libpng", AT_LEAST, 5, "%.0f against %.0f ms", 1e3 * ours,
                 1e3 * theirs);
    snprintf(job, sizeof job, "%s at %g m, size", preset, spacing);
    bench_report(job, (double)written.st_size / (double)run->their_bytes, "x libpng", AT_MOST, 1.05,
                 "%lld against %zu kB", (long long)written.st_size / 1000, run->their_bytes / 1000);
    ffl_world_destroy(run->world);
    free(heights);
}

BENCH_SUITE("png", bench_png)
{
    char folder[] = "/tmp/farfell-bench-XXXXXX", path[64];
    if (!mkdtemp(folder))
        bench_fail("cannot make a folder in /tmp");
    snprintf(path, sizeof path, "%s/heights.png", folder);
    png_run run = {bench_context(1), .path = path, .rows = bench_allocate((size_t)2 * SAMPLES)};
    ffl_write_map_options_init(&run.options, sizeof run.options);
    compare(&run, "hills", 2);
    compare(&run, "ridges", 4);
    compare(&run, "islands", 2);
    compare(&run, "islands", 32);
    unlink(path);
    snprintf(path, sizeof path, "%s/heights.png.json", folder);
    unlink(path);
    rmdir(folder);
    free(run.rows);
    ffl_context_destroy(run.context);
}
