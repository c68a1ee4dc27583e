#include "io/formats.h"

#include "io/os/os.h"
#include "io/path.h"
#include "io/read/las.h"

#include <stdlib.h>
#include <string.h>

#define STARTS_WITH(head, length, magic)                                                               \
    ((length) >= sizeof(magic) - 1 && memcmp(head, magic, sizeof(magic) - 1) == 0)

#ifdef _WIN32
#define LACKS ". Formats such as netCDF need GDAL, which the build for Windows lacks"
#else
#define LACKS ""
#endif

static bool is_png(const char *head, size_t length)
{
    return STARTS_WITH(head, length, "\x89PNG");
}

static bool is_exr(const char *head, size_t length)
{
    return STARTS_WITH(head, length, "\x76\x2f\x31\x01");
}

static bool is_tiff(const char *head, size_t length)
{
    return STARTS_WITH(head, length, "II*\0") || STARTS_WITH(head, length, "MM\0*") ||
           STARTS_WITH(head, length, "II+\0") || STARTS_WITH(head, length, "MM\0+");
}

static bool is_las(const char *head, size_t length)
{
    return STARTS_WITH(head, length, "LASF");
}

static bool is_archive(const char *head, size_t length)
{
    return STARTS_WITH(head, length, "PK\3\4") || STARTS_WITH(head, length, "\x1f\x8b\x08");
}

static bool is_gdal_image(const char *head, size_t length)
{
    bool is_bmp = STARTS_WITH(head, length, "BM") && length > 18 && memcmp(head + 15, "\0\0\0", 3) == 0;
    for (size_t i = 0; i < length; i++)
        if (head[i] == '<' && STARTS_WITH(head + i, length - i, "<VRTDataset"))
            return true;
    return is_bmp || STARTS_WITH(head, length, "\xff\xd8\xff");
}

enum { EVERY_ATTRIBUTE = FFL_WITH_NORMALS | FFL_WITH_TANGENTS | FFL_WITH_UVS | FFL_WITH_COLOURS };

static const io_format FORMATS[] = {
    {"png", "png", is_png, ffl_io_open_png, .write_image = ffl_io_write_png, .floats_as = IO_U16BE,
     .bytes_as = IO_U8, .max_channels = 4},
    {"pgm", "pgm", ffl_io_is_pgm, ffl_io_open_pgm, .write_image = ffl_io_write_pgm,
     .floats_as = IO_U16BE, .bytes_as = IO_U8, .max_channels = 1},
    {"r16", "r16", NULL, ffl_io_open_raw, .write_image = ffl_io_write_raw, .floats_as = IO_U16LE,
     .is_plain = true},
    {"r32", "r32 f32", NULL, ffl_io_open_raw, .write_image = ffl_io_write_raw, .floats_as = IO_F32,
     .bytes_as = IO_F32, .is_plain = true},
    {"raw", "raw r8", NULL, ffl_io_open_raw, .write_image = ffl_io_write_raw, .floats_as = IO_U16LE,
     .bytes_as = IO_U8, .is_plain = true},
    {"exr", "exr", is_exr, ffl_io_open_exr, IO_SEEKABLE, ffl_io_write_exr, .floats_as = IO_F32},
    {"tif", "tif tiff", is_tiff, ffl_io_open_with_gdal, IO_NAMED, ffl_io_write_geotiff,
     .floats_as = IO_F32, .bytes_as = IO_U8, .holds_scale = true},
    {"terrain-rgb", "", .write_image = ffl_io_write_png, .floats_as = IO_TERRAIN_RGB},
    {"terrarium", "", .write_image = ffl_io_write_png, .floats_as = IO_TERRARIUM},
    {"hgt", "hgt", .open = ffl_io_open_hgt},
    {"asc", "asc", ffl_io_is_ascii_grid, .open = ffl_io_open_ascii_grid},
    {"zip", "zip gz", is_archive, .open = ffl_io_open_archive},
    {"gdal", "vrt bmp jpg jpeg tga bil flt bt dem dt0 dt1 dt2 grd img ter", is_gdal_image,
     .open = ffl_io_open_with_gdal},
    {"las", "las laz", is_las, .open = ffl_io_open_las},
    {"xyz", "xyz csv pts", ffl_io_is_xyz, .open = ffl_io_open_xyz},

    {"glb", "glb", .access = IO_SEEKABLE, .write_mesh = ffl_io_write_glb, .attributes = EVERY_ATTRIBUTE,
     .usual_attributes = EVERY_ATTRIBUTE, .holds_strips = true, .holds_textures = true,
     .write_line = ffl_io_write_line_glb},
    /* Colours on OBJ vertices are an extension that not every reader takes. */
    {"obj", "obj", .write_mesh = ffl_io_write_obj, .attributes = EVERY_ATTRIBUTE & ~FFL_WITH_TANGENTS,
     .usual_attributes = FFL_WITH_NORMALS | FFL_WITH_UVS},
    {"ply", "ply", .write_mesh = ffl_io_write_ply, .attributes = EVERY_ATTRIBUTE & ~FFL_WITH_TANGENTS,
     .usual_attributes = EVERY_ATTRIBUTE & ~FFL_WITH_TANGENTS},
    {"stl", "stl", .write_mesh = ffl_io_write_stl, .axes = FFL_AXES_Z_UP},

    {"csv", "csv", .write_line = ffl_io_write_line_csv},
    {"geojson", "geojson json", .write_line = ffl_io_write_line_geojson},
};

