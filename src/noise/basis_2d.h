/* Every 2D basis, written as three steps:
 *
 *   column   what depends only on x
 *   terms    what depends on x and on one row of the lattice
 *   blend    the terms of the two or three nearest lattice rows, under weights that depend only on z
 *
 * A grid keeps columns and terms from one row of samples to the next, so most samples cost only the
 * blend. A point does all three. Both run this same code, which is why they agree to the bit.
 *
 * Perlin: Perlin 1985 and 2002. Simplex: Perlin 2001, with the triangles laid out as staggered rows so
 * that it too separates and can tile. Cellular: Worley 1996. */
#ifndef FFL_NOISE_BASIS_2D_H
#define FFL_NOISE_BASIS_2D_H

#include "noise/lattice.h"

enum { MAX_ROWS = 3, MAX_TERMS = 9, MAX_WEIGHTS = 4 };

FFL_INLINE bool is_cellular(ffl_basis basis)
{
    return basis >= FFL_BASIS_CELL_F1;
}

FFL_INLINE int first_line(ffl_basis basis)
{
    return is_cellular(basis) ? -1 : 0;
}

FFL_INLINE int row_count(ffl_basis basis)
{
    return is_cellular(basis) ? 3 : 2;
}

FFL_INLINE int term_count(ffl_basis basis)
{
    return basis == FFL_BASIS_PERLIN       ? 3
           : basis == FFL_BASIS_VALUE      ? 2
           : basis == FFL_BASIS_CELL_VALUE ? 9
                                           : 6;
}

typedef struct column {
    vu key[3];
    vf s;
    vf west, east, west_s, east_s; /* the two corners' weights, alone and times the offset from each */
} column;

FFL_INLINE void make_column(column *c, ffl_basis basis, const ffl_octave *octave, place x,
                            bool periodic)
{
    c->key[0] = line_key(octave, FFL_AXIS_X, x.cell, first_line(basis), periodic);
    c->key[1] = line_key(octave, FFL_AXIS_X, x.cell, first_line(basis) + 1, periodic);
    if (basis == FFL_BASIS_PERLIN || basis == FFL_BASIS_VALUE) {
        c->east = fade(x.t) * octave->amplitude;
        c->west = octave->amplitude - c->east;
        c->west_s = x.t * c->west;
        c->east_s = (x.t - 1.0f) * c->east;
    } else {
        c->key[2] = line_key(octave, FFL_AXIS_X, x.cell, first_line(basis) + 2, periodic);
        c->s = x.t;
    }
}

/* Eight unit gradients, none along an axis or a diagonal. */
FFL_INLINE void gradient(vu keys, vf *x, vf *z)
{
    static const float X[8] = {0.92387953f,  0.38268343f,  -0.38268343f, -0.92387953f,
                               -0.92387953f, -0.38268343f, 0.38268343f,  0.92387953f};
    static const float Z[8] = {0.38268343f,  0.92387953f,  0.92387953f,  0.38268343f,
                               -0.38268343f, -0.92387953f, -0.92387953f, -0.38268343f};
    vu hash = quick_hash(keys);
    *x = vf_pick_signed(X, hash);
    *z = vf_pick_signed(Z, hash);
}

FFL_INLINE vf signed_unit(vu hash)
{
    return vf_from_int((vi)hash) * 0x1p-31f;
}

/* Per point: the squared distance in x, the gradient times that distance, and the gradient in z. */
FFL_INLINE void simplex_terms(vf *terms, const column *c, float amplitude, vu row_key, vu row)
{
    vf s = c->s + vf_from_int((vi)(row & 1u)) * 0.5f;
    vm within = vf_less(s, vf_all(1));
    s = vf_select(within, s, s - 1.0f);
    FFL_UNROLL
    for (int i = 0; i < 2; i++) {
        vf dx = s - (float)i, gx, gz;
        gradient(vu_select(within, c->key[i], c->key[i + 1]) ^ row_key, &gx, &gz);
        terms[3 * i] = dx * dx;
        terms[3 * i + 1] = gx * dx * amplitude;
        terms[3 * i + 2] = gz * amplitude;
    }
}

