#include "erosion/drainage.h"
#include "erosion/stream_power.h"

FFL_INLINE void store_some_bytes(uint8_t *to, vu v, int count)
{
    uint8_t last[FFL_LANES];
    vu_store_bytes(count >= FFL_LANES ? to : last, v);
    if (count > 0 && count < FFL_LANES)
        memcpy(to, last, (size_t)count);
}

/* The steepest way down, with each handicapped by four bits of dice so that rivers do not follow the
 * lattice. Any lower neighbour can win; a higher one never does. */
static void choose_ways(const float *height, int width, uint32_t x, uint32_t z, uint32_t salt,
                        float wander, int count, uint8_t *way)
{
    for (int i = 0; i < count; i += FFL_LANES) {
        if (count >= FFL_LANES) /* the last vector overlaps the one before */
            i = ffl_mini(i, count - FFL_LANES);
        uint8_t last[FFL_LANES] = {0};
        if (count - i < FFL_LANES)
            memcpy(last, way + i, (size_t)(count - i));
        vi old = (vi)vu_load_bytes(count - i < FFL_LANES ? last : way + i), best = old;
        vm open = vi_less(old, vi_all(WAYS));
        if (!vm_any(open))
            continue;
        vu dice = dice_at((vu)vi_count() + (x + (uint32_t)i), vu_all(z), salt);
        vf h = vf_load(height + i), best_drop = vf_all(0);
        FFL_UNROLL
        for (int k = 0; k < WAYS; k++) {
            float rate = 1 / way_length(k);
            vf drop = (h - vf_load(height + i + way_offset(k, width))) *
                      (rate - rate * wander / 16 * vf_from_int((vi)(dice >> 4 * k & 15u)));
            best = vi_select(vf_less(best_drop, drop), vi_all(k), best);
            best_drop = vf_max(drop, best_drop);
        }
        store_some_bytes(way + i, (vu)vi_select(open, best, old), count - i);
    }
}

/* Plain bytes, which compilers widen further than wide.h could. */
FFL_INLINE void donors_of_run(const uint8_t *restrict way, int width, int count,
                              uint8_t *restrict donors)
{
    for (int i = 0; i < count; i++) {
        uint8_t bits = 0;
        FFL_UNROLL
        for (int k = 0; k < WAYS; k++)
            bits |= (way[i + way_offset(k, width)] & WAY_MASK) == (k ^ 1) ? 1 << k : 0;
        donors[i] = bits;
    }
}

/* The last run overlaps the one before, since a remainder would be done a byte at a time. */
static void find_donors(const uint8_t *restrict way, int width, int count, uint8_t *restrict donors)
{
    enum { RUN = FFL_LANES > 4 ? 32 : 16 };
    if (count < RUN)
        donors_of_run(way, width, count, donors);
    for (int i = 0; count >= RUN && i < count; i += RUN) {
        int start = ffl_mini(i, count - RUN);
        donors_of_run(way + start, width, RUN, donors + start);
    }
}

static int find_flats(const float *height, const uint8_t *way, int width, int count, float run,
                      int *flats)
{
    int found = 0;
    for (int i = 0; i < count; i += FFL_LANES) {
        if (count - i < FFL_LANES) { /* a vector would read rows that another thread may be filling */
            for (; i < count; i++) {
                flats[found] = i;
                found += way[i] != OUTLET;
            }
            break;
        }
        const vm is_land = vm_not(vi_equal((vi)vu_load_bytes(way + i), vi_all(OUTLET)));
        if (!vm_any(is_land))
            continue;
        vf low = vf_load(height + i + way_offset(0, width));
        FFL_UNROLL
        for (int k = 1; k < WAYS; k++)
            low = vf_min(low, vf_load(height + i + way_offset(k, width)));
        const vf most = low + run * (FFL_LEAST_SLOPE + vf_abs(low) * FFL_LEAST_SLOPE_GAIN);
        const uint32_t lanes = vm_bits(is_land) & ~vm_bits(vf_less(most, vf_load(height + i)));
        for (int lane = 0; lanes && lane < FFL_LANES; lane++) {
            flats[found] = i + lane;
            found += (int)(lanes >> lane & 1);
        }
    }
    return found;
}

/* Several vectors at once, since each sum waits for its last term. */
static void weigh_rows(const float *const *rows, const float *weights, int taps, int count, float *out)
{
    enum { VECTORS = 4, RUN = VECTORS * FFL_LANES };
    for (int i = 0; count >= RUN && i < count; i += RUN) {
        const int start = ffl_mini(i, count - RUN);
        vf sums[VECTORS];
        FFL_UNROLL
        for (int v = 0; v < VECTORS; v++)
            sums[v] = vf_all(0);
        for (int k = 0; k < taps; k++) {
            FFL_UNROLL
            for (int v = 0; v < VECTORS; v++)
                sums[v] += weights[k] * vf_load(rows[k] + start + v * FFL_LANES);
        }
        FFL_UNROLL
        for (int v = 0; v < VECTORS; v++)
            vf_store(out + start + v * FFL_LANES, sums[v]);
    }
    for (int i = 0; count < RUN && i < count; i++) {
        out[i] = 0;
        for (int k = 0; k < taps; k++)
            out[i] += weights[k] * rows[k][i];
    }
}

static void stable_slopes(const float *steepness, const float *area, float talus, int count, float *out)
{
    for (int i = 0; i < count; i += FFL_LANES)
        vf_store(out + i, stable_slope(vf_load(steepness + i), vf_load(area + i), talus));
}

/* x / (1 + x^8)^(1/8): unchanged up to about 0.7 of the relief, and never above it. */
static void cap_heights(const float *height, float base, float relief, int count, float *out)
{
    for (int i = 0; i < count; i += FFL_LANES) {
        vf above = vf_load(height + i) - base, x = vf_clamp(above * (1 / relief), 1e-3f, 1e3f);
        x *= x;
        x *= x;
        vf_store(out + i, base + above / vf_sqrt(vf_sqrt(vf_sqrt(1.0f + x * x))));
    }
}

const ffl_solve_kernels FFL_KERNELS(ffl_solve) = {choose_ways, find_donors,   find_flats,
                                                  weigh_rows,  stable_slopes, cap_heights};
