/* Writes a tiled, deflated GeoTIFF. */
#include "io/gdal/module.h"

#include <cpl_conv.h>
#include <gdal.h>
#include <math.h>
#include <ogr_srs_api.h>

enum { TILE_SIDE = 256 }; /* GDAL's default */

static ffl_status fail(const io_output *output)
{
    return IO_FAIL(output->error, FFL_ERROR_IO, "cannot write %s: %s", output->path,
                   ffl_gdal_first_complaint());
}

static void set_crs(GDALDatasetH dataset, const char *text)
{
    OGRSpatialReferenceH system = ffl_gdal_crs_in_metres(text);
    if (system)
        GDALSetSpatialRef(dataset, system);
    OSRDestroySpatialReference(system);
}

static ffl_status fill(GDALDatasetH dataset, io_image *image, GDALDataType type,
                       const io_output *output)
{
    GDALSetGeoTransform(dataset, image->transform);
    set_crs(dataset, image->crs);
    if (image->in_metres)
        GDALSetRasterUnitType(GDALGetRasterBand(dataset, 1), "m");
    if (image->has_holes && type == GDT_Float32)
        GDALSetRasterNoDataValue(GDALGetRasterBand(dataset, 1), NAN);
    int bytes = GDALGetDataTypeSizeBytes(type);
    for (int32_t row = 0, count; row < image->height; row += count) {
        const uint8_t *rows;
        /* Sampling may read through GDAL on this thread, which sets and clears the same options. */
        ffl_gdal_leave(FFL_OK);
        ffl_status status = image->next(image, &rows, &count);
        ffl_gdal_enter();
        IO_TRY(status);
        CPLErr result = GDALDatasetRasterIO(
            dataset, GF_Write, 0, row, image->width, count, (void *)rows, image->width, count, type,
            image->channels, NULL, bytes * image->channels, (int)image->row_bytes, bytes);
        if ((row + count) % TILE_SIDE == 0)
            GDALFlushCache(dataset);
        if (result != CE_None || CPLGetLastErrorType() >= CE_Failure)
            return fail(output);
    }
    return FFL_OK;
}

ffl_status ffl_gdal_write_geotiff(io_image *image, const io_output *output)
{
    GDALDataType type = image->sample == IO_F32 ? GDT_Float32 : GDT_Byte;
    const char *options[] = {"TILED=YES",
                             "COMPRESS=DEFLATE",
                             "ZLEVEL=1",
                             "BIGTIFF=IF_SAFER",
                             type == GDT_Byte ? "PREDICTOR=2" : "PREDICTOR=3",
                             NULL};
    ffl_gdal_enter();
    CPLSetThreadLocalConfigOption("GDAL_PAM_ENABLED",
                                  "NO"); /* no stray .aux.xml beside the temporary */
    const char *path = output->temporary ? output->temporary : output->descriptor_path;
    GDALDatasetH dataset = GDALCreate(GDALGetDriverByName("GTiff"), path, image->width, image->height,
                                      image->channels, type, (char **)options);
    ffl_status status = dataset ? fill(dataset, image, type, output) : fail(output);
    if (dataset)
        GDALClose(dataset);
    if (status == FFL_OK && CPLGetLastErrorType() >= CE_Failure)
        status = fail(output);
    CPLSetThreadLocalConfigOption("GDAL_PAM_ENABLED", NULL);
    return ffl_gdal_leave(status);
}
