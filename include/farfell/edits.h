/* Changes to the ground that a game makes as it runs: craters, trenches, level yards and paint.
 * They lie over a world's features, and are saved apart from its recipe. See docs/edits.md.
 *
 *   ffl_edits_apply(edits, &crater, &error);
 *   ffl_edits_make_world(edits, &world, &error);     an immutable world with all edits so far
 *   ffl_stream_change_world(stream, world, &error);  remakes the chunks that differ
 *   ffl_world_destroy(world);
 *
 * A call that changes an ffl_edits must not overlap another call on it. The worlds made from it never
 * change, so other threads may sample and stream them meanwhile. */
#ifndef FARFELL_EDITS_H
#define FARFELL_EDITS_H

#include "farfell/surface.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The largest radius, and the largest height or sum of heights either way, in metres. */
#define FFL_MAX_EDIT_RADIUS 1e6
#define FFL_MAX_EDIT_HEIGHT 1e6

typedef struct ffl_edits ffl_edits;

typedef struct ffl_edits_options {
    uint32_t size;
    int32_t undo_steps; /* the latest steps that can be undone, up to 2^24. Default 256 */
    /* Metres between the finest cells of the edits, from 1/64 to 1024. Default 0.5. Loaded edits have
     * the spacing that they were saved with. */
    double spacing;
} ffl_edits_options;

FFL_API void ffl_edits_options_init(ffl_edits_options *options, size_t size);

/* No edits yet, over `world`, which they keep alive. `options` may be NULL for the defaults. */
FFL_API ffl_status ffl_edits_create(const ffl_world *world, const ffl_edits_options *options,
                                    ffl_edits **edits, ffl_error *error);
FFL_API void ffl_edits_destroy(ffl_edits *edits);

/* Lays the edits, and their history, over another world of the same context. Here and wherever a world
 * is given for edits to lie over, any edits that it has itself are left out. */
FFL_API ffl_status ffl_edits_set_world(ffl_edits *edits, const ffl_world *world, ffl_error *error);

/* Owned by the edits, and kept up to date; may grow. */
typedef struct ffl_edits_info {
    uint64_t key;   /* a hash of the edits alone, the same on every machine; 0 if there are none */
    uint64_t bytes; /* of memory, without the history */
    double spacing;
    int32_t undo_count, redo_count; /* steps that can be taken */
} ffl_edits_info;

FFL_API const ffl_edits_info *ffl_edits_get_info(const ffl_edits *edits);

/* ---- Editing */

typedef enum ffl_edit_kind {
    FFL_EDIT_RAISE,   /* by `height` */
    FFL_EDIT_LOWER,   /* by `height` */
    FFL_EDIT_FLATTEN, /* to `height` */
    FFL_EDIT_SMOOTH,  /* takes out bumps up to about half the radius across */
    FFL_EDIT_PAINT,   /* leaves the heights alone */
    FFL_EDIT_RESTORE  /* takes away earlier edits, both of heights and of paint */
} ffl_edit_kind;

/* Lower case, such as "raise". Counts from 0 and returns NULL past the last. */
FFL_API const char *ffl_edit_kind_name(ffl_edit_kind kind);

/* One dab of a round brush. */
typedef struct ffl_edit {
    uint32_t size;
    int32_t kind; /* an ffl_edit_kind */
    double x, z;
    double radius;    /* at least the edits' spacing. Default 4 */
    double core;      /* the share of the radius, 0 to 1, with the full effect. Default 0.25 */
    double height;    /* metres. Default 1 */
    double strength;  /* 0 to 1: multiplies the effect. Default 1 */
    int32_t material; /* an ffl_material to paint, with any kind but restore. Default -1: none */
    int32_t joins;    /* 1: is undone together with the edit before it, as in one stroke. Default 0 */
} ffl_edit;

FFL_API void ffl_edit_init(ffl_edit *edit, size_t size);

/* After a failure, nothing has changed. Only smoothing samples the ground. */
FFL_API ffl_status ffl_edits_apply(ffl_edits *edits, const ffl_edit *edit, ffl_error *error);

/* Each returns false if there is no step to take. A new edit ends what could be redone. */
FFL_API bool ffl_edits_undo(ffl_edits *edits);
FFL_API bool ffl_edits_redo(ffl_edits *edits);

/* A world with the edits as they are now, for you to destroy. This copies none of them. */
FFL_API ffl_status ffl_edits_make_world(const ffl_edits *edits, ffl_world **world, ffl_error *error);

/* ---- Saving. The bytes are the same on every machine, and hold no history. For files, see
 * <farfell/edits_file.h>. */

/* Sets `size` to the number of bytes, and writes them if `capacity` is enough. With less it fails with
 * FFL_ERROR_LIMIT, unless `bytes` is NULL, which only asks for the size. */
FFL_API ffl_status ffl_edits_save(const ffl_edits *edits, void *bytes, size_t capacity, size_t *size,
                                  ffl_error *error);

/* As ffl_edits_create, from saved bytes. Damage gives FFL_ERROR_FORMAT. */
FFL_API ffl_status ffl_edits_load(const ffl_world *world, const void *bytes, size_t size,
                                  const ffl_edits_options *options, ffl_edits **edits,
                                  ffl_error *error);

#ifdef __cplusplus
}
#endif

#endif
