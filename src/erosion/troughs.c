/* The shape of a trough. Gravel has filled it to a flat floor, in which its river has left a terrace.
 */
#include "erosion/ice.h"

static const float FOOT_SLOPE = 0.75f; /* of its walls */
static const float BURIED = 0.14f;     /* the depth of its gravel, against its half width */
static const float DISH = 0.022f;      /* and the rise of its floor to the edge */
static const float APRON = 0.35f; /* the width of the curved foot of a wall, against that half width */
static const float TERRACE_M = 32;
static const float SWING = 1.8f; /* of each wall, in and out, for a unit of noise */

typedef struct trough {
    const ffl_terrain *t;
    const float *uneven;
    float *bed, *floor, *fill, *axis;
} trough;

/* Compilers widen this loop only if what it writes are parameters. */
static void grind_run(const ffl_sweep_row *row, const trough *to, float *restrict bed,
                      float *restrict floor, float *restrict fill, float *restrict axis)
{
    const float size = row->station.size, level = row->station.level, reach = row->reach;
    const float cell = cell_size(to->t->level),
                rate = 1 / cell, *restrict uneven = to->uneven + row->first;
    const float deep = BURIED * size * size / (size + 0.15f * reach), thinning = deep / (reach - size);
    const float terrace =
        TERRACE_M * ffl_ice_scale(to->t->land) * ffl_ramp(1.5f * cell, 3.5f * cell, size);
    const float dish = DISH / (size + 0.05f * reach);
    const float swing = ffl_maxf(size - 0.7f * cell, 0);
    const float apron = APRON * size, curve = 0.5f / apron;
    const float unbounded = size > 0.7f * cell ? 0 : INFINITY;
    for (int i = 0; i < row->count; i++) {
        const float out = row->out[i], far = out < reach ? 0 : INFINITY;
        const float inland =
            ffl_maxf(out - size * ffl_maxf(0.35f - 0.9f * uneven[i], 0.1f) - 0.5f * cell, 0);
        const float left =
            terrace * ffl_clampf(0.8f + 2 * uneven[i], 0, 1.8f) * ffl_minf(rate * inland, 1);
        const float gravel = level + dish * out * out + left + far;
        const float foot = size - 0.5f * apron + swing * ffl_clampf(SWING * uneven[i], -0.65f, 0.35f);
        const float up = ffl_maxf(out - foot, 0), toe = ffl_minf(up, apron);
        bed[i] = ffl_minf(bed[i], gravel + FOOT_SLOPE * (up - toe + curve * toe * toe));
        floor[i] = ffl_minf(floor[i], gravel);
        fill[i] = ffl_maxf(fill[i], ffl_minf(thinning * (reach - out), deep));
        axis[i] = ffl_minf(axis[i], out + unbounded + far);
    }
}

static void grind_row(const ffl_sweep_row *row, void *user)
{
    const trough *to = user;
    const int first = row->first;
    grind_run(row, to, to->bed + first, to->floor + first, to->fill + first, to->axis + first);
}

static ffl_section section_of(const ffl_terrain *t)
{
    return (ffl_section){1.4f, 1.6f * cell_size(t->level), grind_row};
}

float ffl_widest_trough(const ffl_terrain *t)
{
    const ffl_section section = section_of(t);
    return ffl_largest_station(t, &section);
}

void ffl_sweep_troughs(const ffl_terrain *t, ffl_box band, const float *uneven, float *heights,
                       const ffl_mountains *m)
{
    const ffl_section section = section_of(t);
    const int64_t first = (band.z - t->box.z) * band.w;
    trough to = {t, uneven, heights, m->floor + first, m->fill + first, m->axis + first};
    for (size_t i = 0; i < box_count(band); i++) {
        to.floor[i] = t->land->high;
        to.axis[i] = INFINITY;
        to.fill[i] = 0;
    }
    ffl_sweep(t, band, &section, &to);
}
