/* Perlin and simplex noise in 3D (Perlin 2001 and 2002), at scattered positions.
 *
 * An octave of one vector is about 200 operations in long chains, which neither the registers nor the
 * processor's window can hold. So a block of vectors takes each short step before any takes the next.
 */
#include "noise/kernels.h"
#include "noise/lattice.h"

enum { BLOCK = FFL_LANES == 16 ? 12 : 24 }; /* its steps stay in the first-level cache */

#define EACH_VECTOR(b) for (int i = 0, end = (b)->count; i < end; i++)
#define EACH_OF(name, count)                                                                           \
    FFL_UNROLL                                                                                         \
    for (int name = 0; (name) < (count); (name)++) /* NOLINT(bugprone-macro-parentheses) */

typedef struct block {
    split from[FFL_AXES][BLOCK];
    vf sum[BLOCK];
    int count;
} block;

FFL_INLINE place place_in(const block *b, int i, const ffl_octave *octave, int axis)
{
    const split *from = &b->from[axis][i];
    const split doubled = {vu_shift_left(from->whole, &octave->doublings), from->fraction};
    return place_of(&doubled, octave, axis);
}

/* An offset times one of the twelve gradients that point to the edges of a cube. Which third of its
 * range the low half of the full hash lies in picks the axis that is left out, and the top two bits are
 * the signs. */
FFL_INLINE vf edge_gradient(vu stirred, vf a, vf b, vf c)
{
    const vu doubled = stirred + stirred, low_half = stirred << 16 ^ doubled;
    const vu first = vu_select_above(low_half, 0xFFFF / 3, vf_bits(a), vf_bits(b));
    const vu second = vu_select_above(low_half, 0xFFFF / 3 * 2, vf_bits(b), vf_bits(c));
    return vf_from_bits(first ^ (stirred & 0x80000000u)) +
           vf_from_bits(second ^ (doubled & 0x80000000u));
}

FFL_INLINE void add_to_sum(block *b, int i, const ffl_octave *octave, vf value, vu fold)
{
    b->sum[i] += vf_from_bits(vf_bits(value * octave->amplitude) & fold);
}

FFL_INLINE void add_perlin(block *b, const ffl_octave *octave, bool periodic, vu fold)
{
    struct {
        vu keys[FFL_AXES][2], stirred[8];
        vf t[FFL_AXES], weights[FFL_AXES], edges[4];
    } v[BLOCK];
    EACH_OF (axis, FFL_AXES)
        EACH_VECTOR (b) {
            const place at = place_in(b, i, octave, axis);
            v[i].keys[axis][0] = line_key(octave, axis, at.cell, 0, periodic);
            if (periodic)
                v[i].keys[axis][1] = line_key(octave, axis, at.cell, 1, periodic);
            v[i].t[axis] = at.t;
        }
    EACH_VECTOR (b) {
        vu keys[FFL_AXES][2];
        EACH_OF (axis, FFL_AXES) {
            keys[axis][0] = v[i].keys[axis][0];
            keys[axis][1] = periodic ? v[i].keys[axis][1] : keys[axis][0] + ffl_key_stride(axis);
            v[i].weights[axis] = fade(v[i].t[axis]);
        }
        EACH_OF (corner, 8)
            v[i].stirred[corner] =
                stir(keys[0][corner & 1] ^ (keys[1][corner >> 1 & 1] ^ keys[2][corner >> 2]));
    }
    EACH_VECTOR (b) {
        const vf *t = v[i].t;
        EACH_OF (edge, 4) {
            vf ends[2];
            EACH_OF (side, 2)
                ends[side] = edge_gradient(v[i].stirred[2 * edge + side], t[0] - (float)side,
                                           t[1] - (float)(edge & 1), t[2] - (float)(edge >> 1));
            v[i].edges[edge] = vf_lerp(ends[0], ends[1], v[i].weights[0]);
        }
    }
    EACH_VECTOR (b) {
        const vf *edges = v[i].edges, *weights = v[i].weights;
        const vf near_face = vf_lerp(edges[0], edges[1], weights[1]);
        add_to_sum(b, i, octave,
                   vf_lerp(near_face, vf_lerp(edges[2], edges[3], weights[1]), weights[2]), fold);
    }
}

/* A simplex's corners step along the axes in order of their fractions, largest first. */
typedef struct fraction_order {
    vm ab, ac, bc; /* whether the first axis's fraction is less than the second's */
} fraction_order;

FFL_INLINE fraction_order order_of(const place at[FFL_AXES])
{
    return FFL_LITERAL(fraction_order){vf_less(at[0].t, at[1].t), vf_less(at[0].t, at[2].t),
                                       vf_less(at[1].t, at[2].t)};
}

/* `yes` where a corner has stepped along an axis. The first has taken no step, and the last all. */
FFL_INLINE vu if_stepped(fraction_order o, int corner, int axis, vu yes, vu no)
{
    if (corner == 0 || corner == 3)
        return corner ? yes : no;
    if (axis == 0)
        return vu_select(corner == 1 ? o.ab | o.ac : o.ab & o.ac, no, yes);
    if (axis == 1)
        return corner == 1 ? vu_select(o.ab & vm_not(o.bc), yes, no)
                           : vu_select(o.bc & vm_not(o.ab), no, yes);
    return vu_select(corner == 1 ? o.ac & o.bc : o.ac | o.bc, yes, no);
}

/* A corner is hashed by its unskewed position, in sixths of a cell, because that is where a period
 * applies. `cells` is the sum of the three axes' cells. */
