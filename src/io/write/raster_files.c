#include "io/write/raster_files.h"

#include "io/json.h"
#include "io/path.h"
#include "io/write/image.h"

#include <stdlib.h>
#include <string.h>

/* What GDAL and QGIS keep beside a raster, and would apply to the next of that name: its statistics and
 * place, its overviews and its mask. GDAL too removes them when it replaces a file. */
static const char *const GDAL_ENDINGS[] = {".aux.xml", ".ovr", ".msk"};

static ffl_status fail_taken(const char *path, const char *role, const char *raster, ffl_error *error)
{
    return IO_FAIL(
        error, FFL_ERROR_ARGUMENT,
        "cannot write %s: its %s would replace %s, which is not one; move that file or write "
        "to another name",
        raster, role, path);
}

/* ---- Opening */

static ffl_status open_part(io_raster_files *files, const char *path, const io_inputs *inputs)
{
    const io_output *first = &files->parts[0];
    IO_TRY(ffl_io_check_output(inputs, path, first->error));
    if (ffl_os_name_is_taken(path) &&
        !(ffl_os_name_is_taken(first->target) && ffl_io_is_own_rgba_png(path)))
        return fail_taken(path, "further part", first->path, first->error);
    return ffl_io_output_open(&files->parts[files->part_count++], path, first->access, first->error);
}

static ffl_status open_sidecar(io_raster_files *files, const char *path, bool is_wanted,
                               const io_inputs *inputs)
{
    ffl_error *error = files->parts[0].error;
    json_t *old;
    bool is_foreign;
    IO_TRY(ffl_io_find_sidecar(path, &old, &is_foreign, error));
    if (!old && !is_wanted)
        return FFL_OK;
    struct io_sidecar_files *own = &files->sidecars[files->sidecar_count++];
    *own = (struct io_sidecar_files){old, .interim = {.file = -1, .sink = -1},
                                     .last = {.file = -1, .sink = -1}};
    IO_TRY(ffl_io_check_output(inputs, path, error));
    if (is_foreign)
        return fail_taken(path, "sidecar", files->parts[0].path, error);
    return ffl_io_output_open(&own->last, path, IO_OVER_LINK, error);
}

/* The sidecar goes beside the real file, where either name finds it. One beside a link is removed: it
 * would go stale as soon as the raster was written by its real name. */
static ffl_status open_sidecars(io_raster_files *files, bool is_wanted, const io_inputs *inputs)
{
    const io_output *raster = &files->parts[0];
    char *own = ffl_io_print("%s.json", raster->target), *links = ffl_io_print("%s.json", raster->path);
    ffl_status status =
        own && links ? open_sidecar(files, own, is_wanted, inputs) : IO_FAIL_MEMORY(raster->error);
    if (status == FFL_OK && ffl_os_is_link(raster->path)) {
        os_facts one, other;
        bool follows_own = ffl_os_is_link(links) && ffl_os_path_facts(own, &one) &&
                           ffl_os_path_facts(links, &other) && ffl_os_is_same_file(&one, &other);
        status = follows_own ? FFL_OK : open_sidecar(files, links, false, inputs);
    }
    free(own);
    free(links);
    return status;
}

/* With `inputs`, only checks that it could. */
static ffl_status remove_gdal_files(const io_output *raster, const io_inputs *inputs)
{
    for (size_t i = 0; i < IO_COUNT(GDAL_ENDINGS); i++) {
        char path[OS_MAX_PATH + 16];
        snprintf(path, sizeof path, "%s%s", raster->target, GDAL_ENDINGS[i]);
        if (inputs)
            IO_TRY(ffl_io_check_output(inputs, path, raster->error));
        else
            ffl_os_remove(path);
    }
    return FFL_OK;
}

