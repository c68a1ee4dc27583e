#include "console.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { BAR_WIDTH = 30 };
static const double BAR_DELAY_S = 0.3, BAR_INTERVAL_S = 0.1, ESTIMATE_AFTER_S = 1, MINUTE_S = 60;

void cli_clear_bar(cli_console *console)
{
    if (console->bar_is_shown)
        fputs("\r\033[K", stderr);
    console->bar_is_shown = false;
}

static void draw_bar(cli_console *console, double done)
{
    double time = cli_now(), spent = time - console->started;
    if (spent < BAR_DELAY_S || time - console->drawn < BAR_INTERVAL_S)
        return;
    char bar[BAR_WIDTH + 1] = "", left[32] = "";
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < done * BAR_WIDTH ? '#' : '.';
    if (spent > ESTIMATE_AFTER_S && (done > 0.02 || (done > 0 && spent > MINUTE_S))) {
        double seconds = spent * (1 - done) / done;
        bool is_long = seconds > 3 * MINUTE_S;
        snprintf(left, sizeof left, "  %.0f %s left", is_long ? seconds / MINUTE_S : seconds,
                 is_long ? "min" : "s");
    }
    fprintf(stderr, "\r[%s] %3.0f%%%s\033[K", bar, 100 * done, left);
    console->drawn = time;
    console->bar_is_shown = true;
}

static bool report(void *user, double done)
{
    cli_console *console = user;
    if (console->draws_bar)
        draw_bar(console, done);
    return !cli_was_interrupted();
}

static void hear(void *user, const char *text)
{
    cli_console *console = user;
    cli_text note = cli_word_note(console->request, text);
    if (!*note.text)
        return;
    cli_clear_bar(console);
    fprintf(stderr, "farfell: note: %s\n", note.text);
}

void cli_console_init(cli_console *console, const cli_request *request)
{
    *console = (cli_console){.monitor = {report, console},
                             .listener = {hear, console},
                             .request = request,
                             .draws_bar = !request->quiet && cli_has_terminal(),
                             .started = cli_now()};
}

void cli_note(cli_console *console, const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    console->listener.note(console->listener.user, text);
}

void cli_summarise(cli_console *console, const char *format, ...)
{
    if (console->request->quiet)
        return;
    cli_clear_bar(console);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fprintf(stderr, " (%.2f s)\n", cli_now() - console->started);
}

int cli_finish(cli_console *console, ffl_status status, const ffl_error *error)
{
    cli_clear_bar(console);
    if (status == FFL_ERROR_CANCELLED) {
        fprintf(stderr, "farfell: interrupted; %s\n",
                console->after_interrupt ? console->after_interrupt : "no file was changed");
        cli_end_by_interrupt();
        return EXIT_BAD_INPUT;
    }
    if (status != FFL_OK) {
        fprintf(stderr, "farfell: %s\n", cli_word_error(console->request, error).text);
        return status == FFL_ERROR_ARGUMENT ? EXIT_BAD_USAGE : EXIT_BAD_INPUT;
    }
    if (fflush(stdout) == 0 && !ferror(stdout))
        return 0;
    fprintf(stderr, "farfell: cannot write standard output: %s\n", strerror(errno));
    return EXIT_BAD_INPUT;
}
