/* A recipe as full, commented YAML. */
#include "text/paths.h"
#include "text/print.h"

#include "text/builder.h"
#include "text/graph.h"
#include "text/number.h"

#include <stdlib.h>
#include <string.h>

enum {
    COMMENT_COLUMN = 32,
    MAX_NESTING = 12 /* deeper nodes go under "nodes", to keep lines short */
};

typedef struct printed_node {
    char *name;  /* unique; NULL if it needs none */
    int suffix;  /* the last that was tried on that name */
    bool listed; /* under "nodes", and used by name */
    bool visited;
    bool is_mask; /* only features use it */
} printed_node;

typedef struct printer {
    const ffl_recipe *recipe;
    const int32_t *uses;
    printed_node *nodes;
    ffl_node count;
    text_builder taken; /* holds only the names that were chosen */
    const char *folder; /* of the file being written, or NULL */
    ffl_text_out *text;
    size_t line_start;
} printer;

/* ---- Choosing names */

static bool is_taken(const printer *print, const char *name)
{
    return ffl_build_named_node(&print->taken, name) != FFL_NO_NODE;
}

static bool choose_name(printer *print, ffl_node node)
{
    const char *given = ffl_graph_value(print->recipe, node, "name").text;
    if ((!*given && !print->nodes[node].listed) || ffl_graph_is_feature(print->recipe, node))
        return true;
    /* A name goes before a type in a setting's path, so a mask is not to take its type's. */
    const char *stem = *given                       ? given
                       : print->nodes[node].is_mask ? "mask"
                                                    : ffl_recipe_get_type(print->recipe, node)->name;
    const ffl_node first = ffl_build_named_node(&print->taken, stem);
    int own_suffix = 1, *suffix = first != FFL_NO_NODE ? &print->nodes[first].suffix : &own_suffix;
    ffl_text_out name = {0};
    ffl_text_add(&name, "%s", stem);
    for (double number;
         !name.lacked_memory && (is_taken(print, name.text) || ffl_number_parse(name.text, &number));) {
        name.bytes = 0;
        ffl_text_add(&name, "%s_%d", stem, ++*suffix);
    }
    print->nodes[node].name = name.text;
    print->nodes[node].suffix = 1;
    return !name.lacked_memory && ffl_build_add_name(&print->taken, node, name.text) == FFL_OK;
}

/* Decides which nodes are listed. A section is written out wherever it is used, so whatever feeds a
 * shared one is shared too. */
static void plan(printer *print, ffl_node node, int depth, bool repeated)
{
    const ffl_param_info *param;
    for (size_t i = 0; (param = ffl_param_at(ffl_recipe_get_type(print->recipe, node), i)); i++) {
        ffl_node source = ffl_graph_value(print->recipe, node, param->name).source;
        if (source == FFL_NO_NODE)
            continue;
        bool shared = repeated || print->uses[source] > 1;
        printed_node *planned = &print->nodes[source];
        if (param->kind == FFL_PARAM_SECTION) {
            plan(print, source, depth + 1, shared);
        } else if (!planned->visited) {
            planned->visited = true;
            planned->is_mask = ffl_graph_is_feature(print->recipe, node) || print->nodes[node].is_mask;
            planned->listed = shared || depth >= MAX_NESTING;
            plan(print, source, planned->listed ? 2 : depth + 1, false);
        }
    }
}

/* ---- Text */

static void begin_line(printer *print, int depth, const char *key)
{
    print->line_start = print->text->bytes;
    ffl_text_add(print->text, "%*s%s:", 2 * depth, "", key);
}

static void begin_comment(printer *print, const char *help)
{
    long gap = COMMENT_COLUMN - (long)(print->text->bytes - print->line_start);
    ffl_text_add(print->text, "%*s# %s", gap > 2 ? (int)gap : 2, "", help);
}

static void end_line(printer *print, const ffl_param_info *param)
{
    begin_comment(print, param->help);
    if (*param->unit)
        ffl_text_add(print->text, " [%s]", param->unit);
    for (size_t i = 0; param->kind == FFL_PARAM_CHOICE && param->choices[i]; i++)
        ffl_text_add(print->text, "%s%s%s", i ? " | " : " [", param->choices[i],
                     param->choices[i + 1] ? "" : "]");
    ffl_text_add(print->text, "\n");
}

