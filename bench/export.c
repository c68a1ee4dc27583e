/* Large outputs, as whole processes: that cost follows the band or tile and not the whole, and threads.
 */
#include "bench.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

enum { OPEN_FOLDERS = 4 };

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts;
    (void)kind;
    (void)place;
    return remove(path);
}

static bench_usage export_tiles(const char *tiles, const char *threads)
{
    char folder[] = "/tmp/farfell-bench-XXXXXX";
    if (!mkdtemp(folder))
        bench_fail("cannot make a folder in /tmp");
    bench_usage usage = bench_process(
        (const char *[]){FARFELL_PROGRAM, "export", "hills", "--for", "unreal", "--origin", "0,0",
                         "--tiles", tiles, "--threads", threads, "--quiet", "-o", folder, NULL});
    nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    return usage;
}

BENCH_SUITE("map-huge", bench_huge_map)
{
    bench_usage usage =
        bench_process((const char *[]){FARFELL_PROGRAM, "map", "hills", "--size", "32768", "--format",
                                       "r16", "--out-range=-200,200", "--quiet", "-o", "-", NULL});
    bench_report("A 32768 x 32768 map, peak memory", usage.mebibytes * 0x1p20 / 1e6, "MB", AT_MOST, 500,
                 "%.1f s", usage.wall);
}

BENCH_SUITE("export", bench_export)
{
    bench_usage alone = export_tiles("4x4", "1"), small = export_tiles("4x4", "2");
    bench_report("4 x 4 tiles of 1009^2, two threads", alone.wall / small.wall, "x one", AT_LEAST, 1.8,
                 "%.2f s against %.2f s", small.wall, alone.wall);
    bench_usage large = export_tiles("16x16", "2");
    bench_report("16 x 16 tiles, time for each", (large.cpu / 256) / (small.cpu / 16), "x 4 x 4",
                 AT_MOST, 1.2, "%.3f against %.3f processor seconds", large.cpu / 256, small.cpu / 16);
    bench_report("16 x 16 tiles, memory", large.mebibytes / small.mebibytes, "x 4 x 4", AT_MOST, 1.2,
                 "%.0f MiB against %.0f MiB", large.mebibytes, small.mebibytes);
}
