#include "io/join/join.h"

#include "io/join/layers.h"
#include "io/join/rivals.h"
#include "io/number.h"
#include "io/path.h"
#include "io/place/stencil.h"
#include "io/read/store.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Samples are always made in whole blocks, so they are the same whatever part is asked for. */
enum { BLOCK = 256 };

typedef struct join {
    io_file file; /* first, so that it leads here */
    io_sources *sources;
    io_lattice lattice;
    io_layers layers;
    ffl_shape *outline;
    char format[128];
    float *heights; /* all of them, if it is small */
    double gain, bias;

    os_lock lock; /* over the rest */
    bool is_counted;
    double low, high;
} join;

static void close_join(io_file *file)
{
    join *own = (join *)file;
    ffl_io_layers_free(&own->layers);
    ffl_io_sources_free(own->sources);
    ffl_shape_destroy(own->outline);
    ffl_os_lock_destroy(&own->lock);
    free(own->sources);
    free(own->lattice.crs);
    free(own->heights);
    free(own);
}

/* ---- Samples */

typedef struct block_room {
    float heights[BLOCK * BLOCK];
    int32_t kept[BLOCK * BLOCK];
    uint64_t wanted, missing; /* so far: samples within the outline, and those with no data */
} block_room;

/* From a part of the raster to a window of the lattice. */
static ffl_window on_lattice(const join *own, ffl_window part)
{
    const ffl_window *extent = &own->lattice.extent;
    return (ffl_window){extent->column + part.column,
                        extent->row + part.row,
                        part.width,
                        part.height,
                        extent->spacing_x,
                        extent->spacing_z};
}

static ffl_status make_block(const join *own, ffl_window block, block_room *room, ffl_error *error)
{
    ffl_window window = on_lattice(own, block);
    size_t count = (size_t)block.width * (size_t)block.height;
    size_t kept = own->outline ? ffl_io_stencil(own->outline, &window, true, room->kept) : count;
    if (kept)
        IO_TRY(ffl_io_layers_blend(&own->layers, &window, room->heights, error));
    room->wanted += kept;
    for (size_t i = 0; i < count; i++) {
        bool is_kept = kept == count || room->kept[i];
        room->heights[i] = is_kept ? (float)(room->heights[i] * own->gain + own->bias) : NAN;
        room->missing += is_kept && isnan(room->heights[i]);
    }
    return FFL_OK;
}

static ffl_status make_part(const join *own, const ffl_window *part, float *heights, block_room *room,
                            ffl_error *error)
{
    const ffl_window *extent = &own->lattice.extent;
    int64_t east = part->column + part->width, south = part->row + part->height;
    for (int64_t row = part->row / BLOCK * BLOCK; row < south; row += BLOCK)
        for (int64_t column = part->column / BLOCK * BLOCK; column < east; column += BLOCK) {
            ffl_window block = {column,
                                row,
                                (int32_t)fmin(BLOCK, (double)(extent->width - column)),
                                (int32_t)fmin(BLOCK, (double)(extent->height - row)),
                                1,
                                1};
            IO_TRY(make_block(own, block, room, error));
            int64_t from = column > part->column ? column : part->column,
                    to = column + BLOCK < east ? column + BLOCK : east;
            for (int64_t j = row > part->row ? row : part->row; j < row + BLOCK && j < south; j++)
                memcpy(heights + (j - part->row) * part->width + from - part->column,
                       room->heights + (j - row) * block.width + from - column,
                       (size_t)(to - from) * sizeof *heights);
        }
    return FFL_OK;
}

static ffl_status read_part(void *user, const ffl_window *part, float *heights, ffl_error *error)
{
    const join *own = user;
    block_room *room = calloc(1, sizeof *room);
    ffl_status status = room ? make_part(own, part, heights, room, error) : IO_FAIL_MEMORY(error);
    free(room);
    size_t count = own->file.info.range_is_known ? 0 : (size_t)part->width * (size_t)part->height;
    for (size_t i = 0; status == FFL_OK && i < count; i++)
        if (fabsf(heights[i]) > IO_UNCOUNTED_M)
            status = IO_FAIL(error, FFL_ERROR_LIMIT,
                             "%s has a stray height of %s m; if that marks a void, give it as `nodata`",
                             own->sources->name, ffl_io_rounded(heights[i]).text);
    return status;
}

static bool is_void_part(void *user, const ffl_window *part)
{
    const join *own = user;
    ffl_window window = on_lattice(own, *part);
    for (size_t i = 0; i < own->layers.count; i++)
        if (ffl_io_layer_meets(&own->layers, &own->layers.all[i], &window))
            return false;
    return true;
}

/* ---- The range */

