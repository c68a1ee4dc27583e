/* That ten times the job takes no more than ten times the processor time and memory. Whole processes
 * on one thread, less what it takes to start one. */
#include "bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { GROWTH = 10, RUNS = 3, MOST_WORDS = 24, GRID_WIDTH = 1000 };
static const double MOST_TIME = 1.25 * GROWTH; /* a larger job gets less from the processor's caches */

static double height_at(int i, int j)
{
    return 400 + 90 * sin(i * 0.031) * cos(j * 0.017);
}

static void write_ascii_grid(FILE *file, int rows)
{
    fprintf(file, "ncols %d\nnrows %d\ncellsize 10\n", GRID_WIDTH, rows);
    for (int j = 0; j < rows; j++)
        for (int i = 0; i < GRID_WIDTH; i++)
            fprintf(file, "%.2f%c", height_at(i, j), i + 1 < GRID_WIDTH ? ' ' : '\n');
}

static void write_points(FILE *file, int rows)
{
    for (int j = 0; j < rows; j++)
        for (int i = 0; i < GRID_WIDTH; i++)
            fprintf(file, "%d,%d,%.2f\n", 10 * i, 10 * j, height_at(i, j));
}

/* A balanced tree of `count` leaves. A shared leaf is used twice, so saving must find it a name,
 * and is a warp, which has a program of its own. */
static void write_branch(FILE *file, int first, int count, bool is_shared)
{
    if (count == 1 && is_shared) {
        fprintf(file, "{type: min, a: &n%d {type: warp, source: {type: noise}}, b: *n%d}", first,
                first);
    } else if (count == 1) {
        fprintf(file, "{type: noise, name: n%d, octaves: 1, scale: %d}", first, 50 + first);
    } else {
        fputs("{type: add, a: ", file);
        write_branch(file, first, count / 2, is_shared);
        fputs(", b: ", file);
        write_branch(file, first + count / 2, count - count / 2, is_shared);
        fputs("}", file);
    }
}

static void write_tree(FILE *file, int nodes)
{
    fputs("height: ", file);
    write_branch(file, 0, nodes / 2, false);
}

static void write_shared_tree(FILE *file, int nodes)
{
    fputs("height: ", file);
    write_branch(file, 0, nodes / 4, true);
}

typedef struct job {
    const char *name;
    const char *command; /* "#" stands for the size, and "@" for the input */
    int size;
    void (*write_input)(FILE *file, int size);
} job;

#define HILLS "hills --origin 0,0 --spacing 2"

static const job JOBS[] = {
    {"map, 2048 x # relief", "map " HILLS " --size 2048x# --layer relief --format png -o -", 512, NULL},
    {"mesh, 1025 x #", "mesh " HILLS " --size 1025x# --format ply -o -", 513, NULL},
    {"adaptive mesh, 1025 x #", "mesh " HILLS " --size 1025x# --max-error 0.5 --format ply -o -", 513,
     NULL},
    {"route, # m", "route hills --from 0,0 --to #,0 --format csv -o -", 5000, NULL},
    {"main line, # m", "route hills --length # --format csv -o -", 24000, NULL},
    {"map of # nodes", "map @ --origin 0,0 --size 256 --format r32 -o -", 300, write_tree},
    {"open and save # nodes", "recipe @ -o -", 300, write_tree},
    {"the same, # shared", "recipe @ -o -", 300, write_shared_tree},
    {"ASCII grid, 1000 x #", "info @ --size 2", 1000, write_ascii_grid},
    {"XYZ, 1000 x #", "info @ --size 2", 250, write_points},
};

static void fill_in(const char *pattern, int size, const char *input, char *text, size_t room)
{
    for (size_t used = 0; *pattern && used < room; pattern++)
        used += (size_t)(*pattern == '#'   ? snprintf(text + used, room - used, "%d", size)
                         : *pattern == '@' ? snprintf(text + used, room - used, "%s", input)
                                           : snprintf(text + used, room - used, "%c", *pattern));
}

static bench_usage measure(const job *work, int size)
{
    char input[] = "/tmp/farfell-bench-XXXXXX", command[256] = "";
    int descriptor = mkstemp(input);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!file)
        bench_fail("cannot make a file in /tmp");
    if (work->write_input)
        work->write_input(file, size);
    fclose(file);
    fill_in(work->command, size, input, command, sizeof command);
    const char *words[MOST_WORDS] = {FARFELL_PROGRAM};
    int count = 1;
    for (char *word = strtok(command, " "); word; word = strtok(NULL, " "))
        words[count++] = word;
    words[count++] = "--threads=1";
    words[count] = "--quiet";
    bench_usage best = {.cpu = INFINITY};
    for (int run = 0; run < RUNS; run++) {
        bench_usage usage = bench_process(words);
        best = usage.cpu < best.cpu ? usage : best;
    }
    unlink(input);
    return best;
}

BENCH_SUITE("growth", bench_growth)
{
    bench_usage start = measure(&(job){.command = "recipe"}, 0);
    for (const job *work = JOBS; work < JOBS + sizeof JOBS / sizeof *JOBS; work++) {
        bench_usage usual = measure(work, work->size), large = measure(work, GROWTH * work->size);
        char name[64] = "";
        fill_in(work->name, GROWTH * work->size, "", name, sizeof name);
        bench_report(name, (large.cpu - start.cpu) / (usual.cpu - start.cpu), "x a tenth", AT_MOST,
                     MOST_TIME, "%.3f against %.3f processor seconds", large.cpu, usual.cpu);
        bench_report("  its memory", large.mebibytes / usual.mebibytes, "x a tenth", AT_MOST, GROWTH,
                     "%.0f MiB against %.0f MiB", large.mebibytes, usual.mebibytes);
    }
}
