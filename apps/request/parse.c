/* Words of a command line to a request. */
#include "degrees.h"
#include "io/os/os.h"
#include "options.h"
#include "shared/spelling.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_OPTIONS = 128, MAX_NUMBERS = 5 };

static const double HIGHEST_CAMERA = 1e7, STEEPEST_PITCH = 90;

/* How each kind's numbers are written. */
static const struct shape {
    const char *separators;
    int least, most;
    bool is_whole;
} SHAPES[CLI_KINDS] = {
    [CLI_CAMERA] = {",", 3, 5, false},    [CLI_INTEGER] = {"", 1, 1, true},
    [CLI_NUMBER] = {"", 1, 1, false},     [CLI_COUNT] = {"", 1, 1, true},
    [CLI_PAIR] = {",", 2, 2, false},      [CLI_TRIPLE] = {",", 2, 3, false},
    [CLI_SPACINGS] = {"xX", 1, 2, false}, [CLI_SIZE] = {"xX", 1, 2, true},
    [CLI_PIXELS] = {"xX", 2, 2, true},    [CLI_POINT] = {",", 2, 2, false},
};

static ffl_status fail_value(const cli_option *option, const char *text, const char *wanted,
                             ffl_error *error)
{
    return CLI_MISUSE(error, "--%s takes %s, not \"%s\"", option->name, wanted, text);
}

/* Returns how many numbers `text` is made of, or 0 if it is not of this shape. */
static int scan_numbers(const char *text, const struct shape *shape, double *numbers)
{
    for (int count = 1; count <= shape->most; count++) {
        char digits[128], *end; /* a copy, since strtod would take 0x5 as one number */
        size_t length = strcspn(text, shape->separators);
        if (length == 0 || length >= sizeof digits)
            return 0;
        snprintf(digits, sizeof digits, "%.*s", (int)length, text);
        *numbers = strtod(digits, &end);
        if (*end || !isfinite(*numbers++))
            return 0;
        if (!text[length])
            return count < shape->least ? 0 : count;
        text += length + 1;
    }
    return 0;
}

static ffl_status read_numbers(const cli_option *option, const char *text, const char *wanted,
                               void *field, ffl_error *error)
{
    const struct shape *shape = &SHAPES[option->kind];
    double numbers[MAX_NUMBERS] = {NAN, NAN, NAN, NAN, NAN};
    int count = scan_numbers(text, shape, numbers);
    if (count == 0)
        return fail_value(option, text, shape->most > 1 ? wanted : "a number", error);
    for (int i = 0; i < count; i++) {
        if (shape->is_whole && numbers[i] != floor(numbers[i]))
            return fail_value(option, text, "whole numbers", error);
        if (numbers[i] < option->low || numbers[i] > option->high)
            return CLI_MISUSE(error, "--%s %s is out of range: the limits are %.12g to %.12g",
                              option->name, text, option->low, option->high);
    }
    numbers[1] = or_else(numbers[1], numbers[0]);
    if (option->kind == CLI_INTEGER)
        *(int32_t *)field = (int32_t)numbers[0];
    else
        memcpy(field, numbers, (size_t)shape->most * sizeof(double));
    return FFL_OK;
}

/* The place of the first `length` letters of `word` among the option's choices, or -1. Takes a plural,
 * and either spelling of colour. */
static int find_word(const cli_option *option, const char *word, size_t length)
{
    if ((length == 5 || length == 6) && strncasecmp(word, "colors", length) == 0)
        return find_word(option, "colour", 6);
    cli_text list = cli_choices(option, "|");
    const char *choice = list.text;
    for (int place = 0; *choice; place++) {
        size_t size = strcspn(choice, "|");
        if ((length == size || (length == size + 1 && word[size] == 's')) &&
            strncasecmp(word, choice, size) == 0)
            return place;
        choice += size + (choice[size] == '|');
    }
    return -1;
}

