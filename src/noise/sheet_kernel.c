/* Perlin noise on a warped grid. No two samples share a column or a row of the lattice, so no terms can
 * be kept. But from one row to the next, a vector of samples mostly stays in the same cells. So each
 * vector is followed down the rows, and its gradients are hashed again only when a lane leaves its
 * cell. Hashing is about half of the work of a point. */
#include "noise/basis_2d.h"
#include "noise/kernels.h"

enum { MOST_ROWS = 64 }; /* each has a bit in a word */

typedef struct run_row {
    vu fraction[2];
    vf sum, levels;
    vf west, east, west_s, east_s, weights[3]; /* in the octave at hand */
} run_row;

/* One vector of samples in successive rows, for as long as their splits have the same whole parts. */
typedef struct run {
    vu whole[2];
    run_row rows[MOST_ROWS];
    int count;
} run;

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

/* Sets the rows' weights. Returns a bit for each row in which a lane is in a new cell. */
FFL_INLINE uint64_t weigh_rows(run *r, const ffl_octave *octave)
{
    const vu outside = vu_all(~octave->fraction_mask);
    vu last[2] = {vu_all(0), vu_all(0)};
    uint64_t entered = 1;
    for (int j = 0, count = r->count; j < count; j++) {
        run_row *row = &r->rows[j];
        const vu x = row->fraction[0] + octave->offset[0], z = row->fraction[1] + octave->offset[1];
        entered |= (uint64_t)vu_any((x ^ last[0]) | (z ^ last[1]), outside) << j;
        last[0] = x, last[1] = z;
        column c;
        vf weights[MAX_WEIGHTS];
        const place across = {vu_all(0),
                              vf_from_int((vi)(x & octave->fraction_mask)) * octave->fraction_unit};
        make_column(&c, FFL_BASIS_PERLIN, octave, across, false);
        make_weights(weights, FFL_BASIS_PERLIN,
                     vf_from_int((vi)(z & octave->fraction_mask)) * octave->fraction_unit);
        row->west = c.west, row->east = c.east, row->west_s = c.west_s, row->east_s = c.east_s;
        for (int i = 0; i < 3; i++)
            row->weights[i] = weights[i];
    }
    return entered;
}

/* `gradients` are by row, column and axis. */
FFL_INLINE void hash_cells(vf gradients[2][2][2], const ffl_octave *octave, const vu whole[2],
                           const vu fraction[2])
{
    vu cell[2];
    FFL_UNROLL
    for (int axis = 0; axis < 2; axis++)
        cell[axis] =
            whole[axis] + vu_shift_right(fraction[axis] + octave->offset[axis], &octave->fraction_bits);
    FFL_UNROLL
    for (int i = 0; i < 4; i++) {
        vf *g = gradients[i / 2][i % 2];
        gradient(line_key(octave, FFL_AXIS_X, cell[0], i % 2, false) ^
                     line_key(octave, FFL_AXIS_Z, cell[1], i / 2, false),
                 &g[0], &g[1]);
    }
}

FFL_INLINE void add_sample(run_row *row, variant v, vu fold, vf gradients[2][2][2])
{
    const column c = {
        .west = row->west, .east = row->east, .west_s = row->west_s, .east_s = row->east_s};
    vf terms[2][MAX_TERMS];
    perlin_terms(terms[0], &c, gradients[0][0], gradients[0][1]);
    perlin_terms(terms[1], &c, gradients[1][0], gradients[1][1]);
    join_rows(v.basis, terms[0], terms[1]);
    const vf *const rows[] = {terms[0], terms[1]};
    row->sum += blend(v, rows, row->weights, 1, fold);
    if (v.levels_apart)
        row->levels += terms[0][LEVEL];
}

FFL_INLINE void add_octave(run *r, variant v, vu fold, const ffl_octave *shared, bool slow)
{
    const ffl_octave octave = *shared; /* a copy, which the compiler can see that no store changes */
    const vu whole[2] = {r->whole[0] << octave.doublings, r->whole[1] << octave.doublings};
    uint64_t entered = weigh_rows(r, &octave);
    for (run_row *row = r->rows, *end = row + r->count; row < end;) {
        vf gradients[2][2][2];
        hash_cells(gradients, &octave, whole, row->fraction);
        do
            add_sample(row++, v, fold, gradients);
        while (slow && row < end && !((entered >>= 1) & 1));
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
        sum_sheet(noise, FFL_LITERAL(variant){FFL_BASIS_PERLIN, false, false}, sheet, out);
    else
        sum_sheet(noise, FFL_LITERAL(variant){FFL_BASIS_PERLIN, true, true}, sheet, out);
}

const ffl_noise_sheet_kernels FFL_KERNELS(ffl_noise_sheet) = {fill_sheet};
