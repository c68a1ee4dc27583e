#include "io/place/convert.h"

#include "io/gdal/link.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define WGS_84 "EPSG:4326"

static const double WEB_MERCATOR_PERIOD = 360 * IO_RADIANS * 6378137;

static ffl_status load_geodesy(const io_geodesy **geodesy, ffl_error *error)
{
    const io_gdal *module;
    IO_TRY(ffl_io_load_gdal_for("work with coordinate systems", &module, error));
    *geodesy = module->geodesy;
    return FFL_OK;
}

ffl_status ffl_io_convert(const char *from, const char *to, double *points, double *heights,
                          size_t count, ffl_error *error)
{
    if (strcmp(from ? from : WGS_84, to ? to : WGS_84) == 0)
        return FFL_OK;
    if ((from && !*from) || (to && !*to))
        return IO_FAIL(error, FFL_ERROR_ARGUMENT,
                       "the ground has no place on the globe; give `place`, or `crs` for a heightmap "
                       "that does not name its coordinate system");
    const io_geodesy *geodesy;
    IO_TRY(load_geodesy(&geodesy, error));
    return geodesy->convert(from, to, points, heights, count, error);
}

static ffl_status lift_points(const io_crs *level, const double *degrees, size_t count, double *lifts,
                              ffl_error *error)
{
    double *points = malloc((2 * count + 1) * sizeof *points);
    if (!points)
        return IO_FAIL_MEMORY(error);
    memcpy(points, degrees, 2 * count * sizeof *points);
    memset(lifts, 0, count * sizeof *lifts);
    bool is_known = ffl_io_convert(level->text, "EPSG:4979", points, lifts, count, NULL) == FFL_OK;
    for (size_t i = 0; i < count; i++)
        is_known = is_known && (!isnan(lifts[i]) || isnan(degrees[2 * i]));
    free(points);
    return is_known ? FFL_OK
                    : IO_FAIL(error, FFL_ERROR_IO, "PROJ lacks the geoid of %s here", level->name);
}

ffl_status ffl_io_find_geoid(const char *crs, const double *degrees, size_t count, double *lifts,
                             char name[96], ffl_error *error)
{
    const io_geodesy *geodesy;
    io_crs level = {0};
    IO_TRY(load_geodesy(&geodesy, error));
    ffl_status status = geodesy->sea_level_crs(crs, &level, error);
    if (status == FFL_OK)
        status = lift_points(&level, degrees, count, lifts, error);
    memcpy(name, level.name, sizeof level.name);
    free(level.text);
    return status;
}

ffl_status ffl_io_name_crs(const char *text, io_crs *crs, ffl_error *error)
{
    if (strcmp(text, WGS_84) == 0)
        return ffl_io_assume_wgs84(crs, error);
    const io_geodesy *geodesy;
    IO_TRY(load_geodesy(&geodesy, error));
    return geodesy->name_crs(text, crs, error);
}

ffl_status ffl_io_local_crs(const char *like, const double centre[2], io_crs *crs, ffl_error *error)
{
    const io_geodesy *geodesy;
    IO_TRY(load_geodesy(&geodesy, error));
    return geodesy->local_crs(like, centre, crs, error);
}

bool ffl_io_is_same_crs(const char *a, const char *b)
{
    const io_geodesy *geodesy;
    return strcmp(a, b) == 0 ||
           (*a && *b && load_geodesy(&geodesy, NULL) == FFL_OK && geodesy->is_same_crs(a, b));
}

bool ffl_io_is_mercator(const char *crs)
{
    return strstr(crs, "Mercator") && !strstr(crs, "Transverse Mercator") &&
           !strstr(crs, "Oblique Mercator");
}

bool ffl_io_runs_west(const char *crs)
{
    return strstr(crs, "\",west,") != NULL;
}

double ffl_io_crs_period(const char *crs)
{
    if (strstr(crs, "PROJCRS["))
        return strstr(crs, "Pseudo Mercator") || strstr(crs, "World Mercator") ? WEB_MERCATOR_PERIOD
                                                                               : 0;
    if (strstr(crs, "CS[ellipsoidal"))
        return strstr(crs, "\"grad\"") ? 400 : 360;
    return strcmp(crs, WGS_84) == 0 ? 360 : 0;
}

double ffl_io_wrap(double east, double near, double period)
{
    const double half = 0.5 + 1e-9; /* both ends of the whole globe stay */
    return period > 0 && fabs(east - near) > half * period
               ? east - period * round((east - near) / period)
               : east;
}

/* ---- A world on a map */

io_frame ffl_io_frame_of(const ffl_file_info *file)
{
    const ffl_window *extent = &file->extent;
    const double *t = file->transform;
    io_frame frame = {file->crs, .middle = t[0] + (extent->width * t[1] + extent->height * t[2]) / 2};
    for (int k = 0; k < 6; k += 3) { /* a sample is its cell's centre */
        frame.transform[k] =
            t[k] + (0.5 - (double)extent->column) * t[k + 1] + (0.5 - (double)extent->row) * t[k + 2];
        frame.transform[k + 1] = t[k + 1] / extent->spacing_x;
        frame.transform[k + 2] = t[k + 2] / extent->spacing_z;
    }
    return frame;
}

