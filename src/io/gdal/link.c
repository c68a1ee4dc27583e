/* The library's side of the GDAL module: finds it, and hands it the work that needs it. */
#include "io/gdal/link.h"

#include "io/formats.h"
#include "io/os/os.h"
#include "io/path.h"

#include <stdlib.h>

/* Looks beside the shared library, then from the program's folder, then where it was to be installed.
 * FARFELL_GDAL_MODULE names it outright. */
static void find_module(char path[OS_MAX_PATH])
{
    char program[OS_MAX_PATH], library[OS_MAX_PATH], room[OS_MAX_PATH];
    const char *named = ffl_os_variable("FARFELL_GDAL_MODULE", room);
    ffl_os_program_path(program);
    ffl_os_library_path(library);
    const char *const places[][2] = {{library, IO_GDAL_MODULE},
                                     {program, "../lib/" IO_GDAL_MODULE},
                                     {program, IO_LIBRARIES_FROM_PROGRAMS "/" IO_GDAL_MODULE}};
    for (size_t i = 0; !named && i < IO_COUNT(places); i++) {
        const char *beside = places[i][0];
        int folder = (int)(ffl_io_file_name(beside) - beside);
        int length = snprintf(path, OS_MAX_PATH, "%.*s%s", folder, beside, places[i][1]);
        if (folder > 0 && length < OS_MAX_PATH && ffl_os_may_read(path))
            return;
    }
    snprintf(path, OS_MAX_PATH, "%s", named ? named : IO_INSTALLED_LIBRARIES "/" IO_GDAL_MODULE);
}

/* The module stays loaded: GDAL cannot be unloaded safely. */
ffl_status ffl_io_load_gdal_for(const char *task, const io_gdal **module, ffl_error *error)
{
    char path[OS_MAX_PATH];
    const char *why;
    find_module(path);
    *module = ffl_os_module_symbol(path, "ffl_gdal_module", &why);
#ifdef _WIN32
    if (!*module)
        return IO_FAIL(error, FFL_ERROR_IO,
                       "to %s, Farfell needs GDAL, which its build for Windows lacks. Use Farfell for "
                       "Linux, as under WSL, or have QGIS convert the file to or from .asc",
                       task);
#elif defined __wasm__
    if (!*module)
        return IO_FAIL(error, FFL_ERROR_IO,
                       "to %s, Farfell needs GDAL, which a browser lacks. Use the farfell command",
                       task);
#endif
    if (!*module)
        return IO_FAIL(
            error, FFL_ERROR_IO,
            "to %s, Farfell needs its GDAL module. Install GDAL (on Debian or Ubuntu: apt install "
            "libgdal-dev), then build Farfell again. (%s)",
            task, why);
    if (strcmp((*module)->version, FFL_VERSION) != 0)
        return IO_FAIL(error, FFL_ERROR_VERSION, "the GDAL module %s is of Farfell %s, not %s", path,
                       (*module)->version, FFL_VERSION);
    return FFL_OK;
}

ffl_status ffl_io_load_gdal(const io_gdal **module, ffl_error *error)
{
    return ffl_io_load_gdal_for("use this format", module, error);
}

ffl_status ffl_io_open_with_gdal(const io_input *input, io_grid *grid, ffl_error *error)
{
    const io_gdal *module;
    IO_TRY(ffl_io_load_gdal(&module, error));
    return module->open(input, grid, error);
}

ffl_status ffl_io_write_geotiff(io_image *image, io_output *output)
{
    const io_gdal *module;
    IO_TRY(ffl_io_load_gdal(&module, output->error));
    return module->write_geotiff(image, output);
}

bool ffl_io_measure_cell(const io_grid *grid, double metres[2])
{
    const io_gdal *module;
    return ffl_io_load_gdal(&module, NULL) == FFL_OK && module->measure_cell(grid, metres);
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
    if (format && format->open == ffl_io_open_with_gdal) {
        /* The CRC comes last, and GDAL may never read that far. */
        IO_TRY(module->unpack(member->path, -1, &member->bytes, error));
        IO_TRY(module->open(member, grid, error));
        return ffl_io_read_companions(member, grid, error);
    }
    io_output copy;
    ffl_status status = ffl_io_spool_open(&copy, error);
    if (status == FFL_OK)
        status = module->unpack(member->path, copy.file, &member->bytes, error);
    if (status == FFL_OK && !ffl_os_redirect(member->file, copy.file))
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
    IO_TRY(ffl_io_load_gdal(&module, error));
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
