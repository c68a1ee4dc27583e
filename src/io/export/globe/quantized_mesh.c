/* The target for Cesium's terrain, as github.com/CesiumGS/quantized-mesh lays it out: an adaptive mesh
 * with normals for each tile, and layer.json. Tiles of one zoom have the same vertices on a side that
 * they share, to the bit. Between zooms Cesium hangs skirts of its own. */
#include "io/export/globe/earth.h"
#include "io/export/globe/pyramid.h"
#include "io/export/simplify.h"
#include "io/number.h"

#include <string.h>

#define INDEX "layer.json"

enum { TOP = 32767, NORMALS_EXTENSION = 1, SHORT_VERTICES = 65536 };
enum { U, V, HEIGHT, CODES };

/* Metres that Cesium takes a tile of zoom 0 to be wrong by; each zoom halves it. */
static const double CESIUMS_ERROR = 77067.34;

typedef struct header {
    double centre[3];
    float low, high;
    double sphere[4], horizon[3];
} header;

typedef struct vertex {
    int32_t sample; /* of the sheet */
    uint16_t codes[CODES];
    uint8_t normal[2];
    double place[3];
} vertex;

typedef struct mesh {
    const io_sheet *sheet;
    int32_t cells[2];
    io_shape shape;
    vertex *vertices;
    header head;
} mesh;

/* ---- The mesh */

static double zoom_error(const io_export *job, int32_t zoom)
{
    return fmax(job->options.max_error,
                zoom < job->pyramid->finest ? ldexp(CESIUMS_ERROR / 4, -zoom) : 0);
}

/* The mesher sees the Earth's bulge in the heights, so that level ground gets the triangles to follow
 * it. In coarse zooms it sees a cliff round the ground too. No triangle then tilts the land outside,
 * which Cesium goes on showing where it has no finer tile. */
static ffl_status simplify(mesh *own)
{
    const io_sheet *sheet = own->sheet;
    const io_tile *block = sheet->block;
    const io_export *job = block->job;
    double error = zoom_error(job, sheet->zoom), side = ldexp(M_PI * IO_EQUATOR_RADIUS, -sheet->zoom);
    double cliff = sheet->zoom < job->pyramid->finest ? 64 * error : 0;
    io_field field = {.width = own->cells[0] + 1,
                      .height = own->cells[1] + 1,
                      .spacing_x = side / own->cells[0],
                      .spacing_z = side / own->cells[1]};
    float *heights = malloc((size_t)field.width * (size_t)field.height * sizeof *heights);
    if (!heights)
        return IO_FAIL_MEMORY(block->error);
    for (int32_t j = 0; j < field.height; j++) {
        double across = field.spacing_x * sqrt(fabs(cos(sheet->latitudes[j + 1] * IO_RADIAN)));
        double down = io_bulge(j, own->cells[1], field.spacing_z), unit = io_bulge(1, 2, across);
        for (int32_t i = 0, at = (j + 1) * sheet->width + 1; i < field.width; i++, at++)
            heights[j * field.width + i] =
                (float)(sheet->heights[at] + down + unit * (i * (own->cells[0] - i)) +
                        cliff * (1 - sheet->outside[at]));
    }
    field.heights = heights;
    field.spacing_x *= fmax(
        cos(fmin(fabs(sheet->latitudes[1]), fabs(sheet->latitudes[field.height])) * IO_RADIAN), 0.25);
    ffl_status status = ffl_io_simplify(block, &field, error, &own->shape, &(double){0});
    free(heights);
    return status;
}

/* The format wants vertices in the order of their first use. */
static bool list_vertices(mesh *own)
{
    io_shape *shape = &own->shape;
    uint32_t *numbers = calloc(shape->vertex_count, sizeof *numbers), count = 0;
    own->vertices = calloc(shape->vertex_count, sizeof *own->vertices);
    bool has_memory = numbers && own->vertices;
    for (size_t k = 0; has_memory && k < shape->index_count; k++) {
        uint32_t old = shape->indices[k];
        if (!numbers[old]) {
            int32_t i = (int32_t)shape->vertices[old].i, j = (int32_t)shape->vertices[old].j;
            own->vertices[count] =
                (vertex){(j + 1) * own->sheet->width + i + 1,
                         .codes = {(uint16_t)((i * TOP + own->cells[0] / 2) / own->cells[0]),
                                   (uint16_t)(TOP - (j * TOP + own->cells[1] / 2) / own->cells[1])}};
            numbers[old] = ++count;
        }
        shape->indices[k] = numbers[old] - 1;
    }
    free(numbers);
    return has_memory;
}

