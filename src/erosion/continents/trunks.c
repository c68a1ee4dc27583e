/* Lays the trunks of a piece, from the links of the tier above, and sets its outlets. */
#include "erosion/continents/laying.h"

#include <string.h>

/* These are in cells of the tier above. */
static const float BANKS = 0.3f, ESTUARY = 0.16f; /* of land beside a trunk, and of sea at its mouth */
static const float WIDEST_PLAIN = 1.6f, WIDEST_FRAY = 1.3f; /* the last is a factor */
static const float LAKE_FLOOR = 0.75f, OPEN_WATER = 1.7f;   /* flat ground beside a trunk in a lake */
static const float PLAIN_RATE =
    0.04f; /* half the width of a river's plain, over the root of its catchment */

static const float DELTA_M = 2; /* over the sea, at its tips; the water of its arms lies lower */

enum {
    POINTS_A_CELL = 3,
    MOST_POINTS = 8 * POINTS_A_CELL * (FFL_MOST_CORNERS - 1) + 1,
    MOST_PATH = 3 * MOST_POINTS
};

const ffl_plane ffl_shore_plane = {sizeof(ffl_shore), .kept = true};

typedef struct step {
    int x, z; /* in the wide box */
    int8_t east, south;
} step;

static bool are_neighbours(step a, step b)
{
    return (a.x - b.x) * (a.x - b.x) <= 1 && (a.z - b.z) * (a.z - b.z) <= 1;
}

/* Adds the cell that holds a place, and any that lead to it. Corners that can be cut are. */
static int step_to(const ffl_laying *l, step *path, int length, double x, double z)
{
    const int64_t column = ffl_floor(x + 0.5), row = ffl_floor(z + 0.5);
    const step goal = {(int)(column - l->box.x), (int)(row - l->box.z),
                       (int8_t)(FFL_TRUNK_STEPS * (x - (double)column)),
                       (int8_t)(FFL_TRUNK_STEPS * (z - (double)row))};
    while (length < MOST_PATH &&
           (!length || path[length - 1].x != goal.x || path[length - 1].z != goal.z)) {
        step next = goal;
        if (length) {
            next.x = ffl_clampi(goal.x, path[length - 1].x - 1, path[length - 1].x + 1);
            next.z = ffl_clampi(goal.z, path[length - 1].z - 1, path[length - 1].z + 1);
        }
        if (length > 1 && are_neighbours(next, path[length - 2]))
            length--;
        if (!length || next.x != path[length - 1].x || next.z != path[length - 1].z)
            path[length++] = next;
    }
    step *last = &path[length - 1];
    if (goal.east * goal.east + goal.south * goal.south <
        last->east * last->east + last->south * last->south) {
        last->east = goal.east;
        last->south = goal.south;
    }
    return length;
}

static ffl_status trace_link(ffl_job *job, const ffl_laying *l, const ffl_link *k, step *path,
                             int *length)
{
    enum { ROOM = MOST_POINTS + FFL_MAX_LANES };
    const int parts = POINTS_A_CELL * l->scale, count = parts * (k->corners - 1) + 1;
    double x[ROOM] = {0}, z[ROOM] = {0};
    float east[ROOM], south[ROOM];
    for (int n = 0; n < (int)ffl_pad_lanes((size_t)count); n++) {
        const int from = ffl_mini(n / parts, k->corners - 1), to = ffl_mini(from + 1, k->corners - 1);
        const double share = (double)(n % parts) / parts;
        x[n] = k->x[from] + share * (k->x[to] - k->x[from]) + (double)ffl_noise_shift(l);
        z[n] = k->z[from] + share * (k->z[to] - k->z[from]);
    }
    const ffl_noise *noises = l->t->land->settings.continents->noises;
    FFL_TRY(ffl_noise_points(job, &noises[FFL_REGION_WARP_X], x, NULL, z, (size_t)count, east));
    FFL_TRY(ffl_noise_points(job, &noises[FFL_REGION_WARP_Z], x, NULL, z, (size_t)count, south));
    *length = 0;
    for (int n = 0; n < count; n++)
        *length = step_to(l, path, *length,
                          (x[n] - (double)ffl_noise_shift(l) + FFL_WARP * east[n]) * l->scale,
                          (z[n] + FFL_WARP * south[n]) * l->scale);
    return FFL_OK;
}

