/* Towers and sinkholes, one to each square of a lattice. Where towers crowd, the highest at each place
 * is the ground, which leaves saddles between pairs and star-shaped hollows between three or more. */
#include "base/hash.h"
#include "erosion/continents/pieces.h"
#include "erosion/karst/karst.h"
#include "erosion/landmass.h"

#include <string.h>

static const float TOWER_SPACING_M = 410, TOWER_REACH_M = 860;
static const float PINNACLE_SPACING_M = 250, PINNACLE_REACH_M = 255;
static const float SINKHOLE_SPACING_M = 170, SINKHOLE_REACH_M = 130;
static const float LUMPS = 0.3f;    /* how far an outline strays, as a share of its radius */
static const float LONGEST = 1.65f; /* a tower's length over its width, along the joints of the rock */
enum { COARSEST_SINKHOLES = 6 };

typedef struct dissolving {
    const ffl_land *land;
    ffl_box box;
    int level;
    const float *bays, *flutes; /* noises, wide and fine */
    float *base, *cores, *fall; /* metres; cores stand on the base */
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

typedef struct hill {
    float radius, height;
    float point; /* from 0, a dome with sheer sides, to 1, a cone */
} hill;

/* Hills are drawn out along the joints of the rock, which run about one way in all the land. */
static void raise_hill(const dissolving *d, site s, hill h, float *rise)
{
    const float length = 1 + (LONGEST - 1) * next_unit(&s);
    const float joint =
        1.6f * ffl_hash_unit(ffl_mix(d->land->settings.seed)) - 1.05f + 0.5f * next_unit(&s);
    const float east = (1 - joint * joint) / (1 + joint * joint),
                south = 2 * joint / (1 + joint * joint);
    const ffl_box near = samples_within(d, &s, h.radius / (1 - LUMPS));
    const double cell = cell_size(d->level);
    for (int64_t row = near.z; row < near.z + near.h; row++)
        for (int64_t column = near.x; column < near.x + near.w; column++) {
            const ptrdiff_t at = box_index(d->box, column, row);
            const float x = (float)((double)column * cell - s.x), z = (float)((double)row * cell - s.z);
            const float along = x * east + z * south, across = (z * east - x * south) * length;
            const float out = sqrtf(along * along + across * across) *
                              lump_at(d, at, 1.25f - 1.1f * h.point) / h.radius,
                        square = out * out;
            if (out >= 1)
                continue;
            const float dome = 1 - square * square * (3 - 2 * square);
            const float cone = ffl_lerp(1 - 1.1f * square / (0.1f + out), ffl_ramp(1, 0, out), 0.3f);
            rise[at] = ffl_maxf(rise[at], h.height * ffl_lerp(dome, cone, h.point));
        }
}

static float grown_at(const site *s)
{
    return ffl_ramp(0.3f, 0.9f, s->rock.amount);
}

static float widest_at(const site *s)
{
    return ffl_minf(s->rock.room, TOWER_REACH_M) * (1 - LUMPS);
}

/* A core with sheer sides stands on a cone. On the plain that is a little scree, and in a massif it is
 * most of the hill. */
static void raise_tower(const dissolving *d, site s)
{
    const float grown = grown_at(&s), massif = s.rock.massif * grown;
    if (next_unit(&s) >= grown * (0.09f + 1.4f * massif))
        return;
    const float joined = ffl_ramp(0.4f, 0.95f, massif), core = 95 + 110 * next_unit(&s);
    const float foot = ffl_minf(core * 1.35f + 300 * joined, widest_at(&s));
    if (foot < 85)
        return;
    const float radius = ffl_minf(core, foot / 1.25f), size = 0.6f + 0.4f * grown;
    const float height = size * radius * (0.8f + 0.55f * next_unit(&s)) * (1 - 0.52f * joined);
    raise_hill(d, s, (hill){foot, size * foot * (0.24f + 0.16f * joined * next_unit(&s)), 1}, d->base);
    raise_hill(d, s, (hill){radius, height, 0.2f + 0.3f * next_unit(&s) + 0.5f * joined}, d->cores);
}

/* Lesser peaks stand among the towers and on their shoulders, most of all where a massif breaks up. */
static void raise_pinnacle(const dissolving *d, site s)
{
    const float grown = grown_at(&s), massif = s.rock.massif * grown;
    if (next_unit(&s) >= grown * (0.012f + 1.2f * massif * (1.1f - massif)))
        return;
    const float radius = 60 + 65 * next_unit(&s),
                height = radius * (0.8f + 0.8f * next_unit(&s)) * (1 - 0.5f * massif);
    if (1.4f * radius > widest_at(&s))
        return;
    raise_hill(d, s, (hill){1.4f * radius, 0.25f * radius, 1}, d->base);
    raise_hill(d, s, (hill){radius, height, 0.25f + 0.35f * next_unit(&s) + 0.4f * massif}, d->cores);
}

/* Most are small bowls, and a few are wide, or have fallen in and have steep sides. */
static void sink_hole(const dissolving *d, site s)
{
    const float pitted =
        ffl_ramp(0, 0.3f, s.rock.amount) * (1 - 0.85f * ffl_ramp(0.35f, 0.8f, s.rock.amount));
    if (next_unit(&s) >= pitted * (0.08f + 0.9f * s.rock.massif))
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

/* Odd rows lie half a square further east. */
static void each_site(const dissolving *d, const ffl_landmass *m, ffl_box own, int solved,
                      const landform *form)
{
    const ffl_limestone *rock = ffl_plane_in(&m->planes, &ffl_limestone_plane);
    const double cell = cell_size(d->level), wide = cell_size(solved), side = form->spacing;
    const double west = ffl_maxd((double)d->box.x * cell - form->reach, (double)m->box.x * wide);
    const double north = ffl_maxd((double)d->box.z * cell - form->reach, (double)m->box.z * wide);
    const double east = ffl_mind((double)(d->box.x + d->box.w) * cell + form->reach,
                                 (double)(m->box.x + m->box.w) * wide);
    const double south = ffl_mind((double)(d->box.z + d->box.h) * cell + form->reach,
                                  (double)(m->box.z + m->box.h) * wide);
    const uint64_t seed = ffl_hash_text(d->land->settings.seed, form->name);
    for (int64_t row = ffl_floor(north / side); (double)row * side < south && own.w; row++)
        for (int64_t column = ffl_floor(west / side) - 1; (double)column * side < east; column++) {
            site s = {.dice = ffl_hash_cell(seed, column, row)};
            s.x = ((double)column + 0.5 * (double)(row & 1) + 0.85 * next_unit(&s)) * side;
            s.z = ((double)row + 0.85 * next_unit(&s)) * side;
            const ffl_box at = {ffl_floor(s.x / wide + 0.5), ffl_floor(s.z / wide + 0.5), 1, 1};
            if (!box_count(box_overlap(at, own)))
                continue;
            s.rock = rock[box_index(m->box, at.x, at.z)];
            if (s.rock.room > 0)
                form->make(d, s);
        }
}

ffl_status ffl_add_towers(ffl_job *job, const ffl_land *land, ffl_box box, int level, float *height)
{
    if (level > (ffl_is_continent(land) ? land->solve_level + 2 : land->layout_level))
        return FFL_OK;
    const size_t count = box_count(box);
    float *flutes, *bays, *rise = FFL_SCRATCH(job, float, 3 * count);
    if (!rise)
        return FFL_FAIL_MEMORY(job->error);
    memset(rise, 0, 3 * count * sizeof *rise);
    /* Read as if at other levels, one noise gives both flutes and bays. */
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_OUTCROPS, box, level + 1, &flutes));
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_OUTCROPS, box, level - 2, &bays));
    const dissolving d = {land, box, level, bays, flutes, rise, rise + count, rise + 2 * count};
    const int solved = ffl_maxi(level, land->solve_level);
    const ffl_box near =
        box_grown(box_coarser(box, solved - level), (int)(TOWER_REACH_M / cell_size(solved)) + 1);
    ffl_landmass_name *names;
    int landmasses;
    FFL_TRY(ffl_landmasses_near(job, land, near, solved, &names, &landmasses));
    for (int i = 0; i < landmasses; i++) {
        ffl_cached cached;
        FFL_TRY(ffl_landmass_get(job, land, names[i], solved, &cached));
        const ffl_landmass *m = cached.data;
        const ffl_box own = !ffl_plane_in(&m->planes, &ffl_limestone_plane) ? (ffl_box){0}
                            : ffl_is_continent(land) ? ffl_piece_core(names[i], solved)
                                                     : m->box;
        each_site(&d, m, own, solved,
                  &(landform){"towers", TOWER_SPACING_M, TOWER_REACH_M, raise_tower});
        each_site(&d, m, own, solved,
                  &(landform){"pinnacles", PINNACLE_SPACING_M, PINNACLE_REACH_M, raise_pinnacle});
        if (level <= COARSEST_SINKHOLES)
            each_site(&d, m, own, solved,
                      &(landform){"sinkholes", SINKHOLE_SPACING_M, SINKHOLE_REACH_M, sink_hole});
        ffl_cache_release(job->context, &cached);
    }
    for (size_t i = 0; i < count; i++)
        height[i] += ffl_minf(d.base[i] + d.cores[i], FFL_TALLEST_TOWER) -
                     ffl_clampf(0.7f * (height[i] - land->settings.sea_level), 0, d.fall[i]);
    return FFL_OK;
}