static void put_line(printer *print, int depth, const char *key, const char *value, const char *help)
{
    begin_line(print, depth, key);
    ffl_text_add(print->text, " ");
    ffl_print_scalar(print->text, value);
    if (help)
        begin_comment(print, help);
    ffl_text_add(print->text, "\n");
}

static void put_row(printer *print, const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ffl_text_add(print->text, "%s%s", i ? ", " : " [", ffl_number_exact(numbers[i]).text);
    ffl_text_add(print->text, "]");
}

static void put_path(void *out, const char *path)
{
    ffl_print_scalar(out, path);
}

static void put_text(printer *print, const ffl_value *value)
{
    if (strcmp(value->info->name, "file") == 0)
        ffl_print_paths(print->text, print->folder, value->text, put_path, print->text);
    else
        ffl_print_scalar(print->text, value->text);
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
        ffl_text_add(print->text, "%*s-", 2 * depth + 2, "");
        put_row(print, value->list + i, columns);
        ffl_text_add(print->text, "\n");
    }
}

static void put_keys(printer *print, const ffl_type_info *type, ffl_node node, int depth);

static void put_param(printer *print, const ffl_value *value, int depth)
{
    const ffl_param_info *param = value->info;
    bool is_empty = (param->kind == FFL_PARAM_LIST && value->count == 0) ||
                    (param->kind == FFL_PARAM_TEXT && !*value->text) ||
                    (param->required && !value->is_set) ||
                    (param->optional && value->source == FFL_NO_NODE);
    print->line_start = print->text->bytes;
    ffl_text_add(print->text, "%*s%s%s:", 2 * depth, "", is_empty ? "# " : "", param->name);
    if (is_empty) {
        end_line(print, param);
    } else if (param->kind == FFL_PARAM_LIST) {
        put_list(print, depth, value);
    } else if (param->kind == FFL_PARAM_CHOICE || param->kind == FFL_PARAM_TEXT) {
        ffl_text_add(print->text, " ");
        put_text(print, value);
        end_line(print, param);
    } else if (param->kind == FFL_PARAM_SECTION) {
        end_line(print, param);
        put_keys(print, ffl_graph_find_type(param->name), value->source, depth + 1);
    } else if (value->source == FFL_NO_NODE) {
        ffl_text_add(print->text, " %s", ffl_number_exact(value->number).text);
        end_line(print, param);
    } else if (print->nodes[value->source].listed) {
        ffl_text_add(print->text, " ");
        ffl_print_scalar(print->text, print->nodes[value->source].name);
        end_line(print, param);
    } else {
        end_line(print, param);
        put_keys(print, ffl_recipe_get_type(print->recipe, value->source), value->source, depth + 1);
    }
}

/* `node` is FFL_NO_NODE for a section at its defaults. */
static void put_keys(printer *print, const ffl_type_info *type, ffl_node node, int depth)
{
    if (node != FFL_NO_NODE) {
        const printed_node *printed = &print->nodes[node];
        double version = ffl_graph_value(print->recipe, node, "version").number;
        if (node != FFL_ROOT && !type->section)
            put_line(print, depth, "type", type->name, type->help);
        if (printed->name && !printed->listed && print->uses[node] == 1)
            put_line(print, depth, "name", printed->name, NULL);
        if (version > 1)
            put_line(print, depth, "version", ffl_number_exact(version).text, NULL);
    }
    /* Plain values come before nested nodes, so that they stay near their own node's type. */
    for (int nested = 0; nested < 2; nested++) {
        const ffl_param_info *param;
        for (size_t i = 0; (param = ffl_param_at(type, i)); i++) {
            ffl_value value = ffl_graph_value_or_default(print->recipe, node, param);
            bool nests = param->kind == FFL_PARAM_SECTION ||
                         (value.source != FFL_NO_NODE && !print->nodes[value.source].listed);
            if (nests == nested)
                put_param(print, &value, depth);
        }
    }
}

