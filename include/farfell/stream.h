/* Endless ground around a moving viewer, as chunks that are built in the background.
 *
 * Call ffl_stream_update once a frame. Upload the chunks that arrived, free the ones that left, and
 * draw the rest. docs/streaming.md has a whole loop and the vertex shader.
 *
 * Calls on one stream must not overlap, except that any number of queries may run at once. */
#ifndef FARFELL_STREAM_H
#define FARFELL_STREAM_H

#include "farfell/mesh.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A square of ground. Owned by the stream; may grow. Only `user` is yours to write.
 *
 * Its vertices are a grid of (cells + 3)^2, north row first. The inner ones are the samples of
 * `window`; the outer ring repeats the edge lower down, as a skirt. Vertices beyond a heightmap's
 * extent are drawn in to its edge. */
typedef struct ffl_chunk {
    ffl_window window; /* cells + 1 samples on a side */
    double x, z;       /* the north-west corner; vertices are relative to it, and Y is the height */
    double size_x, size_z;
    float low, high; /* bounds on Y at any morph, without the skirt */
    int32_t level;   /* 0 is the finest; each level doubles the spacing */
    int32_t vertex_count;

    void *user; /* NULL at first */

    const float *positions; /* 3 floats a vertex */
    const float *normals;   /* 3 floats */
    const uint8_t *colours; /* 4 bytes, as FFL_LAYER_COLOUR; NULL if not asked for */

    /* What the next coarser level shows at each vertex. */
    const float *parent_heights;
    const float *parent_normals;
    const uint8_t *parent_colours;

    /* Set while the chunk is drawn. How far the north-west, north-east, south-west and south-east
     * corners are blended to the parent, 0 to 1. Interpolate it across the chunk, and neighbours
     * meet exactly and detail never pops. Ignore it, and the skirts hide the gaps. */
    float morph[4];
    const struct ffl_chunk *parent; /* has arrived and is not freed; NULL at the coarsest level */
} ffl_chunk;

typedef struct ffl_stream_options {
    uint32_t size;
    int32_t cells; /* on a chunk's side: an even number from 4 to 252. Default 32 */
    /* Levels of detail, up to 24. With 1, all chunks are equal. Default 0: as many as make the
     * coarsest chunk cover 32 km, or half of a heightmap. */
    int32_t levels;
    int32_t colours;             /* 1 (default) to fill vertex colours */
    double spacing_x, spacing_z; /* of the finest level. Default 0: the heightmap's own, or 1 m */

    /* Chunks never take more than `budget_bytes` (default 192 MiB): detail gives way, then distance.
     * Each is charged `user_bytes` (default 0) on top of its own, for what you attach to it. */
    uint64_t budget_bytes;
    uint64_t user_bytes;

    /* The share of full detail at which a new world replaces the old, up to 1. Default 0.125. */
    double draft;
    double morph_seconds; /* how long detail takes to blend in. Default 0.4 */

    /* Optional. Runs on a worker after a chunk's vertices are made, to attach what else it needs:
     * textures, trees, a collision shape. Pass `monitor` on, so that stale work stops early. Any
     * status but FFL_OK discards the chunk. */
    ffl_status (*prepare)(void *user, const ffl_world *world, ffl_chunk *chunk,
                          const ffl_monitor *monitor, ffl_error *error);
    /* Optional. Runs once for every chunk whose `user` is not NULL, even one that never arrived, just
     * before its memory goes: always within your call to update, finish or destroy. */
    void (*release)(void *user, ffl_chunk *chunk);
    void *user;
    void *reserved_pointer;

    /* A new world waits this long for its draft, in the views' seconds. It is then shown as soon as its
     * coarsest ground is there, with what detail it has. Default 0: it waits for the whole draft. */
    double draft_seconds;
} ffl_stream_options;

FFL_API void ffl_stream_options_init(ffl_stream_options *options, size_t size);

typedef struct ffl_stream ffl_stream;

/* `options` may be NULL for the defaults. A stream keeps its worlds alive. */
FFL_API ffl_status ffl_stream_create(const ffl_world *world, const ffl_stream_options *options,
                                     ffl_stream **stream, ffl_error *error);

/* Cancels the work in hand and waits for it to stop. */
FFL_API void ffl_stream_destroy(ffl_stream *stream);

/* The indices that all chunks share, counter-clockwise from above. They last as long as the stream. */
FFL_API const uint16_t *ffl_stream_get_indices(const ffl_stream *stream, ffl_topology topology,
                                               size_t *count);

