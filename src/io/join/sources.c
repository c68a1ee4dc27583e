#include "io/join/sources.h"

#include "io/formats.h"
#include "io/path.h"
#include "text/graph.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_SOURCES = 200000,
    MAX_FOLDER_DEPTH = 4,
    MAX_OPEN = 128,
    MAX_KEPT_BYTES = 1 << 30,
    RANGE_SIDE = 1024
};

/* ---- Opening and closing one */

static uint64_t bytes_of(const io_source *source)
{
    return source->raster.heights ? sizeof(float) * (uint64_t)source->width * (uint64_t)source->height
                                  : 0;
}

void ffl_io_source_close(io_sources *sources, io_source *source)
{
    sources->open_count -= source->map != NULL;
    sources->bytes -= bytes_of(source);
    ffl_io_heightmap_close(source->map);
    source->map = NULL;
    source->raster = (ffl_raster){0};
}

void ffl_io_source_free(io_source *source)
{
    ffl_io_heightmap_close(source->map);
    ffl_io_files_free(&source->pooled);
    free(source->path);
    free(source->crs.text);
}

static void make_room(io_sources *sources)
{
    while (sources->open_count >= MAX_OPEN || sources->bytes > MAX_KEPT_BYTES) {
        io_source *oldest = NULL;
        for (io_source *s = sources->all; s < sources->all + sources->count; s++)
            oldest = s->map && !s->users && (!oldest || s->last_use < oldest->last_use) ? s : oldest;
        if (!oldest)
            return;
        ffl_io_source_close(sources, oldest);
    }
}

static ffl_status blame(io_sources *sources, io_source *source, ffl_status status, ffl_error *error)
{
    if (status != FFL_OK) {
        ffl_io_locate(error, "%s", source->path);
        ffl_io_source_close(sources, source);
    }
    return status;
}

static ffl_status open_source(io_sources *sources, io_source *source, ffl_error *error)
{
    if (source->map)
        return FFL_OK;
    make_room(sources);
    io_keys keys = *sources->keys;
    keys.input.may_foretell = sources->count > 1 && !source->is_foretold && !source->is_surveyed;
    keys.input.pooled = source->pooled;
    ffl_status status =
        ffl_io_heightmap_open(&keys, source->path, &sources->listener, &source->map, error);
    sources->open_count += source->map != NULL;
    source->last_use = ++sources->uses;
    return blame(sources, source, status, error);
}

static ffl_status take_header(io_sources *sources, io_source *source, ffl_error *error)
{
    io_header header = ffl_io_heightmap_header(source->map);
    source->width = header.width;
    source->height = header.height;
    source->has_transform = header.transform != NULL;
    source->has_sidecar = header.has_sidecar;
    source->is_foretold = header.is_foretold;
    if (header.transform)
        memcpy(source->transform, header.transform, sizeof source->transform);
    free(source->crs.text);
    source->crs = *header.crs;
    source->crs.text = header.crs->text ? strdup(header.crs->text) : NULL;
    for (size_t i = 0; i < header.files->count; i++)
        IO_TRY(ffl_io_files_add(&sources->files, header.files->paths[i], error));
    return source->crs.text || !header.crs->text ? FFL_OK : IO_FAIL_MEMORY(error);
}

ffl_status ffl_io_source_load(io_sources *sources, io_source *source, io_loading how, ffl_error *error)
{
    if (source->raster.width)
        return FFL_OK;
    IO_TRY(open_source(sources, source, error));
    ffl_raster raster;
    ffl_status status = ffl_io_heightmap_load(source->map, how, &raster, error);
    if (status == FFL_OK && (raster.width != source->width || raster.height != source->height))
        status = IO_FAIL(error, FFL_ERROR_IO, "it has changed since it was opened");
    IO_TRY(blame(sources, source, status, error));
    source->raster = raster;
    sources->bytes += bytes_of(source);
    return FFL_OK;
}

ffl_status ffl_io_source_survey(io_sources *sources, io_source *source, ffl_error *error)
{
    if (source->is_surveyed)
        return FFL_OK;
    IO_TRY(open_source(sources, source, error));
    IO_TRY(take_header(sources, source, error));
    source->is_surveyed = true;
    source->names_crs = source->crs.text != NULL;
    if (source->is_foretold)
        ffl_io_source_close(sources, source);
    if (source->is_foretold || !ffl_io_heightmap_header(source->map).may_be_in_degrees)
        return FFL_OK;
    IO_TRY(ffl_io_source_load(sources, source, sources->count > 1 ? IO_LOAD_TO_JOIN : sources->alone,
                              error));
    return take_header(sources, source, error);
}