/* One line each, with only the keys that are set, so that thousands fit in a file. */
static void put_feature(printer *print, ffl_node node)
{
    ffl_text_out *out = print->text;
    const ffl_type_info *type = ffl_recipe_get_type(print->recipe, node);
    ffl_text_add(out, "  - {type: %s", type->name);
    const ffl_param_info *param;
    for (size_t i = 0; (param = ffl_graph_any_param(print->recipe, type, i)); i++) {
        ffl_value value = ffl_graph_value(print->recipe, node, param->name);
        if (!value.is_set)
            continue;
        ffl_text_add(out, ", %s: ", param->name);
        size_t columns = param->max_rows > 1 ? (size_t)param->columns : 1;
        if (value.source != FFL_NO_NODE) {
            ffl_print_scalar(out, print->nodes[value.source].name);
        } else if (param->kind == FFL_PARAM_LIST) {
            for (size_t n = 0; n < value.count; n++)
                ffl_text_add(out, "%s%s%s%s", n ? ", " : "[",
                             columns > 1 && n % columns == 0 ? "[" : "",
                             ffl_number_exact(value.list[n]).text,
                             columns > 1 && (n + 1) % columns == 0 ? "]" : "");
            ffl_text_add(out, "]");
        } else if (*value.text) {
            put_text(print, &value);
        } else {
            ffl_text_add(out, "%s", ffl_number_exact(value.number).text);
        }
    }
    ffl_text_add(out, "}\n");
}

static void put_recipe(printer *print)
{
    char seed[24];
    snprintf(seed, sizeof seed, "%llu", (unsigned long long)ffl_recipe_get_seed(print->recipe));
    put_line(print, 0, "farfell", "1", "The version of the recipe format");
    put_line(print, 0, "seed", seed, "Any whole number below 2^64");
    put_keys(print, ffl_recipe_get_type(print->recipe, FFL_ROOT), FFL_ROOT, 0);
    for (size_t i = 0; ffl_recipe_feature_at(print->recipe, i) != FFL_NO_NODE; i++) {
        if (i == 0) {
            begin_line(print, 0, "features");
            begin_comment(print, "Built on the ground, in this order\n");
        }
        put_feature(print, ffl_recipe_feature_at(print->recipe, i));
    }
    bool is_first = true;
    for (ffl_node node = 0; node < print->count; node++) {
        if (!print->nodes[node].listed)
            continue;
        if (is_first) {
            begin_line(print, 0, "nodes");
            begin_comment(print, "Nodes that are used by name\n");
        }
        is_first = false;
        ffl_text_add(print->text, "  ");
        ffl_print_scalar(print->text, print->nodes[node].name);
        ffl_text_add(print->text, ":\n");
        put_keys(print, ffl_recipe_get_type(print->recipe, node), node, 2);
    }
}

/* The C API can make what YAML cannot hold, such as a path that is not UTF-8. */
static ffl_status check_readable(const char *text, size_t length, ffl_error *error)
{
    text_tree tree;
    ffl_status status = ffl_tree_parse(text, length, &tree, error);
    ffl_tree_free(&tree);
    if (status == FFL_ERROR_FORMAT)
        return TEXT_FAIL(error, status,
                         "a name or path in the recipe is not UTF-8 text, or is too long for YAML");
    if (status == FFL_ERROR_LIMIT)
        ffl_text_locate(error, "as YAML, the recipe could not be opened again", 0);
    return status;
}

ffl_status ffl_print_full(const ffl_recipe *recipe, const char *folder, ffl_text_out *out,
                          ffl_error *error)
{
    printer print = {.recipe = recipe, .folder = folder, .text = out, .taken.error = error};
    int32_t *uses = ffl_graph_count_uses(recipe, &print.count);
    print.uses = uses;
    print.nodes = calloc((size_t)print.count, sizeof *print.nodes);
    bool is_whole = uses && print.nodes;
    if (is_whole)
        plan(&print, FFL_ROOT, 0, false);
    for (size_t i = 0; is_whole && ffl_recipe_feature_at(recipe, i) != FFL_NO_NODE; i++)
        plan(&print, ffl_recipe_feature_at(recipe, i), MAX_NESTING, false);
    for (ffl_node node = 0; is_whole && node < print.count; node++)
        is_whole = !uses[node] || choose_name(&print, node);
    if (is_whole)
        put_recipe(&print);
    for (ffl_node node = 0; print.nodes && node < print.count; node++)
        free(print.nodes[node].name);
    ffl_builder_free(&print.taken);
    free(print.nodes);
    free(uses);
    return is_whole && !out->lacked_memory ? check_readable(out->text, out->bytes, error)
                                           : TEXT_FAIL_MEMORY(error);
}
