#include "io/report.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* The length of the printable UTF-8 character at `at`, or 0. */
static int character_length(const unsigned char *at)
{
    if (at[0] < 0x80)
        return at[0] >= 0x20 && at[0] != 0x7f;
    if (at[0] < 0xc2 || at[0] > 0xf4)
        return 0;
    int length = at[0] < 0xe0 ? 2 : at[0] < 0xf0 ? 3 : 4;
    for (int i = 1; i < length; i++)
        if ((at[i] & 0xc0) != 0x80)
            return 0;
    bool overlong = (at[0] == 0xe0 && at[1] < 0xa0) || (at[0] == 0xf0 && at[1] < 0x90);
    bool no_character = (at[0] == 0xed && at[1] >= 0xa0) || (at[0] == 0xf4 && at[1] >= 0x90);
    return overlong || no_character ? 0 : length;
}

/* Messages quote paths and files' content, which may hold line breaks or terminal escapes. */
void ffl_io_make_printable(char *text)
{
    while (*text) {
        int length = character_length((const unsigned char *)text);
        if (length == 0)
            *text++ = '?';
        text += length;
    }
}

void ffl_io_error(ffl_error *error, ffl_status status, const char *format, ...)
{
    if (!error)
        return;
    ffl_error made = {.status = (int32_t)status, .node = FFL_NO_NODE};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.message, sizeof made.message, format, arguments);
    va_end(arguments);
    ffl_io_make_printable(made.message);
    *error = made;
}

void ffl_io_locate(ffl_error *error, const char *format, ...)
{
    if (!error)
        return;
    char place[sizeof error->message / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    ffl_error placed;
    ffl_io_error(&placed, (ffl_status)error->status, "%s: %s", place, error->message);
    memcpy(error->message, placed.message, sizeof placed.message);
}

void ffl_io_note(const ffl_listener *listener, const char *format, ...)
{
    if (!listener->note)
        return;
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    ffl_io_make_printable(text);
    listener->note(listener->user, text);
}

void ffl_io_list_add(char *text, size_t size, const char *word)
{
    size_t used = strlen(text);
    snprintf(text + used, size - used, "%s%s", used ? ", " : "", word);
}

void ffl_io_options_give(void *theirs, size_t their_size, const void *defaults, size_t our_size)
{
    uint32_t size = (uint32_t)their_size;
    if (!theirs || their_size < sizeof size)
        return;
    memset(theirs, 0, their_size);
    memcpy(theirs, defaults, their_size < our_size ? their_size : our_size);
    memcpy(theirs, &size, sizeof size);
}

ffl_status ffl_io_options_take(void *ours, size_t our_size, const void *theirs, ffl_error *error)
{
    if (!theirs)
        return FFL_OK;
    uint32_t size;
    memcpy(&size, theirs, sizeof size);
    if (size < sizeof size)
        return IO_FAIL(error, FFL_ERROR_ARGUMENT, "the options were not filled by their init call");
    if (size > our_size)
        return IO_FAIL(error, FFL_ERROR_VERSION, "the options are those of a newer Farfell than %s",
                       FFL_VERSION);
    memcpy(ours, theirs, size);
    return FFL_OK;
}

static bool report_step(void *user, double done)
{
    const io_step *step = user;
    return step->whole->report(step->whole->user, step->from + done * (step->to - step->from));
}

const ffl_monitor *ffl_io_step(io_step *step, const ffl_monitor *whole, double from, double to)
{
    *step = (io_step){{report_step, step}, whole, from, to};
    return whole && whole->report ? &step->monitor : NULL;
}

ffl_status ffl_io_poll(const ffl_monitor *monitor, double done, ffl_error *error)
{
    if (monitor && monitor->report && !monitor->report(monitor->user, done))
        return IO_FAIL(error, FFL_ERROR_CANCELLED, "cancelled");
    return FFL_OK;
}
