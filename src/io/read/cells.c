/* The size of a file's cells on the ground. */
#include "io/gdal/link.h"
#include "io/number.h"
#include "io/place/convert.h"
#include "io/read/scale.h"

#include <math.h>
#include <string.h>

#define ROUNDED(value) ffl_io_rounded(value).text

/* Cells in metres are seldom under 5 mm, and their ground is never ten times as tall as it is wide. */
static const double SURELY_DEGREES = 0.005, PERHAPS_DEGREES = 0.3, STEEPEST = 10;

static const double MOST_MERCATOR_STRETCH = 0.01; /* which, unlike others, is never meant */

void ffl_io_orient(const io_grid *grid, io_scale *scale)
{
    double *t = memcpy(scale->transform, grid->transform, sizeof scale->transform);
    scale->flip_x = grid->has_transform && t[1] < 0;
    /* On a map whose y runs north, rows that follow each other southward make this negative. */
    scale->flip_z = grid->has_transform && (t[1] * t[5] - t[2] * t[4] > 0) != scale->flip_x;
    for (int k = 0; k < 6; k += 3) {
        t[k] += (scale->flip_x ? grid->width * t[k + 1] : 0) +
                (scale->flip_z ? grid->height * t[k + 2] : 0);
        t[k + 1] *= scale->flip_x ? -1 : 1;
        t[k + 2] *= scale->flip_z ? -1 : 1;
    }
    if (scale->flip_x)
        ffl_io_state_fact(scale, "its columns run from east to west, and are turned");
    if (scale->flip_z)
        ffl_io_state_fact(scale, "its rows run from south to north, and are turned");
}

static bool is_in_degrees(const io_grid *grid, const io_hints *hints, const double *t, double relief)
{
    double width = grid->width * t[1], height = -grid->height * t[5], slack = fmax(t[1], -t[5]);
    bool fits_globe = t[0] >= -180 - slack && t[0] + width <= 360 + slack && t[3] <= 90 + slack &&
                      t[3] - height >= -90 - slack;
    bool is_globe = fabs(width - 360) <= 2 * slack && fabs(height - 180) <= 2 * slack;
    return grid->has_transform && grid->crs.unit == 0 && hints->pixel_size[0] == 0 && fits_globe &&
           slack > 0 &&
           (slack < SURELY_DEGREES || is_globe ||
            (slack < PERHAPS_DEGREES && relief > STEEPEST * fmax(width, height)));
}

bool ffl_io_fits_degrees(const io_grid *grid, const io_hints *hints, const io_scale *scale)
{
    return is_in_degrees(grid, hints, scale->transform, INFINITY);
}

bool ffl_io_may_be_in_degrees(const io_grid *grid, const io_hints *hints, const io_scale *scale)
{
    return ffl_io_fits_degrees(grid, hints, scale) && !is_in_degrees(grid, hints, scale->transform, 0);
}

void ffl_io_measure_unit(const io_crs *crs, double east, double north, double metres[2])
{
    if (!crs->is_angular) {
        io_grid cell = {.transform = {east, 1, 0, north, 0, -1}, .crs = *crs};
        if (!crs->text || !ffl_io_measure_cell(&cell, metres))
            metres[0] = metres[1] = crs->unit > 0 ? crs->unit : 1;
        return;
    }
    double latitude = north * crs->unit * IO_RADIANS, sine = sin(latitude);
    double eccentric = crs->flattening * (2 - crs->flattening), narrowing = 1 - eccentric * sine * sine;
    double east_radius = crs->equator_radius / sqrt(narrowing);
    metres[0] = crs->unit * IO_RADIANS * east_radius * cos(latitude);
    metres[1] = crs->unit * IO_RADIANS * east_radius * (1 - eccentric) / narrowing;
}

static void measure_degrees(const io_grid *grid, const io_hints *hints, io_scale *scale)
{
    const io_crs *crs = &grid->crs;
    const double *t = scale->transform;
    ffl_window *extent = &scale->extent;
    double middle = t[3] + t[4] * grid->width / 2 + t[5] * grid->height / 2, metres[2];
    ffl_io_state_fact(scale, "cells of %s x %s degrees, around latitude %s",
                      ROUNDED(extent->spacing_x * crs->unit), ROUNDED(extent->spacing_z * crs->unit),
                      ROUNDED(middle * crs->unit));
    ffl_io_measure_unit(crs, t[0], middle, metres);
    if (hints->is_first_version) { /* which takes the rows of a rotated grid to run east */
        extent->spacing_x *= metres[0];
        extent->spacing_z *= metres[1];
        return;
    }
    extent->spacing_x = copysign(hypot(t[1] * metres[0], t[4] * metres[1]), metres[0]);
    extent->spacing_z = hypot(t[2] * metres[0], t[5] * metres[1]);
}

