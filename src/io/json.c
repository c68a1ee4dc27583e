#include "io/json.h"

#include "io/read/grid.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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
    if (bytes >= 2 && (memcmp(text, "\xff\xfe", 2) == 0 || memcmp(text, "\xfe\xff", 2) == 0))
        return IO_FAIL(error, FFL_ERROR_FORMAT, "it is UTF-16, and JSON must be saved as UTF-8");
    size_t mark = bytes >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    json_error_t fault;
    errno = 0;
    feed from = {text + mark, text + bytes, false};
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
    struct stat facts;
    if (file < 0 || fstat(file, &facts) != 0)
        return IO_FAIL(error, FFL_ERROR_IO, "%s", strerror(errno));
    if (!S_ISREG(facts.st_mode) || facts.st_size > MAX_JSON_BYTES)
        return IO_FAIL(error, FFL_ERROR_IO, "it is not an ordinary file of up to %d MiB",
                       MAX_JSON_BYTES >> 20);
    size_t bytes = (size_t)facts.st_size;
    char *text = malloc(bytes + 1);
    ffl_status status = text ? ffl_io_read_at(file, 0, text, bytes, error) : IO_FAIL_MEMORY(error);
    if (status == FFL_OK)
        status = ffl_io_parse_json(text, bytes, flags, json, error);
    free(text);
    return status;
}

ffl_status ffl_io_load_json(const char *path, size_t flags, json_t **json, ffl_error *error)
{
    *json = NULL;
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    ffl_status status = load(file, flags, json, error);
    if (file >= 0)
        close(file);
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
