#include "base/wide.h"
#include "world/nodes/kernels.h"

#define EACH_VECTOR(i, count) for (size_t i = 0; (i) < (count); (i) += FFL_LANES)

static void fill(float value, size_t count, float *out)
{
    EACH_VECTOR (i, count)
        vf_store(out + i, vf_all(value));
}

static void add(const float *a, const float *b, size_t count, float *out)
{
    EACH_VECTOR (i, count)
        vf_store(out + i, vf_load(a + i) + vf_load(b + i));
}

static void multiply(const float *a, const float *b, size_t count, float *out)
{
    EACH_VECTOR (i, count)
        vf_store(out + i, vf_load(a + i) * vf_load(b + i));
}

/* Where the two are within `smooth` of each other, a parabola rounds the crease off. */
static void extreme(const float *a, const float *b, float sign, float smooth, size_t count, float *out)
{
    float rate = smooth > 0 ? 1 / smooth : 0;
    EACH_VECTOR (i, count) {
        vf p = vf_load(a + i) * sign, q = vf_load(b + i) * sign;
        vf closeness = vf_max(1.0f - vf_abs(p - q) * rate, vf_all(0));
        vf_store(out + i, (vf_min(p, q) - closeness * closeness * (0.25f * smooth)) * sign);
    }
}

static void clamp(const float *in, float low, float high, size_t count, float *out)
{
    EACH_VECTOR (i, count)
        vf_store(out + i, vf_clamp(vf_load(in + i), low, high));
}

static void blend(const float *a, const float *b, const float *selector, float from, float rate,
                  bool smooth, size_t count, float *out)
{
    EACH_VECTOR (i, count) {
        vf p = vf_load(a + i), q = vf_load(b + i);
        vf t = vf_clamp((vf_load(selector + i) - from) * rate, 0, 1);
        t = smooth ? t * t * (3.0f - 2.0f * t) : t;
        vf mixed = p * (1.0f - t) + q * t;
        vf_store(out + i, vf_min(vf_max(mixed, vf_min(p, q)), vf_max(p, q)));
    }
}

static void terrace(const float *in, float step, float riser, size_t count, float *out)
{
    EACH_VECTOR (i, count) {
        vf steps = vf_clamp(vf_load(in + i) / step, -0x1p30f, 0x1p30f), whole = vf_floor(steps);
        vf rise = riser > 0 ? vf_ramp(1 - riser, 1, steps - whole) : vf_all(0);
        vf_store(out + i, (whole + rise) * step);
    }
}

static void curve(const float *in, const float *rows, int row_count, size_t count, float *out)
{
    EACH_VECTOR (i, count) {
        vf x = vf_load(in + i), terms[FFL_CURVE_COLUMNS];
        FFL_UNROLL
        for (int c = 0; c < FFL_CURVE_COLUMNS; c++)
            terms[c] = vf_all(rows[c]);
        for (int r = 1; r < row_count; r++) {
            const float *row = rows + r * FFL_CURVE_COLUMNS;
            vm before = vf_less(x, vf_all(row[0]));
            FFL_UNROLL
            for (int c = 0; c < FFL_CURVE_COLUMNS; c++)
                terms[c] = vf_select(before, terms[c], vf_all(row[c]));
        }
        vf t = vf_clamp((x - terms[0]) * terms[1], 0, 1);
        vf_store(out + i, terms[2] + t * (terms[3] + t * (terms[4] + t * terms[5])));
    }
}

/* Plain loops: compilers widen these well, and wide.h has no doubles. */
static void displace(const double *from, bool same_for_all, const float *offset, const float *extra,
                     size_t count, double *to)
{
    const double first = *from;
    for (size_t i = 0; same_for_all && i < count; i++)
        to[i] = first + offset[i];
    for (size_t i = 0; !same_for_all && i < count; i++)
        to[i] = from[i] + offset[i];
    for (size_t i = 0; extra && i < count; i++)
        to[i] += extra[i];
}

const ffl_node_kernels FFL_KERNELS(ffl_node) = {fill,  add,     multiply, extreme, clamp,
                                                blend, terrace, curve,    displace};
