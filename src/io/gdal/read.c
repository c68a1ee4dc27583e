/* Rasters and coordinate systems through GDAL. */
#include "io/gdal/module.h"

#include "io/path.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <gdal.h>
#include <math.h>
#include <ogr_srs_api.h>

enum { PALETTE_SIZE = 256 };

typedef struct gdal_reader {
    GDALDatasetH dataset;
    GDALRasterBandH band, mask;
    bool packed, has_palette, watches_colour;
    float palette[PALETTE_SIZE];
} gdal_reader;

/* ---- Coordinate systems */

static ffl_status describe_crs(OGRSpatialReferenceH system, io_crs *crs, ffl_error *error)
{
    char *text = NULL;
    if (!system || OSRExportToWktEx(system, &text, (const char *const[]){"FORMAT=WKT2_2019", NULL}) !=
                       OGRERR_NONE) {
        CPLFree(text);
        return FFL_OK;
    }
    crs->is_web_mercator = strstr(text, "Pseudo Mercator") || strstr(text, "Pseudo-Mercator");
    crs->text = strdup(text);
    CPLFree(text);
    snprintf(crs->name, sizeof crs->name, "%s",
             OSRGetName(system) ? OSRGetName(system) : "with no name");
    crs->is_angular = OSRIsGeographic(system);
    crs->unit = crs->is_angular ? OSRGetAngularUnits(system, NULL) * 180 / M_PI
                                : OSRGetLinearUnits(system, NULL);
    crs->height_unit = OSRIsVertical(system) ? OSRGetTargetLinearUnits(system, "VERT_CS", NULL) : 0;
    crs->equator_radius = OSRGetSemiMajor(system, NULL);
    crs->flattening = 1 - OSRGetSemiMinor(system, NULL) / crs->equator_radius;
    return crs->text ? FFL_OK : IO_FAIL_MEMORY(error);
}

ffl_status ffl_gdal_read_crs(const char *text, io_crs *crs, ffl_error *error)
{
    ffl_gdal_enter();
    OGRSpatialReferenceH system = OSRNewSpatialReference(NULL);
    char **lines = CSLTokenizeString2(text, "\r\n", 0);
    bool is_understood = lines[0] && OSRImportFromESRI(system, lines) == OGRERR_NONE;
    ffl_status status = is_understood ? describe_crs(system, crs, error) : FFL_OK;
    CSLDestroy(lines);
    OSRDestroySpatialReference(system);
    return ffl_gdal_leave(status);
}

static double unit_named(const char *name)
{
    if (ffl_io_is_among(name, "m metre metres meter meters"))
        return 1;
    if (ffl_io_is_among(name, "ft foot feet") || EQUAL(name, "international foot"))
        return IO_FOOT;
    if (ffl_io_is_among(name, "us-ft ftus foot_us us_survey_foot") ||
        STARTS_WITH_CI(name, "US survey f"))
        return IO_SURVEY_FOOT;
    return EQUAL(name, "cm") ? 0.01 : EQUAL(name, "mm") ? 0.001 : EQUAL(name, "km") ? 1000 : 0;
}

/* ---- Values */

static ffl_status read_band(GDALRasterBandH band, const ffl_window *part, float *values,
                            ffl_error *error)
{
    /* A VRT reports a source that it cannot read, and then succeeds. */
    CPLErrorReset();
    if (GDALRasterIO(band, GF_Read, (int)part->column, (int)part->row, part->width, part->height,
                     values, part->width, part->height, GDT_Float32, 0, 0) == CE_None &&
        CPLGetLastErrorType() < CE_Failure)
        return FFL_OK;
    return IO_FAIL(error, FFL_ERROR_FORMAT, "the file is damaged or cut short: %s",
                   ffl_gdal_complaint());
}

