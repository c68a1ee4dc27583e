/* Edits a recipe's text until it means another recipe.
 *
 * A pass reads the text, walks the graph that it gives beside the wanted one, and edits what differs.
 * An edit need not be the whole cure: a new node starts as its type alone, and a changed value may
 * reach other nodes through "<<". The next pass sees what is left. The last pass finds no difference,
 * and so is the proof that the text is right. */
#include "text/graph.h"
#include "text/number.h"
#include "text/pass.h"
#include "text/paths.h"
#include "text/print.h"

#include <string.h>

enum {
    LOOK_BELOW = 6,            /* nodes deep, for the one that a new or removed node stood over */
    READING_BUDGET = 64 << 20, /* bytes, over all passes */
    LEAST_COST_OF_PASS = 4096,
    IN_THE_MAKING = -2
};

/* ---- Names */

static const char *name_of(const ffl_recipe *recipe, ffl_node node)
{
    return ffl_graph_value(recipe, node, "name").text;
}

/* By a node of this type, or of any if that is NULL. */
static bool is_wanted_name(const text_pass *p, const char *name, const ffl_type_info *type)
{
    for (ffl_node node = 0; ffl_recipe_get_type(p->wanted, node); node++)
        if ((!type || type == ffl_recipe_get_type(p->wanted, node)) &&
            strcmp(name_of(p->wanted, node), name) == 0)
            return true;
    return false;
}

static bool is_free(const text_pass *p, const char *name)
{
    double number;
    return *name && ffl_build_named_node(&p->read, name) == FFL_NO_NODE &&
           !ffl_number_parse(name, &number);
}

static void give_name(text_pass *p, text_pair node, const char *name)
{
    if (!ffl_pass_take(p))
        return;
    const char *old = name_of(p->read.recipe, node.had);
    if (*old)
        ffl_rename_references(&p->layout, &p->read, old, name);
    else if (ffl_pass_entry_of(p, node.had, "name").key)
        ffl_layout_set(&p->layout, ffl_pass_entry_of(p, node.had, "name"),
                       &(text_new){TEXT_FORM_WORD, .text = name}, NULL);
    else
        ffl_layout_add(&p->layout, p->mappings[node.had], node.place,
                       &(text_new){TEXT_FORM_WORD, "name", .text = name}, 1);
}

static void refer(text_pass *p, ffl_node node, const char *input, ffl_node source)
{
    const char *name = name_of(p->read.recipe, source);
    if (*name) {
        ffl_pass_set(p, node, (text_new){TEXT_FORM_WORD, input, .text = name});
        return;
    }
    char made[80];
    int suffix = 0;
    do
        snprintf(made, sizeof made, "%s_%d", ffl_recipe_get_type(p->read.recipe, source)->name,
                 ++suffix);
    while (!is_free(p, made) || is_wanted_name(p, made, NULL));
    give_name(p, (text_pair){.had = source}, made);
}

/* ---- Which node of the text is which */

static bool is_open_to(const text_pass *p, ffl_node had, ffl_node wanted)
{
    return had != FFL_NO_NODE && wanted != FFL_NO_NODE && !p->is_paired[had] && !p->partners[wanted] &&
           ffl_recipe_get_type(p->read.recipe, had) == ffl_recipe_get_type(p->wanted, wanted);
}

static ffl_node namesake(const text_pass *p, ffl_node wanted)
{
    const char *name = name_of(p->wanted, wanted);
    ffl_node had = *name ? ffl_build_named_node(&p->read, name) : FFL_NO_NODE;
    return is_open_to(p, had, wanted) ? had : FFL_NO_NODE;
}

/* Nodes of one type are paired by their place, unless a name says otherwise. */
static bool may_pair(const text_pass *p, ffl_node had, ffl_node wanted)
{
    if (!is_open_to(p, had, wanted))
        return false;
    ffl_node named = namesake(p, wanted);
    const char *name = name_of(p->read.recipe, had);
    return named != FFL_NO_NODE
               ? named == had
               : !*name || !is_wanted_name(p, name, ffl_recipe_get_type(p->wanted, wanted));
}

/* How alike the two nodes are, or 0. With a `depth`, the best of what feeds one of them counts too: the
 * wanted node if `on_wanted`, or else the text's. */
static int likeness(const text_pass *p, ffl_node had, ffl_node wanted, bool on_wanted, int depth)
{
    if (had == FFL_NO_NODE || wanted == FFL_NO_NODE)
        return 0;
    const ffl_recipe *recipe = on_wanted ? p->wanted : p->read.recipe;
    ffl_node node = on_wanted ? wanted : had;
    int own = may_pair(p, had, wanted), best = 0;
    const ffl_param_info *param;
    for (size_t i = 0; (param = ffl_param_at(ffl_recipe_get_type(recipe, node), i)); i++) {
        ffl_value a = ffl_graph_value(p->read.recipe, had, param->name),
                  b = ffl_graph_value(p->wanted, wanted, param->name);
        own += own && a.is_set && ffl_graph_same_value(&a, &b);
        int below = depth ? likeness(p, on_wanted ? had : a.source, on_wanted ? b.source : wanted,
                                     on_wanted, depth - 1)
                          : 0;
        best = below > best ? below : best;
    }
    return own > best ? own : best;
}