static ffl_status count_files(join *own, const ffl_monitor *monitor, ffl_error *error)
{
    double low = INFINITY, high = -INFINITY;
    for (size_t k = 0; k < own->layers.count; k++) {
        const io_layer *layer = &own->layers.all[k];
        for (size_t i = 0; i < layer->count; i++) {
            IO_TRY(ffl_io_poll(
                monitor, ((double)k + (double)i / (double)layer->count) / (double)own->layers.count,
                error));
            IO_TRY(ffl_io_source_range(own->sources, layer->pieces[i].source, &layer->pieces[i].part,
                                       &low, &high, error));
        }
    }
    own->low = low;
    own->high = high;
    own->is_counted = true;
    return FFL_OK;
}

static ffl_status find_range(io_file *file, const ffl_monitor *monitor, double *low, double *high,
                             ffl_error *error)
{
    join *own = (join *)file;
    ffl_os_lock(&own->lock);
    ffl_status status = own->is_counted ? FFL_OK : count_files(own, monitor, error);
    *low = own->low;
    *high = own->high;
    ffl_os_unlock(&own->lock);
    return status;
}

static ffl_status make_all(join *own, const ffl_listener *listener, ffl_error *error)
{
    const ffl_window *extent = &own->lattice.extent;
    size_t count = (size_t)extent->width * (size_t)extent->height;
    block_room *room = calloc(1, sizeof *room);
    own->heights = calloc(count, sizeof *own->heights);
    ffl_status status = room && own->heights
                            ? make_part(own, &(ffl_window){0, 0, extent->width, extent->height, 1, 1},
                                        own->heights, room, error)
                            : IO_FAIL_MEMORY(error);
    if (status == FFL_OK && room->missing && room->missing < room->wanted)
        ffl_io_note(
            listener,
            "%s: %llu samples (%.2g%%) have no data, and are filled smoothly; `holes` leaves them open",
            own->sources->name, (unsigned long long)room->missing,
            100.0 * (double)room->missing / (double)room->wanted);
    free(room);
    float low = INFINITY, high = -INFINITY, least = (float)own->low, most = (float)own->high;
    for (float *at = own->heights; status == FFL_OK && at < own->heights + count; at++) {
        *at = *at < least ? least : *at > most ? most : *at; /* as a world does with a larger one */
        low = *at < low ? *at : low;
        high = *at > high ? *at : high;
    }
    own->low = low;
    own->high = high;
    for (io_source *source = own->sources->all; source < own->sources->all + own->sources->count;
         source++)
        ffl_io_source_close(own->sources, source);
    return status;
}

/* Of a join that is too large to count the voids of. */
static void tell_of_gaps(join *own, const ffl_listener *listener)
{
    enum { PROBES = 20 };
    const ffl_window *extent = &own->lattice.extent;
    int wanted = 0, missing = 0;
    for (int64_t j = 1; j < 2 * (int64_t)PROBES; j += 2)
        for (int64_t i = 1; i < 2 * (int64_t)PROBES; i += 2) {
            ffl_window probe = {extent->width * i / PROBES / 2,
                                extent->height * j / PROBES / 2,
                                1,
                                1,
                                1,
                                1},
                       window = on_lattice(own, probe);
            bool is_wanted =
                !own->outline || ffl_io_stencil(own->outline, &window, false, &(int32_t){0});
            wanted += is_wanted;
            missing += is_wanted && is_void_part(own, &probe);
        }
    if (missing)
        ffl_io_note(listener,
                    "%s: about %.0f%% of the area lies in no file, and is filled smoothly; `holes` "
                    "leaves it open",
                    own->sources->name, ceil(100.0 * missing / wanted));
}

static void normalize(join *own, const double ends[2])
{
    own->gain = own->high > own->low ? (ends[1] - ends[0]) / (own->high - own->low) : 0;
    own->bias = ends[0] - own->low * own->gain;
    own->low = fmin(ends[0], ends[1]);
    own->high = fmax(ends[0], ends[1]);
    own->file.info.step *= fabs(own->gain);
    size_t count = (size_t)own->lattice.extent.width * (size_t)own->lattice.extent.height;
    for (size_t i = 0; own->heights && i < count; i++)
        own->heights[i] = (float)(own->heights[i] * own->gain + own->bias);
}

/* ---- Opening */

