/* Towers and sinkholes, one to each square of a lattice. Where towers crowd, the highest at each place
 * is the ground, which leaves saddles between pairs and star-shaped hollows between three or more. Two
 * sets of joints run through the rock. Hills are drawn out along them, and corridors follow them. */
#include "base/hash.h"
#include "erosion/bearing.h"
#include "erosion/continents/pieces.h"
#include "erosion/karst/karst.h"
#include "erosion/landmass.h"
#include "erosion/slopes.h"
#include "erosion/wave.h"

#include <string.h>

static const float TOWER_SPACING_M = 400, TOWER_REACH_M = 1000;
static const float RIDGE_SPACING_M = 950, RIDGE_REACH_M = 1400; /* the furthest of all */
static const float PINNACLE_SPACING_M = 240, PINNACLE_REACH_M = 700;
static const float SINKHOLE_SPACING_M = 170, SINKHOLE_REACH_M = 130;
static const float CORRIDOR_SPACING_M = 1900, CORRIDOR_REACH_M = 2600;
static const float CORRIDOR_BEND_M = 130;
static const float LUMPS = 0.3f;     /* how far an outline strays, as a share of its radius */
static const float CLIFF = 3.6f;     /* the slope to which water at its foot cuts back a hill */
static const float UNDERCUT_M = 330; /* how much of a hill a river may have taken */
static const float SADDLE_M = 50;    /* hills within this height of each other blend */
/* A cone steepens from this far out, which shows only at the rim of a massif. */
static const float BRIM_M = 300, RIM_SLOPE = 1.2f;
static const float BED_M = 56; /* from one bed of limestone to the next */
enum { COARSEST_SINKHOLES = 6, COARSEST_TOWERS = 8 };

typedef struct dissolving {
    const ffl_land *land;
    ffl_box box;
    int level, solved;
    const float *bays, *bends, *flutes; /* noises, two wide and one fine */
    float *highest, *second;            /* of the hills over each sample, in metres */
    float *fall;                        /* into a sinkhole */
    float *cut;                         /* the share of the hills that a corridor takes */
    /* Metres to water. The pieces of a continent would not agree on it, so there it is NULL, and hills
     * keep their whole feet dry. */
    float *room;
} dissolving;

typedef struct site {
    double x, z;
    ffl_limestone rock;
    uint64_t dice;
} site;

static float next_unit(site *s)
{
    return ffl_hash_unit(s->dice = ffl_hash(s->dice, 1));
}

static ffl_box samples_within(const dissolving *d, const site *s, float reach)
{
    const double cell = cell_size(d->level);
    const int64_t x = ffl_floor((s->x - reach) / cell) + 1, z = ffl_floor((s->z - reach) / cell) + 1;
    return box_overlap(d->box, (ffl_box){x, z, (int)(ffl_floor((s->x + reach) / cell) - x) + 1,
                                         (int)(ffl_floor((s->z + reach) / cell) - z) + 1});
}

/* Below 1 where an outline bulges, but never so far that it passes its reach. */
static float lump_at(const dissolving *d, ptrdiff_t at, float fluted)
{
    return 1 + LUMPS * ffl_clampf(1.6f * d->bays[at] + fluted * d->flutes[at], -1, 1);
}

typedef struct way {
    float east, south;
} way;

/* One of the two sets of joints, give or take `stray` degrees. */
static way pick_joint(const dissolving *d, site *s, float stray)
{
    const float set = next_unit(s) < 0.62f ? 0 : 68;
    const double bearing = d->land->settings.strike + set + stray * (2 * next_unit(s) - 1);
    return (way){(float)ffl_east_of(bearing), (float)-ffl_north_of(bearing)};
}

typedef struct hill {
    float top, slope;
    float crown;  /* about the radius of its round top */
    float length; /* of its ridge, to each side */
    float scree;  /* the height up which that lies */
} hill;

