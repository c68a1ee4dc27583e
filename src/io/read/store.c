#include "io/read/store.h"

#include <stdlib.h>

enum {
    PART_SAMPLES = FFL_MAX_SIDE, /* so a part holds at least a row */
    MAX_BLOCK_HEIGHT = 1024,
    BLOCK_WIDTH = 512,
    GLANCE_SIDE = 128
};

static size_t count_of(const ffl_window *part)
{
    return (size_t)part->width * (size_t)part->height;
}

static ffl_window whole_of(const io_grid *grid)
{
    return (ffl_window){0, 0, grid->width, grid->height, 1, 1};
}

void ffl_io_store_init(io_store *store)
{
    *store = (io_store){.grid.scale = 1, .file = -1, .spool = {.file = -1, .sink = -1}};
    ffl_os_lock_init(&store->lock);
}

/* Some of GDAL's formats, such as Zarr, are folders. */
static ffl_status open_folder(const io_input *input, io_grid *grid, ffl_error *error)
{
    ffl_status status = ffl_io_open_with_gdal(input, grid, error);
    bool is_raster = grid->width > 0;
    return status == FFL_OK || is_raster
               ? status
               : IO_FAIL(error, FFL_ERROR_IO, "it is a directory with no heightmaps in it");
}

ffl_status ffl_io_store_open(io_store *store, io_input input, ffl_error *error)
{
    os_facts facts;
    if (ffl_os_path_facts(input.path, &facts) && facts.kind == OS_FOLDER)
        return open_folder(&input, &store->grid, error);
    store->file = input.file = ffl_os_open(input.path);
    if (store->file < 0 || !ffl_os_file_facts(store->file, &facts))
        return IO_FAIL(error, IO_STATUS_OF(errno), "%s", strerror(errno));
    if (facts.kind != OS_FILE)
        return IO_FAIL(error, FFL_ERROR_IO,
                       "a heightmap must be an ordinary file, not a pipe or a device");
    input.bytes = facts.bytes;
    IO_TRY(ffl_io_open_grid(&input, &store->grid, error));
    store->grid.white = input.packed ? 0 : store->grid.white;
    return FFL_OK;
}

static void close_file(io_store *store)
{
    if (store->grid.state)
        store->grid.close(store->grid.state);
    store->grid.state = NULL;
    ffl_os_close(store->file);
    store->file = -1;
}

void ffl_io_store_close(io_store *store)
{
    close_file(store);
    ffl_io_output_close(&store->spool);
    ffl_os_lock_destroy(&store->lock);
    free(store->grid.crs.text);
    free(store->values);
}

ffl_status ffl_io_store_read(io_store *store, const ffl_window *part, float *values, ffl_error *error)
{
    io_grid *grid = &store->grid;
    if (store->spool.file >= 0) {
        for (int64_t j = 0; j < part->height; j++)
            IO_TRY(
                ffl_io_read_at(store->spool.file,
                               (uint64_t)((part->row + j) * grid->width + part->column) * sizeof(float),
                               values + j * part->width, (size_t)part->width * sizeof(float), error));
        return FFL_OK;
    }
    if (grid->is_thread_safe)
        return grid->read(grid, part, values, error);
    ffl_os_lock(&store->lock);
    ffl_status status = grid->read(grid, part, values, error);
    ffl_os_unlock(&store->lock);
    return status;
}

bool ffl_io_store_is_blank(io_store *store, const ffl_window *part, float *value)
{
    if (store->is_copied || !store->grid.is_blank)
        return false;
    ffl_os_lock(&store->lock);
    bool is_blank = store->grid.is_blank(&store->grid, part, value);
    ffl_os_unlock(&store->lock);
    return is_blank;
}

/* ---- From the top */

ffl_status ffl_io_store_stream(io_store *store, io_band_taker *take, void *user, ffl_error *error)
{
    io_grid *grid = &store->grid;
    int32_t rows = PART_SAMPLES / grid->width;
    float *room = store->values ? NULL : malloc(PART_SAMPLES * sizeof *room);
    ffl_status status = room || store->values ? FFL_OK : IO_FAIL_MEMORY(error);
    for (int32_t row = 0; status == FFL_OK && row < grid->height; row += rows) {
        ffl_window band = {0, row, grid->width, grid->height - row < rows ? grid->height - row : rows,
                           1, 1};
        float *values = room ? room : store->values + (size_t)row * (size_t)grid->width;
        status = grid->read(grid, &band, values, error);
        if (status == FFL_OK)
            status = take(user, values, &band);
    }
    free(room);
    return status;
}

