/* Random edits, saved one after another into texts of every style. usage: [ROUNDS] */
#include "farfell/text.h"
#include "support/support.h"

#include <stdio.h>

enum { ROOM = 1 << 16, MOST_NODES = 512, SAVES_IN_A_ROW = 4 };

static int rounds = 600;

static const char *const TEXTS[] = {
    "# caf\xc3\xa9 1\nfarfell: 1\nseed: 4 # 2\nheight: # 3\n    # 4\n    type: add\n    a:\n        "
    "type: curve\n"
    "        points:\n        - [0, 1] # 5\n        - [2, 3]\n        source: hum # 6\n\n    b:\n      "
    "  type: noise\n"
    "        name: hum\n        scale: '100'\nclimate: # 7\nrailway:\n    max_grade: 0.02\n# 8",

    "---\nnodes:\n  base: &base {type: noise, scale: &s 12, octaves: *s} # 1\n  finer:\n    <<: *base "
    "# 2\n    factor: *s\n"
    "  shaped: &shaped\n    type: curve\n    source: *base\n    points: &p [[0, &one 1], &row [2, 3]]\n"
    "height:\n  type: blend\n  selector: finer\n  a: {<<: [*shaped], points: [[*one, 0], *row]}\n"
    "  b: {type: add, a: shaped, b: {type: curve, source: base, points: *p}}\nsurface: ~\n...\n",

    "{\n  \"farfell\": 1,\n  \"height\": {\n    \"type\": \"multiply\",\n    \"a\": "
    "{\"type\":\"noise\",\"scale\":9},\n"
    "    \"b\": 2\n  },\n  \"railway\": {}\n}\n",

    "{seed: 1, climate, height: { # 1\n  type: add, # 2\n  a: {type: curve, source: 1, points: [\n    "
    "0, 1, # 3\n    2, 3,\n  ]},\n"
    "  b: {type: heightmap, file: a.png, pixel_size: 2} # 4\n}, surface: , }",

    "  height:\n   type: invert\n   source: &in\n     type: heightmap\n     range:\n       - 0\n       "
    "- 9 # 1\n     file: |-\n"
    "       a.png\n\n  strata:\n   <<: {}\n",

    "height: 1\nfeatures: # 1\n  # 2\n  - &house {type: pad, name: a, x: 1, z: &z 2, radius: 3} # 3\n"
    "  - name: b # 4\n    type: pad\n    points:\n    - [0, 1] # 5\n    - [2, *z]\n"
    "  - {<<: *house, x: 9}\n  - {<<: *house, x: 9} # 6\n  - type: peak\n"
    "  -\n    mask:\n      type: noise\n      name: hum\n    type: paint\nsea_level: 1 # 7\n",

    "features:\n- mask: {type: noise} # 1\n  type: paint\n- {type: peak, file: [a, b]}\nheight: 1\n",

    "{height: 1, features: [\n  {type: pad, x: 1}, # 1\n  {type: pad, x: 2, z: 2,}, {type: peak}\n]}",
};

typedef struct text {
    char bytes[ROOM];
    size_t length;
} text;

static ffl_recipe *read_text(ffl_context *context, const text *from)
{
    ffl_open_options options;
    ffl_open_options_init(&options, sizeof options);
    options.unchecked = 1;
    ffl_recipe *recipe;
    OK(ffl_recipe_read(context, from->bytes, from->length, &options, &recipe, &error));
    return recipe;
}

static void save(const ffl_recipe *recipe, const text *original, const text *base, text *saved)
{
    ffl_print_options options;
    ffl_print_options_init(&options, sizeof options);
    options.original = original->bytes;
    options.original_length = original->length;
    options.base = base ? base->bytes : NULL;
    options.base_length = base ? base->length : 0;
    ffl_error error;
    if (ffl_recipe_print(recipe, &options, saved->bytes, ROOM, &saved->length, &error) == FFL_OK)
        return;
    ffl_recipe_print(recipe, NULL, saved->bytes, ROOM, &saved->length, NULL);
    printf("%s\n---- was to become\n%s\n", original->bytes, saved->bytes);
    fail_msg("%s", error.message);
}

/* ---- What a recipe means, whatever its names and order */

static ffl_value value_of(const ffl_recipe *recipe, ffl_node node, const ffl_param_info *param)
{
    ffl_value value = {.number = param->initial, .text = "", .source = FFL_NO_NODE};
    if (node != FFL_NO_NODE)
        ffl_recipe_get(recipe, node, param->name, &value, NULL);
    return value;
}

