#include "io/export/globe/pyramid.h"

#include "io/export/folder.h"
#include "io/export/globe/earth.h"

enum {
    BLOCK = 4,
    COARSE_CELLS = 64 /* what Cesium takes a tile to have, when it chooses a zoom */
};

static const double MERCATOR_EDGE = 85.0511287798066; /* the latitude at which its map is square */
/* A share of a tile. Ground slopes down to its surroundings within a cell. Tiles reach past that slope
 * in the zoom before, so that none of it is left where a viewer has nothing finer. */
static const double MARGIN = 2.0 / COARSE_CELLS;

int32_t ffl_io_zoom_columns(const io_pyramid *pyramid, int32_t zoom)
{
    return (pyramid->is_mercator ? 1 : 2) << zoom;
}

/* These count tiles, with a fraction, from the north-west corner of the globe. */
static double row_at(const io_pyramid *pyramid, int32_t zoom, double latitude)
{
    double held = fmin(fmax(latitude, -MERCATOR_EDGE), MERCATOR_EDGE);
    return ldexp(
        0.5 - (pyramid->is_mercator ? asinh(tan(held * IO_RADIAN)) / (2 * M_PI) : latitude / 180),
        zoom);
}

static double latitude_at(const io_pyramid *pyramid, int32_t zoom, double row)
{
    double north = 0.5 - ldexp(row, -zoom);
    return pyramid->is_mercator ? atan(sinh(2 * M_PI * north)) / IO_RADIAN : 180 * north;
}

/* ---- Planning */

static void choose_tiles(io_pyramid *pyramid, int32_t zoom, const io_chart *bounds)
{
    io_zoom *own = &pyramid->zooms[zoom];
    double around = ffl_io_zoom_columns(pyramid, zoom), margin = pyramid->is_mercator ? 0 : MARGIN;
    double west = floor((bounds->low[0] + 180) / 360 * around - margin),
           east = ceil((bounds->high[0] + 180) / 360 * around + margin);
    bool is_all = zoom == 0 || east - west >= around;
    own->column = is_all ? 0 : (int32_t)(west < 0 ? west + around : west);
    own->columns = (int32_t)(is_all ? around : east - west);
    own->row = (int32_t)fmax(floor(row_at(pyramid, zoom, bounds->high[1]) - margin), 0);
    own->rows =
        (int32_t)fmin(ceil(row_at(pyramid, zoom, bounds->low[1]) + margin), 1 << zoom) - own->row;
}

/* The finest zoom is the first whose cells are no wider than the world's. A mesh may have any number of
 * cells, so it gets just as many as the world has there. */
static void choose_cells(const io_export *job, io_pyramid *pyramid)
{
    const io_chart *bounds = &job->globe->to_world;
    double widest = cos(fmax(fmax(bounds->low[1], -bounds->high[1]), 0) * IO_RADIAN);
    double around = 2 * M_PI * IO_EQUATOR_RADIUS / ffl_io_zoom_columns(pyramid, 0);
    double needed[] = {around * widest / job->first_tile.spacing_x,
                       around * (pyramid->is_mercator ? widest : 1) / job->first_tile.spacing_z};
    double most = pyramid->is_mercator ? job->first_tile.width : job->step;
    while (pyramid->finest < IO_MOST_ZOOMS - 1 &&
           ldexp(fmax(needed[0], needed[1]), -pyramid->finest) > most)
        pyramid->finest++;
    for (int32_t zoom = 0; zoom <= pyramid->finest; zoom++)
        for (int axis = 0; axis < 2; axis++) {
            int32_t coarser = pyramid->finest - zoom;
            double cells = fmin(ceil(ldexp(needed[axis], -pyramid->finest)), most);
            cells = fmax(coarser > 1 ? 0 : ceil(cells / (1 + coarser)), COARSE_CELLS);
            pyramid->zooms[zoom].cells[axis] = (int32_t)(pyramid->is_mercator ? most : cells);
        }
}

static int32_t blocks_in(int32_t tiles)
{
    return (tiles + BLOCK - 1) / BLOCK;
}

ffl_status ffl_io_pyramid_open(io_export *job, ffl_error *error)
{
    io_pyramid *pyramid = job->pyramid = calloc(1, sizeof *pyramid);
    if (!pyramid)
        return IO_FAIL_MEMORY(error);
    const io_chart *bounds = &job->globe->to_world;
    pyramid->is_mercator = !job->target->is_on_ellipsoid;
    if (pyramid->is_mercator && fmax(bounds->low[1], -bounds->high[1]) >= MERCATOR_EDGE)
        return IO_FAIL(error, FFL_ERROR_ARGUMENT,
                       "Web Mercator ends at 85 degrees of latitude, and all the ground lies beyond; "
                       "quantized-mesh and 3dtiles reach the poles");
    choose_cells(job, pyramid);
    int64_t blocks = 0;
    for (int32_t zoom = 0; zoom <= pyramid->finest && blocks <= IO_MAX_TILES; zoom++) {
        io_zoom *own = &pyramid->zooms[zoom];
        choose_tiles(pyramid, zoom, bounds);
        own->first_block = (int32_t)blocks;
        blocks += (int64_t)blocks_in(own->columns) * blocks_in(own->rows);
    }
    if (blocks > IO_MAX_TILES)
        return IO_FAIL(error, FFL_ERROR_ARGUMENT,
                       "that would be over %d tiles of %s; give a larger `size` or `spacing`",
                       BLOCK * BLOCK * IO_MAX_TILES, job->target->name);
    job->tile_count = (int32_t)blocks;
    return FFL_OK;
}

