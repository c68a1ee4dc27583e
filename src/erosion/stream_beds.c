/* A stream lies in a channel, in a swale, in the floor of its valley, and all three change along it. It
 * undercuts the outside of each bend, where it has a pool, and leaves a bar of gravel on the inside.
 * Between pools it runs over shallow riffles, or, if it is steep, falls in steps. */
#include "erosion/stream_beds.h"

#include "base/hash.h"

static const float MOST_LEAN = 0.68f;
static const float POOL_WIDTHS = 5, LEAST_POOL_M = 9; /* from one pool to the next */
static const float HIGHEST_STEP_M = 1;
static const float SLUMP_M = 4, REACH_M = 26; /* along a bank, from one change to the next */
static const float TOE = 0.27f;               /* the slope at the foot of a valley's side */
static const float NARROW = 0.25f;            /* added to it where the floor is narrow */
static const float MOST_RAGGED = FFL_MOST_RAGGED / (1 << FFL_FINER_BANKS);

/* From -1 to 1, and toward the outside of the bend. Returns its length. */
static float lean_at(const ffl_piece *piece, double s, ffl_course_point p, float length, float lean[2])
{
    const double span = ffl_minf((4 + 0.7f * piece->control.width) / length, 0.15f);
    const ffl_course_point a = ffl_piece_at(piece, s - span), b = ffl_piece_at(piece, s + span);
    const float east = (float)(b.x - a.x), south = (float)(b.z - a.z);
    const float chord = sqrtf(east * east + south * south) + 1e-3f;
    const float bulge = (float)(2 * p.x - a.x - b.x) * south - (float)(2 * p.z - a.z - b.z) * east;
    const float tight = 4 * bulge / (chord * chord * chord) * (25 + 7 * p.width);
    const float bend = tight / sqrtf(1 + tight * tight);
    lean[0] = bend * south / chord;
    lean[1] = -bend * east / chord;
    return fabsf(bend);
}

enum { TRAITS = 4 };

static float length_of(const ffl_piece *piece)
{
    const double east = piece->end.x - piece->start.x, south = piece->end.z - piece->start.z;
    return (float)sqrt(east * east + south * south) + 1e-3f;
}

/* Values from -1 to 1 that change about every `apart` metres, and run on from piece to piece. */
static void traits_at(const ffl_stream_place *at, float length, float apart, uint64_t salt,
                      float traits[TRAITS])
{
    const int count = (int)(length / apart) + 1, whole = ffl_mini((int)(at->s * count), count - 1);
    const uint64_t first = at->piece->dice[0] + salt;
    const uint64_t from = ffl_mix(first + ((uint64_t)whole << 8));
    const uint64_t to =
        ffl_mix(whole + 1 < count ? first + ((uint64_t)(whole + 1) << 8) : at->piece->dice[1] + salt);
    const float part = ffl_ramp(0, 1, (float)(at->s * count - whole));
    for (int i = 0; i < TRAITS; i++)
        traits[i] = ffl_lerp((int16_t)(from >> 16 * i), (int16_t)(to >> 16 * i), part) * 0x1p-15f;
}

static void lean_aside(const ffl_piece *piece, float length, float by, ffl_bowl *bowl)
{
    bowl->lean_east += by / length * (float)(piece->end.z - piece->start.z);
    bowl->lean_south -= by / length * (float)(piece->end.x - piece->start.x);
}

/* A bowl must rise faster than its stream, also where it leans, or it would cut the banks upstream. */
static float apron_for(float across, float slope)
{
    return sqrtf(across * across + 1.4f * slope * slope);
}

float ffl_widest_floor(const ffl_land *land, ffl_course_point p)
{
    return ffl_maxf(p.plain, ffl_ramp(0.2f, 0.03f, p.slope) *
                                 ffl_minf(6 + 5 * p.width, 30 * ffl_stream_scale(land)));
}

static float valley_bays(const ffl_land *land, ffl_course_point p)
{
    return ffl_stream_scale(land) *
           ffl_minf(4 + 0.6f * ffl_widest_floor(land, p), FFL_MOST_RAGGED * (1 << FFL_WIDER_BAYS));
}

float ffl_worked_valley_reach(const ffl_land *land, ffl_course_point p)
{
    const float solve_cell = cell_size(land->solve_level);
    return ffl_minf(ffl_widest_floor(land, p) + 2.2f * solve_cell + valley_bays(land, p), p.room);
}

