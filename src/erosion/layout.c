#include "erosion/layout.h"

#include "base/memory.h"
#include "base/store.h"
#include "erosion/partition.h"
#include "erosion/tiles.h"

#include <string.h>

static const float CRUST_BEND = 0.3f;  /* of the landmass size: hides the noises' lattices */
static const float COAST_BEND = 0.95f; /* of a layout cell; under 1, so that owners stay near */
static const float COAST_ROUGHNESS = 0.14f;
/* Land keeps this share of a layout cell clear of the layout's sea, so that no strait closes. */
static const float OPEN_WATER = 0.35f;
/* Open oceans part the archipelagos, but not within this many landmass sizes of the origin. */
static const float HOME_WATERS = 2.5f, OCEAN_DEPTH = 1.1f;

enum { INLAND, REACH, BAND = 16 };

/* Swells of land, parted by a net of straits that matters more the more land there is to be. */
static ffl_status own_crust(ffl_job *job, const ffl_land *land, ffl_box box, int level, float *crust)
{
    size_t count = box_count(box), padded = ffl_pad_lanes(count);
    float *bend_x, *bend_z, *straits = FFL_SCRATCH(job, float, padded);
    double *x = FFL_SCRATCH(job, double, padded), *z = FFL_SCRATCH(job, double, padded);
    if (!straits || !x || !z)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_CRUST_BEND_X, box, level, &bend_x));
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_CRUST_BEND_Z, box, level, &bend_z));
    double cell = cell_size(level), bend = CRUST_BEND * land->settings.size;
    for (int j = 0, at = 0; j < box.h; j++)
        for (int i = 0; i < box.w; i++, at++) {
            x[at] = (double)(box.x + i) * cell + bend * bend_x[at];
            z[at] = (double)(box.z + j) * cell + bend * bend_z[at];
        }
    for (size_t i = count; i < padded; i++)
        x[i] = z[i] = 0;
    FFL_TRY(ffl_noise_points(job, &land->noises[FFL_NOISE_STRAITS], x, NULL, z, count, straits));
    FFL_TRY(ffl_noise_points(job, &land->noises[FFL_NOISE_CRUST], x, NULL, z, count, bend_x));
    float parting = 0.3f + 6.0f * land->settings.share * land->settings.share;
    for (size_t i = 0; i < count; i++) {
        float apart = 0.5f + 0.5f * straits[i];
        crust[i] = (bend_x[i] + parting * 1.3f * apart / (apart + 0.2f)) / (0.8f + 0.5f * parting);
    }
    return FFL_OK;
}

static ffl_status given_crust(ffl_job *job, const ffl_land *land, ffl_box box, int level, float *crust)
{
    const ffl_field *coast = &land->settings.coast;
    float *values = FFL_SCRATCH(job, float, box_count(box));
    if (!values)
        return FFL_FAIL_MEMORY(job->error);
    ffl_window window = box_window(box, level);
    FFL_TRY(coast->sample(job, coast->user, &(ffl_places){.window = window}, values));
    /* A mask that stops at 0 still gets a sea. */
    for (size_t i = 0; i < box_count(box); i++)
        crust[i] = values[i] == 0 ? -0.1f : ffl_maxf(values[i] / coast->high, -1);
    return FFL_OK;
}

typedef struct crusting {
    const ffl_land *land;
    ffl_box box;
    int level;
    float *crust;
    const float *sea_level; /* NULL for the raw crust */
} crusting;

static ffl_status crust_band(ffl_job *job, void *user, size_t number)
{
    const crusting *c = user;
    const ffl_land *land = c->land;
    const int row = (int)number * BAND;
    const ffl_box box = {c->box.x, c->box.z + row, c->box.w, ffl_mini(BAND, c->box.h - row)};
    float *crust = c->crust + (size_t)row * box.w, *oceans;
    FFL_TRY((land->settings.coast.user ? given_crust : own_crust)(job, land, box, c->level, crust));
    if (!c->sea_level)
        return FFL_OK;
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_OCEANS, box, c->level, &oceans));
    const double rate = cell_size(c->level) / land->settings.size;
    const float sea_level = *c->sea_level;
    for (int j = 0, at = 0; j < box.h; j++)
        for (int i = 0; i < box.w; i++, at++) {
            float x = (float)((double)(box.x + i) * rate), z = (float)((double)(box.z + j) * rate);
            float away = ffl_ramp(HOME_WATERS, 3 * HOME_WATERS, sqrtf(x * x + z * z));
            crust[at] -= sea_level + OCEAN_DEPTH * away * ffl_ramp(-0.05f, -0.85f, oceans[at]);
        }
    return FFL_OK;
}

