/* Coordinate systems, and what they make of lengths. */
#include "io/gdal/module.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <math.h>
#include <ogr_srs_api.h>

static const char *const AS_WKT2[] = {"FORMAT=WKT2_2019", NULL};

static bool points_down(OGRSpatialReferenceH system)
{
    OGRAxisOrientation way = OAO_Other;
    if (OSRGetAxesCount(system) == 3)
        OSRGetAxis(system, NULL, 2, &way);
    return way == OAO_Down;
}

/* Metres in the unit of its third axis, or 0. GDAL tells that only of a compound system. */
static double find_height_unit(OGRSpatialReferenceH system)
{
    if (OSRIsVertical(system))
        return OSRGetTargetLinearUnits(system, "VERT_CS", NULL);
    char *text = NULL;
    OSRExportToWktEx(system, &text, AS_WKT2);
    const char *at = text && OSRGetAxesCount(system) == 3 ? strstr(text, "ORDER[3]") : NULL;
    at = at ? strstr(at, "LENGTHUNIT[") : NULL;
    at = at ? strstr(at, "\",") : NULL;
    double unit = at ? CPLAtof(at + 2) : 0;
    CPLFree(text);
    return unit;
}

ffl_status ffl_gdal_describe_crs(void *system, io_crs *crs, ffl_error *error)
{
    char *text = NULL;
    if (!system || OSRExportToWktEx(system, &text, AS_WKT2) != OGRERR_NONE) {
        CPLFree(text);
        return FFL_OK;
    }
    crs->text = strdup(text);
    CPLFree(text);
    snprintf(crs->name, sizeof crs->name, "%s",
             OSRGetName(system) ? OSRGetName(system) : "with no name");
    crs->is_angular = OSRIsGeographic(system);
    crs->unit = crs->is_angular ? OSRGetAngularUnits(system, NULL) * 180 / M_PI
                                : OSRGetLinearUnits(system, NULL);
    crs->height_unit = crs->height_unit > 0 ? crs->height_unit : find_height_unit(system);
    crs->holds_depths = crs->holds_depths || points_down(system);
    crs->equator_radius = OSRGetSemiMajor(system, NULL);
    crs->flattening = 1 - OSRGetSemiMinor(system, NULL) / crs->equator_radius;
    return crs->text ? FFL_OK : IO_FAIL_MEMORY(error);
}

/* WKT of any kind, or the lines of keys that ArcInfo wrote. */
ffl_status ffl_gdal_read_crs(const char *text, io_crs *crs, ffl_error *error)
{
    ffl_gdal_enter();
    OGRSpatialReferenceH system = OSRNewSpatialReference(NULL);
    char **lines = CSLTokenizeString2(text, "\r\n", 0), *wkt = (char *)text + strspn(text, " \t\r\n");
    bool is_understood = lines[0] && (OSRImportFromESRI(system, lines) == OGRERR_NONE ||
                                      OSRImportFromWkt(system, &wkt) == OGRERR_NONE);
    ffl_status status = is_understood ? ffl_gdal_describe_crs(system, crs, error) : FFL_OK;
    CSLDestroy(lines);
    OSRDestroySpatialReference(system);
    return ffl_gdal_leave(status);
}

/* ---- Lengths on the ground */

/* From the ellipsoid's centre, so that a pole is no special case. */
static void place_in_space(const io_crs *crs, double longitude, double latitude, double place[3])
{
    double eccentric = crs->flattening * (2 - crs->flattening);
    double radius = crs->equator_radius / sqrt(1 - eccentric * sin(latitude) * sin(latitude));
    place[0] = radius * cos(latitude) * cos(longitude);
    place[1] = radius * cos(latitude) * sin(longitude);
    place[2] = radius * (1 - eccentric) * sin(latitude);
}

static bool measure_axis(const io_grid *grid, OGRCoordinateTransformationH to_globe, double radians,
                         int axis, double *metres)
{
    static const double REACH_M =
        100; /* long beside the inverse projection's error, short beside the globe */
    const double *t = grid->transform;
    double cells = REACH_M / grid->crs.unit / hypot(t[1 + axis], t[4 + axis]), ends[2][3];
    for (int end = 0; end < 2; end++) {
        double at[2] = {grid->width / 2.0, grid->height / 2.0};
        at[axis] += (end - 0.5) * cells;
        double x = t[0] + at[0] * t[1] + at[1] * t[2], y = t[3] + at[0] * t[4] + at[1] * t[5];
        if (!OCTTransform(to_globe, 1, &x, &y, NULL))
            return false;
        place_in_space(&grid->crs, x * radians, y * radians, ends[end]);
    }
    *metres =
        hypot(hypot(ends[1][0] - ends[0][0], ends[1][1] - ends[0][1]), ends[1][2] - ends[0][2]) / cells;
    return *metres > 0 && isfinite(*metres);
}

