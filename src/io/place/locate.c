#include "io/place/locate.h"

#include "io/number.h"
#include "text/graph.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A place so many metres off the ground, and so many times nearer if its two numbers trade places, has
 * them in the wrong order. */
static const double FAR_OFF = 1e5, FAR_NEARER = 100;

/* A last bit of a projection may differ between machines, and the ground should not. */
static const double PARTS_OF_A_METRE = 1024;

static double distance_from(ffl_area area, const double at[2])
{
    return hypot(at[0] - fmin(fmax(at[0], area.west), area.east),
                 at[1] - fmin(fmax(at[1], area.north), area.south));
}

static ffl_status check_order(const io_footing *footing, const double point[2], ffl_error *error)
{
    double off = distance_from(footing->area, point), at[2] = {point[0], point[1]};
    if (off < FAR_OFF || ffl_io_to_map(&footing->frame, NULL, at, 1, NULL) != FFL_OK)
        return FFL_OK;
    double swapped[2] = {at[1], at[0]};
    if (ffl_io_from_map(&footing->frame, NULL, swapped, 1, NULL) != FFL_OK || isnan(swapped[0]) ||
        distance_from(footing->area, swapped) > off / FAR_NEARER)
        return FFL_OK;
    return IO_FAIL(error, FFL_ERROR_RECIPE,
                   "longitude %s, latitude %s is far off the ground; the longitude comes first",
                   ffl_io_rounded(at[0]).text, ffl_io_rounded(at[1]).text);
}

static ffl_status set_located(ffl_recipe *recipe, ffl_node feature, const io_footing *footing,
                              double *points, size_t count, ffl_error *error)
{
    IO_TRY(check_order(footing, points, error));
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        double x = round(points[2 * i] * PARTS_OF_A_METRE) / PARTS_OF_A_METRE,
               z = round(points[2 * i + 1] * PARTS_OF_A_METRE) / PARTS_OF_A_METRE;
        if (kept && x == points[2 * kept - 2] && z == points[2 * kept - 1])
            continue;
        points[2 * kept] = x;
        points[2 * kept++ + 1] = z;
    }
    return ffl_recipe_set_list(recipe, feature, "located", points, 2 * kept, error);
}

/* The file's one polygon; failing that its lines, end to end; failing that its points. */
static ffl_status gather_parts(const ffl_shape *shape, const char *path, double *points, size_t *count,
                               ffl_error *error)
{
    const ffl_shape_part *part, *end = shape->parts + shape->part_count;
    int32_t kind = FFL_PART_POINT;
    for (part = shape->parts; part < end; part++)
        kind = part->kind > kind ? part->kind : kind;
    if (kind == FFL_PART_LINE && shape->path.count == 0)
        return IO_FAIL(error, FFL_ERROR_FORMAT,
                       "%s holds lines that do not follow each other, and a feature has one", path);
    end = kind == FFL_PART_LINE ? &shape->path + 1 : end;
    for (part = kind == FFL_PART_LINE ? &shape->path : shape->parts; part < end; part++) {
        if (part->kind != kind)
            continue;
        if (kind == FFL_PART_HOLE || (kind == FFL_PART_RING && *count))
            return IO_FAIL(error, FFL_ERROR_FORMAT,
                           "%s holds several polygons or a hole, and a feature has one outline", path);
        memcpy(points + 2 * *count, part->points, 2 * part->count * sizeof *points);
        *count += part->count;
    }
    return FFL_OK;
}

static ffl_status locate_file(ffl_recipe *recipe, ffl_node feature, const io_footing *footing,
                              const char *path, ffl_error *error)
{
    ffl_shape *shape;
    IO_TRY(ffl_io_read_shape(&footing->frame, path, false, &shape, error));
    double *points = calloc(2 * ffl_io_shape_points(shape), sizeof *points);
    size_t count = 0;
    ffl_status status =
        points ? gather_parts(shape, path, points, &count, error) : IO_FAIL_MEMORY(error);
    if (status == FFL_OK)
        status = set_located(recipe, feature, footing, points, count, error);
    free(points);
    ffl_shape_destroy(shape);
    return status;
}

static ffl_status locate_degrees(ffl_recipe *recipe, ffl_node feature, const io_footing *footing,
                                 const double *degrees, size_t count, ffl_error *error)
{
    double *points = malloc(2 * count * sizeof *points);
    if (!points)
        return IO_FAIL_MEMORY(error);
    memcpy(points, degrees, 2 * count * sizeof *points);
    ffl_status status = ffl_io_from_map(&footing->frame, NULL, points, count, error);
    for (size_t i = 0; status == FFL_OK && i < count; i++)
        if (isnan(points[2 * i]) || fabs(degrees[2 * i + 1]) > 90)
            status = IO_FAIL(
                error, FFL_ERROR_RECIPE,
                "longitude %s, latitude %s is not on the ground's map; the longitude comes first",
                ffl_io_rounded(degrees[2 * i]).text, ffl_io_rounded(degrees[2 * i + 1]).text);
    if (status == FFL_OK)
        status = set_located(recipe, feature, footing, points, count, error);
    free(points);
    return status;
}

ffl_status ffl_io_locate_feature(ffl_recipe *recipe, ffl_node feature, ffl_error *error)
{
    const char *path = ffl_graph_value(recipe, feature, "file").text;
    ffl_value degrees = ffl_graph_value(recipe, feature, "degrees");
    double centre[2] = {ffl_graph_value(recipe, feature, "longitude").number,
                        ffl_graph_value(recipe, feature, "latitude").number};
    io_footing footing;
    ffl_status status = ffl_io_find_footing(recipe, &footing, error);
    if (status == FFL_OK)
        status = *path
                     ? locate_file(recipe, feature, &footing, path, error)
                     : locate_degrees(recipe, feature, &footing, degrees.count ? degrees.list : centre,
                                      degrees.count ? degrees.count / 2 : 1, error);
    free(footing.own_crs);
    return status;
}