static const ffl_type_info *type_named(const char *name)
{
    size_t i = 0;
    while (strcmp(ffl_type_at(i)->name, name) != 0)
        i++;
    return ffl_type_at(i);
}

static uint64_t meaning_of(const ffl_recipe *recipe, ffl_node node, const ffl_type_info *type)
{
    uint64_t hash = hash_bytes(node ? 0 : ffl_recipe_get_seed(recipe), type->name, strlen(type->name));
    const ffl_param_info *param;
    for (size_t i = 0; (param = ffl_param_at(type, i)); i++) {
        ffl_value value = value_of(recipe, node, param);
        uint64_t below =
            value.source != FFL_NO_NODE
                ? meaning_of(recipe, value.source, ffl_recipe_get_type(recipe, value.source))
            : param->kind == FFL_PARAM_SECTION && !param->optional
                ? meaning_of(recipe, FFL_NO_NODE, type_named(param->name))
                : 0;
        hash = below ? hash_bytes(hash, &below, sizeof below)
                     : hash_bytes(hash, &value.number, sizeof value.number);
        for (size_t k = 0; k < value.count; k++)
            hash = hash_bytes(hash, &(double){value.list[k] + 0}, sizeof(double));
        hash = hash_bytes(hash, value.text, param->kind == FFL_PARAM_TEXT ? strlen(value.text) : 0);
        hash += ffl_type_is_feature(type) && param->optional && value.is_set;
    }
    for (size_t i = 0; node == FFL_ROOT && ffl_recipe_feature_at(recipe, i) != FFL_NO_NODE; i++) {
        ffl_node feature = ffl_recipe_feature_at(recipe, i);
        const char *name = value_of(recipe, feature, &(ffl_param_info){.name = "name"}).text;
        hash = hash_bytes(hash + meaning_of(recipe, feature, ffl_recipe_get_type(recipe, feature)),
                          name, strlen(name) + 1);
    }
    return hash;
}

static void expect_meaning(ffl_context *context, const text *saved, const ffl_recipe *recipe)
{
    ffl_recipe *again = read_text(context, saved);
    const ffl_type_info *root = ffl_recipe_get_type(recipe, FFL_ROOT);
    if (meaning_of(again, FFL_ROOT, root) != meaning_of(recipe, FFL_ROOT, root))
        fail_msg("this is another recipe:\n%s", saved->bytes);
    ffl_recipe_destroy(again);
}

/* ---- Edits */

static void gather(const ffl_recipe *recipe, ffl_node node, ffl_node *nodes, int *count)
{
    for (int i = 0; i < *count; i++)
        if (nodes[i] == node)
            return;
    nodes[(*count)++] = node;
    const ffl_param_info *param;
    for (size_t i = 0; (param = ffl_param_at(ffl_recipe_get_type(recipe, node), i)); i++)
        if (value_of(recipe, node, param).source != FFL_NO_NODE)
            gather(recipe, value_of(recipe, node, param).source, nodes, count);
}

static ffl_node any_under(const ffl_recipe *recipe, ffl_node node, uint64_t *dice)
{
    ffl_node nodes[MOST_NODES];
    int count = 0;
    gather(recipe, node, nodes, &count);
    return nodes[roll_int(dice, 0, count - 1)];
}

static bool reaches(const ffl_recipe *recipe, ffl_node from, ffl_node to)
{
    ffl_node nodes[MOST_NODES];
    int count = 0;
    gather(recipe, from, nodes, &count);
    while (count > 0 && nodes[count - 1] != to)
        count--;
    return count > 0;
}

static double any_number(const ffl_param_info *param, uint64_t *dice)
{
    double number = roll_real(dice, fmax(param->low, -1e4), fmin(param->high, 1e4));
    return param->kind == FFL_PARAM_INTEGER || roll_int(dice, 0, 1) ? fmax(param->low, floor(number))
                                                                    : number;
}