/* The floor swells and pinches, and is level in one reach and a swale in the next. */
ffl_bowl ffl_worked_valley(const ffl_stream_place *at)
{
    const ffl_course_point p = at->p;
    const float reach = ffl_worked_valley_reach(at->land, p);
    const float length = length_of(at->piece), flat = HOLDS_A_SAMPLE * at->cell;
    const float small = 1 / (1 + 0.12f * p.width);
    float is[TRAITS];
    traits_at(at, length, 3 * REACH_M, 1, is);
    ffl_bowl bowl = {.level = (float)p.level, .flat = flat};
    bowl.bays = ffl_minf(valley_bays(at->land, p), 0.3f * reach);
    const float plain =
        ffl_widest_floor(at->land, p) * (1 - ffl_maxf(small, 0.35f) * (0.5f + 0.45f * is[0]));
    bowl.plain = ffl_maxf(ffl_minf(plain, 0.5f * reach), flat);
    bowl.bank = ffl_maxf(reach - bowl.plain - bowl.bays, 0.1f * at->cell);
    bowl.toe = ffl_minf(TOE + NARROW * ffl_ramp(120, 40, p.plain) + 0.11f * is[1] + p.slope, 0.9f);
    const float across = 0.008f + small * (0.01f + 0.1f * ffl_ramp(-0.4f, 1, is[2]));
    bowl.apron = apron_for(across, p.slope);
    lean_aside(at->piece, length, 0.45f * is[3], &bowl);
    return bowl;
}

float ffl_worked_swale_reach(const ffl_land *land, ffl_course_point p)
{
    const float solve_cell = cell_size(land->solve_level);
    const float sides = ffl_minf(24 + 6 * p.banks, 45) * ffl_stream_scale(land) + 0.5f * p.width;
    return ffl_minf(0.5f * p.width + ffl_minf(sides, 1.8f * solve_cell),
                    ffl_maxf(p.room - 0.4f * solve_cell - 2 * p.width, 0));
}

/* Its sides round off into the floor: quickly under a cut bank, and slowly over a bar. */
ffl_bowl ffl_worked_swale(const ffl_stream_place *at)
{
    const ffl_course_point p = at->p;
    const float length = length_of(at->piece), reach = ffl_worked_swale_reach(at->land, p);
    const float small = ffl_ramp(30, 3, p.width);
    float lean[2], is[TRAITS];
    traits_at(at, length, 2 * REACH_M + 0.5f * at->piece->control.width, 4, is);
    const float bend = lean_at(at->piece, at->s, p, length, lean),
                laid = ffl_ramp(-1, 0.7f, is[1]) * (1 - 0.9f * bend * ffl_ramp(60, 5, p.width));
    ffl_bowl bowl = {.level = (float)p.level,
                     .flat = HOLDS_A_SAMPLE * at->cell,
                     .lean_east = MOST_LEAN * lean[0],
                     .lean_south = MOST_LEAN * lean[1]};
    lean_aside(at->piece, length, 0.45f * (1 - bend) * is[0], &bowl);
    bowl.flat = ffl_maxf(bowl.flat, ffl_minf(0.47f * p.width, 0.3f * reach));
    bowl.bays = ffl_minf(FFL_MOST_RAGGED / (1 << FFL_FINER_SWALES), 0.15f * reach);
    bowl.plain = bowl.flat + reach * 0.3f * ffl_ramp(0.05f, 0.01f, p.slope);
    bowl.bank = ffl_maxf(reach - bowl.plain - bowl.bays, 0.1f * at->cell);
    bowl.bays *= 1 - 0.7f * bend;
    bowl.toe = 0.06f + 0.7f * p.slope;
    bowl.apron = apron_for(0.04f, p.slope);
    bowl.lip = 0.2f + 1.6f * p.banks;
    bowl.lip_foot = 5 * laid * small * (1 - bend);
    bowl.lip_width = (1.5f + p.banks + 0.1f * p.width) * (1 + 5 * laid);
    return bowl;
}

float ffl_worked_channel_reach(const ffl_land *land, ffl_course_point p)
{
    const float solve_cell = cell_size(land->solve_level);
    return 0.6f * p.width + MOST_RAGGED +
           ffl_minf(8 + 0.5f * p.width + 3 * p.banks + 0.5f * p.slope * solve_cell, solve_cell);
}

