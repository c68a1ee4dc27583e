/* The streams of the tier above as links, and the deltas of the great ones. */
#include "erosion/continents/laying.h"

#include "base/hash.h"

static const float HEAD_SHARE = 0.15f; /* of its catchment that a trunk starts with */
static const float FORK_CELLS = 300;   /* a trunk that starts with this many has left another */
static const float FORK_FALL_M = 0.05f;

enum { MOST_ARMS = 5 };
/* The length of a delta, over the root of its river's catchment; and its range in cells. */
static const float DELTA_RATE = 0.075f, SHORTEST_DELTA = 1.1f, LONGEST_DELTA = 4.2f;
static const float LEAST_DELTA_RUNOFF = 1.5e9f;
static const float STEEPEST_DELTA = 0.003f, MOST_DROWNED_M = 4;

/* A solved piece. */
typedef struct source {
    const ffl_landmass *m;
    const uint8_t *ways;
    const ffl_shore *shores;
    const ffl_stream_bed *beds;
} source;

/* A stream's corners are cut, but only as every piece that has the sample would cut them. */
static void place_of(const source *s, int i, double *x, double *z)
{
    const ffl_landmass *m = s->m;
    const uint8_t *ways = s->ways;
    const int w = m->box.w, row = i / w, kind = ways[i] & FFL_LINK_TRUNK;
    int donor = WAY_NONE;
    float most = 0;
    for (int way = 0; m->area[i] > 0 && way < WAYS; way++) {
        const int j = i + way_offset(way, w);
        if ((ways[j] & WAY_MASK) == (way ^ 1) && (ways[j] & kind) == kind && s->beds[j].area > most) {
            most = s->beds[j].area;
            donor = way;
        }
    }
    *x = (double)(m->box.x + i % w);
    *z = (double)(m->box.z + row);
    if (donor != WAY_NONE) {
        *x += 0.25 * (way_x(donor) + way_x(ways[i] & WAY_MASK));
        *z += 0.25 * (way_z(donor) + way_z(ways[i] & WAY_MASK));
    }
}

/* Whether a piece has this many samples to every side of one. */
static bool has_room(const source *s, int i, int cells)
{
    const int column = i % s->m->box.w, row = i / s->m->box.w;
    return ffl_mini(ffl_mini(column, s->m->box.w - 1 - column), ffl_mini(row, s->m->box.h - 1 - row)) >=
           cells;
}

/* The trunk or the handed-on stream that feeds a sample, or else the sample itself. */
static int feeder_of(const source *s, int i)
{
    int feeder = i;
    for (int way = 0; way < WAYS; way++) {
        const int j = i + way_offset(way, s->m->box.w);
        if ((s->ways[j] & WAY_MASK) == (way ^ 1) &&
            s->ways[j] & (FFL_LINK_TRUNK | FFL_LINK_HANDED_ON) &&
            (feeder == i || s->beds[j].area > s->beds[feeder].area))
            feeder = j;
    }
    return feeder;
}

/* Water has one way down, so where a river forks, one arm starts beside the other. */
static int fork_above(const source *s, int i, int level)
{
    const ffl_landmass *m = s->m;
    const int feeder = feeder_of(s, i);
    if (s->beds[i].area < FORK_CELLS * cell_size(2 * level) ||
        (feeder != i && s->ways[feeder] & FFL_LINK_TRUNK) || !(s->ways[i] & FFL_LINK_TRUNK))
        return i;
    int fork = i;
    for (int way = 0; way < WAYS; way++) {
        const int j = i + way_offset(way, m->box.w);
        if (s->ways[j] & FFL_LINK_TRUNK && s->beds[j].area >= s->beds[i].area &&
            way != (s->ways[i] & WAY_MASK) && (fork == i || s->beds[j].height > s->beds[fork].height))
            fork = j;
    }
    return fork;
}

