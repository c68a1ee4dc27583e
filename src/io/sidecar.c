#include "io/sidecar.h"

#include "io/json.h"
#include "io/number.h"
#include "io/path.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { SIDECAR_VERSION = 1, MAX_SIDECAR_BYTES = 1 << 20 };

ffl_status ffl_io_write_sidecar(const io_sidecar *sidecar, io_output *output)
{
    const ffl_window *window = &sidecar->window;
    char *text = ffl_io_print(
        "{\n  \"farfell\": %d,\n  \"layer\": \"%s\",\n  \"width\": %d,\n  \"height\": %d,\n"
        "  \"channels\": %d,\n  \"type\": \"%s\",\n%s  \"range\": [%s, %s],\n"
        "  \"spacing\": [%s, %s],\n  \"origin\": [%s, %s]\n}\n",
        SIDECAR_VERSION, sidecar->layer, (int)window->width, (int)window->height,
        (int)sidecar->channels, ffl_io_sample_name(sidecar->sample),
        sidecar->logarithmic ? "  \"scale\": \"log10\",\n" : "", ffl_io_exact(sidecar->low).text,
        ffl_io_exact(sidecar->high).text, ffl_io_exact(window->spacing_x).text,
        ffl_io_exact(window->spacing_z).text,
        ffl_io_exact((double)window->column * window->spacing_x).text,
        ffl_io_exact((double)window->row * window->spacing_z).text);
    ffl_status status =
        text ? ffl_io_output_write(output, text, strlen(text)) : IO_FAIL_MEMORY(output->error);
    free(text);
    return status;
}

/* A number, or if `second` is given a list of two. */
static ffl_status read_numbers(const json_t *root, const char *key, double *first, double *second,
                               ffl_error *error)
{
    const json_t *value = json_object_get(root, key);
    const json_t *a = second ? json_array_get(value, 0) : value, *b = json_array_get(value, 1);
    if (!json_is_number(a) || (second && (!json_is_number(b) || json_array_size(value) != 2)))
        return IO_FAIL(error, FFL_ERROR_FORMAT, "\"%s\" must be %s, with no quotes; mend or delete it",
                       key, second ? "a list of two numbers" : "a number");
    *first = json_number_value(a);
    if (second)
        *second = json_number_value(b);
    return FFL_OK;
}

static ffl_status unpack(const json_t *root, io_sidecar *sidecar, ffl_error *error)
{
    ffl_window window = {0};
    double version, width, height, x, z;
    IO_TRY(read_numbers(root, "farfell", &version, NULL, error));
    if (version > SIDECAR_VERSION)
        return IO_FAIL(error, FFL_ERROR_VERSION, "it was written by a newer Farfell than %s",
                       FFL_VERSION);
    IO_TRY(read_numbers(root, "width", &width, NULL, error));
    IO_TRY(read_numbers(root, "height", &height, NULL, error));
    IO_TRY(read_numbers(root, "range", &sidecar->low, &sidecar->high, error));
    IO_TRY(read_numbers(root, "spacing", &window.spacing_x, &window.spacing_z, error));
    IO_TRY(read_numbers(root, "origin", &x, &z, error));
    const char *type = json_string_value(json_object_get(root, "type"));
    type = type ? type : "";
    sidecar->sample = ffl_io_sample_named(type);
    if (sidecar->sample == IO_NO_SAMPLE)
        return IO_FAIL(error, FFL_ERROR_FORMAT, "unknown type \"%s\"; mend or delete it", type);
    if (!(fmin(width, height) >= 1 && fmax(width, height) <= FFL_MAX_SIDE &&
          fmin(window.spacing_x, window.spacing_z) >= FFL_MIN_SPACING &&
          fmax(window.spacing_x, window.spacing_z) <= FFL_MAX_SPACING &&
          fmax(fabs(x), fabs(z)) <= FFL_MAX_POSITION))
        return IO_FAIL(error, FFL_ERROR_FORMAT,
                       "its size, spacing or origin is out of range; mend or delete it");
    window.width = (int32_t)width;
    window.height = (int32_t)height;
    window.column = llround(x / window.spacing_x);
    window.row = llround(z / window.spacing_z);
    sidecar->window = window;
    return FFL_OK;
}

static ffl_status load(const char *path, io_sidecar *sidecar, ffl_error *error)
{
    struct stat facts;
    if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode) || facts.st_size > MAX_SIDECAR_BYTES)
        return FFL_OK;
    json_t *root;
    ffl_error fault;
    ffl_status status =
        ffl_io_load_json(path, JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, &root, &fault);
    if (status != FFL_OK)
        return IO_FAIL(error, status, "%s%s", fault.message,
                       status == FFL_ERROR_FORMAT ? "; mend or delete it" : "");
    status = json_object_get(root, "farfell") ? unpack(root, sidecar, error) : FFL_OK;
    json_decref(root);
    return status;
}

ffl_status ffl_io_read_sidecar(const char *path, io_sidecar *sidecar, ffl_error *error)
{
    *sidecar = (io_sidecar){0};
    char *own_path = ffl_io_print("%s.json", path);
    if (!own_path)
        return IO_FAIL_MEMORY(error);
    ffl_status status = load(own_path, sidecar, error);
    if (status != FFL_OK)
        ffl_io_locate(error, "its sidecar %s", ffl_io_file_name(own_path));
    free(own_path);
    return status;
}
