/* Edits a recipe's text until it means another recipe.
 *
 * A pass reads the text, walks the graph that it gives beside the wanted one, and edits what differs.
 * An edit need not be the whole cure: a new node starts as its type alone, and a changed value may
 * reach other nodes through "<<". The next pass sees what is left. The last pass finds no difference,
 * and so is the proof that the text is right. */
#include "text/graph.h"
#include "text/match.h"
#include "text/number.h"
#include "text/paths.h"
#include "text/print.h"
#include "text/references.h"

#include <string.h>

enum {
    MAX_ADDITIONS = 32,        /* to one mapping in one pass */
    LOOK_BELOW = 6,            /* nodes deep, for the one that a new or removed node stood over */
    READING_BUDGET = 64 << 20, /* bytes, over all passes */
    LEAST_COST_OF_PASS = 4096,
    IN_THE_MAKING = -2
};

/* A node of the text and the one that it is to become, which is FFL_NO_NODE for a section's defaults.
 */
typedef struct pair {
    ffl_node had, wanted;
    text_entry place;
} pair;

typedef struct pass {
    text_builder read;
    text_layout layout;
    const ffl_recipe *wanted;
    const char *folder;
    const text_value **mappings; /* for each node of the text */
    bool *is_paired;             /* likewise */
    ffl_node *partners;          /* for each wanted node: the text's, IN_THE_MAKING or 0 */
    pair *pairs;
    size_t pair_count;
    text_new additions[MAX_ADDITIONS]; /* to the node in hand */
    size_t addition_count;
    bool is_over; /* an edit was made that no other may join */
    bool differs;
} pass;

/* An edit that moves text, or rests on all that refers to a place, has a pass to itself. */
static bool take_pass(pass *p)
{
    p->differs = true;
    p->is_over = !p->layout.splicer.count && !p->addition_count;
    return p->is_over;
}

/* `key` is NULL if the mapping has no such key of its own. */
static text_entry entry_of(const pass *p, ffl_node node, const char *key)
{
    const text_value *mapping = p->mappings[node];
    const text_item *found = ffl_tree_find_key(mapping, key);
    return (text_entry){mapping, found && found < mapping->items + mapping->own_count ? found : NULL};
}

static bool holds_node(text_entry entry)
{
    return entry.key && entry.key[1].value->kind == TEXT_MAPPING && !ffl_is_alias(&entry.key[1]);
}

static void set(pass *p, ffl_node node, text_new value)
{
    text_entry entry = entry_of(p, node, value.key);
    p->differs = true;
    if (!entry.key) {
        if (p->addition_count < MAX_ADDITIONS)
            p->additions[p->addition_count++] = value;
    } else if (holds_node(entry)) { /* cleared first, so that the new value cannot refer into it */
        if (!take_pass(p))
            return;
        ffl_detach_references(&p->layout, &p->read, p->mappings, entry.key[1].span, (text_span){0});
        ffl_layout_set(&p->layout, entry, &(text_new){.form = TEXT_FORM_NUMBER}, NULL);
    } else if (ffl_is_aliased(&p->read.tree, entry.key[1].span)) {
        if (take_pass(p))
            ffl_detach_aliases(&p->layout, &p->read, entry.key[1].span);
    } else {
        ffl_layout_set(&p->layout, entry, &value,
                       ffl_graph_value(p->read.recipe, node, value.key).list);
    }
}

static void remove_key(pass *p, ffl_node node, const char *key)
{
    text_entry entry = entry_of(p, node, key);
    if (!take_pass(p) || !entry.key)
        return;
    text_span span = {entry.key->span.start, entry.key[1].span.end};
    ffl_detach_references(&p->layout, &p->read, p->mappings, span, (text_span){0});
    ffl_layout_remove(&p->layout, entry);
}

/* ---- Names */

static const char *name_of(const ffl_recipe *recipe, ffl_node node)
{
    return ffl_graph_value(recipe, node, "name").text;
}

/* By a node of this type, or of any if that is NULL. */
static bool is_wanted_name(const pass *p, const char *name, const ffl_type_info *type)
{
    for (ffl_node node = 0; ffl_recipe_get_type(p->wanted, node); node++)
        if ((!type || type == ffl_recipe_get_type(p->wanted, node)) &&
            strcmp(name_of(p->wanted, node), name) == 0)
            return true;
    return false;
}