/* `carrier` is the end whose water it has. */
static ffl_link link_between(const source *s, int i, int next, int carrier)
{
    const ffl_landmass *m = s->m;
    const float area = s->beds[carrier].area;
    ffl_link k = {.corners = 2,
                  .is_mouth = m->area[next] == 0,
                  .top = s->beds[i].height,
                  .bottom = s->beds[next].height,
                  .first_area = area,
                  .area = area,
                  .wet = m->area[carrier] / area,
                  .lake = {.level = FFL_NO_LAKE}};
    if (m->lake[i] && !k.is_mouth) {
        k.lake = m->river_lakes[m->lake[i] - m->first_river_lake];
        k.leaves_lake = m->lake[next] != m->lake[i];
        k.is_offshore = true;
        for (int way = 0; way < WAYS; way++)
            k.is_offshore &= m->lake[i + way_offset(way, m->box.w)] == m->lake[i];
    }
    place_of(s, i, &k.x[0], &k.z[0]);
    place_of(s, next, &k.x[1], &k.z[1]);
    /* The finer coast may lie further out. */
    while (k.is_mouth && has_room(s, next, 2) && k.corners < FFL_MOST_CORNERS &&
           s->shores[next].inland > -6 * FFL_SHORE_STEPS / 5) {
        int best = next;
        for (int way = 0; way < WAYS; way++)
            if (s->shores[next + way_offset(way, m->box.w)].inland < s->shores[best].inland)
                best = next + way_offset(way, m->box.w);
        if (best == next)
            break;
        place_of(s, next = best, &k.x[k.corners], &k.z[k.corners]);
        k.corners++;
    }
    return k;
}

/* Turns a direction by about twice `turn` radians. */
static void turn_by(float turn, const float from[2], float to[2])
{
    const float cosine = (1 - turn * turn) / (1 + turn * turn), sine = 2 * turn / (1 + turn * turn);
    to[0] = from[0] * cosine - from[1] * sine;
    to[1] = from[0] * sine + from[1] * cosine;
}

/* A great river builds out into the sea along several arms. Each tier does so, and so the arms of the
 * largest branch again. Returns how many have room. */
static int add_delta(ffl_laying *l, const source *s, int i, int level, ffl_link mouth)
{
    const ffl_landmass *m = s->m;
    const float length =
        ffl_minf(DELTA_RATE * sqrtf(mouth.area * mouth.wet) / cell_size(level), LONGEST_DELTA);
    if (length < SHORTEST_DELTA || mouth.area * mouth.wet < LEAST_DELTA_RUNOFF || mouth.top < 0 ||
        mouth.bottom < l->t->land->deep - MOST_DROWNED_M ||
        mouth.top - mouth.bottom > 20 + STEEPEST_DELTA * length * cell_size(level))
        return 0;
    float out[2] = {0, 0};
    for (int n = 0; n < 49; n++) {
        const int east = n % 7 - 3, south = n / 7 - 3;
        const float sea = s->shores[i + south * m->box.w + east].inland <= 0;
        out[0] += sea * (float)east;
        out[1] += sea * (float)south;
    }
    const float size = sqrtf(out[0] * out[0] + out[1] * out[1]);
    if (size == 0)
        return 0;
    const int arms = length < 1.8f ? 3 : MOST_ARMS, before = l->link_count;
    const uint64_t dice =
        ffl_hash_cell(l->t->land->settings.seed, ffl_floor(mouth.x[0]), ffl_floor(mouth.z[0]));
    for (int arm = 0; arm < arms; arm++) {
        const float luck = ffl_hash_unit(ffl_hash(dice, (uint64_t)arm));
        const float side = ((float)arm + 0.6f * luck - 0.3f) / (float)(arms - 1) * 2 - 1;
        const float stride = (0.6f + length * (1 - 0.25f * side * side - 0.2f * luck)) / (3 * size);
        ffl_link k = mouth;
        k.corners = FFL_MOST_CORNERS;
        k.lobe = 0.22f * length;
        k.first_area = k.area = mouth.area * (arm == arms / 2 ? 0.6f : 0.04f + 0.15f * luck);
        for (int n = 1; n < k.corners; n++) {
            float way[2];
            /* The arms of one side leave the middle one together. */
            turn_by(n > 1 ? 0.7f * side : arm == arms / 2 ? 0 : side < 0 ? -0.35f : 0.35f, out, way);
            k.x[n] = k.x[n - 1] + (n > 1 ? stride : 0.3f * length / size) * way[0];
            k.z[n] = k.z[n - 1] + (n > 1 ? stride : 0.3f * length / size) * way[1];
        }
        const ptrdiff_t tip = box_index(m->box, ffl_floor(k.x[3] + 0.5), ffl_floor(k.z[3] + 0.5));
        if (s->shores[tip].inland < -2 * FFL_SHORE_STEPS / 5)
            l->links[l->link_count++] = k;
    }
    return l->link_count - before;
}

