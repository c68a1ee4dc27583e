#include "base/wide.h"
#include "world/surface/kernels.h"

/* The weights of the first, third and fourth samples. The second has the rest, so that a constant field
 * comes back to the bit. */
typedef struct spline {
    vf before, after, beyond;
} spline;

FFL_INLINE spline spline_at(vf t)
{
    vf s = 1.0f - t;
    return FFL_LITERAL(spline){s * s * s * (1 / 6.0f), 2 / 3.0f - s * s * (1.0f - 0.5f * s),
                               t * t * t * (1 / 6.0f)};
}

FFL_INLINE vf weigh(spline w, vf a, vf b, vf c, vf d)
{
    return b + ((a - b) * w.before + (c - b) * w.after + (d - b) * w.beyond);
}

static void spread(const ffl_tile *tile, const ffl_window *coarse, const float *values,
                   const ffl_spline_axis *across, const ffl_spline_axis *down, float *rows, float *out)
{
    const int width = tile->window.width, step = FFL_TILE_MOST;
    for (int i = 0; i < width; i += FFL_LANES) {
        spline w = spline_at(vf_load(across->t + i));
        vi first = vi_load(across->first + i);
        for (int j = 0; j < coarse->height; j++) {
            const float *row = values + j * coarse->width;
            vf_store(rows + j * step + i, weigh(w, vf_gather(row, first), vf_gather(row + 1, first),
                                                vf_gather(row + 2, first), vf_gather(row + 3, first)));
        }
    }
    for (int j = 0; j < tile->window.height; j++) {
        spline w = spline_at(vf_all(down->t[j]));
        const float *row = rows + down->first[j] * step;
        float *to = out + j * tile->stride;
        for (int i = 0; i < width; i += FFL_LANES)
            vf_store(to + i, weigh(w, vf_load(row + i), vf_load(row + step + i),
                                   vf_load(row + 2 * step + i), vf_load(row + 3 * step + i)));
    }
}

static void ledges(const float *height, const float *shift, const float *amount, const float *lifts,
                   float period, size_t count, float *out)
{
    for (size_t i = 0; i < count; i += FFL_LANES) {
        vf h = vf_load(height + i);
        vf rows = vf_clamp((h + vf_load(shift + i)) * (FFL_STRATA_ROWS / period), -0x1p30f, 0x1p30f);
        vf whole = vf_floor(rows);
        vi row = vi_truncate(whole) & (FFL_STRATA_ROWS - 1);
        vf lift = vf_lerp(vf_gather(lifts, row), vf_gather(lifts + 1, row), rows - whole);
        vf_store(out + i, h + lift * vf_clamp(vf_load(amount + i), 0, 1));
    }
}

const ffl_field_kernels FFL_KERNELS(ffl_field) = {spread, ledges};