static int index_of(const ffl_laying *l, step s)
{
    return ffl_clampi(s.z, 0, l->box.h - 1) * l->box.w + ffl_clampi(s.x, 0, l->box.w - 1);
}

/* Raises a plane to a cone of this slope. Its edge is frayed, and it goes on to `beyond` cells past it.
 */
static void heap(const ffl_laying *l, float *plane, step s, float radius, float slope, int beyond)
{
    const int reach = (int)(WIDEST_FRAY * radius) + 1 + beyond;
    const int west = ffl_maxi(s.x - reach, 0), east = ffl_mini(s.x + reach, l->box.w - 1);
    for (int z = ffl_maxi(s.z - reach, 0); z <= ffl_mini(s.z + reach, l->box.h - 1); z++) {
        float *restrict row = plane + z * l->box.w;
        const float *restrict fray = l->fray + z * l->box.w;
        for (int x = west; x <= east; x++) {
            const float frayed = radius * ffl_clampf(0.9f + 0.9f * fray[x], 0.4f, WIDEST_FRAY);
            row[x] = ffl_maxf(row[x], slope * (frayed - sqrtf((float)((x - s.x) * (x - s.x) +
                                                                      (z - s.z) * (z - s.z)))));
        }
    }
}

/* The height that the rivers of a place are graded to. */
static float outlet_height(const ffl_laying *l, int column, int row)
{
    const double cell = cell_size(l->t->level);
    const ffl_inland_sea *sea = ffl_sea_around(
        l->seas, l->sea_count, (double)(l->box.x + column) * cell, (double)(l->box.z + row) * cell);
    return sea ? sea->level + 1
               : l->t->land->deep - l->drowned[index_of(l, (step){.x = column, .z = row})];
}

/* Where two trunks meet, the lower goes on. So each trunk's sample has a lower one to drain to. */
static void hold(const ffl_laying *l, step s, step next, float height, float area, float wet, int pool)
{
    ffl_terrain *t = l->t;
    const int rim = FFL_LAYING_RIM * l->scale, column = s.x - rim, row = s.z - rim;
    if (column < 0 || row < 0 || column >= t->box.w || row >= t->box.h)
        return;
    const int i = row * t->box.w + column;
    int way = 0;
    while (way_x(way) != next.x - s.x || way_z(way) != next.z - s.z)
        way++;
    ffl_trunk *trunk = &t->trunks[i];
    const float runoff = ffl_maxf(wet * area, trunk->runoff);
    area = ffl_maxf(area, trunk->area);
    if (trunk->area == 0 || height < t->height[i]) {
        *trunk = (ffl_trunk){.way = (uint8_t)way, .east = s.east, .south = s.south};
        t->height[i] = height;
        l->pools[i] = (uint16_t)pool;
    }
    trunk->area = area;
    trunk->runoff = runoff;
}

/* Where along its path a mouth meets the sea, which is kept open from there on. */
static int open_mouth(const ffl_laying *l, const ffl_link *k, const step *path, int length)
{
    int end = k->lobe > 0 ? ffl_maxi(length - 1 - l->scale / 2, 0) : ffl_mini(1, length - 1);
    while (end < length - 1 && l->coast[index_of(l, path[end])] > 0)
        end++;
    for (int n = end; n < length; n++)
        heap(l, l->estuaries, path[n], ffl_maxf(ESTUARY * (float)l->scale, 0.5f), 1, 0);
    return end;
}

