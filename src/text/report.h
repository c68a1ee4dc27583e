/* Failures, and the few things that ISO C lacks. */
#ifndef FFL_TEXT_REPORT_H
#define FFL_TEXT_REPORT_H

#include "farfell/text.h"

#if defined(__clang__) || (defined(__GNUC__) && !defined(_WIN32))
#define TEXT_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#else
#define TEXT_PRINTF(format_at)
#endif

/* Fills `error`, which may be NULL and whose old message the arguments may quote. */
void ffl_text_error(ffl_error *error, ffl_status status, const char *format, ...) TEXT_PRINTF(3);

/* Puts `place`, and `line` unless it is 0, before the message. */
void ffl_text_locate(ffl_error *error, const char *place, int line);

/* Fills `error` and is `status`. A macro, so that analysers see which status comes back. */
#define TEXT_FAIL(error, status, ...) (ffl_text_error(error, status, __VA_ARGS__), (status))
#define TEXT_FAIL_MEMORY(error) TEXT_FAIL(error, FFL_ERROR_MEMORY, "out of memory")

#define TEXT_TRY(call)                                                                                 \
    do {                                                                                               \
        ffl_status outcome_ = (call);                                                                  \
        if (outcome_ != FFL_OK)                                                                        \
            return outcome_;                                                                           \
    } while (0)

#define TEXT_NEED(pointer, error)                                                                      \
    TEXT_TRY((pointer) ? FFL_OK : TEXT_FAIL(error, FFL_ERROR_ARGUMENT, "%s is NULL", #pointer))

/* As ffl_sized_copy, with a message. `theirs` may be NULL. */
ffl_status ffl_text_take_options(void *ours, size_t our_size, const void *theirs, ffl_error *error);

/* Whether `text` is the lower-case `word`, in any letter case. */
bool ffl_is_word(const char *text, const char *word);

/* The caller frees it. NULL without memory. */
char *ffl_text_copy(const char *text);

/* Makes room for one more after `count` items of `size` bytes. NULL, with `items` kept, without memory.
 */
void *ffl_text_grow(void *items, size_t count, size_t size);

#endif
