/* The first look at many stars, with one in each lane. */
#include "base/wide.h"
#include "mesh/adaptive/fillings.h"

/* Takes one step round every star at a time, so that the loads do not wait for each other. A walk that
 * meets the outline goes on from edge 0, and is marked by its negative spoke. */
static void gather_stars(const ffl_patch *patch, ffl_stars *s, int count)
{
    static const uint8_t NEXT[4] = {1, 2, 0}, BEFORE[4] = {2, 0, 1};
    const ffl_face *faces = patch->faces;
    for (int i = 0; i < count; i++)
        s->spoke[0][i] = patch->leaving[ffl_patch_index(patch, ffl_point_of_bits(s->centre[i]))];
    for (int step = 0; step < FFL_STAR_MOST; step++)
        for (int i = 0; i < count; i++) {
            const uint32_t edge = s->spoke[step][i] < 0 ? 0 : (uint32_t)s->spoke[step][i];
            const ffl_face *f = &faces[edge >> 2];
            s->rim[step][i] = ffl_point_bits(f->corner[NEXT[edge & 3]]);
            s->spoke[step + 1][i] = f->twin[BEFORE[edge & 3]];
        }
    for (int i = 0; i < count; i += FFL_LANES) {
        const vi first = vi_load(s->spoke[0] + i);
        vi size = vi_all(0);
        FFL_UNROLL
        for (int step = FFL_STAR_MOST; step >= 0; step--) {
            const vi spoke = vi_load(s->spoke[step] + i);
            size = step >= 3 ? vi_select(vi_equal(spoke, first), vi_all(step), size) : size;
            size = vi_select(vi_less(spoke, vi_all(0)), vi_all(0), size);
        }
        vi_store(s->size + i, size);
    }
}

FFL_INLINE vu gather_bits(const uint32_t *table, const uint8_t *ids)
{
    uint32_t values[FFL_LANES];
    FFL_UNROLL
    for (int i = 0; i < FFL_LANES; i++)
        values[i] = table[ids[i]];
    return vu_load(values);
}

/* Positions are taken from the centre, so their cross products are its weights in each triple. */
FFL_INLINE void open_lanes(const ffl_patch *patch, const ffl_fillings *f, int size, const uint8_t *ids,
                           ffl_stars *s)
{
    vf x[FFL_STAR_MOST + 1], y[FFL_STAR_MOST + 1], h[FFL_STAR_MOST + 1];
    for (int k = size; k >= 0; k--) {
        const vu at = gather_bits(k == size ? s->centre : s->rim[k], ids);
        x[k] = vf_from_int((vi)(at & 0xFFFFu));
        y[k] = vf_from_int((vi)(at >> 16));
        h[k] = vf_gather(patch->heights, vi_truncate(y[k] * (float)patch->width + x[k]));
        if (k < size)
            x[k] -= x[size], y[k] -= y[size], h[k] -= h[size];
    }
    const float stretch = patch->stretch, limit = patch->limit;
    vf cross[FFL_STAR_MOST][FFL_STAR_MOST], span[FFL_STAR_MOST][FFL_STAR_MOST];
    for (int i = 0; i < size; i++)
        for (int j = i + 1; j < size; j++) {
            cross[i][j] = x[i] * y[j] - y[i] * x[j];
            span[i][j] = (x[j] - x[i]) * (x[j] - x[i]) * stretch + (y[j] - y[i]) * (y[j] - y[i]);
        }
    vu shut[2] = {vu_all(0), vu_all(0)};
    for (int t = 0; t < f->triple_count; t++) {
        const int a = f->triples[t][0], b = f->triples[t][1], c = f->triples[t][2];
        const vf wa = cross[b][c], wb = 0.0f - cross[a][c], wc = cross[a][b], area = wa + wb + wc;
        const vf ab = span[a][b], bc = span[b][c], ca = span[a][c];
        const vm thin = vf_less(area * vf_abs(area) * stretch * vf_min(ab, vf_min(bc, ca)),
                                FFL_LEAST_SINE_SQUARED * ab * bc * ca);
        const vm over = vf_less(vf_all(-1), vf_min(wa, vf_min(wb, wc)));
        const vm far = vf_less(area * limit, vf_abs(wa * h[a] + wb * h[b] + wc * h[c]));
        const vu bad = vu_select(thin | (over & far), vu_all(UINT32_MAX), vu_all(0));
        shut[0] |= bad & (uint32_t)f->fillings_with[t];
        shut[1] |= bad & (uint32_t)(f->fillings_with[t] >> 32);
    }
    uint32_t halves[2][FFL_LANES];
    vu_store(halves[0], shut[0]);
    vu_store(halves[1], shut[1]);
    for (int i = 0; i < FFL_LANES; i++)
        s->open[ids[i]] = f->all & ~(halves[0][i] | (uint64_t)halves[1][i] << 32);
}

static void open_stars(const ffl_patch *patch, const ffl_fillings *fillings, ffl_stars *stars,
                       int count)
{
    uint8_t ids[FFL_STAR_MOST + 1][FFL_STAR_BATCH];
    int counts[FFL_STAR_MOST + 1] = {0};
    gather_stars(patch, stars, count);
    for (int i = 0; i < count; i++) {
        ids[stars->size[i]][counts[stars->size[i]]++] = (uint8_t)i;
        stars->open[i] = 0;
    }
    FFL_UNROLL
    for (int size = 3; size <= FFL_STAR_MOST; size++) {
        for (int i = counts[size]; i % FFL_LANES; i++)
            ids[size][i] = ids[size][0];
        for (int i = 0; i < counts[size]; i += FFL_LANES)
            open_lanes(patch, &fillings[size], size, ids[size] + i, stars);
    }
}

const ffl_filling_kernels FFL_KERNELS(ffl_filling) = {open_stars};
