/* The geography of continents: which pieces lie where, and what each starts from. */
#include "erosion/geography.h"

#include "base/memory.h"
#include "base/pool.h"
#include "erosion/continents/pieces.h"
#include "erosion/levels.h"

#include <string.h>

/* The processes take their sizes from the land's. These are those of one region. */
static const float REGION_M = 300e3f, REGION_RELIEF_M = 2000;
/* Great rivers fall far less than the ground beside them, or they could not cross a continent. */
static const float TRUNK_SLACK = 1.0f / 16;
static const float MEAN_FOLD = 0.4f;    /* of its target, at levels too coarse for ridges and vales */
static const float ALLUVIUM_M = 5;      /* the target of a delta */
static const float COASTAL_PLAIN_M = 8; /* trunks climb to this, so that their water clears the sea */

static ffl_status scale(ffl_land *land, ffl_error *error)
{
    ffl_land_settings *s = &land->settings;
    s->size = REGION_M;
    land->layout_level = FFL_TOP_TIER + FFL_TIER_LEVELS - 1;
    land->solve_level = FFL_FINEST_TIER;
    land->relief = ffl_minf(REGION_RELIEF_M, 0.5f * s->height);
    land->snow_span = FFL_HIGHEST_SNOW_M / 0.8f;
    land->ceiling = ffl_maxf(1.25f * s->height, 1500);
    land->deep = -8;
    land->abyss = 500;
    land->low = -9000;
    land->high = 1.05f * land->ceiling + 500;
    land->base = land->deep;
    land->lowest_outlet = land->deep - land->abyss;
    land->gain_side = 0;
    FFL_TRY(ffl_continents_init(s->continents, land, error));
    s->drives.soil = ffl_trait_field(s->continents, FFL_TRAIT_SOIL);
    s->drives.sediment = ffl_trait_field(s->continents, FFL_TRAIT_SEDIMENT);
    s->drives.ice = ffl_trait_field(s->continents, FFL_TRAIT_ICE);
    s->drives.youth = ffl_trait_field(s->continents, FFL_TRAIT_YOUTH);
    s->drives.folds = ffl_trait_field(s->continents, FFL_TRAIT_FOLDS);
    s->drives.faults = ffl_trait_field(s->continents, FFL_TRAIT_FAULTS);
    s->drives.volcanoes = ffl_trait_field(s->continents, FFL_TRAIT_VOLCANOES);
    s->drives.karst = ffl_trait_field(s->continents, FFL_TRAIT_KARST);
    s->drives.waves = ffl_trait_field(s->continents, FFL_TRAIT_WAVES);
    return FFL_OK;
}

static ffl_status find(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                       ffl_landmass_name **names, int *count)
{
    (void)land;
    const ffl_box home =
        box_grown(ffl_piece_core((ffl_landmass_name){0, 0, 1, 1}, level), ffl_piece_reach(level));
    const int side = ffl_piece_core(home, level).w;
    const int64_t west = ffl_floor_div(box.x - home.x - home.w, side) + 1;
    const int64_t north = ffl_floor_div(box.z - home.z - home.h, side) + 1;
    const int columns = (int)(ffl_floor_div(box.x + box.w - 1 - home.x, side) - west) + 1;
    *count = columns * ((int)(ffl_floor_div(box.z + box.h - 1 - home.z, side) - north) + 1);
    if (!(*names = FFL_SCRATCH(job, ffl_landmass_name, *count)))
        return FFL_FAIL_MEMORY(job->error);
    for (int n = 0; n < *count; n++)
        (*names)[n] = (ffl_landmass_name){west + n % columns, north + n / columns, 1, 1};
    return FFL_OK;
}

/* ffl_lay_trunks has set the outlets. */
static ffl_status lay(ffl_job *job, ffl_terrain *t, ffl_box box, int first, void *user)
{
    (void)user;
    const ffl_shore *shores = (const ffl_shore *)ffl_plane_in(&t->planes, &ffl_shore_plane) + first;
    float *target, *table, *ease, *youth;
    FFL_TRY(ffl_trait_over(job, t->land, FFL_TRAIT_YOUTH, box, t->level, &youth));
    FFL_TRY(ffl_trait_over(job, t->land, FFL_TRAIT_TARGET, box, t->level, &target));
    FFL_TRY(ffl_trait_over(job, t->land, FFL_TRAIT_TABLE, box, t->level, &table));
    FFL_TRY(ffl_trait_over(job, t->land, FFL_TRAIT_EASE, box, t->level, &ease));
    if (t->level > FFL_FINEST_TIER + FFL_TIER_LEVELS) {
        float *folds;
        FFL_TRY(ffl_trait_over(job, t->land, FFL_TRAIT_FOLDS, box, t->level, &folds));
        for (size_t i = 0; i < box_count(box); i++)
            target[i] *= ffl_lerp(1, MEAN_FOLD, folds[i]);
    }
    for (size_t i = 0; i < box_count(box); i++) {
        const float alluvium = (float)shores[i].alluvium / 255;
        t->target[first + i] = ffl_lerp(target[i], ffl_minf(target[i], ALLUVIUM_M), alluvium);
        ffl_grade *grade = &t->grades[first + i];
        *grade = (ffl_grade){table[i] * (1 - alluvium), ease[i], 0.45f + 1.5f * youth[i], grade->floor};
    }
    return FFL_OK;
}