bool ffl_gdal_measure_cell(const io_grid *grid, double metres[2])
{
    ffl_gdal_enter();
    OGRSpatialReferenceH system = OSRNewSpatialReference(grid->crs.text), globe = NULL;
    OGRCoordinateTransformationH to_globe = NULL;
    if (system && OSRIsProjected(system) && OSRDemoteTo2D(system, NULL) == OGRERR_NONE)
        globe = OSRCloneGeogCS(system);
    if (globe) {
        OSRSetAxisMappingStrategy(system, OAMS_TRADITIONAL_GIS_ORDER);
        OSRSetAxisMappingStrategy(globe, OAMS_TRADITIONAL_GIS_ORDER);
        to_globe = OCTNewCoordinateTransformation(system, globe);
    }
    bool is_measured = to_globe != NULL;
    for (int axis = 0; is_measured && axis < 2; axis++)
        is_measured =
            measure_axis(grid, to_globe, OSRGetAngularUnits(globe, NULL), axis, &metres[axis]);
    OCTDestroyCoordinateTransformation(to_globe);
    OSRDestroySpatialReference(globe);
    OSRDestroySpatialReference(system);
    ffl_gdal_leave(FFL_OK);
    return is_measured;
}

/* ---- For a file of heights in metres */

/* The registry's system for metres up from the datum, which a GeoTIFF can name by its code; or NULL. */
static OGRSpatialReferenceH find_metric_twin(const char *datum)
{
    OSRCRSInfo **all = OSRGetCRSInfoListFromDatabase("EPSG", NULL, NULL);
    OGRSpatialReferenceH twin = NULL;
    for (OSRCRSInfo **info = all; info && *info && !twin; info++) {
        if ((*info)->eType != OSR_CRS_TYPE_VERTICAL || (*info)->bDeprecated ||
            !strstr((*info)->pszName, "height"))
            continue;
        twin = OSRNewSpatialReference(NULL);
        OSRImportFromEPSG(twin, (int)strtol((*info)->pszCode, NULL, 10));
        const char *own = OSRGetAttrValue(twin, "VERT_DATUM", 0);
        if (!own || !EQUAL(own, datum) || OSRGetTargetLinearUnits(twin, "VERT_CS", NULL) != 1) {
            OSRDestroySpatialReference(twin);
            twin = NULL;
        }
    }
    OSRDestroyCRSInfoList(all);
    return twin;
}

void *ffl_gdal_crs_in_metres(const char *text)
{
    OGRSpatialReferenceH system = OSRNewSpatialReference(NULL);
    if (!*text || OSRSetFromUserInput(system, text) != OGRERR_NONE) {
        OSRDestroySpatialReference(system);
        return NULL;
    }
    double unit = find_height_unit(system);
    bool is_foreign = unit > 0 && (unit != 1 || points_down(system));
    if (is_foreign &&
        !OSRIsCompound(system)) { /* it counts from the ellipsoid, and has no datum to keep */
        OSRDemoteTo2D(system, NULL);
    } else if (is_foreign) {
        const char *named = OSRGetAttrValue(system, "VERT_DATUM", 0);
        char datum[200], name[400];
        snprintf(datum, sizeof datum, "%s", named ? named : "unknown");
        OGRSpatialReferenceH level = system, upright = find_metric_twin(datum);
        if (!upright) {
            upright = OSRNewSpatialReference(NULL);
            OSRSetVertCS(upright, datum, datum, GEOID_BASED);
        }
        OSRStripVertical(level);
        snprintf(name, sizeof name, "%s + %s", OSRGetName(level), OSRGetName(upright));
        system = OSRNewSpatialReference(NULL);
        OSRSetCompoundCS(system, name, level, upright);
        OSRDestroySpatialReference(upright);
        OSRDestroySpatialReference(level);
    }
    OSRSetAxisMappingStrategy(system, OAMS_TRADITIONAL_GIS_ORDER);
    return system;
}