FFL_INLINE vu corner_key(const ffl_octave *octave, fraction_order o, int corner, int axis, vu cell,
                         vu cells, bool periodic)
{
    const uint32_t unit = periodic ? 1 : ffl_key_stride(axis), back = 0u - (uint32_t)corner * unit;
    const vu step = if_stepped(o, corner, axis, vu_all(back + 6 * unit), vu_all(back));
    return periodic ? line_key(octave, axis, cell * 6u - cells + step, 0, true)
                    : cell * (6 * unit) - cells * unit + octave->key[axis][-FFL_FIRST_KEY_STEP] + step;
}

/* The positions are in the skewed lattice. */
FFL_INLINE void add_simplex(block *b, const ffl_octave *octave, bool periodic, vu fold)
{
    struct {
        place at[FFL_AXES];
        vu stirred[4];
        vf offsets[4][FFL_AXES], falloff[4];
    } v[BLOCK];
    EACH_OF (axis, FFL_AXES)
        EACH_VECTOR (b)
            v[i].at[axis] = place_in(b, i, octave, axis);
    EACH_VECTOR (b) {
        const place at[FFL_AXES] = {v[i].at[0], v[i].at[1], v[i].at[2]};
        const fraction_order order = order_of(at);
        const vu cells = at[0].cell + at[1].cell + at[2].cell;
        const vf fractions = at[0].t + at[1].t + at[2].t;
        vu keys[4] = {0};
        EACH_OF (axis, FFL_AXES)
            EACH_OF (corner, 4) {
                const vf t = at[axis].t, unskew = (fractions - (float)corner) * (1.0f / 6);
                v[i].offsets[corner][axis] =
                    vf_from_bits(if_stepped(order, corner, axis, vf_bits(t - 1.0f), vf_bits(t))) -
                    unskew;
                keys[corner] ^= corner_key(octave, order, corner, axis, at[axis].cell, cells, periodic);
            }
        EACH_OF (corner, 4)
            v[i].stirred[corner] = keys[corner];
    }
    EACH_VECTOR (b)
        EACH_OF (corner, 4) {
            const vf *o = v[i].offsets[corner];
            v[i].stirred[corner] = stir(v[i].stirred[corner]);
            v[i].falloff[corner] = vf_not_negative(0.5f - o[0] * o[0] - o[1] * o[1] - o[2] * o[2]);
        }
    EACH_VECTOR (b) {
        vf sum = vf_all(0);
        EACH_OF (corner, 4) {
            const vf *o = v[i].offsets[corner], falloff = v[i].falloff[corner] * v[i].falloff[corner];
            const vf part = falloff * falloff * edge_gradient(v[i].stirred[corner], o[0], o[1], o[2]);
            sum = corner ? sum + part : part;
        }
        add_to_sum(b, i, octave, sum, fold);
    }
}

/* From plain space to the lattice of simplex noise. Compilers widen this loop by themselves. */
FFL_INLINE void skew(const double *at[FFL_AXES], int count, double to[FFL_AXES][BLOCK * FFL_LANES])
{
    const double *restrict x = at[0], *restrict z = at[1], *restrict y = at[2];
    for (int i = 0; i < count; i++) {
        const double shift = (x[i] + z[i] + y[i]) / 3;
        to[0][i] = x[i] + shift;
        to[1][i] = z[i] + shift;
        to[2][i] = y[i] + shift;
    }
    EACH_OF (axis, FFL_AXES)
        at[axis] = to[axis];
}

FFL_INLINE void sum_blocks(const ffl_noise *noise, ffl_basis basis, bool periodic,
                           const double *const positions[FFL_AXES], size_t count, float *out)
{
    block b;
    double skewed[FFL_AXES][BLOCK * FFL_LANES];
    const vu fold = fold_mask(noise);
    for (size_t first = 0; first < count; first += (size_t)BLOCK * FFL_LANES) {
        const size_t left = (count - first - 1) / FFL_LANES + 1;
        const double *at[FFL_AXES] = {positions[0] + first, positions[1] + first, positions[2] + first};
        b.count = left < BLOCK ? (int)left : BLOCK;
        if (basis == FFL_BASIS_SIMPLEX_3D)
            skew(at, b.count * FFL_LANES, skewed);
        EACH_VECTOR (&b)
            b.sum[i] = vf_all(0);
        for (int o = 0; o < noise->octave_count; o++) {
            const ffl_octave *octave = &noise->octaves[o];
            for (int axis = 0; axis < FFL_AXES && !octave->doublings; axis++)
                EACH_VECTOR (&b)
                    advance(&b.from[axis][i], octave, axis, at[axis] + i * FFL_LANES);
            if (basis == FFL_BASIS_PERLIN_3D)
                add_perlin(&b, octave, periodic, fold);
            else
                add_simplex(&b, octave, periodic, fold);
        }
        EACH_VECTOR (&b)
            vf_store(out + first + i * FFL_LANES, b.sum[i] * noise->gain + noise->bias);
    }
}

static void fill_solid(const ffl_noise *noise, const double *const at[FFL_AXES], size_t count,
                       float *out)
{
    if (noise->period > 0)
        sum_blocks(noise, noise->basis, true, at, count, out);
    else if (noise->basis == FFL_BASIS_PERLIN_3D)
        sum_blocks(noise, FFL_BASIS_PERLIN_3D, false, at, count, out);
    else
        sum_blocks(noise, FFL_BASIS_SIMPLEX_3D, false, at, count, out);
}

const ffl_noise_point_kernels FFL_KERNELS(ffl_noise_solid) = {fill_solid};
