#include "io/read/text.h"

#include "io/number.h"
#include "io/read/unicode.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 1 << 15, HEAD_BYTES = 4096, MAX_LINE = 4096, END = -1, DOS_END = 0x1a };

struct io_text {
    io_input input; /* its file and length */
    io_decoder decoder;
    io_notation notation;
    uint64_t taken;    /* bytes of the file */
    size_t at, filled; /* in the buffer */
    long long line, item_line;
    int previous;
    bool is_put_back;
    ffl_status status;
    ffl_error *error;
    char item[MAX_LINE + 1];
    char chunk[CHUNK_BYTES], buffer[IO_TEXT_ROOM(CHUNK_BYTES)];
};

static bool refill(io_text *text)
{
    text->at = text->filled = 0;
    while (text->status == FFL_OK && !text->filled && text->taken < text->input.bytes) {
        uint64_t left = text->input.bytes - text->taken;
        size_t count = left < CHUNK_BYTES ? (size_t)left : CHUNK_BYTES;
        text->status = ffl_io_read_at(text->input.file, text->taken, text->chunk, count, text->error);
        if (text->status == FFL_OK && text->taken == 0)
            text->status = ffl_io_decoder_open(&text->decoder, text->chunk, count, text->error);
        if (text->status == FFL_OK)
            text->filled =
                ffl_io_decode_text(&text->decoder, text->chunk, count, count == left, text->buffer);
        text->taken += count;
    }
    return text->filled > 0;
}

/* Each kind of line end comes as one '\n'. */
static inline int next_character(io_text *text)
{
    for (;;) {
        if (text->at == text->filled && !refill(text))
            return END;
        int character = (uint8_t)text->buffer[text->at++], previous = text->previous;
        text->previous = character;
        if (character != '\r' && character != '\n')
            return character == DOS_END ? ' ' : character ? character : '?';
        if (character == '\r' || previous != '\r') {
            text->line++;
            return '\n';
        }
    }
}

ffl_status ffl_io_text_open(const io_input *input, io_text **made, ffl_error *error)
{
    int channel;
    *made = NULL;
    IO_TRY(ffl_io_pick_channel(input, 1, false, &channel, error));
    io_text *text = *made = calloc(1, sizeof *text);
    if (!text)
        return IO_FAIL_MEMORY(error);
    text->input = (io_input){.file = input->file, .bytes = input->bytes};
    text->line = 1;
    return FFL_OK;
}

void ffl_io_text_close(void *text)
{
    if (text)
        ffl_io_decoder_close(&((io_text *)text)->decoder);
    free(text);
}

ffl_status ffl_io_text_line(io_text *text, char **line, ffl_error *error)
{
    size_t length = 0;
    int character;
    text->error = error;
    text->item_line = text->line;
    while ((character = next_character(text)) != END && character != '\n') {
        if (length == MAX_LINE)
            return IO_FAIL(error, FFL_ERROR_FORMAT, "line %lld is longer than %d characters",
                           text->line, MAX_LINE);
        text->item[length++] = (char)character;
    }
    text->item[length] = '\0';
    *line = character == END && length == 0 ? NULL : text->item;
    return text->status;
}

ffl_status ffl_io_text_word(io_text *text, const char **word, ffl_error *error)
{
    *word = text->item;
    if (text->is_put_back) {
        text->is_put_back = false;
        return FFL_OK;
    }
    text->error = error;
    int character = next_character(text);
    for (bool in_comment = false; character != END; character = next_character(text)) {
        in_comment = character == '#' || (in_comment && character != '\n');
        if (!in_comment && character > ' ')
            break;
    }
    text->item_line = text->line;
    size_t length = 0;
    for (; character > ' ' && length < MAX_LINE; character = next_character(text))
        text->item[length++] = (char)character;
    text->item[length] = '\0';
    return text->status;
}

void ffl_io_text_put_back(io_text *text)
{
    text->is_put_back = true;
}

static ffl_status next_number(io_text *text, const char **word, ffl_error *error)
{
    IO_TRY(ffl_io_text_word(text, word, error));
    return **word ? FFL_OK
                  : IO_FAIL(error, FFL_ERROR_FORMAT,
                            "the file is cut short: it ends on line %lld, where a number should be",
                            text->line);
}