static ffl_status lay_link(ffl_job *job, const ffl_laying *l, const ffl_link *k)
{
    const ffl_terrain *t = l->t;
    step path[MOST_PATH] = {{0}};
    int length;
    FFL_TRY(trace_link(job, l, k, path, &length));
    if (length < 1)
        return FFL_OK;
    const int end = k->is_mouth ? open_mouth(l, k, path, length) : length - 1;
    float bottom = k->bottom;
    if (k->is_mouth) {
        /* Above the finest tier, the last link stays over the sea, for the next tier to bring down. */
        bottom = outlet_height(l, path[end].x, path[end].z);
        if (ffl_is_upper(t->land) && bottom > t->land->deep - 1)
            bottom = ffl_maxf(bottom, 0) + 4;
        if (k->lobe > 0)
            bottom = ffl_maxf(bottom, DELTA_M);
        bottom = ffl_minf(bottom, k->top - 0.05f);
    }
    const float scale = (float)l->scale;
    const float plain =
        ffl_minf(PLAIN_RATE * sqrtf(k->area) / cell_size(t->level), WIDEST_PLAIN * scale);
    int pool = 0;
    if (k->lake.level > FFL_NO_LAKE) {
        FFL_TRY(ffl_number_river_lake(job, l->t, k->lake, &pool));
        const float flat = scale * (k->is_offshore ? OPEN_WATER : LAKE_FLOOR);
        for (int n = 0; n < (k->is_offshore || k->leaves_lake ? 1 : end); n += l->scale / 2)
            heap(l, l->alluvium, path[n], flat, 2.5f / flat, 0);
    }
    for (int n = 0; n < end; n++) {
        const float share = (float)n / (float)end;
        const int at = index_of(l, path[n]);
        hold(l, path[n], path[n + 1], ffl_lerp(k->top, bottom, share),
             ffl_lerp(k->first_area, k->area, share), k->wet,
             k->leaves_lake && share > 0.25f ? 0 : pool);
        const float banks =
            ffl_minf(scale * (BANKS + k->lobe), k->is_mouth ? 0.75f * (float)(end - n) : INFINITY);
        /* Banks run on under the sea, so that the next tier knows how near their shore is. */
        if (l->coast[at] < 0.6f * scale || k->lobe > 0)
            heap(l, l->banks, path[n], banks, 1, INT8_MAX / FFL_SHORE_STEPS + 2);
        const float flat = k->lobe > 0 ? 2 * banks + 2 : plain * l->sediment[at];
        if (flat > 1.5f && n % (1 + (int)(0.25f * flat)) == 0)
            heap(l, l->alluvium, path[n], flat, 2.5f / flat, 0);
    }
    return FFL_OK;
}

static bool is_on_rim(const ffl_terrain *t, int column, int row)
{
    return ffl_mini(ffl_mini(column, t->box.w - 1 - column), ffl_mini(row, t->box.h - 1 - row)) < 2;
}

/* No water leaves by the rim but in a trunk, so the rest of it stands above all the land. */
static void set_outlets(const ffl_laying *l, int rim)
{
    ffl_terrain *t = l->t;
    ffl_shore *shores = ffl_plane_in(&t->planes, &ffl_shore_plane);
    for (int row = 0, i = 0; row < t->box.h; row++)
        for (int column = 0; column < t->box.w; column++, i++) {
            const int at = (row + rim) * l->box.w + column + rim;
            float inland = ffl_maxf(l->coast[at], l->banks[at]);
            inland = l->estuaries[at] > 0 ? ffl_minf(inland, -l->estuaries[at]) : inland;
            const float steps = ffl_clampf(FFL_SHORE_STEPS * inland, -126, 126);
            shores[i] = (ffl_shore){(int8_t)((int)steps + (inland > 0 ? 1 : -1)),
                                    (uint8_t)(255 * ffl_minf(l->alluvium[at], 1))};
            if (inland <= 0) {
                t->trunks[i] = (ffl_trunk){0};
                t->height[i] = outlet_height(l, column + rim, row + rim);
            } else if (t->trunks[i].area == 0 && is_on_rim(t, column, row)) {
                t->height[i] = t->land->high;
            } else if (t->trunks[i].area == 0) {
                continue;
            }
            t->receiver[i] = OUTLET;
        }
}

