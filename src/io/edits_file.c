/* Edits as files. */
#include "farfell/edits_file.h"

#include "io/output.h"

#include <stdlib.h>

static const char MAGIC[] = "FFLEDITS";
enum { MAGIC_BYTES = sizeof MAGIC - 1, FIRST_READ = 1 << 16 };

/* Stops early at anything that is not edits, so a huge file given by mistake is refused at once. */
static ffl_status read_all(FILE *file, const char *path, char **bytes, size_t *size, ffl_error *error)
{
    for (size_t capacity = FIRST_READ;; capacity *= 2) {
        char *larger = capacity > *size ? realloc(*bytes, capacity) : NULL;
        if (!larger)
            return IO_FAIL_MEMORY(error);
        *bytes = larger;
        *size += fread(larger + *size, 1, capacity - *size, file);
        if (ferror(file))
            return IO_FAIL(error, FFL_ERROR_IO, "cannot read %s: %s", path, strerror(errno));
        if (*size < capacity || memcmp(larger, MAGIC, MAGIC_BYTES) != 0)
            return FFL_OK;
    }
}

ffl_status ffl_edits_read_file(const ffl_world *world, const char *path,
                               const ffl_edits_options *options, ffl_edits **edits, ffl_error *error)
{
    IO_NEED(edits, error);
    *edits = NULL;
    IO_NEED(path, error);
    FILE *file = ffl_os_open_stream(path);
    if (!file)
        return IO_FAIL(error, FFL_ERROR_IO, "cannot open %s: %s", path, strerror(errno));
    char *bytes = NULL;
    size_t size = 0;
    ffl_status status = read_all(file, path, &bytes, &size, error);
    fclose(file);
    if (status == FFL_OK)
        status = ffl_edits_load(world, bytes, size, options, edits, error);
    free(bytes);
    if (status == FFL_ERROR_FORMAT || status == FFL_ERROR_VERSION)
        ffl_io_locate(error, "%s", path);
    return status;
}

static bool holds_something_else(const char *path)
{
    os_facts facts;
    if (!ffl_os_path_facts(path, &facts) || facts.kind != OS_FILE)
        return false;
    char head[MAGIC_BYTES];
    int file = ffl_os_open(path);
    int64_t count = file < 0 ? -1 : ffl_os_read_at(file, 0, head, sizeof head);
    ffl_os_close(file);
    return count < 0 || memcmp(head, MAGIC, (size_t)count) != 0;
}

ffl_status ffl_edits_write_file(const ffl_edits *edits, const char *path, ffl_error *error)
{
    IO_NEED(path, error);
    size_t size;
    IO_TRY(ffl_edits_save(edits, NULL, 0, &size, error));
    if (holds_something_else(path))
        return IO_FAIL(error, FFL_ERROR_IO,
                       "%s does not hold edits, so it is kept; save them elsewhere", path);
    void *bytes = malloc(size);
    ffl_status status =
        bytes ? ffl_edits_save(edits, bytes, size, &size, error) : IO_FAIL_MEMORY(error);
    if (status == FFL_OK)
        status = ffl_io_write_file(path, bytes, size, error);
    free(bytes);
    return status;
}