static ffl_status read_choice(const cli_option *option, const char *text, int32_t *choice,
                              ffl_error *error)
{
    int place = find_word(option, text, strlen(text));
    *choice = place + (int32_t)option->low;
    if (place < 0 && option->kind == CLI_LAYER)
        return CLI_MISUSE(error, "--%s takes one of %s; not \"%s\"", option->name,
                          cli_choices(option, ", ").text, text);
    return place < 0 ? fail_value(option, text, option->value, error) : FFL_OK;
}

static ffl_status read_words(const cli_option *option, const char *text, int32_t *bits,
                             ffl_error *error)
{
    *bits = option->adds_up ? *bits : 0;
    for (const char *word = text;; word++) {
        size_t length = strcspn(word, ",");
        int place = find_word(option, word, length);
        if (place < 0)
            return CLI_MISUSE(error, "--%s takes any of %s; not \"%s\"", option->name,
                              cli_choices(option, ",").text, text);
        *bits |= place <= option->high ? 1 << place : 0;
        word += length;
        if (!*word)
            return FFL_OK;
    }
}

static ffl_status read_camera(const cli_option *option, const char *text, cli_camera *camera,
                              ffl_error *error)
{
    *camera = (cli_camera){.named = find_word(option, text, strlen(text)), .pose = {NAN}};
    if (camera->named >= 0)
        return FFL_OK;
    char wanted[2 * sizeof(cli_text)];
    snprintf(wanted, sizeof wanted, "X,Y,Z[,HEADING[,PITCH]] or one of %s",
             cli_choices(option, ", ").text);
    CLI_TRY(read_numbers(option, text, wanted, camera->pose, error));
    camera->above_ground = strchr(text, ',')[1] == '+';
    if (fabs(camera->pose[1]) > HIGHEST_CAMERA || fabs(camera->pose[4]) > STEEPEST_PITCH)
        return fail_value(option, text, "a Y within 1e7 m and a pitch of -90 to 90", error);
    return FFL_OK;
}

/* `text` is as it was typed. */
static ffl_status add_setting(const cli_option *option, const char *text, const char *prefix,
                              const char *value, cli_changes *changes, ffl_error *error)
{
    if (changes->setting_count == CLI_MAX_SETTINGS)
        return CLI_MISUSE(error, "more than %d settings; put them in a recipe file", CLI_MAX_SETTINGS);
    bool is_size = strchr(option->value, 'x') != NULL;
    /* A size of 0,5 might be a half. */
    if ((is_size && strchr(text, ',')) || (!*prefix && !strchr(text, '=')))
        return fail_value(option, text, option->value, error);
    char *setting, *as_typed;
    if (asprintf(&setting, "%s%s", prefix, value) < 0)
        return CLI_FAIL(error, FFL_ERROR_MEMORY, "out of memory");
    if (asprintf(&as_typed, "--%s %s", option->name, text) < 0) {
        free(setting);
        return CLI_FAIL(error, FFL_ERROR_MEMORY, "out of memory");
    }
    char *cross = is_size ? strpbrk(setting + strlen(prefix), "xX") : NULL;
    if (cross)
        *cross = ',';
    changes->settings[changes->setting_count] = setting;
    changes->settings_as_typed[changes->setting_count++] = as_typed;
    return FFL_OK;
}

static ffl_status add_degrees(const cli_option *option, const char *text, cli_changes *changes,
                              ffl_error *error)
{
    bool is_box = option->kind == CLI_BOUNDS;
    double d[4];
    char value[128];
    changes->cuts = changes->cuts || strcmp(option->name, "place") != 0;
    if (cli_scan_degrees(text, is_box ? 4 : 2, d, &(bool){false})) {
        snprintf(value, sizeof value, is_box ? "%.17g,%.17g,%.17g,%.17g" : "%.17g,%.17g", d[0], d[1],
                 is_box ? d[2] : 0, is_box ? d[3] : 0);
        return add_setting(option, text, option->prefix, value, changes, error);
    }
    char *path = is_box ? ffl_os_real_path(text) : NULL; /* so that the recipe can be saved anywhere */
    if (path) {
        ffl_status status = add_setting(option, text, "place.file=", path, changes, error);
        free(path);
        return status;
    }
    return fail_value(option, text,
                      is_box ? "WEST,SOUTH,EAST,NORTH in degrees, or a file that exists"
                             : "LON,LAT in degrees, or the like of 42.67N,1.44E",
                      error);
}

