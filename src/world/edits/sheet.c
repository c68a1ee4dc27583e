/* The tiles of a sheet: making, sharing and freeing them. */
#include "world/edits/sheet.h"

#include "base/hash.h"
#include "base/scalar.h"
#include "base/small_memory.h"

enum { SIDE = FFL_SHEET_SIDE, HALF = SIDE / 2, PLANES = FFL_LAYER_PLANES };

/* No window reads a level above this one, so means need go no higher. */
enum { HIGHEST_MEANS = 30 };

static int count_bits(uint32_t bits)
{
    int count = 0;
    for (; bits; bits &= bits - 1)
        count++;
    return count;
}

static size_t bytes_of(const ffl_sheet_tile *tile)
{
    return sizeof *tile + tile->excess_count * sizeof(ffl_excess) +
           (size_t)(count_bits(tile->planes) * tile->width * tile->height) * sizeof(int32_t);
}

const int32_t *ffl_sheet_plane(const ffl_sheet_tile *tile, int plane)
{
    if (!tile || !(tile->planes >> plane & 1))
        return NULL;
    return (const int32_t *)(const void *)(tile->excess + tile->excess_count) +
           count_bits(tile->planes & ((1u << plane) - 1)) * tile->width * tile->height;
}

ffl_sheet_tile *ffl_sheet_tile_retain(const ffl_sheet_tile *tile)
{
    ffl_sheet_tile *shared = (ffl_sheet_tile *)tile;
    if (shared)
        atomic_fetch_add(&shared->references, 1);
    return shared;
}

void ffl_sheet_tile_release(ffl_context *context, ffl_sheet_tile *tile)
{
    if (!tile || atomic_fetch_sub(&tile->references, 1) > 1)
        return;
    for (int c = 0; c < 4; c++)
        ffl_sheet_tile_release(context, tile->children[c]);
    ffl_free_small(context, tile, bytes_of(tile));
}

void ffl_sheet_retain(const ffl_sheet *sheet)
{
    for (int r = 0; r < 4; r++)
        ffl_sheet_tile_retain(sheet->roots[r]);
}

void ffl_sheet_release(ffl_sheet *sheet)
{
    for (int r = 0; r < 4; r++) {
        ffl_sheet_tile_release(sheet->context, sheet->roots[r]);
        sheet->roots[r] = NULL;
    }
}

bool ffl_sheet_is_empty(const ffl_sheet *sheet)
{
    return !sheet->roots[0] && !sheet->roots[1] && !sheet->roots[2] && !sheet->roots[3];
}

static void gather_excess(ffl_sheet_tile *const tiles[4], ffl_excess *most)
{
    for (int t = 0; t < 4; t++)
        for (int i = 0; tiles[t] && i < tiles[t]->excess_count; i++)
            most[i] = (ffl_excess){ffl_maxf(most[i].below, tiles[t]->excess[i].below),
                                   ffl_maxf(most[i].above, tiles[t]->excess[i].above)};
}

void ffl_sheet_widen(const ffl_sheet *sheet, double *low, double *high)
{
    ffl_excess most[FFL_SHEET_LAYERS] = {{0}};
    gather_excess(sheet->roots, most);
    *low = ffl_mind(*low, sheet->low);
    *high = ffl_maxd(*high, sheet->high);
    for (int i = 0; i < FFL_SHEET_LAYERS; i++) {
        *low -= most[i].below;
        *high += most[i].above;
    }
    /* Each level of means rounds, by a unit of height and of cover. */
    double rounding = 0.0625 + 2e-5 * ffl_maxd(fabs(*low), fabs(*high));
    *low -= rounding;
    *high += rounding;
}

int32_t *ffl_draft_plane(ffl_sheet_draft *draft, int plane)
{
    if (!(draft->planes >> plane & 1))
        memset(draft->cells[plane], 0, sizeof draft->cells[plane]);
    draft->planes |= 1u << plane;
    return draft->cells[plane];
}

void ffl_draft_open(ffl_sheet_draft *draft, const ffl_sheet_tile *tile)
{
    draft->planes = 0;
    for (int p = 0; tile && tile->planes >> p; p++) {
        const int32_t *from = ffl_sheet_plane(tile, p);
        if (!from)
            continue;
        int32_t *to = ffl_draft_plane(draft, p) + tile->north * SIDE + tile->west;
        for (int j = 0; j < tile->height; j++)
            memcpy(to + j * SIDE, from + j * tile->width, tile->width * sizeof *to);
    }
}

