/* What a recipe's section "place" asks for. */
#ifndef FFL_IO_PLACE_SITE_H
#define FFL_IO_PLACE_SITE_H

#include "io/place/shape.h"

typedef struct io_site {
    bool has_origin;
    double origin[2];
    io_crs crs;         /* its text is NULL if none was given */
    double cell;        /* 0 if not given */
    double scale_error; /* likewise */

    const char *cut_key; /* that makes the cut, or NULL if there is none */
    bool cuts_files;     /* there is one, and it is not only of the window */
    const char *outline; /* the polygon's file, which the recipe owns; or NULL */
    double centre[2];
    double width[2]; /* 0 unless the cut is a rectangle around the centre */
    /* Longitudes and latitudes all over a box, or round a polygon. For a rectangle they are rough. */
    double *points;
    size_t count;
} io_site;

/* Free it whether or not this succeeds. */
ffl_status ffl_io_site_read(const ffl_recipe *recipe, io_site *site, ffl_error *error);
void ffl_io_site_free(io_site *site);

/* The rectangle of the world around the cut. */
ffl_status ffl_io_site_area(const io_site *site, const io_frame *frame, ffl_area *area,
                            ffl_error *error);

/* A recipe's heightmap nodes, in the order in which it draws on them. */
typedef struct io_heightmaps {
    ffl_node *nodes;
    size_t count;
    size_t of_ground; /* so many come first that feed the root's height; the rest are masks */
} io_heightmaps;

/* Free `nodes` whether or not this succeeds. */
ffl_status ffl_io_list_heightmaps(const ffl_recipe *recipe, io_heightmaps *list, ffl_error *error);

/* The node's file, if it has one whose place on a map counts. */
const ffl_file_info *ffl_io_placed_file(const ffl_recipe *recipe, ffl_node node);

#endif
