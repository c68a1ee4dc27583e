/* Joining and projecting SRTM tiles, against gdalwarp with the same filter. Both write plain floats. */
#include "bench.h"

#include "farfell/io.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { SIDE = 1201, TILES = 4 };

#define GDALWARP "/usr/bin/gdalwarp"

typedef struct join_run {
    ffl_context *context;
    const char *folder;
    char tiles[TILES][64], output[64];
} join_run;

static void write_tile(const char *path, int column, int row)
{
    FILE *file = fopen(path, "wb");
    for (int k = 0; file && k < SIDE * SIDE; k++) {
        int x = column * (SIDE - 1) + k % SIDE, z = k / SIDE - row * (SIDE - 1);
        int height = (int)(1500 + 700 * sin(x * 0.02) * cos(z * 0.03));
        fputc(height >> 8, file);
        fputc(height & 255, file);
    }
    if (!file || fclose(file) != 0)
        bench_fail("cannot write a tile");
}

static void join_ours(void *user)
{
    const join_run *run = user;
    const char *const settings[] = {"place.crs=EPSG:32631", "place.cell=70"};
    ffl_open_options options;
    ffl_open_options_init(&options, sizeof options);
    options.settings = settings;
    options.setting_count = 2;
    ffl_recipe *recipe;
    MUST(ffl_recipe_open(run->context, run->folder, &options, &recipe, &error));
    const ffl_raster *raster = ffl_recipe_get_raster(recipe, 1);
    FILE *file = fopen(run->output, "wb");
    size_t rows = (size_t)raster->height;
    if (!file || fwrite(raster->heights, sizeof(float) * (size_t)raster->width, rows, file) != rows ||
        fclose(file) != 0)
        bench_fail("cannot write the join");
    ffl_recipe_destroy(recipe);
    unlink(run->output);
}

static void compare(join_run *run)
{
    double ours = bench_best(bench_cpu, join_ours, run);
    double start = bench_process((const char *const[]){GDALWARP, "--version", NULL}).cpu;
    double theirs = bench_process((const char *const[]){GDALWARP, "-q", "-t_srs", "EPSG:32631", "-tr",
                                                        "70", "70", "-r", "cubic", "-ot", "Float32",
                                                        run->tiles[0], run->tiles[1], run->tiles[2],
                                                        run->tiles[3], run->output, NULL})
                        .cpu -
                    start;
    bench_report("four SRTM tiles onto UTM", theirs / ours, "x gdalwarp", AT_LEAST, 1,
                 "%.0f against %.0f ms", 1e3 * ours, 1e3 * theirs);
    unlink(run->output);
}

BENCH_SUITE("join", bench_join)
{
    char folder[] = "/tmp/farfell-bench-XXXXXX";
    if (access(GDALWARP, X_OK) != 0) {
        bench_skip("four SRTM tiles onto UTM", "gdalwarp is not installed");
        return;
    }
    if (!mkdtemp(folder))
        bench_fail("cannot make a folder in /tmp");
    join_run run = {bench_context(1), .folder = folder};
    snprintf(run.output, sizeof run.output, "%s/joined.tif", folder);
    for (int k = 0; k < TILES; k++) {
        snprintf(run.tiles[k], sizeof run.tiles[k], "%s/N4%dE00%d.hgt", folder, 2 + k / 2, 2 + k % 2);
        write_tile(run.tiles[k], k % 2, k / 2);
    }
    compare(&run);
    for (int k = 0; k < TILES; k++)
        unlink(run.tiles[k]);
    rmdir(folder);
    ffl_context_destroy(run.context);
}
