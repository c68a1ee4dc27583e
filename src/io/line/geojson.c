/* A course as GeoJSON, written a feature at a time, for the whole may not fit in memory. */
#include "io/json.h"
#include "io/line/course.h"
#include "io/write/image.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double POINT_STEP = 10, PARTS_OF_A_METRE = 1e4, PARTS_OF_A_DEGREE = 1e9;

typedef struct collection {
    const io_course *course;
    io_output *output;
    double parts_of_a_unit; /* that positions are rounded to */
    int digits;             /* the fewest that show every rounded number so far */
    bool has_features;
} collection;

static bool is_placed(const ffl_file_info *place)
{
    return place && place->has_transform;
}

static double rounded(collection *all, double value, double parts)
{
    all->digits = fabs(value) * parts < 1e15 ? all->digits : 17;
    return round(value * parts) / parts + 0; /* the sum has no negative zero */
}

/* As a GeoTIFF of the same world has it: in the file's own system, or else metres east and north. */
static json_t *pack_position(collection *all, const io_part *part, double distance)
{
    const ffl_file_info *place = all->course->options.place;
    ffl_line_point at;
    ffl_line_at(part->line, ffl_io_on_line(part, distance), &at);
    double position[2] = {at.x, -at.z};
    for (int k = 0; is_placed(place) && k < 2; k++) { /* a sample is its cell's centre */
        const double *t = place->transform + 3 * k;
        position[k] = t[0] +
                      (at.x / place->extent.spacing_x - (double)place->extent.column + 0.5) * t[1] +
                      (at.z / place->extent.spacing_z - (double)place->extent.row + 0.5) * t[2];
    }
    return json_pack("[fff]", rounded(all, position[0], all->parts_of_a_unit),
                     rounded(all, position[1], all->parts_of_a_unit),
                     rounded(all, at.y, PARTS_OF_A_METRE));
}

/* Takes over the coordinates. */
static ffl_status write_feature(collection *all, const char *structure, double start, double end,
                                const char *type, json_t *coordinates)
{
    json_t *feature = json_pack("{ss s{ss sf sf} s{ss so}}", "type", "Feature", "properties",
                                "structure", structure, "start", rounded(all, start, PARTS_OF_A_METRE),
                                "end", rounded(all, end, PARTS_OF_A_METRE), "geometry", "type", type,
                                "coordinates", coordinates);
    const char *before = all->has_features ? ",\n" : "\n";
    all->has_features = true;
    ffl_status status = ffl_io_output_write(all->output, before, strlen(before));
    if (status == FFL_OK)
        return ffl_io_write_json(feature, JSON_COMPACT | (size_t)JSON_REAL_PRECISION(all->digits),
                                 all->output);
    json_decref(feature);
    return status;
}

static ffl_status write_station(collection *all, const io_part *part, double distance)
{
    return write_feature(all, "station", distance, distance, "Point",
                         pack_position(all, part, distance));
}

static json_t *pack_stretch(collection *all, const io_part *part, double start, double end)
{
    /* A hairpin stays round. */
    double step = fmin(POINT_STEP, ffl_line_get_info(part->line)->tightest_radius / 5);
    int64_t steps = (int64_t)ceil((end - start) / step);
    json_t *points = json_array();
    for (int64_t k = 0; k <= steps; k++) {
        double distance = k == steps ? end : start + (end - start) * (double)k / (double)steps;
        if (json_array_append_new(points, pack_position(all, part, distance)) != 0) {
            json_decref(points);
            return NULL;
        }
    }
    return points;
}

static ffl_status write_features(void *user, const io_part *part)
{
    collection *all = user;
    const ffl_line_info *info = ffl_line_get_info(part->line);
    if (part->start == 0 && info->platforms[part->is_backward] > 0)
        IO_TRY(write_station(all, part, 0));
    ffl_stretch stretch;
    for (size_t i = 0; ffl_io_part_stretch(part, i, &stretch); i++)
        IO_TRY(write_feature(all, ffl_structure_name((ffl_structure)stretch.structure), stretch.start,
                             stretch.end, "LineString",
                             pack_stretch(all, part, stretch.start, stretch.end)));
    if (part->end == part->start + info->length && info->platforms[!part->is_backward] > 0)
        IO_TRY(write_station(all, part, part->end));
    return FFL_OK;
}

/* The EPSG code of the whole system, which WKT puts last, or 0. */
static long find_epsg(const char *crs)
{
    if (strncmp(crs, "EPSG:", 5) == 0)
        return strtol(crs + 5, NULL, 10);
    const char *last = strrchr(crs, '[');
    if (!last || strncmp(last, "[\"EPSG\",", 8) != 0)
        return 0;
    char *end;
    long code = strtol(last + 8 + (last[8] == '"'), &end, 10);
    return strcmp(end + (*end == '"'), "]]") == 0 ? code : 0;
}

/* Writes the collection with no features, less the two brackets that end it. GeoJSON is in WGS 84
 * unless it has the member "crs" of its first edition, which GDAL and QGIS read. */
static ffl_status write_opening(const ffl_file_info *place, io_output *output)
{
    enum { WGS_84 = 4326 };
    const char *crs = is_placed(place) && *place->crs ? place->crs : IO_LOCAL_CRS;
    long code = find_epsg(crs);
    errno = 0;
    json_t *json = code == WGS_84 ? json_pack("{ss s[]}", "type", "FeatureCollection", "features")
                                  : json_pack("{ss s{ss s{so}} s[]}", "type", "FeatureCollection",
                                              "crs", "type", "name", "properties", "name",
                                              code ? json_sprintf("urn:ogc:def:crs:EPSG::%ld", code)
                                                   : json_string(crs),
                                              "features");
    if (!json && errno != ENOMEM)
        return IO_FAIL(output->error, FFL_ERROR_FORMAT,
                       "the heightmap's coordinate system is not UTF-8");
    char *text = ffl_io_json_text(json, JSON_COMPACT);
    json_decref(json);
    ffl_status status =
        text ? ffl_io_output_write(output, text, strlen(text) - 2) : IO_FAIL_MEMORY(output->error);
    free(text);
    return status;
}

ffl_status ffl_io_write_line_geojson(io_course *course, io_output *output)
{
    const ffl_file_info *place = course->options.place;
    bool has_large_units = is_placed(place) && hypot(place->transform[1], place->transform[4]) <
                                                   place->extent.spacing_x / 10;
    collection all = {course, output, has_large_units ? PARTS_OF_A_DEGREE : PARTS_OF_A_METRE,
                      .digits = 15};
    IO_TRY(write_opening(place, output));
    IO_TRY(ffl_io_walk(course, write_features, &all));
    return ffl_io_output_write(output, "\n]}\n", 4);
}
