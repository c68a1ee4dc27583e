/* The module's entry, and archives. */
#include "io/gdal/module.h"

#include "io/os/os.h"
#include "io/path.h"

#include <cpl_conv.h>
#include <cpl_http.h>
#include <cpl_string.h>
#include <errno.h>
#include <gdal.h>
#include <tiffio.h>
#include <unzip.h>

enum { CACHE_BYTES = 128 << 20, COPY_BYTES = 1 << 16, MAX_UNPACKED_GIB = 16 };

/* Newer GDALs leave the cause of a failed write to libtiff, which would print it. */
static void pass_on_tiff_error(const char *module, const char *format, va_list arguments)
{
    (void)module;
    CPLErrorV(CE_Failure, CPLE_FileIO, format, arguments);
}

/* A program that already uses GDAL keeps its own settings. */
static void set_up(void)
{
    bool is_ours = GDALGetDriverCount() == 0;
    if (is_ours) {
        TIFFSetErrorHandler(pass_on_tiff_error);
        GDALAllRegister();
    }
    ffl_gdal_choose_drivers(is_ours);
    if (is_ours && !CPLGetConfigOption("GDAL_CACHEMAX", NULL))
        GDALSetCacheMax64(CACHE_BYTES);
}

static CPLHTTPResult *refuse_fetch(const char *url, CSLConstList options, GDALProgressFunc progress,
                                   void *progress_user, CPLHTTPFetchWriteFunc write, void *write_user,
                                   void *user)
{
    (void)url, (void)options, (void)progress, (void)progress_user, (void)write, (void)write_user,
        (void)user;
    CPLHTTPResult *result = CPLCalloc(1, sizeof *result);
    result->nStatus = 1;
    result->pszErrBuf = CPLStrdup("Farfell reads only local files");
    return result;
}

static const char *const THREAD_OPTIONS[][2] = {
    {"CPL_VSIL_CURL_ALLOWED_FILENAME", "none"}, {"GDAL_VRT_ENABLE_PYTHON", "NO"},
    {"GDAL_ERROR_ON_LIBJPEG_WARNING", "YES"}, /* or a JPEG that is cut short reads as grey */
    {"GTIFF_REPORT_COMPD_CS", "YES"},         /* tells the unit of height */
    {"CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO"},
};

static _Thread_local char first_failure[200];

static void keep_first_failure(CPLErr level, CPLErrorNum number, const char *message)
{
    (void)number;
    if (level >= CE_Failure && !*first_failure)
        snprintf(first_failure, sizeof first_failure, "%s", message);
}

void ffl_gdal_enter(void)
{
    static os_once once;
    *first_failure = '\0';
    CPLPushErrorHandler(keep_first_failure);
    ffl_os_once(&once, set_up);
    CPLHTTPPushFetchCallback(refuse_fetch, NULL);
    for (size_t i = 0; i < IO_COUNT(THREAD_OPTIONS); i++)
        CPLSetThreadLocalConfigOption(THREAD_OPTIONS[i][0], THREAD_OPTIONS[i][1]);
    CPLErrorReset();
}

ffl_status ffl_gdal_leave(ffl_status status)
{
    for (size_t i = 0; i < IO_COUNT(THREAD_OPTIONS); i++)
        CPLSetThreadLocalConfigOption(THREAD_OPTIONS[i][0], NULL);
    CPLHTTPPopFetchCallback();
    CPLPopErrorHandler();
    return status;
}

const char *ffl_gdal_complaint(void)
{
    const char *message = CPLGetLastErrorMsg();
    return *message ? message : "GDAL gives no reason";
}

const char *ffl_gdal_first_complaint(void)
{
    return *first_failure ? first_failure : ffl_gdal_complaint();
}

/* ---- Archives */

static bool is_other_raster(const char *root, const char *name)
{
    return !ffl_io_is_among(ffl_io_extension(name), "jpg jpeg pdf xml hdr prj txt") &&
           ffl_gdal_is_raster(CPLFormFilename(root, name, NULL));
}