static ffl_status surround(ffl_job *job, const ffl_land *land, ffl_box box, int level, float *height)
{
    float *inland, *target, *table;
    FFL_TRY(ffl_lay_sea_bed(job, land, box, level, height));
    if (level <= land->layout_level)
        return FFL_OK;
    /* From so far, a continent is a few samples, and a likeness of it will do. */
    FFL_TRY(ffl_trait_over(job, land, FFL_TRAIT_INLAND, box, level, &inland));
    FFL_TRY(ffl_trait_over(job, land, FFL_TRAIT_TARGET, box, level, &target));
    FFL_TRY(ffl_trait_over(job, land, FFL_TRAIT_TABLE, box, level, &table));
    for (size_t i = 0; i < box_count(box); i++)
        height[i] = inland[i] > 0 ? ffl_minf(table[i] + target[i], land->ceiling) : height[i];
    return FFL_OK;
}

const ffl_geography ffl_continent_geography = {
    scale, find, lay, surround, .owns_sea = false, .bumps = 0.3f, .target_share = 1};

ffl_status ffl_begin_piece(ffl_job *job, const ffl_land *land, ffl_landmass_name name, int level,
                           ffl_terrain *t)
{
    const int first = ffl_tier_of(level) + FFL_TIER_LEVELS - 1;
    const ffl_box box = ffl_piece_box(name, first);
    *t = (ffl_terrain){.box = {box.x / 2, box.z / 2, box.w / 2, box.h / 2}, .level = first + 1};
    if (t->level > FFL_TOP_TIER)
        return FFL_OK;
    t->height = FFL_ALLOC(job->context, float, box_count(t->box));
    if (!t->height)
        return FFL_FAIL_MEMORY(job->error);
    t->planes = (ffl_planes){1, {&ffl_height_plane}, {t->height}};
    const ffl_mark mark = ffl_scratch_mark(job);
    const size_t count = box_count(t->box);
    float *rest = FFL_SCRATCH(job, float, 3 * count);
    if (!rest)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_gather_ground(job, land, t->box, t->level,
                              (float *[]){t->height, rest, rest + count, rest + 2 * count}));
    for (size_t i = 0; i < count; i++)
        t->height[i] = ffl_maxf(ffl_maxf(t->height[i], rest[2 * count + i]), land->deep - land->abyss);
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

/* A process runs where some of the piece has it, and from the level that can show it. */
static ffl_status keep_if_used(ffl_job *job, const ffl_terrain *t, int coarsest, ffl_field *drive)
{
    float *values, most = 0;
    if (t->level <= coarsest && ffl_is_driven(drive)) {
        const ffl_box box =
            box_coarser(t->box, ffl_maxi(FFL_FINEST_TIER + FFL_TIER_LEVELS - t->level, 0));
        FFL_TRY(ffl_field_over(job, drive, box, ffl_maxi(FFL_FINEST_TIER + FFL_TIER_LEVELS, t->level),
                               &values));
        for (size_t i = 0; i < box_count(box); i++)
            most = ffl_maxf(most, values[i]);
    }
    drive->high = most > 0;
    return FFL_OK;
}

/* Before its shores are laid, a piece may have. */
static bool has_ocean(const ffl_terrain *t)
{
    const ffl_shore *shores = ffl_plane_in(&t->planes, &ffl_shore_plane);
    const float *height = ffl_plane_in(&t->planes, &ffl_height_plane);
    for (size_t i = 0; shores && i < box_count(t->box); i++)
        if (shores[i].inland < 0 && height[i] < 0)
            return true;
    return !shores;
}

