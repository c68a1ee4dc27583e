/* GDAL follows whatever a file names: a URL, a database, a description of a web service. So the drivers
 * for those are never used, and a VRT is read here first: each of its sources must be a local file. */
#include "io/gdal/module.h"

#include "io/path.h"

#include <cpl_conv.h>
#include <cpl_minixml.h>
#include <cpl_string.h>
#include <gdal.h>

enum { MAX_VRT_DEPTH = 8, MAX_SOURCES = 200000, MAX_DRIVERS = 512 };

static const char *local_drivers[MAX_DRIVERS + 1];

/* Its files only say where the data is, which may be anywhere. */
static bool is_for_services(GDALDriverH driver)
{
    return GDALGetMetadataItem(driver, "DMD_CONNECTION_PREFIX", NULL) ||
           ffl_io_is_among(
               GDALGetDriverShortName(driver),
               "wcs wms wmts ogcapi http plmosaic plscenes eedai daas ngw postgisraster georaster "
               "jpipkak tiledb stacit stacta gti gdalg kmlsuperoverlay prf derived mem");
}

void ffl_gdal_choose_drivers(bool is_ours)
{
    int count = 0;
    for (int i = 0; i < GDALGetDriverCount() && count < MAX_DRIVERS; i++) {
        GDALDriverH driver = GDALGetDriver(i);
        const char *name = GDALGetDriverShortName(driver);
        if (!is_for_services(driver)) {
            local_drivers[count++] = CPLStrdup(name);
        } else if (is_ours && !EQUAL(name, "MEM")) { /* other drivers build on that one */
            GDALDeregisterDriver(driver);
            GDALDestroyDriver(driver);
            i--;
        }
    }
}

void *ffl_gdal_open_local(const char *name)
{
    CPLErrorReset();
    return GDALOpenEx(name, GDAL_OF_RASTER | GDAL_OF_READONLY, local_drivers, NULL, NULL);
}

bool ffl_gdal_is_raster(const char *name)
{
    return GDALIdentifyDriverEx(name, GDAL_OF_RASTER, local_drivers, NULL) != NULL;
}

static bool is_local(const char *path)
{
    const char *inner =
        STARTS_WITH(path, "/vsizip/") || STARTS_WITH(path, "/vsigzip/") ? path + 1 : path;
    return !strstr(inner, "/vsi") && !strstr(inner, "://") && !strchr(inner, '<');
}

static ffl_status fail_remote(const char *name, ffl_error *error)
{
    return IO_FAIL(error, FFL_ERROR_FORMAT,
                   "it refers to %s, and Farfell reads only local files; download that first", name);
}

/* ---- The files behind a dataset */

/* Cuts a path such as /vsizip/tiles.zip/a.tif down to the archive's own. */
static char *file_on_disk(char *path)
{
    if (!STARTS_WITH(path, "/vsizip/") && !STARTS_WITH(path, "/vsigzip/"))
        return path;
    path = strchr(path + 1, '/') + 1;
    if (*path == '{' && strchr(path, '}')) {
        *strrchr(path, '}') = '\0';
        return path + 1;
    }
    VSIStatBufL facts;
    while (VSIStatL(path, &facts) != 0 && strrchr(path, '/'))
        *strrchr(path, '/') = '\0';
    return path;
}

/* A folder, such as a Zarr array's, stands for all that is in it. */
static ffl_status list_path(const char *path, io_files *files, ffl_error *error)
{
    VSIStatBufL facts;
    if (STARTS_WITH(path, "/vsi") || VSIStatL(path, &facts) != 0)
        return FFL_OK;
    if (!VSI_ISDIR(facts.st_mode))
        return ffl_io_files_add(files, path, error);
    char **names = VSIReadDirRecursive(path);
    ffl_status status = FFL_OK;
    for (char **name = names; name && *name && status == FFL_OK; name++)
        if ((*name)[strlen(*name) - 1] != '/')
            status = ffl_io_files_add(files, CPLFormFilename(path, *name, NULL), error);
    CSLDestroy(names);
    return status;
}

ffl_status ffl_gdal_list_files(void *dataset, io_files *files, ffl_error *error)
{
    char **paths = GDALGetFileList(dataset);
    ffl_status status = FFL_OK;
    for (char **path = paths; path && *path && status == FFL_OK; path++)
        status = list_path(file_on_disk(*path), files, error);
    CSLDestroy(paths);
    return status;
}

/* ---- The sources of a VRT */

typedef struct walk {
    int count;
    io_files *files;
    io_lineage first;
    bool changes_values;
} walk;

static ffl_status check_file(const char *path, int depth, walk *sources, ffl_error *error);

/* Where the file lies in the name of one of its rasters, such as NETCDF:"a.nc":z; else all of it. */
static void find_file(const char *name, size_t *start, size_t *length)
{
    static const char *const prefixes[] = {"NETCDF:", "HDF5:", "HDF4_SDS:",  "HDF4_EOS:", "GPKG:",
                                           "ZARR:",   "BAG:",  "GTIFF_DIR:", "NITF_IM:",  "PDS4:"};
    *start = 0;
    *length = strlen(name);
    for (size_t i = 0; i < IO_COUNT(prefixes); i++) {
        if (!STARTS_WITH_CI(name, prefixes[i]))
            continue;
        const char *file = name + strlen(prefixes[i]), *quote = strchr(file, '"');
        size_t digits = strspn(file, "0123456789");
        file = quote ? quote + 1 : file + (digits && file[digits] == ':' ? digits + 1 : 0);
        *start = (size_t)(file - name);
        *length = strcspn(file, quote ? "\"" : ":");
    }
}

