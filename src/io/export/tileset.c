/* The target for 3D Tiles. */
#include "io/export/tileset.h"

#include "io/export/globe/globe.h"

#include <math.h>
#include <string.h>

/* Viewers refine a node whose error covers 16 pixels, and so one whose texels cover two. */
static const double ERROR_IN_TEXELS = 8;

static const io_extent NOWHERE = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}, 0};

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

static io_name piece_file(const io_export *job, int32_t index)
{
    square at = square_of(index);
    return at.depth < job->options.levels
               ? ffl_io_name("terrain_*_%d_%d_%d.glb", (int)at.depth, (int)at.x, (int)at.y)
               : (io_name){""};
}

static void include(io_extent *extent, const double *low, const double *high)
{
    for (int k = 0; k < 3; k++) {
        extent->low[k] = fmin(extent->low[k], low[k]);
        extent->high[k] = fmax(extent->high[k], high[k]);
    }
}

/* ---- Tiles */

io_extent ffl_io_measure_piece(const io_piece *piece)
{
    const io_export *job = piece->tile->job;
    io_extent extent = NOWHERE;
    include(&extent, piece->low, piece->high);
    if (piece->track.node_count)
        include(&extent, piece->track.low, piece->track.high);
    extent.error = piece->error + piece->stray + ffl_io_height_step(job) / 2;
    if (piece->level || piece->is_overview)
        extent.error =
            fmax(extent.error,
                 ERROR_IN_TEXELS *
                     ldexp(fmax(job->first_tile.spacing_x, job->first_tile.spacing_z), piece->level));
    return extent;
}

static ffl_status write_piece(io_piece *piece, const char *pattern)
{
    io_tile *tile = piece->tile;
    IO_TRY(ffl_io_piece_make(piece));
    json_t *entry = json_null();
    if (piece->ground.index_count) {
        IO_TRY(ffl_io_piece_write(piece, &tile->files, ffl_io_own_file(tile, pattern).text));
        io_extent own = ffl_io_measure_piece(piece);
        entry = json_pack("[fff fff f]", own.low[0], own.low[1], own.low[2], own.high[0], own.high[1],
                          own.high[2], own.error);
    }
    return json_array_append_new(tile->pieces, entry) == 0 ? FFL_OK : IO_FAIL_MEMORY(tile->error);
}

static ffl_status write_tile(io_tile *tile)
{
    const io_export *job = tile->job;
    tile->pieces = json_array();
    io_name pattern;
    for (int32_t index = 0; (pattern = piece_file(job, index)).text[0]; index++) {
        square at = square_of(index);
        int32_t cells = job->step >> at.depth;
        io_piece piece = {tile, at.x * cells, at.y * cells, cells,
                          .level = job->options.levels - 1 - at.depth};
        ffl_status status = write_piece(&piece, pattern.text);
        ffl_io_piece_free(&piece);
        IO_TRY(status);
    }
    return job->tile_count > 1 ? ffl_io_write_digest(tile) : FFL_OK;
}

/* ---- The tree */

typedef struct tree {
    const io_export *job;
    const ffl_monitor *monitor;
    io_batch *files;
    bool lacked_memory;
} tree;

/* Drawing nothing in a node's place is wrong by as much as the node is large. */
static double error_of_nothing(const io_extent *at)
{
    return fmax(at->error, ceil(hypot(hypot(at->high[0] - at->low[0], at->high[1] - at->low[1]),
                                      at->high[2] - at->low[2])));
}

static json_t *bounding_box(const io_extent *at)
{
    double middle[3], half[3], largest = 0;
    for (int k = 0; k < 3; k++) {
        middle[k] = (at->low[k] + at->high[k]) / 2;
        half[k] = (at->high[k] - at->low[k]) / 2;
        largest = fmax(largest, half[k]);
    }
    double margin = largest * 0x1p-21; /* a box of level ground must still have some height */
    return json_pack("{s[fff fff fff fff]}", "box", middle[0], 0 - middle[2], middle[1],
                     half[0] + margin, 0.0, 0.0, 0.0, half[2] + margin, 0.0, 0.0, 0.0,
                     half[1] + margin);
}

/* Gives a node's JSON to its parent's list, and takes over its own list. `own` is the extent of its
 * GLB, and `below` that of its children. A node with neither is left out. */
static void add_node(tree *work, const char *file, io_extent own, const io_extent *below,
                     json_t *children, json_t *siblings, io_extent *together)
{
    bool has_content = own.low[0] <= own.high[0];
    work->lacked_memory |= !children;
    include(&own, below->low, below->high);
    own.error = fmax(own.error, below->error);
    if (has_content || json_array_size(children)) {
        own.error = has_content ? own.error : error_of_nothing(&own);
        json_t *node = json_pack("{so sf ss sO*}", "boundingVolume", bounding_box(&own),
                                 "geometricError", own.error, "refine", "REPLACE", "children",
                                 json_array_size(children) ? children : NULL);
        work->lacked_memory |=
            has_content && json_object_set_new(node, "content", json_pack("{ss}", "uri", file)) != 0;
        work->lacked_memory |= json_array_append_new(siblings, node) != 0;
        include(together, own.low, own.high);
        together->error = fmax(together->error, own.error);
    }
    json_decref(children);
}

