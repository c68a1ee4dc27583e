#include "io/sidecar.h"

#include "io/json.h"
#include "io/path.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SIDECAR_VERSION = 1, INTERIM_VERSION = 2, MAX_SIDECAR_BYTES = 1 << 20 };

/* ---- Reading */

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

static ffl_status unpack_place(const json_t *root, io_sidecar *sidecar, ffl_error *error)
{
    json_t *transform = json_object_get(root, "transform");
    double *t = sidecar->transform;
    if (!transform)
        return FFL_OK;
    if (json_unpack(transform, "[FFFFFF!]", t, t + 1, t + 2, t + 3, t + 4, t + 5) != 0 ||
        t[1] * t[5] == t[2] * t[4])
        return IO_FAIL(
            error, FFL_ERROR_FORMAT,
            "\"transform\" must be six numbers that give its cells a size; mend or delete it");
    sidecar->has_transform = true;
    const char *crs = json_string_value(json_object_get(root, "crs"));
    sidecar->crs = crs && *crs ? strdup(crs) : NULL;
    return sidecar->crs || !crs || !*crs ? FFL_OK : IO_FAIL_MEMORY(error);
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
    return unpack_place(root, sidecar, error);
}

/* `*root` is NULL if there is no small file at the path. */
static ffl_status load(const char *own_path, json_t **root, ffl_error *error)
{
    *root = NULL;
    os_facts facts;
    ffl_os_path_facts(own_path, &facts);
    if (facts.kind != OS_FILE || facts.bytes > MAX_SIDECAR_BYTES)
        return FFL_OK;
    ffl_error fault;
    ffl_status status =
        ffl_io_load_json(own_path, JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, root, &fault);
    return status == FFL_OK ? FFL_OK
                            : IO_FAIL(error, status, "%s%s", fault.message,
                                      status == FFL_ERROR_FORMAT ? "; mend or delete it" : "");
}

/* The rasters that an interim sidecar chooses among; NULL for any other. */
static json_t *choices_of(const json_t *root)
{
    bool is_interim = json_number_value(json_object_get(root, "farfell")) == INTERIM_VERSION;
    return is_interim ? json_object_get(root, "replacing") : NULL;
}

static ffl_status choose(const json_t *choices, const char *raster, const json_t **chosen,
                         ffl_error *error)
{
    uint32_t crc;
    bool is_read = ffl_io_checksum_file(raster, &crc);
    for (size_t i = 0; is_read && i < json_array_size(choices); i++) {
        const json_t *choice = json_array_get(choices, i);
        *chosen = json_object_get(choice, "sidecar");
        if (json_number_value(json_object_get(choice, "crc32")) == crc)
            return FFL_OK;
    }
    return IO_FAIL(
        error, FFL_ERROR_FORMAT,
        "it was left by a write that was stopped, and the map has changed since; replace its "
        "text with the \"sidecar\" in it that fits, or write the map again");
}

static ffl_status read_beside(const char *raster, io_sidecar *sidecar, ffl_error *error)
{
    char *own_path = ffl_io_print("%s.json", raster);
    if (!own_path)
        return IO_FAIL_MEMORY(error);
    json_t *root;
    ffl_status status = load(own_path, &root, error);
    const json_t *chosen = root;
    if (choices_of(root))
        status = choose(choices_of(root), raster, &chosen, error);
    if (status == FFL_OK && json_object_get(chosen, "farfell"))
        status = unpack(chosen, sidecar, error);
    if (status != FFL_OK)
        ffl_io_locate(error, "its sidecar %s", ffl_io_file_name(own_path));
    json_decref(root);
    free(own_path);
    return status;
}

ffl_status ffl_io_read_sidecar(const char *path, io_sidecar *sidecar, ffl_error *error)
{
    *sidecar = (io_sidecar){0};
    IO_TRY(read_beside(path, sidecar, error));
    if (sidecar->window.width || !ffl_os_is_link(path))
        return FFL_OK;
    char *target = ffl_os_follow_links(path);
    ffl_status status = target ? read_beside(target, sidecar, error) : IO_FAIL_MEMORY(error);
    sidecar->is_beside_target = sidecar->window.width != 0;
    free(target);
    return status;
}

/* ---- Replacing */