static bool is_free(const pass *p, const char *name)
{
    double number;
    return *name && ffl_build_named_node(&p->read, name) == FFL_NO_NODE &&
           !ffl_number_parse(name, &number);
}

static void give_name(pass *p, pair node, const char *name)
{
    if (!take_pass(p))
        return;
    const char *old = name_of(p->read.recipe, node.had);
    if (*old)
        ffl_rename_references(&p->layout, &p->read, old, name);
    else if (entry_of(p, node.had, "name").key)
        ffl_layout_set(&p->layout, entry_of(p, node.had, "name"),
                       &(text_new){TEXT_FORM_WORD, .text = name}, NULL);
    else
        ffl_layout_add(&p->layout, p->mappings[node.had], node.place,
                       &(text_new){TEXT_FORM_WORD, "name", .text = name}, 1);
}

static void refer(pass *p, ffl_node node, const char *input, ffl_node source)
{
    const char *name = name_of(p->read.recipe, source);
    if (*name) {
        set(p, node, (text_new){TEXT_FORM_WORD, input, .text = name});
        return;
    }
    char made[80];
    int suffix = 0;
    do
        snprintf(made, sizeof made, "%s_%d", ffl_recipe_get_type(p->read.recipe, source)->name,
                 ++suffix);
    while (!is_free(p, made) || is_wanted_name(p, made, NULL));
    give_name(p, (pair){.had = source}, made);
}

/* ---- Which node of the text is which */

static bool is_open_to(const pass *p, ffl_node had, ffl_node wanted)
{
    return had != FFL_NO_NODE && wanted != FFL_NO_NODE && !p->is_paired[had] && !p->partners[wanted] &&
           ffl_recipe_get_type(p->read.recipe, had) == ffl_recipe_get_type(p->wanted, wanted);
}

static ffl_node namesake(const pass *p, ffl_node wanted)
{
    const char *name = name_of(p->wanted, wanted);
    ffl_node had = *name ? ffl_build_named_node(&p->read, name) : FFL_NO_NODE;
    return is_open_to(p, had, wanted) ? had : FFL_NO_NODE;
}

/* Nodes of one type are paired by their place, unless a name says otherwise. */
static bool may_pair(const pass *p, ffl_node had, ffl_node wanted)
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
static int likeness(const pass *p, ffl_node had, ffl_node wanted, bool on_wanted, int depth)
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
static bool restack(pass *p, text_entry entry, ffl_node had, ffl_node wanted)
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
    for (size_t i = 0;
         holds_node(entry) && (param = ffl_param_at(ffl_recipe_get_type(p->read.recipe, had), i));
         i++) {
        text_entry inner = entry_of(p, had, param->name);
        int score =
            holds_node(inner) ? likeness(p, inner.key[1].value->built, wanted, false, LOOK_BELOW) : 0;
        if (score > best)
            best = score, under = inner;
    }
    if (!best || !take_pass(p))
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

static void add_pair(pass *p, pair made)
{
    p->is_paired[made.had] = true;
    p->pairs[p->pair_count++] = made;
}

