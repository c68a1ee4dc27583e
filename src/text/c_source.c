/* The output compiles as C99 and as C++. Identifiers are made from the node table alone, and whatever a
 * user wrote appears only within string literals. */
#include "text/print.h"

#include "text/graph.h"
#include "text/number.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_INT_LITERAL = 9 };

typedef struct c_printer {
    const ffl_recipe *recipe;
    const int32_t *uses;
    ffl_node count;
    ffl_text_out *text;
} c_printer;

/* Octal escapes end after three digits, whatever follows. A question mark could start a trigraph. */
static void put_string(ffl_text_out *out, const char *text)
{
    ffl_text_add(out, "\"");
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (strchr("\"\\?", *at))
            ffl_text_add(out, "\\%c", *at);
        else if (*at < ' ' || *at > '~')
            ffl_text_add(out, "\\%03o", *at);
        else
            ffl_text_add(out, "%c", *at);
    }
    ffl_text_add(out, "\"");
}

/* As an integer literal, a long number could overflow, and minus zero would lose its sign. */
static void put_number(ffl_text_out *out, double value)
{
    text_numeral numeral = ffl_number_exact(value);
    bool needs_point = !strpbrk(numeral.text, ".e") &&
                       (strlen(numeral.text) > LONGEST_INT_LITERAL || strcmp(numeral.text, "-0") == 0);
    ffl_text_add(out, "%s%s", numeral.text, needs_point ? ".0" : "");
}

static void put_variable(const c_printer *print, ffl_node node)
{
    if (node == FFL_ROOT)
        ffl_text_add(print->text, "FFL_ROOT");
    else
        ffl_text_add(print->text, "%s_%d", ffl_recipe_get_type(print->recipe, node)->name, (int)node);
}

/* "raster" or "sampler" for a node that the caller must feed, or NULL. */
static const char *attachment_of(const c_printer *print, ffl_node node)
{
    if (!print->uses[node])
        return NULL;
    if (ffl_graph_node_is(print->recipe, node, "heightmap"))
        return "raster";
    return ffl_graph_node_is(print->recipe, node, "callback") ? "sampler" : NULL;
}

static void put_table(ffl_text_out *out, ffl_node node, const char *name, const ffl_value *value)
{
    size_t columns = value->info->columns > 1 ? (size_t)value->info->columns : value->count;
    ffl_text_add(out, "    static const double list_%d_%s[] = {", (int)node, name);
    for (size_t i = 0; i < value->count; i++) {
        ffl_text_add(out, "%s", i == 0 ? "" : ",");
        ffl_text_add(out, "%s",
                     value->count > columns && i % columns == 0 ? "\n        "
                     : i                                        ? " "
                                                                : "");
        put_number(out, value->list[i]);
    }
    ffl_text_add(out, "};\n");
}

static void put_setting(const c_printer *print, ffl_node node, const char *name)
{
    ffl_text_out *out = print->text;
    ffl_value value = ffl_graph_value(print->recipe, node, name);
    if (!value.is_set)
        return;
    bool is_list = value.info->kind == FFL_PARAM_LIST;
    bool is_text = value.info->kind == FFL_PARAM_TEXT || value.info->kind == FFL_PARAM_CHOICE;
    if (is_list)
        put_table(out, node, name, &value);
    ffl_text_add(out, "    RECIPE_TRY(ffl_recipe_%s(recipe, ",
                 value.source != FFL_NO_NODE ? "connect"
                 : is_list                   ? "set_list"
                 : is_text                   ? "set_text"
                                             : "set_number");
    put_variable(print, node);
    ffl_text_add(out, ", \"%s\", ", name);
    if (value.source != FFL_NO_NODE)
        put_variable(print, value.source);
    else if (is_list)
        ffl_text_add(out, "list_%d_%s, %zu", (int)node, name, value.count);
    else if (is_text)
        put_string(out, value.text);
    else
        put_number(out, value.number);
    ffl_text_add(out, ", error));\n");
}

