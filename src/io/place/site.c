#include "io/place/site.h"

#include "io/number.h"
#include "io/read/file.h"
#include "text/graph.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ROUNDED(value) ffl_io_rounded(value).text

static const double METRES_PER_DEGREE = 111195; /* of a round Earth */

static ffl_status check_latitude(const char *key, double latitude, ffl_error *error)
{
    if (fabs(latitude) <= 90)
        return FFL_OK;
    return IO_FAIL(error, FFL_ERROR_ARGUMENT,
                   "`%s` has a latitude of %s, which is past the pole; the longitude comes first", key,
                   ROUNDED(latitude));
}

static ffl_status make_room(io_site *site, size_t count, ffl_error *error)
{
    site->count = count;
    site->points = malloc(2 * count * sizeof *site->points);
    return site->points ? FFL_OK : IO_FAIL_MEMORY(error);
}

static ffl_status read_box(io_site *site, const double *box, ffl_error *error)
{
    IO_TRY(check_latitude("bounds", fabs(box[1]) > fabs(box[3]) ? box[1] : box[3], error));
    double east = box[2] < box[0] ? box[2] + 360 : box[2]; /* over the antimeridian */
    if (box[1] >= box[3] || box[0] == east || east - box[0] > (box[2] < box[0] ? 180 : 360))
        return IO_FAIL(error, FFL_ERROR_ARGUMENT,
                       "`bounds` takes west, south, east and north, and %s, %s, %s, %s are not in that "
                       "order",
                       ROUNDED(box[0]), ROUNDED(box[1]), ROUNDED(box[2]), ROUNDED(box[3]));
    IO_TRY(make_room(site, IO_NET, error));
    ffl_io_net_over((ffl_area){box[0], box[1], east, box[3]}, site->points);
    ffl_io_find_middle(site->points, site->count, site->centre, NULL);
    return FFL_OK;
}

/* Each point goes its distance from the centre along a great circle. */
static ffl_status read_rectangle(io_site *site, const double *centre, ffl_value width, ffl_error *error)
{
    IO_TRY(check_latitude("centre", centre[1], error));
    IO_TRY(make_room(site, IO_NET, error));
    memcpy(site->centre, centre, sizeof site->centre);
    site->width[0] = width.list[0];
    site->width[1] = width.list[width.count - 1];
    double across = site->width[0] / 2 / METRES_PER_DEGREE, up = site->width[1] / 2 / METRES_PER_DEGREE;
    double sine = sin(centre[1] * IO_RADIANS), cosine = cos(centre[1] * IO_RADIANS);
    ffl_io_net_over((ffl_area){-across, -up, across, up}, site->points);
    for (double *at = site->points; at < site->points + 2 * IO_NET; at += 2) {
        double arc = hypot(at[0], at[1]) * IO_RADIANS, bearing = atan2(at[0], at[1]);
        double x = cosine * cos(arc) - sine * sin(arc) * cos(bearing), y = sin(arc) * sin(bearing);
        at[0] = centre[0] + atan2(y, x) / IO_RADIANS;
        at[1] = atan2(sine * cos(arc) + cosine * sin(arc) * cos(bearing), hypot(x, y)) / IO_RADIANS;
    }
    return FFL_OK;
}

static ffl_status read_polygon(io_site *site, ffl_error *error)
{
    ffl_shape *shape;
    IO_TRY(ffl_io_read_shape(NULL, site->outline, true, &shape, error));
    ffl_status status = make_room(site, ffl_io_shape_points(shape), error);
    if (status == FFL_OK) {
        memcpy(site->points, shape->parts[0].points, 2 * site->count * sizeof *site->points);
        ffl_io_find_middle(site->points, site->count, site->centre, NULL);
    }
    ffl_shape_destroy(shape);
    return status;
}

static ffl_status read_cut(const ffl_recipe *recipe, ffl_node node, io_site *site, ffl_error *error)
{
    ffl_value box = ffl_graph_value(recipe, node, "bounds"),
              centre = ffl_graph_value(recipe, node, "centre"),
              width = ffl_graph_value(recipe, node, "width");
    const char *file = ffl_graph_value(recipe, node, "file").text;
    if ((box.count > 0) + (centre.count > 0) + (*file != '\0') > 1)
        return IO_FAIL(error, FFL_ERROR_ARGUMENT,
                       "`bounds`, `centre` and a polygon's file each cut out an area; give one");
    if ((centre.count > 0) != (width.count > 0))
        return IO_FAIL(error, FFL_ERROR_ARGUMENT, "`centre` and `width` go together; give both");
    site->outline = *file ? file : NULL;
    site->cut_key = centre.count ? "centre" : box.count || *file ? "bounds" : NULL;
    site->cuts_files = site->cut_key && strcmp(ffl_graph_value(recipe, node, "cut").text, "files") == 0;
    return box.count      ? read_box(site, box.list, error)
           : centre.count ? read_rectangle(site, centre.list, width, error)
           : *file        ? read_polygon(site, error)
                          : FFL_OK;
}