/* Returns how far the stream is a riffle and not a pool, and steps the water of a steep one. */
static float lay_pools(const ffl_stream_place *at, float length, float bend, float gentle, float *level)
{
    const ffl_piece *piece = at->piece;
    const ffl_course_point p = at->p;
    const double s = at->s;
    const float cell = at->cell;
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
        *level = water_step_below(p.level + share * (stepped - p.level));
        riffle =
            ffl_lerp(riffle, ffl_ramp(0.45f, 0.1f, fabsf(part - 0.5f)), shown * (1 - 0.6f * gentle));
    }
    /* The bend changes abruptly from piece to piece, which would show in the bed of a wide river. */
    return ffl_lerp(0.4f, riffle, ffl_ramp(0.3f, 0.1f, piece->control.width / length));
}

ffl_bowl ffl_worked_channel(const ffl_stream_place *at)
{
    const ffl_course_point p = at->p;
    const float length = length_of(at->piece), gentle = ffl_ramp(0.1f, 0.02f, p.slope);
    const float size = at->piece->control.width, small = 1 / (1 + 0.1f * p.width);
    float lean[2], reach[TRAITS], slump[TRAITS];
    traits_at(at, length, REACH_M + 0.4f * size, 2, reach);
    traits_at(at, length, SLUMP_M + 0.7f * size, 3, slump);
    /* A brook is a chain of scoured holes, with next to no bed between them. */
    const float scour = ffl_ramp(-0.3f, 0.8f, slump[1]) * (0.6f + 0.4f * reach[1]) - 0.3f;
    const float holes = 0.5f * scour * ffl_ramp(12, 3, p.width);
    for (int i = 0; i < TRAITS; i++)
        slump[i] *= slump[i] * slump[i]; /* most stretches have none */
    const float bend = lean_at(at->piece, at->s, p, length, lean),
                leans = MOST_LEAN * (0.2f + 0.8f * gentle);
    ffl_bowl bowl = {.level = water_step_below(p.level),
                     .area = p.area,
                     .lean_east = leans * lean[0],
                     .lean_south = leans * lean[1]};
    lean_aside(at->piece, length, (MOST_LEAN - leans * bend) * (0.75f * reach[0] + 0.25f * slump[0]),
               &bowl);

    const float cutting = 0.5f + 0.5f * reach[1];
    const float riffle = lay_pools(at, length, bend, gentle, &bowl.level);
    /* A stream much narrower than a cell leaves it dry, and the sea silts up what it has drowned. */
    const float shown =
        ffl_ramp(0.15f, 0.6f, p.width / at->cell) *
        ffl_ramp(-1 - 0.04f * p.width, -0.3f, (float)p.level - at->land->settings.sea_level);
    bowl.depth = shown * ffl_channel_depth(p.width) * ffl_lerp(1.4f, 0.4f, riffle) *
                 (1 - small * (0.97f - 0.6f * cutting * cutting)) * (1 - 0.2f * small);
    bowl.depth *= 1 + 2 * holes;
    /* A step is a narrow chute, and a riffle is wide. */
    const float narrowed = ffl_lerp(0.45f * riffle, 0.25f * (1 - riffle), gentle);
    bowl.ragged = ffl_minf(MOST_RAGGED, 0.3f * p.width);
    const float wet =
        0.5f * (p.width - bowl.ragged) * (1 - narrowed) * (1 + 0.12f * reach[2] + 0.08f * slump[2]);
    bowl.wet = bowl.flat = ffl_maxf(wet * (1 + 0.8f * holes), HOLDS_A_SAMPLE * at->cell);

    /* Banks are steep where the stream is cutting, and laid back where they have slumped. */
    const float laid = ffl_ramp(-0.7f, 0.7f, reach[3]) * (1 - 0.6f * bend * small),
                high = 0.05f + ffl_swale_height(at->land, p.banks);
    bowl.lip = (1.8f + 2 * bend) * high;
    bowl.lip_width = (0.6f + 2 * high + 0.02f * p.width) * (0.45f + 8 * laid) * (1 + 0.3f * slump[3]);
    bowl.bays = MOST_RAGGED;
    bowl.apron = 0.03f + 1.25f * p.slope;
    bowl.toe = 0.12f + ffl_minf(p.slope, 0.4f);
    const float beyond = ffl_worked_channel_reach(at->land, p) - MOST_RAGGED -
                         ffl_minf(wet * (1 + 0.8f * holes), bowl.flat);
    bowl.plain = bowl.flat + beyond * 0.15f * laid;
    bowl.bank = beyond + bowl.flat - bowl.plain;
    return bowl;
}
