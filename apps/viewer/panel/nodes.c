#include "panel/panel.h"
#include "panel/ui.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 64, OPEN_DEPTH = 2, MAX_SHOWN_ROWS = 64 };

/* A range more than this many times its default, or its unit, is a limit and not a guide. */
static const double WIDEST_LINEAR_RANGE = 64;

/* A list's first row counts up by this, which makes a valid range or point. */
static const double FIRST_ROW_STEP = 100;

/* A node, or a section that its defaults stand for until it is edited. */
typedef struct owner {
    document *document;
    ffl_node node; /* FFL_NO_NODE for such a section */
    const ffl_type_info *type;
    const struct owner *parent;
    int depth;
} owner;

static bool find_or_add(ffl_recipe *recipe, const owner *o, ffl_node *node, ffl_error *error)
{
    ffl_node parent;
    *node = o->node;
    return *node != FFL_NO_NODE ||
           (o->parent && find_or_add(recipe, o->parent, &parent, error) &&
            ffl_recipe_add(recipe, o->type->name, node, error) == FFL_OK &&
            ffl_recipe_connect(recipe, parent, o->type->name, *node, error) == FFL_OK);
}

static ffl_status store(ffl_recipe *recipe, ffl_node node, const ffl_value *value, ffl_error *error)
{
    const ffl_param_info *info = value->info;
    if (info->kind == FFL_PARAM_LIST)
        return ffl_recipe_set_list(recipe, node, info->name, value->list, value->count, error);
    if (info->kind == FFL_PARAM_CHOICE || info->kind == FFL_PARAM_TEXT)
        return ffl_recipe_set_text(recipe, node, info->name, value->text, error);
    return ffl_recipe_set_number(recipe, node, info->name, value->number, error);
}

static void apply(const owner *o, const ffl_value *value)
{
    document *d = o->document;
    ffl_recipe *edited = document_begin_edit(d);
    ffl_node node;
    if (edited && find_or_add(edited, o, &node, &d->problem) &&
        store(edited, node, value, &d->problem) == FFL_OK)
        document_commit(d, edited);
    else
        ffl_recipe_destroy(edited);
    d->reread |= strcmp(o->type->name, "heightmap") == 0;
}

static bool edit_number(const ffl_param_info *info, double *number)
{
    char format[40] = "%.0f";
    bool whole = info->kind == FFL_PARAM_INTEGER;
    if (!whole)
        snprintf(format, sizeof format, "%%.5g %.20s", strchr(info->unit, '%') ? "%%" : info->unit);
    double usual = fmax(fabs(info->initial), 1), before = *number;
    if (info->high - info->low <= WIDEST_LINEAR_RANGE * (whole ? 1 : usual / 4))
        ui_slider(info->name, number, info->low, info->high, format, false);
    else if (info->low > 0 && info->initial > 0)
        ui_slider(info->name, number, fmax(info->low, info->initial / WIDEST_LINEAR_RANGE),
                  fmin(info->high, info->initial * WIDEST_LINEAR_RANGE), format, true);
    else
        ui_drag(info->name, number, 1, whole ? 0.1 : usual * 0.005, format);
    *number = fmax(info->low, fmin(info->high, whole ? round(*number) : *number));
    return *number != before;
}

static void edit_list(const owner *o, ffl_value value)
{
    const ffl_param_info *info = value.info;
    size_t columns = (size_t)info->columns, rows = value.count / columns;
    double *numbers = calloc(value.count + columns, sizeof *numbers);
    if (!numbers)
        return;
    for (size_t i = 0; i < columns; i++)
        numbers[i] = FIRST_ROW_STEP * (double)i + (info->low > 0);
    if (rows > 0) {
        memcpy(numbers, value.list, value.count * sizeof *numbers);
        memcpy(numbers + value.count, value.list + value.count - columns, columns * sizeof *numbers);
    }
    bool changed = false;
    for (size_t row = 0; row < rows && row < MAX_SHOWN_ROWS; row++) {
        ui_push_id((int)row);
        changed |= ui_drag("", numbers + row * columns, info->columns, 0.002, "%.5g");
        ui_pop_id();
    }
    size_t wanted = rows + ui_button("Add row", rows < (size_t)info->max_rows);
    ui_same_line();
    wanted -= ui_button("Remove last", rows > 0);
    value.list = numbers;
    value.count = wanted * columns;
    for (size_t i = 0; i < value.count; i++)
        numbers[i] = fmax(info->low, fmin(info->high, numbers[i]));
    if (changed || wanted != rows)
        apply(o, &value);
    free(numbers);
}

