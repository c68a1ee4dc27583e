/* The targets that take 16-bit heightmaps: Unreal's Landscape and Unity's Terrain. The tile's shaded
 * map has been used by now, so its four bytes a sample hold each image in turn. */
#include "farfell/surface.h"
#include "io/export/folder.h"
#include "io/number.h"

#include <string.h>

static void encode_heights(io_tile *tile, io_sample sample, bool south_first)
{
    const ffl_export_options *options = &tile->job->options;
    size_t side = (size_t)tile->window.width;
    for (size_t j = 0; j < side; j++)
        tile->clipped += ffl_io_encode(sample, tile->heights + j * side, side, options->low,
                                       UINT16_MAX / (options->high - options->low),
                                       tile->relief + 2 * side * (south_first ? side - 1 - j : j));
}

static ffl_status save(io_tile *tile, int32_t file, const void *pixels, int32_t side, int32_t channels,
                       io_sample sample, io_image_writer *write)
{
    return ffl_io_save_image(tile, tile->job->target->file(tile->job, file).text, pixels, side,
                             channels, sample, write);
}

/* Saves `channels` of every `stride` bytes as a PNG. */
static ffl_status save_channels(io_tile *tile, int32_t file, const uint8_t *from, size_t stride,
                                size_t channels, int32_t side)
{
    uint8_t *restrict out = tile->relief;
    for (size_t j = 0, count = (size_t)side; j < count;
         j++, from += count * stride, out += count * channels)
        for (size_t k = 0; k < channels; k++)
            for (size_t i = 0; i < count; i++)
                out[i * channels + k] = from[i * stride + k];
    return save(tile, file, tile->relief, side, (int32_t)channels, IO_U8, ffl_io_write_png);
}

/* ---- Unreal */

enum { UNREAL_HEIGHT, UNREAL_COLOUR, UNREAL_NORMAL, UNREAL_WEIGHTS };

static io_name unreal_file(const io_export *job, int32_t index)
{
    (void)job;
    static const char *const maps[] = {"height", "colour", "normal"};
    if (index < UNREAL_WEIGHTS)
        return ffl_io_name("%s_*.png", maps[index]);
    const char *material = ffl_material_name((ffl_material)(index - UNREAL_WEIGHTS));
    return material ? ffl_io_name("weight_%s_*.png", material) : (io_name){""};
}

static ffl_status write_unreal(io_tile *tile)
{
    int32_t side = tile->window.width;
    encode_heights(tile, IO_U16BE, false);
    IO_TRY(save(tile, UNREAL_HEIGHT, tile->relief, side, 1, IO_U16BE, ffl_io_write_png));
    IO_TRY(save_channels(tile, UNREAL_COLOUR, tile->colours, 4, 3, side));
    size_t count = 3 * (size_t)side * (size_t)side;
    for (size_t i = 0; i < count; i += 3) { /* to east, south, up: green points down the picture */
        float up = tile->normals[i + 1];
        tile->normals[i + 1] = tile->normals[i + 2];
        tile->normals[i + 2] = up;
    }
    ffl_io_encode(IO_U8, tile->normals, count, -1, UINT8_MAX / 2.0, tile->relief);
    IO_TRY(save(tile, UNREAL_NORMAL, tile->relief, side, 3, IO_U8, ffl_io_write_png));
    for (int32_t i = 0; i < FFL_MATERIAL_COUNT; i++)
        IO_TRY(save_channels(tile, UNREAL_WEIGHTS + i, tile->splat + i, FFL_MATERIAL_COUNT, 1, side));
    return FFL_OK;
}

static json_t *explain_unreal(const io_export *job, ffl_text_out *text)
{
    const ffl_window *window = &job->first_tile;
    /* A step of the heightmap is Z scale / 128 centimetres. */
    double scale[3] = {100 * window->spacing_x, 100 * window->spacing_z,
                       100 * 128 * (job->options.high - job->options.low) / UINT16_MAX};
    int quads = job->step % 63 ? 127 : 63, sections = job->step > 1000 ? 2 : 1;
    int components = job->step / (quads * sections);
    ffl_text_add(text,
                 "Unreal Engine: Landscape mode > Manage > New > Import from File, for each tile.\n"
                 "If asked whether to use a tiled image, say no: these tiles share their edges.\n\n"
                 "  Heightmap File          height_TILE.png (%d x %d)\n"
                 "  Flip Y Axis             off\n"
                 "  Scale                   X %s  Y %s  Z %s\n"
                 "  Section Size            %d x %d quads\n"
                 "  Sections Per Component  %d x %d\n"
                 "  Number of Components    %d x %d\n"
                 "  Layers                  weight_MATERIAL_TILE.png, weight-blended\n\n"
                 "After the import, set the Landscape actor's Location to the tile's position.\n"
                 "colour_TILE.png is sRGB. normal_TILE.png is in world space, with green down.\n",
                 (int)window->width, (int)window->width, ffl_number_exact(scale[0]).text,
                 ffl_number_exact(scale[1]).text, ffl_number_exact(scale[2]).text, quads, quads,
                 sections, sections, components, components);
    return json_pack("{s[fff] si si si}", "scale", scale[0], scale[1], scale[2], "section_quads", quads,
                     "sections", sections, "components", components);
}

