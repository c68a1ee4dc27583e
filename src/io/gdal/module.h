/* The module that links GDAL, which is slow to load and large to install, so it is loaded only for a
 * file that needs it. It is built with the library, and the two must be of one version. */
#ifndef FFL_IO_GDAL_MODULE_H
#define FFL_IO_GDAL_MODULE_H

#include "io/read/grid.h"
#include "io/write/image.h"

/* Gets one part of a shape, whose `crs` is NULL for longitude and latitude. */
typedef ffl_status io_part_taker(void *user, const ffl_shape_part *part, const char *crs);

/* Those of io/place/convert.h, which says what they do. */
typedef struct io_geodesy {
    ffl_status (*convert)(const char *from, const char *to, double *points, double *heights,
                          size_t count, ffl_error *error);
    ffl_status (*name_crs)(const char *text, io_crs *crs, ffl_error *error);
    ffl_status (*local_crs)(const char *like, const double centre[2], io_crs *crs, ffl_error *error);
    ffl_status (*sea_level_crs)(const char *like, io_crs *crs, ffl_error *error);
    bool (*is_same_crs)(const char *a, const char *b);
} io_geodesy;

typedef struct io_drapery {
    /* Close what it gives whether or not it succeeds. `*spacing` is that of the picture's pixels. */
    ffl_status (*open)(const ffl_place_info *place, const char *path, const ffl_area *area,
                       io_files *files, void **picture, double *spacing, ffl_error *error);
    ffl_status (*sample)(void *picture, const ffl_area *area, int32_t width, int32_t height,
                         uint8_t *pixels, ffl_error *error);
    void (*close)(void *picture);
} io_drapery;

typedef struct io_gdal {
    const char *version;
    ffl_status (*open)(const io_input *input, io_grid *grid, ffl_error *error);
    ffl_status (*read_crs)(const char *text, io_crs *crs, ffl_error *error);
    ffl_status (*read_aux_xml)(const char *text, const io_input *input, io_grid *grid,
                               ffl_error *error);
    bool (*measure_cell)(const io_grid *grid, double metres[2]);
    ffl_status (*write_geotiff)(io_image *image, const io_output *output);
    /* The path, as GDAL knows it, of the one elevation file in a zip or gzip file. The caller frees it.
     */
    ffl_status (*find_member)(const io_input *input, bool (*is_wanted)(const char *name), char **path,
                              ffl_error *error);
    /* Copies such a member to an open file; with a file of -1, only checks that it is whole. */
    ffl_status (*unpack)(const char *path, int file, uint64_t *bytes, ffl_error *error);
    /* Of a GeoJSON, GPX or KML file, which is given as UTF-8. */
    ffl_status (*read_shapes)(char *text, io_part_taker *take, void *user, ffl_error *error);
    const io_geodesy *geodesy;
    const io_drapery *drapery;
    /* GeoTIFF's three tags of keys, numbers and texts; the last two may be empty. */
    ffl_status (*read_geokeys)(const char *const *records, const size_t *bytes, io_crs *crs,
                               ffl_error *error);
} io_gdal;

/* The module's one exported symbol. */
extern __attribute__((visibility("default"))) const io_gdal ffl_gdal_module;

/* ---- Within the module */

enum { GEOID_BASED = 2005 }; /* a kind of vertical datum, in WKT 1 */

/* Every use of GDAL lies between these. They keep it quiet, and off the network, on this thread. */
void ffl_gdal_enter(void);
ffl_status ffl_gdal_leave(ffl_status status);

/* GDAL's own words for its last failure. */
const char *ffl_gdal_complaint(void);

/* The first since ffl_gdal_enter: when a write fails, the later ones are only its consequences. */
const char *ffl_gdal_first_complaint(void);

/* Once, at the start. Drivers for services are removed if nothing else in the program uses GDAL. */
void ffl_gdal_choose_drivers(bool is_ours);

/* These use only the drivers for local files. The first gives a GDALDatasetH, or NULL. */
void *ffl_gdal_open_local(const char *name);
bool ffl_gdal_is_raster(const char *name);

/* What the first source of a VRT says of its heights, which gdalbuildvrt does not copy. */
typedef struct io_lineage {
    double height_unit,
        scale; /* 0 if there is no source, it names no unit, or the VRT changes values */
} io_lineage;

/* Fails unless the file, and all that it refers to if it is a VRT, are local files, which it lists. */
ffl_status ffl_gdal_check_local(const char *path, io_files *files, io_lineage *lineage,
                                ffl_error *error);

/* Adds the files on disk that a GDALDatasetH is read from. */
ffl_status ffl_gdal_list_files(void *dataset, io_files *files, ffl_error *error);

/* GDAL's name for the raster of that short name, or if `wanted` is NULL for the one that holds heights.
 * It lasts as long as the dataset. */
ffl_status ffl_gdal_choose_subdataset(void *dataset, const char *wanted, const char **chosen,
                                      ffl_error *error);

/* Of an OGRSpatialReferenceH, which may be NULL. A unit of height that `crs` already has stays. */
ffl_status ffl_gdal_describe_crs(void *system, io_crs *crs, ffl_error *error);

/* An OGRSpatialReferenceH to destroy, or NULL: that of the text, with heights in metres up from its
 * datum. */
void *ffl_gdal_crs_in_metres(const char *text);

extern const io_geodesy ffl_gdal_geodesy;
extern const io_drapery ffl_gdal_drapery;

ffl_status ffl_gdal_read_shapes(char *text, io_part_taker *take, void *user, ffl_error *error);
ffl_status ffl_gdal_read_aux_xml(const char *text, const io_input *input, io_grid *grid,
                                 ffl_error *error);
bool ffl_gdal_measure_cell(const io_grid *grid, double metres[2]);
ffl_status ffl_gdal_open(const io_input *input, io_grid *grid, ffl_error *error);
ffl_status ffl_gdal_read_crs(const char *text, io_crs *crs, ffl_error *error);
ffl_status ffl_gdal_read_geokeys(const char *const *records, const size_t *bytes, io_crs *crs,
                                 ffl_error *error);
ffl_status ffl_gdal_write_geotiff(io_image *image, const io_output *output);

#endif
