/* libfarfell_io: where a world lies on the globe, and the lines and pictures that maps lay on it.
 * docs/places.md has the rules. The calls that convert or read need the GDAL module.
 * What these calls make is safe to use from many threads at once. */
#ifndef FARFELL_PLACE_H
#define FARFELL_PLACE_H

#include "farfell/heightmap.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Shapes */

typedef enum ffl_part_kind {
    FFL_PART_POINT,
    FFL_PART_LINE,
    FFL_PART_RING, /* a polygon's outside; its first point is not repeated, and it may run either way */
    FFL_PART_HOLE  /* likewise, in the ring before it */
} ffl_part_kind;

typedef struct ffl_shape_part {
    const double *points; /* `count` pairs of x, z */
    size_t count;
    int32_t kind; /* an ffl_part_kind */
    int32_t reserved;
} ffl_shape_part;

/* Owned by the library; may grow. */
typedef struct ffl_shape {
    const ffl_shape_part *parts; /* in the file's order */
    size_t part_count;
    ffl_area area; /* around them all */
    /* Its lines end to end, such as the segments of a GPS track. It has no points if there are no
     * lines, or they do not follow each other. */
    ffl_shape_part path;
} ffl_shape;

/* ---- Places */

typedef struct ffl_place ffl_place;

/* Owned by the place; may grow. */
typedef struct ffl_place_info {
    const char *crs; /* the coordinate system, as WKT or a code; "" if the world is not on the globe */
    /* World x, z is at (t[0] + x * t[1] + z * t[2], t[3] + x * t[4] + z * t[5]) in it. */
    double transform[6];
    /* For the `place` of the writers' options. NULL if the world has neither a file nor a place. */
    const ffl_file_info *file;
    const ffl_area *cut;      /* around the area that the recipe cuts out, or NULL */
    const ffl_shape *outline; /* the rings and holes of that area if it is a polygon, or NULL */
} ffl_place_info;

/* Finds the place from the recipe's heightmaps and its section "place". It succeeds for a world that is
 * nowhere, too. The recipe may then be edited or destroyed. */
FFL_API ffl_status ffl_place_create(const ffl_recipe *recipe, ffl_place **place, ffl_error *error);
FFL_API void ffl_place_destroy(ffl_place *place);
FFL_API const ffl_place_info *ffl_place_get_info(const ffl_place *place);

/* Turn `count` pairs, in place, from world x, z to east, north in `crs`, and back. `crs` is WKT, a PROJ
 * string or a code such as "EPSG:3857". NULL stands for longitude and latitude in degrees, of WGS 84 if
 * the world is on Earth. A point that has no position there becomes NaN. Both fail if the world is not
 * on the globe. */
FFL_API ffl_status ffl_place_to_map(const ffl_place *place, const char *crs, double *points,
                                    size_t count, ffl_error *error);
FFL_API ffl_status ffl_place_from_map(const ffl_place *place, const char *crs, double *points,
                                      size_t count, ffl_error *error);

/* Reads the points, lines and polygons of a GeoJSON, GPX or KML file, in world x, z. It has at least
 * one part. */
FFL_API ffl_status ffl_shape_read(const ffl_place *place, const char *path, ffl_shape **shape,
                                  ffl_error *error);
FFL_API void ffl_shape_destroy(ffl_shape *shape);

/* ---- Pictures */

typedef struct ffl_drape ffl_drape;

/* Opens a picture in any of GDAL's formats. It lies where its georeferencing says, and then must meet
 * `area`. If it has none, or the world has none, it is stretched over `area`. */
FFL_API ffl_status ffl_drape_open(const ffl_place *place, const char *path, const ffl_area *area,
                                  ffl_drape **drape, ffl_error *error);
FFL_API void ffl_drape_close(ffl_drape *drape);

/* The width of one of its pixels on the ground, in metres. */
FFL_API double ffl_drape_get_spacing(const ffl_drape *drape);

/* The files that it is read from. Counts from 0 and returns NULL past the end. */
FFL_API const char *ffl_drape_input_at(const ffl_drape *drape, size_t index);

/* Writes the picture as it lies on `area`, whose sides are the pixels' outer edges, filtered to their
 * size: 4 bytes a pixel (red, green, blue, alpha), packed, north row first. Alpha is 0 where the
 * picture does not reach. */
FFL_API ffl_status ffl_drape_sample(ffl_drape *drape, const ffl_area *area, int32_t width,
                                    int32_t height, uint8_t *pixels, ffl_error *error);

#ifdef __cplusplus
}
#endif

#endif
