/* Points, lines and polygons, from the files that mappers draw them in. */
#include "io/gdal/module.h"

#include "io/path.h"

#include <cpl_conv.h>
#include <gdal.h>
#include <ogr_api.h>
#include <ogr_srs_api.h>

typedef struct reading {
    io_part_taker *take;
    void *user;
    const char *crs;
    ffl_error *error;
} reading;

static ffl_status take_points(const reading *job, OGRGeometryH geometry, ffl_part_kind kind)
{
    size_t count = OGR_G_IsEmpty(geometry) ? 0 : (size_t)OGR_G_GetPointCount(geometry);
    double *points = malloc((2 * count + 1) * sizeof *points);
    if (!points)
        return IO_FAIL_MEMORY(job->error);
    for (size_t i = 0; i < count; i++)
        OGR_G_GetPoint(geometry, (int)i, points + 2 * i, points + 2 * i + 1, &(double){0});
    ffl_status status = job->take(job->user, &(ffl_shape_part){points, count, kind, 0}, job->crs);
    free(points);
    return status;
}

static ffl_status take_geometry(const reading *job, OGRGeometryH geometry)
{
    OGRwkbGeometryType type = OGR_GT_Flatten(OGR_G_GetGeometryType(geometry));
    if (type == wkbPoint || type == wkbLineString)
        return take_points(job, geometry, type == wkbPoint ? FFL_PART_POINT : FFL_PART_LINE);
    for (int i = 0; i < OGR_G_GetGeometryCount(geometry); i++) {
        OGRGeometryH member = OGR_G_GetGeometryRef(geometry, i);
        IO_TRY(type == wkbPolygon ? take_points(job, member, i ? FFL_PART_HOLE : FFL_PART_RING)
                                  : take_geometry(job, member));
    }
    return FFL_OK;
}

/* A file that names no system has WGS 84, which stands for degrees on any body. */
static ffl_status take_layer(reading job, OGRLayerH layer)
{
    OGRSpatialReferenceH system = OGR_L_GetSpatialRef(layer);
    bool is_plain = !system || (OSRIsGeographic(system) && STARTS_WITH(OSRGetName(system), "WGS 84"));
    io_crs crs = {0};
    ffl_status status =
        is_plain || OSRIsLocal(system) ? FFL_OK : ffl_gdal_describe_crs(system, &crs, job.error);
    job.crs = system && OSRIsLocal(system) ? IO_LOCAL_CRS : crs.text;
    OGRFeatureH feature;
    while (status == FFL_OK && (feature = OGR_L_GetNextFeature(layer))) {
        OGRGeometryH geometry = OGR_F_GetGeometryRef(feature);
        status = geometry ? take_geometry(&job, geometry) : FFL_OK;
        OGR_F_Destroy(feature);
    }
    free(crs.text);
    return status;
}

/* A GPX file's lines come a second time, point by point. Beside a track, a route is its rough plan. */
static bool is_repeat(GDALDatasetH dataset, const char *name)
{
    if (!EQUAL(GDALGetDriverShortName(GDALGetDatasetDriver(dataset)), "GPX"))
        return false;
    OGRLayerH tracks = EQUAL(name, "routes") ? GDALDatasetGetLayerByName(dataset, "tracks") : NULL;
    return tracks ? OGR_L_GetFeatureCount(tracks, TRUE) > 0
                  : ffl_io_is_among(name, "route_points track_points");
}

static ffl_status take_dataset(const reading *job, GDALDatasetH dataset)
{
    for (int i = 0; dataset && i < GDALDatasetGetLayerCount(dataset); i++) {
        OGRLayerH layer = GDALDatasetGetLayer(dataset, i);
        IO_TRY(is_repeat(dataset, OGR_L_GetName(layer)) ? FFL_OK : take_layer(*job, layer));
    }
    if (CPLGetLastErrorType() >= CE_Failure)
        return IO_FAIL(job->error, FFL_ERROR_FORMAT, "it is damaged or cut short: %s",
                       ffl_gdal_first_complaint());
    return dataset ? FFL_OK
                   : IO_FAIL(job->error, FFL_ERROR_FORMAT, "it is not a GeoJSON, GPX or KML file");
}

/* GDAL says nothing of these. It drops a shape with a null in it, and reads 46,5 as 46. */
static ffl_status check_numbers(const char *text, ffl_error *error)
{
    for (const char *at = text; *text == '{' && (at = strstr(at, "\"coordinates\""));) {
        at += strlen("\"coordinates\"");
        at += strspn(at, " \t\r\n:");
        if (*at == '[' && STARTS_WITH(at + strspn(at, " \t\r\n[],0123456789.eE+-"), "null"))
            return IO_FAIL(error, FFL_ERROR_FORMAT, "one of its coordinates is null");
    }
    for (const char *at = text; *text == '<' && (at = strchr(at, '=')); at++) {
        if (at - text < 4 || at[-4] > ' ' ||
            !(STARTS_WITH(at - 3, "lat") || STARTS_WITH(at - 3, "lon")) ||
            (at[1] != '"' && at[1] != '\''))
            continue;
        char *end;
        CPLStrtod(at + 2, &end);
        if (end == at + 2 || end[strspn(end, " ")] != at[1])
            return IO_FAIL(error, FFL_ERROR_FORMAT, "its %.3s \"%.*s\" is not a number such as 42.67",
                           at - 3, (int)MIN(strcspn(at + 2, "\"'"), 40), at + 2);
    }
    return FFL_OK;
}

ffl_status ffl_gdal_read_shapes(char *text, io_part_taker *take, void *user, ffl_error *error)
{
    static const char *const DRIVERS[] = {"GeoJSON", "GPX", "KML", NULL};
    text += strspn(text, " \t\r\n");
    IO_TRY(check_numbers(text, error));
    /* An XML declaration may still name the encoding that the text came from. */
    char *declared = STARTS_WITH(text, "<?xml") ? strstr(text, "?>") : NULL;
    text = declared ? declared + 2 : text;
    char name[64];
    snprintf(name, sizeof name, "/vsimem/farfell-%p", (void *)text);
    ffl_gdal_enter();
    VSIFCloseL(VSIFileFromMemBuffer(name, (GByte *)text, strlen(text), FALSE));
    GDALDatasetH dataset = GDALOpenEx(name, GDAL_OF_VECTOR | GDAL_OF_READONLY, DRIVERS, NULL, NULL);
    ffl_status status = take_dataset(&(reading){take, user, NULL, error}, dataset);
    if (dataset)
        GDALClose(dataset);
    VSIUnlink(name);
    return ffl_gdal_leave(status);
}
