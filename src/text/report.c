#include "text/report.h"

#include "shared/describe.h"
#include "shared/sized.h"
#include "shared/spelling.h"

#include <stdlib.h>

void ffl_text_error(ffl_error *error, ffl_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ffl_describe(error, status, "", format, arguments);
    va_end(arguments);
}

void ffl_text_locate(ffl_error *error, const char *place, int line)
{
    char number[16] = "";
    if (line)
        snprintf(number, sizeof number, ":%d", line);
    ffl_error placed;
    ffl_text_error(&placed, (ffl_status)error->status, "%.*s%s: %s", (int)sizeof error->message / 2,
                   place, number, error->message);
    memcpy(error->message, placed.message, sizeof placed.message);
}

ffl_status ffl_text_take_options(void *ours, size_t our_size, const void *theirs, ffl_error *error)
{
    ffl_status status = theirs ? ffl_sized_copy(ours, our_size, theirs) : FFL_OK;
    if (status != FFL_OK)
        ffl_text_error(error, status, "the options %s",
                       status == FFL_ERROR_ARGUMENT
                           ? "were not filled by their init call"
                           : "use a field from a Farfell newer than " FFL_VERSION);
    return status;
}

bool ffl_is_word(const char *text, const char *word)
{
    while (*word && ffl_folded(*text) == *word)
        text++, word++;
    return !*text && !*word;
}

char *ffl_text_copy(const char *text)
{
    size_t bytes = strlen(text) + 1;
    char *copy = malloc(bytes);
    return copy ? memcpy(copy, text, bytes) : NULL;
}

/* The capacity is the count's next power of two, so it need not be kept. */
void *ffl_text_grow(void *items, size_t count, size_t size)
{
    return count & (count - 1) ? items : realloc(items, (count ? 2 * count : 1) * size);
}