/* Adds up each 2 x 2 of the child's cells, with its finer layers laid over its own. */
static void sum_cells(const ffl_sheet *sheet, const ffl_sheet_tile *child, int plane, int64_t *sums)
{
    const int32_t *own = ffl_sheet_plane(child, plane), *finer = ffl_sheet_plane(child, PLANES + plane);
    const int32_t *cover = ffl_sheet_plane(child, PLANES + FFL_PLANE_COVER);
    const int64_t whole = ffl_sheet_whole(sheet->kind);
    for (int j = 0, at = 0; (own || finer) && j < child->height; j++) {
        int64_t *row = sums + (child->north + j) / 2 * HALF;
        for (int i = child->west; i < child->west + child->width; i++, at++) {
            int64_t value = finer ? finer[at] : 0;
            if (own)
                value += cover ? own[at] * (whole - cover[at]) / whole : own[at];
            row[i >> 1] += value;
        }
    }
}

static void renew_means(const ffl_sheet *sheet, ffl_sheet_draft *draft, const ffl_sheet_tile *child,
                        int quarter)
{
    uint32_t planes = draft->planes >> PLANES;
    if (child)
        planes |= (child->planes | child->planes >> PLANES) & FFL_OWN_PLANES;
    for (int p = 0; planes >> p; p++) {
        if (!(planes >> p & 1))
            continue;
        int64_t sums[HALF * HALF] = {0};
        sum_cells(sheet, child, p, sums);
        int32_t *to =
            ffl_draft_plane(draft, PLANES + p) + quarter / 2 * HALF * SIDE + quarter % 2 * HALF;
        for (int j = 0; j < HALF; j++)
            for (int i = 0; i < HALF; i++)
                to[j * SIDE + i] =
                    (int32_t)ffl_clampl(sums[j * HALF + i] / 4, -FFL_MOST_UNITS, FFL_MOST_UNITS);
    }
}

/* Finds the planes and the rectangle of cells that are not all 0. */
static void crop(const ffl_sheet_draft *draft, ffl_sheet_tile *shape)
{
    int32_t columns[SIDE] = {0};
    int north = SIDE, south = 0, west = 0, east = SIDE;
    for (int p = 0; draft->planes >> p; p++)
        for (int j = 0; draft->planes >> p & 1 && j < SIDE; j++) {
            int32_t any = 0;
            for (int i = 0; i < SIDE; i++) {
                any |= draft->cells[p][j * SIDE + i];
                columns[i] |= draft->cells[p][j * SIDE + i];
            }
            if (!any)
                continue;
            shape->planes |= 1u << p;
            north = ffl_mini(north, j);
            south = ffl_maxi(south, j + 1);
        }
    if (!shape->planes)
        return;
    while (!columns[west])
        west++;
    while (!columns[east - 1])
        east--;
    shape->west = (uint8_t)west;
    shape->north = (uint8_t)north;
    shape->width = (uint8_t)(east - west);
    shape->height = (uint8_t)(south - north);
}

uint64_t ffl_sheet_own_key(ffl_sheet_kind kind, const ffl_sheet_tile *tile, ffl_sheet_place at,
                           ffl_cell_range across, ffl_cell_range down)
{
    const int west = ffl_maxi(across.from, tile->west),
              east = ffl_mini(across.to, tile->west + tile->width);
    const int south = ffl_mini(down.to, tile->north + tile->height);
    uint64_t key = 0;
    for (int p = 0; (tile->planes & FFL_OWN_PLANES) >> p; p++) {
        const int32_t *cells = ffl_sheet_plane(tile, p);
        if (!cells)
            continue;
        uint64_t seed =
            ffl_hash_cell(ffl_hash(kind, (uint64_t)at.level * PLANES + (uint64_t)p), at.x, at.z);
        for (int j = ffl_maxi(down.from, tile->north); j < south; j++)
            for (int i = west; i < east; i++) {
                uint32_t value = (uint32_t)cells[(j - tile->north) * tile->width + i - tile->west];
                key += value ? ffl_mix(seed + ((uint64_t)(j * SIDE + i) << 32 | value)) : 0;
            }
    }
    return key;
}

/* A cell gives at most (1 - hidden) * high + metres, where `hidden` is its share that is not ground. */
static ffl_excess own_excess(const ffl_sheet *sheet, const ffl_sheet_tile *tile)
{
    const int32_t *cover = ffl_sheet_plane(tile, FFL_PLANE_COVER),
                  *metres = ffl_sheet_plane(tile, FFL_PLANE_METRES),
                  *natural = ffl_sheet_plane(tile, FFL_PLANE_NATURAL);
    const double unit = 1.0 / ffl_sheet_whole(sheet->kind);
    double below = 0, above = 0;
    for (int i = 0; (cover || metres) && i < tile->width * tile->height; i++) {
        double hidden = ((cover ? cover[i] : 0) - (natural ? natural[i] : 0)) * unit;
        double added = metres ? metres[i] * (1.0 / FFL_UNITS_IN_METRE) : 0;
        below = ffl_maxd(below, hidden * sheet->low - added);
        above = ffl_maxd(above, added - hidden * sheet->high);
    }
    return (ffl_excess){(float)below, (float)above};
}

