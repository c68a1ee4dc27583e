/* A picture, warped onto windows of a world. */
#include "io/gdal/module.h"

#include "io/os/os.h"
#include "io/path.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <gdal_alg.h>
#include <gdal_utils.h>
#include <math.h>
#include <ogr_srs_api.h>

enum { CHANNELS = 4, PROBES = 17, LEVELS = 21, MAX_KEPT_PIXELS = 1 << 25 };

static const double SURELY_DEGREES = 0.005; /* no pixel is so few metres wide */

typedef struct picture {
    GDALDatasetH file, colours;   /* the second is a view of the first, as bytes */
    GDALDatasetH smaller[LEVELS]; /* each half as wide as the last; NULL until needed */
    OGRSpatialReferenceH system;  /* the world's, or NULL if nothing is to be converted */
    double transform[6];          /* from the world to that */
    double spacing;
    os_lock lock;
} picture;

static ffl_status fail_reading(ffl_error *error)
{
    return IO_FAIL(error, FFL_ERROR_FORMAT, "the picture cannot be read: %s",
                   ffl_gdal_first_complaint());
}

/* Values that are not bytes are stretched, all colours alike, from the lowest to the highest. The mask
 * is not. */
static char **add_scale(char **list, GDALDatasetH file, int colours)
{
    double low = INFINITY, high = -INFINITY, ends[2] = {0, 1};
    for (int band = 1; band <= colours; band++) {
        GDALComputeRasterMinMax(GDALGetRasterBand(file, band), TRUE, ends);
        low = fmin(low, ends[0]);
        high = fmax(high, ends[1]);
    }
    bool is_full = GDALGetRasterDataType(GDALGetRasterBand(file, 1)) == GDT_UInt16 && high > INT16_MAX;
    for (int band = 1; band <= 3; band++) {
        char **words = CSLTokenizeString(CPLSPrintf("-scale_%d %.17g %.17g 0 255", band,
                                                    is_full || low == high ? 0 : low,
                                                    is_full ? UINT16_MAX : high));
        list = CSLInsertStrings(list, -1, words);
        CSLDestroy(words);
    }
    return list;
}

static GDALDatasetH view_as_colours(GDALDatasetH file)
{
    GDALRasterBandH first = GDALGetRasterBand(file, 1);
    int colours = GDALGetRasterCount(file) >= 3 ? 3 : 1;
    bool has_palette = GDALGetRasterColorTable(first) != NULL;
    char **list = CSLTokenizeString(
        CPLSPrintf("-of VRT -ot Byte -a_nodata none %s", has_palette    ? "-expand rgba"
                                                         : colours == 3 ? "-b 1 -b 2 -b 3 -b mask"
                                                                        : "-b 1 -b 1 -b 1 -b mask"));
    if (!has_palette && GDALGetRasterDataType(first) != GDT_Byte)
        list = add_scale(list, file, colours);
    GDALTranslateOptions *options = GDALTranslateOptionsNew(list, NULL);
    GDALDatasetH view = options ? GDALTranslate("", file, options, NULL) : NULL;
    GDALTranslateOptionsFree(options);
    CSLDestroy(list);
    if (view)
        GDALSetRasterColorInterpretation(GDALGetRasterBand(view, CHANNELS), GCI_AlphaBand);
    return view;
}

/* Black and clear. */
static GDALDatasetH make_canvas(const picture *own, const ffl_area *area, int32_t width, int32_t height)
{
    GDALDatasetH canvas =
        GDALCreate(GDALGetDriverByName("MEM"), "", width, height, CHANNELS, GDT_Byte, NULL);
    if (!canvas)
        return NULL;
    double x = area->west, z = area->north, t[6];
    for (int k = 0; k < 6; k += 3) {
        t[k] = own->transform[k] + x * own->transform[k + 1] + z * own->transform[k + 2];
        t[k + 1] = own->transform[k + 1] * (area->east - x) / width;
        t[k + 2] = own->transform[k + 2] * (area->south - z) / height;
    }
    GDALSetGeoTransform(canvas, t);
    GDALSetSpatialRef(canvas, own->system);
    GDALSetRasterColorInterpretation(GDALGetRasterBand(canvas, CHANNELS), GCI_AlphaBand);
    return canvas;
}

