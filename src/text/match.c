/* Features are paired by the surest sign first: all their values, then their names, then their places,
 * and last their neighbours in the list. */
#include "text/match.h"

#include "text/graph.h"

#include <stdlib.h>
#include <string.h>

typedef enum sign { BY_VALUES, BY_NAME, BY_PLACE, SIGNS } sign;

typedef struct entry {
    uint64_t hash; /* 0 if the feature lacks the sign */
    size_t index;
} entry;

static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001B3u; /* FNV-1a */
    return hash;
}

static bool shows(sign by, const ffl_param_info *param)
{
    static const char *const PLACE[] = {"x", "z", "points", "longitude", "latitude", "degrees", "file"};
    bool is_place = false;
    for (size_t i = 0; by == BY_PLACE && i < sizeof PLACE / sizeof *PLACE; i++)
        is_place |= strcmp(param->name, PLACE[i]) == 0;
    return by == BY_VALUES ? param->kind != FFL_PARAM_INPUT
           : by == BY_NAME ? strcmp(param->name, "name") == 0
                           : is_place;
}

static uint64_t hash_of(const ffl_recipe *recipe, size_t index, sign by)
{
    ffl_node node = ffl_recipe_feature_at(recipe, index);
    const ffl_type_info *type = ffl_recipe_get_type(recipe, node);
    uint64_t hash = hash_bytes(1, type->name, strlen(type->name));
    bool has_sign = by == BY_VALUES;
    const ffl_param_info *param;
    for (size_t i = 0; (param = ffl_graph_any_param(recipe, type, i)); i++) {
        ffl_value value =
            shows(by, param) ? ffl_graph_value(recipe, node, param->name) : (ffl_value){0};
        if (!value.is_set)
            continue;
        has_sign = true;
        const char *slash = strcmp(param->name, "file") == 0 ? strrchr(value.text, '/') : NULL;
        const char *text = slash ? slash + 1 : value.text; /* only one may have its folder */
        hash = hash_bytes(hash_bytes(hash, &i, sizeof i), &value.number, sizeof value.number);
        hash =
            hash_bytes(hash_bytes(hash, text, strlen(text)), value.list, value.count * sizeof(double));
    }
    return has_sign ? hash | 1 : 0;
}

static int compare_entries(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    return a->hash < b->hash ? -1 : a->hash > b->hash;
}

typedef struct matcher {
    const ffl_recipe *before, *after;
    text_match *match;
} matcher;

static bool try_pair(const matcher *m, size_t i, size_t j)
{
    text_match *match = m->match;
    if (i >= match->old_count || j >= match->new_count || match->new_of[i] != TEXT_UNMATCHED ||
        match->old_of[j] != TEXT_UNMATCHED ||
        ffl_recipe_get_type(m->before, ffl_recipe_feature_at(m->before, i)) !=
            ffl_recipe_get_type(m->after, ffl_recipe_feature_at(m->after, j)))
        return false;
    match->new_of[i] = j;
    match->old_of[j] = i;
    return true;
}

static size_t list_unpaired(const ffl_recipe *recipe, const size_t *partners, size_t count, sign by,
                            entry *entries)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        entries[found] = (entry){partners[i] == TEXT_UNMATCHED ? hash_of(recipe, i, by) : 0, i};
        found += entries[found].hash != 0;
    }
    qsort(entries, found, sizeof *entries, compare_entries);
    return found;
}

static void pair_by(const matcher *m, sign by, entry *a)
{
    const text_match *match = m->match;
    const entry *a_end = a + list_unpaired(m->before, match->new_of, match->old_count, by, a);
    entry *b = a + match->old_count;
    const entry *b_end = b + list_unpaired(m->after, match->old_of, match->new_count, by, b);
    while (a < a_end && b < b_end) {
        uint64_t least = a->hash < b->hash ? a->hash : b->hash;
        const entry *first_a = a, *first_b = b;
        while (a < a_end && a->hash == least)
            a++;
        while (b < b_end && b->hash == least)
            b++;
        if (a - first_a == 1 && b - first_b == 1) /* a sign that several have tells nothing */
            try_pair(m, first_a->index, first_b->index);
    }
}

/* Keeps the longest run of pairs that are in one order in both lists. `work` has two numbers for each
 * new feature. */
static void keep_order(text_match *match, size_t *work)
{
    size_t *ends = work, *before = work + match->new_count, longest = 0;
    for (size_t j = 0; j < match->new_count; j++) {
        if (match->old_of[j] == TEXT_UNMATCHED)
            continue;
        size_t low = 0;
        for (size_t high = longest; low < high;) {
            size_t middle = (low + high) / 2;
            if (match->old_of[ends[middle]] < match->old_of[j])
                low = middle + 1;
            else
                high = middle;
        }
        before[j] = low ? ends[low - 1] : TEXT_UNMATCHED;
        ends[low] = j;
        longest += low == longest;
    }
    size_t kept = longest ? ends[longest - 1] : TEXT_UNMATCHED;
    for (size_t j = match->new_count; j-- > 0;)
        if (j == kept)
            kept = before[j];
        else if (match->old_of[j] != TEXT_UNMATCHED)
            match->old_of[j] = match->new_of[match->old_of[j]] = TEXT_UNMATCHED;
}

bool ffl_match_features(const ffl_recipe *before, const ffl_recipe *after, bool in_order,
                        text_match *match)
{
    size_t old_count = ffl_graph_feature_count(before), new_count = ffl_graph_feature_count(after);
    size_t all = old_count + new_count, *block = malloc((all + 2 * new_count + 1) * sizeof *block);
    entry *entries = block ? malloc((all + 1) * sizeof *entries) : NULL;
    *match = (text_match){old_count, new_count, block, block ? block + old_count : NULL};
    if (!entries)
        return false;
    memset(block, 0xFF, all * sizeof *block);
    const matcher m = {before, after, match};
    /* The unchanged end first, which is often most of the list. */
    for (size_t i = old_count, j = new_count;
         i-- > 0 && j-- > 0 && hash_of(before, i, BY_VALUES) == hash_of(after, j, BY_VALUES);)
        try_pair(&m, i, j);
    for (int by = 0; by < SIGNS; by++)
        pair_by(&m, (sign)by, entries);
    for (size_t i = 0, j = 0; j < new_count; j++)
        if (match->old_of[j] != TEXT_UNMATCHED || try_pair(&m, i, j))
            i = match->old_of[j] + 1;
    if (in_order)
        keep_order(match, block + all);
    free(entries);
    return true;
}
