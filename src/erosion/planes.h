/* A plane holds one value for each sample of a landmass. */
#ifndef FFL_EROSION_PLANES_H
#define FFL_EROSION_PLANES_H

#include <stdbool.h>
#include <stddef.h>

/* The address of one of these is a plane's name, so any file can define planes of its own. */
typedef struct ffl_plane {
    size_t bytes; /* for each sample */
    bool kept;    /* for the next level to read, and in the solved landmass */
    bool stays;   /* until the last stage of its level, for stages that use it only if it is there */
} ffl_plane;

enum { FFL_MOST_LIVE_PLANES = 24 };

typedef struct ffl_planes {
    int count;
    const ffl_plane *names[FFL_MOST_LIVE_PLANES];
    void *values[FFL_MOST_LIVE_PLANES];
} ffl_planes;

/* NULL if it is not there. */
static inline void *ffl_plane_in(const ffl_planes *planes, const ffl_plane *name)
{
    for (int i = 0; i < planes->count; i++)
        if (planes->names[i] == name)
            return planes->values[i];
    return NULL;
}

#endif
