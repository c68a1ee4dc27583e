/* Reads a sheet at samples. A layer with nothing near a block is skipped, which gives
 * the same bits as reading its zeros, so a sample does not depend on its window. */
#include "base/scalar.h"
#include "world/edits/sheet.h"

enum {
    SIDE = FFL_SHEET_SIDE,
    PLANES = FFL_LAYER_PLANES,
    BLOCK = FFL_READ_SIDE,
    PATCH = 4 * BLOCK + 4, /* samples are under four cells apart */
    MOST_TILES = (PATCH / SIDE + 2) * (PATCH / SIDE + 2)
};

typedef struct placed {
    const ffl_sheet_tile *tile;
    int64_t x, z;
} placed;

/* A block's samples along one axis. */
typedef struct axis {
    int count;
    double at[BLOCK]; /* in finest cells, from the edge of cell 0 */
    int64_t first;    /* the first and last cell that they read, at the level in hand */
    int64_t last;
    int cell[BLOCK]; /* the one before each sample's nearest, from `first` */
    float before[BLOCK], after[BLOCK];
} axis;

typedef struct reader {
    const ffl_sheet *sheet;
    int finest; /* the level that is read last */
    axis across, down;
    placed lists[2][MOST_TILES];
    float patch[PATCH * PATCH], row[PATCH];
    float cover[BLOCK * BLOCK], values[BLOCK * BLOCK];
    ffl_reading out;
} reader;

static void find_span(axis *a, double scale)
{
    a->first = ffl_floor(a->at[0] * scale) - 1;
    a->last = ffl_floor(a->at[a->count - 1] * scale) + 1;
}

static void find_taps(axis *a, double scale, bool spline)
{
    for (int i = 0; i < a->count; i++) {
        double at = a->at[i] * scale, before, after;
        int64_t nearest = ffl_floor(at);
        ffl_sheet_weights(spline, at - (double)nearest - 0.5, &before, &after);
        a->cell[i] = (int)(nearest - 1 - a->first);
        a->before[i] = (float)before;
        a->after[i] = (float)after;
    }
}

/* The part of a tile's stored cells that the axis reads, counted from the first of them. */
typedef struct run {
    int from, to, offset; /* cell i of them is cell i + offset of the patch */
} run;

static run run_within(const axis *a, int64_t tile, int start, int count)
{
    int offset = (int)(tile * SIDE + start - a->first);
    return (run){ffl_maxi(0, -offset), ffl_mini(count, (int)(a->last - a->first) + 1 - offset), offset};
}

static void fill_patch(reader *r, const placed *tiles, int count, int plane, float unit)
{
    int width = (int)(r->across.last - r->across.first) + 1;
    memset(r->patch, 0, (size_t)(width * (r->down.last - r->down.first + 1)) * sizeof *r->patch);
    for (const placed *p = tiles; p < tiles + count; p++) {
        const int32_t *cells = ffl_sheet_plane(p->tile, plane);
        run x = run_within(&r->across, p->x, p->tile->west, p->tile->width);
        run z = run_within(&r->down, p->z, p->tile->north, p->tile->height);
        for (int j = z.from; cells && j < z.to; j++) {
            const int32_t *from = cells + j * p->tile->width;
            float *to = r->patch + (j + z.offset) * width;
            for (int i = x.from; i < x.to; i++)
                to[i + x.offset] = (float)from[i] * unit;
        }
    }
}

/* In this form, equal cells give exactly their value. */
static float weigh(float a, float b, float c, float before, float after)
{
    return b + before * (a - b) + after * (c - b);
}

static void interpolate(reader *r, float *restrict out)
{
    const axis *x = &r->across, *z = &r->down;
    const int width = (int)(x->last - x->first) + 1;
    float *restrict row = r->row;
    for (int j = 0; j < z->count; j++) {
        const float *restrict north = r->patch + z->cell[j] * width;
        const float before = z->before[j], after = z->after[j];
        for (int i = 0; i < width; i++)
            row[i] = weigh(north[i], north[width + i], north[2 * width + i], before, after);
        for (int i = 0; i < x->count; i++) {
            const float *west = row + x->cell[i];
            *out++ = weigh(west[0], west[1], west[2], x->before[i], x->after[i]);
        }
    }
}

