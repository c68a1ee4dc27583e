/* ffl_export: shares the tiles out among shards and threads, and finishes a folder that is whole. */
#include "io/export/globe/pyramid.h"
#include "io/export/shores.h"
#include "io/number.h"
#include "shared/float_mode.h"
#include "text/graph.h"

#include <stdlib.h>

enum {
    CURVE_SIDE = IO_MAX_TILES,
    MAX_WORKERS = 64,         /* each holds a batch of files open */
    SAMPLES_IN_HAND = 1 << 25 /* of all the tiles being made at once: about a gigabyte */
};

static const ffl_export_options DEFAULT_OPTIONS = {.size = sizeof(ffl_export_options),
                                                   .columns = 1,
                                                   .rows = 1,
                                                   .shard_count = 1,
                                                   .max_error = -1,
                                                   .props = -1};

void ffl_export_options_init(ffl_export_options *options, size_t size)
{
    ffl_sized_init(options, size, &DEFAULT_OPTIONS, sizeof DEFAULT_OPTIONS);
}

/* ---- The order of tiles. Any stretch of a Hilbert curve is compact, so a shard meets few landmasses,
 * and a tile finds its neighbour's in the cache. */

typedef struct stop {
    int64_t distance;
    int32_t index;
} stop;

static int64_t distance_on_curve(int32_t x, int32_t y)
{
    int64_t distance = 0;
    for (int32_t half = CURVE_SIDE / 2; half; half /= 2) {
        int east = x >= half, south = y >= half;
        distance = 4 * distance + ((3 * east) ^ south);
        int32_t i = x % half, j = y % half;
        x = south ? i : east ? half - 1 - j : j;
        y = south ? j : east ? half - 1 - i : i;
    }
    return distance;
}

static stop stop_of(const io_export *job, int32_t index)
{
    int32_t x = index % job->options.columns, y = index / job->options.columns;
    if (job->pyramid)
        ffl_io_block_spot(job->pyramid, index, &x, &y);
    return (stop){distance_on_curve(x, y), index};
}

static int compare_stops(const void *a, const void *b)
{
    const stop *first = a, *second = b;
    return first->distance == second->distance  ? first->index - second->index
           : first->distance < second->distance ? -1
                                                : 1;
}

/* ---- One tile */

/* Lets the tile replace the files that release 1.0 made for it, if they are untouched. */
static ffl_status make_or_upgrade_tile(io_tile *tile, const uint32_t *old_key, void **memory)
{
    json_t *old = NULL;
    if (old_key)
        IO_TRY(ffl_io_read_record(tile->job->folder, ffl_io_tile_name(tile->job, tile->index).text,
                                  *old_key, &old, tile->error));
    tile->files.replaceable = json_object_get(old, "crc32");
    ffl_status status = ffl_io_make_tile(tile, memory);
    json_decref(old);
    return status;
}

/* ---- A shard */

typedef struct shard {
    const io_export *job;
    const ffl_monitor *monitor;
    stop *stops;
    int32_t count;
    const uint32_t *old_key; /* NULL unless release 1.0 began the folder */

    os_lock lock; /* over the rest, and the monitor */
    int32_t next, done;
    size_t clipped;
    json_t *saved; /* as in a batch */
    ffl_error error;
} shard;

static bool goes_on(void *user, double done)
{
    (void)done;
    shard *work = user;
    ffl_os_lock(&work->lock);
    if (work->error.status == FFL_OK)
        ffl_io_poll(work->monitor, (double)work->done / work->count, &work->error);
    bool is_well = work->error.status == FFL_OK;
    ffl_os_unlock(&work->lock);
    return is_well;
}