static float brim_of(const hill *h)
{
    return ffl_maxf(RIM_SLOPE - h->slope, 0);
}

/* `out` is the distance from its ridge. */
static inline float hill_at(const hill *h, float top, float out)
{
    const float fall = sqrtf(out * out + h->crown * h->crown) - h->crown;
    const float cone = top - h->slope * fall - brim_of(h) * ffl_maxf(out - BRIM_M, 0);
    const float toe = ffl_clampf((cone + 2 * h->scree) / (3 * h->scree), 0, 1);
    return ffl_maxf(cone, h->scree * toe * toe * toe);
}

/* How far from its ridge a hill may reach. */
static float foot_of(const hill *h, float top)
{
    const float drop = top + 2 * h->scree, fall = drop / h->slope;
    return ffl_minf(sqrtf(fall * (fall + 2 * h->crown)),
                    (drop + h->slope * h->crown + brim_of(h) * BRIM_M) / (h->slope + brim_of(h)));
}

static way turned(way a, way by)
{
    return (way){a.east * by.east - a.south * by.south, a.east * by.south + a.south * by.east};
}

static way any_way(site *s)
{
    const double bearing = 360 * next_unit(s);
    return (way){(float)ffl_east_of(bearing), (float)ffl_north_of(bearing)};
}

/* From -1 to 1, by the way out from a ridge: three buttresses, and sharp gullies between lesser ones.
 */
static inline float gullied(way out, const way twists[2])
{
    const way twice = turned(out, out), thrice = turned(twice, out);
    return 0.45f * turned(thrice, twists[0]).east + 0.55f -
           1.1f * fabsf(0.6f * turned(twice, twists[1]).east +
                        0.4f * turned(turned(thrice, out), twists[0]).south);
}

/* One that has too little room, beside water, is made steeper, and then lower. */
static void raise_hill(const dissolving *d, site s, hill h, float reach)
{
    const way joint = pick_joint(d, &s, 15), first_twist = any_way(&s);
    const way twists[2] = {first_twist, any_way(&s)};
    const float tilt = ffl_minf(0.7f, 140 / h.length) * (next_unit(&s) - 0.5f),
                fluted = 0.25f + 0.45f * ffl_ramp(1, 2.5f, h.slope);
    /* Samples that are too far apart for a sheer side get about its mean. */
    const float blur = h.slope * ffl_maxf(cell_size(d->level) - 24, 0);
    h.slope *= h.top / sqrtf(h.top * h.top + blur * blur);
    h.top -= ffl_minf(0.3f * blur, 0.2f * h.top);
    const float room = ffl_minf(s.rock.room + (d->room ? ffl_minf(UNDERCUT_M, 3 * s.rock.room) : 0),
                                reach),
                sway = ffl_minf(0.1f * room, 0.22f * h.top);
    h.length = ffl_minf(h.length, 0.4f * room);
    const float wanted = foot_of(&h, h.top + fabsf(tilt) * h.length) / (1 - LUMPS);
    const float squeeze = ffl_maxf(wanted / (room - h.length - 1.42f * sway), 1);
    const float lowered = ffl_minf(CLIFF / (squeeze * h.slope), 1), widest = wanted / squeeze;
    const float beside = widest + 1.42f * sway; /* its ridge */
    const ffl_box near = samples_within(d, &s, h.length + beside);
    const double cell = cell_size(d->level);
    /* The inner loop has no branch, so that compilers make it wide. */
    for (int64_t row = near.z; near.w && row < near.z + near.h; row++) {
        const float down = (float)((double)row * cell - s.z);
        const float beyond = ffl_maxf(fabsf(down) - h.length * fabsf(joint.south), 0);
        if (beyond >= beside)
            continue;
        const float half = h.length * fabsf(joint.east) + sqrtf(beside * beside - beyond * beyond);
        const int from = (int)ffl_maxl(ffl_floor((s.x - half) / cell) - near.x, 0),
                  to = (int)ffl_minl(ffl_floor((s.x + half) / cell) + 1 - near.x, near.w);
        const ptrdiff_t first = box_index(d->box, near.x, row);
        const float *bays = d->bays + first, *bends = d->bends + first, *flutes = d->flutes + first;
        float *highest = d->highest + first, *second = d->second + first;
        const double west = (double)near.x * cell;
        for (int i = from; i < to; i++) {
            const float x = (float)(west + i * cell - s.x) + sway * ffl_clampf(2.2f * bays[i], -1, 1);
            const float z = down + sway * ffl_clampf(2.2f * bends[i], -1, 1);
            const float along = x * joint.east + z * joint.south,
                        aside = z * joint.east - x * joint.south;
            const float on = along * h.length / sqrtf(along * along + h.length * h.length),
                        past = along - on;
            const float out = sqrtf(past * past + aside * aside);
            const float round = 1 / sqrtf(along * along + aside * aside + 1);
            const float lump = 0.8f * ffl_ramp(0, 0.6f * widest, out) *
                                   gullied((way){along * round, aside * round}, twists) +
                               fluted * flutes[i];
            const float whole = lowered * hill_at(&h, h.top + tilt * on,
                                                  out * squeeze * (1 + LUMPS * ffl_maxf(lump, -1)));
            const float rise = out < widest ? whole : 0, before = highest[i];
            second[i] = ffl_maxf(second[i], ffl_minf(before, rise));
            highest[i] = ffl_maxf(before, rise);
        }
    }
}

