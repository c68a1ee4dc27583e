/* What a sheet holds in an area, for telling which chunks an edit has changed. */
#include "base/hash.h"
#include "base/scalar.h"
#include "world/edits/sheet.h"

enum { SIDE = FFL_SHEET_SIDE, PLANES = FFL_LAYER_PLANES };

/* In finest cells, from the edge of cell 0. */
static ffl_area in_cells(const ffl_area *a, double cell)
{
    return (ffl_area){a->west / cell + 0.5, a->north / cell + 0.5, a->east / cell + 0.5,
                      a->south / cell + 0.5};
}

typedef struct comparison {
    const ffl_sheet *sheets[2];
    ffl_area cells;
} comparison;

/* Those of a tile's cells whose values reach the span. */
static ffl_cell_range reaching(double low, double high, int level, int64_t tile)
{
    double reach = level ? 1 : 0.5, scale = ffl_level_scale(level), first = (double)tile * SIDE;
    return (ffl_cell_range){(int)ffl_clampd(floor(low * scale - reach) - first, 0, SIDE),
                            (int)ffl_clampd(floor(high * scale + reach) + 1 - first, 0, SIDE)};
}

static int32_t cell_at(const ffl_sheet_tile *tile, const int32_t *plane, int i, int j)
{
    if (!tile || !plane || i < tile->west || i >= tile->west + tile->width || j < tile->north ||
        j >= tile->north + tile->height)
        return 0;
    return plane[(j - tile->north) * tile->width + i - tile->west];
}

static bool tiles_differ(const comparison *c, const ffl_sheet_tile *const parents[2], int child,
                         ffl_sheet_place at)
{
    const ffl_sheet_tile *tiles[2];
    bool above_roots = false;
    for (int s = 0; s < 2; s++) {
        const ffl_sheet *sheet = c->sheets[s];
        bool at_origin = sheet && (at.x == 0 || at.x == -1) && (at.z == 0 || at.z == -1);
        above_roots |= at_origin && at.level > sheet->top;
        tiles[s] = at_origin && at.level == sheet->top ? sheet->roots[at.x + 2 * at.z + 3]
                   : parents[s]                        ? parents[s]->children[child]
                                                       : NULL;
    }
    if (!above_roots && (tiles[0] ? tiles[0]->key : 0) == (tiles[1] ? tiles[1]->key : 0))
        return false;
    ffl_cell_range x = reaching(c->cells.west, c->cells.east, at.level, at.x);
    ffl_cell_range z = reaching(c->cells.north, c->cells.south, at.level, at.z);
    if (x.from >= x.to || z.from >= z.to)
        return false;
    for (int p = 0; p < PLANES; p++) {
        const int32_t *a = ffl_sheet_plane(tiles[0], p), *b = ffl_sheet_plane(tiles[1], p);
        for (int j = z.from; (a || b) && j < z.to; j++)
            for (int i = x.from; i < x.to; i++)
                if (cell_at(tiles[0], a, i, j) != cell_at(tiles[1], b, i, j))
                    return true;
    }
    for (int n = 0; at.level > 0 && n < 4; n++)
        if (tiles_differ(c, tiles, n, ffl_child_place(at, n)))
            return true;
    return false;
}

bool ffl_sheets_differ(const ffl_sheet *a, const ffl_sheet *b, const ffl_area *area)
{
    if (!a && !b)
        return false;
    if (a && b && a->spacing != b->spacing)
        return ffl_sheets_differ(a, NULL, area) || ffl_sheets_differ(NULL, b, area);
    comparison c = {{a, b}, in_cells(area, a ? a->spacing : b->spacing)};
    const ffl_sheet_tile *const none[2] = {0};
    for (int r = 0; r < 4; r++)
        if (tiles_differ(&c, none, 0, ffl_root_place(ffl_maxi(a ? a->top : 0, b ? b->top : 0), r)))
            return true;
    return false;
}

static bool holds(double low, double high, int level, int64_t tile)
{
    const double scale = ffl_level_scale(level);
    return low * scale <= (double)tile * SIDE && high * scale >= (double)(tile + 1) * SIDE;
}

static uint64_t key_in(ffl_sheet_kind kind, const ffl_sheet_tile *tile, ffl_sheet_place at,
                       const ffl_area *cells)
{
    if (!tile)
        return 0;
    if (holds(cells->west, cells->east, at.level, at.x) &&
        holds(cells->north, cells->south, at.level, at.z))
        return tile->key;
    ffl_cell_range x = reaching(cells->west, cells->east, at.level, at.x);
    ffl_cell_range z = reaching(cells->north, cells->south, at.level, at.z);
    if (x.from >= x.to || z.from >= z.to)
        return 0;
    uint64_t key = ffl_sheet_own_key(kind, tile, at, x, z);
    for (int c = 0; c < 4 && at.level > 0; c++)
        key += key_in(kind, tile->children[c], ffl_child_place(at, c), cells);
    return key;
}

uint64_t ffl_sheet_key_in(const ffl_sheet *sheet, const ffl_area *area)
{
    const ffl_area cells = in_cells(area, sheet->spacing);
    uint64_t key = 0;
    for (int r = 0; r < 4; r++)
        key += key_in(sheet->kind, sheet->roots[r], ffl_root_place(sheet->top, r), &cells);
    return key ? ffl_hash_double(key, sheet->spacing) : 0;
}