/* A header is often written with another decimal mark than the heights, so it is asked last. */
ffl_status ffl_io_text_number(io_text *text, bool is_count, double *value, ffl_error *error)
{
    const char *word;
    IO_TRY(next_number(text, &word, error));
    bool has_comma = strchr(word, ',') != NULL;
    if (ffl_io_reads_two_ways(word) && (has_comma || is_count || text->notation.is_stated)) {
        io_notation of_count = {has_comma ? '.' : ',', .is_stated = true};
        return ffl_io_read_value(is_count ? &of_count : &text->notation, word, IO_EAST, text->item_line,
                                 value, error);
    }
    return ffl_io_parse_value(word, value)
               ? FFL_OK
               : IO_FAIL(error, FFL_ERROR_FORMAT, "line %lld: \"%.40s\" is not a number",
                         text->item_line, word);
}

long long ffl_io_text_line_number(const io_text *text)
{
    return text->item_line;
}

bool ffl_io_text_ended_line(const io_text *text)
{
    return text->previous == '\n' || text->previous == '\r' || text->previous == DOS_END;
}

uint64_t ffl_io_text_offset(const io_text *text)
{
    return text->taken - text->filled + text->at;
}

static ffl_status read_words(io_grid *grid, const ffl_window *part, float *values, ffl_error *error)
{
    io_text *text = grid->state;
    for (size_t i = 0; i < (size_t)part->width * (size_t)part->height; i++) {
        const char *word;
        double value;
        IO_TRY(next_number(text, &word, error));
        IO_TRY(ffl_io_read_value(&text->notation, word, IO_UP, text->item_line, &value, error));
        values[i] = ffl_io_to_float(value);
    }
    const char *extra = "";
    if (part->row + part->height == grid->height)
        IO_TRY(ffl_io_text_word(text, &extra, error));
    if (*extra)
        return IO_FAIL(error, FFL_ERROR_FORMAT,
                       "line %lld: there are more values than the %d x %d that its header states",
                       text->item_line, (int)grid->width, (int)grid->height);
    return FFL_OK;
}

/* A word that is no number is a key, and the next is its value. */
static ffl_status weigh_words(io_text *text, io_notation *notation, ffl_error *error)
{
    for (bool follows_key = false; !notation->mark;) {
        const char *word;
        double value;
        IO_TRY(ffl_io_text_word(text, &word, error));
        if (!*word)
            break;
        bool is_number = ffl_io_parse_value(word, &value);
        if (is_number && follows_key) {
            io_notation own = {.is_surveying = true};
            IO_TRY(ffl_io_read_value(&own, word, IO_EAST, text->item_line, &value, error));
            notation->header_has_commas |= own.mark == ',';
        } else if (is_number) {
            IO_TRY(ffl_io_read_value(notation, word, IO_UP, text->item_line, &value, error));
        }
        follows_key = !is_number;
    }
    return FFL_OK;
}

static ffl_status survey_words(void *user, ffl_error *error)
{
    io_text *text = user, *again;
    ffl_status status = ffl_io_text_open(&text->input, &again, error);
    if (status == FFL_OK)
        status = weigh_words(again, &text->notation, error);
    ffl_io_text_close(again);
    return status;
}

ffl_status ffl_io_text_grid_open(const io_input *input, io_grid *grid, io_text **text, ffl_error *error)
{
    IO_TRY(ffl_io_text_open(input, text, error));
    (*text)->notation = ffl_io_notation(input, survey_words, *text);
    grid->state = *text;
    grid->close = ffl_io_text_close;
    grid->read = read_words;
    grid->in_order = true;
    return FFL_OK;
}

bool ffl_io_text_head(const char *head, size_t length, char *plain, size_t size)
{
    char text[IO_TEXT_ROOM(HEAD_BYTES)] = "";
    io_decoder decoder;
    bool is_text = ffl_io_decoder_open(&decoder, head, length, NULL) == FFL_OK;
    length = is_text ? ffl_io_decode_text(&decoder, head, length < HEAD_BYTES ? length : HEAD_BYTES,
                                          false, text)
                     : 0;
    ffl_io_decoder_close(&decoder);
    length = length < size ? length : size - 1;
    for (size_t i = 0; i < length; i++) {
        int character = (uint8_t)text[i];
        is_text = is_text && (character >= ' ' || (character && strchr("\t\r\n\x1a", character)));
        plain[i] = (char)(character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character);
    }
    plain[length] = '\0';
    return is_text;
}
