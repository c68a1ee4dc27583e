#include "render/draping.h"

#include "failure.h"
#include "request/drape.h"

#include <stdlib.h>

enum { MAX_SIDE = 8192, PROBE_SIDE = 512, BAND_ROWS = 256 };

/* Shrinks the area to where the picture is, so that a small one on wide ground stays sharp. */
static ffl_status find_picture(ffl_drape *drape, ffl_area *area, ffl_error *error)
{
    uint8_t(*probe)[PROBE_SIDE][4] = malloc(PROBE_SIDE * sizeof *probe);
    if (!probe)
        return out_of_memory(error);
    ffl_status status = ffl_drape_sample(drape, area, PROBE_SIDE, PROBE_SIDE, **probe, error);
    double west = PROBE_SIDE, north = PROBE_SIDE, east = 0, south = 0;
    for (int j = 0; status == FFL_OK && j < PROBE_SIDE; j++)
        for (int i = 0; i < PROBE_SIDE; i++)
            if (probe[j][i][3]) {
                west = fmin(west, fmax(i - 1, 0));
                north = fmin(north, fmax(j - 1, 0));
                east = fmax(east, fmin(i + 2, PROBE_SIDE));
                south = fmax(south, fmin(j + 2, PROBE_SIDE));
            }
    free(probe);
    double across = (area->east - area->west) / PROBE_SIDE,
           down = (area->south - area->north) / PROBE_SIDE;
    if (west < east)
        *area = (ffl_area){area->west + west * across, area->north + north * down,
                           area->west + east * across, area->north + south * down};
    return status;
}

static ffl_status read_pixels(draping *d, ffl_drape *drape, ffl_error *error)
{
    CLI_TRY(find_picture(drape, &d->area, error));
    double pixel = ffl_drape_get_spacing(drape), depth = d->area.south - d->area.north;
    d->width = (int32_t)fmin(fmax(round((d->area.east - d->area.west) / pixel), 1), MAX_SIDE);
    d->height = (int32_t)fmin(fmax(round(depth / pixel), 1), MAX_SIDE);
    size_t row_bytes = 4 * (size_t)d->width;
    d->pixels = malloc(row_bytes * (size_t)d->height);
    if (!d->pixels)
        return out_of_memory(error);
    for (int32_t row = 0; row < d->height; row += BAND_ROWS) {
        int32_t rows = d->height - row < BAND_ROWS ? d->height - row : BAND_ROWS;
        uint8_t *at = d->pixels + (size_t)row * row_bytes;
        ffl_area band = {d->area.west, d->area.north + depth * row / d->height, d->area.east,
                         d->area.north + depth * (row + rows) / d->height};
        CLI_TRY(ffl_drape_sample(drape, &band, d->width, rows, at, error));
        for (const uint8_t *end = at + (size_t)rows * row_bytes; at < end; at += 4)
            for (int k = 0; k < 3 && at[3] < UINT8_MAX; k++) /* sRGB is about the root of the light */
                at[k] = (uint8_t)(at[k] * sqrtf((float)at[3] / UINT8_MAX));
    }
    return FFL_OK;
}

/* The one that `farfell map` would draw for the same options. */
static ffl_status find_window(cli_request r, const ffl_place *place, const ffl_world *world,
                              ffl_window *w, ffl_error *error)
{
    CLI_TRY(cli_frame_cut(&r, place, world, error));
    *w = (ffl_window){.width = (int32_t)or_else(r.size[0], 0),
                      .height = (int32_t)or_else(r.size[1], 0),
                      .spacing_x = or_else(r.spacing[0], 0),
                      .spacing_z = or_else(r.spacing[1], 0)};
    CLI_TRY(ffl_world_find_window(world, w, NULL, error));
    if (!isnan(r.origin[0])) {
        w->column = llround(r.origin[0] / w->spacing_x);
        w->row = llround(r.origin[1] / w->spacing_z);
    }
    return FFL_OK;
}

bool draping_load(draping *d, const cli_request *request, const ffl_recipe *recipe,
                  const ffl_world *world, ffl_error *error)
{
    if (!request->drape)
        return true;
    ffl_place *place = NULL;
    ffl_drape *drape = NULL;
    ffl_window window;
    bool is_loaded = ffl_place_create(recipe, &place, error) == FFL_OK &&
                     find_window(*request, place, world, &window, error) == FFL_OK &&
                     cli_open_drape(request->drape, place, world, &window, request->view.screenshot,
                                    &d->area, &drape, error) == FFL_OK &&
                     read_pixels(d, drape, error) == FFL_OK;
    ffl_drape_close(drape);
    ffl_place_destroy(place);
    return is_loaded;
}
