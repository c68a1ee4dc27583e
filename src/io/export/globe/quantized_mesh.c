/* The target for Cesium's terrain, as github.com/CesiumGS/quantized-mesh lays it out: an adaptive mesh
 * with normals for each tile, and layer.json. Tiles of one zoom have the same vertices on a side that
 * they share, to the bit. Between zooms Cesium hangs skirts of its own. */
#include "io/export/globe/earth.h"
#include "io/export/globe/quilt.h"
#include "io/export/simplify.h"
#include "io/number.h"

#include <string.h>

#define INDEX "layer.json"

enum { TOP = IO_TOP_CODE, NORMALS_EXTENSION = 1, SHORT_VERTICES = 65536 };
enum { U, V, HEIGHT, CODES };

/* Metres that Cesium takes a tile of zoom 0 to be wrong by; each zoom halves it. */
static const double CESIUMS_ERROR = 77067.34;

typedef struct header {
    double centre[3];
    float low, high;
    double sphere[4], horizon[3];
} header;

typedef struct vertex {
    const io_spot *spot;
    uint16_t codes[CODES];
    uint8_t normal[2];
    double place[3];
} vertex;

typedef struct mesh {
    const io_sheet *sheet;
    io_tin shape;
    size_t vertex_count;
    vertex *vertices;
    header head;
} mesh;

/* ---- The mesh */

/* Each coarser zoom doubles the error, as far as Cesium expects that of it. */
static double zoom_error(const io_export *job, int32_t zoom)
{
    double asked = job->options.max_error, expected = ldexp(CESIUMS_ERROR, -zoom),
           doubled = ldexp(asked, job->pyramid->finest - zoom);
    return fmax(asked, zoom < job->pyramid->finest ? fmax(expected / 4, fmin(doubled, expected)) : 0);
}

/* The mesher sees the Earth's bulge in the heights, so that level ground gets the triangles to follow
 * it. In coarse zooms it sees a cliff round the ground too. No triangle then tilts the land outside,
 * which Cesium goes on showing where it has no finer tile. */
static ffl_status simplify(const io_sheet *sheet, const int32_t *cells, io_shape *shape)
{
    const io_tile *block = sheet->block;
    const io_export *job = block->job;
    double error = zoom_error(job, sheet->zoom), side = ldexp(M_PI * IO_EQUATOR_RADIUS, -sheet->zoom);
    double cliff = sheet->zoom < job->pyramid->finest ? 64 * error : 0;
    io_field field = {.width = cells[0] + 1,
                      .height = cells[1] + 1,
                      .spacing_x = side / cells[0],
                      .spacing_z = side / cells[1]};
    float *heights = malloc((size_t)field.width * (size_t)field.height * sizeof *heights);
    if (!heights)
        return IO_FAIL_MEMORY(block->error);
    for (int32_t j = 0; j < field.height; j++) {
        double across = field.spacing_x * sqrt(fabs(cos(sheet->latitudes[j + 1] * IO_RADIAN)));
        double down = io_bulge(j, cells[1], field.spacing_z), unit = io_bulge(1, 2, across);
        for (int32_t i = 0, at = (j + 1) * sheet->width + 1; i < field.width; i++, at++)
            heights[j * field.width + i] =
                (float)(sheet->heights[at] + down + unit * (i * (cells[0] - i)) +
                        cliff * (1 - sheet->outside[at]));
    }
    field.heights = heights;
    field.spacing_x *= fmax(
        cos(fmin(fabs(sheet->latitudes[1]), fabs(sheet->latitudes[field.height])) * IO_RADIAN), 0.25);
    ffl_status status = ffl_io_simplify(block, &field, error, shape, &(double){0});
    free(heights);
    return status;
}

static ffl_status mesh_sheet(const io_sheet *sheet, io_tin *tin)
{
    const int32_t cells[] = {sheet->width - 3, sheet->height - 3};
    IO_TRY(ffl_io_sample_sheet(sheet));
    io_shape shape = {0};
    ffl_status status = simplify(sheet, cells, &shape);
    io_spot *spots = status == FFL_OK ? malloc(shape.vertex_count * sizeof *spots) : NULL;
    for (size_t k = 0; spots && k < shape.vertex_count; k++) {
        int32_t i = (int32_t)shape.vertices[k].i, j = (int32_t)shape.vertices[k].j,
                at = (j + 1) * sheet->width + i + 1;
        spots[k] = (io_spot){
            llround((double)i * TOP / cells[0]), TOP - llround((double)j * TOP / cells[1]),
            sheet->heights[at],
            (float)(io_rise(sheet->heights, sheet->outside, at, 1) * cells[0] / TOP),
            (float)(io_rise(sheet->heights, sheet->outside, at, -sheet->width) * cells[1] / TOP)};
    }
    *tin = (io_tin){spots, shape.indices, shape.vertex_count, shape.index_count};
    free(shape.vertices);
    return status == FFL_OK && !spots ? IO_FAIL_MEMORY(sheet->block->error) : status;
}

