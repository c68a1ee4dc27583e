/* Ground from a raster. */
#include "world/nodes/heightmap.h"

#include "base/float_mode.h"
#include "base/scalar.h"
#include "world/raster/plane.h"

#include <string.h>

enum { FILTER = 10, RASTER_TILE_SIDE = 256 };

static const char *const FILTERS[] = {[FFL_CATMULL_ROM] = "cubic", [FFL_TENT] = "linear", NULL};
static const char *const RAW_TYPES[] = {"auto", "u8", "u16le", "u16be", "i16le", "i16be", "f32", NULL};
static const char *const ENCODINGS[] = {"plain", "terrain-rgb", "terrarium", NULL};
static const char *const HEIGHT_UNITS[] = {"auto", "metres", "feet", "us-feet", NULL};
static const char *const DECIMAL_MARKS[] = {"auto", "point", "comma", NULL};

/* All but the filter tell libfarfell_io how to read the file, when it opens a recipe. */
static const ffl_param_info PARAMS[] = {
    FFL_TEXT("file", "The path, from the recipe's folder"),
    FFL_LIST("range", "m", 2, 1, -FFL_MAX_VALUE, FFL_MAX_VALUE, false,
             "What black and white stand for"),
    FFL_LIST("normalize", "m", 2, 1, -FFL_MAX_VALUE, FFL_MAX_VALUE, false,
             "Stretches the file's lowest and highest value to these"),
    FFL_LIST("pixel_size", "m", 1, 2, FFL_MIN_SPACING, FFL_MAX_SPACING, false,
             "Between pixels: one number, or across and down"),
    FFL_LIST("raw_size", "", 1, 2, 1, FFL_MAX_SIDE, false,
             "The width and height of a file with no header"),
    FFL_CHOICE("raw_type", RAW_TYPES, "The samples of a file with no header"),
    FFL_TEXT("channel", "red, green, blue, alpha, a band's number from 1, or a raster's name"),
    FFL_CHOICE("encoding", ENCODINGS, "How heights are packed in red, green and blue"),
    FFL_LIST("nodata", "", 1, 1, -1e39, 1e39, false, "The height that marks a void"),
    FFL_CHOICE("height_unit", HEIGHT_UNITS, "Of the file's values"),
    [FILTER] = FFL_CHOICE("filter", FILTERS, "How the ground runs between samples"),
    FFL_CHOICE("decimal_mark", DECIMAL_MARKS,
               "Of a text file whose numbers, such as 1,200, read two ways"),
};

typedef struct planes {
    ffl_plane stored; /* with voids */
    ffl_plane filled; /* kept in the cache, so asked only where there are voids */
    ffl_plane ground;
} planes;

static ffl_status copy_stored(ffl_job *job, const ffl_plane *plane, ffl_rect rect, float *out)
{
    (void)job;
    const ffl_raster *raster = &plane->op->attachment->raster;
    for (int j = 0; j < rect.height; j++)
        memcpy(out + j * rect.width, raster->heights + (rect.z + j) * raster->width + rect.x,
               (size_t)rect.width * sizeof *out);
    return FFL_OK;
}

static ffl_status read_stored(ffl_job *job, const ffl_plane *plane, ffl_rect rect, float *out)
{
    const ffl_raster *raster = &plane->op->attachment->raster;
    ffl_window part = {rect.x, rect.z, rect.width, rect.height, raster->spacing_x, raster->spacing_z};
    ffl_error error = {.message = "a raster could not be read"};
    ffl_status status;
    FFL_CALL_HOST(FFL_FLOAT_DEFAULT, status = raster->read(raster->user, &part, out, &error));
    if (status != FFL_OK)
        return FFL_FAIL(job->error, status, "read", "%s", error.message);
    float low = (float)plane->op->low, high = (float)plane->op->high;
    for (int i = 0; i < rect.width * rect.height; i++)
        out[i] = isnan(out[i]) ? out[i] : ffl_clampf(out[i], low, high);
    return FFL_OK;
}

static ffl_status make_ground(ffl_job *job, const ffl_plane *plane, ffl_rect rect, float *out)
{
    const planes *own = plane->op->state;
    /* What a coarse level is made from is read once, and would only flush the cache. */
    ffl_plane stored = own->stored;
    if ((int64_t)rect.width * rect.height > RASTER_TILE_SIDE * RASTER_TILE_SIDE)
        stored.tile_side = 0;
    FFL_TRY(ffl_plane_read(job, &stored, rect, out));
    int voids = 0, count = plane->op->attachment->has_voids ? rect.width * rect.height : 0;
    for (int i = 0; i < count; i++)
        voids |= out[i] != out[i];
    return voids ? ffl_plane_read(job, &own->filled, rect, out) : FFL_OK;
}

