/* Reads the regions' traits between the points of their lattice, which the cache keeps in tiles. They
 * follow a quadratic B-spline, since the creases of straight lines would show on a plateau. */
#include "base/memory.h"
#include "erosion/continents/regions.h"
#include "erosion/sample.h"
#include "erosion/tiles.h"

/* A tile has a rim, so that it holds the neighbours of all its points. */
enum { CELLS = 30, SIDE = CELLS + 2, FINEST = 12, COARSEST = 20 };

static ffl_status make_tile(ffl_job *job, const void *user, const ffl_cache_key *key, void **result,
                            size_t *bytes)
{
    float *tile = FFL_ALLOC(job->context, float, FFL_TRAITS *SIDE *SIDE);
    if (!tile)
        return FFL_FAIL_MEMORY(job->error);
    const ffl_mark mark = ffl_scratch_mark(job);
    const ffl_status status = ffl_survey_regions(
        job, user, (ffl_box){key->x * CELLS - 1, key->z * CELLS - 1, SIDE, SIDE}, key->level, tile);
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

/* The neighbour to the north-west of a point, in the first trait. */
static ffl_status find_point(ffl_job *job, reader *r, int64_t column, int64_t row, const float **corner)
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

static int64_t nearest_point(const reader *r, double metres, float *share)
{
    const double at = metres * (1.0 / cell_size(r->key.level)) + 0.5;
    const int64_t point = ffl_floor(at);
    *share = (float)(at - (double)point);
    return point;
}

static ffl_status read_scatter(ffl_job *job, reader *r, ffl_trait trait, const ffl_places *at,
                               float *out)
{
    for (int i = 0; i < at->window.width; i++) {
        float u, v, rows[3];
        const float *p;
        const int64_t column = nearest_point(r, at->x[i], &u), row = nearest_point(r, at->z[i], &v);
        FFL_TRY(find_point(job, r, column, row, &p));
        p += trait * SIDE * SIDE;
        for (int n = 0; n < 3; n++, p += SIDE)
            rows[n] = ffl_spline(p[0], p[1], p[2], u);
        out[i] = ffl_spline(rows[0], rows[1], rows[2], v);
    }
    return FFL_OK;
}

/* Columns of a window whose points lie in one tile. */
typedef struct strip {
    int64_t first; /* point */
    int count;
    int *points; /* counted from that */
    float *shares, *rows[3];
} strip;

static void blend_rows(const float *restrict north, const float *restrict middle,
                       const float *restrict south, float share, int count, float *restrict out)
{
    for (int i = 0; i < count; i++)
        out[i] = ffl_spline(north[i], middle[i], south[i], share);
}

/* Each row of the lattice is read once, and serves all the window's rows near it. */
static ffl_status read_strip(ffl_job *job, reader *r, ffl_trait trait, const ffl_window *w, strip s,
                             float *out)
{
    int64_t last = 0;
    for (int j = 0; j < w->height; j++, out += w->width) {
        float v;
        const int64_t row = nearest_point(r, (double)(w->row + j) * w->spacing_z, &v);
        const float *corner;
        for (int n = j && row - last < 3 ? 3 - (int)(row - last) : 0; n < 3; n++) {
            FFL_TRY(find_point(job, r, s.first, row, &corner));
            float *fresh = s.rows[0];
            for (int i = 0; i < s.count; i++) {
                const float *p = corner + (trait * SIDE + n) * SIDE + s.points[i];
                fresh[i] = ffl_spline(p[0], p[1], p[2], s.shares[i]);
            }
            s.rows[0] = s.rows[1];
            s.rows[1] = s.rows[2];
            s.rows[2] = fresh;
        }
        last = row;
        blend_rows(s.rows[0], s.rows[1], s.rows[2], v, s.count, out);
    }
    return FFL_OK;
}

static ffl_status read_window(ffl_job *job, reader *r, ffl_trait trait, const ffl_window *w, float *out)
{
    const size_t width = (size_t)w->width;
    strip s = {.points = FFL_SCRATCH(job, int, width), .shares = FFL_SCRATCH(job, float, 4 * width)};
    if (!s.points || !s.shares)
        return FFL_FAIL_MEMORY(job->error);
    for (size_t n = 0; n < 3; n++)
        s.rows[n] = s.shares + (n + 1) * width;
    for (int i = 0; i < w->width; i += s.count) {
        s.first = nearest_point(r, (double)(w->column + i) * w->spacing_x, s.shares);
        const int64_t end = (ffl_floor_div(s.first, CELLS) + 1) * CELLS;
        for (s.count = 0; i + s.count < w->width; s.count++) {
            const int64_t point =
                nearest_point(r, (double)(w->column + i + s.count) * w->spacing_x, s.shares + s.count);
            if (point >= end)
                break;
            s.points[s.count] = (int)(point - s.first);
        }
        FFL_TRY(read_strip(job, r, trait, w, s, out + i));
    }
    return FFL_OK;
}

static ffl_status read_lattice(ffl_job *job, const ffl_continents *continents, ffl_trait trait,
                               const ffl_places *places, int level, float *out)
{
    reader r = {continents, .key = {continents->land->settings.key, FFL_CACHED_REGIONS,
                                    ffl_clampi(level, FINEST, COARSEST), 0, 0}};
    const ffl_mark mark = ffl_scratch_mark(job);
    const ffl_status status = places->x ? read_scatter(job, &r, trait, places, out)
                                        : read_window(job, &r, trait, &places->window, out);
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