/* ---- Reading */

static ffl_status borrow(io_sources *sources, io_source *source, ffl_error *error)
{
    ffl_os_lock(&sources->lock);
    source->users++;
    source->last_use = ++sources->uses;
    if (!source->raster.width)
        make_room(sources);
    ffl_status status = ffl_io_source_load(sources, source, IO_LOAD_TO_JOIN, error);
    source->users -= status != FFL_OK;
    ffl_os_unlock(&sources->lock);
    return status;
}

static ffl_status give_back(io_sources *sources, io_source *source, ffl_status status)
{
    ffl_os_lock(&sources->lock);
    source->users--;
    ffl_os_unlock(&sources->lock);
    return status;
}

static ffl_status read_part(const ffl_raster *raster, const ffl_window *part, float *heights,
                            ffl_error *error)
{
    if (!raster->heights)
        return raster->read(raster->user, part, heights, error);
    for (int64_t j = 0; j < part->height; j++)
        memcpy(heights + j * part->width,
               raster->heights + (part->row + j) * raster->width + part->column,
               (size_t)part->width * sizeof *heights);
    return FFL_OK;
}

ffl_status ffl_io_source_read(io_sources *sources, io_source *source, const ffl_window *part,
                              float *heights, ffl_error *error)
{
    IO_TRY(borrow(sources, source, error));
    return give_back(sources, source, read_part(&source->raster, part, heights, error));
}

static ffl_status scan_part(const ffl_raster *raster, const ffl_window *part, double ends[2],
                            ffl_error *error)
{
    float *heights = calloc((size_t)RANGE_SIDE * RANGE_SIDE, sizeof *heights);
    ffl_status status = heights ? FFL_OK : IO_FAIL_MEMORY(error);
    for (int32_t j = 0; status == FFL_OK && j < part->height; j += RANGE_SIDE)
        for (int32_t i = 0; status == FFL_OK && i < part->width; i += RANGE_SIDE) {
            ffl_window block = {part->column + i,
                                part->row + j,
                                (int32_t)fmin(RANGE_SIDE, part->width - i),
                                (int32_t)fmin(RANGE_SIDE, part->height - j),
                                1,
                                1};
            if (!raster->heights && raster->is_void(raster->user, &block))
                continue;
            status = read_part(raster, &block, heights, error);
            for (int k = 0; status == FFL_OK && k < block.width * block.height; k++) {
                ends[0] = heights[k] < ends[0] ? heights[k] : ends[0];
                ends[1] = heights[k] > ends[1] ? heights[k] : ends[1];
            }
        }
    free(heights);
    return status;
}

ffl_status ffl_io_source_range(io_sources *sources, io_source *source, const ffl_window *part,
                               double *low, double *high, ffl_error *error)
{
    IO_TRY(borrow(sources, source, error));
    io_file *file = source->raster.user;
    double ends[2] = {INFINITY, -INFINITY};
    ffl_status status = part->width == source->width && part->height == source->height
                            ? file->find_range(file, NULL, &ends[0], &ends[1], error)
                            : scan_part(&source->raster, part, ends, error);
    *low = fmin(*low, ends[0]);
    *high = fmax(*high, ends[1]);
    return give_back(sources, source, status);
}

/* ---- Listing */

/* Takes over the path, which is NULL if there was no memory for it. */
static ffl_status add_source(io_sources *sources, char *path, bool is_named, ffl_error *error)
{
    io_source *all = path && sources->count < MAX_SOURCES
                         ? ffl_text_grow(sources->all, sources->count, sizeof *all)
                         : NULL;
    if (!all) {
        free(path);
        return sources->count < MAX_SOURCES
                   ? IO_FAIL_MEMORY(error)
                   : IO_FAIL(error, FFL_ERROR_LIMIT, "more than %d files cannot be joined",
                             MAX_SOURCES);
    }
    sources->all = all;
    all[sources->count++] = (io_source){path, .is_named = is_named};
    return FFL_OK;
}

/* Beside tiles, a JPEG is a preview, a VRT joins them again, and a CSV file is an index. */
static bool is_tile(const char *name, bool takes_csv)
{
    const char *extension = ffl_io_extension(name);
    return ffl_io_is_among(extension, "csv")
               ? takes_csv
               : (ffl_io_format_of_extension(name) || ffl_io_is_among(extension, "nc gpkg jp2")) &&
                     !ffl_io_is_among(extension, "jpg jpeg vrt");
}

