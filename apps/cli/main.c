/* farfell: finds the command, and prints help. */
#include "scene.h"
#include "shared/spelling.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

typedef struct command {
    const char *name;
    unsigned bit;
    ffl_status (*run)(cli_scene *scene); /* NULL for the viewer, which is a program of its own */
    const char *usage, *summary, *examples;
} command;

static const command COMMANDS[] = {
    {"map", CLI_MAP, cli_map, "SOURCE -o FILE", "Write one layer as a raster",
     "  farfell map hills --layer relief -o hills.png\n"
     "  farfell map hills --seed 7 --origin 1e9,-1e9 --size 1009 --spacing 2 -o far.r16\n"
     "  farfell map dem.tif --spacing 30 -o dem.exr\n"},
    {"mesh", CLI_MESH, cli_mesh, "SOURCE -o FILE",
     "Write a mesh: a full grid, or few triangles within an error",
     "  farfell mesh ridges --size 513 -o ridges.glb\n"
     "  farfell mesh heights.png --range 0,800 --pixel-size 10 --max-error 1 --bake -o light.glb\n"
     "  farfell mesh dem.tif --max-triangles 500000 --print-width 150 --base 3 -o print.stl\n"},
    {"export", CLI_EXPORT, cli_export, "SOURCE -o DIR",
     "Write tiles, and all else that an engine needs",
     "  farfell export islands --for unreal --tiles 2x2 -o unreal\n"
     "  farfell export dem.tif --for unity --size 2049 -o unity\n"
     "  farfell export hills --for 3dtiles --tiles 2x2 --quantize --compress -o web\n"
     "  farfell export alpine --for godot --tiles 16x16 --shard 3/8 -o godot\n"},
    {"check", CLI_CHECK, cli_check, "DIR", "List what an export lacks", "  farfell check unreal\n"},
    {"route", CLI_ROUTE, cli_route, "SOURCE -o FILE", "Plan a railway or a road, and write it",
     "  farfell route islands --length 20000 -o line.csv\n"
     "  farfell route hills --from 0,0 --to 3000,1000 --way road -o road.geojson\n"
     "  farfell route hills --leg 2 --west --length 2000 -o track.glb\n"},
    {"info", CLI_INFO, cli_info, "SOURCE", "Show size, scale and heights, and what was assumed",
     "  farfell info dem.tif\n"
     "  farfell info atolls --seed 3 --json\n"},
    {"recipe", CLI_RECIPE, cli_recipe, "[SOURCE]",
     "Print a full, commented recipe, or list the presets",
     "  farfell recipe\n"
     "  farfell recipe hills --set height.octaves=6 -o mine.yaml\n"
     "  farfell recipe islands --format c -o islands.c\n"},
    {"view", 0, NULL, "[SOURCE]", "Fly over the terrain in 3D", "  farfell view ridges\n"},
};
enum { COMMAND_COUNT = sizeof COMMANDS / sizeof COMMANDS[0] };

static const char ABOUT_SOURCES[] =
    "SOURCE is a preset's name, a recipe file or a heightmap file. An output's extension\n"
    "picks its format. Lengths are metres; +X is east, +Z south.\n";

static void print_overview(FILE *out)
{
    fputs("Farfell makes terrain: from a seed or an elevation file to maps and meshes.\n\n"
          "Usage: farfell COMMAND [SOURCE] [options]\n\n",
          out);
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        fprintf(out, "  %-7s %-15s  %s\n", COMMANDS[i].name, COMMANDS[i].usage, COMMANDS[i].summary);
    fprintf(out, "\n%s\nExamples:\n", ABOUT_SOURCES);
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        fprintf(out, "%.*s\n", (int)strcspn(COMMANDS[i].examples, "\n"), COMMANDS[i].examples);
    fputs("\nfarfell COMMAND --help lists a command's options, and farfell --version the version.\n",
          out);
}

static void print_help(const command *chosen)
{
    printf("Usage: farfell %s %s [options]\n\n%s.\n%s\nExamples:\n%s", chosen->name, chosen->usage,
           chosen->summary, chosen->bit == CLI_CHECK ? "" : ABOUT_SOURCES, chosen->examples);
    cli_print_options(stdout, chosen->bit);
}

/* `words` starts with a slot for the program's name. */
static ffl_status start_viewer(const char *own_name, char **words, ffl_error *error)
{
    char own[PATH_MAX] = "", path[PATH_MAX + 16];
    if (readlink("/proc/self/exe", own, sizeof own - 1) < 0)
        snprintf(own, sizeof own, "%s", own_name);
    const char *slash = strrchr(own, '/');
    snprintf(path, sizeof path, "%.*sfarfell-view", slash ? (int)(slash + 1 - own) : 0, own);
    words[0] = path;
    execvp(path, words);
    words[0] = NULL;
    return CLI_FAIL(
        error, FFL_ERROR_IO,
        "cannot start the viewer, %s: %s. It is a separate program, built when SDL2 and its other "
        "libraries are installed; scripts/build does both",
        path, strerror(errno));
}

static ffl_status find_command(const char *name, const command **found, ffl_error *error)
{
    const char *names[COMMAND_COUNT + 1] = {0};
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        *found = &COMMANDS[i];
        names[i] = COMMANDS[i].name;
        if (strcmp(name, names[i]) == 0)
            return FFL_OK;
    }
    const char *nearest = ffl_nearest_name(name, names);
    if (nearest)
        return CLI_MISUSE(error, "unknown command \"%s\"; did you mean \"%s\"?", name, nearest);
    return CLI_MISUSE(error, "unknown command \"%s\"; see farfell --help", name);
}

static ffl_status run(cli_scene *scene, int count, char **words)
{
    if (count < 2) {
        print_overview(stderr);
        return CLI_MISUSE(&scene->error, "no command was given");
    }
    if (strcmp(words[1], "--version") == 0) {
        printf("farfell %s\n", ffl_version());
        return FFL_OK;
    }
    bool wants_help =
        !strcmp(words[1], "--help") || !strcmp(words[1], "-h") || !strcmp(words[1], "help");
    if (wants_help && count == 2) {
        print_overview(stdout);
        return FFL_OK;
    }
    const command *chosen;
    CLI_TRY(find_command(words[1 + wants_help], &chosen, &scene->error));
    if (!chosen->run)
        return start_viewer(words[0], wants_help ? (char *[]){NULL, "--help", NULL} : words + 1,
                            &scene->error);
    if (!wants_help)
        CLI_TRY(
            cli_parse(chosen->name, chosen->bit, count - 2, words + 2, &scene->request, &scene->error));
    if (wants_help || scene->request.help) {
        print_help(chosen);
        return FFL_OK;
    }
    cli_console_init(&scene->console, scene->request.quiet);
    return chosen->run(scene);
}

/* Erosion frees and allocates planes level after level, and each page that went back to the system
 * faults in again. The planes of the largest landmasses still go back, so the peak does not rise. */
static void keep_freed_memory(void)
{
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
    mallopt(M_TRIM_THRESHOLD, 32 << 20);
#endif
}

int main(int count, char **words)
{
    keep_freed_memory();
    cli_scene scene = {0};
    ffl_status status = run(&scene, count, words);
    cli_scene_free(&scene);
    return cli_finish(&scene.console, status, &scene.error);
}
