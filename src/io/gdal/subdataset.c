/* Files that hold several rasters, such as netCDF's variables and a GeoPackage's tables. */
#include "io/gdal/module.h"

#include "io/path.h"

#include <cpl_string.h>
#include <gdal.h>

/* What follows the file and any group in a name such as HDF5:"a.h5"://grid/z. */
static const char *short_name(const char *name)
{
    const char *start = name;
    for (const char *at = name; *at; at++)
        start = *at == ':' || *at == '/' ? at + 1 : start;
    return start;
}

static const char *name_at(char **list, int index)
{
    char key[40];
    snprintf(key, sizeof key, "SUBDATASET_%d_NAME", index + 1);
    return CSLFetchNameValue(list, key);
}

/* The edges of cells are stored as rasters too. */
static bool is_bounds(const char *name)
{
    const char *ending = strrchr(name, '_');
    return ending && ffl_io_is_among(ending + 1, "bnds bounds");
}

static bool is_named_as_heights(const char *name)
{
    return ffl_io_is_among(name,
                           "z elev elevation height heights altitude dem dtm dsm topo topography orog "
                           "terrain bathymetry");
}

ffl_status ffl_gdal_choose_subdataset(void *dataset, const char *wanted, const char **chosen,
                                      ffl_error *error)
{
    char **list = GDALGetMetadata(dataset, "SUBDATASETS"), listed[400] = "";
    const char *name, *last = NULL;
    int count = 0, matches = 0;
    for (int i = 0; (name = name_at(list, i)); i++) {
        const char *own = short_name(name);
        if (is_bounds(own))
            continue;
        if (wanted
                ? EQUAL(own, wanted) ||
                      (*own && EQUAL(name + strlen(name) - MIN(strlen(name), strlen(wanted)), wanted) &&
                       strchr(wanted, '/'))
                : is_named_as_heights(own)) {
            *chosen = name;
            matches++;
        }
        last = name;
        count++;
        ffl_io_list_add(listed, sizeof listed, own);
    }
    if (count == 0)
        return IO_FAIL(error, FFL_ERROR_FORMAT, "it holds no raster");
    if (count == 1 && !wanted)
        *chosen = last;
    else if (matches != 1)
        return IO_FAIL(error, FFL_ERROR_FORMAT,
                       "it holds the rasters %s; give `channel` the name of one", listed);
    return FFL_OK;
}
