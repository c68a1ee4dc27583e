#include "text/layout.h"

#include "text/number.h"
#include "text/paths.h"
#include "text/places.h"

#include <string.h>

#define PUT(layout, ...) ffl_text_add(&(layout)->splicer.words, __VA_ARGS__)

static bool is_block(const text_item *item)
{
    return item->value->is_block && !ffl_is_alias(item);
}

bool ffl_layout_begin(text_layout *layout, const ffl_text_out *text, const text_value *root)
{
    bool is_json = !root->is_block && root->count && root->items[0].value->quote == '"';
    *layout = (text_layout){.step = 2, .quote = is_json ? '"' : '\0'};
    if (!ffl_letters_find(&layout->splicer.letters, text->text, text->bytes))
        return false;
    for (size_t i = 1; i < root->own_count; i += 2) {
        const text_value *value = root->items[i].value;
        size_t outer = indent_at(layout, root->last_key.start),
               inner = indent_at(layout, value->last_key.start);
        if (value->kind == TEXT_MAPPING && is_block(&root->items[i]) && inner > outer) {
            layout->step = inner - outer;
            break;
        }
    }
    return true;
}

/* ---- New text */

static void put_key(text_layout *layout, const char *key)
{
    ffl_splice_scalar(&layout->splicer, key, layout->quote);
    PUT(layout, ":");
}

static void put_type(text_layout *layout, const char *type)
{
    put_key(layout, "type");
    PUT(layout, " ");
    ffl_splice_scalar(&layout->splicer, type, layout->quote);
}

static text_new item_of(const text_new *list, size_t columns, size_t index)
{
    const double *first = list->numbers + index * columns;
    return (text_new){columns > 1 ? TEXT_FORM_LIST : TEXT_FORM_NUMBER, .number = *first,
                      .numbers = first, .count = columns, .columns = 1};
}

typedef struct quoting {
    text_splicer *splicer;
    char quote;
} quoting;

static void put_path(void *user, const char *path)
{
    const quoting *q = user;
    ffl_splice_scalar(q->splicer, path, q->quote);
}

static void put_flow(text_layout *layout, const text_new *value, char quote)
{
    if (value->form == TEXT_FORM_NUMBER || value->form == TEXT_FORM_TOKEN) {
        text_numeral numeral = ffl_number_exact(value->number);
        PUT(layout, "%.1s%s%.1s", &quote, value->form == TEXT_FORM_TOKEN ? value->text : numeral.text,
            &quote);
    } else if (value->form == TEXT_FORM_WORD) {
        ffl_splice_scalar(&layout->splicer, value->text, (char)(quote ? quote : layout->quote));
    } else if (value->form == TEXT_FORM_PATHS) {
        ffl_print_paths(&layout->splicer.words, layout->folder, value->text, put_path,
                        &(quoting){&layout->splicer, (char)(quote ? quote : layout->quote)});
    } else if (value->form == TEXT_FORM_LIST) {
        PUT(layout, "[");
        for (size_t i = 0; i < value->count / value->columns; i++) {
            text_new item = item_of(value, value->columns, i);
            PUT(layout, "%s", i ? ", " : "");
            put_flow(layout, &item, 0);
        }
        PUT(layout, "]");
    } else {
        PUT(layout, "{");
        if (value->form == TEXT_FORM_NODE)
            put_type(layout, value->text);
        for (size_t i = 0; value->form == TEXT_FORM_KEYS && i < value->count; i++) {
            PUT(layout, "%s", i ? ", " : "");
            put_key(layout, value->keys[i].key);
            PUT(layout, " ");
            put_flow(layout, &value->keys[i], 0);
        }
        PUT(layout, "}");
    }
}

static void put_block_entry(text_layout *layout, const text_new *value, size_t indent)
{
    PUT(layout, "\n%*s", (int)indent, "");
    put_key(layout, value->key);
    if (value->form == TEXT_FORM_NODE) {
        put_block_entry(layout, &(text_new){TEXT_FORM_WORD, "type", .text = value->text},
                        indent + layout->step);
    } else if (value->form != TEXT_FORM_OPEN_MAPPING) {
        PUT(layout, " ");
        put_flow(layout, value, 0);
    }
}

/* Starts new lines after the one on which `end` lies. A list may be as far in as the keys beside it, so
 * it counts as half a step deeper. */