/* If a node was put over the text's or taken from over it, does the same, and keeps the text below. */
static bool restack(text_pass *p, text_entry entry, ffl_node had, ffl_node wanted)
{
    const ffl_type_info *type = ffl_recipe_get_type(p->wanted, wanted);
    const ffl_param_info *param, *over = NULL;
    text_entry under = {0};
    int best = 0;
    bool is_new = namesake(p, wanted) == FFL_NO_NODE;
    for (size_t i = 0; is_new && (param = ffl_param_at(type, i)); i++) {
        int score =
            likeness(p, had, ffl_graph_value(p->wanted, wanted, param->name).source, true, LOOK_BELOW);
        if (score > best)
            best = score, over = param;
    }
    for (size_t i = 0; ffl_pass_holds_node(entry) &&
                       (param = ffl_param_at(ffl_recipe_get_type(p->read.recipe, had), i));
         i++) {
        text_entry inner = ffl_pass_entry_of(p, had, param->name);
        int score = ffl_pass_holds_node(inner)
                        ? likeness(p, inner.key[1].value->built, wanted, false, LOOK_BELOW)
                        : 0;
        if (score > best)
            best = score, under = inner;
    }
    if (!best || !ffl_pass_take(p))
        return best;
    if (under.key) {
        ffl_detach_references(&p->layout, &p->read, p->mappings, entry.key[1].span, under.key[1].span);
        ffl_layout_unwrap(&p->layout, entry, under);
    } else if (over) {
        ffl_layout_wrap(&p->layout, entry, type->name, over->name);
    }
    return true;
}

/* ---- The walk */

static void compare_input(text_pass *p, ffl_node node, const char *input, ffl_node had, ffl_node wanted)
{
    ffl_node *partner = &p->partners[wanted];
    text_entry entry = ffl_pass_entry_of(p, node, input);
    if (*partner == IN_THE_MAKING || *partner == had)
        return;
    if (*partner) {
        refer(p, node, input, *partner);
    } else if (may_pair(p, had, wanted)) {
        *partner = had;
        ffl_pass_add_pair(p, (text_pair){had, wanted, entry});
    } else {
        ffl_node named = namesake(p, wanted);
        bool is_moved = entry.key && had != FFL_NO_NODE && restack(p, entry, had, wanted);
        if (!is_moved && named != FFL_NO_NODE)
            refer(p, node, input, named);
        else if (!is_moved)
            ffl_pass_set(p, node,
                         (text_new){TEXT_FORM_NODE, input,
                                    .text = ffl_recipe_get_type(p->wanted, wanted)->name});
        *partner = IN_THE_MAKING;
    }
}

static bool is_at_defaults(const ffl_recipe *recipe, ffl_node section)
{
    const ffl_param_info *param;
    for (size_t i = 0; (param = ffl_param_at(ffl_recipe_get_type(recipe, section), i)); i++) {
        ffl_value value = ffl_graph_value(recipe, section, param->name);
        ffl_value initial = ffl_graph_value_or_default(recipe, FFL_NO_NODE, param);
        if (value.source != FFL_NO_NODE || !ffl_graph_same_value(&value, &initial))
            return false;
    }
    return ffl_graph_value(recipe, section, "version").number == 1;
}

static void compare_section(text_pass *p, ffl_node node, const ffl_value *had, ffl_node wanted)
{
    const ffl_param_info *param = had->info;
    text_entry entry = ffl_pass_entry_of(p, node, param->name);
    bool is_plain = wanted == FFL_NO_NODE || is_at_defaults(p->wanted, wanted);
    if (had->source == FFL_NO_NODE) {
        if (wanted != FFL_NO_NODE && (param->optional || !is_plain))
            ffl_pass_set(p, node,
                         (text_new){is_plain ? TEXT_FORM_TOKEN : TEXT_FORM_OPEN_MAPPING, param->name,
                                    .text = "{}"});
    } else if (wanted == FFL_NO_NODE && param->optional) {
        ffl_pass_remove_key(p, node, param->name);
    } else if (!entry.key && (p->is_paired[had->source] || p->mappings[had->source]->is_null)) {
        ffl_pass_set(p, node, (text_new){TEXT_FORM_OPEN_MAPPING, .key = param->name});
    } else if (!p->is_paired[had->source]) {
        ffl_pass_add_pair(p, (text_pair){had->source, wanted, entry});
    } else if (ffl_pass_take(p)) { /* it is shared through an alias */
        ffl_detach_aliases(&p->layout, &p->read, p->mappings[had->source]->span);
    }
}

