#include "io/export/globe/globe.h"

#include "io/export/globe/earth.h"
#include "io/number.h"
#include "io/place/convert.h"

#include <string.h>

/* Between a chart's nodes. Cubics then miss the ellipsoid by far less than a millimetre, and the
 * corners of a geoid's grid by a centimetre or two. */
static const double NODE_METRES = 2000, NODE_DEGREES = 1.5;

#define DEGREES "EPSG:4326"

typedef struct survey {
    const io_export *job;
    io_globe *globe;
    double *degrees, *lifts; /* for each node of a chart: a pair and a number */
    ffl_error *error;
} survey;

static size_t count_nodes(const io_chart *chart)
{
    return (size_t)chart->nodes[0] * (size_t)chart->nodes[1];
}

/* ---- Heights */

static ffl_status find_lifts(const survey *work, size_t count)
{
    const io_export *job = work->job;
    char *datum = work->globe->datum;
    if (job->options.ellipsoid_heights || !job->target->is_on_ellipsoid) {
        memset(work->lifts, 0, count * sizeof *work->lifts);
        snprintf(datum, sizeof work->globe->datum, "%s",
                 job->target->is_on_ellipsoid ? "the WGS 84 ellipsoid" : "the world's own datum");
        return FFL_OK;
    }
    const char *crs = ffl_place_get_info(job->place)->crs;
    ffl_status status = ffl_io_find_geoid(crs, work->degrees, count, work->lifts, datum, work->error);
    if (status == FFL_OK || status == FFL_ERROR_MEMORY)
        return status;
    /* Most grids for vertical datums are a download of their own, and differ little from this one. */
    IO_TRY(ffl_io_find_geoid(NULL, work->degrees, count, work->lifts, datum, work->error));
    ffl_io_note(&job->options.listener,
                "PROJ has no grid for the heightmap's vertical datum, so heights are taken to be in %s",
                datum);
    return FFL_OK;
}

/* ---- A tileset */

/* Channels of its chart. */
enum { GROUND = 0, UP = 3, TILESET_CHANNELS = 6 };

static void find_axes(const io_chart *chart, double east, double south, double axes[3][3])
{
    double here[TILESET_CHANNELS], ahead[TILESET_CHANNELS];
    ffl_io_chart_read(chart, east, south, here);
    ffl_io_chart_read(chart, east + (chart->high[0] - chart->low[0]) * 0x1p-16, south, ahead);
    for (int k = 0; k < 3; k++) {
        axes[0][k] = ahead[GROUND + k] - here[GROUND + k];
        axes[1][k] = here[UP + k];
    }
    io_normalize(axes[1]);
    io_make_level(axes[0], axes[1]);
    io_cross(axes[0], axes[1], axes[2]);
}

static void move_into_frame(io_globe *globe)
{
    io_chart *chart = &globe->to_tileset;
    double east = (chart->low[0] + chart->high[0]) / 2, south = (chart->low[1] + chart->high[1]) / 2;
    double axes[3][3], origin[TILESET_CHANNELS];
    find_axes(chart, east, south, axes);
    ffl_io_chart_read(chart, east, south, origin);
    for (int k = 0; k < 3; k++) {
        origin[k] -= east * axes[0][k] + south * axes[2][k];
        globe->transform[k] = axes[0][k];
        globe->transform[4 + k] = -axes[2][k];
        globe->transform[8 + k] = axes[1][k];
        globe->transform[12 + k] = origin[k];
    }
    globe->transform[15] = 1;
    for (size_t i = 0; i < count_nodes(chart); i++) {
        double *node = chart->values + TILESET_CHANNELS * i, old[TILESET_CHANNELS];
        for (int k = 0; k < TILESET_CHANNELS; k++)
            old[k] = node[k] - (k < UP ? origin[k] : 0);
        for (int k = 0; k < 3; k++) {
            node[GROUND + k] = io_dot(old + GROUND, axes[k]);
            node[UP + k] = io_dot(old + UP, axes[k]);
        }
    }
}

