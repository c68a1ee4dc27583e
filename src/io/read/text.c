#include "io/read/text.h"

#include "io/number.h"
#include "io/path.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BUFFER_BYTES = 1 << 16, MAX_LINE = 4096, MAX_NUMBER = 64, END = -1, DOS_END = 0x1a };

struct io_text {
    int file;
    uint64_t bytes, buffer_start;
    size_t at, filled;
    size_t unit, low_byte; /* of a character: its bytes, and which holds ASCII */
    long long line, item_line;
    int previous;
    bool is_put_back;
    ffl_status status;
    ffl_error *error;
    char item[MAX_LINE + 1];
    uint8_t buffer[BUFFER_BYTES];
};

/* Returns the length of the byte order mark. */
static size_t read_mark(const void *head, size_t length, size_t *unit, size_t *low_byte)
{
    *low_byte = length >= 2 && memcmp(head, "\xfe\xff", 2) == 0;
    *unit = *low_byte || (length >= 2 && memcmp(head, "\xff\xfe", 2) == 0) ? 2 : 1;
    return *unit == 2 ? 2 : length >= 3 && memcmp(head, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

static int character_at(const uint8_t *at, size_t unit, size_t low_byte)
{
    return unit == 2 && at[1 - low_byte] ? '?' : at[low_byte];
}

static bool refill(io_text *text)
{
    text->buffer_start += text->filled;
    uint64_t left = text->bytes - text->buffer_start;
    text->at = 0;
    text->filled = left < BUFFER_BYTES ? (size_t)left : BUFFER_BYTES;
    if (text->status == FFL_OK)
        text->status =
            ffl_io_read_at(text->file, text->buffer_start, text->buffer, text->filled, text->error);
    if (text->status != FFL_OK)
        text->filled = 0;
    return text->filled >= text->unit;
}

/* Each kind of line end comes as one '\n'. */
static inline int next_character(io_text *text)
{
    for (;;) {
        if (text->at + text->unit > text->filled && !refill(text))
            return END;
        int character = character_at(text->buffer + text->at, text->unit, text->low_byte),
            previous = text->previous;
        text->at += text->unit;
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
    text->file = input->file;
    text->bytes = input->bytes;
    text->line = 1;
    text->error = error;
    refill(text);
    text->at = read_mark(text->buffer, text->filled, &text->unit, &text->low_byte);
    return text->status;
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

bool ffl_io_parse_value(const char *word, double *value)
{
    if (ffl_io_parse_number(word, value))
        return true;
    *value = NAN;
    if (ffl_io_is_among(word, "nan -nan +nan na n/a #n/a null nodata"))
        return true;
    char pointed[MAX_NUMBER];
    char *comma =
        snprintf(pointed, sizeof pointed, "%s", word) < MAX_NUMBER ? strchr(pointed, ',') : NULL;
    if (!comma || comma == pointed || !comma[1])
        return false;
    *comma = '.';
    return ffl_io_parse_number(pointed, value);
}

ffl_status ffl_io_text_number(io_text *text, double *value, ffl_error *error)
{
    const char *word;
    IO_TRY(ffl_io_text_word(text, &word, error));
    if (!*word)
        return IO_FAIL(error, FFL_ERROR_FORMAT,
                       "the file is cut short: it ends on line %lld, where a number should be",
                       text->line);
    if (!ffl_io_parse_value(word, value))
        return IO_FAIL(error, FFL_ERROR_FORMAT,
                       "line %lld: \"%.40s\" is not a number; values are parted by spaces",
                       text->item_line, word);
    return FFL_OK;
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
    return text->buffer_start + text->at;
}

static ffl_status read_words(io_grid *grid, const ffl_window *part, float *values, ffl_error *error)
{
    io_text *text = grid->state;
    for (size_t i = 0; i < (size_t)part->width * (size_t)part->height; i++) {
        double value;
        IO_TRY(ffl_io_text_number(text, &value, error));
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

ffl_status ffl_io_text_grid_open(const io_input *input, io_grid *grid, io_text **text, ffl_error *error)
{
    ffl_status status = ffl_io_text_open(input, text, error);
    grid->state = *text;
    grid->close = free;
    grid->read = read_words;
    grid->in_order = true;
    return status;
}

bool ffl_io_text_head(const char *head, size_t length, char *plain, size_t size)
{
    size_t unit, low_byte, used = 0;
    for (size_t at = read_mark(head, length, &unit, &low_byte); at + unit <= length && used + 1 < size;
         at += unit) {
        int character = character_at((const uint8_t *)head + at, unit, low_byte);
        if (character < ' ' && (!character || !strchr("\t\r\n\x1a", character)))
            return false;
        plain[used++] =
            (char)(character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character);
    }
    plain[used] = '\0';
    return true;
}
