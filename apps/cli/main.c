/* farfell: finds the command, and runs it. */
#include "io/os/os.h"
#include "scene.h"

#include <errno.h>
#include <string.h>

/* `words` starts with a slot for the program's name. */
static ffl_status start_viewer(const char *own_name, char **words, ffl_error *error)
{
    char own[OS_MAX_PATH], path[OS_MAX_PATH + 16];
    ffl_os_program_path(own);
    if (!*own)
        snprintf(own, sizeof own, "%s", own_name);
    const char *slash = strrchr(own, '/');
    snprintf(path, sizeof path, "%.*sfarfell-view", slash ? (int)(slash + 1 - own) : 0, own);
    words[0] = path;
    cli_become(words);
    words[0] = NULL;
    return CLI_FAIL(
        error, FFL_ERROR_IO,
        "cannot start the viewer, %s: %s. It is a separate program, built when SDL2 and its other "
        "libraries are installed; scripts/build does both",
        path, strerror(errno));
}

static ffl_status run_command(cli_scene *scene)
{
    cli_console_init(&scene->console, &scene->request);
    switch (scene->request.command->bit) {
    case CLI_MAP:
        return cli_map(scene);
    case CLI_MESH:
        return cli_mesh(scene);
    case CLI_EXPORT:
        return cli_export(scene);
    case CLI_CHECK:
        return cli_check(scene);
    case CLI_CACHE:
        return cli_cache(scene);
    case CLI_ROUTE:
        return cli_route(scene);
    case CLI_INFO:
        return cli_info(scene);
    default:
        return cli_recipe(scene);
    }
}

static ffl_status run(cli_scene *scene, int count, char **words)
{
    if (count < 2) {
        cli_print_overview(stderr);
        return CLI_MISUSE(&scene->error, "no command was given");
    }
    if (strcmp(words[1], "--version") == 0) {
        printf("farfell %s\n", ffl_version());
        return FFL_OK;
    }
    bool wants_help =
        !strcmp(words[1], "--help") || !strcmp(words[1], "-h") || !strcmp(words[1], "help");
    if (wants_help && count == 2) {
        cli_print_overview(stdout);
        return FFL_OK;
    }
    const cli_command *command;
    CLI_TRY(cli_find_command(words[1 + wants_help], &command, &scene->error));
    if (!wants_help && command->bit == CLI_VIEW)
        return start_viewer(words[0], words + 1, &scene->error);
    if (!wants_help)
        CLI_TRY(cli_parse(command, count - 2, words + 2, &scene->request, &scene->error));
    if (!wants_help && !scene->request.help)
        return run_command(scene);
    cli_print_help(command);
    return FFL_OK;
}

int main(int count, char **words)
{
    cli_start_process(&count, &words);
    cli_scene scene = {.console.request = &scene.request};
    ffl_status status = run(&scene, count, words);
    cli_scene_free(&scene);
    return cli_finish(&scene.console, status, &scene.error);
}