const io_format *ffl_io_format_of_content(const char *head, size_t length)
{
    for (size_t i = 0; i < IO_COUNT(FORMATS); i++)
        if (FORMATS[i].matches && FORMATS[i].matches(head, length))
            return &FORMATS[i];
    return NULL;
}

const io_format *ffl_io_format_of_extension(const char *path)
{
    for (size_t i = 0; i < IO_COUNT(FORMATS); i++)
        if (FORMATS[i].open && ffl_io_is_among(ffl_io_extension(path), FORMATS[i].extensions))
            return &FORMATS[i];
    return NULL;
}

/* Samples with no header of their own may have ENVI's or Esri's beside them. */
static bool has_hdr(const io_input *input)
{
    char path[OS_MAX_PATH];
    int stem = (int)(ffl_io_extension(input->path) - input->path);
    snprintf(path, sizeof path, "%.*shdr", stem, input->path);
    bool is_there = ffl_os_may_read(path);
    snprintf(path, sizeof path, "%s.hdr", input->path);
    return is_there || ffl_os_may_read(path);
}

/* For a file that only GDAL may know. Leaves the grid unopened if it does not. */
static bool opens_with_gdal(const io_input *input, io_grid *grid)
{
    io_grid trial = *grid;
    if (ffl_io_open_with_gdal(input, &trial, NULL) == FFL_OK) {
        *grid = trial;
        return true;
    }
    if (trial.state)
        trial.close(trial.state);
    free(trial.crs.text);
    return false;
}

/* Content comes before the extension, which may be wrong. */
static ffl_status open_by_format(const io_input *input, io_grid *grid, const io_format **used,
                                 ffl_error *error)
{
    char head[IO_HEAD_BYTES];
    size_t length = input->bytes < sizeof head ? (size_t)input->bytes : sizeof head;
    if (length == 0)
        return IO_FAIL(error, FFL_ERROR_FORMAT, "the file is empty");
    IO_TRY(ffl_io_read_at(input->file, 0, head, length, error));
    const io_format *format = ffl_io_format_of_content(head, length),
                    *named = ffl_io_format_of_extension(input->name);
    bool said_raw = input->raw_width || input->raw_sample;
    if (said_raw && !(format && format == named))
        return ffl_io_open_raw(input, grid, error);
    if (said_raw)
        return IO_FAIL(error, FFL_ERROR_ARGUMENT,
                       "it has a header, so `raw_size` and `raw_type` do not apply");
    bool has_header_file = named && named->open == ffl_io_open_with_gdal && !named->write_image;
    if (!format && !has_header_file && !(named && named->is_plain) && ffl_io_is_named_as_hgt(input))
        return ffl_io_open_hgt(input, grid, error);
    /* Other formats in text have rows of numbers too. */
    if (!format || (format->open == ffl_io_open_xyz && named && named->open == ffl_io_open_with_gdal))
        format = named;
    if (format && format->open == ffl_io_open_raw && has_hdr(input) && opens_with_gdal(input, grid))
        return FFL_OK;
    *used = format;
    if (format)
        return format->open(input, grid, error);
    ffl_status status = ffl_io_open_with_gdal(input, grid, error);
    return status != FFL_OK && !grid->state ? IO_FAIL(error, FFL_ERROR_FORMAT, IO_UNKNOWN_FORMAT LACKS)
                                            : status;
}

ffl_status ffl_io_open_grid(const io_input *input, io_grid *grid, ffl_error *error)
{
    const io_format *used = NULL;
    IO_TRY(open_by_format(input, grid, &used, error));
    /* An archive's member has been through here itself. */
    return used && used->open == ffl_io_open_archive ? FFL_OK
                                                     : ffl_io_read_companions(input, grid, error);
}

ffl_status ffl_io_format_to_write(const char *name, const char *path, io_product product,
                                  const io_format **format, ffl_error *error)
{
    const char *word = name ? name + (name[0] == '.') : ffl_io_extension(path);
    const char *kind =
        (const char *[]){[IO_MAP] = "map", [IO_MESH] = "mesh", [IO_LINE] = "route"}[product];
    char known[200] = "";
    for (size_t i = 0; i < IO_COUNT(FORMATS); i++) {
        *format = &FORMATS[i];
        if (product == IO_MAP    ? !FORMATS[i].write_image
            : product == IO_MESH ? !FORMATS[i].write_mesh
                                 : !FORMATS[i].write_line)
            continue;
        if (ffl_io_is_among(word, FORMATS[i].extensions) ||
            (name && ffl_io_is_among(word, FORMATS[i].name)))
            return FFL_OK;
        if (name || *FORMATS[i].extensions)
            ffl_io_list_add(known, sizeof known, FORMATS[i].name);
    }
    if (name)
        return IO_FAIL(error, FFL_ERROR_ARGUMENT, "\"%s\" is not a %s format; they are %s", name, kind,
                       known);
    if (strcmp(path, "-") == 0)
        return IO_FAIL(error, FFL_ERROR_ARGUMENT, "standard output needs `format`, one of %s", known);
    return IO_FAIL(error, FFL_ERROR_ARGUMENT, "%s: a %s's name must end in one of %s; or give `format`",
                   path, kind, known);
}
