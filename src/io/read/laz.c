/* LAZ, through LASzip. Not every system packages it, so it is loaded when a file needs it. */
#include "io/os/os.h"
#include "io/read/las.h"

#include <string.h>

static const char LIBRARY[] = "liblaszip.so.8";

/* The start of the library's own point, in that version of its interface. */
typedef struct unpacked_point {
    int32_t stored[3];
    uint16_t intensity;
    uint8_t old_returns, old_class, unused[6], new_flags, new_class, new_returns;
} unpacked_point;

/* Each returns 0 for success. */
typedef struct laszip {
    int32_t (*create)(void **reader);
    int32_t (*open)(void *reader, const char *path, int32_t *is_compressed);
    int32_t (*get_point)(void *reader, unpacked_point **point);
    int32_t (*read_point)(void *reader);
    int32_t (*get_error)(void *reader, char **words);
    int32_t (*close)(void *reader);
    int32_t (*destroy)(void *reader);
} laszip;

static ffl_status load(laszip *calls, ffl_error *error)
{
    static const char *const NAMES[] = {
        "laszip_create",     "laszip_open_reader", "laszip_get_point_pointer",
        "laszip_read_point", "laszip_get_error",   "laszip_close_reader",
        "laszip_destroy"};
    void *symbols[IO_COUNT(NAMES)];
    for (size_t i = 0; i < IO_COUNT(NAMES); i++) {
        const char *why;
        symbols[i] = ffl_os_module_symbol(LIBRARY, NAMES[i], &why);
        if (!symbols[i])
            return IO_FAIL(
                error, FFL_ERROR_IO,
                "LAZ needs the LASzip library, %s. Install liblaszip8 with apt, or laszip from "
                "conda-forge with its lib folder in LD_LIBRARY_PATH; or unpack the file to LAS. (%s)",
                LIBRARY, why);
    }
    _Static_assert(sizeof symbols == sizeof *calls, "a name for each call");
    memcpy(calls, symbols, sizeof symbols);
    return FFL_OK;
}

static ffl_status fail(const laszip *calls, void *reader, ffl_error *error)
{
    char *words = NULL;
    calls->get_error(reader, &words);
    return IO_FAIL(error, FFL_ERROR_FORMAT, "the file is damaged or cut short: %s", words ? words : "");
}

static ffl_status read_points(io_las *las, const laszip *calls, void *reader, ffl_error *error)
{
    unpacked_point *from;
    if (calls->get_point(reader, &from))
        return fail(calls, reader, error);
    bool is_new = las->point_format >= IO_FIRST_NEW_LAS_FORMAT;
    for (uint64_t i = 0; i < las->point_count; i++) {
        if (calls->read_point(reader))
            return fail(calls, reader, error);
        io_las_point point = {{from->stored[0], from->stored[1], from->stored[2]},
                              is_new ? from->new_class : from->old_class & 31,
                              is_new ? from->new_returns & 15 : from->old_returns & 7,
                              is_new ? from->new_returns >> 4 : from->old_returns >> 3 & 7,
                              from->old_class & 128};
        IO_TRY(ffl_io_add_las_point(las, &point, error));
    }
    return FFL_OK;
}

ffl_status ffl_io_read_laz(io_las *las, ffl_error *error)
{
    if (las->input->is_member)
        return IO_FAIL(error, FFL_ERROR_FORMAT, "it is a LAZ file within an archive; unpack it first");
    laszip calls;
    void *reader;
    int32_t is_compressed;
    IO_TRY(load(&calls, error));
    if (calls.create(&reader))
        return IO_FAIL_MEMORY(error);
    ffl_status status = calls.open(reader, las->input->path, &is_compressed)
                            ? fail(&calls, reader, error)
                            : read_points(las, &calls, reader, error);
    calls.close(reader);
    calls.destroy(reader);
    return status;
}
