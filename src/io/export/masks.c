#include "io/export/masks.h"

#include "farfell/features.h"
#include "io/export/folder.h"

#include <math.h>
#include <string.h>

enum { STEM_BYTES = 24 };

/* A byte is 255 * log10(1 + value / unit) / decades. That is fixed, so that all tiles and exports
 * agree. With no unit, it is 255 for any value above 0. */
static const struct {
    const char *name, *help;
    ffl_layer layer;
    double unit, decades;
} MASKS[] = {
    {"water", "White under sea, lakes and rivers", FFL_LAYER_WATER, 0, 0},
    {"flow", "The land that drains through a sample; white is 1000 square km", FFL_LAYER_FLOW, 1000, 6},
    {"wear", "What carving cut away; white is 100 m", FFL_LAYER_WEAR, 0.1, 3},
    {"deposit", "The scree and silt that it laid down; white is 100 m", FFL_LAYER_DEPOSIT, 0.1, 3}};

io_name ffl_io_mask_file(int32_t index)
{
    return (size_t)index < IO_COUNT(MASKS) ? ffl_io_name("mask_%s_*.png", MASKS[index].name)
                                           : (io_name){""};
}

/* ---- Names */

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Only lower-case letters, digits and single hyphens, which every system, shell and engine takes as
 * they are. Unreal would read 64x64 in a name as the picture's size. */
static io_name stem_of(const char *name)
{
    io_name stem = {""};
    size_t length = 0;
    bool has_gap = false;
    for (const char *at = name; *at && length < STEM_BYTES; at++) {
        char c = (char)(*at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at);
        if (!is_digit(c) && (c < 'a' || c > 'z')) {
            has_gap = true;
            continue;
        }
        if (length && (has_gap || (c == 'x' && is_digit(at[-1]))))
            stem.text[length++] = '-';
        stem.text[length++] = c;
        has_gap = false;
    }
    return length ? stem : (io_name){"feature"};
}

/* Names with one stem are told apart by a number, after an underscore that no stem has. */
static bool give_pattern(io_named *named, json_t *stems)
{
    io_name stem = stem_of(named->name);
    json_int_t count = json_integer_value(json_object_get(stems, stem.text)) + 1;
    named->pattern = count == 1 ? ffl_io_name("feature_%s_*.png", stem.text)
                                : ffl_io_name("feature_%s_n%d_*.png", stem.text, (int)count);
    return json_object_set_new(stems, stem.text, json_integer(count)) == 0;
}

static bool meets(const ffl_area *a, const ffl_area *b, const ffl_window *lattice)
{
    return a->west - lattice->spacing_x <= b->east && b->west <= a->east + lattice->spacing_x &&
           a->north - lattice->spacing_z <= b->south && b->north <= a->south + lattice->spacing_z;
}

/* All names get their pattern, so that one has the same files in every export of its world. */
static bool gather(io_export *job, json_t *places, json_t *stems)
{
    const ffl_feature_info *feature;
    for (size_t i = 0; (feature = ffl_world_get_feature(job->world, i)); i++) {
        if (!*feature->name)
            continue;
        const json_t *known = json_object_get(places, feature->name);
        io_named *named = &job->named[known ? (size_t)json_integer_value(known) : job->named_count];
        if (!known) {
            *named = (io_named){feature->name, .area = feature->area};
            if (json_object_set_new_nocheck(places, feature->name,
                                            json_integer((json_int_t)job->named_count++)) != 0 ||
                !give_pattern(named, stems))
                return false;
        }
        named->area = (ffl_area){
            fmin(named->area.west, feature->area.west), fmin(named->area.north, feature->area.north),
            fmax(named->area.east, feature->area.east), fmax(named->area.south, feature->area.south)};
    }
    size_t kept = 0;
    for (size_t i = 0; i < job->named_count; i++)
        if (meets(&job->named[i].area, &job->footprint.wanted, &job->first_tile))
            job->named[kept++] = job->named[i];
    job->named_count = kept;
    return true;
}

