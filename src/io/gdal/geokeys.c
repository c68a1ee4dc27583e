/* A coordinate system given by GeoTIFF's keys, as a LAS file holds them. GDAL reads those only from a
 * TIFF, so they are put in one of a single pixel. */
#include "io/gdal/module.h"

#include <cpl_vsi.h>
#include <gdal.h>
#include <ogr_srs_api.h>
#include <stdlib.h>
#include <string.h>

enum { TEXT = 2, SHORT = 3, DOUBLE = 12, TAG_COUNT = 9, TAG_BYTES = 12, DATA_AT = 128, PADDING = 8 };
enum { LENGTH_UNIT_KEY = 3076, HEIGHT_UNIT_KEY = 4099 };

static double metres_in(uint16_t unit)
{
    return unit == 9001 ? 1 : unit == 9002 ? IO_FOOT : unit == 9003 ? IO_SURVEY_FOOT : 0;
}

/* Leaves out the empty keys that many writers pad with. Returns how many shorts that makes. */
static uint32_t copy_keys(const char *from, size_t bytes, uint16_t *to, double *unit, io_crs *crs)
{
    uint16_t count = 0;
    for (size_t at = 8; at + 8 <= bytes; at += 8) {
        uint16_t *key = memcpy(to + 4 * (count + 1), from + at, 8);
        count += key[0] != 0;
        *unit = key[0] == LENGTH_UNIT_KEY && !key[1] ? metres_in(key[3]) : *unit;
        crs->height_unit = key[0] == HEIGHT_UNIT_KEY && !key[1] ? metres_in(key[3]) : crs->height_unit;
    }
    memcpy(to, (uint16_t[]){1, 1, 0, count}, 8);
    return 4 * (count + 1u);
}

static void put_tags(uint8_t *tiff, const uint32_t *offsets, const uint32_t *counts)
{
    /* Width, height, bits, black is 0, where the pixel is, and its length; then the three records. */
    const uint32_t tags[TAG_COUNT][4] = {{256, SHORT, 1, 1},
                                         {257, SHORT, 1, 1},
                                         {258, SHORT, 1, 8},
                                         {262, SHORT, 1, 1},
                                         {273, SHORT, 1, DATA_AT - 1},
                                         {279, SHORT, 1, 1},
                                         {34735, SHORT, counts[0], offsets[0]},
                                         {34736, DOUBLE, counts[1], offsets[1]},
                                         {34737, TEXT, counts[2], offsets[2]}};
    memcpy(tiff, (uint8_t[]){'I', 'I', 42, 0, 8, 0, 0, 0, TAG_COUNT, 0}, 10);
    for (size_t i = 0; i < TAG_COUNT; i++)
        memcpy(tiff + 10 + i * TAG_BYTES,
               (uint32_t[]){tags[i][0] | tags[i][1] << 16, tags[i][2], tags[i][3]}, TAG_BYTES);
}

static ffl_status read_tiff(uint8_t *tiff, size_t bytes, double unit, io_crs *crs, ffl_error *error)
{
    char name[64];
    snprintf(name, sizeof name, "/vsimem/farfell-%p.tif", (void *)tiff);
    VSILFILE *file = VSIFileFromMemBuffer(name, tiff, bytes, FALSE);
    if (!file)
        return IO_FAIL_MEMORY(error);
    VSIFCloseL(file);
    GDALDatasetH dataset =
        GDALOpenEx(name, GDAL_OF_RASTER, (const char *[]){"GTiff", NULL}, NULL, (const char *[]){NULL});
    OGRSpatialReferenceH system = dataset ? GDALGetSpatialRef(dataset) : NULL;
    /* Keys that name only units still tell the scale. */
    bool is_on_globe = system && (OSRIsProjected(system) || (OSRIsGeographic(system) && unit == 0));
    crs->unit = unit;
    ffl_status status = is_on_globe ? ffl_gdal_describe_crs(system, crs, error) : FFL_OK;
    if (dataset)
        GDALClose(dataset);
    VSIUnlink(name);
    return status;
}

ffl_status ffl_gdal_read_geokeys(const char *const *records, const size_t *bytes, io_crs *crs,
                                 ffl_error *error)
{
    uint32_t offsets[4] = {DATA_AT};
    for (int k = 0; k < 3; k++)
        offsets[k + 1] = offsets[k] + (uint32_t)bytes[k] / 8 * 8 + 2 * PADDING;
    uint8_t *tiff = calloc(1, offsets[3]);
    if (!tiff)
        return IO_FAIL_MEMORY(error);
    double unit = 0;
    uint32_t counts[3] = {copy_keys(records[0], bytes[0], (void *)(tiff + DATA_AT), &unit, crs),
                          (uint32_t)bytes[1] / 8 + 1, (uint32_t)bytes[2] + PADDING};
    for (size_t i = 0; i < bytes[1]; i++)
        tiff[offsets[1] + i] = (uint8_t)records[1][i];
    for (size_t i = 0; i < bytes[2]; i++) /* LAS parts its texts with zeros */
        tiff[offsets[2] + i] = records[2][i] ? (uint8_t)records[2][i] : '|';
    put_tags(tiff, offsets, counts);
    ffl_gdal_enter();
    ffl_status status = ffl_gdal_leave(read_tiff(tiff, offsets[3], unit, crs, error));
    free(tiff);
    return status;
}
