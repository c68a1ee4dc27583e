/* Positions from one coordinate system to another, and systems made to fit an area. */
#include "io/gdal/module.h"

#include "io/os/os.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <math.h>
#include <ogr_srs_api.h>

enum { MAX_IDLE = 32, BATCH = 512, WGS_84 = 4326, EGM96_HEIGHT = 5773 };

static const double EARTH_RADIUS = 6378137, EARTH_RADII_DIFFER_BY = 0.01;

static OGRSpatialReferenceH parse(const char *text)
{
    OGRSpatialReferenceH system = OSRNewSpatialReference(NULL);
    if (OSRSetFromUserInput(system, text) != OGRERR_NONE) {
        OSRDestroySpatialReference(system);
        return NULL;
    }
    OSRSetAxisMappingStrategy(system, OAMS_TRADITIONAL_GIS_ORDER);
    return system;
}

static OGRSpatialReferenceH parse_level(const char *text)
{
    OGRSpatialReferenceH system = parse(text);
    if (system && OSRIsCompound(system))
        OSRStripVertical(system);
    else if (system && OSRGetAxesCount(system) == 3)
        OSRDemoteTo2D(system, NULL);
    if (system)
        OSRSetAxisMappingStrategy(system, OAMS_TRADITIONAL_GIS_ORDER);
    return system;
}

static OGRSpatialReferenceH from_code(int code)
{
    OGRSpatialReferenceH system = OSRNewSpatialReference(NULL);
    OSRImportFromEPSG(system, code);
    return system;
}

/* Longitude and latitude on the same body as `like`, which may be NULL. */
static OGRSpatialReferenceH globe_of(OGRSpatialReferenceH like)
{
    bool is_elsewhere = like && (OSRIsGeographic(like) || OSRIsProjected(like)) &&
                        fabs(OSRGetSemiMajor(like, NULL) / EARTH_RADIUS - 1) > EARTH_RADII_DIFFER_BY;
    OGRSpatialReferenceH globe = is_elsewhere ? OSRCloneGeogCS(like) : from_code(WGS_84);
    OSRSetAxisMappingStrategy(globe, OAMS_TRADITIONAL_GIS_ORDER);
    return globe;
}

/* ---- Converting. A converter takes milliseconds to make, and serves one thread at a time. */

typedef struct converter {
    char *from, *to; /* "" for longitude and latitude */
    bool has_heights;
    OGRCoordinateTransformationH handle;
} converter;

static struct {
    os_lock lock;
    converter all[MAX_IDLE]; /* the longest idle first */
    size_t count;
} idle;

static void start_idle(void)
{
    ffl_os_lock_init(&idle.lock);
}

static converter remove_idle(size_t index)
{
    converter taken = idle.all[index];
    memmove(idle.all + index, idle.all + index + 1, (--idle.count - index) * sizeof taken);
    return taken;
}

static converter take_idle(const char *from, const char *to, bool has_heights)
{
    static os_once once;
    ffl_os_once(&once, start_idle);
    converter found = {0};
    ffl_os_lock(&idle.lock);
    for (size_t i = idle.count; !found.handle && i--;)
        if (idle.all[i].has_heights == has_heights && strcmp(idle.all[i].from, from) == 0 &&
            strcmp(idle.all[i].to, to) == 0)
            found = remove_idle(i);
    ffl_os_unlock(&idle.lock);
    return found;
}

static void put_idle(converter own)
{
    ffl_os_lock(&idle.lock);
    converter oldest = idle.count == MAX_IDLE ? remove_idle(0) : (converter){0};
    idle.all[idle.count++] = own;
    ffl_os_unlock(&idle.lock);
    OCTDestroyCoordinateTransformation(oldest.handle);
    CPLFree(oldest.from);
    CPLFree(oldest.to);
}

