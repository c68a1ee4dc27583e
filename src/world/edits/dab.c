/* Lays one edit over a sheet.
 *
 * The edit belongs on top, but is stored in the layer of its own size, under any finer ones. So those
 * are changed to give what they would have given beneath it: where the edit has cover w and value b,
 * a finer cell keeps its cover c, and its value v becomes (1 - w) * v + c * b. Cells of 0 stay 0, so no
 * finer tile is ever added, and a raise does not visit tiles that were only raised. */
#include "base/scalar.h"
#include "world/edits/sheet.h"

enum { SIDE = FFL_SHEET_SIDE, PLANES = FFL_LAYER_PLANES };

typedef struct work {
    const ffl_sheet *sheet;
    const ffl_dab *dab;
    ffl_sheet_draft *draft;
    double unit; /* of the dab's plane, in a metre or a whole share */
    ffl_error *error;
} work;

/* Whether a tile's cells along one axis meet the dab's, or the one cell beyond that its spline reaches.
 */
static bool meets(int64_t tile, int level, int dab_level, int64_t first, int count)
{
    if (level >= dab_level) {
        int64_t span = (int64_t)SIDE << (level - dab_level);
        return ffl_floor_div(first - 1, span) <= tile && tile <= ffl_floor_div(first + count, span);
    }
    int64_t ratio = (int64_t)1 << (dab_level - level);
    return ffl_floor_div(tile * SIDE, ratio) <= first + count &&
           ffl_floor_div(tile * SIDE + SIDE - 1, ratio) >= first - 1;
}

static int32_t rounded(double value)
{
    return (int32_t)ffl_floor(ffl_clampd(value, -FFL_MOST_UNITS, FFL_MOST_UNITS) + 0.5);
}

/* Fades a cell's values by `cover`, and adds `value` to the dab's plane. No share may pass the cell's
 * own cover, whatever the rounding. */
static void blend(const work *w, int at, double cover, double value)
{
    ffl_sheet_draft *draft = w->draft;
    for (int p = 1; (draft->planes & FFL_OWN_PLANES) >> p; p++) {
        if (!(draft->planes >> p & 1))
            continue;
        int32_t *cell = &draft->cells[p][at];
        *cell = rounded(*cell * (1 - cover) + (p == w->dab->plane ? value * w->unit : 0));
        if (!ffl_is_metres(w->sheet->kind, p))
            *cell = ffl_clampi(*cell, 0, draft->planes & 1 ? draft->cells[FFL_PLANE_COVER][at] : 0);
    }
}

static void lay_over(const work *w, ffl_sheet_place at)
{
    const ffl_dab *dab = w->dab;
    const int64_t left = dab->column - at.x * SIDE, top = dab->row - at.z * SIDE;
    const double whole = ffl_sheet_whole(w->sheet->kind);
    int32_t *covers = dab->cover ? ffl_draft_plane(w->draft, FFL_PLANE_COVER) : NULL;
    if (dab->values)
        ffl_draft_plane(w->draft, dab->plane);
    for (int64_t j = ffl_maxl(top, 0); j < ffl_minl(top + dab->height, SIDE); j++)
        for (int64_t i = ffl_maxl(left, 0); i < ffl_minl(left + dab->width, SIDE); i++) {
            int64_t from = (j - top) * dab->width + i - left;
            int to = (int)(j * SIDE + i);
            double cover = covers ? dab->cover[from] : 0, value = dab->values ? dab->values[from] : 0;
            if (covers && cover > 0)
                covers[to] = rounded(covers[to] + cover * (whole - covers[to]));
            if (cover > 0 || value != 0)
                blend(w, to, cover, value);
        }
}

/* Where a finer cell lies among the dab's. */
typedef struct tap {
    int64_t nearest;
    double before, after;
} tap;

static tap tap_at(int64_t cell, int finer_by, int64_t first)
{
    int64_t ratio = (int64_t)1 << finer_by, nearest = ffl_floor_div(cell, ratio);
    tap t = {.nearest = nearest - first};
    ffl_sheet_weights(true, ((double)(cell - nearest * ratio) + 0.5) / (double)ratio - 0.5, &t.before,
                      &t.after);
    return t;
}

static double weigh(const double v[3], const tap *t)
{
    return v[1] + t->before * (v[0] - v[1]) + t->after * (v[2] - v[1]);
}

static double spline_at(const ffl_dab *dab, const double *cells, const tap *across, const tap *down)
{
    double rows[3] = {0};
    for (int j = 0; cells && j < 3; j++) {
        double row[3];
        for (int i = 0; i < 3; i++) {
            int64_t x = across->nearest + i - 1, z = down->nearest + j - 1;
            row[i] =
                x >= 0 && x < dab->width && z >= 0 && z < dab->height ? cells[z * dab->width + x] : 0;
        }
        rows[j] = weigh(row, across);
    }
    return weigh(rows, down);
}