/* Per point: the squared distance in x, where it lies in z, and its cell's value. */
FFL_INLINE void cellular_terms(vf *terms, ffl_basis basis, const column *c, vu row_key)
{
    FFL_UNROLL
    for (int i = 0; i < 3; i++) {
        vu hash = full_hash(c->key[i] ^ row_key);
        vf dx = vf_from_int((vi)(hash >> 16)) * 0x1p-16f + ((float)(i - 1) - c->s);
        terms[i] = dx * dx;
        terms[3 + i] = vf_from_int((vi)(hash & 0xFFFFu)) * 0x1p-16f;
        if (basis == FFL_BASIS_CELL_VALUE)
            terms[6 + i] = signed_unit(quick_hash(hash));
    }
}

/* Perlin and value noise: the value on the lattice row, the rise to the next row (see join_rows), and
 * for Perlin the slope in z. */
enum { LEVEL, RISE, SLOPE };

/* From the gradients, in x and in z, of the row's two corners. */
FFL_INLINE void perlin_terms(vf *terms, const column *c, const vf west[2], const vf east[2])
{
    terms[LEVEL] = west[0] * c->west_s + east[0] * c->east_s;
    terms[SLOPE] = west[1] * c->west + east[1] * c->east;
}

FFL_INLINE void make_terms(vf *terms, ffl_basis basis, const column *c, float amplitude, vu row_key,
                           vu row)
{
    if (basis == FFL_BASIS_PERLIN) {
        vf west[2], east[2];
        gradient(c->key[0] ^ row_key, &west[0], &west[1]);
        gradient(c->key[1] ^ row_key, &east[0], &east[1]);
        perlin_terms(terms, c, west, east);
    } else if (basis == FFL_BASIS_VALUE) {
        terms[LEVEL] = signed_unit(full_hash(c->key[0] ^ row_key)) * c->west +
                       signed_unit(full_hash(c->key[1] ^ row_key)) * c->east;
    } else if (basis == FFL_BASIS_SIMPLEX) {
        simplex_terms(terms, c, amplitude, row_key, row);
    } else {
        cellular_terms(terms, basis, c, row_key);
    }
}

FFL_INLINE void join_rows(ffl_basis basis, vf *north, const vf *south)
{
    if (basis == FFL_BASIS_PERLIN || basis == FFL_BASIS_VALUE)
        north[RISE] = south[LEVEL] - north[LEVEL];
}

FFL_INLINE void make_weights(vf weights[MAX_WEIGHTS], ffl_basis basis, vf t)
{
    if (basis == FFL_BASIS_SIMPLEX) {
        const float row_height = 0.8660254f, reach_squared = 0.75f;
        weights[0] = t * row_height;
        weights[1] = (t - 1.0f) * row_height;
        weights[2] = reach_squared - weights[0] * weights[0];
        weights[3] = reach_squared - weights[1] * weights[1];
    } else if (is_cellular(basis)) {
        weights[0] = t + 1.0f;
        weights[1] = weights[3] = t;
        weights[2] = t - 1.0f;
    } else {
        weights[0] = weights[3] = fade(t);
        weights[1] = t - t * weights[0];
        weights[2] = t * weights[0] - weights[0];
    }
}

/* Perlin noise less the north row's LEVEL, which a plain sum adds up apart, since it seldom changes. */
FFL_INLINE vf perlin_change(const vf *const rows[], const vf weights[])
{
    return rows[0][RISE] * weights[0] + rows[0][SLOPE] * weights[1] + rows[1][SLOPE] * weights[2];
}

FFL_INLINE vf simplex_blend(const vf *const rows[], const vf weights[])
{
    vf parts[4];
    FFL_UNROLL
    for (int i = 0; i < 4; i++) {
        const vf *point = rows[i / 2] + 3 * (i % 2);
        vf falloff = vf_not_negative(weights[2 + i / 2] - point[0]);
        falloff *= falloff;
        parts[i] = falloff * falloff * (point[1] + point[2] * weights[i / 2]);
    }
    return (parts[0] + parts[1]) + (parts[2] + parts[3]);
}

