/* The target for glTF, in which each level of detail is a whole tile. */
#include "io/export/piece.h"
#include "io/number.h"

static io_name gltf_file(const io_export *job, int32_t index)
{
    if (index >= job->options.levels)
        return (io_name){""};
    return index ? ffl_io_name("lod%d_*.glb", (int)index) : (io_name){"terrain_*.glb"};
}

static ffl_status write_levels(io_tile *tile)
{
    ffl_status status = FFL_OK;
    for (int32_t level = 0; status == FFL_OK && level < tile->job->options.levels; level++) {
        io_piece piece = {tile, .cells = tile->job->step, .level = level};
        status = ffl_io_piece_make(&piece);
        if (status == FFL_OK)
            status = ffl_io_piece_write(&piece, &tile->files,
                                        ffl_io_own_file(tile, gltf_file(tile->job, level).text).text);
        ffl_io_piece_free(&piece);
    }
    return status;
}

json_t *ffl_io_explain_meshes(const io_export *job, ffl_text_out *text)
{
    const ffl_export_options *options = &job->options;
    ffl_text_add(text, "\n  Tile size  X %s  %c %s\n",
                 ffl_number_exact(job->step * job->first_tile.spacing_x).text,
                 job->target->is_tileset ? 'Y' : 'Z',
                 ffl_number_exact(job->step * job->first_tile.spacing_z).text);
    for (int32_t level = 0; !options->grid && level < options->levels; level++)
        ffl_text_add(text, "  Level %d    within %s m of every sample\n", (int)level,
                     ffl_io_rounded(ffl_io_level_error(job, level) + ffl_io_height_step(job) / 2).text);
    if (job->has_lines)
        ffl_text_add(text, "\nBeside a road or railway, the ground is fitted to it instead.\n");
    if (options->quantize)
        ffl_text_add(text, "\nThe reader needs KHR_mesh_quantization.\n");
    if (options->compress)
        ffl_text_add(text, "\nThe reader needs EXT_meshopt_compression.\n");
    return json_pack("{si sf sb sb sb sb}", "levels", options->levels, "max_error", options->max_error,
                     "grid", options->grid, "split", options->split, "quantize", options->quantize,
                     "compress", options->compress);
}

static json_t *explain(const io_export *job, ffl_text_out *text)
{
    ffl_text_add(text,
                 "glTF 2.0: import terrain_TILE.glb at scale 1. Each file holds its own position.\n"
                 "lodN_TILE.glb, if there is one, is the same tile at level N.\n");
    return ffl_io_explain_meshes(job, text);
}

const io_target ffl_io_gltf = {
    .name = "gltf",
    .usual_side = 513,
    .overlap = 1,
    .axes = FFL_AXES_GLTF,
    .usual_levels = 1,
    .has_normals = true,
    .mask_help = "Each lies as the colour texture of terrain_TILE.glb does, so it takes the same UVs.",
    .file = gltf_file,
    .write_tile = write_levels,
    .explain = explain};
