/* What farfell says about itself, taken apart. */
#ifndef FFL_MANUAL_HELP_H
#define FFL_MANUAL_HELP_H

#include <stdbool.h>
#include <stdio.h>

enum { WORD = 128, LINE = 512, MAX_ROWS = 128, MAX_COMMANDS = 16, MAX_PRESETS = 64 };

/* An option, or with no name a heading. */
typedef struct help_row {
    char letter;      /* of its short form, or 0 */
    char name[WORD];  /* without dashes */
    char value[WORD]; /* as the help shows it; "" for a flag */
    char text[LINE];
    char choices[LINE]; /* parted by spaces; "" if the values are not a closed set */
} help_row;

typedef struct help_command {
    char name[WORD], usage[WORD], summary[LINE];
    char examples[4 * LINE]; /* one a line */
    help_row rows[MAX_ROWS];
    int row_count;
} help_command;

typedef struct help {
    char version[WORD], about[LINE];
    help_command commands[MAX_COMMANDS];
    struct help_preset {
        char name[WORD], summary[LINE];
    } presets[MAX_PRESETS];
    int command_count, preset_count;
} help;

/* Runs the program. A command whose help fails, as `view` does with no viewer, gets no rows. */
bool help_read(const char *program, help *all);

void write_man_page(FILE *out, const help *all);
void write_bash_completion(FILE *out, const help *all);
void write_zsh_completion(FILE *out, const help *all);
void write_fish_completion(FILE *out, const help *all);

#endif
