#include "io/json.h"

#include "io/number.h"
#include "io/read/grid.h"
#include "io/read/unicode.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_JSON_BYTES = 1 << 28 }; /* several times the manifest of the largest export */

typedef struct feed {
    const char *at, *end;
    bool lacked_memory;
} feed;

/* Jansson's lexer drops a character that it has no room for. It gets them one by one, so that errno can
 * be seen after each. */
static size_t give_character(void *buffer, size_t room, void *user)
{
    (void)room;
    feed *text = user;
    text->lacked_memory = text->lacked_memory || errno == ENOMEM;
    if (text->lacked_memory || text->at == text->end)
        return 0;
    *(char *)buffer = *text->at++;
    return 1;
}

ffl_status ffl_io_parse_json(const char *text, size_t bytes, size_t flags, json_t **json,
                             ffl_error *error)
{
    *json = NULL;
    json_error_t fault;
    errno = 0;
    feed from = {text, text + bytes, false};
    *json = json_load_callback(give_character, &from, flags, &fault);
    if (from.lacked_memory || errno == ENOMEM) {
        json_decref(*json);
        *json = NULL;
        return IO_FAIL_MEMORY(error);
    }
    return *json ? FFL_OK : IO_FAIL(error, FFL_ERROR_FORMAT, "line %d: %s", fault.line, fault.text);
}

static ffl_status load(int file, size_t flags, json_t **json, ffl_error *error)
{
    os_facts facts;
    if (file < 0 || !ffl_os_file_facts(file, &facts))
        return IO_FAIL(error, FFL_ERROR_IO, "%s", strerror(errno));
    if (facts.kind != OS_FILE || facts.bytes > MAX_JSON_BYTES)
        return IO_FAIL(error, FFL_ERROR_IO, "it is not an ordinary file of up to %d MiB",
                       MAX_JSON_BYTES >> 20);
    size_t count = (size_t)facts.bytes, length;
    char *bytes = malloc(count + 1), *text = NULL;
    ffl_status status = bytes ? ffl_io_read_at(file, 0, bytes, count, error) : IO_FAIL_MEMORY(error);
    if (status == FFL_OK)
        status = ffl_io_to_utf8(bytes, count, &text, &length, error);
    free(bytes);
    if (status == FFL_OK)
        status = ffl_io_parse_json(text, length, flags, json, error);
    free(text);
    return status;
}

ffl_status ffl_io_load_json(const char *path, size_t flags, json_t **json, ffl_error *error)
{
    *json = NULL;
    int file = ffl_os_open(path);
    ffl_status status = load(file, flags, json, error);
    ffl_os_close(file);
    return status;
}

char *ffl_io_json_text(const json_t *json, size_t flags)
{
    size_t bytes = json_dumpb(json, NULL, 0, flags);
    char *text = bytes ? calloc(bytes + 1, 1) : NULL;
    if (text && json_dumpb(json, text, bytes, flags) == bytes)
        return text;
    free(text);
    return NULL;
}

ffl_status ffl_io_write_json(json_t *json, size_t flags, io_output *output)
{
    char *text = ffl_io_json_text(json, flags);
    json_decref(json);
    ffl_status status =
        text ? ffl_io_output_write(output, text, strlen(text)) : IO_FAIL_MEMORY(output->error);
    free(text);
    return status;
}

/* The significant digits at which a number, or each in a list, reads back the same. */
static int digits_for(const json_t *json)
{
    enum { USUAL_DIGITS = 15, ALL_DIGITS = 17 };
    int digits = json_is_object(json) ? ALL_DIGITS : USUAL_DIGITS;
    for (size_t i = 0; i < json_array_size(json); i++) {
        int needed = digits_for(json_array_get(json, i));
        digits = needed > digits ? needed : digits;
    }
    if (!json_is_real(json))
        return digits;
    text_numeral numeral = ffl_number_exact(json_real_value(json));
    int count = 0;
    for (const char *at = numeral.text + strspn(numeral.text, "-0."); *at && *at != 'e'; at++)
        count += *at != '.';
    return count > USUAL_DIGITS ? ALL_DIGITS : USUAL_DIGITS;
}

static ffl_status write_members(json_t *json, io_output *output)
{
    const char *before = "{\n  ";
    for (void *at = json_object_iter(json); at;
         at = json_object_iter_next(json, at), before = ",\n  ") {
        json_t *value = json_object_iter_value(at);
        IO_TRY(ffl_io_output_write(output, before, strlen(before)));
        IO_TRY(ffl_io_write_json(json_pack("{sO}", json_object_iter_key(at), value),
                                 JSON_EMBED | (size_t)JSON_REAL_PRECISION(digits_for(value)), output));
    }
    return ffl_io_output_write(output, "\n}\n", 3);
}

ffl_status ffl_io_write_json_for_people(json_t *json, io_output *output)
{
    ffl_status status = json ? write_members(json, output) : IO_FAIL_MEMORY(output->error);
    json_decref(json);
    return status;
}

json_t *ffl_io_json_number(double value)
{
    bool is_whole = value == floor(value) && fabs(value) < 0x1p53;
    return is_whole ? json_integer((json_int_t)value) : json_real(value);
}