/* Any point outside the nine cells is at least one cell away, so distances held to 1 are exact. */
FFL_INLINE vf cellular_blend(ffl_basis basis, const vf *const rows[], const vf weights[])
{
    vf nearest = vf_all(basis == FFL_BASIS_CELL_VALUE ? 9 : 1), second = nearest, value = vf_all(0);
    FFL_UNROLL
    for (int i = 0; i < 9; i++) {
        const vf *point = rows[i / 3] + i % 3;
        vf dz = point[3] - weights[i / 3], squared = point[0] + dz * dz;
        if (basis == FFL_BASIS_CELL_EDGE)
            second = vf_min(second, vf_max(nearest, squared));
        if (basis == FFL_BASIS_CELL_VALUE)
            value = vf_select(vf_less(squared, nearest), point[6], value);
        nearest = vf_min(nearest, squared);
    }
    if (basis == FFL_BASIS_CELL_VALUE)
        return value;
    vf distance = basis == FFL_BASIS_CELL_F1 ? vf_sqrt(nearest) : vf_sqrt(second) - vf_sqrt(nearest);
    return distance + distance - 1.0f;
}

/* A basis and a way to sum it. Kernels are built for each, with this known to the compiler. */
typedef struct variant {
    ffl_basis basis;
    bool levels_apart; /* Perlin, summed plainly */
    bool is_plain;     /* known to need no fold */
} variant;

/* What one octave adds to the sum. `fold` is all ones, or all but the sign bit to sum magnitudes. */
FFL_INLINE vf blend(variant v, const vf *const rows[], const vf weights[], float amplitude, vu fold)
{
    if (v.levels_apart)
        return perlin_change(rows, weights);
    vf value = v.basis == FFL_BASIS_PERLIN    ? rows[0][LEVEL] + perlin_change(rows, weights)
               : v.basis == FFL_BASIS_VALUE   ? rows[0][LEVEL] + rows[0][RISE] * weights[0]
               : v.basis == FFL_BASIS_SIMPLEX ? simplex_blend(rows, weights)
                                              : cellular_blend(v.basis, rows, weights) * amplitude;
    return v.is_plain ? value : vf_from_bits(vf_bits(value) & fold);
}

/* Runs `statement` with `v` as a constant variant that suits `noise`. */
#define FOR_VARIANT_(basis, plain, statement)                                                          \
    {                                                                                                  \
        const variant v = {basis, (plain) && (basis) == FFL_BASIS_PERLIN, plain};                      \
        statement;                                                                                     \
    }
#define WITH_VARIANT(noise, statement)                                                                 \
    if ((noise)->basis == FFL_BASIS_PERLIN && !(noise)->folded)                                        \
        FOR_VARIANT_(FFL_BASIS_PERLIN, true, statement)                                                \
    else if ((noise)->basis == FFL_BASIS_PERLIN)                                                       \
        FOR_VARIANT_(FFL_BASIS_PERLIN, false, statement)                                               \
    else if ((noise)->basis == FFL_BASIS_SIMPLEX && !(noise)->folded)                                  \
        FOR_VARIANT_(FFL_BASIS_SIMPLEX, true, statement)                                               \
    else if ((noise)->basis == FFL_BASIS_SIMPLEX)                                                      \
        FOR_VARIANT_(FFL_BASIS_SIMPLEX, false, statement)                                              \
    else if ((noise)->basis == FFL_BASIS_VALUE)                                                        \
        FOR_VARIANT_(FFL_BASIS_VALUE, false, statement)                                                \
    else if ((noise)->basis == FFL_BASIS_CELL_F1)                                                      \
        FOR_VARIANT_(FFL_BASIS_CELL_F1, false, statement)                                              \
    else if ((noise)->basis == FFL_BASIS_CELL_EDGE)                                                    \
        FOR_VARIANT_(FFL_BASIS_CELL_EDGE, false, statement)                                            \
    else                                                                                               \
        FOR_VARIANT_(FFL_BASIS_CELL_VALUE, false, statement)

#endif