/* `name` is how GDAL opens the source, and `path` its file. */
static ffl_status check_source(const char *name, const char *path, int depth, walk *sources,
                               ffl_error *error)
{
    VSIStatBufL facts;
    if (++sources->count > MAX_SOURCES)
        return IO_FAIL(error, FFL_ERROR_LIMIT, "it has more than %d sources", MAX_SOURCES);
    if (VSIStatL(path, &facts) != 0 || !(VSI_ISREG(facts.st_mode) || VSI_ISDIR(facts.st_mode)))
        return IO_FAIL(error, FFL_ERROR_IO, "its source %s is missing, or is not a local file", path);
    IO_TRY(list_path(path, sources->files, error));
    if (!name)
        return FFL_OK;
    IO_TRY(check_file(path, depth + 1, sources, error));
    GDALDatasetH source = ffl_gdal_open_local(name);
    if (!source && CPLGetLastErrorType() >= CE_Failure)
        return IO_FAIL(error, FFL_ERROR_FORMAT, "its source %s cannot be read: %s", name,
                       ffl_gdal_complaint());
    if (!source)
        return IO_FAIL(error, FFL_ERROR_FORMAT, "its source %s is not in a local raster format", name);
    ffl_status status = ffl_gdal_list_files(source, sources->files, error);
    if (sources->first.scale == 0 && GDALGetRasterCount(source) > 0) {
        GDALRasterBandH band = GDALGetRasterBand(source, 1);
        sources->first = (io_lineage){ffl_io_unit_named(GDALGetRasterUnitType(band)),
                                      GDALGetRasterScale(band, NULL)};
    }
    GDALClose(source);
    return status;
}

static ffl_status follow_source(const char *vrt, const CPLXMLNode *element, bool is_raw, int depth,
                                walk *sources, ffl_error *error)
{
    const char *given = CPLGetXMLValue(element, NULL, "");
    size_t start, length;
    find_file(given, &start, &length);
    bool is_relative =
        strtol(CPLGetXMLValue(element, "relativeToVRT", is_raw ? "1" : "0"), NULL, 10) != 0;
    char *file = CPLStrdup(given + start);
    file[length] = '\0';
    const char *rest = given + start + length;
    /* HDF5 puts :// before the path of a raster within its file. */
    bool is_remote = !is_local(file) || (STARTS_WITH(rest, "://") && !STARTS_WITH_CI(given, "HDF5:"));
    char *path = CPLStrdup(is_relative ? CPLProjectRelativeFilename(CPLGetPath(vrt), file) : file);
    char *name = ffl_io_print("%.*s%s%s", (int)start, given, path, rest);
    ffl_status status = is_remote ? fail_remote(given, error)
                        : name    ? check_source(is_raw ? NULL : name, path, depth, sources, error)
                                  : IO_FAIL_MEMORY(error);
    free(name);
    CPLFree(path);
    CPLFree(file);
    return status;
}

static ffl_status check_elements(const char *vrt, const CPLXMLNode *parent, const CPLXMLNode *node,
                                 int depth, walk *sources, ffl_error *error)
{
    for (; node; node = node->psNext) {
        if (node->eType != CXT_Element && node->eType != CXT_Attribute)
            continue;
        const char *text = CPLGetXMLValue(node, NULL, "");
        sources->changes_values |= ffl_io_is_among(
            node->pszValue, "scaleratio exponent lut pixelfunctiontype gdalwarpoptions");
        if (EQUAL(node->pszValue, "SourceFilename") || EQUAL(node->pszValue, "SourceDataset")) {
            bool is_raw = parent && EQUAL(parent->pszValue, "VRTRasterBand") &&
                          EQUAL(CPLGetXMLValue(parent, "subClass", ""), "VRTRawRasterBand");
            IO_TRY(follow_source(vrt, node, is_raw, depth, sources, error));
        } else if (EQUAL(node->pszValue, "CachedSource") || (strstr(text, "/vsi") && !is_local(text))) {
            return fail_remote(CPLGetXMLValue(node, "Source", text), error);
        } else {
            IO_TRY(check_elements(vrt, node, node->psChild, depth, sources, error));
        }
    }
    return FFL_OK;
}

/* An MRF may be the cache of another dataset. */
static ffl_status check_file(const char *path, int depth, walk *sources, ffl_error *error)
{
    if (!GDALIdentifyDriverEx(path, GDAL_OF_RASTER, (const char *const[]){"VRT", "MRF", NULL}, NULL))
        return FFL_OK;
    if (depth == MAX_VRT_DEPTH)
        return IO_FAIL(error, FFL_ERROR_LIMIT,
                       "its VRTs refer to each other in a cycle, or more than %d deep", MAX_VRT_DEPTH);
    CPLXMLNode *tree = CPLParseXMLFile(path);
    if (!tree)
        return IO_FAIL(error, FFL_ERROR_FORMAT, "%s is damaged or cut short: %s", CPLGetFilename(path),
                       ffl_gdal_complaint());
    ffl_status status = check_elements(path, NULL, tree, depth, sources, error);
    CPLDestroyXMLNode(tree);
    return status;
}

ffl_status ffl_gdal_check_local(const char *path, io_files *files, io_lineage *lineage,
                                ffl_error *error)
{
    walk sources = {.files = files};
    IO_TRY(check_file(path, 0, &sources, error));
    *lineage = sources.changes_values ? (io_lineage){0} : sources.first;
    return FFL_OK;
}
