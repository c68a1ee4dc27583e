#include "io/read/hints.h"

#include "io/formats.h"
#include "io/number.h"
#include "io/os/os.h"
#include "io/path.h"
#include "text/graph.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CHANNEL = 65535 };

static void read_channel(const char *word, io_input *input)
{
    static const char *const colours[] = {"r red grey gray", "g green", "b blue", "a alpha"};
    double number = 0;
    for (size_t i = 0; i < IO_COUNT(colours); i++)
        number = ffl_io_is_among(word, colours[i]) ? (double)i + 1 : number;
    input->wants_alpha = number == 4;
    if (number != 0 || (ffl_io_parse_number(word, &number) && number >= 1 && number <= MAX_CHANNEL &&
                        number == floor(number)))
        input->channel = (int32_t)number;
    else if (*word)
        input->variable = word;
}

/* Into `room`. NULL if it is not set. */
static const double *copy_list(const ffl_recipe *recipe, ffl_node node, const char *param, double *room)
{
    ffl_value value = ffl_graph_value(recipe, node, param);
    return value.count ? memcpy(room, value.list, value.count * sizeof *room) : NULL;
}

/* One number stands for both. */
static void read_pair(const ffl_recipe *recipe, ffl_node node, const char *param, double pair[2])
{
    ffl_value value = ffl_graph_value(recipe, node, param);
    pair[0] = value.count ? value.list[0] : 0;
    pair[1] = value.count ? value.list[value.count - 1] : 0;
}

static ffl_status list_sidecar(const io_input *input, const io_sidecar *sidecar, ffl_error *error)
{
    char *raster = sidecar->is_beside_target ? ffl_os_follow_links(input->path) : strdup(input->path);
    char *path = raster ? ffl_io_print("%s.json", raster) : NULL;
    ffl_status status = path ? ffl_io_files_add(input->files, path, error) : IO_FAIL_MEMORY(error);
    free(path);
    free(raster);
    return status;
}

static void apply_sidecar(io_input *input, io_hints *hints)
{
    const io_sidecar *sidecar = &hints->sidecar;
    os_facts facts;
    ffl_os_path_facts(input->path, &facts);
    const io_format *format = ffl_io_format_of_extension(input->path);
    uint64_t plain_bytes = (uint64_t)sidecar->window.width * (uint64_t)sidecar->window.height *
                           ffl_io_sample_bytes(sidecar->sample);
    if (ffl_io_sample_step(sidecar->sample) > 0) {
        hints->encoding = hints->encoding || input->channel ? hints->encoding : sidecar->sample;
    } else if (sidecar->window.width && (format ? format->is_plain : plain_bytes == facts.bytes)) {
        input->raw_sample = input->raw_sample ? input->raw_sample : sidecar->sample;
        input->raw_height = input->raw_width ? input->raw_height : sidecar->window.height;
        input->raw_width = input->raw_width ? input->raw_width : sidecar->window.width;
    }
}

ffl_status ffl_io_read_keys(const ffl_recipe *recipe, ffl_node node, io_keys **keys, ffl_error *error)
{
    const char *channel = ffl_graph_value(recipe, node, "channel").text;
    io_keys *own = *keys = calloc(1, sizeof *own + strlen(channel) + 1);
    if (!own)
        return IO_FAIL_MEMORY(error);
    io_input *input = &own->input;
    io_hints *hints = &own->hints;
    const char *unit = ffl_graph_value(recipe, node, "height_unit").text;
    hints->height_unit = !strcmp(unit, "metres")    ? 1
                         : !strcmp(unit, "feet")    ? IO_FOOT
                         : !strcmp(unit, "us-feet") ? IO_SURVEY_FOOT
                                                    : 0;
    hints->range = copy_list(recipe, node, "range", own->range);
    hints->normalize = copy_list(recipe, node, "normalize", own->normalize);
    input->nodata = hints->nodata = copy_list(recipe, node, "nodata", &own->nodata);
    hints->encoding = ffl_io_sample_named(ffl_graph_value(recipe, node, "encoding").text);
    read_pair(recipe, node, "pixel_size", hints->pixel_size);
    if (hints->range && hints->normalize)
        return IO_FAIL(error, FFL_ERROR_ARGUMENT,
                       "`range` and `normalize` each set the scale; give one");

    double size[2];
    read_pair(recipe, node, "raw_size", size);
    if (size[0] != floor(size[0]) || size[1] != floor(size[1]))
        return IO_FAIL(error, FFL_ERROR_ARGUMENT, "`raw_size` takes whole numbers");
    input->raw_width = (int32_t)size[0];
    input->raw_height = (int32_t)size[1];
    input->raw_sample = ffl_io_sample_named(ffl_graph_value(recipe, node, "raw_type").text);
    read_channel(memcpy(own->channel, channel, strlen(channel) + 1), input);
    const char *mark = ffl_graph_value(recipe, node, "decimal_mark").text;
    input->decimal_mark = !strcmp(mark, "point") ? '.' : !strcmp(mark, "comma") ? ',' : '\0';
    input->has_pixel_size = hints->pixel_size[0] > 0;
    input->is_first_version = hints->is_first_version =
        ffl_graph_value(recipe, node, "version").number == 1;
    hints->is_smoothed = ffl_graph_reader(recipe, node, "deterrace", 0) != FFL_NO_NODE ||
                         ffl_graph_reader(recipe, node, "carve", 0) != FFL_NO_NODE;
    if (hints->encoding && input->channel)
        return IO_FAIL(error, FFL_ERROR_ARGUMENT,
                       "`encoding` uses three channels, so `channel` cannot be given with it");
    return FFL_OK;
}

ffl_status ffl_io_add_sidecar(io_input *input, io_hints *hints, ffl_error *error)
{
    IO_TRY(ffl_io_read_sidecar(input->path, &hints->sidecar, error));
    input->has_sidecar = hints->sidecar.window.width > 0;
    if (input->has_sidecar)
        IO_TRY(list_sidecar(input, &hints->sidecar, error));
    apply_sidecar(input, hints);
    input->packed = hints->encoding != IO_NO_SAMPLE;
    return FFL_OK;
}