static ffl_status make_crust(ffl_job *job, crusting c)
{
    return ffl_parallel_for(job, (size_t)(c.box.h + BAND - 1) / BAND, crust_band, &c);
}

/* The height on the crust above which the asked share of it lies, from samples far apart. */
static ffl_status make_sea_level(ffl_job *job, const void *user, const ffl_cache_key *key,
                                 void **result, size_t *bytes)
{
    (void)key;
    enum { SIDE = 96, HALVINGS = 16 };
    const ffl_land *land = user;
    const float lost_to_straits = 1.12f + 0.25f * land->settings.share;
    float *crust = FFL_SCRATCH(job, float, SIDE *SIDE), low = -1, high = 3;
    if (!crust)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(make_crust(job, (crusting){land, {0, 0, SIDE, SIDE}, land->layout_level + 5, crust, NULL}));
    for (int round = 0; round < HALVINGS; round++) {
        float middle = 0.5f * (low + high);
        int above = 0;
        for (int i = 0; i < SIDE * SIDE; i++)
            above += crust[i] > middle;
        *((float)above > lost_to_straits * land->settings.share * SIDE * SIDE ? &low : &high) = middle;
    }
    *bytes = sizeof low;
    *result = ffl_alloc(job->context, 1, *bytes);
    if (!*result)
        return FFL_FAIL_MEMORY(job->error);
    memcpy(*result, &low, sizeof low);
    return FFL_OK;
}

ffl_status ffl_layout_crust(ffl_job *job, const ffl_land *land, ffl_box box, int level, float *inland)
{
    if (land->settings.coast.user)
        return make_crust(job, (crusting){land, box, level, inland, NULL});
    ffl_cached cached;
    ffl_cache_key key = {.source = land->settings.layout_key, .kind = FFL_CACHED_SEA_LEVEL};
    FFL_TRY(ffl_cache_get_stored(job, &key, land->settings.is_lasting,
                                 &(ffl_storing){.make = make_sea_level}, land, &cached));
    float sea_level = *(const float *)cached.data;
    ffl_cache_release(job->context, &cached);
    return make_crust(job, (crusting){land, box, level, inland, &sea_level});
}

static ffl_status make_layout(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                              float *const *planes)
{
    ffl_box wide = box_grown(box, 2 * land->span + 4);
    float *inland = FFL_SCRATCH(job, float, box_count(wide));
    void *reach = FFL_SCRATCH(job, uint32_t, box_count(wide));
    if (!inland || !reach)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_layout_crust(job, land, wide, level, inland));
    FFL_TRY(ffl_partition(job, inland, wide.w, land->span, reach));
    ffl_copy_box(inland, wide, planes[INLAND], box, (size_t)box.w);
    ffl_copy_box(reach, wide, planes[REACH], box, (size_t)box.w);
    return FFL_OK;
}

/* The layout samples that can reach a box of a finer level. */
typedef struct patch {
    ffl_box box;
    float *inland;
    uint32_t *reach;
} patch;

static ffl_status read_patch(ffl_job *job, const ffl_land *land, ffl_box box, int level, patch *p)
{
    static const ffl_tile_set LAYOUT = {FFL_CACHED_LAYOUT, 2, make_layout};
    p->box = box_grown(box_coarser(box, land->layout_level - level), 1);
    p->inland = FFL_SCRATCH(job, float, box_count(p->box));
    p->reach = FFL_SCRATCH(job, uint32_t, box_count(p->box));
    if (!p->inland || !p->reach)
        return FFL_FAIL_MEMORY(job->error);
    return ffl_tiles_read(job, land, &LAYOUT, p->box, land->layout_level,
                          (float *[]){p->inland, (void *)p->reach}, (size_t)p->box.w);
}

static ffl_box owner_at(const patch *p, int i)
{
    return box_from_reach(p->box.x + i % p->box.w, p->box.z + i / p->box.w, p->reach[i]);
}

