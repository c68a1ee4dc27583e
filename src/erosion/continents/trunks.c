/* Lays the coast and the trunks of a piece, from the tier above. Both are bent by one warp, and each
 * sample's result depends only on where it is, so every piece that has the sample agrees on it. */
#include "erosion/continents/pieces.h"

#include "base/hash.h"

#include <string.h>

/* These are in cells of the tier above. */
enum { RIM = 5, SEAWARD_STEPS = 2 };
static const float WARP = 1.25f, SHORE_NOISE = 1.5f, MOST_COAST = 2.5f;
static const float BANKS = 0.3f, ESTUARY = 0.16f; /* of land beside a trunk, and of sea at its mouth */

enum { POINTS_A_CELL = 3, MOST_POINTS = 8 * POINTS_A_CELL * 2 * (1 + SEAWARD_STEPS) + 1 };
enum { MOST_PATH = 2 * MOST_POINTS };

const ffl_plane ffl_coast_plane = {sizeof(float), .kept = true};

/* From one sample of the tier above to the next. One that ends in the sea goes on a little. */
typedef struct link {
    double x[2 + SEAWARD_STEPS], z[2 + SEAWARD_STEPS];
    int corners;
    bool is_mouth;
    float top, bottom, area;
} link;

typedef struct laying {
    ffl_terrain *t;
    int scale;          /* cells in one of the tier above */
    ffl_box above, box; /* in each kind of cell; both have room for the links that leave the terrain */
    float *old_coast;
    link *links;
    int link_count, link_room;
    float *coast, *drowned;
    float *banks, *estuaries; /* least and most values of the coast */
    ffl_inland_sea *seas;
    int sea_count;
} laying;