/* A lone tower is undercut all round, and so is sheer. In a massif it is a cone. */
static hill hill_for(site *s, float height)
{
    const float grown = ffl_towers_grown(s->rock.amount), base = grown * ffl_massif_base(s->rock.mass);
    const float joined = ffl_ramp(0.3f, 0.6f, s->rock.mass), sheer = next_unit(s), drawn = next_unit(s);
    const float own = height * (0.5f + 0.5f * grown) * (0.55f + 0.45f * s->rock.purity);
    const float cone = (0.9f + 0.5f * sheer * sheer) * (0.5f + 0.5f * s->rock.purity);
    return (hill){.top = base + own,
                  .slope = ffl_lerp(1.4f + 2.4f * sheer * s->rock.purity, cone, joined),
                  .crown = (24 + 0.3f * own * sheer) * (1.6f - 0.8f * joined),
                  .length = (15 + 1.7f * height * drawn * drawn) * (0.5f + 0.5f * joined),
                  .scree = 0.27f * own + 0.1f * base};
}

static void raise_tower(const dissolving *d, site s)
{
    const float crowded = ffl_ramp(0.2f, 0.6f, s.rock.mass);
    if (next_unit(&s) >= ffl_towers_grown(s.rock.amount) * (0.012f + 1.2f * crowded * crowded) ||
        s.rock.room < 70)
        return;
    const float size = next_unit(&s);
    const hill h = hill_for(&s, 95 + 165 * size * (0.3f + 0.7f * size * size));
    raise_hill(d, s, h, TOWER_REACH_M);
}

/* Between two joints that lie close, the cones have not yet parted. */
static void raise_ridge(const dissolving *d, site s)
{
    if (next_unit(&s) >= 0.75f * ffl_towers_grown(s.rock.amount) * ffl_ramp(0.38f, 0.6f, s.rock.mass) ||
        s.rock.room < 300)
        return;
    const float height = 130 + 110 * next_unit(&s);
    hill h = hill_for(&s, height);
    h.length = 300 + 260 * next_unit(&s);
    raise_hill(d, s, h, RIDGE_REACH_M);
}

