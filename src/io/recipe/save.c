/* A recipe as full, commented YAML. */
#include "io/recipe/save.h"

#include "io/buffer.h"
#include "io/float_mode.h"
#include "io/json.h"
#include "io/number.h"
#include "io/output.h"
#include "io/path.h"
#include "io/recipe/c_source.h"
#include "io/recipe/graph.h"
#include "io/recipe/yaml_tree.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    COMMENT_COLUMN = 32,
    MAX_NESTING = 12 /* deeper nodes go under "nodes", to keep lines short */
};

typedef struct printed_node {
    char *name;  /* unique; NULL if it needs none */
    bool listed; /* under "nodes", and used by name */
    bool visited;
} printed_node;

typedef struct printer {
    const ffl_recipe *recipe;
    const int32_t *uses;
    printed_node *nodes;
    ffl_node count;
    json_t *taken;      /* each name so far, with the last suffix that was tried on it */
    const char *folder; /* of the file being written, or NULL */
    FILE *text;
    long line_start;
} printer;

/* ---- Choosing names */

static bool is_taken(const printer *print, const char *name)
{
    double number;
    return json_object_get(print->taken, name) || ffl_io_parse_number(name, &number);
}

static bool choose_name(printer *print, ffl_node node)
{
    const char *given = ffl_io_value(print->recipe, node, "name").text;
    if (!*given && !print->nodes[node].listed)
        return true;
    const char *stem = *given ? given : ffl_recipe_get_type(print->recipe, node)->name;
    char *name = strdup(stem);
    json_t *last_tried = json_object_get(print->taken, stem);
    for (int suffix = last_tried ? (int)json_integer_value(last_tried) : 1;
         name && is_taken(print, name);) {
        free(name);
        name = ffl_io_print("%s_%d", stem, ++suffix);
        json_integer_set(last_tried, suffix);
    }
    print->nodes[node].name = name;
    return name && json_object_set_new_nocheck(print->taken, name, json_integer(1)) == 0;
}

/* Decides which nodes are listed. A section is written out wherever it is used, so whatever feeds a
 * shared one is shared too. */
static void plan(printer *print, ffl_node node, int depth, bool repeated)
{
    const ffl_param_info *param;
    for (size_t i = 0; (param = ffl_param_at(ffl_recipe_get_type(print->recipe, node), i)); i++) {
        ffl_node source = ffl_io_value(print->recipe, node, param->name).source;
        if (source == FFL_NO_NODE)
            continue;
        bool shared = repeated || print->uses[source] > 1;
        printed_node *planned = &print->nodes[source];
        if (param->kind == FFL_PARAM_SECTION) {
            plan(print, source, depth + 1, shared);
        } else if (!planned->visited) {
            planned->visited = true;
            planned->listed = shared || depth >= MAX_NESTING;
            plan(print, source, planned->listed ? 2 : depth + 1, false);
        }
    }
}

/* ---- Text */

static void put_text(printer *print, const char *text)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_/.0123456789-";
    if (*text && *text != '-' && !text[strspn(text, plain)] && !ffl_io_is_among(text, "null")) {
        fputs(text, print->text);
        return;
    }
    fputc('"', print->text);
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at == '"' || *at == '\\')
            fprintf(print->text, "\\%c", *at);
        else if (*at < 0x20 || *at == 0x7f)
            fprintf(print->text, "\\x%02x", *at);
        else if (*at == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0) /* YAML's other control characters */
            fprintf(print->text, "\\x%02x", *++at);
        else if (*at == 0xe2 && at[1] == 0x80 && (at[2] | 1) == 0xa9) /* and its other line ends */
            fputs(*(at += 2) == 0xa8 ? "\\L" : "\\P", print->text);
        else
            fputc(*at, print->text);
    }
    fputc('"', print->text);
}

static void begin_line(printer *print, int depth, const char *key)
{
    print->line_start = ftell(print->text);
    fprintf(print->text, "%*s%s:", 2 * depth, "", key);
}

static void begin_comment(printer *print, const char *help)
{
    long gap = COMMENT_COLUMN - (ftell(print->text) - print->line_start);
    fprintf(print->text, "%*s# %s", gap > 2 ? (int)gap : 2, "", help);
}

static void end_line(printer *print, const ffl_param_info *param)
{
    begin_comment(print, param->help);
    if (*param->unit)
        fprintf(print->text, " [%s]", param->unit);
    for (size_t i = 0; param->kind == FFL_PARAM_CHOICE && param->choices[i]; i++)
        fprintf(print->text, "%s%s%s", i ? " | " : " [", param->choices[i],
                param->choices[i + 1] ? "" : "]");
    fputc('\n', print->text);
}