ffl_status ffl_io_list_named(io_export *job, ffl_error *error)
{
    size_t count = 0;
    while (ffl_world_get_feature(job->world, count))
        count++;
    if (!count)
        return FFL_OK;
    job->named = calloc(count, sizeof *job->named);
    json_t *places = json_object(), *stems = json_object();
    bool has_memory = job->named && gather(job, places, stems);
    json_decref(places);
    json_decref(stems);
    return has_memory ? FFL_OK : IO_FAIL_MEMORY(error);
}

/* ---- Pictures */

static ffl_status save(io_tile *tile, const char *pattern)
{
    const io_target *target = tile->job->target;
    int32_t side =
        target->fit_mask ? target->fit_mask(tile->relief, tile->window.width) : tile->window.width;
    return ffl_io_save_image(tile, pattern, tile->relief, side, 1, IO_U8, ffl_io_write_png);
}

static void encode(const float *values, size_t count, double unit, double decades,
                   uint8_t *restrict bytes)
{
    for (size_t i = 0; i < count; i++)
        bytes[i] = values[i] > 0 ? UINT8_MAX : 0;
    if (unit == 0)
        return;
    float per_unit = (float)(1 / unit), scale = (float)(UINT8_MAX / (decades * log2(10)));
    for (size_t i = 0; i < count; i++)
        if (bytes[i]) {
            float level = scale * log2f(1 + values[i] * per_unit) + 0.5f;
            bytes[i] = (uint8_t)(level < UINT8_MAX ? level : UINT8_MAX);
        }
}

ffl_status ffl_io_write_masks(io_tile *tile)
{
    const io_export *job = tile->job;
    const ffl_window *window = &tile->window;
    size_t count = (size_t)window->width * (size_t)window->height;
    const float *const layers[IO_COUNT(MASKS)] = {tile->water, tile->flow, tile->wear, tile->deposit};
    for (size_t k = 0; k < IO_COUNT(MASKS); k++) {
        encode(layers[k], count, MASKS[k].unit, MASKS[k].decades, tile->relief);
        IO_TRY(save(tile, ffl_io_mask_file((int32_t)k).text));
    }
    ffl_area area = ffl_io_area_of(window, window->width, window->height);
    for (const io_named *named = job->named; named && named < job->named + job->named_count; named++) {
        if (!meets(&named->area, &area, window))
            continue;
        IO_TRY(ffl_world_named_mask(job->world, named->name, window, tile->relief, tile->monitor,
                                    tile->error));
        if (tile->relief[0] || memcmp(tile->relief, tile->relief + 1, count - 1) != 0)
            IO_TRY(save(tile, named->pattern.text));
    }
    return FFL_OK;
}

/* ---- Their list */

json_t *ffl_io_explain_masks(const io_export *job, ffl_text_out *text)
{
    json_t *list = json_array();
    int failures = 0;
    ffl_text_add(text, "\nMasks are grey pictures of 8 bits, and hold data, not sRGB.\n%s\n\n",
                 job->target->mask_help);
    for (size_t k = 0; k < IO_COUNT(MASKS); k++) {
        io_name pattern = ffl_io_mask_file((int32_t)k);
        ffl_text_add(text, "  %-22s %s\n", ffl_io_tile_file(pattern.text, "TILE").text, MASKS[k].help);
        failures |= json_array_append_new(
            list, json_pack(MASKS[k].unit > 0 ? "{ss ss sf sf}" : "{ss ss}", "layer", MASKS[k].name,
                            "files", pattern.text, "unit", MASKS[k].unit, "decades", MASKS[k].decades));
    }
    if (job->named_count)
        ffl_text_add(
            text,
            "  %-22s White on a feature; only its own tiles have one. manifest.json has the names\n",
            "feature_NAME_TILE.png");
    for (size_t k = 0; k < job->named_count; k++)
        failures |= json_array_append_new(list, json_pack("{ss ss}", "feature", job->named[k].name,
                                                          "files", job->named[k].pattern.text));
    ffl_text_add(text, "\nlakes.json has each lake's level, outline and islands.\n");
    if (failures)
        json_decref(list);
    return failures ? NULL : list;
}
