/* A stream undercuts the outside of each bend, where it has a pool, and leaves a bar of gravel on the
 * inside. Between pools it runs over shallow riffles, or, if it is steep, falls in steps. */
#include "erosion/stream_beds.h"

static const float MOST_LEAN = 0.6f;
static const float POOL_WIDTHS = 5, LEAST_POOL_M = 9; /* from one pool to the next */
static const float HIGHEST_STEP_M = 1;
static const double CHORD = 0.04; /* of a piece, to either side, over which its bend is measured */

/* From -1 to 1, and toward the outside of the bend. Returns its length. */
static float lean_at(const ffl_piece *piece, double s, ffl_course_point p, float lean[2])
{
    const ffl_course_point a = ffl_piece_at(piece, s - CHORD), b = ffl_piece_at(piece, s + CHORD);
    const float east = (float)(b.x - a.x), south = (float)(b.z - a.z);
    const float chord = sqrtf(east * east + south * south) + 1e-3f;
    const float bulge = (float)(2 * p.x - a.x - b.x) * south - (float)(2 * p.z - a.z - b.z) * east;
    const float tight = 4 * bulge / (chord * chord * chord) * (25 + 9 * p.width);
    const float bend = tight / sqrtf(1 + tight * tight);
    lean[0] = bend * south / chord;
    lean[1] = -bend * east / chord;
    return fabsf(bend);
}

void ffl_work_bed(const ffl_piece *piece, double s, ffl_course_point p, float cell, ffl_bowl *bowl)
{
    const float gentle = ffl_ramp(0.1f, 0.02f, p.slope);
    float lean[2];
    const float bend = lean_at(piece, s, p, lean);
    bowl->lean_east = MOST_LEAN * (0.15f + 0.85f * gentle) * lean[0];
    bowl->lean_south = MOST_LEAN * (0.15f + 0.85f * gentle) * lean[1];
    bowl->apron += (0.15f + 0.3f * gentle) * ffl_ramp(0.2f, 1.2f, p.width);

    /* A piece holds whole pools, of uneven lengths, and starts and ends in the middle of one. */
    const double east = piece->end.x - piece->start.x, south = piece->end.z - piece->start.z;
    const float length = (float)sqrt(east * east + south * south);
    const int pools = (int)(length / (POOL_WIDTHS * piece->control.width + LEAST_POOL_M));
    float riffle = 1 - bend;
    if (pools > 0) {
        const double skew = ffl_clampf(0.08f * piece->wiggle[0], -0.7f, 0.7f);
        const double turns = pools * (s + skew * s * (1 - s)), whole = (double)ffl_floor(turns);
        const float part = (float)(turns - whole),
                    shown = ffl_ramp(3, 6, length / ((float)pools * cell));
        const double fall = piece->start.level - piece->end.level;
        const double stepped = piece->start.level - fall * (whole + ffl_ramp(0.3f, 0.7f, part)) / pools;
        const float share = shown * ffl_ramp(0.01f, 0.04f, piece->control.slope) *
                            ffl_minf(1, HIGHEST_STEP_M * (float)pools / ((float)fall + 1e-3f));
        bowl->level = water_step_below(p.level + share * (stepped - p.level));
        riffle =
            ffl_lerp(riffle, ffl_ramp(0.45f, 0.1f, fabsf(part - 0.5f)), shown * (1 - 0.6f * gentle));
    }
    /* The bend changes abruptly from piece to piece, which would show in the bed of a wide river. */
    riffle = ffl_lerp(0.4f, riffle, ffl_ramp(0.3f, 0.1f, piece->control.width / (length + 1e-3f)));
    bowl->depth *= ffl_lerp(1.4f, 0.4f, riffle);
    /* A step is a narrow chute, and a riffle is wide. */
    const float narrowed = ffl_lerp(0.45f * riffle, 0.25f * (1 - riffle), gentle);
    bowl->wet = bowl->flat = bowl->plain = ffl_maxf(bowl->flat * (1 - narrowed), HOLDS_A_SAMPLE * cell);
}