/* ---- Heights */

/* A power of two, of which any tile's heights span fewer than TOP. */
static double coarsest_step(const io_export *job)
{
    static const double GEOID_M = 110; /* the most that sea level lies from the ellipsoid */
    double span = fmax(job->options.high, 0) - fmin(job->options.low, 0) + 2 * GEOID_M;
    return exp2(ceil(log2(span / (TOP - 2))));
}

/* Each tile has a step of its own. Those are powers of two, and heights on a side are multiples of the
 * coarsest, so both tiles hold them exactly. */
static void encode_heights(mesh *own)
{
    enum { MOST_HALVINGS = 8 }; /* the header's floats still hold the range exactly */
    const float *heights = own->sheet->heights;
    size_t count = own->shape.vertex_count;
    double shared = coarsest_step(own->sheet->block->job), low = INFINITY, high = -INFINITY,
           step = shared;
    for (size_t k = 0; k < count; k++) {
        double height = heights[own->vertices[k].sample];
        low = height < low ? height : low;
        high = height > high ? height : high;
    }
    low = floor(low / shared) * shared;
    high = ceil(high / shared) * shared;
    for (int k = 0; k < MOST_HALVINGS && high - low <= TOP * step / 2; k++)
        step /= 2;
    own->head.low = (float)low;
    own->head.high = (float)(low + TOP * step);
    for (vertex *at = own->vertices; at < own->vertices + count; at++) {
        double height = heights[at->sample];
        if (at->codes[U] % TOP == 0 || at->codes[V] % TOP == 0)
            height = round(height / shared) * shared;
        double code = (height - low) / step + 0.5;
        at->codes[HEIGHT] = (uint16_t)(code < TOP ? code : TOP);
    }
}

/* ---- Places and normals */

/* A neighbour on the other side of the ground's edge is left out. */
static double rise(const io_sheet *sheet, int32_t at, int32_t stride)
{
    int32_t before = sheet->outside[at - stride] == sheet->outside[at] ? stride : 0,
            after = sheet->outside[at + stride] == sheet->outside[at] ? stride : 0;
    double difference = (double)sheet->heights[at + after] - sheet->heights[at - before];
    return before && after ? difference / 2 : difference;
}

/* On an octahedron, whose lower half is folded over the upper. */
static void encode_normal(const double *normal, uint8_t *codes)
{
    double sum = fabs(normal[0]) + fabs(normal[1]) + fabs(normal[2]);
    for (int k = 0; k < 2; k++) {
        double value =
            normal[2] >= 0 ? normal[k] / sum : copysign(1 - fabs(normal[1 - k]) / sum, normal[k]);
        codes[k] = (uint8_t)(127.5 * value + 128);
    }
}

static bool place_vertices(mesh *own)
{
    const io_sheet *sheet = own->sheet;
    double(*angles)[2] = calloc((size_t)sheet->width + (size_t)sheet->height, sizeof *angles);
    if (!angles)
        return false;
    for (int32_t k = 0; k < sheet->width + sheet->height; k++) {
        double angle =
            (k < sheet->width ? sheet->longitudes[k] : sheet->latitudes[k - sheet->width]) * IO_RADIAN;
        angles[k][0] = cos(angle);
        angles[k][1] = sin(angle);
    }
    double side = ldexp(M_PI * IO_EQUATOR_RADIUS, -sheet->zoom);
    for (vertex *at = own->vertices; at < own->vertices + own->shape.vertex_count; at++) {
        const double *lon = angles[at->sample % sheet->width],
                     *lat = angles[sheet->width + at->sample / sheet->width];
        const double up[] = {lat[0] * lon[0], lat[0] * lon[1], lat[1]}, east[] = {-lon[1], lon[0], 0},
                     north[] = {-lat[1] * lon[0], -lat[1] * lon[1], lat[0]};
        io_over_ellipsoid(up, sheet->heights[at->sample], at->place);
        double eastward =
            lat[0] > 1e-9 ? rise(sheet, at->sample, 1) * own->cells[0] / (side * lat[0]) : 0;
        double southward = rise(sheet, at->sample, sheet->width) * own->cells[1] / side, normal[3];
        for (int k = 0; k < 3; k++)
            normal[k] = up[k] - eastward * east[k] + southward * north[k];
        encode_normal(normal, at->normal);
    }
    free(angles);
    return true;
}

