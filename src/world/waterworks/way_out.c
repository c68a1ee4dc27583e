/* A flood from the water's start that always takes the lowest cell next. It is tried on a small, fine
 * patch first, and on wider and coarser ones until the water finds an end. */
#include "world/waterworks/way_out.h"

#include "base/hash.h"
#include "base/heap.h"
#include "erosion/lattice.h"

enum { HALF = 64, SIDE = 2 * HALF + 1, CELLS = SIDE * SIDE };

static const double FINEST_CELL_M = 2;
/* Each metre of the way counts as this much height, so that it runs straight over level ground. */
static const float LENGTH_COST = 0.004f;
/* And each metre by which it comes too near a pad. */
static const float CROWDING_COST = 30;
/* And each metre from the nearest ordered river, up to a reach, so that it does not run beside one. */
static const float PULL_COST = 0.15f, PULL_REACH_M = 250;
/* Rather than back up a gentle valley, it cuts through a dam this much higher. */
static const float MOST_DAM_M = 25;

typedef struct patch {
    ffl_domain domain;
    double cell;
    ffl_sounding found;
    float *past_pads, *run;
    float *apart; /* metres from an ordered river that the water could join */
    int *from;    /* the cell by which each was reached; itself for a start; -1 if it was not */
    int *bed;     /* a stream in the cell that the water could join, or -1 */
    ffl_heap heap;
} patch;

static double x_of(const patch *p, int i)
{
    return (double)(p->domain.window.column + i % SIDE) * p->cell;
}

static double z_of(const patch *p, int i)
{
    const int row = i / SIDE;
    return (double)(p->domain.window.row + row) * p->cell;
}

/* -1 outside the patch. */
static int cell_at(const patch *p, double x, double z)
{
    const int64_t column = ffl_floor(x / p->cell + 0.5) - p->domain.window.column;
    const int64_t row = ffl_floor(z / p->cell + 0.5) - p->domain.window.row;
    return column < 0 || row < 0 || column >= SIDE || row >= SIDE ? -1 : (int)(row * SIDE + column);
}

static bool is_at_bounds(const patch *p, const ffl_way_out *way, int i)
{
    const double x = x_of(p, i), z = z_of(p, i);
    return !ffl_areas_meet(ffl_area_grown(way->bounds, -2 * p->cell), (ffl_area){x, z, x, z});
}

static bool is_on_edge(const patch *p, const ffl_way_out *way, int i)
{
    return i < SIDE || i >= CELLS - SIDE || i % SIDE == 0 || i % SIDE == SIDE - 1 ||
           is_at_bounds(p, way, i);
}

static bool may_join(const ffl_bed *b, float level)
{
    return !b->is_moved && !b->is_dry && b->at.level < level;
}

/* A stream's points can be further apart than the cells, so the links between them are marked. */
static void mark_streams(patch *p, const ffl_beds *streams, float level)
{
    for (size_t n = 0; n < streams->count; n++) {
        const ffl_bed *b = &streams->beds[n], *a = b - (!b->starts_line && may_join(b - 1, level));
        const ffl_segment link = ffl_segment_between(b->at.x, b->at.z, a->at.x, a->at.z);
        for (int step = 0; may_join(b, level) && step <= 2 * link.length / p->cell; step++) {
            const double along = 0.5 * step * p->cell;
            const int i = cell_at(p, link.x + along * link.east, link.z + along * link.south);
            if (i >= 0)
                p->bed[i] = (int)n - (2 * along > link.length);
        }
    }
}

/* A channel's level is rounded down, so a river's own mouth would seem lower than itself. */
static bool may_join_river(const ffl_beside *river, const ffl_way_out *way, double cell)
{
    return river->past < 0.25 * cell - 0.2f * river->width &&
           river->level < water_step_below(way->from.level) && river->width > 0.6f * way->from.width;
}

/* Two sweeps, down and then up. */
static void measure_apart(patch *p, const ffl_way_out *way)
{
    for (int i = 0; i < CELLS; i++)
        p->apart[i] =
            p->found.beside && may_join_river(&p->found.beside[i], way, p->cell) ? 0 : PULL_REACH_M;
    for (int n = 0; p->found.beside && n < 2 * CELLS; n++) {
        const int i = n < CELLS ? n : 2 * CELLS - 1 - n;
        for (int side = 0; side < WAYS && !is_on_edge(p, way, i); side++)
            p->apart[i] = ffl_minf(p->apart[i], p->apart[i + way_offset(side, SIDE)] +
                                                    way_length(side) * (float)p->cell);
    }
}

