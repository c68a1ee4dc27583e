/* farfell-view: fly over a world and tune it, or take a picture of it. */
#include "input.h"
#include "journey.h"
#include "panel/panel.h"
#include "panel/ui.h"
#include "request/system.h"
#include "screenshot.h"

#include <stdio.h>
#include <string.h>

static const double WATCH_SECONDS = 0.25;
/* After a longer pause than this, the camera does not leap to make up for it. */
static const double LONGEST_STEP = 0.25;

static double now(void)
{
    return (double)SDL_GetPerformanceCounter() / (double)SDL_GetPerformanceFrequency();
}

static void set_title(const app *a)
{
    const document *d = &a->document;
    char title[PATH_BYTES + 128];
    snprintf(title, sizeof title, "%s%s%s%s - Farfell", document_name(d),
             document_is_unsaved(d) ? "*" : "",
             d->problem.status != FFL_OK ? " (error)"
             : d->changed_outside        ? " (changed on disk)"
                                         : "",
             a->question != ASK_NOTHING ? " (waiting for an answer)" : "");
    if (strcmp(title, SDL_GetWindowTitle(a->window.handle)) != 0)
        SDL_SetWindowTitle(a->window.handle, title);
}

static void snap(app *a, const target *screen)
{
    char path[32];
    ffl_error error;
    int number = 1;
    do
        snprintf(path, sizeof path, "farfell-%04d.png", number++);
    while (file_exists(path));
    if (screenshot_take(a, path, screen->width, screen->height, &error))
        app_notify(a, false, "Saved %s", path);
    else
        app_notify(a, true, "%s", error.message);
    a->wants_screenshot = false;
}

static void collect_export(app *a)
{
    const struct export_task *task = &a->exporter.task;
    if (!export_collect(&a->exporter))
        return;
    if (task->error.status == FFL_OK)
        app_notify(a, false, "Exported %s", task->path);
    else
        app_notify(a, true, "%s", task->error.message);
}

static void use_tool(app *a, double seconds)
{
    int width, height;
    ffl_error error;
    SDL_GetWindowSize(a->window.handle, &width, &height);
    const sight s = {&a->camera, a->stage.terrain.stream, width, height,
                     height / (2 * tan(a->settings.field_of_view * RADIANS_PER_DEGREE / 2))};
    if (a->ride.aboard || !s.ground) {
        tool_let_go(&a->tool, &a->document);
        return;
    }
    if (!tool_run(&a->tool, &a->document, &s, seconds, &error))
        app_notify(a, true, "%s", error.message);
    tool_draw(&a->tool, &a->document, &s);
}

static bool run_frame(app *a, input *in, double seconds, ffl_error *error)
{
    target screen = {0};
    steering steer = input_gather(in, a, seconds);
    steer.loading = !a->stage.terrain.frame || !a->stage.terrain.frame->settled;
    ui_begin_frame();
    panel_run(a);
    journey_run(a, &steer, seconds);
    if (!a->ride.aboard)
        camera_move(&a->camera, &steer, a->stage.terrain.stream,
                    ffl_world_get_info(a->document.world)->sea_level, seconds);
    use_tool(a, seconds);
    SDL_GL_GetDrawableSize(a->window.handle, &screen.width, &screen.height);
    screen.width = screen.width > 0 ? screen.width : 1;
    screen.height = screen.height > 0 ? screen.height : 1;
    if (a->wants_screenshot)
        snap(a, &screen);
    /* A chunk that cannot be built is no reason to stop: the next edit may mend it. */
    if (!app_stream(a, screen.width, screen.height, seconds, DO_NOT_WAIT, error))
        app_notify(a, true, "%s", error->message);
    bool drawn = a->stage.terrain.frame &&
                 stage_draw(&a->stage, &a->camera, &a->settings, a->clock, false, &screen, error);
    ui_end_frame();
    SDL_GL_SwapWindow(a->window.handle);
    return drawn;
}

/* For an end that could not ask the user: a signal, or a failure of the graphics. */
static void rescue_edits(app *a)
{
    char path[PATH_BYTES];
    if (a->quit || !document_is_unsaved(&a->document))
        return;
    if (document_rescue(&a->document, path))
        fprintf(stderr, "farfell-view: the unsaved recipe is in %s%s\n", path,
                diggings_are_unsaved(&a->document.diggings) ? ", with its edits beside it" : "");
    else
        fprintf(stderr, "farfell-view: the unsaved recipe is lost: %s\n", a->document.problem.message);
}

static bool interact(app *a, ffl_error *error)
{
    input in = {0};
    bool working = true;
    double last = now(), next_watch = 0;
    ui_open(a->window.handle, a->window.context);
    while (working && !a->quit && !in.interrupted) {
        double seconds = now() - last;
        last += seconds;
        a->clock += seconds;
        a->frame_seconds += (seconds - a->frame_seconds) * fmin(1, 4 * seconds);
        if (a->clock > next_watch) {
            document_watch(&a->document);
            next_watch = a->clock + WATCH_SECONDS;
        }
        collect_export(a);
        working = run_frame(a, &in, fmin(seconds, LONGEST_STEP), error);
        set_title(a);
        if (SDL_GetWindowFlags(a->window.handle) & SDL_WINDOW_MINIMIZED)
            SDL_WaitEventTimeout(NULL, (int)(WATCH_SECONDS * 1000));
    }
    rescue_edits(a);
    ui_close();
    return working;
}

static bool photograph(app *a, ffl_error *error)
{
    const char *path = a->request->view.screenshot;
    const camera *c = &a->camera;
    /* A camera on the train keeps clear of the ground, so it must see that first. */
    if (a->ride.aboard && !app_stream(a, a->resolution[0], a->resolution[1], 0, WAIT_FOR_ALL, error))
        return false;
    journey_settle_camera(a);
    if (!screenshot_take(a, path, a->resolution[0], a->resolution[1], error))
        return false;
    if (!a->request->quiet)
        fprintf(stderr, "%s: %llu terrain triangles from --camera=%.2f,%.2f,%.2f,%.1f,%.1f\n", path,
                (unsigned long long)a->stage.triangles, c->position[0], c->position[1], c->position[2],
                c->heading, c->pitch);
    return true;
}

int main(int argc, char **argv)
{
    static cli_request request;
    static app a;
    const cli_command *view;
    ffl_error error;
    int status = 0;
    cli_start_process(&argc, &argv);
    if (cli_find_command("view", &view, &error) != FFL_OK ||
        cli_parse(view, argc - 1, argv + 1, &request, &error) != FFL_OK) {
        status = EXIT_BAD_USAGE;
    } else if (request.help) {
        cli_print_help(view);
    } else if (request.version) {
        printf("farfell-view %s\n", ffl_version());
    } else {
        status = !(app_open(&a, &request, &error) &&
                   (request.view.screenshot ? photograph(&a, &error) : interact(&a, &error)));
        app_close(&a);
    }
    if (status != 0)
        fprintf(stderr, "farfell-view: %s\n", cli_word_error(&request, &error).text);
    cli_request_free(&request);
    return status;
}
