/* Words of a command line to a request. */
#include "console.h"
#include "options.h"
#include "shared/spelling.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_OPTIONS = 128 };

static ffl_status fail_value(const cli_option *option, const char *text, const char *wanted,
                             ffl_error *error)
{
    return CLI_MISUSE(error, "--%s takes %s, not \"%s\"", option->name, wanted, text);
}

/* Reads one number, or two with one of `separators` between. Returns how many, or 0. */
static int scan_numbers(const char *text, const char *separators, double *numbers)
{
    char copy[128];
    if (snprintf(copy, sizeof copy, "%s", text) >= (int)sizeof copy)
        return 0;
    char *second = strpbrk(copy, separators);
    if (second)
        *second++ = '\0';
    const char *parts[] = {copy, second};
    for (int i = 0; i < 2 && parts[i]; i++) {
        char *end;
        numbers[i] = strtod(parts[i], &end);
        if (end == parts[i] || *end || !isfinite(numbers[i]))
            return 0;
    }
    return second ? 2 : 1;
}

static ffl_status read_numbers(const cli_option *option, const char *text, void *field,
                               ffl_error *error)
{
    cli_kind kind = option->kind;
    bool is_pair = kind == CLI_PAIR || kind == CLI_SPACINGS || kind == CLI_SIZE;
    bool is_whole = kind == CLI_COUNT || kind == CLI_INTEGER || kind == CLI_SIZE;
    double numbers[2] = {0, NAN};
    int count = scan_numbers(text, kind == CLI_PAIR ? "," : is_pair ? "xX" : "", numbers);
    if (count == 0 || (kind == CLI_PAIR && count != 2))
        return fail_value(option, text, is_pair ? option->value : "a number", error);
    for (int i = 0; i < count; i++) {
        if (is_whole && numbers[i] != floor(numbers[i]))
            return fail_value(option, text, "whole numbers", error);
        if (numbers[i] < option->low || numbers[i] > option->high)
            return CLI_MISUSE(error, "--%s %s is out of range: the limits are %.12g to %.12g",
                              option->name, text, option->low, option->high);
    }
    if (kind == CLI_INTEGER)
        *(int32_t *)field = (int32_t)numbers[0];
    else
        memcpy(field, numbers, (is_pair ? 2 : 1) * sizeof(double));
    return FFL_OK;
}

/* The place of the first `length` letters of `word` among "a|b|c", or -1. Takes a plural, and either
 * spelling of colour. */
static int find_word(const char *word, size_t length, const char *choices)
{
    if ((length == 5 || length == 6) && strncasecmp(word, "colors", length) == 0)
        return find_word("colour", 6, choices);
    for (int place = 0; *choices; place++) {
        size_t size = strcspn(choices, "|");
        if ((length == size || (length == size + 1 && word[size] == 's')) &&
            strncasecmp(word, choices, size) == 0)
            return place;
        choices += size + (choices[size] == '|');
    }
    return -1;
}

static ffl_status read_layer(const char *text, int32_t *layer, ffl_error *error)
{
    for (*layer = 0; ffl_layer_get_info((ffl_layer)*layer); ++*layer)
        if (find_word(text, strlen(text), ffl_layer_get_info((ffl_layer)*layer)->name) == 0)
            return FFL_OK;
    char layers[256];
    cli_list_layers(layers, sizeof layers);
    return CLI_MISUSE(error, "--layer takes one of %s; not \"%s\"", layers, text);
}

static ffl_status read_attributes(const cli_option *option, const char *text, int32_t *bits,
                                  ffl_error *error)
{
    *bits = 0;
    for (const char *word = text;; word++) {
        size_t length = strcspn(word, ",");
        int place = find_word(word, length, "normal|tangent|uv|colour|position|none");
        if (place < 0)
            return fail_value(option, text, "any of normal,tangent,uv,colour, or none", error);
        *bits |= (1 << place) & (2 * FFL_WITH_COLOURS - 1);
        word += length;
        if (!*word)
            return FFL_OK;
    }
}