static ffl_status read_point(const cli_option *option, const char *text, cli_request *request,
                             ffl_error *error)
{
    if (option->adds_up && request->via_count == CLI_MAX_VIAS)
        return CLI_MISUSE(error, "--%s can be given %d times; put more points in a file for --along",
                          option->name, CLI_MAX_VIAS);
    size_t offset = option->offset + (option->adds_up ? 2 * request->via_count++ * sizeof(double) : 0);
    double *point = (double *)((char *)request + offset);
    for (size_t i = 0; i < request->degree_count; i++)
        if (request->in_degrees[i] == offset)
            request->in_degrees[i] = request->in_degrees[--request->degree_count];
    bool is_marked;
    if (!cli_scan_degrees(text, 2, point, &is_marked) || !is_marked)
        return read_numbers(option, text, "X,Z in metres, or the like of 42.67N,1.44E", point, error);
    request->in_degrees[request->degree_count++] = offset;
    return FFL_OK;
}

static ffl_status read_value(const cli_option *option, const char *text, cli_request *request,
                             ffl_error *error)
{
    void *field = (char *)request + option->offset;
    switch (option->kind) {
    case CLI_FLAG:
        *(int32_t *)field = 1;
        return FFL_OK;
    case CLI_TEXT:
        *(const char **)field = text;
        return *text ? FFL_OK : fail_value(option, text, option->value, error);
    case CLI_CHOICE:
    case CLI_LAYER:
        return read_choice(option, text, field, error);
    case CLI_WORDS:
        return read_words(option, text, field, error);
    case CLI_CAMERA:
        return read_camera(option, text, field, error);
    case CLI_SETTING:
        return add_setting(option, text, option->prefix, text, &request->changes, error);
    case CLI_DEGREES:
    case CLI_BOUNDS:
        return add_degrees(option, text, &request->changes, error);
    case CLI_POINT:
        return read_point(option, text, request, error);
    default:
        return read_numbers(option, text, option->value, field, error);
    }
}

static ffl_status find_option(const cli_command *command, const char *word, const cli_option **found,
                              ffl_error *error)
{
    char name[64];
    int length = (int)strcspn(word, "=");
    int dashes = word[1] == '-' ? 2 : 1;
    snprintf(name, sizeof name, "%.*s", length - dashes, word + dashes);
    const char *names[MAX_OPTIONS + 1] = {0};
    size_t count = 0;
    bool belongs_elsewhere = false, means_output = false;
    for (*found = cli_options; (*found)->name; ++*found) {
        const cli_option *option = *found;
        bool matches =
            dashes == 2 ? strcmp(option->name, name) == 0 : length == 2 && option->letter == name[0];
        bool belongs = option->commands & command->bit;
        if (option->kind == CLI_HEADING)
            continue;
        if (matches && belongs)
            return FFL_OK;
        belongs_elsewhere = belongs_elsewhere || matches;
        means_output = means_output || (matches && option->letter == 'o');
        if (belongs && count < MAX_OPTIONS)
            names[count++] = option->name;
    }
    const char *nearest = means_output && command->bit == CLI_VIEW ? "screenshot"
                          : belongs_elsewhere                      ? NULL
                                                                   : ffl_nearest_name(name, names);
    if (nearest)
        return CLI_MISUSE(error, "unknown option %.*s; did you mean --%s?", length, word, nearest);
    return CLI_MISUSE(error, "%s has no option %.*s; see farfell %s --help", command->name, length,
                      word, command->name);
}

static void set_defaults(const cli_command *command, cli_request *request)
{
    *request = (cli_request){
        .command = command,
        .view = {.samples = 8, .quality = -1, .layer = -1, .camera = {.named = -1, .pose = {NAN}}}};
    for (const cli_option *option = cli_options; option->name; option++)
        for (int i = 0; option->kind >= CLI_NUMBER && i < SHAPES[option->kind].most; i++)
            memcpy((char *)request + option->offset + i * sizeof(double), &(double){NAN},
                   sizeof(double));
    ffl_write_map_options_init(&request->map, sizeof request->map);
    ffl_write_mesh_options_init(&request->mesh, sizeof request->mesh);
    ffl_write_line_options_init(&request->line, sizeof request->line);
    ffl_export_options_init(&request->export, sizeof request->export);
}

