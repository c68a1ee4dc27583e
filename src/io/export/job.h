/* What the parts of an export share: its settled options, its target, and the tile in hand. */
#ifndef FFL_IO_EXPORT_JOB_H
#define FFL_IO_EXPORT_JOB_H

#include "farfell/export.h"
#include "io/export/batch.h"
#include "io/export/footprint.h"
#include "shared/text_out.h"

enum { IO_MAX_TILES = 1 << 18, IO_MAX_LEVELS = 6, IO_NAME_BYTES = 96 };

#define IO_RECORDS "records" /* the folder of the files that are only Farfell's */

/* Metres. Earthworks in cells this fine, and a mesh this true to them, leave a track's ballast clear.
 */
#define IO_CELL_THAT_BEDS_TRACK 4.0
#define IO_ERROR_UNDER_TRACK 0.3

typedef struct io_name {
    char text[IO_NAME_BYTES];
} io_name;

typedef struct io_export {
    ffl_context *context;
    const ffl_world *world;
    const ffl_file_info *file; /* of its first heightmap, or NULL */
    const ffl_place *place;
    void *edits; /* as they are saved, or NULL */
    size_t edits_bytes;
    const struct io_target *target;
    const char *folder;
    ffl_export_options options; /* with no default left unsettled */
    ffl_window first_tile;
    double origin_x, origin_z; /* its first sample, in the world */
    int32_t step;              /* samples from one tile to the next */
    int32_t tile_count;        /* row after row; or in a pyramid, its blocks */
    uint32_t key;              /* the manifest's checksum, which ties records to these settings */
    bool has_railway, has_usual_range;
    bool has_lines; /* a railway or a road */
    bool has_masks; /* and lakes */

    /* The job owns these. Each pointer is NULL if the export has no use for it. */
    io_footprint footprint; /* always has `wanted`, but is opened only for a tileset or a pyramid */
    struct io_globe *globe;
    struct io_pyramid *pyramid;
    struct io_named *named;
    size_t named_count;
    ffl_drape *drape;
    double drape_gain; /* its pixels to a cell */
} io_export;

typedef struct io_tile {
    const io_export *job;
    int32_t index, column, row; /* from the north-west; a pyramid's block has only the first */
    ffl_window window;
    const ffl_monitor *monitor; /* only cancels */
    ffl_error *error;

    /* Layers. Those that the target does not ask for are NULL. */
    float *heights, *normals, *water, *flow, *wear, *deposit;
    uint8_t *colours, *splat, *relief;
    uint8_t *outside; /* in a tileset: as the footprint marks it */

    io_batch files;
    void **kept; /* from one tile of a thread to the next, for a target that has `forget` */

    /* For its record. */
    size_t clipped;
    json_t *pieces; /* in a tileset: the extent of each mesh, or null if it has no ground */
} io_tile;

typedef struct io_target {
    const char *name;
    const int32_t *sides; /* ascending, ending with 0; NULL for any */
    int32_t usual_side;
    int32_t overlap;    /* samples that neighbours share */
    int32_t most_tiles; /* on an axis, half of them each side of the origin; 0 for no such limit */
    ffl_axes axes;
    int32_t usual_levels; /* 0 unless tiles are meshes */
    bool has_range, has_normals, has_splat, is_tileset;
    bool is_pyramid;       /* its files are a web map's z/x/y, over the area of the tiles */
    bool is_on_ellipsoid;  /* on the globe, its heights count from that */
    const char *mask_help; /* how the engine takes masks; a pyramid has none */
    /* Fits a mask of a tile's samples, in place, to the size that it returns; may be NULL. */
    int32_t (*fit_mask)(uint8_t *mask, int32_t side);
    const char *script_name, *script; /* that imports the export; NULL if there is none */
    /* Refuses what the engine cannot take; may be NULL. */
    ffl_status (*check)(const io_export *job, ffl_error *error);
    /* The target's own files of a tile, with "*" for the tile's name. Empty past the last. */
    io_name (*file)(const io_export *job, int32_t index);
    ffl_status (*write_tile)(io_tile *tile);
    void (*forget)(void *kept); /* optional */
    /* Prints how to import, and returns the same numbers for the manifest. */
    json_t *(*explain)(const io_export *job, ffl_text_out *text);
    const char *index_name; /* of the file that lists all tiles; NULL if there is none */
    ffl_status (*write_index)(const io_export *job, const ffl_monitor *monitor, io_batch *files);
} io_target;