static ffl_status lay_patch(ffl_job *job, const ffl_waterworks *works, const ffl_way_out *way,
                            double cell, patch *p)
{
    const double x = way->lake ? way->lake->place.x : way->from.x;
    const double z = way->lake ? way->lake->place.z : way->from.z;
    *p = (patch){
        {.window = {ffl_floor(x / cell) - HALF, ffl_floor(z / cell) - HALF, SIDE, SIDE, cell, cell}},
        cell,
        .run = FFL_SCRATCH(job, float, CELLS),
        .apart = FFL_SCRATCH(job, float, CELLS),
        .from = FFL_SCRATCH(job, int, CELLS),
        .bed = FFL_SCRATCH(job, int, CELLS),
        .heap = {FFL_SCRATCH(job, uint64_t, CELLS), 0}};
    if (!p->run || !p->apart || !p->from || !p->bed || !p->heap.entries)
        return FFL_FAIL_MEMORY(job->error);
    for (int i = 0; i < CELLS; i++)
        p->from[i] = p->bed[i] = -1;
    FFL_TRY(ffl_sound(job, works, FFL_AFTER_RIVERS, NULL, &p->domain, &p->found));
    measure_apart(p, way);
    return ffl_find_held(job, works, &p->domain, way->from.width + 2 * cell + 8, &p->past_pads);
}

static void reach(patch *p, const ffl_way_out *way, int i, int from, float run)
{
    const float room = 0.7f * way->from.width + (float)p->cell + 6;
    p->from[i] = from;
    p->run[i] = run;
    ffl_heap_push(&p->heap,
                  ffl_maxf(p->found.ground[i], p->found.surface[i]) + LENGTH_COST * run +
                      PULL_COST * p->apart[i] + CROWDING_COST * ffl_maxf(room - p->past_pads[i], 0),
                  i);
}

/* A lake's water may leave from anywhere on its shore. */
static void start(patch *p, const ffl_way_out *way)
{
    if (!way->lake) {
        const int i = cell_at(p, way->from.x, way->from.z);
        reach(p, way, i, i, 0);
        return;
    }
    const ffl_feature *const *lake = p->found.lake;
    for (int i = 0; i < CELLS; i++)
        if (lake[i] && p->found.surface[i] == way->from.level)
            p->from[i] = i;
    for (int i = 0; i < CELLS; i++)
        for (int side = 0; p->from[i] == i && !is_on_edge(p, way, i) && side < WAYS; side++)
            if (p->from[i + way_offset(side, SIDE)] < 0)
                reach(p, way, i + way_offset(side, SIDE), i, 0);
}

/* The level of the water in a cell that the way could end in, or FFL_DRY. */
static float end_level(const patch *p, const ffl_beds *streams, const ffl_way_out *way, int i)
{
    const ffl_beside *river = p->found.beside ? &p->found.beside[i] : NULL;
    const float *surface = p->found.surface;
    if (p->bed[i] >= 0)
        return streams->beds[p->bed[i]].at.level;
    if (river && may_join_river(river, way, p->cell))
        return river->level;
    /* A channel that is dug below the sea's level is not the sea. */
    const bool is_channel = river && river->past < p->cell;
    bool is_still = !is_channel && surface[i] <= way->from.level && !is_on_edge(p, way, i);
    /* Nor is the stream's own old bed a lake, however level it lies. */
    const double out = ffl_maxd(way->lake ? 0 : 0.8 * way->from.width + 2, p->cell);
    for (int side = 0; is_still && side < WAY_SE; side++) {
        const int j = cell_at(p, x_of(p, i) + out * way_x(side), z_of(p, i) + out * way_z(side));
        is_still = j >= 0 && fabsf(surface[j] - surface[i]) < 0.5f * FFL_WATER_STEP;
    }
    return is_still && p->from[i] != i ? surface[i] : FFL_DRY;
}