/* What no single value shows. */
static ffl_status finish(cli_request *request, ffl_error *error)
{
    cli_view *view = &request->view;
    view->train = view->train || view->camera.named >= CLI_FIRST_RIDE_CAMERA || !isnan(view->at) ||
                  !isnan(view->leg) || !isnan(view->speed) || !isnan(view->look[0]);
    if (isnan(request->changes.clean_up.border) && !isnan(request->changes.clean_up.border_height))
        return CLI_MISUSE(error, "--border-height needs --border");
    if (request->out_range[0] >= request->out_range[1])
        return CLI_MISUSE(error, "--out-range takes LO,HI with LO below HI");
    if (fabs(view->look[1]) > STEEPEST_PITCH)
        return CLI_MISUSE(error, "--look takes TURN,TILT[,M] with a tilt of -90 to 90");
    const char *dot = view->screenshot ? strrchr(view->screenshot, '.') : NULL;
    if (dot && !strpbrk(dot, "/\\") && strcasecmp(dot, ".png") != 0)
        return CLI_MISUSE(error, "--screenshot writes a PNG, so \"%s\" should end in .png",
                          view->screenshot);
    return FFL_OK;
}

/* Only files can be joined. */
static ffl_status add_source(const char *word, cli_request *request, ffl_error *error)
{
    const cli_command *command = request->command;
    if (!request->source) {
        request->source = word;
        return FFL_OK;
    }
    if (command->bit == CLI_CHECK)
        return CLI_MISUSE(error, "check takes one folder, and got \"%s\" and \"%s\"", request->source,
                          word);
    const char *stray = !ffl_os_exists(word)                                   ? word
                        : !request->sources && !ffl_os_exists(request->source) ? request->source
                                                                               : NULL;
    if (stray)
        return CLI_MISUSE(error,
                          "%s takes one source, or several heightmap files, and \"%s\" is no file%s",
                          command->name, stray,
                          command->bit & (CLI_INFO | CLI_VIEW) ? "" : "; an output goes after -o");
    char *all;
    if (asprintf(&all, "%s" FFL_PATH_SEPARATOR "%s", request->source, word) < 0)
        return CLI_FAIL(error, FFL_ERROR_MEMORY, "out of memory");
    free(request->sources);
    request->source = request->sources = all;
    return FFL_OK;
}

ffl_status cli_parse(const cli_command *command, int count, char **words, cli_request *request,
                     ffl_error *error)
{
    set_defaults(command, request);
    bool options_ended = false;
    for (int i = 0; i < count; i++) {
        const char *word = words[i];
        if (!options_ended && strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (options_ended || word[0] != '-' || !word[1]) {
            CLI_TRY(add_source(word, request, error));
        } else {
            const cli_option *option;
            CLI_TRY(find_option(command, word, &option, error));
            const char *equals = strchr(word, '=');
            bool has_next = i + 1 < count && strncmp(words[i + 1], "--", 2) != 0;
            if (option->kind == CLI_FLAG && equals)
                return CLI_MISUSE(error, "--%s takes no value", option->name);
            if (option->kind != CLI_FLAG && !equals && !has_next)
                return CLI_MISUSE(error, "%s needs a value: %s", word, option->value);
            CLI_TRY(read_value(option,
                               option->kind == CLI_FLAG ? ""
                               : equals                 ? equals + 1
                                                        : words[++i],
                               request, error));
        }
    }
    return request->help ? FFL_OK : finish(request, error);
}

void cli_request_free(cli_request *request)
{
    free(request->sources);
    for (uint32_t i = 0; i < request->changes.setting_count; i++) {
        free(request->changes.settings[i]);
        free(request->changes.settings_as_typed[i]);
    }
}
