/* From the smooth fields of dunes to the depth of their sand. */
#include "world/dunes/cells.h"
#include "world/dunes/kernels.h"

/* One side of a crest is a slip face, and the other this much gentler. */
static const float LEAN = 0.2f;
static const float DRIFT = 0.05f;

typedef struct spline {
    vf weight[4];
} spline;

/* Catmull-Rom, which passes through its nodes. */
FFL_INLINE spline spline_at(vf t)
{
    const vf rest = 1.0f - t, both = t * rest;
    return FFL_LITERAL(spline){{-0.5f * both * rest, rest + both * (1.0f - 1.5f * t),
                                t + both * (1.0f - 1.5f * rest), -0.5f * both * t}};
}

FFL_INLINE vf weigh(spline s, vf a, vf b, vf c, vf d)
{
    return (s.weight[0] * a + s.weight[1] * b) + (s.weight[2] * c + s.weight[3] * d);
}

FFL_INLINE vf gather(spline s, const float *nodes, vi first)
{
    return weigh(s, vf_gather(nodes, first), vf_gather(nodes + 1, first), vf_gather(nodes + 2, first),
                 vf_gather(nodes + 3, first));
}

static void spread_across(const float *nodes, ffl_dune_axis across, size_t count, float *out)
{
    for (size_t i = 0; i < count; i += FFL_LANES)
        vf_store(out + i, gather(spline_at(vf_load(across.t + i)), nodes, vi_load(across.first + i)));
}

static void spread_down(const float *rows, size_t stride, float t, size_t count, float *out)
{
    const spline s = spline_at(vf_all(t));
    for (size_t i = 0; i < count; i += FFL_LANES)
        vf_store(out + i, weigh(s, vf_load(rows + i), vf_load(rows + stride + i),
                                vf_load(rows + 2 * stride + i), vf_load(rows + 3 * stride + i)));
}

static void spread_to_points(const float *nodes, int width, ffl_dune_axis across, ffl_dune_axis down,
                             size_t count, float *out)
{
    for (size_t i = 0; i < count; i += FFL_LANES) {
        const spline s = spline_at(vf_load(across.t + i));
        const vi first = vi_load(down.first + i) * width + vi_load(across.first + i);
        vf rows[4];
        for (int j = 0; j < 4; j++)
            rows[j] = gather(s, nodes + j * width, first);
        vf_store(out + i, weigh(spline_at(vf_load(down.t + i)), rows[0], rows[1], rows[2], rows[3]));
    }
}

/* A mound, less the cone that its slip face is part of. What is left beside the cone is the horns. Each
 * keeps to its own cell. */
FFL_INLINE vf barchan(spot at, uint32_t salt, float width, vf plenty)
{
    const cell c = cell_at(at, width, width);
    const vu dice = roll(c.column, c.row, at.salt + salt), more = stir(dice);
    const vf size = 0.3f + 0.12f * die(dice, 0), rate = 1.0f / size;
    const vf z = (c.v - 0.5f - (0.5f - size) * die(dice, 1)) * rate;
    const vf x = (c.u - 0.5f - (0.5f - size) * die(dice, 2)) * rate;
    const vf skewed = z - 0.14f * die(more, 0) * x, swept = x + 0.27f - 0.95f * z * z;
    const vf dome = positive(1.0f - 1.9f * swept * swept - 1.25f * skewed * skewed);
    const vf grown = vf_ramp(0, 0.35f, plenty - 0.5f - 0.5f * die(dice, 3));
    const vf mound = 0.14f * (dome * vf_sqrt(dome) - 1.0f + grown);
    const vf slip =
        FFL_REPOSE * (length_of(vf_min(x - 0.74f, vf_all(0)), z - 0.08f * die(more, 1)) - 0.7f);
    return width * size * positive(vf_min(mound, slip));
}

FFL_INLINE bool has(const ffl_dune_fields *f, int field)
{
    return f->present >> field & 1;
}

FFL_INLINE vf field_at(const ffl_dune_fields *f, int field, size_t i)
{
    return has(f, field) ? vf_load(f->values + (size_t)field * f->stride + i) : vf_all(0);
}