static ffl_status prepare(ffl_op *op, ffl_error *error)
{
    if (!op->attachment)
        return FFL_FAIL(error, FFL_ERROR_RECIPE, "file",
                        "the heightmap needs its 'file', or a raster from ffl_recipe_set_raster");
    const ffl_raster *raster = &op->attachment->raster;
    op->low = op->attachment->low;
    op->high = op->attachment->high;
    op->extent = (ffl_window){raster->column, raster->row,       raster->width,
                              raster->height, raster->spacing_x, raster->spacing_z};
    planes *own = op->state;
    own->ground = (ffl_plane){op, make_ground, .size = {raster->width, raster->height}};
    own->stored = own->filled = own->ground;
    own->stored.make = raster->heights ? copy_stored : read_stored;
    own->stored.tile_side = raster->heights ? 0 : RASTER_TILE_SIDE;
    own->filled.make = ffl_fill_voids;
    own->filled.tile_side = RASTER_TILE_SIDE;
    own->filled.kind = FFL_PLANE_FILLED;
    own->filled.finer = &own->stored;
    return FFL_OK;
}

static ffl_status evaluate(ffl_job *job, const ffl_op *op, const ffl_domain *domain,
                           const float *const *inputs, float *out)
{
    (void)inputs;
    const planes *own = op->state;
    return ffl_plane_sample(job, &own->ground, (ffl_kernel)op->args[FILTER].number, domain, out);
}

const ffl_node_type ffl_heightmap_node = {
    {"heightmap", "An elevation file or raster; beyond it, its edge at that spacing is repeated", 2,
     false},
    FFL_PARAMS(PARAMS),
    .state_bytes = sizeof(planes),
    .prepare = prepare,
    .evaluate = evaluate,
};

/* ---- The nodata layer */

static const ffl_op *find_heightmap(const ffl_op *op)
{
    if (op->type == &ffl_heightmap_node)
        return op;
    for (int i = 0; i < op->type->param_count; i++)
        if (op->args[i].op && op->args[i].op->extent.width)
            return find_heightmap(op->args[i].op);
    return NULL;
}

/* The raster's nearest column or row, which may lie outside it. */
static int64_t nearest(int64_t index, double spacing, int64_t first, double cell)
{
    return ffl_floor((double)index * spacing / cell + 0.5) - first;
}

/* Reads runs of a row that lie within one tile of the raster, so any spacing takes little memory. */
static ffl_status mark_row(ffl_job *job, const ffl_plane *stored, const int64_t *columns, int count,
                           int64_t row, float *values, uint8_t *marks)
{
    for (int i = 0, end; i < count; i = end) {
        end = i + 1;
        if (columns[i] < 0 || columns[i] >= stored->size[0])
            continue;
        while (end < count && columns[end] < stored->size[0] &&
               columns[end] - columns[i] < RASTER_TILE_SIDE)
            end++;
        FFL_TRY(ffl_plane_read(job, stored,
                               (ffl_rect){columns[i], row, (int)(columns[end - 1] - columns[i]) + 1, 1},
                               values));
        for (int k = i; k < end; k++)
            marks[k] = isnan(values[columns[k] - columns[i]]) ? UINT8_MAX : 0;
    }
    return FFL_OK;
}

ffl_status ffl_write_nodata(ffl_job *job, ffl_tile *tile, void *out, size_t row_stride)
{
    const ffl_window *window = &tile->window;
    const ffl_op *op = find_heightmap(tile->world->natural);
    for (int j = 0; j < window->height; j++)
        memset((uint8_t *)out + j * row_stride, 0, (size_t)window->width);
    if (!op || !op->attachment->has_voids)
        return FFL_OK;
    const planes *own = op->state;
    int64_t *columns = FFL_SCRATCH(job, int64_t, window->width);
    float *values = FFL_SCRATCH(job, float, RASTER_TILE_SIDE);
    if (!columns || !values)
        return FFL_FAIL_MEMORY(job->error);
    for (int i = 0; i < window->width; i++)
        columns[i] =
            nearest(window->column + i, window->spacing_x, op->extent.column, op->extent.spacing_x);
    for (int j = 0; j < window->height; j++) {
        int64_t row = nearest(window->row + j, window->spacing_z, op->extent.row, op->extent.spacing_z);
        if (row >= 0 && row < op->extent.height)
            FFL_TRY(mark_row(job, &own->stored, columns, window->width, row, values,
                             (uint8_t *)out + j * row_stride));
    }
    return FFL_OK;
}
