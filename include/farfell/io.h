/* libfarfell_io: presets, recipes as YAML, and raster and mesh files. docs/formats.md has the formats.
 *
 * A file that is written appears whole or not at all, and is on the disk when the call returns. After a
 * failure or a cancelled call, what was at its path is still there. No call replaces a file that the
 * world's heightmaps came from. The path "-" is standard output. No call depends on the locale. */
#ifndef FARFELL_IO_H
#define FARFELL_IO_H

#include "farfell/disk_cache.h"
#include "farfell/edits_file.h"
#include "farfell/place.h"
#include "farfell/recipe_file.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Fails if `path` is, by any name or link, one of the recipe's inputs (see ffl_recipe_input_at) or the
 * file on standard input. Call it before slow work: the calls below know only the world's heightmaps.
 */
FFL_API ffl_status ffl_output_check(const ffl_recipe *recipe, const char *path, ffl_error *error);

/* ---- Maps */

typedef struct ffl_write_map_options {
    uint32_t size;
    int32_t layer; /* an ffl_layer; default height */
    /* What black and white stand for in a file of integers. Default both 0: the layer's own range,
     * which for heights is the world's, so that files of one world fit together. */
    double low, high;
    int32_t bits;       /* of those integers, 8 or 16; default 0: as many as the layer needs */
    int32_t holes;      /* 1: NaN, or alpha 0, where a heightmap has no data; default 0: filled */
    const char *format; /* such as "png"; default NULL: by the path's extension */
    const ffl_file_info *place; /* the world's file, for georeferencing and range; may be NULL */
    ffl_listener listener;
} ffl_write_map_options;

FFL_API void ffl_write_map_options_init(ffl_write_map_options *options, size_t size);

/* Writes one layer, in bands, and beside it "PATH.json" if the format cannot hold its own scale.
 * `context` lends its threads. `options` may be NULL. */
FFL_API ffl_status ffl_write_map(ffl_context *context, const ffl_world *world, const ffl_window *window,
                                 const char *path, const ffl_write_map_options *options,
                                 const ffl_monitor *monitor, ffl_error *error);

/* ---- Meshes */

enum {
    FFL_WITH_NORMALS = 1,
    FFL_WITH_TANGENTS = 2,
    FFL_WITH_UVS = 4,
    FFL_WITH_COLOURS = 8,
    FFL_AS_FORMAT = -1 /* what is usual for the file's format */
};

typedef struct ffl_mesh_summary {
    uint64_t vertex_count, triangle_count;
    double error; /* metres that the mesh lies above or below a sample, at most */
} ffl_mesh_summary;

/* The largest of each shape that fits in the middle of the window. */
typedef enum ffl_outline { FFL_OUTLINE_WINDOW, FFL_OUTLINE_ROUND, FFL_OUTLINE_HEXAGON } ffl_outline;

typedef struct ffl_write_mesh_options {
    uint32_t size;
    int32_t attributes; /* FFL_WITH_ bits; default FFL_AS_FORMAT */
    int32_t topology;   /* these five are as in ffl_mesh */
    int32_t winding;
    int32_t diagonal;
    int32_t axes; /* default FFL_AS_FORMAT: Z up for STL, else glTF's */
    double uv_repeat;

    /* Default 0: the axes' own unit. Otherwise the mesh is scaled to this width from west to east, in
     * the file's unit (millimetres, to a slicer), and a solid stands at height 0. */
    double print_width;
    double exaggerate; /* multiplies heights; default 1 */

    int32_t holes;      /* 1: leave holes where a heightmap has no data; needs `adaptive` */
    int32_t bake;       /* 1: a GLB gets normal and colour textures, a texel for each sample */
    const char *format; /* such as "glb"; default NULL: by the path's extension */

    /* Default NULL: a full grid. `max_error` is in the ground's own metres. `skirt` and `base` are
     * not exaggerated, and are in the file's unit if `print_width` is set. */
    const ffl_adaptive_options *adaptive;
    ffl_mesh_summary *summary; /* if not NULL, gets what was written */
    void *reserved_pointer;

    const ffl_place *place; /* for a GLB to record where it lies on the globe; may be NULL */
    ffl_drape *drape;       /* becomes a GLB's colour texture; default NULL */

    /* Cuts, for prints; see docs/printing.md. Lengths are in the unit of `base`. By default all are 0.
     */
    const ffl_shape_part *outline_parts; /* the mesh keeps what lies in their rings, but not holes */
    size_t outline_count;
    const ffl_shape_part *track_parts; /* their lines are raised on the surface */
    size_t track_count;
    double track_width, track_height; /* 0: what suits the mesh */
    /* A solid that is wider or deeper than this is cut into pieces. Each goes to `path` with _x0_y0 and
     * so on before its extension, counting from the north-west. */
    double bed[2];
    int32_t *file_count; /* if not NULL, gets how many files were written */
    int32_t outline;     /* an ffl_outline, in place of `outline_parts` */
    int32_t reserved;
} ffl_write_mesh_options;

FFL_API void ffl_write_mesh_options_init(ffl_write_mesh_options *options, size_t size);

/* Writes a mesh of the window, in bands. `context` lends its threads. `options` may be NULL. */
FFL_API ffl_status ffl_write_mesh(ffl_context *context, const ffl_world *world,
                                  const ffl_window *window, const char *path,
                                  const ffl_write_mesh_options *options, const ffl_monitor *monitor,
                                  ffl_error *error);

/* ---- Railways and roads */

typedef struct ffl_line_summary {
    double length, steepest_grade;
    double tightest_radius; /* infinite if it is straight */
    double on_land;         /* the share of its length, 0 to 1, that is not over water */
    double shares[8];       /* of each ffl_structure */
} ffl_line_summary;

typedef struct ffl_write_line_options {
    uint32_t size;
    /* The main line is written from the start of `leg`, toward higher legs or, if `west` is 1, lower
     * ones, for `length` metres: 1 to 1e8. Default all 0, and a length of 0 is that of one leg. */
    int32_t west;
    int64_t leg;
    double length;

    double origin_x, origin_z; /* the place in the world that a GLB counts from; default 0 */
    int32_t detail;            /* of a GLB, an ffl_track_detail; default -1: by the length */
    int32_t reserved;

    const ffl_line *line;       /* written whole, in place of the main line; default NULL */
    const char *format;         /* "csv", "geojson" or "glb"; default NULL: by the path's extension */
    const ffl_file_info *place; /* the world's file, for georeferencing; may be NULL */
    ffl_line_summary *summary;  /* if not NULL, gets what was written */
    double
        *tallest_bridge; /* if not NULL, gets the most that a deck stands over ground or water, or 0 */
} ffl_write_line_options;

FFL_API void ffl_write_line_options_init(ffl_write_line_options *options, size_t size);

/* Writes a line as a table, as map features or as a mesh of its track; see docs/route.md. With a NULL
 * `path` it only fills the summary. `options` may be NULL, and so may `world` if they give a line. */
FFL_API ffl_status ffl_write_line(const ffl_world *world, const char *path,
                                  const ffl_write_line_options *options, const ffl_monitor *monitor,
                                  ffl_error *error);

/* ---- Pictures */

/* Writes a PNG from 4 bytes a pixel (red, green, blue, alpha), rows packed, top row first. Alpha is
 * left out if every pixel is opaque. */
FFL_API ffl_status ffl_write_picture(ffl_context *context, const char *path, const uint8_t *pixels,
                                     int32_t width, int32_t height, ffl_error *error);

#ifdef __cplusplus
}
#endif

#endif