static bool same_box(ffl_box a, ffl_box b)
{
    return a.x == b.x && a.z == b.z && a.w == b.w && a.h == b.h;
}

ffl_status ffl_layout_find(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                           ffl_landmass_name **names, int *count)
{
    patch p;
    FFL_TRY(read_patch(job, land, box, level, &p));
    /* Landmasses never touch, so each has two by two samples to itself. */
    *names = FFL_SCRATCH(job, ffl_landmass_name, (p.box.w / 2 + 1) * (p.box.h / 2 + 1));
    if (!*names)
        return FFL_FAIL_MEMORY(job->error);
    *count = 0;
    for (int i = 0; i < (int)box_count(p.box); i++) {
        if (!p.reach[i] || (i % p.box.w && p.reach[i - 1]) || (i >= p.box.w && p.reach[i - p.box.w]))
            continue;
        ffl_box name = owner_at(&p, i);
        int known = 0;
        while (known < *count && !same_box((*names)[known], name))
            known++;
        if (known == *count)
            (*names)[(*count)++] = name;
    }
    return FFL_OK;
}

/* A position in the patch, for a sample of a finer level moved by up to a layout cell. Only the
 * fraction is a float, so the result does not depend on where the patch starts. */
static inline int place_in_patch(int within, int shift, float bend, float *fraction)
{
    float moved = (float)(within & ((1 << shift) - 1)) / (float)(1 << shift) +
                  ffl_clampf(1.6f * bend, -1, 1) * COAST_BEND;
    int whole = (int)(moved + 2) - 2;
    *fraction = ffl_maxf(moved - (float)whole, 0);
    return (within >> shift) + whole;
}

/* Landmasses are 8-connected, so no layout cell has corners of two of them. Roughness fades out with
 * the weight of the land corners, so a cell with none is all sea. */
ffl_status ffl_layout_coast(ffl_job *job, const ffl_land *land, ffl_box box, int level, float *inland,
                            const ffl_landmass_name *name, uint8_t *own)
{
    ffl_mark mark = ffl_scratch_mark(job);
    patch p;
    float *bend_x, *bend_z, *rough;
    FFL_TRY(read_patch(job, land, box, level, &p));
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_COAST_BEND_X, box, level, &bend_x));
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_COAST_BEND_Z, box, level, &bend_z));
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_COAST, box, level, &rough));
    float *solid = FFL_SCRATCH(job, float, box_count(p.box));
    uint8_t *ours = FFL_SCRATCH(job, uint8_t, box_count(p.box));
    int *corners = FFL_SCRATCH(job, int, box_count(box));
    if (!solid || !ours || !corners)
        return FFL_FAIL_MEMORY(job->error);
    for (int i = 0; i < (int)box_count(p.box); i++) {
        solid[i] = p.reach[i] != 0;
        ours[i] = name && p.reach[i] && same_box(owner_at(&p, i), *name);
    }
    const int shift = land->layout_level - level, w = p.box.w;
    const int x0 = (int)(box.x - p.box.x * (1 << shift)), z0 = (int)(box.z - p.box.z * (1 << shift));
    /* Apart from the look-ups, compilers can widen this loop. The bends become fractions of a cell. */
    for (int j = 0; j < box.h; j++) {
        float *restrict u = bend_x + j * box.w, *restrict v = bend_z + j * box.w;
        for (int i = 0; i < box.w; i++)
            corners[j * box.w + i] = place_in_patch(x0 + i, shift, u[i], &u[i]) +
                                     w * place_in_patch(z0 + j, shift, v[i], &v[i]);
    }
    for (size_t at = 0; at < box_count(box); at++) {
        int c = corners[at];
        inland[at] = ffl_bilinear(p.inland + c, w, bend_x[at], bend_z[at]);
        bend_x[at] = ffl_bilinear(solid + c, w, bend_x[at], bend_z[at]);
        if (own)
            own[at] = ours[c] | ours[c + 1] | ours[c + w] | ours[c + w + 1];
    }
    const float *firm = bend_x;
    for (size_t at = 0; at < box_count(box); at++) {
        float value = inland[at] + COAST_ROUGHNESS * rough[at] * ffl_minf(1, 2 * firm[at]);
        inland[at] = firm[at] > OPEN_WATER ? value : ffl_minf(value, 0);
    }
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}
