/* Greedy insertion cannot take back an early choice, and leaves about two vertices in five that later
 * ones have made needless. They are tried in batches, of which few are neighbours. A star that another
 * of its batch has changed is tried again. */
#include "base/bits.h"
#include "base/scalar.h"
#include "mesh/adaptive/fillings.h"
#include "mesh/adaptive/kernels.h"
#include "mesh/adaptive/steps.h"

#include <string.h>

/* A batch takes one in this many of a run of the list. The second is for lists that
 * hold only some of the vertices. */
enum { SPREAD = 13, NARROW_SPREAD = 5 };

typedef struct ffl_thinning {
    const ffl_fillings *fillings;
    ffl_stars stars;
    uint64_t fitting[FFL_STAR_BATCH]; /* the triples of each star that are known to fit */
    float error[FFL_STAR_BATCH];      /* and the most that any of them has */
    ffl_triangles triangles;
    int32_t edge[FFL_STAR_MOST][FFL_STAR_MOST]; /* the twin of a filling's edge, by its ends */
} thinning;

/* Judges one more triple of each star's first open filling, until one fits whole or none is open. Lists
 * the stars that have one, and returns their count. */
static int find_fillings(const ffl_patch *patch, thinning *t, int count, uint8_t *found)
{
    ffl_stars *s = &t->stars;
    uint8_t live[FFL_STAR_BATCH + 1], triple[FFL_STAR_BATCH];
    int live_count = 0, found_count = 0;
    for (int i = 0; i < count; i++) {
        t->fitting[i] = 0;
        t->error[i] = 0;
        live[live_count] = (uint8_t)i;
        live_count += s->open[i] != 0;
    }
    const float limit = patch->limit;
    while ((count = live_count) > 0) {
        for (int n = 0; n < count; n++) {
            const int i = live[n];
            const ffl_fillings *f = &t->fillings[s->size[i]];
            const int next = ffl_lowest_bit(f->triples_of[ffl_lowest_bit(s->open[i])] & ~t->fitting[i]);
            triple[n] = (uint8_t)next;
            for (int k = 0; k < 3; k++)
                t->triangles.corner[k][n] = s->rim[f->triples[next][k]][i];
        }
        patch->kernels->judge_many(patch, &t->triangles, count, false);
        live_count = 0;
        for (int n = 0; n < count; n++) {
            const int i = live[n];
            const ffl_fillings *f = &t->fillings[s->size[i]];
            const float error = t->triangles.error[n];
            const uint64_t fits = error <= limit;
            const uint64_t open = s->open[i] & ~(f->fillings_with[triple[n]] & (fits - 1));
            const uint64_t fitting = t->fitting[i] | fits << triple[n];
            const bool is_whole = !(f->triples_of[ffl_lowest_bit(open | (uint64_t)1 << 63)] & ~fitting);
            s->open[i] = open;
            t->fitting[i] = fitting;
            t->error[i] = ffl_maxf(t->error[i], error * (float)(int)fits);
            live[live_count] = found[found_count] = (uint8_t)i;
            live_count += (open != 0) & !is_whole;
            found_count += (open != 0) & is_whole;
        }
    }
    return found_count;
}