static void make_tiles(void *user, size_t worker)
{
    (void)worker;
    shard *work = user;
    const io_export *job = work->job;
    void *memory = NULL, *kept = NULL;
    ffl_os_lock(&work->lock);
    while (work->error.status == FFL_OK && work->next < work->count) {
        stop at = work->stops[work->next++];
        ffl_os_unlock(&work->lock);
        ffl_error error = {0};
        ffl_monitor monitor = {goes_on, work};
        io_tile tile = {job,
                        at.index,
                        .monitor = &monitor,
                        .error = &error,
                        .kept = &kept,
                        .files = {.folder = job->folder, .error = &error}};
        ffl_status status = make_or_upgrade_tile(&tile, work->old_key, &memory);
        json_decref(tile.pieces);
        ffl_os_lock(&work->lock);
        work->done++;
        work->clipped += tile.clipped;
        if (tile.files.saved && json_object_update(work->saved, tile.files.saved) != 0)
            status = IO_FAIL_MEMORY(&error);
        ffl_io_batch_close(&tile.files);
        if (status != FFL_OK && work->error.status == FFL_OK)
            work->error = error;
    }
    ffl_os_unlock(&work->lock);
    free(memory);
    if (kept)
        job->target->forget(kept);
}

static ffl_status read_record(const io_export *job, int32_t index, json_t **record, ffl_error *error)
{
    return ffl_io_read_record(job->folder, ffl_io_tile_name(job, index).text, job->key, record, error);
}

/* Lists the tiles of the shard that are still to be made. */
static ffl_status choose_tiles(shard *work, ffl_export_summary *summary, ffl_error *error)
{
    const ffl_export_options *options = &work->job->options;
    int64_t total = work->job->tile_count;
    for (int32_t i = 0; i < total; i++)
        work->stops[i] = stop_of(work->job, i);
    qsort(work->stops, (size_t)total, sizeof *work->stops, compare_stops);
    int64_t end = total * (options->shard + 1) / options->shard_count;
    for (int64_t i = total * options->shard / options->shard_count; i < end; i++) {
        IO_TRY(ffl_io_poll(work->monitor, 0, error));
        json_t *record;
        IO_TRY(read_record(work->job, work->stops[i].index, &record, error));
        if (record && ffl_io_record_holds(work->job->folder, record, &(ffl_listener){0})) {
            summary->kept++;
            work->clipped += (size_t)json_integer_value(json_object_get(record, "clipped"));
        } else {
            work->stops[work->count++] = work->stops[i];
        }
        json_decref(record);
    }
    return FFL_OK;
}

static ffl_status run_shard(shard *work, ffl_export_summary *summary, ffl_error *error)
{
    const io_export *job = work->job;
    IO_TRY(choose_tiles(work, summary, error));
    int32_t workers = SAMPLES_IN_HAND / (job->first_tile.width * job->first_tile.height) + 1;
    workers = workers < work->count ? workers : work->count;
    ffl_context_run(job->context, (size_t)(workers < MAX_WORKERS ? workers : MAX_WORKERS), make_tiles,
                    work);
    ffl_io_note_saved(&job->options.listener, work->saved);
    if (work->error.status != FFL_OK) {
        if (error)
            *error = work->error;
        return (ffl_status)work->error.status;
    }
    summary->made = work->count;
    if (work->clipped && job->pyramid)
        ffl_io_note(&job->options.listener,
                    "%zu heights lay outside the -10 to 1667 km of Terrain-RGB, and were clipped",
                    work->clipped);
    else if (work->clipped)
        ffl_io_note(&job->options.listener,
                    "%zu heights lay outside %s to %s and were clipped; widen `low,high` to keep them",
                    work->clipped, ffl_number_exact(job->options.low).text,
                    ffl_number_exact(job->options.high).text);
    return FFL_OK;
}

static ffl_status write_whole(const io_export *job, const ffl_monitor *monitor, io_batch *files)
{
    if (job->target->write_index)
        IO_TRY(job->target->write_index(job, monitor, files));
    if (job->has_masks)
        IO_TRY(ffl_io_write_lakes(job, files));
    IO_TRY(ffl_io_write_preview(job, monitor, files));
    return ffl_io_write_record(files, IO_WHOLE, job->key, 0, NULL);
}

/* Each shard writes its records before it looks at the others', so the last sees them all. Should two
 * see them all, they write the same bytes. */
