/* Bowls overlap many times over, and most of a bowl's bank is above the ground. So a run of them is
 * first tried as one trough that is nowhere higher than any, and is cut only where that would cut. */
#include "base/wide.h"
#include "erosion/channels.h"

#define WALL 0.97f /* the share of a bank's width that is cut */

enum { MOST_ROWS = 64 };

/* A bowl round a line. Places are metres from the first bowl's whole cell. */
typedef struct trough {
    ffl_bowl bowl;
    float start[2], along[2], per_length; /* the last is one over the squared length */
    float stray;                          /* the farthest that a centre is from the line */
    float least_lean;
    bool leans;
} trough;

static void centre_of(const ffl_placed_bowl *bowls, int i, float cell, float centre[2])
{
    for (int axis = 0; axis < 2; axis++)
        centre[axis] =
            ((float)(bowls[i].whole[axis] - bowls[0].whole[axis]) + bowls[i].fraction[axis]) * cell;
}

static void enclose(const ffl_placed_bowl *bowls, int count, float cell, trough *t)
{
    float end[2], stray = 0, lean = 0;
    centre_of(bowls, 0, cell, t->start);
    centre_of(bowls, count - 1, cell, end);
    t->along[0] = end[0] - t->start[0];
    t->along[1] = end[1] - t->start[1];
    t->per_length = 1 / (t->along[0] * t->along[0] + t->along[1] * t->along[1] + 1e-6f);
    ffl_bowl all = bowls[0].bowl;
    for (int i = 0; i < count; i++) {
        const ffl_bowl *b = &bowls[i].bowl;
        all.level = ffl_minf(all.level, b->level);
        all.apron = ffl_minf(all.apron, b->apron);
        all.toe = ffl_minf(all.toe, b->toe);
        all.lip = ffl_minf(all.lip, b->lip);
        all.lip_width = ffl_maxf(all.lip_width, b->lip_width);
        all.lip_foot = ffl_maxf(all.lip_foot, b->lip_foot);
        all.flat = ffl_maxf(all.flat, b->flat);
        all.plain = ffl_maxf(all.plain, b->plain);
        all.bank = ffl_maxf(all.bank, b->bank);
        all.ragged = ffl_maxf(all.ragged, b->ragged);
        all.bays = ffl_maxf(all.bays, b->bays);
        all.wet = ffl_maxf(all.wet, b->wet);
        lean = ffl_maxf(lean, b->lean_east * b->lean_east + b->lean_south * b->lean_south);
        centre_of(bowls, i, cell, end);
        const float x = end[0] - t->start[0], z = end[1] - t->start[1];
        const float share = ffl_clampf((x * t->along[0] + z * t->along[1]) * t->per_length, 0, 1);
        const float east = x - share * t->along[0], south = z - share * t->along[1];
        stray = ffl_maxf(stray, east * east + south * south);
    }
    t->bowl = all;
    /* With room for rounding, here and in the bowls. */
    t->stray = sqrtf(stray) + 0.01f + 1e-3f * ffl_bowl_reach(&all);
    t->least_lean = 0.999f - sqrtf(lean);
    t->leans = lean > 0 || all.lip_width > 0;
}

FFL_INLINE vf raggedness(const ffl_bowl_site *s, ptrdiff_t at)
{
    return vf_clamp(0.45f + 1.3f * vf_load(s->noise + at), 0, 1);
}

FFL_INLINE vf lip_at(const ffl_bowl *b, vf out)
{
    const vf beyond = vf_max(out - b->flat, vf_all(0));
    return b->lip * beyond * beyond /
           (beyond * (beyond + b->lip_width) + (b->lip_width * b->lip_foot + 1e-6f));
}

