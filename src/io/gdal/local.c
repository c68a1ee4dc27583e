/* GDAL follows whatever a VRT names: a URL, a database, a description of a web service. So a VRT is
 * read here first, and each of its sources must be a local file of a plain raster format. */
#include "io/gdal/module.h"

#include <cpl_conv.h>
#include <cpl_minixml.h>
#include <cpl_string.h>
#include <gdal.h>

enum { MAX_VRT_DEPTH = 8, MAX_SOURCES = 200000 };

const char *const ffl_gdal_drivers[] = {
    "GTiff",       "VRT",     "BMP",     "JPEG", "TGA",      "PNG",  "GIF", "WEBP",    "PNM",
    "JP2OpenJPEG", "SRTMHGT", "AAIGrid", "XYZ",  "EHdr",     "ENVI", "HFA", "USGSDEM", "DTED",
    "GSAG",        "GSBG",    "GS7BG",   "BT",   "Terragen", "SAGA", NULL};

typedef struct walk {
    int count;
    io_files *files;
} walk;

static ffl_status check_file(const char *path, int depth, walk *sources, ffl_error *error);

/* Cuts a path such as /vsizip/tiles.zip/a.tif down to the archive's own. */
static char *file_on_disk(char *path)
{
    if (!STARTS_WITH(path, "/vsi"))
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

ffl_status ffl_gdal_list_files(void *dataset, io_files *files, ffl_error *error)
{
    char **paths = GDALGetFileList(dataset);
    ffl_status status = FFL_OK;
    for (char **path = paths; path && *path && status == FFL_OK; path++)
        status = ffl_io_files_add(files, file_on_disk(*path), error);
    CSLDestroy(paths);
    return status;
}

/* A source may have a header or an .aux.xml of its own. */
static ffl_status list_source(const char *path, io_files *files, ffl_error *error)
{
    GDALDatasetH source = GDALOpenEx(path, GDAL_OF_RASTER, ffl_gdal_drivers, NULL, NULL);
    if (!source)
        return IO_FAIL(error, FFL_ERROR_FORMAT, "its source %s is damaged or cut short: %s", path,
                       ffl_gdal_complaint());
    ffl_status status = ffl_gdal_list_files(source, files, error);
    GDALClose(source);
    return status;
}

static bool is_local(const char *path)
{
    const char *inner =
        STARTS_WITH(path, "/vsizip/") || STARTS_WITH(path, "/vsigzip/") ? path + 1 : path;
    return !strstr(inner, "/vsi") && !strstr(inner, "://") && !strchr(inner, '<');
}

static ffl_status check_source(const char *vrt, const CPLXMLNode *element, int depth, walk *sources,
                               ffl_error *error)
{
    const char *name = CPLGetXMLValue(element, NULL, "");
    bool is_relative = strtol(CPLGetXMLValue(element, "relativeToVRT", "0"), NULL, 10) != 0;
    char *path = CPLStrdup(is_relative ? CPLProjectRelativeFilename(CPLGetPath(vrt), name) : name);
    VSIStatBufL facts;
    ffl_status status = FFL_OK;
    if (++sources->count > MAX_SOURCES)
        status = IO_FAIL(error, FFL_ERROR_LIMIT, "it has more than %d sources", MAX_SOURCES);
    else if (!is_local(name))
        status =
            IO_FAIL(error, FFL_ERROR_FORMAT,
                    "it refers to %s, and Farfell reads only local files; download that first", name);
    else if (VSIStatL(path, &facts) != 0 || !VSI_ISREG(facts.st_mode))
        status = IO_FAIL(error, FFL_ERROR_IO, "its source %s is missing, or is not a local file", path);
    else if (!GDALIdentifyDriverEx(path, GDAL_OF_RASTER, ffl_gdal_drivers, NULL))
        status = IO_FAIL(error, FFL_ERROR_FORMAT,
                         "its source %s is not in a raster format that Farfell reads", path);
    else
        status = check_file(path, depth + 1, sources, error);
    if (status == FFL_OK)
        status = list_source(path, sources->files, error);
    CPLFree(path);
    return status;
}

static ffl_status check_elements(const char *vrt, const CPLXMLNode *node, int depth, walk *sources,
                                 ffl_error *error)
{
    for (; node; node = node->psNext) {
        if (node->eType != CXT_Element && node->eType != CXT_Attribute)
            continue;
        const char *text = CPLGetXMLValue(node, NULL, "");
        if (EQUAL(node->pszValue, "SourceFilename") || EQUAL(node->pszValue, "SourceDataset"))
            IO_TRY(check_source(vrt, node, depth, sources, error));
        else if (strstr(text, "/vsi") && !is_local(text))
            return IO_FAIL(error, FFL_ERROR_FORMAT,
                           "it refers to %s, and Farfell reads only local files", text);
        else
            IO_TRY(check_elements(vrt, node->psChild, depth, sources, error));
    }
    return FFL_OK;
}

static ffl_status check_file(const char *path, int depth, walk *sources, ffl_error *error)
{
    if (!GDALIdentifyDriverEx(path, GDAL_OF_RASTER, (const char *const[]){"VRT", NULL}, NULL))
        return FFL_OK;
    if (depth == MAX_VRT_DEPTH)
        return IO_FAIL(error, FFL_ERROR_LIMIT,
                       "its VRTs refer to each other in a cycle, or more than %d deep", MAX_VRT_DEPTH);
    CPLXMLNode *tree = CPLParseXMLFile(path);
    if (!tree)
        return IO_FAIL(error, FFL_ERROR_FORMAT, "the VRT is damaged or cut short: %s",
                       ffl_gdal_complaint());
    ffl_status status = check_elements(path, tree, depth, sources, error);
    CPLDestroyXMLNode(tree);
    return status;
}

ffl_status ffl_gdal_check_local(const char *path, io_files *files, ffl_error *error)
{
    walk sources = {0, files};
    return check_file(path, 0, &sources, error);
}
