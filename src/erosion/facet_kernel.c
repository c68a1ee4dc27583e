#include "base/wide.h"
#include "erosion/facets.h"

static const float EVEN = 1.15f; /* cells from the stream, up to which a side is a plane */

/* The valley is the lowest of the cones that stand on its stream. For any sample, that one stands
 * downstream of it, by more the nearer the stream is to being as steep as the sides. */
static void cut(const ffl_vale *vale, const ffl_vale_site *site)
{
    const ffl_vale v = *vale;
    const ffl_vale_site s = *site;
    const float slant = v.fall / sqrtf(v.side * v.side - v.fall * v.fall);
    const float reach = FFL_VALE_REACH + FFL_VALE_SWAY, per_cell = 1 / s.step;
    int low[2], high[2];
    for (int axis = 0; axis < 2; axis++) {
        const float end = v.start[axis] + v.length * v.along[axis];
        low[axis] = (int)((ffl_minf(v.start[axis], end) - reach) * per_cell);
        high[axis] = (int)((ffl_maxf(v.start[axis], end) + reach) * per_cell) + 1;
    }
    const int first = ffl_maxi(v.column + low[0], 0), end = ffl_mini(v.column + high[0], s.width);
    for (int row = ffl_maxi(v.row + low[1], 0); row < ffl_mini(v.row + high[1], s.height); row++)
        for (int column = first; column < end; column += FFL_LANES) {
            const int i = row * s.width + column;
            const vf x = vf_from_int(vi_count() + (column - v.column)) * s.step - v.start[0] +
                         vf_load(s.east + i);
            const vf z = ((float)(row - v.row) * s.step - v.start[1]) + vf_load(s.south + i);
            const vf ahead = x * v.along[0] + z * v.along[1], aside = z * v.along[0] - x * v.along[1];
            const vf across = vf_abs(aside) + v.lean * aside;
            const vf foot = vf_clamp(ahead + slant * across, 0, v.length), past = ahead - foot;
            const vf out = vf_sqrt(past * past + across * across);
            const vf far =
                vf_max(out + vf_abs(aside) - vf_min(across, vf_abs(aside)) - EVEN, vf_all(0));
            const vf left = (FFL_VALE_REACH - EVEN) - far;
            const vf rise =
                vf_max(out - v.floor, vf_all(0)) + 0.2f * far * far / vf_max(left, vf_all(1e-3f));
            const vf old = vf_load(s.ground + i);
            const vm inside = vf_less(vf_all(0), left) & vi_less(vi_count(), vi_all(end - column));
            vf_store(s.ground + i,
                     vf_select(inside, vf_min(old, v.level - v.fall * foot + v.side * rise), old));
        }
}

const ffl_facet_kernels FFL_KERNELS(ffl_facet) = {cut};
