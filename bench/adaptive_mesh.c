/* `farfell mesh` against hmm (github.com/fogleman/hmm), as whole processes: a 16-bit PNG in, a binary
 * STL out. FARFELL_HMM is the path of a built hmm. FARFELL_BENCH_DATA is the folder that holds the
 * PNGs, whose samples run from 0 to 65535. */
#include "bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PATH_BYTES = 1024, RUNS = 5, STL_HEADER_BYTES = 84, STL_TRIANGLE_BYTES = 50 };

/* hmm takes the error as a share of the range, and Farfell in metres of a range of 1000. */
static const struct {
    const char *file, *label, *share, *metres;
} CASES[] = {{"srtm1025.png", "1%", "0.01", "10"},
             {"srtm1025.png", "0.1%", "0.001", "1"},
             {"puget1025.png", "1%", "0.01", "10"},
             {"puget1025.png", "0.1%", "0.001", "1"}};

enum { CASE_COUNT = sizeof CASES / sizeof *CASES };

typedef struct cost {
    double seconds, cpu, mebibytes, triangles;
} cost;

typedef struct workshop {
    char folder[PATH_BYTES / 2], mesh[PATH_BYTES];
} workshop;

/* Runs a program, and keeps its least time in `best`. */
static void run(const char *const *arguments, cost *best)
{
    bench_usage used = bench_process(arguments);
    best->seconds = best->seconds > 0 ? fmin(best->seconds, used.wall) : used.wall;
    best->cpu = best->cpu > 0 ? fmin(best->cpu, used.cpu) : used.cpu;
    best->mebibytes = fmax(best->mebibytes, used.mebibytes);
}

static void run_to_stl(const workshop *w, const char *const *arguments, cost *best)
{
    run(arguments, best);
    struct stat file;
    if (stat(w->mesh, &file) != 0 || unlink(w->mesh) != 0)
        bench_fail("a program that was being measured wrote no mesh");
    best->triangles = (double)(file.st_size - STL_HEADER_BYTES) / STL_TRIANGLE_BYTES;
}

static void run_farfell(const workshop *w, const char *input, const char *metres, const char *threads,
                        const char *effort, cost *best)
{
    run_to_stl(w,
               (const char *[]){FARFELL_PROGRAM, "mesh", input, "--range", "0,1000", "--max-error",
                                metres, "--threads", threads, "--effort", effort, "--quiet", "-o",
                                w->mesh, NULL},
               best);
}

static const char *job_name(size_t i, const char *what, char name[64])
{
    snprintf(name, 64, "%s %s, %s", CASES[i].file, CASES[i].label, what);
    return name;
}

/* Adds the percentages of triangles saved at each effort to `saved`. */
static void compare(const workshop *w, const char *hmm, const char *input, size_t i, double saved[2])
{
    cost theirs = {0}, one = {0}, two = {0}, high = {0};
    for (int turn = 0; turn < RUNS; turn++) {
        run_to_stl(
            w, (const char *[]){hmm, input, w->mesh, "-z", "1000", "-e", CASES[i].share, "-q", NULL},
            &theirs);
        run_farfell(w, input, CASES[i].metres, "1", "normal", &one);
        run_farfell(w, input, CASES[i].metres, "2", "normal", &two);
    }
    run_farfell(w, input, CASES[i].metres, "1", "high", &high);

    char name[64];
    double normal_saving = 100 - 100 * one.triangles / theirs.triangles;
    double high_saving = 100 - 100 * high.triangles / theirs.triangles;
    saved[0] += normal_saving;
    saved[1] += high_saving;
    bench_report(job_name(i, "triangles", name), normal_saving, "% fewer", AT_LEAST, 25,
                 "%.0f against %.0f", one.triangles, theirs.triangles);
    bench_report(job_name(i, "high effort", name), high_saving, "% fewer", NO_TARGET, 0,
                 "%.0f, in %.3f s", high.triangles, high.seconds);
    bench_report(job_name(i, "one thread", name), theirs.seconds / one.seconds, "x hmm", AT_LEAST, 5,
                 "%.3f against %.3f s", one.seconds, theirs.seconds);
    /* By the clock, Farfell also waits for its file to reach the disk, and hmm does not. */
    bench_report(job_name(i, "processor time", name), theirs.cpu / one.cpu, "x hmm", AT_LEAST, 5,
                 "%.3f against %.3f s", one.cpu, theirs.cpu);
    bench_report(job_name(i, "two threads", name), theirs.seconds / two.seconds, "x hmm", AT_LEAST, 3.5,
                 "%.3f against %.3f s", two.seconds, theirs.seconds);
    bench_report(job_name(i, "peak memory", name), two.mebibytes / theirs.mebibytes, "x hmm",
                 theirs.triangles >= 1e6 ? AT_MOST : NO_TARGET, 0.5, "%.0f against %.0f MiB",
                 two.mebibytes, theirs.mebibytes);
}