/* Finds the size of the pixels, and whether the picture and the area meet, from points on each. */
static ffl_status measure(picture *own, const ffl_area *area, ffl_error *error)
{
    GDALDatasetH world = make_canvas(own, &(ffl_area){0, 0, 1, 1}, 1, 1); /* its pixels are metres */
    void *to_world = world ? GDALCreateGenImgProjTransformer2(own->colours, world, NULL) : NULL;
    const double size[2] = {GDALGetRasterXSize(own->colours), GDALGetRasterYSize(own->colours)};
    const ffl_area sides[2] = {{0, 0, size[0], size[1]}, *area};
    for (int k = 0; to_world && own->spacing == 0 && k < 2 * PROBES * PROBES; k++) {
        int back = k % 2, row = k / 2 / PROBES, column = k / 2 % PROBES, succeeded[3];
        const ffl_area *from = &sides[back], *to = &sides[!back];
        double u = from->west + (from->east - from->west) * (column + 0.5) / PROBES;
        double v = from->north + (from->south - from->north) * (row + 0.5) / PROBES;
        double x[3] = {u, u + 1, u}, y[3] = {v, v, v + 1};
        GDALGenImgProjTransform(to_world, back, 3, x, y, (double[3]){0}, succeeded);
        double side = sqrt(fabs((x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0])));
        if (succeeded[0] && x[0] >= to->west && x[0] <= to->east && y[0] >= to->north &&
            y[0] <= to->south && side > 0 && isfinite(side))
            own->spacing = back ? 1 / side : side;
    }
    ffl_status status =
        !to_world ? fail_reading(error)
        : own->spacing == 0
            ? IO_FAIL(error, FFL_ERROR_ARGUMENT, "by its georeferencing, it does not meet the ground")
            : FFL_OK;
    if (to_world)
        GDALDestroyGenImgProjTransformer(to_world);
    if (world)
        GDALClose(world);
    CPLErrorReset();
    return status;
}

static void stretch(picture *own, const ffl_area *area)
{
    double across = (area->east - area->west) / GDALGetRasterXSize(own->colours),
           down = (area->south - area->north) / GDALGetRasterYSize(own->colours);
    GDALSetGeoTransform(own->colours, (double[]){area->west, across, 0, -area->north, 0, -down});
    GDALSetSpatialRef(own->colours, NULL);
    memcpy(own->transform, (double[]){0, 1, 0, 0, 0, -1}, sizeof own->transform);
    own->spacing = fmin(across, down);
}

static ffl_status lay(picture *own, const ffl_place_info *place, const ffl_area *area, ffl_error *error)
{
    double t[6];
    if (GDALGetGeoTransform(own->file, t) != CE_None || !place->file || !place->file->has_transform ||
        (t[0] == 0 && t[3] == 0 && t[5] > 0) ||
        EQUAL(GDALGetDriverShortName(GDALGetDatasetDriver(own->file)), "BMP")) {
        stretch(own, area);
        return FFL_OK;
    }
    memcpy(own->transform, place->transform, sizeof own->transform);
    own->system = ffl_gdal_crs_in_metres(place->crs);
    if (own->system) /* or GDAL would shift the colours by the geoid */
        OSRStripVertical(own->system);
    if (!own->system || !GDALGetSpatialRef(own->file)) {
        bool is_degrees = own->system && fabs(t[0]) <= 360 && fabs(t[3]) <= 90 &&
                          hypot(t[1], t[4]) < SURELY_DEGREES && !OSRIsGeographic(own->system);
        OGRSpatialReferenceH globe = is_degrees ? ffl_gdal_crs_in_metres("EPSG:4326") : NULL;
        GDALSetSpatialRef(own->colours, globe ? globe : own->system);
        OSRDestroySpatialReference(globe);
    }
    return measure(own, area, error);
}

static ffl_status open_file(picture *own, const char *path, io_files *files, ffl_error *error)
{
    IO_TRY(ffl_gdal_check_local(path, files, &(io_lineage){0}, error));
    own->file = ffl_gdal_open_local(path);
    if (!own->file && CPLGetLastErrorType() >= CE_Failure)
        return fail_reading(error);
    if (!own->file || GDALGetRasterCount(own->file) < 1)
        return IO_FAIL(error, FFL_ERROR_FORMAT, "it is not a picture in a format that GDAL reads");
    IO_TRY(ffl_gdal_list_files(own->file, files, error));
    own->colours = view_as_colours(own->file);
    return own->colours ? FFL_OK : fail_reading(error);
}