void ffl_pass_compare_param(text_pass *p, text_pair node, const ffl_param_info *param)
{
    ffl_value had = ffl_graph_value(p->read.recipe, node.had, param->name);
    ffl_value wanted = ffl_graph_value_or_default(p->wanted, node.wanted, param);
    text_new value = ffl_pass_new_value(&wanted);
    bool is_file = value.form == TEXT_FORM_PATHS;
    if (param->kind == FFL_PARAM_SECTION)
        compare_section(p, node.had, &had, wanted.source);
    else if (wanted.source != FFL_NO_NODE)
        compare_input(p, node.had, param->name, had.source, wanted.source);
    else if (had.source == FFL_NO_NODE &&
             (ffl_graph_same_value(&had, &wanted) ||
              (is_file && ffl_same_paths(p->folder, had.text, wanted.text))))
        return;
    else if (param->kind == FFL_PARAM_INPUT && param->required && !wanted.is_set)
        ffl_pass_remove_key(p, node.had, param->name);
    else
        ffl_pass_set(p, node.had, value);
}

/* `seed` is the wanted one, as text that lasts until the additions are laid out. */
static void compare_node(text_pass *p, text_pair node, const char *seed)
{
    if (node.had == FFL_ROOT && ffl_recipe_get_seed(p->read.recipe) != ffl_recipe_get_seed(p->wanted))
        ffl_pass_set(p, FFL_ROOT, (text_new){TEXT_FORM_TOKEN, "seed", .text = seed});
    if (!p->is_over && node.wanted != FFL_NO_NODE && is_free(p, name_of(p->wanted, node.wanted)))
        give_name(p, node, name_of(p->wanted, node.wanted));
    const ffl_param_info *param = ffl_graph_value(p->wanted, FFL_ROOT, "version").info;
    for (size_t i = 0; param && !p->is_over;
         param = ffl_param_at(ffl_recipe_get_type(p->read.recipe, node.had), i++))
        ffl_pass_compare_param(p, node, param);
}

/* ---- Passes */

static ffl_status run_pass(text_pass *p, ffl_context *context, ffl_text_out *text)
{
    ffl_error *error = p->read.error;
    TEXT_TRY(ffl_recipe_create(context, &p->read.recipe, error));
    TEXT_TRY(ffl_build_text(&p->read, text->text, text->bytes));
    size_t count = (size_t)ffl_graph_count(p->read.recipe);
    p->mappings = calloc(count, sizeof(const text_value *));
    p->is_paired = calloc(count, sizeof *p->is_paired);
    p->pairs = calloc(count, sizeof *p->pairs);
    p->partners = calloc((size_t)ffl_graph_count(p->wanted), sizeof *p->partners);
    if (!p->mappings || !p->is_paired || !p->pairs || !p->partners ||
        !ffl_layout_begin(&p->layout, text, p->read.tree.root))
        return TEXT_FAIL_MEMORY(error);
    p->layout.folder = p->folder;
    p->mappings[FFL_ROOT] = p->read.tree.root;
    for (const text_value *value = p->read.tree.newest; value; value = value->older)
        if (value->built != FFL_NO_NODE)
            p->mappings[value->built] = value;

    char seed[24];
    snprintf(seed, sizeof seed, "%llu", (unsigned long long)ffl_recipe_get_seed(p->wanted));
    ffl_pass_add_pair(p, (text_pair){.had = FFL_ROOT, .wanted = FFL_ROOT});
    if (!ffl_pass_compare_feature_lists(p))
        return TEXT_FAIL_MEMORY(error);
    for (const text_pair *node = p->pairs; node < p->pairs + p->pair_count && !p->is_over; node++) {
        p->addition_count = 0;
        if (ffl_graph_is_feature(p->read.recipe, node->had))
            ffl_pass_compare_feature(p, *node);
        else
            compare_node(p, *node, seed);
        if (p->addition_count)
            ffl_layout_add(&p->layout, p->mappings[node->had], node->place, p->additions,
                           p->addition_count);
    }
    if (p->differs && !p->layout.splicer.count && !p->layout.splicer.words.lacked_memory)
        return TEXT_FAIL(error, FFL_ERROR_RECIPE, "a key that is to go comes from \"<<\"");
    return !p->differs || ffl_splice_apply(&p->layout.splicer, text) ? FFL_OK : TEXT_FAIL_MEMORY(error);
}

ffl_status ffl_rewrite(ffl_context *context, const ffl_recipe *recipe, const char *folder,
                       const char *label, ffl_text_out *text, ffl_error *error)
{
    ffl_error cause;
    ffl_status status = FFL_OK;
    bool differs = true;
    for (size_t cost = 0; differs && status == FFL_OK; cost += text->bytes + LEAST_COST_OF_PASS) {
        text_pass p = {.read = {.label = label, .error = &cause}, .wanted = recipe, .folder = folder};
        status = cost > READING_BUDGET ? TEXT_FAIL(&cause, FFL_ERROR_LIMIT, "too many nodes have moved")
                                       : run_pass(&p, context, text);
        differs = p.differs;
        ffl_recipe_destroy(p.read.recipe);
        ffl_builder_free(&p.read);
        ffl_splicer_free(&p.layout.splicer);
        free(p.mappings);
        free(p.is_paired);
        free(p.pairs);
        free(p.partners);
    }
    if (status == FFL_OK)
        return FFL_OK;
    if (status == FFL_ERROR_MEMORY)
        return TEXT_FAIL_MEMORY(error);
    return TEXT_FAIL(error, status, "the edits do not fit into %s (%s); save the recipe to a new file",
                     label, cause.message);
}