static void pass_under(const work *w, ffl_sheet_place at)
{
    const ffl_dab *dab = w->dab;
    const double whole = ffl_sheet_whole(w->sheet->kind);
    int32_t *covers = ffl_draft_plane(w->draft, FFL_PLANE_COVER);
    if (dab->values)
        ffl_draft_plane(w->draft, dab->plane);
    tap across[SIDE];
    for (int i = 0; i < SIDE; i++)
        across[i] = tap_at(at.x * SIDE + i, dab->level - at.level, dab->column);
    for (int j = 0; j < SIDE; j++) {
        tap down = tap_at(at.z * SIDE + j, dab->level - at.level, dab->row);
        for (int i = 0, to = j * SIDE; i < SIDE; i++, to++) {
            double cover = spline_at(dab, dab->cover, &across[i], &down);
            if (cover >= 1)
                covers[to] = 0; /* nothing of this cell shows any more */
            double value = covers[to] ? spline_at(dab, dab->values, &across[i], &down) : 0;
            blend(w, to, cover, value * covers[to] / whole);
        }
    }
}

static bool is_reached(const ffl_dab *dab, const ffl_sheet_tile *tile, ffl_sheet_place at)
{
    if (at.level < dab->level && !(tile && (dab->cover || tile->covers)))
        return false;
    return meets(at.x, at.level, dab->level, dab->column, dab->width) &&
           meets(at.z, at.level, dab->level, dab->row, dab->height);
}

/* The cells of a coarser tile, along one axis, that lie over the dab's and the one beyond. */
static ffl_cell_range cells_over(int64_t tile, int coarser_by, int64_t first, int count)
{
    const int64_t ratio = (int64_t)1 << coarser_by;
    return (ffl_cell_range){
        (int)ffl_clampl(ffl_floor_div(first - 1, ratio) - tile * SIDE, 0, SIDE),
        (int)ffl_clampl(ffl_floor_div(first + count, ratio) + 1 - tile * SIDE, 0, SIDE)};
}

/* `*made` is a new reference, or NULL after a failure. */
static ffl_status rework(const work *w, const ffl_sheet_tile *old, ffl_sheet_place at,
                         ffl_sheet_tile **made)
{
    *made = NULL;
    if (!is_reached(w->dab, old, at)) {
        *made = ffl_sheet_tile_retain(old);
        return FFL_OK;
    }
    ffl_sheet_tile *children[4] = {0};
    for (int c = 0; at.level > 0 && c < 4; c++) {
        ffl_status status =
            rework(w, old ? old->children[c] : NULL, ffl_child_place(at, c), &children[c]);
        while (status != FFL_OK && c > 0)
            ffl_sheet_tile_release(w->sheet->context, children[--c]);
        FFL_TRY(status);
    }
    const ffl_dab *dab = w->dab;
    if (old && at.level > dab->level) {
        const ffl_status status = ffl_sheet_patch(
            w->sheet, old, at.level, cells_over(at.x, at.level - dab->level, dab->column, dab->width),
            cells_over(at.z, at.level - dab->level, dab->row, dab->height), children, made, w->error);
        for (int c = 0; status != FFL_OK && c < 4; c++)
            ffl_sheet_tile_release(w->sheet->context, children[c]);
        if (status != FFL_OK || *made)
            return status;
    }
    ffl_draft_open(w->draft, old);
    if (at.level == w->dab->level)
        lay_over(w, at);
    else if (at.level < w->dab->level && w->draft->planes & FFL_OWN_PLANES)
        pass_under(w, at);
    return ffl_draft_close(w->sheet, w->draft, old, at, children, made, w->error);
}

static bool is_under_roots(const ffl_sheet *sheet, const ffl_dab *dab)
{
    if (sheet->top <= dab->level)
        return false;
    int64_t span = (int64_t)SIDE << (sheet->top - dab->level);
    return dab->column >= -span && dab->row >= -span && dab->column + dab->width <= span &&
           dab->row + dab->height <= span;
}

ffl_status ffl_sheet_dab(ffl_job *job, ffl_sheet *sheet, const ffl_dab *dab)
{
    work w = {sheet, dab, FFL_SCRATCH(job, ffl_sheet_draft, 1),
              ffl_is_metres(sheet->kind, dab->plane) ? FFL_UNITS_IN_METRE
                                                     : ffl_sheet_whole(sheet->kind),
              job->error};
    if (!w.draft)
        return FFL_FAIL_MEMORY(job->error);
    while (!is_under_roots(sheet, dab))
        FFL_TRY(ffl_sheet_grow(sheet, w.draft, job->error));
    for (int r = 0; r < 4; r++) {
        ffl_sheet_tile *old = sheet->roots[r];
        ffl_status status = rework(&w, old, ffl_root_place(sheet->top, r), &sheet->roots[r]);
        ffl_sheet_tile_release(sheet->context, old);
        FFL_TRY(status);
    }
    return ffl_sheet_settle(sheet, w.draft, job->error);
}