/* The lanes that the trough would lower, and those that it would wet. Places are from its start. */
FFL_INLINE void try_trough(const trough *t, const ffl_bowl_site *s, ptrdiff_t at, vf east, float south,
                           bool leans, vm *lowered, vm *wet)
{
    const ffl_bowl *b = &t->bowl;
    const vf share = vf_clamp((east * t->along[0] + south * t->along[1]) * t->per_length, 0, 1);
    const vf x = east - share * t->along[0], z = south - share * t->along[1];
    const vf out = vf_sqrt(x * x + z * z) - t->stray, noise = raggedness(s, at);
    const vf ragged = out - b->ragged * noise;
    const vf past = vf_max(out - b->bays * noise - b->plain, vf_all(0)), up = past * (1 / b->bank);
    vf room = vf_load(s->surface + at) - b->level -
              b->apron * t->least_lean * vf_max(ragged - b->flat, vf_all(0));
    if (leans)
        room -= t->least_lean * lip_at(b, out - b->bays * noise);
    *lowered = vf_less(up, vf_all(WALL)) & vf_less(past * (b->toe + 0.35f * up), room * (1.0f - up));
    *wet = vf_less(ragged, vf_all(b->wet));
}

/* `east` is each bowl's metres to the lanes, and `south` its metres to the row. */
FFL_INLINE void cut_vector(const ffl_placed_bowl *bowls, int count, const ffl_bowl_site *s,
                           const vf *east, const float *per_bank, int x, int row, bool leans, bool wets)
{
    const ptrdiff_t at = (ptrdiff_t)row * s->width + x;
    const vm in_row = vi_less(vi_count(), vi_all(s->width - x));
    const vf noise = raggedness(s, at), zero = vf_all(0), old = vf_load(s->surface + at);
    vf surface = old, depth = wets ? vf_load(s->depth + at) : zero;
    vf flow = wets && s->flow ? vf_load(s->flow + at) : zero;
    for (int i = 0; i < count; i++) {
        const ffl_bowl *b = &bowls[i].bowl;
        const float south = ((float)(row - bowls[i].whole[1]) - bowls[i].fraction[1]) * s->cell;
        const vf out = vf_sqrt(east[i] * east[i] + south * south), ragged = out - b->ragged * noise;
        const vf up = vf_max(out - b->bays * noise - b->plain, zero) * per_bank[i];
        const vm inside = vf_less(up, vf_all(WALL));
        vf rise = b->bank * up * (b->toe + 0.35f * up) / vf_max(1.0f - up, vf_all(0.01f));
        vf low = b->apron * vf_max(ragged - b->flat, zero);
        vf lean = vf_all(1);
        if (leans) {
            lean += (east[i] * b->lean_east + south * b->lean_south) / vf_max(out, vf_all(b->flat));
            low = (low + lip_at(b, out - b->bays * noise)) * lean;
        }
        rise += low;
        surface = vf_min(surface, vf_select(inside, b->level + rise, old));
        if (!wets)
            continue;
        const vm wet = in_row & inside & vf_less(ragged, vf_all(b->wet));
        const vf across = vf_max(ragged, zero) * (1 / b->wet);
        const vf full = 1.0f - across * across;
        vf deep = b->depth * full * lean;
        if (leans) /* the bed shelves, but not under a cut bank */
            deep *= vf_lerp(full, vf_all(1), vf_clamp(2.0f * lean - 2.1f, 0.1f, 1));
        depth = vf_select(wet, vf_max(depth, deep), depth);
        flow = vf_select(wet, vf_max(flow, vf_all(b->area)), flow);
    }
    vf_store(s->surface + at, vf_select(in_row, surface, old));
    if (wets)
        vf_store(s->depth + at, depth);
    if (wets && s->flow)
        vf_store(s->flow + at, flow);
}

/* One vector in each of `rows` rows, which are at most MOST_ROWS. */
FFL_INLINE void cut_column(const ffl_placed_bowl *bowls, int count, const trough *t,
                           const ffl_bowl_site *s, const float *per_bank, int x, int top, int rows,
                           bool leans)
{
    int dry_rows[MOST_ROWS], wet_rows[MOST_ROWS], dry_count = 0, wet_count = 0;
    const vf from_start = vf_from_int(vi_count() + (x - bowls->whole[0])) * s->cell - t->start[0];
    for (int row = top; row < top + rows; row++) {
        vm lowered, wet;
        try_trough(t, s, (ptrdiff_t)row * s->width + x, from_start,
                   (float)(row - bowls->whole[1]) * s->cell - t->start[1], leans, &lowered, &wet);
        const bool wets = vm_any(wet) & (s->depth != NULL);
        dry_rows[dry_count] = wet_rows[wet_count] = row;
        dry_count += vm_any(lowered) & !wets;
        wet_count += wets;
    }
    vf east[FFL_BOWLS_IN_RUN];
    for (int i = 0; i < count; i++)
        east[i] = (vf_from_int(vi_count() + (x - bowls[i].whole[0])) - bowls[i].fraction[0]) * s->cell;
    for (int k = 0; k < dry_count; k++)
        cut_vector(bowls, count, s, east, per_bank, x, dry_rows[k], leans, false);
    for (int k = 0; k < wet_count; k++)
        cut_vector(bowls, count, s, east, per_bank, x, wet_rows[k], leans, true);
}

