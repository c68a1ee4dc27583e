/* The targets that take meshes. For glTF each level of detail is a whole tile. For 3D Tiles each tile
 * is the root of a quadtree, and nodes with no content join the tiles, so no shard needs another's. */
#include "io/export/folder.h"
#include "io/export/piece.h"
#include "io/number.h"

#include <math.h>

/* A square of a tile's quadtree. They are numbered by depth, then row, then column. */
typedef struct square {
    int32_t depth, x, y;
} square;

static int32_t number_of(square at)
{
    return ((1 << 2 * at.depth) - 1) / 3 + (at.y << at.depth) + at.x;
}

static square square_of(int32_t number)
{
    int32_t depth = 0;
    for (; number >= 1 << 2 * depth; depth++)
        number -= 1 << 2 * depth;
    return (square){depth, number % (1 << depth), number >> depth};
}

static io_name gltf_file(const io_export *job, int32_t index)
{
    if (index >= job->options.levels)
        return (io_name){""};
    return index ? ffl_io_name("lod%d_*.glb", (int)index) : (io_name){"terrain_*.glb"};
}

static io_name tileset_file(const io_export *job, int32_t index)
{
    square at = square_of(index);
    return at.depth < job->options.levels
               ? ffl_io_name("terrain_*_%d_%d_%d.glb", (int)at.depth, (int)at.x, (int)at.y)
               : (io_name){""};
}

/* ---- Tiles */

static json_t *measure(const io_piece *piece)
{
    double low = INFINITY, high = -INFINITY, rounding = ffl_io_height_step(piece->tile->job) / 2;
    const io_shape *shapes[] = {&piece->ground, &piece->water};
    for (size_t k = 0; k < IO_COUNT(shapes); k++)
        for (size_t i = 0; i < shapes[k]->vertex_count; i++) {
            low = fmin(low, shapes[k]->vertices[i].height);
            high = fmax(high, shapes[k]->vertices[i].height);
        }
    low -= rounding;
    high += rounding;
    double error = piece->error + rounding, overhang = 0;
    const io_track *track = &piece->track;
    if (track->node_count) {
        /* The height of what each detail leaves out, so that a viewer refines over level ground too. */
        static const double LEFT_OUT[] = {[FFL_TRACK_MIDDLE] = 0.25, [FFL_TRACK_FAR] = 4};
        const io_tile *tile = piece->tile;
        low = fmin(low, track->low[1]);
        high = fmax(high, track->high[1]);
        error = piece->level ? fmax(error, LEFT_OUT[track->detail]) : error;
        for (int k = 0; k < 3; k += 2) {
            double spacing = k ? tile->window.spacing_z : tile->window.spacing_x;
            double first = (double)(k ? tile->row : tile->column) * tile->job->step +
                           (k ? piece->north : piece->west);
            overhang = fmax(overhang, fmax(first * spacing - track->low[k],
                                           track->high[k] - (first + piece->cells) * spacing));
        }
    }
    return json_pack("[ffff]", low, high, error, overhang);
}

static ffl_status write_piece(io_piece *piece, const char *pattern)
{
    const io_tile *tile = piece->tile;
    IO_TRY(ffl_io_poll(tile->monitor, 0, tile->error));
    IO_TRY(ffl_io_piece_make(piece));
    IO_TRY(ffl_io_piece_write(piece, pattern));
    if (tile->pieces && json_array_append_new(tile->pieces, measure(piece)) != 0)
        return IO_FAIL_MEMORY(tile->error);
    return FFL_OK;
}

static ffl_status write_pieces(io_tile *tile)
{
    const io_export *job = tile->job;
    bool is_tileset = job->target->is_tileset;
    if (is_tileset && !(tile->pieces = json_array()))
        return IO_FAIL_MEMORY(tile->error);
    io_name pattern;
    for (int32_t index = 0; (pattern = job->target->file(job, index)).text[0]; index++) {
        square at = square_of(is_tileset ? index : 0);
        int32_t cells = job->step >> at.depth;
        io_piece piece = {tile, at.x * cells, at.y * cells, cells,
                          .level = is_tileset ? job->options.levels - 1 - at.depth : index};
        ffl_status status = write_piece(&piece, pattern.text);
        ffl_io_piece_free(&piece);
        IO_TRY(status);
    }
    return FFL_OK;
}

