/* Finds which of many numbered rectangles meet another: a balanced tree of bounding boxes. */
#ifndef FFL_WORLD_FEATURES_INDEX_H
#define FFL_WORLD_FEATURES_INDEX_H

#include "base/job.h"
#include "farfell/world.h"

typedef struct ffl_area_index {
    struct ffl_index_entry *entries; /* free with ffl_free */
    size_t count;
} ffl_area_index;

/* Rectangle i is `stride` bytes after rectangle i - 1. There are from 1 to 2^32 - 1 of them. */
ffl_status ffl_area_index_build(ffl_context *context, const ffl_area *first, size_t stride,
                                size_t count, ffl_area_index *index, ffl_error *error);

/* Numbers of rectangles, lowest first, in scratch memory. */
typedef struct ffl_found {
    uint64_t *numbers;
    size_t count;
    size_t tested; /* boxes that the search looked at */
} ffl_found;

ffl_status ffl_area_index_find(ffl_job *job, const ffl_area_index *index, ffl_area area,
                               ffl_found *found);

/* Calls `visit` with the same numbers in the same order, and needs no memory. */
void ffl_area_index_visit(const ffl_area_index *index, ffl_area area,
                          void (*visit)(void *user, size_t number), void *user);

/* The same for those that are `wanted`, which is much quicker if few are. */
void ffl_area_index_visit_if(const ffl_area_index *index, ffl_area area,
                             bool (*wanted)(void *user, size_t number),
                             void (*visit)(void *user, size_t number), void *user);

#endif