ffl_status ffl_io_site_read(const ffl_recipe *recipe, io_site *site, ffl_error *error)
{
    *site = (io_site){0};
    ffl_value section;
    if (ffl_recipe_get(recipe, FFL_ROOT, "place", &section, NULL) != FFL_OK ||
        section.source == FFL_NO_NODE)
        return FFL_OK;
    ffl_value origin = ffl_graph_value(recipe, section.source, "origin"),
              cell = ffl_graph_value(recipe, section.source, "cell");
    const char *crs = ffl_graph_value(recipe, section.source, "crs").text;
    site->cell = cell.count ? cell.list[0] : 0;
    ffl_value scale_error = ffl_graph_value(recipe, section.source, "scale_error");
    site->scale_error = scale_error.count ? scale_error.list[0] : 0;
    site->has_origin = origin.count > 0;
    if (site->has_origin) {
        memcpy(site->origin, origin.list, sizeof site->origin);
        IO_TRY(check_latitude("place", site->origin[1], error));
    }
    IO_TRY(*crs ? ffl_io_name_crs(crs, &site->crs, error) : FFL_OK);
    return read_cut(recipe, section.source, site, error);
}

void ffl_io_site_free(io_site *site)
{
    free(site->crs.text);
    free(site->points);
}

ffl_status ffl_io_site_area(const io_site *site, const io_frame *frame, ffl_area *area,
                            ffl_error *error)
{
    bool is_rectangle = site->width[0] > 0;
    size_t count = is_rectangle ? 1 : site->count;
    double *points = malloc(2 * count * sizeof *points);
    if (!points)
        return IO_FAIL_MEMORY(error);
    memcpy(points, is_rectangle ? site->centre : site->points, 2 * count * sizeof *points);
    ffl_status status = ffl_io_from_map(frame, NULL, points, count, error);
    ffl_area around = ffl_io_area_around(points, count);
    free(points);
    *area = (ffl_area){around.west - site->width[0] / 2, around.north - site->width[1] / 2,
                       around.east + site->width[0] / 2, around.south + site->width[1] / 2};
    if (status == FFL_OK && !(area->west <= area->east))
        return IO_FAIL(error, FFL_ERROR_ARGUMENT, "`%s` lies too far from the ground to be on it",
                       site->cut_key);
    return status;
}

/* ---- The heightmaps that a place comes from */

/* A recipe that is nested deeper does not compile. */
enum { MAX_DEPTH = 256 };

static void visit(const ffl_recipe *recipe, ffl_node node, int depth, bool *is_seen,
                  io_heightmaps *list)
{
    if (node == FFL_NO_NODE || is_seen[node] || depth == MAX_DEPTH)
        return;
    is_seen[node] = true;
    if (ffl_graph_node_is(recipe, node, "heightmap"))
        list->nodes[list->count++] = node;
    const ffl_param_info *param;
    for (size_t i = 0; (param = ffl_param_at(ffl_recipe_get_type(recipe, node), i)); i++)
        if (param->kind == FFL_PARAM_INPUT || param->kind == FFL_PARAM_SECTION)
            visit(recipe, ffl_graph_value(recipe, node, param->name).source, depth + 1, is_seen, list);
}

ffl_status ffl_io_list_heightmaps(const ffl_recipe *recipe, io_heightmaps *list, ffl_error *error)
{
    size_t all = (size_t)ffl_graph_count(recipe);
    bool *is_seen = calloc(all, sizeof *is_seen);
    *list = (io_heightmaps){.nodes = is_seen ? malloc(all * sizeof *list->nodes) : NULL};
    if (!is_seen || !list->nodes) {
        free(is_seen);
        return IO_FAIL_MEMORY(error);
    }
    visit(recipe, ffl_graph_value(recipe, FFL_ROOT, "height").source, 0, is_seen, list);
    list->of_ground = list->count;
    for (ffl_node node = 0; (size_t)node < all; node++)
        if (!is_seen[node] && ffl_recipe_get_raster(recipe, node))
            list->nodes[list->count++] = node;
    free(is_seen);
    return FFL_OK;
}

const ffl_file_info *ffl_io_placed_file(const ffl_recipe *recipe, ffl_node node)
{
    const ffl_file_info *file = ffl_io_file_of(ffl_recipe_get_raster(recipe, node));
    return file && file->has_transform ? file : NULL;
}