/* ---- The tileset */

/* A node of the tileset: its part of the export in samples, its heights, and its error. */
typedef struct node {
    double west, north, east, south;
    double low, high, error;
    json_t *children;
    double overhang; /* metres that track reaches past its sides */
} node;

static void adopt(node *parent, const node *child, json_t *json)
{
    parent->low = fmin(parent->low, child->low);
    parent->high = fmax(parent->high, child->high);
    parent->error = fmax(parent->error, child->error);
    parent->overhang = fmax(parent->overhang, child->overhang);
    if (json_array_append_new(parent->children, json) != 0) {
        json_decref(parent->children);
        parent->children = NULL;
    }
}

static json_t *bounding_box(const io_export *job, const node *at)
{
    double half_x = (at->east - at->west) / 2 * job->first_tile.spacing_x,
           half_y = (at->south - at->north) / 2 * job->first_tile.spacing_z, centre[3];
    ffl_io_export_place(job, at->west * job->first_tile.spacing_x + half_x, (at->low + at->high) / 2,
                        at->north * job->first_tile.spacing_z + half_y, centre);
    half_x += at->overhang;
    half_y += at->overhang;
    /* Positions are floats, and a box of level ground must still have some height. */
    double margin = fmax(half_x, half_y) * 0x1p-21;
    return json_pack("{s[fff fff fff fff]}", "box", centre[0], centre[1], centre[2], half_x + margin,
                     0.0, 0.0, 0.0, half_y + margin, 0.0, 0.0, 0.0, (at->high - at->low) / 2 + margin);
}

/* These two return NULL if a record is gone, or without memory. */
static json_t *describe_square(const io_export *job, int32_t column, int32_t row, const json_t *record,
                               square at, node *own)
{
    double cells = job->step >> at.depth;
    *own = (node){.west = (double)column * job->step + at.x * cells,
                  .north = (double)row * job->step + at.y * cells};
    own->east = own->west + cells;
    own->south = own->north + cells;
    if (json_unpack(json_array_get(json_object_get(record, "pieces"), (size_t)number_of(at)), "[FFFF]",
                    &own->low, &own->high, &own->error, &own->overhang) != 0)
        return NULL;
    bool is_leaf = at.depth + 1 == job->options.levels;
    own->children = is_leaf ? NULL : json_array();
    for (int32_t k = 0; !is_leaf && k < 4; k++) {
        node child;
        square below = {at.depth + 1, 2 * at.x + k % 2, 2 * at.y + k / 2};
        json_t *json = describe_square(job, column, row, record, below, &child);
        adopt(own, &child, json);
    }
    if (!is_leaf && !own->children)
        return NULL;
    io_name file = ffl_io_tile_file(tileset_file(job, number_of(at)).text,
                                    ffl_io_tile_name(job, column, row).text);
    return json_pack("{so sf ss s{ss} so*}", "boundingVolume", bounding_box(job, own), "geometricError",
                     own->error, "refine", "REPLACE", "content", "uri", file.text, "children",
                     own->children);
}

/* Drawing nothing in a node's place is wrong by as much as the node is large. */
static double error_of_nothing(const io_export *job, const node *at)
{
    double across = hypot((at->east - at->west) * job->first_tile.spacing_x,
                          (at->south - at->north) * job->first_tile.spacing_z);
    return fmax(at->error, ceil(hypot(across, at->high - at->low)));
}

