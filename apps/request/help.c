/* The commands, and what the programs say of them and their options. */
#include "options.h"
#include "shared/spelling.h"

#include <string.h>

enum { HELP_COLUMN = 28, HELP_WIDTH = 76 };

const cli_command cli_commands[] = {
    {"map", CLI_MAP, "SOURCE -o FILE", "Write one layer as a raster",
     "  farfell map hills --layer relief -o hills.png\n"
     "  farfell map hills --seed 7 --origin 1e9,-1e9 --size 1009 --spacing 2 -o far.r16\n"
     "  farfell map dem.tif --spacing 30 -o dem.exr\n"},
    {"mesh", CLI_MESH, "SOURCE -o FILE", "Write a mesh: a full grid, or few triangles within an error",
     "  farfell mesh ridges --size 513 -o ridges.glb\n"
     "  farfell mesh heights.png --range 0,800 --pixel-size 10 --max-error 1 --bake -o light.glb\n"
     "  farfell mesh dem.tif --max-triangles 500000 --print-width 150 --base 3 -o print.stl\n"},
    {"export", CLI_EXPORT, "SOURCE -o DIR", "Write tiles, and all else that an engine needs",
     "  farfell export islands --for unreal --tiles 2x2 -o unreal\n"
     "  farfell export dem.tif --for unity --size 2049 -o unity\n"
     "  farfell export hills --for 3dtiles --tiles 2x2 --quantize --compress -o web\n"
     "  farfell export alpine --for godot --tiles 16x16 --shard 3/8 -o godot\n"},
    {"check", CLI_CHECK, "DIR", "List what an export lacks", "  farfell check unreal\n"},
    {"route", CLI_ROUTE, "SOURCE -o FILE", "Plan a railway or a road, and write it",
     "  farfell route islands --length 20000 -o line.csv\n"
     "  farfell route hills --from 0,0 --to 3000,1000 --way road -o road.geojson\n"
     "  farfell route hills --leg 2 --west --length 2000 -o track.glb\n"},
    {"info", CLI_INFO, "SOURCE", "Show size, scale and heights, and what was assumed",
     "  farfell info dem.tif\n"
     "  farfell info atolls --seed 3 --json\n"},
    {"recipe", CLI_RECIPE, "[SOURCE]", "Print a full, commented recipe, or list the presets",
     "  farfell recipe\n"
     "  farfell recipe hills --set height.octaves=6 -o mine.yaml\n"
     "  farfell recipe islands --format c -o islands.c\n"},
    {"view", CLI_VIEW, "[SOURCE]", "Fly over the terrain in 3D, and tune it; H lists the keys",
     "  farfell view ridges\n"
     "  farfell view dem.png --pixel-size 30 --range 0,3500 --screenshot dem-view.png\n"},
    {"cache", CLI_CACHE, "", "Show or clear the disk cache of solved land",
     "  farfell cache\n"
     "  farfell cache --clear\n"},
    {0},
};

const char cli_about_sources[] =
    "SOURCE is a preset's name, a recipe file, or heightmaps: a file, several, or a folder.\n"
    "An output's extension picks its format. Lengths are metres; +X is east, +Z south.\n";

ffl_status cli_find_command(const char *name, const cli_command **found, ffl_error *error)
{
    const char *names[sizeof cli_commands / sizeof *cli_commands] = {0};
    EACH_COMMAND (command) {
        *found = command;
        names[command - cli_commands] = command->name;
        if (strcmp(name, command->name) == 0)
            return FFL_OK;
    }
    const char *nearest = ffl_nearest_name(name, names);
    if (nearest)
        return CLI_MISUSE(error, "unknown command \"%s\"; did you mean \"%s\"?", name, nearest);
    return CLI_MISUSE(error, "unknown command \"%s\"; see farfell --help", name);
}

static void append(cli_text *to, const char *joint, const char *text, size_t length)
{
    size_t used = strlen(to->text);
    snprintf(to->text + used, sizeof to->text - used, "%s%.*s", used ? joint : "", (int)length, text);
}

cli_text cli_choices(const cli_option *option, const char *joint)
{
    cli_text list = {""};
    const ffl_layer_info *layer;
    for (int i = 0; option->kind == CLI_LAYER && (layer = ffl_layer_get_info((ffl_layer)i)); i++)
        append(&list, joint, layer->name, strlen(layer->name));
    const char *rest = strchr(option->value, '|') ? option->value : option->choices;
    for (size_t length; rest && *rest; rest += length + (rest[length] == '|')) {
        length = strcspn(rest, "|");
        append(&list, joint, rest, length);
    }
    return list;
}

cli_text cli_describe(const cli_option *option)
{
    bool is_list = option->kind == CLI_WORDS;
    cli_text whole = {""}, choices = cli_choices(option, is_list ? "," : ", ");
    append(&whole, "", option->help, strlen(option->help));
    if (*choices.text && !strchr(option->value, '|'))
        append(&whole, is_list ? ". Any of " : ". One of: ", choices.text, strlen(choices.text));
    return whole;
}

void cli_print_overview(FILE *out)
{
    fputs("Farfell makes terrain: from a seed or an elevation file to maps and meshes.\n\n"
          "Usage: farfell COMMAND [SOURCE] [options]\n\n",
          out);
    EACH_COMMAND (command)
        fprintf(out, "  %-7s %-15s  %s\n", command->name, command->usage, command->summary);
    fprintf(out, "\n%s\nExamples:\n", cli_about_sources);
    EACH_COMMAND (command)
        fprintf(out, "%.*s\n", (int)strcspn(command->examples, "\n"), command->examples);
    fputs("\nfarfell COMMAND --help lists a command's options, and farfell --version the version.\n",
          out);
}

static void print_option(const cli_option *option)
{
    int used = printf("  ");
    if (option->letter)
        used += printf("-%c, ", option->letter);
    used += printf("--%s %s", option->name, option->value);
    if (used >= HELP_COLUMN - 1) {
        putchar('\n');
        used = 0;
    }
    cli_text description = cli_describe(option);
    for (const char *text = description.text; *text; used = 0) {
        int length = (int)strlen(text);
        if (length > HELP_WIDTH)
            for (length = HELP_WIDTH; length > 1 && text[length] != ' ';)
                length--;
        printf("%*s%.*s\n", HELP_COLUMN - used, "", length, text);
        text += length + (text[length] == ' ');
    }
}

void cli_print_help(const cli_command *command)
{
    printf("Usage: farfell %s %s [options]\n\n%s.\n%s\nExamples:\n%s", command->name, command->usage,
           command->summary, command->bit & (CLI_CHECK | CLI_CACHE) ? "" : cli_about_sources,
           command->examples);
    for (const cli_option *option = cli_options; option->name; option++) {
        if (!(option->commands & command->bit))
            continue;
        if (option->kind == CLI_HEADING)
            printf("\n%s:\n", option->name);
        else
            print_option(option);
    }
}