/* Lesser peaks stand among the towers and on their shoulders, and are the last to go from a plain. */
static void raise_pinnacle(const dissolving *d, site s)
{
    const float crowded = ffl_ramp(0, 0.38f, s.rock.mass);
    if (next_unit(&s) >= ffl_towers_grown(s.rock.amount) * (0.03f + 0.6f * crowded) || s.rock.room < 50)
        return;
    /* Out on the plain, most are worn down to knolls. */
    const float size = next_unit(&s), spared = next_unit(&s);
    const float left =
        spared < 0.05f ? 1 : 0.14f + 0.86f * ffl_ramp(0.2f, 0.5f, s.rock.mass + 0.1f * size);
    hill h = hill_for(&s, left * (45 + 125 * size * size));
    h.slope *= left * (0.4f + 0.6f * left) + 0.02f;
    raise_hill(d, s, h, PINNACLE_REACH_M);
}

/* It is straight, and dies out toward its ends. */
static void cut_corridor(const dissolving *d, site s)
{
    const way joint = pick_joint(d, &s, 12);
    const float length = CORRIDOR_REACH_M * (0.45f + 0.5f * next_unit(&s)), size = next_unit(&s);
    const float width = 130 + 130 * size, depth = 0.25f + 0.5f * size;
    const ffl_box near = samples_within(d, &s, length + width);
    const double cell = cell_size(d->level);
    for (int64_t row = near.z; row < near.z + near.h; row++)
        for (int64_t column = near.x; column < near.x + near.w; column++) {
            const ptrdiff_t at = box_index(d->box, column, row);
            const float x = (float)((double)column * cell - s.x), z = (float)((double)row * cell - s.z);
            const float along = x * joint.east + z * joint.south;
            const float bend = CORRIDOR_BEND_M * ffl_wave(along / (0.7f * length) + 7 * size) +
                               240 * ffl_clampf(d->bays[at], -0.5f, 0.5f);
            const float aside = fabsf(z * joint.east - x * joint.south + bend);
            if (aside < width)
                d->cut[at] =
                    ffl_maxf(d->cut[at], depth * ffl_ramp(width, 0, aside) *
                                             ffl_ramp(length - 130, 0.3f * length, fabsf(along)));
        }
}

/* Most are small bowls, and a few are wide, or have fallen in and have steep sides. */
static void sink_hole(const dissolving *d, site s)
{
    const float pitted =
        ffl_ramp(0, 0.3f, s.rock.amount) * (1 - 0.85f * ffl_ramp(0.35f, 0.8f, s.rock.amount));
    if (next_unit(&s) >= pitted * (0.08f + 0.9f * s.rock.mass))
        return;
    const float size = next_unit(&s), fallen = next_unit(&s);
    const float radius = SINKHOLE_REACH_M * (1 - LUMPS) * (0.28f + 0.72f * size * size);
    const float depth = radius * (0.14f + 0.4f * fallen * fallen * fallen);
    if (radius > s.rock.room * (1 - LUMPS))
        return;
    const ffl_box near = samples_within(d, &s, radius / (1 - LUMPS));
    const double cell = cell_size(d->level);
    for (int64_t row = near.z; row < near.z + near.h; row++)
        for (int64_t column = near.x; column < near.x + near.w; column++) {
            const ptrdiff_t at = box_index(d->box, column, row);
            const float x = (float)((double)column * cell - s.x), z = (float)((double)row * cell - s.z);
            const float out = sqrtf(x * x + z * z) * lump_at(d, at, 0.5f) / radius;
            d->fall[at] = ffl_maxf(d->fall[at], depth * ffl_ramp(1, 0, out));
        }
}

typedef struct landform {
    const char *name;
    float spacing, reach;
    void (*make)(const dissolving *d, site s);
} landform;

/* The part of a landmass whose sites are its own. */
typedef struct bedrock {
    const ffl_limestone *rock;
    ffl_box box, own;
} bedrock;

/* Odd rows lie half a square further east. With no `bed`, it visits every site, and they have no rock.
 */