ffl_status ffl_fit_to_piece(ffl_job *job, const ffl_terrain *t, ffl_land *land)
{
    enum { FINE = FFL_FINEST_TIER + FFL_TIER_LEVELS - 1 };
    ffl_land_settings *s = &land->settings;
    const ffl_mark mark = ffl_scratch_mark(job);
    FFL_TRY(keep_if_used(job, t, FINE, &s->drives.soil));
    FFL_TRY(keep_if_used(job, t, FINE, &s->drives.sediment));
    FFL_TRY(keep_if_used(job, t, FINE, &s->drives.ice));
    FFL_TRY(keep_if_used(job, t, FINE, &s->drives.youth));
    FFL_TRY(keep_if_used(job, t, FINE, &s->drives.karst));
    FFL_TRY(keep_if_used(job, t, has_ocean(t) ? FINE : 0, &s->drives.waves));
    FFL_TRY(keep_if_used(job, t, FINE + 1, &s->drives.folds));
    FFL_TRY(keep_if_used(job, t, FINE + 1, &s->drives.faults));
    FFL_TRY(keep_if_used(job, t, FINE + 1, &s->drives.volcanoes));
    ffl_scratch_rewind(job, mark);
    if (t->level > FINE) {
        s->lakes = 0;
        s->sea_level = COASTAL_PLAIN_M;
        land->slack = TRUNK_SLACK;
    }
    return FFL_OK;
}

typedef struct setting_in {
    const ffl_land *land;
    int level;
    const ffl_landmass_name *names;
    ffl_cached *pieces;
} setting_in;

static ffl_status get_piece(ffl_job *job, void *user, size_t n)
{
    const setting_in *s = user;
    return ffl_landmass_get(job, s->land, s->names[n], s->level, &s->pieces[n]);
}

static void set_in(const ffl_landmass *m, int level, ffl_box box, float *lowest, float *const *planes)
{
    const ffl_box both = box_overlap(box, ffl_piece_within_reach(m, level));
    for (int64_t z = both.z; z < both.z + both.h; z++)
        for (int64_t x = both.x; x < both.x + both.w; x++) {
            const ptrdiff_t from = box_index(m->box, x, z), to = box_index(box, x, z);
            const float lake = m->lake_levels[m->lake[from]];
            const float surface = ffl_maxf(m->height[from], lake);
            if (m->area[from] == 0 || surface > lowest[to] ||
                (surface == lowest[to] && m->height[from] >= planes[GROUND_HEIGHT][to]))
                continue;
            lowest[to] = surface;
            planes[GROUND_HEIGHT][to] = m->height[from];
            planes[GROUND_AREA][to] = m->area[from];
            planes[GROUND_STEEPNESS][to] = m->steepness[from];
            planes[GROUND_LAKE][to] = lake;
        }
}

/* What no piece has as land is under the ocean, or under an inland sea. */
static ffl_status fill_inland_seas(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                                   const float *lowest, float *const *planes)
{
    ffl_inland_sea *seas;
    int count;
    FFL_TRY(ffl_find_inland_seas(job, land->settings.continents, box, level, &seas, &count));
    float *noise = NULL;
    if (count)
        FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_SEA_BED, box, level, &noise));
    for (size_t i = 0; count && i < box_count(box); i++) {
        const int64_t column = box.x + (int64_t)i % box.w, row = box.z + (int64_t)i / box.w;
        const double x = (double)column * cell_size(level), z = (double)row * cell_size(level);
        const ffl_inland_sea *sea = lowest[i] == INFINITY ? ffl_sea_around(seas, count, x, z) : NULL;
        if (!sea)
            continue;
        planes[GROUND_HEIGHT][i] =
            sea->level - 9 - 9 * ffl_ramp(90e3f, -90e3f, ffl_beyond_sea(sea, x, z) + 120e3f * noise[i]);
        planes[GROUND_LAKE][i] = sea->level;
    }
    return FFL_OK;
}

ffl_status ffl_set_in_pieces(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                             float *const *planes)
{
    ffl_landmass_name *names;
    int count;
    FFL_TRY(ffl_landmasses_near(job, land, box, level, &names, &count));
    setting_in s = {land, level, names, FFL_SCRATCH(job, ffl_cached, count)};
    float *lowest = FFL_SCRATCH(job, float, box_count(box));
    if (!s.pieces || !lowest)
        return FFL_FAIL_MEMORY(job->error);
    memset(s.pieces, 0, (size_t)count * sizeof *s.pieces);
    for (size_t i = 0; i < box_count(box); i++)
        lowest[i] = INFINITY;
    const ffl_status status = ffl_parallel_gets(job, (size_t)count, get_piece, &s);
    for (int n = 0; n < count; n++) {
        if (status == FFL_OK)
            set_in(s.pieces[n].data, level, box, lowest, planes);
        ffl_cache_release(job->context, &s.pieces[n]);
    }
    FFL_TRY(status);
    return fill_inland_seas(job, land, box, level, lowest, planes);
}