static ffl_status read_bands(io_grid *grid, const ffl_window *part, float *values, float *spare,
                             ffl_error *error)
{
    const gdal_reader *reader = grid->state;
    size_t count = (size_t)part->width * (size_t)part->height;
    IO_TRY(read_band(reader->band, part, values, error));
    for (size_t i = 0; reader->has_palette && i < count; i++)
        values[i] = reader->palette[(uint8_t)values[i]];
    for (int band = 2; reader->packed && !reader->has_palette && band <= 3; band++) {
        IO_TRY(read_band(GDALGetRasterBand(reader->dataset, band), part, spare, error));
        for (size_t i = 0; i < count; i++)
            values[i] = values[i] * 256 + spare[i];
    }
    if (reader->watches_colour && !grid->saw_colour) {
        IO_TRY(read_band(GDALGetRasterBand(reader->dataset, 3), part, spare, error));
        grid->saw_colour = memcmp(values, spare, count * sizeof *spare) != 0;
    }
    if (reader->mask)
        IO_TRY(read_band(reader->mask, part, spare, error));
    for (size_t i = 0; reader->mask && i < count; i++)
        values[i] = spare[i] == 0 ? NAN : values[i];
    return FFL_OK;
}

static ffl_status read_values(io_grid *grid, const ffl_window *part, float *values, ffl_error *error)
{
    float *spare = malloc((size_t)part->width * (size_t)part->height * sizeof *spare);
    if (!spare)
        return IO_FAIL_MEMORY(error);
    ffl_gdal_enter();
    ffl_status status = ffl_gdal_leave(read_bands(grid, part, values, spare, error));
    free(spare);
    return status;
}

static void close_reader(void *state)
{
    gdal_reader *reader = state;
    ffl_gdal_enter();
    if (reader->dataset)
        GDALClose(reader->dataset);
    ffl_gdal_leave(FFL_OK);
    free(reader);
}

/* ---- Opening */

static void load_palette(gdal_reader *reader, GDALColorTableH table, int channel)
{
    reader->has_palette = true;
    for (int i = 0; i < PALETTE_SIZE && i < GDALGetColorEntryCount(table); i++) {
        const GDALColorEntry *entry = GDALGetColorEntry(table, i);
        const int parts[] = {entry->c1, entry->c2, entry->c3, entry->c4};
        reader->palette[i] =
            (float)(reader->packed ? parts[0] << 16 | parts[1] << 8 | parts[2] : parts[channel]);
    }
}

static ffl_status choose_band(const io_input *input, io_grid *grid, ffl_error *error)
{
    gdal_reader *reader = grid->state;
    int count = GDALGetRasterCount(reader->dataset), channel;
    if (count < 1)
        return IO_FAIL(error, FFL_ERROR_FORMAT, "it has no raster bands");
    reader->band = GDALGetRasterBand(reader->dataset, 1);
    bool of_bytes = GDALGetRasterDataType(reader->band) == GDT_Byte;
    bool has_alpha =
        GDALGetRasterColorInterpretation(GDALGetRasterBand(reader->dataset, count)) == GCI_AlphaBand;
    /* On a map, a palette only says how to draw the heights. */
    GDALColorTableH table =
        of_bytes && !grid->has_transform ? GDALGetRasterColorTable(reader->band) : NULL;
    IO_TRY(ffl_io_pick_channel(input,
                               input->packed && !of_bytes ? 1
                               : table                    ? 4
                                                          : count,
                               table || has_alpha, &channel, error));
    reader->packed = input->packed;
    if (table)
        load_palette(reader, table, channel);
    else
        reader->band = GDALGetRasterBand(reader->dataset, channel + 1);
    reader->watches_colour = of_bytes && count >= 3 && !input->packed && !input->channel;
    int flags = GDALGetMaskFlags(reader->band);
    if (flags & GMF_PER_DATASET && (grid->has_transform || input->packed))
        reader->mask = GDALGetMaskBand(reader->band);
    return FFL_OK;
}