static void put_line(printer *print, int depth, const char *key, const char *value, const char *help)
{
    begin_line(print, depth, key);
    fputc(' ', print->text);
    put_text(print, value);
    if (help)
        begin_comment(print, help);
    fputc('\n', print->text);
}

static void put_row(printer *print, const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        fprintf(print->text, "%s%s", i ? ", " : " [", ffl_io_exact(numbers[i]).text);
    fputc(']', print->text);
}

/* ---- Nodes */

static void put_list(printer *print, int depth, const ffl_value *value)
{
    size_t columns = (size_t)value->info->columns;
    bool is_table = columns > 1 && value->info->max_rows > 1;
    if (!is_table)
        put_row(print, value->list, value->count);
    end_line(print, value->info);
    for (size_t i = 0; is_table && i < value->count; i += columns) {
        fprintf(print->text, "%*s-", 2 * depth + 2, "");
        put_row(print, value->list + i, columns);
        fputc('\n', print->text);
    }
}

/* A heightmap in or below the recipe's folder moves with it. */
static const char *portable_path(const printer *print, const char *path)
{
    size_t length = print->folder ? strlen(print->folder) : 0;
    return length > 1 && strncmp(path, print->folder, length) == 0 ? path + length : path;
}

static void put_keys(printer *print, const ffl_type_info *type, ffl_node node, int depth);

static void put_param(printer *print, ffl_node node, const ffl_value *value, int depth)
{
    const ffl_param_info *param = value->info;
    bool is_empty = (param->kind == FFL_PARAM_LIST && value->count == 0) ||
                    (param->kind == FFL_PARAM_TEXT && !*value->text) ||
                    (param->required && !value->is_set) ||
                    (param->optional && value->source == FFL_NO_NODE);
    print->line_start = ftell(print->text);
    fprintf(print->text, "%*s%s%s:", 2 * depth, "", is_empty ? "# " : "", param->name);
    if (is_empty) {
        end_line(print, param);
    } else if (param->kind == FFL_PARAM_LIST) {
        put_list(print, depth, value);
    } else if (param->kind == FFL_PARAM_CHOICE || param->kind == FFL_PARAM_TEXT) {
        bool is_path = node != FFL_NO_NODE && strcmp(param->name, "file") == 0;
        fputc(' ', print->text);
        put_text(print, is_path ? portable_path(print, value->text) : value->text);
        end_line(print, param);
    } else if (param->kind == FFL_PARAM_SECTION) {
        end_line(print, param);
        put_keys(print, ffl_io_find_type(param->name), value->source, depth + 1);
    } else if (value->source == FFL_NO_NODE) {
        fprintf(print->text, " %s", ffl_io_exact(value->number).text);
        end_line(print, param);
    } else if (print->nodes[value->source].listed) {
        fputc(' ', print->text);
        put_text(print, print->nodes[value->source].name);
        end_line(print, param);
    } else {
        end_line(print, param);
        put_keys(print, ffl_recipe_get_type(print->recipe, value->source), value->source, depth + 1);
    }
}

static ffl_value value_or_default(const printer *print, ffl_node node, const ffl_param_info *param)
{
    if (node != FFL_NO_NODE)
        return ffl_io_value(print->recipe, node, param->name);
    const char *text = param->kind == FFL_PARAM_CHOICE ? param->choices[(size_t)param->initial] : "";
    return (ffl_value){.info = param, .number = param->initial, .text = text, .source = FFL_NO_NODE};
}

/* `node` is FFL_NO_NODE for a section at its defaults. */
static void put_keys(printer *print, const ffl_type_info *type, ffl_node node, int depth)
{
    if (node != FFL_NO_NODE) {
        const printed_node *printed = &print->nodes[node];
        double version = ffl_io_value(print->recipe, node, "version").number;
        if (node != FFL_ROOT && !type->section)
            put_line(print, depth, "type", type->name, type->help);
        if (printed->name && !printed->listed && print->uses[node] == 1)
            put_line(print, depth, "name", printed->name, NULL);
        if (version > 1)
            put_line(print, depth, "version", ffl_io_exact(version).text, NULL);
    }
    /* Plain values come before nested nodes, so that they stay near their own node's type. */
    for (int nested = 0; nested < 2; nested++) {
        const ffl_param_info *param;
        for (size_t i = 0; (param = ffl_param_at(type, i)); i++) {
            ffl_value value = value_or_default(print, node, param);
            bool nests = param->kind == FFL_PARAM_SECTION ||
                         (value.source != FFL_NO_NODE && !print->nodes[value.source].listed);
            if (nests == nested)
                put_param(print, node, &value, depth);
        }
    }
}

