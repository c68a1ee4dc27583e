/* The target for MapLibre and Mapbox: heights in the colours of PNG tiles, with their TileJSON. */
#include "io/export/globe/pyramid.h"

#include <math.h>

#define INDEX "tiles.json"
#define FILES "{z}/{x}/{y}.png"

static ffl_status write_png(void *user, io_output *output)
{
    const io_sheet *sheet = user;
    IO_TRY(ffl_io_sample_sheet(sheet));
    size_t samples = (size_t)sheet->width * (size_t)sheet->height;
    uint8_t *pixels = malloc(3 * samples);
    if (!pixels)
        return IO_FAIL_MEMORY(output->error);
    sheet->block->clipped +=
        ffl_io_encode(IO_TERRAIN_RGB, sheet->heights, samples, ffl_io_sample_floor(IO_TERRAIN_RGB),
                      1 / ffl_io_sample_step(IO_TERRAIN_RGB), pixels);
    io_whole_image image =
        ffl_io_whole_image(sheet->block->job->context, pixels, sheet->width, sheet->height, 3, IO_U8);
    ffl_status status = ffl_io_write_png(&image.image, output);
    free(pixels);
    return status;
}

static ffl_status write_block(io_tile *block)
{
    return ffl_io_write_block(block, "png", write_png, NULL);
}

static ffl_status write_index(const io_export *job, const ffl_monitor *monitor, io_batch *files)
{
    (void)monitor;
    const io_chart *bounds = &job->globe->to_world;
    /* TileJSON's bounds may not cross the 180th meridian. */
    bool crosses = bounds->high[0] > 180;
    return ffl_io_batch_add_json(
        files, INDEX,
        json_pack("{ss s[s] ss ss si si si s[ffff] s[ffi]}", "tilejson", "3.0.0", "tiles", FILES,
                  "scheme", "xyz", "encoding", "mapbox", "tileSize", job->first_tile.width, "minzoom",
                  0, "maxzoom", job->pyramid->finest, "bounds", crosses ? -180 : bounds->low[0],
                  bounds->low[1], crosses ? 180 : bounds->high[0], bounds->high[1], "center",
                  remainder((bounds->low[0] + bounds->high[0]) / 2, 360),
                  (bounds->low[1] + bounds->high[1]) / 2, job->pyramid->finest));
}

static json_t *explain(const io_export *job, ffl_text_out *text)
{
    ffl_text_add(
        text,
        "Terrain-RGB, zooms 0 to %d: serve this folder, and give it to MapLibre.\n\n"
        "  map.addSource(\"ground\", {type: \"raster-dem\", url: \"FOLDER/" INDEX "\",\n"
        "                           tiles: [\"FOLDER/" FILES "\"]});\n"
        "  map.setTerrain({source: \"ground\"});\n\n"
        "FOLDER is its URL. MapLibre does not look for tiles beside their TileJSON, so give both.\n"
        "A pixel's height is -10000 + 0.1 * (65536 R + 256 G + B) metres. Heights are the world's\n"
        "own, and 0 where it has no ground.\n",
        (int)job->pyramid->finest);
    return json_pack("{si}", "max_zoom", job->pyramid->finest);
}

const io_target ffl_io_terrain_rgb = {.name = "terrain-rgb",
                                      .sides = (const int32_t[]){256, 512, 0},
                                      .usual_side = 512,
                                      .overlap = 1,
                                      .is_pyramid = true,
                                      .write_tile = write_block,
                                      .explain = explain,
                                      .index_name = INDEX,
                                      .write_index = write_index};