/* ---- Bounds */

static void to_unit_sphere(const double *place, double *out)
{
    for (int k = 0; k < 3; k++)
        out[k] = place[k] * (k == 2 ? 1 / IO_POLE_RADIUS : 1 / IO_EQUATOR_RADIUS);
}

/* The horizon's point lies over the tile's middle, just so high that it shows whenever any vertex does.
 * Its space is the one in which the ellipsoid is a unit sphere. */
static void find_bounds(mesh *own)
{
    static const double FAR = 1e6; /* for a hemisphere, which no point stands in for */
    const vertex *end = own->vertices + own->shape.vertex_count;
    header *head = &own->head;
    for (int k = 0; k < 3; k++) {
        double low = INFINITY, high = -INFINITY;
        for (const vertex *at = own->vertices; at < end; at++) {
            low = at->place[k] < low ? at->place[k] : low;
            high = at->place[k] > high ? at->place[k] : high;
        }
        head->centre[k] = head->sphere[k] = (low + high) / 2;
    }
    to_unit_sphere(head->centre, head->horizon);
    io_normalize(head->horizon);
    double farthest = 0, least_cosine = 1;
    for (const vertex *at = own->vertices; at < end; at++) {
        double off[3], scaled[3], aside[3];
        for (int k = 0; k < 3; k++)
            off[k] = at->place[k] - head->centre[k];
        farthest = io_dot(off, off) > farthest ? io_dot(off, off) : farthest;
        to_unit_sphere(at->place, scaled);
        io_cross(scaled, head->horizon, aside);
        double square = io_dot(scaled, scaled), over = square > 1 ? square - 1 : 0;
        double cosine = (io_dot(scaled, head->horizon) - sqrt(io_dot(aside, aside) * over)) /
                        sqrt(square * (1 + over));
        least_cosine = cosine < least_cosine ? cosine : least_cosine;
    }
    head->sphere[3] = sqrt(farthest) * (1 + 4.0 / TOP) + coarsest_step(own->sheet->block->job);
    for (int k = 0; k < 3; k++)
        head->horizon[k] /= fmax(least_cosine, 1 / FAR);
}

/* ---- The file */

static uint8_t *put(uint8_t *at, uint32_t value, size_t bytes)
{
    for (size_t k = 0; k < bytes; k++)
        at[k] = (uint8_t)(value >> 8 * k);
    return at + bytes;
}

/* Returns the end. */
static uint8_t *encode(const mesh *own, uint8_t *file)
{
    const io_shape *shape = &own->shape;
    uint32_t count = (uint32_t)shape->vertex_count;
    size_t index_bytes = count > SHORT_VERTICES ? 4 : 2;
    memcpy(file, &own->head, sizeof own->head);
    uint8_t *at = put(file + sizeof own->head, count, 4);
    for (int code = 0; code < CODES; code++)
        for (uint32_t k = 0; k < count; k++) {
            int32_t change = own->vertices[k].codes[code] - (k ? own->vertices[k - 1].codes[code] : 0);
            at = put(at, (uint32_t)(change < 0 ? -2 * change - 1 : 2 * change), 2);
        }
    at = put(at, 0, (size_t)(at - file) % index_bytes);
    at = put(at, (uint32_t)(shape->index_count / 3), 4);
    for (uint32_t k = 0, unused = 0; k < shape->index_count; k++) {
        at = put(at, unused - shape->indices[k], index_bytes);
        unused += shape->indices[k] == unused;
    }
    for (int side = 0; side < 4; side++) { /* west, south, east, north */
        uint8_t *length = at;
        at += 4;
        for (uint32_t k = 0; k < count; k++)
            if (own->vertices[k].codes[side % 2] == side / 2 * TOP)
                at = put(at, k, index_bytes);
        put(length, (uint32_t)((size_t)(at - length - 4) / index_bytes), 4);
    }
    at = put(put(at, NORMALS_EXTENSION, 1), 2 * count, 4);
    for (uint32_t k = 0; k < count; k++, at += 2)
        memcpy(at, own->vertices[k].normal, 2);
    return at;
}