static void compare_all(const workshop *w)
{
    const char *hmm = getenv("FARFELL_HMM"), *data = getenv("FARFELL_BENCH_DATA");
    if (!hmm) {
        bench_skip("against hmm", "set FARFELL_HMM to the path of a built hmm");
        return;
    }
    double saved[2] = {0};
    for (size_t i = 0; i < CASE_COUNT; i++) {
        char input[PATH_BYTES];
        snprintf(input, sizeof input, "%s/%s", data ? data : BENCH_DATA, CASES[i].file);
        if (access(input, R_OK) != 0) {
            bench_skip(CASES[i].file, "set FARFELL_BENCH_DATA to the folder that holds it");
            return;
        }
        compare(w, hmm, input, i, saved);
    }
    bench_report("average triangles", saved[0] / CASE_COUNT, "% fewer", AT_LEAST, 33, "than hmm");
    bench_report("average triangles, high effort", saved[1] / CASE_COUNT, "% fewer", AT_LEAST, 40,
                 "than hmm");
}

/* The same ground at each size, about as rough as the SRTM file at 1%. */
static cost mesh_large_png(const workshop *w, const char *size, int runs)
{
    char recipe[PATH_BYTES], png[PATH_BYTES], sidecar[PATH_BYTES];
    snprintf(recipe, sizeof recipe, "%s/hills.yaml", w->folder);
    snprintf(png, sizeof png, "%s/hills.png", w->folder);
    snprintf(sidecar, sizeof sidecar, "%s/hills.png.json", w->folder);
    FILE *file = fopen(recipe, "w");
    if (!file ||
        fputs("farfell: 1\nheight: {type: noise, scale: 256, octaves: 8, factor: 500}\n", file) < 0 ||
        fclose(file) != 0)
        bench_fail("could not write a recipe");
    cost best = {0};
    run((const char *[]){FARFELL_PROGRAM, "map", recipe, "--size", size, "--spacing", "1",
                         "--out-range", "-500,500", "--quiet", "-o", png, NULL},
        &(cost){0});
    for (int turn = 0; turn < runs; turn++)
        run((const char *[]){FARFELL_PROGRAM, "mesh", png, "--max-error", "7", "--quiet", "--format",
                             "stl", "-o", "-", NULL},
            &best);
    unlink(recipe);
    unlink(png);
    unlink(sidecar);
    return best;
}

static void scale_up(const workshop *w)
{
    cost small = mesh_large_png(w, "4096", 3), large = mesh_large_png(w, "16384", 1);
    bench_report("16384 x 16384 PNG, time a sample", large.seconds / (16 * small.seconds),
                 "x 4096 x 4096", AT_MOST, 1.5, "%.1f and %.2f s", large.seconds, small.seconds);
    bench_report("16384 x 16384 PNG, peak memory", large.mebibytes * 0x1p20 / 1e9, "GB", AT_MOST, 2,
                 "%.0f and %.0f MiB", large.mebibytes, small.mebibytes);
}

static void in_workshop(void (*work)(const workshop *w))
{
    workshop w;
    const char *temporary = getenv("TMPDIR");
    snprintf(w.folder, sizeof w.folder, "%s/farfell-bench-XXXXXX", temporary ? temporary : "/tmp");
    if (!mkdtemp(w.folder))
        bench_fail("could not make a temporary folder");
    snprintf(w.mesh, sizeof w.mesh, "%s/mesh.stl", w.folder);
    work(&w);
    rmdir(w.folder);
}

BENCH_SUITE("adaptive", bench_adaptive_mesh)
{
    in_workshop(compare_all);
}

BENCH_SUITE("adaptive-huge", bench_huge_adaptive_mesh)
{
    in_workshop(scale_up);
}
