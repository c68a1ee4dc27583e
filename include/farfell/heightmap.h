/* libfarfell_io: what is known of the heightmap files that a recipe reads. */
#ifndef FARFELL_HEIGHTMAP_H
#define FARFELL_HEIGHTMAP_H

#include "farfell/text.h"

#ifdef __cplusplus
extern "C" {
#endif

struct ffl_shape;

/* What ffl_recipe_open found in a heightmap file, or made of several. Owned by the library; may grow.
 */
typedef struct ffl_file_info {
    const char *path;
    const char *format; /* for a person, such as "PNG, 16-bit grey" */
    const char *found;  /* for a person: what the file states about itself, a fact a line */
    const char *crs;    /* WKT, or "" */
    double step;        /* metres between the values that the file can hold; 0 if it holds floats */
    ffl_window extent;  /* where its samples lie in the world */
    /* Its place on the globe, if `has_transform`: the north-west corner of sample (i, j) is at
     * (t[0] + i * t[1] + j * t[2], t[3] + i * t[4] + j * t[5]) in `crs`. */
    double transform[6];
    int32_t has_transform;
    int32_t range_is_known; /* 0 if it is huge, was opened as `partial`, and was not read through */
    /* Every local file that the heights depend on, each once: `path` first, then in the order of their
     * names its sidecar, .prj, world file and .aux.xml, and all that a VRT draws on. An archive stands
     * for its members. */
    const char *const *files;
    size_t file_count;
    const struct ffl_shape *outline; /* the polygons that the ground is cut to, or NULL; see place.h */
} ffl_file_info;

/* The file behind the recipe's first heightmap that is no feature's mask, or NULL. It lasts as long as
 * that heightmap. */
FFL_API const ffl_file_info *ffl_recipe_get_file(const ffl_recipe *recipe);

/* Writes NaN over the voids among `count` heights in memory, by the rules for a file of floats. If the
 * voids are `declared`, as a file's header or a mask does, the usual marks count only where they lie
 * far from all other values. Returns a mark that was found, or NaN. */
FFL_API float ffl_clear_voids(float *heights, size_t count, int32_t declared);

#ifdef __cplusplus
}
#endif

#endif