static ffl_status chart_tileset(const survey *work)
{
    io_chart *chart = &work->globe->to_tileset;
    IO_TRY(find_lifts(work, count_nodes(chart)));
    for (size_t i = 0; i < count_nodes(chart); i++) {
        double *node = chart->values + TILESET_CHANNELS * i;
        double longitude = work->degrees[2 * i] * IO_RADIAN,
               latitude = work->degrees[2 * i + 1] * IO_RADIAN;
        node[UP] = cos(latitude) * cos(longitude);
        node[UP + 1] = cos(latitude) * sin(longitude);
        node[UP + 2] = sin(latitude);
        io_over_ellipsoid(node + UP, work->lifts[i], node + GROUND);
    }
    move_into_frame(work->globe);
    return FFL_OK;
}

void ffl_io_globe_bend(const io_globe *globe, double *place, double *up)
{
    double values[TILESET_CHANNELS], height = place[1];
    ffl_io_chart_read(&globe->to_tileset, place[0], place[2], values);
    io_normalize(values + UP);
    for (int k = 0; k < 3; k++)
        place[k] = values[GROUND + k] + height * values[UP + k];
    if (up)
        memcpy(up, values + UP, 3 * sizeof *up);
}

void ffl_io_globe_axes(const io_globe *globe, double east, double south, double axes[3][3])
{
    find_axes(&globe->to_tileset, east, south, axes);
}

/* ---- Longitude and latitude */

static ffl_status find_bounds(const survey *work, const ffl_area *area)
{
    const io_chart *ground = &work->globe->to_tileset;
    double *low = work->globe->to_world.low, *high = work->globe->to_world.high;
    double middle = work->degrees[2 * (ground->nodes[1] / 2 * ground->nodes[0] + ground->nodes[0] / 2)];
    low[0] = low[1] = INFINITY;
    high[0] = high[1] = -INFINITY;
    for (size_t i = 0; i < 2 * count_nodes(ground); i++) {
        double value = i % 2 ? work->degrees[i] : middle + remainder(work->degrees[i] - middle, 360);
        low[i % 2] = fmin(low[i % 2], value);
        high[i % 2] = fmax(high[i % 2], value);
    }
    double turn = low[0] < -180 ? 360 : low[0] >= 180 ? -360 : 0, poles[] = {0, -90, 0, 90};
    low[0] += turn;
    high[0] += turn;
    IO_TRY(ffl_place_from_map(work->job->place, DEGREES, poles, 2, work->error));
    for (int k = 0; k < 4; k += 2)
        if (poles[k] > area->west && poles[k] < area->east && poles[k + 1] > area->north &&
            poles[k + 1] < area->south) {
            low[0] = -180;
            high[0] = 180;
            *(k ? &high[1] : &low[1]) = k ? 90 : -90;
        }
    return FFL_OK;
}

static ffl_status chart_world(const survey *work)
{
    io_chart *chart = &work->globe->to_world;
    double across = chart->high[0] - chart->low[0], down = chart->high[1] - chart->low[1];
    double node_degrees = NODE_METRES / IO_EQUATOR_RADIUS / IO_RADIAN;
    double narrowing = cos((chart->low[1] + chart->high[1]) / 2 * IO_RADIAN);
    chart->channels = IO_WORLD_CHANNELS;
    if (!ffl_io_chart_open(chart, fmax(across * narrowing / node_degrees, across / NODE_DEGREES),
                           down / node_degrees))
        return IO_FAIL_MEMORY(work->error);
    size_t count = count_nodes(chart);
    ffl_io_chart_list_nodes(chart, work->degrees);
    IO_TRY(find_lifts(work, count));
    IO_TRY(ffl_place_from_map(work->job->place, DEGREES, work->degrees, count, work->error));
    for (size_t i = 0; i < count; i++)
        memcpy(chart->values + IO_WORLD_CHANNELS * i,
               (const double[]){work->degrees[2 * i], work->degrees[2 * i + 1], work->lifts[i]},
               IO_WORLD_CHANNELS * sizeof(double));
    return FFL_OK;
}

