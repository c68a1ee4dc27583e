#include "erosion/meanders/stems.h"

#include <string.h>

enum { NODES_IN_RUN = 2048 };

typedef struct finding {
    const ffl_river_node *nodes;
    int count;
    int *end_of;     /* each node's stem */
    int *generation; /* of each node that ends one, and else -1 */
} finding;

static ffl_status name_stems(ffl_job *job, void *user, size_t run)
{
    (void)job;
    const finding *f = user;
    const int first = (int)run * NODES_IN_RUN;
    for (int end = first; end < ffl_mini(first + NODES_IN_RUN, f->count); end++)
        if (f->nodes[end].next == end || !f->nodes[end].is_main)
            for (int n = end, below = -1; n != below; below = n, n = f->nodes[n].above)
                f->end_of[n] = end;
    return FFL_OK;
}

/* How many times 2^64 square metres must be halved to give about this. */
static int halvings_to(float area)
{
    uint32_t bits;
    memcpy(&bits, &area, sizeof bits);
    return ffl_clampi(127 + 64 - (int)(bits >> 23), 0, 64);
}

static ffl_status rank_stems(ffl_job *job, void *user, size_t run)
{
    (void)job;
    const finding *f = user;
    const int first = (int)run * NODES_IN_RUN;
    for (int n = first; n < ffl_mini(first + NODES_IN_RUN, f->count); n++) {
        int generation = -1;
        for (int end = n, last = -1, joins = 0; f->end_of[n] == n && end != last; joins++) {
            generation = ffl_maxi(generation, halvings_to(f->nodes[end].area) + joins);
            last = end;
            end = f->end_of[f->nodes[end].next];
        }
        f->generation[n] = generation;
    }
    return FFL_OK;
}

ffl_status ffl_find_stems(ffl_job *job, const ffl_terrain *t, ffl_stems *stems)
{
    const int count = t->node_count;
    finding f = {t->nodes, count, FFL_SCRATCH(job, int, count), FFL_SCRATCH(job, int, count)};
    if (!f.end_of || !f.generation)
        return FFL_FAIL_MEMORY(job->error);
    const size_t runs = (size_t)(count + NODES_IN_RUN - 1) / NODES_IN_RUN;
    FFL_TRY(ffl_parallel_for(job, runs, name_stems, &f));
    FFL_TRY(ffl_parallel_for(job, runs, rank_stems, &f));
    int *ends = f.end_of, found = 0, generations = 0;
    for (int n = 0; n < count; n++) {
        ends[found] = n;
        found += f.generation[n] >= 0;
        generations = ffl_maxi(generations, f.generation[n] + 1);
    }
    *stems = (ffl_stems){found, generations, FFL_SCRATCH(job, int, found),
                         FFL_SCRATCH(job, int, generations + 2)};
    if (!stems->ends || !stems->starts)
        return FFL_FAIL_MEMORY(job->error);
    int *starts = memset(stems->starts, 0, (size_t)(generations + 2) * sizeof *starts);
    for (int n = 0; n < found; n++)
        starts[f.generation[ends[n]] + 2]++;
    for (int g = 2; g <= generations; g++)
        starts[g] += starts[g - 1];
    for (int n = 0; n < found; n++)
        stems->ends[starts[f.generation[ends[n]] + 1]++] = ends[n];
    return FFL_OK;
}

int *ffl_stem_nodes(ffl_job *job, const ffl_terrain *t, int end, int *length)
{
    *length = 1;
    for (int n = end; t->nodes[n].above != n; n = t->nodes[n].above)
        ++*length;
    int *stem = FFL_SCRATCH(job, int, *length);
    for (int i = *length - 1, n = end; stem && i >= 0; i--, n = t->nodes[n].above)
        stem[i] = n;
    return stem;
}
