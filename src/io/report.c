#include "io/report.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void ffl_io_locate(ffl_error *error, const char *format, ...)
{
    if (!error)
        return;
    char place[sizeof error->message / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    ffl_text_locate(error, place, 0);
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
    ffl_make_printable(text);
    listener->note(listener->user, text);
}

void ffl_io_list_add(char *text, size_t size, const char *word)
{
    size_t used = strlen(text);
    snprintf(text + used, size - used, "%s%s", used ? ", " : "", word);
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
