/* The target for Godot's add-on Terrain3D: a tile is one region, and a script imports them all. */
#include "farfell/surface.h"
#include "io/export/folder.h"
#include "io/number.h"

#include <string.h>

enum { HEIGHT, CONTROL, COLOUR, FILES };
enum { NEUTRAL_ROUGHNESS = 128 }; /* Terrain3D reads a colour map's alpha as a change of roughness */
enum { BASE_BIT = 27, OVERLAY_BIT = 22, BLEND_BIT = 14 }; /* of a control map's sample */
static const double LEAST_SPACING_M = 0.25, MOST_SPACING_M = 100;

#define FFL_EMBEDDED(name, summary, ...) {__VA_ARGS__};
static const char SCRIPT[] =
#include "godot.inc"

    static io_name file(const io_export *job, int32_t index)
{
    (void)job;
    static const char *const files[FILES] = {"height_*.exr", "control_*.exr", "colour_*.png"};
    return ffl_io_name("%s", index < FILES ? files[index] : "");
}

static ffl_status check(const io_export *job, ffl_error *error)
{
    double spacing = job->first_tile.spacing_x;
    if (spacing != job->first_tile.spacing_z)
        return IO_FAIL(error, FFL_ERROR_ARGUMENT,
                       "godot needs square cells; give `spacing` one number");
    if (spacing < LEAST_SPACING_M || spacing > MOST_SPACING_M)
        return IO_FAIL(
            error, FFL_ERROR_ARGUMENT,
            "Terrain3D's samples are 0.25 to 100 m apart, not %s; give a `spacing` in that range",
            ffl_io_rounded(spacing).text);
    int32_t most = job->target->most_tiles;
    if (job->options.columns > most || job->options.rows > most)
        return IO_FAIL(
            error, FFL_ERROR_ARGUMENT,
            "Terrain3D holds %d x %d regions, not %d x %d; give a larger `size` or `spacing`",
            (int)most, (int)most, (int)job->options.columns, (int)job->options.rows);
    return FFL_OK;
}

/* Terrain3D blends two textures at a sample, so the two heaviest materials are kept. The lighter is the
 * overlay, and the blend is its share of the two. */
static uint32_t control_of(const uint8_t *weights)
{
    uint32_t base = 0;
    for (uint32_t i = 1; i < FFL_MATERIAL_COUNT; i++)
        base = weights[i] > weights[base] ? i : base;
    uint32_t overlay = base, share = 0;
    for (uint32_t i = 0; i < FFL_MATERIAL_COUNT; i++)
        if (i != base && weights[i] > share) {
            overlay = i;
            share = weights[i];
        }
    uint32_t both = weights[base] + share, blend = share ? (UINT8_MAX * share + both / 2) / both : 0;
    return base << BASE_BIT | overlay << OVERLAY_BIT | blend << BLEND_BIT;
}

static ffl_status write_tile(io_tile *tile)
{
    int32_t side = tile->window.width;
    for (size_t i = 0; i < (size_t)side * (size_t)side; i++) { /* the shaded map has been used by now */
        memcpy(tile->relief + 4 * i, &(uint32_t){control_of(tile->splat + FFL_MATERIAL_COUNT * i)}, 4);
        tile->colours[4 * i + 3] = NEUTRAL_ROUGHNESS;
    }
    IO_TRY(ffl_io_save_image(tile, file(tile->job, HEIGHT).text, tile->heights, side, 1, IO_F32,
                             ffl_io_write_exr));
    IO_TRY(ffl_io_save_image(tile, file(tile->job, CONTROL).text, tile->relief, side, 1, IO_F32,
                             ffl_io_write_exr));
    return ffl_io_save_image(tile, file(tile->job, COLOUR).text, tile->colours, side, 4, IO_U8,
                             ffl_io_write_png);
}

static json_t *explain(const io_export *job, ffl_text_out *text)
{
    ffl_text_add(
        text,
        "Godot with Terrain3D: %s imports every tile.\n\n"
        "  1. Copy that script into your project. This folder is best left outside it.\n"
        "  2. Add a Terrain3D node, and choose an empty Data Directory for it.\n"
        "  3. Attach the script, set its Export Folder to this folder, and press Import.\n\n"
        "It sets Region Size to %d and Vertex Spacing to %s. Give the terrain these textures:\n\n",
        job->target->script_name, (int)job->step, ffl_number_exact(job->first_tile.spacing_x).text);
    for (int i = 0; i < FFL_MATERIAL_COUNT; i++)
        ffl_text_add(text, "  %d  %s\n", i, ffl_material_name((ffl_material)i));
    ffl_text_add(
        text,
        "\nThe script puts each tile's north-west corner at the position below. Do not type these\n"
        "into Terrain3D's own importer, which limits them and may take them as samples.\n");
    return json_pack("{si sf}", "region_size", job->step, "vertex_spacing", job->first_tile.spacing_x);
}

const io_target ffl_io_godot = {
    .name = "godot",
    .sides = (const int32_t[]){64, 128, 256, 512, 1024, 2048, 0},
    .usual_side = 1024,
    .most_tiles = 32,
    .axes = FFL_AXES_GLTF,
    .has_splat = true,
    .mask_help = "Each has a texel for every sample of its region, for your own shaders and scripts.",
    .script_name = "import_terrain3d.gd",
    .script = SCRIPT,
    .check = check,
    .file = file,
    .write_tile = write_tile,
    .explain = explain};