static const ffl_type_info *type_named(const char *name)
{
    const ffl_type_info *type;
    for (size_t i = 0; (type = ffl_type_at(i)) && strcmp(type->name, name) != 0; i++)
        continue;
    return type;
}

static void show_params(const owner *o);

/* An optional section has a switch, as being there at all is what changes the ground. */
static bool switch_section(const owner *section)
{
    document *d = section->document;
    bool present = section->node != FFL_NO_NODE, switched = ui_checkbox("in the recipe", &present);
    ffl_recipe *edited = switched ? document_begin_edit(d) : NULL;
    ffl_node node;
    if (edited && (present ? find_or_add(edited, section, &node, &d->problem)
                           : ffl_recipe_connect(edited, section->parent->node, section->type->name,
                                                FFL_NO_NODE, &d->problem) == FFL_OK))
        document_commit(d, edited);
    else
        ffl_recipe_destroy(edited);
    return switched;
}

static void show_branch(const owner *o, const ffl_value *value)
{
    const ffl_param_info *info = value->info;
    const ffl_type_info *type = value->source != FFL_NO_NODE
                                    ? ffl_recipe_get_type(document_recipe(o->document), value->source)
                                    : type_named(info->name);
    if (!type || o->depth == MAX_DEPTH)
        return;
    char label[128];
    snprintf(label, sizeof label, type->section ? "%s" : "%s: %s", info->name, type->name);
    bool open = ui_begin_branch(info->name, label, !type->section && o->depth < OPEN_DEPTH);
    ui_hint(type->help);
    if (open) {
        const owner branch = {o->document, value->source, type, o, o->depth + 1};
        if (!info->optional || !switch_section(&branch))
            show_params(&branch);
        ui_end_branch();
    }
}

static void show_param(const owner *o, ffl_value value)
{
    const ffl_param_info *info = value.info;
    int choice = (int)fmin(value.number, 1e6);
    if (info->kind == FFL_PARAM_LIST) {
        bool open = ui_begin_branch(info->name, info->name, false);
        ui_hint(info->help);
        if (open) {
            edit_list(o, value);
            ui_end_branch();
        }
        return;
    }
    bool changed = false;
    char text[PATH_BYTES];
    if (info->kind == FFL_PARAM_TEXT) {
        snprintf(text, sizeof text, "%s", value.text);
        changed = ui_text_entry(info->name, text, sizeof text);
        value.text = text;
    } else if (info->kind == FFL_PARAM_CHOICE) {
        changed = ui_choice(info->name, &choice, info->choices);
        value.text = info->choices[choice];
    } else {
        changed = edit_number(info, &value.number);
    }
    ui_hint(info->help);
    if (changed)
        apply(o, &value);
}

/* A node's own numbers come before the nodes that feed it, except at the root, where the ground is the
 * main thing. Each value is fetched afresh, as an edit replaces the recipe. */
static void show_params(const owner *o)
{
    for (int round = 0; round < 2; round++) {
        const ffl_param_info *info;
        for (size_t i = 0; (info = ffl_param_at(o->type, i)); i++) {
            ffl_value value = {
                .info = info, .number = info->initial, .text = "", .source = FFL_NO_NODE};
            if (o->node != FFL_NO_NODE)
                ffl_recipe_get(document_recipe(o->document), o->node, info->name, &value, NULL);
            bool branch = value.source != FFL_NO_NODE || info->kind == FFL_PARAM_SECTION;
            if (round != (o->parent ? branch : 0))
                continue;
            if (branch)
                show_branch(o, &value);
            else
                show_param(o, value);
        }
    }
}

void panel_node(document *d, ffl_node node)
{
    show_params(&(owner){d, node, ffl_recipe_get_type(document_recipe(d), node), NULL, 0});
}
