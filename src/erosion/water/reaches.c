/* Grading a lifted river. From step to step, its level is the last one held between the bed and the
 * bank. A chain of such clamps is itself one clamp, which closes to a single value once the river has
 * fallen by its own depth. So a reach looks upstream only that far, and yet gets the very bits that it
 * would get from the spring. */
#include "base/memory.h"
#include "erosion/channels.h"
#include "erosion/tiles.h"
#include "erosion/water/grading.h"

#include <string.h>

enum { MOST_LEVELS_DOWN = 5 }; /* from the solve level; steps get no closer below that */

static const double STEP_IN_CELLS = 0.5, WIDEST_STEP_M = 16;
static const float BANK_BEYOND_M = 0.25f;

/* Where a step is lifted: shares of the way to the bank, and of the depth under the water's level. */
enum { MIDDLE, LEFT_BANK, RIGHT_BANK, BED, LEFT_BED, RIGHT_BED, PROBES };
static const struct {
    float aside, down;
} PROBE[PROBES] = {{0, 0}, {-1, 0}, {1, 0}, {0, 1}, {-0.45f, 0.8f}, {0.45f, 0.8f}};

void ffl_lay_reach(const ffl_land *land, const ffl_landmass *m, int node, double spacing,
                   ffl_reach *reach)
{
    const ffl_river_node *first = &m->nodes[node];
    const double cell = cell_size(land->solve_level);
    ffl_piece pieces[2];
    int count = ffl_pieces_of(land, m, node, FFL_COURSE_CHANNEL, pieces);
    reach->count = 0;
    /* A river that runs through a lake's deepest point does not start again there. */
    for (int i = first->is_start && first->above != node; i < count; i++) {
        const ffl_piece *piece = &pieces[i];
        int steps = (int)ffl_clampd(0.6 * ffl_piece_speed(piece) / spacing, 1, FFL_MOST_PIECE_STEPS);
        for (int step = reach->count > 0; step <= steps; step++) {
            ffl_course_point p = step == 0       ? piece->start
                                 : step == steps ? piece->end
                                                 : ffl_piece_at(piece, (double)step / steps);
            float level = water_step_below(p.level);
            reach->steps[reach->count++] =
                (ffl_river_step){.x = (double)m->box.x * cell + p.x,
                                 .z = (double)m->box.z * cell + p.z,
                                 .width = p.width,
                                 .area = p.area,
                                 .lifted = level,
                                 .bed = FFL_NOWHERE,
                                 .bank = level,
                                 .level = level,
                                 .in_lake = first->is_still && m->nodes[first->next].is_still};
        }
    }
}

static float held(float level, const ffl_river_step *step)
{
    return step->in_lake ? step->bank : ffl_minf(ffl_maxf(level, step->bed), step->bank);
}

/* The lake whose surface the river is at, or 0. A reach is drawn through three nodes. */
static int lake_at(const ffl_landmass *m, int node, float level)
{
    for (int n = 0; n < 3; n++, node = m->nodes[node].next)
        if (m->nodes[node].is_still && ffl_is_lake(m, m->lake[m->nodes[node].sample], level))
            return m->lake[m->nodes[node].sample];
    return 0;
}

static void place_probes(const ffl_reach *reach, int i, double *x, double *z, float *heights)
{
    const ffl_river_step *step = &reach->steps[i], *before = &reach->steps[ffl_maxi(i - 1, 0)],
                         *after = &reach->steps[ffl_mini(i + 1, reach->count - 1)];
    double dx = after->x - before->x, dz = after->z - before->z;
    double scale = (0.5f * step->width + BANK_BEYOND_M) / (sqrt(dx * dx + dz * dz) + 1e-9);
    for (int k = 0; k < PROBES; k++) {
        x[k] = step->x - PROBE[k].aside * scale * dz;
        z[k] = step->z + PROBE[k].aside * scale * dx;
        heights[k] = step->level - PROBE[k].down * ffl_channel_depth(step->width);
    }
}