static ffl_status open_picture(const ffl_place_info *place, const char *path, const ffl_area *area,
                               io_files *files, void **made, double *spacing, ffl_error *error)
{
    picture *own = *made = calloc(1, sizeof *own);
    if (!own)
        return IO_FAIL_MEMORY(error);
    ffl_os_lock_init(&own->lock);
    char *local = ffl_io_print("%s%s", ffl_os_is_absolute(path) ? "" : "./", path);
    ffl_gdal_enter();
    ffl_status status = local ? open_file(own, local, files, error) : IO_FAIL_MEMORY(error);
    if (status == FFL_OK)
        status = lay(own, place, area, error);
    *spacing = own->spacing;
    free(local);
    return ffl_gdal_leave(status);
}

/* The picture at a size whose pixels are at least half of `spacing`, and their own spacing. A much
 * smaller one is made once and kept, so that a distant view does not read all of the file each time. */
static GDALDatasetH choose_size(picture *own, double spacing, double *chosen)
{
    double pixels = (double)GDALGetRasterXSize(own->colours) * GDALGetRasterYSize(own->colours);
    int level = (int)fmin(LEVELS - 1, floor(log2(spacing / own->spacing)));
    *chosen = own->spacing;
    if (level < 1 || pixels / pow(4, level) > MAX_KEPT_PIXELS)
        return own->colours;
    *chosen = ldexp(own->spacing, level);
    if (own->smaller[level])
        return own->smaller[level];
    GDALDatasetH larger = choose_size(own, *chosen * 0.75, &(double){0});
    char **list = CSLTokenizeString(CPLSPrintf("-of MEM -r average -outsize %d %d",
                                               ((GDALGetRasterXSize(own->colours) - 1) >> level) + 1,
                                               ((GDALGetRasterYSize(own->colours) - 1) >> level) + 1));
    GDALTranslateOptions *options = GDALTranslateOptionsNew(list, NULL);
    own->smaller[level] = larger && options ? GDALTranslate("", larger, options, NULL) : NULL;
    GDALTranslateOptionsFree(options);
    CSLDestroy(list);
    return own->smaller[level];
}

static ffl_status warp(picture *own, const ffl_area *area, int32_t width, int32_t height,
                       uint8_t *pixels, ffl_error *error)
{
    double spacing = sqrt((area->east - area->west) / width * (area->south - area->north) / height),
           had;
    GDALDatasetH source = choose_size(own, spacing, &had);
    GDALDatasetH canvas = source ? make_canvas(own, area, width, height) : NULL;
    if (!canvas)
        return fail_reading(error);
    /* The filter's width is stated, so that it is the same for areas that adjoin. */
    double scale = fmin(1, had / spacing);
    char **list = CSLTokenizeString(
        CPLSPrintf("-r bilinear -et 0.02 -ovr NONE -wo XSCALE=%.9g -wo YSCALE=%.9g", scale, scale));
    GDALWarpAppOptions *options = GDALWarpAppOptionsNew(list, NULL);
    bool is_done =
        options && GDALWarp(NULL, canvas, 1, &source, options, NULL) &&
        GDALDatasetRasterIOEx(canvas, GF_Read, 0, 0, width, height, pixels, width, height, GDT_Byte,
                              CHANNELS, NULL, CHANNELS, (GSpacing)CHANNELS * width, 1, NULL) == CE_None;
    GDALWarpAppOptionsFree(options);
    CSLDestroy(list);
    GDALClose(canvas);
    return is_done ? FFL_OK : fail_reading(error);
}

static ffl_status sample_picture(void *state, const ffl_area *area, int32_t width, int32_t height,
                                 uint8_t *pixels, ffl_error *error)
{
    picture *own = state;
    ffl_os_lock(&own->lock);
    ffl_gdal_enter();
    ffl_status status = ffl_gdal_leave(warp(own, area, width, height, pixels, error));
    ffl_os_unlock(&own->lock);
    return status;
}

static void close_picture(void *state)
{
    picture *own = state;
    ffl_gdal_enter();
    for (int level = 0; level < LEVELS; level++)
        if (own->smaller[level])
            GDALClose(own->smaller[level]);
    if (own->colours)
        GDALClose(own->colours);
    if (own->file)
        GDALClose(own->file);
    OSRDestroySpatialReference(own->system);
    ffl_gdal_leave(FFL_OK);
    ffl_os_lock_destroy(&own->lock);
    free(own);
}

const io_drapery ffl_gdal_drapery = {open_picture, sample_picture, close_picture};