static void add_links(ffl_laying *l, const source *s, int i, int level)
{
    const ffl_landmass *m = s->m;
    ffl_link k = link_between(s, i, i + way_offset(s->ways[i] & WAY_MASK, m->box.w), i);
    const int fork = fork_above(s, i, level);
    if (fork != i) {
        ffl_link arm = link_between(s, fork, i, i);
        arm.top = ffl_maxf(arm.top, arm.bottom + FORK_FALL_M);
        l->links[l->link_count++] = arm;
    } else if (feeder_of(s, i) == i) {
        k.first_area *= HEAD_SHARE;
    }
    if (!k.is_mouth || !has_room(s, i, 8) || !add_delta(l, s, i, level, k))
        l->links[l->link_count++] = k;
}

static ffl_status read_piece(ffl_job *job, ffl_laying *l, const ffl_landmass *m, ffl_box core,
                             int level)
{
    const source s = {m, ffl_plane_in(&m->planes, &ffl_link_plane),
                      ffl_plane_in(&m->planes, &ffl_shore_plane),
                      ffl_plane_in(&m->planes, &ffl_stream_bed_plane)};
    if (!s.ways || !s.shores || !s.beds)
        return FFL_FAIL(job->error, FFL_ERROR_ARGUMENT, "", "the land is not a piece of a continent");
    const ffl_box both = box_overlap(l->above, ffl_piece_within_reach(m, level));
    size_t room = (size_t)l->link_count + 1;
    for (int64_t z = both.z; z < both.z + both.h; z++)
        for (int64_t x = both.x; x < both.x + both.w; x++)
            room += s.ways[box_index(m->box, x, z)] & FFL_LINK_HANDED_ON ? 1 + MOST_ARMS : 0;
    ffl_link *links = FFL_SCRATCH(job, ffl_link, room);
    if (!links)
        return FFL_FAIL_MEMORY(job->error);
    for (int n = 0; n < l->link_count; n++)
        links[n] = l->links[n];
    l->links = links;
    for (int64_t z = both.z; z < both.z + both.h; z++)
        for (int64_t x = both.x; x < both.x + both.w; x++) {
            const int i = (int)box_index(m->box, x, z);
            if (x >= core.x && x < core.x + core.w && z >= core.z && z < core.z + core.h) {
                l->old_coast[box_index(l->above, x, z)] = (float)s.shores[i].inland / FFL_SHORE_STEPS;
                l->old_alluvium[box_index(l->above, x, z)] = (float)s.shores[i].alluvium / 255;
            }
            if (s.ways[i] & FFL_LINK_HANDED_ON)
                add_links(l, &s, i, level);
        }
    return FFL_OK;
}

ffl_status ffl_read_links(ffl_job *job, ffl_laying *l, int level)
{
    const ffl_land *land = l->t->land->settings.continents->land;
    ffl_landmass_name *names;
    int count;
    FFL_TRY(ffl_landmasses_near(job, land, l->above, level, &names, &count));
    l->old_coast = FFL_SCRATCH(job, float, box_count(l->above));
    l->old_alluvium = FFL_SCRATCH(job, float, box_count(l->above));
    if (!l->old_coast || !l->old_alluvium)
        return FFL_FAIL_MEMORY(job->error);
    for (int n = 0; n < count; n++) {
        ffl_cached cached;
        FFL_TRY(ffl_landmass_get(job, land, names[n], level, &cached));
        const ffl_status status =
            read_piece(job, l, cached.data, ffl_piece_core(names[n], level), level);
        ffl_cache_release(job->context, &cached);
        FFL_TRY(status);
    }
    return FFL_OK;
}