const io_target ffl_io_unreal = {
    .name = "unreal",
    .sides = (const int32_t[]){127, 253, 505, 1009, 2017, 4033, 8129, 0},
    .usual_side = 1009,
    .overlap = 1,
    .axes = FFL_AXES_UNREAL,
    .has_range = true,
    .has_normals = true,
    .has_splat = true,
    .mask_help = "Import each as a Landscape layer with no weight blending, or as a texture.",
    .file = unreal_file,
    .write_tile = write_unreal,
    .explain = explain_unreal};

/* ---- Unity */

enum { UNITY_HEIGHT, UNITY_COLOUR, UNITY_SPLATS, UNITY_FILES = UNITY_SPLATS + FFL_MATERIAL_COUNT / 4 };

static io_name unity_file(const io_export *job, int32_t index)
{
    (void)job;
    static const char *const files[UNITY_FILES] = {"height_*.raw", "colour_*.png", "splat0_*.png",
                                                   "splat1_*.png"};
    return ffl_io_name("%s", index < UNITY_FILES ? files[index] : "");
}

/* Stretches a square of `side` texels over one of `side` + 1 samples, in place. Unity puts the outer
 * texels' centres on the terrain's edges, so those keep their samples and match the neighbour's. With
 * `is_weights`, each channel takes up the rounding of those before it, and their sum holds. */
static inline void resample(uint8_t *pixels, size_t side, size_t channels, bool is_weights)
{
    float step = 1.0f / (float)(side - 1);
    for (size_t j = 0; j < side; j++)
        for (size_t i = 0; i < side; i++) {
            const uint8_t *north = pixels + (j * (side + 1) + i) * channels,
                          *south = north + (side + 1) * channels;
            float x = i + 1 < side ? (float)i * step : 1, y = j + 1 < side ? (float)j * step : 1;
            uint8_t *texel = pixels + (j * side + i) * channels;
            if (memcmp(north, north + channels, channels) == 0 &&
                memcmp(north, south, 2 * channels) == 0) {
                memmove(texel, north, channels);
                continue;
            }
            float values[FFL_MATERIAL_COUNT], owed = 0.5f;
            for (size_t k = 0; k < channels; k++)
                values[k] = (1 - y) * ((1 - x) * (float)north[k] + x * (float)north[channels + k]) +
                            y * ((1 - x) * (float)south[k] + x * (float)south[channels + k]);
            for (size_t k = 0; k < channels; k++) {
                int32_t whole = (int32_t)(values[k] + owed);
                owed += is_weights ? values[k] - (float)whole : 0;
                texel[k] = (uint8_t)whole;
            }
        }
}

static int32_t fit_unity_mask(uint8_t *mask, int32_t side)
{
    resample(mask, (size_t)side - 1, 1, false);
    return side - 1;
}

static ffl_status write_unity(io_tile *tile)
{
    int32_t side = tile->window.width;
    encode_heights(tile, IO_U16LE, true);
    IO_TRY(save(tile, UNITY_HEIGHT, tile->relief, side, 1, IO_U16LE, ffl_io_write_raw));
    resample(tile->splat, (size_t)side - 1, FFL_MATERIAL_COUNT, true);
    resample(tile->colours, (size_t)side - 1, 4, false);
    for (int32_t i = 0; i < FFL_MATERIAL_COUNT / 4; i++)
        IO_TRY(save_channels(tile, UNITY_SPLATS + i, tile->splat + 4 * i, FFL_MATERIAL_COUNT, 4,
                             side - 1));
    return save_channels(tile, UNITY_COLOUR, tile->colours, 4, 3, side - 1);
}

static json_t *explain_unity(const io_export *job, ffl_text_out *text)
{
    const ffl_window *window = &job->first_tile;
    /* Unity reads a value as a share of 65536, so the terrain is one step taller than the range. */
    double size[3] = {job->step * window->spacing_x,
                      (job->options.high - job->options.low) * 65536 / UINT16_MAX,
                      job->step * window->spacing_z};
    ffl_text_add(text,
                 "Unity: make a Terrain for each tile, then Terrain Settings > Import Raw.\n\n"
                 "  File             height_TILE.raw\n"
                 "  Depth            Bit 16\n"
                 "  Resolution       %d\n"
                 "  Byte Order       Windows\n"
                 "  Flip Vertically  off\n"
                 "  Terrain Size     X %s  Y %s  Z %s\n\n"
                 "Set the Terrain's Position to the tile's, and its Control Texture Resolution to %d.\n"
                 "Import the splat maps with sRGB and Alpha Is Transparency off. Their layers are:\n",
                 (int)window->width, ffl_number_exact(size[0]).text, ffl_number_exact(size[1]).text,
                 ffl_number_exact(size[2]).text, (int)job->step);
    for (int i = 0; i < FFL_MATERIAL_COUNT; i++)
        ffl_text_add(text, "  splat%d_TILE.png  %c  %s\n", i / 4, "RGBA"[i % 4],
                     ffl_material_name((ffl_material)i));
    return json_pack("{s[fff]}", "terrain_size", size[0], size[1], size[2]);
}

const io_target ffl_io_unity = {
    .name = "unity",
    .sides = (const int32_t[]){33, 65, 129, 257, 513, 1025, 2049, 4097, 0},
    .usual_side = 1025,
    .overlap = 1,
    .axes = FFL_AXES_UNITY,
    .has_range = true,
    .has_splat = true,
    .mask_help = "They lie as the splat maps do. Import them as Single Channel textures.",
    .fit_mask = fit_unity_mask,
    .file = unity_file,
    .write_tile = write_unity,
    .explain = explain_unity};
