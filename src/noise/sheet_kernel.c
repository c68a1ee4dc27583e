/* Perlin noise on a warped grid. No two samples share a column or a row of the lattice, so no terms can
 * be kept. But from one row to the next, a vector of samples mostly stays in the same cells. So each
 * vector is followed down the rows, and its gradients are hashed again only when a lane leaves its
 * cell. Hashing is about half of the work of a point. */
#include "noise/basis_2d.h"
#include "noise/kernels.h"

enum { MOST_ROWS = 64 };

typedef struct run_row {
    vu fraction[2];
    vf sum, levels;
} run_row;

/* One vector of samples in successive rows, for as long as their splits have the same whole parts. */
typedef struct run {
    vu whole[2];
    run_row rows[MOST_ROWS];
    int count;
} run;

/* The cells that a vector's lanes are in. */
typedef struct held_cells {
    vu to_place[2];       /* added to a fraction, gives its place in the cell */
    vf gradient[2][2][2]; /* by row, column and axis */
} held_cells;

FFL_INLINE void start_run(run *r, const ffl_octave *first, const double *x, const double *z,
                          size_t stride, size_t rows_left)
{
    int count = 0, most = rows_left < MOST_ROWS ? (int)rows_left : MOST_ROWS;
    for (; count < most; count++) {
        run_row *row = &r->rows[count];
        vu whole_x, whole_z;
        vu_split(x + count * stride, first->frequency[FFL_AXIS_X], &whole_x, &row->fraction[0]);
        vu_split(z + count * stride, first->frequency[FFL_AXIS_Z], &whole_z, &row->fraction[1]);
        if (count == 0)
            r->whole[0] = whole_x, r->whole[1] = whole_z;
        else if (vu_any((whole_x ^ r->whole[0]) | (whole_z ^ r->whole[1]), vu_all(UINT32_MAX)))
            break;
        row->sum = row->levels = vf_all(0);
    }
    r->count = count;
}

FFL_INLINE void hold_cells(held_cells *held, const ffl_octave *octave, const vu whole[2],
                           const vu fraction[2], vu within[2])
{
    vu cell[2];
    FFL_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        vu moved = fraction[axis] + octave->offset[axis];
        cell[axis] = whole[axis] + vu_shift_right(moved, &octave->fraction_bits);
        within[axis] = moved & octave->fraction_mask;
        held->to_place[axis] = within[axis] - fraction[axis];
    }
    FFL_UNROLL
    for (int i = 0; i < 4; i++) {
        vf *g = held->gradient[i / 2][i % 2];
        gradient(line_key(octave, FFL_AXIS_X, cell[0], i % 2, false) ^
                     line_key(octave, FFL_AXIS_Z, cell[1], i / 2, false),
                 &g[0], &g[1]);
    }
}

FFL_INLINE void add_sample(run_row *row, variant v, vu fold, const ffl_octave *octave,
                           const held_cells *held, const vu within[2])
{
    column c;
    vf terms[2][MAX_TERMS], weights[MAX_WEIGHTS];
    place across = {vu_all(0), vf_from_int((vi)within[0]) * octave->fraction_unit};
    make_column(&c, v.basis, octave, across, false);
    make_weights(weights, v.basis, vf_from_int((vi)within[1]) * octave->fraction_unit);
    perlin_terms(terms[0], &c, held->gradient[0][0], held->gradient[0][1]);
    perlin_terms(terms[1], &c, held->gradient[1][0], held->gradient[1][1]);
    join_rows(v.basis, terms[0], terms[1]);
    const vf *const rows[] = {terms[0], terms[1]};
    row->sum += blend(v, rows, weights, octave->amplitude, fold);
    if (v.levels_apart)
        row->levels += terms[0][LEVEL];
}

FFL_INLINE void add_octave(run *r, variant v, vu fold, const ffl_octave *shared, bool slow)
{
    const ffl_octave octave = *shared; /* a copy, which the compiler can see that no store changes */
    const vu whole[2] = {r->whole[0] << octave.doublings, r->whole[1] << octave.doublings};
    const vu outside = vu_all(~octave.fraction_mask);
    for (run_row *row = r->rows, *end = row + r->count; row < end;) {
        held_cells held;
        vu within[2];
        hold_cells(&held, &octave, whole, row->fraction, within);
        do {
            add_sample(row++, v, fold, &octave, &held, within);
            if (!slow || row == end)
                break;
            within[0] = row->fraction[0] + held.to_place[0];
            within[1] = row->fraction[1] + held.to_place[1];
        } while (!vu_any(within[0] | within[1], outside));
    }
}

FFL_INLINE void sum_sheet(const ffl_noise *noise, variant v, const ffl_noise_sheet *sheet, float *out)
{
    const size_t width = sheet->width;
    run r;
    for (size_t left = 0; left < width; left += FFL_LANES)
        for (size_t top = 0; top < sheet->height; top += (size_t)r.count) {
            /* The last vector overlaps the one before. */
            size_t at = top * width + (left + FFL_LANES <= width ? left : width - FFL_LANES);
            start_run(&r, &noise->octaves[0], sheet->x + at, sheet->z + at, width, sheet->height - top);
            for (int o = 0; o < sheet->slow_octaves; o++)
                add_octave(&r, v, fold_mask(noise), &noise->octaves[o], true);
            for (int o = sheet->slow_octaves; o < noise->octave_count; o++)
                add_octave(&r, v, fold_mask(noise), &noise->octaves[o], false);
            for (int j = 0; j < r.count; j++) {
                vf sum = v.levels_apart ? r.rows[j].sum + r.rows[j].levels : r.rows[j].sum;
                vf_store(out + at + j * width, sum * noise->gain + noise->bias);
            }
        }
}

static void fill_sheet(const ffl_noise *noise, const ffl_noise_sheet *sheet, float *out)
{
    if (noise->folded)
        sum_sheet(noise, FFL_LITERAL(variant){FFL_BASIS_PERLIN, false}, sheet, out);
    else
        sum_sheet(noise, FFL_LITERAL(variant){FFL_BASIS_PERLIN, true}, sheet, out);
}

const ffl_noise_sheet_kernels FFL_KERNELS(ffl_noise_sheet) = {fill_sheet};
