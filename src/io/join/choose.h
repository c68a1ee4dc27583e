/* Which of a node's files meet an area. */
#ifndef FFL_IO_JOIN_CHOOSE_H
#define FFL_IO_JOIN_CHOOSE_H

#include "io/join/sources.h"

/* An area as one coordinate system sees it. */
typedef struct io_view {
    const char *crs; /* NULL until it is first used */
    double points[2 * IO_NET];
    double period;
} io_view;

/* The same area again and again, in whatever system is asked for. */
typedef struct io_region {
    const char *crs; /* of the net; NULL for longitude and latitude */
    double net[2 * IO_NET];
    io_view view;
} io_region;

/* Of the rectangle of a world. */
void ffl_io_region_of(io_region *region, const io_frame *frame, ffl_area area);

/* Brings the region's `view` into that system, with its points near to each other. */
ffl_status ffl_io_region_view(io_region *region, const char *crs, ffl_error *error);

/* A file whose map repeats may lie in a region more than once, as one of the whole globe does at the
 * antimeridian. Each time is a meeting. */
enum { IO_MAX_MEETINGS = 3 };
typedef struct io_meeting {
    double transform[6]; /* the file's, moved by whole periods */
    ffl_window part;     /* of its samples */
} io_meeting;

ffl_status ffl_io_find_meetings(io_region *region, const io_source *source,
                                io_meeting meetings[IO_MAX_MEETINGS], int *count, ffl_error *error);

/* Refuses files that cannot be joined or cut. */
ffl_status ffl_io_check_sources(io_sources *sources, const io_site *site, ffl_error *error);

/* Sets `is_wanted` of each, and surveys those that are. */
ffl_status ffl_io_want_region(io_sources *sources, io_region *region, ffl_error *error);

/* The same for the site's cut, or all of them if there is none. Refuses a cut that meets no file, and a
 * file that was named in vain. */
ffl_status ffl_io_want_cut(io_sources *sources, const io_site *site, ffl_error *error);

/* IO_NET points over it, in its own system. */
void ffl_io_source_net(const io_source *source, double points[2 * IO_NET]);

#endif