static void fill(const ffl_sheet *sheet, const ffl_sheet_draft *draft, int level, ffl_sheet_tile *tile)
{
    for (int p = 0; tile->planes >> p; p++) {
        int32_t *to = (int32_t *)ffl_sheet_plane(tile, p);
        for (int j = 0; to && j < tile->height; j++)
            memcpy(to + j * tile->width, draft->cells[p] + (tile->north + j) * SIDE + tile->west,
                   tile->width * sizeof *to);
    }
    memset(tile->excess, 0, tile->excess_count * sizeof *tile->excess);
    gather_excess(tile->children, tile->excess);
    if (level < tile->excess_count)
        tile->excess[level] = own_excess(sheet, tile);
}

ffl_status ffl_draft_close(const ffl_sheet *sheet, ffl_sheet_draft *draft, const ffl_sheet_tile *old,
                           ffl_sheet_place at, ffl_sheet_tile *const children[4], ffl_sheet_tile **made,
                           ffl_error *error)
{
    ffl_sheet_tile shape = {0};
    for (int c = 0; c < 4; c++) {
        if (children[c] != (old ? old->children[c] : NULL))
            renew_means(sheet, draft, children[c], c);
        if (!children[c])
            continue;
        shape.children[c] = children[c];
        shape.key += children[c]->key;
        shape.bytes += children[c]->bytes;
        shape.covers |= children[c]->covers;
        shape.excess_count = (uint8_t)ffl_maxi(shape.excess_count, children[c]->excess_count);
    }
    crop(draft, &shape);
    *made = NULL;
    if (!shape.planes && !shape.bytes)
        return FFL_OK;
    if (shape.planes & FFL_OWN_PLANES && sheet->kind == FFL_GROUND_SHEET)
        shape.excess_count = (uint8_t)(at.level + 1);
    shape.covers |= shape.planes >> FFL_PLANE_COVER & 1;
    shape.bytes += bytes_of(&shape);
    ffl_sheet_tile *tile = ffl_alloc_small(sheet->context, bytes_of(&shape));
    if (!tile) {
        for (int c = 0; c < 4; c++)
            ffl_sheet_tile_release(sheet->context, children[c]);
        return FFL_FAIL_MEMORY(error);
    }
    memcpy(tile, &shape, sizeof shape);
    atomic_init(&tile->references, 1);
    fill(sheet, draft, at.level, tile);
    const ffl_cell_range all = {0, SIDE};
    tile->key += ffl_sheet_own_key(sheet->kind, tile, at, all, all);
    *made = tile;
    return FFL_OK;
}

/* One cell of what renew_means gives. */
static int32_t mean_at(const ffl_sheet *sheet, const ffl_sheet_tile *child, int plane, int column,
                       int row)
{
    const int32_t *own = ffl_sheet_plane(child, plane), *finer = ffl_sheet_plane(child, PLANES + plane);
    const int32_t *cover = ffl_sheet_plane(child, PLANES + FFL_PLANE_COVER);
    const int64_t whole = ffl_sheet_whole(sheet->kind);
    int64_t sum = 0;
    for (int n = 0; (own || finer) && n < 4; n++) {
        const int i = 2 * (column % HALF) + n % 2 - child->west,
                  j = 2 * (row % HALF) + n / 2 - child->north;
        if (i < 0 || j < 0 || i >= child->width || j >= child->height)
            continue;
        const int at = j * child->width + i;
        sum += finer ? finer[at] : 0;
        if (own)
            sum += cover ? own[at] * (whole - cover[at]) / whole : own[at];
    }
    return (int32_t)ffl_clampl(sum / 4, -FFL_MOST_UNITS, FFL_MOST_UNITS);
}

