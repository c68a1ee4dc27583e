/* Rasters through GDAL. */
#include "io/gdal/module.h"

#include "io/os/os.h"
#include "io/path.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <gdal.h>
#include <math.h>

enum { PALETTE_SIZE = 256, USUAL_TILE_SIDE = 512 };

typedef struct gdal_reader {
    GDALDatasetH dataset;
    GDALRasterBandH band, mask;
    io_lineage lineage;
    bool packed, has_palette, watches_colour;
    float palette[PALETTE_SIZE];
} gdal_reader;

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
    for (int band = 2; reader->watches_colour && !grid->saw_colour && band <= 3; band++) {
        IO_TRY(read_band(GDALGetRasterBand(reader->dataset, band), part, spare, error));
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

/* The gaps of a mosaic, and the blocks that a sparse GeoTIFF leaves out. */
static bool is_blank(io_grid *grid, const ffl_window *part, float *value)
{
    const gdal_reader *reader = grid->state;
    ffl_gdal_enter();
    bool is_empty = GDALGetDataCoverageStatus(reader->band, (int)part->column, (int)part->row,
                                              part->width, part->height, GDAL_DATA_COVERAGE_STATUS_DATA,
                                              NULL) == GDAL_DATA_COVERAGE_STATUS_EMPTY;
    ffl_gdal_leave(FFL_OK);
    return is_empty &&
           read_values(grid, &(ffl_window){part->column, part->row, 1, 1, 1, 1}, value, NULL) == FFL_OK;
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

/* A netCDF file of one variable opens as that. */
static void find_named_band(GDALDatasetH dataset, io_input *input)
{
    for (int i = 1; input->variable && i <= GDALGetRasterCount(dataset); i++) {
        GDALRasterBandH band = GDALGetRasterBand(dataset, i);
        const char *names[] = {GDALGetDescription(band),
                               GDALGetMetadataItem(band, "NETCDF_VARNAME", NULL),
                               GDALGetMetadataItem(dataset, "IDENTIFIER", NULL)};
        for (size_t k = 0; input->variable && k < IO_COUNT(names); k++)
            if (names[k] && EQUAL(names[k], input->variable)) {
                input->channel = i;
                input->variable = NULL;
            }
    }
}

static ffl_status choose_band(io_input *input, io_grid *grid, ffl_error *error)
{
    gdal_reader *reader = grid->state;
    int count = GDALGetRasterCount(reader->dataset), channel;
    if (count < 1)
        return IO_FAIL(error, FFL_ERROR_FORMAT, "it has no raster bands");
    find_named_band(reader->dataset, input);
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
    bool is_picture = ffl_io_is_among(name, "bmp jpeg tga png gif biggif webp pnm heif avif jpegxl");
    grid->white = is_picture || !grid->has_transform ? grid->max_unsigned : 0;
    grid->in_order = ffl_io_is_among(name, "jpeg png gif biggif");
    int block_width;
    GDALGetBlockSize(reader->band, &block_width, &grid->block_height);
    grid->block_height = EQUAL(name, "VRT") ? USUAL_TILE_SIDE : grid->block_height;
    int has_nodata = 0;
    grid->nodata = GDALGetRasterNoDataValue(reader->band, &has_nodata);
    has_nodata = has_nodata && !reader->has_palette && !reader->packed;
    grid->has_nodata = has_nodata && !is_picture;
    grid->has_clear_value = has_nodata && is_picture;
    grid->scale = GDALGetRasterScale(reader->band, NULL);
    grid->offset = GDALGetRasterOffset(reader->band, NULL);
    grid->crs.height_unit = ffl_io_unit_named(GDALGetRasterUnitType(reader->band));
    /* As the CF conventions of netCDF have them. */
    const char *positive = GDALGetMetadataItem(reader->band, "positive", NULL);
    grid->crs.holds_depths = positive && EQUAL(positive, "down");
    for (char **item = GDALGetMetadata(reader->dataset, NULL); item && *item; item++)
        grid->crs.is_angular |= grid->has_transform && strstr(*item, "#units=degrees_north") &&
                                !GDALGetMetadata(reader->dataset, "GEOLOCATION");
    IO_TRY(ffl_gdal_describe_crs(GDALGetSpatialRef(reader->dataset), &grid->crs, error));
    if (grid->crs.height_unit == 0 && grid->scale == reader->lineage.scale)
        grid->crs.height_unit = reader->lineage.height_unit;
    return FFL_OK;
}

static ffl_status open_named(const char *name, GDALDatasetH *dataset, ffl_error *error)
{
    *dataset = ffl_gdal_open_local(name);
    if (!*dataset && CPLGetLastErrorType() < CE_Failure)
        return IO_FAIL(error, FFL_ERROR_FORMAT, IO_UNKNOWN_FORMAT);
    return *dataset ? FFL_OK
                    : IO_FAIL(error, FFL_ERROR_FORMAT, "the file is damaged or cut short: %s",
                              ffl_gdal_complaint());
}

static ffl_status open_raster(io_input *input, const char *path, gdal_reader *reader, ffl_error *error)
{
    IO_TRY(ffl_gdal_check_local(path, input->files, &reader->lineage, error));
    IO_TRY(open_named(path, &reader->dataset, error));
    IO_TRY(ffl_gdal_list_files(reader->dataset, input->files, error));
    if (GDALGetRasterCount(reader->dataset) > 0)
        return FFL_OK;
    GDALDatasetH container = reader->dataset;
    const char *name = NULL;
    IO_TRY(ffl_gdal_choose_subdataset(container, input->variable, &name, error));
    input->variable = NULL;
    ffl_status status = open_named(name, &reader->dataset, error);
    GDALClose(container);
    return status;
}

static ffl_status open_dataset(io_input input, const char *path, io_grid *grid, ffl_error *error)
{
    gdal_reader *reader = grid->state;
    IO_TRY(open_raster(&input, path, reader, error));
    IO_TRY(ffl_io_grid_size(grid, GDALGetRasterXSize(reader->dataset),
                            GDALGetRasterYSize(reader->dataset), error));
    const double *t = grid->transform;
    grid->has_transform = GDALGetGeoTransform(reader->dataset, grid->transform) == CE_None &&
                          !(t[0] == 0 && t[1] == 1 && t[3] == 0 && t[5] == 1) && /* GDAL's "none" */
                          !EQUAL(GDALGetDriverShortName(GDALGetDatasetDriver(reader->dataset)), "BMP");
    IO_TRY(choose_band(&input, grid, error));
    return describe_band(grid, error);
}

ffl_status ffl_gdal_open(const io_input *input, io_grid *grid, ffl_error *error)
{
    grid->state = calloc(1, sizeof(gdal_reader));
    grid->close = close_reader;
    grid->read = read_values;
    grid->is_blank = is_blank;
    grid->is_from_gdal = true;
    /* With a slash in front, no file's name can be taken for a driver's prefix. */
    char *path = ffl_io_print("%s%s", ffl_os_is_absolute(input->path) ? "" : "./", input->path);
    ffl_gdal_enter();
    ffl_status status =
        path && grid->state ? open_dataset(*input, path, grid, error) : IO_FAIL_MEMORY(error);
    free(path);
    return ffl_gdal_leave(status);
}