static ffl_status choose_member(const char *root, bool (*is_wanted)(const char *), char **path,
                                ffl_error *error)
{
    char **names = VSIReadDirRecursive(root), listed[300] = "";
    const char *chosen = NULL;
    int count = 0;
    /* GDAL also takes previews and headers for rasters, so it is asked only if no name tells. */
    for (int turn = 0; turn < 2 && count == 0; turn++)
        for (char **name = names; name && *name; name++) {
            if (ffl_io_file_name(*name)[0] == '.' || /* macOS adds "._" twins */
                !(turn ? is_other_raster(root, *name) : is_wanted(*name)))
                continue;
            chosen = *name;
            count++;
            ffl_io_list_add(listed, sizeof listed, *name);
        }
    bool is_readable = names != NULL;
    *path = count == 1 ? ffl_io_print("%s/%s", root, chosen) : NULL;
    CSLDestroy(names);
    if (!is_readable)
        return IO_FAIL(error, FFL_ERROR_FORMAT, "the zip file is empty, damaged or cut short");
    if (count != 1)
        return IO_FAIL(error, FFL_ERROR_FORMAT,
                       "it holds %d elevation files%s%s; unpack it and name one", count,
                       count ? ": " : "", listed);
    return *path ? FFL_OK : IO_FAIL_MEMORY(error);
}

static ffl_status fail_damaged(ffl_error *error)
{
    return IO_FAIL(error, FFL_ERROR_FORMAT, "the archive is damaged or cut short; fetch it again");
}

/* GDAL checks the CRC only of members that are compressed. */
static ffl_status check_stored_members(const char *path, ffl_error *error)
{
    char buffer[COPY_BYTES];
    unzFile zip = unzOpen64(path);
    bool is_whole = true;
    for (int at = unzGoToFirstFile(zip); at == UNZ_OK && is_whole; at = unzGoToNextFile(zip)) {
        unz_file_info64 member;
        if (unzGetCurrentFileInfo64(zip, &member, NULL, 0, NULL, 0, NULL, 0) != UNZ_OK ||
            member.compression_method != 0)
            continue;
        int count = unzOpenCurrentFile(zip) == UNZ_OK ? 1 : -1;
        while (count > 0)
            count = unzReadCurrentFile(zip, buffer, sizeof buffer);
        is_whole = unzCloseCurrentFile(zip) == UNZ_OK && count == 0;
    }
    unzClose(zip);
    return is_whole ? FFL_OK : fail_damaged(error);
}

static ffl_status find_member(const io_input *input, bool (*is_wanted)(const char *), char **path,
                              ffl_error *error)
{
    char first;
    IO_TRY(ffl_io_read_at(input->file, 0, &first, 1, error));
    const char *here = ffl_os_is_absolute(input->path) ? "" : "./";
    if (first == '\x1f') {
        *path = ffl_io_print("/vsigzip/%s%s", here, input->path);
        return *path ? FFL_OK : IO_FAIL_MEMORY(error);
    }
    IO_TRY(check_stored_members(input->path, error));
    char *root = ffl_io_print("/vsizip/{%s%s}", here, input->path);
    if (!root)
        return IO_FAIL_MEMORY(error);
    ffl_gdal_enter();
    ffl_status status = ffl_gdal_leave(choose_member(root, is_wanted, path, error));
    free(root);
    return status;
}

static ffl_status copy_member(VSILFILE *member, int file, uint64_t *bytes, ffl_error *error)
{
    char buffer[COPY_BYTES];
    for (size_t count; (count = VSIFReadL(buffer, 1, sizeof buffer, member)) > 0; *bytes += count) {
        if (*bytes >> 30 >= MAX_UNPACKED_GIB)
            return IO_FAIL(error, FFL_ERROR_LIMIT, "it unpacks to more than the limit of %d GiB",
                           MAX_UNPACKED_GIB);
        if (file >= 0 && !ffl_os_write(file, buffer, count))
            return IO_FAIL(error, FFL_ERROR_IO, "cannot unpack it into TMPDIR: %s", strerror(errno));
    }
    return CPLGetLastErrorType() >= CE_Failure ? fail_damaged(error) : FFL_OK;
}

static ffl_status unpack(const char *path, int file, uint64_t *bytes, ffl_error *error)
{
    *bytes = 0;
    ffl_gdal_enter();
    VSILFILE *member = VSIFOpenL(path, "rb");
    if (!member)
        return ffl_gdal_leave(IO_FAIL(error, FFL_ERROR_FORMAT, "the archive cannot be unpacked: %s",
                                      ffl_gdal_complaint()));
    ffl_status status = copy_member(member, file, bytes, error);
    VSIFCloseL(member);
    return ffl_gdal_leave(status);
}

const io_gdal ffl_gdal_module = {
    FFL_VERSION,           ffl_gdal_open,          ffl_gdal_read_crs, ffl_gdal_read_aux_xml,
    ffl_gdal_measure_cell, ffl_gdal_write_geotiff, find_member,       unpack,
    ffl_gdal_read_shapes,  &ffl_gdal_geodesy,      &ffl_gdal_drapery, ffl_gdal_read_geokeys};
