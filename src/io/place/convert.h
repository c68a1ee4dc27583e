/* Coordinate systems, and positions from one to another. PROJ does the work, in the GDAL module. A
 * system is WKT or a code, and NULL stands for longitude and latitude: of WGS 84, unless the other
 * system is of another body. Points are pairs of east and north. */
#ifndef FFL_IO_PLACE_CONVERT_H
#define FFL_IO_PLACE_CONVERT_H

#include "io/read/grid.h"

#define IO_RADIANS (3.14159265358979323846 / 180)

/* In place. A point that has no position in `to` becomes NaN. `heights` may be NULL; otherwise they are
 * converted too, and the call fails rather than guess at them. */
ffl_status ffl_io_convert(const char *from, const char *to, double *points, double *heights,
                          size_t count, ffl_error *error);

/* Gives the metres to add to a height in `crs`, at each longitude and latitude, to count it from the
 * WGS 84 ellipsoid; and the name of the system that it took the heights to be in. If `crs` is NULL or
 * says nothing of heights, that is the geoid EGM96. Fails if PROJ lacks the geoid. */
ffl_status ffl_io_find_geoid(const char *crs, const double *degrees, size_t count, double *lifts,
                             char name[96], ffl_error *error);

/* These two fill a `crs` that starts as zeros; the caller frees its text. The first takes what a user
 * may type. The second makes one that is true to scale around a longitude and latitude, on the body of
 * `like` and with its heights. */
ffl_status ffl_io_name_crs(const char *text, io_crs *crs, ffl_error *error);
ffl_status ffl_io_local_crs(const char *like, const double centre[2], io_crs *crs, ffl_error *error);

/* Whether positions, heights aside, mean the same in both. Here "" is the system of files with none. */
bool ffl_io_is_same_crs(const char *a, const char *b);

/* The kind that is laid along the equator, and is not meant to be true to scale. */
bool ffl_io_is_mercator(const char *crs);

/* Whether it counts westward, as some national grids do. Its map is then upside down or mirrored. */
bool ffl_io_runs_west(const char *crs);

/* How far east one goes in it to come round the globe, or 0 if it does not repeat. */
double ffl_io_crs_period(const char *crs);
#define IO_LONGEST_TURN 400 /* a period of up to this is in degrees or grads */

/* The same position, as near to `near` as whole periods bring it. */
double ffl_io_wrap(double east, double near, double period);

/* ---- A world on a map */

typedef struct io_frame {
    const char *crs;     /* "" if the map has none */
    double transform[6]; /* as in ffl_place_info */
    double middle;       /* the easting of the world's middle, which longitudes are brought near to */
} io_frame;

/* Of a file that has a transform. It lasts as long as the file. */
io_frame ffl_io_frame_of(const ffl_file_info *file);

/* The transform, as in ffl_file_info, of the cells around a window's samples. */
void ffl_io_cells_of(const io_frame *frame, const ffl_window *window, double transform[6]);

/* Between world x, z and `crs`, in place. */
ffl_status ffl_io_to_map(const io_frame *frame, const char *crs, double *points, size_t count,
                         ffl_error *error);
ffl_status ffl_io_from_map(const io_frame *frame, const char *crs, double *points, size_t count,
                           ffl_error *error);

/* Apply a transform, and its inverse, in place. */
void ffl_io_transform(const double t[6], double *points, size_t count);
void ffl_io_untransform(const double t[6], double *points, size_t count);

/* Around the points that are numbers, with `north` the least second coordinate. If there are none,
 * `west` is over `east`. */
ffl_area ffl_io_area_around(const double *points, size_t count);

/* A lattice of IO_NET points over an area, edges included. */
enum { IO_NET_SIDE = 33, IO_NET = IO_NET_SIDE * IO_NET_SIDE };
void ffl_io_net_over(ffl_area area, double points[2 * IO_NET]);

/* The longitude and latitude in the middle of such points, to four decimals; and in `*radius`, if that
 * is not NULL, the degrees from there to the farthest. */
void ffl_io_find_middle(const double *degrees, size_t count, double middle[2], double *radius);

#endif