/* Returns false if a mean appears outside what is stored, or one vanishes. */
static bool patch_means(const ffl_sheet *sheet, ffl_sheet_tile *tile, ffl_cell_range across,
                        ffl_cell_range down)
{
    for (int row = down.from; row < down.to; row++)
        for (int column = across.from; column < across.to; column++) {
            const ffl_sheet_tile *child = tile->children[row / HALF * 2 + column / HALF];
            const uint32_t planes =
                (tile->planes >> PLANES | (child ? child->planes | child->planes >> PLANES : 0)) &
                FFL_OWN_PLANES;
            const int i = column - tile->west, j = row - tile->north;
            const bool is_stored = i >= 0 && j >= 0 && i < tile->width && j < tile->height;
            for (int p = 0; planes >> p; p++) {
                int32_t *cells = is_stored ? (int32_t *)ffl_sheet_plane(tile, PLANES + p) : NULL;
                const int32_t mean = mean_at(sheet, child, p, column, row);
                if (cells ? !mean && cells[j * tile->width + i] : mean)
                    return false;
                if (cells)
                    cells[j * tile->width + i] = mean;
            }
        }
    return true;
}

ffl_status ffl_sheet_patch(const ffl_sheet *sheet, const ffl_sheet_tile *old, int level,
                           ffl_cell_range across, ffl_cell_range down,
                           ffl_sheet_tile *const children[4], ffl_sheet_tile **made, ffl_error *error)
{
    *made = NULL;
    ffl_sheet_tile shape = {.key = old->key,
                            .bytes = old->bytes,
                            .planes = old->planes,
                            .west = old->west,
                            .north = old->north,
                            .width = old->width,
                            .height = old->height,
                            .covers = old->planes >> FFL_PLANE_COVER & 1};
    if (old->planes & FFL_OWN_PLANES && sheet->kind == FFL_GROUND_SHEET)
        shape.excess_count = (uint8_t)(level + 1);
    for (int c = 0; c < 4; c++) {
        const ffl_sheet_tile *was = old->children[c], *now = shape.children[c] = children[c];
        shape.key += (now ? now->key : 0) - (was ? was->key : 0);
        shape.bytes += (now ? now->bytes : 0) - (was ? was->bytes : 0);
        shape.covers |= now && now->covers;
        shape.excess_count = (uint8_t)ffl_maxi(shape.excess_count, now ? now->excess_count : 0);
    }
    if (!old->planes || shape.excess_count != old->excess_count)
        return FFL_OK;
    const size_t bytes = bytes_of(old);
    ffl_sheet_tile *tile = ffl_alloc_small(sheet->context, bytes);
    if (!tile)
        return FFL_FAIL_MEMORY(error);
    memcpy(tile, &shape, sizeof shape);
    atomic_init(&tile->references, 1);
    memcpy(tile->excess, old->excess, bytes - sizeof shape);
    if (!patch_means(sheet, tile, across, down)) {
        ffl_free_small(sheet->context, tile, bytes);
        return FFL_OK;
    }
    memset(tile->excess, 0, (size_t)ffl_mini(level, tile->excess_count) * sizeof *tile->excess);
    gather_excess(tile->children, tile->excess);
    *made = tile;
    return FFL_OK;
}

/* Root r becomes the child of the new root r that touches the origin. */
ffl_status ffl_sheet_grow(ffl_sheet *sheet, ffl_sheet_draft *draft, ffl_error *error)
{
    sheet->top++;
    for (int r = 0; r < 4; r++) {
        ffl_sheet_tile *children[4] = {0};
        children[3 - r] = sheet->roots[r];
        ffl_draft_open(draft, NULL);
        FFL_TRY(ffl_draft_close(sheet, draft, NULL, ffl_root_place(sheet->top, r), children,
                                &sheet->roots[r], error));
    }
    return FFL_OK;
}

static bool must_grow(const ffl_sheet *sheet)
{
    for (int r = 0; r < 4; r++)
        if (sheet->roots[r] && sheet->roots[r]->planes && sheet->top < HIGHEST_MEANS)
            return true;
    return false;
}

static bool can_shrink(const ffl_sheet *sheet)
{
    for (int r = 0; r < 4; r++)
        for (int c = 0; sheet->roots[r] && c < 4; c++) {
            const ffl_sheet_tile *child = sheet->roots[r]->children[c];
            if (child && (c != 3 - r || (child->planes && sheet->top <= HIGHEST_MEANS)))
                return false;
        }
    return sheet->top > 0;
}

ffl_status ffl_sheet_settle(ffl_sheet *sheet, ffl_sheet_draft *draft, ffl_error *error)
{
    while (must_grow(sheet))
        FFL_TRY(ffl_sheet_grow(sheet, draft, error));
    for (; can_shrink(sheet); sheet->top--)
        for (int r = 0; r < 4; r++) {
            ffl_sheet_tile *root = sheet->roots[r];
            sheet->roots[r] = root ? ffl_sheet_tile_retain(root->children[3 - r]) : NULL;
            ffl_sheet_tile_release(sheet->context, root);
        }
    return FFL_OK;
}