/* What is not set keeps its default, which no later release changes. */
static void put_settings(const c_printer *print, ffl_node node)
{
    const ffl_param_info *param;
    ffl_text_add(print->text, "\n");
    put_setting(print, node, "name");
    put_setting(print, node, "version");
    for (size_t i = 0; (param = ffl_param_at(ffl_recipe_get_type(print->recipe, node), i)); i++)
        put_setting(print, node, param->name);
    put_setting(print, node, "located");
    const char *attachment = attachment_of(print, node);
    if (!attachment)
        return;
    ffl_text_add(print->text, "    RECIPE_TRY(ffl_recipe_set_%s(recipe, ", attachment);
    put_variable(print, node);
    ffl_text_add(print->text, ", %s_%d, error));\n", attachment, (int)node);
}

static void put_heading(const c_printer *print)
{
    ffl_text_out *out = print->text;
    ffl_text_add(out,
                 "/* Fills a new recipe from ffl_recipe_create. It needs only Farfell's core library.");
    for (ffl_node node = 0; node < print->count; node++) {
        const ffl_raster *raster =
            print->uses[node] ? ffl_recipe_get_raster(print->recipe, node) : NULL;
        if (raster)
            ffl_text_add(
                out,
                "\n * Give raster_%d the heightmap in metres, with width %d, height %d, column %lld, "
                "row %lld,\n * spacing_x %s and spacing_z %s.",
                (int)node, (int)raster->width, (int)raster->height, (long long)raster->column,
                (long long)raster->row, ffl_number_exact(raster->spacing_x).text,
                ffl_number_exact(raster->spacing_z).text);
    }
    ffl_text_add(out, " */\nffl_status build_recipe(ffl_recipe *recipe, ");
    for (ffl_node node = 0; node < print->count; node++) {
        const char *attachment = attachment_of(print, node);
        if (attachment)
            ffl_text_add(out, "const ffl_%s *%s_%d, ", attachment, attachment, (int)node);
    }
    ffl_text_add(out, "ffl_error *error)\n");
}

static void put_adding(const c_printer *print, ffl_node node)
{
    const char *type = ffl_recipe_get_type(print->recipe, node)->name;
    ffl_text_add(
        print->text,
        "    ffl_node %s_%d;\n    RECIPE_TRY(ffl_recipe_add(recipe, \"%s\", &%s_%d, error));\n", type,
        (int)node, type, type, (int)node);
}

static void put_source(const c_printer *print)
{
    ffl_text_out *out = print->text;
    ffl_text_add(out, "#include <farfell/recipe.h>\n\n"
                      "#define RECIPE_TRY(call) if ((status = (call)) != FFL_OK) return status\n\n");
    put_heading(print);
    ffl_text_add(out, "{\n    ffl_status status = FFL_OK;\n    ffl_recipe_set_seed(recipe, %lluULL);\n",
                 (unsigned long long)ffl_recipe_get_seed(print->recipe));
    for (ffl_node node = 1; node < print->count; node++)
        if (print->uses[node] && !ffl_graph_is_feature(print->recipe, node))
            put_adding(print, node);
    for (size_t i = 0; ffl_recipe_feature_at(print->recipe, i) != FFL_NO_NODE; i++)
        put_adding(print, ffl_recipe_feature_at(print->recipe, i));
    for (ffl_node node = 0; node < print->count; node++)
        if (print->uses[node])
            put_settings(print, node);
    ffl_text_add(out, "    return status;\n}\n\n#undef RECIPE_TRY\n");
}

ffl_status ffl_print_c(const ffl_recipe *recipe, ffl_text_out *out, ffl_error *error)
{
    c_printer print = {.recipe = recipe, .text = out};
    int32_t *uses = ffl_graph_count_uses(recipe, &print.count);
    if (!uses)
        return TEXT_FAIL_MEMORY(error);
    print.uses = uses;
    put_source(&print);
    free(uses);
    return FFL_OK;
}
