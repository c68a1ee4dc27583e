#include "io/read/scale.h"

#include "io/number.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define ROUNDED(value) ffl_io_rounded(value).text

static const double RADIANS_PER_DEGREE = M_PI / 180;
static const double WHITE_PER_SIDE = 1.0 / 8;
static const double LOWEST_ON_EARTH = -12000, HIGHEST_ON_EARTH = 10000;
static const double WIDE_LATITUDE_SPAN =
    10; /* degrees, over which one east-west scale is plainly off */

void ffl_io_state_fact(io_scale *scale, const char *format, ...)
{
    char fact[200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fact, sizeof fact, format, arguments);
    va_end(arguments);
    ffl_make_printable(fact);
    size_t used = strlen(scale->found);
    if (used + strlen(fact) + 2 <= sizeof scale->found)
        stpcpy(stpcpy(scale->found + used, used ? "\n" : ""), fact);
}

void ffl_io_orient(const io_grid *grid, io_scale *scale)
{
    double *t = memcpy(scale->transform, grid->transform, sizeof scale->transform);
    scale->flip_x = grid->has_transform && t[1] < 0;
    scale->flip_z = grid->has_transform && t[5] > 0;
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

/* ---- Across the ground */

/* Cells in metres are seldom under 5 mm, and their ground is never ten times as tall as it is wide. */
static bool is_plainly_in_degrees(const io_grid *grid, const double *t, double relief)
{
    double width = grid->width * t[1], height = -grid->height * t[5], slack = fmax(t[1], -t[5]);
    bool fits_globe = t[0] >= -180 - slack && t[0] + width <= 360 + slack && t[3] <= 90 + slack &&
                      t[3] - height >= -90 - slack;
    bool is_globe = fabs(width - 360) <= 2 * slack && fabs(height - 180) <= 2 * slack;
    return fits_globe &&
           (slack < 0.005 || is_globe || (slack < 0.3 && relief > 10 * fmax(width, height)));
}

static void measure_degrees(const io_grid *grid, const io_hints *hints, io_scale *scale)
{
    const io_crs *crs = &grid->crs;
    const double *t = scale->transform;
    ffl_window *extent = &scale->extent;
    double latitude = (t[3] + t[4] * grid->width / 2 + t[5] * grid->height / 2) * crs->unit;
    double sine = sin(latitude * RADIANS_PER_DEGREE),
           eccentric = crs->flattening * (2 - crs->flattening);
    double narrowing = 1 - eccentric * sine * sine, east_radius = crs->equator_radius / sqrt(narrowing);
    ffl_io_state_fact(scale, "cells of %s x %s degrees, around latitude %s",
                      ROUNDED(extent->spacing_x * crs->unit), ROUNDED(extent->spacing_z * crs->unit),
                      ROUNDED(latitude));
    if (extent->spacing_z * crs->unit * grid->height > WIDE_LATITUDE_SPAN && hints->pixel_size[0] == 0)
        ffl_io_note(hints->listener,
                    "%s spans many degrees of latitude; its east-west scale is true only at %s",
                    hints->name, ROUNDED(latitude));
    extent->spacing_x *=
        crs->unit * RADIANS_PER_DEGREE * east_radius * cos(latitude * RADIANS_PER_DEGREE);
    extent->spacing_z *= crs->unit * RADIANS_PER_DEGREE * east_radius * (1 - eccentric) / narrowing;
}

static void measure_lengths(const io_grid *grid, const io_hints *hints, io_scale *scale)
{
    const io_crs *crs = &grid->crs;
    ffl_window *extent = &scale->extent;
    double unit = crs->text ? crs->unit : 1;
    ffl_io_state_fact(scale, "cells of %s x %s %s", ROUNDED(extent->spacing_x),
                      ROUNDED(extent->spacing_z),
                      !crs->text                   ? "with no unit, taken as metres"
                      : unit == 1                  ? "metres"
                      : fabs(unit - 0.3048) < 1e-4 ? "feet"
                                                   : "of its units");
    extent->spacing_x *= unit;
    extent->spacing_z *= unit;
    double stretch =
        cosh((scale->transform[3] + scale->transform[5] * grid->height / 2) / crs->equator_radius);
    if (crs->is_web_mercator && stretch > 1.01 && hints->pixel_size[0] == 0)
        ffl_io_note(hints->listener,
                    "%s is in Web Mercator, which stretches the ground %s times here; --pixel-size %s "
                    "undoes that",
                    hints->name, ROUNDED(round(stretch * 100) / 100),
                    ROUNDED(extent->spacing_x / stretch));
}

static ffl_status measure_cells(io_grid *grid, const io_hints *hints, double relief, io_scale *scale,
                                ffl_error *error)
{
    const double *t = scale->transform;
    scale->extent.spacing_x = hypot(t[1], t[4]);
    scale->extent.spacing_z = hypot(t[2], t[5]);
    if (grid->crs.text) {
        ffl_io_state_fact(scale, "coordinate system %s", grid->crs.name);
    } else if (hints->pixel_size[0] == 0 && is_plainly_in_degrees(grid, t, relief)) {
        ffl_io_note(hints->listener,
                    "%s names no coordinate system; its cells are assumed to be in degrees. If not, "
                    "give --pixel-size",
                    hints->name);
        IO_TRY(ffl_io_assume_wgs84(&grid->crs, error));
    }
    if (t[2] != 0 || t[4] != 0)
        ffl_io_note(hints->listener, "%s is rotated on its map; its own rows are taken to run east",
                    hints->name);
    (grid->crs.is_angular ? measure_degrees : measure_lengths)(grid, hints, scale);
    return FFL_OK;
}

static ffl_status find_extent(io_grid *grid, const io_hints *hints, double relief, io_scale *scale,
                              ffl_error *error)
{
    const ffl_window *stated = &hints->sidecar.window;
    ffl_window *extent = &scale->extent;
    *extent = (ffl_window){0, 0, grid->width, grid->height, 1, 1};
    if (stated->width == grid->width && stated->height == grid->height) {
        *extent = *stated;
        ffl_io_state_fact(scale, "a sidecar gives its scale and origin");
    } else if (stated->width) {
        ffl_io_note(hints->listener,
                    "%s is not the %d x %d that its sidecar states, so the sidecar's spacing and "
                    "origin are ignored",
                    hints->name, (int)stated->width, (int)stated->height);
    } else if (grid->has_transform) {
        IO_TRY(measure_cells(grid, hints, relief, scale, error));
    } else if (grid->needs_pixel_size && hints->pixel_size[0] == 0) {
        return IO_FAIL(error, FFL_ERROR_FORMAT, "%s; restore the name, or give --pixel-size",
                       grid->needs_pixel_size);
    } else if (hints->pixel_size[0] == 0) {
        ffl_io_state_fact(scale, "no pixel size, so 1 m is assumed");
    }
    if (hints->pixel_size[0] > 0) {
        extent->spacing_x = hints->pixel_size[0];
        extent->spacing_z = hints->pixel_size[1];
    }
    if (!(fmin(extent->spacing_x, extent->spacing_z) >= FFL_MIN_SPACING &&
          fmax(extent->spacing_x, extent->spacing_z) <= FFL_MAX_SPACING))
        return IO_FAIL(error, FFL_ERROR_FORMAT,
                       "its cells come to %s x %s m, which cannot be right; give --pixel-size",
                       ROUNDED(extent->spacing_x), ROUNDED(extent->spacing_z));
    return FFL_OK;
}

/* ---- Up from it */

static void map_range(io_scale *scale, double from_low, double from_high, double low, double high)
{
    scale->gain = from_high > from_low ? (high - low) / (from_high - from_low) : 0;
    scale->bias = low - from_low * scale->gain;
}

static double choose_height_unit(const io_grid *grid, const io_hints *hints, io_scale *scale)
{
    const io_crs *crs = &grid->crs;
    if (hints->height_unit > 0)
        return hints->height_unit;
    if (crs->height_unit > 0 && crs->height_unit != 1)
        ffl_io_state_fact(scale, "heights in units of %s m", ROUNDED(crs->height_unit));
    if (crs->height_unit > 0 || !crs->text || crs->is_angular || fabs(crs->unit - 0.3048) > 1e-4)
        return crs->height_unit > 0 ? crs->height_unit : 1;
    ffl_io_note(hints->listener,
                "%s has cells in feet and states no unit of height; feet are assumed. If not, give "
                "--height-unit metres",
                hints->name);
    return crs->unit;
}

static void use_stored_heights(const io_grid *grid, const io_hints *hints, double lowest,
                               double highest, io_scale *scale)
{
    double unit = choose_height_unit(grid, hints, scale);
    scale->gain = grid->scale * unit;
    scale->bias = grid->offset * unit;
    if (grid->scale != 1 || grid->offset != 0)
        ffl_io_state_fact(scale, "heights are stored values times %s, plus %s", ROUNDED(grid->scale),
                          ROUNDED(grid->offset));
    else if (lowest >= 0 && highest <= 1 && lowest < highest && !grid->has_transform &&
             !hints->sidecar.window.width)
        ffl_io_note(hints->listener,
                    "%s holds only values from 0 to 1, taken as metres; --range LO,HI says what 0 and "
                    "1 stand for",
                    hints->name);
}

static void use_encoding(const io_hints *hints, io_sample encoding, double lowest, double highest,
                         io_scale *scale)
{
    scale->gain = ffl_io_sample_step(encoding);
    scale->bias = ffl_io_sample_floor(encoding);
    double low = lowest * scale->gain + scale->bias, high = highest * scale->gain + scale->bias;
    if (low < LOWEST_ON_EARTH || high > HIGHEST_ON_EARTH)
        ffl_io_note(hints->listener,
                    "%s gives implausible heights as %s, %s to %s m; try --encoding %s", hints->name,
                    ffl_io_sample_name(encoding), ROUNDED(low), ROUNDED(high),
                    ffl_io_sample_name(encoding == IO_TERRARIUM ? IO_TERRAIN_RGB : IO_TERRARIUM));
}

static ffl_status find_heights(const io_grid *grid, const io_hints *hints, double lowest,
                               double highest, io_scale *scale, ffl_error *error)
{
    bool is_image = grid->white > 0 && grid->scale == 1 && grid->offset == 0 &&
                    grid->crs.height_unit == 0 && hints->height_unit == 0;
    if (hints->normalize) {
        map_range(scale, lowest, highest, hints->normalize[0], hints->normalize[1]);
    } else if (hints->range && (hints->encoding || (grid->max_unsigned == 0 &&
                                                    (grid->is_whole || lowest < -1 || highest > 2)))) {
        return IO_FAIL(
            error, FFL_ERROR_FORMAT,
            "it holds heights, with no black or white for --range; to rescale it, give --normalize");
    } else if (hints->range) {
        map_range(scale, 0, grid->max_unsigned > 0 ? grid->max_unsigned : 1, hints->range[0],
                  hints->range[1]);
    } else if (hints->encoding) {
        use_encoding(hints, hints->encoding, lowest, highest, scale);
    } else if (is_image && hints->sidecar.window.width && hints->sidecar.sample != IO_F32) {
        map_range(scale, 0, grid->white, hints->sidecar.low, hints->sidecar.high);
    } else if (is_image) {
        const ffl_window *extent = &scale->extent;
        double top = WHITE_PER_SIDE *
                     fmax(extent->width * extent->spacing_x, extent->height * extent->spacing_z);
        map_range(scale, 0, grid->white, 0, top);
        ffl_io_note(hints->listener,
                    "%s states no scale: black is taken as 0 m and white as %s m, an eighth of its "
                    "side; --range LO,HI sets them",
                    hints->name, ROUNDED(top));
    } else {
        use_stored_heights(grid, hints, lowest, highest, scale);
    }
    return FFL_OK;
}

ffl_status ffl_io_find_scale(io_grid *grid, const io_hints *hints, double lowest, double highest,
                             io_scale *scale, ffl_error *error)
{
    IO_TRY(find_extent(grid, hints, (highest - lowest) * fabs(grid->scale), scale, error));
    return find_heights(grid, hints, lowest, highest, scale, error);
}
