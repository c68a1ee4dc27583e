/* The library's side of the GDAL module: finds it, and hands it the work that needs it. */
#include "io/formats.h"
#include "io/gdal/module.h"
#include "io/path.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_PRJ_BYTES = 1 << 14 };

/* Looks beside the shared library, then from the program's folder, then where it was to be installed.
 * FARFELL_GDAL_MODULE names it outright. */
static void find_module(char path[PATH_MAX])
{
    static const char anchor = 0;
    const char *named = getenv("FARFELL_GDAL_MODULE");
    char program[PATH_MAX] = "";
    Dl_info library = {0};
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0)
        program[0] = '\0';
    const char *const places[][2] = {
        {dladdr(&anchor, &library) ? library.dli_fname : "", IO_GDAL_MODULE},
        {program, "../lib/" IO_GDAL_MODULE},
        {program, IO_LIBRARIES_FROM_PROGRAMS "/" IO_GDAL_MODULE}};
    for (size_t i = 0; !named && i < IO_COUNT(places); i++) {
        const char *beside = places[i][0];
        int length = snprintf(path, PATH_MAX, "%.*s%s", (int)(ffl_io_file_name(beside) - beside),
                              beside, places[i][1]);
        if (strchr(beside, '/') && length < PATH_MAX && access(path, R_OK) == 0)
            return;
    }
    snprintf(path, PATH_MAX, "%s", named ? named : IO_INSTALLED_LIBRARIES "/" IO_GDAL_MODULE);
}

/* The module stays loaded: GDAL cannot be unloaded safely. */
static ffl_status load_module(const io_gdal **module, ffl_error *error)
{
    char path[PATH_MAX];
    find_module(path);
    void *handle = dlopen(path, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
    *module = handle ? dlsym(handle, "ffl_gdal_module") : NULL;
    if (!*module)
        return IO_FAIL(
            error, FFL_ERROR_IO,
            "this format needs Farfell's GDAL module. Install GDAL (on Debian or Ubuntu: apt install "
            "libgdal-dev), then build Farfell again. (%s)",
            dlerror());
    if (strcmp((*module)->version, FFL_VERSION) != 0)
        return IO_FAIL(error, FFL_ERROR_VERSION, "the GDAL module %s is of Farfell %s, not %s", path,
                       (*module)->version, FFL_VERSION);
    return FFL_OK;
}

ffl_status ffl_io_open_with_gdal(const io_input *input, io_grid *grid, ffl_error *error)
{
    const io_gdal *module;
    IO_TRY(load_module(&module, error));
    return module->open(input, grid, error);
}

ffl_status ffl_io_write_geotiff(io_image *image, io_output *output)
{
    const io_gdal *module;
    IO_TRY(load_module(&module, output->error));
    return module->write_geotiff(image, output);
}

/* Leaves `text` empty if there is no such file. */
static void read_small_file(const char *path, bool is_member, char text[MAX_PRJ_BYTES + 1])
{
    io_output copy = {.file = -1, .sink = -1};
    const io_gdal *module;
    uint64_t bytes;
    if (!is_member)
        copy.file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    else if (load_module(&module, NULL) == FFL_OK && ffl_io_spool_open(&copy, NULL) == FFL_OK)
        module->unpack(path, copy.file, &bytes, NULL);
    ssize_t length = copy.file < 0 ? 0 : pread(copy.file, text, MAX_PRJ_BYTES, 0);
    text[length > 0 ? length : 0] = '\0';
    ffl_io_output_close(&copy);
}

ffl_status ffl_io_read_prj(const io_input *input, io_crs *crs, ffl_error *error)
{
    char text[MAX_PRJ_BYTES + 1] = "";
    for (int upper = 0; upper < 2 && !*text; upper++) {
        char *path = ffl_io_with_ending(input->path, upper ? ".PRJ" : ".prj");
        if (!path)
            return IO_FAIL_MEMORY(error);
        read_small_file(path, input->is_member, text);
        ffl_status status =
            *text && !input->is_member ? ffl_io_files_add(input->files, path, error) : FFL_OK;
        free(path);
        IO_TRY(status);
    }
    const io_gdal *module;
    if (*text && load_module(&module, NULL) == FFL_OK)
        IO_TRY(module->read_crs(text + strspn(text, "\xef\xbb\xbf"), crs, error));
    if (*text && !crs->text)
        ffl_io_note(input->listener,
                    "the .prj beside %s is ignored: GDAL is not installed, or does not understand it",
                    input->name);
    return FFL_OK;
}

/* ---- Archives */

/* A JPEG that comes along with elevation data is its preview. */
static bool is_elevation_name(const char *name)
{
    const io_format *format = ffl_io_format_of_extension(name);
    return format && format->open != ffl_io_open_archive &&
           !ffl_io_is_among(ffl_io_extension(name), "jpg jpeg");
}

/* The unpacked copy takes the place of the archive's descriptor, and so is closed as that would be. */
static ffl_status open_member(const io_gdal *module, io_input *member, io_grid *grid, ffl_error *error)
{
    const io_format *format = ffl_io_format_of_extension(member->name);
    if (format && format->open == ffl_io_open_with_gdal)
        return module->open(member, grid, error);
    io_output copy;
    ffl_status status = ffl_io_spool_open(&copy, error);
    if (status == FFL_OK)
        status = module->unpack(member->path, copy.file, &member->bytes, error);
    if (status == FFL_OK && dup2(copy.file, member->file) < 0)
        status = IO_FAIL(error, FFL_ERROR_IO, "too many files are open");
    ffl_io_output_close(&copy);
    return status == FFL_OK ? ffl_io_open_grid(member, grid, error) : status;
}

ffl_status ffl_io_open_archive(const io_input *input, io_grid *grid, ffl_error *error)
{
    if (input->is_member)
        return IO_FAIL(error, FFL_ERROR_FORMAT, "it is an archive within an archive; unpack it first");
    const io_gdal *module;
    char *path;
    IO_TRY(load_module(&module, error));
    IO_TRY(module->find_member(input, is_elevation_name, &path, error));
    bool is_gzip = strncmp(path, "/vsigzip/", 9) == 0;
    char *name = is_gzip ? ffl_io_with_ending(input->name, "") : strdup(ffl_io_file_name(path));
    io_input member = *input;
    member.path = path;
    member.name = name;
    member.is_member = true;
    ffl_status status = name ? open_member(module, &member, grid, error) : IO_FAIL_MEMORY(error);
    free(name);
    free(path);
    return status;
}