static void compare_input(pass *p, ffl_node node, const char *input, ffl_node had, ffl_node wanted)
{
    ffl_node *partner = &p->partners[wanted];
    text_entry entry = entry_of(p, node, input);
    if (*partner == IN_THE_MAKING || *partner == had)
        return;
    if (*partner) {
        refer(p, node, input, *partner);
    } else if (may_pair(p, had, wanted)) {
        *partner = had;
        add_pair(p, (pair){had, wanted, entry});
    } else {
        ffl_node named = namesake(p, wanted);
        bool is_moved = entry.key && had != FFL_NO_NODE && restack(p, entry, had, wanted);
        if (!is_moved && named != FFL_NO_NODE)
            refer(p, node, input, named);
        else if (!is_moved)
            set(p, node,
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

static void compare_section(pass *p, ffl_node node, const ffl_value *had, ffl_node wanted)
{
    const ffl_param_info *param = had->info;
    text_entry entry = entry_of(p, node, param->name);
    bool is_plain = wanted == FFL_NO_NODE || is_at_defaults(p->wanted, wanted);
    if (had->source == FFL_NO_NODE) {
        if (wanted != FFL_NO_NODE && (param->optional || !is_plain))
            set(p, node,
                (text_new){is_plain ? TEXT_FORM_TOKEN : TEXT_FORM_OPEN_MAPPING, param->name,
                           .text = "{}"});
    } else if (wanted == FFL_NO_NODE && param->optional) {
        remove_key(p, node, param->name);
    } else if (!entry.key && (p->is_paired[had->source] || p->mappings[had->source]->is_null)) {
        set(p, node, (text_new){TEXT_FORM_OPEN_MAPPING, .key = param->name});
    } else if (!p->is_paired[had->source]) {
        add_pair(p, (pair){had->source, wanted, entry});
    } else if (take_pass(p)) { /* it is shared through an alias */
        ffl_detach_aliases(&p->layout, &p->read, p->mappings[had->source]->span);
    }
}

static text_new new_value(const ffl_value *wanted)
{
    const ffl_param_info *param = wanted->info;
    text_new value = {TEXT_FORM_NUMBER, param->name,   wanted->text, wanted->number,
                      wanted->list,     wanted->count, .columns = 1};
    if (param->kind == FFL_PARAM_LIST) {
        value.form = TEXT_FORM_LIST;
        value.columns = param->max_rows > 1 ? (size_t)param->columns : 1;
    } else if (param->kind == FFL_PARAM_CHOICE || param->kind == FFL_PARAM_TEXT) {
        value.form = strcmp(param->name, "file") == 0 ? TEXT_FORM_PATHS : TEXT_FORM_WORD;
    }
    return value;
}

static void compare_param(pass *p, pair node, const ffl_param_info *param)
{
    ffl_value had = ffl_graph_value(p->read.recipe, node.had, param->name);
    ffl_value wanted = ffl_graph_value_or_default(p->wanted, node.wanted, param);
    text_new value = new_value(&wanted);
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
        remove_key(p, node.had, param->name);
    else
        set(p, node.had, value);
}

static void compare_node(pass *p, pair node)
{
    char seed[24];
    snprintf(seed, sizeof seed, "%llu", (unsigned long long)ffl_recipe_get_seed(p->wanted));
    if (node.had == FFL_ROOT && ffl_recipe_get_seed(p->read.recipe) != ffl_recipe_get_seed(p->wanted))
        set(p, FFL_ROOT, (text_new){TEXT_FORM_TOKEN, "seed", .text = seed});
    if (!p->is_over && node.wanted != FFL_NO_NODE && is_free(p, name_of(p->wanted, node.wanted)))
        give_name(p, node, name_of(p->wanted, node.wanted));
    const ffl_param_info *param = ffl_graph_value(p->wanted, FFL_ROOT, "version").info;
    for (size_t i = 0; param && !p->is_over;
         param = ffl_param_at(ffl_recipe_get_type(p->read.recipe, node.had), i++))
        compare_param(p, node, param);
}

/* ---- Features */

/* Takes out a key that the wanted feature leaves unset, as the only edit to its mapping. */
static bool unset_key(pass *p, pair node, const ffl_param_info *param)
{
    ffl_value had = ffl_graph_value(p->read.recipe, node.had, param->name);
    ffl_value wanted = ffl_graph_value(p->wanted, node.wanted, param->name);
    if (wanted.is_set || !had.is_set ||
        (had.source == FFL_NO_NODE && ffl_graph_same_value(&had, &wanted)))
        return false;
    text_entry entry = entry_of(p, node.had, param->name);
    p->differs = true;
    if (!entry.key) /* it comes from "<<" */
        set(p, node.had, (text_new){TEXT_FORM_TOKEN, param->name, .text = "null"});
    else if (holds_node(entry) || ffl_is_aliased(&p->read.tree, entry.key[1].span))
        remove_key(p, node.had, param->name);
    else
        ffl_layout_remove(&p->layout, entry);
    return true;
}

static void compare_feature(pass *p, pair node)
{
    const ffl_type_info *type = ffl_recipe_get_type(p->wanted, node.wanted);
    const ffl_param_info *param;
    bool has_lost = false;
    for (size_t i = 0; !has_lost && (param = ffl_graph_any_param(p->wanted, type, i)); i++)
        has_lost = unset_key(p, node, param);
    for (size_t i = 0; !has_lost && !p->is_over && (param = ffl_graph_any_param(p->wanted, type, i));
         i++)
        compare_param(p, node, param);
}

/* Its inputs are left to the next pass. */
static void insert_feature(pass *p, text_entry list, size_t index, ffl_node wanted, bool is_more)
{
    const ffl_type_info *type = ffl_recipe_get_type(p->wanted, wanted);
    text_new keys[MAX_ADDITIONS] = {{TEXT_FORM_WORD, "type", .text = type->name}};
    text_new mapping = {TEXT_FORM_KEYS, .count = 1, .keys = keys};
    const ffl_param_info *param;
    for (size_t i = 0; (param = ffl_graph_any_param(p->wanted, type, i)); i++) {
        ffl_value value = ffl_graph_value(p->wanted, wanted, param->name);
        if (value.is_set && value.source == FFL_NO_NODE && mapping.count < MAX_ADDITIONS)
            keys[mapping.count++] = new_value(&value);
    }
    ffl_layout_insert(&p->layout, list, index, &mapping, is_more);
}

static void remove_features(pass *p, const text_value *list, const text_match *match)
{
    for (size_t i = 0; i < match->old_count; i++) {
        if (match->new_of[i] != TEXT_UNMATCHED)
            continue;
        const text_item *item = &list->items[i];
        bool is_needed = ffl_is_aliased(&p->read.tree, item->span);
        for (size_t k = 0; k < item->value->count; k++)
            is_needed |= item->value->items[k].value->kind == TEXT_MAPPING;
        if (is_needed && p->layout.splicer.count)
            continue;
        if (is_needed)
            ffl_detach_references(&p->layout, &p->read, p->mappings, item->span, (text_span){0});
        ffl_layout_remove_item(&p->layout, list, i);
        if (is_needed)
            return;
    }
}

/* Features go, and then come, in passes of their own. After that the two lists pair off in order. */
static void compare_lists(pass *p, const text_match *match)
{
    size_t paired = 0;
    for (size_t i = 0; i < match->old_count; i++)
        paired += match->new_of[i] != TEXT_UNMATCHED;
    if (paired == match->old_count && paired == match->new_count) {
        for (size_t i = 0; i < paired; i++)
            add_pair(p, (pair){ffl_recipe_feature_at(p->read.recipe, i),
                               .wanted = ffl_recipe_feature_at(p->wanted, i)});
        return;
    }
    take_pass(p);
    const text_value *root = p->read.tree.root;
    text_entry list = entry_of(p, FFL_ROOT, "features");
    if (!list.key) {
        text_new empty = {root->is_block ? TEXT_FORM_OPEN_MAPPING : TEXT_FORM_TOKEN, "features",
                          .text = "[]"};
        ffl_layout_add(&p->layout, root, list, &empty, 1);
    } else if (paired < match->old_count) {
        remove_features(p, list.key[1].value, match);
    } else {
        for (size_t j = 0, index = 0; j < match->new_count; j++)
            if (match->old_of[j] != TEXT_UNMATCHED)
                index++;
            else
                insert_feature(p, list, index, ffl_recipe_feature_at(p->wanted, j),
                               j > 0 && match->old_of[j - 1] == TEXT_UNMATCHED);
    }
}

/* ---- Passes */

static ffl_status run_pass(pass *p, ffl_context *context, ffl_text_out *text)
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

    add_pair(p, (pair){.had = FFL_ROOT, .wanted = FFL_ROOT});
    text_match match;
    bool is_matched = ffl_match_features(p->read.recipe, p->wanted, true, &match);
    if (is_matched)
        compare_lists(p, &match);
    free(match.new_of);
    if (!is_matched)
        return TEXT_FAIL_MEMORY(error);
    for (const pair *node = p->pairs; node < p->pairs + p->pair_count && !p->is_over; node++) {
        p->addition_count = 0;
        if (ffl_graph_is_feature(p->read.recipe, node->had))
            compare_feature(p, *node);
        else
            compare_node(p, *node);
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
        pass p = {.read = {.label = label, .error = &cause}, .wanted = recipe, .folder = folder};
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
