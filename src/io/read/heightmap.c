/* A file as a raster in metres. A small one is held in memory. A large one is read in parts: from the
 * file itself, or from a temporary copy if its format can only be read from the start. */
#include "io/read/heightmap.h"

#include "io/number.h"
#include "io/output.h"
#include "io/path.h"
#include "io/read/hints.h"
#include "io/recipe/graph.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_IN_MEMORY = 4200 * 4200, SCAN_SAMPLES = 1 << 20, MAX_UNSCANNED_M = 32768 };

/* Many files mark voids with one of these and do not say so. */
static const float USUAL_VOIDS[] = {-32768, -32767, -9999, -99999};
static const float MAX_STORED = 1e9f;

typedef struct heightmap {
    ffl_file_info info;
    char *path;
    io_files files;
    int file;
    io_grid grid;
    pthread_mutex_t lock; /* over the grid */
    io_scale scale;
    float voids[IO_COUNT(USUAL_VOIDS)]; /* stored values that mark one; NaN where unused */
    float *heights;                     /* if held in memory */
    io_output spool;                    /* stored values, as the file orders them */
    double low, high;
} heightmap;

typedef struct census {
    float lowest, highest; /* stored values */
    uint64_t voids, not_numbers;
    float undeclared; /* a stored value that was taken for a void, or NaN */
} census;

static void close_file(heightmap *map)
{
    if (map->grid.state)
        map->grid.close(map->grid.state);
    map->grid.state = NULL;
    if (map->file >= 0)
        close(map->file);
    map->file = -1;
}

static void release(void *user)
{
    heightmap *map = user;
    close_file(map);
    ffl_io_output_close(&map->spool);
    pthread_mutex_destroy(&map->lock);
    free(map->grid.crs.text);
    free(map->heights);
    free(map->path);
    ffl_io_files_free(&map->files);
    free(map);
}

/* ---- Values */

static void choose_voids(heightmap *map, const io_hints *hints)
{
    const io_grid *grid = &map->grid;
    bool guesses = !hints->nodata && grid->max_unsigned == 0 && !hints->sidecar.window.width;
    for (size_t i = 0; i < IO_COUNT(USUAL_VOIDS); i++)
        map->voids[i] = guesses && !grid->has_nodata ? USUAL_VOIDS[i] : NAN;
    if (hints->nodata || grid->has_nodata)
        map->voids[0] = ffl_io_to_float(hints->nodata ? *hints->nodata : grid->nodata);
    if (grid->has_nodata && !hints->nodata)
        ffl_io_state_fact(&map->scale, "no-data value %s", ffl_io_rounded(grid->nodata).text);
}

static inline bool is_void(const heightmap *map, float value)
{
    const float *voids = map->voids;
    return !(fabsf(value) <= MAX_STORED) | (value == voids[0]) | (value == voids[1]) |
           (value == voids[2]) | (value == voids[3]);
}

enum { GLANCE_SAMPLES = 256 };

/* Whether these hold a void or a new extreme. Most do not, and unlike the census this is vectorised. */
static bool holds_news(const heightmap *map, const float *values, const census *found)
{
    int news = 0;
    for (size_t i = 0; i < GLANCE_SAMPLES; i++)
        news |= is_void(map, values[i]) | (values[i] < found->lowest) | (values[i] > found->highest);
    return news;
}

static void take_census(const heightmap *map, const float *values, size_t count, census *found)
{
    for (size_t i = 0; i < count; i++) {
        while (i % GLANCE_SAMPLES == 0 && count - i > GLANCE_SAMPLES &&
               !holds_news(map, values + i, found))
            i += GLANCE_SAMPLES;
        float value = values[i];
        if (!is_void(map, value)) {
            found->lowest = value < found->lowest ? value : found->lowest;
            found->highest = value > found->highest ? value : found->highest;
            continue;
        }
        found->voids++;
        found->not_numbers += !isfinite(value);
        found->undeclared = isfinite(value) ? value : found->undeclared;
    }
}

