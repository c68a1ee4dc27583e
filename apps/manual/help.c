#include "help.h"

#include <stdlib.h>
#include <string.h>

static const char CHOICES_FOLLOW[] = "One of: ";

/* The program's path goes through the environment, so the shell takes it as one word. */
static FILE *ask(const char *first, const char *second)
{
    char command[LINE];
    snprintf(command, sizeof command, "\"$FARFELL_PROGRAM\" %.64s %s 2>/dev/null", first, second);
    return popen(command, "r"); /* NOLINT(cert-env33-c) */
}

static bool next_line(FILE *in, char line[LINE])
{
    if (!in || !fgets(line, LINE, in))
        return false;
    line[strcspn(line, "\n")] = '\0';
    return true;
}

static bool ended_well(FILE *in)
{
    return in && pclose(in) == 0;
}

static void append(char *text, size_t size, const char *joint, const char *more)
{
    size_t used = strlen(text);
    snprintf(text + used, size - used, "%s%s", used ? joint : "", more);
}

/* Copies the text up to the next space, and returns what follows that one space. */
static const char *take_word(const char *text, char word[WORD])
{
    size_t length = strcspn(text, " ");
    snprintf(word, WORD, "%.*s", (int)length, text);
    return text + length + (text[length] == ' ');
}

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, " ");
}

/* "-o, --output FILE   The file to write" */
static void read_option(const char *text, help_row *row)
{
    if (text[1] != '-')
        row->letter = text[1];
    text = take_word(take_word(strstr(text, "--") + 2, row->name), row->value);
    append(row->text, LINE, "", skip_spaces(text));
}

static void find_choices(help_row *row)
{
    const char *listed = strstr(row->text, CHOICES_FOLLOW);
    const char *from = listed                    ? listed + strlen(CHOICES_FOLLOW)
                       : strchr(row->value, '|') ? row->value
                                                 : "";
    for (char *to = row->choices; *from; from++)
        if (*from != ',')
            *to++ = (char)(*from == '|' ? ' ' : *from);
}

static bool read_command(help_command *command)
{
    FILE *in = ask(command->name, "--help");
    bool fits = true;
    for (char line[LINE]; next_line(in, line) && (fits = command->row_count < MAX_ROWS);) {
        help_row *next = &command->rows[command->row_count];
        size_t length = strlen(line);
        if (strncmp(line, "  farfell ", 10) == 0) {
            append(command->examples, sizeof command->examples, "\n", line + 2);
        } else if (strncmp(line, "  -", 3) == 0 && strstr(line, "--")) {
            read_option(line + 2, next);
            command->row_count++;
        } else if (line[0] == ' ' && command->row_count > 0) {
            append(next[-1].text, LINE, " ", skip_spaces(line));
        } else if (length > 0 && line[length - 1] == ':' && strcmp(line, "Examples:") != 0) {
            snprintf(next->text, LINE, "%.*s", (int)length - 1, line);
            command->row_count++;
        }
    }
    for (int i = 0; i < command->row_count; i++)
        find_choices(&command->rows[i]);
    return (ended_well(in) && fits) || strcmp(command->name, "view") == 0;
}

/* Its paragraphs are a title, the usage, the commands ("  map  SOURCE -o FILE  Write..."), and what a
 * source is. */
static bool read_overview(help *all)
{
    FILE *in = ask("--help", "");
    int paragraph = 0;
    for (char line[LINE]; next_line(in, line);) {
        if (!*line) {
            paragraph++;
        } else if (paragraph == 2 && all->command_count < MAX_COMMANDS) {
            help_command *command = &all->commands[all->command_count++];
            const char *usage = skip_spaces(take_word(skip_spaces(line), command->name));
            const char *gap = strstr(usage, "  ");
            snprintf(command->usage, WORD, "%.*s", gap ? (int)(gap - usage) : 0, usage);
            append(command->summary, LINE, "", skip_spaces(gap ? gap : usage));
        } else if (paragraph == 3) {
            append(all->about, LINE, " ", line);
        }
    }
    return ended_well(in) && all->command_count > 0;
}

static bool read_presets(help *all)
{
    FILE *in = ask("recipe", "");
    for (char line[LINE]; next_line(in, line) && all->preset_count < MAX_PRESETS;) {
        struct help_preset *preset = &all->presets[all->preset_count++];
        append(preset->summary, LINE, "", skip_spaces(take_word(line, preset->name)));
    }
    return ended_well(in);
}

/* The viewer's help leaves the options that it shares with the first command, map, to that one's. */
static void borrow_from(const help_command *lender, help_row *row)
{
    for (const help_row *other = lender->rows; other < lender->rows + lender->row_count; other++) {
        if (!*row->name || strcmp(other->name, row->name) != 0)
            continue;
        if (!*row->text)
            *row = *other;
        if (!*row->choices && strcmp(other->value, row->value) == 0)
            memcpy(row->choices, other->choices, LINE);
    }
}

bool help_read(const char *program, help *all)
{
    if (setenv("FARFELL_PROGRAM", program, 1) != 0)
        return false;
    FILE *in = ask("--version", "");
    char line[LINE] = "";
    next_line(in, line);
    take_word(line + strcspn(line, "0123456789"), all->version);
    if (!ended_well(in) || !read_overview(all) || !read_presets(all))
        return false;
    for (help_command *command = all->commands; command < all->commands + all->command_count;
         command++) {
        if (!read_command(command))
            return false;
        for (int i = 0; command != all->commands && i < command->row_count; i++)
            borrow_from(all->commands, &command->rows[i]);
    }
    return true;
}
