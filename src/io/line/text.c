/* A course as CSV or GeoJSON. */
#include "io/json.h"
#include "io/line/course.h"
#include "io/number.h"
#include "io/write/image.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { METRE_DECIMALS = 4, DEGREE_DECIMALS = 9, BUFFER_BYTES = 1 << 15, ROW_BYTES = 512 };
static const double ROW_STEP = 10;

typedef struct writer {
    const io_course *course;
    io_output *output;
    int64_t row, steps; /* of a CSV */
    bool has_features;  /* of GeoJSON */
    int decimals;
    char *at, buffer[BUFFER_BYTES];
} writer;

static ffl_status flush(writer *text)
{
    size_t bytes = (size_t)(text->at - text->buffer);
    text->at = text->buffer;
    return ffl_io_output_write(text->output, text->buffer, bytes);
}

/* Leaves room for ROW_BYTES. */
static ffl_status make_room(writer *text)
{
    return text->at + ROW_BYTES > text->buffer + BUFFER_BYTES ? flush(text) : FFL_OK;
}

static void put(writer *text, const char *words)
{
    text->at = stpcpy(text->at, words);
}

static void put_number(writer *text, double value, int decimals, const char *after)
{
    text->at = ffl_io_put_fixed(text->at, value, decimals);
    put(text, after);
}

/* ---- CSV */

static ffl_status put_rows(void *user, const io_part *part)
{
    writer *text = user;
    for (; text->row <= text->steps; text->row++) {
        double distance = text->course->options.length * (double)text->row / (double)text->steps;
        if (distance >= part->end && !part->is_last)
            break;
        ffl_line_point at;
        ffl_line_at(part->line, ffl_io_on_line(part, distance), &at);
        IO_TRY(make_room(text));
        const double columns[] = {distance, at.x, at.y, at.z, at.ground};
        for (size_t k = 0; k < IO_COUNT(columns); k++)
            put_number(text, columns[k], METRE_DECIMALS, ",");
        put(text, ffl_structure_name((ffl_structure)at.structure));
        put(text, "\n");
    }
    return FFL_OK;
}

ffl_status ffl_io_write_line_csv(io_course *course, io_output *output)
{
    writer text = {course, output, .steps = llround(fmax(course->options.length / ROW_STEP, 1))};
    text.at = text.buffer;
    put(&text, "distance,x,y,z,ground,structure\n");
    IO_TRY(ffl_io_walk(course, put_rows, &text));
    return flush(&text);
}

/* ---- GeoJSON */

static bool is_placed(const ffl_file_info *place)
{
    return place && place->has_transform;
}

/* As a GeoTIFF of the same world has it: in the file's own system, or else metres east and north. */
static void put_position(writer *text, const io_part *part, double distance)
{
    const ffl_file_info *place = text->course->options.place;
    ffl_line_point at;
    ffl_line_at(part->line, ffl_io_on_line(part, distance), &at);
    double position[2] = {at.x, -at.z};
    for (int k = 0; is_placed(place) && k < 2; k++) { /* a sample is its cell's centre */
        const double *t = place->transform + 3 * k;
        position[k] = t[0] +
                      (at.x / place->extent.spacing_x - (double)place->extent.column + 0.5) * t[1] +
                      (at.z / place->extent.spacing_z - (double)place->extent.row + 0.5) * t[2];
    }
    put(text, "[");
    for (int k = 0; k < 2; k++) {
        if (fabs(position[k]) < 1e9) {
            put_number(text, position[k], text->decimals, ",");
        } else {
            put(text, ffl_io_exact(position[k]).text);
            put(text, ",");
        }
    }
    put_number(text, at.y, METRE_DECIMALS, "]");
}

static ffl_status begin_feature(writer *text, const char *structure, double start, double end,
                                const char *type)
{
    IO_TRY(make_room(text));
    put(text, text->has_features ? ",\n" : "\n");
    text->has_features = true;
    put(text, "{\"type\":\"Feature\",\"properties\":{\"structure\":\"");
    put(text, structure);
    put(text, "\",\"start\":");
    put_number(text, start, METRE_DECIMALS, ",\"end\":");
    put_number(text, end, METRE_DECIMALS, "},\"geometry\":{\"type\":\"");
    put(text, type);
    put(text, "\",\"coordinates\":");
    return FFL_OK;
}

static ffl_status put_station(writer *text, const io_part *part, double distance)
{
    IO_TRY(begin_feature(text, "station", distance, distance, "Point"));
    put_position(text, part, distance);
    put(text, "}}");
    return FFL_OK;
}

static ffl_status put_features(void *user, const io_part *part)
{
    writer *text = user;
    const ffl_line_info *info = ffl_line_get_info(part->line);
    if (part->start == 0 && info->platforms[part->is_backward] > 0)
        IO_TRY(put_station(text, part, 0));
    double step = fmin(ROW_STEP, info->tightest_radius / 5); /* a hairpin stays round */
    ffl_stretch stretch;
    for (size_t i = 0; ffl_io_part_stretch(part, i, &stretch); i++) {
        IO_TRY(begin_feature(text, ffl_structure_name((ffl_structure)stretch.structure), stretch.start,
                             stretch.end, "LineString"));
        int64_t steps = (int64_t)ceil((stretch.end - stretch.start) / step);
        for (int64_t k = 0; k <= steps; k++) {
            IO_TRY(make_room(text));
            put(text, k ? "," : "[");
            put_position(text, part,
                         k == steps ? stretch.end
                                    : stretch.start +
                                          (stretch.end - stretch.start) * (double)k / (double)steps);
        }
        put(text, "]}}");
    }
    if (part->end == part->start + info->length && info->platforms[!part->is_backward] > 0)
        IO_TRY(put_station(text, part, part->end));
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

/* GeoJSON is in WGS 84 unless it has the member "crs" of its first edition, which GDAL and QGIS read.
 */
static ffl_status put_system(writer *text)
{
    enum { WGS_84 = 4326 };
    const ffl_file_info *place = text->course->options.place;
    const char *crs = is_placed(place) && *place->crs ? place->crs : IO_LOCAL_CRS;
    long code = find_epsg(crs);
    if (code == WGS_84)
        return FFL_OK;
    errno = 0;
    json_t *name = code ? json_sprintf("urn:ogc:def:crs:EPSG::%ld", code) : json_string(crs);
    if (!name && errno != ENOMEM)
        return IO_FAIL(text->output->error, FFL_ERROR_FORMAT,
                       "the heightmap's coordinate system is not UTF-8");
    char *json = ffl_io_json_text(name, JSON_ENCODE_ANY);
    json_decref(name);
    if (!json)
        return IO_FAIL_MEMORY(text->output->error);
    put(text, "\"crs\":{\"type\":\"name\",\"properties\":{\"name\":");
    ffl_status status = flush(text);
    if (status == FFL_OK)
        status = ffl_io_output_write(text->output, json, strlen(json));
    free(json);
    put(text, "}},");
    return status;
}

ffl_status ffl_io_write_line_geojson(io_course *course, io_output *output)
{
    const ffl_file_info *place = course->options.place;
    bool has_large_units = is_placed(place) && hypot(place->transform[1], place->transform[4]) <
                                                   place->extent.spacing_x / 10;
    writer text = {course, output, .decimals = has_large_units ? DEGREE_DECIMALS : METRE_DECIMALS};
    text.at = text.buffer;
    put(&text, "{\"type\":\"FeatureCollection\",");
    IO_TRY(put_system(&text));
    put(&text, "\"features\":[");
    IO_TRY(ffl_io_walk(course, put_features, &text));
    put(&text, "\n]}\n");
    return flush(&text);
}