static void begin_lines(text_layout *layout, size_t end, size_t indent, bool is_list)
{
    ffl_splice_insert(&layout->splicer, last_line_end(layout, end), 2 * indent + is_list);
}

/* Writes keys in place of a scalar or alias in a block mapping. */
static void open_block(text_layout *layout, text_entry entry, const text_new *values, size_t count)
{
    size_t indent = key_indent(layout, entry.key->span.start) + layout->step;
    size_t start = after_colon(layout, entry.key), end = skip_back(layout, entry.key[1].span.end);
    if (start < end)
        ffl_splice_replace(&layout->splicer, start, end);
    begin_lines(layout, end, indent, false);
    for (size_t i = 0; i < count; i++)
        put_block_entry(layout, &values[i], indent);
}

/* ---- Collections in brackets */

static text_flow_end begin_flow_items(text_layout *layout, const text_value *flow)
{
    size_t start = flow->last_key.start, end = flow->last_end, next = skip(layout, end, " \t");
    text_flow_end made = {.indent = -1, .needs_comma = start > 0};
    if (start > 0 && skip(layout, line_start(layout, start), " \t") == start)
        made.indent = (int)(start - line_start(layout, start));
    bool has_comma = *letters_at(layout, next) == ',';
    ffl_splice_insert(&layout->splicer, end, SIZE_MAX - 1);
    if (made.indent < 0 || !strchr("#\r\n", *letters_at(layout, skip(layout, next + has_comma, " \t"))))
        return made;
    PUT(layout, "%s", has_comma ? "" : ",");
    ffl_splice_insert(&layout->splicer, line_end(layout, end), SIZE_MAX - 1);
    return (text_flow_end){made.indent, .ends_with_comma = has_comma};
}

static void put_flow_item(text_layout *layout, text_flow_end *end, const text_new *value)
{
    PUT(layout, "%s", !end->needs_comma ? "" : end->indent < 0 ? ", " : ",");
    if (end->indent >= 0)
        PUT(layout, "\n%*s", end->indent, "");
    if (value->key) {
        put_key(layout, value->key);
        PUT(layout, " ");
    }
    put_flow(layout, value, 0);
    PUT(layout, "%s", end->ends_with_comma ? "," : "");
    end->needs_comma = !end->ends_with_comma;
}

static void remove_items(text_layout *layout, const text_value *owner, size_t start, size_t end)
{
    if (owner->is_block) {
        start = line_start(layout, start);
        end = last_line_end(layout, end);
        if (start > 0) /* with the line end before them, which leaves the place after them free */
            start -= start > 1 && strncmp(letters_at(layout, start - 2), "\r\n", 2) == 0 ? 2 : 1;
        else
            end = skip(layout, end, "\r\n");
    } else if (*letters_at(layout, skip(layout, end, BLANKS)) == ',') {
        end = skip(layout, skip(layout, end, BLANKS) + 1, BLANKS);
    } else {
        size_t before = skip_back(layout, start), line = line_start(layout, before);
        if (*letters_at(layout, before - 1) == ',' &&
            !memchr(letters_at(layout, line), '#', before - line))
            start = before - 1;
    }
    ffl_splice_replace(&layout->splicer, start, end);
}

/* ---- Changing values */

void ffl_layout_set_item(text_layout *layout, const text_item *item, const text_new *value)
{
    bool keeps_dress =
        item->value->kind == TEXT_SCALAR && !ffl_is_alias(item) && value->form <= TEXT_FORM_PATHS;
    size_t start = item->span.start, end = skip_back(layout, item->span.end);
    while (keeps_dress && start < end && strchr("&!", *letters_at(layout, start)))
        start = skip(layout, start + strcspn(letters_at(layout, start), BLANKS), BLANKS);
    ffl_splice_replace(&layout->splicer, start < end ? start : end, end);
    put_flow(layout, value, (char)(keeps_dress ? item->value->quote : 0));
}

