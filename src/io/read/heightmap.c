#include "io/read/heightmap.h"

#include "io/number.h"
#include "io/path.h"
#include "io/read/packed.h"
#include "io/read/store.h"

#include <stdlib.h>

/* A file that was only glanced at is read through if the glance comes this near to IO_UNCOUNTED_M. */
static const double FAR_BELOW_UNCOUNTED_M = 1e5;

typedef struct io_heightmap {
    io_file file; /* first, so that it leads here */
    io_input input;
    io_hints hints;
    io_crs sidecar_crs;
    char *path;
    io_files files;
    io_store store;
    io_scale scale;
    io_marks marks;
    double low, high;

    os_lock lock; /* over the rest, once the file is open */
    io_census census;
    io_verdict verdict;
    bool is_counted; /* the census is of every sample */
} heightmap;

void ffl_io_heightmap_close(io_heightmap *map)
{
    if (!map)
        return;
    ffl_io_store_close(&map->store);
    ffl_os_lock_destroy(&map->lock);
    ffl_io_files_free(&map->files);
    free(map->hints.sidecar.crs);
    free(map->path);
    free(map);
}

static void close_file(io_file *file)
{
    ffl_io_heightmap_close((heightmap *)file);
}

/* ---- Values */

static ffl_status count_all(heightmap *map, const ffl_monitor *monitor, ffl_error *error)
{
    if (map->is_counted)
        return FFL_OK;
    map->census = ffl_io_census_start(&map->marks);
    IO_TRY(ffl_io_store_count_all(&map->store, &map->census, monitor, error));
    map->verdict = ffl_io_census_verdict(&map->census, &map->store.grid);
    map->is_counted = true;
    return FFL_OK;
}

/* For an open file, on any thread. */
static ffl_status get_verdict(heightmap *map, const ffl_monitor *monitor, io_verdict *verdict,
                              ffl_error *error)
{
    ffl_os_lock(&map->lock);
    ffl_status status = count_all(map, monitor, error);
    *verdict = map->verdict;
    ffl_os_unlock(&map->lock);
    return status;
}

static void find_ends(const io_scale *scale, const io_verdict *verdict, double *low, double *high)
{
    double ends[2] = {verdict->lowest * scale->gain + scale->bias,
                      verdict->highest * scale->gain + scale->bias};
    *low = fmin(ends[0], ends[1]);
    *high = fmax(ends[0], ends[1]);
}