/* Recipes and manifests have the key "farfell" too, but no "width". */
ffl_status ffl_io_find_sidecar(const char *own_path, json_t **old, bool *is_foreign, ffl_error *error)
{
    if (load(own_path, old, NULL) == FFL_ERROR_MEMORY)
        return IO_FAIL_MEMORY(error);
    if (!choices_of(*old) && !(json_object_get(*old, "farfell") && json_object_get(*old, "width"))) {
        json_decref(*old);
        *old = NULL;
    }
    os_facts facts;
    *is_foreign =
        !*old && ffl_os_path_facts(own_path, &facts) && (facts.kind != OS_FILE || facts.bytes);
    return FFL_OK;
}

static json_t *pack_pair(double first, double second)
{
    return json_pack("[oo]", ffl_io_json_number(first), ffl_io_json_number(second));
}

static json_t *pack(const io_sidecar *sidecar)
{
    const ffl_window *window = &sidecar->window;
    json_t *json = json_pack(
        "{si ss si si si ss so so so}", "farfell", SIDECAR_VERSION, "layer", sidecar->layer, "width",
        (int)window->width, "height", (int)window->height, "channels", (int)sidecar->channels, "type",
        ffl_io_sample_name(sidecar->sample), "range", pack_pair(sidecar->low, sidecar->high), "spacing",
        pack_pair(window->spacing_x, window->spacing_z), "origin",
        pack_pair((double)window->column * window->spacing_x, (double)window->row * window->spacing_z));
    const double *t = sidecar->transform;
    if ((!sidecar->logarithmic || json_object_set_new(json, "scale", json_string("log10")) == 0) &&
        (!sidecar->has_transform ||
         json_object_set_new(json, "transform",
                             json_pack("[ffffff]", t[0], t[1], t[2], t[3], t[4], t[5])) == 0) &&
        (!sidecar->crs || json_object_set_new(json, "crs", json_string(sidecar->crs)) == 0))
        return json;
    json_decref(json);
    return NULL;
}

ffl_status ffl_io_write_sidecar(const io_sidecar *sidecar, io_output *output)
{
    return ffl_io_write_json_for_people(pack(sidecar), output);
}

bool ffl_io_sidecar_changes(const json_t *old, const io_sidecar *sidecar)
{
    io_sidecar was = {0};
    const char *layer = json_string_value(json_object_get(old, "layer"));
    if (!layer || !sidecar || unpack(old, &was, NULL) != FFL_OK)
        return old || sidecar;
    const ffl_window *a = &was.window, *b = &sidecar->window;
    bool has_moved = was.has_transform != sidecar->has_transform ||
                     strcmp(was.crs ? was.crs : "", sidecar->crs ? sidecar->crs : "") != 0;
    free(was.crs);
    for (size_t k = 0; was.has_transform && k < IO_COUNT(was.transform); k++)
        has_moved = has_moved || was.transform[k] != sidecar->transform[k];
    return has_moved || a->column != b->column || a->row != b->row || a->width != b->width ||
           a->height != b->height || a->spacing_x != b->spacing_x || a->spacing_z != b->spacing_z ||
           was.sample != sidecar->sample || was.low != sidecar->low || was.high != sidecar->high ||
           strcmp(layer, sidecar->layer) != 0;
}

static bool add_choice(json_t *choices, uint32_t crc, json_t *sidecar)
{
    return json_array_append_new(
               choices, json_pack("{sI so}", "crc32", (json_int_t)crc, "sidecar", sidecar)) == 0;
}

/* The old sidecar may itself be an interim one. */
ffl_status ffl_io_write_interim_sidecar(json_t *old, const io_sidecar *sidecar, io_output *raster,
                                        io_output *output)
{
    uint32_t crc;
    IO_TRY(ffl_io_output_checksum(raster, &crc));
    json_t *choices = json_array();
    bool is_whole = add_choice(choices, crc, sidecar ? pack(sidecar) : json_null());
    if (is_whole && json_is_array(choices_of(old)))
        is_whole = json_array_extend(choices, choices_of(old)) == 0;
    else if (is_whole && ffl_io_checksum_file(raster->target, &crc))
        is_whole = add_choice(choices, crc, old ? json_incref(old) : json_null());
    json_t *json =
        is_whole ? json_pack("{si sO}", "farfell", INTERIM_VERSION, "replacing", choices) : NULL;
    json_decref(choices);
    return ffl_io_write_json_for_people(json, output);
}
