/* A world's place, and the calls that go through it. */
#include "io/gdal/link.h"
#include "io/os/os.h"
#include "io/place/locate.h"
#include "io/place/site.h"
#include "shared/float_mode.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct ffl_place {
    ffl_place_info info;
    io_frame frame;
    ffl_recipe *recipe; /* keeps the heightmaps' facts */
    io_crs given;       /* of a world that no file puts on the globe */
    ffl_file_info given_file;
    ffl_area cut;
    ffl_shape *outline;
};

/* The first heightmap with a coordinate system, or failing that with a place on some map. */
static ffl_status find_file(ffl_place *place, const ffl_recipe *recipe, ffl_error *error)
{
    io_heightmaps list;
    const ffl_file_info *best = NULL;
    ffl_status status = ffl_io_list_heightmaps(recipe, &list, error);
    for (size_t i = 0; status == FFL_OK && i < list.of_ground; i++) {
        const ffl_file_info *file = ffl_io_placed_file(recipe, list.nodes[i]);
        best = file && (!best || (*file->crs && !*best->crs)) ? file : best;
    }
    free(list.nodes);
    place->frame = best ? ffl_io_frame_of(best) : (io_frame){"", {0, 1, 0, 0, 0, -1}, 0};
    place->info.file = best ? best : ffl_recipe_get_file(recipe);
    return status;
}

/* Lays a world that is nowhere on the system that was asked for, or on one made for it. */
static ffl_status give_frame(ffl_place *place, io_site *site, ffl_error *error)
{
    const double *origin = site->has_origin ? site->origin : site->cut_key ? site->centre : NULL;
    bool is_fit = site->crs.text && !site->crs.is_angular && !ffl_io_is_mercator(site->crs.text) &&
                  !ffl_io_runs_west(site->crs.text);
    if (is_fit) {
        place->given = site->crs;
        site->crs.text = NULL;
    } else if (origin) {
        IO_TRY(ffl_io_local_crs(site->crs.text, origin, &place->given, error));
    } else {
        return site->crs.text ? IO_FAIL(error, FFL_ERROR_ARGUMENT,
                                        "`crs` alone does not say where this ground is; give `place`")
                              : FFL_OK;
    }
    double at[2] = {0, 0}, step = 1 / place->given.unit;
    if (is_fit && origin) {
        memcpy(at, origin, sizeof at);
        IO_TRY(ffl_io_convert(NULL, place->given.text, at, NULL, 1, error));
    }
    if (isnan(at[0]))
        return IO_FAIL(error, FFL_ERROR_ARGUMENT, "`place` lies outside the map of %s",
                       place->given.name);
    place->frame = (io_frame){place->given.text, {at[0], step, 0, at[1], 0, -step}, at[0]};
    ffl_file_info *file = &place->given_file;
    *file = place->info.file
                ? *place->info.file
                : (ffl_file_info){"", "", "", .extent = {0, 0, 1, 1, 1, 1}, .range_is_known = true};
    file->crs = place->given.text;
    file->has_transform = true;
    ffl_io_cells_of(&place->frame, &file->extent, file->transform);
    place->info.file = file;
    return FFL_OK;
}

static ffl_status settle(ffl_place *place, io_site *site, ffl_error *error)
{
    IO_TRY(find_file(place, place->recipe, error));
    if (!*place->frame.crs)
        IO_TRY(give_frame(place, site, error));
    place->info.crs = place->frame.crs;
    memcpy(place->info.transform, place->frame.transform, sizeof place->info.transform);
    if (site->cut_key) {
        IO_TRY(ffl_io_site_area(site, &place->frame, &place->cut, error));
        place->info.cut = &place->cut;
    }
    if (site->outline)
        IO_TRY(ffl_io_read_shape(&place->frame, site->outline, true, &place->outline, error));
    place->info.outline = place->outline;
    if (place->outline) {
        place->given_file = *place->info.file;
        place->given_file.outline = place->outline;
        place->info.file = &place->given_file;
    }
    return FFL_OK;
}

ffl_status ffl_io_find_footing(const ffl_recipe *recipe, io_footing *footing, ffl_error *error)
{
    ffl_place place = {0};
    io_site site = {0};
    ffl_status status = find_file(&place, recipe, error);
    if (status == FFL_OK && !*place.frame.crs)
        status = ffl_io_site_read(recipe, &site, error);
    if (status == FFL_OK && !*place.frame.crs)
        status = give_frame(&place, &site, error);
    ffl_io_site_free(&site);
    ffl_window all = place.info.file ? place.info.file->extent : (ffl_window){0};
    double west = (double)all.column * all.spacing_x, north = (double)all.row * all.spacing_z;
    *footing = (io_footing){
        place.frame,
        {west, north, west + all.width * all.spacing_x, north + all.height * all.spacing_z},
        place.given.text};
    return status;
}