static ffl_status find_range(io_file *file, const ffl_monitor *monitor, double *low, double *high,
                             ffl_error *error)
{
    heightmap *map = (heightmap *)file;
    io_verdict verdict;
    IO_TRY(get_verdict(map, monitor, &verdict, error));
    *low = INFINITY;
    *high = -INFINITY;
    if (verdict.lowest <= verdict.highest)
        find_ends(&map->scale, &verdict, low, high);
    return FFL_OK;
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
static void convert(const heightmap *restrict map, io_verdict verdict, float *restrict values,
                    size_t width, size_t height)
{
    const io_scale *scale = &map->scale;
    if (ffl_io_has_mark_within(&map->marks, verdict.lowest, verdict.highest))
        for (size_t i = 0; i < width * height; i++)
            values[i] = ffl_io_is_void(values[i], &map->marks, verdict.lowest, verdict.highest)
                            ? NAN
                            : values[i];
    for (size_t i = 0; i < width * height; i++) {
        float metres = (float)(values[i] * scale->gain + scale->bias);
        values[i] = ((values[i] >= verdict.lowest) & (values[i] <= verdict.highest)) ? metres : NAN;
    }
    for (size_t j = 0; scale->flip_z && j < height / 2; j++)
        swap_values(values + j * width, values + (height - 1 - j) * width, width, 1);
    for (size_t j = 0; scale->flip_x && j < height; j++)
        swap_values(values + j * width, values + (j + 1) * width - 1, width / 2, -1);
}

/* ---- Reading in parts, on any thread */

static ffl_window as_stored(const heightmap *map, ffl_window part)
{
    const io_grid *grid = &map->store.grid;
    part.column = map->scale.flip_x ? grid->width - part.column - part.width : part.column;
    part.row = map->scale.flip_z ? grid->height - part.row - part.height : part.row;
    return part;
}

/* Of a file that was not read through, whose part has these stored values. */
static ffl_status judge_part(heightmap *map, const float *values, size_t count, io_verdict *verdict,
                             ffl_error *error)
{
    io_census census = ffl_io_census_start(&map->marks);
    ffl_io_census_add(&census, values, count);
    *verdict = ffl_io_census_verdict(&census, &map->store.grid);
    if (verdict->rests_on_suspects)
        IO_TRY(get_verdict(map, NULL, verdict, error));
    double low, high;
    find_ends(&map->scale, verdict, &low, &high);
    if (verdict->lowest <= verdict->highest && (low < map->low || high > map->high))
        return IO_FAIL(error, FFL_ERROR_LIMIT,
                       "it has a stray height of %s m; if that marks a void, give it as `nodata`",
                       ffl_io_rounded(low < map->low ? low : high).text);
    return FFL_OK;
}

static ffl_status read_metres(heightmap *map, ffl_window part, float *heights, ffl_error *error)
{
    io_verdict verdict;
    IO_TRY(ffl_io_store_read(&map->store, &part, heights, error));
    if (map->file.info.range_is_known)
        verdict = map->verdict;
    else
        IO_TRY(judge_part(map, heights, (size_t)part.width * (size_t)part.height, &verdict, error));
    convert(map, verdict, heights, (size_t)part.width, (size_t)part.height);
    return FFL_OK;
}

static ffl_status read_part(void *user, const ffl_window *part, float *heights, ffl_error *error)
{
    heightmap *map = user;
    ffl_status status = read_metres(map, as_stored(map, *part), heights, error);
    if (status != FFL_OK)
        ffl_io_locate(error, "%s", map->path);
    return status;
}

static bool is_void_part(void *user, const ffl_window *part)
{
    heightmap *map = user;
    ffl_window stored = as_stored(map, *part);
    float value;
    return ffl_io_store_is_blank(&map->store, &stored, &value) &&
           ffl_io_is_void(value, &map->marks, -IO_MAX_STORED, IO_MAX_STORED);
}

/* ---- Opening */

/* Learns enough of the values, with these marks, to find the file's scale. */
static ffl_status survey(heightmap *map, io_marks marks, const io_hints *hints, ffl_error *error)
{
    const io_grid *grid = &map->store.grid;
    map->marks = marks;
    map->is_counted = false;
    if (ffl_io_store_needs_copy(&map->store))
        return count_all(map, NULL, error);
    map->census = ffl_io_census_start(&marks);
    IO_TRY(ffl_io_store_glance(&map->store, &map->census, error));
    const io_verdict *seen = &map->verdict;
    map->verdict = ffl_io_census_verdict(&map->census, grid);
    bool needs_all = grid->saw_colour || seen->rests_on_suspects ||
                     ffl_io_needs_true_range(grid, hints, &map->scale, seen->lowest, seen->highest);
    return needs_all ? count_all(map, NULL, error) : FFL_OK;
}

static ffl_status open_store(heightmap *map, ffl_error *error)
{
    io_grid *grid = &map->store.grid;
    ffl_io_store_close(&map->store);
    ffl_io_store_init(&map->store);
    IO_TRY(ffl_io_store_open(&map->store, map->input, error));
    map->scale = (io_scale){0};
    ffl_io_orient(grid, &map->scale);
    if (!map->hints.assumed_crs || !grid->has_transform || grid->crs.text)
        return FFL_OK;
    if (!map->hints.assumed_crs->is_angular && ffl_io_fits_degrees(grid, &map->hints, &map->scale))
        return FFL_OK; /* it is to be projected onto that system, and is not in it */
    io_crs own = grid->crs;
    grid->crs = *map->hints.assumed_crs;
    grid->crs.height_unit = own.height_unit > 0 ? own.height_unit : grid->crs.height_unit;
    grid->crs.holds_depths |= own.holds_depths;
    grid->crs.text = strdup(grid->crs.text);
    return grid->crs.text ? FFL_OK : IO_FAIL_MEMORY(error);
}

ffl_status ffl_io_heightmap_open(const io_keys *keys, const char *path, const ffl_listener *listener,
                                 io_heightmap **made, ffl_error *error)
{
    heightmap *map = *made = malloc(sizeof *map);
    if (!map)
        return IO_FAIL_MEMORY(error);
    *map = (heightmap){{.find_range = find_range, .close = close_file},
                       keys->input,
                       keys->hints,
                       .path = strdup(path)};
    ffl_io_store_init(&map->store);
    ffl_os_lock_init(&map->lock);
    if (!map->path)
        return IO_FAIL_MEMORY(error);
    map->input.path = map->path;
    map->input.name = map->hints.name = ffl_io_file_name(map->path);
    map->input.listener = map->hints.listener = listener;
    map->input.files = &map->files;
    IO_TRY(ffl_io_files_add(&map->files, map->path, error));
    IO_TRY(ffl_io_add_sidecar(&map->input, &map->hints, error));
    map->sidecar_crs.text = map->hints.sidecar.crs;
    return open_store(map, error);
}

io_header ffl_io_heightmap_header(const io_heightmap *map)
{
    const io_grid *grid = &map->store.grid;
    const io_sidecar *sidecar = &map->hints.sidecar;
    bool fits = sidecar->window.width == grid->width && sidecar->window.height == grid->height;
    bool is_told = fits && sidecar->has_transform;
    return (io_header){grid->width,
                       grid->height,
                       is_told               ? sidecar->transform
                       : grid->has_transform ? map->scale.transform
                                             : NULL,
                       is_told ? &map->sidecar_crs : &grid->crs,
                       fits,
                       ffl_io_fits_degrees(grid, &map->hints, &map->scale),
                       &map->files,
                       grid->is_foretold};
}

/* ---- Loading */

static ffl_status unpack_colours(heightmap *map, io_input *input, io_hints *hints, ffl_error *error)
{
    const io_grid *grid = &map->store.grid;
    bool is_known_picture = hints->range && hints->is_first_version;
    if (!grid->saw_colour || grid->max_unsigned != UINT8_MAX || input->has_sidecar || is_known_picture)
        return FFL_OK;
    IO_TRY(ffl_io_find_encoding(input, hints->range != NULL, &hints->encoding, error));
    input->packed = hints->encoding != IO_NO_SAMPLE;
    if (!input->packed)
        return FFL_OK;
    IO_TRY(open_store(map, error));
    return survey(map, ffl_io_own_marks(grid, hints), hints, error);
}

/* The scale as the user sees it without `nodata`. False if there is none. */
static bool find_seen_scale(const heightmap *map, const io_hints *hints, io_scale *seen)
{
    io_grid grid = map->store.grid;
    io_hints quiet = *hints;
    quiet.listener = &(ffl_listener){0};
    *seen = map->scale;
    bool is_found = ffl_io_find_scale(&grid, &quiet, map->verdict.lowest, map->verdict.highest, seen,
                                      NULL) == FFL_OK;
    if (grid.crs.text != map->store.grid.crs.text)
        free(grid.crs.text);
    return is_found && isfinite(seen->gain) && isfinite(seen->bias) && seen->gain != 0;
}

/* `nodata` is a height, typed to a few digits. If no sample has that height it is a stored value, as it
 * is before all else in the node's first version. */
static ffl_status use_nodata(heightmap *map, const io_hints *hints, ffl_error *error)
{
    static const double TYPED_TO = 2e-4, PRINTED_TO = 1e-6;
    double given = *hints->nodata;
    float stored = ffl_io_to_float(given);
    io_scale seen;
    if (!find_seen_scale(map, hints, &seen) || (seen.gain == 1 && seen.bias == 0))
        return survey(map, ffl_io_given_marks(&stored, 1), hints, error);
    IO_TRY(count_all(map, NULL, error));
    double exact = (given - seen.bias) / seen.gain, slack = TYPED_TO * fabs(given / seen.gain);
    bool is_whole = map->store.grid.is_whole || fabs(exact - round(exact)) <= PRINTED_TO * fabs(exact);
    const io_verdict *ends = &map->verdict;
    float height = hints->is_first_version ? NAN : ffl_io_to_float(is_whole ? round(exact) : exact);
    float end = fabs(ends->lowest - exact) <= slack    ? ends->lowest
                : fabs(ends->highest - exact) <= slack ? ends->highest
                                                       : NAN;
    float readings[] = {hints->is_first_version ? stored : end, height, stored, end};
    IO_TRY(survey(map, ffl_io_given_marks(readings, IO_COUNT(readings)), hints, error));
    IO_TRY(count_all(map, NULL, error));
    for (size_t i = IO_COUNT(readings); i--;)
        stored = map->census.sure[i] ? readings[i] : stored;
    return survey(map, ffl_io_given_marks(&stored, 1), hints, error);
}

static ffl_status set_bounds(heightmap *map, ffl_error *error)
{
    find_ends(&map->scale, &map->verdict, &map->low, &map->high);
    if (map->verdict.lowest <= map->verdict.highest &&
        fmax(-map->low, map->high) > FAR_BELOW_UNCOUNTED_M)
        IO_TRY(count_all(map, NULL, error));
    find_ends(&map->scale, &map->verdict, &map->low, &map->high);
    map->file.info.range_is_known = map->is_counted;
    map->low = map->is_counted ? map->low : -IO_UNCOUNTED_M;
    map->high = map->is_counted ? map->high : IO_UNCOUNTED_M;
    if (map->verdict.lowest <= map->verdict.highest && !(fmax(-map->low, map->high) <= IO_MAX_STORED))
        return IO_FAIL(error, FFL_ERROR_LIMIT,
                       "its heights come to %s m, over the limit of 1e9; give `normalize`",
                       ffl_io_rounded(fmax(-map->low, map->high)).text);
    return FFL_OK;
}

static void tell_of_values(const heightmap *map, const io_hints *hints, io_loading how)
{
    const io_grid *grid = &map->store.grid;
    const io_verdict *found = &map->verdict;
    if (map->is_counted && !isnan(found->undeclared) && !hints->nodata)
        ffl_io_note(
            hints->listener,
            "%s holds %s, which is taken for no data although the file does not say so; `nodata` "
            "names another value",
            hints->name, hints->encoding ? "black" : ffl_io_rounded(found->undeclared).text);
    if (map->is_counted && found->voids && how != IO_LOAD_TO_JOIN)
        ffl_io_note(
            hints->listener,
            "%s: %llu samples have no data%s, and are filled smoothly; `holes` leaves them open",
            hints->name, (unsigned long long)found->voids,
            map->census.not_numbers && !grid->has_transform ? " (NaN, infinite or transparent)" : "");
    if (grid->saw_colour)
        ffl_io_note(hints->listener,
                    "%s is in colour, and its red channel is used; `channel` picks another",
                    hints->name);
    else if (grid->max_unsigned > 0 && grid->max_unsigned <= UINT8_MAX && !hints->encoding &&
             map->file.info.step > 0 && !hints->is_smoothed)
        ffl_io_note(hints->listener,
                    "%s has 8-bit heights, which show as terraces %s m high; `deterrace` smooths them",
                    hints->name, ffl_io_rounded(round(map->file.info.step * 1e3) / 1e3).text);
}

static void describe(heightmap *map)
{
    const io_grid *grid = &map->store.grid;
    io_header header = ffl_io_heightmap_header(map);
    ffl_io_files_tidy(&map->files);
    map->file.info = (ffl_file_info){.path = map->path,
                                     .format = grid->format,
                                     .found = map->scale.found,
                                     .crs = header.crs->text ? header.crs->text : "",
                                     .step = grid->is_whole ? fabs(map->scale.gain) : 0,
                                     .extent = map->scale.extent,
                                     .has_transform = header.transform != NULL,
                                     .files = (const char *const *)map->files.paths,
                                     .file_count = map->files.count};
    if (header.transform)
        memcpy(map->file.info.transform, header.transform, sizeof map->file.info.transform);
}

ffl_status ffl_io_heightmap_load(io_heightmap *map, io_loading how, ffl_raster *raster,
                                 ffl_error *error)
{
    io_grid *grid = &map->store.grid;
    io_hints *hints = &map->hints;
    hints->normalize = how == IO_LOAD_TO_JOIN ? NULL : hints->normalize;
    IO_TRY(survey(map, ffl_io_own_marks(grid, hints), hints, error));
    IO_TRY(unpack_colours(map, &map->input, hints, error));
    if (hints->nodata)
        IO_TRY(use_nodata(map, hints, error));
    else if (grid->has_nodata)
        ffl_io_state_fact(&map->scale, "no-data value %s", ffl_io_rounded(grid->nodata).text);
    if (how == IO_LOAD_COUNTED ||
        (how == IO_LOAD_PARTIAL && (int64_t)grid->width * grid->height <= IO_MAX_ALWAYS_READ))
        IO_TRY(count_all(map, NULL, error));
    if (grid->is_whole && map->census.large_vary && !hints->is_first_version)
        return IO_FAIL(error, FFL_ERROR_LIMIT,
                       "its integers pass the limit of 1e9; rescale it first, as "
                       "gdal_translate -ot Float32 -scale 0 4294967295 0 1 does");
    if (map->is_counted && map->verdict.lowest > map->verdict.highest && how != IO_LOAD_TO_JOIN)
        return IO_FAIL(error, FFL_ERROR_FORMAT, "it holds no heights: every sample is no-data or NaN");
    IO_TRY(
        ffl_io_find_scale(grid, hints, map->verdict.lowest, map->verdict.highest, &map->scale, error));
    describe(map);
    IO_TRY(set_bounds(map, error));
    if (map->store.values)
        convert(map, map->verdict, map->store.values, (size_t)grid->width, (size_t)grid->height);
    tell_of_values(map, hints, how);
    *raster = ffl_io_raster_of(&map->file, map->low, map->high);
    raster->heights = map->store.values;
    raster->read = read_part;
    raster->is_void = is_void_part;
    return FFL_OK;
}
