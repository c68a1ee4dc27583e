/* The heights that a file's values stand for. */
#include "io/read/scale.h"

#include "io/number.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define ROUNDED(value) ffl_io_rounded(value).text

static const double WHITE_PER_SIDE = 1.0 / 8;
static const double LOWEST_ON_EARTH = -12000, HIGHEST_ON_EARTH = 10000;

/* Floats that are a picture may pass black and white by this much, as resampling leaves them; and they
 * come at least this near to one of the two. */
static const double PICTURE_OVERSHOOT = 0.05, PICTURE_MARGIN = 0.25;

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
        snprintf(scale->found + used, sizeof scale->found - used, "%s%s", used ? "\n" : "", fact);
}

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
    if (crs->height_unit > 0 || crs->is_angular || fabs(crs->unit - IO_FOOT) > 1e-4)
        return crs->height_unit > 0 ? crs->height_unit : 1;
    ffl_io_note(hints->listener,
                "%s has cells in feet and states no unit of height, so feet are assumed; if they are "
                "metres, give `height_unit`",
                hints->name);
    return crs->unit;
}

static void use_stored_heights(const io_grid *grid, const io_hints *hints, io_scale *scale)
{
    double unit = choose_height_unit(grid, hints, scale) * (grid->crs.holds_depths ? -1 : 1);
    scale->gain = grid->scale * unit;
    scale->bias = grid->offset * unit;
    if (grid->scale != 1 || grid->offset != 0)
        ffl_io_state_fact(scale, "heights are stored values times %s, plus %s", ROUNDED(grid->scale),
                          ROUNDED(grid->offset));
    if (grid->crs.holds_depths)
        ffl_io_state_fact(scale, "it holds depths, which become heights below 0");
}

bool ffl_io_is_plausible(io_sample encoding, double lowest, double highest)
{
    double step = ffl_io_sample_step(encoding), floor = ffl_io_sample_floor(encoding);
    return lowest * step + floor >= LOWEST_ON_EARTH && highest * step + floor <= HIGHEST_ON_EARTH;
}

static ffl_status use_encoding(const io_hints *hints, double lowest, double highest, io_scale *scale,
                               ffl_error *error)
{
    io_sample other = hints->encoding == IO_TERRARIUM ? IO_TERRAIN_RGB : IO_TERRARIUM;
    scale->gain = ffl_io_sample_step(hints->encoding);
    scale->bias = ffl_io_sample_floor(hints->encoding);
    ffl_io_state_fact(scale, "heights packed as %s", ffl_io_sample_name(hints->encoding));
    if (hints->sidecar.sample == hints->encoding ||
        ffl_io_is_plausible(hints->encoding, lowest, highest) ||
        !ffl_io_is_plausible(other, lowest, highest))
        return FFL_OK;
    return IO_FAIL(error, FFL_ERROR_FORMAT,
                   "as %s its heights are implausible, %s to %s m; give `encoding` %s, or none",
                   ffl_io_sample_name(hints->encoding), ROUNDED(lowest * scale->gain + scale->bias),
                   ROUNDED(highest * scale->gain + scale->bias), ffl_io_sample_name(other));
}

static bool has_stated_unit(const io_grid *grid, const io_hints *hints)
{
    return grid->scale != 1 || grid->offset != 0 || grid->crs.height_unit > 0 || hints->height_unit > 0;
}

/* Floats with nothing to say what they are, all between black and white. */
static bool may_be_shares(const io_grid *grid, const io_hints *hints, double lowest, double highest)
{
    return !grid->is_whole && !grid->has_transform && !hints->sidecar.window.width &&
           !has_stated_unit(grid, hints) &&
           !(lowest < -PICTURE_OVERSHOOT || highest > 1 + PICTURE_OVERSHOOT);
}

/* A picture on a map holds heights, as a GeoTIFF does, unless it was stretched towards white. */
static bool is_map_of_heights(const io_grid *grid, const io_hints *hints, double highest)
{
    if (!grid->has_transform || hints->sidecar.window.width)
        return false;
    return grid->white > UINT8_MAX ? highest <= HIGHEST_ON_EARTH
                                   : highest < grid->white && !hints->is_first_version;
}

/* The stored value of white, or 0 if the file is no picture. */
static double find_white(const io_grid *grid, const io_hints *hints, double lowest, double highest)
{
    if (grid->white > 0)
        return has_stated_unit(grid, hints) || is_map_of_heights(grid, hints, highest) ? 0
                                                                                       : grid->white;
    return may_be_shares(grid, hints, lowest, highest) && lowest < highest &&
           !hints->is_first_version && (lowest < PICTURE_MARGIN || highest > 1 - PICTURE_MARGIN);
}

static ffl_status find_heights(const io_grid *grid, const io_hints *hints, double lowest,
                               double highest, io_scale *scale, ffl_error *error)
{
    double white = find_white(grid, hints, lowest, highest);
    if (hints->normalize) {
        map_range(scale, lowest, highest, hints->normalize[0], hints->normalize[1]);
    } else if (hints->range && (hints->encoding || (grid->max_unsigned == 0 &&
                                                    (grid->is_whole || lowest < -1 || highest > 2)))) {
        return IO_FAIL(
            error, FFL_ERROR_FORMAT,
            "it holds heights, with no black or white for `range`; to rescale it, give `normalize`%s",
            hints->encoding ? ", or to read one colour as a picture, `channel`" : "");
    } else if (hints->range) {
        map_range(scale, 0, grid->max_unsigned > 0 ? grid->max_unsigned : 1, hints->range[0],
                  hints->range[1]);
    } else if (hints->encoding) {
        return use_encoding(hints, lowest, highest, scale, error);
    } else if (white > 0 && hints->sidecar.window.width && hints->sidecar.sample != IO_F32) {
        map_range(scale, 0, white, hints->sidecar.low, hints->sidecar.high);
    } else if (white > 0) {
        const ffl_window *extent = &scale->extent;
        double top = WHITE_PER_SIDE *
                     fmax(extent->width * extent->spacing_x, extent->height * extent->spacing_z);
        map_range(scale, 0, white, 0, top);
        ffl_io_note(hints->listener,
                    "%s states no scale: black is taken as 0 m and white as %s m, an eighth of its "
                    "side; `range` sets them",
                    hints->name, ROUNDED(top));
    } else {
        use_stored_heights(grid, hints, scale);
        if (may_be_shares(grid, hints, lowest, highest) && lowest < highest)
            ffl_io_note(hints->listener,
                        "%s holds only values from 0 to 1, taken as metres; `range` says what 0 and 1 "
                        "stand for",
                        hints->name);
    }
    return FFL_OK;
}

bool ffl_io_needs_true_range(const io_grid *grid, const io_hints *hints, const io_scale *scale,
                             double lowest, double highest)
{
    return hints->normalize || ffl_io_may_be_in_degrees(grid, hints, scale) ||
           (!hints->range && (may_be_shares(grid, hints, lowest, highest) ||
                              (grid->white > 0 && is_map_of_heights(grid, hints, highest))));
}

ffl_status ffl_io_find_scale(io_grid *grid, const io_hints *hints, double lowest, double highest,
                             io_scale *scale, ffl_error *error)
{
    IO_TRY(ffl_io_find_extent(grid, hints, (highest - lowest) * fabs(grid->scale), scale, error));
    return find_heights(grid, hints, lowest, highest, scale, error);
}