extern const io_target ffl_io_unreal, ffl_io_unity, ffl_io_godot, ffl_io_gltf, ffl_io_3dtiles,
    ffl_io_quantized_mesh, ffl_io_terrain_rgb;

/* ---- plan.c */

/* Checks the options of a job whose other fields are set, and fills in their defaults. Close it
 * whether or not this succeeds. */
ffl_status ffl_io_export_settle(io_export *job, const char *target, const ffl_monitor *monitor,
                                ffl_error *error);
void ffl_io_export_close(io_export *job);

/* ---- names.c */

io_name ffl_io_name(const char *format, ...) IO_PRINTF(1);
io_name ffl_io_tile_name(const io_export *job, int32_t index);
io_name ffl_io_tile_file(const char *pattern, const char *tile_name);

/* The name of one of the tile's files. */
io_name ffl_io_own_file(const io_tile *tile, const char *pattern);

/* As a target's `file`, but with the files that every target has before its own. */
io_name ffl_io_export_file(const io_export *job, int32_t index);

/* From metres east and south of the export's first sample, and a height, to the target's axes. On
 * the globe that is the tileset's frame. */
void ffl_io_export_place(const io_export *job, double east, double height, double south, double *out);

/* The samples of a square of the tile's cells. */
ffl_window ffl_io_tile_square(const io_tile *tile, int32_t west, int32_t north, int32_t cells);

/* Where the engine is to put the tile. */
void ffl_io_tile_position(const io_export *job, int32_t column, int32_t row, double *out);

/* ---- manifest.c: makes the folder this export's, or finds that it is, and sets the key. */
ffl_status ffl_io_export_claim(io_export *job, const ffl_recipe *recipe, const ffl_monitor *monitor,
                               ffl_error *error);

/* ---- tile.c: makes the tile of this index, and records it. `*memory` is kept from one to the next. */
ffl_status ffl_io_make_tile(io_tile *tile, void **memory);

/* ---- features.c */
#define IO_PROPS_FILE "props_*.csv"
#define IO_RIVERS_FILE "rivers_*.csv"
#define IO_RAILS_FILE "rails_*.csv"

/* Fails, with no work, if the props of a tile could not be listed. */
ffl_status ffl_io_check_props(const io_export *job, ffl_error *error);
ffl_status ffl_io_write_props(io_tile *tile);
ffl_status ffl_io_write_rivers(io_tile *tile);
ffl_status ffl_io_write_rails(io_tile *tile);

/* ---- rails.c */

/* Visits the legs of the main line that may come within the window. */
typedef ffl_status io_leg_visitor(void *user, int64_t leg, const ffl_line *line);
ffl_status ffl_io_each_leg(const io_tile *tile, const ffl_window *window, io_leg_visitor *visit,
                           void *user);

/* An unbroken part of a leg, from the start of step `first` to that of step `last`. */
typedef struct io_run {
    const ffl_line *line;
    int64_t leg, steps, first, last;
} io_run;

double ffl_io_run_distance(const io_run *run, int64_t step);

/* Visits the main line's runs within a square of the tile's cells. */
typedef ffl_status io_run_visitor(void *user, const io_run *run);
ffl_status ffl_io_each_run(const io_tile *tile, int32_t west, int32_t north, int32_t cells,
                           io_run_visitor *visit, void *user);

/* ---- preview.c */
#define IO_THUMBNAIL_FILE IO_RECORDS "/*.png"
ffl_status ffl_io_write_thumbnail(io_tile *tile);
ffl_status ffl_io_write_preview(const io_export *job, const ffl_monitor *monitor, io_batch *files);

#endif
