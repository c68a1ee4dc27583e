/* The options that speak of the globe, in the world's own metres. */
#include "request.h"

#include <string.h>

/* No route is shorter, so ends that are nearer than this in metres may be meant as degrees. */
static const double SHORTEST_ROUTE = 10;

/* A share of a cell that is only rounding. */
static const double SLACK = 1e-6;

static double *point_at(cli_request *request, size_t offset)
{
    return (double *)((char *)request + offset);
}

/* Whether plain numbers, taken as longitude and latitude, lie on the ground's heightmap. */
static bool lies_on_file(const ffl_place *place, const double degrees[2])
{
    const ffl_window *extent = &ffl_place_get_info(place)->file->extent;
    double at[2] = {degrees[0], degrees[1]};
    if (ffl_place_from_map(place, NULL, at, 1, NULL) != FFL_OK)
        return false;
    double i = at[0] / extent->spacing_x - (double)extent->column,
           j = at[1] / extent->spacing_z - (double)extent->row;
    return i >= 0 && i < extent->width && j >= 0 && j < extent->height;
}

static ffl_status find_plain_degrees(cli_request *request, const ffl_place *place, ffl_error *error)
{
    const double *from = request->from, *to = request->to;
    if (request->degree_count || !*ffl_place_get_info(place)->crs ||
        !(hypot(to[0] - from[0], to[1] - from[1]) < SHORTEST_ROUTE))
        return FFL_OK;
    if (!lies_on_file(place, from) || !lies_on_file(place, to))
        return lies_on_file(place, (double[]){from[1], from[0]})
                   ? CLI_MISUSE(error,
                                "--from and --to take the longitude first, or the like of 42.67N,1.44E")
                   : FFL_OK;
    request->in_degrees[request->degree_count++] = offsetof(cli_request, from);
    request->in_degrees[request->degree_count++] = offsetof(cli_request, to);
    for (size_t i = 0; i < request->via_count; i++)
        request->in_degrees[request->degree_count++] =
            offsetof(cli_request, via) + 2 * i * sizeof(double);
    return FFL_OK;
}

ffl_status cli_locate_points(cli_request *request, const ffl_place *place, ffl_error *error)
{
    CLI_TRY(find_plain_degrees(request, place, error));
    for (; request->degree_count; request->degree_count--) {
        double *point = point_at(request, request->in_degrees[request->degree_count - 1]);
        double longitude = point[0], latitude = point[1];
        CLI_TRY(ffl_place_from_map(place, NULL, point, 1, error));
        if (isnan(point[0]))
            return CLI_MISUSE(error,
                              "longitude %.9g, latitude %.9g is too far from the ground to be on it",
                              longitude, latitude);
    }
    return FFL_OK;
}

/* The samples of a heightmap that cover a stretch, or all of those that it has there. */
static void cover(double start, double end, int64_t first, int32_t count, double spacing,
                  double *origin, double *size)
{
    double from = fmax((double)first, floor(start / spacing + SLACK)),
           to = fmin((double)first + count - 1, ceil(end / spacing - SLACK));
    *origin = from * spacing;
    *size = to - from + 1;
}

ffl_status cli_frame_cut(cli_request *request, const ffl_place *place, const ffl_world *world,
                         ffl_error *error)
{
    const ffl_area *cut = ffl_place_get_info(place)->cut;
    const ffl_world_info *info = ffl_world_get_info(world);
    const ffl_window *extent = &info->extent;
    if (!cut || !isnan(request->origin[0]))
        return FFL_OK;
    const double starts[2] = {cut->west, cut->north}, ends[2] = {cut->east, cut->south};
    bool has_size = !isnan(request->size[0]), has_spacing = !isnan(request->spacing[0]);
    double own[2][2];
    cover(starts[0], ends[0], extent->column, extent->width, extent->spacing_x, own[0], own[0] + 1);
    cover(starts[1], ends[1], extent->row, extent->height, extent->spacing_z, own[1], own[1] + 1);
    if (extent->width && fmin(own[0][1], own[1][1]) < 1)
        return CLI_MISUSE(error, "the area to cut out does not meet %s",
                          ffl_place_get_info(place)->file->path);
    double longest = fmax(ends[0] - starts[0], ends[1] - starts[1]);
    for (int axis = 0; axis < 2; axis++) {
        double *size = &request->size[axis], *spacing = &request->spacing[axis];
        double length = ends[axis] - starts[axis];
        if (extent->width && !has_size && !has_spacing) {
            request->origin[axis] = own[axis][0];
            *size = own[axis][1];
            continue;
        }
        if (!has_spacing)
            *spacing = has_size ? length / fmax(1, *size - 1) : longest / (CLI_DEFAULT_SIDE - 1);
        if (axis && !has_spacing && fabs(*spacing / request->spacing[0] - 1) < SLACK)
            *spacing = request->spacing[0];
        *size = has_size ? *size : fmin(round(length / *spacing) + 1, FFL_MAX_SIDE + 1);
        request->origin[axis] =
            round((starts[axis] + length / 2) / *spacing - (*size - 1) / 2) * *spacing;
    }
    return FFL_OK;
}