static void swap_values(float *a, float *b, size_t count, ptrdiff_t b_step)
{
    for (size_t i = 0; i < count; i++, b += b_step) {
        float kept = a[i];
        a[i] = *b;
        *b = kept;
    }
}

/* Stored values in the file's order become metres with north at the top. */
static void convert(const heightmap *restrict map, float *restrict values, size_t width, size_t height)
{
    const io_scale *scale = &map->scale;
    for (size_t i = 0; i < width * height; i++) {
        float metres = (float)(values[i] * scale->gain + scale->bias);
        values[i] = is_void(map, values[i]) ? NAN : metres;
    }
    for (size_t j = 0; scale->flip_z && j < height / 2; j++)
        swap_values(values + j * width, values + (height - 1 - j) * width, width, 1);
    for (size_t j = 0; scale->flip_x && j < height; j++)
        swap_values(values + j * width, values + (j + 1) * width - 1, width / 2, -1);
}

/* ---- Reading in parts, on any thread */

static ffl_status read_stored(heightmap *map, const ffl_window *part, float *values, ffl_error *error)
{
    if (map->spool.file >= 0) {
        for (int64_t j = 0; j < part->height; j++)
            IO_TRY(ffl_io_read_at(
                map->spool.file,
                (uint64_t)((part->row + j) * map->grid.width + part->column) * sizeof(float),
                values + j * part->width, (size_t)part->width * sizeof(float), error));
        return FFL_OK;
    }
    if (map->grid.is_thread_safe)
        return map->grid.read(&map->grid, part, values, error);
    pthread_mutex_lock(&map->lock);
    ffl_status status = map->grid.read(&map->grid, part, values, error);
    pthread_mutex_unlock(&map->lock);
    return status;
}

static ffl_status read_metres(heightmap *map, ffl_window part, float *heights, ffl_error *error)
{
    part.column = map->scale.flip_x ? map->grid.width - part.column - part.width : part.column;
    part.row = map->scale.flip_z ? map->grid.height - part.row - part.height : part.row;
    IO_TRY(read_stored(map, &part, heights, error));
    convert(map, heights, (size_t)part.width, (size_t)part.height);
    int strays = 0;
    float low = (float)map->low, high = (float)map->high;
    for (int i = 0; i < part.width * part.height; i++)
        strays |= (heights[i] < low) | (heights[i] > high);
    if (strays)
        return IO_FAIL(error, FFL_ERROR_LIMIT,
                       "it has heights outside %s to %s m, the limit when only a window of it is read; "
                       "give --normalize",
                       ffl_io_rounded(low).text, ffl_io_rounded(high).text);
    return FFL_OK;
}

static ffl_status read_part(void *user, const ffl_window *part, float *heights, ffl_error *error)
{
    heightmap *map = user;
    ffl_status status = read_metres(map, *part, heights, error);
    if (status != FFL_OK)
        ffl_io_locate(error, "%s", map->path);
    return status;
}

/* ---- Opening */

static ffl_status scan_bands(heightmap *map, int32_t rows, float *band, census *found, ffl_error *error)
{
    io_grid *grid = &map->grid;
    for (int32_t row = 0; row < grid->height; row += rows) {
        ffl_window part = {0, row, grid->width, grid->height - row < rows ? grid->height - row : rows,
                           1, 1};
        size_t count = (size_t)part.width * (size_t)part.height;
        float *values = band ? band : map->heights + (size_t)row * (size_t)grid->width;
        IO_TRY(grid->read(grid, &part, values, error));
        take_census(map, values, count, found);
        if (map->spool.file >= 0)
            IO_TRY(ffl_io_output_write(&map->spool, values, count * sizeof *values));
    }
    return isinf(found->lowest)
               ? IO_FAIL(error, FFL_ERROR_FORMAT, "it holds no heights: every sample is no-data or NaN")
               : FFL_OK;
}