static void each_site(const dissolving *d, const bedrock *bed, const landform *form)
{
    const double cell = cell_size(d->level), wide = cell_size(d->solved), side = form->spacing;
    double west = (double)d->box.x * cell - form->reach, north = (double)d->box.z * cell - form->reach;
    double east = (double)(d->box.x + d->box.w) * cell + form->reach,
           south = (double)(d->box.z + d->box.h) * cell + form->reach;
    if (bed) {
        west = ffl_maxd(west, (double)(bed->own.x - 1) * wide);
        north = ffl_maxd(north, (double)(bed->own.z - 1) * wide);
        east = ffl_mind(east, (double)(bed->own.x + bed->own.w) * wide);
        south = ffl_mind(south, (double)(bed->own.z + bed->own.h) * wide);
    }
    const uint64_t seed = ffl_hash_text(d->land->settings.seed, form->name);
    for (int64_t row = ffl_floor(north / side); (double)row * side < south; row++)
        for (int64_t column = ffl_floor(west / side) - 1; (double)column * side < east; column++) {
            site s = {.dice = ffl_hash_cell(seed, column, row)};
            s.x = ((double)column + 0.5 * (double)(row & 1) + 0.85 * next_unit(&s)) * side;
            s.z = ((double)row + 0.85 * next_unit(&s)) * side;
            const ffl_box at = {ffl_floor(s.x / wide + 0.5), ffl_floor(s.z / wide + 0.5), 1, 1};
            if (bed && box_count(box_overlap(at, bed->own))) {
                const float x = (float)(s.x - (double)at.x * wide),
                            z = (float)(s.z - (double)at.z * wide);
                s.rock = bed->rock[box_index(bed->box, at.x, at.z)];
                s.rock.room -= sqrtf(x * x + z * z);
            }
            if (!bed || s.rock.room > 0)
                form->make(d, s);
        }
}

static void read_room(const dissolving *d, const bedrock *bed)
{
    const int depth = d->solved - d->level, side = 1 << depth, w = bed->box.w;
    const ffl_box both = box_overlap(d->box, (ffl_box){bed->box.x * side, bed->box.z * side,
                                                       (w - 1) * side, (bed->box.h - 1) * side});
    for (int64_t row = both.z; row < both.z + both.h; row++)
        for (int64_t column = both.x; column < both.x + both.w; column++) {
            const int x = (int)(column - bed->box.x * side), z = (int)(row - bed->box.z * side);
            const ffl_limestone *at = bed->rock + (z >> depth) * w + (x >> depth);
            const float corners[4] = {at[0].room, at[1].room, at[w].room, at[w + 1].room};
            float *room = d->room + box_index(d->box, column, row);
            *room = ffl_maxf(*room, ffl_bilinear(corners, 2, (float)(x & (side - 1)) / (float)side,
                                                 (float)(z & (side - 1)) / (float)side));
        }
}

static ffl_status dissolve(ffl_job *job, const ffl_landmass *m, ffl_landmass_name name, void *user)
{
    (void)job;
    const dissolving *d = user;
    const bedrock bed = {ffl_plane_in(&m->planes, &ffl_limestone_plane), m->box,
                         ffl_is_continent(d->land) ? ffl_piece_core(name, d->solved) : m->box};
    if (!bed.rock)
        return FFL_OK;
    if (d->room)
        read_room(d, &bed);
    each_site(d, &bed, &(landform){"towers", TOWER_SPACING_M, TOWER_REACH_M, raise_tower});
    each_site(d, &bed, &(landform){"ridges", RIDGE_SPACING_M, RIDGE_REACH_M, raise_ridge});
    each_site(d, &bed, &(landform){"pinnacles", PINNACLE_SPACING_M, PINNACLE_REACH_M, raise_pinnacle});
    if (d->level <= COARSEST_SINKHOLES)
        each_site(d, &bed, &(landform){"sinkholes", SINKHOLE_SPACING_M, SINKHOLE_REACH_M, sink_hole});
    return FFL_OK;
}