/* The format wants vertices in the order of their first use. */
static bool list_vertices(mesh *own)
{
    io_tin *shape = &own->shape;
    uint32_t *numbers = calloc(shape->spot_count, sizeof *numbers), count = 0;
    own->vertices = calloc(shape->spot_count, sizeof *own->vertices);
    bool has_memory = numbers && own->vertices;
    for (size_t k = 0; has_memory && k < shape->index_count; k++) {
        uint32_t old = shape->indices[k];
        if (!numbers[old]) {
            const io_spot *spot = shape->spots + old;
            own->vertices[count] = (vertex){spot, .codes = {(uint16_t)spot->u, (uint16_t)spot->v}};
            numbers[old] = ++count;
        }
        shape->indices[k] = numbers[old] - 1;
    }
    own->vertex_count = count;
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
    size_t count = own->vertex_count;
    double shared = coarsest_step(own->sheet->block->job), low = INFINITY, high = -INFINITY,
           step = shared;
    for (size_t k = 0; k < count; k++) {
        double height = own->vertices[k].spot->height;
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
        double height = at->spot->height;
        if (at->codes[U] % TOP == 0 || at->codes[V] % TOP == 0)
            height = round(height / shared) * shared;
        double code = (height - low) / step + 0.5;
        at->codes[HEIGHT] = (uint16_t)(code < TOP ? code : TOP);
    }
}

/* ---- Places and normals */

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

static void place_vertices(mesh *own)
{
    const io_sheet *sheet = own->sheet;
    double turn = ldexp(M_PI / TOP, -sheet->zoom), per_metre = 1 / (turn * IO_EQUATOR_RADIUS);
    double west = (double)sheet->column * TOP, north = (double)sheet->row * TOP;
    for (vertex *at = own->vertices; at < own->vertices + own->vertex_count; at++) {
        double longitude = (west + at->codes[U]) * turn - M_PI,
               latitude = M_PI / 2 - (north + TOP - at->codes[V]) * turn;
        const double lon[] = {cos(longitude), sin(longitude)}, lat[] = {cos(latitude), sin(latitude)};
        const double up[] = {lat[0] * lon[0], lat[0] * lon[1], lat[1]}, east[] = {-lon[1], lon[0], 0},
                     pole[] = {-lat[1] * lon[0], -lat[1] * lon[1], lat[0]};
        io_over_ellipsoid(up, at->spot->height, at->place);
        double eastward = lat[0] > 1e-9 ? at->spot->rise_u * per_metre / lat[0] : 0, normal[3];
        for (int k = 0; k < 3; k++)
            normal[k] = up[k] - eastward * east[k] - at->spot->rise_v * per_metre * pole[k];
        encode_normal(normal, at->normal);
    }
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
    const vertex *end = own->vertices + own->vertex_count;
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
    const io_tin *shape = &own->shape;
    uint32_t count = (uint32_t)own->vertex_count;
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
    const io_sheet *sheet = own->sheet;
    IO_TRY(sheet->user ? ffl_io_quilt_tile(sheet->user, sheet->column, sheet->row, &own->shape)
                       : mesh_sheet(sheet, &own->shape));
    if (!list_vertices(own))
        return IO_FAIL_MEMORY(output->error);
    place_vertices(own);
    encode_heights(own);
    find_bounds(own);
    uint8_t *file = malloc(sizeof(header) + COUNT_BYTES + VERTEX_BYTES * own->vertex_count +
                           4 * own->shape.index_count);
    ffl_status status = file ? ffl_io_output_write(output, file, (size_t)(encode(own, file) - file))
                             : IO_FAIL_MEMORY(output->error);
    free(file);
    return status;
}

static ffl_status write_file(void *user, io_output *output)
{
    mesh own = {.sheet = user};
    ffl_status status = write_mesh(&own, output);
    free(own.shape.spots);
    free(own.shape.indices);
    free(own.vertices);
    return status;
}

static ffl_status write_block(io_tile *block)
{
    const io_pyramid *pyramid = block->job->pyramid;
    if (block->index < pyramid->zooms[pyramid->finest].first_block || !ffl_io_can_quilt(block->job))
        return ffl_io_write_block(block, "terrain", write_file, NULL);
    io_quilt *quilt = *block->kept = ffl_io_quilt_resume(*block->kept, block);
    return quilt ? ffl_io_write_block(block, "terrain", write_file, quilt)
                 : IO_FAIL_MEMORY(block->error);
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
    ffl_text_add(
        text,
        "Quantized-mesh terrain, zooms 0 to %d: serve this folder, and give it to CesiumJS.\n\n"
        "  viewer.terrainProvider =\n"
        "      await Cesium.CesiumTerrainProvider.fromUrl(\"FOLDER\", {requestVertexNormals: "
        "true});\n\n"
        "The finest zoom is within %s m of each sample %s.\n"
        "Storing a vertex also moves it sideways, by up to 1/65534 of a tile each way.\n",
        (int)job->pyramid->finest, ffl_io_rounded(job->options.max_error + coarsest_step(job) / 2).text,
        ffl_io_can_quilt(job) ? "of the world"
                              : "of a grid in degrees, to which the world was resampled");
    ffl_io_explain_heights(job, text);
    return json_pack("{si sf sb}", "max_zoom", job->pyramid->finest, "max_error",
                     job->options.max_error, "resampled", !ffl_io_can_quilt(job));
}

const io_target ffl_io_quantized_mesh = {.name = "quantized-mesh",
                                         .sides = (const int32_t[]){65, 129, 257, 513, 0},
                                         .usual_side = 257,
                                         .overlap = 1,
                                         .is_pyramid = true,
                                         .is_on_ellipsoid = true,
                                         .write_tile = write_block,
                                         .forget = ffl_io_quilt_close,
                                         .explain = explain,
                                         .index_name = INDEX,
                                         .write_index = write_index};