static void add_square(tree *work, const char *tile_name, const json_t *pieces, square at,
                       json_t *siblings, io_extent *together)
{
    io_extent own = NOWHERE, below = NOWHERE;
    const json_t *numbers = json_array_get(pieces, (size_t)number_of(at));
    for (size_t k = 0; json_is_array(numbers) && k < 7; k++)
        *(k < 3   ? &own.low[k]
          : k < 6 ? &own.high[k - 3]
                  : &own.error) = json_number_value(json_array_get(numbers, k));
    json_t *children = json_array();
    for (int32_t k = 0; at.depth + 1 < work->job->options.levels && k < 4; k++)
        add_square(work, tile_name, pieces, (square){at.depth + 1, 2 * at.x + k % 2, 2 * at.y + k / 2},
                   children, &below);
    add_node(work, ffl_io_tile_file(piece_file(work->job, number_of(at)).text, tile_name).text, own,
             &below, children, siblings, together);
}

static ffl_status add_tile(tree *work, int32_t index, json_t *siblings, io_extent *together,
                           io_digest *digest)
{
    const io_export *job = work->job;
    io_name name = ffl_io_tile_name(job, index);
    json_t *record;
    IO_TRY(ffl_io_read_record(job->folder, name.text, job->key, &record, work->files->error));
    if (!record)
        return IO_FAIL(work->files->error, FFL_ERROR_IO,
                       "a file in %s/" IO_RECORDS " has just changed; export again", job->folder);
    add_square(work, name.text, json_object_get(record, "pieces"), (square){0}, siblings, together);
    json_decref(record);
    return job->tile_count > 1 ? ffl_io_read_digest(job, index, digest, work->files->error) : FFL_OK;
}

static ffl_status add_block(tree *work, io_overview block, json_t *siblings, io_extent *together,
                            io_digest *digest)
{
    const ffl_export_options *options = &work->job->options;
    if (block.x << block.tier >= options->columns || block.y << block.tier >= options->rows)
        return FFL_OK;
    if (!block.tier)
        return add_tile(work, block.y * options->columns + block.x, siblings, together, digest);
    io_extent own = NOWHERE, below = NOWHERE;
    json_t *children = json_array();
    ffl_status status = FFL_OK;
    for (int32_t k = 0; status == FFL_OK && k < 4; k++)
        status = add_block(
            work, (io_overview){block.tier - 1, .x = 2 * block.x + k % 2, .y = 2 * block.y + k / 2},
            children, &below, &block.quarters[k]);
    if (status == FFL_OK)
        status = ffl_io_write_overview(work->job, &block, work->monitor, work->files, &own, digest);
    add_node(work, ffl_io_overview_file(&block).text, own, &below, children, siblings, together);
    for (int k = 0; k < 4; k++)
        free(block.quarters[k].heights);
    return status;
}

static json_t *describe(const io_export *job, json_t *root, const io_extent *whole)
{
    if (job->globe) {
        json_t *transform = json_array();
        int failures = 0;
        for (int k = 0; k < 16; k++)
            failures |= json_array_append_new(transform, json_real(job->globe->transform[k]));
        if (json_object_set_new(root, "transform", transform) != 0 || failures)
            return NULL;
    }
    return json_pack("{s{ss} sf sO}", "asset", "version", "1.1", "geometricError",
                     2 * error_of_nothing(whole), "root", root);
}

static ffl_status write_index(const io_export *job, const ffl_monitor *monitor, io_batch *files)
{
    io_overview top = {0};
    while (1 << top.tier < job->options.columns || 1 << top.tier < job->options.rows)
        top.tier++;
    tree work = {job, monitor, files, false};
    json_t *roots = json_array();
    io_extent whole = NOWHERE;
    io_digest digest = {0};
    ffl_status status = add_block(&work, top, roots, &whole, &digest);
    free(digest.heights);
    if (status == FFL_OK && (work.lacked_memory || !roots))
        status = IO_FAIL_MEMORY(files->error);
    if (status == FFL_OK && !json_array_size(roots))
        status = IO_FAIL(files->error, FFL_ERROR_FORMAT,
                         "the tiles hold only voids, so there is no tileset to write");
    if (status == FFL_OK)
        status = ffl_io_batch_add_json(files, job->target->index_name,
                                       describe(job, json_array_get(roots, 0), &whole));
    json_decref(roots);
    return status;
}

static json_t *explain(const io_export *job, ffl_text_out *text)
{
    ffl_text_add(text, "3D Tiles 1.1: serve this folder and open tileset.json.\n");
    if (job->globe) {
        ffl_text_add(
            text, "It stands at its place on the Earth. The positions below are in the frame that its\n"
                  "root's transform puts there, in which the ground curves down from its middle.\n");
        ffl_io_explain_heights(job, text);
    } else {
        ffl_text_add(text, "It has no place on the Earth, and is in local metres with Z up.\n");
    }
    return ffl_io_explain_meshes(job, text);
}

const io_target ffl_io_3dtiles = {
    .name = "3dtiles",
    .sides = (const int32_t[]){33, 65, 129, 257, 513, 1025, 2049, 4097, 0},
    .usual_side = 1025,
    .overlap = 1,
    .axes = FFL_AXES_Z_UP,
    .usual_levels = 3,
    .has_normals = true,
    .is_tileset = true,
    .is_on_ellipsoid = true,
    .mask_help = "Each has a texel for every sample of its tile, with north at the top.",
    .file = piece_file,
    .write_tile = write_tile,
    .explain = explain,
    .index_name = "tileset.json",
    .write_index = write_index};
