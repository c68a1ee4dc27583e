/* farfell(1), in roff. */
#include "manual.h"

#include <string.h>

static const char ENDING[] =
    ".SH EXIT STATUS\n"
    "0 when done, 1 for bad input or failed I/O, and 2 for bad usage.\n"
    "An output appears only when it is whole: a failure or Ctrl\\-C leaves the old file as it was.\n"
    ".SH ENVIRONMENT\n"
    ".TP\n.B FARFELL_CACHE\n"
    "The folder of the disk cache, or off. Default: farfell in the user's cache folder.\n"
    ".TP\n.B FARFELL_CACHE_MB\n"
    "The limit on that cache, in megabytes. Default: 2000.\n"
    ".TP\n.B FARFELL_SIMD\n"
    "Caps the instruction set: scalar, sse2, avx2, avx512 or neon. It never changes the result.\n"
    ".TP\n.B FARFELL_GDAL_MODULE\n"
    "The path of the module that reads GeoTIFF and other formats through GDAL.\n"
    ".TP\n.B TMPDIR\n"
    "Where large files are unpacked.\n"
    ".SH SEE ALSO\n"
    "The manual, from README.md in share/doc/farfell.\n";

/* Writes `before` as roff, then `text` as text. */
static void put(FILE *out, const char *before, const char *text)
{
    fprintf(out, "%s\\&", before);
    for (; *text; text++) {
        const char *escape = *text == '-'    ? "\\-"
                             : *text == '\\' ? "\\e"
                             : *text == '^'  ? "\\(ha"
                             : *text == '|'  ? "|\\:"
                                             : NULL;
        if (escape)
            fputs(escape, out);
        else
            fputc(*text, out);
    }
}

/* The next heading, or the table's end. */
static const cli_option *end_of_group(const cli_option *heading)
{
    const cli_option *end = heading + 1;
    while (end->name && end->kind != CLI_HEADING)
        end++;
    return end;
}

/* An earlier command with the same options under this heading, or NULL. */
static const cli_command *shown_before(const cli_command *command, const cli_option *heading)
{
    for (const cli_command *other = cli_commands; other < command; other++) {
        bool same = true;
        for (const cli_option *row = heading; row < end_of_group(heading); row++)
            same = same && !(row->commands & other->bit) == !(row->commands & command->bit);
        if (same)
            return other;
    }
    return NULL;
}

static void put_group(FILE *out, const cli_command *command, const cli_option *heading)
{
    const cli_command *earlier = shown_before(command, heading);
    put(out, ".PP\n\\fI", heading->name);
    fputs("\\fR\n", out);
    if (earlier)
        fprintf(out, ".RS\nAs for \\fB%s\\fR:\n", earlier->name);
    for (const cli_option *row = heading + 1; row < end_of_group(heading); row++) {
        if (!(row->commands & command->bit))
            continue;
        fputs(earlier ? "" : ".TP\n", out);
        if (row->letter && !earlier)
            fprintf(out, "\\fB\\-%c\\fR, ", row->letter);
        put(out, "\\fB\\-\\-", row->name);
        if (!earlier) {
            put(out, "\\fR \\fI", row->value);
            put(out, "\\fR\n", cli_describe(row).text);
        }
        fputs("\\fR\n", out);
    }
    fputs(earlier ? ".RE\n" : "", out);
}

void write_man_page(FILE *out)
{
    fputs(".TH FARFELL 1 \"\" \"Farfell " FFL_VERSION "\" \"User Commands\"\n.nr HY 0\n.nh\n.ad l\n"
          ".SH NAME\nfarfell, farfell\\-view \\- terrain from a seed or an elevation file\n"
          ".SH SYNOPSIS\n",
          out);
    EACH_COMMAND (command) {
        put(out, "\\fBfarfell ", command->name);
        put(out, "\\fR ", command->usage);
        fputs(" [options]\n.br\n", out);
    }
    put(out, ".SH DESCRIPTION\n", cli_about_sources);
    fputs("Options take \\fB\\-\\-name value\\fR or \\fB\\-\\-name=value\\fR.\n.SH COMMANDS\n", out);
    EACH_COMMAND (command) {
        put(out, ".SS farfell ", command->name);
        put(out, "\n", command->summary);
        put(out, ".\n.PP\n.EX\n", command->examples);
        fputs(".EE\n", out);
        for (const cli_option *heading = cli_options; heading->name; heading = end_of_group(heading))
            if (heading->commands & command->bit)
                put_group(out, command, heading);
    }
    fputs(".SH PRESETS\n", out);
    for (size_t i = 0; ffl_preset_at(i); i++) {
        put(out, ".TP\n.B ", ffl_preset_at(i)->name);
        put(out, "\n", ffl_preset_at(i)->summary);
        fputc('\n', out);
    }
    fputs(ENDING, out);
}
