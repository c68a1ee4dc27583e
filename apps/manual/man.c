/* farfell(1), in roff. */
#include "help.h"

#include <string.h>

static const char ENDING[] =
    ".SH EXIT STATUS\n"
    "0 when done, 1 for bad input or failed I/O, and 2 for bad usage.\n"
    "An output appears only when it is whole: a failure or Ctrl\\-C leaves the old file as it was.\n"
    ".SH ENVIRONMENT\n"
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

static bool rows_match(const help_row *a, const help_row *b)
{
    return !strcmp(a->name, b->name) && !strcmp(a->value, b->value) && !strcmp(a->text, b->text);
}

/* The rows of the group that starts with this heading, itself included. */
static int group_length(const help_command *command, int heading)
{
    int length = 1;
    while (heading + length < command->row_count && *command->rows[heading + length].name)
        length++;
    return length;
}

/* An earlier command with the same options as this group, or NULL. */
static const help_command *shown_before(const help *all, const help_command *command, int heading)
{
    int length = group_length(command, heading);
    for (const help_command *other = all->commands; other < command; other++)
        for (int start = 0; start < other->row_count; start++) {
            bool same = !*other->rows[start].name && group_length(other, start) == length;
            for (int i = 1; same && i < length; i++)
                same = rows_match(&other->rows[start + i], &command->rows[heading + i]);
            if (same)
                return other;
        }
    return NULL;
}

static void put_group(FILE *out, const help *all, const help_command *command, int heading)
{
    const help_command *earlier = shown_before(all, command, heading);
    put(out, ".PP\n\\fI", command->rows[heading].text);
    fputs("\\fR\n", out);
    if (earlier)
        fprintf(out, ".RS\nAs for \\fB%s\\fR:\n", earlier->name);
    for (int i = 1; i < group_length(command, heading); i++) {
        const help_row *row = &command->rows[heading + i];
        fputs(earlier ? "" : ".TP\n", out);
        if (row->letter && !earlier)
            fprintf(out, "\\fB\\-%c\\fR, ", row->letter);
        put(out, "\\fB\\-\\-", row->name);
        if (!earlier) {
            put(out, "\\fR \\fI", row->value);
            put(out, "\\fR\n", row->text);
        }
        fputs("\\fR\n", out);
    }
    fputs(earlier ? ".RE\n" : "", out);
}

void write_man_page(FILE *out, const help *all)
{
    const help_command *end = all->commands + all->command_count;
    fprintf(out,
            ".TH FARFELL 1 \"\" \"Farfell %s\" \"User Commands\"\n.nr HY 0\n.nh\n.ad l\n"
            ".SH NAME\nfarfell, farfell\\-view \\- terrain from a seed or an elevation file\n"
            ".SH SYNOPSIS\n",
            all->version);
    for (const help_command *command = all->commands; command < end; command++) {
        put(out, "\\fBfarfell ", command->name);
        put(out, "\\fR ", command->usage);
        fputs(" [options]\n.br\n", out);
    }
    put(out, ".SH DESCRIPTION\n", all->about);
    fputs("\nOptions take \\fB\\-\\-name value\\fR or \\fB\\-\\-name=value\\fR.\n.SH COMMANDS\n", out);
    for (const help_command *command = all->commands; command < end; command++) {
        put(out, ".SS farfell ", command->name);
        put(out, "\n", command->summary);
        fputs(".\n", out);
        if (*command->examples) {
            put(out, ".PP\n.EX\n", command->examples);
            fputs("\n.EE\n", out);
        }
        for (int i = 0; i < command->row_count; i += group_length(command, i))
            put_group(out, all, command, i);
    }
    fputs(".SH PRESETS\n", out);
    for (int i = 0; i < all->preset_count; i++) {
        put(out, ".TP\n.B ", all->presets[i].name);
        put(out, "\n", all->presets[i].summary);
        fputc('\n', out);
    }
    fputs(ENDING, out);
}