static ffl_status lift_reach(ffl_job *job, const ffl_grading *g, int node, ffl_reach *reach)
{
    const size_t count = (size_t)reach->count * PROBES, room = ffl_pad_lanes(count);
    const double spacing = cell_size(g->level);
    double *x = FFL_SCRATCH(job, double, room), *z = FFL_SCRATCH(job, double, room);
    float *heights = FFL_SCRATCH(job, float, room);
    if (!x || !z || !heights)
        return FFL_FAIL_MEMORY(job->error);
    for (int i = 0; i < reach->count; i++) {
        int at = i * PROBES;
        place_probes(reach, i, x + at, z + at, heights + at);
        if (lake_at(g->landmass, node, reach->steps[i].level))
            FFL_TRY(ffl_land_points(job, g->land, x + at + BED, z + at + BED, PROBES - BED, spacing,
                                    (ffl_land_planes){.height = heights + at + BED}));
    }
    FFL_TRY(g->lift->apply(job, g->lift->user, x, z, count, spacing, heights));
    for (int i = 0; i < reach->count; i++) {
        ffl_river_step *step = &reach->steps[i];
        const float *h = heights + i * PROBES;
        int lake = lake_at(g->landmass, node, step->level);
        step->in_lake = lake != 0;
        step->lifted = h[MIDDLE];
        step->bed = ffl_minf(h[BED], ffl_minf(h[LEFT_BED], h[RIGHT_BED]));
        step->bank = ffl_minf(h[MIDDLE], ffl_minf(h[LEFT_BANK], h[RIGHT_BANK]));
        if (lake)
            FFL_TRY(ffl_grade_lake(job, g, lake, &step->bank));
        /* Where the lift leaves no channel, other ground may dip, but that is no bed of this river. */
        if (step->bed == FFL_NOWHERE || (!lake && h[BED] >= h[MIDDLE]))
            step->bed = step->bank;
    }
    return FFL_OK;
}

static size_t bytes_of(const ffl_reach *reach)
{
    return offsetof(ffl_reach, steps) + (size_t)reach->count * sizeof *reach->steps;
}

static ffl_status make_reach(ffl_job *job, const void *user, const ffl_cache_key *key, void **result,
                             size_t *bytes)
{
    const ffl_grading *g = user;
    ffl_reach reach;
    ffl_lay_reach(g->land, g->landmass, (int)key->x,
                  ffl_mind(STEP_IN_CELLS * cell_size(g->level), WIDEST_STEP_M), &reach);
    ffl_mark mark = ffl_scratch_mark(job);
    if (reach.count)
        FFL_TRY(lift_reach(job, g, (int)key->x, &reach));
    ffl_scratch_rewind(job, mark);
    *bytes = bytes_of(&reach);
    *result = ffl_alloc(job->context, 1, *bytes);
    if (!*result)
        return FFL_FAIL_MEMORY(job->error);
    memcpy(*result, &reach, *bytes);
    return FFL_OK;
}

/* Every field but `level`. */
static ffl_status get_reach(ffl_job *job, const ffl_grading *g, int node, ffl_reach *reach)
{
    ffl_cache_key key = {ffl_landmass_hash(g->lift->key, g->landmass), FFL_CACHED_REACH, g->level, node,
                         0};
    ffl_cached cached;
    FFL_TRY(ffl_cache_get(job, &key, make_reach, g, &cached));
    memcpy(reach, cached.data, bytes_of(cached.data));
    ffl_cache_release(job->context, &cached);
    return FFL_OK;
}

/* The level at which the river arrives at a node's reach. */
static ffl_status find_entry(ffl_job *job, const ffl_grading *g, int node, float *level)
{
    const ffl_river_node *nodes = g->landmass->nodes;
    float low = -INFINITY, high = INFINITY;
    for (ffl_reach above; low < high && nodes[node].above != node;) {
        node = nodes[node].above;
        FFL_TRY(get_reach(job, g, node, &above));
        float least = -INFINITY, most = INFINITY;
        for (int i = 0; i < above.count; i++) {
            least = held(least, &above.steps[i]);
            most = held(most, &above.steps[i]);
        }
        least = ffl_clampf(least, low, high);
        high = ffl_clampf(most, low, high);
        low = least;
    }
    *level = high;
    return FFL_OK;
}

ffl_status ffl_grade_reach(ffl_job *job, const ffl_grading *sampled, int node, ffl_reach *reach)
{
    ffl_grading g = *sampled;
    g.level = ffl_maxi(g.level, g.land->solve_level - MOST_LEVELS_DOWN);
    float level;
    FFL_TRY(find_entry(job, &g, node, &level));
    FFL_TRY(get_reach(job, &g, node, reach));
    for (int i = 0; i < reach->count; i++)
        reach->steps[i].level = level = held(level, &reach->steps[i]);
    return FFL_OK;
}