static void set_list(text_layout *layout, const text_value *list, const text_new *value,
                     const double *old)
{
    size_t columns = list->items[0].value->kind == TEXT_LIST ? list->items[0].value->count : 1;
    size_t count = value->count / columns;
    for (size_t i = 0; i < count && i < list->count; i++) {
        const text_item *item = &list->items[i];
        text_new row = item_of(value, columns, i);
        if (memcmp(row.numbers, old + i * columns, columns * sizeof *old) == 0)
            continue;
        row.form = item->value->kind == TEXT_LIST ? TEXT_FORM_LIST : TEXT_FORM_NUMBER;
        if (row.form == TEXT_FORM_LIST && !ffl_is_alias(item))
            set_list(layout, item->value, &row, old + i * columns);
        else
            ffl_layout_set_item(layout, item, &row);
    }
    if (count < list->count) {
        size_t start = list->items[count].span.start;
        remove_items(layout, list, list->is_block ? dash_before(layout, start) : start, list->last_end);
    }
    if (count <= list->count)
        return;
    text_flow_end end = list->is_block ? (text_flow_end){0} : begin_flow_items(layout, list);
    size_t indent =
        list->is_block ? indent_at(layout, dash_before(layout, list->items[0].span.start)) : 0;
    if (list->is_block)
        begin_lines(layout, list->last_end, indent, true);
    for (size_t i = list->count; i < count; i++) {
        text_new row = item_of(value, columns, i);
        row.form = list->items[0].value->kind == TEXT_LIST ? TEXT_FORM_LIST : TEXT_FORM_NUMBER;
        if (list->is_block) {
            PUT(layout, "\n%*s- ", (int)indent, "");
            put_flow(layout, &row, 0);
        } else {
            put_flow_item(layout, &end, &row);
        }
    }
}

void ffl_layout_set(text_layout *layout, text_entry entry, const text_new *value, const double *old)
{
    const text_item *item = &entry.key[1];
    bool is_list = value->form == TEXT_FORM_LIST && value->count;
    if (is_list && item->value->kind == TEXT_LIST && item->value->count && !ffl_is_alias(item)) {
        set_list(layout, item->value, value, old);
    } else if (is_list && value->count == 1 && item->value->kind == TEXT_SCALAR) {
        text_new number = item_of(value, 1, 0);
        ffl_layout_set_item(layout, item, &number);
    } else if (is_block(item)) { /* a comment beside the key stays */
        size_t start = after_colon(layout, entry.key), key_line_end = line_end(layout, start);
        ffl_splice_replace(&layout->splicer, start, start);
        PUT(layout, " ");
        put_flow(layout, value, 0);
        ffl_splice_replace(&layout->splicer, item->span.start < key_line_end ? start : key_line_end,
                           last_line_end(layout, item->span.end));
    } else if (value->form == TEXT_FORM_NODE && entry.owner->is_block) {
        open_block(layout, entry, &(text_new){TEXT_FORM_WORD, "type", .text = value->text}, 1);
    } else {
        ffl_layout_set_item(layout, item, value);
    }
}

/* ---- Changing keys */

/* Plain values go with those at the top of a block, near its type. */
static size_t place_in_block(const text_value *mapping, const text_new *values, size_t count)
{
    size_t plain = 0;
    while (plain < mapping->own_count && !(is_block(&mapping->items[plain + 1]) &&
                                           mapping->items[plain + 1].value->kind == TEXT_MAPPING))
        plain += 2;
    for (size_t i = 0; i < count; i++)
        plain = values[i].form >= TEXT_FORM_NODE ? 0 : plain;
    return plain && plain < mapping->own_count ? mapping->items[plain - 1].span.end : mapping->last_end;
}

void ffl_layout_add(text_layout *layout, const text_value *mapping, text_entry place,
                    const text_new *values, size_t count)
{
    if (mapping->is_block) {
        size_t indent = key_indent(layout, mapping->last_key.start);
        begin_lines(layout, place_in_block(mapping, values, count), indent, false);
        for (size_t i = 0; i < count; i++)
            put_block_entry(layout, &values[i], indent);
    } else if (!mapping->is_null) {
        text_flow_end end = begin_flow_items(layout, mapping);
        for (size_t i = 0; i < count; i++)
            put_flow_item(layout, &end, &values[i]);
    } else if (place.owner->is_block) {
        open_block(layout, place, values, count);
    } else {
        ffl_splice_replace(&layout->splicer, place.key->span.end, place.key[1].span.end);
        PUT(layout, ": {}");
    }
}