static ffl_status scan(heightmap *map, census *found, ffl_error *error)
{
    const io_grid *grid = &map->grid;
    size_t width = (size_t)grid->width, samples = width * (size_t)grid->height;
    int32_t rows = SCAN_SAMPLES / grid->width + 1;
    if (samples > MAX_IN_MEMORY && grid->in_order)
        IO_TRY(ffl_io_spool_open(&map->spool, error));
    float *room = malloc((samples > MAX_IN_MEMORY ? (size_t)rows * width : samples) * sizeof *room);
    if (!room)
        return IO_FAIL_MEMORY(error);
    float *band = samples > MAX_IN_MEMORY ? room : NULL;
    map->heights = band ? NULL : room;
    *found = (census){INFINITY, -INFINITY, .undeclared = NAN};
    ffl_status status = scan_bands(map, rows, band, found, error);
    free(band);
    if (map->heights || grid->in_order)
        close_file(map);
    return status;
}

static ffl_status set_bounds(heightmap *map, const census *found, ffl_error *error)
{
    const io_scale *scale = &map->scale;
    map->info.range_is_known = !isnan(found->lowest) || map->grid.white > 0;
    double lowest = isnan(found->lowest) ? 0 : found->lowest,
           highest = isnan(found->lowest) ? map->grid.white : found->highest;
    double ends[2] = {lowest * scale->gain + scale->bias, highest * scale->gain + scale->bias};
    map->low = map->info.range_is_known ? fmin(ends[0], ends[1]) : -MAX_UNSCANNED_M;
    map->high = map->info.range_is_known ? fmax(ends[0], ends[1]) : MAX_UNSCANNED_M;
    if (!(fabs(ends[0]) <= MAX_STORED && fabs(ends[1]) <= MAX_STORED))
        return IO_FAIL(error, FFL_ERROR_LIMIT,
                       "its heights come to %s m, over the limit of 1e9; give --normalize",
                       ffl_io_rounded(fmax(fabs(ends[0]), fabs(ends[1]))).text);
    return FFL_OK;
}

static void tell_of_values(const heightmap *map, const io_hints *hints, const census *found)
{
    const io_grid *grid = &map->grid;
    if (!isnan(found->undeclared) && !grid->has_nodata && !hints->nodata)
        ffl_io_note(hints->listener,
                    "%s declares no no-data value, but holds %s, which is assumed to be one; --nodata "
                    "names another",
                    hints->name, ffl_io_rounded(found->undeclared).text);
    if (found->voids)
        ffl_io_note(
            hints->listener,
            "%s: %llu samples have no data%s, and are filled smoothly; --holes leaves them open",
            hints->name, (unsigned long long)found->voids,
            found->not_numbers && !grid->has_transform ? " (NaN, infinite or transparent)" : "");
    if (grid->saw_colour)
        ffl_io_note(hints->listener,
                    "%s is in colour, and its red channel is used; --channel picks another, and "
                    "--encoding reads terrain-rgb or terrarium",
                    hints->name);
    else if (grid->max_unsigned > 0 && grid->max_unsigned <= UINT8_MAX && !hints->encoding &&
             map->info.step > 0)
        ffl_io_note(hints->listener,
                    "%s has 8-bit heights, which show as terraces %s m high; --deterrace smooths them",
                    hints->name, ffl_io_rounded(round(map->info.step * 1e3) / 1e3).text);
}