static void measure_lengths(const io_grid *grid, const io_hints *hints, io_scale *scale)
{
    const io_crs *crs = &grid->crs;
    ffl_window *extent = &scale->extent;
    double unit = crs->unit > 0 ? crs->unit : 1, ground[2];
    ffl_io_state_fact(scale, "cells of %s x %s %s", ROUNDED(extent->spacing_x),
                      ROUNDED(extent->spacing_z),
                      crs->unit == 0                ? "with no unit, taken as metres"
                      : unit == 1                   ? "metres"
                      : fabs(unit - IO_FOOT) < 1e-4 ? "feet"
                                                    : "of its units");
    extent->spacing_x *= unit;
    extent->spacing_z *= unit;
    if (!crs->text || hints->is_first_version || hints->pixel_size[0] > 0 ||
        !ffl_io_measure_cell(grid, ground))
        return;
    bool is_mercator = ffl_io_is_mercator(crs->text);
    double stretch =
        fmax(fabs(extent->spacing_x / ground[0] - 1), fabs(extent->spacing_z / ground[1] - 1));
    if (stretch <= (is_mercator ? MOST_MERCATOR_STRETCH : IO_MOST_STRETCH))
        return;
    extent->spacing_x = ground[0];
    extent->spacing_z = ground[1];
    ffl_io_state_fact(scale,
                      "its projection stretches them: on the ground at its middle they are %s x %s m",
                      ROUNDED(ground[0]), ROUNDED(ground[1]));
}

static ffl_status measure_cells(io_grid *grid, const io_hints *hints, double relief, io_scale *scale,
                                ffl_error *error)
{
    const double *t = scale->transform;
    scale->extent.spacing_x = hypot(t[1], t[4]);
    scale->extent.spacing_z = hypot(t[2], t[5]);
    if (grid->crs.text) {
        ffl_io_state_fact(scale, "coordinate system %s", grid->crs.name);
    } else if (is_in_degrees(grid, hints, t, relief)) {
        ffl_io_note(
            hints->listener,
            "%s names no coordinate system, and its cells are assumed to be in degrees; if they "
            "are not, give `pixel_size`",
            hints->name);
        IO_TRY(ffl_io_assume_wgs84(&grid->crs, error));
    }
    if (t[2] != 0 || t[4] != 0)
        ffl_io_state_fact(scale, "it is rotated on its map");
    if (grid->crs.is_angular)
        measure_degrees(grid, hints, scale);
    else
        measure_lengths(grid, hints, scale);
    return FFL_OK;
}

ffl_status ffl_io_find_extent(io_grid *grid, const io_hints *hints, double relief, io_scale *scale,
                              ffl_error *error)
{
    const ffl_window *stated = &hints->sidecar.window;
    ffl_window *extent = &scale->extent;
    bool is_given = hints->pixel_size[0] > 0;
    *extent = (ffl_window){0, 0, grid->width, grid->height, 1, 1};
    if (stated->width == grid->width && stated->height == grid->height) {
        *extent = *stated;
        ffl_io_state_fact(scale, "a sidecar gives its scale and origin");
    } else if (grid->has_transform) {
        IO_TRY(measure_cells(grid, hints, relief, scale, error));
    } else if (stated->width && !is_given && !(hints->is_first_version && stated->spacing_x == 1)) {
        return IO_FAIL(
            error, FFL_ERROR_FORMAT,
            "it is %d x %d and its sidecar states %d x %d, so it was either cropped or resized; "
            "give `pixel_size`, which is %s if it was cropped",
            (int)grid->width, (int)grid->height, (int)stated->width, (int)stated->height,
            ROUNDED(stated->spacing_x));
    } else if (grid->needs_pixel_size && !is_given) {
        return IO_FAIL(error, FFL_ERROR_FORMAT, "%s; restore the name, or give `pixel_size`",
                       grid->needs_pixel_size);
    } else if (!is_given) {
        ffl_io_state_fact(scale, "no pixel size, so 1 m is assumed");
    }
    if (is_given) {
        extent->spacing_x = hints->pixel_size[0];
        extent->spacing_z = hints->pixel_size[1];
    }
    if (!(fmin(extent->spacing_x, extent->spacing_z) >= FFL_MIN_SPACING &&
          fmax(extent->spacing_x, extent->spacing_z) <= FFL_MAX_SPACING))
        return IO_FAIL(error, FFL_ERROR_FORMAT,
                       "its cells come to %s x %s m, which cannot be right; give `pixel_size`",
                       ROUNDED(extent->spacing_x), ROUNDED(extent->spacing_z));
    return FFL_OK;
}
