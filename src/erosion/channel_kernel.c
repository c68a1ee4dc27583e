#include "base/wide.h"
#include "erosion/channels.h"

static void cut(const ffl_bowl *caller_bowl, const ffl_bowl_row *caller_row)
{
    const ffl_bowl b = *caller_bowl;
    const ffl_bowl_row row = *caller_row;
    const bool leans = b.lean_east != 0 || b.lean_south != 0;
    for (int i = 0; i < row.count; i += FFL_LANES) {
        vi lane = vi_count() + i;
        vf east = (vf_from_int(lane + row.first) - row.fraction) * row.cell;
        vf out = vf_sqrt(east * east + row.south * row.south);
        vf noise = vf_clamp(0.45f + 1.3f * vf_load(row.noise + i), 0, 1),
           ragged = out - b.ragged * noise;
        vf up = vf_max(out - b.bays * noise - b.plain, vf_all(0)) * (1 / b.bank);
        vm inside = vi_less(lane, vi_all(row.count)) & vf_less(up, vf_all(0.97f));
        vf rise = b.bank * up * (b.toe + 0.35f * up) / vf_max(1.0f - up, vf_all(0.01f));
        rise += b.apron * vf_max(ragged - b.flat, vf_all(0));
        vf lean = vf_all(1);
        if (leans) {
            lean += (east * b.lean_east + row.south * b.lean_south) / vf_max(out, vf_all(b.flat));
            rise *= lean;
        }
        vf old = vf_load(row.surface + i);
        vf_store(row.surface + i, vf_select(inside, vf_min(old, b.level + rise), old));
        if (!row.depth)
            continue;
        vm wet = inside & vf_less(ragged, vf_all(b.wet));
        if (!vm_any(wet))
            continue;
        vf across = vf_max(ragged, vf_all(0)) * (1 / b.wet), depth = vf_load(row.depth + i);
        vf flow = vf_load(row.flow + i);
        vf_store(row.depth + i,
                 vf_select(wet, vf_max(depth, b.depth * (1.0f - across * across) * lean), depth));
        vf_store(row.flow + i, vf_select(wet, vf_max(flow, vf_all(b.area)), flow));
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