static ffl_status open_file(heightmap *map, io_input *input, ffl_error *error)
{
    struct stat facts;
    map->file = input->file = open(input->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (map->file < 0 || fstat(map->file, &facts) != 0)
        return IO_FAIL(error, FFL_ERROR_IO, "%s", strerror(errno));
    if (!S_ISREG(facts.st_mode))
        return IO_FAIL(error, FFL_ERROR_IO,
                       "a heightmap must be an ordinary file, not a folder or a pipe");
    input->bytes = (uint64_t)facts.st_size;
    return FFL_OK;
}

static ffl_status load(heightmap *map, const ffl_recipe *recipe, ffl_node node,
                       const ffl_open_options *options, ffl_error *error)
{
    io_grid *grid = &map->grid;
    io_input input = {map->path, ffl_io_file_name(map->path), .listener = &options->listener,
                      .files = &map->files};
    io_hints hints = {input.name, .listener = &options->listener};
    IO_TRY(open_file(map, &input, error));
    IO_TRY(ffl_io_files_add(&map->files, map->path, error));
    IO_TRY(ffl_io_gather_hints(recipe, node, &input, &hints, error));
    IO_TRY(ffl_io_open_grid(&input, grid, error));
    if (input.packed)
        grid->white = 0;
    ffl_io_orient(grid, &map->scale);
    choose_voids(map, &hints);
    census found = {NAN, NAN, .undeclared = NAN};
    bool is_small = (int64_t)grid->width * grid->height <= MAX_IN_MEMORY;
    if (is_small || grid->in_order || !options->partial || hints.normalize)
        IO_TRY(scan(map, &found, error));
    IO_TRY(ffl_io_find_scale(grid, &hints, found.lowest, found.highest, &map->scale, error));
    ffl_io_files_tidy(&map->files);
    map->info = (ffl_file_info){.path = map->path,
                                .files = (const char *const *)map->files.paths,
                                .file_count = map->files.count,
                                .format = grid->format,
                                .found = map->scale.found,
                                .step = grid->is_whole ? fabs(map->scale.gain) : 0,
                                .extent = map->scale.extent,
                                .crs = grid->crs.text ? grid->crs.text : "",
                                .has_transform = grid->has_transform};
    memcpy(map->info.transform, map->scale.transform, sizeof map->info.transform);
    IO_TRY(set_bounds(map, &found, error));
    if (map->heights)
        convert(map, map->heights, (size_t)grid->width, (size_t)grid->height);
    tell_of_values(map, &hints, &found);
    return FFL_OK;
}

static ffl_status attach(heightmap *map, ffl_recipe *recipe, ffl_node node, ffl_error *error)
{
    const ffl_window *extent = &map->scale.extent;
    ffl_raster raster;
    ffl_raster_init(&raster, sizeof raster);
    raster.column = extent->column;
    raster.row = extent->row;
    raster.width = extent->width;
    raster.height = extent->height;
    raster.spacing_x = extent->spacing_x;
    raster.spacing_z = extent->spacing_z;
    raster.heights = map->heights;
    raster.read = read_part;
    raster.low = map->low;
    raster.high = map->high;
    raster.release = release;
    raster.user = map;
    return ffl_recipe_set_raster(recipe, node, &raster, error);
}

ffl_status ffl_io_attach_heightmap(ffl_recipe *recipe, ffl_node node, const ffl_open_options *options,
                                   ffl_error *error)
{
    const char *path = ffl_io_value(recipe, node, "file").text;
    heightmap *map = malloc(sizeof *map);
    if (!map)
        return IO_FAIL_MEMORY(error);
    *map = (heightmap){.path = strdup(path),
                       .file = -1,
                       .grid.scale = 1,
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .spool = {.file = -1, .sink = -1}};
    ffl_status status = map->path ? load(map, recipe, node, options, error) : IO_FAIL_MEMORY(error);
    if (status == FFL_OK)
        status = attach(map, recipe, node, error);
    if (status != FFL_OK) {
        ffl_io_locate(error, "%s", path);
        release(map);
    }
    return status;
}

const ffl_file_info *ffl_recipe_get_file(const ffl_recipe *recipe)
{
    for (ffl_node node = 0; recipe && ffl_recipe_get_type(recipe, node); node++) {
        const ffl_raster *raster = ffl_recipe_get_raster(recipe, node);
        if (raster && raster->release == release)
            return &((const heightmap *)raster->user)->info;
    }
    return NULL;
}