/* Puts the first open filling in the place of star i. */
static void fill_star(const ffl_patch *p, thinning *t, int i)
{
    const ffl_stars *s = &t->stars;
    const int size = s->size[i];
    const ffl_fillings *f = &t->fillings[size];
    ffl_point rim[FFL_STAR_MOST];
    int32_t sample[FFL_STAR_MOST], (*edge)[FFL_STAR_MOST] = t->edge;
    int32_t last = FFL_NO_EDGE;
    for (int k = 0; k < size; k++) {
        rim[k] = ffl_point_of_bits(s->rim[k][i]);
        sample[k] = ffl_patch_index(p, rim[k]);
        p->changed[sample[k]] = 1;
        edge[k][(k + 1) % FFL_STAR_MOST] = last = ffl_patch_twin(p, ffl_edge_next(s->spoke[k][i]));
    }
    const uint8_t *triples[FFL_STAR_MOST];
    uint64_t left = f->triples_of[ffl_lowest_bit(s->open[i])];
    for (int n = 0; n < size - 2; n++, left &= left - 1) {
        triples[n] = f->triples[ffl_lowest_bit(left)];
        edge[triples[n][0]][triples[n][2]] = s->spoke[n][i] / 4 * 4 + 2;
    }
    for (int n = 0; n < size - 2; n++) {
        const int32_t face = s->spoke[n][i] >> 2;
        const int at[3] = {triples[n][0], triples[n][1], triples[n][2]};
        for (int k = 0; k < 3; k++) {
            p->faces[face].corner[k] = rim[at[k]];
            p->leaving[sample[at[k]]] = 4 * face + k;
        }
        p->faces[face].verdict.error = t->error[i];
        ffl_patch_join(p, 4 * face, edge[at[0]][at[1]]);
        ffl_patch_join(p, 4 * face + 1, edge[at[1]][at[2]]);
        p->states[face] = FFL_FACE_FITS;
    }
    ffl_patch_join(p, edge[0][size - 1], last);
    p->states[s->spoke[size - 2][i] >> 2] = p->states[s->spoke[size - 1][i] >> 2] = FFL_FACE_GONE;
    p->leaving[ffl_patch_index(p, ffl_point_of_bits(s->centre[i]))] = FFL_NO_EDGE;
}

/* Leaves the centres that must be tried again at the start, and returns their count. */
static int thin_batch(const ffl_patch *patch, thinning *t, int count)
{
    const ffl_patch p = *patch;
    uint8_t found[FFL_STAR_BATCH + 1];
    uint32_t again[FFL_STAR_BATCH];
    int again_count = 0;
    for (int i = 0; i < count; i++)
        p.changed[ffl_patch_index(&p, ffl_point_of_bits(t->stars.centre[i]))] = 0;
    FFL_PICK_KERNELS(ffl_filling, p.job->context)->open_stars(patch, t->fillings, &t->stars, count);
    for (int n = 0, found_count = find_fillings(patch, t, count, found); n < found_count; n++) {
        const uint32_t centre = t->stars.centre[found[n]];
        if (p.changed[ffl_patch_index(&p, ffl_point_of_bits(centre))])
            again[again_count++] = centre;
        else
            fill_star(&p, t, found[n]);
    }
    memcpy(t->stars.centre, again, (size_t)again_count * sizeof *again);
    return again_count;
}

static ffl_status thin_list(ffl_patch *patch, const ffl_point *list, int32_t count, int32_t spread)
{
    thinning *t = patch->thinning;
    int held = 0;
    for (int32_t first = 0, run = spread * (FFL_STAR_BATCH - FFL_STAR_BATCH / 8); first < count;
         first += run) {
        const int32_t end = ffl_mini(first + run, count);
        for (int32_t turn = 0; turn < spread; turn++) {
            for (int32_t i = first + turn; i < end; i += spread) {
                while (held == FFL_STAR_BATCH)
                    held = thin_batch(patch, t, held);
                t->stars.centre[held++] = ffl_point_bits(list[i]);
            }
            if (held > FFL_STAR_BATCH / 4)
                held = thin_batch(patch, t, held);
        }
        FFL_TRY(ffl_job_poll(patch->job));
    }
    while (held > 0)
        held = thin_batch(patch, t, held);
    return FFL_OK;
}

ffl_status ffl_remove_vertices(ffl_patch *patch, const ffl_point *list, int32_t count)
{
    return thin_list(patch, list, count, NARROW_SPREAD);
}

ffl_status ffl_thin(ffl_patch *patch, const ffl_fillings *fillings, ffl_point *list)
{
    const size_t samples = (size_t)patch->width * (size_t)patch->height;
    thinning *t = patch->thinning = FFL_SCRATCH(patch->job, thinning, 1);
    if (!t || !(patch->changed = FFL_SCRATCH(patch->job, uint8_t, samples)))
        return FFL_FAIL_MEMORY(patch->job->error);
    memset(&t->stars, 0, sizeof t->stars);
    t->fillings = fillings;
    ffl_patch_map_vertices(patch);
    const int32_t count = patch->kernels->list_vertices(patch, list);
    FFL_TRY(thin_list(patch, list, count, SPREAD));
    int32_t again = 0;
    for (int32_t i = 0; i < count; i++) {
        list[again] = list[i];
        again += patch->changed[ffl_patch_index(patch, list[i])];
    }
    return ffl_remove_vertices(patch, list, again);
}
