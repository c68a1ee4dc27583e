/* JSON to and from files. Jansson by itself takes want of memory for a damaged file, and may print on
 * past a gap. */
#ifndef FFL_IO_JSON_H
#define FFL_IO_JSON_H

#include "io/output.h"

#include <jansson.h>

/* `flags` are Jansson's. Fails with FFL_ERROR_IO if there is no ordinary file to read, and with
 * FFL_ERROR_FORMAT if it is not JSON. Messages leave the file's name to the caller. */
ffl_status ffl_io_load_json(const char *path, size_t flags, json_t **json, ffl_error *error);
ffl_status ffl_io_parse_json(const char *text, size_t bytes, size_t flags, json_t **json,
                             ffl_error *error);

/* Free it with free. NULL without memory, or if `json` is NULL. */
char *ffl_io_json_text(const json_t *json, size_t flags);

/* Both take over `json`, which is NULL if there was no memory for it. The second is for an object: it
 * gives each member a line, and numbers no needless digits. */
ffl_status ffl_io_write_json(json_t *json, size_t flags, io_output *output);
ffl_status ffl_io_write_json_for_people(json_t *json, io_output *output);

/* A whole number is printed with no point. */
json_t *ffl_io_json_number(double value);

#endif