static json_t *describe_block(const io_export *job, int32_t column, int32_t row, int32_t columns,
                              int32_t rows, node *own)
{
    if (columns == 1 && rows == 1) {
        json_t *record;
        ffl_io_read_record(job->folder, ffl_io_tile_name(job, column, row).text, job->key, &record,
                           NULL);
        json_t *json = describe_square(job, column, row, record, (square){0}, own);
        json_decref(record);
        return json;
    }
    double step = job->step;
    *own = (node){column * step,
                  row * step,
                  (column + columns) * step,
                  (row + rows) * step,
                  INFINITY,
                  -INFINITY,
                  0,
                  json_array(),
                  0};
    for (int32_t k = 0; k < 4; k++) {
        int32_t left = k % 2 ? columns / 2 : 0, width = k % 2 ? columns - left : columns / 2;
        int32_t top = k / 2 ? rows / 2 : 0, height = k / 2 ? rows - top : rows / 2;
        if (!width || !height)
            continue;
        node child;
        json_t *json = describe_block(job, column + left, row + top, width, height, &child);
        adopt(own, &child, json);
    }
    own->error = error_of_nothing(job, own);
    return json_pack("{so sf ss so}", "boundingVolume", bounding_box(job, own), "geometricError",
                     own->error, "refine", "REPLACE", "children", own->children);
}

static ffl_status write_tileset(const io_export *job, io_batch *files)
{
    node whole;
    json_t *root = describe_block(job, 0, 0, job->options.columns, job->options.rows, &whole);
    if (!root)
        return IO_FAIL(
            files->error, FFL_ERROR_MEMORY,
            "cannot make the tileset: memory is short, or a file in %s/records has just changed",
            job->folder);
    return ffl_io_batch_add_json(files, "tileset.json",
                                 json_pack("{s{ss} sf so}", "asset", "version", "1.1", "geometricError",
                                           error_of_nothing(job, &whole), "root", root));
}

/* ---- Instructions */

static json_t *explain(const io_export *job, ffl_text_out *text)
{
    const ffl_export_options *options = &job->options;
    ffl_text_add(
        text, "%s",
        job->target->is_tileset
            ? "3D Tiles 1.1: serve this folder and open tileset.json. It is in local metres with Z\n"
              "up. Its errors are true heights, so ask your viewer for 1 or 2 pixels of error.\n\n"
            : "glTF 2.0: import terrain_TILE.glb at scale 1. Each file holds its own position.\n"
              "lodN_TILE.glb, if there is one, is the same tile at level N.\n\n");
    ffl_text_add(text, "  Tile size  X %s  %c %s\n",
                 ffl_number_exact(job->step * job->first_tile.spacing_x).text,
                 job->target->is_tileset ? 'Y' : 'Z',
                 ffl_number_exact(job->step * job->first_tile.spacing_z).text);
    for (int32_t level = 0; !options->grid && level < options->levels; level++)
        ffl_text_add(text, "  Level %d    within %s m of every sample\n", (int)level,
                     ffl_io_rounded(ffl_io_level_error(job, level) + ffl_io_height_step(job) / 2).text);
    if (job->has_lines)
        ffl_text_add(text, "\nBeside a road or railway, the ground is fitted to it instead.\n");
    if (options->quantize)
        ffl_text_add(text, "\nThe reader needs KHR_mesh_quantization.\n");
    if (options->compress)
        ffl_text_add(text, "\nThe reader needs EXT_meshopt_compression.\n");
    return json_pack("{si sf sb sb sb sb}", "levels", options->levels, "max_error", options->max_error,
                     "grid", options->grid, "split", options->split, "quantize", options->quantize,
                     "compress", options->compress);
}

const io_target ffl_io_gltf = {.name = "gltf",
                               .usual_side = 513,
                               .overlap = 1,
                               .axes = FFL_AXES_GLTF,
                               .usual_levels = 1,
                               .has_normals = true,
                               .file = gltf_file,
                               .write_tile = write_pieces,
                               .explain = explain};

const io_target ffl_io_3dtiles = {.name = "3dtiles",
                                  .sides =
                                      (const int32_t[]){33, 65, 129, 257, 513, 1025, 2049, 4097, 0},
                                  .usual_side = 1025,
                                  .overlap = 1,
                                  .axes = FFL_AXES_Z_UP,
                                  .usual_levels = 3,
                                  .has_normals = true,
                                  .is_tileset = true,
                                  .file = tileset_file,
                                  .write_tile = write_pieces,
                                  .explain = explain,
                                  .write_index = write_tileset};
