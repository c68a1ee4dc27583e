#include "fastnoise.h"

#include "bench.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static struct {
    int (*type_count)(void);
    const char *(*type_name)(int type);
    void *(*create)(int type, unsigned most_simd);
    void (*destroy)(void *node);
    int (*type_of)(const void *node);
    int (*variable_count)(int type);
    const char *(*variable_name)(int type, int variable);
    bool (*set_float)(void *node, int variable, float value);
    bool (*set_int)(void *node, int variable, int value);
    bool (*set_source)(void *node, int input, const void *source);
    bool (*set_hybrid)(void *node, int input, float value);
    void (*grid)(const void *node, float *out, float x, float y, int width, int height, float step_x,
                 float step_y, int seed, float *range);
    void (*points)(const void *node, float *out, int count, const float *x, const float *y,
                   const float *z, float offset_x, float offset_y, float offset_z, int seed,
                   float *range);
} peer;

static void bind(void *library, const char *name, void *function)
{
    void *address = dlsym(library, name);
    if (!address)
        bench_fail("FARFELL_FASTNOISE2 is not FastNoise2 1.1");
    memcpy(function, &address, sizeof address);
}

bool fastnoise_open(void)
{
    const char *path = getenv("FARFELL_FASTNOISE2");
    if (!path)
        return false;
    void *library = dlopen(path, RTLD_NOW);
    if (!library)
        bench_fail(dlerror());
    bind(library, "fnGetMetadataCount", &peer.type_count);
    bind(library, "fnGetMetadataName", &peer.type_name);
    bind(library, "fnNewFromMetadata", &peer.create);
    bind(library, "fnDeleteNodeRef", &peer.destroy);
    bind(library, "fnGetMetadataID", &peer.type_of);
    bind(library, "fnGetMetadataVariableCount", &peer.variable_count);
    bind(library, "fnGetMetadataVariableName", &peer.variable_name);
    bind(library, "fnSetVariableFloat", &peer.set_float);
    bind(library, "fnSetVariableIntEnum", &peer.set_int);
    bind(library, "fnSetNodeLookup", &peer.set_source);
    bind(library, "fnSetHybridFloat", &peer.set_hybrid);
    bind(library, "fnGenUniformGrid2D", &peer.grid);
    bind(library, "fnGenPositionArray3D", &peer.points);
    return true;
}

static void *create(const char *name)
{
    for (int type = 0; type < peer.type_count(); type++)
        if (strcmp(peer.type_name(type), name) == 0)
            return peer.create(type, ~0u);
    bench_fail("FastNoise2 lacks a node that the benchmark needs");
}

static int variable(const void *node, const char *name)
{
    for (int i = 0; i < peer.variable_count(peer.type_of(node)); i++)
        if (strcmp(peer.variable_name(peer.type_of(node), i), name) == 0)
            return i;
    bench_fail("FastNoise2 lacks a setting that the benchmark needs");
}

typedef struct peer_run {
    const void *node;
    const fastnoise_samples *at;
    float *out;
} peer_run;

static void run_peer(void *user)
{
    const peer_run *run = user;
    const fastnoise_samples *at = run->at;
    if (at->x)
        peer.points(run->node, run->out, at->side * at->side, at->x, at->y, at->z, 0, 0, 0, 1, NULL);
    else
        peer.grid(run->node, run->out, 0, 0, at->side, at->side, 1, 1, 1, NULL);
}

double fastnoise_time(const fastnoise_job *job, const fastnoise_samples *at, float *out)
{
    void *nodes[3] = {create(job->basis)};
    int count = 1;
    bool set = peer.set_float(nodes[0], variable(nodes[0], "Feature Scale"), job->scale);
    if (job->fractal) {
        void *sum = nodes[count++] = create(job->fractal);
        set =
            set && peer.set_source(sum, 0, nodes[0]) && peer.set_int(sum, variable(sum, "Octaves"), 8);
    }
    if (job->warp > 0) {
        void *warp = nodes[count++] = create("DomainWarpGradient");
        set = set && peer.set_source(warp, 0, nodes[count - 2]) &&
              peer.set_hybrid(warp, 0, job->warp) &&
              peer.set_float(warp, variable(warp, "Feature Scale"), job->scale);
    }
    if (!set)
        bench_fail("FastNoise2 refused a setting");
    double seconds = bench_best(bench_cpu, run_peer, &(peer_run){nodes[count - 1], at, out});
    while (count--)
        peer.destroy(nodes[count]);
    return seconds;
}