/* ---- Blocks */

/* `x` and `y` count tiles from the zoom's first. */
static int32_t find_block(const io_pyramid *pyramid, int32_t block, int32_t *x, int32_t *y)
{
    int32_t zoom = pyramid->finest;
    while (pyramid->zooms[zoom].first_block > block)
        zoom--;
    const io_zoom *own = &pyramid->zooms[zoom];
    *x = BLOCK * ((block - own->first_block) % blocks_in(own->columns));
    *y = BLOCK * ((block - own->first_block) / blocks_in(own->columns));
    return zoom;
}

/* Cesium's rows count from the south. */
static int row_in_name(const io_pyramid *pyramid, int32_t zoom, int32_t row)
{
    return pyramid->is_mercator ? row : (1 << zoom) - 1 - row;
}

io_name ffl_io_block_name(const io_pyramid *pyramid, int32_t block)
{
    int32_t x, y, zoom = find_block(pyramid, block, &x, &y);
    const io_zoom *own = &pyramid->zooms[zoom];
    return ffl_io_name("z%d_x%d_y%d", (int)zoom,
                       (int)((own->column + x) % ffl_io_zoom_columns(pyramid, zoom)),
                       row_in_name(pyramid, zoom, own->row + y));
}

void ffl_io_block_spot(const io_pyramid *pyramid, int32_t block, int32_t *x, int32_t *y)
{
    int32_t coarser = pyramid->finest - find_block(pyramid, block, x, y);
    *x = (int32_t)fmin(ldexp(*x, coarser) / BLOCK, IO_MAX_TILES - 1);
    *y = (int32_t)fmin(ldexp(*y, coarser) / BLOCK, IO_MAX_TILES - 1);
}

static void lay_out(const io_pyramid *pyramid, const io_sheet *sheet)
{
    const int32_t *cells = pyramid->zooms[sheet->zoom].cells;
    double first = pyramid->is_mercator ? 0.5 : -1;
    for (int32_t i = 0; i < sheet->width; i++)
        sheet->longitudes[i] =
            (sheet->column + (first + i) / cells[0]) * 360 / ffl_io_zoom_columns(pyramid, sheet->zoom) -
            180;
    for (int32_t j = 0; j < sheet->height; j++)
        sheet->latitudes[j] = latitude_at(pyramid, sheet->zoom, sheet->row + (first + j) / cells[1]);
}

static ffl_status write_sheet(io_sheet *sheet, const char *extension, io_file_writer *write)
{
    io_tile *block = sheet->block;
    const io_pyramid *pyramid = block->job->pyramid;
    lay_out(pyramid, sheet);
    io_name folder = ffl_io_name("%d/%d", (int)sheet->zoom, (int)sheet->column);
    if ((sheet->row - pyramid->zooms[sheet->zoom].row) % BLOCK == 0)
        IO_TRY(ffl_io_make_folders(ffl_io_join(block->job->folder, folder.text).text, block->error));
    return ffl_io_batch_add(
        &block->files,
        ffl_io_name("%s/%d.%s", folder.text, row_in_name(pyramid, sheet->zoom, sheet->row), extension)
            .text,
        write, sheet);
}

ffl_status ffl_io_write_block(io_tile *block, const char *extension, io_file_writer *write, void *user)
{
    const io_pyramid *pyramid = block->job->pyramid;
    int32_t x, y, zoom = find_block(pyramid, block->index, &x, &y), more = pyramid->is_mercator ? 0 : 3;
    const io_zoom *own = &pyramid->zooms[zoom];
    io_sheet sheet = {block, zoom, .width = own->cells[0] + more, .height = own->cells[1] + more,
                      .user = user};
    size_t samples = (size_t)sheet.width * (size_t)sheet.height;
    sheet.longitudes =
        malloc((size_t)(sheet.width + sheet.height) * sizeof(double) + samples * (sizeof(float) + 1));
    if (!sheet.longitudes)
        return IO_FAIL_MEMORY(block->error);
    sheet.latitudes = sheet.longitudes + sheet.width;
    sheet.heights = (void *)(sheet.latitudes + sheet.height);
    sheet.outside = (void *)(sheet.heights + samples);
    ffl_status status = FFL_OK;
    for (int32_t k = 0; status == FFL_OK && k < BLOCK * BLOCK; k++) {
        sheet.column = (own->column + x + k / BLOCK) % ffl_io_zoom_columns(pyramid, zoom);
        sheet.row = own->row + y + k % BLOCK;
        if (x + k / BLOCK < own->columns && y + k % BLOCK < own->rows)
            status = write_sheet(&sheet, extension, write);
    }
    free(sheet.longitudes);
    return status;
}
