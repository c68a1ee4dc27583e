/* The files that a heightmap node names. Each is loaded when its samples are first needed, and only so
 * many are kept. */
#ifndef FFL_IO_JOIN_SOURCES_H
#define FFL_IO_JOIN_SOURCES_H

#include "io/os/os.h"
#include "io/place/site.h"
#include "io/read/heightmap.h"

typedef struct io_source {
    char *path;
    bool is_named; /* and not just found in a folder */

    /* From its header. */
    int32_t width, height;
    bool has_transform, has_sidecar;
    double transform[6];
    io_crs crs;       /* its text is NULL if it has none */
    bool names_crs;   /* and was not just taken to be in degrees */
    bool is_surveyed; /* false while all this is only told by its name */
    bool is_wanted;   /* it meets the area */
    double cell[2];   /* metres on the ground */

    bool is_foretold; /* a point cloud among other files, until the clouds have been pooled */
    io_files pooled;  /* the other tiles of its cloud */

    io_heightmap *map; /* NULL while it is closed */
    ffl_raster raster; /* width 0 until it is loaded */
    size_t users;
    uint64_t last_use;
} io_source;

typedef struct io_sources {
    io_source *all;
    size_t count;
    char name[200]; /* of them all, for messages */
    io_keys *keys;
    io_crs assumed; /* for those that name none */
    io_files files;
    io_loading alone;      /* how to load a file that is the only one */
    ffl_listener listener; /* while the node is being opened */

    os_lock lock; /* over the rest, and over what is open of each source */
    size_t open_count;
    uint64_t bytes, uses;
} io_sources;

/* Lists the node's files and reads their headers. Free them whether or not this succeeds. */
ffl_status ffl_io_sources_open(io_sources *sources, const ffl_recipe *recipe, ffl_node node,
                               const io_site *site, ffl_error *error);
void ffl_io_sources_free(io_sources *sources);

/* Reads the header of one that is not yet surveyed. */
ffl_status ffl_io_source_survey(io_sources *sources, io_source *source, ffl_error *error);

/* Loads it, unless it is loaded. Only while no other thread has the sources. */
ffl_status ffl_io_source_load(io_sources *sources, io_source *source, io_loading how, ffl_error *error);

/* These two are for any thread. A part lies within the source, and is written packed. The range is of
 * the part, or of more; `*low` and `*high` are only widened. */
ffl_status ffl_io_source_read(io_sources *sources, io_source *source, const ffl_window *part,
                              float *heights, ffl_error *error);
ffl_status ffl_io_source_range(io_sources *sources, io_source *source, const ffl_window *part,
                               double *low, double *high, ffl_error *error);

void ffl_io_source_close(io_sources *sources, io_source *source);
void ffl_io_source_free(io_source *source);

/* By more than a projection's stretch. */
static inline bool ffl_io_is_finer(const io_source *a, const io_source *b)
{
    return a->cell[0] * a->cell[1] < (1 - 2 * IO_MOST_STRETCH) * b->cell[0] * b->cell[1];
}

static inline const char *ffl_io_crs_of(const io_source *source)
{
    return source->crs.text ? source->crs.text : "";
}

#endif
