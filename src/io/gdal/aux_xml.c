/* NAME.aux.xml, in which GDAL and ArcGIS keep what a file's own format cannot hold. GDAL reads it only
 * beside the formats that it reads itself. */
#include "io/gdal/module.h"

#include <cpl_conv.h>
#include <cpl_minixml.h>
#include <cpl_string.h>

static ffl_status read_transform(const char *text, io_grid *grid, ffl_error *error)
{
    char **numbers = CSLTokenizeString2(text, ", \t\r\n", 0);
    int count = CSLCount(numbers);
    for (int i = 0; count == 6 && i < count; i++)
        grid->transform[i] = CPLAtof(numbers[i]);
    CSLDestroy(numbers);
    grid->has_transform = grid->has_transform || count == 6;
    return count == 6 || count == 0
               ? FFL_OK
               : IO_FAIL(error, FFL_ERROR_FORMAT, "its GeoTransform is not six numbers");
}

static void read_band(const CPLXMLNode *band, io_grid *grid)
{
    const char *nodata = CPLGetXMLValue(band, "NoDataValue", NULL),
               *scale = CPLGetXMLValue(band, "Scale", NULL),
               *offset = CPLGetXMLValue(band, "Offset", NULL);
    double unit = ffl_io_unit_named(CPLGetXMLValue(band, "UnitType", ""));
    grid->has_nodata = grid->has_nodata || nodata;
    grid->nodata = nodata ? CPLAtofM(nodata) : grid->nodata;
    grid->scale = scale ? CPLAtofM(scale) : grid->scale;
    grid->offset = offset ? CPLAtofM(offset) : grid->offset;
    grid->crs.height_unit = unit > 0 ? unit : grid->crs.height_unit;
}

static ffl_status read_tree(const CPLXMLNode *root, const io_input *input, io_grid *grid,
                            const char **crs, ffl_error *error)
{
    if (!root)
        return IO_FAIL(error, FFL_ERROR_FORMAT, "it is damaged or cut short");
    *crs = CPLGetXMLValue(root, "SRS", NULL);
    for (const CPLXMLNode *node = root->psChild; node; node = node->psNext) {
        if (!*crs && EQUAL(node->pszValue, "Metadata"))
            *crs = CPLGetXMLValue(node, "GeodataXform.SpatialReference.WKT", NULL);
        if (EQUAL(node->pszValue, "PAMRasterBand") && !input->packed &&
            strtol(CPLGetXMLValue(node, "band", "1"), NULL, 10) ==
                (input->channel ? input->channel : 1))
            read_band(node, grid);
    }
    return read_transform(CPLGetXMLValue(root, "GeoTransform", ""), grid, error);
}

ffl_status ffl_gdal_read_aux_xml(const char *text, const io_input *input, io_grid *grid,
                                 ffl_error *error)
{
    const char *crs = NULL;
    ffl_gdal_enter();
    CPLXMLNode *tree = CPLParseXMLString(text);
    ffl_status status =
        ffl_gdal_leave(read_tree(CPLGetXMLNode(tree, "=PAMDataset"), input, grid, &crs, error));
    if (status == FFL_OK && crs && !grid->crs.text)
        status = ffl_gdal_read_crs(crs, &grid->crs, error);
    CPLDestroyXMLNode(tree);
    return status;
}
