/* The one table of options. Both programs' parsing and help, the man page and the shells' completion
 * all come from it. */
#ifndef FFL_REQUEST_OPTIONS_H
#define FFL_REQUEST_OPTIONS_H

#include "request.h"

typedef enum cli_kind {
    CLI_HEADING,  /* of the options below it, in the help */
    CLI_FLAG,     /* int32_t */
    CLI_TEXT,     /* const char * */
    CLI_CHOICE,   /* int32_t: the place of a word among the choices, plus `low` */
    CLI_LAYER,    /* int32_t */
    CLI_WORDS,    /* int32_t: a bit for each choice in a list, but for those past `high` */
    CLI_SETTING,  /* goes to the recipe, after `prefix` */
    CLI_DEGREES,  /* a setting of a longitude and a latitude */
    CLI_BOUNDS,   /* a setting of four degrees, or of the place's file */
    CLI_CAMERA,   /* cli_camera */
    CLI_INTEGER,  /* int32_t. It and the numbers that follow are from `low` to `high` */
    CLI_NUMBER,   /* double */
    CLI_COUNT,    /* double, and whole */
    CLI_PAIR,     /* two doubles: A,B */
    CLI_POINT,    /* likewise, or degrees with their hemispheres */
    CLI_TRIPLE,   /* three doubles: A,B or A,B,C */
    CLI_SPACINGS, /* two doubles: AxB, or A for both */
    CLI_SIZE,     /* likewise, and whole */
    CLI_PIXELS,   /* two whole doubles: AxB */
    CLI_KINDS
} cli_kind;

typedef struct cli_option {
    const char *name;
    const char *value; /* how the help shows it; "" for a flag */
    unsigned commands;
    cli_kind kind;
    const char *help;
    size_t offset; /* in cli_request */
    double low, high;
    const char *choices; /* "a|b", where `value` does not list them */
    const char *prefix;
    const char *parameter; /* how messages mention it, unless by its name with underscores */
    char letter;           /* of its short form */
    bool adds_up;          /* given again, it adds to what it said before */
} cli_option;

/* Ends with a NULL name. */
extern const cli_option cli_options[];

extern const char cli_about_sources[];

#define EACH_COMMAND(command)                                                                          \
    for (const cli_command *(command) = cli_commands; (command)->name; (command)++)

/* Without the headings. */
#define EACH_OPTION(option, command)                                                                   \
    for (const cli_option *(option) = cli_options; (option)->name; (option)++)                         \
        if ((option)->commands & (command)->bit && (option)->kind != CLI_HEADING)

/* The words that an option takes, with `joint` between them; empty if they are not a closed set. */
cli_text cli_choices(const cli_option *option, const char *joint);

/* Its help, and then its choices if its `value` does not show them. */
cli_text cli_describe(const cli_option *option);

#endif