static ffl_status describe(join *own, const io_site *site, ffl_error *error)
{
    io_sources *sources = own->sources;
    io_lattice *lattice = &own->lattice;
    io_source *finest = (io_source *)lattice->finest;
    IO_TRY(ffl_io_source_load(sources, finest, IO_LOAD_TO_JOIN, error));
    const ffl_file_info *first = ffl_io_file_of(&finest->raster);
    size_t wanted = 0;
    for (io_source *source = sources->all; source < sources->all + sources->count; source++)
        wanted += source->is_wanted;
    io_scale done = lattice->facts;
    io_scale *facts = &lattice->facts;
    *facts->found = '\0';
    if (sources->count > 1)
        ffl_io_state_fact(facts, "%zu of %zu files are joined, and the finest is %s", wanted,
                          sources->count, ffl_io_file_name(finest->path));
    for (const char *line = first->found; *line; line += *line == '\n') {
        int length = (int)strcspn(line, "\n");
        ffl_io_state_fact(facts, "%.*s", length, line);
        line += length;
    }
    if (site->cuts_files)
        ffl_io_state_fact(facts, "cut to %s", site->outline ? "a polygon" : "a box");
    if (*done.found)
        ffl_io_state_fact(facts, "%s", done.found);
    snprintf(own->format, sizeof own->format, "%s", first->format);
    ffl_io_files_tidy(&sources->files);
    own->file.info = (ffl_file_info){.path = sources->files.paths[0],
                                     .format = own->format,
                                     .found = facts->found,
                                     .crs = lattice->crs,
                                     .step = first->step,
                                     .extent = lattice->extent,
                                     .has_transform = true,
                                     .files = (const char *const *)sources->files.paths,
                                     .file_count = sources->files.count,
                                     .outline = own->outline};
    ffl_io_cells_of(&lattice->frame, &lattice->extent, own->file.info.transform);
    return FFL_OK;
}

static ffl_status open_join(join *own, const io_site *site, const io_frame *leader, bool is_partial,
                            const ffl_listener *listener, ffl_error *error)
{
    io_sources *sources = own->sources;
    io_lattice *lattice = &own->lattice;
    IO_TRY(ffl_io_want_cut(sources, site, error));
    IO_TRY(ffl_io_plan_lattice(sources, site, leader, lattice, error));
    IO_TRY(ffl_io_layers_make(&own->layers, sources, lattice, error));
    IO_TRY(ffl_io_refuse_rivals(sources, error));
    if (site->cuts_files && site->outline)
        IO_TRY(ffl_io_read_shape(&lattice->frame, site->outline, true, &own->outline, error));
    IO_TRY(describe(own, site, error));
    const double *ends = sources->keys->hints.normalize;
    bool is_small = (int64_t)lattice->extent.width * lattice->extent.height <= IO_MAX_IN_MEMORY;
    if (is_small || !is_partial || ends)
        IO_TRY(count_files(own, NULL, error));
    if (is_small)
        IO_TRY(make_all(own, listener, error));
    else
        tell_of_gaps(own, listener);
    if (own->is_counted && own->low > own->high)
        return IO_FAIL(error, FFL_ERROR_FORMAT, "%s holds no heights%s", sources->name,
                       site->cuts_files ? " in the area to cut out"
                                        : ": every sample is no-data or NaN");
    if (ends)
        normalize(own, ends);
    own->file.info.range_is_known = own->is_counted;
    return FFL_OK;
}

/* The tiles of a set all say the same. */
enum { MOST_NOTES = 4 };
typedef struct few_notes {
    ffl_listener listener;
    int count;
} few_notes;

static void pass_few(void *user, const char *text)
{
    few_notes *notes = user;
    if (notes->count++ < MOST_NOTES)
        ffl_io_note(&notes->listener, "%s", text);
}

ffl_status ffl_io_join_sources(io_sources *sources, const io_site *site, const io_frame *leader,
                               bool is_partial, ffl_raster *raster, ffl_error *error)
{
    join *own = malloc(sizeof *own);
    if (!own) {
        ffl_io_sources_free(sources);
        free(sources);
        return IO_FAIL_MEMORY(error);
    }
    *own = (join){{.find_range = find_range, .close = close_join},
                  sources,
                  .gain = 1,
                  .low = INFINITY,
                  .high = -INFINITY};
    ffl_os_lock_init(&own->lock);
    few_notes notes = {sources->listener, 0};
    sources->listener = (ffl_listener){pass_few, &notes};
    ffl_status status = open_join(own, site, leader, is_partial, &notes.listener, error);
    sources->listener = (ffl_listener){0};
    if (status != FFL_OK) {
        close_join(&own->file);
        return status;
    }
    *raster = own->is_counted ? ffl_io_raster_of(&own->file, own->low, own->high)
                              : ffl_io_raster_of(&own->file, -IO_UNCOUNTED_M, IO_UNCOUNTED_M);
    raster->heights = own->heights;
    raster->read = read_part;
    raster->is_void = is_void_part;
    return FFL_OK;
}