/* Its sides fall straight for a third of its height, and then spread into an apron. */
FFL_INLINE vf crest_at(const ffl_dune_fields *f, int field, size_t i)
{
    const vf top = positive(field_at(f, field, i)), aside = field_at(f, field + 1, i);
    const vf t = (vf_abs(aside) + LEAN * aside) / (top * (1 + LEAN) + 1e-9f);
    const vf apron = vf_clamp((2.3f - t) * (1 / 1.95f), 0, 1);
    return top * (positive(0.35f - t) + 0.65f * apron * apron * apron);
}

/* Four to each turn of the phasor, so that they can be finer than its lattice. */
FFL_INLINE vf wavelet_at(const ffl_dune_fields *f, size_t i)
{
    const vf x = field_at(f, FFL_DUNE_WAVELET, i), y = field_at(f, FFL_DUNE_WAVELET + 1, i);
    const vf height = x * x + y * y, sine = 2.0f * x * y;
    return 0.64f * height - vf_abs(sine) - 0.55f * sine * (x * x - y * y) / (height + 1e-12f);
}

FFL_INLINE vf ridge_at(const ffl_dune_fields *f, int field, size_t i, vf wavelet)
{
    const vf back = field_at(f, field, i);
    return positive(
        vf_min(back + wavelet * vf_clamp(back * (1 / 0.012f), 0, 1), field_at(f, field + 1, i)));
}

/* The higher of two, with sand drifted into the angle between them. It is exact if either is 0. */
FFL_INLINE vf drifted(vf a, vf b)
{
    const vf shared = vf_min(positive(DRIFT - vf_abs(a - b)), vf_min(a, b));
    return vf_max(a, b) + (0.25f / DRIFT) * shared * shared;
}

static void heap(const ffl_dune_fields *fields, const double *x, const double *z, uint32_t salt,
                 size_t count, float *depth)
{
    const ffl_dune_fields copy = *fields, *f = &copy;
    for (size_t i = 0; i < count; i += FFL_LANES) {
        vf crest = vf_all(0);
        FFL_UNROLL
        for (int field = FFL_DUNE_SPINE; field < FFL_DUNE_RIDGE; field += 2)
            if (has(f, field) && any_of(field_at(f, field, i)))
                crest = drifted(crest, crest_at(f, field, i));
        const vf wavelet = wavelet_at(f, i);
        vf small =
            vf_max(ridge_at(f, FFL_DUNE_RIDGE, i, wavelet), ridge_at(f, FFL_DUNE_CROSSING, i, wavelet));
        const vf plenty = field_at(f, FFL_DUNE_BARCHANS, i);
        if (any_of(plenty)) {
            const spot at = {x + i, z + i, salt};
            small = vf_max(
                vf_max(small, barchan(at, 10, 1.37f, 0.6f * plenty)),
                vf_max(barchan(at, 11, 0.93f, 0.4f * plenty), barchan(at, 12, 0.61f, 0.2f * plenty)));
        }
        /* Small dunes pour over the slip face of a great wave, and give way to a crest. */
        small +=
            positive(vf_min(field_at(f, FFL_DUNE_WAVE, i), field_at(f, FFL_DUNE_WAVE + 1, i) - small));
        small +=
            positive(vf_min(field_at(f, FFL_DUNE_BANK, i), field_at(f, FFL_DUNE_BANK + 1, i) - small));
        const vf sum =
            positive(field_at(f, FFL_DUNE_PLINTH, i)) +
            vf_max(crest + wavelet * vf_min(3.0f * crest, vf_all(0.16f)), small + 0.55f * crest);
        vf_store(depth + i, vf_min(sum, vf_all(FFL_DEEPEST_SAND)));
    }
}

static void lay(const float *ground, const float *depth, float width, float sea, float shore,
                size_t count, float *out)
{
    for (size_t i = 0; i < count; i += FFL_LANES) {
        const vf h = vf_load(ground + i);
        vf_store(out + i, h + vf_load(depth + i) * width * vf_ramp(0, shore, h - sea));
    }
}

const ffl_dune_heap_kernels FFL_KERNELS(ffl_dune_heap) = {spread_across, spread_down, spread_to_points,
                                                          heap, lay};