static ffl_status finish_if_whole(const io_export *job, const ffl_monitor *monitor,
                                  ffl_export_summary *summary, ffl_error *error)
{
    for (int32_t i = 0; i < job->tile_count; i++) {
        json_t *record;
        IO_TRY(read_record(job, i, &record, error));
        summary->missing += !record;
        json_decref(record);
    }
    if (summary->missing)
        return FFL_OK;
    io_batch files = {job->folder, .error = error};
    io_step step;
    ffl_status status = write_whole(job, ffl_io_step(&step, monitor, 1, 1), &files);
    ffl_io_note_saved(&job->options.listener, files.saved);
    ffl_io_batch_close(&files);
    return status;
}

static ffl_status run(io_export *job, const ffl_recipe *recipe, const char *target,
                      const ffl_monitor *monitor, ffl_error *error)
{
    job->file = ffl_recipe_get_file(recipe);
    job->has_railway = ffl_graph_value(recipe, FFL_ROOT, "railway").source != FFL_NO_NODE;
    job->has_lines = job->has_railway || ffl_world_count_roads(job->world);
    json_object_seed(0); /* before there are threads */
    IO_TRY(ffl_io_export_settle(job, target, monitor, error));
    IO_TRY(ffl_io_export_claim(job, recipe, monitor, error));
    ffl_export_summary summary = {0};
    uint32_t old_key;
    shard work = {job, monitor, .old_key = ffl_io_find_old_key(job->folder, &old_key) ? &old_key : NULL,
                  .saved = json_object()};
    ffl_os_lock_init(&work.lock);
    work.stops = calloc((size_t)job->tile_count, sizeof *work.stops);
    ffl_status status =
        work.stops && work.saved ? run_shard(&work, &summary, error) : IO_FAIL_MEMORY(error);
    free(work.stops);
    json_decref(work.saved);
    ffl_os_lock_destroy(&work.lock);
    IO_TRY(status);
    IO_TRY(finish_if_whole(job, monitor, &summary, error));
    if (job->options.summary)
        *job->options.summary = summary;
    return FFL_OK;
}

/* Puts a world with the edits in its place. Those that the caller has lie over another world, and are
 * not ours to move, so this goes by their bytes. */
static ffl_status lay_edits(io_export *job, ffl_world **world, ffl_error *error)
{
    const ffl_edits *given = job->options.edits;
    if (!given || !ffl_edits_get_info(given)->key)
        return FFL_OK;
    IO_TRY(ffl_edits_save(given, NULL, 0, &job->edits_bytes, error));
    job->edits = malloc(job->edits_bytes);
    if (!job->edits)
        return IO_FAIL_MEMORY(error);
    IO_TRY(ffl_edits_save(given, job->edits, job->edits_bytes, &job->edits_bytes, error));
    ffl_edits *own;
    IO_TRY(ffl_edits_load(*world, job->edits, job->edits_bytes, NULL, &own, error));
    ffl_world_destroy(*world);
    *world = NULL;
    ffl_status status = ffl_edits_make_world(own, world, error);
    ffl_edits_destroy(own);
    return status;
}

ffl_status ffl_export(ffl_context *context, const ffl_recipe *recipe, const char *target,
                      const ffl_window *first_tile, const char *folder,
                      const ffl_export_options *options, const ffl_monitor *monitor, ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(
        ffl_status, ffl_export(context, recipe, target, first_tile, folder, options, monitor, error));
    IO_NEED(context, error);
    IO_NEED(recipe, error);
    IO_NEED(first_tile, error);
    IO_NEED(folder, error);
    io_export job = {context, .folder = folder, .options = DEFAULT_OPTIONS, .first_tile = *first_tile};
    IO_TRY(ffl_text_take_options(&job.options, sizeof job.options, options, error));
    ffl_world *world;
    IO_TRY(ffl_world_create(recipe, &world, error));
    ffl_place *place = NULL;
    ffl_status status = lay_edits(&job, &world, error);
    if (status == FFL_OK)
        status = ffl_place_create(recipe, &place, error);
    job.world = world;
    job.place = place;
    if (status == FFL_OK)
        status = run(&job, recipe, target, monitor, error);
    ffl_io_export_close(&job);
    free(job.edits);
    ffl_place_destroy(place);
    ffl_world_destroy(world);
    return status;
}