void ffl_layout_remove(text_layout *layout, text_entry entry)
{
    size_t start = entry.key->span.start, end = entry.key[1].span.end;
    if (entry.owner->is_block &&
        key_indent(layout, start) > indent_at(layout, start)) /* after a dash */
        ffl_splice_replace(&layout->splicer, start, skip(layout, last_line_end(layout, end), BLANKS));
    else
        remove_items(layout, entry.owner, start, end);
}

/* ---- Lists of mappings */

void ffl_layout_insert(text_layout *layout, text_entry entry, size_t index, const text_new *value,
                       bool is_more)
{
    const text_value *list = entry.key[1].value;
    if (list->count ? list->is_block : entry.owner->is_block) {
        size_t indent = list->count ? indent_at(layout, dash_before(layout, list->items[0].span.start))
                                    : key_indent(layout, entry.key->span.start) + layout->step;
        size_t start = after_colon(layout, entry.key), end = skip_back(layout, entry.key[1].span.end);
        if (!list->count && !is_more && start < end)
            ffl_splice_replace(&layout->splicer, start, end);
        begin_lines(layout,
                    index         ? list->items[index - 1].span.end
                    : list->count ? start
                                  : end,
                    indent, true);
        PUT(layout, "\n%*s- ", (int)indent, "");
        put_flow(layout, value, 0);
    } else if (list->is_null) {
        ffl_splice_replace(&layout->splicer, entry.key->span.end, entry.key[1].span.end);
        PUT(layout, ": []");
    } else if (index < list->count) {
        ffl_splice_insert(&layout->splicer, list->items[index].span.start, SIZE_MAX - 1);
        put_flow(layout, value, 0);
        PUT(layout, ", ");
    } else {
        if (!is_more)
            layout->list_end = begin_flow_items(layout, list);
        put_flow_item(layout, &layout->list_end, value);
    }
}

void ffl_layout_remove_item(text_layout *layout, const text_value *list, size_t index)
{
    text_span span = list->items[index].span;
    remove_items(layout, list, list->is_block ? dash_before(layout, span.start) : span.start, span.end);
}

/* ---- Nodes over nodes */

/* Moves the lines after that of `start`, up to `end`, from one indentation to another. */
static void shift_lines(text_layout *layout, size_t start, size_t end, size_t from, size_t to)
{
    for (size_t at = start; (at = skip(layout, line_end(layout, at), "\r\n")) < end;) {
        if (to < from && indent_at(layout, at) < from - to)
            continue;
        ffl_splice_replace(&layout->splicer, at, at + (to < from ? from - to : 0));
        PUT(layout, "%*s", (int)(to > from ? to - from : 0), "");
    }
}

void ffl_layout_wrap(text_layout *layout, text_entry entry, const char *type, const char *input)
{
    const text_item *item = &entry.key[1];
    if (is_block(item)) {
        size_t start = after_colon(layout, entry.key),
               indent = key_indent(layout, item->value->last_key.start);
        ffl_splice_insert(&layout->splicer, start, 0);
        put_block_entry(layout, &(text_new){TEXT_FORM_WORD, "type", .text = type}, indent);
        put_block_entry(layout, &(text_new){TEXT_FORM_OPEN_MAPPING, .key = input}, indent);
        shift_lines(layout, start, item->span.end, indent, indent + layout->step);
        return;
    }
    ffl_splice_insert(&layout->splicer, item->span.start, 0);
    PUT(layout, "{");
    put_type(layout, type);
    PUT(layout, ", ");
    put_key(layout, input);
    PUT(layout, " ");
    ffl_splice_insert(&layout->splicer, item->span.end, 0);
    PUT(layout, "}");
}

void ffl_layout_unwrap(text_layout *layout, text_entry outer, text_entry inner)
{
    text_span whole = outer.key[1].span, kept = inner.key[1].span;
    if (inner.owner->is_block) {
        whole = (text_span){after_colon(layout, outer.key), last_line_end(layout, whole.end)};
        kept = (text_span){after_colon(layout, inner.key), last_line_end(layout, kept.end)};
        shift_lines(layout, kept.start, kept.end, key_indent(layout, inner.key->span.start),
                    key_indent(layout, outer.key->span.start));
    }
    ffl_splice_replace(&layout->splicer, whole.start, kept.start);
    ffl_splice_replace(&layout->splicer, kept.end, whole.end);
}
