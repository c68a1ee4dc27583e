/* `farfell export --for quantized-mesh` against hmm, as whole processes on one thread: the same PNG in,
 * and the same error. Farfell also cuts the mesh into tiles, and writes every zoom with normals. The
 * environment is that of adaptive_mesh.c. */
#include "bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The samples are mirrored to about the size of an SRTM tile of one second. */
enum { PATH_BYTES = 1024, RUNS = 3, SIDE = 1025, LARGE_SIDE = 3 * (SIDE - 1) + 1 };

static int mirror(int index)
{
    index %= 2 * (SIDE - 1);
    return index < SIDE ? index : 2 * (SIDE - 1) - index;
}

static void enlarge(const char *small, const char *raw, const char *large)
{
    bench_process((const char *[]){FARFELL_PROGRAM, "map", small, "--range", "0,1000", "--out-range",
                                   "0,1000", "--quiet", "-o", raw, NULL});
    uint16_t *samples = bench_allocate(sizeof *samples * SIDE * SIDE);
    FILE *file = fopen(raw, "r+b");
    if (!file || fread(samples, sizeof *samples, (size_t)SIDE * SIDE, file) != (size_t)SIDE * SIDE ||
        fseek(file, 0, SEEK_SET) != 0)
        bench_fail("cannot read the heights back");
    for (int j = 0; j < LARGE_SIDE; j++)
        for (int i = 0; i < LARGE_SIDE; i++)
            fwrite(&samples[mirror(j) * SIDE + mirror(i)], sizeof *samples, 1, file);
    fclose(file);
    free(samples);
    char sidecar[PATH_BYTES + 8];
    snprintf(sidecar, sizeof sidecar, "%s.json", raw);
    unlink(sidecar);
    bench_process((const char *[]){FARFELL_PROGRAM, "map", raw, "--range", "0,1000", "--out-range",
                                   "0,1000", "--pixel-size", "30", "--quiet", "-o", large, NULL});
}

static void compare(const char *hmm, const char *folder, const char *input, const char *name,
                    bool is_fine, bool is_large)
{
    char mesh[PATH_BYTES], tiles[PATH_BYTES], job[64];
    snprintf(mesh, sizeof mesh, "%s/mesh.stl", folder);
    double theirs = INFINITY, ours = INFINITY;
    for (int turn = 0; turn < (is_fine && is_large ? 1 : RUNS); turn++) {
        snprintf(tiles, sizeof tiles, "%s/%s-%d-%d-%d", folder, name, is_fine, is_large, turn);
        theirs = fmin(theirs, bench_process((const char *[]){hmm, input, mesh, "-z", "1000", "-e",
                                                             is_fine ? "0.001" : "0.01", "-q", NULL})
                                  .cpu);
        ours = fmin(
            ours, bench_process((const char *[]){FARFELL_PROGRAM, "export", input, "--range", "0,1000",
                                                 "--pixel-size", "30", "--place", "10,45", "--for",
                                                 "quantized-mesh", "--max-error", is_fine ? "1" : "10",
                                                 "--threads", "1", "--quiet", "-o", tiles, NULL})
                      .cpu);
    }
    snprintf(job, sizeof job, "%s, %d^2, %s", name, is_large ? LARGE_SIDE : SIDE,
             is_fine ? "0.1%" : "1%");
    bench_report(job, theirs / ours, "x hmm", AT_LEAST, 2, "%.2f against %.2f processor seconds", ours,
                 theirs);
}

BENCH_SUITE("quantized-mesh", bench_quantized_mesh)
{
    const char *hmm = getenv("FARFELL_HMM"), *data = getenv("FARFELL_BENCH_DATA");
    if (!hmm) {
        bench_skip("against hmm", "set FARFELL_HMM to the path of a built hmm");
        return;
    }
    char folder[] = "/tmp/farfell-bench-XXXXXX", small[PATH_BYTES], raw[PATH_BYTES], large[PATH_BYTES];
    if (!mkdtemp(folder))
        bench_fail("cannot make a folder in /tmp");
    snprintf(raw, sizeof raw, "%s/heights.r16", folder);
    snprintf(large, sizeof large, "%s/large.png", folder);
    for (const char *const *name = (const char *[]){"srtm", "puget", NULL}; *name; name++) {
        snprintf(small, sizeof small, "%s/%s1025.png", data ? data : BENCH_DATA, *name);
        if (access(small, R_OK) != 0) {
            bench_skip(*name, "set FARFELL_BENCH_DATA to the folder that holds it");
            continue;
        }
        enlarge(small, raw, large);
        for (int k = 0; k < 4; k++)
            compare(hmm, folder, k < 2 ? small : large, *name, k % 2, k >= 2);
    }
    bench_process((const char *[]){"/bin/rm", "-r", folder, NULL});
}