static bool is_small(const io_grid *grid)
{
    return (int64_t)grid->width * grid->height <= IO_MAX_IN_MEMORY;
}

bool ffl_io_store_needs_copy(const io_store *store)
{
    return is_small(&store->grid) || store->grid.in_order;
}

typedef struct counting {
    io_store *store;
    io_census *census;
    float *room;
    double done; /* samples */
    const ffl_monitor *monitor;
    ffl_error *error;
} counting;

static ffl_status keep_band(void *user, const float *values, const ffl_window *band)
{
    counting *job = user;
    ffl_io_census_add(job->census, values, count_of(band));
    return job->store->values
               ? FFL_OK
               : ffl_io_output_write(&job->store->spool, values, count_of(band) * sizeof *values);
}

static ffl_status make_copy(counting *job)
{
    io_store *store = job->store;
    ffl_window whole = whole_of(&store->grid);
    if (!is_small(&store->grid))
        IO_TRY(ffl_io_spool_open(&store->spool, job->error));
    else if (!(store->values = malloc(count_of(&whole) * sizeof *store->values)))
        return IO_FAIL_MEMORY(job->error);
    IO_TRY(ffl_io_store_stream(store, keep_band, job, job->error));
    store->is_copied = true;
    close_file(store);
    return FFL_OK;
}

/* ---- By parts, passing over the blank ones */

static ffl_status count_part(counting *job, ffl_window part)
{
    const io_grid *grid = &job->store->grid;
    float value;
    if (ffl_io_store_is_blank(job->store, &part, &value)) {
        ffl_io_census_add_copies(job->census, value, count_of(&part));
    } else if (count_of(&part) <= PART_SAMPLES) {
        IO_TRY(ffl_io_store_read(job->store, &part, job->room, job->error));
        ffl_io_census_add(job->census, job->room, count_of(&part));
    } else {
        int32_t rows = grid->block_height < 1                  ? 1
                       : grid->block_height < MAX_BLOCK_HEIGHT ? grid->block_height
                                                               : MAX_BLOCK_HEIGHT;
        ffl_window rest = part;
        if (part.height > rows) {
            part.height = (part.height / 2 + rows - 1) / rows * rows;
            rest.row += part.height;
            rest.height -= part.height;
        } else {
            part.width = part.width / 2 / BLOCK_WIDTH * BLOCK_WIDTH;
            rest.column += part.width;
            rest.width -= part.width;
        }
        IO_TRY(count_part(job, part));
        return count_part(job, rest);
    }
    job->done += (double)count_of(&part);
    return ffl_io_poll(job->monitor, job->done / grid->width / grid->height, job->error);
}

static ffl_status count_parts(counting *job, const ffl_window *parts, size_t count)
{
    job->room = malloc(PART_SAMPLES * sizeof *job->room);
    ffl_status status = job->room ? FFL_OK : IO_FAIL_MEMORY(job->error);
    for (size_t i = 0; status == FFL_OK && i < count; i++)
        status = count_part(job, parts[i]);
    free(job->room);
    return status;
}

ffl_status ffl_io_store_count_all(io_store *store, io_census *census, const ffl_monitor *monitor,
                                  ffl_error *error)
{
    counting job = {store, census, .monitor = monitor, .error = error};
    ffl_window whole = whole_of(&store->grid);
    if (!store->is_copied && ffl_io_store_needs_copy(store))
        return make_copy(&job);
    if (!store->values)
        return count_parts(&job, &whole, 1);
    ffl_io_census_add(census, store->values, count_of(&whole));
    return FFL_OK;
}

ffl_status ffl_io_store_glance(io_store *store, io_census *census, ffl_error *error)
{
    const io_grid *grid = &store->grid;
    ffl_window parts[3];
    for (int64_t i = 0; i < (int64_t)IO_COUNT(parts); i++) {
        int32_t width = grid->width < GLANCE_SIDE ? grid->width : GLANCE_SIDE,
                height = grid->height < GLANCE_SIDE ? grid->height : GLANCE_SIDE;
        parts[i] = (ffl_window){(grid->width - width) * (i + 1) / 4,
                                (grid->height - height) * (i + 1) / 4,
                                width,
                                height,
                                1,
                                1};
    }
    return count_parts(&(counting){store, census, .error = error}, parts, IO_COUNT(parts));
}