static ffl_status add_folder(io_sources *sources, const char *folder, int depth, bool takes_csv,
                             ffl_error *error)
{
    char **names = ffl_os_list_folder(folder);
    ffl_status status =
        names ? FFL_OK
              : IO_FAIL(error, IO_STATUS_OF(errno), "cannot list %s: %s", folder, strerror(errno));
    for (char **name = names; name && *name; free(*name++)) {
        if (status != FFL_OK || **name == '.')
            continue;
        char *path = ffl_io_print("%s%s%s", folder, *ffl_io_file_name(folder) ? "/" : "", *name);
        os_facts facts = {0};
        if (path && ffl_os_path_facts(path, &facts) && facts.kind == OS_FOLDER &&
            depth < MAX_FOLDER_DEPTH)
            status = add_folder(sources, path, depth + 1, takes_csv, error);
        if (!path || (facts.kind != OS_FOLDER && is_tile(*name, takes_csv)))
            status = add_source(sources, path, false, error);
        else
            free(path);
    }
    free(names);
    return status;
}

/* Some of GDAL's formats, such as Zarr, are folders, and have no tiles in them. */
static ffl_status add_named(io_sources *sources, const char *text, size_t length, ffl_error *error)
{
    char *path = ffl_io_print("%.*s", (int)length, text);
    size_t before = sources->count;
    os_facts facts;
    ffl_status status = FFL_OK;
    bool is_folder = path && ffl_os_path_facts(path, &facts) && facts.kind == OS_FOLDER;
    for (int turn = 0; is_folder && status == FFL_OK && sources->count == before && turn < 2; turn++)
        status = add_folder(sources, path, 1, turn, error);
    if (status == FFL_OK && sources->count == before)
        return add_source(sources, path, true, error);
    free(path);
    return status;
}

/* So that a zipped SRTM tile that lies outside the cut is not unpacked. */
static ffl_status survey_by_name(io_sources *sources, io_source *source, ffl_error *error)
{
    const char *name = ffl_io_file_name(source->path);
    double latitude, longitude;
    if (!(strstr(name, ".hgt") || strstr(name, ".HGT")) || !ffl_os_may_read(source->path) ||
        !ffl_io_find_hgt_corner(name, &latitude, &longitude))
        return ffl_io_source_survey(sources, source, error);
    source->width = source->height = 1;
    source->has_transform = source->names_crs = true;
    memcpy(source->transform, (double[]){longitude, 1, 0, latitude + 1, 0, -1},
           sizeof source->transform);
    IO_TRY(ffl_io_files_add(&sources->files, source->path, error));
    return ffl_io_assume_wgs84(&source->crs, error);
}

ffl_status ffl_io_sources_open(io_sources *sources, const ffl_recipe *recipe, ffl_node node,
                               const io_site *site, ffl_error *error)
{
    ffl_os_lock_init(&sources->lock);
    const char *text = ffl_graph_value(recipe, node, "file").text;

    int first = (int)strcspn(text, FFL_PATH_SEPARATOR);
    size_t named = 0;
    for (const char *line = text; *line || !named; line += *line != '\0', named++) {
        size_t length = strcspn(line, FFL_PATH_SEPARATOR);
        IO_TRY(add_named(sources, line, length, error));
        line += length;
    }
    snprintf(sources->name, sizeof sources->name, named > 1 ? "%.*s and %zu more" : "%.*s", first, text,
             named - 1);
    ffl_status status = ffl_io_read_keys(recipe, node, &sources->keys, error);
    if (status != FFL_OK)
        ffl_io_locate(error, "%s", sources->name);
    IO_TRY(status);
    if (site->crs.text) {
        sources->assumed = site->crs;
        if (!(sources->assumed.text = strdup(site->crs.text)))
            return IO_FAIL_MEMORY(error);
        sources->keys->hints.assumed_crs = &sources->assumed;
    }
    for (io_source *source = sources->all; source < sources->all + sources->count; source++)
        IO_TRY(site->cuts_files && sources->count > 1 ? survey_by_name(sources, source, error)
                                                      : ffl_io_source_survey(sources, source, error));
    return FFL_OK;
}

void ffl_io_sources_free(io_sources *sources)
{
    for (size_t i = 0; i < sources->count; i++)
        ffl_io_source_free(&sources->all[i]);
    free(sources->all);
    free(sources->keys);
    free(sources->assumed.text);
    ffl_io_files_free(&sources->files);
    ffl_os_lock_destroy(&sources->lock);
}