/* A stream's corners are cut, but only as every piece that has the sample would cut them. */
static void place_of(const ffl_landmass *m, const uint8_t *ways, int i, double *x, double *z)
{
    const int w = m->box.w, row = i / w, kind = ways[i] & FFL_LINK_TRUNK;
    int donor = WAY_NONE;
    float most = 0;
    for (int way = 0; m->area[i] > 0 && way < WAYS; way++) {
        const int j = i + way_offset(way, w);
        if ((ways[j] & WAY_MASK) == (way ^ 1) && (ways[j] & kind) == kind && m->area[j] > most) {
            most = m->area[j];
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

static link link_from(const ffl_landmass *m, const uint8_t *ways, const float *coast, int i)
{
    int next = i + way_offset(ways[i] & WAY_MASK, m->box.w);
    link l = {.corners = 2,
              .is_mouth = m->area[next] == 0,
              .top = m->height[i],
              .bottom = m->height[next],
              .area = m->area[i]};
    place_of(m, ways, i, &l.x[0], &l.z[0]);
    place_of(m, ways, next, &l.x[1], &l.z[1]);
    for (int step = 0; l.is_mouth && step < SEAWARD_STEPS && coast[next] > -1.2f; step++) {
        int best = 0;
        for (int way = 1; way < WAYS; way++)
            if (coast[next + way_offset(way, m->box.w)] < coast[next + way_offset(best, m->box.w)])
                best = way;
        if (coast[next + way_offset(best, m->box.w)] >= coast[next])
            break;
        next += way_offset(best, m->box.w);
        place_of(m, ways, next, &l.x[l.corners], &l.z[l.corners]);
        l.corners++;
    }
    return l;
}

static void read_piece(laying *l, const ffl_landmass *m, ffl_box core)
{
    const uint8_t *ways = ffl_plane_in(&m->planes, &ffl_link_plane);
    const float *coast = ffl_plane_in(&m->planes, &ffl_coast_plane);
    core = box_overlap(core, l->above);
    for (int64_t z = core.z; core.w && z < core.z + core.h; z++)
        memcpy(l->old_coast + box_index(l->above, core.x, z), coast + box_index(m->box, core.x, z),
               (size_t)core.w * sizeof *coast);
    const ffl_box both = box_overlap(box_grown(l->above, -1), m->box);
    for (int64_t z = both.z; z < both.z + both.h; z++)
        for (int64_t x = both.x; x < both.x + both.w; x++)
            if (ways[box_index(m->box, x, z)] & FFL_LINK_HANDED_ON)
                l->links[l->link_count++] = link_from(m, ways, coast, (int)box_index(m->box, x, z));
}

static ffl_status read_above(ffl_job *job, laying *l, int level)
{
    const ffl_land *land = l->t->land->settings.continents->land;
    ffl_landmass_name *names;
    int count;
    FFL_TRY(ffl_landmasses_near(job, land, l->above, level, &names, &count));
    l->old_coast = FFL_SCRATCH(job, float, box_count(l->above));
    l->links = FFL_SCRATCH(job, link, (size_t)count * box_count(l->above));
    if (!l->old_coast || !l->links)
        return FFL_FAIL_MEMORY(job->error);
    for (int n = 0; n < count; n++) {
        ffl_cached cached;
        FFL_TRY(ffl_landmass_get(job, land, names[n], level, &cached));
        read_piece(l, cached.data, ffl_piece_core(names[n], level));
        ffl_cache_release(job->context, &cached);
    }
    return FFL_OK;
}

/* Each tier reads the noises somewhere else. */
static int64_t shift_of(const laying *l)
{
    return 100003 * (int64_t)ffl_tier_of(l->t->level);
}

static bool is_far_from_coast(const laying *l)
{
    float low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < box_count(l->above); i++) {
        low = ffl_minf(low, l->old_coast[i]);
        high = ffl_maxf(high, l->old_coast[i]);
    }
    return low >= MOST_COAST || high <= -MOST_COAST;
}

static ffl_status refine_coast(ffl_job *job, laying *l)
{
    const size_t count = box_count(l->box);
    const float scale = (float)l->scale;
    if (is_far_from_coast(l)) {
        for (size_t i = 0; i < count; i++)
            l->coast[i] = scale * ffl_clampf(l->old_coast[0], -MOST_COAST, MOST_COAST);
        return FFL_OK;
    }
    const ffl_noise *noises = l->t->land->settings.continents->noises;
    const ffl_window window = {
        l->box.x + shift_of(l) * l->scale, l->box.z, l->box.w, l->box.h, 1 / scale, 1 / scale};
    float *values = FFL_SCRATCH(job, float, 3 * count), *ragged;
    if (!values)
        return FFL_FAIL_MEMORY(job->error);
    for (int n = 0; n < 3; n++)
        FFL_TRY(ffl_noise_grid(job, &noises[FFL_REGION_WARP_X + n], &window, values + n * count,
                               (size_t)l->box.w));
    FFL_TRY(ffl_trait_over(job, l->t->land, FFL_TRAIT_RAGGED, l->box, l->t->level, &ragged));
    for (size_t i = 0; i < box_count(l->above); i++)
        l->old_coast[i] = ffl_clampf(l->old_coast[i], -MOST_COAST, MOST_COAST);
    for (int j = 0, at = 0; j < l->box.h; j++)
        for (int i = 0; i < l->box.w; i++, at++) {
            const float u = (float)(i % l->scale) / scale - WARP * values[at];
            const float v = (float)(j % l->scale) / scale - WARP * values[count + at];
            const int column = ffl_clampi(i / l->scale + (int)ffl_floor(u), 0, l->above.w - 2);
            const int row = ffl_clampi(j / l->scale + (int)ffl_floor(v), 0, l->above.h - 2);
            const float old = ffl_bilinear(l->old_coast + row * l->above.w + column, l->above.w,
                                           u - floorf(u), v - floorf(v));
            const float near = ffl_ramp(0.99f * MOST_COAST, 0.4f * MOST_COAST, fabsf(old));
            l->coast[at] = scale * (old + near * SHORE_NOISE * ragged[at] * values[2 * count + at]);
        }
    return FFL_OK;
}

static ffl_status draw_first_coast(ffl_job *job, laying *l)
{
    const ffl_terrain *t = l->t;
    const float cell = cell_size(t->level);
    float *inland, *hills;
    FFL_TRY(ffl_trait_over(job, t->land, FFL_TRAIT_INLAND, l->box, t->level, &inland));
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_SWELL, l->box, t->level, &hills));
    for (size_t i = 0; i < box_count(l->box); i++)
        l->coast[i] = inland[i] / cell;
    for (const ffl_inland_sea *sea = l->seas; sea < l->seas + l->sea_count; sea++) {
        const ffl_box middle = {ffl_floor(sea->x / cell), ffl_floor(sea->z / cell), 1, 1};
        const ffl_box near = box_overlap(box_grown(middle, (int)(FFL_BASIN_M / cell) + 2), l->box);
        for (int64_t z = near.z; z < near.z + near.h; z++)
            for (int64_t x = near.x; x < near.x + near.w; x++) {
                const ptrdiff_t i = box_index(l->box, x, z);
                const float beyond = ffl_beyond_sea(sea, (double)x * cell, (double)z * cell);
                const float from_middle = (beyond + sea->radius) * (1 + 0.6f * hills[i]);
                l->coast[i] = ffl_minf(l->coast[i], (from_middle - sea->radius) / cell - 0.3f);
            }
    }
    return FFL_OK;
}

