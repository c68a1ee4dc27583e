/* The small files beside a raster that say where it lies: its .aux.xml, its world file and its .prj. */
#include "io/gdal/link.h"
#include "io/os/os.h"
#include "io/path.h"
#include "io/read/text.h"
#include "io/read/unicode.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_COMPANION_BYTES = 1 << 24 }; /* an .aux.xml may hold histograms */

typedef ffl_status companion_reader(char *text, const io_input *input, io_grid *grid, ffl_error *error);

static ffl_status read_text(int file, char **text, ffl_error *error)
{
    os_facts facts;
    if (!ffl_os_file_facts(file, &facts) || facts.kind != OS_FILE || facts.bytes == 0 ||
        facts.bytes > MAX_COMPANION_BYTES)
        return FFL_OK;
    size_t length = (size_t)facts.bytes;
    char *bytes = malloc(length);
    ffl_status status = bytes ? ffl_io_read_at(file, 0, bytes, length, error) : IO_FAIL_MEMORY(error);
    if (status == FFL_OK)
        status = ffl_io_to_utf8(bytes, length, text, &length, error);
    free(bytes);
    return status;
}

/* Leaves `*text` NULL if there is no such file. */
static ffl_status load_text(const char *path, const io_input *input, char **text, ffl_error *error)
{
    ffl_status status = FFL_OK;
    if (input->is_member) {
        const io_gdal *module;
        io_output copy;
        uint64_t bytes;
        IO_TRY(ffl_io_load_gdal(&module, error));
        status = ffl_io_spool_open(&copy, error);
        if (status == FFL_OK && module->unpack(path, copy.file, &bytes, NULL) == FFL_OK)
            status = read_text(copy.file, text, error);
        ffl_io_output_close(&copy);
        return status;
    }
    int file = ffl_os_open(path);
    if (file < 0)
        return ffl_os_name_is_taken(path) ? IO_FAIL(error, IO_STATUS_OF(errno), "it cannot be opened")
                                          : FFL_OK;
    status = read_text(file, text, error);
    ffl_os_close(file);
    return status == FFL_OK && *text ? ffl_io_files_add(input->files, path, error) : status;
}

/* Reads the file that has `ending`, in small letters or capitals, in place of the input's extension. */
static ffl_status read_beside(const io_input *input, const char *ending, companion_reader *read,
                              io_grid *grid, ffl_error *error)
{
    char *path = ffl_io_with_ending(input->path, ending), *text = NULL;
    if (!path)
        return IO_FAIL_MEMORY(error);
    ffl_status status = load_text(path, input, &text, error);
    if (status == FFL_OK && !text) {
        for (char *at = path + strlen(path) - strlen(ending); *at; at++)
            *at = *at >= 'a' && *at <= 'z' ? (char)(*at - 'a' + 'A') : *at;
        status = load_text(path, input, &text, error);
    }
    if (status == FFL_OK && text)
        status = read(text, input, grid, error);
    if (status != FFL_OK)
        ffl_io_locate(error, "the %s beside it", ffl_io_file_name(path));
    free(text);
    free(path);
    return status;
}

/* Most of these hold only statistics, which need no GDAL. */
static ffl_status read_aux_xml(char *text, const io_input *input, io_grid *grid, ffl_error *error)
{
    static const char *const tags[] = {"<GeoTransform", "<SRS",    "<WKT",     "<NoDataValue",
                                       "<Scale",        "<Offset", "<UnitType"};
    for (size_t i = 0; i < IO_COUNT(tags); i++) {
        const io_gdal *module;
        if (!strstr(text, tags[i]))
            continue;
        IO_TRY(ffl_io_load_gdal(&module, error));
        return module->read_aux_xml(text, input, grid, error);
    }
    return FFL_OK;
}

/* Six numbers: the steps across, the steps down, and the centre of the first cell. */
static ffl_status read_world_file(char *text, const io_input *input, io_grid *grid, ffl_error *error)
{
    static const char blanks[] = " \t\r\n\x1a";
    double v[6];
    for (size_t i = 0; i < IO_COUNT(v); i++) {
        char *word = text + strspn(text, blanks);
        text = word + strcspn(word, blanks);
        if (*text)
            *text++ = '\0';
        if (!ffl_io_parse_value(word, &v[i]) || isnan(v[i]))
            return input->has_pixel_size
                       ? FFL_OK
                       : IO_FAIL(error, FFL_ERROR_FORMAT,
                                 "a world file must hold six numbers; mend it, or give `pixel_size`");
    }
    memcpy(grid->transform,
           (double[]){v[4] - (v[0] + v[2]) / 2, v[0], v[2], v[5] - (v[1] + v[3]) / 2, v[1], v[3]},
           sizeof grid->transform);
    grid->has_transform = true;
    return FFL_OK;
}

static ffl_status read_prj(char *text, const io_input *input, io_grid *grid, ffl_error *error)
{
    const io_gdal *module;
    if (ffl_io_load_gdal(&module, NULL) == FFL_OK)
        IO_TRY(module->read_crs(text, &grid->crs, error));
    if (grid->crs.text || input->has_pixel_size)
        return FFL_OK;
    /* Without it, cells are taken as metres on the ground or found to be degrees, and heights as
     * metres. */
    char plain[4096];
    bool is_text = ffl_io_text_head(text, strlen(text), plain, sizeof plain);
    if (is_text && (strstr(plain, "foot") || strstr(plain, "feet") ||
                    (strstr(plain, "mercator") && !strstr(plain, "transverse"))))
        return IO_FAIL(
            error, FFL_ERROR_FORMAT,
            "it changes the scale, and GDAL is not installed or does not understand it; give "
            "`pixel_size`, and `height_unit` if need be");
    ffl_io_note(input->listener,
                "the .prj beside %s is not used: GDAL is not installed, or does not understand it",
                input->name);
    return FFL_OK;
}

ffl_status ffl_io_read_companions(const io_input *input, io_grid *grid, ffl_error *error)
{
    enum { MAX_EXTENSION = 16 };
    const char *extension = ffl_io_extension(input->path);
    size_t length = strlen(extension);
    char endings[4][MAX_EXTENSION + sizeof "..aux.xml"] = {"", "", "", ".wld"};
    if (input->has_sidecar || length > MAX_EXTENSION)
        return FFL_OK;
    snprintf(endings[0], sizeof endings[0], "%s%s.aux.xml", length ? "." : "", extension);
    snprintf(endings[1], sizeof endings[1], ".%.1s%sw", extension, extension + length - (length > 0));
    snprintf(endings[2], sizeof endings[2], ".%sw", extension);
    for (char *at = endings[1]; *at; at++) /* A.PNG may have an A.pgw */
        *at = *at >= 'A' && *at <= 'Z' ? (char)(*at - 'A' + 'a') : *at;
    if (!grid->is_from_gdal || !grid->has_transform)
        IO_TRY(read_beside(input, endings[0], read_aux_xml, grid, error));
    for (size_t i = 1; i < IO_COUNT(endings) && !grid->has_transform; i++)
        IO_TRY(read_beside(input, endings[i], read_world_file, grid, error));
    if (grid->has_transform && !grid->crs.text)
        IO_TRY(read_beside(input, ".prj", read_prj, grid, error));
    grid->has_nodata = grid->has_nodata || (grid->has_clear_value && grid->has_transform);
    return grid->crs.is_angular && !grid->crs.text ? ffl_io_assume_wgs84(&grid->crs, error) : FFL_OK;
}