ffl_status ffl_place_create(const ffl_recipe *recipe, ffl_place **place, ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_place_create(recipe, place, error));
    IO_NEED(place, error);
    *place = NULL;
    IO_NEED(recipe, error);
    ffl_place *made = calloc(1, sizeof *made);
    if (!made)
        return IO_FAIL_MEMORY(error);
    io_site site;
    ffl_status status = ffl_io_site_read(recipe, &site, error);
    if (status == FFL_OK)
        status = ffl_recipe_copy(recipe, &made->recipe, error);
    if (status == FFL_OK)
        status = settle(made, &site, error);
    ffl_io_site_free(&site);
    if (status == FFL_OK)
        *place = made;
    else
        ffl_place_destroy(made);
    return status;
}

void ffl_place_destroy(ffl_place *place)
{
    if (!place)
        return;
    ffl_shape_destroy(place->outline);
    ffl_recipe_destroy(place->recipe);
    free(place->given.text);
    free(place);
}

const ffl_place_info *ffl_place_get_info(const ffl_place *place)
{
    return place ? &place->info : NULL;
}

ffl_status ffl_place_to_map(const ffl_place *place, const char *crs, double *points, size_t count,
                            ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_place_to_map(place, crs, points, count, error));
    IO_NEED(place, error);
    IO_NEED(points, error);
    return ffl_io_to_map(&place->frame, crs, points, count, error);
}

ffl_status ffl_place_from_map(const ffl_place *place, const char *crs, double *points, size_t count,
                              ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_place_from_map(place, crs, points, count, error));
    IO_NEED(place, error);
    IO_NEED(points, error);
    return ffl_io_from_map(&place->frame, crs, points, count, error);
}

ffl_status ffl_shape_read(const ffl_place *place, const char *path, ffl_shape **shape, ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_shape_read(place, path, shape, error));
    IO_NEED(shape, error);
    *shape = NULL;
    IO_NEED(place, error);
    IO_NEED(path, error);
    return ffl_io_read_shape(&place->frame, path, false, shape, error);
}

/* ---- Pictures */

struct ffl_drape {
    const io_drapery *calls;
    void *picture;
    double spacing;
    io_files files;
    char path[];
};

static bool has_width(const ffl_area *area)
{
    return area->west < area->east && area->north < area->south &&
           isfinite((area->east - area->west) * (area->south - area->north));
}

static ffl_status open_drape(ffl_drape *drape, const ffl_place *place, const ffl_area *area,
                             ffl_error *error)
{
    os_facts facts;
    if (!ffl_os_path_facts(drape->path, &facts))
        return IO_FAIL(error, IO_STATUS_OF(errno), "%s", strerror(errno));
    if (facts.kind == OS_DEVICE)
        return IO_FAIL(error, FFL_ERROR_IO, "a picture must be an ordinary file");
    const io_gdal *module;
    IO_TRY(ffl_io_load_gdal_for("drape a picture", &module, error));
    drape->calls = module->drapery;
    IO_TRY(ffl_io_files_add(&drape->files, drape->path, error));
    IO_TRY(drape->calls->open(&place->info, drape->path, area, &drape->files, &drape->picture,
                              &drape->spacing, error));
    ffl_io_files_tidy(&drape->files);
    return FFL_OK;
}

ffl_status ffl_drape_open(const ffl_place *place, const char *path, const ffl_area *area,
                          ffl_drape **drape, ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_drape_open(place, path, area, drape, error));
    IO_NEED(drape, error);
    *drape = NULL;
    IO_NEED(place, error);
    IO_NEED(path, error);
    IO_NEED(area, error);
    if (!has_width(area))
        return IO_FAIL(error, FFL_ERROR_ARGUMENT, "%s cannot be draped on ground with no width", path);
    ffl_drape *made = calloc(1, sizeof *made + strlen(path) + 1);
    if (!made)
        return IO_FAIL_MEMORY(error);
    memcpy(made->path, path, strlen(path) + 1);
    ffl_status status = open_drape(made, place, area, error);
    if (status == FFL_OK) {
        *drape = made;
        return FFL_OK;
    }
    ffl_io_locate(error, "%s", path);
    ffl_drape_close(made);
    return status;
}

void ffl_drape_close(ffl_drape *drape)
{
    if (!drape)
        return;
    if (drape->picture)
        drape->calls->close(drape->picture);
    ffl_io_files_free(&drape->files);
    free(drape);
}

double ffl_drape_get_spacing(const ffl_drape *drape)
{
    return drape ? drape->spacing : 0;
}

const char *ffl_drape_input_at(const ffl_drape *drape, size_t index)
{
    return drape && index < drape->files.count ? drape->files.paths[index] : NULL;
}

ffl_status ffl_drape_sample(ffl_drape *drape, const ffl_area *area, int32_t width, int32_t height,
                            uint8_t *pixels, ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_drape_sample(drape, area, width, height, pixels, error));
    IO_NEED(drape, error);
    IO_NEED(area, error);
    IO_NEED(pixels, error);
    IO_TRY(ffl_window_check(&(ffl_window){0, 0, width, height, 1, 1}, error));
    if (!has_width(area))
        return IO_FAIL(error, FFL_ERROR_ARGUMENT, "`area` has no width");
    ffl_status status = drape->calls->sample(drape->picture, area, width, height, pixels, error);
    if (status != FFL_OK)
        ffl_io_locate(error, "%s", drape->path);
    return status;
}