static ffl_status make_converter(const char *from, const char *to, bool has_heights, converter *made,
                                 ffl_error *error)
{
    const char *texts[2] = {from, to};
    OGRSpatialReferenceH ends[2];
    for (int k = 0; k < 2; k++)
        ends[k] = !*texts[k] ? NULL : has_heights ? parse(texts[k]) : parse_level(texts[k]);
    for (int k = 0; k < 2; k++)
        ends[k] = *texts[k] ? ends[k] : globe_of(ends[!k]);
    OGRCoordinateTransformationOptionsH options = OCTNewCoordinateTransformationOptions();
    /* PROJ would pass heights through unchanged if it lacked the geoid. */
    OCTCoordinateTransformationOptionsSetBallparkAllowed(options, !has_heights);
    OGRCoordinateTransformationH handle =
        ends[0] && ends[1] ? OCTNewCoordinateTransformationEx(ends[0], ends[1], options) : NULL;
    OCTDestroyCoordinateTransformationOptions(options);
    ffl_status status = FFL_OK;
    if (handle)
        *made = (converter){CPLStrdup(from), CPLStrdup(to), has_heights, handle};
    else if (ends[0] && ends[1])
        status = IO_FAIL(error, FFL_ERROR_FORMAT, "PROJ knows no way from %s to %s",
                         OSRGetName(ends[0]), OSRGetName(ends[1]));
    else
        status = IO_FAIL(error, FFL_ERROR_ARGUMENT, "PROJ knows no coordinate system \"%.80s\"",
                         texts[ends[0] != NULL]);
    OSRDestroySpatialReference(ends[0]);
    OSRDestroySpatialReference(ends[1]);
    return status;
}

static void convert_batch(const converter *own, double *points, double *heights, size_t count)
{
    double x[BATCH], y[BATCH];
    int succeeded[BATCH] = {0};
    for (size_t i = 0; i < count; i++) {
        bool is_point = isfinite(points[2 * i]) && isfinite(points[2 * i + 1]);
        x[i] = is_point ? points[2 * i] : HUGE_VAL;
        y[i] = is_point ? points[2 * i + 1] : HUGE_VAL;
    }
    OCTTransformEx(own->handle, (int)count, x, y, heights, succeeded);
    for (size_t i = 0; i < count; i++) {
        bool is_point = succeeded[i] && isfinite(x[i]) && isfinite(y[i]);
        points[2 * i] = is_point ? x[i] : NAN;
        points[2 * i + 1] = is_point ? y[i] : NAN;
        if (heights && !is_point)
            heights[i] = NAN;
    }
}

static ffl_status convert(const char *from, const char *to, double *points, double *heights,
                          size_t count, ffl_error *error)
{
    from = from ? from : "";
    to = to ? to : "";
    ffl_gdal_enter();
    converter own = take_idle(from, to, heights != NULL);
    ffl_status status = own.handle ? FFL_OK : make_converter(from, to, heights != NULL, &own, error);
    for (size_t i = 0; status == FFL_OK && i < count; i += BATCH)
        convert_batch(&own, points + 2 * i, heights ? heights + i : NULL,
                      count - i < BATCH ? count - i : BATCH);
    if (status == FFL_OK)
        put_idle(own);
    return ffl_gdal_leave(status);
}

/* ---- Systems */

static ffl_status describe_and_leave(OGRSpatialReferenceH system, io_crs *crs, ffl_error *error)
{
    ffl_status status = ffl_gdal_describe_crs(system, crs, error);
    if (status == FFL_OK && !crs->text)
        status = IO_FAIL(error, FFL_ERROR_FORMAT, "PROJ cannot make a coordinate system: %s",
                         ffl_gdal_complaint());
    OSRDestroySpatialReference(system);
    return ffl_gdal_leave(status);
}