bool ffl_shows_towers(const ffl_land *land, int level)
{
    return level <= ffl_mini(COARSEST_TOWERS,
                             ffl_is_continent(land) ? land->solve_level + 2 : land->layout_level);
}

ffl_status ffl_add_towers(ffl_job *job, const ffl_land *land, ffl_box box, int level, float *height,
                          float *strain)
{
    const size_t count = box_count(box);
    float *flutes, *bends, *bays, *planes = FFL_SCRATCH(job, float, 5 * count);
    if (!planes)
        return FFL_FAIL_MEMORY(job->error);
    memset(planes, 0, 5 * count * sizeof *planes);
    /* Read as if at other levels, one noise gives flutes, bends and bays. */
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_OUTCROPS, box, level + 1, &flutes));
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_OUTCROPS, box, level - 2, &bays));
    FFL_TRY(ffl_land_noise_over(
        job, land, FFL_NOISE_OUTCROPS,
        (ffl_box){box.x + 7919 * ((int64_t)1 << (COARSEST_TOWERS - level)), box.z, box.w, box.h},
        level - 2, &bends));
    const int solved = ffl_maxi(level, land->solve_level);
    dissolving d = {land,
                    box,
                    level,
                    solved,
                    bays,
                    bends,
                    flutes,
                    planes,
                    planes + count,
                    planes + 2 * count,
                    planes + 3 * count,
                    ffl_is_continent(land) ? NULL : planes + 4 * count};
    const ffl_box near =
        box_grown(box_coarser(box, solved - level), (int)(RIDGE_REACH_M / cell_size(solved)) + 1);
    FFL_TRY(ffl_each_landmass_near(job, land, near, solved, dissolve, &d));
    int has_hills = 0;
    for (size_t i = 0; i < count; i++)
        has_hills |= d.highest[i] > 0;
    if (has_hills)
        each_site(&d, NULL,
                  &(landform){"corridors", CORRIDOR_SPACING_M, CORRIDOR_REACH_M + 130, cut_corridor});
    for (size_t i = 0; i < count; i++) {
        const float blend = ffl_minf(SADDLE_M, d.second[i]);
        const float shared = ffl_maxf(blend - (d.highest[i] - d.second[i]), 0);
        float rise = (d.highest[i] + 0.25f * shared * shared / (blend + 1e-3f)) * (1 - d.cut[i]);
        if (d.room && rise > 0) {
            const float back = ffl_maxf(
                d.room[i] - 90 * ffl_clampf(0.4f + 1.5f * bays[i] + 0.2f * flutes[i], 0, 2), 0);
            const float cliff = CLIFF * back * back / (back + 30), square = cliff * cliff;
            rise *= cliff / sqrtf(sqrtf(square * square + rise * rise * rise * rise) + 1e-6f);
        }
        d.highest[i] = rise;
        d.second[i] = height[i] + rise + 40 * bends[i] + 9 * flutes[i];
    }
    /* A massive bed stands as a cliff under a bench. */
    const float bedded = ffl_ramp(BED_M, 0.3f * BED_M, cell_size(level));
    float *steps = d.second, *hard = d.cut;
    FFL_PICK_KERNELS(ffl_texture, job->context)
        ->find_ledges(steps, (int)count, BED_M, (uint32_t)land->settings.seed, hard);
    for (size_t i = 0; i < count; i++) {
        const float rise = d.highest[i], exposed = bedded * ffl_ramp(8, 45, rise);
        const float ledge = steps[i] * exposed * ffl_ramp(-0.1f, 0.35f, bays[i] + 0.6f * flutes[i]);
        if (strain)
            strain[i] = ffl_lerp(strain[i], 0.86f + 0.55f * hard[i] + 0.9f * flutes[i] + 0.5f * bays[i],
                                 exposed);
        height[i] += ffl_minf(rise + ledge, FFL_TALLEST_TOWER) -
                     ffl_clampf(0.7f * (height[i] - land->settings.sea_level), 0, d.fall[i]);
    }
    return FFL_OK;
}
