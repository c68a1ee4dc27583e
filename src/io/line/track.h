/* Track meshes in a GLB: a node for each short span, so that positions stay small, with a primitive for
 * each material. */
#ifndef FFL_IO_LINE_TRACK_H
#define FFL_IO_LINE_TRACK_H

#include "io/write/gltf.h"

enum { IO_TRACK_MATERIALS = 32 }; /* the bits of a span's `only` */

typedef struct io_track {
    io_gltf *file;
    int32_t detail;
    double origin_x, origin_z; /* the place in the world that is the file's 0 */
    const ffl_monitor *monitor;
    ffl_error *error;

    int32_t node_count;
    double low[3],
        high[3]; /* of all that has been added, in the file; unset while there are no nodes */
    int materials[IO_TRACK_MATERIALS]; /* 1 + the index in the file; 0 until one is used */

    /* Curves the track with the Earth; may be NULL. */
    void (*bend)(const void *user, const double *translation, float *positions, float *normals,
                 size_t count);
    const void *bend_user;
} io_track;

ffl_status ffl_io_add_track(io_track *track, const ffl_line *line, double start, double end);

#endif
