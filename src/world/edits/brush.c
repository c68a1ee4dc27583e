/* From an edit to the dabs that it lays on the sheets. */
#include "base/scalar.h"
#include "world/edits/edits.h"
#include "world/world.h"

/* A brush goes to the coarsest layer that gives it this many cells of radius, and of soft rim. So its
 * cost does not depend on its size. One with a sharp rim stops at the most. */
static const double LEAST_RADIUS_CELLS = 16, LEAST_RIM_CELLS = 12, MOST_RADIUS_CELLS = 128;
/* A spline's cell reaches this far, on the diagonal. */
static const double SPLINE_REACH_CELLS = 2.125;
/* Smoothing is two passes of a box that reaches this share of the radius to each side. */
static const double BLUR_SHARE = 1.0 / 6;

typedef struct brush {
    ffl_dab dab;
    double cell;   /* metres */
    double offset; /* cell i has its middle at (i + offset) * cell */
    double *weights, *values;
} brush;

static ffl_status shape(ffl_job *job, const ffl_edit *edit, double spacing, brush *b)
{
    double outer = edit->radius, inner = edit->core * outer;
    *b = (brush){.cell = spacing};
    while (outer >= MOST_RADIUS_CELLS * b->cell || (outer >= 2 * LEAST_RADIUS_CELLS * b->cell &&
                                                    outer - inner >= 2 * LEAST_RIM_CELLS * b->cell)) {
        b->cell *= 2;
        b->dab.level++;
    }
    b->offset = 0.5 - 0.5 * spacing / b->cell;
    if (b->dab.level) {
        outer -= SPLINE_REACH_CELLS * b->cell;
        inner = ffl_mind(inner + SPLINE_REACH_CELLS * b->cell, outer - b->cell);
    }
    ffl_dab *dab = &b->dab;
    dab->column = ffl_floor((edit->x - outer) / b->cell - b->offset);
    dab->row = ffl_floor((edit->z - outer) / b->cell - b->offset);
    dab->width = dab->height = (int)(2 * outer / b->cell) + 2;
    b->weights = FFL_SCRATCH(job, double, dab->width * dab->height);
    b->values = FFL_SCRATCH(job, double, dab->width * dab->height);
    if (!b->weights || !b->values)
        return FFL_FAIL_MEMORY(job->error);
    for (int j = 0; j < dab->height; j++)
        for (int i = 0; i < dab->width; i++) {
            double east = ((double)(dab->column + i) + b->offset) * b->cell - edit->x;
            double south = ((double)(dab->row + j) + b->offset) * b->cell - edit->z;
            double away = sqrt(east * east + south * south);
            double t = away >= outer ? 0 : away <= inner ? 1 : (outer - away) / (outer - inner);
            b->weights[j * dab->width + i] = edit->strength * t * t * (3 - 2 * t);
        }
    return FFL_OK;
}

/* Blurs a line of `count` values, `step` apart, into its first count - 4 * reach - 1. They are moved on
 * by `offset`, from the samples to the middles of the cells. */
static void blur_line(double *line, int step, int count, int reach, double offset)
{
    for (int pass = 0; pass < 2; pass++) {
        double sum = 0;
        count -= 2 * reach;
        for (int i = 0; i < 2 * reach; i++)
            sum += line[i * step];
        for (int i = 0; i < count; i++) {
            double leaving = line[i * step];
            sum += line[(i + 2 * reach) * step];
            line[i * step] = sum / (2 * reach + 1);
            sum -= leaving;
        }
    }
    for (int i = 0; i + 1 < count; i++)
        line[i * step] += offset * (line[(i + 1) * step] - line[i * step]);
}

/* Sets the values to the blurred ground, as it is with the edits so far. */
static ffl_status find_smooth_ground(ffl_job *job, const ffl_edits *edits, double radius, brush *b)
{
    const int reach = ffl_maxi(1, (int)(radius / b->cell * BLUR_SHARE + 0.5));
    const int width = b->dab.width, side = width + 4 * reach + 1;
    const ffl_window window = {
        b->dab.column - 2 * reach, b->dab.row - 2 * reach, side, side, b->cell, b->cell};
    float *heights = FFL_SCRATCH(job, float, side *side);
    double *blurred = FFL_SCRATCH(job, double, side *side);
    if (!heights || !blurred)
        return FFL_FAIL_MEMORY(job->error);
    ffl_world *world;
    FFL_TRY(ffl_edits_make_world(edits, &world, job->error));
    ffl_status status = ffl_world_fill(job, world, &window, &(ffl_target){.data = heights}, 1);
    ffl_world_destroy(world);
    FFL_TRY(status);
    for (int i = 0; i < side * side; i++)
        blurred[i] = heights[i];
    for (int j = 0; j < side; j++)
        blur_line(blurred + j * side, 1, side, reach, b->offset);
    for (int i = 0; i < width; i++)
        blur_line(blurred + i, side, side, reach, b->offset);
    for (int i = 0; i < width * width; i++)
        b->values[i] = blurred[i / width * side + i % width];
    return FFL_OK;
}

static ffl_status shape_ground(ffl_job *job, const ffl_edits *edits, const ffl_edit *edit, brush *b,
                               ffl_sheet *sheet)
{
    const bool smooths = edit->kind == FFL_EDIT_SMOOTH;
    const double height = edit->kind == FFL_EDIT_LOWER ? -edit->height : edit->height;
    if (smooths)
        FFL_TRY(find_smooth_ground(job, edits, edit->radius, b));
    for (int i = 0; i < b->dab.width * b->dab.height; i++)
        b->values[i] = b->weights[i] * (smooths ? b->values[i] : height);
    ffl_dab dab = b->dab;
    dab.cover = smooths || edit->kind == FFL_EDIT_FLATTEN ? b->weights : NULL;
    dab.values = b->values;
    dab.plane = FFL_PLANE_METRES;
    return ffl_sheet_dab(job, sheet, &dab);
}

/* Covers what is there with a plane of shares, or with nothing if that is -1. */
static ffl_status cover_with(ffl_job *job, const brush *b, int plane, ffl_sheet *sheet)
{
    ffl_dab dab = b->dab;
    dab.cover = b->weights;
    dab.values = plane < 0 ? NULL : b->weights;
    dab.plane = plane;
    return ffl_sheet_dab(job, sheet, &dab);
}

ffl_status ffl_brush_revise(ffl_job *job, const ffl_edits *edits, const ffl_edit *edit,
                            ffl_revision *revision)
{
    ffl_sheet *ground = &revision->sheets[FFL_GROUND_SHEET],
              *paint = &revision->sheets[FFL_PAINT_SHEET];
    brush b;
    FFL_TRY(shape(job, edit, ground->spacing, &b));
    if (edit->kind == FFL_EDIT_RESTORE) {
        const ffl_area area = {edit->x - edit->radius, edit->z - edit->radius, edit->x + edit->radius,
                               edit->z + edit->radius};
        if (ffl_sheets_differ(ground, NULL, &area))
            FFL_TRY(cover_with(job, &b, FFL_PLANE_NATURAL, ground));
        return ffl_sheets_differ(paint, NULL, &area) ? cover_with(job, &b, -1, paint) : FFL_OK;
    }
    if (edit->kind != FFL_EDIT_PAINT)
        FFL_TRY(shape_ground(job, edits, edit, &b, ground));
    return edit->material < 0 ? FFL_OK
                              : cover_with(job, &b, FFL_PLANE_MATERIALS + edit->material, paint);
}
