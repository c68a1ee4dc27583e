/* From positions to lattice cells, and from cells to random bits. For kernel files. */
#ifndef FFL_NOISE_LATTICE_H
#define FFL_NOISE_LATTICE_H

#include "noise/noise.h"
#include "noise/wide_extras.h"

/* One axis of a position, as the last split left it. `whole` doubles with each octave. */
typedef struct split {
    vu whole, fraction;
} split;

/* One axis of a position in one octave's lattice. */
typedef struct place {
    vu cell;
    vf t; /* 0 to 1 across the cell */
} place;

/* Call for each octave in turn, with the same `from`. */
FFL_INLINE void advance(split *from, const ffl_octave *octave, int axis, const double *position)
{
    if (octave->doublings == 0)
        vu_split(position, octave->frequency[axis], &from->whole, &from->fraction);
    else
        from->whole += from->whole;
}

FFL_INLINE place place_of(const split *from, const ffl_octave *octave, int axis)
{
    vu moved = from->fraction + octave->offset[axis];
    return FFL_LITERAL(place){from->whole + vu_shift_right(moved, &octave->fraction_bits),
                              vf_from_int((vi)(moved & octave->fraction_mask)) * octave->fraction_unit};
}

FFL_INLINE place locate(split *from, const ffl_octave *octave, int axis, const double *position)
{
    advance(from, octave, axis, position);
    return place_of(from, octave, axis);
}

/* What the lattice line `cell + step` adds to the hash of each point on it. With a period, positions
 * are wrapped beforehand, so a cell is at most one period below the range and three above it. */
FFL_INLINE vu line_key(const ffl_octave *octave, int axis, vu cell, int step, bool periodic)
{
    if (!periodic)
        return cell * ffl_key_stride(axis) + octave->key[axis][step - FFL_FIRST_KEY_STEP];
    vi period = vi_all(octave->period[axis]), line = (vi)(cell + (uint32_t)step);
    line = vi_select(vi_less(line, vi_all(0)), line + period, line);
    for (int i = 0; i < 3; i++)
        line = vi_select(vi_less(line, period), line, line - period);
    return (vu)line * ffl_key_stride(axis) + octave->key[axis][-FFL_FIRST_KEY_STEP];
}

/* Only the top few bits are well mixed: enough to pick a gradient. */
FFL_INLINE vu quick_hash(vu keys)
{
    return keys * 0x2C1B3C6Du;
}

/* All of full_hash but its last step. */
FFL_INLINE vu stir(vu keys)
{
    const vu h = quick_hash(keys);
    return (h ^ h >> 15) * 0x297A2D39u;
}

FFL_INLINE vu full_hash(vu keys)
{
    const vu h = stir(keys);
    return h ^ h >> 15;
}

FFL_INLINE vu fold_mask(const ffl_noise *noise)
{
    return vu_all(noise->folded ? 0x7FFFFFFFu : 0xFFFFFFFFu);
}

/* Perlin's quintic: level in slope and curvature at both ends. */
FFL_INLINE vf fade(vf t)
{
    return t * t * t * (t * (t * 6.0f - 15.0f) + 10.0f);
}

#endif
