/* Reads the regions' traits between the points of their lattice, which the cache keeps in tiles. */
#include "base/memory.h"
#include "erosion/continents/regions.h"
#include "erosion/sample.h"
#include "erosion/tiles.h"

/* A tile repeats the first row and column of the next, so a cell lies in one tile. */
enum { CELLS = 31, SIDE = CELLS + 1, FINEST = 12, COARSEST = 20 };

static ffl_status make_tile(ffl_job *job, const void *user, const ffl_cache_key *key, void **result,
                            size_t *bytes)
{
    float *tile = FFL_ALLOC(job->context, float, FFL_TRAITS *SIDE *SIDE);
    if (!tile)
        return FFL_FAIL_MEMORY(job->error);
    const ffl_mark mark = ffl_scratch_mark(job);
    const ffl_status status = ffl_survey_regions(
        job, user, (ffl_box){key->x * CELLS, key->z * CELLS, SIDE, SIDE}, key->level, tile);
    ffl_scratch_rewind(job, mark);
    if (status != FFL_OK)
        ffl_free(job->context, tile);
    *result = tile;
    *bytes = FFL_TRAITS * SIDE * SIDE * sizeof *tile;
    return status;
}

typedef struct reader {
    const ffl_continents *continents;
    ffl_cache_key key;
    ffl_cached tile;
} reader;

/* The north-west corner of a cell, in the first trait. */
static ffl_status find_cell(ffl_job *job, reader *r, int64_t column, int64_t row, const float **corner)
{
    const int64_t x = ffl_floor_div(column, CELLS), z = ffl_floor_div(row, CELLS);
    if (!r->tile.data || x != r->key.x || z != r->key.z) {
        ffl_cache_release(job->context, &r->tile);
        r->key.x = x;
        r->key.z = z;
        FFL_TRY(ffl_cache_get(job, &r->key, make_tile, r->continents, &r->tile));
        ffl_cache_favour(job->context, &r->tile);
    }
    *corner = (const float *)r->tile.data + (row - z * CELLS) * SIDE + (column - x * CELLS);
    return FFL_OK;
}

/* A run of samples in a row, as far as they share a tile. Returns how many in `count`. */
static ffl_status read_run(ffl_job *job, reader *r, ffl_trait trait, const int64_t *columns,
                           const float *u, double z, int *count, float *restrict out)
{
    const int64_t row = ffl_floor(z), end = (ffl_floor_div(columns[0], CELLS) + 1) * CELLS;
    const float v = (float)(z - (double)row), *corner;
    FFL_TRY(find_cell(job, r, columns[0], row, &corner));
    corner += trait * SIDE * SIDE;
    int i = 0;
    while (i < *count && columns[i] < end) {
        const float *at = corner + (columns[i] - columns[0]);
        const float west = ffl_lerp(at[0], at[SIDE], v), east = ffl_lerp(at[1], at[SIDE + 1], v);
        int last = i + 1;
        if (columns[*count - 1] == columns[i])
            last = *count;
        while (last < *count && columns[last] == columns[i])
            last++;
        for (; i < last; i++)
            out[i] = ffl_lerp(west, east, u[i]);
    }
    *count = i;
    return FFL_OK;
}

static ffl_status read_places(ffl_job *job, reader *r, ffl_trait trait, const ffl_places *at,
                              float *out)
{
    const ffl_window *w = &at->window;
    const double rate = 1.0 / cell_size(r->key.level);
    int64_t *columns = FFL_SCRATCH(job, int64_t, w->width);
    float *u = FFL_SCRATCH(job, float, w->width);
    if (!columns || !u)
        return FFL_FAIL_MEMORY(job->error);
    for (int i = 0; i < w->width; i++) {
        const double x = (at->x ? at->x[i] : (double)(w->column + i) * w->spacing_x) * rate;
        columns[i] = ffl_floor(x);
        u[i] = (float)(x - (double)columns[i]);
    }
    for (int i = 0, count = 1; i < w->width; i += count) {
        count = at->x ? 1 : w->width - i;
        for (int j = 0; j < w->height; j++)
            FFL_TRY(read_run(job, r, trait, columns + i, u + i,
                             (at->x ? at->z[i] : (double)(w->row + j) * w->spacing_z) * rate, &count,
                             out + (size_t)j * (size_t)w->width + i));
    }
    return FFL_OK;
}

static ffl_status read_lattice(ffl_job *job, const ffl_continents *continents, ffl_trait trait,
                               const ffl_places *places, int level, float *out)
{
    reader r = {continents, .key = {continents->land->settings.key, FFL_CACHED_REGIONS,
                                    ffl_clampi(level, FINEST, COARSEST), 0, 0}};
    const ffl_mark mark = ffl_scratch_mark(job);
    const ffl_status status = read_places(job, &r, trait, places, out);
    ffl_cache_release(job->context, &r.tile);
    ffl_scratch_rewind(job, mark);
    return status;
}

ffl_status ffl_trait_at(ffl_job *job, const ffl_continents *continents, ffl_trait trait,
                        const ffl_places *places, float *out)
{
    const int level = ffl_level_for(ffl_mind(places->window.spacing_x, places->window.spacing_z));
    return read_lattice(job, continents, trait, places, level + 1, out);
}

ffl_status ffl_rough_trait_over(ffl_job *job, const ffl_land *land, ffl_trait trait, ffl_box box,
                                int level, float **values)
{
    if (!(*values = FFL_SCRATCH(job, float, box_count(box))))
        return FFL_FAIL_MEMORY(job->error);
    return read_lattice(job, land->settings.continents, trait,
                        &(ffl_places){.window = box_window(box, level)}, level + 2, *values);
}

ffl_status ffl_trait_over(ffl_job *job, const ffl_land *land, ffl_trait trait, ffl_box box, int level,
                          float **values)
{
    if (!(*values = FFL_SCRATCH(job, float, box_count(box))))
        return FFL_FAIL_MEMORY(job->error);
    return ffl_trait_at(job, land->settings.continents, trait,
                        &(ffl_places){.window = box_window(box, level)}, *values);
}

static ffl_status sample_tap(ffl_job *job, const void *user, const ffl_places *places, float *out)
{
    const struct ffl_tap *tap = user;
    return ffl_trait_at(job, tap->continents, tap->trait, places, out);
}

ffl_field ffl_trait_field(const ffl_continents *continents, ffl_trait trait)
{
    const ffl_field *allowed = &continents->allowed[trait];
    return (ffl_field){sample_tap, &continents->taps[trait], 0, !allowed->sample || allowed->high > 0};
}