static ffl_status add_setting(const cli_option *option, const char *text, cli_request *request,
                              ffl_error *error)
{
    if (request->setting_count == CLI_MAX_SETTINGS)
        return CLI_MISUSE(error, "more than %d settings; put them in a recipe file", CLI_MAX_SETTINGS);
    bool is_size = strchr(option->value, 'x') != NULL;
    if (is_size && strchr(text, ',')) /* 0,5 might be a half */
        return fail_value(option, text, option->value, error);
    char *setting, *as_typed;
    if (asprintf(&setting, "%s%s", option->prefix, text) < 0)
        return CLI_FAIL(error, FFL_ERROR_MEMORY, "out of memory");
    if (asprintf(&as_typed, "--%s %s", option->name, text) < 0) {
        free(setting);
        return CLI_FAIL(error, FFL_ERROR_MEMORY, "out of memory");
    }
    char *cross = is_size ? strpbrk(setting + strlen(option->prefix), "xX") : NULL;
    if (cross)
        *cross = ',';
    request->settings[request->setting_count] = setting;
    request->settings_as_typed[request->setting_count++] = as_typed;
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
        return FFL_OK;
    case CLI_CHOICE: {
        int place = find_word(text, strlen(text), option->value);
        *(int32_t *)field = place + (int32_t)option->low;
        return place < 0 ? fail_value(option, text, option->value, error) : FFL_OK;
    }
    case CLI_LAYER:
        return read_layer(text, field, error);
    case CLI_ATTRIBUTES:
        return read_attributes(option, text, field, error);
    case CLI_SETTING:
        return add_setting(option, text, request, error);
    default:
        return read_numbers(option, text, field, error);
    }
}

static ffl_status find_option(const char *command_name, unsigned command, const char *word,
                              const cli_option **found, ffl_error *error)
{
    char name[64];
    int length = (int)strcspn(word, "=");
    int dashes = word[1] == '-' ? 2 : 1;
    snprintf(name, sizeof name, "%.*s", length - dashes, word + dashes);
    const char *wanted = dashes == 2          ? name
                         : !strcmp(name, "o") ? "output"
                         : !strcmp(name, "h") ? "help"
                         : !strcmp(name, "q") ? "quiet"
                                              : "";
    const char *names[MAX_OPTIONS + 1] = {0};
    size_t count = 0;
    bool belongs_elsewhere = false;
    for (*found = cli_options; (*found)->name; ++*found) {
        bool matches = strcmp((*found)->name, wanted) == 0, belongs = (*found)->commands & command;
        if ((*found)->kind == CLI_HEADING)
            continue;
        if (matches && belongs)
            return FFL_OK;
        belongs_elsewhere = belongs_elsewhere || matches;
        if (belongs && count < MAX_OPTIONS)
            names[count++] = (*found)->name;
    }
    const char *nearest = belongs_elsewhere ? NULL : ffl_nearest_name(name, names);
    if (nearest)
        return CLI_MISUSE(error, "unknown option %.*s; did you mean --%s?", length, word, nearest);
    return CLI_MISUSE(error, "%s has no option %.*s; see farfell %s --help", command_name, length, word,
                      command_name);
}

static void set_defaults(cli_request *request)
{
    *request = (cli_request){0};
    for (const cli_option *option = cli_options; option->name; option++) {
        bool is_pair =
            option->kind == CLI_PAIR || option->kind == CLI_SPACINGS || option->kind == CLI_SIZE;
        if (is_pair || option->kind == CLI_NUMBER || option->kind == CLI_COUNT)
            memcpy((char *)request + option->offset, (double[]){NAN, NAN},
                   (is_pair ? 2 : 1) * sizeof(double));
    }
    ffl_write_map_options_init(&request->map, sizeof request->map);
    ffl_write_mesh_options_init(&request->mesh, sizeof request->mesh);
    ffl_write_line_options_init(&request->line, sizeof request->line);
    ffl_export_options_init(&request->export, sizeof request->export);
}

ffl_status cli_parse(const char *name, unsigned command, int count, char **words, cli_request *request,
                     ffl_error *error)
{
    set_defaults(request);
    bool options_ended = false;
    for (int i = 0; i < count; i++) {
        const char *word = words[i];
        if (!options_ended && strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (options_ended || word[0] != '-' || !word[1]) {
            if (request->source)
                return CLI_MISUSE(error, "%s takes one source, and got \"%s\" and \"%s\"%s", name,
                                  request->source, word,
                                  command & (CLI_INFO | CLI_CHECK) ? "" : "; an output goes after -o");
            request->source = word;
        } else {
            const cli_option *option;
            CLI_TRY(find_option(name, command, word, &option, error));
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
    return FFL_OK;
}

void cli_request_free(cli_request *request)
{
    for (uint32_t i = 0; i < request->setting_count; i++) {
        free(request->settings[i]);
        free(request->settings_as_typed[i]);
    }
}