/* ---- Each frame */

typedef struct ffl_view {
    uint32_t size;
    int32_t max_arrivals; /* chunks begun between two updates, which bounds your uploads. Default 64 */
    double position[3];   /* of the eye */
    double distance;      /* metres, measured level. Default 50,000 */
    double seconds;       /* since the last update. Default 1/60 */

    /* Chunks split until their estimated error on screen is under `max_error_pixels` (default 1.5),
     * worst first, or until the ground all round has `max_triangles` (default 2.4 million). */
    double focal_pixels; /* viewport height / (2 tan(vertical field of view / 2)). Default 935 */
    double max_error_pixels;
    uint64_t max_triangles;

    /* Places to load ahead of need, such as a teleport's far end or the ground under a distant body:
     * at the finest level inside, and coarsely to the view distance. They stay while listed. */
    const ffl_area *places;
    size_t place_count; /* up to 256 */

    /* An update waits for, and helps with, up to this many chunks to show an edit in time: see
     * ffl_stream_change_world. Default 64. With 0 it never waits. */
    int32_t max_awaited;
    int32_t reserved;

    /* The level part of the way that the eye looks, of any length. Detail on that side is made first.
     * Default 0: all sides alike. */
    double facing_x, facing_z;
} ffl_view;

FFL_API void ffl_view_init(ffl_view *view, size_t size);

/* Owned by the stream, and valid until its next update; may grow. */
typedef struct ffl_frame {
    ffl_chunk *const *arrived; /* new since the last frame; each stays valid until it is in `freed` */
    size_t arrived_count;
    ffl_chunk *const *freed; /* readable for the last time */
    size_t freed_count;
    ffl_chunk *const *drawn; /* all round the viewer, with no overlap; cull them to your frustum */
    size_t drawn_count;

    /* The drawn ground has no hole within this many metres. It is the view distance, except at the
     * start, after a jump to ground that is not loaded, or where the budget is too small. */
    double reach;
    uint64_t bytes;         /* charged to the budget */
    const ffl_world *world; /* the one that is drawn */
    size_t pending;         /* chunks known to be needed and not yet built */
    int32_t settled;        /* 1: nothing more will change until the view or the world does */
    int32_t reserved;
} ffl_frame;

/* Never waits for a chunk, but see ffl_stream_change_world. If the context has no workers, it builds
 * two chunks itself. If a chunk could not be built, this returns why and tries again later; `frame` is
 * filled even then, and must be handled as usual. */
FFL_API ffl_status ffl_stream_update(ffl_stream *stream, const ffl_view *view, const ffl_frame **frame,
                                     ffl_error *error);

/* As update, but works until the frame is settled: for loading screens and screenshots. It returns
 * sooner only if it needs the memory of the chunks in `freed`; handle that frame and call again. */
FFL_API ffl_status ffl_stream_finish(ffl_stream *stream, const ffl_view *view,
                                     const ffl_monitor *monitor, const ffl_frame **frame,
                                     ffl_error *error);

/* Changes to another world of the same context. The old ground stays until the new is ready, and then
 * all of it changes in one frame. If the worlds differ only within `changed`, only the chunks there
 * are rebuilt; NULL rebuilds all. A change under way is completed first and later ones are merged,
 * so this may be called every frame while a slider is dragged. */
FFL_API ffl_status ffl_stream_set_world(ffl_stream *stream, const ffl_world *world,
                                        const ffl_area *changed, ffl_error *error);

/* The same, but the stream finds the chunks that differ, by ffl_world_area_key, and keeps all others.
 * So `prepare` must depend only on the world within a few cells of its chunk.
 *
 * If only the edits differ, the second update from now shows them, unless more than `max_awaited`
 * chunks are then still to be made. Any other change takes as long as it needs, and delays no update.
 */
FFL_API ffl_status ffl_stream_change_world(ffl_stream *stream, const ffl_world *world,
                                           ffl_error *error);

/* ---- Queries. They see the loaded triangles as last drawn, morph included, and never wait. Each
 * returns hit->found, which is 0 where no ground is loaded. */

FFL_API bool ffl_stream_probe(const ffl_stream *stream, double x, double z, ffl_hit *hit);

/* The first ground within `reach` metres. `direction` need not be of unit length. */
FFL_API bool ffl_stream_raycast(const ffl_stream *stream, const double origin[3],
                                const double direction[3], double reach, ffl_hit *hit);

#ifdef __cplusplus
}
#endif

#endif