/* A trunk that has taken another's place carries its water too. */
static void carry_catchments(ffl_terrain *t)
{
    for (int first = 0; first < (int)box_count(t->box); first++)
        for (int i = first; t->trunks[i].area > 0 && !is_on_rim(t, i % t->box.w, i / t->box.w);) {
            const ffl_trunk above = t->trunks[i];
            ffl_trunk *below = &t->trunks[i += way_offset(above.way, t->box.w)];
            if (below->area == 0 || (below->area >= above.area && below->runoff >= above.runoff))
                break;
            below->area = ffl_maxf(below->area, above.area);
            below->runoff = ffl_maxf(below->runoff, above.runoff);
        }
}

static ffl_status lay_trunks(ffl_job *job, ffl_terrain *t)
{
    const int level = ffl_tier_of(t->level) + FFL_TIER_LEVELS, scale = 1 << (level - t->level);
    const int rim = level > FFL_TOP_TIER ? 0 : FFL_LAYING_RIM * scale;
    ffl_laying l = {t, scale, .box = box_grown(t->box, rim),
                    .pools = ffl_plane_in(&t->planes, &ffl_pool_plane)};
    l.above = (ffl_box){l.box.x / scale, l.box.z / scale, l.box.w / scale + 1, l.box.h / scale + 1};
    const size_t count = box_count(l.box);
    if (!(l.coast = FFL_SCRATCH(job, float, 5 * count)))
        return FFL_FAIL_MEMORY(job->error);
    l.banks = l.coast + count;
    l.estuaries = memset(l.banks + count, 0, 3 * count * sizeof *l.coast);
    l.alluvium = l.estuaries + count;
    l.fray = l.alluvium + count;
    for (size_t i = 0; i < count; i++)
        l.banks[i] = -INFINITY;
    FFL_TRY(ffl_rough_trait_over(job, t->land, FFL_TRAIT_SEDIMENT, l.box, t->level, &l.sediment));
    FFL_TRY(ffl_rough_trait_over(job, t->land, FFL_TRAIT_DROWNED, l.box, t->level, &l.drowned));
    FFL_TRY(ffl_find_inland_seas(job, t->land->settings.continents, l.box, t->level, &l.seas,
                                 &l.sea_count));
    if (level > FFL_TOP_TIER) {
        FFL_TRY(ffl_draw_first_coast(job, &l));
    } else {
        FFL_TRY(ffl_read_links(job, &l, level));
        FFL_TRY(ffl_refine_coast(job, &l));
    }
    for (int n = 0; n < l.link_count; n++)
        FFL_TRY(lay_link(job, &l, &l.links[n]));
    set_outlets(&l, rim);
    carry_catchments(t);
    t->first_dice = (uint32_t)t->box.x + (uint32_t)t->box.z * (uint32_t)t->box.w;
    if (!ffl_is_upper(t->land))
        FFL_TRY(ffl_ease_trunks(job, t));
    return ffl_hold_interfluves(job, t);
}

const ffl_stage ffl_lay_trunks = {.run = lay_trunks,
                                  .planes = {&ffl_height_plane, &ffl_receiver_plane, &ffl_trunk_plane,
                                             &ffl_shore_plane, &ffl_grade_plane, &ffl_pool_plane},
                                  .is_wanted = ffl_is_continent};

void ffl_open_trunks(ffl_terrain *t, bool is_open)
{
    for (int row = 2; row < t->box.h - 2; row++)
        for (int i = row * t->box.w + 2; i < (row + 1) * t->box.w - 2; i++)
            if (t->trunks[i].area > 0) {
                t->receiver[i] = is_open ? t->trunks[i].way | WAY_TRUNK : OUTLET;
                t->land_count += is_open ? 1 : -1;
            }
}