static void reconnect(ffl_recipe *recipe, ffl_node node, const ffl_param_info *input, uint64_t *dice)
{
    static const char *const NEW[][2] = {
        {"noise", NULL}, {"blur", "source"}, {"add", "b"}, {"curve", "source"}};
    ffl_node old = value_of(recipe, node, input).source, source = any_under(recipe, FFL_ROOT, dice);
    int kind = roll_int(dice, 0, 6);
    if (kind < 4)
        OK(ffl_recipe_add(recipe, NEW[kind][0], &source, &error));
    if (kind < 4 && NEW[kind][1]) /* no text can take back an input that "<<" gives */
        OK(ffl_recipe_set_number(recipe, source, NEW[kind][1], 1, &error));
    if (kind == 2)
        OK(ffl_recipe_set_number(recipe, source, "a", 2, &error));
    if (kind < 4 && NEW[kind][1] && old != FFL_NO_NODE)
        OK(ffl_recipe_connect(recipe, source, NEW[kind][1], old, &error));
    if (kind == 4 && old != FFL_NO_NODE)
        source = any_under(recipe, old, dice);
    if (kind == 5 || ffl_recipe_get_type(recipe, source)->section || reaches(recipe, source, node))
        OK(ffl_recipe_set_number(recipe, node, input->name, any_number(input, dice), &error));
    else
        OK(ffl_recipe_connect(recipe, node, input->name, source, &error));
}

/* Changes the list, or gives a node in it to edit. */
static ffl_node edit_list(ffl_recipe *recipe, bool may_remove, uint64_t *dice)
{
    int count = 0, kind = roll_int(dice, 0, 7);
    while (ffl_recipe_feature_at(recipe, (size_t)count) != FFL_NO_NODE)
        count++;
    ffl_node node = ffl_recipe_feature_at(recipe, (size_t)roll_int(dice, 0, count));
    bool is_new = node == FFL_NO_NODE;
    if (is_new && !may_remove) /* it could be taken for a changed one that it stands before */
        return FFL_ROOT;
    if (is_new)
        OK(ffl_recipe_add(recipe, kind % 2 ? "pad" : "paint", &node, &error));
    if (is_new || (may_remove && kind == 0))
        OK(ffl_recipe_move_feature(recipe, node, (size_t)roll_int(dice, 0, count), &error));
    if (may_remove && kind == 1)
        OK(ffl_recipe_remove_feature(recipe, node, &error));
    for (int i = 0; may_remove && kind == 2 && i < 3; i++)
        OK(ffl_recipe_unset(
            recipe, node, (const char *[]){"name", "x", "z", "points"}[roll_int(dice, 0, 3)], &error));
    return any_under(recipe, node, dice);
}

/* Without `may_remove`, no part of the text has cause to go. */
static void edit(ffl_recipe *recipe, bool may_remove, uint64_t *dice)
{
    static const char *const WORDS[] = {"a",           "b",          "null", "x: #y, {z}", "'\"",
                                        "caf\xc3\xa9", "two\nlines", "-",    "*a"};
    const char *word = WORDS[roll_int(dice, 0, COUNT_OF(WORDS) - 1)];
    bool is_listed = roll_int(dice, 0, ffl_recipe_feature_at(recipe, 1) == FFL_NO_NODE ? 7 : 1) == 0;
    ffl_node node = is_listed ? edit_list(recipe, may_remove, dice) : any_under(recipe, FFL_ROOT, dice);
    ffl_node section = FFL_NO_NODE;
    const ffl_type_info *type = ffl_recipe_get_type(recipe, node);
    int count = 0;
    while (ffl_param_at(type, (size_t)count))
        count++;
    const ffl_param_info *param = ffl_param_at(type, (size_t)roll_int(dice, 0, count));
    if (!param) {
        ffl_recipe_set_seed(recipe, roll(dice));
        char name[64]; /* a name that passes to another node takes its text along */
        snprintf(name, sizeof name, "%s%.0u", word, may_remove ? 0 : (unsigned)roll(dice));
        OK(ffl_recipe_set_text(recipe, node, "name", name, &error));
        return;
    }
    ffl_value value = value_of(recipe, node, param);
    if (param->kind == FFL_PARAM_SECTION) {
        if (value.source == FFL_NO_NODE)
            OK(ffl_recipe_add(recipe, param->name, &section, &error));
        if (value.source == FFL_NO_NODE || may_remove)
            OK(ffl_recipe_connect(recipe, node, param->name, section, &error));
    } else if (param->kind == FFL_PARAM_INPUT && may_remove) {
        reconnect(recipe, node, param, dice);
    } else if (param->kind == FFL_PARAM_LIST) {
        double numbers[256];
        int rows = roll_int(dice, may_remove ? 0 : (int)value.count / param->columns,
                            (int)fmin(param->max_rows, 6));
        size_t length = (size_t)rows * (size_t)param->columns;
        for (size_t i = 0; i < length; i++)
            numbers[i] =
                i < value.count && roll_int(dice, 0, 2) ? value.list[i] : any_number(param, dice);
        OK(ffl_recipe_set_list(recipe, node, param->name, numbers, length, &error));
    } else if (param->kind == FFL_PARAM_CHOICE || param->kind == FFL_PARAM_TEXT) {
        OK(ffl_recipe_set_text(recipe, node, param->name,
                               param->choices ? param->choices[roll_int(dice, 0, 1)] : word, &error));
    } else if (value.source == FFL_NO_NODE) {
        OK(ffl_recipe_set_number(recipe, node, param->name, any_number(param, dice), &error));
    }
}