/* Returns the cell at which the flood ends, or -1 if it had no start. */
static int flood(patch *p, const ffl_beds *streams, ffl_way_out *way)
{
    start(p, way);
    const float *ground = p->found.ground;
    int uphill = -1; /* where it first came to its bounds, higher than it started */
    while (p->heap.count) {
        const int i = ffl_heap_pop(&p->heap);
        if (uphill >= 0 && ground[i] > ground[uphill] + MOST_DAM_M)
            break;
        way->end = end_level(p, streams, way, i);
        if (way->end == FFL_DRY && is_at_bounds(p, way, i) && ground[i] > way->from.level) {
            uphill = uphill < 0 ? i : uphill;
            continue;
        }
        if (way->end > FFL_DRY || is_on_edge(p, way, i))
            return i;
        for (int side = 0; side < WAYS; side++)
            if (p->from[i + way_offset(side, SIDE)] < 0)
                reach(p, way, i + way_offset(side, SIDE), i,
                      p->run[i] + way_length(side) * (float)p->cell);
    }
    way->end = FFL_DRY;
    return uphill;
}

static void halve(ffl_station *stations, size_t count)
{
    for (size_t i = count; --i;) {
        const ffl_station a = stations[i - 1], b = stations[i];
        stations[2 * i] = b;
        stations[2 * i - 1] = (ffl_station){0.5 * (a.x + b.x), 0.5 * (a.z + b.z), .level = 0};
    }
}

/* Bends of a few widths, on others that are about as long as what the patch could not see. */
static void wind(ffl_station *stations, size_t count, double width, double cell, uint64_t seed)
{
    const double bend = 4 * width + 8;
    ffl_station before = *stations;
    double along = 0;
    for (size_t i = 1; i + 1 < count; i++) {
        ffl_station *s = &stations[i];
        const ffl_segment way = ffl_segment_between(before.x, before.z, s[1].x, s[1].z);
        along += 0.5 * way.length;
        const double to_end = ffl_mind(along, 0.5 * way.length * (double)(count - 1 - i));
        const double aside =
            ffl_mind(0.25 * bend, cell) * ffl_sway(seed, along / bend) * ffl_mind(to_end / bend, 1) +
            0.7 * cell * ffl_sway(seed + 1, along / (3 * cell + bend)) *
                ffl_mind(to_end / (3 * cell), 1);
        before = *s;
        s->x -= aside * way.south;
        s->z += aside * way.east;
    }
}

static ffl_status draw(ffl_job *job, const patch *p, int end, uint64_t seed, ffl_way_out *way)
{
    size_t count = 2;
    for (int i = p->from[end]; p->from[i] != i; i = p->from[i])
        count++;
    int halvings = 0;
    while (halvings < 6 && p->cell > ffl_clampd(0.5 * way->from.width, 4, 40) * (1 << halvings))
        halvings++;
    ffl_station *s = way->stations = FFL_SCRATCH(job, ffl_station, count << halvings);
    if (!s)
        return FFL_FAIL_MEMORY(job->error);
    for (int i = end, n = (int)count; n--; i = p->from[i])
        s[n] = (ffl_station){x_of(p, i), z_of(p, i), .level = 0};
    if (!way->lake)
        s[0] = (ffl_station){way->from.x, way->from.z, .level = 0};
    if (way->joins)
        s[count - 1] = (ffl_station){way->joins->at.x, way->joins->at.z, .level = 0};
    ffl_smooth_course(s, count);
    for (; halvings--; count = 2 * count - 1) {
        halve(s, count);
        ffl_smooth_course(s, 2 * count - 1);
    }
    wind(s, count, way->from.width, p->cell, seed);
    way->count = count;
    return FFL_OK;
}

ffl_status ffl_find_way_out(ffl_job *job, const ffl_waterworks *works, const ffl_beds *streams,
                            ffl_way_out *way)
{
    double cell = FINEST_CELL_M;
    while (cell < 0.25 * way->from.width ||
           (way->lake && cell * HALF < 0.7 * ffl_area_span(way->lake->place.bounds)))
        cell *= 2;
    const ffl_mark mark = ffl_scratch_mark(job);
    for (way->count = 0;; cell *= 2) {
        patch p;
        FFL_TRY(lay_patch(job, works, way, cell, &p));
        mark_streams(&p, streams, way->from.level);
        const int end = flood(&p, streams, way);
        if (end < 0)
            return FFL_OK;
        way->joins = p.bed[end] >= 0 ? &streams->beds[p.bed[end]] : NULL;
        if (way->end > FFL_DRY || is_at_bounds(&p, way, end))
            return draw(job, &p, end, ffl_hash_double(works->world->natural->seed, way->from.level),
                        way);
        ffl_scratch_rewind(job, mark);
    }
}
