#include "base/wide.h"
#include "erosion/channels.h"

/* `east` and `south` are metres from the centre, and `at` the vector's first sample. */
FFL_INLINE void cut_vector(const ffl_bowl *b, const ffl_bowl_site *s, ptrdiff_t at, vf east,
                           float south, vm in_row)
{
    vf out = vf_sqrt(east * east + south * south);
    vf noise = vf_clamp(0.45f + 1.3f * vf_load(s->noise + at), 0, 1), ragged = out - b->ragged * noise;
    vf up = vf_max(out - b->bays * noise - b->plain, vf_all(0)) * (1 / b->bank);
    vm inside = in_row & vf_less(up, vf_all(0.97f));
    vf rise = b->bank * up * (b->toe + 0.35f * up) / vf_max(1.0f - up, vf_all(0.01f));
    rise += b->apron * vf_max(ragged - b->flat, vf_all(0));
    vf lean = vf_all(1);
    if (b->lean_east != 0 || b->lean_south != 0) {
        lean += (east * b->lean_east + south * b->lean_south) / vf_max(out, vf_all(b->flat));
        rise *= lean;
    }
    vf old = vf_load(s->surface + at);
    vf_store(s->surface + at, vf_select(inside, vf_min(old, b->level + rise), old));
    vm wet = inside & vf_less(ragged, vf_all(b->wet));
    if (!s->depth || !vm_any(wet))
        return;
    vf across = vf_max(ragged, vf_all(0)) * (1 / b->wet), depth = vf_load(s->depth + at);
    vf flow = vf_load(s->flow + at);
    vf_store(s->depth + at,
             vf_select(wet, vf_max(depth, b->depth * (1.0f - across * across) * lean), depth));
    vf_store(s->flow + at, vf_select(wet, vf_max(flow, vf_all(b->area)), flow));
}

/* A column of vectors at a time, each from the first row that the bowl reaches in it to the last.
 * Columns are at multiples of the lanes, so that the next bowl loads just what this one stored. */
static void cut(const ffl_bowl *bowl, const ffl_bowl_site *site)
{
    const ffl_bowl b = *bowl;
    const ffl_bowl_site s = *site;
    const float reach = ffl_bowl_reach(&b) / s.cell;
    const int most = (int)reach + 1, end = ffl_mini(s.whole[0] + most + 1, s.width);
    for (int x = ffl_maxi(s.whole[0] - most, 0) / FFL_LANES * FFL_LANES; x < end; x += FFL_LANES) {
        const float west = (float)(x - s.whole[0]) - s.fraction[0];
        const float nearest = ffl_maxf(ffl_maxf(west, -west - (FFL_LANES - 1)), 0);
        const float half = sqrtf(ffl_maxf(reach * reach - nearest * nearest, 0));
        const int top = ffl_maxi(-(int)half, -s.whole[1]);
        const int bottom = ffl_mini((int)(half + s.fraction[1]), s.height - 1 - s.whole[1]);
        const vf east = (vf_from_int(vi_count() + (x - s.whole[0])) - s.fraction[0]) * s.cell;
        const vm in_row = vi_less(vi_count(), vi_all(s.width - x));
        for (int j = top; j <= bottom; j++) {
            const float south = ((float)j - s.fraction[1]) * s.cell;
            cut_vector(&b, &s, (ptrdiff_t)(s.whole[1] + j) * s.width + x, east, south, in_row);
        }
    }
}

static void dig(float *surface, float *depth, float low, float high, size_t count)
{
    for (size_t i = 0; i < count; i += FFL_LANES) {
        vf top = vf_clamp(vf_load(surface + i), low, high);
        vf water =
            vf_floor(vf_min(vf_load(depth + i), top - low) * (1 / FFL_WATER_STEP)) * FFL_WATER_STEP;
        /* Water that lies on sloping ground is off the steps, and may not add back up. */
        vf bed = top - water, again = bed + water;
        water = vf_select(vf_less(again, top) | vf_less(top, again), top - bed, water);
        again = bed + water;
        vm exact = vm_not(vf_less(again, top) | vf_less(top, again));
        vf_store(surface + i, vf_select(exact, bed, top));
        vf_store(depth + i, vf_select(exact, water, vf_all(0)));
    }
}

const ffl_channel_kernels FFL_KERNELS(ffl_channel) = {cut, dig};