static ffl_status write_mesh(mesh *own, io_output *output)
{
    enum { VERTEX_BYTES = 2 * CODES + 2 + 2 * 4, COUNT_BYTES = 32 }; /* a corner is on two sides */
    IO_TRY(simplify(own));
    if (!list_vertices(own) || !place_vertices(own))
        return IO_FAIL_MEMORY(output->error);
    encode_heights(own);
    find_bounds(own);
    uint8_t *file = malloc(sizeof(header) + COUNT_BYTES + VERTEX_BYTES * own->shape.vertex_count +
                           4 * own->shape.index_count);
    ffl_status status = file ? ffl_io_output_write(output, file, (size_t)(encode(own, file) - file))
                             : IO_FAIL_MEMORY(output->error);
    free(file);
    return status;
}

static ffl_status write_file(void *user, io_output *output)
{
    const io_sheet *sheet = user;
    mesh own = {sheet, .cells = {sheet->width - 3, sheet->height - 3}};
    ffl_status status = write_mesh(&own, output);
    ffl_io_shape_free(&own.shape);
    free(own.vertices);
    return status;
}

static ffl_status write_block(io_tile *block)
{
    return ffl_io_write_block(block, "terrain", write_file);
}

/* ---- layer.json */

static json_t *list_range(const io_zoom *tiles, int32_t zoom, int32_t first, int32_t end)
{
    int32_t south = (1 << zoom) - tiles->row - tiles->rows;
    return json_pack("{si si si si}", "startX", first, "startY", south, "endX", end - 1, "endY",
                     south + tiles->rows - 1);
}

static json_t *list_tiles(const io_pyramid *pyramid)
{
    json_t *zooms = json_array();
    for (int32_t zoom = 0; zoom <= pyramid->finest; zoom++) {
        const io_zoom *own = &pyramid->zooms[zoom];
        int32_t around = ffl_io_zoom_columns(pyramid, zoom), end = own->column + own->columns;
        json_t *ranges = end > around ? json_pack("[oo]", list_range(own, zoom, own->column, around),
                                                  list_range(own, zoom, 0, end - around))
                                      : json_pack("[o]", list_range(own, zoom, own->column, end));
        if (json_array_append_new(zooms, ranges) != 0) {
            json_decref(zooms);
            return NULL;
        }
    }
    return zooms;
}

static ffl_status write_index(const io_export *job, const ffl_monitor *monitor, io_batch *files)
{
    (void)monitor;
    return ffl_io_batch_add_json(
        files, INDEX,
        json_pack("{ss ss ss ss ss s[s] s[s] si si so so}", "tilejson", "2.1.0", "format",
                  "quantized-mesh-1.0", "version", "1.0.0", "scheme", "tms", "projection", "EPSG:4326",
                  "tiles", "{z}/{x}/{y}.terrain", "extensions", "octvertexnormals", "minzoom", 0,
                  "maxzoom", job->pyramid->finest, "bounds", ffl_io_globe_bounds(job->globe),
                  "available", list_tiles(job->pyramid)));
}

static json_t *explain(const io_export *job, ffl_text_out *text)
{
    const int32_t *cells = job->pyramid->zooms[job->pyramid->finest].cells;
    ffl_text_add(
        text,
        "Quantized-mesh terrain, zooms 0 to %d: serve this folder, and give it to CesiumJS.\n\n"
        "  viewer.terrainProvider =\n"
        "      await Cesium.CesiumTerrainProvider.fromUrl(\"FOLDER\", {requestVertexNormals: "
        "true});\n\n"
        "A tile of the finest zoom is within %s m of each of its %d x %d samples.\n",
        (int)job->pyramid->finest, ffl_io_rounded(job->options.max_error + coarsest_step(job) / 2).text,
        (int)cells[0] + 1, (int)cells[1] + 1);
    ffl_io_explain_heights(job, text);
    return json_pack("{si sf s[ii]}", "max_zoom", job->pyramid->finest, "max_error",
                     job->options.max_error, "samples", cells[0] + 1, cells[1] + 1);
}

const io_target ffl_io_quantized_mesh = {.name = "quantized-mesh",
                                         .sides = (const int32_t[]){65, 129, 257, 513, 0},
                                         .usual_side = 257,
                                         .overlap = 1,
                                         .is_pyramid = true,
                                         .is_on_ellipsoid = true,
                                         .write_tile = write_block,
                                         .explain = explain,
                                         .index_name = INDEX,
                                         .write_index = write_index};