static ffl_status name_crs(const char *text, io_crs *crs, ffl_error *error)
{
    char code[32];
    bool is_number = !text[strspn(text, "0123456789")];
    snprintf(code, sizeof code, "EPSG:%.20s", text);
    ffl_gdal_enter();
    OGRSpatialReferenceH system = parse(is_number ? code : text);
    if (system && (OSRIsGeographic(system) || OSRIsProjected(system)))
        return describe_and_leave(system, crs, error);
    OSRDestroySpatialReference(system);
    return ffl_gdal_leave(IO_FAIL(error, FFL_ERROR_ARGUMENT,
                                  "\"%.80s\" is no coordinate system of a map that PROJ knows; `crs` "
                                  "takes a code such as EPSG:32631, WKT or a PROJ string",
                                  text));
}

/* The part for heights, in metres; or NULL. */
static OGRSpatialReferenceH upright_of(const char *text)
{
    OGRSpatialReferenceH whole = text ? ffl_gdal_crs_in_metres(text) : NULL, upright = NULL;
    if (whole && OSRIsCompound(whole)) {
        const char *code = OSRGetAuthorityCode(whole, "VERT_CS"),
                   *datum = OSRGetAttrValue(whole, "VERT_DATUM", 0);
        upright = code ? from_code((int)strtol(code, NULL, 10)) : OSRNewSpatialReference(NULL);
        if (!code)
            OSRSetVertCS(upright, datum ? datum : "unknown", datum ? datum : "unknown", GEOID_BASED);
    }
    OSRDestroySpatialReference(whole);
    return upright;
}

/* Takes over both. `upright` may be NULL. */
static OGRSpatialReferenceH stack(OGRSpatialReferenceH level, OGRSpatialReferenceH upright)
{
    if (!upright)
        return level;
    OGRSpatialReferenceH both = OSRNewSpatialReference(NULL);
    OSRSetCompoundCS(both, CPLSPrintf("%s + %s", OSRGetName(level), OSRGetName(upright)), level,
                     upright);
    OSRDestroySpatialReference(level);
    OSRDestroySpatialReference(upright);
    return both;
}

/* Stereographic, as it keeps shapes, favours no direction, and holds at a pole as anywhere. */
static ffl_status local_crs(const char *like, const double centre[2], io_crs *crs, ffl_error *error)
{
    ffl_gdal_enter();
    OGRSpatialReferenceH level = like ? parse_level(like) : NULL, local = globe_of(level);
    OSRDestroySpatialReference(level);
    if (fabs(centre[1]) == 90)
        OSRSetPS(local, centre[1], centre[0], 1, 0, 0);
    else
        OSRSetStereographic(local, centre[1], centre[0], 1, 0, 0);
    char name[96];
    CPLsnprintf(name, sizeof name, "Stereographic about %.9g, %.9g", centre[0], centre[1]);
    OSRSetProjCS(local, name);
    return describe_and_leave(stack(local, upright_of(like)), crs, error);
}

static ffl_status sea_level_crs(const char *like, io_crs *crs, ffl_error *error)
{
    ffl_gdal_enter();
    OGRSpatialReferenceH own = like ? parse(like) : NULL, upright = upright_of(like);
    bool is_of_ellipsoid = own && !OSRIsCompound(own) && OSRGetAxesCount(own) == 3;
    OSRDestroySpatialReference(own);
    return describe_and_leave(
        is_of_ellipsoid ? parse("EPSG:4979")
                        : stack(from_code(WGS_84), upright ? upright : from_code(EGM96_HEIGHT)),
        crs, error);
}

static bool is_same_crs(const char *a, const char *b)
{
    ffl_gdal_enter();
    OGRSpatialReferenceH one = parse_level(a), other = parse_level(b);
    const char *const loosely[] = {"IGNORE_DATA_AXIS_TO_SRS_AXIS_MAPPING=YES", NULL};
    bool is_same = one && other && OSRIsSameEx(one, other, loosely);
    OSRDestroySpatialReference(one);
    OSRDestroySpatialReference(other);
    ffl_gdal_leave(FFL_OK);
    return is_same;
}

const io_geodesy ffl_gdal_geodesy = {convert, name_crs, local_crs, sea_level_crs, is_same_crs};