/* Columns are at multiples of the lanes, so that the next run loads just what this one stored. */
static void cut(const ffl_placed_bowl *bowls, int count, const ffl_bowl_site *site)
{
    const ffl_bowl_site s = *site;
    trough t;
    enclose(bowls, count, s.cell, &t);
    float per_bank[FFL_BOWLS_IN_RUN], least[2], most[2];
    for (int i = 0; i < count; i++)
        per_bank[i] = 1 / bowls[i].bowl.bank;
    for (int axis = 0; axis < 2; axis++) {
        least[axis] = (t.start[axis] + ffl_minf(t.along[axis], 0)) / s.cell;
        most[axis] = (t.start[axis] + ffl_maxf(t.along[axis], 0)) / s.cell;
    }
    const float reach = (ffl_bowl_reach(&t.bowl) + t.stray) / s.cell;
    const int *whole = bowls->whole, end = ffl_mini(whole[0] + (int)(most[0] + reach) + 1, s.width);
    for (int x = ffl_maxi(whole[0] + (int)(least[0] - reach), 0) / FFL_LANES * FFL_LANES; x < end;
         x += FFL_LANES) {
        const float west = (float)(x - whole[0]);
        const float nearest = ffl_maxf(ffl_maxf(west - most[0], least[0] - west - (FFL_LANES - 1)), 0);
        const float half = sqrtf(ffl_maxf(reach * reach - nearest * nearest, 0));
        const int bottom = ffl_mini(whole[1] + (int)(most[1] + half) + 1, s.height);
        for (int top = ffl_maxi(whole[1] + (int)(least[1] - half), 0); top < bottom; top += MOST_ROWS) {
            const int rows = ffl_mini(bottom - top, MOST_ROWS);
            if (t.leans)
                cut_column(bowls, count, &t, &s, per_bank, x, top, rows, true);
            else
                cut_column(bowls, count, &t, &s, per_bank, x, top, rows, false);
        }
    }
}

static void flood(const float *ground, float *surface, float *depth, size_t count)
{
    for (size_t i = 0; i < count; i += FFL_LANES) {
        vf_store(surface + i, vf_max(vf_load(ground + i), vf_load(depth + i)));
        vf_store(depth + i, vf_all(0));
    }
}

static void dig(const float *ground, float *surface, float *depth, float low, float high, size_t count)
{
    for (size_t i = 0; i < count; i += FFL_LANES) {
        const vf level = vf_load(surface + i), top = vf_clamp(level, low, high);
        const vf deep = vf_max(vf_load(depth + i), level - vf_load(ground + i));
        if (!vm_any(vf_less(vf_all(0), deep))) {
            vf_store(surface + i, top);
            vf_store(depth + i, vf_all(0));
            continue;
        }
        vf water = vf_floor(vf_min(deep, top - low) * (1 / FFL_WATER_STEP)) * FFL_WATER_STEP;
        /* Water that lies on sloping ground is off the steps, and may not add back up. */
        vf bed = top - water, again = bed + water;
        water = vf_select(vf_less(again, top) | vf_less(top, again), top - bed, water);
        again = bed + water;
        vm exact = vm_not(vf_less(again, top) | vf_less(top, again));
        vf_store(surface + i, vf_select(exact, bed, top));
        vf_store(depth + i, vf_select(exact, water, vf_all(0)));
    }
}

const ffl_channel_kernels FFL_KERNELS(ffl_channel) = {cut, flood, dig};
