/* A 129 x 129 chunk with positions, normals, UVs and 32-bit indices, against copying as many bytes
 * and against raylib. */
#include "bench.h"
#include "raylib.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 129, VERTICES = SIDE * SIDE, INDICES = 6 * (SIDE - 1) * (SIDE - 1) };
enum { REPEATS = 20, ROUNDS = 8 };

typedef struct chunk {
    float positions[VERTICES][3], normals[VERTICES][3], uvs[VERTICES][2];
    uint32_t indices[INDICES];
} chunk;

typedef struct mesh_run {
    ffl_world *world;
    chunk *made, *copy;
} mesh_run;

static void make_chunks(void *user)
{
    const mesh_run *run = user;
    ffl_mesh mesh;
    ffl_mesh_init(&mesh, sizeof mesh);
    mesh.positions.data = run->made->positions;
    mesh.normals.data = run->made->normals;
    mesh.uvs.data = run->made->uvs;
    mesh.indices = run->made->indices;
    for (int i = 0; i < REPEATS; i++)
        MUST(ffl_mesh_grid(run->world, &(ffl_window){0, 0, SIDE, SIDE, 1, 1}, &mesh, NULL, &error));
}

static void copy_chunks(void *user)
{
    const mesh_run *run = user;
    void *(*volatile copy)(void *, const void *, size_t) = memcpy;
    for (int i = 0; i < REPEATS; i++)
        copy(run->copy, run->made, sizeof(chunk));
}

static void make_raylib_chunks(void *greys)
{
    for (int i = 0; i < REPEATS; i++)
        raylib_mesh(greys, SIDE);
}

/* Both mesh the same heightmap. */
static void race_raylib(ffl_context *context, chunk *made)
{
    static uint8_t greys[VERTICES];
    static float heights[VERTICES];
    for (int i = 0; i < VERTICES; i++)
        heights[i] = greys[i] = (uint8_t)(128 + made->positions[i][1]);
    mesh_run run = {bench_raster_world(context, heights, SIDE, 1, NULL), made, NULL};
    double ours = INFINITY, theirs = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        ours = fmin(ours, bench_best(bench_cpu, make_chunks, &run));
        theirs = fmin(theirs, bench_best(bench_cpu, make_raylib_chunks, greys));
    }
    bench_report("129 x 129 mesh of a heightmap", theirs / ours, "x raylib", AT_LEAST, 10,
                 "%.0f against %.0f us", 1e6 * ours / REPEATS, 1e6 * theirs / REPEATS);
    ffl_world_destroy(run.world);
}

BENCH_SUITE("mesh", bench_grid_mesh)
{
    ffl_context *context = bench_context(1);
    mesh_run run = {bench_world(context, 1, (const char *[]){"noise factor=120", NULL}),
                    bench_allocate(sizeof(chunk)), bench_allocate(sizeof(chunk))};
    double ours = INFINITY, theirs = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        ours = fmin(ours, bench_best(bench_cpu, make_chunks, &run));
        theirs = fmin(theirs, bench_best(bench_cpu, copy_chunks, &run));
    }
    bench_report("129 x 129 mesh, noise included", ours / theirs, "x memcpy", AT_MOST, 3,
                 "%.0f against %.0f us", 1e6 * ours / REPEATS, 1e6 * theirs / REPEATS);
    if (raylib_open())
        race_raylib(context, run.made);
    else
        bench_skip("raylib", "set FARFELL_RAYLIB to its shared library");
    free(run.made);
    free(run.copy);
    ffl_world_destroy(run.world);
    ffl_context_destroy(context);
}