/* Lays the tiles' own layer, or with `shift` their means, over what has been read so far. */
static void lay(reader *r, const placed *tiles, int count, int level, int shift)
{
    uint32_t planes = 0;
    for (const placed *p = tiles; p < tiles + count; p++) {
        if (!(p->tile->planes >> shift & FFL_OWN_PLANES))
            continue;
        run x = run_within(&r->across, p->x, p->tile->west, p->tile->width);
        run z = run_within(&r->down, p->z, p->tile->north, p->tile->height);
        if (x.from < x.to && z.from < z.to)
            planes |= p->tile->planes >> shift & FFL_OWN_PLANES;
    }
    if (!planes)
        return;
    find_taps(&r->across, ffl_level_scale(level), level > 0 && !shift);
    find_taps(&r->down, ffl_level_scale(level), level > 0 && !shift);
    const int samples = r->across.count * r->down.count;
    const bool covers = planes >> FFL_PLANE_COVER & 1;
    for (int p = 0; (planes | r->out.planes) >> p; p++) {
        float *sum = r->out.values[p], *values = p == FFL_PLANE_COVER ? r->cover : r->values;
        const bool had = r->out.planes >> p & 1;
        if (planes >> p & 1) {
            int32_t units =
                ffl_is_metres(r->sheet->kind, p) ? FFL_UNITS_IN_METRE : ffl_sheet_whole(r->sheet->kind);
            fill_patch(r, tiles, count, shift + p, 1 / (float)units);
            interpolate(r, values);
        } else if (had && covers) {
            memset(values, 0, (size_t)samples * sizeof *values);
        } else {
            continue;
        }
        if (!had)
            memcpy(sum, values, (size_t)samples * sizeof *sum);
        for (int i = 0; had && i < samples; i++)
            sum[i] = values[i] + (covers ? 1 - r->cover[i] : 1) * sum[i];
    }
    r->out.planes |= planes;
}

static bool is_read(const axis *a, int64_t tile)
{
    return tile * SIDE <= a->last && tile * SIDE + SIDE > a->first;
}

/* From the roots down, keeping at each level the tiles that the block reads. */
static void read_block(reader *r)
{
    placed *tiles = r->lists[0], *parents = r->lists[1];
    int count = 0;
    r->out.planes = 0;
    for (int c = 0; c < 4; c++)
        if (r->sheet->roots[c])
            tiles[count++] = (placed){r->sheet->roots[c], c % 2 - 1, c / 2 - 1};
    for (int level = r->sheet->top - 1; level >= r->finest && count; level--) {
        placed *spare = parents;
        const placed *end = tiles + count;
        parents = tiles;
        tiles = spare;
        find_span(&r->across, ffl_level_scale(level));
        find_span(&r->down, ffl_level_scale(level));
        count = 0;
        for (const placed *p = parents; p < end; p++)
            for (int c = 0; c < 4; c++) {
                placed child = {p->tile->children[c], 2 * p->x + c % 2, 2 * p->z + c / 2};
                if (child.tile && is_read(&r->across, child.x) && is_read(&r->down, child.z))
                    tiles[count++] = child;
            }
        lay(r, tiles, count, level, 0);
        if (level == r->finest)
            lay(r, tiles, count, level, PLANES);
    }
}

static void place(axis *a, const double *points, int64_t first, int from, int count, double spacing,
                  double cell)
{
    a->count = count;
    for (int i = 0; i < count; i++)
        a->at[i] = (points ? points[from] : (double)(first + from + i) * spacing) / cell + 0.5;
}

ffl_status ffl_sheet_read(ffl_job *job, const ffl_sheet *sheet, const ffl_domain *domain,
                          ffl_status (*take)(void *user, const ffl_reading *reading), void *user)
{
    if (ffl_sheet_is_empty(sheet))
        return FFL_OK;
    const ffl_window *w = &domain->window;
    const int side = domain->x ? 1 : BLOCK;
    reader *r = FFL_SCRATCH(job, reader, 1);
    if (!r)
        return FFL_FAIL_MEMORY(job->error);
    r->sheet = sheet;
    /* Cells of up to half the spacing keep a crater's depth for as long as samples can show it. */
    for (r->finest = 0;
         4 * sheet->spacing <= ffl_maxd(w->spacing_x, w->spacing_z) * ffl_level_scale(r->finest);)
        r->finest++;
    ffl_reading *out = &r->out;
    for (out->row = 0; out->row < w->height; out->row += side)
        for (out->column = 0; out->column < w->width; out->column += side) {
            out->width = ffl_mini(side, w->width - out->column);
            out->height = ffl_mini(side, w->height - out->row);
            place(&r->across, domain->x, w->column, out->column, out->width, w->spacing_x,
                  sheet->spacing);
            place(&r->down, domain->z, w->row, domain->x ? out->column : out->row, out->height,
                  w->spacing_z, sheet->spacing);
            read_block(r);
            if (out->planes)
                FFL_TRY(take(user, out));
        }
    return FFL_OK;
}