static void put_recipe(printer *print)
{
    char seed[24];
    snprintf(seed, sizeof seed, "%llu", (unsigned long long)ffl_recipe_get_seed(print->recipe));
    put_line(print, 0, "farfell", "1", "The version of the recipe format");
    put_line(print, 0, "seed", seed, "Any whole number below 2^64");
    put_keys(print, ffl_recipe_get_type(print->recipe, FFL_ROOT), FFL_ROOT, 0);
    bool is_first = true;
    for (ffl_node node = 0; node < print->count; node++) {
        if (!print->nodes[node].listed)
            continue;
        if (is_first) {
            begin_line(print, 0, "nodes");
            begin_comment(print, "Nodes that are used by name\n");
        }
        is_first = false;
        fputs("  ", print->text);
        put_text(print, print->nodes[node].name);
        fputs(":\n", print->text);
        put_keys(print, ffl_recipe_get_type(print->recipe, node), node, 2);
    }
}

/* False without memory. */
static bool print_recipe(printer *print, char **text, size_t *length)
{
    plan(print, FFL_ROOT, 0, false);
    for (ffl_node node = 0; node < print->count; node++)
        if (print->uses[node] && !choose_name(print, node))
            return false;
    io_buffer buffer;
    bool is_open = ffl_io_buffer_open(&buffer);
    print->text = buffer.file;
    if (is_open)
        put_recipe(print);
    bool is_whole = is_open && ffl_io_buffer_close(&buffer);
    *text = buffer.text;
    *length = buffer.bytes;
    return is_whole;
}

/* The C API can make what YAML cannot hold, such as a path that is not UTF-8. */
static ffl_status check_readable(const char *text, size_t length, ffl_error *error)
{
    io_yaml_tree tree;
    ffl_status status = ffl_io_yaml_parse(text, length, &tree, error);
    ffl_io_yaml_free(&tree);
    if (status == FFL_ERROR_FORMAT)
        return IO_FAIL(error, status,
                       "a name or path in the recipe is not UTF-8 text, or is too long for YAML");
    if (status == FFL_ERROR_LIMIT)
        ffl_io_locate(error, "as YAML, the recipe could not be opened again");
    return status;
}

ffl_status ffl_io_recipe_text(const ffl_recipe *recipe, const char *path, char **text, size_t *length,
                              ffl_error *error)
{
    printer print = {.recipe = recipe};
    int32_t *uses = ffl_io_count_uses(recipe, &print.count);
    errno = 0;
    char *folder = strcmp(path, "-") == 0 ? NULL : ffl_io_folder(path);
    bool is_whole = folder || errno != ENOMEM;
    print.taken = json_object();
    print.uses = uses;
    print.folder = folder;
    print.nodes = calloc((size_t)print.count, sizeof *print.nodes);
    is_whole = is_whole && uses && print.nodes && print.taken && print_recipe(&print, text, length);
    for (ffl_node node = 0; print.nodes && node < print.count; node++)
        free(print.nodes[node].name);
    free(print.nodes);
    json_decref(print.taken);
    free(folder);
    free(uses);
    return is_whole ? check_readable(*text, *length, error) : IO_FAIL_MEMORY(error);
}

ffl_status ffl_recipe_save(const ffl_recipe *recipe, const char *path, const char *format,
                           ffl_error *error)
{
    IO_IN_DEFAULT_MODE(ffl_recipe_save(recipe, path, format, error));
    IO_NEED(recipe, error);
    IO_NEED(path, error);
    if (format && !ffl_io_is_among(format, "yaml yml c"))
        return IO_FAIL(error, FFL_ERROR_ARGUMENT, "\"%s\" is not a recipe format; they are yaml, c",
                       format);
    bool is_c = ffl_io_is_among(format ? format : ffl_io_extension(path), "c h cpp");
    char *text = NULL;
    size_t length = 0;
    ffl_status status = is_c ? ffl_io_recipe_c_source(recipe, &text, &length, error)
                             : ffl_io_recipe_text(recipe, path, &text, &length, error);
    if (status == FFL_OK)
        status = ffl_io_write_file(path, text, length, error);
    free(text);
    return status;
}