static ffl_recipe *edited(ffl_context *context, const text *from, bool may_remove, uint64_t *dice)
{
    ffl_recipe *recipe = read_text(context, from);
    for (int edits = roll_int(dice, 1, 10); edits > 0; edits--)
        edit(recipe, may_remove, dice);
    return recipe;
}

/* ---- The properties */

static void start_text(int round, text *made)
{
    const char *line_end = (const char *[]){"\n", "\r\n", "\r"}[round % 3];
    made->length = 0;
    for (const char *at = TEXTS[round / 6 % COUNT_OF(TEXTS)]; *at; at++)
        made->length += (size_t)sprintf(made->bytes + made->length, "%.*s", *at == '\n' ? 2 : 1,
                                        *at == '\n' ? line_end : at);
}

static void expect_comments(const text *before, const text *after)
{
    const char *found = after->bytes;
    for (const char *at = before->bytes; (at = strstr(at, "# ")); at++) {
        char comment[32];
        snprintf(comment, sizeof comment, "%.*s", (int)strcspn(at, "\r\n"), at);
        if (!(found = strstr(found, comment)))
            fail_msg("\"%s\" is lost or out of order in:\n%s", comment, after->bytes);
    }
}

static void a_saved_text_means_the_edited_recipe(void **state)
{
    static text before, after, again;
    for (int round = 0; round < rounds; round++) {
        uint64_t dice = (uint64_t)round;
        bool may_remove = round % 2;
        start_text(round, &before);
        for (int i = 0; i < SAVES_IN_A_ROW; i++, before = after) {
            ffl_recipe *recipe = edited(*state, &before, may_remove, &dice);
            save(recipe, &before, NULL, &after);
            expect_meaning(*state, &after, recipe);
            save(recipe, &after, NULL, &again);
            assert_string_equal(again.bytes, after.bytes);
            if (!may_remove)
                expect_comments(&before, &after);
            for (const char *at = after.bytes; (at = strpbrk(at, "\r\n")); at += 1 + (round % 3 == 1))
                assert_true(round % 3 == 1 ? at[0] == '\r' && at[1] == '\n'
                                           : *at == (round % 3 ? '\r' : '\n'));
            ffl_recipe_destroy(recipe);
        }
    }
}

static void a_merge_with_one_side_unchanged_gives_the_other(void **state)
{
    static text base, theirs, merged;
    for (int round = 0; round < rounds; round++) {
        uint64_t dice = (uint64_t)round;
        start_text(round, &base);
        ffl_recipe *unchanged = read_text(*state, &base),
                   *changed = edited(*state, &base, round % 2, &dice);
        save(changed, &base, &base, &theirs);
        expect_meaning(*state, &theirs, changed);
        save(unchanged, &theirs, &base, &merged);
        assert_string_equal(merged.bytes, theirs.bytes);

        ffl_recipe *ours = edited(*state, &base, round % 2, &dice);
        save(ours, &theirs, &base, &merged);
        if (round % 2 == 0)
            expect_comments(&base, &merged);
        ffl_recipe_destroy(ours);
        ffl_recipe_destroy(changed);
        ffl_recipe_destroy(unchanged);
    }
}

int main(int count, char **words)
{
    if (count > 1)
        rounds = (int)strtol(words[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_saved_text_means_the_edited_recipe),
        cmocka_unit_test(a_merge_with_one_side_unchanged_gives_the_other),
    };
    return cmocka_run_group_tests(tests, share_context, destroy_shared_context);
}
