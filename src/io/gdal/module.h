/* The module that links GDAL, which is slow to load and large to install, so it is loaded only for a
 * file that needs it. It is built with the library, and the two must be of one version. */
#ifndef FFL_IO_GDAL_MODULE_H
#define FFL_IO_GDAL_MODULE_H

#include "io/read/grid.h"
#include "io/write/image.h"

typedef struct io_gdal {
    const char *version;
    ffl_status (*open)(const io_input *input, io_grid *grid, ffl_error *error);
    ffl_status (*read_crs)(const char *text, io_crs *crs, ffl_error *error);
    ffl_status (*write_geotiff)(io_image *image, const io_output *output);
    /* The path, as GDAL knows it, of the one elevation file in a zip or gzip file. The caller frees it.
     */
    ffl_status (*find_member)(const io_input *input, bool (*is_wanted)(const char *name), char **path,
                              ffl_error *error);
    /* Copies such a member to an open file. */
    ffl_status (*unpack)(const char *path, int file, uint64_t *bytes, ffl_error *error);
} io_gdal;

/* The module's one exported symbol. */
extern __attribute__((visibility("default"))) const io_gdal ffl_gdal_module;

/* ---- Within the module */

/* Every use of GDAL lies between these. They keep it quiet, and off the network, on this thread. */
void ffl_gdal_enter(void);
ffl_status ffl_gdal_leave(ffl_status status);

/* GDAL's own words for its last failure. */
const char *ffl_gdal_complaint(void);

/* The first since ffl_gdal_enter: when a write fails, the later ones are only its consequences. */
const char *ffl_gdal_first_complaint(void);

/* The drivers that may be used; ends with NULL. */
extern const char *const ffl_gdal_drivers[];

/* Fails unless the file, and all that it refers to if it is a VRT, are local files of those drivers. */
ffl_status ffl_gdal_check_local(const char *path, io_files *files, ffl_error *error);

/* Adds the files on disk that a GDALDatasetH is read from. */
ffl_status ffl_gdal_list_files(void *dataset, io_files *files, ffl_error *error);

ffl_status ffl_gdal_open(const io_input *input, io_grid *grid, ffl_error *error);
ffl_status ffl_gdal_read_crs(const char *text, io_crs *crs, ffl_error *error);
ffl_status ffl_gdal_write_geotiff(io_image *image, const io_output *output);

#endif