void ffl_io_cells_of(const io_frame *frame, const ffl_window *window, double transform[6])
{
    for (int k = 0; k < 6; k += 3) {
        transform[k + 1] = frame->transform[k + 1] * window->spacing_x;
        transform[k + 2] = frame->transform[k + 2] * window->spacing_z;
        transform[k] = frame->transform[k] + ((double)window->column - 0.5) * transform[k + 1] +
                       ((double)window->row - 0.5) * transform[k + 2];
    }
}

void ffl_io_transform(const double t[6], double *points, size_t count)
{
    for (double *at = points; at < points + 2 * count; at += 2) {
        double east = t[0] + at[0] * t[1] + at[1] * t[2];
        at[1] = t[3] + at[0] * t[4] + at[1] * t[5];
        at[0] = east;
    }
}

void ffl_io_untransform(const double t[6], double *points, size_t count)
{
    double determinant = t[1] * t[5] - t[2] * t[4];
    for (double *at = points; at < points + 2 * count; at += 2) {
        double east = at[0] - t[0], north = at[1] - t[3];
        at[0] = (east * t[5] - north * t[2]) / determinant;
        at[1] = (north * t[1] - east * t[4]) / determinant;
    }
}

ffl_status ffl_io_to_map(const io_frame *frame, const char *crs, double *points, size_t count,
                         ffl_error *error)
{
    ffl_io_transform(frame->transform, points, count);
    IO_TRY(ffl_io_convert(frame->crs, crs, points, NULL, count, error));
    for (double *at = points; !crs && at < points + 2 * count; at += 2) {
        at[0] = fabs(at[1]) <= 90 ? ffl_io_wrap(at[0], 0, 360) : NAN;
        at[1] = isnan(at[0]) ? NAN : at[1];
    }
    return FFL_OK;
}

ffl_status ffl_io_from_map(const io_frame *frame, const char *crs, double *points, size_t count,
                           ffl_error *error)
{
    IO_TRY(ffl_io_convert(crs, frame->crs, points, NULL, count, error));
    double period = ffl_io_crs_period(frame->crs);
    for (size_t i = 0; i < count; i++)
        points[2 * i] = ffl_io_wrap(points[2 * i], frame->middle, period);
    ffl_io_untransform(frame->transform, points, count);
    return FFL_OK;
}

/* ---- Sets of points */

ffl_area ffl_io_area_around(const double *points, size_t count)
{
    ffl_area area = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (const double *at = points; count--; at += 2)
        area = (ffl_area){fmin(area.west, at[0]), fmin(area.north, at[1]), fmax(area.east, at[0]),
                          fmax(area.south, at[1])};
    return area;
}

void ffl_io_net_over(ffl_area area, double points[2 * IO_NET])
{
    for (int j = 0; j < IO_NET_SIDE; j++)
        for (int i = 0; i < IO_NET_SIDE; i++) {
            *points++ = area.west + (area.east - area.west) * i / (IO_NET_SIDE - 1);
            *points++ = area.north + (area.south - area.north) * j / (IO_NET_SIDE - 1);
        }
}

typedef struct direction {
    double x, y, z;
} direction;

static direction toward(double longitude, double latitude)
{
    longitude *= IO_RADIANS;
    latitude *= IO_RADIANS;
    return (direction){cos(latitude) * cos(longitude), cos(latitude) * sin(longitude), sin(latitude)};
}

static double dot(direction a, direction b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static void to_degrees(direction way, double degrees[2])
{
    degrees[0] = atan2(way.y, way.x) / IO_RADIANS;
    degrees[1] = atan2(way.z, hypot(way.x, way.y)) / IO_RADIANS;
}

/* The mean direction leans to where the points crowd, so it only gives a plane in which to box them. */
void ffl_io_find_middle(const double *degrees, size_t count, double middle[2], double *radius)
{
    const double *end = degrees + 2 * count, decimals = 1e4, near_pole = 89.99;
    direction sum = {0};
    for (const double *at = degrees; at < end; at += 2) {
        direction way = isnan(at[0]) ? (direction){0} : toward(at[0], at[1]);
        sum = (direction){sum.x + way.x, sum.y + way.y, sum.z + way.z};
    }
    to_degrees(sum, middle);
    for (int turn = 0; turn < 3; turn++) {
        direction up = toward(middle[0], middle[1]), east = toward(middle[0] + 90, 0),
                  north = toward(middle[0], middle[1] + 90);
        ffl_area box = ffl_io_area_around(degrees, 0);
        for (const double *at = degrees; at < end; at += 2) {
            double u = dot(toward(at[0], at[1]), east), v = dot(toward(at[0], at[1]), north);
            box = (ffl_area){fmin(box.west, u), fmin(box.north, v), fmax(box.east, u),
                             fmax(box.south, v)};
        }
        double u = (box.west + box.east) / 2, v = (box.north + box.south) / 2;
        to_degrees((direction){up.x + u * east.x + v * north.x, up.y + u * east.y + v * north.y,
                               up.z + v * north.z},
                   middle);
    }
    bool is_pole = fabs(middle[1]) > near_pole;
    middle[0] = is_pole ? 0 : round(middle[0] * decimals) / decimals + 0;
    middle[1] = is_pole ? copysign(90, middle[1]) : round(middle[1] * decimals) / decimals + 0;
    double least = 1;
    for (const double *at = degrees; radius && at < end; at += 2)
        least = fmin(least, dot(toward(at[0], at[1]), toward(middle[0], middle[1])));
    if (radius)
        *radius = acos(fmax(least, -1)) / IO_RADIANS;
}