static ffl_status describe_band(io_grid *grid, ffl_error *error)
{
    const gdal_reader *reader = grid->state;
    GDALDriverH driver = GDALGetDatasetDriver(reader->dataset);
    GDALDataType type = GDALGetRasterDataType(reader->band);
    const char *name = GDALGetDriverShortName(driver);
    if (GDALDataTypeIsComplex(type))
        return IO_FAIL(error, FFL_ERROR_FORMAT, "it holds complex numbers, not heights");
    snprintf(grid->format, sizeof grid->format, "%s, %s", GDALGetDriverLongName(driver),
             GDALGetDataTypeName(type));
    const char *stated_bits = GDALGetMetadataItem(reader->band, "NBITS", "IMAGE_STRUCTURE");
    int bits = stated_bits && !reader->has_palette ? (int)strtol(stated_bits, NULL, 10)
                                                   : GDALGetDataTypeSizeBits(type);
    grid->is_whole = GDALDataTypeIsInteger(type);
    grid->max_unsigned =
        grid->is_whole && !GDALDataTypeIsSigned(type) && bits <= 16 ? ldexp(1, bits) - 1 : 0;
    bool is_picture = ffl_io_is_among(name, "bmp jpeg tga png gif webp pnm");
    grid->white = is_picture || !grid->has_transform ? grid->max_unsigned : 0;
    grid->in_order = ffl_io_is_among(name, "jpeg png gif");
    int has_nodata = 0;
    grid->nodata = GDALGetRasterNoDataValue(reader->band, &has_nodata);
    grid->has_nodata = has_nodata && !is_picture && !reader->has_palette && !reader->packed;
    grid->scale = GDALGetRasterScale(reader->band, NULL);
    grid->offset = GDALGetRasterOffset(reader->band, NULL);
    IO_TRY(describe_crs(GDALGetSpatialRef(reader->dataset), &grid->crs, error));
    double unit = unit_named(GDALGetRasterUnitType(reader->band));
    grid->crs.height_unit = unit > 0 ? unit : grid->crs.height_unit;
    return FFL_OK;
}

static ffl_status open_dataset(const io_input *input, const char *path, io_grid *grid, ffl_error *error)
{
    gdal_reader *reader = grid->state;
    IO_TRY(ffl_gdal_check_local(path, input->files, error));
    CPLErrorReset();
    reader->dataset = GDALOpenEx(path, GDAL_OF_RASTER | GDAL_OF_READONLY, ffl_gdal_drivers, NULL, NULL);
    if (!reader->dataset && CPLGetLastErrorType() < CE_Failure)
        return IO_FAIL(error, FFL_ERROR_FORMAT, IO_UNKNOWN_FORMAT);
    if (!reader->dataset)
        return IO_FAIL(error, FFL_ERROR_FORMAT, "the file is damaged or cut short: %s",
                       ffl_gdal_complaint());
    IO_TRY(ffl_io_grid_size(grid, GDALGetRasterXSize(reader->dataset),
                            GDALGetRasterYSize(reader->dataset), error));
    const double *t = grid->transform;
    grid->has_transform = GDALGetGeoTransform(reader->dataset, grid->transform) == CE_None &&
                          !(t[0] == 0 && t[1] == 1 && t[3] == 0 && t[5] == 1) && /* GDAL's "none" */
                          !EQUAL(GDALGetDriverShortName(GDALGetDatasetDriver(reader->dataset)), "BMP");
    IO_TRY(ffl_gdal_list_files(reader->dataset, input->files, error));
    IO_TRY(choose_band(input, grid, error));
    return describe_band(grid, error);
}

ffl_status ffl_gdal_open(const io_input *input, io_grid *grid, ffl_error *error)
{
    grid->state = calloc(1, sizeof(gdal_reader));
    grid->close = close_reader;
    grid->read = read_values;
    /* With a slash in front, no file's name can be taken for a driver's prefix. */
    char *path = ffl_io_print("%s%s", input->path[0] == '/' ? "" : "./", input->path);
    ffl_gdal_enter();
    ffl_status status =
        path && grid->state ? open_dataset(input, path, grid, error) : IO_FAIL_MEMORY(error);
    free(path);
    return ffl_gdal_leave(status);
}
