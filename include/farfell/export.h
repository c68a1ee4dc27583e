/* libfarfell_io: a world as a folder of tiles for an engine. See docs/exporting.md. */
#ifndef FARFELL_EXPORT_H
#define FARFELL_EXPORT_H

#include "farfell/edits.h"
#include "farfell/io.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A `target` is "unreal", "unity", "godot", "gltf", "3dtiles", "quantized-mesh" or "terrain-rgb". The
 * last two have tiles of their own, in z/x/y, over the area that the export's tiles would cover. */

/* Checks `*side`, the samples on a tile's side, against what the target takes. If it is 0, sets it to
 * the target's usual size, or to one that better suits a map `cover` samples wide if that is above 0.
 * `*step` gets the samples from one tile's first to the next one's. */
FFL_API ffl_status ffl_export_tiling(const char *target, int32_t cover, int32_t *side, int32_t *step,
                                     ffl_error *error);

typedef struct ffl_export_summary {
    int32_t made, kept; /* tiles of this shard that were written, and that were there already */
    int32_t missing;    /* tiles that other shards have yet to finish */
    int32_t reserved;
} ffl_export_summary;

typedef struct ffl_export_options {
    uint32_t size;
    int32_t columns, rows;      /* of tiles; default 1 */
    int32_t shard, shard_count; /* do only this share of the tiles, from 0; default 0 of 1 */

    /* For the targets that are meshes. */
    int32_t levels;   /* of detail; default 0: the target's own */
    int32_t grid;     /* 1: every sample is a vertex; default 0: adaptive */
    int32_t split;    /* 1: at most 65,535 vertices in a primitive */
    int32_t quantize; /* 1: KHR_mesh_quantization */
    int32_t compress; /* 1: EXT_meshopt_compression */
    double max_error; /* metres, at the finest level; default -1: a quarter of the spacing */

    double low, high; /* what black and white stand for; default both 0: the world's range */
    double props;     /* share of the props to list; default -1: all, or fewer on wide tiles */
    ffl_export_summary *summary; /* may be NULL */
    ffl_listener listener;
    void *reserved_pointer;

    int32_t no_masks; /* 1: leave out the masks and the lakes' outlines */
    /* 1: on the globe, the world's heights count from the ellipsoid already; default 0: they count from
     * the datum that its heightmap names, or else from sea level */
    int32_t ellipsoid_heights;
    const char *drape;      /* the path of a picture to colour the ground with; may be NULL */
    const ffl_edits *edits; /* laid over the recipe's world; may be NULL */
} ffl_export_options;

FFL_API void ffl_export_options_init(ffl_export_options *options, size_t size);

/* Writes the tiles that `folder` lacks, and makes the folder if need be. `first_tile` is the square
 * north-west one. A folder that holds another export is refused. A file that has changed since it was
 * written is kept as saved_NAME, and the listener hears of it. After a failure, finished tiles stay.
 * Processes may work on one folder at once. `options` may be NULL. */
FFL_API ffl_status ffl_export(ffl_context *context, const ffl_recipe *recipe, const char *target,
                              const ffl_window *first_tile, const char *folder,
                              const ffl_export_options *options, const ffl_monitor *monitor,
                              ffl_error *error);

/* Reads an export through. `faults`, which may be NULL, hears of each thing that is missing or
 * changed, and if there is any the status is FFL_ERROR_FORMAT. It also hears of edits to the texts that
 * an export leaves alone, such as IMPORT.txt, which are no failure. */
FFL_API ffl_status ffl_export_check(const char *folder, const ffl_listener *faults,
                                    const ffl_monitor *monitor, ffl_error *error);

#ifdef __cplusplus
}
#endif

#endif