typedef struct step {
    int x, z; /* in the wide box */
    int8_t east, south;
} step;

static bool are_neighbours(step a, step b)
{
    return (a.x - b.x) * (a.x - b.x) <= 1 && (a.z - b.z) * (a.z - b.z) <= 1;
}

/* Adds the cell that holds a place, and any that lead to it. Corners that can be cut are. */
static int step_to(const laying *l, step *path, int length, double x, double z)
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

static ffl_status trace_link(ffl_job *job, const laying *l, const link *k, step *path, int *length)
{
    enum { ROOM = MOST_POINTS + FFL_MAX_LANES };
    const int parts = POINTS_A_CELL * l->scale, count = parts * (k->corners - 1) + 1;
    double x[ROOM], z[ROOM];
    float east[ROOM], south[ROOM];
    for (int n = 0; n < (int)ffl_pad_lanes((size_t)count); n++) {
        const int from = ffl_mini(n / parts, k->corners - 1), to = ffl_mini(from + 1, k->corners - 1);
        const double share = (double)(n % parts) / parts;
        x[n] = k->x[from] + share * (k->x[to] - k->x[from]) + (double)shift_of(l);
        z[n] = k->z[from] + share * (k->z[to] - k->z[from]);
    }
    const ffl_noise *noises = l->t->land->settings.continents->noises;
    FFL_TRY(ffl_noise_points(job, &noises[FFL_REGION_WARP_X], x, NULL, z, (size_t)count, east));
    FFL_TRY(ffl_noise_points(job, &noises[FFL_REGION_WARP_Z], x, NULL, z, (size_t)count, south));
    *length = 0;
    for (int n = 0; n < count; n++)
        *length = step_to(l, path, *length, (x[n] - (double)shift_of(l) + WARP * east[n]) * l->scale,
                          (z[n] + WARP * south[n]) * l->scale);
    return FFL_OK;
}

static int index_of(const laying *l, step s)
{
    return ffl_clampi(s.z, 0, l->box.h - 1) * l->box.w + ffl_clampi(s.x, 0, l->box.w - 1);
}

/* Raises a plane to a cone of this radius. */
static void heap(const laying *l, float *plane, step s, float radius)
{
    const int reach = (int)radius + 1;
    for (int z = ffl_maxi(s.z - reach, 0); z <= ffl_mini(s.z + reach, l->box.h - 1); z++)
        for (int x = ffl_maxi(s.x - reach, 0); x <= ffl_mini(s.x + reach, l->box.w - 1); x++)
            plane[z * l->box.w + x] =
                ffl_maxf(plane[z * l->box.w + x],
                         radius - sqrtf((float)((x - s.x) * (x - s.x) + (z - s.z) * (z - s.z))));
}

/* The height that the rivers of a place are graded to. */
static float outlet_height(const laying *l, int column, int row)
{
    const double cell = cell_size(l->t->level);
    const ffl_inland_sea *sea = ffl_sea_around(
        l->seas, l->sea_count, (double)(l->box.x + column) * cell, (double)(l->box.z + row) * cell);
    return sea ? sea->level + 1
               : l->t->land->deep - l->drowned[index_of(l, (step){.x = column, .z = row})];
}

/* Where two trunks meet, the lower goes on. So each trunk's sample has a lower one to drain to. */
static void hold(const laying *l, step s, step next, float height, float area)
{
    ffl_terrain *t = l->t;
    const int rim = RIM * l->scale, column = s.x - rim, row = s.z - rim;
    if (column < 0 || row < 0 || column >= t->box.w || row >= t->box.h)
        return;
    const int i = row * t->box.w + column;
    int way = 0;
    while (way_x(way) != next.x - s.x || way_z(way) != next.z - s.z)
        way++;
    ffl_trunk *trunk = &t->trunks[i];
    area = ffl_maxf(area, trunk->area);
    if (trunk->area == 0 || height < t->height[i]) {
        *trunk = (ffl_trunk){.way = (uint8_t)way, .east = s.east, .south = s.south};
        t->height[i] = height;
    }
    trunk->area = area;
}

