#include "io/place/locate.h"

#include "io/number.h"
#include "text/graph.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A GPS loses its way in a tunnel, and its track goes on in another segment. */
static const double WIDEST_GAP = 1000;

/* A last bit of a projection may differ between machines, and the ground should not. */
static const double PARTS_OF_A_METRE = 1024;

static ffl_status set_located(ffl_recipe *recipe, ffl_node feature, double *points, size_t count,
                              ffl_error *error)
{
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
    for (part = shape->parts; part < end; part++) {
        if (part->kind != kind)
            continue;
        const double *last = points + 2 * *count;
        if (kind == FFL_PART_HOLE || (kind == FFL_PART_RING && *count))
            return IO_FAIL(error, FFL_ERROR_FORMAT,
                           "%s holds several polygons or a hole, and a feature has one outline", path);
        if (kind == FFL_PART_LINE && *count &&
            hypot(part->points[0] - last[-2], part->points[1] - last[-1]) > WIDEST_GAP)
            return IO_FAIL(error, FFL_ERROR_FORMAT,
                           "%s holds lines that do not follow each other, and a feature has one", path);
        memcpy(points + 2 * *count, part->points, 2 * part->count * sizeof *points);
        *count += part->count;
    }
    return FFL_OK;
}

static ffl_status locate_file(ffl_recipe *recipe, ffl_node feature, const io_frame *frame,
                              const char *path, ffl_error *error)
{
    ffl_shape *shape;
    IO_TRY(ffl_io_read_shape(frame, path, false, &shape, error));
    double *points = malloc(2 * ffl_io_shape_points(shape) * sizeof *points);
    size_t count = 0;
    ffl_status status =
        points ? gather_parts(shape, path, points, &count, error) : IO_FAIL_MEMORY(error);
    if (status == FFL_OK)
        status = set_located(recipe, feature, points, count, error);
    free(points);
    ffl_shape_destroy(shape);
    return status;
}

static ffl_status locate_degrees(ffl_recipe *recipe, ffl_node feature, const io_frame *frame,
                                 const double *degrees, size_t count, ffl_error *error)
{
    double *points = malloc(2 * count * sizeof *points);
    if (!points)
        return IO_FAIL_MEMORY(error);
    memcpy(points, degrees, 2 * count * sizeof *points);
    ffl_status status = ffl_io_from_map(frame, NULL, points, count, error);
    for (size_t i = 0; status == FFL_OK && i < count; i++)
        if (isnan(points[2 * i]) || fabs(degrees[2 * i + 1]) > 90)
            status = IO_FAIL(
                error, FFL_ERROR_RECIPE,
                "longitude %s, latitude %s is not on the ground's map; the longitude comes first",
                ffl_io_rounded(degrees[2 * i]).text, ffl_io_rounded(degrees[2 * i + 1]).text);
    if (status == FFL_OK)
        status = set_located(recipe, feature, points, count, error);
    free(points);
    return status;
}

ffl_status ffl_io_locate_feature(ffl_recipe *recipe, ffl_node feature, ffl_error *error)
{
    const char *path = ffl_graph_value(recipe, feature, "file").text;
    ffl_value degrees = ffl_graph_value(recipe, feature, "degrees");
    double centre[2] = {ffl_graph_value(recipe, feature, "longitude").number,
                        ffl_graph_value(recipe, feature, "latitude").number};
    io_frame frame;
    char *own_crs;
    ffl_status status = ffl_io_find_frame(recipe, &frame, &own_crs, error);
    if (status == FFL_OK)
        status = *path ? locate_file(recipe, feature, &frame, path, error)
                       : locate_degrees(recipe, feature, &frame, degrees.count ? degrees.list : centre,
                                        degrees.count ? degrees.count / 2 : 1, error);
    free(own_crs);
    return status;
}
