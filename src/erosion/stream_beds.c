/* A stream undercuts the outside of each bend, where it has a pool, and leaves a bar of gravel on the
 * inside. Between pools it runs over shallow riffles, or, if it is steep, falls in steps. */
#include "erosion/stream_beds.h"

#include "base/hash.h"

static const float MOST_LEAN = 0.6f;
static const float POOL_WIDTHS = 5, LEAST_POOL_M = 9; /* from one pool to the next */
static const float HIGHEST_STEP_M = 1;
static const float SLUMP_M = 5;   /* along a bank, from one slump to the next */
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

/* The banks of gentle streams slump here and there: two values from -1 to 1, which are 0 at both ends
 * of a piece. */
static void slumps_at(const ffl_piece *piece, double s, float length, float slumps[2])
{
    const int count = (int)(length / (SLUMP_M + piece->control.width)), whole = (int)(s * count);
    const uint64_t seed = ffl_hash_double(0, piece->start.level);
    const float part = (float)(s * count - whole);
    slumps[0] = slumps[1] = 0;
    for (int k = ffl_maxi(whole, 1); k < ffl_mini(whole + 2, count); k++) {
        const uint64_t dice = ffl_hash(seed, (uint64_t)k);
        const float weight = k == whole ? 1 - part : part;
        slumps[0] += weight * (2 * ffl_hash_unit(dice) - 1);
        slumps[1] += weight * (2 * ffl_hash_unit(dice << 24) - 1);
    }
}

void ffl_work_bed(const ffl_piece *piece, double s, ffl_course_point p, float cell, ffl_bowl *bowl)
{
    const float gentle = ffl_ramp(0.1f, 0.02f, p.slope);
    const double east = piece->end.x - piece->start.x, south = piece->end.z - piece->start.z;
    const float length = (float)sqrt(east * east + south * south);
    float lean[2], slumps[2];
    slumps_at(piece, s, length, slumps);
    const float aside = 0.25f * gentle * slumps[1] / (length + 1e-3f);
    const float bend = lean_at(piece, s, p, lean);
    bowl->lean_east = MOST_LEAN * (0.15f + 0.85f * gentle) * lean[0] + aside * (float)south;
    bowl->lean_south = MOST_LEAN * (0.15f + 0.85f * gentle) * lean[1] - aside * (float)east;
    bowl->apron += (0.15f + 0.3f * gentle) * ffl_ramp(0.2f, 1.2f, p.width);
    bowl->apron *= 1.1f + 0.35f * gentle * slumps[0];

    /* A piece holds whole pools, of uneven lengths, and starts and ends in the middle of one. */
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