static ffl_status lay_link(ffl_job *job, const laying *l, const link *k)
{
    const ffl_terrain *t = l->t;
    step path[MOST_PATH];
    int length, end;
    FFL_TRY(trace_link(job, l, k, path, &length));
    float bottom = k->bottom;
    end = length - 1;
    if (k->is_mouth) {
        for (end = ffl_mini(1, end); end < length - 1 && l->coast[index_of(l, path[end])] > 0;)
            end++;
        for (int n = end; n < length; n++)
            heap(l, l->estuaries, path[n], ffl_maxf(ESTUARY * (float)l->scale, 0.5f));
        /* Above the finest tier, the last link stays over the sea, for the next tier to bring down. */
        bottom = outlet_height(l, path[end].x, path[end].z);
        if (t->land->slack < 1 && bottom > t->land->deep - 1)
            bottom = ffl_maxf(bottom, 0) + 6;
        bottom = ffl_minf(bottom, k->top - 0.05f);
    }
    for (int n = 0; n < end; n++) {
        hold(l, path[n], path[n + 1], ffl_lerp(k->top, bottom, (float)n / (float)end), k->area);
        if (l->coast[index_of(l, path[n])] < (float)l->scale)
            heap(l, l->banks, path[n],
                 ffl_minf(BANKS * (float)l->scale, 0.6f * (float)(end - n) + (k->is_mouth ? 0 : 9)) +
                     0.01f);
    }
    return FFL_OK;
}

static bool is_on_rim(const ffl_terrain *t, int column, int row)
{
    return ffl_mini(ffl_mini(column, t->box.w - 1 - column), ffl_mini(row, t->box.h - 1 - row)) < 2;
}

/* No water leaves by the rim but in a trunk, so the rest of it stands above all the land. */
static void set_outlets(const laying *l, int rim)
{
    ffl_terrain *t = l->t;
    float *coast = ffl_plane_in(&t->planes, &ffl_coast_plane);
    for (int row = 0, i = 0; row < t->box.h; row++)
        for (int column = 0; column < t->box.w; column++, i++) {
            const int at = (row + rim) * l->box.w + column + rim;
            coast[i] = l->banks[at] > 0 ? ffl_maxf(l->coast[at], l->banks[at]) : l->coast[at];
            coast[i] = l->estuaries[at] > 0 ? ffl_minf(coast[i], -l->estuaries[at]) : coast[i];
            if (coast[i] <= 0) {
                t->trunks[i].area = 0;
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
            const float area = t->trunks[i].area;
            i += way_offset(t->trunks[i].way, t->box.w);
            if (t->trunks[i].area == 0 || t->trunks[i].area >= area)
                break;
            t->trunks[i].area = area;
        }
}

static ffl_status lay_trunks(ffl_job *job, ffl_terrain *t)
{
    const int level = ffl_tier_of(t->level) + FFL_TIER_LEVELS, scale = 1 << (level - t->level);
    const int rim = level > FFL_TOP_TIER ? 0 : RIM * scale;
    laying l = {t, scale, .box = box_grown(t->box, rim)};
    l.above = (ffl_box){l.box.x / scale, l.box.z / scale, l.box.w / scale + 1, l.box.h / scale + 1};
    const size_t count = box_count(l.box);
    if (!(l.coast = FFL_SCRATCH(job, float, 3 * count)))
        return FFL_FAIL_MEMORY(job->error);
    l.banks = memset(l.coast + count, 0, 2 * count * sizeof *l.coast);
    l.estuaries = l.banks + count;
    FFL_TRY(ffl_trait_over(job, t->land, FFL_TRAIT_DROWNED, l.box, t->level, &l.drowned));
    FFL_TRY(ffl_find_inland_seas(job, t->land->settings.continents, l.box, t->level, &l.seas,
                                 &l.sea_count));
    if (level > FFL_TOP_TIER) {
        FFL_TRY(draw_first_coast(job, &l));
    } else {
        FFL_TRY(read_above(job, &l, level));
        FFL_TRY(refine_coast(job, &l));
    }
    for (int n = 0; n < l.link_count; n++)
        FFL_TRY(lay_link(job, &l, &l.links[n]));
    set_outlets(&l, rim);
    carry_catchments(t);
    t->first_dice = (uint32_t)t->box.x + (uint32_t)t->box.z * (uint32_t)t->box.w;
    return FFL_OK;
}

const ffl_stage ffl_lay_trunks = {.run = lay_trunks,
                                  .planes = {&ffl_height_plane, &ffl_receiver_plane, &ffl_trunk_plane,
                                             &ffl_coast_plane, &ffl_table_plane},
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