ffl_status ffl_io_raster_open(io_raster_files *files, const char *path, io_access access, size_t parts,
                              bool has_sidecar, const io_inputs *inputs, ffl_error *error)
{
    IO_TRY(ffl_io_check_output(inputs, path, error));
    IO_TRY(ffl_io_output_open(&files->parts[files->part_count++], path, access, error));
    if (!files->parts[0].target)
        return FFL_OK;
    const char *extension = ffl_io_extension(path);
    int stem = (int)(extension - path) - (*extension != '\0');
    for (size_t part = 2; part <= parts && part <= IO_MAX_PARTS; part++) {
        char *name = ffl_io_print("%.*s_%zu%s", stem, path, part, path + stem);
        ffl_status status = name ? open_part(files, name, inputs) : IO_FAIL_MEMORY(error);
        free(name);
        IO_TRY(status);
    }
    IO_TRY(remove_gdal_files(&files->parts[0], inputs));
    return open_sidecars(files, has_sidecar, inputs);
}

void ffl_io_raster_close(io_raster_files *files)
{
    for (size_t i = 0; i < files->part_count; i++)
        ffl_io_output_close(&files->parts[i]);
    for (size_t i = 0; i < files->sidecar_count; i++) {
        json_decref(files->sidecars[i].old);
        ffl_io_output_close(&files->sidecars[i].interim);
        ffl_io_output_close(&files->sidecars[i].last);
    }
}

/* ---- Committing */

static ffl_status draft_sidecar(struct io_sidecar_files *own, io_output *raster, bool replaces)
{
    const io_sidecar *sidecar = own->content;
    bool is_foreign; /* it is read again, for it may have changed while the raster was made */
    json_decref(own->old);
    IO_TRY(ffl_io_find_sidecar(own->last.path, &own->old, &is_foreign, raster->error));
    if (is_foreign)
        return fail_taken(own->last.path, "sidecar", raster->path, raster->error);
    bool changes = ffl_io_sidecar_changes(own->old, sidecar);
    own->has_interim = replaces && changes;
    if (own->has_interim) {
        IO_TRY(ffl_io_output_open(&own->interim, own->last.path, IO_OVER_LINK, raster->error));
        IO_TRY(ffl_io_write_interim_sidecar(own->old, sidecar, raster, &own->interim));
    }
    if (!sidecar)
        return FFL_OK;
    IO_TRY(ffl_io_write_sidecar(sidecar, &own->last));
    uint32_t old_crc, crc;
    IO_TRY(ffl_io_output_checksum(&own->last, &crc));
    own->stays = !changes && ffl_io_checksum_file(own->last.target, &old_crc) && crc == old_crc;
    return FFL_OK;
}

static ffl_status settle_sidecar(struct io_sidecar_files *own)
{
    return own->content ? ffl_io_output_commit(&own->last, !own->stays)
                        : ffl_io_output_remove(&own->last);
}

/* Each commit is on the disk before the next begins. A sidecar that needs no interim goes first: either
 * there is no raster yet for it to wrong, or it says what the old one did. */
ffl_status ffl_io_raster_commit(io_raster_files *files, const io_sidecar *sidecar)
{
    io_output *raster = &files->parts[0];
    struct io_sidecar_files *own, *end = files->sidecars + files->sidecar_count;
    bool replaces = raster->target && ffl_os_name_is_taken(raster->target);
    files->sidecars[0].content = sidecar;
    for (own = files->sidecars; own < end; own++)
        IO_TRY(draft_sidecar(own, raster, replaces));
    IO_TRY(ffl_io_output_prepare(files->parts, files->part_count));
    for (own = files->sidecars; own < end; own++) {
        IO_TRY(ffl_io_output_prepare(&own->interim, own->has_interim));
        IO_TRY(ffl_io_output_prepare(&own->last, own->content && !own->stays));
    }

    for (own = files->sidecars; own < end; own++) {
        IO_TRY(own->has_interim ? ffl_io_output_commit(&own->interim, 1) : settle_sidecar(own));
        ffl_io_output_close(&own->interim); /* Windows may not replace a file that is open */
    }
    if (replaces)
        IO_TRY(remove_gdal_files(raster, NULL));
    IO_TRY(ffl_io_output_commit(files->parts, files->part_count));
    for (own = files->sidecars; own < end; own++)
        if (own->has_interim)
            IO_TRY(settle_sidecar(own));
    return FFL_OK;
}