json_t *ffl_io_globe_bounds(const io_globe *globe)
{
    const double *low = globe->to_world.low, *high = globe->to_world.high;
    const double sides[] = {low[0], low[1], high[0] > 180 ? high[0] - 360 : high[0], high[1]};
    double rounded[4]; /* to a centimetre, since machines differ in the last bits of a sine */
    for (int k = 0; k < 4; k++)
        rounded[k] = round(sides[k] * 1e7) / 1e7;
    return json_pack("[ffff]", rounded[0], rounded[1], rounded[2], rounded[3]);
}

/* ---- Opening */

/* Fails with FFL_ERROR_ARGUMENT if the ground is not all on the Earth. */
static ffl_status locate(const survey *work, const ffl_area *area)
{
    const io_export *job = work->job;
    io_chart *chart = &work->globe->to_tileset;
    *chart = (io_chart){{area->west - job->origin_x, area->north - job->origin_z},
                        {area->east - job->origin_x, area->south - job->origin_z},
                        .channels = TILESET_CHANNELS};
    if (!ffl_io_chart_open(chart, (area->east - area->west) / NODE_METRES,
                           (area->south - area->north) / NODE_METRES))
        return IO_FAIL_MEMORY(work->error);
    size_t count = count_nodes(chart);
    ffl_io_chart_list_nodes(chart, work->degrees);
    for (size_t i = 0; i < 2 * count; i++)
        work->degrees[i] += i % 2 ? job->origin_z : job->origin_x;
    ffl_error cause;
    ffl_status status = ffl_place_to_map(job->place, DEGREES, work->degrees, count, &cause);
    if (status == FFL_ERROR_MEMORY)
        return IO_FAIL_MEMORY(work->error);
    if (status != FFL_OK)
        return IO_FAIL(work->error, FFL_ERROR_ARGUMENT, "the world cannot be put on the Earth: %s",
                       cause.message);
    for (size_t i = 0; i < 2 * count; i++)
        if (!isfinite(work->degrees[i]))
            return IO_FAIL(work->error, FFL_ERROR_LIMIT,
                           "the tiles reach past the part of the Earth that the world's coordinate "
                           "system covers; export a smaller area");
    return FFL_OK;
}

ffl_status ffl_io_globe_open(io_export *job, ffl_error *error)
{
    enum { ROOM = IO_CHART_MOST_NODES * IO_CHART_MOST_NODES };
    bool is_tileset = job->target->is_tileset;
    if (!*ffl_place_get_info(job->place)->crs)
        return is_tileset
                   ? FFL_OK
                   : IO_FAIL(error, FFL_ERROR_ARGUMENT,
                             "%s is for a world on the globe, and this one has no place; give it "
                             "one with `place`",
                             job->target->name);
    job->globe = calloc(1, sizeof *job->globe);
    double *room = malloc(3 * ROOM * sizeof *room);
    ffl_error own;
    survey work = {job, job->globe, .error = &own};
    ffl_area area = ffl_io_footprint_area(&job->footprint);
    ffl_status status = room && job->globe ? FFL_OK : IO_FAIL_MEMORY(&own);
    if (status == FFL_OK) {
        work = (survey){job, job->globe, room, room + 2 * ROOM, &own};
        status = locate(&work, &area);
    }
    bool stays_flat = is_tileset && status == FFL_ERROR_ARGUMENT;
    if (status == FFL_OK)
        status = find_bounds(&work, &area);
    if (status == FFL_OK)
        status = is_tileset ? chart_tileset(&work) : chart_world(&work);
    free(room);
    if (stays_flat) {
        ffl_io_note(&job->options.listener, "the tileset is flat and has no place, since %s",
                    own.message);
        ffl_io_globe_close(job->globe);
        job->globe = NULL;
        return FFL_OK;
    }
    if (status != FFL_OK && error)
        *error = own;
    return status;
}

void ffl_io_globe_close(io_globe *globe)
{
    if (!globe)
        return;
    free(globe->to_tileset.values);
    free(globe->to_world.values);
    free(globe);
}

void ffl_io_explain_heights(const io_export *job, ffl_text_out *text)
{
    ffl_text_add(text,
                 "The world's heights were taken to be in: %s.\n"
                 "On the globe they count from the WGS 84 ellipsoid, as viewers expect.\n",
                 job->globe->datum);
}
