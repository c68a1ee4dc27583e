#include "text/splice.h"

#include "text/print.h"

#include <string.h>
#include <yaml.h>

typedef struct text_edit {
    text_span span, words;
    size_t depth, order;
} text_edit;

static void begin(text_splicer *splicer, text_span span, size_t depth)
{
    text_edit *edits = ffl_text_grow(splicer->edits, splicer->count, sizeof *edits);
    splicer->words.lacked_memory |= !edits;
    if (!edits)
        return;
    edits[splicer->count] = (text_edit){span, {splicer->words.bytes, 0}, depth, splicer->count};
    splicer->edits = edits;
    splicer->count++;
}

void ffl_splice_replace(text_splicer *splicer, size_t start, size_t end)
{
    begin(splicer, (text_span){start, end}, SIZE_MAX);
}

void ffl_splice_insert(text_splicer *splicer, size_t at, size_t depth)
{
    begin(splicer, (text_span){at, at}, depth);
}

static int take_output(void *words, unsigned char *bytes, size_t count)
{
    ffl_text_add(words, "%.*s", (int)count, (const char *)bytes);
    return 1;
}

/* libyaml writes other characters as escapes, so that they need not be turned into UTF-16. */
static bool add_as_ascii(ffl_text_out *words, const char *text)
{
    yaml_emitter_t emitter;
    yaml_document_t document;
    if (!yaml_emitter_initialize(&emitter))
        return false;
    yaml_emitter_set_output(&emitter, take_output, words);
    yaml_emitter_set_width(&emitter, -1);
    bool is_done = yaml_document_initialize(&document, NULL, NULL, NULL, 1, 1);
    if (is_done) {
        is_done = yaml_document_add_scalar(&document, NULL, (yaml_char_t *)text, -1,
                                           YAML_DOUBLE_QUOTED_SCALAR_STYLE) &&
                  yaml_emitter_dump(&emitter, &document);
        yaml_document_delete(&document);
    }
    yaml_emitter_delete(&emitter);
    while (is_done && !words->lacked_memory && words->text[words->bytes - 1] != '"')
        words->bytes--;
    return is_done;
}

void ffl_splice_scalar(text_splicer *splicer, const char *text, char quote)
{
    bool is_ascii = true;
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        is_ascii = is_ascii && *at < 0x80;
        if (*at < ' ' || *at > '~' || *at == '\\' || *at == (unsigned char)quote)
            quote = 0;
    }
    if (quote)
        ffl_text_add(&splicer->words, "%c%s%c", quote, text, quote);
    else if (is_ascii || splicer->letters.unit == 1)
        ffl_print_scalar(&splicer->words, text);
    else if (!add_as_ascii(&splicer->words, text))
        splicer->words.lacked_memory = true;
}

static int compare_edits(const void *left, const void *right)
{
    const text_edit *a = left, *b = right;
    if (a->span.start != b->span.start)
        return a->span.start < b->span.start ? -1 : 1;
    if (a->depth != b->depth)
        return a->depth > b->depth ? -1 : 1;
    return a->order < b->order ? -1 : a->order > b->order;
}

static char *put_letters(const text_letters *letters, char *at, const char *text, size_t count)
{
    memset(at, 0, count * letters->unit);
    for (size_t i = 0; i < count; i++)
        at[i * letters->unit + letters->low_byte] = text[i];
    return at + count * letters->unit;
}

bool ffl_splice_apply(text_splicer *splicer, ffl_text_out *text)
{
    const text_letters *letters = &splicer->letters;
    const char *first_end = letters->ascii + strcspn(letters->ascii, "\r\n");
    const char *line_end = *first_end != '\r' ? "\n" : first_end[1] == '\n' ? "\r\n" : "\r";
    char *made = malloc(text->bytes + 2 * letters->unit * splicer->words.bytes + 1), *at = made;
    if (!made || splicer->words.lacked_memory) {
        free(made);
        return false;
    }
    for (size_t i = 0; i < splicer->count; i++)
        splicer->edits[i].words.end =
            i + 1 < splicer->count ? splicer->edits[i + 1].words.start : splicer->words.bytes;
    qsort(splicer->edits, splicer->count, sizeof *splicer->edits, compare_edits);
    size_t copied = 0;
    for (const text_edit *edit = splicer->edits; edit < splicer->edits + splicer->count; edit++) {
        size_t start = letters->offsets[edit->span.start];
        if (start < copied)
            continue;
        memcpy(at, text->text + copied, start - copied);
        at += start - copied;
        for (size_t i = edit->words.start; i < edit->words.end; i++) {
            const char *letter = &splicer->words.text[i];
            at = *letter == '\n' ? put_letters(letters, at, line_end, strlen(line_end))
                                 : put_letters(letters, at, letter, 1);
        }
        copied = letters->offsets[edit->span.end];
    }
    memcpy(at, text->text + copied, text->bytes - copied + 1);
    free(text->text);
    *text = (ffl_text_out){.text = made, .bytes = (size_t)(at - made) + text->bytes - copied};
    return true;
}

void ffl_splicer_free(text_splicer *splicer)
{
    ffl_letters_free(&splicer->letters);
    free(splicer->words.text);
    free(splicer->edits);
}
